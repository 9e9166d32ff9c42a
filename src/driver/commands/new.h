// The `new` command starts a package from the files of tools/templates.
#ifndef DRIVER_COMMANDS_NEW_H
#define DRIVER_COMMANDS_NEW_H

#include "driver/options.h"

// False after reporting a fault of usage or of the environment.
bool new_command(Arena *arena, const Options *options);

#endif
