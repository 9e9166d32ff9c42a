// What the parser's files share. The method is recursive descent, with a function for each rule of the grammar.
//
// Errors. A syntax error moves the cursor to the end of the file. Every rule stops there, so the descent unwinds with
// no tests for failure, reporting nothing more. The nearest list of statements, members or items then calls `recover`,
// which finds where to go on (grammar §3).
//
// Depth. `depth` is the nesting at the cursor, and `peak` the deepest that the tree being built reaches. A link of a
// left-associative chain pushes all that came before it one level down, so it raises `peak` (grammar §2.2).
#ifndef SYNTAX_PARSER_H
#define SYNTAX_PARSER_H

#include "support/buffer.h"
#include "syntax/ast.h"
#include "syntax/token.h"

// Identifiers that mean something to the parser in certain places.
typedef struct {
    Symbol class, debug_assert, dyn, is, region, union_;
} ContextualWords;

typedef struct {
    Ast *ast;
    Interner *interner;
    Diagnostics *diagnostics;
    const SourceFile *file;
    Arena *scratch; // Ends with the file's parse.
    Lexer *lexer;
    Tokens tokens; // A window on the file: see parse_window.c.
    ContextualWords words;
    Token *at, *end;
    const Token *last_item;   // The window moves before this is parsed.
    const Token *failure;     // Where the latest syntax error was found.
    Diagnostic *reported;     // That error; null if another had shown the fault.
    bool has_failed;          // That error has not been recovered from yet.
    bool has_stopped;         // The nesting limit was passed.
    uint32_t harmless_errors; // Those of earlier files, and each `;` that is surely missing from this one.
    uint32_t depth, peak;
    Buffer pending;       // The elements of the lists being parsed, innermost last.
    VEC(Token *) openers; // The stack of starts_type_arguments.
} Parser;

// The cursor.

void open_window(Parser *parser);
void move_window(Parser *parser); // Between two items of the file. Every other pointer to a token becomes invalid.

static inline TokenKind kind_of(const Token *token) {
    return (TokenKind)token->kind;
}

static inline TokenKind peek(const Parser *parser) {
    return kind_of(parser->at);
}

static inline TokenKind peek_ahead(const Parser *parser, int distance) {
    return kind_of(parser->at + distance);
}

static inline bool at(const Parser *parser, TokenKind kind) {
    return peek(parser) == kind;
}

// `>` touching a following `second`: `>>` or `>>=`.
static inline bool at_joined(const Parser *parser, TokenKind second) {
    return at(parser, TOKEN_GREATER) && peek_ahead(parser, 1) == second &&
           parser->at[0].span.end == parser->at[1].span.start;
}

static inline bool is_word(const Token *token, Symbol word) {
    return token->kind == TOKEN_NAME && SAME(token->symbol, word);
}

static inline const Token *advance(Parser *parser) {
    return parser->at == parser->end ? parser->at : parser->at++;
}

static inline bool accept(Parser *parser, TokenKind kind) {
    if (!at(parser, kind))
        return false;
    parser->at++;
    return true;
}

// Whether a list that `closing` ends may have another element.
static inline bool before(const Parser *parser, TokenKind closing) {
    return !at(parser, closing) && !at(parser, TOKEN_END);
}

// From `start` to the end of the last token read.
static inline Span span_from(const Parser *parser, uint32_t start) {
    const uint32_t end = parser->at[-1].span.end;
    return (Span){start, end > start ? end : start};
}

// The token after the group that `token` opens, or else just the next one.
static inline const Token *after_group(const Token *token) {
    return token + 1 + (token->kind == TOKEN_OPEN_PAREN || token->kind == TOKEN_OPEN_BRACE ? token->partner : 0);
}

// Errors. These return null when there is nothing to report.

// An error after which parsing goes on as if the text had been right.
Diagnostic *complain(Parser *parser, DiagCode code, Span span, const char *format, ...) PRINTF_LIKE(4, 5);

// An error that abandons the statement, member or item.
Diagnostic *fail_at(Parser *parser, DiagCode code, Span span, const char *format, ...) PRINTF_LIKE(4, 5);

// Fails with "expected <what>, found <the current token>".
Diagnostic *fail_expecting(Parser *parser, DiagCode code, const char *what);

// Does nothing if either is null.
void add_help(Diagnostic *diagnostic, const char *help);

// If `token` is a `&` that touches a name or `mut`, the fix that makes it `borrow`. The diagnostic may be null.
void offer_borrow(Diagnostic *diagnostic, const Token *token);

Diagnostic *fail_missing(Parser *parser, TokenKind kind);

static inline void expect(Parser *parser, TokenKind kind) {
    if (!accept(parser, kind))
        fail_missing(parser, kind);
}

// After an element of a list that `closing` ends. Fails if another element follows with no comma.
bool accept_comma(Parser *parser, TokenKind closing);

void fail_unclosed(Parser *parser, const Token *opening, TokenKind kind);

static inline void expect_closing(Parser *parser, const Token *opening, TokenKind kind) {
    if (!accept(parser, kind))
        fail_unclosed(parser, opening, kind);
}

void expect_closing_angle(Parser *parser);
void expect_semicolon(Parser *parser);

// The current token, an identifier or a keyword, as a name.
static inline AstName take_name(Parser *parser) {
    const Token *token = advance(parser);
    const Symbol symbol =
        token->kind == TOKEN_NAME ? token->symbol : intern_text(parser->interner, token_text(kind_of(token)));
    return (AstName){symbol, token->span};
}

