#include "driver/libraries.h"

#include "driver/embedded.h"
#include "driver/kernels/kernel.h"

// A kernel has its own `Mutex`.
static bool is_replaced(const Options *options, const EmbeddedFile *file) {
    return options->kernel && strcmp(file->path, "lib/std/locks.cee") == 0;
}

static void add_library(SourceMap *sources, const Options *options, const char *folder, SourceOrigin origin) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (embedded_path_below(file, folder) && !is_replaced(options, file))
            source_add(sources, file->path, file->text, file->length, origin);
}

void libraries_add(SourceMap *sources, const Options *options) {
    add_library(sources, options, "lib/core/", ORIGIN_CORE);
    add_library(sources, options, "lib/std/", ORIGIN_STD);
    if (!options->kernel)
        return;
    add_library(sources, options, "lib/kernel/common/", ORIGIN_KERNEL);
    add_library(sources, options, options->kernel->library, ORIGIN_KERNEL);
}
