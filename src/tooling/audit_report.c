// The two forms of an audit. Both give the findings in source order, and then the share of lines that is unsafe.
#include "diagnostics/display.h"
#include "diagnostics/render.h"
#include "support/json.h"
#include "tooling/audit.h"

enum { PERCENT = 100 };

static const char *const KIND_TEXTS[] = {
#define X(name, text) text,
    AUDIT_KINDS(X)
#undef X
};

static AuditedFile total_of(const Audit *audit) {
    AuditedFile total = {0};
    FOR_EACH (const AuditedFile, file, audit->files) {
        total.lines += file->lines;
        total.unsafe_lines += file->unsafe_lines;
    }
    return total;
}

// To two places, rounded up: only a program without `unsafe` has 0.00.
static void write_percentage(Buffer *out, AuditedFile counts) {
    const uint64_t scaled = (uint64_t)counts.unsafe_lines * PERCENT * PERCENT;
    const unsigned hundredths = counts.lines == 0 ? 0 : (unsigned)((scaled + counts.lines - 1) / counts.lines);
    buffer_format(out, "%u.%02u", hundredths / PERCENT, hundredths % PERCENT);
}

static const char *path_of(const Audit *audit, FileId file) {
    return source_file(audit->sources, file)->path;
}

// Text.

static void show(Buffer *out, const char *before, const char *text) {
    buffer_text(out, before);
    display_write(out, text, strlen(text));
}

static void show_finding(Buffer *out, const Audit *audit, const AuditFinding *finding) {
    show(out, "", source_describe(audit->sources, finding->span.start, out->arena));
    buffer_format(out, ": %s", KIND_TEXTS[finding->kind]);
    show(out, finding->kind == AUDIT_UNSAFE_BLOCK ? " in " : " ", finding->name);
    for (uint32_t i = 0; i < finding->claims.count; i++)
        show(out, i == 0 ? ": " : " ", finding->claims.items[i]);
    if (finding->safety)
        show(out, "\n    Safety: ", finding->safety);
    buffer_char(out, '\n');
}

static void show_share(Buffer *out, const char *name, AuditedFile counts) {
    show(out, "", name);
    buffer_format(out, ": %u of %u line%s unsafe (", counts.unsafe_lines, counts.lines, counts.lines == 1 ? "" : "s");
    write_percentage(out, counts);
    buffer_text(out, "%)\n");
}

void audit_write_text(Buffer *out, const Audit *audit) {
    FOR_EACH (const AuditFinding, finding, audit->findings)
        show_finding(out, audit, finding);
    buffer_text(out, audit->findings.count == 0 ? "The program asks for no trust of its own.\n" : "\n");
    FOR_EACH (const AuditedFile, file, audit->files)
        show_share(out, path_of(audit, file->file), *file);
    if (audit->files.count > 1)
        show_share(out, "total", total_of(audit));
}

// JSON.

static void write_finding(Buffer *out, const Audit *audit, const AuditFinding *finding) {
    buffer_format(out, "{\"kind\":\"%s\",", KIND_TEXTS[finding->kind]);
    diag_write_placed_text(out, audit->sources, finding->span, "name", finding->name);
    json_text_member(out, "safety", finding->safety);
    buffer_text(out, ",\"claims\":[");
    for (uint32_t i = 0; i < finding->claims.count; i++) {
        json_separate(out);
        json_string(out, finding->claims.items[i]);
    }
    buffer_text(out, "]}");
}

static void write_share(Buffer *out, AuditedFile counts) {
    buffer_format(out, ",\"lines\":%u,\"unsafeLines\":%u,\"unsafePercent\":", counts.lines, counts.unsafe_lines);
    write_percentage(out, counts);
}

void audit_write_json(Buffer *out, const Audit *audit) {
    buffer_text(out, "{\"version\":1");
    write_share(out, total_of(audit));
    buffer_text(out, ",\"files\":[");
    for (uint32_t i = 0; i < audit->files.count; i++) {
        json_open_element(out);
        json_text_member(out, "file", path_of(audit, audit->files.items[i].file));
        write_share(out, audit->files.items[i]);
        buffer_char(out, '}');
    }
    buffer_text(out, "],\"findings\":[");
    for (uint32_t i = 0; i < audit->findings.count; i++) {
        json_separate(out);
        write_finding(out, audit, &audit->findings.items[i]);
    }
    buffer_text(out, "]}\n");
}
