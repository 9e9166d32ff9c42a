// The constraints that each statement puts on the loan graph.
//
//     a = b, or b as a part of a    each slot of `a` includes the same slot of `b`
//     r = borrow p                  `r` gets a new loan, the loans of the references that `p` passes, and the objects
//                                   that `p` may be in as its targets
//     a call or a drop              see calls.h
//
// A place that passes a link is in any target of that link, so reads and writes through references need no rule here.
#include "safety/calls.h"

typedef struct {
    LoanGraph *graph;
    const NirBody *body;
    Site *sites;        // By PlaceId.
    NodeId *references; // By PlaceId: for a PLACE_DEREF, the reference that is followed.
    Map *task_calls;    // A temporary that holds a task made of a call, to the index of the statement that fills it,
                        // plus 1.
} Builder;

static TypeId type_of(const Builder *builder, PlaceId place) {
    return nir_place(builder->body, place)->type;
}

static Passed value_at(const Builder *builder, PlaceId place) {
    return (Passed){builder->sites[place.index], PRESENT(place) ? type_of(builder, place) : TY(VOID)};
}

static Passed value_of(const Builder *builder, const NirStatement *statement, uint32_t position) {
    const NirOperand *operand = nir_operand(builder->body, statement, position);
    return nir_operand_is_place(operand) ? value_at(builder, operand->place) : (Passed){.type = operand->type};
}

static Arguments arguments_of(const Builder *builder, const NirStatement *statement) {
    Passed *values = ARENA_ARRAY(builder->graph->arena, Passed, statement->operands.count);
    for (uint32_t i = 0; i < statement->operands.count; i++)
        values[i] = value_of(builder, statement, i);
    return (Arguments){values, statement->operands.count};
}

// Places.

static Site add_local(const Builder *builder, LocalId id) {
    const NirLocal *local = nir_local(builder->body, id);
    if (!type_may_hold_loans(builder->graph->program, local->type))
        return (Site){0};
    if (local->kind == LOCAL_PARAMETER)
        return loans_add_parameter(builder->graph, id, local->type, id.index - nir_parameter(0).index);
    return (local->kind == LOCAL_RESULT ? loans_add_result : loans_add_local)(builder->graph, id, local->type);
}

// The view in which a collection keeps its elements owns them, and so is no reference to the analysis.
static bool is_owning_view(const Builder *builder, const NirPlace *place) {
    const Program *program = builder->graph->program;
    return place->kind == PLACE_FIELD &&
           type_is_instance(program, type_of(builder, place->base), program->lang.elements);
}

static void locate(Builder *builder, PlaceId id) {
    const NirPlace *place = nir_place(builder->body, id), *base = nir_place(builder->body, place->base);
    Site *site = &builder->sites[id.index];
    if (place->kind == PLACE_LOCAL)
        *site = add_local(builder, place->root);
    else if (!is_owning_view(builder, place))
        *site = builder->sites[(is_owning_view(builder, base) ? base->base : place->base).index];
    if (place->kind != PLACE_DEREF || is_owning_view(builder, base))
        return;
    const TypeId key = key_of(builder->graph->program, type_of(builder, place->base));
    const NodeId reference = builder->references[id.index] = loans_read(builder->graph, *site, key);
    *site = (Site){.link = PRESENT(key) ? reference : (NodeId){0}};
}

// Borrows.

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

// Gives the new reference the loans of those that the source passes, from the last one backwards. It stops, and returns
// true, at one that is shared or is given up for the borrow. The referent of such a reference stays valid and unchanged
// whatever happens to the place where the reference is kept, so no loan of that place is needed.
static bool inherit_loans(const Builder *builder, const NirStatement *borrow, NodeId node) {
    LoanGraph *graph = builder->graph;
    PlaceId id = borrow->source;
    for (const NirPlace *part; (part = nir_place(builder->body, id))->kind != PLACE_LOCAL; id = part->base) {
        const TypeId base = type_of(builder, part->base);
        if (part->kind == PLACE_CONTENTS && type_is_box(graph->program, base) &&
            type_may_hold_loans(graph->program, type_allocator(graph->program, base)))
            loans_include(graph, loans_read(graph, builder->sites[id.index], PLAIN), node); // The loan of its pool.
        if (part->kind != PLACE_DEREF)
            continue;
        loans_include(graph, builder->references[id.index], node);
        if (!type_get(graph->program, base)->is_mutable || replaces(borrow, builder->body, part->base))
            return true;
    }
    return false;
}

static void add_borrow(const Builder *builder, const NirStatement *borrow) {
    LoanGraph *graph = builder->graph;
    const NodeId node = loans_add_node(graph);
    if (!inherit_loans(builder, borrow, node)) {
        const LoanKind kind = borrow->borrow == BORROW_MUTABLE ? LOAN_MUTABLE
                              : borrow->borrow == BORROW_GUARD ? LOAN_GUARD
                                                               : LOAN_SHARED;
        VEC_PUSH(graph->arena, &graph->loans,
                 (Loan){.kind = kind, .node = node, .place = borrow->source, .statement = graph->statement});
    }
    const Passed reference = value_at(builder, borrow->destination);
    const TypeId key = key_of(graph->program, reference.type);
    if (PRESENT(key))
        loans_point_to(graph, node, builder->sites[borrow->source.index]);
    loans_write(graph, reference.at, key, node);
}

// Other statements.

