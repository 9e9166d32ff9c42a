// A hash map from 64-bit keys to non-zero 32-bit values, in an arena. It cannot be iterated, so hash order never
// reaches the output. A zeroed Map is empty.
#ifndef SUPPORT_MAP_H
#define SUPPORT_MAP_H

#include "support/arena.h"

typedef struct {
    uint64_t key;
    uint32_t value;
} MapSlot;

typedef struct {
    MapSlot *slots;
    uint32_t count, capacity;
} Map;

// Zero when the key is absent.
uint32_t map_get(const Map *map, uint64_t key);
void map_put(Arena *arena, Map *map, uint64_t key, uint32_t value);

static inline uint64_t map_pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

// The same for the same text in every run, so it may reach the output.
uint32_t hash_text(const char *text);

#endif
