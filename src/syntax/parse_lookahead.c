// The parsing decisions that need more than one token of lookahead. Each takes constant time, or skips whole bracketed
// groups, or caches its result, so no input makes parsing quadratic.
#include "syntax/parser.h"

bool starts_expression(TokenKind kind) {
    switch (kind) {
    case TOKEN_NAME:
    case TOKEN_INT:
    case TOKEN_CHARACTER:
    case TOKEN_FLOAT:
    case TOKEN_STRING:
    case TOKEN_TRUE:
    case TOKEN_FALSE:
    case TOKEN_NULL:
    case TOKEN_THIS:
    case TOKEN_SELF:
    case TOKEN_OPEN_PAREN:
    case TOKEN_OPEN_BRACKET:
    case TOKEN_MINUS:
    case TOKEN_BANG:
    case TOKEN_TILDE:
    case TOKEN_STAR:
    case TOKEN_BORROW:
    case TOKEN_MOVE:
    case TOKEN_AWAIT:
    case TOKEN_ASYNC:
    case TOKEN_UNSAFE:
    case TOKEN_IF:
    case TOKEN_MATCH:
        return true;
    default:
        return false;
    }
}

bool starts_type(TokenKind kind) {
    switch (kind) {
    case TOKEN_NAME:
    case TOKEN_SELF:
    case TOKEN_BORROW:
    case TOKEN_STAR:
    case TOKEN_OPEN_BRACKET:
    case TOKEN_OPEN_PAREN:
    case TOKEN_FN:
    case TOKEN_EXTERN:
    case TOKEN_AT:
        return true;
    default:
        return false;
    }
}

bool starts_closure(const Token *token) {
    return token->kind == TOKEN_OPEN_PAREN && token->partner != 0 && after_group(token)->kind == TOKEN_FAT_ARROW;
}

bool starts_block_value(const Token *token) {
    if (token->kind == TOKEN_MATCH) {
        const Token *arms = after_group(token + 1);
        return arms->kind == TOKEN_OPEN_BRACE && after_group(arms)->kind == TOKEN_CLOSE_BRACE;
    }
    for (;; token++) {
        const bool is_last = token->kind != TOKEN_IF;
        if (!is_last)
            token = after_group(token + 1);
        if (token->kind != TOKEN_OPEN_BRACE)
            return starts_expression(kind_of(token));
        token = after_group(token);
        if (is_last || token->kind != TOKEN_ELSE)
            return is_last && token->kind == TOKEN_CLOSE_BRACE;
    }
}

// Type arguments in an expression (grammar §2.1).

static bool ends_operand(const Token *token) {
    return token->kind == TOKEN_NAME || token->kind == TOKEN_INT || token->kind == TOKEN_CLOSE_BRACKET;
}

// Whether the token can be part of type arguments, where `opener` is the innermost `<` or `[`.
static bool fits_type_arguments(const Token *token, const Token *opener, bool is_in_dyn) {
    const bool in_array = opener->kind == TOKEN_OPEN_BRACKET;
    switch (kind_of(token)) {
    case TOKEN_NAME:
    case TOKEN_SELF:
    case TOKEN_STATIC:
    case TOKEN_INT:
    case TOKEN_TRUE:
    case TOKEN_FALSE:
    case TOKEN_DOT:
    case TOKEN_COMMA:
    case TOKEN_QUESTION:
    case TOKEN_BORROW:
    case TOKEN_MUT:
    case TOKEN_LESS:
    case TOKEN_FN:
    case TOKEN_AT:
        return true;
    case TOKEN_OPEN_PAREN:
        return token->partner != 0 && (token[-1].kind == TOKEN_FN || token[-2].kind == TOKEN_AT);
    case TOKEN_ARROW:
        return token[-1].kind == TOKEN_CLOSE_PAREN;
    case TOKEN_PLUS:
        return is_in_dyn;
    case TOKEN_QUESTION_QUESTION:
        return !starts_expression(kind_of(token + 1));
    case TOKEN_STAR:
    case TOKEN_OPEN_BRACKET:
        return in_array || !ends_operand(token - 1);
    case TOKEN_SEMICOLON:
    case TOKEN_CLOSE_BRACKET:
        return in_array;
    case TOKEN_GREATER:
        return !in_array;
    default:
        return false;
    }
}

// Settles every `<` on the way too: one that is still open when the scan fails would fail at the same token.
static void find_closing_angle(Parser *parser) {
    parser->openers.count = 0;
    Token *token = parser->at;
    bool is_in_dyn = false;
    do {
        is_in_dyn |= starts_dyn(parser, token);
        if (token->kind == TOKEN_LESS || token->kind == TOKEN_OPEN_BRACKET) {
            token->is_scanned = true;
            VEC_PUSH(parser->scratch, &parser->openers, token);
        } else if (token->kind == TOKEN_GREATER || token->kind == TOKEN_CLOSE_BRACKET) {
            Token *opener = VEC_POP(&parser->openers);
            opener->partner = (uint32_t)(token - opener);
        }
        token += token->kind == TOKEN_OPEN_PAREN ? token->partner + 1 : 1;
    } while (parser->openers.count > 0 && fits_type_arguments(token, VEC_LAST(&parser->openers), is_in_dyn));
}

bool starts_type_arguments(Parser *parser) {
    const Token *angle = parser->at;
    if (angle->kind != TOKEN_LESS)
        return false;
    if (!angle->is_scanned)
        find_closing_angle(parser);
    switch (kind_of(angle + angle->partner + 1)) {
    case TOKEN_OPEN_PAREN:
    case TOKEN_DOT:
    case TOKEN_OPEN_BRACE:
    case TOKEN_CLOSE_PAREN:
    case TOKEN_COMMA:
    case TOKEN_SEMICOLON:
    case TOKEN_CLOSE_BRACKET:
    case TOKEN_CLOSE_BRACE:
    case TOKEN_ELSE:
        return angle->partner != 0;
    default:
        return false;
    }
}
