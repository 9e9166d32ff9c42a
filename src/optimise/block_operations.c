// Loop idiom recognition. A loop that copies, fills or compares one element in each iteration, and has no check left,
// becomes one operation on all the elements.
//
// The body of such a loop is straight-line code: its test, index arithmetic, the access, and counters that each take
// one step. The first iteration is kept. It computes from the test how many iterations there would be, accesses that
// many elements, and advances each counter by as many steps, after which the test fails.
#include "nir/writer.h"
#include "optimise/loops.h"
#include "optimise/passes.h"

enum { MAX_STATEMENTS = 48, MAX_STRIDE = 1 << 20 };

typedef enum { FORM_NONE, FORM_COPY, FORM_FILL, FORM_COMPARE } LoopForm;

// How much an integer local grows from one pass to the next.
typedef struct {
    uint32_t loop; // The one that writes it, as in InnerLoops.loop_of. In any other its stride is 0.
    bool is_known;
    int64_t stride;
} Stride;

typedef struct {
    Optimiser *optimiser;
    const InnerLoops *loops;
    const NirBody *body;
    const InnerLoop *loop;
    uint32_t number;
    Stride *strides; // By LocalId.

    LoopForm form;
    const NirStatement *test, *access;
    VEC(const NirStatement *) steps;
    bool is_test_reversed; // The passes left are its left operand less its right.
} Recogniser;

static bool is_whole_local(const NirBody *body, PlaceId place) {
    return nir_place(body, place)->kind == PLACE_LOCAL;
}

// A field is the same in every pass if its local is: the loop writes nothing else but elements.
static bool stride_of_place(const Recogniser *recogniser, PlaceId id, int64_t *stride) {
    const NirPlace *place = nir_place(recogniser->body, id);
    const Stride *known = &recogniser->strides[place->root.index];
    *stride = known->loop == recogniser->number ? known->stride : 0;
    if (place->kind == PLACE_LOCAL)
        return known->loop != recogniser->number || known->is_known;
    if (nir_place_is_element(place) || type_is_imported(recogniser->optimiser->program, place->type))
        return false;
    return stride_of_place(recogniser, place->base, stride) && *stride == 0;
}

static bool stride_of(const Recogniser *recogniser, const NirStatement *statement, uint32_t position, int64_t *stride) {
    const NirOperand *operand = nir_operand(recogniser->body, statement, position);
    *stride = 0;
    return operand->kind == OPERAND_INT ||
           (nir_operand_is_place(operand) && stride_of_place(recogniser, operand->place, stride));
}

static bool adds_or_subtracts(const NirStatement *statement) {
    return statement->kind == NIR_BINARY && (statement->op == OP_ADD || statement->op == OP_SUB);
}

// `counter = counter + constant`, or the same with `-`.
static bool is_step(const NirBody *body, const NirStatement *statement, int64_t *stride) {
    if (!adds_or_subtracts(statement) || nir_may_panic(statement))
        return false;
    const NirOperand *counter = nir_operand(body, statement, 0), *amount = counter + 1;
    if (!nir_operand_is_place(counter) || !SAME(counter->place, statement->destination) ||
        amount->kind != OPERAND_INT || amount->integer != 1)
        return false;
    *stride = statement->op == OP_ADD ? 1 : -1;
    return is_whole_local(body, counter->place) && SAME(counter->type, TY(USIZE));
}

// A local that is written twice, or outlives the loop without being a counter, rules the loop out.
static bool note_write(Recogniser *recogniser, const NirStatement *statement) {
    const NirBody *body = recogniser->body;
    if (!PRESENT(statement->destination) || nir_place(body, statement->destination)->kind == PLACE_INDEX)
        return true;
    const LocalId local = nir_place(body, statement->destination)->root;
    Stride *stride = &recogniser->strides[local.index];
    if (!is_whole_local(body, statement->destination) || stride->loop == recogniser->number)
        return false;
    *stride = (Stride){.loop = recogniser->number};
    if (loop_owns_local(recogniser->loops, recogniser->loop, local))
        return true;
    VEC_PUSH(recogniser->loops->arena, &recogniser->steps, statement);
    return stride->is_known = is_step(body, statement, &stride->stride);
}

