// The `lsp` and `mcp` commands.
#ifndef DRIVER_COMMANDS_SERVE_H
#define DRIVER_COMMANDS_SERVE_H

#include "driver/options.h"

// False after a fault of usage or of the environment.
bool serve_command(Arena *arena, const Options *options, ChildEnd *end);

#endif
