// The analysis ignores the order of statements: a slot is known if every assignment gives it the same function, and
// nothing else can change it. It covers closures, function values, the environments that closures point into, and
// holders. For a call that returns a holder, it analyses the callee with what is known of the arguments.
#include "optimise/known_callees.h"

// Blocks are in reverse postorder, so only a chain of copies against the direction of a loop needs more than two.
enum { MAX_ROUNDS = 8 };

// Of calls that are entered for their results.
enum { MAX_DEPTH = 16 };

static const KnownCallee stored = {.state = CALLEE_STORED}, varies = {.state = CALLEE_VARIES};

// A closure, or a function value that is not C's.
static bool type_is_callable(const Program *program, TypeId type) {
    return type_is_closure(program, type) ||
           (type_kind(program, type) == TYPE_FUNCTION && type_get(program, type)->form == FORM_PLAIN);
}

static bool reaches_holder(CalleeAnalysis *analysis, TypeId id) {
    const Type *type = type_get(analysis->holders.program, id);
    return is_holder(&analysis->holders, type->kind == TYPE_REFERENCE ? type->inner : id);
}

uint32_t callee_slot_count(CalleeAnalysis *analysis, TypeId id) {
    const Program *program = analysis->holders.program;
    if (type_is_callable(program, id) || type_is_environment(program, id))
        return 1;
    const Type *type = type_get(program, id);
    return reaches_holder(analysis, id)
               ? closures_in(&analysis->holders, type->kind == TYPE_REFERENCE ? type->inner : id)
               : 0;
}

// Null if the place has none.
static KnownCallee *slots_at(const KnownCallees *callees, PlaceId id) {
    Holders *holders = &callees->analysis->holders;
    const NirPlace *place = nir_place(callees->body, id);
    if (place->kind == PLACE_LOCAL)
        return callee_slot_count(callees->analysis, place->type) != 0
                   ? &callees->slots[callees->first_slots[place->root.index]]
                   : NULL;
    const NirPlace *base = nir_place(callees->body, place->base);
    if (place->kind == PLACE_DEREF && base->kind == PLACE_LOCAL && is_holder(holders, place->type))
        return slots_at(callees, place->base);
    if (place->kind != PLACE_FIELD || !is_holder(holders, base->type) || closures_in(holders, place->type) == 0)
        return NULL;
    KnownCallee *whole = slots_at(callees, place->base);
    return whole ? whole + closures_before(holders, base->type, place->index) : NULL;
}

static const KnownCallee *slots_of_operand(const KnownCallees *callees, const NirOperand *operand) {
    return nir_operand_is_place(operand) ? slots_at(callees, operand->place) : NULL;
}

KnownCallee callee_of_operand(const KnownCallees *callees, const NirOperand *operand) {
    const KnownCallee *slots = slots_of_operand(callees, operand);
    return slots && type_is_callable(callees->analysis->holders.program, operand->type) ? *slots : stored;
}

// Calls.

static uint32_t choose(CalleeAnalysis *analysis, uint32_t node, uint32_t choice) {
    const uint64_t key = map_pair(node, choice);
    if (!map_get(&analysis->choices, key))
        map_put(analysis->holders.arena, &analysis->choices, key, analysis->choices.count + 1);
    return map_get(&analysis->choices, key);
}

CalleeArguments callees_of_arguments(const KnownCallees *callees, const NirStatement *call) {
    CalleeAnalysis *analysis = callees->analysis;
    VEC(KnownCallee) slots = {0};
    CalleeArguments arguments = {.key = choose(analysis, 0, call->instance.index)};
    for (uint32_t i = 0; i < call->operands.count; i++) {
        const NirOperand *operand = nir_operand(callees->body, call, i);
        const KnownCallee *given = slots_of_operand(callees, operand);
        for (uint32_t at = 0; at < callee_slot_count(analysis, operand->type); at++) {
            const KnownCallee slot = given ? given[at] : stored;
            VEC_PUSH(callees->arena, &slots, slot);
            arguments.key =
                choose(analysis, choose(analysis, arguments.key, slot.instance.index), slot.environment.index);
            arguments.first_known = PRESENT(arguments.first_known) ? arguments.first_known : slot.instance;
        }
    }
    arguments.slots = slots.items;
    arguments.count = slots.count;
    return arguments;
}

