// Deciding whether one case passes.
#ifndef RUNNER_JUDGE_H
#define RUNNER_JUDGE_H

#include "machines.h"
#include "support/arena.h"

// Absolute paths of two builds of ceesafec, and of what they link.
typedef struct {
    const char *plain;
    const char *sanitized;
    const char *hook;           // The object that makes allocations fail.
    const TestMachine *machine; // Null for this one.
} Compilers;

// Whether the case is one for that machine: it runs, and does not say that it needs another.
bool case_suits(Arena *arena, const TestMachine *machine, const char *path);

// `name` is a file in the current folder. Null when it passes, otherwise why not.
const char *judge_case(Arena *arena, Compilers compilers, const char *name, const char *scratch);

#endif
