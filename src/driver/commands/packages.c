#include "driver/commands/packages.h"

#include "driver/commands/build.h"
#include "driver/operands.h"
#include "driver/output/outputs.h"
#include "driver/report.h"
#include "host/folders.h"
#include "packages/fetch.h"
#include "packages/publish.h"
#include "packages/workspace.h"

typedef struct {
    const Options *options;
    SourceMap sources;
    Diagnostics diagnostics;
} Run;

static Run start_run(Arena *arena, const Options *options) {
    Run run = {options, .diagnostics.arena = arena};
    source_map_init(&run.sources, arena);
    return run;
}

static bool show_diagnostics(const Run *run, ChildEnd *end) {
    if (run->diagnostics.error_count != 0)
        end->status = EXIT_PROGRAM_ERRORS;
    if (run->options->format != FORMAT_TEXT)
        return driver_print_document(&run->diagnostics, &run->sources, run->options->format);
    driver_print_diagnostics(&run->diagnostics, &run->sources);
    return true;
}

// Standard output is for what another program would read.
static void say(Arena *arena, const char *text) {
    Buffer line = {.arena = arena};
    buffer_text(&line, text);
    (void)host_print(STREAM_ERROR, &line);
}

const char *packages_find_manifest(Arena *arena, const Options *options) {
    const char *command = options_command_name(options->command);
    const char *manifest = workspace_find_manifest(arena, ".");
    if (options->c_files.count != 0 || options->sources.count > (options->updates ? 1 : 0))
        driver_fail(arena, "'%s' takes no file; see 'ceesafec %s --help'", command, command);
    else if (!manifest)
        driver_fail(arena, "'%s' needs a '" MANIFEST_NAME "' in this folder or above it", command);
    else
        return manifest;
    return NULL;
}

bool fetch_command(Arena *arena, const Options *options, ChildEnd *end) {
    const char *manifest = packages_find_manifest(arena, options);
    if (!manifest)
        return false;
    Run run = start_run(arena, options);
    const char *updated = options->sources.count != 0 ? options->sources.items[0] : NULL;
    Fetched fetched;
    if (!fetch_resolve(&fetched, &run.sources, &run.diagnostics, manifest,
                       (FetchOptions){options->offline, options->updates, updated}))
        return show_diagnostics(&run, end);
    if (updated && !fetched.has_updated)
        return driver_fail(arena, "cannot update '%s': nothing in the build depends on it", updated);
    if (!outputs_overwrite(arena, &fetched.lock) || !outputs_overwrite(arena, &fetched.note))
        return false;
    say(arena, buffer_string(&fetched.report));
    return show_diagnostics(&run, end);
}

static bool check_package(Arena *arena, const Options *options, const char *manifest, ChildEnd *end) {
    Options check = {.command = COMMAND_CHECK, .offline = options->offline};
    VEC_PUSH(arena, &check.sources, manifest);
    return operands_resolve(&check, arena, end) &&
           (end->status != EXIT_OK || (options_finish(&check, arena) && build_command(arena, &check, end)));
}

bool publish_command(Arena *arena, const Options *options, ChildEnd *end) {
    const char *manifest = packages_find_manifest(arena, options);
    if (!manifest)
        return false;
    Run run = start_run(arena, options);
    Publication publication;
    if (!publish_make_entry(&publication, &run.sources, &run.diagnostics, manifest))
        return show_diagnostics(&run, end);
    if (!check_package(arena, options, manifest, end))
        return false;
    if (end->status != EXIT_OK) {
        diag_report(&run.diagnostics, DIAG_UNPUBLISHABLE, publication.span,
                    "the package does not pass 'ceesafec check'");
        return show_diagnostics(&run, end);
    }
    say(arena, arena_format(arena, "Append this to %s in the index:\n", publication.index_file));
    return driver_print(&publication.entry);
}

bool index_check_command(Arena *arena, const Options *options, ChildEnd *end) {
    if (options->c_files.count != 0 || options->sources.count > 1)
        return driver_fail(arena, "'index-check' takes the folder of one index");
    const char *folder =
        options->sources.count != 0 ? path_join(arena, options->sources.items[0], "packages") : "packages";
    Words entries = {0}, files = {0};
    const HostError error = host_list_folder(arena, &entries, folder);
    if (error)
        return driver_fail(arena, "cannot read the index's folder '%s': %s", folder, host_error_text(error));
    FOR_EACH (const Word, path, entries)
        if (*path_name(*path) != '.')
            VEC_PUSH(arena, &files, *path);
    Run run = start_run(arena, options);
    uint32_t count = 0;
    if (publish_check_index(&run.sources, &run.diagnostics, &files, options->offline, &count))
        say(arena, arena_format(arena, "The index is sound, with %u version%s\n", count, count == 1 ? "" : "s"));
    return show_diagnostics(&run, end);
}
