// `ceesafec test` (tooling §10).
#ifndef DRIVER_COMMANDS_TEST_H
#define DRIVER_COMMANDS_TEST_H

#include "driver/compile.h"

// False after reporting a usage error.
bool test_check_options(const Options *options, Arena *arena);

// Runs the tests of a program that has passed its checks. False after a fault of the environment.
bool test_program(const Compilation *checked, ChildEnd *end);

#endif
