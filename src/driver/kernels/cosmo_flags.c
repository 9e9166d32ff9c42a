// The C compiler flags of CosmoOS. The kernel's `-Werror` is left out: a newer C compiler's warning about the user's
// own C should not stop a build.
#include "driver/kernels/cosmo_flags.h"

#include "support/text.h"

#define COMMON_FLAGS                                                                                         \
    "-fno-omit-frame-pointer -mgeneral-regs-only -fno-pic -fno-pie -fstack-protector-strong "                \
    "-DPERCPU_CANARY_OFFSET=24 -mstack-protector-guard-offset=24 "                                           \
    "-Wall -Wextra -Wshadow -Wvla -Wundef -Wpointer-arith -Wwrite-strings -Wstrict-prototypes "              \
    "-Wmissing-prototypes -Wmissing-declarations -Wimplicit-fallthrough -Wcast-qual -Wformat=2 -Wdate-time " \
    "-Wframe-larger-than=2048"

static const struct {
    const char *target, *flags;
} architectures[] = {
    [ARCH_X86_64] = {"x86_64-unknown-linux-gnu", "-mcmodel=kernel -mno-red-zone -DARCH_X86_64=1 "
                                                 "-mstack-protector-guard=tls -mstack-protector-guard-reg=gs"},
    [ARCH_AARCH64] = {"aarch64-unknown-none-elf",
                      "-march=armv8-a -mcmodel=small -mno-outline-atomics -mno-omit-leaf-frame-pointer -ffixed-x18 "
                      "-DARCH_AARCH64=1 -mstack-protector-guard=sysreg -mstack-protector-guard-reg=sp_el0"},
};

// `-DNAME`, `-DNAME=1`, or either with `-D` as an argument of its own.
static bool is_defined(const Options *options, const char *macro) {
    const size_t length = strlen(macro);
    FOR_EACH (const Word, flag, options->cflags) {
        const char *name = text_starts(*flag, "-D") ? *flag + 2 : *flag;
        if (strncmp(name, macro, length) == 0 && (name[length] == '=' || name[length] == '\0'))
            return true;
    }
    return false;
}

// The kernel's headers test these with `#if`, under `-Wundef`.
static void write_configuration(Buffer *out, const Options *options) {
    static const char *const switches[] = {"CONFIG_SELFTEST",      "CONFIG_LOCKDEP",     "CONFIG_CRASH_TEST",
                                           "CONFIG_COSMOFS_STOP",  "CONFIG_PERCPU_WARN", "CONFIG_HARNESS_BREAK",
                                           "CONFIG_SCHED_BALANCE", "CONFIG_SCHED_CHAOS", "CONFIG_MODULE_SIG_ENFORCE"};
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (!is_defined(options, switches[i]))
            buffer_format(out, " -D%s=0", switches[i]);
    if (!is_defined(options, "CONFIG_DEBUG"))
        buffer_format(out, " -DCONFIG_DEBUG=%d", options->debug);
}

const char *cosmo_compile_flags(Arena *arena, const Options *options, const char *cc) {
    Buffer flags = {.arena = arena};
    // A gcc is built for one target, and has no option to choose it.
    if (!strstr(path_name(cc), "gcc"))
        buffer_format(&flags, "--target=%s -nostdlibinc ", architectures[options->arch].target);
    buffer_format(&flags, COMMON_FLAGS " %s", architectures[options->arch].flags);
    if (options->debug)
        buffer_text(&flags, " -O1");
    if (options->module)
        buffer_text(&flags, " -DCOSMO_MODULE_BUILD=1");
    write_configuration(&flags, options);
    return buffer_string(&flags);
}
