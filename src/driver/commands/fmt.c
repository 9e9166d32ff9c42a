// The `fmt` command formats each file separately, so a syntax error in one does not stop the others.
#include "driver/commands/fmt.h"

#include "driver/inputs.h"
#include "driver/output/outputs.h"
#include "driver/report.h"
#include "tooling/format/format.h"

typedef struct {
    const Options *options;
    SourceMap sources;
    Diagnostics diagnostics;
    Buffer printed;
    OutputFiles changed;
    bool is_unfaithful;
} Formatting;

static void format_one(Formatting *formatting, FileId id) {
    Arena *arena = formatting->sources.arena;
    const SourceFile *file = source_file(&formatting->sources, id);
    Buffer text = {.arena = arena};
    const FormatOutcome outcome = format_file(&text, &formatting->sources, id, &formatting->diagnostics);
    if (outcome == FORMAT_UNFAITHFUL) {
        formatting->is_unfaithful = true;
        driver_fail(arena, "internal error: formatting would change the tokens of '%s', so it is left alone",
                    file->path);
    } else if (formatting->options->to_stdout) {
        formatting->printed = text;
    } else if (outcome == FORMATTED && outputs_add_rewritten(&formatting->changed, file, &text) &&
               formatting->options->only_checks) {
        buffer_format(&formatting->printed, "%s\n", file->path);
    }
}

static void format_all(void *context) {
    Formatting *formatting = context;
    for (FileId id = {1}; id.index < formatting->sources.files.count; id.index++)
        format_one(formatting, id);
}

// Nothing may follow the text that `--stdout` prints, which is empty after an error.
static bool print_results(const Formatting *formatting) {
    const Options *options = formatting->options;
    const bool has_document =
        options->format != FORMAT_TEXT && (!options->to_stdout || formatting->diagnostics.error_count != 0);
    return driver_print(&formatting->printed) &&
           (!has_document || driver_print_document(&formatting->diagnostics, &formatting->sources, options->format));
}

bool fmt_command(Arena *arena, const Options *options, ChildEnd *end) {
    Formatting formatting = {.options = options, .diagnostics = {.arena = arena}, .printed = {.arena = arena}};
    source_map_init(&formatting.sources, arena);
    if (options->only_checks && options->to_stdout)
        return driver_fail(arena, "'--check' and '--stdout' exclude each other");
    if (options->to_stdout && options->sources.count != 1)
        return driver_fail(arena, "'--stdout' takes one file");
    if (!inputs_read_sources(&formatting.sources, options) ||
        !inputs_call_on_large_stack(arena, format_all, &formatting))
        return false;
    if (options->format == FORMAT_TEXT)
        driver_print_diagnostics(&formatting.diagnostics, &formatting.sources);
    if (formatting.is_unfaithful)
        end->status = EXIT_INTERNAL;
    else if (formatting.diagnostics.error_count != 0 || (options->only_checks && formatting.changed.count != 0))
        end->status = EXIT_PROGRAM_ERRORS;
    return print_results(&formatting) && (options->only_checks || outputs_overwrite(arena, &formatting.changed));
}
