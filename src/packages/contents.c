#include "packages/contents.h"

#include "host/folders.h"
#include "packages/forms.h"
#include "support/sha256.h"
#include "support/text.h"

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Site site;
} Loader;

const SourceFile *contents_add_file(SourceMap *sources, Diagnostics *diagnostics, const char *path, Buffer *text,
                                    Span blame) {
    const FileId id = text->length <= TOML_MAX_BYTES
                          ? source_add(sources, path, buffer_string(text), text->length, ROOT_PACKAGE)
                          : (FileId){0};
    if (!PRESENT(id))
        diag_report(diagnostics, DIAG_BAD_TOML, blame, "cannot read '%s': it is too large", path);
    return PRESENT(id) ? source_file(sources, id) : NULL;
}

const SourceFile *contents_read_file(SourceMap *sources, Diagnostics *diagnostics, const char *path, Span blame) {
    Buffer text = {.arena = sources->arena};
    const bool is_special = host_path_kind(path) == PATH_SPECIAL; // Opening a pipe would wait.
    const HostError error = is_special ? 0 : host_read_file(&text, path, TOML_MAX_BYTES);
    if (!is_special && !error)
        return contents_add_file(sources, diagnostics, path, &text, blame);
    diag_report(diagnostics, DIAG_BAD_TOML, blame, "cannot read '%s': %s", path,
                error ? host_error_text(error) : "it is not a plain file");
    return NULL;
}

// The short spelling, unless a link makes that another place. It never starts as an option or a response file does.
static const char *shorten(const Loader *loader, const char *whole) {
    const char *normal = path_normalise(loader->arena, whole);
    if (host_path_kind(whole) != PATH_MISSING && !host_is_same_file(normal, whole))
        return host_resolve_path(loader->arena, whole);
    return strchr("-@=", *normal) ? path_join(loader->arena, ".", normal) : normal;
}

static const char *locate(const Loader *loader, const char *path) {
    return shorten(loader, *path == '/' ? path : path_join(loader->arena, loader->site.folder, path));
}

static bool stays_inside(const Loader *loader, const char *path) {
    return !loader->site.checkout || path_is_within(host_resolve_path(loader->arena, path), loader->site.checkout);
}

static bool check_inside(const Loader *loader, const char *path, Span blame) {
    if (stays_inside(loader, path))
        return true;
    diag_report(loader->diagnostics, DIAG_MISSING_DEPENDENCY, blame,
                "'%s' leads out of the checkout, which is all that a fetched package may read", path);
    return false;
}

static void find_sources(const Loader *loader, const Settings *named, bool must_exist, Words *folders, Words *files) {
    FOR_EACH (const Setting, setting, *named) {
        const char *folder = locate(loader, setting->text), *failed = NULL;
        if (!check_inside(loader, folder, setting->span))
            continue;
        VEC_PUSH(loader->arena, folders, folder);
        if (!must_exist && host_path_kind(folder) != PATH_FOLDER)
            continue;
        Words found = {0};
        const HostError error = host_find_files(loader->arena, &found, folder, ".cee", &failed);
        if (error)
            diag_report(loader->diagnostics, DIAG_BAD_MANIFEST_FIELD, setting->span, "cannot read the folder '%s': %s",
                        failed, host_error_text(error));
        FOR_EACH (const Word, path, found)
            if (check_inside(loader, *path, setting->span))
                VEC_PUSH(loader->arena, files, strcmp(folder, ".") == 0 ? shorten(loader, *path) : *path);
    }
    host_sort_paths(files);
}

// As when the sources are in `.`.
static void drop_tests_that_are_sources(WorkspaceMember *member) {
    uint32_t source = 0, kept = 0;
    FOR_EACH (const Word, test, member->tests) {
        while (source < member->sources.count && strcmp(member->sources.items[source], *test) < 0)
            source++;
        if (source == member->sources.count || strcmp(member->sources.items[source], *test) != 0)
            member->tests.items[kept++] = *test;
    }
    member->tests.count = kept;
}

static void find_files(const Loader *loader, const Manifest *manifest, WorkspaceMember *member) {
    find_sources(loader, &manifest->sources, manifest->names_sources, &member->source_folders, &member->sources);
    find_sources(loader, &manifest->tests, false, &member->test_folders, &member->tests);
    drop_tests_that_are_sources(member);
    FOR_EACH (const Setting, file, manifest->c_files) {
        const char *path = locate(loader, file->text);
        if (check_inside(loader, path, file->span))
            VEC_PUSH(loader->arena, &member->c_files, path);
    }
    // A root outside the checkout is no fault: the author's own builds may have it.
    FOR_EACH (const Setting, root, manifest->embed_roots) {
        const char *path = locate(loader, root->text);
        if (stays_inside(loader, path))
            VEC_PUSH(loader->arena, &member->embed_roots, path);
    }
}

