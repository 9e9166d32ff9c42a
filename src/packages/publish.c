#include "packages/publish.h"

#include "packages/forms.h"
#include "packages/git.h"
#include "packages/graph.h"
#include "support/text.h"

// The package at a pin's commit and folder, as its users will have it.
static bool load_pinned(Contents *contents, Cache *cache, SourceMap *sources, const char *repository, const Pin *pin) {
    const char *checkout = cache_checkout(cache, repository, pin->commit, pin->span);
    if (!checkout)
        return false;
    const Site site = {pin->dir ? path_join(cache->arena, checkout, pin->dir) : checkout, checkout};
    return contents_load(contents, sources, cache->diagnostics, site, pin->span);
}

// The author's side.

typedef struct {
    Arena *arena;
    Graph graph;
    const GraphNode *root;
    IndexEntry entry;
    const char *top; // Of the git working tree.
} Publisher;

static bool refuse(const Publisher *publisher, Span span, const char *format, ...) PRINTF_LIKE(3, 4);
static bool refuse(const Publisher *publisher, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag_vreport(publisher->graph.diagnostics, DIAG_UNPUBLISHABLE, span, format, arguments);
    va_end(arguments);
    return false;
}

static bool check_manifest(const Publisher *publisher) {
    const Manifest *manifest = &publisher->root->contents.manifest;
    bool is_fit = true;
    if (manifest->kind != PACKAGE_LIBRARY)
        is_fit = refuse(publisher, manifest->kind_span, "only a package with 'kind = \"library\"' can be published");
    if (!manifest->version.text)
        is_fit = refuse(publisher, manifest->header, "a package needs a 'version' to be published");
    FOR_EACH (const Request, request, manifest->dependencies) {
        if (request->kind != FROM_REGISTRY)
            is_fit = refuse(publisher, request->span, "a published package depends only on versions from a registry");
        else if (request->location && repository_is_relative(request->location))
            is_fit = refuse(publisher, request->span, "the package's users cannot find an index by a relative path");
    }
    return is_fit;
}

static bool find_commit(Publisher *publisher) {
    Arena *arena = publisher->arena;
    Pin *pin = &publisher->entry.pin;
    const char *folder = publisher->root->origin.address;
    const GitResult top = GIT(arena, folder, "rev-parse", "--show-toplevel");
    if (top.failure)
        return refuse(publisher, pin->span, "the package is not in a git working tree; %s", top.failure);
    publisher->top = top.line;
    const char *dir = path_between(arena, top.line, folder);
    pin->dir = strcmp(dir, ".") == 0 ? NULL : dir;
    if (form_checkout_folder(dir))
        return refuse(publisher, pin->span, "the package's folder '%s' %s", dir, form_checkout_folder(dir));

    const GitResult status =
        GIT(arena, folder, "--no-optional-locks", "status", "--porcelain", "--untracked-files=normal");
    if (status.failure || status.length != 0)
        return refuse(publisher, pin->span, "the git working tree is not clean; %s",
                      status.failure ? status.failure : arena_format(arena, "'git status' has '%s'", status.line));
    pin->commit = GIT(arena, folder, "rev-parse", "--quiet", "--verify", "HEAD").line;
    return !form_commit(pin->commit) || refuse(publisher, pin->span, "the repository has no commit with a SHA-1 id");
}

static bool remote_has_commit(const Publisher *publisher, const char *remote) {
    return GIT(publisher->arena, publisher->top, "for-each-ref", "--count=1", "--contains", publisher->entry.pin.commit,
               arena_format(publisher->arena, "refs/remotes/%s/", remote))
               .length != 0;
}

static bool find_repository(Publisher *publisher) {
    Arena *arena = publisher->arena;
    Pin *pin = &publisher->entry.pin;
    char *remotes = arena_format(arena, "origin\n%s", GIT(arena, publisher->top, "remote").output);
    const char *remote = text_take_line(&remotes);
    while (remote && !remote_has_commit(publisher, remote))
        remote = text_take_line(&remotes);
    if (!remote)
        return refuse(publisher, pin->span, "commit %.12s is on no remote branch; push it first", pin->commit);
    const GitResult url = GIT(arena, publisher->top, "remote", "get-url", "--", remote);
    if (url.failure)
        return refuse(publisher, pin->span, "the remote '%s' has no address; %s", remote, url.failure);
    pin->repository = repository_is_relative(url.line)
                          ? host_resolve_path(arena, path_join(arena, publisher->top, url.line))
                          : git_without_credentials(arena, url.line);
    const char *fault = form_repository(pin->repository);
    return !fault || refuse(publisher, pin->span, "the remote's address '%s' %s", pin->repository, fault);
}

