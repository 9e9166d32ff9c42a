// The files that a command writes, and the one rule for all of them: an output never replaces a file that the command
// reads, nor one that is not an earlier output (provenance.h).
#ifndef DRIVER_OUTPUT_OUTPUTS_H
#define DRIVER_OUTPUT_OUTPUTS_H

#include "diagnostics/source.h"
#include "host/file_set.h"
#include "host/output.h"

typedef struct {
    const char *folder, *name;
} Obsolete;

typedef struct {
    Arena *arena;
    OutputFiles files;
    FileSet inputs;
    bool are_sources;       // The files are CeeSafe, so their names may end in `.cee`.
    VEC(Obsolete) obsolete; // Earlier output to remove, unless it is an input or is written again.
} Outputs;

void outputs_init(Outputs *outputs, Arena *arena);

// Writes all of the files, or none. False after reporting why not.
bool outputs_publish(const Outputs *outputs);

void outputs_add(Arena *arena, OutputFiles *files, const char *path, const Buffer *text);
bool outputs_have(const OutputFiles *files, const char *path);

// Adds `text` as the new contents of `file`, unless it has them already. Gives whether it did.
bool outputs_add_rewritten(OutputFiles *files, const SourceFile *file, const Buffer *text);

// Writes all or none without the rule: for `fmt` and `fix`, which are asked to change sources, and for a new temporary
// folder. False after reporting why not.
bool outputs_overwrite(Arena *arena, const OutputFiles *files);

#endif
