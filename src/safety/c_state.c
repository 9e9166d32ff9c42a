// Checks that C state is never moved (§33.2). A statement may read such a value only if it is a whole temporary: a
// literal, the zeros of a C local or the copy made for C. Nothing can point to those yet. No other value can get into a
// temporary without first being read from its own place, and that read is refused.
#include "safety/analysis.h"

void check_c_state(Analysis *analysis) {
    const NirBody *body = analysis->body;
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
