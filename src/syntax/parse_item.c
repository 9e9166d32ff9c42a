// Items and their members (grammar §2). One routine parses them all; a table says which kinds each place may hold.
// Attributes are read before any of them, and the checker decides which belong where (§28.1).
#include "syntax/parser.h"

#define KIND(name) (1U << AST_ITEM_##name)

// A place that holds items.
typedef struct {
    unsigned kinds;
    DiagCode code;        // For anything else,
    const char *expected; // and how its message describes `kinds`.
    bool is_extern;
    bool is_interface;
    bool is_interface_impl;
} Place;

static const Place TOP_LEVEL = {.kinds = KIND(FUNCTION) | KIND(CONST) | KIND(STATIC) | KIND(STRUCT) | KIND(ENUM) |
                                         KIND(INTERFACE) | KIND(IMPL) | KIND(EXTERN_BLOCK),
                                .code = DIAG_EXPECTED_ITEM,
                                .expected = "an item, such as 'fn', 'struct' or 'const'"};
static const Place STRUCT_BODY = {.kinds = KIND(FIELD) | KIND(FUNCTION) | KIND(DROP) | KIND(CONST),
                                  .code = DIAG_EXPECTED_MEMBER,
                                  .expected = "a field, 'fn', 'const' or 'drop'"};
static const Place INTERFACE_BODY = {.kinds = KIND(FUNCTION) | KIND(CONST) | KIND(TYPE),
                                     .code = DIAG_EXPECTED_TOKEN,
                                     .expected = "'fn', 'const' or 'type'",
                                     .is_interface = true};
static const Place INTERFACE_IMPL_BODY = {.kinds = KIND(FUNCTION) | KIND(CONST) | KIND(TYPE),
                                          .code = DIAG_EXPECTED_TOKEN,
                                          .expected = "'fn', 'const' or 'type'",
                                          .is_interface_impl = true};
static const Place INHERENT_IMPL_BODY = {
    .kinds = KIND(FUNCTION) | KIND(CONST), .code = DIAG_EXPECTED_TOKEN, .expected = "'fn' or 'const'"};
static const Place EXTERN_BODY = {.kinds = KIND(FUNCTION) | KIND(CONST) | KIND(STATIC) | KIND(STRUCT) | KIND(UNION) |
                                           KIND(ENUM),
                                  .code = DIAG_EXPECTED_TOKEN,
                                  .expected = "'fn', 'struct', 'union', 'enum', 'const' or 'static'",
                                  .is_extern = true};
static const Place EXTERN_STRUCT_BODY = {.kinds = KIND(FIELD) | KIND(UNION),
                                         .code = DIAG_EXPECTED_MEMBER,
                                         .expected = "a field or 'union'",
                                         .is_extern = true};
static const Place UNION_BODY = {
    .kinds = KIND(FIELD), .code = DIAG_EXPECTED_MEMBER, .expected = "a field", .is_extern = true};

static void parse_item(Parser *parser, const Place *place);

// Reads what may come before any item: doc comments and attributes.
static AstItem begin_item(Parser *parser) {
    const Token *first = parser->at;
    AstItem item;
    memset(&item, 0, sizeof item);
    item.span.start = first->span.start;
    item.attributes = parse_attributes(parser);
    item.doc = collect_doc(parser, first);
    return item;
}

// Adds the item to the list being parsed.
static void push_item(Parser *parser, AstItem *item) {
    item->span = span_from(parser, item->span.start);
    if (parser->has_failed && parser->failure[-1].span.end > item->span.start)
        item->span.end = parser->failure[-1].span.end;
    PUSH_ELEMENT(parser, AstItemId, (AstItemId){parser->ast->items.count});
    *STABLE_ADD(parser->ast->arena, &parser->ast->items) = *item;
}

static bool kind_of_next_item(const Parser *parser, const Place *place, AstItemKind *kind) {
    static const struct {
        TokenKind keyword;
        AstItemKind kind;
    } KEYWORD_KINDS[] = {
        {TOKEN_FN, AST_ITEM_FUNCTION},   {TOKEN_UNSAFE, AST_ITEM_FUNCTION},     {TOKEN_ASYNC, AST_ITEM_FUNCTION},
        {TOKEN_CONST, AST_ITEM_CONST},   {TOKEN_STRUCT, AST_ITEM_STRUCT},       {TOKEN_ENUM, AST_ITEM_ENUM},
        {TOKEN_IMPL, AST_ITEM_IMPL},     {TOKEN_INTERFACE, AST_ITEM_INTERFACE}, {TOKEN_EXTERN, AST_ITEM_EXTERN_BLOCK},
        {TOKEN_STATIC, AST_ITEM_STATIC}, {TOKEN_DROP, AST_ITEM_DROP},           {TOKEN_TYPE, AST_ITEM_TYPE},
    };
    const bool colon_follows = peek_ahead(parser, 1) == TOKEN_COLON;
    bool is_found = at(parser, TOKEN_NAME) || (token_is_keyword(peek(parser)) && colon_follows);
    *kind = is_word(parser->at, parser->words.union_) && !colon_follows ? AST_ITEM_UNION : AST_ITEM_FIELD;
    for (size_t i = 0; !is_found && i < COUNT_OF(KEYWORD_KINDS); i++) {
        is_found = at(parser, KEYWORD_KINDS[i].keyword);
        *kind = KEYWORD_KINDS[i].kind;
    }
    return is_found && (place->kinds >> *kind & 1);
}

