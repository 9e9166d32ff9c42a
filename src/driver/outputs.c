#include "driver/outputs.h"

#include "driver/report.h"
#include "host/process.h"

void outputs_add(Arena *arena, OutputFiles *files, const char *path, const Buffer *text) {
    VEC_PUSH(arena, files, (OutputFile){.path = path, .bytes = text->bytes, .length = text->length});
}

bool outputs_have(const OutputFiles *files, const char *path) {
    FOR_EACH (const OutputFile, file, *files)
        if (strcmp(file->path, path) == 0)
            return true;
    return false;
}

bool outputs_add_rewritten(OutputFiles *files, const SourceFile *file, const Buffer *text) {
    const size_t mark = strlen(source_mark(file));
    if (text->length == mark + file->length &&
        (file->length == 0 || memcmp(text->bytes + mark, file->text, file->length) == 0))
        return false;
    VEC_PUSH(text->arena, files,
             (OutputFile){.path = file->path, .bytes = text->bytes, .length = text->length, .keeps_mode = true});
    return true;
}

bool outputs_write_held(Arena *arena, const OutputFiles *files) {
    const char *path = NULL;
    const HostError error = host_write_files(arena, files, &path);
    return !error || driver_fail(arena, "cannot write '%s': %s", path, host_error_text(error));
}

bool outputs_write(Arena *arena, const OutputFiles *files) {
    const HeldInterrupts held = host_hold_interrupts();
    const bool are_written = outputs_write_held(arena, files);
    host_release_interrupts(&held);
    return are_written;
}
