// A change puts a run of tokens in the place of another, or before it, or removes one. Both runs are of one shape, such
// as an operand or a statement, so that most mutants still parse. The comments between tokens stay, and with them a
// case's options.
#include "mutation.h"

#include "../../tests/random.h"
#include "syntax/parse.h"

// Operands that are valid in few places, and so test how the others refuse them.
static const char *const ODD_OPERANDS[] = {
    "panic(\"x\")",
    "(() => 1)",
    "(move () => {})",
    "null",
    "[]",
    "[0; 2]",
    "Ok()",
    "Err(1)",
    "Some(null)",
    "this",
    "Self",
    "never",
    "void",
    "main",
    "main()",
    "\"text\"",
    "1.5",
    "0",
    "18446744073709551615",
    "true",
    "here",
    "(0 as *mut u8)",
    "Box.create(1)!",
    "(if (true) { return; } else { return; })",
    "(match (1) { _ => { loop {} } })",
};

static FileId start_sources(SourceMap *sources, Arena *arena, const char *text) {
    source_map_init(sources, arena);
    return source_add(sources, "case", text, strlen(text), ROOT_PACKAGE);
}

static bool lex_original(Original *original, Arena *arena, const char *text) {
    SourceMap sources;
    Interner interner;
    interner_init(&interner, arena);
    const SourceFile *file = source_file(&sources, start_sources(&sources, arena, text));
    const Tokens tokens = lex_file(arena, &interner, file, &(Diagnostics){.arena = arena});
    *original = (Original){.text = file->text};
    FOR_EACH (const Token, token, tokens.list)
        if (token->kind != TOKEN_END)
            VEC_PUSH(arena, &original->lexemes,
                     (Lexeme){(TokenKind)token->kind, token->span.start - file->base, token->span.end - file->base});
    return original->lexemes.count != 0;
}

static const char *without_refused_lines(Arena *arena, const char *text) {
    Buffer kept = {.arena = arena};
    while (*text) {
        const size_t length = strcspn(text, "\n");
        const char *line = arena_text(arena, text, length);
        if (!strstr(line, "// error["))
            buffer_format(&kept, "%s\n", line);
        text += length + (text[length] == '\n');
    }
    return buffer_string(&kept);
}

void originals_add(Originals *originals, Arena *arena, const char *text) {
    Original original;
    if (lex_original(&original, arena, text))
        VEC_PUSH(arena, originals, original);
    if (strstr(text, "// error[") && lex_original(&original, arena, without_refused_lines(arena, text)))
        VEC_PUSH(arena, originals, original);
}

// Runs of tokens.

typedef enum { SHAPE_TOKEN, SHAPE_NAME, SHAPE_OPERAND, SHAPE_STATEMENT } Shape;

static TokenKind kind_at(const Original *original, uint32_t at) {
    return at < original->lexemes.count ? original->lexemes.items[at].kind : TOKEN_END;
}

static int nesting_of(TokenKind kind) {
    return (kind == TOKEN_OPEN_PAREN || kind == TOKEN_OPEN_BRACKET || kind == TOKEN_OPEN_BRACE) -
           (kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACKET || kind == TOKEN_CLOSE_BRACE);
}

// Past the token at `at`, and past all that it brackets.
static uint32_t after_group(const Original *original, uint32_t at) {
    int depth = 0;
    do
        depth += nesting_of(kind_at(original, at++));
    while (depth > 0 && at < original->lexemes.count);
    return at;
}

static bool starts(const Original *original, uint32_t at, Shape shape) {
    const TokenKind kind = kind_at(original, at), before = at == 0 ? TOKEN_SEMICOLON : kind_at(original, at - 1);
    if (shape == SHAPE_STATEMENT)
        return nesting_of(kind) >= 0 &&
               (before == TOKEN_SEMICOLON || before == TOKEN_OPEN_BRACE || before == TOKEN_CLOSE_BRACE);
    if (shape == SHAPE_OPERAND) // Not the name that a declaration gives.
        return (kind == TOKEN_NAME || kind == TOKEN_INT || kind == TOKEN_STRING || kind == TOKEN_THIS) &&
               before != TOKEN_DOT && before != TOKEN_AT && before != TOKEN_FN && before != TOKEN_LET &&
               before != TOKEN_VAR && before != TOKEN_STRUCT && kind_at(original, at + 1) != TOKEN_COLON;
    return shape == SHAPE_TOKEN || kind == TOKEN_NAME;
}

