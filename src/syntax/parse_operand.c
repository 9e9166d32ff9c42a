// Operands: prefix operators, primaries and postfix operators (grammar §2.1).
#include "syntax/parser.h"

// Primaries.

AstId parse_literal(Parser *parser) {
    AstNode *node = begin_node(parser, AST_ERROR);
    const Token *token = advance(parser);
    switch (kind_of(token)) {
    case TOKEN_INT:
    case TOKEN_CHARACTER:
        node->kind = AST_INT;
        node->integer.value = parser->tokens.integers.items[token->integer].value;
        node->integer.suffix = parser->tokens.integers.items[token->integer].suffix;
        node->integer.is_character = token->kind == TOKEN_CHARACTER;
        break;
    case TOKEN_FLOAT:
    case TOKEN_STRING:
        node->kind = token->kind == TOKEN_FLOAT ? AST_FLOAT : AST_STRING;
        node->text.bytes = token->symbol;
        node->text.is_c_string = token->is_c_string;
        node->text.has_plain_brace = token->has_plain_brace;
        break;
    case TOKEN_TRUE:
    case TOKEN_FALSE:
        node->kind = AST_BOOL;
        node->integer.value = token->kind == TOKEN_TRUE;
        break;
    case TOKEN_NULL:
        node->kind = AST_NULL;
        break;
    case TOKEN_THIS:
        node->kind = AST_THIS;
        break;
    default: // The end of the file, after a failure.
        break;
    }
    return end_node(parser, node);
}

static AstFieldValue parse_field_value(Parser *parser) {
    AstFieldValue field = {.name = expect_name(parser, "a field name")};
    const bool is_shorthand = at(parser, TOKEN_COMMA) || at(parser, TOKEN_CLOSE_BRACE);
    if (!accept(parser, TOKEN_COLON))
        add_help(fail_missing(parser, TOKEN_COLON), is_shorthand
                                                        ? "a field is always given with its value, as in 'x: x'"
                                                        : "a name followed by '{' starts a struct literal");
    field.value = parse_expression(parser);
    return field;
}

// `node` is the name, or the member of a name, that was read before the `{`. It becomes the literal.
static AstId parse_struct_literal(Parser *parser, AstNode *node) {
    AstNameList path;
    LIST_ALLOC(parser->ast->arena, &path, node->kind == AST_MEMBER ? 2 : 1);
    VEC_LAST(&path) = node->member.name;
    if (node->kind == AST_MEMBER)
        path.items[0] = node_of(parser, node->member.base)->member.name;
    node->structure.type = add_named_type(parser, path, ast_type_arguments(node));
    node->kind = AST_STRUCT;
    nest(parser);
    const Token *opening = advance(parser);
    const size_t list = begin_list(parser);
    while (before(parser, TOKEN_CLOSE_BRACE)) {
        PUSH_ELEMENT(parser, AstFieldValue, parse_field_value(parser));
        if (!accept_comma(parser, TOKEN_CLOSE_BRACE))
            break;
    }
    END_LIST(parser, list, &node->structure.fields);
    expect_closing(parser, opening, TOKEN_CLOSE_BRACE);
    unnest(parser);
    return end_node(parser, node);
}

static bool may_name_struct(const Parser *parser, const AstNode *node) {
    const AstNode *base = node_of(parser, node->member.base);
    return node->kind == AST_NAME || (base->kind == AST_NAME && !base->member.type_arguments);
}

// What may follow the name of an AST_NAME or AST_MEMBER: type arguments, and the braces of a struct literal.
static AstId finish_name(Parser *parser, AstNode *node) {
    if (at(parser, TOKEN_LESS) && starts_type_arguments(parser)) {
        const AstTypeList arguments = parse_type_arguments(parser);
        node->member.type_arguments = arena_copy(parser->ast->arena, &arguments, 1, sizeof arguments);
    }
    if (at(parser, TOKEN_OPEN_BRACE) && may_name_struct(parser, node))
        return parse_struct_literal(parser, node);
    return end_node(parser, node);
}

