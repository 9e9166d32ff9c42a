// The places where GCC, left alone, makes larger or slower code than it need, and the backend writes the C another way.
#include "backend/function.h"

enum { TINY_WEIGHT = 16, TOO_HEAVY = TINY_WEIGHT + 1, TINY_VALUE_BYTES = 64 };

static bool jumps_back(const NirBody *body, BlockId block) {
    const NirEdgeList edges = nir_successors(body, block);
    for (uint32_t i = 0; i < edges.count; i++)
        if (edges.items[i].target.index <= block.index)
            return true;
    return false;
}

// Inlined, it would take room in the caller's frame for all of the caller's life, and at each level of a recursion.
static bool has_large_local(Program *program, const NirBody *body) {
    for (LocalId id = NIR_RESULT; id.index < body->locals.count; id.index++) {
        const TypeId type = nir_local(body, id)->type;
        if (type_holds_c_state(program, type) || type_least_size(program, type) > TINY_VALUE_BYTES)
            return true;
    }
    return false;
}

// Adds the operations of a library function, and of those that it calls, to `weight`. A loop, a check or a large local
// is too heavy.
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
    return weight < TOO_HEAVY && !has_large_local(unit->program, body) ? weight : TOO_HEAVY;
}

// Such as `checkedAdd`. GCC counts the optional that it builds as memory, though that is gone once it is inlined. So it
// inlines such a function late or never, and by then has judged the caller to be larger than it is.
bool is_smaller_than_its_call(const Unit *unit, const Instance *instance) {
    return add_weight(unit, instance, 0) <= TINY_WEIGHT;
}

// The one statement that writes the operand, if that is a temporary. Otherwise null.
static const NirStatement *definition_of(const Emitter *emitter, const NirOperand *operand) {
    if (!nir_operand_is_place(operand))
        return NULL;
    const NirPlace *place = place_at(emitter, operand->place);
    const LocalFacts *local = &emitter->locals[place->root.index];
    if (place->kind != PLACE_LOCAL || nir_local(emitter->body, place->root)->kind != LOCAL_TEMPORARY ||
        local->write_count != 1 || local->is_borrowed)
        return NULL;
    const NirStatement *definition = statement_at(emitter, local->first_write);
    return SAME(definition->destination, operand->place) ? definition : NULL;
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
    const NirStatement *definition = definition_of(emitter, element);
    return definition && !type_holds_c_state(emitter->program, element->type) && makes_zeros(emitter, definition);
}

// Whether all that runs from one statement to a later one computes temporaries, so that no other value changes.
static bool only_computes(const Emitter *emitter, const NirStatement *from, const NirStatement *to) {
    if (to < from || to - from > 2 * TINY_WEIGHT)
        return false;
    for (; from != to; from++) {
        const bool computes = from->kind == NIR_USE || from->kind == NIR_BINARY || from->kind == NIR_CAST;
        const NirOperand result = {.kind = OPERAND_COPY, .place = from->destination};
        if (!nir_marks_storage(from->kind) && !(computes && definition_of(emitter, &result)))
            return false;
    }
    return true;
}

// The definition of the operand, if it is of that kind and nothing has changed from there to `now`.
static const NirStatement *recent(const Emitter *emitter, const NirOperand *operand, NirKind kind,
                                  const NirStatement *now) {
    const NirStatement *definition = definition_of(emitter, operand);
    return definition && definition->kind == kind && only_computes(emitter, definition, now) ? definition : NULL;
}

// Of `(lesser < greater) as i32` or `(greater > lesser) as i32`. Both are absent if the operand is something else.
typedef struct {
    PlaceId lesser, greater;
} Ordering;

static PlaceId place_compared(const Emitter *emitter, const NirOperand *operand, const NirStatement *now) {
    const NirStatement *copy = recent(emitter, operand, NIR_USE, now);
    operand = copy ? nir_operand(emitter->body, copy, 0) : operand;
    return nir_operand_is_place(operand) && type_kind(emitter->program, operand->type) == TYPE_INT ? operand->place
                                                                                                   : (PlaceId){0};
}

static Ordering ordering_of(const Emitter *emitter, const NirOperand *operand, const NirStatement *now) {
    const NirStatement *cast = recent(emitter, operand, NIR_CAST, now);
    const NirStatement *test = cast ? recent(emitter, nir_operand(emitter->body, cast, 0), NIR_BINARY, now) : NULL;
    if (!test || (test->op != OP_LT && test->op != OP_GT))
        return (Ordering){0};
    const NirOperand *sides = nir_operand(emitter->body, test, 0);
    return (Ordering){place_compared(emitter, sides + (test->op == OP_GT), now),
                      place_compared(emitter, sides + (test->op == OP_LT), now)};
}

// `(a > b) - (a < b)`. At most one side is 1, so it is also `(a > b) | -(a < b)`. Of that, and not of the difference,
// GCC finds the sign with one comparison, and the sign is all that a sort asks for.
bool is_three_way_comparison(const Emitter *emitter, const NirStatement *statement) {
    const NirOperand *sides = nir_operand(emitter->body, statement, 0);
    if (statement->kind != NIR_BINARY || statement->op != OP_SUB || !SAME(sides->type, TY(I32)))
        return false;
    const Ordering first = ordering_of(emitter, sides, statement), second = ordering_of(emitter, sides + 1, statement);
    return PRESENT(first.lesser) && PRESENT(first.greater) && SAME(first.lesser, second.greater) &&
           SAME(first.greater, second.lesser);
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
