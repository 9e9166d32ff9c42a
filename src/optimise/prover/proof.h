// The record of a proof, which the interpreter follows during a real run to test the prover's facts
// (interpreter/oracle.h). It is a graph of steps, with one path for each way through the function and the callees that
// the prover entered. Each step names a point of the prover's state, and so everything that the prover believed there.
// A loop is executed several times, but only the steps of its last run are reachable in the graph.
#ifndef OPTIMISE_PROVER_PROOF_H
#define OPTIMISE_PROVER_PROOF_H

#include "optimise/prover/prover.h"

typedef enum {
    STEP_STATEMENT,   // Just before one runs.
    STEP_RESULT,      // A callee that was entered has returned.
    STEP_TRANSIT,     // An edge, or either side of a join.
    STEP_ENTER_LOOP,  // Its `next` is the first statement of every pass.
    STEP_REPEAT_LOOP, // A pass has ended.
} StepKind;

// What the prover took a place to hold when it read it.
typedef struct {
    PlaceId place;
    const Symbolic *value;
} Reading;

// A value that the prover gave a variable outside the tree of changes.
typedef struct {
    VariableId variable;
    const Symbolic *value;
} Setting;

// The value that an unknown stands for on one path.
typedef struct {
    UnknownId unknown;
    Linear value;
} Definition;

// The locals of one call, as variables.
struct Scope {
    const Scope *caller;
    uint32_t first_variable; // Plus a LocalId.
};

struct Step {
    StepKind kind;
    Point point;
    Step *next;                  // Null if the prover found that the path ends here.
    VEC(Reading) readings;       // Of a statement or a result.
    VEC(Setting) settings;       // Of the same. They hold from the next statement on.
    VEC(Definition) definitions; // Of any other. They take effect together.
    union {
        struct {
            const Scope *scope;
            const NirStatement *statement;
            Step **edges;      // Of a terminator, in place of `next`. A return has one.
            InstanceId callee; // If it is known.
            bool enters_callee;
        };
        struct {
            uint32_t number; // Of a loop that is entered, from 0.
            uint32_t time;   // Unknowns that are born from then on belong to one pass.
        };
        const Step *entry; // Of the loop that is repeated.
    };
};

struct Proof {
    const Step *start;
    State state;                 // At its start, so each change holds the binding or the bounds that it makes.
    const Derived **derivations; // By UnknownId. Null for one that is not derived.
    uint32_t loop_count;
};

// The proofs of a program as it stands. They change nothing in it.
typedef struct Proofs Proofs;
Proofs *proofs_start(Program *program, const Instances *instances, Arena *arena);

// Null if the prover gave the function up.
const Proof *proof_of(Proofs *proofs, InstanceId id);

#endif
