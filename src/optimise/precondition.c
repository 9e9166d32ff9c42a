// Writes the NIR that tests a precondition. Each claim becomes a comparison of two sums of `usize`. So that no sum can
// overflow, the values in it are first tested to be small, as real sizes and offsets are.
#include "optimise/precondition.h"

#include "nir/writer.h"
#include "types/integer.h"

typedef struct {
    PlaceId place;
    uint64_t most;
} Limit;

typedef struct {
    const Program *program;
    Target target;
    const Meaning *meanings;
    NirWriter writer;
    BlockId fails;
    VEC(Limit) limits;
    bool has_tested;
} Tester;

// A sum of 15 such addends fits in a `usize`.
static uint64_t largest_addend(Target target) {
    return UINT64_C(1) << (target.pointer_bits - 4);
}

// The product of two sums, each of 8 such addends, is at most the largest addend.
static uint64_t largest_addend_of_factor(Target target) {
    return UINT64_C(1) << ((target.pointer_bits - 4) / 2 - 3);
}

static bool is_testable(const Precondition *precondition, Target target, const Linear *form, uint64_t largest) {
    for (uint32_t i = 0; i < form->count; i++) {
        const Meaning *meaning = &precondition->meanings[form->terms[i].unknown.index];
        if (meaning->left && !(is_testable(precondition, target, meaning->left, largest_addend_of_factor(target)) &&
                               is_testable(precondition, target, meaning->right, largest_addend_of_factor(target)) &&
                               wide_abs(form->terms[i].factor) == 1))
            return false;
    }
    return (largest == largest_addend(target) ? -form->constant : form->constant) <= largest;
}

bool precondition_can_be_tested(const Precondition *precondition, Target target) {
    FOR_EACH (const Linear, claim, precondition->claims)
        if (!is_testable(precondition, target, claim, largest_addend(target)))
            return false;
    return precondition->claims.count != 0;
}

// Limits.

static void limit_place(Tester *tester, PlaceId place, uint64_t most) {
    FOR_EACH (Limit, limit, tester->limits) {
        if (SAME(limit->place, place)) {
            limit->most = most < limit->most ? most : limit->most;
            return;
        }
    }
    VEC_PUSH(tester->writer.body->arena, &tester->limits, (Limit){place, most});
}

// Of the terms with that sign. One that is the whole of its side needs no limit.
static void limit_side(Tester *tester, const Linear *form, int sign, uint64_t largest) {
    uint32_t addends = largest != largest_addend(tester->target) || sign * form->constant > 0 ||
                       form->constant > largest_addend(tester->target);
    for (uint32_t i = 0; i < form->count; i++)
        addends += sign * form->terms[i].factor > 0;
    for (const Term *term = form->terms; term != form->terms + form->count; term++) {
        const Meaning *meaning = &tester->meanings[term->unknown.index];
        const uint64_t factor = (uint64_t)wide_abs(term->factor);
        if (factor == 0 || sign * term->factor < 0)
            continue;
        if (meaning->left) {
            limit_side(tester, meaning->left, 1, largest_addend_of_factor(tester->target));
            limit_side(tester, meaning->right, 1, largest_addend_of_factor(tester->target));
        } else {
            limit_place(tester, meaning->place,
                        addends == 1 && factor == 1 ? target_usize_max(tester->target) : largest / factor);
        }
    }
}

// Writing.

static void go_on_if(Tester *tester, Operator op, NirOperand left, NirOperand right) {
    NirWriter *writer = &tester->writer;
    NirBody *body = writer->body;
    const NirOperand holds = nir_write_binary(writer, op, left, right);
    const BlockId next = nir_add_block(body);
    const NirEdge edges[] = {{tester->has_tested ? 0 : EDGE_FOR_SPEED, next}, {0, tester->fails}};
    tester->has_tested = true;
    nir_append(body, writer->block,
               &(NirStatement){.kind = NIR_BRANCH,
                               .span = writer->span,
                               .operands = nir_add_operands(body, &holds, 1),
                               .edges = nir_add_edges(body, edges, 2)});
    nir_begin_block(body, writer->block = next);
}

