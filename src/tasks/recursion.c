// N0343: a recursion through `await` whose frames have nowhere to go (§40.1). Each recursion is reported once, at the
// first of its awaits that the program itself wrote.
#include "tasks/machines.h"

typedef struct {
    InstanceId awaiter;
    const AwaitEdge *edge;
    bool holds_child; // A frame on the cycle is embedded by a library operation, and cannot be stacked.
} Recursion;

// Source order, with the library and the glue for a `dyn` last.
static uint64_t rank_of(const Program *program, Span span) {
    const bool is_own = span.start != 0 && !source_package_at(program->sources, span.start)->reports_at_caller;
    return map_pair(!is_own, span.start);
}

static const char *name_of(const Program *program, const Instance *instance) {
    const Function *function = instance_function(program, instance);
    if (PRESENT(function->closure.enclosing))
        function = program_function(program, function->closure.enclosing);
    return program_text(program, function->declaration.name);
}

static void report(const Program *program, const Instances *instances, const Recursion *recursion,
                   Diagnostics *diagnostics) {
    Diagnostic *diagnostic = diag_report(diagnostics, DIAG_AWAIT_CYCLE, recursion->edge->span,
                                         "'%s' awaits itself%s, so its frame would contain itself",
                                         name_of(program, instances_get(instances, recursion->awaiter)),
                                         recursion->holds_child                              ? " through a child task"
                                         : SAME(recursion->edge->target, recursion->awaiter) ? ""
                                                                                             : " through this call");
    diag_help(diagnostic, "%s; put one call of the cycle in 'Async.boxed(allocator, …)'",
              recursion->holds_child ? "the children of 'race', 'all', 'timeout' and 'deadline' are kept in the frame"
                                     : "a freestanding program has no frame stack");
}

void tasks_check_recursion(Program *program, const Instances *instances, bool has_frame_stack,
                           Diagnostics *diagnostics) {
    Arena arena = {0};
    const AwaitGraph graph = find_await_graph(program, instances, &arena);
    Recursion *recursions = ARENA_ARRAY(&arena, Recursion, graph.order.count + 1); // By component.
    FOR_EACH (const InstanceId, id, graph.order) {
        const AwaitNode *node = &graph.nodes[id->index];
        Recursion *recursion = &recursions[node->component];
        FOR_EACH (const AwaitEdge, edge, node->edges) {
            if (graph.nodes[edge->target.index].component != node->component)
                continue;
            recursion->holds_child |= edge->is_held;
            if (!recursion->edge || rank_of(program, edge->span) < rank_of(program, recursion->edge->span))
                *recursion = (Recursion){*id, edge, recursion->holds_child};
        }
    }
    Map reported = {0}; // The instances of a generic function have the same spans.
    for (const Recursion *recursion = recursions; recursion <= recursions + graph.order.count; recursion++) {
        if (!recursion->edge || (has_frame_stack && !recursion->holds_child) ||
            map_get(&reported, recursion->edge->span.start))
            continue;
        map_put(&arena, &reported, recursion->edge->span.start, 1);
        report(program, instances, recursion, diagnostics);
    }
    arena_free(&arena);
}
