// What the driver itself says. A fault of usage or of the environment has no place in a source, so it is one line.
#ifndef DRIVER_REPORT_H
#define DRIVER_REPORT_H

#include "support/buffer.h"

// Prints `ceesafec: error: …` and gives false, for the caller to return.
bool driver_fail(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

void driver_warn(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

// To standard output. False after reporting why not.
bool driver_print(const Buffer *text);

#endif
