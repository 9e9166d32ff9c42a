// What the lexer's files share. The text ends in a NUL, which no scanning loop passes, so only code that meets a NUL
// needs to ask whether it is the end.
#ifndef SYNTAX_LEXER_H
#define SYNTAX_LEXER_H

#include "support/digits.h"
#include "support/utf8.h"
#include "syntax/token.h"

enum { KEYWORD_SLOTS = 256, RECENT_WORD_BITS = 8 };

// A word of up to eight letters, which are most of a file, and what it is.
typedef struct {
    uint64_t letters;
    TokenKind kind;
    Symbol symbol;
} ShortWord;

struct Lexer {
    Arena *arena;
    Interner *interner;
    Diagnostics *diagnostics;
    const SourceFile *file;
    const char *end;
    uintptr_t origin; // A character's address, less this, is its place in a Span.
    LIST(Span) parts; // The text that is still to be read.
    Tokens tokens;
    VEC(uint32_t) unclosed;          // The `(` and `{` tokens still open.
    Buffer bytes;                    // The value of the string being read.
    uint8_t keywords[KEYWORD_SLOTS]; // A hash table of TokenKinds.
    bool has_bad_encoding;
    ShortWord recent_words[1 << RECENT_WORD_BITS]; // A cache, by a hash of the letters.
};

// The parts of the file are in order, and neither start nor end inside a token or a comment.
void lexer_init(Lexer *lexer, Arena *arena, Interner *interner, const SourceFile *file, SpanList parts,
                Diagnostics *diagnostics);

// Adds at least `wanted` tokens and goes on to a `}` that leaves no bracket open, unless the text ends first. Gives the
// index of the TOKEN_END after them.
uint32_t lex_more(Lexer *lexer, uint32_t wanted);

static inline bool is_letter(char c) {
    return (unsigned)((c | ('a' - 'A')) - 'a') <= 'z' - 'a';
}

typedef enum { CHARACTER_OTHER, CHARACTER_SPACE, CHARACTER_DIGIT, CHARACTER_LETTER } CharacterClass;
extern const uint8_t CHARACTER_CLASSES[UINT8_MAX + 1]; // `_` is a letter.

static inline CharacterClass character_class(char c) {
    return (CharacterClass)CHARACTER_CLASSES[(uint8_t)c];
}

static inline bool is_word_character(char c) {
    return character_class(c) >= CHARACTER_DIGIT;
}

static inline bool at_line_end(const Lexer *lexer, const char *at) {
    return *at == '\n' || *at == '\r' || at == lexer->end;
}

static inline Span span_between(const Lexer *lexer, const char *start, const char *end) {
    return (Span){(uint32_t)((uintptr_t)start - lexer->origin), (uint32_t)((uintptr_t)end - lexer->origin)};
}

// The result is valid until the next token is added.
static inline Token *add_token(Lexer *lexer, TokenKind kind, const char *start, const char *end) {
    Token *token = VEC_ADD(lexer->arena, &lexer->tokens.list);
    *token = (Token){.kind = (uint8_t)kind, .span = span_between(lexer, start, end)};
    return token;
}

static inline void add_integer(Lexer *lexer, TokenKind kind, const char *start, const char *end,
                               IntegerLiteral literal) {
    add_token(lexer, kind, start, end)->integer = lexer->tokens.integers.count;
    VEC_PUSH(lexer->arena, &lexer->tokens.integers, literal);
}

Diagnostic *lex_error(Lexer *lexer, DiagCode code, const char *start, const char *end, const char *format, ...)
    PRINTF_LIKE(5, 6);

// The character at `at`. The first in a file that is not UTF-8 is reported.
Utf8Character lex_scalar(Lexer *lexer, const char *at);

// Each reads the token that begins at `start`, and returns its end. A string may begin with a one-letter prefix.
const char *lex_number(Lexer *lexer, const char *start);
const char *lex_string(Lexer *lexer, const char *start);
const char *lex_character(Lexer *lexer, const char *start);

#endif
