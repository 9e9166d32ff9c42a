// Objects, slots and the points-to solver.
//
// A slot is made when it is first named, so only the part of a type that a body touches costs anything, and the memory
// behind a `dyn` needs no shape of its own. The solver pairs each use of a node with each of its targets, exactly once.
#include "safety/loans.h"

typedef enum {
    USE_FORWARD, // `other` has the target too.
    USE_LOAD,    // `other` gets what the target has under `key`.
    USE_STORE,   // The target gets `other` under `key`.
    USE_REACH,   // `other` gets the loans that the target reaches.
} UseKind;

typedef struct Use {
    UseKind kind;
    TypeId key;
    NodeId other;
    uint32_t statement;
    UseId next; // Of the same node.
} Use;

// A target that has not yet met the uses of its node.
typedef struct Arrival {
    NodeId node;
    ObjectId object;
} Arrival;

void loans_init(LoanGraph *graph, Program *program, Shapes *shapes, Summaries *summaries, Arena *arena) {
    *graph = (LoanGraph){.program = program, .shapes = shapes, .summaries = summaries, .arena = arena};
    VEC_PUSH(arena, &graph->objects, (Object){0});
    VEC_PUSH(arena, &graph->slots, (Slot){0});
    VEC_PUSH(arena, &graph->nodes, (Node){0});
    VEC_PUSH(arena, &graph->edges, (Edge){0});
    VEC_PUSH(arena, &graph->targets, (LinkTarget){0});
    VEC_PUSH(arena, &graph->uses, (Use){0});
}

// Nodes.

NodeId loans_add_node(LoanGraph *graph) {
    VEC_PUSH(graph->arena, &graph->nodes, (Node){0});
    return (NodeId){graph->nodes.count - 1};
}

void loans_include(LoanGraph *graph, NodeId from, NodeId to) {
    if (!PRESENT(from) || !PRESENT(to) || SAME(from, to))
        return;
    VEC_PUSH(graph->arena, &graph->edges, (Edge){to, loans_node(graph, from)->first_edge, graph->statement});
    graph->nodes.items[from.index].first_edge.index = graph->edges.count - 1;
}

static void add_target(LoanGraph *graph, NodeId node, ObjectId object) {
    const uint64_t pair = map_pair(node.index, object.index);
    if (map_get(&graph->target_index, pair))
        return;
    map_put(graph->arena, &graph->target_index, pair, 1);
    VEC_PUSH(graph->arena, &graph->arrivals, (Arrival){node, object});
}

static void apply(LoanGraph *graph, Use use, ObjectId target);

static void add_use(LoanGraph *graph, NodeId node, UseKind kind, TypeId key, NodeId other) {
    const Use use = {kind, key, other, graph->statement, loans_node(graph, node)->first_use};
    VEC_PUSH(graph->arena, &graph->uses, use);
    graph->nodes.items[node.index].first_use.index = graph->uses.count - 1;
    for (TargetId id = loans_node(graph, node)->first_target; PRESENT(id); id = graph->targets.items[id.index].next)
        apply(graph, use, graph->targets.items[id.index].object);
}

// The loans, and the targets if the key is a link's.
static void transfer(LoanGraph *graph, NodeId from, NodeId to, TypeId key) {
    loans_include(graph, from, to);
    if (PRESENT(key) && !SAME(from, to))
        add_use(graph, from, USE_FORWARD, key, to);
}

// Objects and their slots.

static ObjectId add_object(LoanGraph *graph, Object object) {
    object.reach = loans_add_node(graph);
    VEC_PUSH(graph->arena, &graph->objects, object);
    return (ObjectId){graph->objects.count - 1};
}

static ObjectId lent_object(LoanGraph *graph, uint32_t parameter, TypeId link) {
    ObjectId id = {map_get(&graph->lent_index, map_pair(parameter, link.index))};
    if (!PRESENT(id)) {
        id = add_object(graph, (Object){.kind = OBJECT_LENT, .parameter = parameter, .type = link});
        map_put(graph->arena, &graph->lent_index, map_pair(parameter, link.index), id.index);
    }
    return id;
}

