// Builds the loan graph from the statements.
#include "safety/loans.h"

// A value with a writable reference in it that was stored through the sink.
typedef struct {
    NodeId value, sink;
} WritableStore;

typedef struct {
    Analysis *analysis;
    Program *program;
    const NirBody *body;
    LoanGraph graph;
    uint32_t statement;
    Map writable_types; // 1 for no, 2 for yes.
    VEC(WritableStore) writable_stores;
} Builder;

// Types.

static bool holds_loans(Builder *builder, TypeId id) {
    const Type *type = type_get(builder->program, id);
    switch (type->kind) {
    case TYPE_REFERENCE:
        return true;
    case TYPE_SLICE:
        return holds_loans(builder, type->inner);
    case TYPE_ADT:
    case TYPE_ARRAY:
    case TYPE_FUNCTION:
    case TYPE_GENERIC:
        return type_may_hold_loans(builder->program, id);
    default:
        return false;
    }
}

static bool is_writable(Builder *builder, TypeId id);

// Only an interface's arguments give a loan a way into a value whose type is unknown (§25.6).
static bool bounds_take_loans(Builder *builder, GenericId generic) {
    FOR_EACH (const Bound, bound, program_generic(builder->program, generic)->bounds) {
        const TypeList arguments = type_list(builder->program, bound->arguments);
        FOR_EACH (const TypeId, argument, arguments)
            if (holds_loans(builder, *argument))
                return true;
    }
    return false;
}

static bool has_writable_field(Builder *builder, TypeId adt) {
    for (uint32_t variant = 0; variant < type_adt_of(builder->program, adt)->variants.count; variant++) {
        const TypeList fields = type_fields(builder->program, adt, variant);
        FOR_EACH (const TypeId, field, fields)
            if (is_writable(builder, *field))
                return true;
    }
    return false;
}

// Whether a value of the type may have a reference in it that loans can be stored through.
static bool is_writable(Builder *builder, TypeId id) {
    const Type *type = type_get(builder->program, id);
    if (type->kind == TYPE_REFERENCE) // A closure's stores are counted where it is made.
        return type->is_mutable && holds_loans(builder, type->inner) && !type_is_closure(builder->program, id);
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_SLICE)
        return is_writable(builder, type->inner);
    if (!holds_loans(builder, id) || type_is_copy(builder->program, id))
        return false;
    if (type->kind == TYPE_GENERIC)
        return bounds_take_loans(builder, type->generic);
    uint32_t known = map_get(&builder->writable_types, id.index);
    if (known == 0) {
        // A container keeps its elements behind a raw pointer, so the arguments count as well as the fields.
        bool found = has_writable_field(builder, id);
        const TypeList arguments = type_list(builder->program, type->arguments);
        FOR_EACH (const TypeId, argument, arguments)
            found = found || is_writable(builder, *argument);
        known = found ? 2 : 1;
        map_put(builder->analysis->arena, &builder->writable_types, id.index, known);
    }
    return known == 2;
}

// The same for Holder.inner.
static bool is_writable_inside(Builder *builder, TypeId id) {
    const Type *type = type_get(builder->program, id);
    return type->kind == TYPE_REFERENCE ? type->is_mutable && is_writable(builder, type->inner)
                                        : is_writable(builder, id);
}

static TypeId type_of(const Builder *builder, PlaceId place) {
    return nir_place(builder->body, place)->type;
}

// Nodes and edges.

static NodeId add_node(Builder *builder, LocalId local) {
    const NodeId node = {builder->graph.nodes.count};
    VEC_PUSH(builder->analysis->arena, &builder->graph.nodes, (Node){.local = local});
    VEC_PUSH(builder->analysis->arena, &builder->graph.nodes, (Node){0});
    return node;
}

static Edge *add_edge(Builder *builder, NodeId from, NodeId to, bool writable) {
    LoanGraph *graph = &builder->graph;
    const EdgeId id = {graph->edges.count};
    VEC_PUSH(builder->analysis->arena, &graph->edges,
             (Edge){.to = to,
                    .next = graph->nodes.items[from.index].first_edge,
                    .statement = builder->statement,
                    .is_writable = writable});
    graph->nodes.items[from.index].first_edge = id;
    return &graph->edges.items[id.index];
}

