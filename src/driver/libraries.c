#include "driver/libraries.h"

#include "driver/embedded.h"
#include "driver/kernels/kernel.h"

// A kernel has its own `Mutex`, and may have its own `Arc`.
static bool is_replaced(const Options *options, const EmbeddedFile *file) {
    return (options->kernel && strcmp(file->path, "lib/std/locks.cee") == 0) ||
           (kernel_has(options->kernel, KERNEL_ARC) && strcmp(file->path, "lib/std/arc.cee") == 0);
}

static void add_folder(SourceMap *sources, const Options *options, const char *folder, const Package *package) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (embedded_path_below(file, folder) && !is_replaced(options, file))
            source_add(sources, file->path, file->text, file->length, package->id);
}

// The program sees the public items of every library. `core` is the base of the others, which see its internal ones.
static Package *add_library(SourceMap *sources, const char *name, const Package *core) {
    Package *library = source_add_package(sources, (Package){.name = name,
                                                             .is_privileged = true,
                                                             .is_relied_on = true,
                                                             .may_claim_thread_safety = true,
                                                             .is_lazy = true,
                                                             .reports_at_caller = true,
                                                             .is_standard = true});
    if (core)
        VEC_PUSH(sources->arena, &library->sees, (Dependency){core->id, SEES_INTERNAL});
    Package *root = sources->packages.items[ROOT_PACKAGE.index];
    VEC_PUSH(sources->arena, &root->sees, (Dependency){library->id, SEES_PUBLIC});
    return library;
}

void libraries_add(SourceMap *sources, const Options *options) {
    const Package *core = add_library(sources, "core", NULL);
    add_folder(sources, options, "lib/core/", core);

    Package *std = add_library(sources, "std", core);
    std->needs_host = true;
    add_folder(sources, options, "lib/std/", std);

    if (!options->kernel)
        return;
    const Package *kernel = add_library(sources, "kernel", core);
    add_folder(sources, options, "lib/kernel/common/", kernel);
    add_folder(sources, options, options->kernel->library, kernel);
}
