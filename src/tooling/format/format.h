// The canonical style (docs/tools.md): text in, text out. It parses, so the stack must be large.
#ifndef TOOLING_FORMAT_FORMAT_H
#define TOOLING_FORMAT_FORMAT_H

#include "diagnostics/diagnostics.h"
#include "support/buffer.h"

typedef enum {
    FORMATTED,
    FORMAT_SYNTAX_ERROR, // It is in the diagnostics.
    FORMAT_UNFAITHFUL,   // The result would not have had the same tokens and comments: a fault of the formatter.
} FormatOutcome;

// Both append to `out` only when they succeed. A byte-order mark is kept.
FormatOutcome format_file(Buffer *out, const SourceMap *sources, FileId file, Diagnostics *diagnostics);

// `text` has a NUL after its `length` bytes, which are fewer than SOURCE_MAX_BYTES.
FormatOutcome format_text(Buffer *out, const char *text, size_t length);

#endif
