// The libraries, without the functions that no generated program can reach.
#ifndef TOOLS_REWRITES_LIBRARY_H
#define TOOLS_REWRITES_LIBRARY_H

#include "diagnostics/source.h"

const SourceMap *library_pruned(Arena *arena);

#endif
