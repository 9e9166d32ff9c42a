// The entry points of an output: a program's `main`, and the two exports of a kernel module.
#ifndef DRIVER_ENTRY_POINTS_H
#define DRIVER_ENTRY_POINTS_H

#include "diagnostics/diagnostics.h"
#include "driver/options.h"

void entry_points_check(const Program *program, const Options *options, Diagnostics *diagnostics);

#endif