static void include(Builder *builder, NodeId from, NodeId to, bool writable) {
    if (!PRESENT(from) || !PRESENT(to) || SAME(from, to))
        return;
    add_edge(builder, from, to, writable);
    if (writable)
        add_edge(builder, sink_of(to), sink_of(from), true);
}

static void store(Builder *builder, NodeId value, NodeId through, bool writable) {
    if (!PRESENT(value))
        return;
    add_edge(builder, value, sink_of(through), writable)->is_store = true;
    if (writable)
        VEC_PUSH(builder->analysis->arena, &builder->writable_stores, (WritableStore){value, sink_of(through)});
}

static void add_loan(Builder *builder, LoanKind kind, PlaceId place, NodeId node, bool writable) {
    VEC_PUSH(builder->analysis->arena, &builder->graph.loans, (Loan){kind, place, node, builder->statement, writable});
}

static void add_local(Builder *builder, LocalId id) {
    const NirLocal *local = nir_local(builder->body, id);
    const Type *type = type_get(builder->program, local->type);
    const bool is_reference = type->kind == TYPE_REFERENCE;
    const bool writable = is_writable(builder, local->type), writable_inside = is_writable_inside(builder, local->type);
    Holder holder = {.all = add_node(builder, id)};
    if (!is_reference)
        holder.inner = holder.all;
    else if (holds_loans(builder, type->inner))
        holder.inner = add_node(builder, (LocalId){0});
    builder->graph.locals[id.index] = holder;
    include(builder, holder.inner, holder.all, writable_inside);
    if (writable)
        add_edge(builder, sink_of(holder.all), holder.inner, true);
    if (local->kind != LOCAL_PARAMETER)
        return;
    if (is_reference)
        add_loan(builder, LOAN_OF_ARGUMENT, local->place, holder.all, writable);
    if (PRESENT(holder.inner))
        add_loan(builder, LOAN_IN_ARGUMENT, local->place, holder.inner, writable_inside);
    if (is_reference && writable_inside)
        add_edge(builder, sink_of(holder.inner), sink_of(holder.all), true);
}

// Statements.

static Holder value_of(Builder *builder, PlaceId id) {
    const NirPlace *place = nir_place(builder->body, id);
    const Holder root = builder->graph.locals[place->root.index];
    if (place->depth == 0)
        return root;
    return PRESENT(root.inner) && holds_loans(builder, place->type) ? (Holder){root.inner, root.inner} : (Holder){0};
}

static Holder value_of_operand(Builder *builder, const NirOperand *operand) {
    return nir_operand_is_place(operand) ? value_of(builder, operand->place) : (Holder){0};
}

// `writable` says whether this value can bring a writable reference.
static void assign(Builder *builder, PlaceId destination, Holder value, bool writable) {
    const NirPlace *place = nir_place(builder->body, destination);
    const Holder root = builder->graph.locals[place->root.index];
    writable = writable && is_writable(builder, place->type);
    if (place->is_indirect) {
        store(builder, value.all, root.all, writable);
        return;
    }
    include(builder, value.all, root.all, writable);
    if (!SAME(root.inner, root.all))
        include(builder, value.inner, root.inner, writable && is_writable_inside(builder, place->type));
}

// Whether the borrow only replaces the reference that it is made through: `p.rest = borrow mut p.rest[n..]`.
static bool replaces(const NirStatement *borrow, const NirBody *body, PlaceId reference) {
    if (SAME(borrow->destination, reference))
        return true;
    const NirStatement *next = borrow + 1;
    if (next->kind != NIR_USE || !SAME(next->destination, reference))
        return false;
    const NirOperand *operand = nir_operand(body, next, 0);
    return operand->kind == OPERAND_MOVE && SAME(operand->place, borrow->destination);
}

// The last reference on the way to the source that is shared, or is given up for the borrow. Its referent stays
// valid and unchanged whatever happens to the place it is kept in, so its own loans are all that the borrow needs.
static PlaceId independent_reference(const Builder *builder, const NirStatement *borrow) {
    const NirBody *body = builder->body;
    for (const NirPlace *part = nir_place(body, borrow->source); part->is_indirect; part = nir_place(body, part->base))
        if (part->kind == PLACE_DEREF && (!type_get(builder->program, type_of(builder, part->base))->is_mutable ||
                                          replaces(borrow, body, part->base)))
            return part->base;
    return (PlaceId){0};
}

