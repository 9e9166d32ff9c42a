#include "driver/toolchain/cross.h"

#include "driver/report.h"
#include "support/text.h"

typedef struct {
    const char *hosted, *bare; // Clang's triples. There is no hosted one for a microcontroller.
    const char *flags, *bare_flags;
} Machine;

// x87 arithmetic has excess precision. An interrupt overwrites x86-64's red zone, and AArch64's outlined atomics are
// calls into libgcc. RISC-V's default code model cannot reach memory above 2 GiB, which is where boards have theirs.
// GCC's jump tables for a Cortex-M0 are calls too.
static const Machine machines[ARCH_COUNT] = {
    [ARCH_X86_64] = {"x86_64-linux-gnu", "x86_64-none-elf", "", "-mno-red-zone"},
    [ARCH_AARCH64] = {"aarch64-linux-gnu", "aarch64-none-elf", "", "-mno-outline-atomics"},
    [ARCH_RISCV64] = {"riscv64-linux-gnu", "riscv64-none-elf", "-march=rv64gc -mabi=lp64d", "-mcmodel=medany"},
    [ARCH_X86] = {"i686-linux-gnu", "i686-none-elf", "-m32 -msse2 -mfpmath=sse", ""},
    [ARCH_ARMV7] = {"arm-linux-gnueabihf", "arm-none-eabihf", "-march=armv7-a+fp", ""},
    [ARCH_RISCV32] = {NULL, "riscv32-none-elf", "-march=rv32imac -mabi=ilp32", ""},
    [ARCH_CORTEX_M0] = {NULL, "thumbv6m-none-eabi", "-mcpu=cortex-m0 -mthumb -mfloat-abi=soft", "-fno-jump-tables"},
    [ARCH_CORTEX_M3] = {NULL, "thumbv7m-none-eabi", "-mcpu=cortex-m3 -mthumb -mfloat-abi=soft", ""},
    [ARCH_CORTEX_M4] = {NULL, "thumbv7em-none-eabi", "-mcpu=cortex-m4 -mthumb -mfloat-abi=soft", ""},
};

bool cross_is_needed(const Options *options) {
    return options->arch != ARCH_UNNAMED && options->arch != arch_of_host();
}

bool cross_is_plain_clang(const Words *cc) {
    FOR_EACH (const Word, word, *cc)
        if (text_starts(path_name(*word), "clang"))
            return true;
    return false;
}

static void write_bare_clang_flags(Buffer *out, Target target) {
    if (target.arch == ARCH_RISCV32 || target.arch == ARCH_RISCV64)
        buffer_text(out, "-mno-relax "); // LLD relaxes only from version 15.
    if (strstr(machines[target.arch].bare, "eabi"))
        buffer_text(out, "-meabi gnu "); // `memcpy`, not `__aeabi_memcpy4` and its kin.
    // These passes divide to count a loop's rounds. A later `-O2` would undo `-fno-vectorize`.
    if (target.quotient_bits < 64)
        buffer_text(out, "-mllvm -replexitval=never -mllvm -force-vector-width=1 -mllvm -force-vector-interleave=1 ");
}

const char *cross_flags(Arena *arena, const Options *options, const Words *cc) {
    const Machine *machine = &machines[options->arch];
    const bool is_bare = options_runtime_profile(options) == PROFILE_FREESTANDING;
    Buffer flags = {.arena = arena};
    if (cross_is_needed(options) && cross_is_plain_clang(cc)) {
        buffer_format(&flags, "--target=%s ", is_bare ? machine->bare : machine->hosted);
        if (is_bare)
            write_bare_clang_flags(&flags, target_of(options->arch));
    }
    buffer_format(&flags, "%s %s", machine->flags, is_bare ? machine->bare_flags : "");
    return buffer_string(&flags);
}

bool cross_check_options(const Options *options, Arena *arena) {
    const bool compiles_hosted_c =
        options_generate_c(options) && !options->interpret && options_runtime_profile(options) == PROFILE_HOSTED;
    if (options->arch == ARCH_UNNAMED || machines[options->arch].hosted || !compiles_hosted_c)
        return true;
    return driver_fail(arena, "'--arch %s' has no hosted runtime; add '%s'", target_of(options->arch).name,
                       options->command == COMMAND_BUILD ? "--profile freestanding" : "--interp");
}