// A reference that becomes one to a `dyn`, or to a closure of another type, still points to the same object.
static void add_cast(const Builder *builder, const NirStatement *cast) {
    LoanGraph *graph = builder->graph;
    const Passed from = value_of(builder, cast, 0), to = value_at(builder, cast->destination);
    const bool is_reference = type_kind(graph->program, from.type) == TYPE_REFERENCE;
    loans_copy(graph, is_reference ? loans_retype(graph, from, to.type) : from, to.at);
}

// An environment keeps alive all that its captures reach.
static void add_closure(const Builder *builder, const NirStatement *closure) {
    LoanGraph *graph = builder->graph;
    const Arguments captures = arguments_of(builder, closure);
    const NodeId held = loans_add_node(graph);
    FOR_EACH (const Passed, capture, captures)
        loans_include_reach(graph, capture->at, held);
    loans_write(graph, builder->sites[closure->destination.index], PLAIN, held);
    loans_add_captures(graph, closure->callee, captures);
}

static bool is_task_of_call(const Program *program, TypeId type) {
    return type_is_task(program, type) &&
           PRESENT(program_function(program, owning_closure_code(program, type).function)->closure.called);
}

static void add_call(const Builder *builder, const NirStatement *call) {
    LoanGraph *graph = builder->graph;
    const uint32_t count = call->operands.count;
    const NirOperand *last = count == 0 ? NULL : nir_operand(builder->body, call, count - 1);
    const uint32_t made = last && nir_operand_is_place(last) ? map_get(builder->task_calls, last->place.index) : 0;
    const Arguments arguments = arguments_of(builder, call);
    const Passed result = value_at(builder, call->destination);
    if (made == 0)
        loans_add_call(graph, call->callee, arguments, result);
    else
        loans_add_call_with_task(graph, call->callee, arguments,
                                 arguments_of(builder, &builder->body->statements.items[made - 1]), result);
}

static void add_static_address(const Builder *builder, Passed reference) {
    LoanGraph *graph = builder->graph;
    const NodeId node = loans_add_node(graph);
    loans_point_to(graph, node, loans_statics(graph));
    loans_write(graph, reference.at, key_of(graph->program, reference.type), node);
}

static void add_copies(const Builder *builder, const NirStatement *statement, Site destination) {
    for (uint32_t i = 0; i < statement->operands.count; i++)
        loans_copy(builder->graph, value_of(builder, statement, i), destination);
}

static void add_statement(const Builder *builder, const NirStatement *statement) {
    LoanGraph *graph = builder->graph;
    const Passed destination = value_at(builder, statement->destination);
    if (nir_role(statement->kind) == NIR_ROLE_ASSIGN && !type_may_hold_loans(graph->program, destination.type))
        return;
    switch (statement->kind) {
    case NIR_CALL:
        add_call(builder, statement);
        break;
    case NIR_CALL_INDIRECT:
        loans_add_indirect_call(graph, arguments_of(builder, statement), destination);
        break;
    case NIR_DROP:
        loans_add_drop(graph, value_at(builder, statement->source));
        break;
    case NIR_BORROW:
    case NIR_SLICE:
        add_borrow(builder, statement);
        break;
    case NIR_CAST:
        add_cast(builder, statement);
        break;
    case NIR_CLOSURE:
        add_closure(builder, statement);
        break;
    case NIR_STATIC_ADDRESS:
        add_static_address(builder, destination);
        break;
    case NIR_USE:
    case NIR_UNARY:
    case NIR_BINARY:
    case NIR_AGGREGATE:
        if (is_task_of_call(graph->program, destination.type))
            map_put(graph->arena, builder->task_calls, statement->destination.index, graph->statement + 1);
        add_copies(builder, statement, destination.at);
        break;
    case NIR_REPEAT:
    case NIR_ADAPTER:
        add_copies(builder, statement, destination.at);
        break;
    case NIR_LENGTH:
    case NIR_TAG:
    case NIR_EMPTY_SLICE:
    case NIR_CONSTANT_ADDRESS:
    case NIR_FUNCTION_ADDRESS:
    case NIR_CHECK:
    case NIR_STORAGE_LIVE:
    case NIR_STORAGE_DEAD:
    case NIR_FORGET:
    case NIR_KEEP_ALIVE:
    case NIR_GOTO:
    case NIR_SUSPEND:
    case NIR_BRANCH:
    case NIR_SWITCH:
    case NIR_RETURN:
    case NIR_PANIC:
    case NIR_UNREACHABLE:
        break; // No loan is made or stored.
    }
}

static Site mutable_referents(const Builder *builder) {
    LoanGraph *graph = builder->graph;
    const NodeId any = loans_add_node(graph);
    for (uint32_t i = 0; i < builder->body->parameter_count; i++) {
        const Passed parameter = value_at(builder, nir_local(builder->body, nir_parameter(i))->place);
        if (is_mutable_link(graph->program, parameter.type))
            loans_point_to(graph, any, (Site){.link = loans_read(graph, parameter.at, parameter.type)});
    }
    return (Site){.link = any};
}

void loans_add_body(LoanGraph *graph, const NirBody *body, RawMemory raw) {
    Builder builder = {graph, body, ARENA_ARRAY(graph->arena, Site, body->places.count),
                       ARENA_ARRAY(graph->arena, NodeId, body->places.count), &(Map){0}};
    for (PlaceId id = {1}; id.index < body->places.count; id.index++)
        locate(&builder, id);
    if (graph->objects.count == 1)
        return;
    if (raw == RAW_MEMORY_IS_LENT)
        graph->statics = mutable_referents(&builder);
    for (uint32_t i = 0; i < body->statements.count && !graph->is_too_large; i++) {
        graph->statement = i;
        add_statement(&builder, &body->statements.items[i]);
    }
}