static NirOperand read_size(const Tester *tester, PlaceId place) {
    const NirWriter *writer = &tester->writer;
    const NirOperand value = nir_copy_operand(writer, place);
    return type_kind(tester->program, value.type) == TYPE_INT
               ? nir_write_integer_cast(writer, TY(USIZE), value)
               : nir_write_temporary(writer, TY(USIZE), (NirStatement){.kind = NIR_LENGTH, .source = place}, NULL, 0);
}

static void test_limit(Tester *tester, const Limit *limit) {
    const NirOperand value = nir_copy_operand(&tester->writer, limit->place);
    const Type *type = type_get(tester->program, value.type);
    if (type->is_signed)
        go_on_if(tester, OP_GE, value, nir_integer_operand(&tester->writer, value.type, 0));
    if (limit->most >= (type->kind == TYPE_INT ? integer_max(type) : target_usize_max(tester->target)))
        return;
    // An integer that is wider than `usize` is tested before a cast can cut it.
    const NirOperand size = type->bits > tester->target.pointer_bits ? value : read_size(tester, limit->place);
    go_on_if(tester, OP_LE, size, nir_integer_operand(&tester->writer, size.type, limit->most));
}

static NirOperand add_to(const NirWriter *writer, NirOperand sum, NirOperand addend) {
    return sum.kind == OPERAND_UNIT ? addend : nir_write_binary(writer, OP_ADD, sum, addend);
}

// The parts of a form that have that sign, without it. A constant beside other addends is cut down, which only makes
// the claim stronger.
static NirOperand write_side(const Tester *tester, const Linear *form, int sign) {
    const NirWriter *writer = &tester->writer;
    NirOperand sum = {.kind = OPERAND_UNIT};
    for (const Term *term = form->terms; term != form->terms + form->count; term++) {
        const Meaning *meaning = &tester->meanings[term->unknown.index];
        if (sign * term->factor < 0)
            continue;
        NirOperand value = meaning->left ? write_side(tester, meaning->left, 1) : read_size(tester, meaning->place);
        if (meaning->left)
            value = nir_write_binary(writer, OP_MUL, value, write_side(tester, meaning->right, 1));
        else if (sign * term->factor != 1)
            value = nir_write_binary(writer, OP_MUL, value,
                                     nir_integer_operand(writer, TY(USIZE), (uint64_t)wide_abs(term->factor)));
        sum = add_to(writer, sum, value);
    }
    const Wide constant =
        wide_min(wide_max(sign * form->constant, 0),
                 sum.kind == OPERAND_UNIT ? target_usize_max(tester->target) : largest_addend(tester->target));
    return constant != 0 || sum.kind == OPERAND_UNIT
               ? add_to(writer, sum, nir_integer_operand(writer, TY(USIZE), (uint64_t)constant))
               : sum;
}

void write_precondition(const Program *program, const Precondition *precondition, NirWriter writer, BlockId holds,
                        BlockId fails) {
    Tester tester = {program, program->target, precondition->meanings, writer, fails, {0}, false};
    nir_begin_block(writer.body, writer.block);
    FOR_EACH (const Linear, claim, precondition->claims) {
        limit_side(&tester, claim, -1, largest_addend(tester.target));
        limit_side(&tester, claim, 1, largest_addend(tester.target));
    }
    FOR_EACH (const Limit, limit, tester.limits)
        test_limit(&tester, limit);
    FOR_EACH (const Linear, claim, precondition->claims) {
        const NirOperand needed = write_side(&tester, claim, -1), available = write_side(&tester, claim, 1);
        if (available.kind != OPERAND_INT || available.integer < LINEAR_MAX_TERMS * largest_addend(tester.target))
            go_on_if(&tester, OP_LE, needed, available);
    }
    nir_append(writer.body, tester.writer.block,
               &(NirStatement){.kind = NIR_GOTO, .edges = nir_add_edges(writer.body, &(NirEdge){0, holds}, 1)});
}
