// One run of the compiler proper: sources in, diagnostics and C text out. It reads, writes and prints nothing.
#ifndef DRIVER_COMPILE_H
#define DRIVER_COMPILE_H

#include "backend/backend.h"
#include "check/index.h"
#include "diagnostics/diagnostics.h"
#include "driver/options.h"
#include "driver/timing.h"
#include "instances/effects/effects.h"
#include "tooling/tests.h"

typedef struct {
    Arena *arena;
    const Options *options;
    Target target; // That of `--arch`, unless the caller changes it before the run.
    SourceMap sources;
    Diagnostics diagnostics;
    Buffer dumps;
    Timing timing;
    Program *program;
    Instances instances;   // For `build` and `run` when there is no error.
    Buffer unit;           // main.c, for `build` and `run` when there is no error.
    CParts parts;          // The other C files, with `--split`.
    CLayouts c_layouts;    // The imported types whose layouts main.c depends on.
    Buffer exports_header; // Empty when there is none to write.
    Tests tests;           // For `test`: those that `--filter` chooses.

    const char *module_description; // From `Kernel.describe_module`, or null.

    bool parses_whole_library; // Otherwise only what the program can reach is parsed, with the same result.

    // For an editor, which sets `index`. The diagnostics of such a run are not fit to show.
    NameIndex *index;
    const Ast *ast;           // Unless the command generates C.
    InferredEffects *effects; // By FunctionId. Null if an error stands in the way.
} Compilation;

// Starts `sources` with the libraries. The caller adds the dependencies' files, and then the program's.
void compilation_init(Compilation *compilation, Arena *arena, const Options *options);

// Runs the passes that the command needs. They recurse over the syntax tree, so the stack must be large.
void compilation_run(Compilation *compilation);

#endif
