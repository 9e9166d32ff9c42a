// Qualified names (§2). The parser cannot tell `geometry.Point` from `Shape.Circle`, since that depends on the
// package's dependencies. This pass makes each `dependency.item` one name, spelled with its dot, so that the checker
// treats it wherever it stands as it does a simple name.
#ifndef SYNTAX_QUALIFIED_NAMES_H
#define SYNTAX_QUALIFIED_NAMES_H

#include "syntax/ast.h"

// Runs once, after the last item is parsed or synthesised. The paths of types and patterns are rewritten in place. In
// an expression a local may hide the dependency, so the member stays, and its `qualified` is the name that it is
// otherwise. A qualified name's span is that of its last part.
void syntax_qualify_names(Ast *ast, Interner *interner, const SourceMap *sources);

// The two parts of a qualified name. Both are absent for a simple one.
typedef struct {
    Symbol package, item;
} QualifiedName;

QualifiedName syntax_split_name(const Interner *interner, Symbol name);

#endif
