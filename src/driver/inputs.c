// Between the host's errors and the driver's messages.
#include "driver/inputs.h"

#include "diagnostics/render.h"
#include "driver/report.h"
#include "driver/version.h"
#include "host/folders.h"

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
    *paths = files;
    return true;
}

bool inputs_read_file(Buffer *text, const char *path) {
    const HostError error = host_read_file(text, path, SOURCE_MAX_BYTES);
    return !error || driver_fail(text->arena, "cannot read '%s': %s", path, host_error_text(error));
}

static bool read_source(SourceMap *sources, const char *path) {
    Buffer text = {.arena = sources->arena};
    if (!inputs_read_file(&text, path))
        return false;
    return PRESENT(source_add(sources, path, buffer_string(&text), text.length, ORIGIN_PROGRAM)) ||
           driver_fail(text.arena, "cannot read '%s': the sources exceed %d MiB", path, SOURCE_MAX_BYTES >> 20);
}

bool inputs_read_sources(SourceMap *sources, const Words *paths) {
    bool are_read = true;
    FOR_EACH (const Word, path, *paths)
        are_read &= read_source(sources, *path);
    return are_read;
}

bool inputs_call_on_large_stack(Arena *arena, void (*work)(void *context), void *context) {
    const HostError error = host_call_on_large_stack(work, context);
    return !error || driver_fail(arena, "cannot reserve the compiler's stack: %s", host_error_text(error));
}

void inputs_print_diagnostics(const Diagnostics *diagnostics, const SourceMap *sources) {
    Buffer text = {.arena = diagnostics->arena};
    diag_render_text(&text, diagnostics, sources, host_wants_colour(STREAM_ERROR));
    (void)host_print(STREAM_ERROR, &text);
}

bool inputs_print_document(const Diagnostics *diagnostics, const SourceMap *sources, DiagnosticsFormat format) {
    Buffer text = {.arena = diagnostics->arena};
    if (format == FORMAT_SARIF)
        diag_render_sarif(&text, diagnostics, sources, CEESAFEC_VERSION);
    else
        diag_render_json(&text, diagnostics, sources);
    return driver_print(&text);
}

bool inputs_add_rewritten(OutputFiles *files, const SourceFile *file, const Buffer *text) {
    const size_t mark = strlen(source_mark(file));
    if (text->length == mark + file->length &&
        (file->length == 0 || memcmp(text->bytes + mark, file->text, file->length) == 0))
        return false;
    VEC_PUSH(text->arena, files,
             (OutputFile){.path = file->path, .bytes = text->bytes, .length = text->length, .keeps_mode = true});
    return true;
}

bool inputs_write_files(Arena *arena, const OutputFiles *files) {
    const HeldInterrupts held = host_hold_interrupts();
    const char *path = NULL;
    const HostError error = host_write_files(arena, files, &path);
    host_release_interrupts(&held);
    return !error || driver_fail(arena, "cannot write '%s': %s", path, host_error_text(error));
}