// In a body whose `}` is missing, an item that only the top level can hold shows where it should have been.
static bool ends_unclosed_body(const Parser *parser, const Token *opening, const Place *place) {
    AstItemKind kind;
    return opening->partner == 0 && !kind_of_next_item(parser, place, &kind) &&
           kind_of_next_item(parser, &TOP_LEVEL, &kind);
}

static AstItemList parse_body(Parser *parser, const Place *place) {
    const Token *opening = parser->at;
    expect(parser, TOKEN_OPEN_BRACE);
    const size_t list = begin_list(parser);
    while (before(parser, TOKEN_CLOSE_BRACE) && !ends_unclosed_body(parser, opening, place)) {
        const Token *start = parser->at;
        parse_item(parser, place);
        recover(parser, start, AMONG_MEMBERS);
    }
    AstItemList members;
    END_LIST(parser, list, &members);
    expect_closing(parser, opening, TOKEN_CLOSE_BRACE);
    return members;
}

// Functions and values.

static void parse_function(Parser *parser, AstItem *item, const Place *place) {
    item->function.is_unsafe = accept(parser, TOKEN_UNSAFE);
    item->function.is_async = accept(parser, TOKEN_ASYNC);
    expect(parser, TOKEN_FN);
    item->name = expect_name(parser, "a function name");
    item->generics = parse_generics(parser);
    item->function.parameters = parse_parameters(parser, place->is_extern ? &item->function.is_variadic : NULL);
    if (accept(parser, TOKEN_ARROW))
        item->function.result = parse_type(parser);
    if (at(parser, TOKEN_OPEN_BRACE)) {
        item->function.body = parse_block(parser, AS_STATEMENT);
        return;
    }
    if (accept(parser, TOKEN_FAT_ARROW))
        item->function.body = parse_expression(parser);
    else if (!place->is_extern && !place->is_interface)
        fail_expecting(parser, DIAG_EXPECTED_TOKEN,
                       PRESENT(item->function.result) ? "'{' or '=>'" : "'->', '{' or '=>'");
    expect_semicolon(parser);
}

static void parse_value(Parser *parser, AstItem *item, const Place *place) {
    const bool is_static = advance(parser)->kind == TOKEN_STATIC;
    item->value.is_mutable = is_static && accept(parser, TOKEN_MUT);
    item->name = expect_name(parser, is_static ? "a static's name" : "a constant's name");
    if (is_static && at(parser, TOKEN_LESS))
        fail_at(parser, DIAG_BAD_STATIC, parser->at->span, "a static is one value, so it cannot be generic");
    if (!accept(parser, TOKEN_COLON))
        add_help(fail_missing(parser, TOKEN_COLON), "the type of a constant or a static is always written");
    item->value.type = parse_type(parser);
    const bool may_omit_value = place->is_extern || place->is_interface;
    if (!may_omit_value || (at(parser, TOKEN_EQUAL) && !is_static)) {
        expect(parser, TOKEN_EQUAL);
        item->value.value = parse_expression(parser);
    }
    expect_semicolon(parser);
}

static void parse_field(Parser *parser, AstItem *item, const Place *place) {
    if (peek_ahead(parser, 1) != TOKEN_COLON)
        add_help(fail_expecting(parser, place->code, place->expected), "a field is written 'name: Type;'");
    item->name = expect_name(parser, "a field name");
    advance(parser);
    item->value.type = parse_type(parser);
    if (at(parser, TOKEN_COMMA))
        add_help(fail_missing(parser, TOKEN_SEMICOLON), "each field ends in ';'");
    expect_semicolon(parser);
}

static void parse_associated_type(Parser *parser, AstItem *item, const Place *place) {
    advance(parser);
    item->name = expect_name(parser, "a type name");
    if (place->is_interface) {
        item->associated_type.bounds = parse_bounds(parser);
    } else {
        expect(parser, TOKEN_EQUAL);
        item->associated_type.definition = parse_type(parser);
    }
    expect_semicolon(parser);
}

// Types and blocks.

