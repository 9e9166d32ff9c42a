// The programs of one seed: a plan and its rewrites, in two twins.
#ifndef TOOLS_REWRITES_SUBJECT_H
#define TOOLS_REWRITES_SUBJECT_H

#include "../ownership/trial.h"
#include "rewrite.h"

typedef struct {
    Arena *arena;
    uint64_t seed, rewrite_seed;
    const Plan *plan;
    bool has_task;
    RewriteSet left_out;
    Rewritten rewritten;
} Subject;

Subject subject_make(Arena *arena, uint64_t seed, bool has_task);

// The same plan without any rewrite.
Subject subject_concrete(const Subject *subject);

// The first line is a comment that names the seed, the twin and the rewrites.
const char *subject_text(const Subject *subject, Twins twin);

typedef bool ProgramTest(const Trial *trial, const char *program);

// Leaves out each rewrite that the twin does not need to pass `test`.
Subject subject_shrink(const Subject *subject, Twins twin, const Trial *trial, ProgramTest *test);

#endif
