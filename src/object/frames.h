// The functions of an object, each with the stack that its own instructions take and the calls that they make.
#ifndef OBJECT_FRAMES_H
#define OBJECT_FRAMES_H

#include "object/figures.h"
#include "object/listing.h"

typedef struct {
    uint32_t callee;
    bool is_tail;
    uint64_t held; // Of the caller's frame, during a tail call.
} FrameCall;

typedef struct {
    const char *name;
    const Figure *figure; // Null if the `.su` file lacks it.
    bool has_code;        // False for padding, and for the compiler's thunks and preambles.
    bool is_nameless;     // No symbol covers it, as with a weak function that `ld -r` has overridden.
    uint64_t bytes;       // With the return address.
    uint64_t largest_reservation;
    bool is_dynamic;
    bool calls_out;                  // Through a pointer that is known to lead out of the object.
    const Instruction *red_zone_use; // The first, or null.
    const char *unknown_call;        // Why a callee is unknown, to follow the name; or null.
    const char *float_use;           // In traced code, the first, to follow the name; or null.
    VEC(FrameCall) calls;
} Frame;

// What may run on top of an image's deepest call.
typedef struct {
    VEC(uint32_t) handlers; // One for each vector, so a function may be there several times.
    uint64_t pushed_bytes;  // By the processor, for each.
    bool may_reenter;       // A handler may interrupt itself, as on RISC-V, where one takes every trap.
    uint32_t enabler;       // There, a function that may enable interrupts while a handler runs; or zero.
} Interrupts;

typedef struct {
    VEC(Frame) list; // The first is unused, and so is that of a cold part: neither has code.
    bool *is_called; // For each undefined symbol.
    uint32_t entry;  // Of an image, or zero.
    Interrupts interrupts;
} Frames;

// Marks the figures that belong to a function as used.
Frames frames_measure(Arena *arena, const Listing *listing, Figures *figures);

#endif
