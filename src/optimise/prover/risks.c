// Finds what there is to prove in a function. A statement is a *risk* if it has a check, or makes a call that may
// panic.
//
// A *relay* is a function such as `sortBy`, whose only obstacles are calls of the closures that it is given, directly
// or through other relays. A call of it cannot panic if none of the closures that are passed to it can (calls.c). If
// those calls are its only risks too, it needs no proof, whatever its size and its type arguments are.
#include "optimise/prover/prover.h"

bool is_risk(const Optimiser *optimiser, const NirStatement *statement) {
    if (statement->kind != NIR_CALL)
        return statement->kind == NIR_CALL_INDIRECT || nir_may_panic(statement);
    return summary_may_panic(summary_of(optimiser, statement->instance)) ||
           summary_may_panic(summary_of_code(optimiser, statement->instance));
}

uint32_t find_end_of_risks(const Optimiser *optimiser, const NirBody *body) {
    uint32_t end = body->statements.count;
    while (end != 0 && !is_risk(optimiser, &body->statements.items[end - 1]))
        end--;
    return end;
}

static bool is_closure_local(const Program *program, const NirBody *body, PlaceId id) {
    const NirPlace *place = nir_place(body, id);
    return PRESENT(id) && place->kind == PLACE_LOCAL && type_is_closure(program, place->type);
}

static bool reads_closure_local(const Program *program, const NirBody *body, const NirOperand *operand) {
    return nir_operand_is_place(operand) && is_closure_local(program, body, operand->place);
}

// If every statement does, then every local that is a closure holds one of the parameters.
static bool only_copies_closures(const Program *program, const NirBody *body, const NirStatement *statement) {
    const NirPlace *source = nir_place(body, statement->source);
    if (nir_lends(statement->kind) && is_closure_local(program, body, statement->source))
        return false;
    if (!is_closure_local(program, body, statement->destination))
        return true;
    if (statement->kind == NIR_USE)
        return reads_closure_local(program, body, nir_operand(body, statement, 0));
    return statement->kind == NIR_BORROW && source->kind == PLACE_DEREF &&
           is_closure_local(program, body, source->base);
}

static bool only_calls_closure_locals(const Optimiser *optimiser, const NirBody *body, const NirStatement *risk) {
    const Program *program = optimiser->program;
    if (risk->kind == NIR_CALL_INDIRECT)
        return reads_closure_local(program, body, nir_operand(body, risk, 0));
    if (risk->kind != NIR_CALL || !summary_of(optimiser, risk->instance)->is_relay)
        return false;
    for (uint32_t i = 0; i < risk->operands.count; i++) {
        const NirOperand *argument = nir_operand(body, risk, i);
        if (type_is_closure(program, argument->type) && !reads_closure_local(program, body, argument))
            return false;
    }
    return true;
}

bool is_relay(const Optimiser *optimiser, const NirBody *body, Obstacle *const *obstacles) {
    for (uint32_t i = 0; i < body->statements.count; i++) {
        const NirStatement *statement = &body->statements.items[i];
        if ((obstacles ? obstacles[i] != NULL : is_risk(optimiser, statement)) &&
            !only_calls_closure_locals(optimiser, body, statement))
            return false;
    }
    FOR_EACH (const NirStatement, statement, body->statements)
        if (!only_copies_closures(optimiser->program, body, statement))
            return false;
    return true;
}
