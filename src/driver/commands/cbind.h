// The `cbind` command.
#ifndef DRIVER_COMMANDS_CBIND_H
#define DRIVER_COMMANDS_CBIND_H

#include "driver/options.h"

// False after reporting a usage error.
bool cbind_check_options(const Options *options, Arena *arena);

// False after a fault of usage or of the environment. Otherwise `end` has the exit status.
bool cbind_command(Arena *arena, const Options *options, ChildEnd *end);

#endif
