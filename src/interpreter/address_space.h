// Hands out the addresses of a 32-bit target, which are too few to carry an allocation's serial number.
//
// A cursor goes round the address space, and each allocation gets the next range that is free, so an address is used
// again as late as can be. A range ends in a guard that belongs to no object. The ranges are kept in order of address,
// in two stacks that meet at the cursor: adding one is a push, and finding one is a binary search.
#ifndef INTERPRETER_ADDRESS_SPACE_H
#define INTERPRETER_ADDRESS_SPACE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t start, end;
    uint32_t serial;
} AddressRange;

typedef struct {
    AddressRange *ranges; // Those below the cursor are at the array's start, and those above it at its end.
    uint32_t below, above, capacity;
    uint32_t cursor, highest; // `highest` is the furthest that the cursor has been.
} AddressSpace;

// What has become of the allocation that a range was given to.
typedef enum { RANGE_LIVE, RANGE_ENDED, RANGE_FORGOTTEN } RangeState;
typedef struct {
    RangeState (*state_of)(const void *context, uint32_t serial);
    const void *context;
} RangeOwners;

// Moves the cursor to where an object of this size fits. False if there is no such place.
bool address_space_seek(AddressSpace *space, RangeOwners owners, uint32_t size);

// Gives the object's address. Follows a successful address_space_seek for that size.
uint32_t address_space_take(AddressSpace *space, RangeOwners owners, uint32_t size, uint32_t serial);

// The serial of the range that holds the address, or 0.
uint32_t address_space_find(const AddressSpace *space, uint64_t address);

bool address_space_has_passed(const AddressSpace *space, uint64_t address);

void address_space_release(AddressSpace *space);

#endif
