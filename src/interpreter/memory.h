// The interpreted program's memory. Each allocation has a serial number, which is not used again until all have been,
// so a pointer into memory that has ended does not reach what took its place. A 64-bit address is the serial and an
// offset, 32 bits each. A 32-bit address is looked up in an AddressSpace.
#ifndef INTERPRETER_MEMORY_H
#define INTERPRETER_MEMORY_H

#include "diagnostics/source.h"
#include "interpreter/address_space.h"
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
    uint32_t start, size; // `start` is the lower 32 bits of its address.
    Bytes bytes;
    Span made, ended;
    uint32_t code; // For MEMORY_CODE, which function.
} Allocation;

typedef struct {
    Allocation *slots; // By serial, modulo the capacity. One that has ended stays until its slot is needed.
    uint32_t capacity, live_count, last_serial;
    uint64_t heap_bytes;
    uint32_t address_bytes; // The target's.
    AddressSpace space;     // If those are 4.
} Memory;

// Room for `size` undefined bytes. `free` of its `values` releases it.
Bytes bytes_create(size_t size);

// Whether one more allocation of this size can be given addresses.
bool memory_has_room(Memory *memory, uint64_t size);

// Takes over `allocation.bytes`, unless they are a frame's.
Address memory_add(Memory *memory, Allocation allocation);

// Null if the address is in no allocation, or in one that ended long ago. Valid until the next memory_add.
Allocation *memory_find(const Memory *memory, Address address);

// Whether an allocation may have had this address, where memory_find no longer knows of one.
bool memory_was_in_use(const Memory *memory, Address address);

void memory_end(Memory *memory, Allocation *allocation, Span where);

// The oldest block of the heap that no static leads to, or null.
const Allocation *memory_find_leak(Memory *memory, Arena *arena);

void memory_release(Memory *memory);

// From the start of the allocation that memory_find gave for the address.
static inline uint32_t allocation_offset(const Allocation *allocation, Address address) {
    return (uint32_t)address - allocation->start;
}

#endif
