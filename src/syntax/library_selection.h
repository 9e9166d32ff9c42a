// Parses the part of the library that a program can reach, so that start-up does not grow with the library. The result
// of a compilation is the same as with all of it.
#ifndef SYNTAX_LIBRARY_SELECTION_H
#define SYNTAX_LIBRARY_SELECTION_H

#include "diagnostics/diagnostics.h"
#include "syntax/ast.h"
#include "syntax/library_index.h"

typedef struct {
    const FileId *files; // By the index's file number. Absent for a file that this compilation does not have.
} LibrarySelection;

// Adds the files of the lazy packages to `ast`, which already has all other code, written or synthesised. They go to
// the front of `ast->files`.
const LibrarySelection *syntax_parse_library(Ast *ast, Interner *interner, const SourceMap *sources,
                                             Diagnostics *diagnostics);

#endif
