// The parser's entry point, its errors and its recovery (grammar §3).
#include "syntax/parser.h"

#include "syntax/lexer.h"
#include "syntax/parse.h"

enum { LONGEST_QUOTED = 40 };

// Errors.

Diagnostic *complain(Parser *parser, DiagCode code, Span span, const char *format, ...) {
    if (parser->has_failed)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = diag_vreport(parser->diagnostics, code, span, format, arguments);
    va_end(arguments);
    return diagnostic;
}

// Starts the unwinding. False if this fault has been reported: by the lexer, or by a rule that failed at this token.
static bool abandon(Parser *parser) {
    if (parser->has_failed)
        return false;
    const bool is_new =
        parser->at != parser->failure && !at(parser, TOKEN_ERROR) && peek_ahead(parser, -1) != TOKEN_ERROR;
    parser->has_failed = true;
    parser->failure = parser->at;
    parser->reported = NULL;
    parser->at = parser->end;
    return is_new;
}

Diagnostic *fail_at(Parser *parser, DiagCode code, Span span, const char *format, ...) {
    if (!abandon(parser))
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    parser->reported = diag_vreport(parser->diagnostics, code, span, format, arguments);
    va_end(arguments);
    return parser->reported;
}

void add_help(Diagnostic *diagnostic, const char *help) {
    if (diagnostic && help)
        diag_help(diagnostic, "%s", help);
}

void offer_borrow(Diagnostic *diagnostic, const Token *token) {
    const TokenKind next = kind_of(token + 1);
    if (diagnostic && token->kind == TOKEN_AMPERSAND && token->span.end == token[1].span.start &&
        (next == TOKEN_NAME || next == TOKEN_MUT || next == TOKEN_THIS))
        diag_fix(diagnostic, REPAIR_CERTAIN, "write 'borrow'", token->span, "borrow ");
}

static const char *describe(const Parser *parser, const Token *token) {
    const TokenKind kind = kind_of(token);
    const uint32_t length = token->span.end - token->span.start;
    if (kind == TOKEN_END || kind == TOKEN_STRING || kind == TOKEN_CHARACTER || length > LONGEST_QUOTED)
        return token_text(kind);
    return arena_format(parser->scratch, "'%.*s'", (int)length,
                        parser->file->text + (token->span.start - parser->file->base));
}

static Span end_of_previous(const Parser *parser) {
    const uint32_t end = parser->at[-1].span.end;
    return (Span){end, end};
}

static Diagnostic *fail_expecting_at(Parser *parser, DiagCode code, Span span, const char *what) {
    if (parser->has_failed)
        return NULL;
    if (!at(parser, TOKEN_DOT_DOT_EQUAL))
        return fail_at(parser, code, span, "expected %s, found %s", what, describe(parser, parser->at));
    add_help(
        fail_at(parser, DIAG_EXPECTED_TOKEN, parser->at->span, "'..=' stands only between the bounds of a pattern"),
        "a range in an expression is half-open: '0..10' ends at 9");
    return NULL;
}

Diagnostic *fail_expecting(Parser *parser, DiagCode code, const char *what) {
    return fail_expecting_at(parser, code, parser->at->span, what);
}

Diagnostic *fail_missing(Parser *parser, TokenKind kind) {
    if (parser->has_failed)
        return NULL;
    const Span span = kind == TOKEN_SEMICOLON ? end_of_previous(parser) : parser->at->span;
    return fail_expecting_at(parser, DIAG_EXPECTED_TOKEN, span,
                             arena_format(parser->scratch, "'%s'", token_text(kind)));
}

bool accept_comma(Parser *parser, TokenKind closing) {
    if (starts_expression(peek(parser)))
        fail_expecting(parser, DIAG_EXPECTED_TOKEN, arena_format(parser->scratch, "',' or '%s'", token_text(closing)));
    return accept(parser, TOKEN_COMMA);
}

void fail_unclosed(Parser *parser, const Token *opening, TokenKind kind) {
    // A `{` without a partner and an error after it are one fault, which that error has shown.
    if (kind == TOKEN_CLOSE_BRACE && opening->partner == 0 && parser->failure > opening) {
        abandon(parser);
        return;
    }
    const bool is_assignment = kind == TOKEN_CLOSE_PAREN && at(parser, TOKEN_EQUAL);
    Diagnostic *diagnostic = fail_missing(parser, kind);
    if (is_assignment)
        add_help(diagnostic, "an assignment is a statement; to compare, write '=='");
    else if (diagnostic)
        diag_note(diagnostic, opening->span, "to close this");
}

