// How the C tools are told to compile for the processor that `--arch` names, when no kernel decides that.
#ifndef DRIVER_TOOLCHAIN_CROSS_H
#define DRIVER_TOOLCHAIN_CROSS_H

#include "driver/options.h"

// Whether `--arch` names another processor than the one that builds.
bool cross_is_needed(const Options *options);

// Whether the command is a clang that is not set up for one target, and so takes `--target`.
bool cross_is_plain_clang(const Words *cc);

// With blanks between them. The user's own flags come later, and may choose a variant of the processor.
const char *cross_flags(Arena *arena, const Options *options, const Words *cc);

// False after reporting that the processor cannot run what was asked for.
bool cross_check_options(const Options *options, Arena *arena);

#endif
