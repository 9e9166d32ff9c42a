// Writes the library's trivial functions where they are called: `*p` for `p.read()`, `a * b` for `a.wrappingMul(b)`.
// The program's own functions always stay functions.
//
// A call is run symbolically. Each local of the callee stands for a constant or for a local of the caller, a branch is
// followed if its condition is known, and what cannot be worked out becomes a statement of the caller, with a new
// temporary that fold.c can write into an expression. The attempt is undone if the callee has a check, needs storage,
// branches on something unknown, or leaves more than a few operations.
#include "backend/function.h"
#include "nir/writer.h"
#include "types/integer.h"

enum {
    MAX_WEIGHT = 3,          // Of what one call leaves: three operators, or one other call.
    MAX_STATEMENTS = 32,     // Of a callee that is tried.
    MAX_STEPS = 256,         // Of one attempt, with those nested in it.
    MAX_TEMPORARY_BYTES = 32 // A larger value is better built in its place.
};

// Of one of the caller's own locals.
typedef struct {
    bool is_lent;
    uint32_t write_count;
    NirOperand constant; // Of a temporary that is written once. No type unless its value is known.
} OwnLocal;

typedef struct {
    Unit *unit;
    NirWriter writer;
    OwnLocal *own; // By LocalId.
    uint32_t own_local_count;
    uint32_t steps, weight;
} Expander;

// One call that is being run.
typedef struct {
    Expander *expander;
    const Instance *instance;
    NirOperand *values; // By the callee's LocalId. No type until it is assigned.
    bool has_failed;
} Frame;

static const Instance *callee_of(const Unit *unit, const NirStatement *call) {
    return instances_get(unit->instances, call->instance);
}

static bool is_candidate(const Unit *unit, const NirStatement *call) {
    const Instance *callee = call->kind == NIR_CALL ? callee_of(unit, call) : NULL;
    if (!callee || !callee->body || callee->body->statements.count > MAX_STATEMENTS ||
        !PRESENT(callee->callee.function) || callee->inlining != INLINING_OPTIONAL || callee->drives_frames ||
        PRESENT(callee->frame))
        return false;
    const Function *function = program_function(unit->program, callee->callee.function);
    return program_package(unit->program, &function->declaration)->is_standard && !PRESENT(function->condition.name);
}

static bool suits_temporary(Program *program, TypeId type) {
    Layout layout;
    return !type_holds_c_state(program, type) && type_least_layout(program, type, &layout) &&
           layout.size <= MAX_TEMPORARY_BYTES;
}

static bool is_whole_local(const NirBody *body, const NirOperand *operand) {
    return nir_operand_is_place(operand) && nir_place(body, operand->place)->kind == PLACE_LOCAL;
}

static NirOperand in_temporary(const Expander *expander, NirOperand value) {
    return nir_write_temporary(&expander->writer, value.type, (NirStatement){.kind = NIR_USE}, &value, 1);
}

// An operand that has this value for the rest of the call, whatever memory is written.
static NirOperand settled(const Expander *expander, NirOperand value) {
    const NirBody *body = expander->writer.body;
    if (value.kind == OPERAND_INT || value.kind == OPERAND_UNIT)
        return value;
    if (!is_whole_local(body, &value))
        return in_temporary(expander, value);
    const LocalId local = nir_place(body, value.place)->root;
    if (local.index >= expander->own_local_count)
        return value;
    const OwnLocal *own = &expander->own[local.index];
    return own->is_lent ? in_temporary(expander, value) : PRESENT(own->constant.type) ? own->constant : value;
}

// From the callee's terms to the caller's.

static NirOperand value_of(Frame *frame, LocalId local) {
    if (PRESENT(frame->values[local.index].type))
        return frame->values[local.index];
    const TypeId type = nir_local(frame->instance->body, local)->type;
    frame->has_failed |= !type_is_erased(frame->expander->unit->program, type);
    return (NirOperand){.kind = OPERAND_UNIT, .type = type};
}

