// Propagates loans along the edges of a solved loan graph, to find the nodes that may hold each. It takes 64 loans at a
// time, so the set at a node is one word.
#ifndef SAFETY_BATCH_H
#define SAFETY_BATCH_H

#include "safety/loans.h"
#include "support/bitset.h"

// Up to WORD_BITS consecutive loans, with the nodes that each reaches.
typedef struct {
    const Loan *loans;
    uint32_t count;
    Bits stand_ins;
    VEC(NodeId) reached; // In postorder.

    // By NodeId.
    Bits *held;
    uint32_t *rank; // One more than the position in `reached`, or zero.
    struct Descent *stack;
} LoanBatch;

// Fills the batch with the loans from `first` on, and finds the nodes that hold each. The graph must be solved. The
// batch is zeroed before its first use, and may be used again.
void batch_spread(const LoanGraph *graph, LoanBatch *batch, uint32_t first);

#endif
