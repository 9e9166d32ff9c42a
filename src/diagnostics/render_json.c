// Writes diagnostics in the JSON format of spec/diagnostics.md, on one line. That format has no labels, no help and no
// notes without a location, so each of those becomes a note at the diagnostic's own location.
#include "diagnostics/render.h"
#include "support/json.h"

static void write_position(Buffer *out, const char *key, Location location) {
    buffer_format(out, ",\"%s\":{\"line\":%u,\"column\":%u}", key, location.line, location.column);
}

void diag_write_placed_text(Buffer *out, const SourceMap *sources, Span span, const char *key, const char *text) {
    const Location start = source_locate(sources, span.start);
    buffer_text(out, "\"file\":");
    json_string(out, source_file(sources, start.file)->path);
    write_position(out, "start", start);
    write_position(out, "end", span.end > span.start ? source_locate(sources, span.end) : start);
    json_text_member(out, key, text);
}

static void write_note(Buffer *out, const SourceMap *sources, Span span, const char *message) {
    if (!message)
        return;
    json_open_element(out);
    diag_write_placed_text(out, sources, span, "message", message);
    buffer_char(out, '}');
}

static void write_fix(Buffer *out, const SourceMap *sources, const DiagFix *fix) {
    json_open_element(out);
    json_text_member(out, "title", fix->title);
    buffer_text(out, ",\"edits\":[");
    FOR_EACH (const DiagEdit, edit, fix->edits) {
        json_open_element(out);
        diag_write_placed_text(out, sources, edit->span, "newText", edit->replacement);
        buffer_char(out, '}');
    }
    buffer_text(out, "]}");
}

// A program may apply all of `fixes` unseen, so guesses have a list of their own.
static void write_fixes(Buffer *out, const SourceMap *sources, const Diagnostic *diagnostic, Applicability wanted) {
    buffer_format(out, ",\"%s\":[", wanted == REPAIR_CERTAIN ? "fixes" : "guesses");
    FOR_EACH (const DiagFix, fix, diagnostic->fixes)
        if (fix->applicability == wanted)
            write_fix(out, sources, fix);
    buffer_char(out, ']');
}

static void write_diagnostic(Buffer *out, const SourceMap *sources, const Diagnostic *diagnostic) {
    json_open_element(out);
    buffer_format(out, "\"code\":\"N%04d\",\"severity\":\"%s\",", (int)diagnostic->code,
                  diagnostic->is_error ? "error" : "warning");
    diag_write_placed_text(out, sources, diagnostic->span, "message", diagnostic->message);
    const Package *package = source_package_at(sources, diagnostic->span.start);
    if (package->has_manifest)
        json_text_member(out, "package", package->name);
    json_text_member(out, "summary", diag_summary(diagnostic->code));
    buffer_text(out, ",\"notes\":[");
    FOR_EACH (const DiagNote, note, diagnostic->notes)
        write_note(out, sources, note->span.start ? note->span : diagnostic->span, note->message);
    write_note(out, sources, diagnostic->span, diagnostic->label);
    write_note(out, sources, diagnostic->span, diagnostic->help);
    buffer_char(out, ']');
    write_fixes(out, sources, diagnostic, REPAIR_CERTAIN);
    write_fixes(out, sources, diagnostic, REPAIR_GUESS);
    buffer_char(out, '}');
}

void diag_render_json(Buffer *out, const Diagnostics *diagnostics, const SourceMap *sources) {
    const DiagnosticList sorted = diag_sorted(diagnostics, out->arena);
    uint32_t errors = 0;
    for (uint32_t i = 0; i < sorted.count; i++)
        errors += sorted.items[i]->is_error;
    buffer_format(out, "{\"version\":1,\"errors\":%u,\"warnings\":%u,\"diagnostics\":[", errors, sorted.count - errors);
    for (uint32_t i = 0; i < sorted.count; i++)
        write_diagnostic(out, sources, sorted.items[i]);
    buffer_text(out, "]}\n");
}
