#include "../common.h"

typedef struct {
    uint64_t start, size;
} Region;

static size_t find(const Region *regions, size_t count, uint64_t address) {
    size_t low = 0, high = count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (address < regions[middle].start)
            high = middle;
        else if (address - regions[middle].start >= regions[middle].size)
            low = middle + 1;
        else
            return middle;
    }
    return 9999;
}

static uint64_t work(uint64_t *random, size_t one) {
    Region regions[1000] = {0};
    const size_t count = 1000 / one;
    for (size_t i = 0; i < count; i++)
        regions[i] = (Region){i * 4096, random_next(random) & 4095};
    uint64_t sum = 0;
    for (int round = 0; round < 3000000; round++)
        sum = mix(sum, find(regions, count, random_next(random) & 0x3FFFFF));
    return sum;
}
