// Which function each closure or function value of a body is known to call.
#ifndef OPTIMISE_KNOWN_CALLEES_H
#define OPTIMISE_KNOWN_CALLEES_H

#include "optimise/closure_holders.h"

typedef enum { CALLEE_UNASSIGNED, CALLEE_KNOWN, CALLEE_OF_PARAMETER, CALLEE_STORED, CALLEE_VARIES } CalleeState;

typedef struct {
    CalleeState state;
    InstanceId instance;
    TypeId environment; // Whose fields, after the first, follow the arguments. None if nothing is captured.
} KnownCallee;

// What the analyses of all bodies share.
typedef struct {
    Holders holders;
    const Instances *instances;
    Map choices; // A trie: from a node and the next instance or type, to a node. The root is 0.
    Map results; // From CalleeArguments.key, to a position in `result_slots` plus one.
    VEC(KnownCallee) result_slots;
    uint32_t depth;
    uint64_t room; // How many more statements may be analysed to learn what calls return.
} CalleeAnalysis;

// A local has one *slot* if it is callable or an environment, and one for each closure if it is, or refers to, a
// holder.
typedef struct {
    CalleeAnalysis *analysis;
    const NirBody *body;
    Arena *arena;
    uint32_t *first_slots; // By LocalId.
    KnownCallee *slots;
} KnownCallees;

// What a direct call gives its callee.
typedef struct {
    KnownCallee *slots; // Those of the parameters, in order.
    uint32_t count;
    uint32_t key;           // The same for calls of one function with the same known callees.
    InstanceId first_known; // None if no slot is known.
} CalleeArguments;

uint32_t callee_slot_count(CalleeAnalysis *analysis, TypeId type);

// `parameters` has the slots of the parameters, or is null when none is known.
KnownCallees find_known_callees(CalleeAnalysis *analysis, const NirBody *body, const KnownCallee *parameters,
                                Arena *arena);

KnownCallee callee_of_operand(const KnownCallees *callees, const NirOperand *operand);
CalleeArguments callees_of_arguments(const KnownCallees *callees, const NirStatement *call);

#endif
