#include "driver/generated.h"

#include "driver/cosmo_module.h"
#include "driver/embedded.h"
#include "driver/kbuild.h"
#include "driver/kernel_headers.h"
#include "driver/outputs.h"
#include "driver/report.h"
#include "support/text.h"

// The files below `folder` go below `destination`, if there is one.
static void add_embedded_as(Generated *generated, const char *folder, const char *destination) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        const char *name = embedded_path_below(file, folder);
        if (!name)
            continue;
        if (destination)
            name = path_join(generated->arena, destination, name);
        OutputFiles *files = text_ends(name, ".c") ? &generated->units : &generated->headers;
        VEC_PUSH(generated->arena, files,
                 (OutputFile){.path = name, .bytes = file->text, .length = file->length, .is_shared = true});
    }
}

static void add_embedded(Generated *generated, const char *folder) {
    add_embedded_as(generated, folder, NULL);
}

// Whether the program reaches one of the library's extern functions whose names start so.
static bool uses_runtime(const Compilation *compilation, const char *prefix) {
    FOR_EACH (const Instance, instance, compilation->instances.list) {
        if (!PRESENT(instance->callee.function))
            continue;
        const Symbol name = program_function(compilation->program, instance->callee.function)->c_name;
        if (PRESENT(name) && text_starts(program_text(compilation->program, name), prefix))
            return true;
    }
    return false;
}

bool generated_gather(Generated *generated, const Compilation *compilation) {
    const Options *options = compilation->options;
    *generated = (Generated){.arena = compilation->arena};
    outputs_add(generated->arena, &generated->units, "main.c", &compilation->unit);
    FOR_EACH (const CPart, part, compilation->parts)
        outputs_add(generated->arena, &generated->units, part->name, &part->text);
    add_embedded_as(generated, "include/ceesafe/", "ceesafe");
    add_embedded(generated, "runtime/core/");
    if (options->profile == PROFILE_HOSTED)
        add_embedded(generated, "runtime/hosted/");
    if (uses_runtime(compilation, "ceesafe_float_"))
        add_embedded(generated, "runtime/floats/");
    if (uses_runtime(compilation, "ceesafe_host_"))
        add_embedded(generated, "runtime/io/");
    generated->uses_threads = uses_runtime(compilation, "ceesafe_thread_");
    if (generated->uses_threads)
        add_embedded(generated, "runtime/threads/");
    if (options->has_harness)
        add_embedded(generated, "runtime/test/");
    if (options->kernel_model) {
        add_embedded(generated, "include/cosmoos/");
        add_embedded(generated, "runtime/model/");
    }
    if (options->kernel == KERNEL_LINUX)
        add_embedded(generated, "runtime/linux/");
    if (options->kernel == KERNEL_LINUX && options->module)
        kbuild_add_files(generated->arena, options, &generated->units);
    if (options->kernel == KERNEL_COSMOOS && options->module) {
        Buffer unit = {.arena = generated->arena};
        cosmo_module_write_unit(&unit, options);
        outputs_add(generated->arena, &generated->units, "ceesafe_module.c", &unit);
    }
    if (compilation->exports_header.length == 0)
        return true;
    const char *name = options->exports_header ? options->exports_header : DEFAULT_EXPORTS_HEADER;
    if (outputs_have(&generated->units, name) || outputs_have(&generated->headers, name))
        return driver_fail(generated->arena, "the exports header cannot be '%s': another generated file is", name);
    outputs_add(generated->arena, &generated->headers, name, &compilation->exports_header);
    VEC_LAST(&generated->headers).is_shared = true;
    return true;
}

Generated generated_fallback_headers(Arena *arena, const Options *options) {
    Generated fallback = {.arena = arena};
    if (kernel_headers_are_fallback(options))
        add_embedded_as(&fallback, "include/cosmoos/", KERNEL_HEADERS_FOLDER);
    return fallback;
}

static void place_in(Arena *arena, OutputFiles *placed, const OutputFiles *files, const char *folder) {
    FOR_EACH (const OutputFile, file, *files) {
        VEC_PUSH(arena, placed, *file);
        VEC_LAST(placed).path = path_join(arena, folder, file->path);
    }
}

OutputFiles generated_in(const Generated *generated, const char *folder) {
    OutputFiles files = {0};
    place_in(generated->arena, &files, &generated->headers, folder);
    place_in(generated->arena, &files, &generated->units, folder);
    return files;
}
