// Compiling and interpreting one program in this process, and making one that faults small.
#ifndef TOOLS_OWNERSHIP_TRIAL_H
#define TOOLS_OWNERSHIP_TRIAL_H

#include "diagnostics/source.h"
#include "support/buffer.h"

typedef enum {
    VERDICT_MALFORMED, // Refused for something other than moves and loans.
    VERDICT_REFUSED,
    VERDICT_PANICKED,
    VERDICT_CLEAN,
    VERDICT_FAULTED,
    VERDICT_COUNT
} Verdict;

typedef enum {
    TRIAL_THOROUGH, // With `--verify` and every optimisation.
    TRIAL_QUICK,    // With neither.
} TrialMode;

// How programs are compiled.
typedef struct Trial Trial;

const Trial *trial_make(Arena *arena, TrialMode mode);

// How to say that a program came to the verdict, as in "it ran clean".
const char *verdict_text(Verdict verdict);

// Appends the diagnostics, or what the program wrote to standard error, to `report` unless that is null.
Verdict trial_run(const Trial *trial, const char *program, Buffer *report);

// The verdict of `ceesafec check`, for which an accepted program counts as clean.
Verdict trial_check(const Trial *trial, const char *program);

// Removes statements and blocks from a program that faults, for as long as it does.
const char *trial_shrink(const Trial *trial, Arena *arena, const char *program);

#endif
