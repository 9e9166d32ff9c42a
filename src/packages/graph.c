// A breadth-first walk that stops at the first fault. For `fetch`, the lines that ask a registry are put aside until
// all others have been followed, and are then solved together.
#include "packages/graph.h"

GraphNode *graph_find(const Graph *graph, const char *name) {
    const Symbol symbol = interner_find(&graph->names, name, strlen(name));
    return PRESENT(symbol) ? graph->nodes.items[symbol.index - 1] : NULL;
}

static void add_node(Graph *graph, GraphNode *node) {
    node->number = graph->nodes.count;
    intern_text(&graph->names, node->contents.member.name);
    VEC_PUSH(graph->arena, &graph->nodes, node);
}

bool graph_open(Graph *graph, SourceMap *sources, Diagnostics *diagnostics, const char *manifest_path,
                CacheAccess access) {
    Arena *arena = diagnostics->arena;
    *graph = (Graph){arena, sources, diagnostics, .references.arena = arena};
    cache_init(&graph->cache, diagnostics, access);
    interner_init(&graph->names, arena);
    interner_init(&graph->patched, arena);
    lock_init(&graph->lock, arena);

    const char *folder = path_folder(arena, manifest_path), *address = NULL;
    HostError error = host_absolute_path(arena, folder, &address);
    if (!error && *folder != '/')
        error = host_absolute_path(arena, ".", &graph->working_folder);
    if (error) {
        diag_report(diagnostics, DIAG_MISSING_DEPENDENCY, (Span){0}, "cannot find the folder '%s': %s", folder,
                    host_error_text(error));
        return false;
    }
    GraphNode *root = ARENA_NEW(arena, GraphNode);
    root->site = (Site){folder, cache_checkout_around(&graph->cache, address)};
    root->origin = (Origin){{.kind = FROM_PATH, .location = "."}, .address = address};
    if (!contents_load(&root->contents, sources, diagnostics, root->site, (Span){0}))
        return false;
    root->first_use = root->contents.manifest.name.span;
    add_node(graph, root);
    graph->lock_path = path_beside(arena, root->contents.member.manifest_path, LOCK_NAME);
    return true;
}

bool graph_read_lock(Graph *graph) {
    graph->has_lock = host_path_kind(graph->lock_path) != PATH_MISSING;
    if (!graph->has_lock)
        return true;
    const SourceFile *file =
        contents_read_file(graph->sources, graph->diagnostics, graph->lock_path, graph_root(graph)->first_use);
    return file && lock_read(&graph->lock, file, graph->diagnostics);
}

// A package that is reached for the first time.

static bool find_site(Graph *graph, Line line, GraphNode *node) {
    const Origin *origin = &node->origin;
    if (origin->pin.kind == FROM_PATH) {
        const char *working = graph->working_folder;
        node->site = (Site){working ? path_between(graph->arena, working, origin->address) : origin->address,
                            line.user->site.checkout};
        return true;
    }
    const char *checkout = cache_checkout(&graph->cache, origin->address, origin->pin.commit, line.request->span);
    node->site =
        (Site){checkout && origin->pin.dir ? path_join(graph->arena, checkout, origin->pin.dir) : checkout, checkout};
    return checkout;
}

static bool check_hash(const Graph *graph, GraphNode *node) {
    Pin *pin = &node->origin.pin;
    const char *promised = pin->hash;
    pin->hash = contents_package_hash(graph->arena, &node->contents.member);
    if (!promised || strcmp(pin->hash, promised) == 0)
        return true;
    diag_note(diag_report(graph->diagnostics, DIAG_CHANGED_CHECKOUT, node->first_use,
                          "the manifest and sources of '%s' do not have the hash that %s records", pin->name,
                          node->origin.entry ? "the index" : LOCK_NAME),
              pin->span, "the files in '%s' have %s", node->site.folder, pin->hash);
    return false;
}

// A folder pins nothing, so a package that has only those needs no lock.
static bool check_locked_folder(const Graph *graph, const Request *request, const GraphNode *node) {
    if (graph->is_resolving || !graph->has_lock)
        return true;
    const Pin *pin = lock_find(&graph->lock, request->name);
    if (!pin || pin->kind != FROM_PATH)
        return origin_report_stale(graph, request);
    const char *locked = *pin->location == '/'
                             ? pin->location
                             : path_join(graph->arena, graph_root(graph)->origin.address, pin->location);
    return host_is_same_file(locked, node->origin.address) || origin_report_stale(graph, request);
}

static bool check_published(const Graph *graph, const GraphNode *node) {
    const Origin *origin = &node->origin;
    const Manifest *manifest = &node->contents.manifest;
    return index_check_identity(&origin->pin, manifest, graph->diagnostics) &&
           (!origin->entry || index_check_dependencies(origin->entry, manifest, graph->diagnostics));
}

static bool check_is_library(const Graph *graph, const Request *request, const Manifest *manifest) {
    if (strcmp(manifest->name.text, request->name) != 0)
        diag_note(diag_report(graph->diagnostics, DIAG_MISSING_DEPENDENCY, request->span,
                              "the package there is named '%s', not '%s'", manifest->name.text, request->name),
                  manifest->name.span, "a dependency is known by the name that it gives itself");
    else if (manifest->kind == PACKAGE_EXECUTABLE)
        diag_note(diag_report(graph->diagnostics, DIAG_BAD_MANIFEST_FIELD, request->span,
                              "'%s' is an executable, and only a library can be a dependency", request->name),
                  manifest->kind_span, "a library has 'kind = \"library\"'");
    else
        return true;
    return false;
}

