// Questions about the names of a program that was compiled with GOAL_INDEX.
#ifndef TOOLING_MEANINGS_H
#define TOOLING_MEANINGS_H

#include "tooling/front_end.h"

// The name that has or touches the position, or else the smallest expression around it. False if there is neither.
bool meaning_at(const Compiled *compiled, uint32_t position, Meaning *meaning);

// Texts that it does not have are null.
typedef struct {
    const char *signature; // As CeeSafe writes it.
    const char *doc;
    const char *effects; // "sleep, alloc" or "none".
} Description;

Description meaning_describe(const Compiled *compiled, Meaning meaning);

typedef VEC(Span) Spans;

// Every place in the program's files that has the name, in order. An interface's method and those that implement it
// count as one.
Spans meaning_references(const Compiled *compiled, Meaning meaning, bool with_declarations);

// The item or member whose name is there, or null.
const AstItem *item_declared_at(const Ast *ast, Span name);

#endif
