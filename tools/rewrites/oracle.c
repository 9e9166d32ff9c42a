// The linker's `--wrap=check_borrows` sends the compiler's calls of that function here, so the compiler itself has no
// way to skip the check.
#include "oracle.h"

#include "safety/analysis.h"

// The compiler passes no context of ours, so this has to be a global.
static bool is_switched_off;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
__typeof__(check_borrows) __real_check_borrows, __wrap_check_borrows;

void __wrap_check_borrows(Analysis *analysis, const LoanGraph *graph) {
    if (!is_switched_off)
        __real_check_borrows(analysis, graph);
}
// NOLINTEND(bugprone-reserved-identifier)

Verdict oracle_run(const Trial *trial, const char *program) {
    is_switched_off = true;
    const Verdict verdict = trial_run(trial, program, NULL);
    is_switched_off = false;
    return verdict;
}
