// What makes the generated C a Linux module: its Kbuild file and its entry points. docs/linux.md is the manual.
#ifndef DRIVER_KERNELS_KBUILD_H
#define DRIVER_KERNELS_KBUILD_H

#include "driver/options.h"
#include "host/output.h"

// The options that concern Linux go together. False after reporting a usage error.
bool kbuild_check_options(const Options *options, Arena *arena);

// Adds the module's own unit to `units`, and then the Kbuild file that lists them all.
void kbuild_add_files(Arena *arena, const Options *options, OutputFiles *units);

#endif
