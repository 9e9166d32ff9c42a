// Checks that the entry points exist. Generated C calls each of them, so a missing one is reported here rather than by
// a linker or a loader.
#include "driver/entry_points.h"

#include "driver/project.h"

// Where something is reported that the whole program lacks.
static Span program_start(const Program *program, const Options *options) {
    const SourceMap *sources = program->sources;
    const uint32_t start = source_file(sources, (FileId){sources->files.count - options->sources.count})->base;
    return (Span){start, start};
}

static bool has_c_files(const Options *options) {
    return options->c_files.count != 0 || (options->project && options->project->root->c_files.count != 0);
}

// With C files, `main` may be theirs.
static void check_main(const Program *program, const Options *options, Diagnostics *diagnostics) {
    if (options->emit != EMIT_EXE || PRESENT(program->main) || has_c_files(options))
        return;
    Diagnostic *diagnostic = diag_report(diagnostics, DIAG_NO_MAIN, program_start(program, options),
                                         "an executable needs a 'main' function");
    diag_help(diagnostic, "%s '--emit obj', '--emit lib' or '--emit c'",
              options->profile == PROFILE_HOSTED || options->kernel_model
                  ? "add 'fn main() { }', or build a library with"
                  : "freestanding code has none: build it with");
}

typedef struct {
    const char *role;
    TypeId result;
    const char *signature;
} ModuleEntry;

static void check_module_entry(const Program *program, const Options *options, Diagnostics *diagnostics,
                               const ModuleEntry *entry) {
    const char *symbol = arena_format(program->arena, "%s_module_%s", options->module, entry->role);
    bool is_exported = false;
    for (FunctionId id = {1}; id.index < program->first_closure.index; id.index++) {
        const Function *function = program_function(program, id);
        if (function->c.entry != C_ENTRY_EXPORT || !symbol_is(program->interner, function->c.name, symbol))
            continue;
        is_exported = true;
        if (function->parameters.count != 0 || !SAME(function->result, entry->result))
            diag_report(diagnostics, DIAG_BAD_MODULE_ENTRY, function->declaration.span,
                        "the kernel calls '%s' as 'fn%s'", symbol, entry->signature);
    }
    if (is_exported)
        return;
    Diagnostic *diagnostic = diag_report(diagnostics, DIAG_BAD_MODULE_ENTRY, program_start(program, options),
                                         "the module '%s' does not export '%s'", options->module, symbol);
    diag_help(diagnostic, "add '@export(\"%s\") fn %s%s { … }'", symbol, entry->role, entry->signature);
}

void entry_points_check(const Program *program, const Options *options, Diagnostics *diagnostics) {
    static const ModuleEntry entries[] = {{"init", {BUILTIN_I32}, "() -> i32"}, {"shutdown", {BUILTIN_VOID}, "()"}};
    check_main(program, options, diagnostics);
    for (size_t i = 0; options->module && i < COUNT_OF(entries); i++)
        check_module_entry(program, options, diagnostics, &entries[i]);
}
