// The requests that need only a document's syntax: its outline, and formatting.
#include "syntax/parse.h"
#include "tooling/format/format.h"
#include "tooling/heads.h"
#include "tooling/lsp/server.h"

// Of the protocol's SymbolKind. Its first version lacks those from SYMBOL_OBJECT on.
enum {
    SYMBOL_MODULE = 2,
    SYMBOL_CLASS = 5,
    SYMBOL_METHOD = 6,
    SYMBOL_FIELD = 8,
    SYMBOL_ENUM = 10,
    SYMBOL_INTERFACE = 11,
    SYMBOL_FUNCTION = 12,
    SYMBOL_VARIABLE = 13,
    SYMBOL_CONSTANT = 14,
    SYMBOL_OBJECT = 19,
    SYMBOL_VARIANT = 22,
    SYMBOL_STRUCT = 23,
    SYMBOL_TYPE = 26,
};

static const struct {
    unsigned symbol_kind; // 0 for what is left out.
    bool has_members;
} OUTLINED[] = {
    [AST_ITEM_FUNCTION] = {SYMBOL_FUNCTION, false},
    [AST_ITEM_DROP] = {SYMBOL_METHOD, false},
    [AST_ITEM_CONST] = {SYMBOL_CONSTANT, false},
    [AST_ITEM_STATIC] = {SYMBOL_VARIABLE, false},
    [AST_ITEM_FIELD] = {SYMBOL_FIELD, false},
    [AST_ITEM_TYPE] = {SYMBOL_TYPE, false},
    [AST_ITEM_STRUCT] = {SYMBOL_STRUCT, true},
    [AST_ITEM_UNION] = {SYMBOL_STRUCT, true},
    [AST_ITEM_ENUM] = {SYMBOL_ENUM, true},
    [AST_ITEM_VARIANT] = {SYMBOL_VARIANT, false},
    [AST_ITEM_INTERFACE] = {SYMBOL_INTERFACE, true},
    [AST_ITEM_IMPL] = {SYMBOL_OBJECT, true},
    [AST_ITEM_EXTERN_BLOCK] = {SYMBOL_MODULE, true},
    [AST_ITEM_IMPORT] = {0, false},
    [AST_ITEM_NAMESPACE] = {0, false},
};

typedef struct {
    Buffer *out;
    const Query *query;
    Ast ast;
    Interner interner;
} Outline;

// Empty for an item whose name is still to be typed.
static const char *title_of(const Outline *outline, const AstItem *item, const char *signature) {
    if (item->kind == AST_ITEM_EXTERN_BLOCK)
        return "extern";
    const bool has_no_name = item->kind == AST_ITEM_IMPL || item->kind == AST_ITEM_DROP || item->kind == AST_ITEM_UNION;
    return has_no_name && !PRESENT(item->name.symbol) ? signature : symbol_text(&outline->interner, item->name.symbol);
}

static unsigned kind_of(const Outline *outline, const AstItem *item, const AstItem *container) {
    const unsigned kind = OUTLINED[item->kind].symbol_kind;
    if (kind == SYMBOL_FUNCTION && container && container->kind != AST_ITEM_EXTERN_BLOCK)
        return SYMBOL_METHOD;
    if (kind < SYMBOL_OBJECT || outline->query->workspace->client.takes_any_symbol_kind)
        return kind;
    return kind == SYMBOL_VARIANT ? SYMBOL_CONSTANT : SYMBOL_CLASS;
}

static void write_tree_fields(const Outline *outline, const AstItem *item, const char *signature) {
    json_write(outline->out, "'detail':%s,'range':", signature);
    write_range(outline->out, outline->query, item->span);
    json_write(outline->out, ",'selectionRange':");
    write_range(outline->out, outline->query, item->name.span);
}

static void write_list_fields(const Outline *outline, const AstItem *item, const char *container_title) {
    if (container_title)
        json_write(outline->out, "'containerName':%s,", container_title);
    json_write(outline->out, "'location':{'uri':%s,'range':", outline->query->document->uri);
    write_range(outline->out, outline->query, item->span);
    buffer_char(outline->out, '}');
}

// As a tree of DocumentSymbol, or else as one list of SymbolInformation, each of which names its container.
static void write_items(const Outline *outline, AstItemList items, const AstItem *container,
                        const char *container_title) {
    Buffer *out = outline->out;
    const Query *query = outline->query;
    const bool is_tree = query->workspace->client.takes_symbol_tree;
    FOR_EACH (const AstItemId, id, items) {
        const AstItem *item = ast_item(&outline->ast, *id);
        const char *signature = item_signature(query->arena, &outline->ast, query->compiled.sources, item);
        const char *title = title_of(outline, item, signature);
        const unsigned kind = kind_of(outline, item, container);
        if (kind == 0 || *title == '\0' || item->name.span.end > item->span.end)
            continue;
        json_separate(out);
        json_write(out, "{'name':%s,'kind':%u,", title, kind);
        if (is_tree)
            write_tree_fields(outline, item, signature);
        else
            write_list_fields(outline, item, container_title);
        const bool has_members = OUTLINED[item->kind].has_members;
        buffer_text(out, is_tree && has_members ? ",\"children\":[" : "}");
        if (has_members)
            write_items(outline, item->container.members, item, title);
        buffer_text(out, is_tree && has_members ? "]}" : "");
    }
}

void write_symbols(Buffer *out, Query *query) {
    load_document(query);
    Outline outline = {.out = out, .query = query};
    ast_init(&outline.ast, query->arena);
    interner_init(&outline.interner, query->arena);
    syntax_parse_file(&outline.ast, &outline.interner, query->compiled.sources, query->compiled.first_file,
                      &(Diagnostics){.arena = query->arena});
    buffer_char(out, '[');
    write_items(&outline, outline.ast.files.items[0].items, NULL, NULL);
    buffer_char(out, ']');
}

void write_formatting(Buffer *out, Query *query) {
    load_document(query);
    const SourceFile *file = document_file(query);
    Buffer text = {.arena = query->arena};
    const FormatOutcome outcome = format_text(&text, file->text, file->length);
    INVARIANT(outcome != FORMAT_UNFAITHFUL);
    buffer_char(out, '[');
    if (outcome == FORMATTED && strcmp(buffer_string(&text), file->text) != 0)
        write_edit(out, query, (Span){file->base, file->base + file->length}, text.bytes);
    buffer_char(out, ']');
}
