// Effects (§32): finds which instances may sleep or allocate, and checks that they do so only where that is allowed.
// Right after a body is checked, it is reduced to a summary of its calls, drops and function values. Inference and
// enforcement use only the summaries, so the bodies need not be kept.
#ifndef INSTANCES_EFFECTS_EFFECTS_H
#define INSTANCES_EFFECTS_EFFECTS_H

#include "instances/instances.h"

typedef struct EffectSummaries EffectSummaries;

// What one function may do, in any of its instances that the program reaches.
typedef struct {
    bool is_known; // There is such an instance.
    Effects effects;
} InferredEffects;

// Null if nothing in the program restricts effects and they are not wanted, and then there is nothing more to do.
EffectSummaries *effects_start(Program *program, bool are_wanted);

// The body has passed safety_check. One of the program's own that is never summarised counts as doing nothing.
void effects_summarise(EffectSummaries *summaries, const NirBody *body, Arena *scratch);

// Reports N0295, and `spin_code` for a misplaced `spin`. Asks `library` for the bodies of the library functions that
// the program reaches. Fills in `inferred`, by FunctionId, unless that is null.
void effects_check(EffectSummaries *summaries, BodySource library, DiagCode spin_code, Diagnostics *diagnostics,
                   InferredEffects *inferred);

#endif
