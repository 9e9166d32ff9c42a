// `--time-passes`: the time that has passed is charged to whichever pass was running.
#ifndef DRIVER_TIMING_H
#define DRIVER_TIMING_H

#include "support/buffer.h"

#define PASSES(X)                   \
    X(READ, "read")                 \
    X(PARSE, "parse")               \
    X(DECLARATIONS, "declarations") \
    X(TYPES, "types")               \
    X(LOWER, "lower")               \
    X(OWNERSHIP, "ownership")       \
    X(EFFECTS, "effects")           \
    X(INSTANCES, "instances")       \
    X(OPTIMISE, "optimise")         \
    X(TASKS, "tasks")               \
    X(GENERATE, "generate")         \
    X(OUTPUT, "output")

typedef enum {
#define X(name, text) PASS_##name,
    PASSES(X)
#undef X
        PASS_COUNT
} Pass;

// A zeroed Timing measures nothing.
typedef struct {
    bool is_on;
    Pass running;
    uint64_t since, spent[PASS_COUNT]; // In nanoseconds.
} Timing;

// Begins with PASS_READ.
void timing_start(Timing *timing);

// Gives the pass that was running.
Pass timing_enter(Timing *timing, Pass pass);

// A line for each pass that ran, and the total.
void timing_write(Buffer *out, Timing *timing);

#endif
