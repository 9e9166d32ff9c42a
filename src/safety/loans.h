// Which values may hold which loans (lifetimes §3, §25.7), whatever the point in the function.
//
// A node is a set of loans, and an edge says that one set includes another. Every local that may hold loans has a
// node. A reference to something that holds loans has a second, for only what its referent holds.
//
// Each node also has a *sink*: the loans that are stored through the mutable references in that value. Where such a
// reference goes from one value to another, the sinks are joined the opposite way, and the sink of `borrow mut x`
// leads to the node of `x`. A store thus reaches whatever it may have written to along ordinary edges.
//
// A set has a subset, the loans that are held as *plain* references (writable.h). Only those can be read out of a value
// and stored through its own writable references.
#ifndef SAFETY_LOANS_H
#define SAFETY_LOANS_H

#include "safety/analysis.h"
#include "safety/writable.h"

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
    bool is_writable; // It starts as a writable reference. A parameter has a LOAN_IN_ARGUMENT of each sort.
} Loan;

typedef enum {
    PASS_AS_HELD,
    PASS_AS_PLAIN,    // Every loan passes, and arrives as plain.
    PASS_PLAIN_ONLY,  // Those that are held only as writable references stay behind.
    PASS_INTO_OPAQUE, // As PASS_AS_PLAIN, but for a writable LOAN_IN_ARGUMENT, whose plain twin speaks for it.
} Passage;

typedef struct {
    NodeId to;
    EdgeId next; // From the same node.
    uint32_t statement;
    Passage passage;
    bool is_store;        // It is the write or call that puts a value behind a reference.
    bool is_rearranging;  // It is a store that a callee may make between the parts of one value.
    bool is_nesting_join; // It leads to the sink of a stored value, behind which a writable reference may be put.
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
    NodeId statics; // Its sink has what is stored in static data; none if nothing can be.
    Writability types;
    bool has_rearranging; // Some Edge.is_rearranging is set.
} LoanGraph;

LoanGraph loans_collect(Analysis *analysis);

static inline NodeId sink_of(NodeId node) {
    return (NodeId){node.index + 1};
}

static inline bool is_sink(NodeId node) {
    return node.index % 2 != 0;
}

static inline bool loan_is_stand_in(const Loan *loan) {
    return loan->kind >= LOAN_OF_ARGUMENT;
}

// The stand-in for the writable references inside a parameter. Another stands for the plain ones.
static inline bool loan_is_twin(const Loan *loan) {
    return loan->kind == LOAN_IN_ARGUMENT && loan->is_writable;
}

#endif
