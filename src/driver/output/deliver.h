// What `build` and `run` do with a program that compiled.
#ifndef DRIVER_OUTPUT_DELIVER_H
#define DRIVER_OUTPUT_DELIVER_H

#include "driver/compile.h"

// Writes the output, or runs the program and says in `end` how it ended. False after reporting a failure, which leaves
// earlier output as it was. No temporary file remains, even after an interrupt.
bool deliver(const Compilation *compilation, ChildEnd *end);

// What is to be done with a program in place of running it once. `executable` is null with `--interp`, which builds
// nothing. The folder is temporary, and may be written in.
typedef struct {
    bool (*use)(void *context, const HeldInterrupts *held, const char *folder, const char *executable);
    void *context;
} Recipient;

bool deliver_to(const Compilation *compilation, Recipient recipient);

#endif
