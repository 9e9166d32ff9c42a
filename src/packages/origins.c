// From one line of a manifest to the folder or the commit that it means.
#include "packages/graph.h"

#include "packages/forms.h"
#include "packages/git.h"
#include "support/text.h"

#include <strings.h>

static bool is_same_text(const char *one, const char *other) {
    return one && other ? strcmp(one, other) == 0 : one == other;
}

bool origin_report_stale(const Graph *graph, const Request *request) {
    const Pin *pin = lock_find(&graph->lock, request->name);
    const char *fault = !graph->has_lock ? "there is no " LOCK_NAME " to say which '%s' to use"
                        : pin            ? LOCK_NAME " has another '%s' than this line asks for"
                                         : LOCK_NAME " does not have '%s'";
    Diagnostic *stale = diag_report(graph->diagnostics, DIAG_STALE_LOCK, request->span, fault, request->name);
    if (pin)
        diag_note(stale, pin->span, "it has %s", pin_describe(graph->arena, pin));
    diag_help(stale, "run 'ceesafec fetch'");
    return false;
}

static bool report_leaving(const Graph *graph, Line line) {
    diag_report(graph->diagnostics, DIAG_MISSING_DEPENDENCY, line.request->span,
                "'%s' leads out of the checkout of '%s', which is all that a fetched package may read",
                line.request->location, line.user->contents.member.name);
    return false;
}

// As it is written, so that a lock names a link and not its target, unless a `..` after a link makes that wrong.
static const char *follow(const Graph *graph, const GraphNode *user, const char *path) {
    const char *whole = *path == '/' ? path : path_join(graph->arena, user->origin.address, path);
    const char *normal = path_normalise(graph->arena, whole);
    return host_path_kind(whole) == PATH_MISSING || host_is_same_file(normal, whole)
               ? normal
               : host_resolve_path(graph->arena, whole);
}

static bool find_remote(const Graph *graph, Line line, Remote *remote) {
    const char *written = line.request->location;
    const bool is_relative = repository_is_relative(written);
    if (is_relative && line.user->site.checkout)
        return report_leaving(graph, line);
    *remote = (Remote){written, is_relative ? follow(graph, line.user, written) : written};
    return true;
}

// Paths.

static bool find_folder(const Graph *graph, Line line, Origin *origin) {
    origin->address = follow(graph, line.user, line.request->location);
    origin->pin.location = path_between(graph->arena, graph_root(graph)->origin.address, origin->address);
    return true;
}

// Outside `fetch`, takes the commit and the hash from the lock, if that has the same repository and folder.
static bool take_locked_commit(const Graph *graph, const Request *request, const char *start, Origin *origin) {
    const GraphNode *known = graph_find(graph, request->name);
    const Pin *pin = lock_find(&graph->lock, request->name);
    if (!pin || pin->kind != FROM_GIT || !is_same_text(pin->dir, origin->pin.dir) ||
        strncasecmp(pin->commit, start, strlen(start)) != 0 ||
        !(known ? is_same_text(known->origin.address, origin->address)
                : is_same_text(pin->location, origin->pin.location)))
        return origin_report_stale(graph, request);
    origin->pin = *pin;
    return true;
}

// What a fetched package names by a path is another folder of the same commit.
static bool find_sibling(const Graph *graph, Line line, Origin *origin) {
    const Origin *user = &line.user->origin;
    const char *path = line.request->location;
    const char *dir = path_normalise(graph->arena, path_join(graph->arena, user->pin.dir ? user->pin.dir : ".", path));
    if (*path == '/' || text_matches(dir, ".. ../*"))
        return report_leaving(graph, line);
    origin->address = user->address;
    origin->pin.kind = FROM_GIT;
    origin->pin.location = user->pin.repository ? user->pin.repository : user->pin.location;
    origin->pin.commit = user->pin.commit;
    origin->pin.dir = strcmp(dir, ".") == 0 ? NULL : dir;
    return graph->is_resolving || take_locked_commit(graph, line.request, user->pin.commit, origin);
}

// Repositories.

// A line of `Graph.references` is `NAME COMMIT KIND REFERENCE`, and a newline comes before and after each.
static const char *reference_key(const Graph *graph, const Pin *pin) {
    return arena_format(graph->arena, "\n%s %s ", pin->name, pin->commit);
}

static const char *reference_line(const Graph *graph, const Pin *pin, Reference reference) {
    static const char *const kinds[] = {[REFERENCE_DEFAULT] = "default",
                                        [REFERENCE_COMMIT] = "rev",
                                        [REFERENCE_TAG] = "tag",
                                        [REFERENCE_BRANCH] = "branch"};
    return arena_format(graph->arena, "%s%s %s\n", reference_key(graph, pin), kinds[reference.kind], reference.name);
}

