// The files that a command writes.
#ifndef DRIVER_OUTPUTS_H
#define DRIVER_OUTPUTS_H

#include "diagnostics/source.h"
#include "host/output.h"

void outputs_add(Arena *arena, OutputFiles *files, const char *path, const Buffer *text);
bool outputs_have(const OutputFiles *files, const char *path);

// Adds `text` as the new contents of `file`, unless it has them already. Gives whether it did.
bool outputs_add_rewritten(OutputFiles *files, const SourceFile *file, const Buffer *text);

// All of them, or none. False after reporting why not.
bool outputs_write(Arena *arena, const OutputFiles *files);

// The same, for a caller that holds interrupts already.
bool outputs_write_held(Arena *arena, const OutputFiles *files);

#endif