static bool is_arithmetic(const Recogniser *recogniser, const NirStatement *statement) {
    const NirBody *body = recogniser->body;
    Stride *result = &recogniser->strides[nir_place(body, statement->destination)->root.index];
    int64_t left, right = 0;
    // A copy of an array, or of a struct with one in it, changes from pass to pass with the elements that are written.
    const TypeKind copied = type_kind(recogniser->optimiser->program, nir_place(body, statement->destination)->type);
    if (copied == TYPE_ARRAY || copied == TYPE_ADT)
        return false;
    if (statement->kind == NIR_LENGTH ? !stride_of_place(recogniser, statement->source, &left)
                                      : !stride_of(recogniser, statement, 0, &left))
        return false;
    if (statement->kind == NIR_BINARY && (nir_may_panic(statement) || !stride_of(recogniser, statement, 1, &right)))
        return false;
    const bool is_linear = statement->kind == NIR_USE || adds_or_subtracts(statement);
    result->stride = statement->kind == NIR_BINARY && statement->op == OP_SUB ? left - right : left + right;
    return result->is_known = (is_linear || (left == 0 && right == 0)) && result->stride * result->stride <= MAX_STRIDE;
}

// An element of one sequence, and of the next in the next pass.
static bool is_advancing(const Recogniser *recogniser, PlaceId id) {
    const NirPlace *place = nir_place(recogniser->body, id);
    int64_t stride;
    return place->kind == PLACE_INDEX && type_kind(recogniser->optimiser->program, place->type) == TYPE_INT &&
           stride_of_place(recogniser, place->base, &stride) && stride == 0 &&
           stride_of_place(recogniser, nir_local(recogniser->body, (LocalId){place->index})->place, &stride) &&
           stride == 1;
}

static bool reads_advancing(const Recogniser *recogniser, const NirStatement *statement, uint32_t position) {
    const NirOperand *operand = nir_operand(recogniser->body, statement, position);
    return nir_operand_is_place(operand) && is_advancing(recogniser, operand->place);
}

static LoopForm form_of_access(const Recogniser *recogniser, const NirStatement *statement) {
    if (statement->kind != NIR_USE && statement->kind != NIR_BINARY)
        return FORM_NONE;
    const NirOperand *first = nir_operand(recogniser->body, statement, 0);
    const bool is_byte = SAME(first->type, TY(U8));
    if (statement->kind == NIR_BINARY)
        return (statement->op == OP_EQ || statement->op == OP_NE) && is_byte &&
                       reads_advancing(recogniser, statement, 0) && reads_advancing(recogniser, statement, 1) &&
                       is_whole_local(recogniser->body, statement->destination)
                   ? FORM_COMPARE
                   : FORM_NONE;
    int64_t stride;
    if (!is_advancing(recogniser, statement->destination))
        return FORM_NONE;
    if (reads_advancing(recogniser, statement, 0))
        return FORM_COPY;
    const bool is_zero = first->kind == OPERAND_INT && first->integer == 0;
    const bool is_in_register = first->kind == OPERAND_INT || is_whole_local(recogniser->body, first->place);
    return is_zero || (is_byte && is_in_register && stride_of(recogniser, statement, 0, &stride) && stride == 0)
               ? FORM_FILL
               : FORM_NONE;
}

// The loop goes on while `a < b`, or `b > a`, and `b - a` falls by one a pass.
static bool is_counting_test(Recogniser *recogniser, const NirStatement *statement) {
    int64_t left, right;
    if (statement->kind != NIR_BINARY || (statement->op != OP_LT && statement->op != OP_GT) ||
        !SAME(nir_operand(recogniser->body, statement, 0)->type, TY(USIZE)) ||
        !stride_of(recogniser, statement, 0, &left) || !stride_of(recogniser, statement, 1, &right))
        return false;
    recogniser->is_test_reversed = statement->op == OP_GT;
    return left - right == (recogniser->is_test_reversed ? -1 : 1);
}

// The first branch is on the test just before it. A second is on the comparison, and goes on while it finds equality.
static bool is_expected_exit(const Recogniser *recogniser, const NirStatement *branch) {
    const NirStatement *tested = branch - 1;
    const NirOperand *operand = nir_operand(recogniser->body, branch, 0);
    const NirEdge *edges = &recogniser->body->edges.items[branch->edges.first];
    const bool is_comparison = tested == recogniser->access && recogniser->form == FORM_COMPARE;
    if ((tested != recogniser->test && !is_comparison) || !nir_operand_is_place(operand) ||
        !SAME(operand->place, tested->destination))
        return false;
    const uint32_t staying = is_comparison && tested->op == OP_NE;
    return loop_has_block(recogniser->loops, recogniser->loop, edges[staying].target) &&
           !loop_has_block(recogniser->loops, recogniser->loop, edges[!staying].target);
}

