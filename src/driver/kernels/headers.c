// The bundled headers have the real kernel's prototypes, but the struct layouts of the host model. Code for the real
// kernel may rely on the prototypes, and is refused if it relies on a layout.
#include "driver/kernels/headers.h"

#include "driver/kernels/kernel.h"
#include "driver/report.h"
#include "host/files.h"

static bool check_tree(const Options *options, Arena *arena) {
    if (options->emit == EMIT_C)
        return driver_fail(arena, "'--kernel-src' is for the C compiler, which '--emit c' does not run");
    const Kernel *kernel = options->kernel;
    if (host_path_kind(path_join(arena, options->kernel_src, kernel->headers.tree_landmark)) != PATH_FOLDER)
        return driver_fail(arena, "'--kernel-src' takes a %s source tree, and '%s' has no %s", kernel->title,
                           options->kernel_src, kernel->headers.tree_landmark);
    return true;
}

bool kernel_headers_check_options(const Options *options, Arena *arena) {
    if (!options->kernel_model)
        return !options->kernel_src || check_tree(options, arena);
    const char *other = options->kernel_src             ? "--kernel-src"
                        : options->module               ? "--module"
                        : options->arch != ARCH_UNNAMED ? "--arch"
                        : options->interpret            ? "--interp"
                                                        : NULL;
    return !other || driver_fail(arena, "'--kernel-model' builds C for this host, so it cannot go with '%s'", other);
}

bool kernel_headers_are_fallback(const Options *options) {
    return kernel_has(options->kernel, KERNEL_HEADERS) && options->emit != EMIT_C && !options->kernel_src &&
           !options->kernel_model;
}

void kernel_headers_add_flags(Arena *arena, const Options *options, const char *folder, Words *flags) {
    if (options->kernel_src)
        for (const char *const *below = options->kernel->headers.tree_folders; *below; below++)
            VEC_PUSH(arena, flags, arena_format(arena, "-I%s", path_join(arena, options->kernel_src, *below)));
    if (options->kernel_model)
        VEC_PUSH(arena, flags, "-pthread");
    if (!kernel_headers_are_fallback(options))
        return;
    // After the folders that the user names.
    VEC_PUSH(arena, flags, "-idirafter");
    VEC_PUSH(arena, flags, path_join(arena, folder, options->kernel->name));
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
        for (const char *const *type = options->kernel->headers.model_layouts; *type; type++)
            if (strcmp(layout->spelling, *type) == 0)
                return refuse_layout(sources, layout);
    return true;
}