static void parse_struct(Parser *parser, AstItem *item, const Place *place) {
    advance(parser);
    item->name = expect_name(parser, "a struct name");
    if (place->is_extern)
        item->container.is_opaque = accept(parser, TOKEN_SEMICOLON);
    else
        item->generics = parse_generics(parser);
    if (!item->container.is_opaque)
        item->container.members = parse_body(parser, place->is_extern ? &EXTERN_STRUCT_BODY : &STRUCT_BODY);
}

static void parse_union(Parser *parser, AstItem *item, const Place *place) {
    item->name.span = advance(parser)->span;
    if (place == &EXTERN_BODY) {
        item->name = expect_name(parser, "a union name");
        item->container.is_opaque = accept(parser, TOKEN_SEMICOLON);
    }
    if (item->container.is_opaque)
        return;
    if (at(parser, TOKEN_OPEN_BRACE) && peek_ahead(parser, 1) == TOKEN_CLOSE_BRACE)
        complain(parser, DIAG_EXPECTED_MEMBER, parser->at[1].span, "a union needs at least one field");
    item->container.members = parse_body(parser, &UNION_BODY);
}

static void parse_variant(Parser *parser, bool may_have_number) {
    AstItem item = begin_item(parser);
    item.kind = AST_ITEM_VARIANT;
    item.name = expect_name(parser, "a variant name");
    if (at(parser, TOKEN_OPEN_PAREN)) {
        if (peek_ahead(parser, 1) == TOKEN_CLOSE_PAREN)
            add_help(complain(parser, DIAG_EXPECTED_TYPE, parser->at[1].span, "expected a type, found ')'"),
                     "a variant without a payload has no parentheses");
        item.payloads = parse_type_list(parser);
    }
    if (at(parser, TOKEN_EQUAL) && !may_have_number)
        add_help(fail_expecting(parser, DIAG_EXPECTED_TOKEN, "',' or '}'"),
                 "only the variants of an enum that is marked as in '@repr(u8)' take an explicit value");
    else if (accept(parser, TOKEN_EQUAL))
        item.number = parse_expression(parser);
    push_item(parser, &item);
}

static void parse_enum(Parser *parser, AstItem *item, const Place *place) {
    advance(parser);
    item->name = expect_name(parser, "an enum name");
    if (place->is_extern) {
        expect(parser, TOKEN_COLON);
        item->container.target = parse_type(parser);
        expect_semicolon(parser);
        return;
    }
    item->generics = parse_generics(parser);
    const Token *opening = parser->at;
    expect(parser, TOKEN_OPEN_BRACE);
    bool has_repr = false;
    FOR_EACH (const AstAttribute, attribute, item->attributes)
        has_repr |= symbol_is(parser->interner, attribute->name.symbol, "repr");
    const size_t list = begin_list(parser);
    while (before(parser, TOKEN_CLOSE_BRACE)) {
        parse_variant(parser, has_repr);
        if (!accept(parser, TOKEN_COMMA) && !at(parser, TOKEN_CLOSE_BRACE))
            fail_expecting(parser, DIAG_EXPECTED_TOKEN, "',' or '}'");
    }
    END_LIST(parser, list, &item->container.members);
    expect_closing(parser, opening, TOKEN_CLOSE_BRACE);
}

static void parse_interface(Parser *parser, AstItem *item) {
    advance(parser);
    item->name = expect_name(parser, "an interface name");
    item->generics = parse_generics(parser);
    item->container.interfaces = parse_bounds(parser);
    item->container.members = parse_body(parser, &INTERFACE_BODY);
}

static void parse_impl(Parser *parser, AstItem *item) {
    item->name.span = advance(parser)->span;
    item->generics = parse_generics(parser);
    item->container.target = parse_type(parser);
    const bool has_interface = accept(parser, TOKEN_FOR);
    if (has_interface) {
        LIST_ALLOC(parser->ast->arena, &item->container.interfaces, 1);
        item->container.interfaces.items[0] = item->container.target;
        item->container.target = parse_type(parser);
    }
    item->container.members = parse_body(parser, has_interface ? &INTERFACE_IMPL_BODY : &INHERENT_IMPL_BODY);
}

static void parse_extern_block(Parser *parser, AstItem *item) {
    advance(parser);
    item->name.span = parser->at->span;
    item->name.symbol = parse_abi(parser);
    item->container.members = parse_body(parser, &EXTERN_BODY);
}

// Any item.