static bool fits(Recogniser *recogniser, const NirStatement *statement) {
    const NirKind kind = statement->kind;
    if (nir_marks_storage(kind) || kind == NIR_GOTO)
        return true;
    if (kind == NIR_BRANCH)
        return is_expected_exit(recogniser, statement);
    if (kind == NIR_CHECK)
        return statement->cannot_fail && !recogniser->access;
    if (kind != NIR_USE && kind != NIR_BINARY && kind != NIR_LENGTH)
        return false;
    const NirPlace *destination = nir_place(recogniser->body, statement->destination);
    if (destination->kind == PLACE_LOCAL && !loop_owns_local(recogniser->loops, recogniser->loop, destination->root))
        return recogniser->access != NULL; // A step.
    if (recogniser->access)
        return false;
    if (!recogniser->test && statement[1].kind == NIR_BRANCH) {
        recogniser->test = statement;
        return is_counting_test(recogniser, statement);
    }
    recogniser->form = recogniser->test ? form_of_access(recogniser, statement) : FORM_NONE;
    recogniser->access = recogniser->form != FORM_NONE ? statement : NULL;
    if (recogniser->form == FORM_COMPARE)
        return statement[1].kind == NIR_BRANCH;
    return recogniser->access || (destination->kind == PLACE_LOCAL && is_arithmetic(recogniser, statement));
}

static bool all_statements(Recogniser *recogniser, bool (*holds)(Recogniser *, const NirStatement *)) {
    FOR_EACH (const BlockId, id, recogniser->loop->blocks) {
        const NirBlock *block = nir_block(recogniser->body, *id);
        for (uint32_t i = block->first; i < block->first + block->count; i++)
            if (!holds(recogniser, &recogniser->body->statements.items[i]))
                return false;
    }
    return true;
}

// A first look, which needs no analysis of the body: the one kind of statement that each form has.
static bool may_be_access(const NirBody *body, const NirStatement *statement) {
    if (statement->kind == NIR_USE)
        return nir_place(body, statement->destination)->kind == PLACE_INDEX;
    if (statement->kind != NIR_BINARY || (statement->op != OP_EQ && statement->op != OP_NE))
        return false;
    const NirOperand *right = nir_operand(body, statement, 1);
    return nir_operand_is_place(right) && nir_place(body, right->place)->kind == PLACE_INDEX;
}

static bool has_access(const NirBody *body) {
    FOR_EACH (const NirStatement, statement, body->statements)
        if (may_be_access(body, statement))
            return true;
    return false;
}

// Rewriting.

NirStatement call_of_intrinsic(Optimiser *optimiser, FunctionId intrinsic, Span span) {
    if (!map_get(&optimiser->block_intrinsics, intrinsic.index)) {
        map_put(optimiser->arena, &optimiser->block_intrinsics, intrinsic.index, optimiser->instances->list.count);
        VEC_PUSH(optimiser->program->arena, &optimiser->instances->list, (Instance){.callee.function = intrinsic});
    }
    return (NirStatement){
        .kind = NIR_CALL, .span = span, .instance = {map_get(&optimiser->block_intrinsics, intrinsic.index)}};
}

// A fill is smaller than its loop. The others are not, so under -Os they do one pass, and the loop stays as it was.
static NirOperand write_passes(const Recogniser *loop, const NirWriter *writer, const NirStatement *test) {
    const NirOperand left = nir_write_binary(writer, OP_SUB, *nir_operand(writer->body, test, !loop->is_test_reversed),
                                             *nir_operand(writer->body, test, loop->is_test_reversed));
    if (loop->form == FORM_FILL)
        return left;
    const NirStatement call =
        call_of_intrinsic(loop->optimiser, loop->optimiser->program->lang.blockLength, writer->span);
    return nir_write_temporary(writer, TY(USIZE), call, &left, 1);
}

static NirOperand write_address(const NirWriter *writer, Program *program, PlaceId element, bool is_written) {
    const NirOperand reference = nir_write_temporary(
        writer, type_reference(program, nir_place(writer->body, element)->type, is_written),
        (NirStatement){.kind = NIR_BORROW, .source = element, .borrow = is_written ? BORROW_MUTABLE : BORROW_SHARED},
        NULL, 0);
    return nir_write_temporary(writer, type_pointer(program, TY(U8), is_written),
                               (NirStatement){.kind = NIR_CAST, .cast = CAST_TO_POINTER}, &reference, 1);
}

