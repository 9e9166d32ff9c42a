#include "packages/fetch.h"

#include "packages/graph.h"

static void add_output(Arena *arena, OutputFiles *files, const char *path, const char *text) {
    VEC_PUSH(
        arena, files,
        (OutputFile){path, text, strlen(text), .keeps_mode = host_path_kind(path) == PATH_FILE, .is_shared = true});
}

// With `--update` nothing is taken from the old lock, so it may be one that cannot be read.
static void read_lock_if_sound(Graph *graph) {
    Diagnostics *diagnostics = graph->diagnostics;
    Diagnostics ignored = {.arena = graph->arena};
    graph->diagnostics = &ignored;
    if (!graph_read_lock(graph)) {
        graph->has_lock = false;
        lock_init(&graph->lock, graph->arena);
    }
    graph->diagnostics = diagnostics;
}

static void describe_changes(Buffer *out, const Lock *old, const Lock *new) {
    FOR_EACH (const Pin, pin, new->pins) {
        const Pin *was = lock_find(old, pin->name);
        const char *now = pin_describe(out->arena, pin);
        if (!was)
            buffer_format(out, "Added %s: %s\n", pin->name, now);
        else if (strcmp(now, pin_describe(out->arena, was)) != 0)
            buffer_format(out, "Changed %s: %s, from %s\n", pin->name, now,
                          was->version ? was->version : pin_describe(out->arena, was));
    }
    FOR_EACH (const Pin, pin, old->pins)
        if (!lock_find(new, pin->name))
            buffer_format(out, "Removed %s\n", pin->name);
}

static void record(Fetched *fetched, Graph *graph, const char *updated) {
    Arena *arena = graph->arena;
    Lock lock;
    lock_init(&lock, arena);
    for (uint32_t i = 1; i < graph->nodes.count; i++) {
        const Origin *origin = &graph->nodes.items[i]->origin;
        lock_add(&lock, origin->pin);
        if (origin->entry && origin->entry->is_yanked)
            buffer_format(&fetched->report,
                          "Keeping %s %s, which is yanked; 'ceesafec fetch --update %s' replaces it\n",
                          origin->pin.name, origin->pin.version, origin->pin.name);
    }
    fetched->has_updated = updated && lock_find(&lock, updated);
    describe_changes(&fetched->report, &graph->lock, &lock);

    const char *text = lock_text(&lock, arena);
    const bool is_current = graph->has_lock && strcmp(text, lock_text(&graph->lock, arena)) == 0;
    if (!is_current)
        add_output(arena, &fetched->lock, graph->lock_path, text);
    buffer_format(&fetched->report, "%s %s %u package%s\n", graph->lock_path,
                  is_current ? "is unchanged, with" : "now has", lock.pins.count, lock.pins.count == 1 ? "" : "s");
    if (graph->references.length != 0)
        add_output(arena, &fetched->note, cache_note_path(&graph->cache, graph_root(graph)->origin.address),
                   buffer_string(&graph->references));
}

bool fetch_resolve(Fetched *fetched, SourceMap *sources, Diagnostics *diagnostics, const char *manifest_path,
                   FetchOptions options) {
    *fetched = (Fetched){.report.arena = diagnostics->arena};
    Graph graph;
    if (!graph_open(&graph, sources, diagnostics, manifest_path, options.is_offline ? CACHE_OFFLINE : CACHE_ONLINE))
        return false;
    const bool updates_all = options.updates && !options.updated;
    if (updates_all)
        read_lock_if_sound(&graph);
    else if (!graph_read_lock(&graph))
        return false;

    Lock nothing;
    lock_init(&nothing, graph.arena);
    graph.is_resolving = true;
    graph.registry = (Registry){&graph.cache, sources, updates_all ? &nothing : &graph.lock, options.updated,
                                .patched = &graph.patched};
    registry_init(&graph.registry);
    if (!graph_complete(&graph))
        return false;
    record(fetched, &graph, options.updated);
    return true;
}
