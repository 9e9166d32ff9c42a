#include "packages/manifest.h"

#include "packages/forms.h"
#include "packages/version.h"
#include "support/text.h"

// Versions and requirements have a code of their own.
static Setting check_version_text(const Fields *fields, Setting setting, Form *form) {
    const Fields own = {fields->diagnostics, DIAG_BAD_VERSION, .table = fields->table};
    return setting.text ? fields_check_text(&own, setting, form) : setting;
}

// Dependencies.

const char *manifest_read_dir(Fields *fields) {
    const char *dir = fields_text(fields, "dir", form_checkout_folder).text;
    dir = dir ? path_normalise(fields->diagnostics->arena, dir) : ".";
    return strcmp(dir, ".") == 0 ? NULL : dir;
}

static void read_reference(Fields *fields, const char *key, ReferenceKind kind, Reference *reference) {
    const Setting name = fields_text(fields, key, kind == REFERENCE_COMMIT ? form_revision : form_reference);
    if (name.text && reference->kind != REFERENCE_DEFAULT)
        diag_report(fields->diagnostics, fields->code, name.span, "give only one of 'rev', 'tag' and 'branch'");
    else if (name.text)
        *reference = (Reference){kind, name.text};
}

static void read_source(Fields *fields, Request *request) {
    const bool has_path = fields_find(fields, "path"), has_git = fields_find(fields, "git");
    const bool has_version = fields_find(fields, "version");
    if (has_path + has_git + has_version != 1) {
        diag_report(fields->diagnostics, fields->code, fields->table->span,
                    "'%s' needs exactly one of 'path', 'git' and 'version'", request->name);
        return;
    }
    if (has_path) {
        request->kind = FROM_PATH;
        request->location = fields_text(fields, "path", form_path).text;
    } else if (has_git) {
        request->kind = FROM_GIT;
        request->location = fields_text(fields, "git", form_repository).text;
        read_reference(fields, "rev", REFERENCE_COMMIT, &request->reference);
        read_reference(fields, "tag", REFERENCE_TAG, &request->reference);
        read_reference(fields, "branch", REFERENCE_BRANCH, &request->reference);
        request->dir = manifest_read_dir(fields);
    } else {
        request->location = fields_text(fields, "index", form_repository).text;
        request->requirement = check_version_text(fields, fields_text(fields, "version", NULL), form_requirement).text;
    }
    fields_finish(fields);
}

static void read_requests(const Fields *outer, const Toml *table, DiagCode repeat_code, Requests *requests) {
    if (!table)
        return;
    const Fields all = fields_within(outer, table);
    fields_refuse_repeats(&all, repeat_code);
    FOR_EACH (const Toml, line, table->parts) {
        Request request = {line->key, span_join(line->key_span, line->span), FROM_REGISTRY, .reference.name = ""};
        Fields fields = fields_within(outer, line);
        fields_check_text(outer, (Setting){line->key, line->key_span}, form_package_name);
        if (line->kind == TOML_STRING)
            request.requirement = check_version_text(outer, (Setting){line->text, line->span}, form_requirement).text;
        else if (fields_check_kind(outer, line, TOML_TABLE))
            read_source(&fields, &request);
        VEC_PUSH(outer->diagnostics->arena, requests, request);
    }
}

void manifest_read_requests(const Fields *outer, const Toml *table, Requests *requests) {
    read_requests(outer, table, DIAG_BAD_TOML, requests);
}

static void read_patches(Manifest *manifest, Fields *document) {
    read_requests(document, fields_of_kind(document, "patch", TOML_TABLE), DIAG_BAD_MANIFEST_FIELD, &manifest->patches);
    FOR_EACH (const Request, patch, manifest->patches)
        if (patch->requirement)
            diag_report(document->diagnostics, DIAG_BAD_MANIFEST_FIELD, patch->span,
                        "a patch gives a 'path' or a 'git' source, not a version");
}

// System libraries.

static void read_libraries(Manifest *manifest, Fields *fields) {
    fields_append_list(fields, "links", form_library, &manifest->links);
    fields_append_list(fields, "lib-dirs", form_search_folder, &manifest->library_folders);
    fields_append_list(fields, "include-dirs", form_search_folder, &manifest->include_folders);
}

static void read_targets(Manifest *manifest, Fields *document, const char *system) {
    static const char *const systems[] = {"linux", "macos", "windows", "freebsd", "ios", "android"};
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        const char *key = arena_format(document->diagnostics->arena, "target.%s", systems[i]);
        Fields fields = fields_within(document, fields_of_kind(document, key, TOML_TABLE));
        if (!fields.table)
            continue;
        Manifest unused = {0};
        Manifest *into = strcmp(systems[i], system) == 0 ? manifest : &unused;
        read_libraries(into, &fields);
        if (text_matches(systems[i], "macos ios"))
            fields_append_list(&fields, "frameworks", form_library, &into->frameworks);
        fields_finish(&fields);
    }
}

