// What the operands of a command that reads CeeSafe stand for: loose files, or a package (docs/command-line.md).
#ifndef DRIVER_OPERANDS_H
#define DRIVER_OPERANDS_H

#include "driver/options.h"

// Replaces `options->sources` by the files that they stand for. For a package, also completes the options from its
// manifest. False after reporting a fault of usage; after showing one in a manifest, `end` has a status.
bool operands_resolve(Options *options, Arena *arena, ChildEnd *end);

#endif
