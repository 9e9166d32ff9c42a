// Builds the loan graph from the statements.
#include "safety/loans.h"

#include "safety/rearranging.h"

// A value with a writable reference in it that was stored through the sink.
typedef struct {
    NodeId value, sink;
    uint32_t statement;
    bool nests; // Another writable reference can be stored through that one.
} WritableStore;

typedef struct {
    Analysis *analysis;
    Program *program;
    const NirBody *body;
    LoanGraph graph;
    uint32_t statement;
    Writability *types;
    Map plain_nodes; // By the node whose plain loans they have.
    VEC(WritableStore) writable_stores;
} Builder;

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

static Edge *add_edge(Builder *builder, NodeId from, NodeId to, Passage passage) {
    LoanGraph *graph = &builder->graph;
    const EdgeId id = {graph->edges.count};
    VEC_PUSH(builder->analysis->arena, &graph->edges,
             (Edge){.to = to,
                    .next = graph->nodes.items[from.index].first_edge,
                    .statement = builder->statement,
                    .passage = passage});
    graph->nodes.items[from.index].first_edge = id;
    return &graph->edges.items[id.index];
}

static Passage passage_for(bool writable) {
    return writable ? PASS_AS_HELD : PASS_AS_PLAIN;
}

static void include(Builder *builder, NodeId from, NodeId to, bool writable) {
    if (!PRESENT(from) || !PRESENT(to) || SAME(from, to))
        return;
    add_edge(builder, from, to, passage_for(writable));
    if (writable)
        add_edge(builder, sink_of(to), sink_of(from), PASS_AS_HELD);
}

// `nests` is as in a WritableStore.
static void store(Builder *builder, NodeId value, NodeId through, bool writable, bool nests) {
    if (!PRESENT(value))
        return;
    add_edge(builder, value, sink_of(through), passage_for(writable))->is_store = true;
    if (writable)
        VEC_PUSH(builder->analysis->arena, &builder->writable_stores,
                 (WritableStore){value, sink_of(through), builder->statement, nests});
}

// What is stored arrives in a value, which takes no writable reference unless it has room for one.
static void receive(Builder *builder, NodeId sink, NodeId value, bool writable) {
    add_edge(builder, sink, value, writable ? PASS_AS_HELD : PASS_PLAIN_ONLY);
}

// A node for the loans that can go from another into a value that has no writable reference in it.
static NodeId plain_part(Builder *builder, NodeId node, Passage passage) {
    const uint64_t key = map_pair(node.index, passage);
    NodeId plain = {map_get(&builder->plain_nodes, key)};
    if (!PRESENT(plain)) {
        plain = add_node(builder, (LocalId){0});
        add_edge(builder, node, plain, passage);
        map_put(builder->analysis->arena, &builder->plain_nodes, key, plain.index);
    }
    return plain;
}

// A node for the same loans, which counts them as plain too.
static NodeId also_plain(Builder *builder, NodeId node) {
    const NodeId both = add_node(builder, (LocalId){0});
    include(builder, node, both, true);
    include(builder, node, both, false);
    return both;
}

static void add_loan(Builder *builder, LoanKind kind, PlaceId place, NodeId node, bool writable) {
    VEC_PUSH(builder->analysis->arena, &builder->graph.loans, (Loan){kind, place, node, builder->statement, writable});
}

static void add_local(Builder *builder, LocalId id) {
    const NirLocal *local = nir_local(builder->body, id);
    const Type *type = type_get(builder->program, local->type);
    const bool is_reference = type->kind == TYPE_REFERENCE;
    const bool writable = is_writable(builder->types, local->type),
               writable_inside = is_writable_inside(builder->types, local->type);
    Holder holder = {.all = add_node(builder, id)};
    if (!is_reference)
        holder.inner = holder.all;
    else if (holds_loans(builder->program, type->inner))
        holder.inner = add_node(builder, (LocalId){0});
    builder->graph.locals[id.index] = holder;
    include(builder, holder.inner, holder.all, writable_inside);
    if (writable)
        receive(builder, sink_of(holder.all), holder.inner, writable_inside);
    if (local->kind != LOCAL_PARAMETER)
        return;
    if (is_reference)
        add_loan(builder, LOAN_OF_ARGUMENT, local->place, holder.all, writable);
    if (PRESENT(holder.inner))
        add_loan(builder, LOAN_IN_ARGUMENT, local->place, holder.inner, false);
    if (writable_inside)
        add_loan(builder, LOAN_IN_ARGUMENT, local->place, holder.inner, true);
    if (is_reference && writable_inside)
        add_edge(builder, sink_of(holder.inner), sink_of(holder.all), PASS_AS_HELD);
}

