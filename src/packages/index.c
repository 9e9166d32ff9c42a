#include "packages/index.h"

#include "host/folders.h"
#include "packages/forms.h"
#include "packages/version.h"

static IndexEntry read_entry(Fields *fields, const char *name) {
    IndexEntry entry = {.pin = {name, fields->table->span, .kind = FROM_REGISTRY}};
    entry.pin.version = fields_required_text(fields, "version", form_version).text;
    entry.pin.repository = fields_required_text(fields, "git", form_public_repository).text;
    pin_read_contents(&entry.pin, fields);
    manifest_read_requests(fields, fields_of_kind(fields, "dependencies", TOML_TABLE), &entry.dependencies);
    FOR_EACH (const Request, request, entry.dependencies)
        if (request->kind != FROM_REGISTRY || (request->location && repository_is_relative(request->location)))
            diag_report(fields->diagnostics, fields->code, request->span,
                        "a published package depends only on versions, from an index with a URL or an absolute path");
    entry.is_yanked = fields_flag(fields, "yanked", false);
    fields_finish(fields);
    return entry;
}

bool index_read(IndexEntries *entries, const char *name, const SourceFile *file, Diagnostics *diagnostics) {
    const uint32_t errors = diagnostics->error_count;
    Fields document = {diagnostics, DIAG_BAD_VERSION, .table = toml_parse(file, diagnostics)};
    if (!document.table)
        return false;
    const TomlTables tables = fields_repeated(&document, "version");
    Interner versions;
    interner_init(&versions, diagnostics->arena);
    for (uint32_t i = 0; i < tables.count; i++) {
        Fields fields = fields_within(&document, tables.items[i]);
        const IndexEntry entry = read_entry(&fields, name);
        const uint32_t known = versions.texts.count;
        if (entry.pin.version && intern_text(&versions, entry.pin.version).index < known)
            diag_report(diagnostics, DIAG_BAD_VERSION, entry.pin.span, "version %s is listed twice", entry.pin.version);
        VEC_PUSH(diagnostics->arena, entries, entry);
    }
    fields_finish(&document);
    return diagnostics->error_count == errors;
}

// The value of an entry's `dependencies`, sorted by name. Only what a registry dependency has is written.
static const char *dependencies_text(Arena *arena, const Requests *requests) {
    Words lines = {0};
    FOR_EACH (const Request, request, *requests) {
        Buffer line = {.arena = arena};
        buffer_format(&line, "%s = %s", request->name, request->location ? "{ version = " : "");
        toml_write_string(&line, request->requirement ? request->requirement : "");
        if (request->location) {
            buffer_text(&line, ", index = ");
            toml_write_string(&line, request->location);
            buffer_text(&line, " }");
        }
        VEC_PUSH(arena, &lines, buffer_string(&line));
    }
    host_sort_paths(&lines);
    Buffer out = {.arena = arena};
    for (uint32_t i = 0; i < lines.count; i++)
        buffer_format(&out, "%s %s", i == 0 ? "" : ",", lines.items[i]);
    return arena_format(arena, "{%s%s}", buffer_string(&out), lines.count != 0 ? " " : "");
}

void index_write_entry(Buffer *out, const IndexEntry *entry) {
    buffer_text(out, "[[version]]\n");
    toml_write_field(out, "version", entry->pin.version);
    toml_write_field(out, "git", entry->pin.repository);
    pin_write_contents(out, &entry->pin);
    buffer_format(out, "dependencies = %s\n", dependencies_text(out->arena, &entry->dependencies));
}

bool index_check_identity(const Pin *pin, const Manifest *manifest, Diagnostics *diagnostics) {
    const char *version = manifest->version.text ? manifest->version.text : "without a version";
    if (strcmp(manifest->name.text, pin->name) != 0 || strcmp(version, pin->version) != 0)
        diag_report(diagnostics, DIAG_BAD_VERSION, pin->span, "the commit of %s %s holds %s %s", pin->name,
                    pin->version, manifest->name.text, version);
    else if (manifest->kind == PACKAGE_EXECUTABLE)
        diag_report(diagnostics, DIAG_BAD_VERSION, pin->span, "%s %s is not a library", pin->name, pin->version);
    else
        return true;
    return false;
}

bool index_check_dependencies(const IndexEntry *entry, const Manifest *manifest, Diagnostics *diagnostics) {
    const char *stated = dependencies_text(diagnostics->arena, &entry->dependencies);
    if (strcmp(stated, dependencies_text(diagnostics->arena, &manifest->dependencies)) == 0)
        return true;
    diag_note(diag_report(diagnostics, DIAG_BAD_VERSION, entry->pin.span,
                          "the manifest of %s %s has other dependencies than this entry", entry->pin.name,
                          entry->pin.version),
              manifest->dependencies.count != 0 ? manifest->dependencies.items[0].span : manifest->header,
              "this is the manifest");
    return false;
}
