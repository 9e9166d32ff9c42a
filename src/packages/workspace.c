#include "packages/workspace.h"

#include "packages/graph.h"

const char *workspace_find_manifest(Arena *arena, const char *folder) {
    const char *above = NULL, *working = NULL;
    if (*folder == '/')
        above = path_normalise(arena, folder);
    else if (host_absolute_path(arena, folder, &above) || host_absolute_path(arena, ".", &working))
        return NULL;
    for (;; above = path_folder(arena, above)) {
        const char *path = path_join(arena, above, MANIFEST_NAME);
        if (host_path_kind(path) != PATH_MISSING)
            return working ? path_between(arena, working, path) : path;
        if (strcmp(above, "/") == 0)
            return NULL;
    }
}

// The link line.

typedef struct {
    Arena *arena;
    Interner seen;
    Words *arguments;
} LinkLine;

// Gives whether it was new.
static bool is_new(LinkLine *line, const char *flag, const char *name) {
    const uint32_t known = line->seen.texts.count;
    return intern_text(&line->seen, arena_format(line->arena, "%s %s", flag, name)).index == known;
}

static void add_folders(LinkLine *line, const Contents *contents) {
    FOR_EACH (const Word, folder, contents->library_folders)
        if (is_new(line, "-L", *folder))
            VEC_PUSH(line->arena, line->arguments, arena_format(line->arena, "-L%s", *folder));
}

// A library keeps its last place, since an archive serves only what comes before it.
static void add_libraries(LinkLine *line, const Graph *graph) {
    Words reversed = {0};
    for (uint32_t node = graph->nodes.count; node-- > 0;) {
        const Settings *links = &graph->nodes.items[node]->contents.manifest.links;
        for (uint32_t i = links->count; i-- > 0;)
            if (is_new(line, "-l", links->items[i].text))
                VEC_PUSH(line->arena, &reversed, arena_format(line->arena, "-l%s", links->items[i].text));
    }
    while (reversed.count != 0)
        VEC_PUSH(line->arena, line->arguments, VEC_POP(&reversed));
}

static void add_frameworks(LinkLine *line, const Manifest *manifest) {
    FOR_EACH (const Setting, framework, manifest->frameworks) {
        if (!is_new(line, "-framework", framework->text))
            continue;
        VEC_PUSH(line->arena, line->arguments, "-framework");
        VEC_PUSH(line->arena, line->arguments, framework->text);
    }
}

static bool find_libraries(Workspace *workspace, const Graph *graph) {
    LinkLine line = {graph->arena, .arguments = &workspace->link_arguments};
    interner_init(&line.seen, graph->arena);
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        GraphNode *node = graph->nodes.items[i];
        if (!contents_find_libraries(&node->contents, graph->diagnostics, node->site))
            return false;
        add_folders(&line, &node->contents);
    }
    add_libraries(&line, graph);
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        add_frameworks(&line, &graph->nodes.items[i]->contents.manifest);
    return true;
}

// Loading.

static bool follow_lock(Graph *graph) {
    const char *note = cache_note_path(&graph->cache, graph_root(graph)->origin.address);
    if (note) // There is none where another machine wrote the lock.
        (void)host_read_file(&graph->references, note, TOML_MAX_BYTES);
    return graph_read_lock(graph) && graph_complete(graph);
}

bool workspace_load(Workspace *workspace, SourceMap *manifests, Diagnostics *diagnostics, const char *manifest_path,
                    FetchPolicy policy) {
    *workspace = (Workspace){0};
    Graph graph;
    if (!graph_open(&graph, manifests, diagnostics, manifest_path,
                    policy == FETCH_WHAT_IS_MISSING ? CACHE_ONLINE : CACHE_READ_ONLY) ||
        (policy != READ_ROOT_ONLY && !follow_lock(&graph)) ||
        ((policy == FETCH_WHAT_IS_MISSING || policy == FETCH_NOTHING) && !find_libraries(workspace, &graph)))
        return false;
    for (uint32_t i = 0; i < graph.nodes.count; i++) {
        WorkspaceMember member = graph.nodes.items[i]->contents.member;
        FOR_EACH (const GraphEdge, edge, graph.nodes.items[i]->edges)
            VEC_PUSH(graph.arena, &member.dependencies, (WorkspaceMemberId){edge->to->number + 1});
        VEC_PUSH(graph.arena, &workspace->members, member);
        VEC_PUSH(graph.arena, &workspace->files_read, member.manifest_path);
    }
    if (graph.has_lock)
        VEC_PUSH(graph.arena, &workspace->files_read, graph.lock_path);
    return true;
}
