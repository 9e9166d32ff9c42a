// Which options and files go together.
#ifndef DRIVER_COMBINATIONS_H
#define DRIVER_COMBINATIONS_H

#include "driver/options.h"

// False after reporting a usage error.
bool combinations_check(const Options *options, Arena *arena);

#endif