static PlaceId place_of_local(Frame *frame, LocalId local) {
    const NirOperand value = value_of(frame, local);
    return nir_operand_is_place(&value) ? value.place : in_temporary(frame->expander, value).place;
}

static PlaceId translate_place(Frame *frame, PlaceId id) {
    if (!PRESENT(id))
        return id;
    NirBody *body = frame->expander->writer.body;
    const NirPlace *place = nir_place(frame->instance->body, id);
    if (place->kind == PLACE_LOCAL)
        return place_of_local(frame, place->root);
    const PlaceId counter = place->kind == PLACE_INDEX ? place_of_local(frame, (LocalId){place->index}) : (PlaceId){0};
    const PlaceId base = translate_place(frame, place->base);
    return nir_project(body, base, place->kind, PRESENT(counter) ? nir_place(body, counter)->root.index : place->index,
                       place->type);
}

static NirOperand translate_operand(Frame *frame, NirOperand operand) {
    if (is_whole_local(frame->instance->body, &operand))
        return value_of(frame, nir_place(frame->instance->body, operand.place)->root);
    if (nir_operand_is_place(&operand))
        operand.place = translate_place(frame, operand.place);
    return operand;
}

// Running.

static bool is_constant(const NirOperand *operand, uint64_t value) {
    return operand->kind == OPERAND_INT && operand->integer == value;
}

static Intrinsic intrinsic_of(const Unit *unit, const NirStatement *statement) {
    const FunctionId function =
        statement->kind == NIR_CALL ? callee_of(unit, statement)->callee.function : (FunctionId){0};
    return PRESENT(function) ? program_function(unit->program, function)->intrinsic : INTRINSIC_NONE;
}

// False unless the statement's value, a `type`, needs no operation.
static bool work_out(const Expander *expander, const NirStatement *statement, const NirOperand *operands, TypeId type,
                     NirOperand *value) {
    const Intrinsic intrinsic = intrinsic_of(expander->unit, statement);
    const uint32_t count = statement->operands.count;
    if (statement->kind == NIR_USE || (intrinsic == INTRINSIC_WRAPPING_MUL && is_constant(operands + 1, 1))) {
        *value = settled(expander, operands[0]);
        return true;
    }
    if (count == 0 || count > 2 || operands[0].kind != OPERAND_INT || operands[count - 1].kind != OPERAND_INT)
        return false;
    *value = (NirOperand){.kind = OPERAND_INT, .type = type};
    return evaluate_operation(expander->unit->program, statement, intrinsic, operands[0].type, type,
                              (uint64_t[]){operands[0].integer, operands[count - 1].integer}, &value->integer);
}

static uint32_t weight_of(const Unit *unit, const NirStatement *statement) {
    if (statement->kind == NIR_USE || statement->kind == NIR_BORROW || statement->kind == NIR_LENGTH ||
        intrinsic_has(intrinsic_of(unit, statement), TRAIT_ASKS_LAYOUT))
        return 0;
    if (statement->kind == NIR_CAST && statement->cast == CAST_INTEGER_TO_POINTER)
        return 2;
    return nir_is_call(statement->kind) && intrinsic_of(unit, statement) == INTRINSIC_NONE ? MAX_WEIGHT : 1;
}

static bool is_movable(const Frame *frame, const NirStatement *statement) {
    const NirBody *body = frame->instance->body;
    const NirPlace *destination = nir_place(body, statement->destination);
    if (nir_may_panic(statement) || statement->kind == NIR_REPEAT || statement->kind == NIR_CLOSURE ||
        statement->kind == NIR_ADAPTER ||
        (nir_lends(statement->kind) && !nir_place(body, statement->source)->is_indirect))
        return false;
    if (statement->kind == NIR_CALL && callee_of(frame->expander->unit, statement)->reports_caller &&
        !frame->instance->reports_caller)
        return false;
    return !PRESENT(statement->destination) ||
           (suits_temporary(frame->expander->unit->program, destination->type) &&
            (destination->kind == PLACE_LOCAL || (destination->is_indirect && statement->kind != NIR_AGGREGATE)));
}

