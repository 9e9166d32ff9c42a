// The `doc` command.
#ifndef DRIVER_COMMANDS_DOC_H
#define DRIVER_COMMANDS_DOC_H

#include "driver/options.h"

// False after a fault of usage or of the environment. Otherwise `end` has the exit status.
bool doc_command(Arena *arena, const Options *options, ChildEnd *end);

#endif