static AstId parse_parenthesised(Parser *parser) {
    AstNode *node = begin_node(parser, AST_PAREN);
    const Token *opening = advance(parser);
    node->unary.operand = parse_expression(parser);
    if (at(parser, TOKEN_COMMA))
        add_help(fail_missing(parser, TOKEN_CLOSE_PAREN), "there are no tuples: declare a struct");
    expect_closing(parser, opening, TOKEN_CLOSE_PAREN);
    return end_node(parser, node);
}

static AstList parse_elements(Parser *parser, AstId first, bool is_indexed) {
    const size_t list = begin_list(parser);
    for (AstId element = first;; element = parse_expression(parser)) {
        PUSH_ELEMENT(parser, AstId, element);
        if (is_indexed) {
            expect(parser, TOKEN_COLON);
            PUSH_ELEMENT(parser, AstId, parse_expression(parser));
        }
        if (!accept_comma(parser, TOKEN_CLOSE_BRACKET) || !before(parser, TOKEN_CLOSE_BRACKET))
            break;
    }
    AstList elements;
    END_LIST(parser, list, &elements);
    return elements;
}

static AstId parse_array(Parser *parser) {
    AstNode *node = begin_node(parser, AST_ARRAY);
    const Token *opening = advance(parser);
    if (accept(parser, TOKEN_CLOSE_BRACKET))
        return end_node(parser, node);
    const AstId first = parse_expression(parser);
    if (accept(parser, TOKEN_SEMICOLON)) {
        node->kind = AST_REPEAT;
        node->binary.left = first;
        node->binary.right = parse_expression(parser);
    } else {
        node->kind = at(parser, TOKEN_COLON) ? AST_INDEXED_ARRAY : AST_ARRAY;
        node->list = parse_elements(parser, first, node->kind == AST_INDEXED_ARRAY);
    }
    expect_closing(parser, opening, TOKEN_CLOSE_BRACKET);
    return end_node(parser, node);
}

static AstId parse_closure(Parser *parser) {
    AstNode *node = begin_node(parser, AST_CLOSURE);
    node->closure.number = parser->ast->closure_count++ % (1U << AST_CLOSURE_NUMBER_BITS);
    node->closure.is_async = accept(parser, TOKEN_ASYNC);
    parser->ast->has_async_closure |= node->closure.is_async;
    node->closure.is_move = accept(parser, TOKEN_MOVE);
    const Token *opening = parser->at;
    expect(parser, TOKEN_OPEN_PAREN);
    const size_t list = begin_list(parser);
    for (bool has_more = true; has_more && before(parser, TOKEN_CLOSE_PAREN); has_more = accept(parser, TOKEN_COMMA)) {
        AstParameter parameter = {.name = expect_name(parser, "a parameter name")};
        if (accept(parser, TOKEN_COLON))
            parameter.type = parse_type(parser);
        PUSH_ELEMENT(parser, AstParameter, parameter);
    }
    END_LIST(parser, list, &node->closure.parameters);
    expect_closing(parser, opening, TOKEN_CLOSE_PAREN);
    expect(parser, TOKEN_FAT_ARROW);
    node->closure.body = at(parser, TOKEN_OPEN_BRACE) ? parse_block(parser, AS_STATEMENT) : parse_expression(parser);
    return end_node(parser, node);
}

static AstId parse_unsafe_expression(Parser *parser) {
    AstNode *node = begin_node(parser, AST_UNSAFE);
    advance(parser);
    const Token *opening = parser->at;
    expect(parser, TOKEN_OPEN_BRACE);
    node->unary.operand = parse_expression(parser);
    if (at(parser, TOKEN_SEMICOLON))
        add_help(fail_missing(parser, TOKEN_CLOSE_BRACE),
                 "where it gives a value, 'unsafe { … }' holds one expression and no ';'");
    expect_closing(parser, opening, TOKEN_CLOSE_BRACE);
    return end_node(parser, node);
}

