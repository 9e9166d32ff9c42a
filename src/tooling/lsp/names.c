// Hover, definition, references and completion.
#include "syntax/token.h"
#include "tooling/heads.h"
#include "tooling/lsp/server.h"
#include "tooling/meanings.h"

// Of the protocol's CompletionItemKind. Its first version lacks the last two.
enum {
    COMPLETES_METHOD = 2,
    COMPLETES_FIELD = 5,
    COMPLETES_TYPE = 7,
    COMPLETES_VALUE = 12,
    COMPLETES_VARIANT = 20,
    COMPLETES_CONSTANT = 21
};

static uint32_t cursor(const Query *query) {
    return read_position(query, json_member(query->params, "position"));
}

static bool find_meaning(Query *query, Meaning *meaning) {
    compile_document(query, GOAL_INDEX, 0);
    return meaning_at(&query->compiled, cursor(query), meaning);
}

void write_hover(Buffer *out, Query *query) {
    Meaning meaning;
    if (!find_meaning(query, &meaning)) {
        buffer_text(out, "null");
        return;
    }
    const Description description = meaning_describe(&query->compiled, meaning);
    Buffer text = {.arena = query->arena};
    const bool is_markdown = query->workspace->client.takes_markdown_hover;
    buffer_format(&text, is_markdown ? "```ceesafe\n%s\n```" : "%s", description.signature);
    if (description.effects)
        buffer_format(&text, "\n\nEffects: %s", description.effects);
    if (description.doc)
        buffer_format(&text, "\n\n%s", description.doc);
    json_write(out, "{'contents':{'kind':%s,'value':%s},'range':", is_markdown ? "markdown" : "plaintext",
               buffer_string(&text));
    write_range(out, query, meaning.span);
    buffer_char(out, '}');
}

void write_definition(Buffer *out, Query *query) {
    Meaning meaning;
    if (find_meaning(query, &meaning) && uri_at(query, meaning.declared))
        write_location(out, query, meaning.declared);
    else
        buffer_text(out, "null");
}

void write_references(Buffer *out, Query *query) {
    const bool with_declarations = json_member(json_member(query->params, "context"), "includeDeclaration")->is_true;
    Meaning meaning;
    const Spans spans =
        find_meaning(query, &meaning) ? meaning_references(&query->compiled, meaning, with_declarations) : (Spans){0};
    buffer_char(out, '[');
    FOR_EACH (const Span, span, spans) {
        json_separate(out);
        write_location(out, query, *span);
    }
    buffer_char(out, ']');
}

// Completion.

// If the cursor follows a dot, or is in the word after one: the offset of the token after that dot. Otherwise 0.
static uint32_t completed_offset(Query *query) {
    load_document(query);
    const SourceFile *file = document_file(query);
    const uint32_t position = cursor(query);
    Interner interner;
    interner_init(&interner, query->arena);
    const Tokens tokens = lex_file(query->arena, &interner, file, &(Diagnostics){.arena = query->arena});
    for (const Token *token = tokens.list.items + 1; token->kind != TOKEN_END; token++) {
        const Token *next = token + 1;
        const bool is_word = next->kind == TOKEN_NAME || token_is_keyword((TokenKind)next->kind);
        if (token->kind == TOKEN_DOT && token->span.end <= position &&
            (position == token->span.end || (is_word && next->span.start <= position && position <= next->span.end)))
            return next->span.start - file->base;
    }
    return 0;
}

static unsigned completion_kind(const Compiled *compiled, const Candidate *candidate, const AstItem *item) {
    if (!item)
        return strchr(candidate->signature, '(') ? COMPLETES_METHOD : COMPLETES_FIELD;
    if (item->kind == AST_ITEM_FIELD)
        return COMPLETES_FIELD;
    FOR_EACH (const AstAttribute, attribute, item->attributes)
        if (symbol_is(compiled->program->interner, attribute->name.symbol, "property"))
            return COMPLETES_FIELD;
    return item->kind == AST_ITEM_FUNCTION                                 ? COMPLETES_METHOD
           : item->kind == AST_ITEM_VARIANT                                ? COMPLETES_VARIANT
           : item->kind != AST_ITEM_CONST && item->kind != AST_ITEM_STATIC ? COMPLETES_TYPE
                                                                           : COMPLETES_CONSTANT;
}

static void write_candidate(Buffer *out, const Query *query, const Candidate *candidate) {
    const Compiled *compiled = &query->compiled;
    const Program *program = compiled->program;
    const AstItem *item = item_declared_at(compiled->ast, candidate->declared);
    const Client *client = &query->workspace->client;
    const unsigned kind = completion_kind(compiled, candidate, item);
    json_separate(out);
    json_write(out, "{'label':%s,'kind':%u,'detail':%s", program_text(program, candidate->name),
               kind < COMPLETES_VARIANT || client->takes_any_completion_kind ? kind : COMPLETES_VALUE,
               item ? item_signature(query->arena, compiled->ast, compiled->sources, item) : candidate->signature);
    if (item && PRESENT(item->doc) && client->takes_markdown_completion)
        json_write(out, ",'documentation':{'kind':'markdown','value':%s}", program_text(program, item->doc));
    else if (item && PRESENT(item->doc))
        json_write(out, ",'documentation':%s", program_text(program, item->doc));
    buffer_char(out, '}');
}

void write_completions(Buffer *out, Query *query) {
    const uint32_t offset = completed_offset(query);
    buffer_char(out, '[');
    if (offset != 0) {
        compile_document(query, GOAL_INDEX, offset);
        FOR_EACH (const Candidate, candidate, query->compiled.index->candidates)
            write_candidate(out, query, candidate);
    }
    buffer_char(out, ']');
}
