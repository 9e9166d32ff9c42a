// The other processors that tests run hosted programs on, with Debian's cross compilers and qemu-user.
#ifndef RUNNER_MACHINES_H
#define RUNNER_MACHINES_H

#include <stddef.h>
#include <string.h>

typedef struct {
    const char *arch, *cc;
    const char *emulator; // Null for x86, which an x86-64 host runs itself. Programs are linked statically.
} TestMachine;

// Null if there is none for that value of `--arch`.
static inline const TestMachine *test_machine_named(const char *arch) {
    static const TestMachine machines[] = {
#ifdef __x86_64__
        {"x86", "i686-linux-gnu-gcc", NULL},
#else
        {"x86", "i686-linux-gnu-gcc", "qemu-i386"},
#endif
        {"armv7", "arm-linux-gnueabihf-gcc", "qemu-arm"},
        {"riscv64", "riscv64-linux-gnu-gcc", "qemu-riscv64"},
    };
    for (size_t i = 0; i < sizeof machines / sizeof *machines; i++)
        if (strcmp(machines[i].arch, arch) == 0)
            return &machines[i];
    return NULL;
}

#endif
