// Open addressing with linear probing, at most half full. A slot is free while its value is zero.
#include "support/map.h"

#include <string.h>

enum { FIRST_CAPACITY = 32 };

static inline MapSlot *find_slot(const Map *map, uint64_t key) {
    const uint32_t mask = map->capacity - 1;
    const uint64_t mixed = (key ^ key >> 29) * UINT64_C(0x9E3779B97F4A7C15);
    uint32_t at = (uint32_t)(mixed >> 32) & mask;
    while (map->slots[at].value != 0 && map->slots[at].key != key)
        at = (at + 1) & mask;
    return &map->slots[at];
}

static NOINLINE void grow(Arena *arena, Map *map) {
    if (map->capacity > UINT32_MAX / 2)
        out_of_memory();
    const Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    // A fresh page that is read before it is written faults twice, so the table is cleared here and not by calloc.
    map->slots = memset(arena_grow(arena, NULL, 0, map->capacity, sizeof(MapSlot)), 0, map->capacity * sizeof(MapSlot));
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value != 0)
            *find_slot(map, old.slots[i].key) = old.slots[i];
}

uint32_t map_get(const Map *map, uint64_t key) {
    return map->capacity ? find_slot(map, key)->value : 0;
}

void map_put(Arena *arena, Map *map, uint64_t key, uint32_t value) {
    INVARIANT(value != 0);
    if (map->count >= map->capacity / 2)
        grow(arena, map);
    MapSlot *slot = find_slot(map, key);
    map->count += slot->value == 0;
    *slot = (MapSlot){key, value};
}

// FNV-1a.
uint32_t hash_text(const char *text) {
    uint32_t hash = 0x811C9DC5U;
    for (const char *c = text; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 0x01000193U;
    return hash;
}