static const char *advice_for_operand(const Parser *parser) {
    switch (peek(parser)) {
    case TOKEN_AMPERSAND:
        return "a reference is made with 'borrow x' or 'borrow mut x'";
    case TOKEN_MUT:
        return "'mut' marks an argument; elsewhere, write 'borrow mut'";
    case TOKEN_CONST:
    case TOKEN_STATIC:
    case TOKEN_STRUCT:
    case TOKEN_ENUM:
    case TOKEN_INTERFACE:
    case TOKEN_IMPL:
    case TOKEN_EXTERN:
        return "items are declared at the top level, outside any function";
    default:
        return NULL;
    }
}

// The primaries that hold other expressions, and so are a level of nesting.
static AstId parse_compound(Parser *parser) {
    switch (peek(parser)) {
    case TOKEN_OPEN_PAREN:
        return starts_closure(parser->at) ? parse_closure(parser) : parse_parenthesised(parser);
    case TOKEN_OPEN_BRACKET:
        return parse_array(parser);
    case TOKEN_ASYNC:
    case TOKEN_MOVE:
        return parse_closure(parser);
    case TOKEN_UNSAFE:
        return parse_unsafe_expression(parser);
    case TOKEN_IF:
        return parse_if(parser, AS_VALUE);
    case TOKEN_MATCH:
        return parse_match(parser, AS_VALUE);
    default:
        break;
    }
    AstNode *node = begin_node(parser, AST_ERROR);
    const char *advice = advice_for_operand(parser);
    const Token *found = parser->at;
    Diagnostic *diagnostic = fail_expecting(parser, DIAG_EXPECTED_EXPRESSION, "an expression");
    add_help(diagnostic, advice);
    offer_borrow(diagnostic, found);
    return end_node(parser, node);
}

static AstId parse_primary(Parser *parser) {
    switch (peek(parser)) {
    case TOKEN_NAME:
    case TOKEN_SELF: {
        AstNode *node = begin_node(parser, AST_NAME);
        parser->ast->names_debug_assert |= is_word(parser->at, parser->words.debug_assert);
        node->member.name = take_name(parser);
        return finish_name(parser, node);
    }
    case TOKEN_INT:
    case TOKEN_CHARACTER:
    case TOKEN_FLOAT:
    case TOKEN_STRING:
    case TOKEN_TRUE:
    case TOKEN_FALSE:
    case TOKEN_NULL:
    case TOKEN_THIS:
        return parse_literal(parser);
    default: {
        nest(parser);
        const AstId compound = parse_compound(parser);
        unnest(parser);
        return compound;
    }
    }
}

// Postfix operators.

static AstId parse_argument(Parser *parser) {
    if (!at(parser, TOKEN_MUT))
        return parse_expression(parser);
    AstNode *node = begin_node(parser, AST_MUT_ARGUMENT);
    advance(parser);
    node->unary.operand = parse_expression(parser);
    return end_node(parser, node);
}

static bool is_call(const Parser *parser, AstId id) {
    while (node_of(parser, id)->kind == AST_PAREN)
        id = node_of(parser, id)->unary.operand;
    return node_of(parser, id)->kind == AST_CALL;
}

static AstId parse_call(Parser *parser, AstId callee) {
    AstNode *node = begin_node_with(parser, AST_CALL, callee);
    node->call.callee = callee;
    const Token *opening = advance(parser);
    const size_t list = begin_list(parser);
    while (before(parser, TOKEN_CLOSE_PAREN)) {
        PUSH_ELEMENT(parser, AstId, parse_argument(parser));
        if (!accept_comma(parser, TOKEN_CLOSE_PAREN))
            break;
    }
    END_LIST(parser, list, &node->call.arguments);
    if (node_of(parser, callee)->kind == AST_MEMBER && node->call.arguments.count != 0 &&
        is_call(parser, VEC_LAST(&node->call.arguments)))
        VEC_PUSH(parser->ast->arena, &parser->ast->calls_of_calls, node->id);
    expect_closing(parser, opening, TOKEN_CLOSE_PAREN);
    return end_node(parser, node);
}

