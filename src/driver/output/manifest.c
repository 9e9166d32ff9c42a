// Each program has a manifest of its own, so parallel builds into one folder need no lock. After the banner:
//
//     entry app.cee                 the source that has `main`, or else the first export; only in a folder of C
//     source ring.cee               each source, likewise
//     file 1c9d44e0 unit_ring.c     each generated file but main.c, after a hash of its text
//
// Beside an object or a library, the program is whatever is built to that name. A folder of C has no such name, and a
// program's list of sources changes. There, two builds are of one program if the entry of either is a source of the
// other. So `app.cee ring.cee` and `queue.cee app.cee` are one program, and `tool.cee ring.cee` is another.
//
// A file is obsolete if this program listed it and no longer generates it. It stays if its text has changed since, or
// if another program lists that same text. `main.c` is never obsolete, so it is not listed, and its text not hashed.
#include "driver/output/manifest.h"

#include "driver/output/provenance.h"
#include "host/folders.h"
#include "support/text.h"

#define SUFFIX ".generated"

enum { HASH_DIGITS = 8 };

typedef struct {
    const char *path;
    const char *entry; // Null beside a product.
    Words sources;
    Words files; // Each is a hash, a space and a name.
} Manifest;

static const char *describe_file(Arena *arena, const char *name, const char *bytes, size_t length) {
    return arena_format(arena, "%0*x %s", HASH_DIGITS, (unsigned)hash_text(arena_text(arena, bytes, length)), name);
}

static const char *name_in(const char *description) {
    return description + HASH_DIGITS + 1;
}

// Writing.

static const char *find_entry(const Compilation *compilation) {
    const Program *program = compilation->program;
    FunctionId entry = program->main;
    for (FunctionId id = {1}; !PRESENT(entry) && id.index < program->first_closure.index; id.index++) {
        const Function *function = program_function(program, id);
        if (function->c.entry == C_ENTRY_EXPORT && program_package(program, &function->declaration)->has_c_interface)
            entry = id;
    }
    if (!PRESENT(entry))
        return compilation->options->sources.items[0];
    return source_file(&compilation->sources, program_function(program, entry)->declaration.file)->path;
}

static Manifest describe_build(const Compilation *compilation, const char *folder, const char *product,
                               const OutputFiles *files) {
    Arena *arena = compilation->arena;
    Manifest manifest = {0};
    if (!product) {
        manifest.entry = find_entry(compilation);
        manifest.sources = compilation->options->sources;
    }
    const uint32_t key = hash_text(product ? product : manifest.entry);
    manifest.path = path_join(arena, folder, arena_format(arena, ".%0*x" SUFFIX, HASH_DIGITS, (unsigned)key));
    FOR_EACH (const OutputFile, file, *files)
        if (file->bytes != compilation->unit.bytes)
            VEC_PUSH(arena, &manifest.files, describe_file(arena, file->path, file->bytes, file->length));
    return manifest;
}

static void write_line(Buffer *out, const char *key, const char *value) {
    if (value && !strpbrk(value, "\r\n"))
        buffer_format(out, "%s %s\n", key, value);
}

static void write_manifest(Buffer *out, const Manifest *manifest) {
    buffer_text(out, GENERATED_HASH_BANNER);
    write_line(out, "entry", manifest->entry);
    FOR_EACH (const Word, source, manifest->sources)
        write_line(out, "source", *source);
    FOR_EACH (const Word, file, manifest->files)
        write_line(out, "file", *file);
}

// Reading.

static bool is_description(const char *text) {
    if (strspn(text, "0123456789abcdef") != HASH_DIGITS || text[HASH_DIGITS] != ' ')
        return false;
    const char *name = name_in(text);
    return *name != '/' && !text_starts(name, "../") && !strstr(name, "/../");
}

// Null unless it is a regular file with a banner.
static char *read_generated(Buffer *text, const char *path) {
    const bool is_read = host_path_kind(path) == PATH_FILE && !host_read_file(text, path, SIZE_MAX);
    return is_read && provenance_has_banner(buffer_string(text)) ? text->bytes : NULL;
}

