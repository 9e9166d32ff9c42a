// Which files of lib/ a program may use. on_demand.h chooses the ones that are parsed.
#ifndef DRIVER_LIBRARIES_H
#define DRIVER_LIBRARIES_H

#include "diagnostics/source.h"
#include "driver/options.h"

void libraries_add(SourceMap *sources, const Options *options);

#endif
