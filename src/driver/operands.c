#include "driver/operands.h"

#include "driver/inputs.h"
#include "driver/project.h"
#include "driver/report.h"
#include "support/path.h"

static bool compiles(Command command) {
    return command == COMMAND_CHECK || command == COMMAND_AUDIT || command == COMMAND_FIX || command == COMMAND_BUILD ||
           command == COMMAND_RUN || command == COMMAND_TEST;
}

// These read each file by itself, so they need no dependency.
static bool only_parses(Command command) {
    return command == COMMAND_PARSE || command == COMMAND_FMT || command == COMMAND_DOC;
}

// Null unless the operand is a manifest, or a folder that has one.
static const char *manifest_of(Arena *arena, const char *operand) {
    const char *path = host_path_kind(operand) == PATH_FOLDER ? path_join(arena, operand, MANIFEST_NAME) : operand;
    return strcmp(path_name(path), MANIFEST_NAME) == 0 && host_path_kind(path) != PATH_MISSING ? path : NULL;
}

static bool show_faults(const Options *options, const Diagnostics *diagnostics, const SourceMap *manifests) {
    if (options->format != FORMAT_TEXT)
        return driver_print_document(diagnostics, manifests, options->format);
    driver_print_diagnostics(diagnostics, manifests);
    return true;
}

static bool open_package(Options *options, Arena *arena, const char *manifest, ChildEnd *end) {
    SourceMap manifests;
    source_map_init(&manifests, arena);
    Diagnostics diagnostics = {.arena = arena};
    const FetchPolicy policy = only_parses(options->command) ? READ_ROOT_ONLY
                               : options->offline            ? FETCH_NOTHING
                                                             : FETCH_WHAT_IS_MISSING;
    const Project *project = project_load(&manifests, &diagnostics, manifest, policy);
    if (!project) {
        end->status = EXIT_PROGRAM_ERRORS;
        return show_faults(options, &diagnostics, &manifests);
    }
    const WorkspaceMember *root = project->root;
    if (root->sources.count == 0)
        return driver_fail(arena, "the package '%s' has no '.cee' file in its source folders", root->name);
    if (options->command == COMMAND_RUN && root->kind != PACKAGE_EXECUTABLE)
        return driver_fail(arena, "the package '%s' is not an executable; 'ceesafec test' runs its tests", root->name);
    project_complete_options(project, options, arena);
    inputs_drop_repeats(arena, &options->sources);
    return true;
}

bool operands_resolve(Options *options, Arena *arena, ChildEnd *end) {
    const Words operands = options->sources;
    if (!compiles(options->command) && !only_parses(options->command))
        return true;
    const char *manifest = operands.count == 1                              ? manifest_of(arena, operands.items[0])
                           : operands.count == 0 && !options->check_library ? workspace_find_manifest(arena, ".")
                                                                            : NULL;
    if (manifest)
        return open_package(options, arena, manifest, end);
    FOR_EACH (const Word, operand, operands)
        if (compiles(options->command) && manifest_of(arena, *operand))
            return driver_fail(arena, "'%s' is a package, which goes with no other source; a manifest can depend on it",
                               *operand);
    return inputs_expand_folders(arena, &options->sources);
}
