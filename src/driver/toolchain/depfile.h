// Dependency files in make's syntax: reading the C compiler's, and writing the one that `--depfile` asks for.
#ifndef DRIVER_TOOLCHAIN_DEPFILE_H
#define DRIVER_TOOLCHAIN_DEPFILE_H

#include "host/process.h"

// Appends the prerequisites of the first rule in `text`, whose target has no colon in it.
void depfile_read(Arena *arena, const char *text, Words *prerequisites);

// One rule that names each prerequisite once, and an empty rule for each, so that removing it does not stop make. False
// after reporting a path that make's syntax cannot hold.
bool depfile_write(Buffer *out, const char *target, const Words *prerequisites);

// Whether depfile_write could have written this text.
bool depfile_is_written_form(const char *text);

#endif
