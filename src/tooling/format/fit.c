// The formatter's line breaking. It is greedy: from the first line to the last, each line gets its indentation, and is
// then broken at its best break point again and again until it fits. breaks.c has marked the possible points. The best
// is the one whose kind comes first in BreakKind; among those, the one inside the fewest brackets; then one directly in
// a body rather than in a list; and then that of the longest construct.
//
// For example, if `let total = add(first(a, b), c) + 1;` were too long, the candidates would be the two argument lists,
// the `=` and the `+`. Lists come before the other kinds, and that of `add` is the outer one:
//
//     let total = add(
//         first(a, b),
//         c,
//     ) + 1;
//
// The new lines are fitted in their turn. A break changes nothing before its own line, so only that line is measured
// again.
#include "tooling/format/page.h"

enum {
    LINE_WIDTH = 120,
    HORIZON = 8 * LINE_WIDTH, // How far along a line a better break is looked for, which keeps the cost linear.
};

// The comments before a piece that are on its line.
static uint32_t comment_columns(const Page *page, const Piece *piece) {
    uint32_t columns = 0;
    uint32_t end = piece->span.start;
    if (piece->is_broken && !piece->had_newline) // They trail the line before.
        return 0;
    for (uint32_t i = piece->comment_count; i-- > 0;) {
        const Span comment = page->comments[piece->first_comment + i];
        if (page_newlines(page, comment.start, end) != 0)
            break;
        columns += page_columns(page_text(page, comment.start), comment.end - comment.start) + 1;
        end = comment.start;
    }
    return columns;
}

// Of a raw string, only the quotes are the formatter's to place.
static uint32_t token_columns(const Page *page, Span span) {
    if (page_newlines(page, span.start, span.end) != 0)
        return (uint32_t)strlen("\"\"\"");
    return page_columns(page_text(page, span.start), span.end - span.start);
}

// With the space before it and the comma after it.
static uint32_t piece_columns(const Page *page, uint32_t index) {
    const Piece *piece = &page->pieces.items[index];
    return (!piece->is_broken && page_has_space(page, index)) + comment_columns(page, piece) +
           token_columns(page, piece->span) + piece_follows_comma(piece + 1);
}

static bool is_in_body(const Page *page, const Piece *piece) {
    return page->pieces.items[piece->parent].group == GROUP_BODY;
}

static bool may_break(const Page *page, const Piece *piece) {
    if (piece->breaks == BREAK_FUNCTION_BODY) // A body that is on one line is broken first.
        return !piece->parent || page->pieces.items[piece->parent + 1].is_broken;
    return piece->breaks > BREAK_FUNCTION_BODY;
}

static bool is_better(const Page *page, const Piece *piece, const Piece *best) {
    if (piece->breaks != best->breaks)
        return piece->breaks < best->breaks;
    if (piece->depth != best->depth)
        return piece->depth < best->depth;
    if (is_in_body(page, piece) != is_in_body(page, best))
        return is_in_body(page, piece);
    return piece->extent > best->extent;
}

// Where to break the line that starts at `first`. Null if it fits, or cannot be broken.
static Piece *choose_break(const Page *page, uint32_t first) {
    Piece *pieces = page->pieces.items;
    Piece *best = NULL;
    uint32_t columns = pieces[first].level * INDENT_WIDTH + piece_columns(page, first);
    for (uint32_t i = first + 1; !pieces[i].is_broken && !(best && columns > HORIZON); i++) {
        columns += piece_columns(page, i);
        if (may_break(page, &pieces[i]) && (!best || is_better(page, &pieces[i], best)))
            best = &pieces[i];
    }
    return columns > LINE_WIDTH ? best : NULL;
}

void page_fit(Page *page) {
    Piece *pieces = page->pieces.items;
    for (uint32_t i = 1; i < page->pieces.count - 1; i++) {
        Piece *piece = &pieces[i];
        piece->level = piece->is_broken ? pieces[piece->anchor].level + piece->is_indented : piece[-1].level;
        for (Piece *chosen; piece->is_broken && (chosen = choose_break(page, i)) != NULL;) {
            chosen->is_broken = true;
            if (chosen->breaks == BREAK_GROUP)
                page_break_group(page, chosen->parent);
        }
    }
}
