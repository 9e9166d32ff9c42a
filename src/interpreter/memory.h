// The interpreted program's address space. The upper half of an address is an allocation's serial number, and the lower
// half an offset. A serial is not used again until all have been, so a pointer into memory that has ended does not
// reach what took its place.
#ifndef INTERPRETER_MEMORY_H
#define INTERPRETER_MEMORY_H

#include "diagnostics/source.h"
#include "interpreter/bytes.h"

typedef uint64_t Address;

typedef enum {
    MEMORY_LOCAL, // Its bytes belong to a frame.
    MEMORY_HEAP,
    MEMORY_STATIC,
    MEMORY_CONSTANT,
    MEMORY_CODE, // Has no bytes: it gives a function an address.
} MemoryKind;

typedef struct {
    uint32_t serial;
    MemoryKind kind;
    bool is_live, is_reached;
    uint32_t size;
    Bytes bytes;
    Span made, ended;
    uint32_t code; // For MEMORY_CODE, which function.
} Allocation;

typedef struct {
    Allocation *slots; // By serial, modulo the capacity. One that has ended stays until its slot is needed.
    uint32_t capacity, live_count, last_serial;
    uint64_t heap_bytes;
    uint32_t address_bytes; // The target's.
} Memory;

// Room for `size` undefined bytes. `free` of its `values` releases it.
Bytes bytes_create(size_t size);

// Whether one more allocation of this size can be given addresses.
bool memory_has_room(const Memory *memory, uint64_t size);

// Takes over `allocation.bytes`, unless they are a frame's. There must be room.
Address memory_add(Memory *memory, Allocation allocation);

// Null if the address is in no allocation, or in one that ended long ago. Valid until the next memory_add.
Allocation *memory_find(const Memory *memory, Address address);

void memory_end(Memory *memory, Allocation *allocation, Span where);

// The oldest block of the heap that no static leads to, or null.
const Allocation *memory_find_leak(Memory *memory, Arena *arena);

void memory_release(Memory *memory);

static inline uint32_t memory_offset_bits(const Memory *memory) {
    return memory->address_bytes * 8 / 2;
}

// The greatest offset, and the greatest serial.
static inline uint32_t memory_half_max(const Memory *memory) {
    return (uint32_t)((UINT64_C(1) << memory_offset_bits(memory)) - 1);
}

static inline uint32_t address_offset(const Memory *memory, Address address) {
    return (uint32_t)address & memory_half_max(memory);
}

static inline uint32_t address_serial(const Memory *memory, Address address) {
    return (uint32_t)(address >> memory_offset_bits(memory));
}

#endif
