// Diagnostics for people. The diagnostic's span and its notes in the same file are marks on one excerpt, in source
// order, each with a row of its own under its line. A note in another file gets its own heading and excerpt.
#include "diagnostics/display.h"
#include "diagnostics/render.h"
#include "support/utf8.h"

#include <stdlib.h>

enum {
    MOST_SHOWN = 100,
    WINDOW_BYTES = 160, // Of a longer line, this much is shown,
    LEAD_BYTES = 40,    // starting this far before the mark.
};

typedef enum { STYLE_PLAIN, STYLE_STRONG, STYLE_ERROR, STYLE_WARNING, STYLE_NOTE } Style;

typedef struct {
    Span span;
    Location location;
    Style style;
    const char *label;
    uint32_t order;
} Mark;

typedef struct {
    Buffer *out;
    const SourceMap *sources;
    bool colour;
    uint32_t gutter; // The digits of the diagnostic's highest line number.
} Renderer;

static void set_style(const Renderer *renderer, Style style) {
    static const char *const ESCAPES[] = {[STYLE_PLAIN] = "\033[0m",
                                          [STYLE_STRONG] = "\033[1m",
                                          [STYLE_ERROR] = "\033[1;31m",
                                          [STYLE_WARNING] = "\033[1;33m",
                                          [STYLE_NOTE] = "\033[1;34m"};
    if (renderer->colour)
        buffer_text(renderer->out, ESCAPES[style]);
}

static void write_styled(const Renderer *renderer, Style style, const char *text) {
    set_style(renderer, style);
    display_write(renderer->out, text, strlen(text));
    set_style(renderer, STYLE_PLAIN);
}

static void write_heading(const Renderer *renderer, const Mark *mark, const char *kind, const char *message) {
    Buffer *out = renderer->out;
    const Location at = mark->location;
    if (PRESENT(at.file)) {
        const char *path = source_file(renderer->sources, at.file)->path;
        write_styled(renderer, STYLE_STRONG, arena_format(out->arena, "%s:%u:%u: ", path, at.line, at.column));
    }
    write_styled(renderer, mark->style, kind);
    write_styled(renderer, STYLE_STRONG, arena_format(out->arena, ": %s", message));
    buffer_char(out, '\n');
}

// Line 0 leaves the number out.
static void write_gutter(const Renderer *renderer, uint32_t line, char rule) {
    set_style(renderer, STYLE_NOTE);
    buffer_format(renderer->out, "%*.0u %c", (int)renderer->gutter, line, rule);
    set_style(renderer, STYLE_PLAIN);
}

static const char *text_at(const Renderer *renderer, const Mark *mark, uint32_t position) {
    const SourceFile *file = source_file(renderer->sources, mark->location.file);
    return file->text + (position - file->base);
}

// The part of the mark's line to show, cut between characters.
static Span window_of(const Renderer *renderer, const Mark *mark, Span line) {
    Span window = line;
    if (line.end - line.start <= WINDOW_BYTES)
        return window;
    const uint32_t anchor = mark->span.start < line.end ? mark->span.start : line.end;
    if (anchor - line.start > WINDOW_BYTES - LEAD_BYTES)
        window.start = anchor - LEAD_BYTES;
    if (line.end - window.start > WINDOW_BYTES)
        window.end = window.start + WINDOW_BYTES;
    while (window.start < anchor && utf8_is_continuation(*text_at(renderer, mark, window.start)))
        window.start++;
    while (window.end > anchor && utf8_is_continuation(*text_at(renderer, mark, window.end)))
        window.end--;
    return window;
}

static void write_source(const Renderer *renderer, const Mark *mark, Span line, Span window) {
    write_gutter(renderer, mark->location.line, '|');
    if (window.start < window.end)
        buffer_text(renderer->out, window.start > line.start ? " …" : " ");
    display_write(renderer->out, text_at(renderer, mark, window.start), window.end - window.start);
    buffer_text(renderer->out, window.end < line.end ? "…\n" : "\n");
}

// A span of several lines is marked on its first.
static void write_underline(const Renderer *renderer, const Mark *mark, Span line, Span window) {
    Buffer *out = renderer->out;
    const uint32_t start = mark->span.start < window.end ? mark->span.start : window.end;
    const uint32_t end = mark->span.end < window.end ? mark->span.end : window.end;
    const uint32_t indent = display_width(text_at(renderer, mark, window.start), start - window.start);
    const uint32_t width = end > start ? display_width(text_at(renderer, mark, start), end - start) : 0;
    write_gutter(renderer, 0, '|');
    buffer_repeat(out, ' ', 1 + indent + (window.start > line.start));
    set_style(renderer, mark->style);
    buffer_repeat(out, mark->style == STYLE_NOTE ? '-' : '^', width ? width : 1);
    if (mark->label) {
        buffer_char(out, ' ');
        display_write(out, mark->label, strlen(mark->label));
    }
    set_style(renderer, STYLE_PLAIN);
    buffer_char(out, '\n');
}

