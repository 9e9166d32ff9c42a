// What would have to hold on entering a loop for its checks to pass (prover/preconditions.c).
#ifndef OPTIMISE_PRECONDITION_H
#define OPTIMISE_PRECONDITION_H

#include "optimise/loops.h"
#include "optimise/prover/linear.h"

typedef struct {
    // By UnknownId: an integer place, or an unsized one for its length. The loop reads each before it writes it.
    const PlaceId *places;
    VEC(Linear) claims; // Each is to be at least 0.
} Precondition;

// A guess: it is for the prover to say what a copy of the loop that tests it is spared.
Precondition guess_precondition(Optimiser *optimiser, InstanceId id, const InnerLoops *loops, const InnerLoop *loop);

#endif
