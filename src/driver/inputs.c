// Finds and reads source files through the host layer, and turns its errors into the driver's messages.
#include "driver/inputs.h"

#include "driver/project.h"
#include "driver/report.h"
#include "host/file_set.h"
#include "host/folders.h"

void inputs_drop_repeats(Arena *arena, Words *paths) {
    FileSet seen;
    file_set_init(&seen, arena);
    Words kept = {0};
    FOR_EACH (const Word, path, *paths)
        if (file_set_add(&seen, *path))
            VEC_PUSH(arena, &kept, *path);
    *paths = kept;
}

static bool add_folder(Arena *arena, Words *files, const char *folder) {
    const uint32_t count_before = files->count;
    const char *path = NULL;
    const HostError error = host_find_files(arena, files, folder, ".cee", &path);
    if (error)
        return driver_fail(arena, "cannot read '%s': %s", path, host_error_text(error));
    return files->count != count_before || driver_fail(arena, "there is no '.cee' file in '%s'", folder);
}

bool inputs_expand_folders(Arena *arena, Words *paths) {
    Words files = {0};
    FOR_EACH (const Word, path, *paths) {
        if (host_path_kind(*path) != PATH_FOLDER)
            VEC_PUSH(arena, &files, *path);
        else if (!add_folder(arena, &files, *path))
            return false;
    }
    inputs_drop_repeats(arena, &files);
    *paths = files;
    return true;
}

bool inputs_read_file(Buffer *text, const char *path) {
    const HostError error = host_read_file(text, path, SOURCE_MAX_BYTES);
    return !error || driver_fail(text->arena, "cannot read '%s': %s", path, host_error_text(error));
}

static bool read_source(SourceMap *sources, const char *path, PackageId package) {
    Buffer text = {.arena = sources->arena};
    if (!inputs_read_file(&text, path))
        return false;
    return PRESENT(source_add(sources, path, buffer_string(&text), text.length, package)) ||
           driver_fail(text.arena, "cannot read '%s': the sources exceed %d MiB", path, SOURCE_MAX_BYTES >> 20);
}

static bool read_sources(SourceMap *sources, const Words *paths, PackageId package) {
    bool are_read = true;
    FOR_EACH (const Word, path, *paths)
        are_read &= read_source(sources, *path, package);
    return are_read;
}

bool inputs_read_dependencies(SourceMap *sources, const Project *project) {
    bool are_read = true;
    for (WorkspaceMemberId id = {project ? project->workspace.members.count : 0}; id.index > 1; id.index--)
        are_read &= read_sources(sources, &project->workspace.members.items[id.index - 1].sources,
                                 project_package_id(sources, id));
    return are_read;
}

bool inputs_read_sources(SourceMap *sources, const Options *options) {
    return inputs_read_dependencies(sources, options->project) &&
           read_sources(sources, &options->sources, ROOT_PACKAGE);
}

bool inputs_call_on_large_stack(Arena *arena, void (*work)(void *context), void *context) {
    const HostError error = host_call_on_large_stack(work, context);
    return !error || driver_fail(arena, "cannot reserve the compiler's stack: %s", host_error_text(error));
}
