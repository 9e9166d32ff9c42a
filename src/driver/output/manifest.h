// What a build leaves in a folder is listed in a hidden file there, its manifest. The program's next build reads that
// to remove what is no longer generated, which would otherwise still be compiled, included or linked.
#ifndef DRIVER_OUTPUT_MANIFEST_H
#define DRIVER_OUTPUT_MANIFEST_H

#include "driver/compile.h"
#include "driver/output/outputs.h"

// Adds the manifest of `files` to `outputs`, and the obsolete files too. The paths of `files` are relative to `folder`.
// `product` is the name of the object or library that they go with, and null for a folder of C.
void manifest_update(Outputs *outputs, const Compilation *compilation, const char *folder, const char *product,
                     const OutputFiles *files);

#endif
