// What the commands that read CeeSafe share: finding and reading the sources. Each gives false after
// reporting a fault of the environment.
#ifndef DRIVER_INPUTS_H
#define DRIVER_INPUTS_H

#include "diagnostics/source.h"
#include "host/process.h"

// Keeps only the first mention of each file, however its path is spelled.
void inputs_drop_repeats(Arena *arena, Words *paths);

// Replaces each folder by the `.cee` files below it, in bytewise order, and drops repeats.
bool inputs_expand_folders(Arena *arena, Words *paths);

bool inputs_read_file(Buffer *text, const char *path);
bool inputs_read_sources(SourceMap *sources, const Words *paths);

// For work that recurses over a syntax tree.
bool inputs_call_on_large_stack(Arena *arena, void (*work)(void *context), void *context);

#endif
