// Types and type arguments (grammar §2). A `?` applies to all of a reference or pointer type: `borrow T?` is optional.
#include "syntax/parser.h"

// After `as`, a primitive type takes no arguments, so that `a as u64 < b` compares.
typedef enum { ANYWHERE, AFTER_AS } TypeContext;

static AstTypeId parse_plain_type(Parser *parser, TypeContext context);

static AstType begin_type(AstTypeKind kind, uint32_t start) {
    AstType type;
    memset(&type, 0, sizeof type);
    type.kind = kind;
    type.span.start = start;
    return type;
}

static AstTypeId add_type(Parser *parser, AstType *type) {
    type->span = span_from(parser, type->span.start);
    *STABLE_ADD(parser->ast->arena, &parser->ast->types) = *type;
    return (AstTypeId){parser->ast->types.count - 1};
}

AstTypeId add_named_type(Parser *parser, AstNameList path, AstTypeList arguments) {
    *STABLE_ADD(parser->ast->arena, &parser->ast->types) =
        (AstType){AST_TYPE_NAMED, span_from(parser, path.items[0].span.start), .named = {path, arguments}};
    return (AstTypeId){parser->ast->types.count - 1};
}

// Lists.

static AstTypeList parse_separated(Parser *parser, AstTypeId (*parse_one)(Parser *), TokenKind separator) {
    const size_t list = begin_list(parser);
    do
        PUSH_ELEMENT(parser, AstTypeId, parse_one(parser));
    while (accept(parser, separator));
    AstTypeList types;
    END_LIST(parser, list, &types);
    return types;
}

AstTypeList parse_type_list(Parser *parser) {
    const Token *opening = parser->at;
    expect(parser, TOKEN_OPEN_PAREN);
    const size_t list = begin_list(parser);
    while (before(parser, TOKEN_CLOSE_PAREN)) {
        PUSH_ELEMENT(parser, AstTypeId, parse_type(parser));
        if (!accept_comma(parser, TOKEN_CLOSE_PAREN))
            break;
    }
    AstTypeList types;
    END_LIST(parser, list, &types);
    expect_closing(parser, opening, TOKEN_CLOSE_PAREN);
    return types;
}

bool starts_dyn(const Parser *parser, const Token *token) {
    const TokenKind next = kind_of(token + 1);
    return is_word(token, parser->words.dyn) &&
           (next == TOKEN_NAME || next == TOKEN_MUT || next == TOKEN_FN || next == TOKEN_AT);
}

static bool is_question(const Token *token) {
    return token->kind == TOKEN_QUESTION || token->kind == TOKEN_QUESTION_QUESTION;
}

// A parenthesised argument is a constant unless only a type can look so.
static bool starts_constant_argument(const Parser *parser) {
    const Token *token = parser->at;
    if (token->kind != TOKEN_OPEN_PAREN)
        return token->kind == TOKEN_INT || token->kind == TOKEN_CHARACTER || token->kind == TOKEN_TRUE ||
               token->kind == TOKEN_FALSE;
    const TokenKind first = kind_of(token + 1);
    const Token *after = after_group(token);
    if (first == TOKEN_NAME || first == TOKEN_SELF || first == TOKEN_OPEN_PAREN)
        return !starts_dyn(parser, token + 1) && !is_question(after) && !is_question(after - 2) &&
               after[-2].kind != TOKEN_GREATER;
    return !starts_type(first);
}

static AstTypeId parse_type_or_region(Parser *parser) {
    if (!at(parser, TOKEN_STATIC))
        return parse_type(parser);
    AstNameList path;
    LIST_ALLOC(parser->ast->arena, &path, 1);
    path.items[0] = take_name(parser);
    return add_named_type(parser, path, (AstTypeList){0});
}

AstTypeList parse_bounds(Parser *parser) {
    return accept(parser, TOKEN_COLON) ? parse_separated(parser, parse_type_or_region, TOKEN_PLUS) : (AstTypeList){0};
}

static AstTypeId parse_type_argument(Parser *parser) {
    if (!starts_constant_argument(parser))
        return parse_type_or_region(parser);
    AstType type = begin_type(AST_TYPE_VALUE, parser->at->span.start);
    type.value = parse_operand(parser);
    return add_type(parser, &type);
}

AstTypeList parse_type_arguments(Parser *parser) {
    advance(parser);
    const AstTypeList arguments = parse_separated(parser, parse_type_argument, TOKEN_COMMA);
    expect_closing_angle(parser);
    return arguments;
}

// The forms of a type.

static bool is_primitive(const Parser *parser, AstNameList path) {
    static const char *const PRIMITIVES[] = {"u8",  "u16", "u32",   "u64", "usize", "i8",   "i16",
                                             "i32", "i64", "isize", "f32", "f64",   "bool", "char"};
    for (size_t i = 0; path.count == 1 && i < COUNT_OF(PRIMITIVES); i++)
        if (symbol_is(parser->interner, path.items[0].symbol, PRIMITIVES[i]))
            return true;
    return false;
}

static AstTypeId parse_named_type(Parser *parser, TypeContext context) {
    const AstNameList path = parse_path(parser);
    const bool has_arguments = at(parser, TOKEN_LESS) && !(context == AFTER_AS && is_primitive(parser, path));
    return add_named_type(parser, path, has_arguments ? parse_type_arguments(parser) : (AstTypeList){0});
}

static AstName parse_source(Parser *parser) {
    return at(parser, TOKEN_THIS) || at(parser, TOKEN_STATIC) ? take_name(parser)
                                                              : expect_name(parser, "a parameter or region name");
}

