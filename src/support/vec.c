// Geometric growth for VEC.
#include "support/vec.h"

enum { FIRST_CAPACITY = 8 };

void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t wanted, size_t size) {
    if (wanted > UINT32_MAX / 2)
        out_of_memory();
    uint32_t grown = *capacity ? *capacity * 2 : FIRST_CAPACITY;
    if (grown < wanted)
        grown = (uint32_t)wanted;
    const uint32_t old_capacity = *capacity;
    *capacity = grown;
    return arena_grow(arena, items, old_capacity, grown, size);
}
