// Markdown from the public items of a program and their doc comments (docs/tools.md). It needs only the syntax.
#ifndef TOOLING_DOC_H
#define TOOLING_DOC_H

#include "support/buffer.h"
#include "syntax/ast.h"

typedef struct {
    const Ast *ast;
    Interner *interner;
    const SourceMap *sources;
} DocSources;

// Signatures are copied as they are written, so the caller formats the sources first.
void doc_write_page(Buffer *out, const DocSources *from, const char *title);

// `path:line: kind name` for each public item without a doc comment.
void doc_write_missing(Buffer *out, const DocSources *from);

#endif
