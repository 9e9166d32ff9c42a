// The `fix` command applies fixes in rounds. The files are written once, after the last round, and either all of them
// are written or none is.
#include "driver/commands/fix.h"

#include "driver/inputs.h"
#include "driver/output/outputs.h"
#include "driver/report.h"
#include "tooling/fix.h"

enum { MOST_ROUNDS = 8 };

static void check(Compilation *compilation) {
    compilation->diagnostics.is_for_fixing = true;
    compilation_run(compilation);
}

// False if the sources have grown past their limit.
static bool start_next_round(Compilation *next, const Compilation *previous, const FixRound *round) {
    compilation_init(next, previous->arena, previous->options);
    for (FileId id = {next->sources.files.count}; id.index < previous->sources.files.count; id.index++) {
        const SourceFile *file = source_file(&previous->sources, id);
        Buffer text = {.arena = next->arena};
        fix_write_file(&text, round, file);
        if (!PRESENT(source_add(&next->sources, file->path, buffer_string(&text), text.length, file->package)))
            return false;
    }
    return true;
}

uint32_t fix_compilation(Compilation *compilation, Buffer *log) {
    uint32_t count = 0;
    check(compilation);
    for (int i = 0; i < MOST_ROUNDS; i++) {
        const FixRound round = fix_choose(compilation->arena, &compilation->diagnostics, &compilation->sources);
        Compilation next;
        if (round.fixed.count == 0 || !start_next_round(&next, compilation, &round))
            break;
        fix_describe(log, &round, &compilation->sources);
        count += round.fixed.count;
        *compilation = next;
        check(compilation);
    }
    return count;
}

typedef struct {
    Compilation compilation;
    Buffer log;
} Fixing;

static void run_rounds(void *context) {
    Fixing *fixing = context;
    Compilation *compilation = &fixing->compilation;
    if (!compilation->options->dry_run) {
        fix_compilation(compilation, &fixing->log);
        return;
    }
    check(compilation);
    const FixRound round = fix_choose(compilation->arena, &compilation->diagnostics, &compilation->sources);
    fix_describe(&fixing->log, &round, &compilation->sources);
}

static bool write_changed_files(const SourceMap *before, const SourceMap *after) {
    Arena *arena = after->arena;
    OutputFiles changed = {0};
    for (FileId id = {1}; id.index < after->files.count; id.index++) {
        Buffer text = {.arena = arena};
        if (!source_package(after, id)->is_editable)
            continue;
        fix_write_file(&text, &(FixRound){0}, source_file(after, id));
        outputs_add_rewritten(&changed, source_file(before, id), &text);
    }
    return outputs_overwrite(arena, &changed);
}

bool fix_command(Arena *arena, const Options *options, ChildEnd *end) {
    Fixing fixing = {.log = {.arena = arena}};
    Compilation *compilation = &fixing.compilation;
    compilation_init(compilation, arena, options);
    if (!inputs_read_sources(&compilation->sources, options))
        return false;
    const SourceMap before = compilation->sources;
    if (!inputs_call_on_large_stack(arena, run_rounds, &fixing) || !write_changed_files(&before, &compilation->sources))
        return false;
    if (compilation->diagnostics.error_count != 0)
        end->status = EXIT_PROGRAM_ERRORS;
    if (options->format != FORMAT_TEXT)
        return driver_print_document(&compilation->diagnostics, &compilation->sources, options->format);
    const bool is_printed = driver_print(&fixing.log);
    driver_print_diagnostics(&compilation->diagnostics, &compilation->sources);
    return is_printed;
}
