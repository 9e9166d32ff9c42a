// Deciding whether one case passes.
#ifndef RUNNER_JUDGE_H
#define RUNNER_JUDGE_H

#include "support/arena.h"

// Absolute paths of two builds of ceesafec, and of what they link.
typedef struct {
    const char *plain;
    const char *sanitized;
    const char *hook; // The object that makes allocations fail.
} Compilers;

// `name` is a file in the current folder. Null when it passes, otherwise why not.
const char *judge_case(Arena *arena, Compilers compilers, const char *name, const char *scratch);

#endif
