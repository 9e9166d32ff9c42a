// The language server, on standard input and output. docs/editors.md is its manual.
#ifndef TOOLING_LSP_LSP_H
#define TOOLING_LSP_LSP_H

#include "host/process.h"
#include "tooling/front_end.h"

// `program` has the files and folders that were named as one program. Gives the exit status.
int lsp_serve(const FrontEnd *front_end, Words program);

#endif
