// What every pair's unchecked half shares: the twin of common.cee.
#ifndef BENCH_COMMON_H
#define BENCH_COMMON_H

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

static inline uint32_t random_next(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

static inline void random_fill(uint64_t *state, uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)random_next(state);
}

static inline uint64_t mix(uint64_t sum, uint64_t value) {
    return ((sum << 5 | sum >> 59) ^ value) * 0x100000001B3U;
}

// `one` is 1. Gives a checksum.
static uint64_t work(uint64_t *random, size_t one);

int main(int argc, char **argv) {
    (void)argv;
    uint64_t random = (uint64_t)argc;
    return printf("%" PRIu64 "\n", work(&random, (size_t)argc)) < 0;
}

#endif
