#include "driver/output/generated.h"

#include "driver/embedded.h"
#include "driver/kernels/headers.h"
#include "driver/kernels/kernel.h"
#include "driver/output/outputs.h"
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

// A kernel or the host may have its own version of the part NAME, in the folder NAME-KERNEL or NAME-hosted.
static void add_runtime_part(Generated *generated, const Options *options, const char *name) {
    const bool is_hosted = options_runtime_profile(options) == PROFILE_HOSTED;
    const char *environment = options->kernel ? options->kernel->name : is_hosted ? "hosted" : NULL;
    const uint32_t units_before = generated->units.count;
    if (environment)
        add_embedded(generated, arena_format(generated->arena, "runtime/%s-%s/", name, environment));
    if (generated->units.count == units_before)
        add_embedded(generated, arena_format(generated->arena, "runtime/%s/", name));
    INVARIANT(generated->units.count > units_before);
}

// Adds each folder of runtime/ that defines a function which the program reaches, as the library's `@runtime` says.
static void add_reached_runtime(Generated *generated, const Compilation *compilation) {
    const Program *program = compilation->program;
    Map added = {0};
    FOR_EACH (const Instance, instance, compilation->instances.list) {
        if (!PRESENT(instance->callee.function))
            continue;
        const Symbol folder = program_function(program, instance->callee.function)->library.runtime;
        if (!PRESENT(folder) || map_get(&added, folder.index))
            continue;
        map_put(generated->arena, &added, folder.index, true);
        add_runtime_part(generated, compilation->options, program_text(program, folder));
        generated->uses_threads |=
            symbol_is(program->interner, folder, "threads") || symbol_is(program->interner, folder, "dns");
        generated->uses_math |= symbol_is(program->interner, folder, "math");
    }
}

const char *generated_header_name(Arena *arena, const Program *program, const Header *header) {
    const char *path = program_text(program, header->path);
    return *path == '<' ? arena_text(arena, path + 1, strcspn(path + 1, ">")) : path;
}

// Under the name of a `@header`, it would be included in that one's place, even if it did not replace it.
static bool add_exports_header(Generated *generated, const Compilation *compilation) {
    Arena *arena = generated->arena;
    const Options *options = compilation->options;
    const char *name = options->exports_header ? options->exports_header : DEFAULT_EXPORTS_HEADER;
    if (outputs_have(&generated->units, name) || outputs_have(&generated->headers, name))
        return driver_fail(arena, "the exports header cannot be '%s': another generated file is", name);
    FOR_EACH (const Header, header, compilation->program->headers)
        if (strcmp(generated_header_name(arena, compilation->program, header), name) == 0)
            return driver_fail(arena,
                               "%s: '@header' reads '%s', so the exports header needs another name; choose one with "
                               "'--exports-header'",
                               source_describe(&compilation->sources, header->span.start, arena), name);
    outputs_add(arena, &generated->headers, name, &compilation->exports_header);
    VEC_LAST(&generated->headers).is_shared = true;
    return true;
}

static void add_kernel_files(Generated *generated, const Compilation *compilation) {
    const Options *options = compilation->options;
    const Kernel *kernel = options->kernel;
    if (options->kernel_model) {
        add_embedded(generated, kernel->headers.bundled);
        add_embedded(generated, kernel->model.runtime);
    }
    if (kernel->runtime)
        add_embedded(generated, kernel->runtime);
    if (options->module)
        kernel->add_module_files(generated->arena, options, compilation->module_description, &generated->units);
}

bool generated_gather(Generated *generated, const Compilation *compilation) {
    const Options *options = compilation->options;
    *generated = (Generated){.arena = compilation->arena};
    outputs_add(generated->arena, &generated->units, "main.c", &compilation->unit);
    FOR_EACH (const CPart, part, compilation->parts)
        outputs_add(generated->arena, &generated->units, part->name, &part->text);
    add_embedded_as(generated, "include/ceesafe/", "ceesafe");
    add_embedded(generated, "runtime/core/");
    if (options_runtime_profile(options) == PROFILE_HOSTED)
        add_embedded(generated, "runtime/hosted/");
    else if (PRESENT(compilation->program->hooks[HOOK_PANIC])) // No C is around it, so there may be no C library.
        add_embedded(generated, "runtime/memory/");
    add_reached_runtime(generated, compilation);
    if (options->kernel)
        add_kernel_files(generated, compilation);
    return compilation->exports_header.length == 0 || add_exports_header(generated, compilation);
}

Generated generated_fallback_headers(Arena *arena, const Options *options) {
    Generated fallback = {.arena = arena};
    if (kernel_headers_are_fallback(options))
        add_embedded_as(&fallback, options->kernel->headers.bundled, options->kernel->name);
    return fallback;
}

OutputFiles generated_files(const Generated *generated) {
    OutputFiles files = {0};
    FOR_EACH (const OutputFile, file, generated->headers)
        VEC_PUSH(generated->arena, &files, *file);
    FOR_EACH (const OutputFile, file, generated->units)
        VEC_PUSH(generated->arena, &files, *file);
    return files;
}

OutputFiles generated_in(const Generated *generated, const char *folder) {
    const OutputFiles files = generated_files(generated);
    FOR_EACH (OutputFile, file, files)
        file->path = path_join(generated->arena, folder, file->path);
    return files;
}
