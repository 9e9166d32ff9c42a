/* A header whose builds differ. What one lacks is not declared, and not defined anywhere. */
#ifndef BUILDS_H
#define BUILDS_H

#include <stdbool.h>
#include <stdint.h>

struct trail {
    uint32_t length;
#if defined(TRACE) && TRACE
    uint32_t marks[4];
#endif
};

struct lock {
    uint32_t owner;
#if defined(STATS) && STATS
    bool is_hot;
    uint32_t taken;
    struct trail trail;
#endif
};

struct hooks {
    uint32_t (*probe)(void);
};

#if defined(STATS) && STATS
static const uint32_t stats_limit = 3;
#else
static inline uint32_t without_stats(void) {
    return 77;
}
#endif

#endif
