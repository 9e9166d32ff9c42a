// What makes the generated C a CosmoOS module: its metadata and its panic hook. docs/cosmoos.md is the manual.
#ifndef DRIVER_KERNELS_COSMO_MODULE_H
#define DRIVER_KERNELS_COSMO_MODULE_H

#include "driver/options.h"

// The options that concern such a module go together. False after reporting a usage error.
bool cosmo_module_check_options(const Options *options, Arena *arena);

// The module's own C file.
void cosmo_module_write_unit(Buffer *out, const Options *options);

#endif
