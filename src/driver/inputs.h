// What the commands that read CeeSafe share: finding and reading the sources, showing their diagnostics, and writing
// files. Each gives false after reporting a fault of the environment.
#ifndef DRIVER_INPUTS_H
#define DRIVER_INPUTS_H

#include "diagnostics/diagnostics.h"
#include "driver/options.h"
#include "host/output.h"
#include "host/process.h"

// Replaces each folder by the `.cee` files below it, in bytewise order.
bool inputs_expand_folders(Arena *arena, Words *paths);

bool inputs_read_file(Buffer *text, const char *path);
bool inputs_read_sources(SourceMap *sources, const Words *paths);

// For work that recurses over a syntax tree.
bool inputs_call_on_large_stack(Arena *arena, void (*work)(void *context), void *context);

// As text, to standard error.
void inputs_print_diagnostics(const Diagnostics *diagnostics, const SourceMap *sources);

// As JSON or SARIF, to standard output.
bool inputs_print_document(const Diagnostics *diagnostics, const SourceMap *sources, DiagnosticsFormat format);

// Adds `text` as the new contents of `file`, unless it has them already. Gives whether it did.
bool inputs_add_rewritten(OutputFiles *files, const SourceFile *file, const Buffer *text);

// All of them, or none.
bool inputs_write_files(Arena *arena, const OutputFiles *files);

#endif
