// How CosmoOS compiles its kernel and its modules, which `--arch` asks for. docs/cosmoos.md lists the flags.
#ifndef DRIVER_KERNELS_COSMO_FLAGS_H
#define DRIVER_KERNELS_COSMO_FLAGS_H

#include "driver/options.h"

// See KernelToolchain.
const char *cosmo_compile_flags(Arena *arena, const Options *options, const char *cc);

#endif