// Statements.

static Holder value_of(Builder *builder, PlaceId id) {
    const NirPlace *place = nir_place(builder->body, id);
    const Holder root = builder->graph.locals[place->root.index];
    if (place->depth == 0)
        return root;
    if (!PRESENT(root.inner) || !holds_loans(builder->program, place->type))
        return (Holder){0};
    const bool leaves_writable = is_writable_inside(builder->types, nir_local(builder->body, place->root)->type) &&
                                 !is_writable(builder->types, place->type);
    const NodeId node = leaves_writable ? plain_part(builder, root.inner, PASS_PLAIN_ONLY) : root.inner;
    return (Holder){node, node};
}

// Whether a writable reference can be stored through one in a value of the type.
static bool nests(Builder *builder, TypeId type) {
    return type_kind(builder->program, type) == TYPE_REFERENCE ? is_writable_inside(builder->types, type)
                                                               : nests_inside(builder->types, type);
}

static Holder value_of_operand(Builder *builder, const NirOperand *operand) {
    return nir_operand_is_place(operand) ? value_of(builder, operand->place) : (Holder){0};
}

static PlaceId first_reference(const NirBody *body, PlaceId place) {
    while (nir_place(body, place)->is_indirect)
        place = nir_place(body, place)->base;
    return place;
}

// `writable` says whether this value can bring a writable reference.
static void assign(Builder *builder, PlaceId destination, Holder value, bool writable) {
    const NirPlace *place = nir_place(builder->body, destination);
    const Holder root = builder->graph.locals[place->root.index];
    writable = writable && is_writable(builder->types, place->type);
    if (place->is_indirect) {
        store(builder, value.all, root.all, writable, writable && nests(builder, place->type));
        return;
    }
    include(builder, value.all, root.all, writable);
    if (!SAME(root.inner, root.all))
        include(builder, value.inner, root.inner, writable && is_writable_inside(builder->types, place->type));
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
    include(builder, referent.all, node, is_mutable && is_writable(builder->types, source->type));
    if (PRESENT(reference)) {
        include(builder, value_of(builder, reference).all, node, writable);
    } else {
        const LoanKind kind = is_mutable ? LOAN_MUTABLE : borrow->borrow == BORROW_GUARD ? LOAN_GUARD : LOAN_SHARED;
        add_loan(builder, kind, borrow->source, node, writable);
        if (source->is_indirect)
            include(builder, value_of(builder, first_reference(builder->body, borrow->source)).all, node, writable);
        else if (writable)
            receive(builder, sink_of(node), root.all, is_writable(builder->types, source->type));
    }
    // No writable reference can be had through a shared one.
    const bool hides = !is_mutable && is_writable(builder->types, source->type);
    assign(builder, borrow->destination,
           (Holder){node, hides ? plain_part(builder, referent.all, PASS_PLAIN_ONLY) : referent.all}, writable);
}

// A callee may move loans between the parts of one argument, and so store them through a reference in it.
// `declared` is the type as the callee knows it.
static void allow_rearranging(Builder *builder, Holder value, TypeId type, TypeId declared) {
    if (!PRESENT(value.inner) || !is_writable_inside(builder->types, type) ||
        !statement_may_rearrange(builder->analysis->rearranging, builder->types,
                                 &builder->body->statements.items[builder->statement], type))
        return;
    const Passage passage = nests_unseen(builder->types, type, declared) ? PASS_AS_HELD : PASS_PLAIN_ONLY;
    Edge *edge = add_edge(builder, value.inner, sink_of(value.inner), passage);
    edge->is_store = edge->is_rearranging = builder->graph.has_rearranging = true;
}

// For what a callee takes out of a value with writable references and gives as the type, or puts in its referent.
static Passage passage_into(Builder *builder, TypeId id) {
    const Type *type = type_get(builder->program, id);
    return may_hide_writable(builder->types, type->kind == TYPE_REFERENCE ? type->inner : id) ? PASS_INTO_OPAQUE
                                                                                              : PASS_PLAIN_ONLY;
}