static void parse_declaration(Parser *parser, AstItem *item, const Place *place) {
    switch (item->kind) {
    case AST_ITEM_FUNCTION:
        parse_function(parser, item, place);
        return;
    case AST_ITEM_DROP:
        item->name.span = advance(parser)->span;
        item->function.body = parse_block(parser, AS_STATEMENT);
        return;
    case AST_ITEM_CONST:
    case AST_ITEM_STATIC:
        parse_value(parser, item, place);
        return;
    case AST_ITEM_FIELD:
        parse_field(parser, item, place);
        return;
    case AST_ITEM_TYPE:
        parse_associated_type(parser, item, place);
        return;
    case AST_ITEM_STRUCT:
        parse_struct(parser, item, place);
        return;
    case AST_ITEM_UNION:
        parse_union(parser, item, place);
        return;
    case AST_ITEM_ENUM:
        parse_enum(parser, item, place);
        return;
    case AST_ITEM_INTERFACE:
        parse_interface(parser, item);
        return;
    case AST_ITEM_IMPL:
        parse_impl(parser, item);
        return;
    case AST_ITEM_EXTERN_BLOCK:
        parse_extern_block(parser, item);
        return;
    case AST_ITEM_VARIANT:
    case AST_ITEM_IMPORT:
    case AST_ITEM_NAMESPACE:
        break;
    }
    UNREACHABLE();
}

static bool accept_visibility(Parser *parser, Visibility *visibility) {
    if (peek_ahead(parser, 1) == TOKEN_COLON) // A field with a reserved word for its name.
        return false;
    if (accept(parser, TOKEN_PUBLIC))
        *visibility = VISIBILITY_PUBLIC;
    else if (accept(parser, TOKEN_PRIVATE))
        *visibility = VISIBILITY_PRIVATE;
    else
        return accept(parser, TOKEN_INTERNAL);
    return true;
}

static bool takes_visibility(const AstItem *item, const Place *place) {
    if (place->is_interface_impl)
        return item->kind == AST_ITEM_FUNCTION && item->visibility == VISIBILITY_PUBLIC;
    return !place->is_interface && item->kind != AST_ITEM_DROP;
}

static void fail_no_item(Parser *parser, const Place *place) {
    const bool is_class = is_word(parser->at, parser->words.class) && peek_ahead(parser, 1) == TOKEN_NAME;
    const bool is_variable = at(parser, TOKEN_LET) || at(parser, TOKEN_VAR);
    if (place == &TOP_LEVEL && is_class)
        fail_at(parser, place->code, parser->at->span, "there are no classes: declare a 'struct'");
    else
        add_help(fail_expecting(parser, place->code, place->expected),
                 is_variable ? "'let' and 'var' declare locals, inside a function" : NULL);
}

static void parse_item(Parser *parser, const Place *place) {
    AstItem item = begin_item(parser);
    const Token *modifier = parser->at;
    const bool has_visibility = accept_visibility(parser, &item.visibility);
    if (!kind_of_next_item(parser, place, &item.kind)) {
        fail_no_item(parser, place);
        return;
    }
    if (has_visibility && !takes_visibility(&item, place))
        complain(
            parser, DIAG_EXPECTED_TOKEN, modifier->span, "'%s' cannot stand here: %s", token_text(kind_of(modifier)),
            item.kind == AST_ITEM_DROP ? "a 'drop' block is never named" : "a member is as visible as its interface");
    parse_declaration(parser, &item, place);
    push_item(parser, &item);
}

// `namespace a.b;` and `import a.b;`.
static void parse_preamble_item(Parser *parser, AstItemKind kind) {
    AstItem item = begin_item(parser);
    item.kind = kind;
    advance(parser);
    const AstNameList path = parse_path(parser);
    item.path = path;
    item.name = path.items[0];
    if (kind == AST_ITEM_IMPORT && path.count > 2)
        fail_at(parser, DIAG_EXPECTED_TOKEN, path.items[2].span, "an import names a package, or one of its items");
    expect_semicolon(parser);
    push_item(parser, &item);
}

AstItemList parse_file_items(Parser *parser) {
    const uint32_t first = parser->at->span.start;
    const size_t list = begin_list(parser);
    for (bool has_items = false; !at(parser, TOKEN_END); move_window(parser)) {
        const Token *start = parser->at;
        if (at(parser, TOKEN_NAMESPACE)) {
            if (start->span.start != first)
                complain(parser, DIAG_LATE_NAMESPACE, start->span, "'namespace' must come first in its file");
            parse_preamble_item(parser, AST_ITEM_NAMESPACE);
        } else if (at(parser, TOKEN_IMPORT)) {
            if (has_items)
                complain(parser, DIAG_LATE_IMPORT, start->span, "an 'import' must come before the file's items");
            parse_preamble_item(parser, AST_ITEM_IMPORT);
        } else {
            has_items = true;
            parse_item(parser, &TOP_LEVEL);
        }
        recover(parser, start, AMONG_ITEMS);
    }
    AstItemList items;
    END_LIST(parser, list, &items);
    return items;
}
