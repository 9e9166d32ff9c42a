// Diagnostics, and their fixes as code actions.
#include "tooling/lsp/server.h"

// Of the protocol's DiagnosticSeverity.
enum { SEVERITY_ERROR = 1, SEVERITY_WARNING = 2, SEVERITY_INFORMATION = 3 };

static bool can_relate(const Query *query, Span span) {
    return query->workspace->client.takes_related_information && uri_at(query, span);
}

// With all that cannot be shown at a place of its own.
static const char *full_message(const Query *query, const Diagnostic *diagnostic) {
    Buffer text = {.arena = query->arena};
    buffer_text(&text, diagnostic->message);
    if (diagnostic->label)
        buffer_format(&text, "\n%s", diagnostic->label);
    FOR_EACH (const DiagNote, note, diagnostic->notes) {
        if (!uri_at(query, note->span))
            buffer_format(&text, "\nnote: %s", note->message);
        else if (!can_relate(query, note->span))
            buffer_format(&text, "\n%s: note: %s",
                          source_describe(query->compiled.sources, note->span.start, query->arena), note->message);
    }
    if (diagnostic->help)
        buffer_format(&text, "\nhelp: %s", diagnostic->help);
    return buffer_string(&text);
}

static void write_related(Buffer *out, const Query *query, Span span, const char *message) {
    if (!can_relate(query, span))
        return;
    json_separate(out);
    json_write(out, "{'message':%s,'location':", message);
    write_location(out, query, span);
    buffer_char(out, '}');
}

// The caller adds the related information, and calls end_diagnostic.
static void begin_diagnostic(Buffer *out, const Query *query, const Diagnostic *diagnostic, Span span,
                             unsigned severity, const char *message) {
    json_separate(out);
    json_write(out, "{'range':");
    write_range(out, query, span);
    json_write(out, ",'severity':%u,'code':%s,'source':'ceesafec','message':%s", severity,
               arena_format(query->arena, "N%04d", (int)diagnostic->code), message);
    if (query->workspace->client.takes_related_information)
        json_write(out, ",'relatedInformation':[");
}

static void end_diagnostic(Buffer *out, const Query *query) {
    buffer_text(out, query->workspace->client.takes_related_information ? "]}" : "}");
}

static void write_diagnostic(Buffer *out, const Query *query, const Diagnostic *diagnostic) {
    begin_diagnostic(out, query, diagnostic, diagnostic->span, diagnostic->is_error ? SEVERITY_ERROR : SEVERITY_WARNING,
                     full_message(query, diagnostic));
    FOR_EACH (const DiagNote, note, diagnostic->notes)
        write_related(out, query, note->span, note->message);
    end_diagnostic(out, query);
}

// An error elsewhere may have kept the later checks from this document, so it must not look clean.
static void write_distant_error(Buffer *out, const Query *query, const Diagnostic *diagnostic) {
    const SourceMap *sources = query->compiled.sources;
    const Location location = source_locate(sources, diagnostic->span.start);
    const char *message =
        !PRESENT(location.file)
            ? diagnostic->message
            : arena_format(query->arena, "this file may not be fully checked until %s:%u is mended: %s",
                           path_name(source_file(sources, location.file)->path), location.line, diagnostic->message);
    const uint32_t top = document_file(query)->base;
    begin_diagnostic(out, query, diagnostic, (Span){top, top},
                     uri_at(query, diagnostic->span) ? SEVERITY_INFORMATION : SEVERITY_ERROR, message);
    write_related(out, query, diagnostic->span, diagnostic->message);
    end_diagnostic(out, query);
}

// The document has been checked without its package, which explains what else is said of it.
static void write_manifest_fault(Buffer *out, const Query *query) {
    const Diagnostic *fault = query->package.diagnostics->list.items[0];
    const uint32_t top = document_file(query)->base;
    begin_diagnostic(out, query, fault, (Span){top, top}, SEVERITY_ERROR,
                     arena_format(query->arena, "this file is checked without its package: %s: %s",
                                  source_describe(query->package.manifests, fault->span.start, query->arena),
                                  fault->message));
    end_diagnostic(out, query);
}

static DiagnosticList check(Query *query) {
    compile_document(query, GOAL_CHECK, 0);
    return diag_sorted(query->compiled.diagnostics, query->arena);
}

void write_diagnostics(Buffer *out, Query *query) {
    const DiagnosticList list = check(query);
    const Diagnostic *distant = NULL;
    buffer_char(out, '[');
    if (query->package.diagnostics && query->package.diagnostics->error_count != 0)
        write_manifest_fault(out, query);
    for (uint32_t i = 0; i < list.count; i++) {
        if (is_in_document(query, list.items[i]->span))
            write_diagnostic(out, query, list.items[i]);
        else if (!distant && list.items[i]->is_error)
            distant = list.items[i];
    }
    if (distant)
        write_distant_error(out, query, distant);
    buffer_char(out, ']');
}

static void write_action(Buffer *out, const Query *query, const Diagnostic *diagnostic, const DiagFix *fix) {
    FOR_EACH (const DiagEdit, edit, fix->edits)
        if (!is_in_document(query, edit->span))
            return;
    json_separate(out);
    json_write(out, "{'title':%s,'kind':'quickfix',", fix->title);
    if (fix->applicability == REPAIR_CERTAIN && query->workspace->client.takes_preferred_actions)
        json_write(out, "'isPreferred':true,");
    json_write(out, "'diagnostics':[");
    write_diagnostic(out, query, diagnostic);
    json_write(out, "],'edit':{'changes':{%s:[", query->document->uri);
    FOR_EACH (const DiagEdit, edit, fix->edits) {
        json_separate(out);
        write_edit(out, query, edit->span, edit->replacement);
    }
    buffer_text(out, "]}}}");
}

// A kind in `only` includes those below it, and the empty kind is above all.
static bool wants_quick_fixes(const Query *query) {
    const Json *only = json_member(json_member(query->params, "context"), "only");
    FOR_EACH (const Json, kind, only->parts)
        if (json_name(kind) && (*json_name(kind) == '\0' || strcmp(json_name(kind), "quickfix") == 0))
            return true;
    return only->kind != JSON_ARRAY;
}

void write_code_actions(Buffer *out, Query *query) {
    if (!query->workspace->client.takes_actions || !wants_quick_fixes(query)) {
        buffer_text(out, "[]");
        return;
    }
    const DiagnosticList list = check(query);
    const Json *range = json_member(query->params, "range");
    const Span asked = {read_position(query, json_member(range, "start")),
                        read_position(query, json_member(range, "end"))};
    buffer_char(out, '[');
    for (uint32_t i = 0; i < list.count; i++) {
        const Diagnostic *diagnostic = list.items[i];
        if (diagnostic->span.start <= asked.end && asked.start <= diagnostic->span.end)
            FOR_EACH (const DiagFix, fix, diagnostic->fixes)
                write_action(out, query, diagnostic, fix);
    }
    buffer_char(out, ']');
}
