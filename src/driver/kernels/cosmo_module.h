// What makes the generated C a CosmoOS module: its metadata and its panic hook. docs/cosmoos.md is the manual.
#ifndef DRIVER_KERNELS_COSMO_MODULE_H
#define DRIVER_KERNELS_COSMO_MODULE_H

#include "driver/options.h"
#include "host/output.h"

// The options that concern such a module go together. False after reporting a usage error.
bool cosmo_module_check_options(const Options *options, Arena *arena);

// Appends the module's own C file.
void cosmo_module_add_files(Arena *arena, const Options *options, const char *description, OutputFiles *units);

#endif
