// Where the C compiler finds a kernel's headers: in a source tree, or in the bundled ones, which describe the model.
#ifndef DRIVER_KERNELS_HEADERS_H
#define DRIVER_KERNELS_HEADERS_H

#include "backend/backend.h"
#include "driver/options.h"

// `--kernel-src` and `--kernel-model`, for a kernel that takes them, go with the other options. False after reporting a
// usage error.
bool kernel_headers_check_options(const Options *options, Arena *arena);

// Whether the C compiler is run, and has the bundled headers to fall back on. They are then written to a folder
// with the kernel's name, beside the generated files.
bool kernel_headers_are_fallback(const Options *options);

// Appends the C compiler's flags. `folder` holds the generated files.
void kernel_headers_add_flags(Arena *arena, const Options *options, const char *folder, Words *flags);

// False after reporting that the C depends on the layout of a type of which the bundled headers have only the model's.
bool kernel_headers_check_layouts(const SourceMap *sources, const Options *options, const CLayouts *layouts);

#endif
