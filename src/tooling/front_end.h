// The compiler as the servers see it: texts in, results out. The driver, which lists the passes, supplies it.
#ifndef TOOLING_FRONT_END_H
#define TOOLING_FRONT_END_H

#include "check/index.h"
#include "instances/effects/effects.h"

typedef struct {
    const char *path, *text; // A NUL follows the text.
    size_t length;
} SourceText;
typedef VEC(SourceText) SourceTexts;

typedef enum { GOAL_CHECK, GOAL_FIX, GOAL_INDEX, GOAL_C, GOAL_RUN } Goal;

// What is left out is as the server's command line has it.
typedef struct {
    Goal goal;
    SourceTexts files;
    bool is_hosted, is_freestanding, no_float;
    bool explain_bounds, explain_overflow;
    uint32_t completed_offset; // In the first file, for NameIndex.completed; 0 for none.
} CompileRequest;

typedef struct {
    const SourceMap *sources;
    FileId first_file; // That of the request's first. The others follow it.
    const Diagnostics *diagnostics;
    Program *program;
    uint32_t fix_count; // For GOAL_FIX, which gives the sources as mended and what is left to say of them.

    // For GOAL_INDEX, whose diagnostics are not fit to show.
    const Ast *ast;
    const NameIndex *index;
    const InferredEffects *effects; // By FunctionId. Null if an error stands in the way.

    // When there is no error.
    const Instances *instances;                   // For GOAL_RUN.
    Buffer *unit, *exports_header, *explanations; // For GOAL_C.
} Compiled;

typedef struct FrontEnd {
    // Needs the large stack. False if the files together are too large.
    bool (*compile)(const struct FrontEnd *self, Arena *arena, const CompileRequest *request, Compiled *compiled);
    bool (*explain)(Buffer *out, const char *code); // As the command does. False if there is no such code.
    const void *context;
    const char *version;
} FrontEnd;

#endif
