#include "driver/commands/build.h"

#include "driver/commands/test.h"
#include "driver/inputs.h"
#include "driver/output/deliver.h"
#include "driver/report.h"
#include "interpreter/interpreter.h"

static bool read_inputs(Compilation *compilation) {
    const Options *options = compilation->options;
    bool are_read = inputs_read_sources(&compilation->sources, options);
    // The C compiler reads these itself, but would not say so in one line.
    FOR_EACH (const Word, path, options->c_files)
        are_read &= inputs_read_file(&(Buffer){.arena = compilation->arena}, *path);
    return are_read;
}

static void run_compilation(void *compilation) {
    compilation_run(compilation);
}

// A command with other things to print writes the document only when it has something to say.
static bool print_document(const Compilation *compilation) {
    const Options *options = compilation->options;
    if (compilation->diagnostics.list.count == 0 && options_generate_c(options))
        return true;
    return driver_print_document(&compilation->diagnostics, &compilation->sources, options->format);
}

static void print_timing(Compilation *compilation) {
    Buffer text = {.arena = compilation->arena};
    timing_write(&text, &compilation->timing);
    (void)host_print(STREAM_ERROR, &text);
}

static ChildEnd interpret_program(const Compilation *compilation) {
    const Options *options = compilation->options;
    InterpreterOptions run = {.macros = options->macros, .checks_facts = options->verify};
    VEC_PUSH(compilation->arena, &run.arguments, options_program_name(options));
    FOR_EACH (const Word, argument, options->program_arguments)
        VEC_PUSH(compilation->arena, &run.arguments, *argument);
    return interpret(compilation->program, &compilation->instances, &run);
}

bool build_command(Arena *arena, Options *options, ChildEnd *end) {
    if (options->command == COMMAND_TEST)
        test_complete_options(arena, options);
    inputs_drop_repeats(arena, &options->c_files);

    Compilation compilation;
    compilation_init(&compilation, arena, options);
    if (!read_inputs(&compilation) || !inputs_call_on_large_stack(arena, run_compilation, &compilation) ||
        !driver_print(&compilation.dumps))
        return false;
    if (options->format == FORMAT_TEXT)
        driver_print_diagnostics(&compilation.diagnostics, &compilation.sources);

    timing_enter(&compilation.timing, PASS_OUTPUT);
    bool is_done = true;
    if (compilation.diagnostics.error_count != 0)
        end->status = EXIT_PROGRAM_ERRORS;
    else if (options->command == COMMAND_TEST)
        is_done = test_program(&compilation, end);
    else if (options->interpret)
        *end = interpret_program(&compilation);
    else if (options_generate_c(options))
        is_done = deliver(&compilation, end);
    if (options->format != FORMAT_TEXT)
        is_done &= print_document(&compilation);
    print_timing(&compilation);
    return is_done;
}
