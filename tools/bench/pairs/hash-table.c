#include "../common.h"

typedef struct {
    uint32_t hash, count;
} Slot;

static uint32_t hash_of(const uint8_t *name, size_t length) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ name[i]) * 16777619U;
    return hash;
}

static uint32_t count(Slot *table, size_t slots, uint32_t hash) {
    const size_t mask = slots - 1;
    size_t at = hash & mask;
    while (table[at].count != 0 && table[at].hash != hash)
        at = (at + 1) & mask;
    table[at].hash = hash;
    return ++table[at].count;
}

static uint64_t work(uint64_t *random, size_t one) {
    uint8_t names[4200];
    Slot table[8192] = {0};
    const size_t slots = 8192 / one;
    random_fill(random, names, sizeof names);
    uint64_t sum = 0;
    for (int round = 0; round < 6000000; round++) {
        const size_t start = random_next(random) & 4095;
        sum = mix(sum, count(table, slots, hash_of(names + start, 8 + start % 16)));
    }
    return sum;
}