// `callee` is null for a function value, of which nothing is known.
static void add_flow(Builder *builder, const NirStatement *call, const Function *callee, const Flow *flow) {
    const NirOperand *argument = nir_operand(builder->body, call, flow->from);
    const Holder value = value_of_operand(builder, argument);
    const bool is_returned = flow->to == FLOW_TO_RESULT;
    const NirOperand *target = is_returned ? NULL : nir_operand(builder->body, call, (uint32_t)flow->to);
    NodeId given = flow->is_deep ? value.inner : value.all;
    if (!PRESENT(given) || (is_returned ? !PRESENT(call->destination) : !is_writable(builder->types, target->type)))
        return;
    const TypeId to = is_returned ? type_of(builder, call->destination) : target->type;
    if (!holds_loans(builder->program, to))
        return;
    const bool offers = flow->is_deep ? is_writable_inside(builder->types, argument->type)
                                      : is_writable(builder->types, argument->type);
    const bool writable =
        offers && (is_returned ? is_writable(builder->types, to) : is_writable_inside(builder->types, to));
    if (offers && !writable && flow->is_deep)
        given = plain_part(builder, given, passage_into(builder, to));
    else if (writable && !flow->is_deep && !(callee && flow_stays_writable(builder->types, callee, flow)))
        given = also_plain(builder, given);
    if (!is_returned) {
        store(builder, given, value_of_operand(builder, target).all, writable, nests(builder, argument->type));
        return;
    }
    NodeId inner = flow->is_layered ? value.inner : given;
    if (flow->is_layered && is_writable_inside(builder->types, argument->type) &&
        !is_writable_inside(builder->types, to))
        inner = plain_part(builder, inner, passage_into(builder, to));
    assign(builder, call->destination, (Holder){given, inner}, writable);
}

static void add_call(Builder *builder, const NirStatement *call) {
    const Function *callee = call->kind == NIR_CALL ? program_function(builder->program, call->callee.function) : NULL;
    if (callee) {
        FOR_EACH (const Flow, flow, callee->flows)
            add_flow(builder, call, callee, flow);
    } else { // The result may hold what the closure holds, and any loan of an argument (§36.1, §36.2).
        for (uint32_t i = 0; i < call->operands.count; i++)
            add_flow(builder, call, NULL, &(Flow){.from = i, .to = FLOW_TO_RESULT, .is_deep = i == 0});
    }
    for (uint32_t i = 0; i < call->operands.count; i++) {
        const NirOperand *argument = nir_operand(builder->body, call, i);
        const bool is_declared = callee && i < callee->parameters.count;
        allow_rearranging(builder, value_of_operand(builder, argument), argument->type,
                          is_declared ? callee->parameters.items[i].type : argument->type);
    }
}

// What the body stores between its captures counts as stored here, whether or not it is called (§36.2).
static void add_closure(Builder *builder, const NirStatement *closure) {
    const Function *function = program_function(builder->program, closure->callee.function);
    const uint32_t first = function->parameters.count - function->capture_count;
    FOR_EACH (const Flow, flow, function->flows)
        if (flow->to >= (int32_t)first)
            add_flow(builder, closure, NULL,
                     &(Flow){flow->from - first, flow->to - (int32_t)first, flow->is_deep, false});
    for (uint32_t i = 0; i < closure->operands.count; i++) {
        const NirOperand *capture = nir_operand(builder->body, closure, i);
        allow_rearranging(builder, value_of_operand(builder, capture), capture->type, capture->type);
        assign(builder, closure->destination, value_of_operand(builder, capture), false);
    }
}

// Such a function has no way to a value of a type parameter: `Vector<T>.create()` holds no `T`.
static bool makes_nothing_writable(const Builder *builder, const Function *callee) {
    if (callee->kind != FUNCTION_DEFINED || callee->is_unsafe || callee->generics.count == 0)
        return false;
    const bool is_library = program_is_library(builder->program, &callee->declaration);
    FOR_EACH (const GenericId, generic, callee->generics)
        if (!is_library && program_generic(builder->program, *generic)->bounds.count != 0)
            return false;
    FOR_EACH (const Parameter, parameter, callee->parameters)
        if (type_get(builder->program, parameter->type)->has_generic)
            return false;
    return !is_writable(builder->types, callee->result);
}

