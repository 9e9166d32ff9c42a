// The `ceesafec` command: read the options and the sources, compile, show the diagnostics, and deliver the result.
#include "diagnostics/render.h"
#include "driver/deliver.h"
#include "driver/report.h"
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

static bool read_input(Buffer *text, const char *path) {
    const HostError error = host_read_file(text, path, SOURCE_MAX_BYTES);
    return !error || driver_fail(text->arena, "cannot read '%s': %s", path, host_error_text(error));
}

static bool add_source(Compilation *compilation, const char *path) {
    Buffer text = {.arena = compilation->arena};
    if (!read_input(&text, path))
        return false;
    return PRESENT(source_add(&compilation->sources, path, buffer_string(&text), text.length, ORIGIN_PROGRAM)) ||
           driver_fail(text.arena, "cannot read '%s': the sources exceed %d MiB", path, SOURCE_MAX_BYTES >> 20);
}

static bool read_inputs(Compilation *compilation) {
    const Options *options = compilation->options;
    bool are_read = true;
    FOR_EACH (const Word, path, options->sources)
        are_read &= add_source(compilation, *path);
    // The C compiler reads these itself, but would not say so in one line.
    FOR_EACH (const Word, path, options->c_files)
        are_read &= read_input(&(Buffer){.arena = compilation->arena}, *path);
    return are_read;
}

static void run_compilation(void *compilation) {
    compilation_run(compilation);
}

static bool compile(Compilation *compilation) {
    const HostError error = host_call_on_large_stack(run_compilation, compilation);
    return !error || driver_fail(compilation->arena, "cannot reserve the compiler's stack: %s", host_error_text(error));
}

static void print_text_diagnostics(const Compilation *compilation) {
    Buffer text = {.arena = compilation->arena};
    diag_render_text(&text, &compilation->diagnostics, &compilation->sources, host_wants_colour(STREAM_ERROR));
    (void)host_print(STREAM_ERROR, &text);
}

// `build` and `run` write the document only when it has something to say (tooling §5.1).
static bool print_json_diagnostics(const Compilation *compilation) {
    Buffer text = {.arena = compilation->arena};
    if (compilation->diagnostics.list.count != 0 || !options_generate_c(compilation->options))
        diag_render_json(&text, &compilation->diagnostics, &compilation->sources);
    return driver_print(&text);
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
    if (options.command == COMMAND_VERIFY)
        return verify_object(arena, &options, end);

    Compilation compilation;
    compilation_init(&compilation, arena, &options);
    if (!read_inputs(&compilation) || !compile(&compilation) || !driver_print(&compilation.dumps))
        return false;
    if (options.format == FORMAT_TEXT)
        print_text_diagnostics(&compilation);

    bool is_done = true;
    if (compilation.diagnostics.error_count != 0)
        end->status = EXIT_PROGRAM_ERRORS;
    else if (options.interpret)
        *end = interpret_program(&compilation);
    else if (options_generate_c(&options))
        is_done = deliver(&compilation, end);
    if (options.format == FORMAT_JSON)
        is_done &= print_json_diagnostics(&compilation);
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
