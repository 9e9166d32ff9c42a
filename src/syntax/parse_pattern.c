// Patterns (§15.2). Whether a bare name is a binding, a constant or a variant is left to the checker.
#include "syntax/parser.h"

static AstPattern begin_pattern(AstPatternKind kind, uint32_t start) {
    AstPattern pattern;
    memset(&pattern, 0, sizeof pattern);
    pattern.kind = kind;
    pattern.span.start = start;
    return pattern;
}

static AstPatternId add_spanned(Parser *parser, const AstPattern *pattern) {
    *STABLE_ADD(parser->ast->arena, &parser->ast->patterns) = *pattern;
    return (AstPatternId){parser->ast->patterns.count - 1};
}

static AstPatternId add_pattern(Parser *parser, AstPattern *pattern) {
    pattern->span = span_from(parser, pattern->span.start);
    return add_spanned(parser, pattern);
}

AstPatternId add_name_pattern(Parser *parser, AstName name) {
    AstPattern pattern = begin_pattern(AST_PATTERN_NAME, name.span.start);
    pattern.span = name.span;
    pattern.name.name = name;
    return add_spanned(parser, &pattern);
}

static AstPatternId parse_var_binding(Parser *parser) {
    AstPattern pattern = begin_pattern(AST_PATTERN_NAME, advance(parser)->span.start);
    pattern.name.is_var = true;
    pattern.name.name = expect_name(parser, "a name to bind");
    return add_pattern(parser, &pattern);
}

// Literals and ranges.

static bool is_range_operator(TokenKind kind) {
    return kind == TOKEN_DOT_DOT || kind == TOKEN_DOT_DOT_EQUAL;
}

static AstId parse_bound(Parser *parser) {
    if (at(parser, TOKEN_INT) || at(parser, TOKEN_CHARACTER))
        return parse_literal(parser);
    AstNode *node = begin_node(parser, AST_ERROR);
    if (at(parser, TOKEN_NAME)) {
        node->kind = AST_NAME;
        node->member.name = take_name(parser);
    } else if (!accept(parser, TOKEN_MINUS)) {
        fail_expecting(parser, DIAG_EXPECTED_PATTERN, "an integer, a character or a constant's name to end the range");
    } else if (at(parser, TOKEN_INT)) {
        node->kind = AST_UNARY;
        node->unary.op = OP_NEG;
        node->unary.operand = parse_literal(parser);
    } else {
        fail_expecting(parser, DIAG_EXPECTED_PATTERN, "an integer after '-'");
    }
    return end_node(parser, node);
}

static AstPatternId parse_integer_or_range(Parser *parser) {
    AstPattern pattern = begin_pattern(AST_PATTERN_LITERAL, parser->at->span.start);
    const AstId first = parse_bound(parser);
    if (is_range_operator(peek(parser))) {
        pattern.kind = AST_PATTERN_RANGE;
        pattern.range.low = first;
        pattern.range.is_inclusive = advance(parser)->kind == TOKEN_DOT_DOT_EQUAL;
        pattern.range.high = parse_bound(parser);
    } else {
        pattern.literal = first;
    }
    return add_pattern(parser, &pattern);
}

static AstPatternId parse_other_literal(Parser *parser) {
    AstPattern pattern = begin_pattern(AST_PATTERN_LITERAL, parser->at->span.start);
    if (is_range_operator(peek_ahead(parser, 1)))
        fail_at(parser, DIAG_EXPECTED_PATTERN, parser->at->span,
                "a range's bound is an integer, a character or a constant's name");
    pattern.literal = parse_literal(parser);
    return add_pattern(parser, &pattern);
}

// Variants and structs.

static AstFieldPattern parse_field_pattern(Parser *parser) {
    AstFieldPattern field = {0};
    if (at(parser, TOKEN_VAR)) {
        field.pattern = parse_var_binding(parser);
        field.name = ast_pattern(parser->ast, field.pattern)->name.name;
    } else {
        field.name = expect_name(parser, "a field name");
        field.pattern = accept(parser, TOKEN_COLON) ? parse_pattern(parser) : add_name_pattern(parser, field.name);
    }
    return field;
}

static AstPatternId parse_struct_pattern(Parser *parser, AstNameList names) {
    AstPattern pattern = begin_pattern(AST_PATTERN_STRUCT, names.items[0].span.start);
    pattern.structure.names = names;
    const Token *opening = advance(parser);
    const size_t list = begin_list(parser);
    while (before(parser, TOKEN_CLOSE_BRACE) && !pattern.structure.has_rest) {
        if (accept(parser, TOKEN_DOT_DOT))
            pattern.structure.has_rest = true;
        else
            PUSH_ELEMENT(parser, AstFieldPattern, parse_field_pattern(parser));
        if (!accept_comma(parser, TOKEN_CLOSE_BRACE))
            break;
    }
    END_LIST(parser, list, &pattern.structure.fields);
    expect_closing(parser, opening, TOKEN_CLOSE_BRACE);
    return add_pattern(parser, &pattern);
}

