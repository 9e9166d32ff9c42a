// What the compiler assumes of the machine that a program is compiled for. Every stage asks `Program.target`, or the
// types that were made from it, and holds no width of its own. On every target a byte has 8 bits, integers are
// little-endian, and C's `int` has 32 bits.
#ifndef TYPES_TARGET_H
#define TYPES_TARGET_H

#include <stdint.h>

typedef struct {
    uint8_t pointer_bits;     // Also of `usize`, `isize` and C's `long`.
    uint8_t max_scalar_align; // A scalar is aligned to its size, or to this many bytes if that is less.
    uint8_t length_bits; // An array has fewer than 2^length_bits elements, and so has a view of elements with a size.
} Target;

// x86-64 and AArch64, which is what ceesafe/rt.h assumes unless a unit tells it otherwise.
#define TARGET_LP64 ((Target){.pointer_bits = 64, .max_scalar_align = 8, .length_bits = 48})

static inline uint32_t target_pointer_bytes(Target target) {
    return target.pointer_bits / 8U;
}

static inline uint64_t target_usize_max(Target target) {
    return UINT64_MAX >> (64 - target.pointer_bits);
}

// Also the size in bytes that no object exceeds.
static inline uint64_t target_isize_max(Target target) {
    return target_usize_max(target) >> 1;
}

static inline uint64_t target_max_length(Target target) {
    return (UINT64_C(1) << target.length_bits) - 1;
}

#endif
