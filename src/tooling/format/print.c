// Writes the pieces, once their lines are decided, with their comments and blank lines (docs/tools.md). Trailing
// comments are aligned last, when the lines around each are known.
#include "support/text.h"
#include "tooling/format/page.h"

typedef struct {
    size_t line_start, offset; // In the text: of its line, and of the space before it.
    size_t line_end;           // After the line's newline.
} Trailing;

typedef struct {
    const Page *page;
    Buffer text;
    size_t line_start;
    VEC(Trailing) trailing;
} Printer;

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f';
}

static void trim_end(Buffer *out) {
    while (is_blank(out->bytes[out->length - 1]))
        out->length--;
}

void page_write_comment(Buffer *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\r' || text[i] == '\n') {
            trim_end(out);
            buffer_char(out, '\n');
            i += text[i] == '\r' && text[i + 1] == '\n';
        } else {
            buffer_char(out, text[i]);
        }
    }
    trim_end(out);
}

static void write_comment(Printer *printer, Span span) {
    page_write_comment(&printer->text, page_text(printer->page, span.start), span.end - span.start);
}

static void start_line(Printer *printer, uint32_t level, bool follows_blank) {
    if (printer->text.length != 0)
        buffer_char(&printer->text, '\n');
    if (printer->trailing.count != 0 && VEC_LAST(&printer->trailing).line_end == 0)
        VEC_LAST(&printer->trailing).line_end = printer->text.length;
    if (printer->text.length != 0 && follows_blank)
        buffer_char(&printer->text, '\n');
    printer->line_start = printer->text.length;
    buffer_repeat(&printer->text, ' ', (size_t)level * INDENT_WIDTH);
}

static bool is_doc_comment(const Page *page, Span comment) {
    const char *text = page_text(page, comment.start);
    return text_starts(text, "///") && text[3] != '/';
}

// The comments that stay on the line before a broken gap, or inside an unbroken one. Gives how many there are.
static uint32_t write_trailing_comments(Printer *printer, const Piece *piece) {
    const Page *page = printer->page;
    uint32_t count = 0;
    for (uint32_t at = piece[-1].span.end; count < piece->comment_count && printer->text.length != 0; count++) {
        const Span comment = page->comments[piece->first_comment + count];
        if (page_newlines(page, at, comment.start) != 0)
            break;
        if (count == 0 && piece->is_broken)
            VEC_PUSH(page->arena, &printer->trailing, (Trailing){printer->line_start, printer->text.length, 0});
        buffer_char(&printer->text, ' ');
        write_comment(printer, comment);
        at = comment.end;
    }
    return count;
}

// The rest of a broken gap, after its first `trailing` comments.
static void write_line_break(Printer *printer, const Piece *piece, uint32_t trailing) {
    const Page *page = printer->page;
    const Span *comments = page->comments;
    const uint32_t first = piece->first_comment + trailing;
    const uint32_t end = piece->first_comment + piece->comment_count;
    const bool is_element = piece->breaks == BREAK_ELEMENT || piece->breaks == BREAK_GROUP;
    uint32_t at = trailing ? comments[first - 1].end : piece[-1].span.end;
    for (uint32_t i = first; i < end; i++) {
        const uint32_t newlines = page_newlines(page, at, comments[i].start);
        if (newlines != 0 || i == first)
            start_line(printer, piece->level + piece_closes(piece),
                       newlines > 1 && is_element && !(i == first && piece_opens(piece - 1)));
        else
            buffer_char(&printer->text, ' ');
        write_comment(printer, comments[i]);
        at = comments[i].end;
    }
    const uint32_t newlines = page_newlines(page, at, piece->span.start);
    const bool ends_group = piece_closes(piece) || piece->kind == TOKEN_END;
    const bool is_attached =
        first == end ? piece_opens(piece - 1) : piece->starts_item && is_doc_comment(page, comments[end - 1]);
    if (newlines != 0 || first == end || ends_group)
        start_line(printer, piece->level, newlines > 1 && is_element && !ends_group && !is_attached);
    else
        buffer_char(&printer->text, ' ');
}

static void write_piece(Printer *printer, uint32_t index) {
    const Page *page = printer->page;
    const Piece *piece = &page->pieces.items[index];
    if (piece_follows_comma(piece))
        buffer_char(&printer->text, ',');
    const uint32_t trailing = write_trailing_comments(printer, piece);
    if (piece->is_broken)
        write_line_break(printer, piece, trailing);
    else if (page_has_space(page, index))
        buffer_char(&printer->text, ' ');
    buffer_bytes(&printer->text, page_text(page, piece->span.start), piece->span.end - piece->span.start);
}

static uint32_t code_columns(const Printer *printer, const Trailing *trailing) {
    return page_columns(printer->text.bytes + trailing->line_start, trailing->offset - trailing->line_start);
}

static void write_aligned(Buffer *out, const Printer *printer) {
    const Trailing *all = printer->trailing.items;
    size_t written = 0;
    for (uint32_t first = 0, end = 0; first < printer->trailing.count; first = end) {
        uint32_t widest = 0;
        for (; end == first || (end < printer->trailing.count && all[end].line_start == all[end - 1].line_end); end++)
            if (code_columns(printer, &all[end]) > widest)
                widest = code_columns(printer, &all[end]);
        for (uint32_t i = first; i < end; i++) {
            buffer_bytes(out, printer->text.bytes + written, all[i].offset - written);
            buffer_repeat(out, ' ', widest - code_columns(printer, &all[i]));
            written = all[i].offset;
        }
    }
    buffer_bytes(out, printer->text.bytes + written, printer->text.length - written);
}

void page_print(Buffer *out, const Page *page) {
    Printer printer = {.page = page, .text = {.arena = page->arena}};
    buffer_grow(&printer.text, page->file->length);
    for (uint32_t i = 1; i < page->pieces.count; i++)
        write_piece(&printer, i);
    write_aligned(out, &printer);
}
