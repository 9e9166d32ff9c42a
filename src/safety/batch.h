// Loans are followed through the graph a word at a time.
#ifndef SAFETY_BATCH_H
#define SAFETY_BATCH_H

#include "safety/loans.h"
#include "support/bitset.h"

// Up to WORD_BITS consecutive loans, with the nodes that each reaches.
typedef struct {
    const Loan *loans;
    uint32_t count;
    Bits twins;          // Each writable LOAN_IN_ARGUMENT.
    VEC(NodeId) reached; // In postorder.

    // By NodeId.
    Bits *held;
    Bits *plain;    // Those held as plain references.
    uint32_t *rank; // One more than the position in `reached`, or zero.
    struct Descent *stack;
} LoanBatch;

// Moves the batch, zeroed at first, on to the loans from `first`.
void batch_spread(Analysis *analysis, const LoanGraph *graph, LoanBatch *batch, uint32_t first);

// The loans of the batch that pass along an edge.
static inline Bits batch_passing(const LoanBatch *batch, NodeId from, const Edge *edge) {
    if (edge->passage == PASS_INTO_OPAQUE)
        return batch->plain[from.index] | (batch->held[from.index] & ~batch->twins);
    return (edge->passage == PASS_PLAIN_ONLY ? batch->plain : batch->held)[from.index];
}

// The loans of a batch that the caller can reach afterwards.
typedef struct {
    Bits stored;  // Through a parameter, so they last for the rest of the function.
    Bits refused; // Reported as returned or stored against the signature.
} Escapes;

Escapes check_escapes(Analysis *analysis, LoanGraph *graph, const LoanBatch *batch);

#endif