// An operand takes some of its suffixes with it.
static uint32_t after_operand(Random *random, const Original *original, uint32_t at) {
    for (at++; random_below(random, 4) != 0;) {
        const TokenKind kind = kind_at(original, at);
        if (kind == TOKEN_DOT && kind_at(original, at + 1) == TOKEN_NAME)
            at += 2;
        else if (kind == TOKEN_OPEN_PAREN || kind == TOKEN_OPEN_BRACKET || kind == TOKEN_BANG || kind == TOKEN_QUESTION)
            at = after_group(original, at);
        else
            break;
    }
    return at;
}

// This takes items and members for statements too.
static uint32_t after_statement(const Original *original, uint32_t at) {
    for (;;) {
        const TokenKind kind = kind_at(original, at);
        at = after_group(original, at);
        const TokenKind next = kind_at(original, at);
        if (kind == TOKEN_SEMICOLON || next == TOKEN_END || nesting_of(next) < 0 ||
            (kind == TOKEN_OPEN_BRACE && next != TOKEN_ELSE && next != TOKEN_SEMICOLON))
            return at;
    }
}

typedef struct {
    uint32_t start, end; // In the text.
} Run;

static Run choose_run(Random *random, const Original *original, Shape shape) {
    uint32_t first = (uint32_t)random_below(random, original->lexemes.count);
    while (first > 0 && !starts(original, first, shape))
        first--;
    const uint32_t end = shape == SHAPE_STATEMENT ? after_statement(original, first)
                         : shape == SHAPE_OPERAND ? after_operand(random, original, first)
                                                  : first + 1;
    return (Run){original->lexemes.items[first].start, original->lexemes.items[end - 1].end};
}

// Changes.

static const Original *choose_original(Random *random, const Originals *originals) {
    return &originals->items[random_below(random, originals->count)];
}

// Most come from the same program, whose names they use.
static const char *choose_replacement(Random *random, Arena *arena, const Originals *originals, const Original *own,
                                      Shape shape) {
    if (shape == SHAPE_OPERAND && random_below(random, 3) == 0)
        return ODD_OPERANDS[random_below(random, COUNT_OF(ODD_OPERANDS))];
    const Original *donor = random_below(random, 6) == 0 ? choose_original(random, originals) : own;
    const Run run = choose_run(random, donor, shape);
    return arena_text(arena, donor->text + run.start, run.end - run.start);
}

static const char *change(Random *random, Arena *arena, const Originals *originals, const Original *original) {
    enum { REPLACE, INSERT, REMOVE, WAY_COUNT };
    static const Shape SHAPES[] = {SHAPE_TOKEN, SHAPE_NAME, SHAPE_OPERAND, SHAPE_OPERAND, SHAPE_STATEMENT};
    const Shape shape = SHAPES[random_below(random, COUNT_OF(SHAPES))];
    const size_t way = shape == SHAPE_TOKEN || shape == SHAPE_STATEMENT ? random_below(random, WAY_COUNT) : REPLACE;
    const Run run = choose_run(random, original, shape);
    const char *replacement = way == REMOVE ? "" : choose_replacement(random, arena, originals, original, shape);
    return arena_format(arena, "%.*s %s %s", (int)run.start, original->text, replacement,
                        original->text + (way == INSERT ? run.start : run.end));
}

static bool parses(Arena *arena, const char *text) {
    SourceMap sources;
    Interner interner;
    Ast ast;
    Diagnostics diagnostics = {.arena = arena};
    interner_init(&interner, arena);
    ast_init(&ast, arena);
    syntax_parse_file(&ast, &interner, &sources, start_sources(&sources, arena, text), &diagnostics);
    return diagnostics.error_count == 0;
}

// A syntax error stops the compiler early, so most changes that make one are tried again.
static const char *change_with_care(Random *random, Arena *arena, const Originals *originals,
                                    const Original *original) {
    for (;;) {
        const char *text = change(random, arena, originals, original);
        if (random_below(random, 12) == 0 || parses(arena, text))
            return text;
    }
}

const char *mutant_make(Arena *arena, const Originals *originals, uint64_t seed) {
    Random random = {seed};
    const char *text = change_with_care(&random, arena, originals, choose_original(&random, originals));
    for (Original changed; random_below(&random, 4) == 0 && lex_original(&changed, arena, text);)
        text = change_with_care(&random, arena, originals, &changed);
    return text;
}
