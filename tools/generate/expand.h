// Making the program of a seed.
#ifndef GENERATE_EXPAND_H
#define GENERATE_EXPAND_H

#include "grammar.h"

// The trace numbers of one function, closure or deferred statement have the same quotient by this.
enum { TRACES_PER_THREAD = 1000 };

// Names one use of a rule by its path from the root, so it stays the same when another use is simplified.
typedef uint64_t NodeKey;
typedef VEC(NodeKey) NodeKeys;

typedef struct {
    uint64_t seed;
    const char *text; // Declares `fn programSEED()`. Every other item has the seed in its name too.
    NodeKeys nodes;   // The uses that could be simpler, outermost first.
} Generated;

// Each use in `pruned` takes its rule's simplest alternative. The program is valid whichever they are.
Generated generate(Arena *arena, const Grammar *grammar, uint64_t seed, const NodeKeys *pruned);

#endif
