// One small id for each distinct byte string: names and string literals alike. Ids are dense and count up from 1 in
// order of first appearance, so a table can be indexed by Symbol.
#ifndef SUPPORT_INTERNER_H
#define SUPPORT_INTERNER_H

#include "support/vec.h"

DEFINE_ID(Symbol);

typedef struct {
    const char *bytes; // Followed by a NUL, and 8-byte aligned. A string literal may also contain NULs.
    uint32_t length, hash;
} InternedText;

typedef struct {
    Arena *arena;
    VEC(InternedText) texts;
    uint32_t *slots;
    uint32_t slot_count;
} Interner;

void interner_init(Interner *interner, Arena *arena);
Symbol intern(Interner *interner, const char *bytes, size_t length);
Symbol intern_text(Interner *interner, const char *text);
Symbol interner_find(const Interner *interner, const char *bytes, size_t length); // None if it is not there.
bool symbol_is(const Interner *interner, Symbol symbol, const char *text);

// The absent symbol reads as the empty string.
static inline const char *symbol_text(const Interner *interner, Symbol symbol) {
    return interner->texts.items[symbol.index].bytes;
}

static inline uint32_t symbol_length(const Interner *interner, Symbol symbol) {
    return interner->texts.items[symbol.index].length;
}

#endif
