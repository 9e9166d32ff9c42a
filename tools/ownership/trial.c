#include "trial.h"

#include "diagnostics/render.h"
#include "driver/compile.h"
#include "interpreter/interpreter.h"
#include "support/text.h"

// Every loop is short and no function is recursive, so passing either is a fault too.
enum { MAX_STEPS = 10000000, MAX_OUTPUT_BYTES = 4096 };

static bool is_about_ownership(DiagCode code) {
    enum { UNINITIALISED = 212, FIRST_OF_LOANS = 240, LAST_OF_MOVES = 253, STORED = 272, IN_GUARD = 355 };
    const int number = (int)code;
    return (number >= FIRST_OF_LOANS && number <= LAST_OF_MOVES) || number == UNINITIALISED || number == STORED ||
           number == IN_GUARD;
}

static Verdict judge_refusal(const Compilation *compilation, Buffer *report) {
    if (report)
        diag_render_text(report, &compilation->diagnostics, &compilation->sources, false);
    for (uint32_t i = 0; i < compilation->diagnostics.list.count; i++) {
        const Diagnostic *diagnostic = compilation->diagnostics.list.items[i];
        if (diagnostic->is_error && !is_about_ownership(diagnostic->code))
            return VERDICT_MALFORMED;
    }
    return VERDICT_REFUSED;
}

static Verdict judge_run(const Compilation *compilation, Buffer *report) {
    Arena *arena = compilation->arena;
    Sandbox sandbox = {.output = {.arena = arena},
                       .errors = {.arena = arena},
                       .max_output_bytes = MAX_OUTPUT_BYTES,
                       .max_steps = MAX_STEPS};
    const InterpreterOptions options = {.arguments = compilation->options->sources, .sandbox = &sandbox};
    const ChildEnd end = interpret(compilation->program, &compilation->instances, &options);
    if (report)
        buffer_bytes(report, sandbox.errors.bytes, sandbox.errors.length);
    return end.signal ? VERDICT_PANICKED : end.status == EXIT_OK ? VERDICT_CLEAN : VERDICT_FAULTED;
}

Verdict trial_run(const char *program, Buffer *report) {
    Arena arena = {0};
    Word words[] = {"run", "--interp", "--verify", "program.cee"};
    Options options;
    const bool is_understood = options_parse(&options, &arena, &(Words){words, COUNT_OF(words), COUNT_OF(words)});
    INVARIANT(is_understood);
    Compilation compilation;
    compilation_init(&compilation, &arena, &options);
    source_add(&compilation.sources, options.sources.items[0], program, strlen(program), ORIGIN_PROGRAM);
    compilation_run(&compilation);
    const Verdict verdict = compilation.diagnostics.error_count != 0 ? judge_refusal(&compilation, report)
                                                                     : judge_run(&compilation, report);
    arena_free(&arena);
    return verdict;
}

// Past the `;` or `}` that ends the statement or item at `start`, or `start` if its block ends first.
static size_t end_of_statement(const char *text, size_t start) {
    int depth = 0;
    for (size_t at = start; text[at] && depth >= 0; at++) {
        depth += (strchr("([{", text[at]) != NULL) - (strchr(")]}", text[at]) != NULL);
        if (depth == 0 &&
            (text[at] == ';' || (text[at] == '}' && !text_starts(text + at, "} else") && strchr(" \n", text[at + 1]))))
            return at + 1;
    }
    return start;
}

const char *trial_shrink(Arena *arena, const char *program) {
    for (size_t before = SIZE_MAX; strlen(program) < before;) {
        before = strlen(program);
        for (size_t start = before; start > 1; start--) {
            if (!strchr(";{}", program[start - 1]))
                continue;
            const size_t end = end_of_statement(program, start);
            const char *shorter = arena_format(arena, "%.*s%s", (int)start, program, program + end);
            if (end != start && trial_run(shorter, NULL) == VERDICT_FAULTED)
                program = shorter;
        }
    }
    return program;
}