static AstPatternId parse_path_pattern(Parser *parser) {
    AstPattern pattern = begin_pattern(AST_PATTERN_PATH, parser->at->span.start);
    const AstNameList names = parse_path(parser);
    if (at(parser, TOKEN_OPEN_BRACE))
        return parse_struct_pattern(parser, names);
    pattern.path.names = names;
    const Token *opening = parser->at;
    if (accept(parser, TOKEN_OPEN_PAREN)) {
        const size_t list = begin_list(parser);
        for (bool has_more = true; has_more && !at(parser, TOKEN_CLOSE_PAREN); has_more = accept(parser, TOKEN_COMMA))
            PUSH_ELEMENT(parser, AstPatternId, parse_pattern(parser));
        END_LIST(parser, list, &pattern.path.payloads);
        pattern.path.has_payloads = true;
        expect_closing(parser, opening, TOKEN_CLOSE_PAREN);
    }
    return add_pattern(parser, &pattern);
}

static AstPatternId parse_named_pattern(Parser *parser) {
    const TokenKind next = peek_ahead(parser, 1);
    if (at(parser, TOKEN_SELF) || next == TOKEN_DOT || next == TOKEN_OPEN_PAREN || next == TOKEN_OPEN_BRACE)
        return parse_path_pattern(parser);
    return is_range_operator(next) ? parse_integer_or_range(parser) : add_name_pattern(parser, take_name(parser));
}

// Slices.

static bool at_named_part(const Parser *parser) {
    return at(parser, TOKEN_NAME) && peek_ahead(parser, 1) == TOKEN_AT;
}

static bool at_rest(const Parser *parser) {
    return peek_ahead(parser, at_named_part(parser) ? 2 : 0) == TOKEN_DOT_DOT;
}

static AstPatternId parse_rest(Parser *parser) {
    AstPattern pattern = begin_pattern(AST_PATTERN_REST, parser->at->span.start);
    if (at_named_part(parser)) {
        pattern.name.name = take_name(parser);
        advance(parser);
    }
    advance(parser);
    return add_pattern(parser, &pattern);
}

static AstPatternId parse_slice_pattern(Parser *parser) {
    const Token *opening = advance(parser);
    AstPattern pattern = begin_pattern(AST_PATTERN_SLICE, opening->span.start);
    const size_t list = begin_list(parser);
    for (bool has_rest = false; before(parser, TOKEN_CLOSE_BRACKET);) {
        const bool is_rest = at_rest(parser);
        if (is_rest && has_rest)
            fail_at(parser, DIAG_EXPECTED_TOKEN, parser->at->span, "a slice pattern has at most one '..'");
        has_rest |= is_rest;
        PUSH_ELEMENT(parser, AstPatternId, is_rest ? parse_rest(parser) : parse_pattern(parser));
        if (!accept_comma(parser, TOKEN_CLOSE_BRACKET))
            break;
    }
    END_LIST(parser, list, &pattern.list);
    expect_closing(parser, opening, TOKEN_CLOSE_BRACKET);
    return add_pattern(parser, &pattern);
}

// Whole patterns.

static AstPatternId parse_primary_pattern(Parser *parser) {
    const Token *first = parser->at;
    switch (peek(parser)) {
    case TOKEN_NAME:
    case TOKEN_SELF:
        return parse_named_pattern(parser);
    case TOKEN_VAR:
        return parse_var_binding(parser);
    case TOKEN_INT:
    case TOKEN_CHARACTER:
    case TOKEN_MINUS:
        return parse_integer_or_range(parser);
    case TOKEN_TRUE:
    case TOKEN_FALSE:
    case TOKEN_NULL:
    case TOKEN_STRING:
        return parse_other_literal(parser);
    case TOKEN_OPEN_BRACKET:
        return parse_slice_pattern(parser);
    case TOKEN_OPEN_PAREN: {
        advance(parser);
        const AstPatternId inner = parse_pattern(parser);
        expect_closing(parser, first, TOKEN_CLOSE_PAREN);
        return inner;
    }
    default:
        break;
    }
    AstPattern pattern = begin_pattern(AST_PATTERN_WILDCARD, first->span.start);
    if (!accept(parser, TOKEN_UNDERSCORE)) {
        pattern.kind = AST_PATTERN_ERROR;
        fail_expecting(parser, DIAG_EXPECTED_PATTERN, "a pattern");
    }
    return add_pattern(parser, &pattern);
}

static AstPatternId parse_alternative(Parser *parser) {
    if (!at_named_part(parser))
        return parse_primary_pattern(parser);
    AstPattern pattern = begin_pattern(AST_PATTERN_NAME, parser->at->span.start);
    pattern.name.name = take_name(parser);
    advance(parser);
    pattern.name.inner = parse_primary_pattern(parser);
    return add_pattern(parser, &pattern);
}

static AstPatternId parse_alternatives(Parser *parser) {
    accept(parser, TOKEN_BAR);
    AstPattern pattern = begin_pattern(AST_PATTERN_OR, parser->at->span.start);
    const AstPatternId first = parse_alternative(parser);
    if (!at(parser, TOKEN_BAR))
        return first;
    const size_t list = begin_list(parser);
    PUSH_ELEMENT(parser, AstPatternId, first);
    while (accept(parser, TOKEN_BAR))
        PUSH_ELEMENT(parser, AstPatternId, parse_alternative(parser));
    END_LIST(parser, list, &pattern.list);
    return add_pattern(parser, &pattern);
}

AstPatternId parse_pattern(Parser *parser) {
    nest(parser);
    const AstPatternId pattern = parse_alternatives(parser);
    unnest(parser);
    return pattern;
}