// A mutable reference that was made from no loan refers to static data (§39.3).
static bool gives_static_data(const Builder *builder, const NirStatement *statement) {
    if (statement->kind != NIR_CALL || !PRESENT(statement->destination))
        return statement->kind == NIR_STATIC_ADDRESS;
    const Function *callee = program_function(builder->program, statement->callee.function);
    FOR_EACH (const Flow, flow, callee->flows)
        if (flow->to == FLOW_TO_RESULT)
            return false;
    const TypeId type = type_of(builder, statement->destination);
    return type_kind(builder->program, type) != TYPE_GENERIC && is_writable(builder->types, type) &&
           !makes_nothing_writable(builder, callee);
}

static void add_static_data(Builder *builder, PlaceId destination) {
    if (!is_writable(builder->types, type_of(builder, destination)))
        return;
    if (!PRESENT(builder->graph.statics))
        builder->graph.statics = add_node(builder, (LocalId){0});
    assign(builder, destination, (Holder){builder->graph.statics, builder->graph.statics}, true);
}

static void add_statement(Builder *builder, const NirStatement *statement) {
    if (gives_static_data(builder, statement))
        add_static_data(builder, statement->destination);
    if (nir_makes_dyn(statement)) { // Its methods see what the `dyn` hides, and count as called here.
        const NirOperand *hidden = nir_operand(builder->body, statement, 0);
        allow_rearranging(builder, value_of_operand(builder, hidden), hidden->type,
                          type_of(builder, statement->destination));
    }
    if (statement->kind == NIR_BORROW || statement->kind == NIR_SLICE) {
        add_borrow(builder, statement);
    } else if (statement->kind == NIR_CALL || statement->kind == NIR_CALL_INDIRECT) {
        add_call(builder, statement);
    } else if (statement->kind == NIR_CLOSURE) {
        add_closure(builder, statement);
    } else if (statement->kind == NIR_DROP) {
        const TypeId type = type_of(builder, statement->source);
        allow_rearranging(builder, value_of(builder, statement->source), type, type);
    } else if (PRESENT(statement->destination) && PRESENT(value_of(builder, statement->destination).all)) {
        for (uint32_t i = 0; i < statement->operands.count; i++) {
            const NirOperand *operand = nir_operand(builder->body, statement, i);
            assign(builder, statement->destination, value_of_operand(builder, operand),
                   is_writable(builder->types, operand->type));
        }
    }
}

// Stores of references through which more can be stored are joined pair by pair, so the work has a budget.
enum { MOST_JOIN_STEPS = 1 << 25, STEPS_PER_JOIN = 64 };

typedef struct {
    NodeId from, to;
    uint32_t statement;
} Join;

typedef struct {
    uint32_t *visits, visit; // By NodeId: the last walk that saw it.
    VEC(NodeId) stack;
    Map joined;           // By the store, and the sink that it was joined to or the value whose join it crossed.
    VEC(Join) last_joins; // No walk follows these, so they enter the graph after the walks.
    uint64_t steps;
} Joiner;

static bool is_in_loop(const NirBody *body, uint32_t statement) {
    for (BlockId id = {body->blocks.count - 1}; PRESENT(id); id.index--) {
        const NirBlock *block = nir_block(body, id);
        const NirEdgeList successors = nir_successors(body, id);
        FOR_EACH (const NirEdge, edge, successors)
            if (block->first + block->count > statement && nir_block(body, edge->target)->first <= statement)
                return true;
    }
    return false;
}

static bool is_new_join(Builder *builder, Joiner *joiner, const WritableStore *stored, NodeId node) {
    const uint64_t pair = map_pair((uint32_t)(stored - builder->writable_stores.items), node.index);
    const bool is_new = !map_get(&joiner->joined, pair);
    map_put(builder->analysis->arena, &joiner->joined, pair, 1);
    joiner->steps += is_new ? STEPS_PER_JOIN : 0;
    return is_new;
}

