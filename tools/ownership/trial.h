// Compiling and interpreting one program in this process, and making one that faults small.
#ifndef TOOLS_OWNERSHIP_TRIAL_H
#define TOOLS_OWNERSHIP_TRIAL_H

#include "support/buffer.h"

typedef enum {
    VERDICT_MALFORMED, // Refused for something other than moves and loans.
    VERDICT_REFUSED,
    VERDICT_PANICKED,
    VERDICT_CLEAN,
    VERDICT_FAULTED,
    VERDICT_COUNT
} Verdict;

// Appends the diagnostics, or what the program wrote to standard error, to `report` unless that is null.
Verdict trial_run(const char *program, Buffer *report);

// Removes statements and blocks from a program that faults, for as long as it does.
const char *trial_shrink(Arena *arena, const char *program);

#endif
