// One source file through every pass that it reaches, with NIR verified and every form printed. An accepted program
// with a `main` also runs in the interpreter, where it may end in any way but must not harm the interpreter itself.
#include "diagnostics/render.h"
#include "driver/compile.h"
#include "interpreter/interpreter.h"
#include "target.h"

enum { MAX_STEPS = 5000, MAX_OUTPUT_BYTES = 1 << 16 };

const bool fuzz_reads_text = true;

// The comments that choose a case's options choose them here too.
static Options choose_options(Arena *arena, const char *text) {
    const bool is_for_kernel = strstr(text, "// option: kernel=cosmoos");
    const Word words[] = {
        "build",
        "input.cee",
        "--emit=c",
        "--verify",
        is_for_kernel || strstr(text, "// profile: freestanding") ? "--profile=freestanding" : NULL,
        is_for_kernel ? "--kernel=cosmoos" : NULL,
        strstr(text, "// option: no-float") ? "--no-float" : NULL,
    };
    Words arguments = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (words[i])
            VEC_PUSH(arena, &arguments, words[i]);
    Options options;
    const bool is_understood = options_parse(&options, arena, &arguments);
    INVARIANT(is_understood);
    return options;
}

static void run(const Compilation *compilation) {
    Arena *arena = compilation->arena;
    Sandbox sandbox = {.output = {.arena = arena},
                       .errors = {.arena = arena},
                       .max_output_bytes = MAX_OUTPUT_BYTES,
                       .max_steps = MAX_STEPS};
    const InterpreterOptions options = {
        .arguments = compilation->options->sources, .checks_facts = true, .sandbox = &sandbox};
    (void)interpret(compilation->program, &compilation->instances, &options);
}

void fuzz_one(Arena *arena, const char *bytes, size_t length) {
    Options options = choose_options(arena, bytes);
    options.dump_ast = options.dump_hir = options.dump_nir = length % 4 == 0;
    Compilation compilation;
    compilation_init(&compilation, arena, &options);
    source_add(&compilation.sources, options.sources.items[0], bytes, length, ROOT_PACKAGE);
    compilation_run(&compilation);

    Buffer shown = {.arena = arena};
    diag_render_text(&shown, &compilation.diagnostics, &compilation.sources, length % 2 == 0);
    diag_render_json(&shown, &compilation.diagnostics, &compilation.sources);
    if (compilation.diagnostics.error_count != 0)
        return;
    INVARIANT(compilation.unit.length != 0);
    if (PRESENT(compilation.program->main))
        run(&compilation);
}
