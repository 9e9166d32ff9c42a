// Parsing only as much of the library as a program can use. A library file that starts with lines of the form
// `// Needed by: Name name` is left out unless some file that is parsed has one of those words.
#ifndef DRIVER_ON_DEMAND_H
#define DRIVER_ON_DEMAND_H

#include "syntax/parse.h"

// Fills `ast` with files in the order of `sources`. True if none was left out, which `wants_all` ensures.
bool parse_needed_files(Ast *ast, Interner *interner, const SourceMap *sources, bool wants_all,
                        Diagnostics *diagnostics);

#endif
