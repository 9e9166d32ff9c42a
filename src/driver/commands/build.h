// The commands that run the compiler's passes: `parse`, `check`, `audit`, `build`, `run` and `test`. Each reads the
// sources, compiles them as far as it needs to, shows the diagnostics, and then acts on the result.
#ifndef DRIVER_COMMANDS_BUILD_H
#define DRIVER_COMMANDS_BUILD_H

#include "driver/options.h"

// False after a fault of the environment. Otherwise `end` says how this process is to end.
bool build_command(Arena *arena, Options *options, ChildEnd *end);

#endif