static AstId parse_index(Parser *parser, AstId base) {
    AstNode *node = begin_node_with(parser, AST_INDEX, base);
    const Token *opening = advance(parser);
    const AstId first = at(parser, TOKEN_DOT_DOT) ? (AstId){0} : parse_expression(parser);
    if (accept(parser, TOKEN_DOT_DOT)) {
        node->kind = AST_SLICE;
        node->slice.base = base;
        node->slice.low = first;
        if (!at(parser, TOKEN_CLOSE_BRACKET))
            node->slice.high = parse_expression(parser);
    } else {
        node->binary.left = base;
        node->binary.right = first;
        node->binary.operator_span = opening->span;
    }
    expect_closing(parser, opening, TOKEN_CLOSE_BRACKET);
    return end_node(parser, node);
}

static AstId parse_member(Parser *parser, AstId base) {
    AstNode *node = begin_node_with(parser, AST_MEMBER, base);
    advance(parser);
    node->member.base = base;
    node->member.name = expect_name(parser, "a member name");
    return finish_name(parser, node);
}

static AstId parse_suffix(Parser *parser, AstId operand) {
    if (at(parser, TOKEN_DOT))
        return parse_member(parser, operand);
    if (at(parser, TOKEN_OPEN_PAREN))
        return parse_call(parser, operand);
    if (at(parser, TOKEN_OPEN_BRACKET))
        return parse_index(parser, operand);
    AstNode *node = begin_node_with(parser, at(parser, TOKEN_QUESTION) ? AST_TRY : AST_UNWRAP, operand);
    advance(parser);
    node->unary.operand = operand;
    return end_node(parser, node);
}

static bool starts_suffix(TokenKind kind, bool is_awaited) {
    return kind == TOKEN_DOT || kind == TOKEN_OPEN_PAREN || kind == TOKEN_OPEN_BRACKET ||
           (!is_awaited && (kind == TOKEN_QUESTION || kind == TOKEN_BANG));
}

static AstId parse_postfix(Parser *parser, bool is_awaited);

// The first `?` or `!` ends the operand, and applies to the awaited value.
static AstId parse_await(Parser *parser) {
    AstNode *node = begin_node(parser, AST_AWAIT);
    nest(parser);
    advance(parser);
    node->unary.operand = parse_postfix(parser, true);
    unnest(parser);
    return end_node(parser, node);
}

static AstId parse_postfix(Parser *parser, bool is_awaited) {
    const uint32_t chain = begin_chain(parser);
    AstId operand = at(parser, TOKEN_AWAIT) && !is_awaited ? parse_await(parser) : parse_primary(parser);
    while (starts_suffix(peek(parser), is_awaited)) {
        nest_link(parser);
        operand = parse_suffix(parser, operand);
        unnest(parser);
    }
    end_chain(parser, chain);
    return operand;
}

// Prefix operators.

static AstId parse_prefixed(Parser *parser, AstKind kind, Operator op) {
    AstNode *node = begin_node(parser, kind);
    nest(parser);
    advance(parser);
    node->unary.op = op;
    node->unary.is_mutable = kind == AST_BORROW && accept(parser, TOKEN_MUT);
    node->unary.operand = parse_operand(parser);
    unnest(parser);
    return end_node(parser, node);
}

AstId parse_operand(Parser *parser) {
    const Operator unused = OP_ADD;
    switch (peek(parser)) {
    case TOKEN_MINUS:
        return parse_prefixed(parser, AST_UNARY, OP_NEG);
    case TOKEN_BANG:
        return parse_prefixed(parser, AST_UNARY, OP_NOT);
    case TOKEN_TILDE:
        return parse_prefixed(parser, AST_UNARY, OP_BIT_NOT);
    case TOKEN_STAR:
        return parse_prefixed(parser, AST_DEREF, unused);
    case TOKEN_BORROW:
        return parse_prefixed(parser, AST_BORROW, unused);
    case TOKEN_MOVE:
        return starts_closure(parser->at + 1) ? parse_postfix(parser, false) : parse_prefixed(parser, AST_MOVE, unused);
    default:
        return parse_postfix(parser, false);
    }
}