// One that cannot be read lists nothing.
static Manifest read_manifest(Arena *arena, const char *path) {
    Manifest manifest = {.path = path};
    char *rest = read_generated(&(Buffer){.arena = arena}, path);
    for (const char *line; rest && (line = text_take_line(&rest)) != NULL;) {
        if (text_starts(line, "entry "))
            manifest.entry = line + strlen("entry ");
        else if (text_starts(line, "source "))
            VEC_PUSH(arena, &manifest.sources, line + strlen("source "));
        else if (text_starts(line, "file ") && is_description(line + strlen("file ")))
            VEC_PUSH(arena, &manifest.files, line + strlen("file "));
    }
    return manifest;
}

// Comparing.

static bool has_source(const Manifest *manifest, const char *path) {
    FOR_EACH (const Word, source, manifest->sources)
        if (host_is_same_file(*source, path))
            return true;
    return false;
}

static bool is_same_program(const Manifest *one, const Manifest *other) {
    return strcmp(one->path, other->path) == 0 ||
           (one->entry && other->entry && (has_source(one, other->entry) || has_source(other, one->entry)));
}

static bool is_unchanged(Arena *arena, const char *path, const char *description) {
    Buffer text = {.arena = arena};
    return read_generated(&text, path) &&
           strcmp(describe_file(arena, name_in(description), text.bytes, text.length), description) == 0;
}

static bool is_in(const Interner *set, const char *text) {
    return PRESENT(interner_find(set, text, strlen(text)));
}

static void find_obsolete(Outputs *outputs, const char *folder, const Manifest *current) {
    Arena *arena = outputs->arena;
    Words paths = {0}, earlier = {0};
    Interner of_others, still_generated;
    interner_init(&of_others, arena);
    interner_init(&still_generated, arena);
    FOR_EACH (const Word, file, current->files)
        intern_text(&still_generated, name_in(*file));
    (void)host_list_folder(arena, &paths, folder); // It may be yet to be made.
    FOR_EACH (const Word, path, paths) {
        if (*path_name(*path) != '.' || !text_ends(*path, SUFFIX))
            continue;
        const Manifest manifest = read_manifest(arena, *path);
        const bool is_own = is_same_program(&manifest, current);
        FOR_EACH (const Word, file, manifest.files)
            is_own ? VEC_PUSH(arena, &earlier, *file) : (void)intern_text(&of_others, *file);
        if (is_own)
            VEC_PUSH(arena, &outputs->obsolete, (Obsolete){folder, path_name(*path)});
    }
    FOR_EACH (const Word, file, earlier)
        if (!is_in(&still_generated, name_in(*file)) && !is_in(&of_others, *file) &&
            is_unchanged(arena, path_join(arena, folder, name_in(*file)), *file))
            VEC_PUSH(arena, &outputs->obsolete, (Obsolete){folder, name_in(*file)});
}

// If so, as is usual, the manifests of the other objects in the folder need not be read.
static bool has_same_files(const Manifest *one, const Manifest *other) {
    if (one->files.count != other->files.count)
        return false;
    for (uint32_t i = 0; i < one->files.count; i++)
        if (strcmp(name_in(one->files.items[i]), name_in(other->files.items[i])) != 0)
            return false;
    return true;
}

void manifest_update(Outputs *outputs, const Compilation *compilation, const char *folder, const char *product,
                     const OutputFiles *files) {
    Arena *arena = outputs->arena;
    const Manifest current = describe_build(compilation, folder, product, files);
    const Manifest previous = read_manifest(arena, current.path);
    if (!product || (previous.files.count != 0 && !has_same_files(&previous, &current)))
        find_obsolete(outputs, folder, &current);
    Buffer text = {.arena = arena};
    write_manifest(&text, &current);
    outputs_add(arena, &outputs->files, current.path, &text);
    VEC_LAST(&outputs->files).is_shared = true;
}
