// The state of a loop that the prover is executing. loops.c finds which values change from one iteration (a *pass*) to
// the next, and invariants.c finds the inequalities that hold in all of them.
#ifndef OPTIMISE_PROVER_LOOPS_H
#define OPTIMISE_PROVER_LOOPS_H

#include "optimise/prover/prover.h"

// An integer that differs from pass to pass.
typedef struct {
    Symbolic *value;   // At the head. Its form is `unknown`, or for a counter `first + step * passes`.
    UnknownId unknown; // Its name in invariants.
    Linear first, next;
    bool is_counter;
    Wide step;
} Varying;

// A variable that differs, and what stands for it at the head.
typedef struct {
    VariableId variable;
    Binding binding;
} General;

struct Loop {
    Prover *prover;
    BlockId head, last;
    Path entry;
    uint32_t time;    // Whatever is older is the same in every pass.
    UnknownId passes; // How many have been completed.
    VEC(General) generals;
    Map general_by_variable;
    VEC(Varying) varyings;
    VEC(Linear) invariants; // Over `passes`, the varyings' unknowns and older ones. Each holds at the entry.
    bool has_grown;
    bool has_only_expected; // It has `generals`, but no run has yet shown that anything changes.
};

// Both are called with the state at the end of a pass, and with each `next` filled in. guess_invariants says whether it
// found any counter or invariant. confirm_invariants drops those that the pass did not preserve, and says whether it
// kept them all.
bool guess_invariants(Loop *loop, Point first_change);
bool confirm_invariants(Loop *loop);

void assume_invariants(Loop *loop);

// proof.c. record_repetition is called for the loop's last run, with the paths that go back to its head.
void record_loop_entry(Loop *loop);
void record_repetition(const Loop *loop, Paths ends);

#endif