// A join lets no writable reference by, since the stored value would be stored through itself. One that another store
// brings, or the same store in a later pass of a loop, is given an edge of its own.
static void cross_join(Builder *builder, Joiner *joiner, const WritableStore *stored, Edge join) {
    if (join.statement == stored->statement && !is_in_loop(builder->body, stored->statement))
        return;
    if (is_new_join(builder, joiner, stored, (NodeId){join.to.index - 1}))
        add_edge(builder, stored->value, join.to, PASS_AS_HELD)->is_store = true;
}

// Walks from the store's sink to the values that receive it, whose sinks then lead to that of the stored value.
static void join_store(Builder *builder, Joiner *joiner, const WritableStore *stored) {
    LoanGraph *graph = &builder->graph;
    Arena *arena = builder->analysis->arena;
    builder->statement = stored->statement;
    joiner->visit++;
    VEC_PUSH(arena, &joiner->stack, stored->sink);
    while (joiner->stack.count != 0) {
        const NodeId node = VEC_POP(&joiner->stack);
        if (joiner->visits[node.index] == joiner->visit)
            continue;
        joiner->visits[node.index] = joiner->visit;
        if (!is_sink(node)) {
            if (!is_new_join(builder, joiner, stored, sink_of(node)))
                continue;
            if (stored->nests)
                add_edge(builder, sink_of(node), sink_of(stored->value), PASS_PLAIN_ONLY)->is_nesting_join = true;
            else
                VEC_PUSH(arena, &joiner->last_joins, (Join){sink_of(node), sink_of(stored->value), stored->statement});
            continue;
        }
        for (EdgeId id = graph->nodes.items[node.index].first_edge; PRESENT(id);
             id = graph->edges.items[id.index].next) {
            const Edge edge = graph->edges.items[id.index];
            joiner->steps++;
            if (edge.is_nesting_join)
                cross_join(builder, joiner, stored, edge);
            if (edge.passage != PASS_PLAIN_ONLY || edge.is_nesting_join)
                VEC_PUSH(arena, &joiner->stack, edge.to);
        }
    }
}

static void refuse_intricate_stores(Builder *builder, const WritableStore *stored) {
    diag_help(diag_report(builder->analysis->diagnostics, DIAG_LIMIT,
                          builder->body->statements.items[stored->statement].span,
                          "following the mutable references that this function stores takes more than %d steps",
                          MOST_JOIN_STEPS),
              "split it into smaller functions");
    builder->graph.loans.count = 0;
}

// A writable reference that is stored can then be written through by way of every value that the store reached, which
// gives other stores more to reach.
static void join_writable_stores(Builder *builder) {
    LoanGraph *graph = &builder->graph;
    Joiner joiner = {.visits = ARENA_ARRAY(builder->analysis->arena, uint32_t, graph->nodes.count)};
    for (uint32_t edge_count = 0; edge_count != graph->edges.count;) {
        edge_count = graph->edges.count;
        FOR_EACH (const WritableStore, stored, builder->writable_stores) {
            join_store(builder, &joiner, stored);
            if (joiner.steps > MOST_JOIN_STEPS) {
                refuse_intricate_stores(builder, stored);
                return;
            }
        }
    }
    FOR_EACH (const Join, join, joiner.last_joins) {
        builder->statement = join->statement;
        add_edge(builder, join->from, join->to, PASS_PLAIN_ONLY);
    }
}

LoanGraph loans_collect(Analysis *analysis) {
    const NirBody *body = analysis->body;
    Builder builder = {.analysis = analysis, .program = analysis->program, .body = body};
    builder.graph.types = (Writability){.program = analysis->program, .arena = analysis->arena};
    builder.types = &builder.graph.types;
    builder.graph.locals = ARENA_ARRAY(analysis->arena, Holder, body->locals.count);
    VEC_RESERVE(analysis->arena, &builder.graph.nodes, body->locals.count);
    VEC_PUSH(analysis->arena, &builder.graph.edges, (Edge){0});
    add_node(&builder, (LocalId){0});
    for (LocalId id = NIR_RESULT; id.index < body->locals.count; id.index++)
        if (holds_loans(builder.program, nir_local(body, id)->type))
            add_local(&builder, id);
    if (builder.graph.nodes.count == 2)
        return builder.graph;
    for (; builder.statement < body->statements.count; builder.statement++)
        add_statement(&builder, &body->statements.items[builder.statement]);
    if (builder.writable_stores.count != 0)
        join_writable_stores(&builder);
    return builder.graph;
}
