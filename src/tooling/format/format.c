// Formats a file, then reads the result back and compares it with the source before anyone sees it.
#include "tooling/format/format.h"

#include "syntax/parse.h"
#include "tooling/format/page.h"

// False after a syntax error.
static bool read_page(Page *page, Arena *arena, const SourceMap *sources, FileId file, Diagnostics *diagnostics) {
    Interner interner;
    Ast ast;
    interner_init(&interner, arena);
    ast_init(&ast, arena);
    const uint32_t errors_before = diagnostics->error_count;
    syntax_parse_file(&ast, &interner, sources, file, diagnostics);
    if (diagnostics->error_count != errors_before)
        return false;
    const Tokens tokens = lex_file(arena, &interner, source_file(sources, file), diagnostics);
    *page = page_read(arena, source_file(sources, file), &tokens, &ast);
    page_mark_breaks(page, &ast);
    return true;
}

// The marks come from the tree, so equal ones also show that the tokens were read in the same way.
static bool is_same_piece(const Page *before, const Page *after, uint32_t index) {
    const Piece *one = &before->pieces.items[index];
    const Piece *other = &after->pieces.items[index];
    const uint32_t length = one->span.end - one->span.start;
    return one->kind == other->kind && one->role == other->role && one->is_tight == other->is_tight &&
           one->breaks == other->breaks && one->comment_count == other->comment_count &&
           length == other->span.end - other->span.start &&
           memcmp(page_text(before, one->span.start), page_text(after, other->span.start), length) == 0;
}

static Buffer comments_of(const Page *page) {
    Buffer text = {.arena = page->arena};
    for (const Span *comment = page->comments; comment && comment != page->comments + page->comment_count; comment++) {
        page_write_comment(&text, page_text(page, comment->start), comment->end - comment->start);
        buffer_char(&text, '\r');
    }
    buffer_char(&text, '\r');
    return text;
}

static bool is_faithful(const Page *before, Buffer *text) {
    Arena *arena = before->arena;
    SourceMap sources;
    source_map_init(&sources, arena);
    const FileId file = source_add(&sources, "", buffer_string(text), text->length, ROOT_PACKAGE);
    Page after;
    if (!PRESENT(file) || !read_page(&after, arena, &sources, file, &(Diagnostics){.arena = arena}) ||
        after.pieces.count != before->pieces.count)
        return false;
    for (uint32_t i = 0; i < after.pieces.count; i++)
        if (!is_same_piece(before, &after, i))
            return false;
    const Buffer one = comments_of(before);
    const Buffer other = comments_of(&after);
    return one.length == other.length && memcmp(one.bytes, other.bytes, one.length) == 0;
}

FormatOutcome format_file(Buffer *out, const SourceMap *sources, FileId file, Diagnostics *diagnostics) {
    Arena arena = {0};
    Page page;
    FormatOutcome outcome = FORMAT_SYNTAX_ERROR;
    if (read_page(&page, &arena, sources, file, diagnostics)) {
        Buffer text = {.arena = &arena};
        page_fit(&page);
        page_print(&text, &page);
        outcome = is_faithful(&page, &text) ? FORMATTED : FORMAT_UNFAITHFUL;
        if (outcome == FORMATTED) {
            buffer_text(out, source_mark(page.file));
            buffer_bytes(out, text.bytes, text.length);
        }
    }
    arena_free(&arena);
    return outcome;
}

FormatOutcome format_text(Buffer *out, const char *text, size_t length) {
    Arena arena = {0};
    SourceMap sources;
    source_map_init(&sources, &arena);
    const FileId file = source_add(&sources, "", text, length, ROOT_PACKAGE);
    INVARIANT(PRESENT(file));
    const FormatOutcome outcome = format_file(out, &sources, file, &(Diagnostics){.arena = &arena});
    arena_free(&arena);
    return outcome;
}
