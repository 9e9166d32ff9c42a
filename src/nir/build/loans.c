// Lowers borrows and slices. Evaluating the place and making the loan are separate steps, because a call may evaluate
// its other arguments between the two.
#include "nir/build/builder.h"

static void check_boundary(Builder *builder, const PendingLoan *loan, NirOperand offset) {
    const Span span = loan->node->span;
    const NirOperand text = copy_of(builder, nir_place(builder->nir, loan->place)->base, span);
    emit(builder, (NirStatement){.kind = NIR_CHECK, .span = span, .check = CHECK_BOUNDARY},
         (NirOperand[]){text, offset}, 2);
}

static void check_range(Builder *builder, const PendingLoan *loan, NirOperand length) {
    const NirOperand low = loan->bounds[0];
    const NirOperand high = loan->bounds[1];
    if (low.kind == OPERAND_INT && high.kind == OPERAND_INT && length.kind == OPERAND_INT &&
        low.integer <= high.integer && high.integer <= length.integer)
        return;
    emit(builder, (NirStatement){.kind = NIR_CHECK, .span = loan->node->span, .check = CHECK_RANGE},
         (NirOperand[]){low, high, length}, 3);
    if (shape_at(builder, loan->place)->kind != TYPE_STR)
        return;
    if (PRESENT(loan->node->slice.low))
        check_boundary(builder, loan, low);
    if (PRESENT(loan->node->slice.high))
        check_boundary(builder, loan, high);
}

static Holding either(Holding a, Holding b) {
    return a == HELD ? a : b;
}

static PendingLoan prepare_slice(Builder *builder, const HirNode *node, Holding holding) {
    const HirId low = node->slice.low;
    const HirId high = node->slice.high;
    const Holding across_bounds = either(held_across(builder, low), held_across(builder, high));
    PendingLoan loan = {.node = node, .place = lower_place(builder, node->slice.base, either(holding, across_bounds))};
    // The bounds of a mutable slice are read before its loan begins, and may be parts of what it lends.
    if (node->slice.is_mutable)
        holding = HELD;
    loan.bounds[0] = PRESENT(low) ? lower_operand(builder, low, either(holding, held_across(builder, high)))
                                  : integer_operand(TY(USIZE), 0, node->span);
    if (PRESENT(high))
        loan.bounds[1] = lower_operand(builder, high, holding);
    if (across_bounds == HELD)
        recheck(builder, loan.place, node->span);
    const NirOperand length = emit_length(builder, loan.place, node->span);
    if (!PRESENT(high))
        loan.bounds[1] = length;
    if (PRESENT(low) || PRESENT(high))
        check_range(builder, &loan, length);
    return loan;
}

PendingLoan prepare_loan(Builder *builder, const HirNode *node, Holding holding) {
    if (node->kind == HIR_SLICE)
        return prepare_slice(builder, node, holding);
    return (PendingLoan){.node = node, .place = lower_place(builder, node->borrow.place, holding)};
}

void recheck_loan(Builder *builder, const PendingLoan *loan) {
    const Span span = loan->node->span;
    recheck(builder, loan->place, span);
    if (loan->node->kind == HIR_SLICE && type_is_unsized(builder->program, type_at(builder, loan->place)) &&
        can_be_repointed(builder, nir_place(builder->nir, loan->place)->base))
        check_range(builder, loan, emit_length(builder, loan->place, span));
}

void emit_loan(Builder *builder, PlaceId destination, const PendingLoan *loan) {
    const HirNode *node = loan->node;
    const bool is_slice = node->kind == HIR_SLICE;
    const NirStatement statement = {
        .kind = is_slice ? NIR_SLICE : NIR_BORROW,
        .span = node->span,
        .destination = destination,
        .source = loan->place,
        .borrow = type_get(builder->program, node->type)->is_mutable ? BORROW_MUTABLE : BORROW_SHARED,
    };
    emit(builder, statement, loan->bounds, is_slice ? 2 : 0);
}

// A shared slice between bounds that are known to be in range.
PlaceId emit_subslice(Builder *builder, PlaceId sequence, NirOperand low, NirOperand high, Span span) {
    const HirNode node = {.kind = HIR_SLICE,
                          .type = type_slice(builder->program, shape_at(builder, sequence)->inner, false),
                          .span = span};
    const PlaceId slice = new_temporary(builder, node.type, span);
    emit_loan(builder, slice, &(PendingLoan){&node, sequence, {low, high}});
    return slice;
}