// `(a, b)` after `borrow` names sources only if a type follows; otherwise the parentheses hold the type.
static AstNameList parse_sources(Parser *parser) {
    AstNameList sources = {0};
    const Token *opening = parser->at;
    if (!at(parser, TOKEN_OPEN_PAREN) || opening->partner == 0 || !starts_type(kind_of(after_group(opening))))
        return sources;
    advance(parser);
    const size_t list = begin_list(parser);
    do
        PUSH_ELEMENT(parser, AstName, parse_source(parser));
    while (accept(parser, TOKEN_COMMA));
    END_LIST(parser, list, &sources);
    expect_closing(parser, opening, TOKEN_CLOSE_PAREN);
    return sources;
}

static AstNameList parse_markers(Parser *parser) {
    const size_t list = begin_list(parser);
    while (accept(parser, TOKEN_PLUS))
        PUSH_ELEMENT(parser, AstName, expect_name(parser, "'Send' or 'Share'"));
    AstNameList markers;
    END_LIST(parser, list, &markers);
    return markers;
}

static AstTypeId parse_indirect_type(Parser *parser, AstTypeKind kind, TypeContext context) {
    AstType type = begin_type(kind, advance(parser)->span.start);
    type.indirect.is_mutable = accept(parser, TOKEN_MUT);
    if (kind == AST_TYPE_REFERENCE)
        type.indirect.names = parse_sources(parser);
    type.indirect.inner = parse_plain_type(parser, context);
    if (kind == AST_TYPE_DYN)
        type.indirect.names = parse_markers(parser);
    return add_type(parser, &type);
}

static AstTypeId parse_array_type(Parser *parser) {
    const Token *opening = advance(parser);
    AstType type = begin_type(AST_TYPE_ARRAY, opening->span.start);
    type.array.element = parse_type(parser);
    if (!accept(parser, TOKEN_SEMICOLON))
        add_help(fail_missing(parser, TOKEN_SEMICOLON), "an array is '[T; N]', and a view of one is 'Slice<T>'");
    type.array.length = parse_expression(parser);
    expect_closing(parser, opening, TOKEN_CLOSE_BRACKET);
    return add_type(parser, &type);
}

static AstTypeId parse_function_type(Parser *parser) {
    AstType type = begin_type(AST_TYPE_FUNCTION, parser->at->span.start);
    AstFunctionType *function = ARENA_NEW(parser->ast->arena, AstFunctionType);
    type.function = function;
    function->attributes = parse_attributes(parser);
    parser->ast->has_effect_lists |= function->attributes.count != 0;
    if (accept(parser, TOKEN_EXTERN))
        function->abi = parse_abi(parser);
    expect(parser, TOKEN_FN);
    function->parameters = parse_type_list(parser);
    if (accept(parser, TOKEN_ARROW))
        function->result = parse_type(parser);
    return add_type(parser, &type);
}

static AstTypeId parse_type_form(Parser *parser, TypeContext context) {
    const Token *first = parser->at;
    switch (peek(parser)) {
    case TOKEN_NAME:
    case TOKEN_SELF:
        return starts_dyn(parser, first) ? parse_indirect_type(parser, AST_TYPE_DYN, context)
                                         : parse_named_type(parser, context);
    case TOKEN_BORROW:
        return parse_indirect_type(parser, AST_TYPE_REFERENCE, context);
    case TOKEN_STAR:
        return parse_indirect_type(parser, AST_TYPE_POINTER, context);
    case TOKEN_OPEN_BRACKET:
        return parse_array_type(parser);
    case TOKEN_AT:
    case TOKEN_EXTERN:
    case TOKEN_FN:
        return parse_function_type(parser);
    case TOKEN_OPEN_PAREN: {
        advance(parser);
        const AstTypeId inner = parse_type(parser);
        expect_closing(parser, first, TOKEN_CLOSE_PAREN);
        return inner;
    }
    default:
        break;
    }
    const char *advice = at(parser, TOKEN_AMPERSAND) || at(parser, TOKEN_MUT)
                             ? "a reference type is 'borrow T' or 'borrow mut T'"
                             : NULL;
    Diagnostic *diagnostic = fail_expecting(parser, DIAG_EXPECTED_TYPE, "a type");
    add_help(diagnostic, advice);
    offer_borrow(diagnostic, first);
    AstType type = begin_type(AST_TYPE_ERROR, first->span.start);
    return add_type(parser, &type);
}

// A type without a trailing `?`.
static AstTypeId parse_plain_type(Parser *parser, TypeContext context) {
    nest(parser);
    const AstTypeId type = parse_type_form(parser, context);
    unnest(parser);
    return type;
}

static AstTypeId add_optional(Parser *parser, AstTypeId inner, uint32_t start) {
    AstType type = begin_type(AST_TYPE_OPTIONAL, start);
    type.inner = inner;
    nest_link(parser);
    unnest(parser);
    return add_type(parser, &type);
}

static AstTypeId parse_type_in(Parser *parser, TypeContext context) {
    const uint32_t start = parser->at->span.start;
    const uint32_t chain = begin_chain(parser);
    AstTypeId type = parse_plain_type(parser, context);
    while (is_question(parser->at)) {
        if (advance(parser)->kind == TOKEN_QUESTION_QUESTION)
            type = add_optional(parser, type, start);
        type = add_optional(parser, type, start);
    }
    end_chain(parser, chain);
    return type;
}

AstTypeId parse_type(Parser *parser) {
    return parse_type_in(parser, ANYWHERE);
}

AstTypeId parse_cast_type(Parser *parser) {
    return parse_type_in(parser, AFTER_AS);
}
