// Starts the servers, and gives them the compiler as a table of callbacks (tooling/front_end.h). They are in an earlier
// layer than the driver, and so cannot call it directly.
#include "driver/commands/serve.h"

#include "driver/commands/explain.h"
#include "driver/commands/fix.h"
#include "driver/compile.h"
#include "driver/embedded.h"
#include "driver/inputs.h"
#include "driver/project.h"
#include "driver/report.h"
#include "driver/version.h"
#include "tooling/lsp/lsp.h"
#include "tooling/mcp/mcp.h"

static const Options *options_for(Arena *arena, const Options *given, const CompileRequest *request) {
    Options *options = arena_copy(arena, given, 1, sizeof *given);
    options->command = request->goal == GOAL_C     ? COMMAND_BUILD
                       : request->goal == GOAL_RUN ? COMMAND_RUN
                                                   : COMMAND_CHECK;
    if (request->project)
        project_complete_options(request->project, options, arena);
    options->emit = request->goal == GOAL_C ? EMIT_C : EMIT_EXE;
    options->interpret = request->goal == GOAL_RUN;
    options->profile = request->is_freestanding ? PROFILE_FREESTANDING
                       : request->is_hosted     ? PROFILE_HOSTED
                                                : options->profile;
    options->kernel = request->is_hosted ? NULL : options->kernel;
    options->has_no_files = given->command == COMMAND_MCP;
    options->no_float |= request->no_float;
    options->explain_bounds = request->explain_bounds;
    options->explain_overflow = request->explain_overflow;
    options->sources = (Words){0};
    FOR_EACH (const SourceText, file, request->files)
        VEC_PUSH(arena, &options->sources, file->path);
    return options;
}

static bool compile(const FrontEnd *self, Arena *arena, const CompileRequest *request, Compiled *compiled) {
    Compilation *compilation = ARENA_NEW(arena, Compilation);
    compilation_init(compilation, arena, options_for(arena, self->context, request));
    SourceMap *sources = &compilation->sources;
    if (!inputs_read_dependencies(sources, request->project))
        return false;
    const FileId first = {sources->files.count};
    FOR_EACH (const SourceText, file, request->files)
        if (!PRESENT(source_add(sources, file->path, file->text, file->length, ROOT_PACKAGE)))
            return false;
    if (request->goal == GOAL_INDEX) {
        compilation->index = ARENA_NEW(arena, NameIndex);
        if (request->completed_offset != 0)
            compilation->index->completed = source_file(sources, first)->base + request->completed_offset;
    }
    uint32_t fix_count = 0;
    if (request->goal == GOAL_FIX)
        fix_count = fix_compilation(compilation, &(Buffer){.arena = arena});
    else
        compilation_run(compilation);
    *compiled = (Compiled){
        .sources = sources,
        .first_file = first,
        .diagnostics = &compilation->diagnostics,
        .program = compilation->program,
        .fix_count = fix_count,
        .ast = compilation->ast,
        .index = compilation->index,
        .effects = compilation->effects,
        .instances = &compilation->instances,
        .unit = &compilation->unit,
        .exports_header = &compilation->exports_header,
        .explanations = &compilation->dumps,
    };
    return true;
}

static OpenPackage open_package(Arena *arena, const char *manifest) {
    SourceMap *manifests = ARENA_NEW(arena, SourceMap);
    source_map_init(manifests, arena);
    Diagnostics *diagnostics = ARENA_NEW(arena, Diagnostics);
    diagnostics->arena = arena;
    const Project *project = project_load(manifests, diagnostics, manifest, FETCH_AND_WRITE_NOTHING);
    return (OpenPackage){project, project ? project->root->sources : (Words){0},
                         project ? project->root->tests : (Words){0}, manifests, diagnostics};
}

static bool find_program(Arena *arena, const Options *options, Words *program) {
    FOR_EACH (const Word, path, options->sources) {
        const char *absolute = NULL;
        const HostError error = host_absolute_path(arena, *path, &absolute);
        if (error)
            return driver_fail(arena, "cannot read '%s': %s", *path, host_error_text(error));
        VEC_PUSH(arena, program, absolute);
    }
    return true;
}

static SourceTexts spec_pages(Arena *arena) {
    SourceTexts pages = {0};
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (embedded_path_below(file, "spec/"))
            VEC_PUSH(arena, &pages, (SourceText){file->path, file->text, file->length});
    return pages;
}

bool serve_command(Arena *arena, const Options *options, ChildEnd *end) {
    const FrontEnd front_end = {compile, workspace_find_manifest, open_package, explain_code,
                                options, CEESAFEC_VERSION};
    Words program = {0};
    if (!find_program(arena, options, &program))
        return false;
    if (options->command == COMMAND_LSP)
        end->status = lsp_serve(&front_end, program);
    else
        mcp_serve(&front_end, spec_pages(arena));
    return true;
}
