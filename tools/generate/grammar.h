// The rules that programs are made from. The notation is described at the top of programs.rules.
#ifndef GENERATE_GRAMMAR_H
#define GENERATE_GRAMMAR_H

#include "support/vec.h"

typedef struct {
    const char *start, *end;
} Text;

typedef struct {
    uint32_t weight;
    Text text;
} Alternative;

typedef struct {
    Text name;
    uint32_t most_nested;          // Zero for no limit.
    VEC(Alternative) alternatives; // The first is the simplest.
} Rule;

typedef struct {
    VEC(Rule) rules;
    const char *root;         // The rule that makes a whole program.
    const char *prelude;      // CeeSafe that every program uses.
    const char *twin_prelude; // The same for the sync twins of async programs. Null if the programs are not async.
    uint32_t word_bits;       // Of `usize` in the programs.
} Grammar;

// Reads the files that are embedded in this tool.
Grammar grammar_load(Arena *arena, bool is_async);

// The text with spaces for each `async` and `await`, so that all else keeps its line and column.
const char *without_async(Arena *arena, const char *text);

const Rule *grammar_rule(const Grammar *grammar, Text name);

// Ends the tool: the rules have a mistake near this text.
_Noreturn void grammar_fail(const char *what, Text where);

Text text_of(const char *string);
bool text_is(Text text, Text other);

static inline size_t text_length(Text text) {
    return (size_t)(text.end - text.start);
}

#endif
