// Running a program to its end, within a time limit, and keeping what it printed.
#ifndef RUNNER_CAPTURE_H
#define RUNNER_CAPTURE_H

#include "host/process.h"

typedef struct {
    ChildEnd end; // SIGALRM when the time ran out.
    Buffer output;
    const char *errors;
} Transcript;

// `scratch` is a folder for the two streams.
Transcript capture(Arena *arena, const Words *command, const char *scratch);

// Likewise, but the limit is of processor time, which a busy machine does not use up. Past it, the end is SIGXCPU.
Transcript capture_within(Arena *arena, const Words *command, const char *scratch, unsigned processor_seconds);

// Ends the runner: the machine, not a case, has failed.
_Noreturn void give_up(const char *what);

#endif
