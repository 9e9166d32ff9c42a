// The `explain` command.
#ifndef DRIVER_COMMANDS_EXPLAIN_H
#define DRIVER_COMMANDS_EXPLAIN_H

#include "driver/options.h"

// The embedded page of the code that `name` spells. False, with nothing written, if there is none.
bool explain_code(Buffer *out, const char *name);

// False after a fault of usage or of the environment.
bool explain_command(Arena *arena, const Options *options);

#endif