static bool expand(Expander *expander, const NirStatement *call, const NirOperand *arguments, NirOperand *result);

static void run_statement(Frame *frame, const NirStatement *statement) {
    Expander *expander = frame->expander;
    const NirBody *body = frame->instance->body;
    NirOperand *operands = ARENA_ARRAY(expander->writer.body->arena, NirOperand, statement->operands.count + 1);
    for (uint32_t i = 0; i < statement->operands.count; i++)
        operands[i] = translate_operand(frame, *nir_operand(body, statement, i));
    const NirPlace *destination = nir_place(body, statement->destination);
    const bool defines = PRESENT(statement->destination) && !destination->is_indirect;
    NirOperand value = {0};
    NirStatement moved = *statement;
    moved.source = translate_place(frame, statement->source);
    moved.destination = defines ? (PlaceId){0} : translate_place(frame, statement->destination);
    if (frame->has_failed)
        return;
    if (!(defines && work_out(expander, statement, operands, destination->type, &value)) &&
        (PRESENT(moved.destination) || !expand(expander, statement, operands, &value))) {
        expander->weight += weight_of(expander->unit, statement) + PRESENT(moved.destination);
        if (defines)
            value =
                nir_write_temporary(&expander->writer, destination->type, moved, operands, statement->operands.count);
        else
            nir_write(&expander->writer, moved, operands, statement->operands.count);
    }
    if (defines)
        frame->values[destination->root.index] = value;
}

// None if that depends on a value which is not known.
static BlockId next_block(Frame *frame, const NirStatement *jump) {
    const NirBody *body = frame->instance->body;
    if (jump->kind != NIR_GOTO && jump->kind != NIR_BRANCH)
        return (BlockId){0};
    const NirEdge *edges = &body->edges.items[jump->edges.first];
    if (jump->kind == NIR_GOTO)
        return edges[0].target;
    const NirOperand condition = translate_operand(frame, *nir_operand(body, jump, 0));
    return condition.kind == OPERAND_INT ? edges[condition.integer == 0].target : (BlockId){0};
}

static bool run_body(Frame *frame, uint32_t weight_limit) {
    Expander *expander = frame->expander;
    const NirBody *body = frame->instance->body;
    const NirStatement *statement = &body->statements.items[nir_block(body, NIR_ENTRY)->first];
    while (!frame->has_failed && expander->weight <= weight_limit && ++expander->steps <= MAX_STEPS) {
        if (statement->kind == NIR_RETURN)
            return true;
        if (nir_is_terminator(statement->kind)) {
            const BlockId next = next_block(frame, statement);
            if (!PRESENT(next))
                return false;
            statement = &body->statements.items[nir_block(body, next)->first];
            continue;
        }
        if (!is_movable(frame, statement))
            return false;
        if (!nir_marks_storage(statement->kind) && statement->kind != NIR_CHECK)
            run_statement(frame, statement);
        statement++;
    }
    return false;
}

// False, with nothing written, unless the statement is a call that leaves little enough.
static bool expand(Expander *expander, const NirStatement *call, const NirOperand *arguments, NirOperand *result) {
    if (!is_candidate(expander->unit, call))
        return false;
    NirBody *body = expander->writer.body;
    const Instance *callee = callee_of(expander->unit, call);
    const uint32_t start = body->statements.count, weight = expander->weight;
    Frame frame = {expander, callee, ARENA_ARRAY(body->arena, NirOperand, callee->body->locals.count), false};
    for (uint32_t i = 0; i < call->operands.count; i++) {
        frame.has_failed |= !suits_temporary(expander->unit->program, arguments[i].type);
        frame.values[nir_parameter(i).index] = settled(expander, arguments[i]);
    }
    if (run_body(&frame, weight + MAX_WEIGHT)) {
        *result = value_of(&frame, NIR_RESULT);
        if (!frame.has_failed)
            return true;
    }
    body->blocks.items[expander->writer.block.index].count -= body->statements.count - start;
    body->statements.count = start;
    expander->weight = weight;
    return false;
}

