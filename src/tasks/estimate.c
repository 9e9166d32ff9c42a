// A frame's size is known only after optimisation, which `check` would rather not pay for. This adds up all that a
// frame could hold, as if nothing shared storage, so that `check` lays frames out only where one may be too large.
#include "tasks/machines.h"

// It leaves room for the optimiser's own locals, and for the records that hold a child's frame.
enum { SUSPECT_BYTES = TYPE_MAX_BYTES / 4 };

static uint64_t bytes_of_locals(Program *program, const NirBody *body) {
    uint64_t bytes = 0;
    FOR_EACH (const NirLocal, local, body->locals) {
        Layout layout;
        if (PRESENT(local->type) && type_least_layout(program, local->type, &layout))
            bytes += layout.size + layout.align;
    }
    return bytes;
}

bool tasks_may_have_oversized_frame(Program *program, const Instances *instances) {
    Arena arena = {0};
    const AwaitGraph graph = find_await_graph(program, instances, &arena);
    uint64_t *bounds = ARENA_ARRAY(&arena, uint64_t, instances->list.count);
    bool is_suspect = false;
    for (uint32_t i = 0; i < graph.order.count && !is_suspect; i++) {
        const InstanceId id = graph.order.items[i];
        uint64_t bound = bytes_of_locals(program, instances_get(instances, id)->body);
        FOR_EACH (const AwaitEdge, edge, graph.nodes[id.index].edges)
            bound += bounds[edge->target.index];
        bounds[id.index] = bound;
        is_suspect = bound > SUSPECT_BYTES;
    }
    arena_free(&arena);
    return is_suspect;
}
