// What the commands that read CeeSafe share: finding and reading the sources. Each gives false after
// reporting a fault of the environment.
#ifndef DRIVER_INPUTS_H
#define DRIVER_INPUTS_H

#include "driver/options.h"

// Keeps only the first mention of each file, however its path is spelled.
void inputs_drop_repeats(Arena *arena, Words *paths);

// Replaces each folder by the `.cee` files below it, in bytewise order, and drops repeats.
bool inputs_expand_folders(Arena *arena, Words *paths);

bool inputs_read_file(Buffer *text, const char *path);

// `project` may be null. Its packages have their records in `sources`.
bool inputs_read_dependencies(SourceMap *sources, const Project *project);

// The dependencies' files, and then `options->sources`.
bool inputs_read_sources(SourceMap *sources, const Options *options);

// For work that recurses over a syntax tree.
bool inputs_call_on_large_stack(Arena *arena, void (*work)(void *context), void *context);

#endif
