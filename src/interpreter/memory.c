#include "interpreter/memory.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 1024 };

static void *zeroed(size_t count, size_t size) {
    void *block = calloc(count != 0 ? count : 1, size);
    if (!block)
        out_of_memory();
    return block;
}

Bytes bytes_create(size_t size) {
    uint8_t *block = zeroed(size, 2);
    return (Bytes){block, (bool *)(block + size)};
}

static Allocation *slot_of(const Memory *memory, uint32_t serial) {
    return &memory->slots[serial & (memory->capacity - 1)];
}

// Serials that have different slots in a table have different ones in a table of twice the size.
static void grow(Memory *memory) {
    const Memory old = *memory;
    memory->capacity = old.capacity != 0 ? 2 * old.capacity : FIRST_CAPACITY;
    memory->slots = zeroed(memory->capacity, sizeof *memory->slots);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].serial != 0)
            *slot_of(memory, old.slots[i].serial) = old.slots[i];
    free(old.slots);
}

static Allocation *allocation_numbered(const Memory *memory, uint32_t serial) {
    return serial != 0 && memory->slots && slot_of(memory, serial)->serial == serial ? slot_of(memory, serial) : NULL;
}

static RangeState state_of_range(const void *memory, uint32_t serial) {
    const Allocation *allocation = allocation_numbered(memory, serial);
    return !allocation ? RANGE_FORGOTTEN : allocation->is_live ? RANGE_LIVE : RANGE_ENDED;
}

static bool has_wide_addresses(const Memory *memory) {
    return memory->address_bytes == sizeof(Address);
}

bool memory_has_room(Memory *memory, uint64_t size) {
    return size <= UINT32_MAX &&
           (has_wide_addresses(memory) ||
            address_space_seek(&memory->space, (RangeOwners){state_of_range, memory}, (uint32_t)size));
}

Address memory_add(Memory *memory, Allocation allocation) {
    if (!memory_has_room(memory, allocation.size))
        out_of_memory();
    if (memory->live_count >= memory->capacity / 2)
        grow(memory);
    do
        allocation.serial = ++memory->last_serial;
    while (allocation.serial == 0 || slot_of(memory, allocation.serial)->is_live);
    const Address address = has_wide_addresses(memory)
                                ? (Address)allocation.serial << 32
                                : address_space_take(&memory->space, (RangeOwners){state_of_range, memory},
                                                     allocation.size, allocation.serial);
    allocation.start = (uint32_t)address;
    allocation.is_live = true;
    *slot_of(memory, allocation.serial) = allocation;
    memory->live_count++;
    memory->heap_bytes += allocation.kind == MEMORY_HEAP ? allocation.size : 0;
    return address;
}

Allocation *memory_find(const Memory *memory, Address address) {
    return allocation_numbered(memory, has_wide_addresses(memory) ? (uint32_t)(address >> 32)
                                                                  : address_space_find(&memory->space, address));
}

bool memory_was_in_use(const Memory *memory, Address address) {
    return has_wide_addresses(memory) ? address >> 32 != 0 && address >> 32 <= memory->last_serial
                                      : address_space_has_passed(&memory->space, address);
}

void memory_end(Memory *memory, Allocation *allocation, Span where) {
    if (allocation->kind != MEMORY_LOCAL)
        free(allocation->bytes.values);
    allocation->bytes = (Bytes){0};
    allocation->is_live = false;
    allocation->ended = where;
    memory->live_count--;
    memory->heap_bytes -= allocation->kind == MEMORY_HEAP ? allocation->size : 0;
}

// Any aligned word may be a pointer.
static void mark_what_statics_reach(Memory *memory, Arena *arena) {
    VEC(const Allocation *) pending = {0};
    for (uint32_t i = 0; i < memory->capacity; i++)
        if (memory->slots[i].is_live && memory->slots[i].kind == MEMORY_STATIC)
            VEC_PUSH(arena, &pending, &memory->slots[i]);
    while (pending.count != 0) {
        const Allocation *holder = VEC_POP(&pending);
        for (uint32_t at = 0; at + memory->address_bytes <= holder->size; at += memory->address_bytes) {
            const Bytes word = bytes_after(holder->bytes, at);
            Allocation *held = word.is_defined[0] ? memory_find(memory, bytes_load(word, memory->address_bytes)) : NULL;
            if (held && held->is_live && held->kind == MEMORY_HEAP && !held->is_reached) {
                held->is_reached = true;
                VEC_PUSH(arena, &pending, held);
            }
        }
    }
}

const Allocation *memory_find_leak(Memory *memory, Arena *arena) {
    mark_what_statics_reach(memory, arena);
    const Allocation *oldest = NULL;
    for (uint32_t i = 0; i < memory->capacity; i++) {
        const Allocation *block = &memory->slots[i];
        if (block->is_live && block->kind == MEMORY_HEAP && !block->is_reached &&
            (!oldest || block->serial < oldest->serial))
            oldest = block;
    }
    return oldest;
}

void memory_release(Memory *memory) {
    for (uint32_t i = 0; i < memory->capacity; i++)
        if (memory->slots[i].is_live)
            memory_end(memory, &memory->slots[i], (Span){0});
    free(memory->slots);
    address_space_release(&memory->space);
}
