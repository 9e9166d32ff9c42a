// What the lexer's files share. The text ends in a NUL, which no scanning loop passes, so only code that meets a NUL
// needs to ask whether it is the end.
#ifndef SYNTAX_LEXER_H
#define SYNTAX_LEXER_H

#include "support/digits.h"
#include "support/utf8.h"
#include "syntax/token.h"

enum { KEYWORD_SLOTS = 256 };

typedef struct {
    Arena *arena;
    Interner *interner;
    Diagnostics *diagnostics;
    const SourceFile *file;
    const char *end;
    Tokens tokens;
    VEC(uint32_t) unclosed;          // The `(` and `{` tokens still open.
    Buffer bytes;                    // The value of the string being read.
    uint8_t keywords[KEYWORD_SLOTS]; // A hash table of TokenKinds.
    bool has_bad_encoding;
} Lexer;

static inline bool is_letter(char c) {
    return (unsigned)((c | ('a' - 'A')) - 'a') <= 'z' - 'a';
}

static inline bool is_word_character(char c) {
    return is_letter(c) || c == '_' || is_digit(c);
}

static inline bool at_line_end(const Lexer *lexer, const char *at) {
    return *at == '\n' || *at == '\r' || at == lexer->end;
}

static inline Span span_between(const Lexer *lexer, const char *start, const char *end) {
    const SourceFile *file = lexer->file;
    return (Span){file->base + (uint32_t)(start - file->text), file->base + (uint32_t)(end - file->text)};
}

// The result is valid until the next token is added.
static inline Token *add_token(Lexer *lexer, TokenKind kind, const char *start, const char *end) {
    VEC_PUSH(lexer->arena, &lexer->tokens.list,
             (Token){.kind = (uint8_t)kind, .span = span_between(lexer, start, end)});
    return &VEC_LAST(&lexer->tokens.list);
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
