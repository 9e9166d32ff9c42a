// Running the C compiler, the linker and the archiver.
#ifndef DRIVER_TOOLCHAIN_TOOLCHAIN_H
#define DRIVER_TOOLCHAIN_TOOLCHAIN_H

#include "driver/options.h"

typedef struct {
    Arena *arena;
    const Options *options;
    const HeldInterrupts *held;
    const char *folder; // Temporary. It holds the generated files, and gets everything that the tools write.
    bool uses_threads, uses_math;
    const char *target_flags; // Set by toolchain_find_target.
} Toolchain;

// Comes before anything is compiled. False after reporting a failure.
bool toolchain_find_target(Toolchain *toolchain);

// Makes what `--emit` asks for from these C files, and gives its path. Null after reporting a failure.
const char *toolchain_build(const Toolchain *toolchain, const Words *c_files);

// Appends the user's files that compiling these reads: no generated or system header. False after reporting a failure.
bool toolchain_list_inputs(const Toolchain *toolchain, const Words *c_files, Words *inputs);

// After toolchain_build has made an object: appends what the C compiler said of its functions' stack usage.
void toolchain_gather_figures(const Toolchain *toolchain, const Words *c_files, Buffer *figures);

// The words of a tool's command, as the user gave it.
Words toolchain_command(const Toolchain *toolchain, const char *command);

#endif
