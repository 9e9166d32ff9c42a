// What the compiler assumes of the machine that a program is compiled for. Every stage asks `Program.target`, or the
// types that were made from it, and holds no width of its own. On every target a byte has 8 bits, integers are
// little-endian, and C's `int` has 32 bits.
#ifndef TYPES_TARGET_H
#define TYPES_TARGET_H

#include <stdbool.h>
#include <stdint.h>

// The processors that `--arch` names.
typedef enum {
    ARCH_UNNAMED, // Any with 64 bits: one C text serves them all.
    ARCH_X86_64,
    ARCH_AARCH64,
    ARCH_RISCV64,
    ARCH_X86,
    ARCH_ARMV7,
    ARCH_RISCV32,
    ARCH_CORTEX_M0,
    ARCH_CORTEX_M3,
    ARCH_CORTEX_M4,
    ARCH_COUNT
} Arch;

typedef struct {
    Arch arch;
    const char *name;         // As `--arch` takes it.
    uint8_t pointer_bits;     // Also of `usize`, `isize` and C's `long`.
    uint8_t max_scalar_align; // A scalar is aligned to its size, or to this many bytes if that is less.
    uint8_t length_bits; // An array has fewer than 2^length_bits elements, and so has a view of elements with a size.
    uint8_t atomic_bits; // The widest atomic that instructions can read, change and write. 0 if they cannot.
    // The widest integers that C divides, and shifts by a variable, without a call of its compiler's library.
    uint8_t quotient_bits, shift_bits;
} Target;

Target target_of(Arch arch);

// ARCH_UNNAMED if no processor has that name.
Arch arch_named(const char *name);

// The processor that the compiler itself runs on, or ARCH_UNNAMED if `--arch` has no name for it.
Arch arch_of_host(void);

// What ceesafe/rt.h assumes unless a unit tells it otherwise.
#define TARGET_LP64 target_of(ARCH_UNNAMED)

// Whether some atomic operation is an error on it.
static inline bool target_lacks_atomics(Target target) {
    return target.atomic_bits < 64;
}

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
