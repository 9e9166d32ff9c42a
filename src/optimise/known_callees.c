// The analysis ignores the order of statements: a local is known if every assignment gives it the same function, and
// nothing else can change it. It covers closures, function values and the environments that closures point into.
#include "optimise/known_callees.h"

// Blocks are in reverse postorder, so only a chain of copies against the direction of a loop needs more than two.
enum { MAX_ROUNDS = 8 };

static const KnownCallee stored = {.state = CALLEE_STORED}, varies = {.state = CALLEE_VARIES};

bool type_is_callable(const Program *program, TypeId type) {
    return type_is_closure(program, type) ||
           (type_kind(program, type) == TYPE_FUNCTION && type_get(program, type)->form == FORM_PLAIN);
}

static KnownCallee callee_at(const KnownCallees *callees, PlaceId id) {
    const NirPlace *place = nir_place(callees->body, id);
    return place->kind == PLACE_LOCAL ? callees->by_local[place->root.index] : stored;
}

KnownCallee callee_of_operand(const KnownCallees *callees, const NirOperand *operand) {
    return nir_operand_is_place(operand) && type_is_callable(callees->program, operand->type)
               ? callee_at(callees, operand->place)
               : stored;
}

static KnownCallee named_callee(const KnownCallees *callees, const NirStatement *statement) {
    const Instance *instance = instances_get(callees->instances, statement->instance);
    if (!instance->body || instance->reports_caller)
        return stored;
    const TypeId type = nir_place(callees->body, statement->destination)->type;
    return (KnownCallee){CALLEE_KNOWN, statement->instance, statement->operands.count != 0 ? type : NO_TYPE};
}

static KnownCallee assigned_callee(const KnownCallees *callees, const NirStatement *statement) {
    if (statement->kind == NIR_CLOSURE || statement->kind == NIR_FUNCTION_ADDRESS)
        return named_callee(callees, statement);
    if (statement->kind == NIR_BORROW) // Of an environment's first field, or of what a closure points to.
        return callee_at(callees, nir_place(callees->body, statement->source)->base);
    const bool is_copy = statement->kind == NIR_USE || statement->kind == NIR_ADAPTER ||
                         (statement->kind == NIR_CAST && statement->cast == CAST_FUNCTION);
    return is_copy ? callee_of_operand(callees, nir_operand(callees->body, statement, 0)) : stored;
}

// Gives whether `known` changed.
static bool merge(KnownCallee *known, KnownCallee other) {
    if (other.state == CALLEE_UNASSIGNED || known->state == CALLEE_VARIES)
        return false;
    if (known->state == other.state && SAME(known->instance, other.instance) &&
        SAME(known->environment, other.environment))
        return false;
    *known = known->state == CALLEE_UNASSIGNED ? other : varies;
    return true;
}

static bool visit(const KnownCallees *callees, const NirStatement *statement) {
    const Program *program = callees->program;
    const NirPlace *source = nir_place(callees->body, statement->source);
    bool has_changed = false;
    if (statement->kind == NIR_BORROW && statement->borrow == BORROW_MUTABLE && source->kind == PLACE_LOCAL)
        has_changed = merge(&callees->by_local[source->root.index], varies);
    const NirPlace *destination = nir_place(callees->body, statement->destination);
    if (!PRESENT(statement->destination) || destination->is_indirect)
        return has_changed;
    const bool is_followed = destination->kind == PLACE_LOCAL && (type_is_callable(program, destination->type) ||
                                                                  type_is_environment(program, destination->type));
    return merge(&callees->by_local[destination->root.index],
                 is_followed ? assigned_callee(callees, statement) : stored) ||
           has_changed;
}

KnownCallees find_known_callees(const Program *program, const Instances *instances, const NirBody *body,
                                const KnownCallee *parameters, Arena *arena) {
    const KnownCallees callees = {program, instances, body, ARENA_ARRAY(arena, KnownCallee, body->locals.count)};
    for (uint32_t i = 0; i < body->parameter_count; i++) {
        KnownCallee *known = &callees.by_local[nir_parameter(i).index];
        if (parameters && parameters[i].state == CALLEE_KNOWN)
            *known = parameters[i];
        else
            known->state = type_is_callable(program, nir_local(body, nir_parameter(i))->type) ? CALLEE_OF_PARAMETER
                                                                                              : CALLEE_STORED;
    }
    for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
        bool has_changed = false;
        FOR_EACH (const NirStatement, statement, body->statements)
            has_changed |= visit(&callees, statement);
        if (!has_changed)
            return callees;
    }
    for (uint32_t i = 0; i < body->locals.count; i++)
        callees.by_local[i] = varies;
    return callees;
}