// Writes the operation and the steps.
static void write_access(const Recogniser *loop, const NirWriter *writer, const NirStatement *access,
                         const NirStatement *test) {
    Program *program = loop->optimiser->program;
    NirBody *body = writer->body;
    const NirOperand first = *nir_operand(body, access, 0);
    const NirOperand passes = write_passes(loop, writer, test);
    const uint64_t size = type_get(program, first.type)->bits / 8U;
    const bool compares = loop->form == FORM_COMPARE;
    NirOperand arguments[3];
    arguments[0] =
        write_address(writer, program, compares ? nir_operand(body, access, 1)->place : access->destination, !compares);
    arguments[1] = loop->form != FORM_FILL ? write_address(writer, program, first.place, false)
                   : size == 1             ? first
                                           : nir_integer_operand(writer, TY(U8), 0);
    arguments[2] =
        size == 1 ? passes : nir_write_binary(writer, OP_MUL, passes, nir_integer_operand(writer, TY(USIZE), size));
    const FunctionId operation = compares                  ? program->lang.commonPrefix
                                 : loop->form == FORM_COPY ? program->lang.copyForward
                                                           : program->lang.setBytes;
    NirStatement call = call_of_intrinsic(loop->optimiser, operation, writer->span);
    NirOperand done = passes;
    if (compares) {
        done = nir_write_temporary(writer, TY(USIZE), call, arguments, 3);
    } else {
        call.operands = nir_add_operands(body, arguments, 3);
        nir_append(body, writer->block, &call);
    }
    for (uint32_t i = 0; i < loop->steps.count + compares; i++) {
        NirStatement statement = i < loop->steps.count ? *loop->steps.items[i] : *access;
        const NirOperand left = i < loop->steps.count ? *nir_operand(body, &statement, 0) : passes;
        statement.operands = nir_add_operands(body, (NirOperand[]){left, done}, 2);
        nir_append(body, writer->block, &statement);
    }
}

static bool is_step_of(const Recogniser *loop, const NirStatement *statement) {
    for (uint32_t i = 0; i < loop->steps.count; i++)
        if (loop->steps.items[i] == statement)
            return true;
    return false;
}

// `found` is by loop, and points into the statements as they were.
static void rewrite(const InnerLoops *loops, const Recogniser *found) {
    NirBody *body = loops->body;
    const NirStatement *old = body->statements.items;
    body->statements.items = NULL;
    body->statements.count = body->statements.capacity = 0;
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const NirBlock block = *nir_block(body, id);
        const uint32_t number = loops->loop_of[id.index];
        const Recogniser *loop = number != 0 && found[number - 1].form != FORM_NONE ? &found[number - 1] : NULL;
        nir_begin_block(body, id);
        for (const NirStatement *statement = old + block.first; statement != old + block.first + block.count;
             statement++) {
            if (loop && statement == loop->access)
                write_access(loop, &(NirWriter){body, id, statement->span}, statement, loop->test);
            else if (!loop || !is_step_of(loop, statement))
                nir_append(body, id, statement);
        }
    }
}

void use_block_operations(Optimiser *optimiser, InstanceId id, Arena *scratch) {
    static const char *const remarks[] = {[FORM_COPY] = "the loop becomes a block copy",
                                          [FORM_FILL] = "the loop becomes a block fill",
                                          [FORM_COMPARE] = "the loop compares a word at a time"};
    NirBody *body = instances_get(optimiser->instances, id)->body;
    const BlockId *loop_ends =
        body && may_have_loops(optimiser, id) && has_access(body) ? find_loop_ends(body, scratch) : NULL;
    if (!loop_ends || optimiser->is_behind_builtin[id.index])
        return;
    const InnerLoops loops = find_inner_loops(body, loop_ends, NULL, scratch);
    Recogniser *found = ARENA_ARRAY(scratch, Recogniser, loops.list.count);
    Stride *strides = ARENA_ARRAY(scratch, Stride, body->locals.count);
    bool has_found = false;
    for (uint32_t i = 0; i < loops.list.count; i++) {
        Recogniser *loop = &found[i];
        *loop = (Recogniser){optimiser, &loops, body, &loops.list.items[i], i + 1, strides, .form = FORM_NONE};
        if (loop->loop->statement_count > MAX_STATEMENTS || !all_statements(loop, note_write) ||
            !all_statements(loop, fits))
            loop->form = FORM_NONE;
        if (loop->form != FORM_NONE)
            add_remark(optimiser, id, loop_span(&loops, loop->loop), remarks[loop->form]);
        has_found |= loop->form != FORM_NONE;
    }
    if (has_found)
        rewrite(&loops, found);
}
