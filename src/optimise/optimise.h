// Passes over final NIR. None changes what a program does: which panic happens, where, and after which effects.
#ifndef OPTIMISE_OPTIMISE_H
#define OPTIMISE_OPTIMISE_H

#include "instances/instances.h"

typedef enum {
    CHECKS_OF_BOUNDS = 1 << 0,     // Indexes, ranges, lengths and character boundaries.
    CHECKS_OF_ARITHMETIC = 1 << 1, // Overflow, division and shifts.
    ALL_CHECKS = CHECKS_OF_BOUNDS | CHECKS_OF_ARITHMETIC,
} CheckClass;

// The sets are of CheckClass.
typedef struct {
    unsigned removed, explained;
    bool versions_loops, uses_block_operations;
    bool places_boxes, explains_allocations;
    bool specialises_closure_calls, explains_closure_calls;
    bool passes_by_reference;
    bool leaves_moves_in_place; // That hides from the interpreter a use of the place that was moved from.
    bool will_run;              // The program is compiled or interpreted, and not only checked.
} OptimiseOptions;

// Reports each `@noPanic` function that may panic, whatever the options are. Explanations go to `report`.
void optimise(Program *program, Instances *instances, OptimiseOptions options, Diagnostics *diagnostics,
              Buffer *report);

#endif
