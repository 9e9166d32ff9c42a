// Recognises C syntax in a construct that failed to parse, and adds a hint on how CeeSafe writes it. It runs only after
// an error, so it never changes whether a program is accepted.
#include "syntax/parser.h"

static bool is_spelled(const Parser *parser, const Token *token, const char *word) {
    return is_word(token, intern_text(parser->interner, word));
}

// `++` or `--`, starting at `token`.
static bool is_step(const Token *token) {
    return (token->kind == TOKEN_PLUS || token->kind == TOKEN_MINUS) && token[1].kind == token->kind &&
           token->span.end == token[1].span.start;
}

// Whether `( Name )` or `( Name * )` ends just before `token`, and is neither a call nor a condition.
static bool follows_cast(const Token *start, const Token *token) {
    const ptrdiff_t length = token - start >= 4 && token[-2].kind == TOKEN_STAR ? 4 : 3;
    if (token - start <= length || token[-1].kind != TOKEN_CLOSE_PAREN)
        return false;
    const Token *opening = token - length;
    const TokenKind previous = kind_of(opening - 1);
    return opening->kind == TOKEN_OPEN_PAREN && opening[1].kind == TOKEN_NAME && previous != TOKEN_NAME &&
           previous != TOKEN_IF && previous != TOKEN_WHILE && previous != TOKEN_MATCH;
}

// Whether `: Name` or `-> Name` ends just before `token`.
static bool follows_type(const Token *start, const Token *token) {
    return token - start >= 2 && token[-1].kind == TOKEN_NAME &&
           (token[-2].kind == TOKEN_COLON || token[-2].kind == TOKEN_ARROW);
}

static const char *advice_for_type(const Parser *parser, const Token *start, const Token *failure) {
    if ((failure->kind == TOKEN_CONST && failure[-1].kind == TOKEN_STAR) ||
        (failure->kind == TOKEN_STAR && follows_type(start, failure)))
        return "C's 'const T *' is '*T', and its 'T *' is '*mut T'; safe code takes 'borrow T' or 'Slice<T>'";
    if (failure->kind == TOKEN_OPEN_BRACKET && follows_type(start, failure))
        return "an array's type is written '[T; N]'";
    if (failure->kind == TOKEN_CLOSE_PAREN && is_spelled(parser, failure - 1, "void"))
        return "a function without parameters is written 'fn name()'";
    return NULL;
}

static const char *advice_for_expression(const Parser *parser, const Token *start, const Token *failure) {
    const TokenKind previous = kind_of(failure - 1);
    if (is_step(failure) || is_step(failure - 1) || (failure - start >= 2 && is_step(failure - 2)))
        return "there is no '++' or '--': write '+= 1' or '-= 1'";
    if (failure->kind == TOKEN_ARROW && previous == TOKEN_NAME && failure[-1].span.end == failure->span.start)
        return "a field is reached with '.', through a reference too";
    if (failure->kind == TOKEN_OPEN_BRACE && previous == TOKEN_EQUAL)
        return "an array is written '[1, 2]' or '[0; N]', and a struct 'Name { field: value }'";
    if (failure->kind == TOKEN_DOT && previous == TOKEN_OPEN_BRACE)
        return "a struct is written 'Name { field: value }'";
    if (!starts_expression(kind_of(failure)) || starts_line(parser, failure))
        return NULL;
    if (previous == TOKEN_QUESTION)
        return "C's 'c ? a : b' is written 'if (c) a else b'";
    if (follows_cast(start, failure))
        return "a cast is written 'x as T', or 'truncate<T>(x)' if it may lose bits";
    return NULL;
}

static const char *advice_for_statement(const Parser *parser, const Token *start, const Token *failure) {
    const bool has_header = start[1].kind == TOKEN_OPEN_PAREN;
    const bool is_control = start->kind == TOKEN_IF || start->kind == TOKEN_WHILE || start->kind == TOKEN_FOR;
    if (has_header && is_spelled(parser, start, "switch"))
        return "C's 'switch' is written 'match (x) { 1 => { … } _ => { … } }'";
    if (start[1].kind == TOKEN_NAME && is_spelled(parser, start, "goto"))
        return "there is no 'goto': clean up with 'defer' or a 'drop' block, and leave with 'return' or '?'";
    if (start[1].kind == TOKEN_OPEN_BRACE && is_spelled(parser, start, "do"))
        return "there is no 'do': write 'loop { … }', and leave it with 'break'";
    if (start->kind == TOKEN_FOR && has_header && failure == start + 2)
        return "a loop is written 'for (i in 0..n)' or 'for (x in values)'";
    if (is_control && has_header && failure == after_group(start + 1))
        return "the body stands in braces, even if it is one statement";
    return advice_for_expression(parser, start, failure);
}

static const char *advice_for_item(const Parser *parser, const Token *start, const Token *failure) {
    const bool has_keyword = start->kind == TOKEN_STATIC || start->kind == TOKEN_CONST;
    const Token *type = has_keyword ? start + 1 : start;
    if (is_spelled(parser, start, "typedef"))
        return "there is no 'typedef': a struct or an enum is used by its own name";
    if (start->kind == TOKEN_SEMICOLON && start[-1].kind == TOKEN_CLOSE_BRACE)
        return "no ';' follows the '}' of an item";
    const bool has_declarator =
        type[1].kind == TOKEN_STAR || (type[1].kind == TOKEN_NAME && type[2].kind != TOKEN_OPEN_BRACE);
    if (failure <= type + 1 && type->kind == TOKEN_NAME && has_declarator)
        return "the name comes before the type: 'fn name(x: u32) -> i32', or 'static NAME: u32 = 0;'";
    return advice_for_expression(parser, start, failure);
}

const char *advice_for_c_habit(const Parser *parser, const Token *start, RecoveryLevel level) {
    const Token *failure = parser->failure;
    const char *advice = advice_for_type(parser, start, failure);
    if (advice)
        return advice;
    switch (level) {
    case AMONG_STATEMENTS:
        return advice_for_statement(parser, start, failure);
    case AMONG_MEMBERS:
        return advice_for_expression(parser, start, failure);
    case AMONG_ITEMS:
        return advice_for_item(parser, start, failure);
    }
    UNREACHABLE();
}
