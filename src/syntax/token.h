// The tokens of one file (grammar §1). They live only while that file is parsed.
#ifndef SYNTAX_TOKEN_H
#define SYNTAX_TOKEN_H

#include "diagnostics/diagnostics.h"
#include "support/interner.h"

// Tokens whose text varies, with how a message describes them.
#define VARYING_TOKENS(X)               \
    X(END, "the end of the file")       \
    X(ERROR, "an invalid token")        \
    X(NAME, "a name")                   \
    X(INT, "a number")                  \
    X(CHARACTER, "a character literal") \
    X(FLOAT, "a number")                \
    X(STRING, "a string")

// There is no `>>` or `>>=`: the parser joins adjacent tokens, so that `A<B<C>>` closes twice.
#define PUNCTUATION(X)         \
    X(OPEN_PAREN, "(")         \
    X(CLOSE_PAREN, ")")        \
    X(OPEN_BRACE, "{")         \
    X(CLOSE_BRACE, "}")        \
    X(OPEN_BRACKET, "[")       \
    X(CLOSE_BRACKET, "]")      \
    X(COMMA, ",")              \
    X(SEMICOLON, ";")          \
    X(COLON, ":")              \
    X(DOT, ".")                \
    X(DOT_DOT, "..")           \
    X(DOT_DOT_EQUAL, "..=")    \
    X(ELLIPSIS, "...")         \
    X(AT, "@")                 \
    X(QUESTION, "?")           \
    X(QUESTION_QUESTION, "??") \
    X(ARROW, "->")             \
    X(FAT_ARROW, "=>")         \
    X(UNDERSCORE, "_")         \
    X(PLUS, "+")               \
    X(MINUS, "-")              \
    X(STAR, "*")               \
    X(SLASH, "/")              \
    X(PERCENT, "%")            \
    X(BANG, "!")               \
    X(AMPERSAND, "&")          \
    X(BAR, "|")                \
    X(CARET, "^")              \
    X(TILDE, "~")              \
    X(AND_AND, "&&")           \
    X(BAR_BAR, "||")           \
    X(LESS_LESS, "<<")         \
    X(EQUAL, "=")              \
    X(EQUAL_EQUAL, "==")       \
    X(BANG_EQUAL, "!=")        \
    X(LESS, "<")               \
    X(LESS_EQUAL, "<=")        \
    X(GREATER, ">")            \
    X(GREATER_EQUAL, ">=")     \
    X(PLUS_EQUAL, "+=")        \
    X(MINUS_EQUAL, "-=")       \
    X(STAR_EQUAL, "*=")        \
    X(SLASH_EQUAL, "/=")       \
    X(PERCENT_EQUAL, "%=")     \
    X(AMPERSAND_EQUAL, "&=")   \
    X(BAR_EQUAL, "|=")         \
    X(CARET_EQUAL, "^=")       \
    X(LESS_LESS_EQUAL, "<<=")

#define KEYWORDS(X)           \
    X(AS, "as")               \
    X(ASYNC, "async")         \
    X(AWAIT, "await")         \
    X(BORROW, "borrow")       \
    X(BREAK, "break")         \
    X(CONST, "const")         \
    X(CONTINUE, "continue")   \
    X(DEFER, "defer")         \
    X(DROP, "drop")           \
    X(ELSE, "else")           \
    X(ENUM, "enum")           \
    X(EXTERN, "extern")       \
    X(FALSE, "false")         \
    X(FN, "fn")               \
    X(FOR, "for")             \
    X(IF, "if")               \
    X(IMPL, "impl")           \
    X(IMPORT, "import")       \
    X(IN, "in")               \
    X(INTERFACE, "interface") \
    X(INTERNAL, "internal")   \
    X(LET, "let")             \
    X(LOOP, "loop")           \
    X(MACRO, "macro")         \
    X(MATCH, "match")         \
    X(MOVE, "move")           \
    X(MUT, "mut")             \
    X(NAMESPACE, "namespace") \
    X(NULL, "null")           \
    X(OWN, "own")             \
    X(PRIVATE, "private")     \
    X(PUBLIC, "public")       \
    X(RETURN, "return")       \
    X(SELF, "Self")           \
    X(STATIC, "static")       \
    X(STRUCT, "struct")       \
    X(THIS, "this")           \
    X(TRUE, "true")           \
    X(TYPE, "type")           \
    X(UNSAFE, "unsafe")       \
    X(USING, "using")         \
    X(VAR, "var")             \
    X(WHERE, "where")         \
    X(WHILE, "while")         \
    X(YIELD, "yield")

#define TOKENS(X) VARYING_TOKENS(X) PUNCTUATION(X) KEYWORDS(X)

// A TOKEN_ERROR stands for text that the lexer has reported, so the parser stops at it in silence.
typedef enum {
#define X(name, text) TOKEN_##name,
    TOKENS(X)
#undef X
} TokenKind;

enum { FIRST_KEYWORD = TOKEN_AS, TOKEN_KIND_COUNT = TOKEN_YIELD + 1 };

typedef struct {
    uint8_t kind; // A TokenKind.
    bool is_c_string, has_plain_brace;
    bool is_scanned; // A `<` whose `partner` the parser has looked for.
    Span span;
    union {
        Symbol symbol;    // A name, a float as spelled, or a string's bytes.
        uint32_t integer; // An integer or character: its index in Tokens.integers.
        uint32_t partner; // `(`, `{`, `<`: how many tokens on it is closed; 0 if it never is.
    };
} Token;

_Static_assert(sizeof(Token) <= 16, "Token grew");

typedef struct {
    uint64_t value;
    Symbol suffix;
} IntegerLiteral;

// How far past any token, the end included, the parser may look.
enum { TOKEN_LOOK_AHEAD = 4 };

typedef struct {
    VEC(Token) list; // One TOKEN_END, the file's tokens, then TOKEN_END again and TOKEN_LOOK_AHEAD more of it.
    VEC(IntegerLiteral) integers;
    VEC(Span) comments;
} Tokens;

typedef struct Lexer Lexer;

Tokens lex_file(Arena *arena, Interner *interner, const SourceFile *file, Diagnostics *diagnostics);

// The spelling of a keyword or punctuation; for another token, what it is.
const char *token_text(TokenKind kind);

static inline bool token_is_keyword(TokenKind kind) {
    return (int)kind >= FIRST_KEYWORD;
}

#endif
