// The commands `fetch`, `publish` and `index-check`.
#ifndef DRIVER_COMMANDS_PACKAGES_H
#define DRIVER_COMMANDS_PACKAGES_H

#include "driver/options.h"

// The nearest manifest, for a command that takes no file. Null after reporting a usage error.
const char *packages_find_manifest(Arena *arena, const Options *options);

// Each gives false after reporting a fault of usage or of the environment.
bool fetch_command(Arena *arena, const Options *options, ChildEnd *end);
bool publish_command(Arena *arena, const Options *options, ChildEnd *end);
bool index_check_command(Arena *arena, const Options *options, ChildEnd *end);

#endif
