// Synthesised items: items that the compiler makes from the syntax of other items, after the files are parsed and
// before declarations are collected. Later stages check and compile them as they do written ones.
//
// A generator reads the AST, writes the new items as CeeSafe text, and names their *cause*: the written code that asked
// for them. The items then belong to the file of their cause, so they see its private names. Whatever happens in them,
// an error or a panic, is reported at the cause, since the user never sees the text.
//
// For example, for `@test fn adds() { … }` the test harness synthesises `fn ceesafeTest0() { adds(); … }`, and its
// cause is the name `adds`.
#ifndef SYNTAX_SYNTHESIS_H
#define SYNTAX_SYNTHESIS_H

#include "diagnostics/diagnostics.h"
#include "support/buffer.h"
#include "syntax/ast.h"

typedef struct {
    Ast *ast;
    Interner *interner;
    SourceMap *sources;
    Diagnostics *diagnostics;
} Synthesiser;

// Parses a copy of `text`, and adds its items to the AST. Gives the first, or none after an error. The tables of the
// AST may move, so the caller must not hold a pointer into them across this call.
AstItemId synthesise_items(const Synthesiser *synthesiser, TextOrigin origin, const Buffer *text);

// Runs after the last pass, and moves each diagnostic in synthesised code to the cause of that code. If its subject
// has an error, the diagnostic is dropped instead: a generator reads syntax that has not been checked yet, so a
// wrong item usually yields wrong synthesised code as well.
void synthesis_blame_causes(Diagnostics *diagnostics, const SourceMap *sources);

#endif
