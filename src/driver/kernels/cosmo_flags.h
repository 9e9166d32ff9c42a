// How CosmoOS compiles its kernel and its modules, which `--arch` asks for. docs/cosmoos.md lists the flags.
#ifndef DRIVER_KERNELS_COSMO_FLAGS_H
#define DRIVER_KERNELS_COSMO_FLAGS_H

#include "driver/options.h"

#define COSMO_CC "clang"
#define COSMO_LD "ld.lld"
#define COSMO_LD_FLAGS "--no-dynamic-linker -z noexecstack --build-id=none"

// With blanks between them. They follow those of the freestanding profile. `cc` is the C compiler's command.
const char *cosmo_compile_flags(Arena *arena, const Options *options, const char *cc);

#endif
