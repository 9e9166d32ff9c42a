// The `cbind` command names a file for each header, and then writes the bindings there or compares them with it.
#include "driver/commands/cbind.h"

#include "driver/output/outputs.h"
#include "driver/report.h"
#include "driver/toolchain/toolchain.h"
#include "support/text.h"

bool cbind_check_options(const Options *options, Arena *arena) {
    const CbindOptions *cbind = &options->cbind;
    if (options->sources.count + options->c_files.count != 0)
        return driver_fail(arena, "'cbind' takes no file: write '--header' before each header");
    if (cbind->headers.count == 0)
        return driver_fail(arena, "'cbind' needs a '--header'");
    if (!options->output == !options->output_folder)
        return driver_fail(arena, "'cbind' needs either '-o' or '--out-dir'");
    if (options->output && cbind->headers.count > 1)
        return driver_fail(arena, "'-o' is for one header; several need '--out-dir'");
    if (cbind->kbuild && cbind->compile_commands)
        return driver_fail(arena, "the flags come from '--kbuild' or from '--compile-commands', not from both");
    return !cbind->flags_of || cbind->compile_commands || driver_fail(arena, "'--flags-of' needs '--compile-commands'");
}

// `sys/stat.h` gives `stat`, or `sys_stat` if another header would give that too.
static const char *stem_for(Arena *arena, const Words *headers, const Word *header) {
    const char *stem = path_stem(arena, *header);
    bool is_shared = false;
    FOR_EACH (const Word, other, *headers)
        is_shared |= other != header && strcmp(path_stem(arena, *other), stem) == 0;
    if (!is_shared)
        return stem;
    char *whole = arena_format(arena, "%.*s%s", (int)(path_name(*header) - *header), *header, stem);
    for (char *slash = strchr(whole, '/'); slash; slash = strchr(slash, '/'))
        *slash = '_';
    return whole;
}

static bool name_outputs(Arena *arena, const Options *options, Words *paths) {
    const Words *headers = &options->cbind.headers;
    FOR_EACH (const Word, header, *headers) {
        const char *name = arena_format(arena, "%s.cee", stem_for(arena, headers, header));
        const char *path = options->output ? options->output : path_join(arena, options->output_folder, name);
        FOR_EACH (const Word, earlier, *paths)
            if (strcmp(*earlier, path) == 0)
                return driver_fail(arena, "'%s' and '%s' would both be written to '%s'",
                                   headers->items[earlier - paths->items], *header, path);
        VEC_PUSH(arena, paths, path);
    }
    return true;
}

// A checkout may have added a byte-order mark, or a carriage return to each line.
static bool is_same_text(const char *saved, const char *wanted) {
    saved += text_starts(saved, "\xEF\xBB\xBF") ? 3 : 0;
    for (;; saved++, wanted++) {
        saved += text_starts(saved, "\r\n");
        if (*saved != *wanted || *saved == '\0')
            return *saved == *wanted;
    }
}

static bool is_current(const char *path, Buffer *text) {
    Buffer saved = {.arena = text->arena};
    const HostError error = host_read_file(&saved, path, SOURCE_MAX_BYTES);
    if (error)
        return driver_fail(text->arena, "cannot read '%s': %s", path, host_error_text(error));
    return is_same_text(buffer_string(&saved), buffer_string(text)) ||
           driver_fail(text->arena, "'%s' is out of date; run this command without '--check'", path);
}

static bool are_current(const Words *paths, Buffer *texts) {
    bool are_all = true;
    for (uint32_t i = 0; i < paths->count; i++)
        are_all &= is_current(paths->items[i], &texts[i]);
    return are_all;
}

static bool publish(Arena *arena, const Options *options, const Words *paths, const Buffer *texts) {
    Outputs outputs;
    outputs_init(&outputs, arena);
    outputs.are_sources = true;
    FOR_EACH (const Word, input, options->cbind.with)
        file_set_add(&outputs.inputs, *input);
    for (uint32_t i = 0; i < paths->count; i++)
        outputs_add(arena, &outputs.files, paths->items[i], &texts[i]);
    return outputs_publish(&outputs);
}

bool cbind_command(Arena *arena, const Options *options, ChildEnd *end) {
    Words paths = {0};
    if (!name_outputs(arena, options, &paths))
        return false;
    const Words cc = options->cc ? toolchain_command(&(Toolchain){.arena = arena}, options->cc) : (Words){0};
    const CbindResult result = cbind_generate(arena, &options->cbind, &cc, &options->cflags);
    if (!result.texts) {
        driver_fail(arena, "%s", result.failure);
        end->status = (int)result.status;
    } else if (options->only_checks ? !are_current(&paths, result.texts)
                                    : !publish(arena, options, &paths, result.texts)) {
        end->status = EXIT_PROGRAM_ERRORS;
    }
    return true;
}