// In `let a: List<T>= b;` the `>=` is two tokens.
void expect_closing_angle(Parser *parser) {
    if (!at(parser, TOKEN_GREATER_EQUAL)) {
        expect(parser, TOKEN_GREATER);
        return;
    }
    parser->at->kind = TOKEN_EQUAL;
    parser->at[-1].span.end = ++parser->at->span.start; // The type ends after its `>`.
}

bool starts_line(const Parser *parser, const Token *token) {
    const char *gap = parser->file->text + (token[-1].span.end - parser->file->base);
    const size_t length = token->span.start - token[-1].span.end;
    return memchr(gap, '\n', length) || memchr(gap, '\r', length);
}

// The fix is offered only where nothing else can have been meant, so not after any other kind of error.
// Recovery skips to the next `;`, which would hide all but the first of many lines without one from a round of `fix`.
void expect_semicolon(Parser *parser) {
    if (accept(parser, TOKEN_SEMICOLON) || parser->has_failed)
        return;
    const bool is_sure = parser->diagnostics->error_count == parser->harmless_errors &&
                         (starts_line(parser, parser->at) || at(parser, TOKEN_CLOSE_BRACE) || at(parser, TOKEN_END));
    Diagnostic *diagnostic = is_sure && parser->diagnostics->is_for_fixing
                                 ? complain(parser, DIAG_EXPECTED_TOKEN, end_of_previous(parser),
                                            "expected ';', found %s", describe(parser, parser->at))
                                 : fail_missing(parser, TOKEN_SEMICOLON);
    if (diagnostic && is_sure) {
        diag_label(diagnostic, "add ';' here");
        diag_fix(diagnostic, REPAIR_CERTAIN, "insert ';'", diagnostic->span, ";");
        parser->harmless_errors++;
    }
}

void fail_too_deep(Parser *parser) {
    if (parser->has_failed)
        return;
    Diagnostic *diagnostic =
        complain(parser, DIAG_TOO_DEEP, parser->at->span, "this is nested more than %d levels deep", AST_MAX_DEPTH);
    diag_help(diagnostic, "each operator or call of a chain is a level too: name a part with 'let'");
    abandon(parser);
    parser->has_stopped = true;
}

// Names.

AstName take_wrong_name(Parser *parser, const char *what) {
    // Before another word, as in `let mut x`, a keyword was not meant as the name.
    const TokenKind next = peek_ahead(parser, 1);
    const bool word_follows = next == TOKEN_NAME || (token_is_keyword(next) && next != TOKEN_IN && next != TOKEN_AS);
    if (!token_is_keyword(peek(parser)) || word_follows) {
        const AstName missing = {.span = parser->at->span};
        fail_expecting(parser, DIAG_EXPECTED_TOKEN, what);
        return missing;
    }
    complain(parser, DIAG_EXPECTED_TOKEN, parser->at->span,
             "expected %s, found '%s', which is a reserved word: choose another name", what, token_text(peek(parser)));
    return take_name(parser);
}

AstNameList parse_path(Parser *parser) {
    const size_t list = begin_list(parser);
    PUSH_ELEMENT(parser, AstName, at(parser, TOKEN_SELF) ? take_name(parser) : expect_name(parser, "a name"));
    while (accept(parser, TOKEN_DOT))
        PUSH_ELEMENT(parser, AstName, expect_name(parser, "a name after '.'"));
    AstNameList path;
    END_LIST(parser, list, &path);
    return path;
}

// Recovery.

bool starts_function_or_visibility(const Token *token) {
    const TokenKind kind = kind_of(token);
    if (kind == TOKEN_FN)
        return token[1].kind == TOKEN_NAME;
    return (kind == TOKEN_PUBLIC || kind == TOKEN_INTERNAL || kind == TOKEN_PRIVATE) &&
           (token[1].kind == TOKEN_NAME || token_is_keyword(kind_of(token + 1)));
}

static bool resumes_statements(const Token *token) {
    switch (kind_of(token)) {
    case TOKEN_LET:
    case TOKEN_VAR:
    case TOKEN_WHILE:
    case TOKEN_LOOP:
    case TOKEN_RETURN:
    case TOKEN_BREAK:
    case TOKEN_CONTINUE:
    case TOKEN_CLOSE_BRACE:
        return true;
    case TOKEN_IF: // Not one that is an operand.
        return token[-1].kind == TOKEN_CLOSE_BRACE || token[-1].kind == TOKEN_CLOSE_PAREN ||
               token[-1].kind == TOKEN_NAME || token[-1].kind == TOKEN_INT;
    default:
        return false;
    }
}

