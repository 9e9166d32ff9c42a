// What the formatter's files share. A file is a sequence of *pieces*, one for each token, and the formatter decides
// only what goes in the gap before each: nothing, a space or a line break. pieces.c makes the sequence, breaks.c uses
// the syntax tree to mark where a line may break, fit.c breaks the lines that are too long, and print.c writes the
// result with its comments.
#ifndef TOOLING_FORMAT_PAGE_H
#define TOOLING_FORMAT_PAGE_H

#include "support/buffer.h"
#include "syntax/ast.h"
#include "syntax/token.h"

enum { INDENT_WIDTH = 4 };

// How an operator that has two readings is spaced. Unmarked, it is a prefix or an angle bracket.
typedef enum { ROLE_PLAIN, ROLE_INFIX, ROLE_POSTFIX } Role;

// What a line break in a gap would separate. From BREAK_FUNCTION_BODY on, in the order that a long line tries them.
typedef enum {
    BREAK_NEVER,
    BREAK_ELEMENT, // Before an element of a group or its closing bracket. It breaks with the group.
    BREAK_ATTRIBUTE,
    BREAK_FUNCTION_BODY,
    BREAK_GROUP, // Before the first element.
    BREAK_RESULT,
    BREAK_VALUE,
    BREAK_OPERAND,
    BREAK_CHAIN,
} BreakKind;

// A broken body has one element a line, and a broken list as many as its author put there.
typedef enum { GROUP_NONE, GROUP_LIST, GROUP_BODY } GroupKind;

typedef struct {
    TokenKind kind;
    Span span;
    Role role;
    uint32_t parent;          // The opening bracket around it, or 0 at the top level. A closing bracket is inside.
    uint32_t depth;           // How many brackets are around it.
    uint32_t newlines_so_far; // The source's line ends before it.

    // The gap before it.
    uint32_t first_comment, comment_count;
    bool is_tight;    // No space, whatever the tokens are.
    bool had_newline; // Outside its comments.
    bool starts_item; // A doc comment here belongs to it.
    bool is_broken;   // It starts a line.
    BreakKind breaks;
    uint32_t extent;  // The length of the construct that would break here: the outermost is the longest.
    uint32_t anchor;  // A line that it starts is indented like the line of this piece,
    bool is_indented; // or one level more.
    uint32_t next;    // The next element of its group, or the closing bracket.
    uint32_t level;   // Of the line that it is on, once that is settled.

    // For a bracket.
    uint32_t partner;
    GroupKind group;
    uint32_t next_block; // In an `if` chain, which is broken as a whole.
    bool takes_comma;    // Closing: a comma follows the last element when the group is broken.
    bool had_comma;      // Closing: one did in the source. That comma is not a piece.
    bool keeps_comma;    // Closing: it stays as it was written.
} Piece;

typedef struct {
    Arena *arena;
    const SourceFile *file;
    VEC(Piece) pieces; // The first and the last are TOKEN_END.
    const Span *comments;
    uint32_t comment_count;
} Page;

static inline const char *page_text(const Page *page, uint32_t position) {
    return page->file->text + (position - page->file->base);
}

static inline bool piece_closes(const Piece *piece) {
    return piece->kind == TOKEN_CLOSE_PAREN || piece->kind == TOKEN_CLOSE_BRACKET || piece->kind == TOKEN_CLOSE_BRACE;
}

static inline bool piece_opens(const Piece *piece) {
    return piece->kind == TOKEN_OPEN_PAREN || piece->kind == TOKEN_OPEN_BRACKET || piece->kind == TOKEN_OPEN_BRACE;
}

// Whether a comma is written between the piece before `closing` and it.
static inline bool piece_follows_comma(const Piece *closing) {
    return closing->keeps_comma ? closing->had_comma : closing->takes_comma && closing->is_broken;
}

// `ast` holds this one file, which has no syntax error.
Page page_read(Arena *arena, const SourceFile *file, const Tokens *tokens, const Ast *ast);

// The first piece that starts at `position` or after it.
uint32_t page_piece_at(const Page *page, uint32_t position);

uint32_t page_newlines(const Page *page, uint32_t start, uint32_t end);
uint32_t page_columns(const char *text, size_t length);

// Whether a space goes before the piece when it does not start a line.
bool page_has_space(const Page *page, uint32_t index);

// Puts each element on its own line, and likewise in the later blocks of an `if` chain.
void page_break_group(Page *page, uint32_t opening);

void page_mark_breaks(Page *page, const Ast *ast);
void page_fit(Page *page);
void page_print(Buffer *out, const Page *page);

// A comment as it is written: with LF for each line end, and no space before one or at its end.
void page_write_comment(Buffer *out, const char *text, size_t length);

#endif
