// Showing diagnostics to a person or a tool.
#ifndef DIAGNOSTICS_RENDER_H
#define DIAGNOSTICS_RENDER_H

#include "diagnostics/diagnostics.h"
#include "support/buffer.h"

void diag_render_text(Buffer *out, const Diagnostics *diagnostics, const SourceMap *sources, bool colour);

// One JSON document, also when there is nothing to report.
void diag_render_json(Buffer *out, const Diagnostics *diagnostics, const SourceMap *sources);

// The same as a SARIF 2.1.0 log, from this version of the compiler.
void diag_render_sarif(Buffer *out, const Diagnostics *diagnostics, const SourceMap *sources, const char *version);

// The members that placed JSON objects share: `file`, `start`, `end`, and then one text.
void diag_write_placed_text(Buffer *out, const SourceMap *sources, Span span, const char *key, const char *text);

#endif