static bool resumes_members(const Token *token) {
    const bool follows_member = token[-1].kind == TOKEN_SEMICOLON || token[-1].kind == TOKEN_CLOSE_BRACE;
    return token->kind == TOKEN_CLOSE_BRACE ||
           (token->kind == TOKEN_NAME && token[1].kind == TOKEN_COLON && token[-1].kind != TOKEN_COMMA) ||
           (follows_member && token_is_keyword(kind_of(token)));
}

static bool resumes_items(const Parser *parser, const Token *token) {
    switch (kind_of(token)) {
    case TOKEN_CONST: // Not a constant parameter or region argument, which follow `<` or `,`.
    case TOKEN_STATIC:
        return token[-1].kind != TOKEN_LESS && token[-1].kind != TOKEN_COMMA;
    case TOKEN_NAMESPACE:
    case TOKEN_STRUCT:
    case TOKEN_ENUM:
    case TOKEN_INTERFACE:
    case TOKEN_IMPL:
    case TOKEN_LET:
    case TOKEN_VAR:
    case TOKEN_EXTERN:
    case TOKEN_IMPORT:
    case TOKEN_USING:
    case TOKEN_TYPE:
        return true;
    default:
        return is_word(token, parser->words.class) && token[1].kind == TOKEN_NAME;
    }
}

static bool resumes(const Parser *parser, const Token *token, RecoveryLevel level) {
    if (token == parser->end || starts_function_or_visibility(token))
        return true;
    switch (level) {
    case AMONG_STATEMENTS:
        return token[-1].kind == TOKEN_SEMICOLON || resumes_statements(token);
    case AMONG_MEMBERS:
        return resumes_members(token);
    case AMONG_ITEMS:
        return resumes_items(parser, token);
    }
    UNREACHABLE();
}

// Walking from the construct's start, and not from the error, leaves every group that the error is in.
void recover(Parser *parser, const Token *start, RecoveryLevel level) {
    if (!parser->has_failed || parser->has_stopped)
        return;
    if (parser->reported)
        add_help(parser->reported, advice_for_c_habit(parser, start, level));
    const Token *token = start;
    while (token != parser->end && (token == start || token < parser->failure || !resumes(parser, token, level)))
        token = after_group(token);
    parser->at = parser->end - (parser->end - token);
    parser->has_failed = false;
}

// Lists and files.

void *take_elements(Parser *parser, size_t list, size_t size, uint32_t *count) {
    *count = (uint32_t)((parser->pending.length - list) / size);
    parser->pending.length = list;
    return *count ? arena_copy(parser->ast->arena, parser->pending.bytes + list, *count, size) : NULL;
}

static AstFile parse_source(Ast *ast, Interner *interner, const SourceFile *source, SpanList parts,
                            Diagnostics *diagnostics) {
    Arena scratch = {0};
    Lexer lexer;
    Parser parser = {.ast = ast,
                     .lexer = &lexer,
                     .interner = interner,
                     .diagnostics = diagnostics,
                     .file = source,
                     .scratch = &scratch,
                     .harmless_errors = diagnostics->error_count,
                     .pending = {.arena = &scratch}};
    parser.words.class = intern_text(interner, "class");
    parser.words.debug_assert = intern_text(interner, "debugAssert");
    parser.words.dyn = intern_text(interner, "dyn");
    parser.words.is = intern_text(interner, "is");
    parser.words.region = intern_text(interner, "region");
    parser.words.union_ = intern_text(interner, "union");
    lexer_init(&lexer, &scratch, interner, source, parts, diagnostics);
    open_window(&parser);

    AstFile parsed = {.items = parse_file_items(&parser)};
    parsed.comments.count = parser.tokens.comments.count;
    parsed.comments.items = arena_copy(ast->arena, parser.tokens.comments.items, parsed.comments.count, sizeof(Span));
    arena_free(&scratch);
    return parsed;
}

AstFile syntax_parse_text(Ast *ast, Interner *interner, const SourceFile *source, Diagnostics *diagnostics) {
    const Span whole = source_file_span(source);
    return parse_source(ast, interner, source, (SpanList){&whole, 1}, diagnostics);
}

void syntax_parse_parts(Ast *ast, Interner *interner, const SourceMap *sources, FileId file, SpanList parts,
                        Diagnostics *diagnostics) {
    AstFile parsed = parse_source(ast, interner, source_file(sources, file), parts, diagnostics);
    parsed.file = file;
    VEC_PUSH(ast->arena, &ast->files, parsed);
}

void syntax_parse_file(Ast *ast, Interner *interner, const SourceMap *sources, FileId file, Diagnostics *diagnostics) {
    const Span whole = source_file_span(source_file(sources, file));
    syntax_parse_parts(ast, interner, sources, file, (SpanList){&whole, 1}, diagnostics);
}
