// The packages of lib/ that a program may use: `core`, `std` and the library of its kernel.
#ifndef DRIVER_LIBRARIES_H
#define DRIVER_LIBRARIES_H

#include "diagnostics/source.h"
#include "driver/options.h"

void libraries_add(SourceMap *sources, const Options *options);

#endif