// An edited tag would otherwise go unnoticed, and the old commit be built.
static bool was_fetched_for_another(Graph *graph, const Pin *pin, Reference reference) {
    const char *all = buffer_string(&graph->references);
    return reference.kind != REFERENCE_COMMIT && strstr(all, reference_key(graph, pin)) &&
           !strstr(all, reference_line(graph, pin, reference));
}

static bool find_commit(Graph *graph, Line line, Origin *origin) {
    const Request *request = line.request;
    const Reference reference = request->reference;
    Remote remote;
    if (!find_remote(graph, line, &remote))
        return false;
    origin->address = remote.address;
    origin->pin.location = remote.written;
    origin->pin.dir = request->dir;
    if (!graph->is_resolving)
        return take_locked_commit(graph, request, reference.kind == REFERENCE_COMMIT ? reference.name : "", origin) &&
               (!was_fetched_for_another(graph, &origin->pin, reference) || origin_report_stale(graph, request));
    origin->pin.commit = cache_resolve(&graph->cache, remote.address, reference, request->span);
    if (origin->pin.commit)
        buffer_text(&graph->references, reference_line(graph, &origin->pin, reference));
    return origin->pin.commit;
}

// Registries.

static bool take_index(const Graph *graph, const char *text, const char *base, Span blame, Remote *index) {
    const char *fault = form_repository(text);
    if (fault)
        diag_report(graph->diagnostics, DIAG_CANNOT_FETCH, blame, "the index '%s' %s", text, fault);
    *index = (Remote){text, repository_is_relative(text)
                                ? host_resolve_path(graph->arena, path_join(graph->arena, base, text))
                                : text};
    return !fault;
}

bool origin_find_index(const Graph *graph, Line line, Remote *index) {
    const Request *request = line.request;
    if (request->location)
        return find_remote(graph, line, index);
    *index = line.user->origin.index;
    if (index->address)
        return true;
    const char *named = host_variable("CEESAFE_INDEX", NULL);
    if (named)
        return take_index(graph, named, ".", request->span, index);
    const Pin *pin = lock_find(&graph->lock, request->name);
    if (pin && pin->kind == FROM_REGISTRY)
        return take_index(graph, pin->location, graph_root(graph)->origin.address, request->span, index);
    if (!graph->is_resolving)
        return origin_report_stale(graph, request);
    diag_help(diag_report(graph->diagnostics, DIAG_CANNOT_FETCH, request->span, "no index is named to find '%s' in",
                          request->name),
              "set CEESAFE_INDEX to an index's repository, or write { version = \"%s\", index = \"URL\" }",
              request->requirement);
    return false;
}

static bool take_locked_version(const Graph *graph, const Request *request, Origin *origin) {
    const GraphNode *known = graph_find(graph, request->name);
    const Pin *pin = lock_find(&graph->lock, request->name);
    if (!pin || pin->kind != FROM_REGISTRY ||
        !requirement_allows(requirement_of(request->requirement), version_of(pin->version)))
        return origin_report_stale(graph, request);
    origin->pin = *pin;
    if (is_same_text(pin->location, origin->index.written) ||
        (known && is_same_text(known->origin.index.address, origin->index.address)))
        return true;
    diag_help(diag_report(graph->diagnostics, DIAG_STALE_LOCK, request->span,
                          LOCK_NAME " has '%s' from the index %s, and this command asks %s", request->name,
                          git_without_credentials(graph->arena, pin->location),
                          git_without_credentials(graph->arena, origin->index.written)),
              "name the lock's index in this line or in CEESAFE_INDEX, or run 'ceesafec fetch' to use the other");
    return false;
}

static bool find_version(const Graph *graph, Line line, Origin *origin) {
    if (!origin_find_index(graph, line, &origin->index))
        return false;
    if (graph->is_resolving) {
        origin->entry = registry_chosen(&graph->registry, line.request->name, origin->index);
        INVARIANT(origin->entry); // Each manifest has been held to the entry that the solver saw.
        origin->pin = origin->entry->pin;
    } else if (!take_locked_version(graph, line.request, origin)) {
        return false;
    }
    origin->address = origin->pin.repository;
    return true;
}

bool origin_find(Graph *graph, Line line, Origin *origin) {
    *origin = (Origin){.pin = {line.request->name, line.request->span, .kind = line.request->kind}};
    switch (line.request->kind) {
    case FROM_PATH:
        return (line.user->origin.pin.kind == FROM_PATH ? find_folder : find_sibling)(graph, line, origin);
    case FROM_GIT:
        return find_commit(graph, line, origin);
    case FROM_REGISTRY:
        return find_version(graph, line, origin);
    }
    UNREACHABLE();
}
