// The pages of docs/diagnostics/, one for each code, as `explain` shows them.
#ifndef TOOLING_EXPLAIN_H
#define TOOLING_EXPLAIN_H

#include "diagnostics/catalogue.h"
#include "support/buffer.h"

// Of `N0249`, `n0249` or `249`. DIAG_NONE if the text names no code.
DiagCode explain_find_code(const char *text);

// False, with nothing written, if the code's page is not in `chapter`.
bool explain_write_page(Buffer *out, const char *chapter, DiagCode code);

#endif
