// The ownership checks in order. Each leaves out a span that an earlier one has blamed.
#include "safety/safety.h"

#include "safety/analysis.h"

void safety_check(Program *program, const NirBody *body, Diagnostics *diagnostics, Arena *scratch) {
    Analysis analysis;
    analysis_init(&analysis, program, body, scratch);
    analysis.diagnostics = diagnostics;
    check_c_state(&analysis);
    check_moves(&analysis);
    check_borrows(&analysis);
}