// The caller.

// The last statement gives the result to a local directly, if the new temporary has no other use.
static void deliver(const Expander *expander, PlaceId destination, NirOperand result, uint32_t start) {
    NirBody *body = expander->writer.body;
    NirStatement *last = body->statements.count > start ? &VEC_LAST(&body->statements) : NULL;
    const NirPlace *place = nir_place(body, destination);
    if (last && last->kind != NIR_AGGREGATE && nir_operand_is_place(&result) && SAME(last->destination, result.place) &&
        place->kind == PLACE_LOCAL && !expander->own[place->root.index].is_lent)
        last->destination = destination;
    else
        nir_write(&expander->writer, (NirStatement){.kind = NIR_USE, .destination = destination}, &result, 1);
}

// So a later call knows that `isNegative(n)` of an unsigned `n` is false, or that `!` of that is true.
static void note_constant(const Expander *expander, const NirStatement *statement) {
    const NirBody *body = expander->writer.body;
    const NirPlace *place = nir_place(body, statement->destination);
    OwnLocal *own = &expander->own[place->root.index];
    if ((statement->kind != NIR_USE && statement->kind != NIR_UNARY) || place->kind != PLACE_LOCAL ||
        nir_local(body, place->root)->kind != LOCAL_TEMPORARY || own->write_count != 1 || own->is_lent)
        return;
    NirOperand operand = *nir_operand(body, statement, 0), value;
    if (is_whole_local(body, &operand) && nir_place(body, operand.place)->root.index < expander->own_local_count)
        operand = expander->own[nir_place(body, operand.place)->root.index].constant;
    if (operand.kind == OPERAND_INT && work_out(expander, statement, &operand, place->type, &value))
        own->constant = value;
}

static void write_statement_or_helper(Expander *expander, const NirBody *original, const NirStatement *statement) {
    const uint32_t start = expander->writer.body->statements.count;
    NirOperand result;
    expander->writer.span = statement->span;
    expander->steps = expander->weight = 0;
    if (!expand(expander, statement, statement->operands.count ? nir_operand(original, statement, 0) : NULL, &result))
        nir_append(expander->writer.body, expander->writer.block, statement);
    else if (PRESENT(statement->destination))
        deliver(expander, statement->destination, result, start);
    if (PRESENT(statement->destination))
        note_constant(expander, &VEC_LAST(&expander->writer.body->statements));
}

static bool calls_a_candidate(const Unit *unit, const NirBody *body) {
    FOR_EACH (const NirStatement, statement, body->statements)
        if (is_candidate(unit, statement))
            return true;
    return false;
}

const NirBody *expand_helpers(Unit *unit, const Instance *instance, Arena *arena) {
    const NirBody *original = instance->body;
    if (PRESENT(instance->frame) || instance->drives_frames || !calls_a_candidate(unit, original))
        return original;
    OwnLocal *own = ARENA_ARRAY(arena, OwnLocal, original->locals.count);
    FOR_EACH (const NirStatement, statement, original->statements) {
        const NirPlace *source = nir_place(original, statement->source);
        own[source->root.index].is_lent |= nir_lends(statement->kind) && !source->is_indirect;
        own[nir_place(original, statement->destination)->root.index].write_count++;
    }
    NirBody *body = nir_copy(original, arena);
    Expander expander = {unit, {.body = body}, own, original->locals.count, 0, 0};
    body->statements.count = 0;
    for (BlockId id = NIR_ENTRY; id.index < original->blocks.count; id.index++) {
        const NirBlock *block = nir_block(original, id);
        nir_begin_block(body, expander.writer.block = id);
        for (uint32_t i = block->first; i < block->first + block->count; i++)
            write_statement_or_helper(&expander, original, &original->statements.items[i]);
    }
    return body;
}