// Between two marked lines: the one line that separates them, or dots for more.
static void write_gap(const Renderer *renderer, const Mark *above, const Mark *below) {
    const uint32_t distance = below->location.line - above->location.line;
    if (distance == 2) {
        const Location location = {above->location.file, above->location.line + 1, 1};
        const Span line = source_line(renderer->sources, location);
        const Mark between = {.span = line, .location = location};
        write_source(renderer, &between, line, window_of(renderer, &between, line));
    } else if (distance > 2) {
        write_styled(renderer, STYLE_NOTE, "...");
        buffer_char(renderer->out, '\n');
    }
}

static void write_excerpt(const Renderer *renderer, const Mark *marks, uint32_t count) {
    write_gutter(renderer, 0, '|');
    buffer_char(renderer->out, '\n');
    uint32_t shown = 0; // Where the last window starts.
    for (uint32_t i = 0; i < count; i++) {
        const Span line = source_line(renderer->sources, marks[i].location);
        const Span window = window_of(renderer, &marks[i], line);
        if (i > 0)
            write_gap(renderer, &marks[i - 1], &marks[i]);
        if (window.start != shown)
            write_source(renderer, &marks[i], line, window);
        shown = window.start;
        write_underline(renderer, &marks[i], line, window);
    }
}

static void write_remark(const Renderer *renderer, const char *kind, const char *text) {
    if (!text)
        return;
    write_gutter(renderer, 0, '=');
    write_styled(renderer, STYLE_STRONG, kind);
    display_write(renderer->out, text, strlen(text));
    buffer_char(renderer->out, '\n');
}

static int compare_marks(const void *left, const void *right) {
    const Mark *a = left;
    const Mark *b = right;
    if (a->span.start != b->span.start)
        return a->span.start < b->span.start ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static Mark make_mark(Renderer *renderer, Span span, Style style, const char *label, uint32_t order) {
    const Location location = source_locate(renderer->sources, span.start);
    uint32_t digits = 1;
    for (uint32_t line = location.line; line >= 10; line /= 10)
        digits++;
    if (digits > renderer->gutter)
        renderer->gutter = digits;
    return (Mark){span, location, style, label, order};
}

static void write_distant_note(const Renderer *renderer, Mark note) {
    if (!PRESENT(note.location.file)) {
        write_remark(renderer, " note: ", note.label);
        return;
    }
    write_heading(renderer, &note, "note", note.label);
    note.label = NULL;
    write_excerpt(renderer, &note, 1);
}

static void write_diagnostic(Renderer renderer, const Diagnostic *diagnostic) {
    Arena *arena = renderer.out->arena;
    const Style style = diagnostic->is_error ? STYLE_ERROR : STYLE_WARNING;
    const Mark primary = make_mark(&renderer, diagnostic->span, style, diagnostic->label, 0);
    VEC(Mark) near = {0}, distant = {0};
    VEC_PUSH(arena, &near, primary);
    FOR_EACH (const DiagNote, note, diagnostic->notes) {
        const Mark mark = make_mark(&renderer, note->span, STYLE_NOTE, note->message, near.count);
        if (PRESENT(mark.location.file) && SAME(mark.location.file, primary.location.file))
            VEC_PUSH(arena, &near, mark);
        else
            VEC_PUSH(arena, &distant, mark);
    }
    qsort(near.items, near.count, sizeof *near.items, compare_marks);

    const char *severity = diagnostic->is_error ? "error" : "warning";
    write_heading(&renderer, &primary, arena_format(arena, "%s[N%04d]", severity, (int)diagnostic->code),
                  diagnostic->message);
    if (PRESENT(primary.location.file))
        write_excerpt(&renderer, near.items, near.count);
    FOR_EACH (const Mark, note, distant)
        write_distant_note(&renderer, *note);
    write_remark(&renderer, " help: ", diagnostic->help);
}

void diag_render_text(Buffer *out, const Diagnostics *diagnostics, const SourceMap *sources, bool colour) {
    const DiagnosticList sorted = diag_sorted(diagnostics, out->arena);
    uint32_t warning_room = MOST_SHOWN; // Warnings never crowd an error out.
    for (uint32_t i = 0; i < sorted.count && warning_room > 0; i++)
        warning_room -= sorted.items[i]->is_error;
    uint32_t shown = 0;
    for (uint32_t i = 0; i < sorted.count && shown < MOST_SHOWN; i++) {
        if (!sorted.items[i]->is_error && warning_room == 0)
            continue;
        warning_room -= !sorted.items[i]->is_error;
        if (shown++ > 0)
            buffer_char(out, '\n');
        write_diagnostic((Renderer){out, sources, colour, 0}, sorted.items[i]);
    }
    if (shown < sorted.count)
        buffer_format(out, "\n%u more not shown; '--diagnostics-format=json' lists all\n", sorted.count - shown);
}
