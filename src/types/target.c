#include "types/target.h"

#include <string.h>

// Arch, name, bits of a pointer, greatest alignment, bits of a length, and bits of an atomic, a quotient
// and a shift.
static const Target targets[ARCH_COUNT] = {
    [ARCH_UNNAMED] = {ARCH_UNNAMED, "", 64, 8, 48, 64, 64, 64},
    [ARCH_X86_64] = {ARCH_X86_64, "x86_64", 64, 8, 48, 64, 64, 64},
    [ARCH_AARCH64] = {ARCH_AARCH64, "aarch64", 64, 8, 48, 64, 64, 64},
    [ARCH_RISCV64] = {ARCH_RISCV64, "riscv64", 64, 8, 48, 64, 64, 64},
    [ARCH_X86] = {ARCH_X86, "x86", 32, 4, 31, 64, 32, 32},
    [ARCH_ARMV7] = {ARCH_ARMV7, "armv7", 32, 8, 31, 64, 0, 32},
    [ARCH_RISCV32] = {ARCH_RISCV32, "riscv32", 32, 8, 31, 32, 32, 32},
    [ARCH_CORTEX_M0] = {ARCH_CORTEX_M0, "cortex-m0", 32, 8, 31, 0, 0, 32},
    [ARCH_CORTEX_M3] = {ARCH_CORTEX_M3, "cortex-m3", 32, 8, 31, 32, 32, 32},
    [ARCH_CORTEX_M4] = {ARCH_CORTEX_M4, "cortex-m4", 32, 8, 31, 32, 32, 32},
};

Target target_of(Arch arch) {
    return targets[arch];
}

Arch arch_named(const char *name) {
    for (Arch arch = ARCH_X86_64; arch < ARCH_COUNT; arch++)
        if (strcmp(name, targets[arch].name) == 0)
            return arch;
    return strcmp(name, "arm64") == 0 ? ARCH_AARCH64 : ARCH_UNNAMED;
}

Arch arch_of_host(void) {
#if defined(__x86_64__)
    return ARCH_X86_64;
#elif defined(__aarch64__)
    return ARCH_AARCH64;
#elif defined(__riscv) && __riscv_xlen == 64
    return ARCH_RISCV64;
#else
    return ARCH_UNNAMED;
#endif
}
