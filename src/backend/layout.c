// The last touches for a reader: long lines are broken, and a function gets its place and its doc comment.
#include "backend/unit.h"
#include "support/text.h"

enum {
    MAX_COLUMNS = 120,
    LEAST_COLUMNS = 16, // Of the text that a broken line keeps.
    BODY_INDENT = 4,
    CONTINUATION_INDENT = 8,
};

// Long lines. One is broken at a space, where it is least deeply nested, and of those places at the best kind.

typedef enum { BREAK_BEFORE_BODY, BREAK_AFTER_OR, BREAK_IN_LIST, BREAK_ELSEWHERE, BREAK_KINDS } BreakKind;

typedef struct {
    const char *at; // The space. Null if there is none.
    int depth;
    BreakKind kind;
} Break;

const char *end_of_token(const char *at, const char *end) {
    if (*at == '"' || *at == '\'') {
        const char quote = *at++;
        while (at < end && *at != quote)
            at += *at == '\\' ? 2 : 1;
    } else if (at[0] == '/' && at[1] == '*') {
        for (at += 3; at < end && !(at[-1] == '*' && at[0] == '/');)
            at++;
    }
    return at;
}

static BreakKind kind_of_break(const char *space, int depth, bool is_statement) {
    if (space[-1] == ')' && depth == 0 && is_statement)
        return BREAK_BEFORE_BODY;
    if (space[-1] == '|' && space[-2] == '|')
        return BREAK_AFTER_OR;
    return space[-1] == ',' || space[-1] == ';' || (space[-1] == '&' && space[-2] == '&') ? BREAK_IN_LIST
                                                                                          : BREAK_ELSEWHERE;
}

// A break within an assignment or a declaration leaves little on the first line, so it counts as a level deeper.
static int cost_of(Break place) {
    return (place.depth + (place.kind == BREAK_ELSEWHERE)) * BREAK_KINDS + (int)place.kind;
}

// `from` has `room` columns, and is nested `depth` deep.
static Break find_break(const char *from, const char *end, ptrdiff_t room, int depth, bool is_if) {
    Break best = {0};
    for (const char *at = from; at < end && (at - from <= room || !best.at); at = end_of_token(at, end) + 1) {
        depth += (*at == '(' || *at == '{' || *at == '[') - (*at == ')' || *at == '}' || *at == ']');
        if (*at != ' ' || at - from < LEAST_COLUMNS || at + 2 >= end || at[1] == '/')
            continue;
        const Break here = {at, depth, kind_of_break(at, depth, is_if)};
        if (!best.at || cost_of(here) <= cost_of(best))
            best = here;
    }
    return best;
}

static void write_long_line(Buffer *out, const char *line, const char *end) {
    size_t base = strspn(line, " "), indent = base;
    const bool is_if = text_starts(line + base, "if (");
    Break last = {.at = line + base - 1};
    for (;;) {
        const char *from = last.at + 1;
        const ptrdiff_t room = MAX_COLUMNS - (ptrdiff_t)indent;
        last = end - from > room ? find_break(from, end, room, last.depth, is_if) : (Break){0};
        buffer_repeat(out, ' ', indent);
        buffer_bytes(out, from, (size_t)((last.at ? last.at : end) - from));
        if (!last.at)
            return;
        buffer_char(out, '\n');
        base += last.kind == BREAK_BEFORE_BODY ? BODY_INDENT : 0;
        indent = base + (last.kind == BREAK_BEFORE_BODY ? 0 : CONTINUATION_INDENT);
    }
}

// A directive and a doc comment cannot be broken. A line that ends in its origin is one that the C compiler may show.
static bool can_be_broken(const char *line, const char *end) {
    return *line != '#' && !text_starts(line, "/*") && !text_starts(line, " *") && end[-1] != '"' && end[-1] != '\\';
}

// The start of the first line from `line` on that is to be broken, or else `limit`.
static const char *find_long_line(const char *line, const char *limit) {
    while (limit - line > MAX_COLUMNS) {
        const char *end = memchr(line, '\n', (size_t)(limit - line));
        if (end - line > MAX_COLUMNS && can_be_broken(line, end))
            return line;
        line = end + 1;
    }
    return limit;
}

void break_long_lines(Buffer *code, size_t start, Arena *scratch) {
    if (start == code->length)
        return;
    const char *first = find_long_line(code->bytes + start, code->bytes + code->length);
    const size_t length = (size_t)(code->bytes + code->length - first);
    code->length -= length;
    for (const char *line = arena_text(scratch, first, length), *const limit = line + length; line < limit;) {
        const char *end = memchr(line, '\n', (size_t)(limit - line));
        write_long_line(code, line, end);
        line = find_long_line(end + 1, limit);
        buffer_bytes(code, end, (size_t)(line - end));
    }
}

// Comments.

// A space parts the two characters that would end a comment, start one or start a trigraph. A backslash would join its
// line to the next, so one that ends a line is put in quotes.
static void write_comment_line(Buffer *out, const char *text, size_t length) {
    while (length != 0 && (unsigned char)text[length - 1] <= ' ')
        length--;
    for (size_t i = 0; i < length; i++) {
        const char before = out->bytes[out->length - 1], c = text[i];
        if ((before == '*' && c == '/') || (before == '/' && c == '*') || (before == '?' && c == '?'))
            buffer_char(out, ' ');
        if (c == '\\' && i + 1 == length)
            buffer_text(out, "'\\'");
        else if ((unsigned char)c < ' ' || c == 0x7F)
            buffer_char(out, ' ');
        else
            buffer_char(out, c);
    }
}

// A path may be any bytes, so it is escaped. That is done once for a run of functions from one file.
static void begin_comment_with_path(Buffer *out, Unit *unit, FileId file) {
    Buffer *comment = &unit->commented_path;
    if (comment->length == 0 || !SAME(file, unit->commented_file)) {
        const char *path = source_file(unit->program->sources, file)->path;
        Buffer quoted = {.arena = unit->arena};
        write_string(&quoted, path, strlen(path));
        comment->length = 0;
        buffer_text(comment, "/* ");
        write_comment_line(comment, quoted.bytes + 1, quoted.length - 2);
        unit->commented_file = file;
    }
    buffer_bytes(out, comment->bytes, comment->length);
}

// It starts with the function's origin_of. A doc comment is UTF-8 with nothing that reorders text (N0904).
void write_function_comment(Buffer *out, Unit *unit, const Declaration *declaration) {
    const Location at = source_locate(unit->program->sources, declaration->span.start);
    const bool has_doc = PRESENT(declaration->doc) && !program_package(unit->program, declaration)->is_standard;
    begin_comment_with_path(out, unit, at.file);
    if (!PRESENT(unit->file)) {
        buffer_char(out, ':');
        buffer_decimal(out, at.line);
    }
    for (const char *line = has_doc ? program_text(unit->program, declaration->doc) : ""; *line;
         line = text_next_line(line)) {
        buffer_text(out, *line == '\n' ? "\n *" : "\n * ");
        write_comment_line(out, line, strcspn(line, "\n"));
    }
    buffer_text(out, " */\n");
}
