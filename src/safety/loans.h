// Which values may hold which loans (lifetimes §3, §25.7), whatever the point in the function.
//
// A node is a set of loans, and an edge says that one set includes another. Every local that may hold loans has a
// node. A reference to something that holds loans has a second, for only what its referent holds.
//
// Each node also has a *sink*: the loans that are stored through the mutable references in that value. Where such a
// reference goes from one value to another, the sinks are joined the opposite way, and the sink of `borrow mut x`
// leads to the node of `x`. A store thus reaches whatever it may have written to along ordinary edges.
#ifndef SAFETY_LOANS_H
#define SAFETY_LOANS_H

#include "safety/analysis.h"
#include "support/bitset.h"

DEFINE_ID(NodeId);
DEFINE_ID(EdgeId);

typedef enum {
    LOAN_SHARED,
    LOAN_MUTABLE,
    LOAN_GUARD,
    // Stand-ins for what the caller lent.
    LOAN_OF_ARGUMENT, // A reference parameter's own loan.
    LOAN_IN_ARGUMENT, // What a parameter holds, or its referent if it is a reference.
} LoanKind;

typedef struct {
    LoanKind kind;
    PlaceId place; // For a stand-in, the parameter.
    NodeId node;   // Where it starts.
    uint32_t statement;
    bool is_writable; // Loans can be stored through it.
} Loan;

typedef enum {
    EDGE_PLAIN,
    EDGE_WRITABLE, // Its value may have a reference in it that loans can be stored through.
    // A callee may move loans between the parts of one argument, and so store them through a reference in it. This
    // carries all of them but those of such references themselves.
    EDGE_REARRANGED,
} EdgeKind;

typedef struct {
    EdgeKind kind;
    NodeId to;
    EdgeId next; // From the same node.
    uint32_t statement;
    bool is_store; // It is the write or call that puts a value behind a reference.
} Edge;

typedef struct {
    EdgeId first_edge;
    LocalId local; // The one whose `all` this is.
} Node;

// The nodes of a value. `inner` is `all` unless it is a reference, and is none if the referent holds nothing.
typedef struct {
    NodeId all, inner;
} Holder;

typedef struct {
    VEC(Loan) loans;
    VEC(Node) nodes;
    VEC(Edge) edges;
    Holder *locals; // By LocalId.
    bool has_rearrangement;
} LoanGraph;

LoanGraph loans_collect(Analysis *analysis);

static inline NodeId sink_of(NodeId node) {
    return (NodeId){node.index + 1};
}

static inline bool loan_is_stand_in(const Loan *loan) {
    return loan->kind >= LOAN_OF_ARGUMENT;
}

// Up to WORD_BITS consecutive loans, with the nodes that each reaches.
typedef struct {
    const Loan *loans;
    uint32_t count;
    Bits *held, *writable; // By NodeId.
    VEC(NodeId) reached, queue;
} LoanBatch;

// Moves the batch, zeroed at first, on to the loans from `first`.
void loans_spread(Analysis *analysis, const LoanGraph *graph, LoanBatch *batch, uint32_t first);

// The loans of the batch that pass along an edge.
static inline Bits loans_passing(const LoanBatch *batch, NodeId from, const Edge *edge) {
    return batch->held[from.index] & (edge->kind == EDGE_REARRANGED ? ~batch->writable[from.index] : ~(Bits)0);
}

// The loans of a batch that the caller can reach afterwards.
typedef struct {
    Bits stored;  // Through a parameter, so they last for the rest of the function.
    Bits refused; // Reported as returned or stored against the signature.
} Escapes;

Escapes check_escapes(Analysis *analysis, const LoanGraph *graph, const LoanBatch *batch);

#endif
