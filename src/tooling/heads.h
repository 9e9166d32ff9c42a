// The head of an item: what documentation and an editor show of its source.
#ifndef TOOLING_HEADS_H
#define TOOLING_HEADS_H

#include "syntax/ast.h"

// Where its body, its members or a static's value start, or else its end. The tree may have syntax errors.
uint32_t item_head_end(const Ast *ast, const SourceMap *sources, const AstItem *item);

// The head without a final `;`. The library's attributes are left out, and so is a long value.
const char *item_signature(Arena *arena, const Ast *ast, const SourceMap *sources, const AstItem *item);

#endif
