// Seeded numbers (SplitMix64), the same on every machine.
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_bits(Random *random) {
    uint64_t bits = random->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

static inline size_t random_below(Random *random, size_t bound) {
    assert(bound != 0);
    return random_bits(random) % bound;
}

#endif
