// The interpreted program's address space. An address is an allocation's serial number and an offset of 32 bits. A
// serial is not used again, so a pointer into memory that has ended can never reach what took its place.
#ifndef INTERPRETER_MEMORY_H
#define INTERPRETER_MEMORY_H

#include "diagnostics/source.h"
#include "interpreter/bytes.h"

typedef uint64_t Address;

enum { ADDRESS_BYTES = 8, OFFSET_BITS = 32 };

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
} Memory;

// Room for `size` undefined bytes. `free` of its `values` releases it.
Bytes bytes_create(size_t size);

// Takes over `allocation.bytes`, unless they are a frame's.
Address memory_add(Memory *memory, Allocation allocation);

// Null if the address is in no allocation, or in one that ended long ago. Valid until the next memory_add.
Allocation *memory_find(const Memory *memory, Address address);

void memory_end(Memory *memory, Allocation *allocation, Span where);

// The oldest block of the heap that no static leads to, or null.
const Allocation *memory_find_leak(Memory *memory, Arena *arena);

void memory_release(Memory *memory);

static inline uint32_t address_offset(Address address) {
    return (uint32_t)address;
}

static inline uint32_t address_serial(Address address) {
    return (uint32_t)(address >> OFFSET_BITS);
}

#endif
