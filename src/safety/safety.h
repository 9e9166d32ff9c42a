// The ownership checks, run once on each function's built NIR, generic or not.
#ifndef SAFETY_SAFETY_H
#define SAFETY_SAFETY_H

#include "diagnostics/diagnostics.h"
#include "nir/nir.h"

// Initialisation and moves (§14.3, §14.4), then loans (lifetimes, §25.7). The body is not changed.
void safety_check(Program *program, const NirBody *body, Diagnostics *diagnostics, Arena *scratch);

#endif