bool contents_load(Contents *contents, SourceMap *sources, Diagnostics *diagnostics, Site site, Span blame) {
    const Loader loader = {diagnostics->arena, diagnostics, site};
    const uint32_t errors = diagnostics->error_count;
    const char *path = locate(&loader, MANIFEST_NAME);
    if (!check_inside(&loader, site.folder, blame) || !check_inside(&loader, path, blame))
        return false;
    if (host_path_kind(path) == PATH_MISSING) {
        diag_report(diagnostics, DIAG_MISSING_DEPENDENCY, blame,
                    host_path_kind(site.folder) == PATH_FOLDER ? "'%s' has no " MANIFEST_NAME
                                                               : "there is no folder '%s'",
                    site.folder);
        return false;
    }
    *contents = (Contents){0};
    const Manifest *manifest = &contents->manifest;
    const SourceFile *file = contents_read_file(sources, diagnostics, path, blame);
    if (!file || !manifest_read(&contents->manifest, file, host_system_name(), diagnostics))
        return false;
    contents->member = (WorkspaceMember){
        .name = manifest->name.text,
        .version = manifest->version.text,
        .folder = site.folder,
        .manifest_path = path,
        .kind = manifest->kind,
        .is_freestanding = manifest->is_freestanding,
        .has_no_float = manifest->has_no_float,
        .is_trusted = manifest->is_trusted,
        .panics_without_memory = manifest->panics_without_memory,
        .kernel = manifest->kernel.text,
        .kernel_span = manifest->kernel.span,
        .is_fetched = site.checkout != NULL,
    };
    find_files(&loader, manifest, &contents->member);
    return diagnostics->error_count == errors;
}

// Null after a report.
static const char *replace_variable(const Loader *loader, Setting folder) {
    if (*folder.text != '$')
        return folder.text;
    const bool has_braces = folder.text[1] == '{';
    const char *start = folder.text + 1 + has_braces;
    const char *name = arena_text(loader->arena, start, identifier_length(start));
    const char *value = host_variable(name, NULL);
    if (!value)
        diag_report(loader->diagnostics, DIAG_BAD_MANIFEST_FIELD, folder.span, "the environment variable %s is not set",
                    name);
    return value ? arena_format(loader->arena, "%s%s", value, start + strlen(name) + has_braces) : NULL;
}

// A fetched package may name a folder of the system, but only as such: by a variable or from the root.
static void find_search_folders(const Loader *loader, const Settings *named, Words *folders) {
    FOR_EACH (const Setting, setting, *named) {
        const char *text = replace_variable(loader, *setting);
        if (text && (strchr("$/", *setting->text) || check_inside(loader, locate(loader, text), setting->span)))
            VEC_PUSH(loader->arena, folders, locate(loader, text));
    }
}

bool contents_find_libraries(Contents *contents, Diagnostics *diagnostics, Site site) {
    const Loader loader = {diagnostics->arena, diagnostics, site};
    const uint32_t errors = diagnostics->error_count;
    find_search_folders(&loader, &contents->manifest.include_folders, &contents->member.include_folders);
    find_search_folders(&loader, &contents->manifest.library_folders, &contents->library_folders);
    return diagnostics->error_count == errors;
}

const char *contents_hash(Arena *arena, const char *folder, const Words *files) {
    Sha256 hash = sha256_start();
    Arena scratch = {0};
    HostError error = 0;
    for (uint32_t i = 0; i < files->count && !error; i++) {
        const char *name = path_between(&scratch, folder, files->items[i]);
        sha256_add(&hash, name, strlen(name) + 1);
        error = host_hash_file(&hash, files->items[i]);
        sha256_add(&hash, "", 1);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return error ? NULL : arena_format(arena, "sha256:%s", sha256_finish(hash, arena));
}

const char *contents_package_hash(Arena *arena, const WorkspaceMember *member) {
    Words files = {0};
    VEC_PUSH(arena, &files, member->manifest_path);
    FOR_EACH (const Word, path, member->sources)
        VEC_PUSH(arena, &files, *path);
    const char *hash = contents_hash(arena, member->folder, &files);
    return hash ? hash : "";
}
