// The `fmt` command.
#ifndef DRIVER_COMMANDS_FMT_H
#define DRIVER_COMMANDS_FMT_H

#include "driver/options.h"

// False after a fault of usage or of the environment. Otherwise `end` has the exit status.
bool fmt_command(Arena *arena, const Options *options, ChildEnd *end);

#endif
