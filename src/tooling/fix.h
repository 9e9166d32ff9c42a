// One round of `fix` (docs/tools.md): choosing fixes that can be made together, and making them.
#ifndef TOOLING_FIX_H
#define TOOLING_FIX_H

#include "diagnostics/diagnostics.h"
#include "support/buffer.h"

typedef struct {
    VEC(const Diagnostic *) fixed; // By place. Each has a certain fix.
    VEC(DiagEdit) edits;           // Theirs, by place. No two touch.
} FixRound;

// No guess is chosen. A fix that touches an earlier one is left for the next round.
FixRound fix_choose(Arena *arena, const Diagnostics *diagnostics, const SourceMap *sources);

// The file with its edits made, and its byte-order mark.
void fix_write_file(Buffer *out, const FixRound *round, const SourceFile *file);

// A line for each fix, and under it one for each of its edits.
void fix_describe(Buffer *out, const FixRound *round, const SourceMap *sources);

#endif
