// The ownership checks, run once on each function's built NIR, generic or not, and the drops that follow from them.
#ifndef SAFETY_SAFETY_H
#define SAFETY_SAFETY_H

#include "diagnostics/diagnostics.h"
#include "nir/nir.h"

// Initialisation and moves (§14.3, §14.4), then loans (lifetimes, §25.7). The body is not changed.
void safety_check(Program *program, const NirBody *body, Diagnostics *diagnostics, Arena *scratch);

// Rewrites a built body that passed safety_check (§14.5). Afterwards it has no FORGET, KEEP_ALIVE, BORROW_GUARD or
// BORROW_RESERVED, and each DROP is of a place that is certainly and wholly initialised.
void safety_elaborate_drops(Program *program, NirBody *body, Arena *scratch);

#endif
