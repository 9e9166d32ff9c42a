// Bytes to tokens to AST.
#ifndef SYNTAX_PARSE_H
#define SYNTAX_PARSE_H

#include "diagnostics/diagnostics.h"
#include "support/buffer.h"
#include "syntax/ast.h"

// Appends one AstFile to `ast`. The file's lexical errors are reported before its syntax errors.
void syntax_parse_file(Ast *ast, Interner *interner, const SourceMap *sources, FileId file, Diagnostics *diagnostics);

// The same, as if the file had only these parts, which are in order and are cut between items or members.
void syntax_parse_parts(Ast *ast, Interner *interner, const SourceMap *sources, FileId file, SpanList parts,
                        Diagnostics *diagnostics);

// Adds the nodes of a text to `ast`, and gives its items and comments.
AstFile syntax_parse_text(Ast *ast, Interner *interner, const SourceFile *source, Diagnostics *diagnostics);

void ast_dump_file(Buffer *out, const Ast *ast, const Interner *interner, const AstFile *file);

#endif
