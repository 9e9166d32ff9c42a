// Writes a plan as CeeSafe.
#ifndef TOOLS_REWRITES_PRINT_H
#define TOOLS_REWRITES_PRINT_H

#include "style.h"

// Null if the style asks for what the language cannot say, such as a literal of a type that is abstract where it
// stands. With TWIN_BOTH the text has the steps of both twins, and serves only to find that out.
const char *print_program(Arena *arena, const Plan *plan, const Style *style, Twins twins);

#endif