static void add_borrow(Builder *builder, const NirStatement *borrow) {
    const NirPlace *source = nir_place(builder->body, borrow->source);
    const Holder root = builder->graph.locals[source->root.index];
    const Holder referent = value_of(builder, borrow->source);
    const PlaceId reference = independent_reference(builder, borrow);
    const bool is_mutable = borrow->borrow == BORROW_MUTABLE, writable = is_mutable && PRESENT(referent.all);
    const NodeId node = add_node(builder, (LocalId){0});
    include(builder, referent.all, node, is_mutable && is_writable(builder, source->type));
    if (PRESENT(reference)) {
        include(builder, value_of(builder, reference).all, node, writable);
    } else {
        const LoanKind kind = is_mutable ? LOAN_MUTABLE : borrow->borrow == BORROW_GUARD ? LOAN_GUARD : LOAN_SHARED;
        add_loan(builder, kind, borrow->source, node, writable);
        if (source->is_indirect)
            include(builder, root.all, node, writable);
        else if (writable)
            add_edge(builder, sink_of(node), root.all, true);
    }
    assign(builder, borrow->destination, (Holder){node, referent.all}, writable);
}

// A callee may move loans between the parts of one argument, and so store them through a reference in it.
static void allow_rearranging(Builder *builder, Holder value, TypeId type) {
    if (!PRESENT(value.inner) || !is_writable_inside(builder, type))
        return;
    Edge *edge = add_edge(builder, value.inner, sink_of(value.inner), false);
    edge->is_store = true;
    edge->excepted = value.inner;
    builder->graph.has_exceptions = true;
}

static void add_flow(Builder *builder, const NirStatement *call, const Flow *flow) {
    const NirOperand *argument = nir_operand(builder->body, call, flow->from);
    const Holder value = value_of_operand(builder, argument);
    const NodeId given = flow->is_deep ? value.inner : value.all;
    if (!PRESENT(given))
        return;
    const bool writable = (flow->is_deep ? is_writable_inside : is_writable)(builder, argument->type);
    if (flow->to != FLOW_TO_RESULT) {
        const NirOperand *target = nir_operand(builder->body, call, (uint32_t)flow->to);
        if (is_writable(builder, target->type))
            store(builder, given, value_of_operand(builder, target).all, writable);
    } else if (PRESENT(call->destination) && holds_loans(builder, type_of(builder, call->destination))) {
        assign(builder, call->destination, (Holder){given, flow->is_layered ? value.inner : given}, writable);
    }
}

static void add_call(Builder *builder, const NirStatement *call) {
    if (call->kind == NIR_CALL) {
        FOR_EACH (const Flow, flow, program_function(builder->program, call->callee.function)->flows)
            add_flow(builder, call, flow);
    } else { // The result may hold what the closure holds, and any loan of an argument (§36.1, §36.2).
        for (uint32_t i = 0; i < call->operands.count; i++)
            add_flow(builder, call, &(Flow){.from = i, .to = FLOW_TO_RESULT, .is_deep = i == 0});
    }
    for (uint32_t i = 0; i < call->operands.count; i++) {
        const NirOperand *argument = nir_operand(builder->body, call, i);
        allow_rearranging(builder, value_of_operand(builder, argument), argument->type);
    }
}

// What the body stores between its captures counts as stored here, whether or not it is called (§36.2).
static void add_closure(Builder *builder, const NirStatement *closure) {
    const Function *function = program_function(builder->program, closure->callee.function);
    const uint32_t first = function->parameters.count - function->capture_count;
    FOR_EACH (const Flow, flow, function->flows)
        if (flow->to >= (int32_t)first)
            add_flow(builder, closure, &(Flow){flow->from - first, flow->to - (int32_t)first, flow->is_deep, false});
    for (uint32_t i = 0; i < closure->operands.count; i++) {
        const NirOperand *capture = nir_operand(builder->body, closure, i);
        allow_rearranging(builder, value_of_operand(builder, capture), capture->type);
        assign(builder, closure->destination, value_of_operand(builder, capture), false);
    }
}

// A mutable reference that was made from no loan refers to static data (§39.3).
static bool gives_static_data(const Builder *builder, const NirStatement *statement) {
    if (statement->kind != NIR_CALL || !PRESENT(statement->destination))
        return statement->kind == NIR_STATIC_ADDRESS;
    FOR_EACH (const Flow, flow, program_function(builder->program, statement->callee.function)->flows)
        if (flow->to == FLOW_TO_RESULT)
            return false;
    return type_kind(builder->program, type_of(builder, statement->destination)) != TYPE_GENERIC;
}

