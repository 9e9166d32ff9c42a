// The Model Context Protocol server, on standard input and output. docs/editors.md is its manual.
#ifndef TOOLING_MCP_MCP_H
#define TOOLING_MCP_MCP_H

#include "tooling/front_end.h"

// Serves until the input ends. `spec` has the pages of the specification, in Markdown.
void mcp_serve(const FrontEnd *front_end, SourceTexts spec);

#endif
