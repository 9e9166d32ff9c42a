// The functions that an output is entered by: a program's `main`, and a module's two exports.
#ifndef DRIVER_ENTRY_POINTS_H
#define DRIVER_ENTRY_POINTS_H

#include "diagnostics/diagnostics.h"
#include "driver/options.h"

void entry_points_check(const Program *program, const Options *options, Diagnostics *diagnostics);

#endif
