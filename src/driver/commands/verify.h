// The `verify` command: it gathers what object/verify.h needs, and prints the report.
#ifndef DRIVER_COMMANDS_VERIFY_H
#define DRIVER_COMMANDS_VERIFY_H

#include "driver/options.h"

// False after a fault of usage or of the environment. Otherwise `end` says whether the object passed.
bool verify_command(Arena *arena, const Options *options, ChildEnd *end);

#endif
