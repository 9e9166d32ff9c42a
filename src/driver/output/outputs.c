#include "driver/output/outputs.h"

#include "driver/output/provenance.h"
#include "driver/report.h"
#include "host/process.h"
#include "support/text.h"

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

bool outputs_overwrite(Arena *arena, const OutputFiles *files) {
    const HeldInterrupts held = host_hold_interrupts();
    const char *path = NULL;
    const HostError error = host_write_files(arena, files, &path);
    host_release_interrupts(&held);
    return !error || driver_fail(arena, "cannot write '%s': %s", path, host_error_text(error));
}

void outputs_init(Outputs *outputs, Arena *arena) {
    *outputs = (Outputs){.arena = arena};
    file_set_init(&outputs->inputs, arena);
}

// `places` has the resolved paths of the files before this one. A device or a pipe holds nothing to lose.
static bool may_write(const Outputs *outputs, const OutputFile *file, Interner *places) {
    Arena *arena = outputs->arena;
    const char *place = host_resolve_path(arena, file->path);
    const PathKind kind = host_path_kind(place);
    if (kind == PATH_SPECIAL)
        return true;
    if (file_set_has(&outputs->inputs, place))
        return driver_fail(arena, "cannot write '%s': it is one of the input files", file->path);
    if (text_ends(place, ".cee") && !outputs->are_sources)
        return driver_fail(arena, "cannot write '%s': only a CeeSafe source has a name that ends in '.cee'",
                           file->path);
    const uint32_t count_before = places->texts.count;
    if (intern_text(places, place).index < count_before)
        return driver_fail(arena, "cannot write '%s': another output goes there", file->path);
    bool is_output = true;
    const HostError error = kind == PATH_FILE ? provenance_check(arena, place, file, &is_output) : 0;
    if (error)
        return driver_fail(arena, "cannot write '%s': the file that is there cannot be examined: %s", file->path,
                           host_error_text(error));
    return is_output ||
           driver_fail(arena, "cannot write '%s': ceesafec did not generate it; remove it, or choose another output",
                       file->path);
}

static bool remove_obsolete(const Outputs *outputs, const Interner *places) {
    Arena *arena = outputs->arena;
    FOR_EACH (const Obsolete, file, outputs->obsolete) {
        const char *path = path_join(arena, file->folder, file->name);
        const char *place = host_resolve_path(arena, path);
        if (PRESENT(interner_find(places, place, strlen(place))) || file_set_has(&outputs->inputs, place))
            continue;
        const HostError error = host_remove_below(arena, file->folder, file->name);
        if (error)
            return driver_fail(arena, "cannot remove '%s', which is no longer generated: %s", path,
                               host_error_text(error));
    }
    return true;
}

bool outputs_publish(const Outputs *outputs) {
    Interner places;
    interner_init(&places, outputs->arena);
    FOR_EACH (const OutputFile, file, outputs->files)
        if (!may_write(outputs, file, &places))
            return false;
    return outputs_overwrite(outputs->arena, &outputs->files) && remove_obsolete(outputs, &places);
}
