// The compiler as the servers see it: texts in, results out. The driver, which lists the passes, supplies it.
#ifndef TOOLING_FRONT_END_H
#define TOOLING_FRONT_END_H

#include "check/index.h"
#include "host/process.h"
#include "instances/effects/effects.h"

typedef struct {
    const char *path, *text; // A NUL follows the text.
    size_t length;
} SourceText;
typedef VEC(SourceText) SourceTexts;

typedef enum { GOAL_CHECK, GOAL_FIX, GOAL_INDEX, GOAL_C, GOAL_RUN } Goal;

// A package on disk, with its dependencies as far as the lock and the cache have them. Nothing is fetched or written.
typedef struct {
    const struct Project *project; // Null after a fault, which is in `diagnostics`.
    Words sources, tests;
    const SourceMap *manifests;
    const Diagnostics *diagnostics;
} OpenPackage;

// What is left out is as the server's command line has it, or else the manifest.
typedef struct {
    Goal goal;
    const struct Project *project; // Null for loose files. Otherwise `files` are those of its root.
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
    // Needs the large stack. False if the files together are too large, or a dependency's cannot be read.
    bool (*compile)(const struct FrontEnd *self, Arena *arena, const CompileRequest *request, Compiled *compiled);
    // The path of the manifest in the folder or the nearest one above it, or null.
    const char *(*find_manifest)(Arena *arena, const char *folder);
    OpenPackage (*open_package)(Arena *arena, const char *manifest);
    bool (*explain)(Buffer *out, const char *code); // As the command does. False if there is no such code.
    const void *context;
    const char *version;
} FrontEnd;

#endif
