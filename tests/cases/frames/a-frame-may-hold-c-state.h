#include <stdint.h>

struct counter {
    _Alignas(32) uint64_t parts[40];
};

static inline uint64_t counter_add(struct counter *c, uint64_t amount) {
    return c->parts[39] += amount;
}