// What the slot has when the body starts.
static void fill_slot(LoanGraph *graph, SlotId id) {
    const Slot slot = *loans_slot(graph, id);
    const Object object = *loans_object(graph, slot.object);
    if (object.kind == OBJECT_STATIC && PRESENT(slot.key))
        add_target(graph, slot.value, slot.object);
    if (object.kind != OBJECT_PARAMETER && object.kind != OBJECT_LENT)
        return;
    const bool is_own = object.kind == OBJECT_PARAMETER && type_kind(graph->program, object.type) == TYPE_REFERENCE;
    Loan stand_in = {.kind = is_own ? LOAN_OF_ARGUMENT : LOAN_IN_ARGUMENT, .node = slot.value, .slot = id};
    if (PRESENT(slot.key)) {
        stand_in.referent = lent_object(graph, object.parameter, slot.key);
        add_target(graph, slot.value, stand_in.referent);
    }
    VEC_PUSH(graph->arena, &graph->loans, stand_in);
}

// An object that was made with its plain slot, for a type without links, has one node for that slot and its reach.
static SlotId add_slot(LoanGraph *graph, ObjectId owner, TypeId key, NodeId value) {
    const Object object = *loans_object(graph, owner);
    const bool outlasts_body = object.kind == OBJECT_LENT || object.kind == OBJECT_STATIC;
    const NodeId stored = outlasts_body ? loans_add_node(graph) : value;
    const SlotId id = {graph->slots.count};
    VEC_PUSH(graph->arena, &graph->slots, (Slot){owner, key, value, stored, object.first_link});
    graph->nodes.items[stored.index].slot = id;
    if (object.kind == OBJECT_LENT)
        transfer(graph, stored, value, key);
    loans_include(graph, value, object.reach);
    if (PRESENT(key)) {
        map_put(graph->arena, &graph->slot_index, map_pair(owner.index, key.index), id.index);
        graph->objects.items[owner.index].first_link = id;
        add_use(graph, value, USE_REACH, key, object.reach);
    } else {
        graph->objects.items[owner.index].plain = id;
    }
    fill_slot(graph, id);
    return id;
}

static Slot slot_of(LoanGraph *graph, ObjectId object, TypeId wanted) {
    const TypeId key = shapes_merged_key(graph->shapes, wanted);
    SlotId id = PRESENT(key) ? (SlotId){map_get(&graph->slot_index, map_pair(object.index, key.index))}
                             : loans_object(graph, object)->plain;
    if (!PRESENT(id))
        id = add_slot(graph, object, key, loans_add_node(graph));
    return *loans_slot(graph, id);
}

static Site add_variable(LoanGraph *graph, Object object, LocalId local) {
    const Shape shape = shapes_get(graph->shapes, object.type);
    if (shape.keys.count == 0)
        return (Site){0};
    const ObjectId id = add_object(graph, object);
    const NodeId reach = loans_object(graph, id)->reach;
    graph->nodes.items[reach.index].holder = local;
    if (!shape_has_links(shape))
        add_slot(graph, id, PLAIN, reach);
    return (Site){.object = id};
}

Site loans_add_local(LoanGraph *graph, LocalId local, TypeId type) {
    return add_variable(graph, (Object){.kind = OBJECT_LOCAL, .type = type}, local);
}

Site loans_add_parameter(LoanGraph *graph, LocalId local, TypeId type, uint32_t position) {
    return add_variable(graph, (Object){.kind = OBJECT_PARAMETER, .parameter = position, .type = type}, local);
}

Site loans_add_result(LoanGraph *graph, LocalId local, TypeId type) {
    return add_variable(graph, (Object){.kind = OBJECT_RESULT, .type = type}, local);
}

