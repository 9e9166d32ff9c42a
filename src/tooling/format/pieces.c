// Tokens to pieces, and the spaces between pieces on one line (docs/tools.md).
#include "support/utf8.h"
#include "tooling/format/page.h"

uint32_t page_newlines(const Page *page, uint32_t start, uint32_t end) {
    uint32_t count = 0;
    for (const char *at = page_text(page, start); at != page_text(page, end); at++)
        count += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return count;
}

uint32_t page_columns(const char *text, size_t length) {
    uint32_t columns = 0;
    for (size_t i = 0; i < length; i++)
        columns += !utf8_is_continuation(text[i]);
    return columns;
}

uint32_t page_piece_at(const Page *page, uint32_t position) {
    uint32_t low = 1;
    for (uint32_t high = page->pieces.count - 1; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (page->pieces.items[middle].span.start < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void read_gap(const Page *page, const Piece *previous, Piece *piece) {
    piece->first_comment = previous->first_comment + previous->comment_count;
    uint32_t at = previous->span.end;
    for (uint32_t i = piece->first_comment; i < page->comment_count && page->comments[i].start < piece->span.start;
         i++) {
        piece->had_newline |= page_newlines(page, at, page->comments[i].start) != 0;
        piece->comment_count++;
        at = page->comments[i].end;
    }
    piece->had_newline |= page_newlines(page, at, piece->span.start) != 0;
    piece->newlines_so_far = previous->newlines_so_far + page_newlines(page, previous->span.start, piece->span.start);
    piece->is_broken = piece->had_newline && piece->comment_count != 0;
}

static void add_piece(Page *page, TokenKind kind, Span span) {
    Piece piece = {.kind = kind, .span = span};
    piece.had_comma = piece_closes(&piece) && VEC_LAST(&page->pieces).kind == TOKEN_COMMA;
    page->pieces.count -= piece.had_comma;
    const uint32_t index = page->pieces.count;
    const Piece *previous = &VEC_LAST(&page->pieces);
    // Without its comma, the `<` of `{ f: same<u32>, }` would compare.
    piece.keeps_comma = piece.had_comma && kind == TOKEN_CLOSE_BRACE && previous->kind == TOKEN_GREATER;
    read_gap(page, previous, &piece);
    piece.parent = piece_opens(previous)    ? index - 1
                   : piece_closes(previous) ? page->pieces.items[previous->partner].parent
                                            : previous->parent;
    piece.depth = piece.parent ? page->pieces.items[piece.parent].depth + 1 : 0;
    if (piece_closes(&piece)) {
        piece.partner = piece.parent;
        page->pieces.items[piece.parent].partner = index;
    }
    VEC_PUSH(page->arena, &page->pieces, piece);
}

Page page_read(Arena *arena, const SourceFile *file, const Tokens *tokens, const Ast *ast) {
    Page page = {
        .arena = arena, .file = file, .comments = tokens->comments.items, .comment_count = tokens->comments.count};
    bool *ends_type = ARENA_ARRAY(arena, bool, (size_t)file->length + 1);
    for (uint32_t i = 1; i < ast->types.count; i++)
        ends_type[ast_type(ast, (AstTypeId){i})->span.end - file->base] = true;
    VEC_RESERVE(arena, &page.pieces, tokens->list.count);
    VEC_PUSH(arena, &page.pieces, (Piece){.kind = TOKEN_END, .span = tokens->list.items[0].span});
    for (uint32_t i = 1; i < tokens->list.count - TOKEN_LOOK_AHEAD; i++) {
        const Token *token = &tokens->list.items[i];
        const Span span = token->span;
        if (token->kind == TOKEN_GREATER_EQUAL && ends_type[span.start + 1 - file->base]) { // `List<T>= b`
            add_piece(&page, TOKEN_GREATER, (Span){span.start, span.start + 1});
            add_piece(&page, TOKEN_EQUAL, (Span){span.start + 1, span.end});
        } else {
            add_piece(&page, (TokenKind)token->kind, span);
        }
    }
    return page;
}

// Spaces.

static bool is_question(TokenKind kind) {
    return kind == TOKEN_QUESTION || kind == TOKEN_QUESTION_QUESTION;
}

// Without the space that the source has, these would be other tokens.
static bool would_merge(const Piece *left, const Piece *right) {
    const bool is_number = left->kind == TOKEN_INT || left->kind == TOKEN_FLOAT;
    return left->span.end != right->span.start &&
           ((is_question(left->kind) && is_question(right->kind)) || (is_number && right->kind == TOKEN_DOT));
}

static bool clings_to_next(const Piece *piece) {
    switch (piece->kind) {
    case TOKEN_OPEN_PAREN:
    case TOKEN_OPEN_BRACKET:
    case TOKEN_DOT:
    case TOKEN_DOT_DOT:
    case TOKEN_DOT_DOT_EQUAL:
    case TOKEN_AT:
    case TOKEN_MINUS:
    case TOKEN_STAR:
    case TOKEN_BANG:
    case TOKEN_TILDE:
    case TOKEN_LESS:
        return piece->role == ROLE_PLAIN;
    default:
        return false;
    }
}

static bool clings_to_previous(const Piece *previous, const Piece *piece) {
    switch (piece->kind) {
    case TOKEN_CLOSE_PAREN:
    case TOKEN_CLOSE_BRACKET:
    case TOKEN_COMMA:
    case TOKEN_SEMICOLON:
    case TOKEN_COLON:
    case TOKEN_DOT:
    case TOKEN_DOT_DOT_EQUAL:
    case TOKEN_QUESTION:
    case TOKEN_QUESTION_QUESTION:
    case TOKEN_LESS:
    case TOKEN_GREATER:
        return true;
    case TOKEN_DOT_DOT:
        return previous->kind != TOKEN_COMMA && previous->kind != TOKEN_OPEN_BRACE;
    case TOKEN_OPEN_PAREN:
        return previous->kind == TOKEN_NAME || previous->kind == TOKEN_SELF || previous->kind == TOKEN_FN;
    default:
        return piece->role == ROLE_POSTFIX;
    }
}

bool page_has_space(const Page *page, uint32_t index) {
    const Piece *piece = &page->pieces.items[index];
    const Piece *previous = piece - 1;
    if (piece->comment_count != 0 || would_merge(previous, piece))
        return true;
    if (piece->is_tight)
        return false;
    if (piece->kind == TOKEN_CLOSE_BRACE)
        return previous->kind != TOKEN_OPEN_BRACE;
    if (piece->role == ROLE_INFIX || previous->role == ROLE_INFIX)
        return true;
    return !clings_to_next(previous) && !clings_to_previous(previous, piece);
}

void page_break_group(Page *page, uint32_t opening) {
    Piece *pieces = page->pieces.items;
    for (; opening; opening = pieces[opening].next_block)
        for (uint32_t element = opening + 1; element; element = pieces[element].next)
            pieces[element].is_broken = true;
}
