// What the driver prints. A fault of usage or of the environment has no place in a source, so it is one line.
#ifndef DRIVER_REPORT_H
#define DRIVER_REPORT_H

#include "diagnostics/diagnostics.h"
#include "driver/options.h"

// Prints `ceesafec: error: …` and gives false, for the caller to return.
bool driver_fail(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

void driver_warn(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

// To standard output. False after reporting why not.
bool driver_print(const Buffer *text);

// As text, to standard error.
void driver_print_diagnostics(const Diagnostics *diagnostics, const SourceMap *sources);

// As JSON or SARIF, to standard output.
bool driver_print_document(const Diagnostics *diagnostics, const SourceMap *sources, DiagnosticsFormat format);

#endif
