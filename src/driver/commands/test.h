// `ceesafec test`. docs/test-functions.md is its manual.
#ifndef DRIVER_COMMANDS_TEST_H
#define DRIVER_COMMANDS_TEST_H

#include "driver/compile.h"

// False after reporting a usage error.
bool test_check_options(const Options *options, Arena *arena);

// Before the compilation: adds what every build of tests needs.
void test_complete_options(Arena *arena, Options *options);

// Runs the tests of a program that has compiled. False after a fault of the environment.
bool test_program(const Compilation *compilation, ChildEnd *end);

#endif
