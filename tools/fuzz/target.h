// A fuzz target is tools/fuzz/NAME_target.c, which defines what is declared here. tools/fuzz/run.sh finds it by its
// name, and seeds it with tests/cases unless it has a `seed_NAME` function for it.
#ifndef TOOLS_FUZZ_TARGET_H
#define TOOLS_FUZZ_TARGET_H

#include "support/arena.h"

// Whether inputs are text, which is then also changed by whole words, statements and lines.
extern const bool fuzz_reads_text;

// A NUL follows the bytes. A finding is a sanitizer's report, a broken INVARIANT, or a run past the time or memory
// limit.
void fuzz_one(Arena *arena, const char *bytes, size_t length);

#endif
