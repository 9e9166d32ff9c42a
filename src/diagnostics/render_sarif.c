// One SARIF 2.1.0 log, on one line. SARIF's default unit for columns is ours, the UTF-16 code unit.
#include "diagnostics/render.h"
#include "support/json.h"

#include <ctype.h>

static void write_text(Buffer *out, const char *key, const char *text) {
    buffer_format(out, "\"%s\":{\"text\":", key);
    json_string(out, text);
    buffer_char(out, '}');
}

// In a message, `{0}` is a placeholder, so a brace that is meant is doubled (SARIF §3.11.5).
static void write_message(Buffer *out, const char *key, const char *text) {
    Buffer escaped = {.arena = out->arena};
    for (; *text; text++)
        buffer_repeat(&escaped, *text, *text == '{' || *text == '}' ? 2 : 1);
    write_text(out, key, buffer_string(&escaped));
}

// A relative path stays relative, which is what a service that shows results beside a repository needs.
static void write_artifact(Buffer *out, const SourceMap *sources, Span span) {
    const char *path = source_file(sources, source_file_at(sources, span.start))->path;
    buffer_format(out, "\"artifactLocation\":{\"uri\":\"%s", path[0] == '/' ? "file://" : "");
    for (const unsigned char *c = (const unsigned char *)path; *c; c++) {
        if (isalnum(*c) || strchr("/-._~", *c))
            buffer_char(out, (char)*c);
        else
            buffer_format(out, "%%%02X", *c);
    }
    buffer_text(out, "\"}");
}

static void write_region(Buffer *out, const SourceMap *sources, const char *key, Span span) {
    const Location start = source_locate(sources, span.start);
    const Location end = span.end > span.start ? source_locate(sources, span.end) : start;
    buffer_format(out, "\"%s\":{\"startLine\":%u,\"startColumn\":%u,\"endLine\":%u,\"endColumn\":%u}", key, start.line,
                  start.column, end.line, end.column);
}

static void write_place(Buffer *out, const SourceMap *sources, Span span) {
    buffer_text(out, "\"physicalLocation\":{");
    write_artifact(out, sources, span);
    buffer_char(out, ',');
    write_region(out, sources, "region", span);
    buffer_char(out, '}');
}

// Related locations must all differ, which their ids see to.
static void write_related(Buffer *out, const SourceMap *sources, uint32_t id, Span span, const char *message) {
    if (!message)
        return;
    json_open_element(out);
    buffer_format(out, "\"id\":%u,", id);
    write_place(out, sources, span);
    buffer_char(out, ',');
    write_message(out, "message", message);
    buffer_char(out, '}');
}

static void write_fix(Buffer *out, const SourceMap *sources, const DiagFix *fix) {
    json_open_element(out);
    write_message(out, "description", fix->title);
    buffer_text(out, ",\"artifactChanges\":[");
    FileId current = {0};
    FOR_EACH (const DiagEdit, edit, fix->edits) {
        const FileId file = source_file_at(sources, edit->span.start);
        if (!SAME(file, current)) {
            buffer_text(out, PRESENT(current) ? "]},{" : "{");
            write_artifact(out, sources, edit->span);
            buffer_text(out, ",\"replacements\":[");
        }
        current = file;
        json_open_element(out);
        write_region(out, sources, "deletedRegion", edit->span);
        buffer_char(out, ',');
        write_text(out, "insertedContent", edit->replacement);
        buffer_char(out, '}');
    }
    buffer_text(out, "]}]}");
}

static void write_result(Buffer *out, const SourceMap *sources, const Diagnostic *diagnostic) {
    json_open_element(out);
    buffer_format(out, "\"ruleId\":\"N%04d\",\"level\":\"%s\",", (int)diagnostic->code,
                  diagnostic->is_error ? "error" : "warning");
    write_message(out, "message", diagnostic->message);
    buffer_text(out, ",\"locations\":[{");
    write_place(out, sources, diagnostic->span);
    buffer_text(out, "}],\"relatedLocations\":[");
    uint32_t id = 0;
    FOR_EACH (const DiagNote, note, diagnostic->notes)
        write_related(out, sources, id++, note->span.start ? note->span : diagnostic->span, note->message);
    write_related(out, sources, id++, diagnostic->span, diagnostic->label);
    write_related(out, sources, id, diagnostic->span, diagnostic->help);
    buffer_text(out, "],\"fixes\":[");
    FOR_EACH (const DiagFix, fix, diagnostic->fixes)
        write_fix(out, sources, fix);
    buffer_text(out, "]}");
}

static void write_rules(Buffer *out, DiagnosticList list) {
    Map written = {0};
    for (uint32_t i = 0; i < list.count; i++) {
        const DiagCode code = list.items[i]->code;
        if (map_get(&written, code))
            continue;
        map_put(out->arena, &written, code, true);
        json_open_element(out);
        buffer_format(out, "\"id\":\"N%04d\",", (int)code);
        write_message(out, "shortDescription", diag_summary(code));
        buffer_char(out, '}');
    }
}

void diag_render_sarif(Buffer *out, const Diagnostics *diagnostics, const SourceMap *sources, const char *version) {
    const DiagnosticList sorted = diag_sorted(diagnostics, out->arena);
    buffer_format(out,
                  "{\"$schema\":\"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                  "sarif-schema-2.1.0.json\",\"version\":\"2.1.0\",\"runs\":[{\"tool\":{\"driver\":{"
                  "\"name\":\"ceesafec\",\"version\":\"%s\",\"rules\":[",
                  version);
    write_rules(out, sorted);
    buffer_text(out, "]}},\"columnKind\":\"utf16CodeUnits\",\"results\":[");
    for (uint32_t i = 0; i < sorted.count; i++)
        write_result(out, sources, sorted.items[i]);
    buffer_text(out, "]}]}\n");
}
