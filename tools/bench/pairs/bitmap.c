#include "../common.h"

static bool is_set(const uint64_t *map, size_t bit) {
    return (map[bit / 64] >> bit % 64 & 1) != 0;
}

static size_t allocate(uint64_t *map, size_t words, size_t start, size_t wanted) {
    size_t run = 0;
    for (size_t bit = start; bit < words * 64; bit++) {
        run = is_set(map, bit) ? 0 : run + 1;
        if (run == wanted) {
            for (size_t taken = bit + 1 - wanted; taken < bit + 1; taken++)
                map[taken / 64] |= (uint64_t)1 << taken % 64;
            return bit + 1 - wanted;
        }
    }
    return 9999;
}

static uint64_t work(uint64_t *random, size_t one) {
    uint64_t map[64] = {0}, sum = 0;
    const size_t words = 64 / one;
    for (int round = 0; round < 400000; round++) {
        const size_t choice = random_next(random);
        sum = mix(sum, allocate(map, words, choice % 2048, 1 + choice / 2048 % 3));
        for (int freed = 0; freed < 4; freed++) {
            const size_t bit = random_next(random) % 4096;
            map[bit / 64] &= ~((uint64_t)1 << bit % 64);
        }
    }
    return sum;
}
