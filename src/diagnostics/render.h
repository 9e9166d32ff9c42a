// Showing diagnostics to a person or a tool.
#ifndef DIAGNOSTICS_RENDER_H
#define DIAGNOSTICS_RENDER_H

#include "diagnostics/diagnostics.h"
#include "support/buffer.h"

void diag_render_text(Buffer *out, const Diagnostics *diagnostics, const SourceMap *sources, bool colour);

// One JSON document, also when there is nothing to report.
void diag_render_json(Buffer *out, const Diagnostics *diagnostics, const SourceMap *sources);

#endif