static void add_static_data(Builder *builder, PlaceId destination) {
    if (!is_writable(builder, type_of(builder, destination)))
        return;
    if (!PRESENT(builder->graph.statics))
        builder->graph.statics = add_node(builder, (LocalId){0});
    assign(builder, destination, (Holder){builder->graph.statics, builder->graph.statics}, true);
}

static void add_statement(Builder *builder, const NirStatement *statement) {
    if (gives_static_data(builder, statement))
        add_static_data(builder, statement->destination);
    if (statement->kind == NIR_BORROW || statement->kind == NIR_SLICE) {
        add_borrow(builder, statement);
    } else if (statement->kind == NIR_CALL || statement->kind == NIR_CALL_INDIRECT) {
        add_call(builder, statement);
    } else if (statement->kind == NIR_CLOSURE) {
        add_closure(builder, statement);
    } else if (statement->kind == NIR_DROP) {
        allow_rearranging(builder, value_of(builder, statement->source), type_of(builder, statement->source));
    } else if (PRESENT(statement->destination) && PRESENT(value_of(builder, statement->destination).all)) {
        for (uint32_t i = 0; i < statement->operands.count; i++) {
            const NirOperand *operand = nir_operand(builder->body, statement, i);
            assign(builder, statement->destination, value_of_operand(builder, operand),
                   is_writable(builder, operand->type));
        }
    }
}

typedef struct {
    uint32_t *visits, visit; // By NodeId: the last walk that saw it.
    VEC(NodeId) stack;
    Map joined; // By the receiving node and the stored value.
} Joiner;

// Walks from the store's sink to the values that receive it, whose sinks then lead to that of the stored value.
static void join_store(Builder *builder, Joiner *joiner, WritableStore stored) {
    LoanGraph *graph = &builder->graph;
    Arena *arena = builder->analysis->arena;
    joiner->visit++;
    VEC_PUSH(arena, &joiner->stack, stored.sink);
    while (joiner->stack.count != 0) {
        const NodeId node = VEC_POP(&joiner->stack);
        if (joiner->visits[node.index] == joiner->visit)
            continue;
        joiner->visits[node.index] = joiner->visit;
        const uint64_t pair = map_pair(node.index, stored.value.index);
        if (is_sink(node)) {
            for (EdgeId id = graph->nodes.items[node.index].first_edge; PRESENT(id);
                 id = graph->edges.items[id.index].next)
                VEC_PUSH(arena, &joiner->stack, graph->edges.items[id.index].to);
        } else if (!map_get(&joiner->joined, pair)) {
            map_put(arena, &joiner->joined, pair, 1);
            add_edge(builder, sink_of(node), sink_of(stored.value), true)->excepted = stored.value;
        }
    }
}

// A writable reference that is stored can then be written through by way of every value that the store reached, which
// gives other stores more to reach.
static void join_writable_stores(Builder *builder) {
    LoanGraph *graph = &builder->graph;
    Joiner joiner = {.visits = ARENA_ARRAY(builder->analysis->arena, uint32_t, graph->nodes.count)};
    graph->has_exceptions = true;
    for (uint32_t edge_count = 0; edge_count != graph->edges.count;) {
        edge_count = graph->edges.count;
        FOR_EACH (const WritableStore, stored, builder->writable_stores)
            join_store(builder, &joiner, *stored);
    }
}

LoanGraph loans_collect(Analysis *analysis) {
    const NirBody *body = analysis->body;
    Builder builder = {.analysis = analysis, .program = analysis->program, .body = body};
    builder.graph.locals = ARENA_ARRAY(analysis->arena, Holder, body->locals.count);
    VEC_RESERVE(analysis->arena, &builder.graph.nodes, body->locals.count);
    VEC_PUSH(analysis->arena, &builder.graph.edges, (Edge){0});
    add_node(&builder, (LocalId){0});
    for (LocalId id = NIR_RESULT; id.index < body->locals.count; id.index++)
        if (holds_loans(&builder, nir_local(body, id)->type))
            add_local(&builder, id);
    if (builder.graph.nodes.count == 2)
        return builder.graph;
    for (; builder.statement < body->statements.count; builder.statement++)
        add_statement(&builder, &body->statements.items[builder.statement]);
    if (builder.writable_stores.count != 0)
        join_writable_stores(&builder);
    return builder.graph;
}
