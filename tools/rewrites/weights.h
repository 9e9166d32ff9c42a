// Weighted choice, with weights that differ from seed to seed. A hole needs a few kinds of step to meet, and other
// kinds may hide it, so programs that each lean on a few kinds find more than an even mix does. This is "swarm
// testing".
#ifndef TOOLS_REWRITES_WEIGHTS_H
#define TOOLS_REWRITES_WEIGHTS_H

#include "../../tests/random.h"

// Each weight is left out, kept or tripled. The first is never left out, so their sum is not zero.
static inline void weights_vary(Random *random, unsigned *weights, const unsigned *usual, unsigned count) {
    static const unsigned FACTORS[] = {0, 0, 1, 1, 3};
    for (unsigned i = 0; i < count; i++)
        weights[i] = usual[i] * FACTORS[random_below(random, sizeof FACTORS / sizeof *FACTORS)];
    weights[0] += weights[0] == 0;
}

static inline unsigned weights_pick(Random *random, const unsigned *weights, unsigned count) {
    size_t sum = 0;
    for (unsigned i = 0; i < count; i++)
        sum += weights[i];
    size_t left = random_below(random, sum);
    unsigned picked = 0;
    for (; picked + 1 < count && left >= weights[picked]; picked++)
        left -= weights[picked];
    return picked;
}

#endif
