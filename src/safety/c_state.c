// Checks that C state is never moved (§33.2). A statement may read such a value only if it is a whole temporary: a
// literal, the zeros of a C local or the copy made for C. Nothing can point to those yet. No other value can get into a
// temporary without first being read from its own place, and that read is refused.
//
// Also checks that no reference is made to a bit-field or a misaligned field. Every loan is a statement here, whether
// it was written or comes from a method call, a pattern, a loop or a comparison.
#include "safety/analysis.h"

// As in `borrow header.length as *u32`. A raw pointer promises no alignment.
static bool becomes_pointer(const NirBody *body, const NirStatement *loan) {
    const NirStatement *next = loan + 1; // A block ends in a terminator.
    return loan->kind == NIR_BORROW && next->kind == NIR_CAST && next->cast == CAST_TO_POINTER &&
           nir_local(body, nir_place(body, loan->destination)->root)->kind == LOCAL_TEMPORARY &&
           nir_operand_is_place(nir_operand(body, next, 0)) &&
           SAME(nir_operand(body, next, 0)->place, loan->destination);
}

// Null if the loan may be made.
static const char *why_unlendable(const Analysis *analysis, const NirStatement *loan) {
    const NirBody *body = analysis->body;
    if (nir_place_bit_field(analysis->program, body, loan->source))
        return "a bit-field has no address";
    Layout layout;
    return nir_place_is_packed(analysis->program, body, loan->source) && !becomes_pointer(body, loan) &&
                   type_layout(analysis->program, nir_place(body, loan->source)->type, &layout) && layout.align > 1
               ? "it is in a packed struct, and may be misaligned"
               : NULL;
}

static void check_lent_members(Analysis *analysis) {
    uint32_t reported = 0;
    FOR_EACH (const NirStatement, loan, analysis->body->statements) {
        const char *reason =
            nir_lends(loan->kind) && loan->borrow != BORROW_GUARD ? why_unlendable(analysis, loan) : NULL;
        if (!reason || loan->span.start == reported)
            continue;
        reported = loan->span.start;
        diag_help(diag_report(analysis->diagnostics, DIAG_UNLENDABLE_MEMBER, loan->span, "cannot borrow %s: %s",
                              describe_place(analysis, loan->source), reason),
                  "copy it to a local, and use that");
    }
}

void check_c_state(Analysis *analysis) {
    const NirBody *body = analysis->body;
    check_lent_members(analysis);
    uint32_t reported = 0;
    FOR_EACH (const NirOperand, operand, body->operands) {
        if (!nir_operand_is_place(operand) || !type_holds_c_state(analysis->program, operand->type))
            continue;
        const NirPlace *place = nir_place(body, operand->place);
        if ((place->kind == PLACE_LOCAL && nir_local(body, place->root)->kind == LOCAL_TEMPORARY) ||
            operand->span.start == reported)
            continue;
        reported = operand->span.start;
        diag_help(diag_report(analysis->diagnostics, DIAG_C_STATE, operand->span,
                              "cannot move %s: a '%s' holds C state, which stays where it is made",
                              describe_place(analysis, operand->place), type_name(analysis->program, operand->type)),
                  "borrow it, or use its fields");
    }
}
