// Finds which function each local certainly holds, for `@effectsOf` (§32.5). A local's function is known if all its
// assignments agree. A closure's environment counts as holding the closure, so borrowing the code from it is treated as
// any other copy.
#include "instances/effects/graph.h"

typedef enum { UNASSIGNED, KNOWN, UNKNOWN } Knowledge;

typedef struct {
    Knowledge knowledge;
    Callable callable;
} Holding;

struct Callables {
    Program *program;
    const NirBody *body;
    Holding *locals; // By LocalId.
};

static const Holding NOTHING_KNOWN = {.knowledge = UNKNOWN};

static Holding holding_of(const Callables *callables, PlaceId id) {
    const NirPlace *place = nir_place(callables->body, id);
    return place->depth == 0 ? callables->locals[place->root.index] : NOTHING_KNOWN;
}

CallTarget target_of_values(Program *program, const Type *signature) {
    const Effects list = signature->effects;
    return (CallTarget){.list = list,
                        .signature = type_function(program, FORM_PLAIN, 0, signature->arguments, signature->inner)};
}

Callable callable_of(const Callables *callables, const NirOperand *operand) {
    const Holding holding = nir_operand_is_place(operand) ? holding_of(callables, operand->place) : NOTHING_KNOWN;
    if (holding.knowledge == KNOWN)
        return holding.callable;
    return (Callable){.target =
                          target_of_values(callables->program, type_signature(callables->program, operand->type))};
}

static Holding assigned_by(const Callables *callables, const NirStatement *statement) {
    const NirKind kind = statement->kind;
    if (kind == NIR_FUNCTION_ADDRESS || kind == NIR_CLOSURE)
        return (Holding){KNOWN, {.target.callee = statement->callee}};
    if (kind == NIR_BORROW &&
        type_is_closure(callables->program, nir_place(callables->body, statement->destination)->type))
        return holding_of(callables, nir_place(callables->body, statement->source)->base);
    if (kind != NIR_USE && kind != NIR_ADAPTER && (kind != NIR_CAST || statement->cast != CAST_FUNCTION))
        return NOTHING_KNOWN;
    const NirOperand *operand = nir_operand(callables->body, statement, 0);
    return type_signature(callables->program, operand->type) ? (Holding){KNOWN, callable_of(callables, operand)}
                                                             : NOTHING_KNOWN;
}

static bool are_alike(Callable one, Callable other) {
    return SAME(one.target.callee.function, other.target.callee.function) &&
           SAME(one.target.callee.arguments, other.target.callee.arguments) && one.target.list == other.target.list &&
           one.is_counted_by_caller == other.is_counted_by_caller;
}

// True if that loses what was known, which earlier statements may have relied on.
static bool assign(Callables *callables, PlaceId id, Holding value) {
    const NirPlace *place = nir_place(callables->body, id);
    Holding *holding = &callables->locals[place->root.index];
    if (place->depth != 0 || holding->knowledge == UNKNOWN)
        return false;
    if (holding->knowledge == UNASSIGNED) {
        *holding = value.knowledge == KNOWN ? value : NOTHING_KNOWN;
        return false;
    }
    if (value.knowledge == KNOWN && are_alike(holding->callable, value.callable))
        return false;
    *holding = NOTHING_KNOWN;
    return true;
}

// Nothing assigns to a parameter, and anything may assign to another local through a mutable loan of it.
static bool sweep(Callables *callables) {
    const NirBody *body = callables->body;
    bool is_unsettled = false;
    FOR_EACH (const NirStatement, statement, body->statements) {
        if (PRESENT(statement->destination))
            is_unsettled |= assign(callables, statement->destination, assigned_by(callables, statement));
        if (statement->kind == NIR_BORROW && statement->borrow == BORROW_MUTABLE &&
            nir_local(body, nir_place(body, statement->source)->root)->kind != LOCAL_PARAMETER)
            is_unsettled |= assign(callables, statement->source, NOTHING_KNOWN);
    }
    return is_unsettled;
}

Callables *find_callables(Program *program, const NirBody *body, Arena *scratch) {
    Callables *callables = ARENA_NEW(scratch, Callables);
    *callables = (Callables){program, body, ARENA_ARRAY(scratch, Holding, body->locals.count)};
    const Function *function = program_function(program, body->function);
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const Parameter *parameter = &function->parameters.items[i];
        const Type *signature = type_signature(program, parameter->type);
        callables->locals[nir_parameter(i).index] =
            signature ? (Holding){KNOWN, {target_of_values(program, signature), parameter->is_counted_by_caller}}
                      : NOTHING_KNOWN;
    }
    while (sweep(callables))
        continue;
    return callables;
}
