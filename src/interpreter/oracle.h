// The fact oracle holds the prover to a real run. A false fact removes a check only when one happens to depend on it,
// but the oracle evaluates it whenever the run passes it.
//
// Each call gets a *follower*, which walks the record of its function's proof (optimise/prover/proof.h) in step with
// the run, also through the callees that the proof entered. The prover's facts are about unknowns, so the follower
// gives each unknown a number. With `i` as `u1` and `s.length` as `u2`, a call with 3 and 8 sets `u1 = 3` and `u2 = 8`;
// then the fact `u2 - u1 - 1 >= 0` can be evaluated, and after `i += 1` the prover's `u1 + 1` can be compared with what
// `i` holds. An unknown gets its number in the first of these ways that applies:
//
//  - by definition: what a join's unknown is on the path that was taken, or a loop's in this pass;
//  - by calculation, if it is a product, a quotient, a remainder or a mask of others;
//  - by solving the first comparison with memory in which it is the only one without a number.
//
// It keeps that number until the end of the loop's pass in which it was born, so a fact is evaluated once, where the
// prover adds it. What a variable holds can change behind the prover's back, and is compared again.
#ifndef INTERPRETER_ORACLE_H
#define INTERPRETER_ORACLE_H

#include "interpreter/machine.h"
#include "optimise/prover/proof.h"

typedef struct {
    Wide value;
    bool is_known;
} Number;

typedef struct {
    const Symbolic *value;
    Address address; // Of a variable that is no local, once a reference to it has been seen.
} Belief;

struct Follower {
    Machine *machine;
    InstanceId instance;
    const Proof *proof;
    Follower *next; // Of those in one frame, or of those that are spare.

    const Step *step; // The last that it has passed.
    const Scope *scope;
    bool is_at_block_start;
    bool is_returning; // The prover joins a callee's returns without its locals.

    Point point;
    Belief *beliefs;                  // By VariableId.
    VEC(const Symbolic *) overridden; // For each binding on the way to `point`, the value before it.
    VariableIds rebound;              // Those that have not been compared with memory since.

    Number *numbers;         // By UnknownId.
    VEC(UnknownId) numbered; // In order.
    uint32_t *loop_marks;    // By loop: how many of those its next pass is sure to keep.
};

// numbers.c

_Noreturn void refute(const Follower *follower, const char *format, ...) PRINTF_LIKE(2, 3);

Number evaluate_form(Follower *follower, const Linear *form);

// Faults if the value is outside the bounds that the unknown has at every point.
void give_number(Follower *follower, UnknownId unknown, Wide value);

// Takes the numbers from the unknowns that were born at that time or later, among those numbered after the mark.
void forget_numbers(Follower *follower, uint32_t mark, uint32_t time);

// Evaluates the fact or the bounds that the change adds, and faults if they are false in this run.
void check_change(Follower *follower, const Change *change);

// As `-1 - 1 * [u1 = 3] + 1 * [u2 = 8]`.
const char *describe_form(const Follower *follower, const Linear *form);
const char *describe_wide(const Follower *follower, Wide value);

// beliefs.c. These compare what the prover takes something to hold with memory.

void compare_reading(Follower *follower, const Reading *reading);
void compare_local(Follower *follower, VariableId variable);

// The prover keeps what it knew of a referent after its reference is dead, so this only gives numbers and never faults.
void learn_from_referent(Follower *follower, VariableId variable);

#endif
