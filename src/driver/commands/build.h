// `build`, and the commands that are a part of it or go on from it: `parse`, `check`, `audit`, `run` and `test`. Each
// reads the sources, compiles, shows the diagnostics, and does its own thing with the result.
#ifndef DRIVER_COMMANDS_BUILD_H
#define DRIVER_COMMANDS_BUILD_H

#include "driver/options.h"

// False after a fault of the environment. Otherwise `end` says how this process is to end.
bool build_command(Arena *arena, Options *options, ChildEnd *end);

#endif