Site loans_add_memory(LoanGraph *graph) {
    return (Site){.object = add_object(graph, (Object){.kind = OBJECT_LOCAL})};
}

Site loans_statics(LoanGraph *graph) {
    if (!site_is_present(graph->statics))
        graph->statics.object = add_object(graph, (Object){.kind = OBJECT_STATIC});
    return graph->statics;
}

// Constraints.

static void use_site(LoanGraph *graph, Site site, UseKind kind, TypeId key, NodeId other) {
    if (PRESENT(other) && PRESENT(site.object))
        apply(graph, (Use){.kind = kind, .key = key, .other = other, .statement = graph->statement}, site.object);
    else if (PRESENT(other) && PRESENT(site.link))
        add_use(graph, site.link, kind, key, other);
}

void loans_point_to(LoanGraph *graph, NodeId link, Site referent) {
    use_site(graph, referent, USE_FORWARD, PLAIN, link);
}

void loans_include_reach(LoanGraph *graph, Site from, NodeId to) {
    use_site(graph, from, USE_REACH, PLAIN, to);
}

void loans_write(LoanGraph *graph, Site to, TypeId key, NodeId value) {
    use_site(graph, to, USE_STORE, key, value);
}

NodeId loans_read(LoanGraph *graph, Site from, TypeId key) {
    if (!PRESENT(from.link))
        return PRESENT(from.object) ? slot_of(graph, from.object, key).value : (NodeId){0};
    NodeId loaded = {map_get(&graph->load_index, map_pair(from.link.index, key.index))};
    if (!PRESENT(loaded)) {
        loaded = loans_add_node(graph);
        map_put(graph->arena, &graph->load_index, map_pair(from.link.index, key.index), loaded.index);
        add_use(graph, from.link, USE_LOAD, key, loaded);
    }
    return loaded;
}

void loans_copy(LoanGraph *graph, Passed from, Site to) {
    const Shape shape = shapes_get(graph->shapes, from.type);
    FOR_EACH (const TypeId, key, shape.keys)
        loans_write(graph, to, *key, loans_read(graph, from.at, *key));
}

Passed loans_retype(LoanGraph *graph, Passed reference, TypeId type) {
    const Site copy = loans_add_memory(graph);
    const NodeId value = loans_read(graph, reference.at, key_of(graph->program, reference.type));
    loans_write(graph, copy, key_of(graph->program, type), value);
    return (Passed){copy, type};
}

// Solving.

static void apply(LoanGraph *graph, Use use, ObjectId target) {
    graph->steps++;
    graph->statement = use.statement;
    switch (use.kind) {
    case USE_FORWARD:
        add_target(graph, use.other, target);
        break;
    case USE_LOAD:
        transfer(graph, slot_of(graph, target, use.key).value, use.other, use.key);
        break;
    case USE_STORE:
        transfer(graph, use.other, slot_of(graph, target, use.key).stored, use.key);
        break;
    case USE_REACH:
        loans_include(graph, loans_object(graph, target)->reach, use.other);
        break;
    }
}

void loans_solve(LoanGraph *graph) {
    graph->steps = 0;
    const uint32_t budget = MOST_POINTS_TO_STEPS + graph->uses.count;
    while (graph->arrivals.count != 0 && !graph->is_too_large) {
        const Arrival arrival = VEC_POP(&graph->arrivals);
        Node *node = &graph->nodes.items[arrival.node.index];
        VEC_PUSH(graph->arena, &graph->targets, (LinkTarget){arrival.object, node->first_target});
        node->first_target.index = graph->targets.count - 1;
        for (UseId id = node->first_use; PRESENT(id) && !graph->is_too_large;) {
            const Use use = graph->uses.items[id.index];
            apply(graph, use, arrival.object);
            graph->is_too_large = graph->steps > budget;
            id = use.next;
        }
    }
}
