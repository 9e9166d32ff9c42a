// Making a failing program smaller.
#ifndef GENERATE_SHRINK_H
#define GENERATE_SHRINK_H

#include "trial.h"

// A program that fails as this seed's did, and is no longer than it.
Generated shrink(Arena *arena, const Bench *bench, uint64_t seed, const Verdict *verdict);

#endif