static GraphNode *load_node(Graph *graph, Line line, const Origin *origin) {
    GraphNode *node = ARENA_NEW(graph->arena, GraphNode);
    *node =
        (GraphNode){.origin = *origin, .first_user = line.user->contents.member.name, .first_use = line.request->span};
    const SourceKind kind = origin->pin.kind;
    if (!find_site(graph, line, node) ||
        !contents_load(&node->contents, graph->sources, graph->diagnostics, node->site, line.request->span) ||
        (kind != FROM_PATH && !check_hash(graph, node)) || (kind == FROM_REGISTRY && !check_published(graph, node)) ||
        !check_is_library(graph, line.request, &node->contents.manifest) ||
        (kind == FROM_PATH && !check_locked_folder(graph, line.request, node)))
        return NULL;
    add_node(graph, node);
    return node;
}

// A package that is reached again.

static bool is_same_origin(const Origin *one, const Origin *other) {
    if (one->pin.kind != other->pin.kind)
        return false;
    switch (one->pin.kind) {
    case FROM_PATH:
        return host_is_same_file(one->address, other->address);
    case FROM_GIT:
        return strcmp(one->address, other->address) == 0 && strcmp(one->pin.commit, other->pin.commit) == 0 &&
               strcmp(one->pin.dir ? one->pin.dir : "", other->pin.dir ? other->pin.dir : "") == 0;
    case FROM_REGISTRY:
        return strcmp(one->index.address, other->index.address) == 0;
    }
    UNREACHABLE();
}

static void report_two_sources(const Graph *graph, Line line, const char *second, const GraphNode *known) {
    Diagnostic *report = diag_report(graph->diagnostics, DIAG_TWO_SOURCES, line.request->span,
                                     "'%s' comes from two sources: '%s' takes %s", line.request->name,
                                     line.user->contents.member.name, second);
    if (!known->first_user) {
        diag_note(report, known->first_use, "it is also the package that is being built");
        return;
    }
    diag_note(report, known->first_use, "'%s' takes %s", known->first_user,
              pin_describe(graph->arena, &known->origin.pin));
    diag_help(report, "make them agree, or choose one under '[patch]' in the manifest of '%s'",
              graph_root(graph)->contents.member.name);
}

// The walk.

static GraphNode *reach(Graph *graph, Line line) {
    GraphNode *known = graph_find(graph, line.request->name);
    Origin origin;
    if (!origin_find(graph, line, &origin))
        return NULL;
    if (!known)
        return load_node(graph, line, &origin);
    if (is_same_origin(&known->origin, &origin))
        return known;
    report_two_sources(graph, line, pin_describe(graph->arena, &origin.pin), known);
    return NULL;
}

static bool follow_line(Graph *graph, Line line) {
    const char *name = line.request->name;
    const bool is_patched = PRESENT(interner_find(&graph->patched, name, strlen(name)));
    if (!is_patched && line.request->kind == FROM_REGISTRY && graph->is_resolving && !graph->is_solved) {
        VEC_PUSH(graph->arena, &graph->unsolved, line);
        return true;
    }
    GraphNode *node = is_patched ? graph_find(graph, name) : reach(graph, line);
    if (node)
        VEC_PUSH(graph->arena, &line.user->edges, (GraphEdge){node, line.request->span});
    return node;
}

static bool follow_from(Graph *graph, uint32_t first) {
    for (uint32_t i = first; i < graph->nodes.count; i++) {
        GraphNode *user = graph->nodes.items[i];
        FOR_EACH (const Request, request, user->contents.manifest.dependencies)
            if (!follow_line(graph, (Line){user, request}))
                return false;
    }
    return true;
}

// Before all else, since a package of a registry may be the only one to need a patched one, which has needs of its own.
static bool load_patches(Graph *graph) {
    GraphNode *root = graph_root(graph);
    FOR_EACH (const Request, patch, root->contents.manifest.patches) {
        if (!reach(graph, (Line){root, patch}))
            return false;
        intern_text(&graph->patched, patch->name);
    }
    return true;
}

static bool solve(Graph *graph) {
    FOR_EACH (const Line, line, graph->unsolved) {
        const GraphNode *known = graph_find(graph, line->request->name);
        Remote index;
        if (known)
            report_two_sources(graph, *line, "a version from a registry", known);
        if (known || !origin_find_index(graph, *line, &index))
            return false;
        registry_require(&graph->registry, line->request, index, line->user->contents.member.name);
    }
    graph->is_solved = true;
    const uint32_t first = graph->nodes.count;
    if (!registry_solve(&graph->registry))
        return false;
    FOR_EACH (const Line, line, graph->unsolved)
        if (!follow_line(graph, *line))
            return false;
    return follow_from(graph, first);
}

bool graph_complete(Graph *graph) {
    const bool is_found = load_patches(graph) && follow_from(graph, 0) && (graph->unsolved.count == 0 || solve(graph));
    cache_close(&graph->cache);
    return is_found && graph_sort(graph);
}
