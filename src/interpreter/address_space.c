#include "interpreter/address_space.h"

#include "support/base.h"

#include <stdlib.h>
#include <string.h>

enum {
    MARGIN = 1 << 16, // Unused at both ends, so that nothing lies near null.
    LEAST_GUARD = 64,
    GREATEST_GUARD = 1 << 16,
    GREATEST_ALIGNMENT = 4096,
    FIRST_CAPACITY = 1024,
};

static AddressRange *first_above(const AddressSpace *space) {
    return space->ranges + space->capacity - space->above;
}

// A type's size is a multiple of its alignment, so an object is aligned as well as its size could ask for.
static uint64_t start_for(const AddressSpace *space, uint32_t size) {
    uint64_t alignment = LEAST_GUARD;
    while (alignment < size && alignment < GREATEST_ALIGNMENT)
        alignment *= 2;
    return ((space->cursor < MARGIN ? MARGIN : space->cursor) + alignment - 1) & ~(alignment - 1);
}

static uint64_t end_for(const AddressSpace *space, uint32_t size) {
    const uint32_t guard = size < LEAST_GUARD ? LEAST_GUARD : size < GREATEST_GUARD ? size : GREATEST_GUARD;
    return start_for(space, size) + size + guard;
}

// Takes the cursor past the next range, which is kept only if it is live.
static void pass_range(AddressSpace *space, RangeOwners owners) {
    const AddressRange range = *first_above(space);
    space->above--;
    if (owners.state_of(owners.context, range.serial) == RANGE_LIVE) {
        space->ranges[space->below++] = range;
        space->cursor = range.end;
    }
}

static void start_again(AddressSpace *space) {
    space->above = space->below;
    space->cursor = space->below = 0;
    if (space->above != 0)
        memmove(first_above(space), space->ranges, space->above * sizeof *space->ranges);
}

bool address_space_seek(AddressSpace *space, RangeOwners owners, uint32_t size) {
    for (int lap = 0; lap < 2; lap++, start_again(space)) {
        while (space->above != 0 && first_above(space)->start < end_for(space, size))
            pass_range(space, owners);
        if (end_for(space, size) <= UINT32_MAX - MARGIN)
            return true;
    }
    return false;
}

// Drops the ranges that nothing is known of any more, and grows the array unless that frees half of it.
static void make_room(AddressSpace *space, RangeOwners owners) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < space->below; i++)
        if (owners.state_of(owners.context, space->ranges[i].serial) != RANGE_FORGOTTEN)
            space->ranges[kept++] = space->ranges[i];
    space->below = kept;
    if (space->below + space->above < space->capacity / 2)
        return;
    const uint32_t old_capacity = space->capacity;
    space->capacity = old_capacity != 0 ? 2 * old_capacity : FIRST_CAPACITY;
    AddressRange *grown = realloc(space->ranges, space->capacity * sizeof *grown);
    if (!grown)
        out_of_memory();
    space->ranges = grown;
    memmove(first_above(space), grown + old_capacity - space->above, space->above * sizeof *grown);
}

uint32_t address_space_take(AddressSpace *space, RangeOwners owners, uint32_t size, uint32_t serial) {
    if (space->below + space->above == space->capacity)
        make_room(space, owners);
    const AddressRange range = {(uint32_t)start_for(space, size), (uint32_t)end_for(space, size), serial};
    space->ranges[space->below++] = range;
    space->cursor = range.end;
    space->highest = range.end > space->highest ? range.end : space->highest;
    return range.start;
}

uint32_t address_space_find(const AddressSpace *space, uint64_t address) {
    const bool is_below = address < space->cursor;
    uint32_t count = is_below ? space->below : space->above;
    if (count == 0)
        return 0;
    const AddressRange *range = is_below ? space->ranges : first_above(space);
    for (; count > 1; count -= count / 2)
        range += range[count / 2].start <= address ? count / 2 : 0;
    return range->start <= address && address < range->end ? range->serial : 0;
}

bool address_space_has_passed(const AddressSpace *space, uint64_t address) {
    return address >= MARGIN && address < space->highest;
}

void address_space_release(AddressSpace *space) {
    free(space->ranges);
}
