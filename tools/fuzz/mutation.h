// Programs that are a few tokens away from a test case. They are nearly valid, so they reach the paths of the checker
// that only odd combinations take, which random bytes seldom do.
#ifndef TOOLS_FUZZ_MUTATION_H
#define TOOLS_FUZZ_MUTATION_H

#include "support/buffer.h"
#include "syntax/token.h"

typedef struct {
    TokenKind kind;
    uint32_t start, end; // In the text.
} Lexeme;

typedef struct {
    const char *text;
    VEC(Lexeme) lexemes; // At least one.
} Original;
typedef VEC(Original) Originals;

// One error keeps the rest of a case from the later passes, so it is also added without its refused lines.
void originals_add(Originals *originals, Arena *arena, const char *text);

// The same originals and seed give the same mutant.
const char *mutant_make(Arena *arena, const Originals *originals, uint64_t seed);

#endif
