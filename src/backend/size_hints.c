// What the C compiler is told in the places where, left alone, it makes larger code under -Os than of C written by
// hand.
#include "backend/function.h"

enum { TINY_WEIGHT = 16, TOO_HEAVY = TINY_WEIGHT + 1 };

static bool jumps_back(const NirBody *body, BlockId block) {
    const NirEdgeList edges = nir_successors(body, block);
    for (uint32_t i = 0; i < edges.count; i++)
        if (edges.items[i].target.index <= block.index)
            return true;
    return false;
}

// Adds the operations of a library function, and of those that it calls, to `weight`. A loop or a check is too heavy.
static uint32_t add_weight(const Unit *unit, const Instance *instance, uint32_t weight) {
    const NirBody *body = instance->body;
    const Function *function = program_function(unit->program, instance->callee.function);
    if (!function || !program_package(unit->program, &function->declaration)->is_standard ||
        function->kind == FUNCTION_EXTERN || instance->inlining == INLINING_NEVER || PRESENT(instance->frame) ||
        instance->reports_caller)
        return TOO_HEAVY;
    if (!body)
        return weight;
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count && weight < TOO_HEAVY; id.index++) {
        const NirBlock *block = nir_block(body, id);
        for (uint32_t i = block->first; i < block->first + block->count && weight < TOO_HEAVY; i++) {
            const NirStatement *statement = &body->statements.items[i];
            if (nir_may_panic(statement) || statement->kind == NIR_CALL_INDIRECT)
                return TOO_HEAVY;
            weight += !nir_marks_storage(statement->kind) && statement->kind != NIR_CHECK &&
                      statement->kind != NIR_GOTO && statement->kind != NIR_RETURN;
            if (statement->kind == NIR_CALL)
                weight = add_weight(unit, instances_get(unit->instances, statement->instance), weight);
        }
        weight += jumps_back(body, id) ? TOO_HEAVY : 0;
    }
    return weight;
}

// Such as `checkedAdd`. GCC counts the optional that it builds as memory, though that is gone once it is inlined. So it
// inlines such a function late or never, and by then has judged the caller to be larger than it is.
bool is_smaller_than_its_call(const Unit *unit, const Instance *instance) {
    return add_weight(unit, instance, 0) <= TINY_WEIGHT;
}

static bool is_struct_of_zeros(const Program *program, const NirBody *body, const NirStatement *statement) {
    const NirPlace *destination = nir_place(body, statement->destination);
    if (statement->kind != NIR_AGGREGATE || destination->kind != PLACE_LOCAL ||
        type_kind(program, destination->type) != TYPE_ADT || type_is_enum(program, destination->type))
        return false;
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        const NirOperand *field = nir_operand(body, statement, i);
        const TypeKind kind = type_kind(program, field->type);
        if (field->kind != OPERAND_INT || field->integer != 0 || (kind != TYPE_INT && kind != TYPE_BOOL))
            return false;
    }
    return true;
}

// A struct whose fields are all 0 or `false`, made in place or by a function that does nothing else.
static bool makes_zeros(const Emitter *emitter, const NirStatement *statement) {
    const Instance *callee =
        statement->kind == NIR_CALL ? instances_get(emitter->unit->instances, statement->instance) : NULL;
    if (!callee)
        return is_struct_of_zeros(emitter->program, emitter->body, statement);
    const NirBody *body = callee->body;
    return body && body->statements.count == 2 && body->statements.items[1].kind == NIR_RETURN &&
           is_struct_of_zeros(emitter->program, body, &body->statements.items[0]);
}

// Under -Os, GCC does not see that a loop which copies such a struct is a `memset`.
bool repeats_zero(const Emitter *emitter, const NirStatement *statement) {
    if (statement->kind != NIR_REPEAT)
        return false;
    const NirOperand *element = nir_operand(emitter->body, statement, 0);
    uint64_t value;
    if (operand_constant(emitter, element, &value))
        return value == 0;
    if (!nir_operand_is_place(element) || type_holds_c_state(emitter->program, element->type))
        return false;
    const NirPlace *place = place_at(emitter, element->place);
    const LocalFacts *local = &emitter->locals[place->root.index];
    return place->kind == PLACE_LOCAL && nir_local(emitter->body, place->root)->kind == LOCAL_TEMPORARY &&
           local->write_count == 1 && !local->is_borrowed &&
           SAME(statement_at(emitter, local->first_write)->destination, element->place) &&
           makes_zeros(emitter, statement_at(emitter, local->first_write));
}

static bool tests_against_constant(const Emitter *emitter, const Condition *condition) {
    const NirStatement *test =
        folded_operand(emitter, nir_operand(emitter->body, statement_at(emitter, condition->test), 0));
    uint64_t bound;
    return test && test->kind == NIR_BINARY && operand_constant(emitter, nir_operand(emitter->body, test, 1), &bound);
}

// A small callee may be inlined.
static bool is_or_calls_a_check(const Unit *unit, const NirStatement *statement) {
    const Instance *callee = statement->kind == NIR_CALL ? instances_get(unit->instances, statement->instance) : NULL;
    if (!callee || !callee->body || callee->body->statements.count > TINY_WEIGHT)
        return nir_may_panic(statement) || (callee && callee->reports_caller);
    FOR_EACH (const NirStatement, inner, callee->body->statements)
        if (nir_may_panic(inner))
            return true;
    return callee->reports_caller;
}

// A loop that counts to a constant, and has a check before its first branch: see CEE_NO_PEELING in rt.h.
bool invites_peeling(const Emitter *emitter, const Line *loop) {
    if (!loop->condition || loop->condition->kind != CONDITION_TEST ||
        !tests_against_constant(emitter, loop->condition))
        return false;
    const BlockId start = emitter->nodes[loop->header.index].targets.items[loop->is_negated];
    for (uint32_t i = nir_block(emitter->body, start)->first; i < terminator_index(emitter, start); i++) {
        const NirStatement *statement = statement_at(emitter, i);
        if (emitter->statements[i].fate != FATE_DROPPED && is_or_calls_a_check(emitter->unit, statement))
            return true;
    }
    return false;
}
