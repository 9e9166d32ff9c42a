// The `ceesafec` command: read the options and the sources, compile, show the diagnostics, and deliver the result.
#include "driver/deliver.h"
#include "driver/doc.h"
#include "driver/explain.h"
#include "driver/fix.h"
#include "driver/fmt.h"
#include "driver/inputs.h"
#include "driver/report.h"
#include "driver/serve.h"
#include "driver/test.h"
#include "driver/verify.h"
#include "driver/version.h"
#include "interpreter/interpreter.h"

static bool print_information(const Options *options, Arena *arena) {
    Buffer text = {.arena = arena};
    if (options->shows_help)
        options_write_help(&text, options->command);
    else
        buffer_format(&text, "ceesafec %s\n", host_variable("CEESAFEC_COMPAT", CEESAFEC_VERSION));
    return driver_print(&text);
}

static bool read_inputs(Compilation *compilation) {
    const Options *options = compilation->options;
    bool are_read = inputs_read_sources(&compilation->sources, &options->sources);
    // The C compiler reads these itself, but would not say so in one line.
    FOR_EACH (const Word, path, options->c_files)
        are_read &= inputs_read_file(&(Buffer){.arena = compilation->arena}, *path);
    return are_read;
}

static void run_compilation(void *compilation) {
    compilation_run(compilation);
}

// A command with other things to print writes the document only when it has something to say (tooling §5.1).
static bool print_document(const Compilation *compilation) {
    const Options *options = compilation->options;
    if (compilation->diagnostics.list.count == 0 && (options_generate_c(options) || options->command == COMMAND_TEST))
        return true;
    return inputs_print_document(&compilation->diagnostics, &compilation->sources, options->format);
}

static void print_timing(Compilation *compilation) {
    Buffer text = {.arena = compilation->arena};
    timing_write(&text, &compilation->timing);
    (void)host_print(STREAM_ERROR, &text);
}

static ChildEnd interpret_program(const Compilation *compilation) {
    const Options *options = compilation->options;
    InterpreterOptions run = {.macros = options->macros};
    VEC_PUSH(compilation->arena, &run.arguments, options->sources.items[0]);
    FOR_EACH (const Word, argument, options->program_arguments)
        VEC_PUSH(compilation->arena, &run.arguments, *argument);
    return interpret(compilation->program, &compilation->instances, &run);
}

// False after a fault of usage or of the environment. Otherwise `end` says how this process is to end.
static bool execute(Arena *arena, const Words *arguments, ChildEnd *end) {
    Options options;
    if (!options_parse(&options, arena, arguments))
        return false;
    if (options.shows_help || options.shows_version)
        return print_information(&options, arena);
    if (options.command == COMMAND_FMT)
        return fmt_command(arena, &options, end);
    if (options.command == COMMAND_FIX)
        return fix_command(arena, &options, end);
    if (options.command == COMMAND_DOC)
        return doc_command(arena, &options, end);
    if (options.command == COMMAND_EXPLAIN)
        return explain_command(arena, &options);
    if (options.command == COMMAND_LSP || options.command == COMMAND_MCP)
        return serve_command(arena, &options, end);
    if (options.command == COMMAND_VERIFY)
        return verify_object(arena, &options, end);
    if (options.command == COMMAND_TEST && !inputs_expand_folders(arena, &options.sources))
        return false;

    Compilation compilation;
    compilation_init(&compilation, arena, &options);
    if (!read_inputs(&compilation) || !inputs_call_on_large_stack(arena, run_compilation, &compilation) ||
        !driver_print(&compilation.dumps))
        return false;
    if (options.format == FORMAT_TEXT)
        inputs_print_diagnostics(&compilation.diagnostics, &compilation.sources);

    timing_enter(&compilation.timing, PASS_OUTPUT);
    bool is_done = true;
    if (compilation.diagnostics.error_count != 0)
        end->status = EXIT_PROGRAM_ERRORS;
    else if (options.command == COMMAND_TEST)
        is_done = test_program(&compilation, end);
    else if (options.interpret)
        *end = interpret_program(&compilation);
    else if (options_generate_c(&options))
        is_done = deliver(&compilation, end);
    if (options.format != FORMAT_TEXT)
        is_done &= print_document(&compilation);
    print_timing(&compilation);
    return is_done;
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Words arguments = {0};
    for (int i = 1; i < argc; i++)
        VEC_PUSH(&arena, &arguments, argv[i]);
    ChildEnd end = {.status = EXIT_OK};
    const bool is_done = execute(&arena, &arguments, &end);
    arena_free(&arena);
    if (end.signal)
        host_end_by_signal(end.signal);
    return is_done ? end.status : EXIT_ENVIRONMENT;
}
