// The parts that declarations share: doc comments, attributes, generic parameters and parameters (grammar §1.2, §2).
#include "support/text.h"
#include "syntax/parser.h"

// Doc comments.

static const char DOC_MARK[] = "///";

static const char *comment_text(const Parser *parser, uint32_t index) {
    return parser->file->text + (parser->tokens.comments.items[index].start - parser->file->base);
}

static bool is_doc_comment(const char *text) {
    return text_starts(text, DOC_MARK) && text[strlen(DOC_MARK)] != '/';
}

static uint32_t comments_before(const Parser *parser, uint32_t position) {
    uint32_t low = 0;
    for (uint32_t high = parser->tokens.comments.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (parser->tokens.comments.items[middle].start < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Appends the run of doc comments directly before the token to `pending`, with a newline after each line.
static void push_doc_lines(Parser *parser, const Token *token) {
    const Span *comments = parser->tokens.comments.items;
    const uint32_t end = comments_before(parser, token->span.start);
    uint32_t first = end;
    while (first > 0 && comments[first - 1].start >= token[-1].span.end &&
           is_doc_comment(comment_text(parser, first - 1)))
        first--;
    for (uint32_t i = first; i < end; i++) {
        const char *text = comment_text(parser, i);
        const size_t skipped = strlen(DOC_MARK) + strspn(text + strlen(DOC_MARK), " ");
        buffer_bytes(&parser->pending, text + skipped, comments[i].end - comments[i].start - skipped);
        buffer_char(&parser->pending, '\n');
    }
}

Symbol collect_doc(Parser *parser, const Token *first) {
    const size_t start = parser->pending.length;
    for (const Token *token = first; token <= parser->at && !parser->has_failed; token++)
        if (token == parser->at || token->kind == TOKEN_AT)
            push_doc_lines(parser, token);
    const size_t length = parser->pending.length - start;
    parser->pending.length = start;
    return length ? intern(parser->interner, parser->pending.bytes + start, length - 1) : (Symbol){0};
}

// Attributes.

static AstAttributeArgument parse_attribute_argument(Parser *parser) {
    AstAttributeArgument argument = {.span = parser->at->span};
    if (at(parser, TOKEN_INT)) {
        argument.kind = AST_ARGUMENT_INT;
        argument.value = parser->tokens.integers.items[advance(parser)->integer].value;
    } else if (at(parser, TOKEN_STRING)) {
        argument.kind = AST_ARGUMENT_STRING;
        argument.text = advance(parser)->symbol;
    } else {
        argument.kind = AST_ARGUMENT_NAME;
        argument.text = expect_name(parser, "a name, a string or an integer").symbol;
    }
    return argument;
}

static AstAttribute parse_attribute(Parser *parser) {
    const uint32_t start = advance(parser)->span.start;
    AstAttribute attribute = {.name = expect_name(parser, "an attribute name")};
    const Token *opening = parser->at;
    if (accept(parser, TOKEN_OPEN_PAREN)) {
        const size_t list = begin_list(parser);
        for (bool has_more = true; has_more && !at(parser, TOKEN_CLOSE_PAREN); has_more = accept(parser, TOKEN_COMMA))
            PUSH_ELEMENT(parser, AstAttributeArgument, parse_attribute_argument(parser));
        END_LIST(parser, list, &attribute.arguments);
        expect_closing(parser, opening, TOKEN_CLOSE_PAREN);
    }
    attribute.span = span_from(parser, start);
    return attribute;
}

AstAttributeList parse_attributes(Parser *parser) {
    const size_t list = begin_list(parser);
    while (at(parser, TOKEN_AT))
        PUSH_ELEMENT(parser, AstAttribute, parse_attribute(parser));
    AstAttributeList attributes;
    END_LIST(parser, list, &attributes);
    return attributes;
}

Symbol parse_abi(Parser *parser) {
    if (at(parser, TOKEN_STRING))
        return advance(parser)->symbol;
    fail_expecting(parser, DIAG_EXPECTED_TOKEN, "'\"C\"'");
    return (Symbol){0};
}

// Generic parameters.

static AstGeneric parse_generic(Parser *parser) {
    AstGeneric generic = {.kind = AST_GENERIC_TYPE};
    if (at(parser, TOKEN_CONST) && peek_ahead(parser, 1) == TOKEN_NAME)
        generic.kind = AST_GENERIC_CONST;
    else if (is_word(parser->at, parser->words.region) &&
             (peek_ahead(parser, 1) == TOKEN_NAME || token_is_keyword(peek_ahead(parser, 1))))
        generic.kind = AST_GENERIC_REGION;
    if (generic.kind != AST_GENERIC_TYPE)
        advance(parser);
    generic.name = expect_name(parser, "a generic parameter");
    if (generic.kind == AST_GENERIC_CONST) {
        expect(parser, TOKEN_COLON);
        LIST_ALLOC(parser->ast->arena, &generic.bounds, 1);
        generic.bounds.items[0] = parse_type(parser);
    } else {
        generic.bounds = parse_bounds(parser);
    }
    return generic;
}

AstGenericList parse_generics(Parser *parser) {
    AstGenericList generics = {0};
    if (!accept(parser, TOKEN_LESS))
        return generics;
    const size_t list = begin_list(parser);
    do
        PUSH_ELEMENT(parser, AstGeneric, parse_generic(parser));
    while (accept(parser, TOKEN_COMMA));
    END_LIST(parser, list, &generics);
    expect_closing_angle(parser);
    return generics;
}

// Parameters.

static bool at_receiver(const Parser *parser) {
    if (at(parser, TOKEN_BORROW))
        return peek_ahead(parser, 1) != TOKEN_COLON;
    return at(parser, TOKEN_THIS) && peek_ahead(parser, 1) != TOKEN_COLON;
}

static AstParameter parse_receiver(Parser *parser) {
    AstParameter parameter = {.receiver = AST_RECEIVER_VALUE};
    if (accept(parser, TOKEN_BORROW))
        parameter.receiver = accept(parser, TOKEN_MUT) ? AST_RECEIVER_BORROW_MUT : AST_RECEIVER_BORROW;
    if (at(parser, TOKEN_THIS))
        parameter.name = take_name(parser);
    else
        add_help(fail_missing(parser, TOKEN_THIS), "another parameter is borrowed by its type: 'name: borrow T'");
    return parameter;
}

static AstParameter parse_parameter(Parser *parser) {
    if (at_receiver(parser))
        add_help(fail_expecting(parser, DIAG_EXPECTED_TOKEN, "a parameter name"),
                 "only the first parameter can be a receiver; another is written 'name: borrow T'");
    AstParameter parameter = {.name = expect_name(parser, "a parameter name")};
    if (!accept(parser, TOKEN_COLON))
        add_help(fail_missing(parser, TOKEN_COLON), "a parameter is written 'name: Type'");
    parameter.type = parse_type(parser);
    return parameter;
}

AstParameterList parse_parameters(Parser *parser, bool *is_variadic) {
    const Token *opening = parser->at;
    expect(parser, TOKEN_OPEN_PAREN);
    const size_t list = begin_list(parser);
    for (bool is_first = true; before(parser, TOKEN_CLOSE_PAREN); is_first = false) {
        if (is_variadic && !is_first && accept(parser, TOKEN_ELLIPSIS)) {
            *is_variadic = true;
            accept(parser, TOKEN_COMMA);
            break;
        }
        PUSH_ELEMENT(parser, AstParameter,
                     is_first && at_receiver(parser) ? parse_receiver(parser) : parse_parameter(parser));
        if (!accept_comma(parser, TOKEN_CLOSE_PAREN))
            break;
    }
    AstParameterList parameters;
    END_LIST(parser, list, &parameters);
    expect_closing(parser, opening, TOKEN_CLOSE_PAREN);
    return parameters;
}