// A clean working tree may still have files that git ignores.
static bool check_committed(const Publisher *publisher, const Words *files, const WorkspaceMember *committed) {
    Arena *arena = publisher->arena;
    FOR_EACH (const Word, file, *files) {
        const char *whole = host_resolve_path(arena, path_folder(arena, *file));
        const char *name =
            path_between(arena, publisher->root->origin.address, path_join(arena, whole, path_name(*file)));
        if (host_path_kind(path_join(arena, committed->folder, name)) != PATH_FILE)
            return refuse(publisher, publisher->entry.pin.span, "'%s' is not in the commit", *file);
    }
    return true;
}

// From a checkout of its own, since git may have changed the line ends of the working tree.
static bool find_hash(Publisher *publisher) {
    Pin *pin = &publisher->entry.pin;
    const WorkspaceMember *own = &publisher->root->contents.member;
    const char *temporary = NULL;
    const HostError error = host_make_temporary_folder(publisher->arena, &temporary);
    if (error)
        return refuse(publisher, pin->span, "cannot make a temporary folder: %s", host_error_text(error));
    Cache *cache = &publisher->graph.cache;
    cache->folder = host_resolve_path(publisher->arena, temporary);
    cache->is_quiet = true;
    Contents committed;
    const bool is_whole = load_pinned(&committed, cache, publisher->graph.sources, publisher->top, pin) &&
                          check_committed(publisher, &own->sources, &committed.member) &&
                          check_committed(publisher, &own->c_files, &committed.member);
    if (is_whole)
        pin->hash = contents_package_hash(publisher->arena, &committed.member);
    cache_close(cache);
    host_remove_folder(temporary);
    return is_whole;
}

bool publish_make_entry(Publication *publication, SourceMap *sources, Diagnostics *diagnostics,
                        const char *manifest_path) {
    Publisher publisher = {.arena = diagnostics->arena};
    if (!graph_open(&publisher.graph, sources, diagnostics, manifest_path, CACHE_ONLINE))
        return false;
    publisher.root = graph_root(&publisher.graph);
    const Manifest *manifest = &publisher.root->contents.manifest;
    publisher.entry = (IndexEntry){{manifest->name.text, manifest->start, .version = manifest->version.text},
                                   .dependencies = manifest->dependencies};
    if (!check_manifest(&publisher) || !find_commit(&publisher) || !find_repository(&publisher) ||
        !find_hash(&publisher))
        return false;
    *publication =
        (Publication){{.arena = publisher.arena}, index_file_of(publisher.arena, manifest->name.text), manifest->start};
    index_write_entry(&publication->entry, &publisher.entry);
    return true;
}

// The index's side.

static void check_entry(Cache *cache, SourceMap *sources, const IndexEntry *entry) {
    const Pin *pin = &entry->pin;
    Contents contents;
    if (!load_pinned(&contents, cache, sources, pin->repository, pin) ||
        !index_check_identity(pin, &contents.manifest, cache->diagnostics))
        return;
    index_check_dependencies(entry, &contents.manifest, cache->diagnostics);
    const char *hash = contents_package_hash(cache->arena, &contents.member);
    if (strcmp(hash, pin->hash) != 0)
        diag_report(cache->diagnostics, DIAG_CHANGED_CHECKOUT, pin->span,
                    "the manifest and sources of %s %s have the hash %s, and not this entry's", pin->name, pin->version,
                    hash);
}

static bool read_index_file(IndexEntries *entries, SourceMap *sources, Diagnostics *diagnostics, const char *path) {
    const SourceFile *file = contents_read_file(sources, diagnostics, path, (Span){0});
    if (!file)
        return false;
    const char *name = path_stem(diagnostics->arena, path);
    if (text_ends(path, ".toml") && !form_package_name(name))
        return index_read(entries, name, file, diagnostics);
    diag_report(diagnostics, DIAG_BAD_VERSION, (Span){file->base, file->base},
                "this file's name is not that of a package with '.toml' after it");
    return false;
}

// A version may have been yanked because its repository is gone, so only its place in the order is checked.
static uint32_t check_file(Cache *cache, SourceMap *sources, const char *path) {
    IndexEntries entries = {0};
    if (!read_index_file(&entries, sources, cache->diagnostics, path))
        return 0;
    const char *newest = NULL;
    FOR_EACH (const IndexEntry, entry, entries) {
        if (newest && version_compare(version_of(entry->pin.version), version_of(newest)) < 0)
            diag_report(cache->diagnostics, DIAG_BAD_VERSION, entry->pin.span,
                        "version %s is not newer than %s, which comes before it", entry->pin.version, newest);
        else
            newest = entry->pin.version;
        if (!entry->is_yanked)
            check_entry(cache, sources, entry);
    }
    return entries.count;
}

bool publish_check_index(SourceMap *sources, Diagnostics *diagnostics, const Words *files, bool is_offline,
                         uint32_t *entry_count) {
    const uint32_t errors = diagnostics->error_count;
    Cache cache;
    cache_init(&cache, diagnostics, is_offline ? CACHE_OFFLINE : CACHE_ONLINE);
    *entry_count = 0;
    FOR_EACH (const Word, path, *files)
        *entry_count += check_file(&cache, sources, *path);
    cache_close(&cache);
    return diagnostics->error_count == errors;
}
