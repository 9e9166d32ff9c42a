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

typedef struct {
    const Package *package;
    AuditedFile counts;
    uint32_t finding_count;
} AuditedPackage;
typedef VEC(AuditedPackage) AuditedPackages;

// None for loose files. A package's files follow each other, and so do its findings.
static AuditedPackages packages_of(const Audit *audit, Arena *arena) {
    AuditedPackages packages = {0};
    uint32_t finding = 0;
    FOR_EACH (const AuditedFile, file, audit->files) {
        const Package *package = source_package(audit->sources, file->file);
        if (!package->has_manifest)
            continue;
        if (packages.count == 0 || VEC_LAST(&packages).package != package)
            VEC_PUSH(arena, &packages, (AuditedPackage){.package = package});
        AuditedPackage *sum = &VEC_LAST(&packages);
        sum->counts.lines += file->lines;
        sum->counts.unsafe_lines += file->unsafe_lines;
        for (; finding < audit->findings.count &&
               source_package_at(audit->sources, audit->findings.items[finding].span.start) == package;
             finding++)
            sum->finding_count++;
    }
    return packages;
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
    const AuditedPackages packages = packages_of(audit, out->arena);
    FOR_EACH (const AuditedPackage, sum, packages)
        show_share(out,
                   arena_format(out->arena, "package %s (%s%u finding%s)", sum->package->name,
                                sum->package->may_claim_thread_safety ? "trusted, " : "", sum->finding_count,
                                sum->finding_count == 1 ? "" : "s"),
                   sum->counts);
    if (audit->files.count > 1)
        show_share(out, "total", total_of(audit));
}

// JSON.

static void write_package_name(Buffer *out, const Package *package) {
    if (package->has_manifest)
        json_text_member(out, "package", package->name);
}

static void write_finding(Buffer *out, const Audit *audit, const AuditFinding *finding) {
    buffer_format(out, "{\"kind\":\"%s\",", KIND_TEXTS[finding->kind]);
    diag_write_placed_text(out, audit->sources, finding->span, "name", finding->name);
    write_package_name(out, source_package_at(audit->sources, finding->span.start));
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
        write_package_name(out, source_package(audit->sources, audit->files.items[i].file));
        write_share(out, audit->files.items[i]);
        buffer_char(out, '}');
    }
    const AuditedPackages packages = packages_of(audit, out->arena);
    if (packages.count != 0)
        buffer_text(out, "],\"packages\":[");
    FOR_EACH (const AuditedPackage, sum, packages) {
        json_open_element(out);
        json_text_member(out, "name", sum->package->name);
        buffer_format(out, ",\"trusted\":%s,\"findings\":%u", sum->package->may_claim_thread_safety ? "true" : "false",
                      sum->finding_count);
        write_share(out, sum->counts);
        buffer_char(out, '}');
    }
    buffer_text(out, "],\"findings\":[");
    for (uint32_t i = 0; i < audit->findings.count; i++) {
        json_separate(out);
        write_finding(out, audit, &audit->findings.items[i]);
    }
    buffer_text(out, "]}\n");
}
