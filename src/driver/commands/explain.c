// Finds a code's page among the embedded chapters.
#include "driver/commands/explain.h"

#include "driver/embedded.h"
#include "driver/report.h"
#include "tooling/explain.h"

bool explain_code(Buffer *out, const char *name) {
    const DiagCode code = explain_find_code(name);
    for (const EmbeddedFile *file = embedded_files; code != DIAG_NONE && file->path; file++)
        if (embedded_path_below(file, "docs/diagnostics/") && explain_write_page(out, file->text, code))
            return true;
    return false;
}

bool explain_command(Arena *arena, const Options *options) {
    Buffer page = {.arena = arena};
    const char *name = options->sources.items[0];
    if (!explain_code(&page, name))
        return driver_fail(arena, "'%s' is not a diagnostic code of this compiler; one is written like N0249", name);
    return driver_print(&page);
}
