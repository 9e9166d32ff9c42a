// A depth-first walk finds a cycle, or else leaves each node after all that it depends on. Taken backwards, that order
// gives the longest paths in one pass.
#include "packages/graph.h"

#include <stdlib.h>

typedef enum { UNSEEN, ENTERED, LEFT } Progress;

typedef struct {
    GraphNode *node;
    uint32_t next_edge, depth;
    Progress progress;
} Visit;
typedef VEC(Visit *) Visits;

static void report_cycle(const Graph *graph, const Visits *path, const GraphEdge *closing) {
    uint32_t first = 0;
    while (path->items[first]->node != closing->to)
        first++;
    Buffer names = {.arena = graph->arena};
    for (uint32_t i = first; i < path->count; i++)
        buffer_format(&names, "%s -> ", path->items[i]->node->contents.member.name);
    const char *name = closing->to->contents.member.name;
    diag_report(graph->diagnostics, DIAG_DEPENDENCY_CYCLE, closing->span, "'%s' depends on itself: %s%s", name,
                buffer_string(&names), name);
}

static bool walk(const Graph *graph, Visit *visits, Visits *left) {
    Visits path = {0};
    visits->progress = ENTERED;
    VEC_PUSH(graph->arena, &path, visits);
    while (path.count != 0) {
        Visit *visit = VEC_LAST(&path);
        if (visit->next_edge == visit->node->edges.count) {
            visit->progress = LEFT;
            VEC_PUSH(graph->arena, left, VEC_POP(&path));
            continue;
        }
        const GraphEdge *edge = &visit->node->edges.items[visit->next_edge++];
        Visit *next = &visits[edge->to->number];
        if (next->progress == ENTERED) {
            report_cycle(graph, &path, edge);
            return false;
        }
        if (next->progress == UNSEEN) {
            next->progress = ENTERED;
            VEC_PUSH(graph->arena, &path, next);
        }
    }
    return true;
}

static bool check_patches_are_used(const Graph *graph, const Visit *visits) {
    const uint32_t errors = graph->diagnostics->error_count;
    FOR_EACH (const Request, patch, graph_root(graph)->contents.manifest.patches)
        if (visits[graph_find(graph, patch->name)->number].progress == UNSEEN)
            diag_report(graph->diagnostics, DIAG_BAD_MANIFEST_FIELD, patch->span,
                        "'%s' is patched, but nothing in the build depends on it", patch->name);
    return graph->diagnostics->error_count == errors;
}

static int compare_depths(const void *left, const void *right) {
    const Visit *a = left, *b = right;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    return (a->node->number > b->node->number) - (a->node->number < b->node->number);
}

bool graph_sort(Graph *graph) {
    const uint32_t count = graph->nodes.count;
    Visit *visits = ARENA_ARRAY(graph->arena, Visit, count);
    for (uint32_t i = 0; i < count; i++)
        visits[i].node = graph->nodes.items[i];
    Visits left = {0};
    if (!walk(graph, visits, &left) || !check_patches_are_used(graph, visits))
        return false;
    while (left.count != 0) {
        const Visit *visit = VEC_POP(&left);
        FOR_EACH (const GraphEdge, edge, visit->node->edges)
            if (visits[edge->to->number].depth <= visit->depth)
                visits[edge->to->number].depth = visit->depth + 1;
    }
    qsort(visits, count, sizeof *visits, compare_depths);
    for (uint32_t i = 0; i < count; i++) {
        graph->nodes.items[i] = visits[i].node;
        visits[i].node->number = i;
    }
    return true;
}
