// The graph of async instances, with an edge wherever one frame would be a part of another, and its strongly connected
// components, which are the recursions through `await` (§40.1).
#include "tasks/machines.h"
#include "types/padding.h"

typedef struct {
    InstanceId instance;
    uint32_t next_edge;
} Visit;

typedef struct {
    Program *program;
    const Instances *instances;
    Arena *arena;
    AwaitGraph graph;
    Map tasks; // From a `Frame<F>` to the instance that runs in it.

    // For Tarjan's algorithm. The tables are by InstanceId.
    uint32_t *numbers, *lowest;
    uint32_t visit_count, component_count;
    InstanceIds unfinished;
    VEC(Visit) path;
} Finder;

// Edges.

static void add_held_frames(Finder *finder, AwaitNode *node, const NirLocal *local) {
    TypeIds pending = {0};
    Map seen = {0};
    VEC_PUSH(finder->arena, &pending, local->type);
    while (pending.count != 0) {
        const TypeId type = VEC_POP(&pending);
        if (!type_has_open_layout(finder->program, type) || map_get(&seen, type.index))
            continue;
        map_put(finder->arena, &seen, type.index, 1);
        const InstanceId task = {map_get(&finder->tasks, type.index)};
        if (PRESENT(task))
            VEC_PUSH(finder->arena, &node->edges, (AwaitEdge){task, local->span, true});
        const TypeIds parts = type_direct_parts(finder->program, type, finder->arena);
        FOR_EACH (const TypeId, part, parts)
            VEC_PUSH(finder->arena, &pending, *part);
    }
}

// A frame runs only through a loan. So a temporary without storage marks is just on its way to other memory.
static void add_edges(Finder *finder, InstanceId id) {
    const NirBody *body = instances_get(finder->instances, id)->body;
    AwaitNode *node = &finder->graph.nodes[id.index];
    for (uint32_t i = 0; i < body->parameter_count; i++)
        add_held_frames(finder, node, nir_local(body, nir_parameter(i)));
    FOR_EACH (const NirStatement, statement, body->statements) {
        if (statement->kind == NIR_STORAGE_LIVE)
            add_held_frames(finder, node, nir_local(body, nir_place(body, statement->source)->root));
        if (statement->kind == NIR_CALL &&
            instance_is_async(finder->program, instances_get(finder->instances, statement->instance)))
            VEC_PUSH(finder->arena, &node->edges, (AwaitEdge){statement->instance, statement->span, false});
    }
}

// Components.

static void enter(Finder *finder, InstanceId id) {
    finder->numbers[id.index] = finder->lowest[id.index] = ++finder->visit_count;
    add_edges(finder, id);
    VEC_PUSH(finder->arena, &finder->unfinished, id);
    VEC_PUSH(finder->arena, &finder->path, (Visit){id, 0});
}

static void finish_component(Finder *finder, InstanceId root) {
    const bool has_several = !SAME(VEC_LAST(&finder->unfinished), root);
    finder->component_count++;
    for (InstanceId member = {0}; !SAME(member, root);) {
        member = VEC_POP(&finder->unfinished);
        finder->graph.nodes[member.index].component = finder->component_count;
        finder->graph.nodes[member.index].is_recursive |= has_several;
        VEC_PUSH(finder->arena, &finder->graph.order, member);
    }
}

static void search_from(Finder *finder, InstanceId root) {
    enter(finder, root);
    while (finder->path.count != 0) {
        Visit *visit = &VEC_LAST(&finder->path);
        const InstanceId id = visit->instance;
        AwaitNode *node = &finder->graph.nodes[id.index];
        if (visit->next_edge == node->edges.count) {
            finder->path.count--;
            if (finder->lowest[id.index] == finder->numbers[id.index])
                finish_component(finder, id);
            continue;
        }
        const InstanceId target = node->edges.items[visit->next_edge].target;
        if (finder->numbers[target.index] == 0) {
            enter(finder, target); // The edge is looked at again afterwards.
            continue;
        }
        visit->next_edge++;
        node->is_recursive |= SAME(target, id);
        if (finder->graph.nodes[target.index].component == 0 && finder->lowest[target.index] < finder->lowest[id.index])
            finder->lowest[id.index] = finder->lowest[target.index];
    }
}

AwaitGraph find_await_graph(Program *program, const Instances *instances, Arena *arena) {
    const uint32_t count = instances->list.count;
    Finder finder = {.program = program,
                     .instances = instances,
                     .arena = arena,
                     .graph.nodes = ARENA_ARRAY(arena, AwaitNode, count),
                     .numbers = ARENA_ARRAY(arena, uint32_t, count),
                     .lowest = ARENA_ARRAY(arena, uint32_t, count)};
    FOR_EACH (const Instance, instance, instances->list)
        if (PRESENT(instance->task))
            map_put(arena, &finder.tasks, instance_task_frame(program, instance).index, instance->task.index);
    for (InstanceId id = {1}; id.index < count; id.index++)
        if (finder.numbers[id.index] == 0 && instance_is_async(program, instances_get(instances, id)))
            search_from(&finder, id);
    return finder.graph;
}
