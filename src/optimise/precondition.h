// The precondition of a loop: inequalities that, if they hold when it starts, should make its checks pass. versions.c
// tests them to choose between two copies of the loop.
#ifndef OPTIMISE_PRECONDITION_H
#define OPTIMISE_PRECONDITION_H

#include "nir/writer.h"
#include "optimise/loops.h"
#include "optimise/prover/linear.h"

// What an unknown stands for: an integer place, an unsized one for its length, or else the product of two sums of
// those. The loop reads each place before it writes it.
typedef struct {
    PlaceId place;
    const Linear *left, *right;
} Meaning;

typedef struct {
    const Meaning *meanings; // By UnknownId.
    VEC(Linear) claims;      // Each is to be at least 0.
    uint32_t checks_served;
} Precondition;

// The result is only a guess. The prover decides afterwards which checks it removes from the guarded copy of the loop.
Precondition guess_precondition(Optimiser *optimiser, InstanceId id, const InnerLoops *loops, const InnerLoop *loop);

bool precondition_can_be_tested(const Precondition *precondition, Target target);

// Begins the writer's block with a test that leads to `holds` only if every claim does.
void write_precondition(const Program *program, const Precondition *precondition, NirWriter writer, BlockId holds,
                        BlockId fails);

#endif
