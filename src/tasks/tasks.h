// From async functions to state machines (docs/generated-c.md has an example).
//
// Up to here an await is a call, and the only suspension is NIR_SUSPEND. This pass gives each instance that can suspend
// a frame type, and replaces its body by a plain function `resume(frame) -> bool`, which runs until the next
// suspension and tells whether it has returned. What it leaves is ordinary final NIR.
#ifndef TASKS_TASKS_H
#define TASKS_TASKS_H

#include "instances/instances.h"

// Reports the awaits that would make a frame contain itself (N0343). It needs no optimised bodies.
void tasks_check_recursion(Program *program, const Instances *instances, bool has_frame_stack,
                           Diagnostics *diagnostics);

// False if no frame comes near the limit on sizes, however the bodies are optimised and their locals arranged.
bool tasks_may_have_oversized_frame(Program *program, const Instances *instances);

typedef struct {
    bool keeps_variables; // For a debugger: a variable keeps its value until its scope ends, even if nothing reads it.
    Buffer *report;       // Gets the text of `--explain-frames`, unless it is null.
} TaskOptions;

// For a program that has passed that check.
void tasks_make_state_machines(Program *program, Instances *instances, TaskOptions options, Diagnostics *diagnostics);

#endif
