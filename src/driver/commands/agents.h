// The `agents` command writes the files from which coding agents learn how to work in a package.
#ifndef DRIVER_COMMANDS_AGENTS_H
#define DRIVER_COMMANDS_AGENTS_H

#include "driver/options.h"
#include "host/output.h"

// Both give false after reporting a fault of usage or of the environment.

// Adds the files that those values of `--agent` need written in the folder, and says in `report` what happens to each.
bool agents_add_files(OutputFiles *files, Buffer *report, const char *folder, const Words *names);

bool agents_command(Arena *arena, const Options *options);

#endif