// The package.

// Looked at before the rest, since a newer manifest may have fields that this compiler does not know.
static bool check_level(Fields *fields) {
    const Setting needed = fields_text(fields, "ceesafec", form_requirement);
    if (!needed.text || requirement_allows(requirement_of(needed.text), version_of(LANGUAGE_LEVEL)))
        return true;
    diag_report(fields->diagnostics, DIAG_BAD_MANIFEST_FIELD, needed.span,
                "this package needs ceesafec %s; this compiler has the language of ceesafec " LANGUAGE_LEVEL,
                needed.text);
    return false;
}

// `windowed` and `polls` change nothing on the systems and in the library that this compiler has.
static void check_hosted_flag(Fields *fields, const char *key, bool is_allowed, const char *allowed) {
    const Toml *flag = fields_of_kind(fields, key, TOML_BOOLEAN);
    if (flag && flag->is_true && !is_allowed)
        diag_report(fields->diagnostics, DIAG_BAD_MANIFEST_FIELD, flag->span, "'%s' is for %s", key, allowed);
}

static void read_profile(Manifest *manifest, Fields *fields) {
    static const char *const kinds[] = {
        [PACKAGE_EXECUTABLE] = "executable", [PACKAGE_LIBRARY] = "library", [PACKAGE_OBJECT] = "object", NULL};
    static const char *const profiles[] = {"hosted", "freestanding", NULL};
    static const char *const failures[] = {"result", "panic", NULL};
    const Toml *kind = fields_find(fields, "kind");
    manifest->kind_span = kind ? kind->span : manifest->header;
    manifest->kind = (PackageKind)fields_choice(fields, "kind", kinds);
    manifest->is_freestanding = fields_choice(fields, "profile", profiles) != 0;
    manifest->has_no_float = !fields_flag(fields, "float", true);
    manifest->is_trusted = fields_flag(fields, "trusted", false);
    manifest->panics_without_memory = fields_choice(fields, "out-of-memory", failures) != 0;
    manifest->kernel = fields_text(fields, "kernel", NULL);
    if (manifest->kernel.text && !manifest->is_freestanding)
        diag_report(fields->diagnostics, DIAG_BAD_MANIFEST_FIELD, manifest->kernel.span,
                    "'kernel' needs 'profile = \"freestanding\"'");
    check_hosted_flag(fields, "windowed", !manifest->is_freestanding && manifest->kind == PACKAGE_EXECUTABLE,
                      "a hosted executable");
    check_hosted_flag(fields, "polls", !manifest->is_freestanding, "the hosted profile");
}

// Gives whether the manifest names them.
static bool read_folders(Fields *fields, const char *key, const char *fallback, Settings *folders) {
    const bool is_named = fields_find(fields, key);
    if (!is_named)
        VEC_PUSH(fields->diagnostics->arena, folders, (Setting){fallback, fields->table->span});
    fields_append_list(fields, key, form_path, folders);
    return is_named;
}

static void read_package(Manifest *manifest, Fields *fields) {
    manifest->header = fields->table->span;
    manifest->name = fields_required_text(fields, "name", form_package_name);
    manifest->version = check_version_text(fields, fields_text(fields, "version", NULL), form_version);
    read_profile(manifest, fields);
    manifest->names_sources = read_folders(fields, "sources", "src", &manifest->sources);
    read_folders(fields, "tests", "tests", &manifest->tests);
    fields_append_list(fields, "c", form_path, &manifest->c_files);
    read_libraries(manifest, fields);
    fields_finish(fields);
}

static void read_embed(Manifest *manifest, Fields *document) {
    Fields fields = fields_within(document, fields_of_kind(document, "embed", TOML_TABLE));
    if (!fields.table)
        return;
    fields_append_list(&fields, "roots", form_portable_path, &manifest->embed_roots);
    fields_finish(&fields);
}

bool manifest_read(Manifest *manifest, const SourceFile *file, const char *system, Diagnostics *diagnostics) {
    const uint32_t errors = diagnostics->error_count;
    Fields document = {diagnostics, DIAG_BAD_MANIFEST_FIELD, .table = toml_parse(file, diagnostics)};
    if (!document.table)
        return false;
    *manifest = (Manifest){.start = document.table->span};
    Fields package = fields_within(&document, fields_of_kind(&document, "package", TOML_TABLE));
    if (package.table && !check_level(&package))
        return false;
    if (package.table)
        read_package(manifest, &package);
    else if (diagnostics->error_count == errors)
        diag_report(diagnostics, DIAG_BAD_MANIFEST_FIELD, manifest->start, "this manifest has no '[package]' table");
    read_targets(manifest, &document, system);
    read_embed(manifest, &document);
    manifest_read_requests(&document, fields_of_kind(&document, "dependencies", TOML_TABLE), &manifest->dependencies);
    read_patches(manifest, &document);
    fields_finish(&document);
    return diagnostics->error_count == errors;
}
