// The `fix` command.
#ifndef DRIVER_COMMANDS_FIX_H
#define DRIVER_COMMANDS_FIX_H

#include "driver/compile.h"

// In place of compilation_run: checks and fixes, round after round and in memory. `compilation` is then that of the
// fixed sources, which keep their ids. Describes the fixes in `log`, and gives their number.
uint32_t fix_compilation(Compilation *compilation, Buffer *log);

// False after a fault of usage or of the environment. Otherwise `end` has the exit status.
bool fix_command(Arena *arena, const Options *options, ChildEnd *end);

#endif