AstName take_wrong_name(Parser *parser, const char *what);

// `what` is "a field name" and so on. A keyword is reported, and then taken as the name.
static inline AstName expect_name(Parser *parser, const char *what) {
    return at(parser, TOKEN_NAME) ? take_name(parser) : take_wrong_name(parser, what);
}

// `a.b.c`; the current token is its first name, or `Self`.
AstNameList parse_path(Parser *parser);

typedef enum { AMONG_STATEMENTS, AMONG_MEMBERS, AMONG_ITEMS } RecoveryLevel;

// After a failure in the construct that began at `start`: goes to where the next one may begin.
void recover(Parser *parser, const Token *start, RecoveryLevel level);

// How CeeSafe writes that construct, if it looks like C; otherwise null.
const char *advice_for_c_habit(const Parser *parser, const Token *start, RecoveryLevel level);

bool starts_line(const Parser *parser, const Token *token);

// A function or a visibility, either of which shows that a block was left open.
bool starts_function_or_visibility(const Token *token);

// Depth.

void fail_too_deep(Parser *parser);

static inline void nest(Parser *parser) {
    if (++parser->depth > parser->peak && (parser->peak = parser->depth) > AST_MAX_DEPTH)
        fail_too_deep(parser);
}

static inline void unnest(Parser *parser) {
    parser->depth--;
}

// Call before the first operand, and hand the result to end_chain.
static inline uint32_t begin_chain(Parser *parser) {
    const uint32_t outer_peak = parser->peak;
    parser->peak = parser->depth;
    return outer_peak;
}

// Like `nest`, for the operands that a link adds.
static inline void nest_link(Parser *parser) {
    parser->depth++;
    if (++parser->peak > AST_MAX_DEPTH)
        fail_too_deep(parser);
}

static inline void end_chain(Parser *parser, uint32_t outer_peak) {
    if (outer_peak > parser->peak)
        parser->peak = outer_peak;
}

// Lists. Elements gather in `pending`, and move to the tree once their number is known.

static inline size_t begin_list(const Parser *parser) {
    return parser->pending.length;
}

static inline void push_element(Parser *parser, const void *element, size_t size) {
    buffer_bytes(&parser->pending, element, size);
}

void *take_elements(Parser *parser, size_t list, size_t size, uint32_t *count);

#define PUSH_ELEMENT(parser, Type, ...) push_element((parser), (Type[]){__VA_ARGS__}, sizeof(Type))
#define END_LIST(parser, list, target) \
    ((target)->items = take_elements((parser), (list), sizeof *(target)->items, &(target)->count))

// Nodes. One is begun at its first token, filled in, and ended after its last. Every node that is begun is in the tree.

static inline AstNode *begin_node_at(Parser *parser, AstKind kind, uint32_t start) {
    AstNode *node = ast_add_node(parser->ast);
    node->kind = kind;
    node->span.start = start;
    return node;
}

static inline AstNode *begin_node(Parser *parser, AstKind kind) {
    return begin_node_at(parser, kind, parser->at->span.start);
}

static inline const AstNode *node_of(const Parser *parser, AstId id) {
    return ast_node(parser->ast, id);
}

// For a node whose first part is `first`.
static inline AstNode *begin_node_with(Parser *parser, AstKind kind, AstId first) {
    return begin_node_at(parser, kind, node_of(parser, first)->span.start);
}

static inline AstId end_node(const Parser *parser, AstNode *node) {
    node->span.end = span_from(parser, node->span.start).end;
    return node->id;
}

// Look-ahead: parse_lookahead.c.

bool starts_expression(TokenKind kind);
bool starts_type(TokenKind kind);
bool starts_closure(const Token *token);
bool starts_type_arguments(Parser *parser);

// In a value block: whether the `if` or `match` here is the block's value, and not a statement.
bool starts_block_value(const Token *token);

// The rules.

AstItemList parse_file_items(Parser *parser);

AstAttributeList parse_attributes(Parser *parser);
AstGenericList parse_generics(Parser *parser);
AstParameterList parse_parameters(Parser *parser, bool *is_variadic); // Null where `...` is not allowed.
Symbol parse_abi(Parser *parser);

// Gathers an item's doc comment, which may be written before any of its attributes or after them all. `first` is the
// item's first token, and the cursor is past its attributes.
Symbol collect_doc(Parser *parser, const Token *first);

AstTypeId parse_type(Parser *parser);
AstTypeId parse_cast_type(Parser *parser);
AstTypeList parse_type_arguments(Parser *parser);
AstTypeList parse_type_list(Parser *parser); // In parentheses.
bool starts_dyn(const Parser *parser, const Token *token);
AstTypeList parse_bounds(Parser *parser); // `: A + B`, or nothing.
AstTypeId add_named_type(Parser *parser, AstNameList path, AstTypeList arguments);

AstPatternId parse_pattern(Parser *parser);
AstPatternId add_name_pattern(Parser *parser, AstName name);

// Statement forms take blocks; value forms take branches (§15.3).
typedef enum { AS_STATEMENT, AS_VALUE } Form;

AstId parse_block(Parser *parser, Form form);
AstId parse_branch(Parser *parser, Form form);
AstId parse_if(Parser *parser, Form form);
AstId parse_match(Parser *parser, Form form);

AstId parse_expression(Parser *parser);
AstId parse_operand(Parser *parser); // Prefix operators, a primary and postfix operators.
AstId parse_literal(Parser *parser);

#endif