// Null if nothing is known. It is valid until the next call. A recursive call finds that its result is not known.
static const KnownCallee *slots_of_result(const KnownCallees *callees, const NirStatement *call, uint32_t count) {
    CalleeAnalysis *analysis = callees->analysis;
    const NirBody *callee = instances_get(analysis->instances, call->instance)->body;
    const CalleeArguments arguments = callees_of_arguments(callees, call);
    if (!callee || !PRESENT(arguments.first_known))
        return NULL;
    if (!map_get(&analysis->results, arguments.key)) {
        if (analysis->depth == MAX_DEPTH || callee->statements.count > analysis->room)
            return NULL;
        const uint32_t first = analysis->result_slots.count;
        map_put(analysis->holders.arena, &analysis->results, arguments.key, first + 1);
        for (uint32_t i = 0; i < count; i++)
            VEC_PUSH(analysis->holders.arena, &analysis->result_slots, stored);
        analysis->room -= callee->statements.count;
        analysis->depth++;
        const KnownCallees inside = find_known_callees(analysis, callee, arguments.slots, callees->arena);
        analysis->depth--;
        const KnownCallee *result = slots_at(&inside, nir_local(callee, NIR_RESULT)->place);
        for (uint32_t i = 0; i < count; i++)
            if (result[i].state == CALLEE_KNOWN)
                analysis->result_slots.items[first + i] = result[i];
    }
    return &analysis->result_slots.items[map_get(&analysis->results, arguments.key) - 1];
}

// Assignments. Each function gives whether a slot changed.

static bool merge(KnownCallee *known, KnownCallee other) {
    if (other.state == CALLEE_UNASSIGNED || known->state == CALLEE_VARIES)
        return false;
    if (known->state == other.state && SAME(known->instance, other.instance) &&
        SAME(known->environment, other.environment))
        return false;
    *known = known->state == CALLEE_UNASSIGNED ? other : varies;
    return true;
}

// `others` is null for a value of which nothing is known.
static bool merge_each(KnownCallee *slots, const KnownCallee *others, uint32_t count) {
    bool has_changed = false;
    for (uint32_t i = 0; i < count; i++)
        has_changed |= merge(&slots[i], others ? others[i] : stored);
    return has_changed;
}

static KnownCallee named_callee(const KnownCallees *callees, const NirStatement *statement) {
    const Instance *instance = instances_get(callees->analysis->instances, statement->instance);
    if (!instance->body || instance->reports_caller)
        return stored;
    const TypeId type = nir_place(callees->body, statement->destination)->type;
    return (KnownCallee){CALLEE_KNOWN, statement->instance, statement->operands.count != 0 ? type : NO_TYPE};
}

static KnownCallee assigned_callee(const KnownCallees *callees, const NirStatement *statement) {
    if (statement->kind == NIR_CLOSURE || statement->kind == NIR_FUNCTION_ADDRESS)
        return named_callee(callees, statement);
    if (statement->kind == NIR_BORROW) { // Of an environment's first field, or of what a closure points to.
        const KnownCallee *owner = slots_at(callees, nir_place(callees->body, statement->source)->base);
        return owner ? *owner : stored;
    }
    const bool is_copy = statement->kind == NIR_USE || statement->kind == NIR_ADAPTER ||
                         (statement->kind == NIR_CAST && statement->cast == CAST_FUNCTION);
    return is_copy ? callee_of_operand(callees, nir_operand(callees->body, statement, 0)) : stored;
}

