// A test case: a CeeSafe file whose comments say what it must do. docs/testing.md gives the format.
#ifndef RUNNER_CASE_H
#define RUNNER_CASE_H

#include "host/process.h"

typedef struct {
    uint32_t line;
    const char *severity; // "error" or "warning".
    const char *codes;    // One, or alternatives with '|' between them.
} Mark;
typedef VEC(Mark) Marks;

typedef struct {
    Marks marks;
    bool is_rejected;
    Words options, cflags;

    bool needs_64_bits; // It says so, and is passed over on a narrower target.
    bool needs_host;    // Likewise, on any other processor than this one.

    bool is_run;
    Buffer output;
    int status;
    const char *panic; // The report, up to the column.
    bool recovers;     // It ends with that status also when an allocation fails.

    bool calls_c;                  // So the interpreter cannot be relied on to run it.
    const char *interpreter_fault; // What the interpreter reports. Such a case is never compiled.
    uint32_t fault_line;

    const char *c_error; // A word that the C compiler prints as it refuses the program.
    const char *fault;   // What is wrong with the case itself, or null.
} Case;

Case case_read(Arena *arena, const char *name);

// The C file that is compiled with the case, if it exists.
const char *case_c_half(Arena *arena, const char *name);

// The diagnostics in what ceesafec printed. One that is not about the file `name` is on line 0.
Marks marks_reported(Arena *arena, const char *name, const char *text);

#endif
