// The bundled headers have the kernel's prototypes and the model's layouts. Code for the real kernel may rely on the
// first, and is refused if it relies on the second.
#include "driver/kernels/kernel_headers.h"

#include "driver/report.h"
#include "host/files.h"

// A tree's include folders, in the order of its own build. That build generates the first.
static const char *const TREE_FOLDERS[] = {"out/cee/kernel/include", "kernel/include", "drivers/include",
                                           "boot/protocol"};

// What include/cosmoos defines under COSMO_MODEL_LAYOUTS.
static const char *const PRIVATE_TYPES[] = {
    "spinlock_t",          "struct spinlock",     "struct mutex",      "struct kobject",
    "struct kobject_type", "struct quiesce_head", "struct wait_entry", "struct waitqueue",
};

static bool check_tree(const Options *options, Arena *arena) {
    if (options->emit == EMIT_C)
        return driver_fail(arena, "'--kernel-src' is for the C compiler, which '--emit c' does not run");
    if (host_path_kind(path_join(arena, options->kernel_src, "kernel/include/kernel")) != PATH_FOLDER)
        return driver_fail(arena, "'--kernel-src' takes a CosmoOS source tree, and '%s' has no kernel/include/kernel",
                           options->kernel_src);
    return true;
}

bool kernel_headers_check_options(const Options *options, Arena *arena) {
    if (!options->kernel_model && !options->kernel_src)
        return true;
    if (options->kernel != KERNEL_COSMOOS)
        return driver_fail(arena, "'%s' needs '--kernel cosmoos'",
                           options->kernel_model ? "--kernel-model" : "--kernel-src");
    if (!options->kernel_model)
        return check_tree(options, arena);
    const char *other = options->kernel_src             ? "--kernel-src"
                        : options->module               ? "--module"
                        : options->arch != ARCH_UNNAMED ? "--arch"
                        : options->interpret            ? "--interp"
                                                        : NULL;
    return !other || driver_fail(arena, "'--kernel-model' builds C for this host, so it cannot go with '%s'", other);
}

bool kernel_headers_are_fallback(const Options *options) {
    return options->kernel == KERNEL_COSMOOS && options->emit != EMIT_C && !options->kernel_src &&
           !options->kernel_model;
}

void kernel_headers_add_flags(Arena *arena, const Options *options, const char *folder, Words *flags) {
    for (size_t i = 0; options->kernel_src && i < COUNT_OF(TREE_FOLDERS); i++)
        VEC_PUSH(arena, flags, arena_format(arena, "-I%s", path_join(arena, options->kernel_src, TREE_FOLDERS[i])));
    if (options->kernel_model)
        VEC_PUSH(arena, flags, "-pthread");
    if (!kernel_headers_are_fallback(options))
        return;
    // After the folders that the user names.
    VEC_PUSH(arena, flags, "-idirafter");
    VEC_PUSH(arena, flags, path_join(arena, folder, KERNEL_HEADERS_FOLDER));
    VEC_PUSH(arena, flags, "-DCEE_REAL_KERNEL");
}

static bool refuse_layout(const SourceMap *sources, const CLayout *layout) {
    return driver_fail(sources->arena,
                       "%s: this code depends on the layout of '%s', which only the kernel's own headers know; "
                       "name its source tree with '--kernel-src DIR', or build for this host with '--kernel-model'",
                       source_describe(sources, layout->user.start, sources->arena), layout->spelling);
}

bool kernel_headers_check_layouts(const SourceMap *sources, const Options *options, const CLayouts *layouts) {
    if (!kernel_headers_are_fallback(options))
        return true;
    FOR_EACH (const CLayout, layout, *layouts)
        for (size_t i = 0; i < COUNT_OF(PRIVATE_TYPES); i++)
            if (strcmp(layout->spelling, PRIVATE_TYPES[i]) == 0)
                return refuse_layout(sources, layout);
    return true;
}