static bool assign_fields(const KnownCallees *callees, const NirStatement *aggregate, TypeId type, KnownCallee *slots) {
    Holders *holders = &callees->analysis->holders;
    const TypeList fields = type_fields(holders->program, type, 0);
    bool has_changed = false;
    for (uint32_t i = 0; i < fields.count; i++) {
        const uint32_t count = closures_in(holders, fields.items[i]);
        const NirOperand *operand = nir_operand(callees->body, aggregate, i);
        if (operand->kind != OPERAND_UNIT) // Otherwise the field was assigned already.
            has_changed |= merge_each(slots, slots_of_operand(callees, operand), count);
        slots += count;
    }
    return has_changed;
}

static bool assign(const KnownCallees *callees, const NirStatement *statement, TypeId type, KnownCallee *slots) {
    if (!reaches_holder(callees->analysis, type))
        return merge(slots, assigned_callee(callees, statement));
    if (statement->kind == NIR_AGGREGATE)
        return assign_fields(callees, statement, type, slots);
    const uint32_t count = callee_slot_count(callees->analysis, type);
    const KnownCallee *value = NULL;
    if (statement->kind == NIR_USE)
        value = slots_of_operand(callees, nir_operand(callees->body, statement, 0));
    else if (statement->kind == NIR_BORROW)
        value = slots_at(callees, statement->source);
    else if (statement->kind == NIR_CALL)
        value = slots_of_result(callees, statement, count);
    return merge_each(slots, value, count);
}

static bool lend_mutably(const KnownCallees *callees, PlaceId id) {
    const TypeId type = nir_place(callees->body, id)->type;
    KnownCallee *slots = slots_at(callees, id);
    if (!slots || keeps_its_closures(&callees->analysis->holders, type))
        return false;
    bool has_changed = false;
    for (uint32_t i = 0; i < callee_slot_count(callees->analysis, type); i++)
        has_changed |= merge(&slots[i], varies);
    return has_changed;
}

// A write through a reference is not followed: it makes the loan that it needs one of a holder that may change.
static bool visit(const KnownCallees *callees, const NirStatement *statement) {
    const bool has_changed = statement->kind == NIR_BORROW && statement->borrow == BORROW_MUTABLE &&
                             lend_mutably(callees, statement->source);
    const NirPlace *destination = nir_place(callees->body, statement->destination);
    KnownCallee *slots =
        PRESENT(statement->destination) && !destination->is_indirect ? slots_at(callees, statement->destination) : NULL;
    return (slots && assign(callees, statement, destination->type, slots)) || has_changed;
}

KnownCallees find_known_callees(CalleeAnalysis *analysis, const NirBody *body, const KnownCallee *parameters,
                                Arena *arena) {
    KnownCallees callees = {analysis, body, arena, .first_slots = ARENA_ARRAY(arena, uint32_t, body->locals.count + 1)};
    for (LocalId id = NIR_RESULT; id.index < body->locals.count; id.index++)
        callees.first_slots[id.index + 1] =
            callees.first_slots[id.index] + callee_slot_count(analysis, nir_local(body, id)->type);
    const uint32_t count = callees.first_slots[body->locals.count];
    callees.slots = ARENA_ARRAY(arena, KnownCallee, count);
    const uint32_t first = callees.first_slots[nir_parameter(0).index];
    for (uint32_t i = first; i < callees.first_slots[nir_parameter(body->parameter_count).index]; i++)
        callees.slots[i] = parameters && parameters[i - first].state == CALLEE_KNOWN
                               ? parameters[i - first]
                               : (KnownCallee){.state = CALLEE_OF_PARAMETER};
    for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
        bool has_changed = false;
        FOR_EACH (const NirStatement, statement, body->statements)
            has_changed |= visit(&callees, statement);
        if (!has_changed)
            return callees;
    }
    for (uint32_t i = 0; i < count; i++)
        callees.slots[i] = varies;
    return callees;
}
