// The loops of a body, and what the passes that rewrite the innermost ones share.
#ifndef OPTIMISE_LOOPS_H
#define OPTIMISE_LOOPS_H

#include "nir/graph.h"
#include "optimise/summary.h"

// By BlockId: for the head of a loop, its last block. Null without loops.
const BlockId *find_loop_ends(const NirBody *body, Arena *arena);

typedef struct {
    BlockList blocks; // Those that lead back to the head, in order, from the head on.
    uint32_t statement_count;
    bool is_straight; // It is no loop, but one block that is treated as a single pass.
} InnerLoop;

typedef struct {
    NirBody *body;
    Arena *arena;
    uint32_t block_count;
    const BlockList *predecessors;
    VEC(InnerLoop) list;
    uint32_t *loop_of;  // By BlockId: its position in the list plus 1, or 0.
    uint32_t *owner_of; // By LocalId: the same for the one loop that names it, or NAMED_ELSEWHERE.
    bool *is_lent;      // By LocalId: the whole of it is borrowed mutably somewhere.
} InnerLoops;

enum { NAMED_ELSEWHERE = INT32_MAX };

// `straight_blocks`, by BlockId, adds those of them that are in no innermost loop. Either table may be null.
InnerLoops find_inner_loops(NirBody *body, const BlockId *loop_ends, const bool *straight_blocks, Arena *arena);

static inline bool loop_has_block(const InnerLoops *loops, const InnerLoop *loop, BlockId block) {
    return loops->loop_of[block.index] == (uint32_t)(loop - loops->list.items) + 1;
}

// Whether only the loop mentions the local. Such a local carries no value into or out of the loop, nor from one
// iteration to the next, since it has no value when the first one starts.
static inline bool loop_owns_local(const InnerLoops *loops, const InnerLoop *loop, LocalId local) {
    return loops->owner_of[local.index] == (uint32_t)(loop - loops->list.items) + 1;
}

// Where the loop's test is, or where a straight block starts.
Span loop_span(const InnerLoops *loops, const InnerLoop *loop);

#endif
