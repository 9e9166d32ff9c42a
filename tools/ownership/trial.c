#include "trial.h"

#include "diagnostics/render.h"
#include "driver/compile.h"
#include "interpreter/interpreter.h"
#include "support/text.h"

// Every loop is short and no recursion is deep, so passing either is a fault too.
enum { MAX_STEPS = 10000000, MAX_OUTPUT_BYTES = 4096 };

struct Trial {
    Options run, check;
};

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

const char *verdict_text(Verdict verdict) {
    static const char *const TEXTS[VERDICT_COUNT] = {"ill-formed", "refused", "panicked", "ran clean", "faulted"};
    return TEXTS[verdict];
}

const Trial *trial_make(Arena *arena, TrialMode mode) {
    static Word check[] = {"check", "program.cee"};
    static Word thorough[] = {"run", "--interp", "--verify", "program.cee"};
    static Word quick[] = {"run",
                           "--interp",
                           "--no-bce",
                           "--no-oce",
                           "--no-loop-versioning",
                           "--no-block-operations",
                           "--no-placement",
                           "--no-closure-specialisation",
                           "program.cee"};
    const Words run = mode == TRIAL_QUICK ? (Words){quick, COUNT_OF(quick), COUNT_OF(quick)}
                                          : (Words){thorough, COUNT_OF(thorough), COUNT_OF(thorough)};
    Trial *trial = ARENA_NEW(arena, Trial);
    const bool is_understood = options_parse(&trial->run, arena, &run) &&
                               options_parse(&trial->check, arena, &(Words){check, COUNT_OF(check), COUNT_OF(check)});
    INVARIANT(is_understood);
    return trial;
}

static Verdict judge(const Options *options, const char *program, Buffer *report) {
    Arena arena = {0};
    Compilation compilation;
    compilation_init(&compilation, &arena, options);
    source_add(&compilation.sources, options->sources.items[0], program, strlen(program), ROOT_PACKAGE);
    compilation_run(&compilation);
    const Verdict verdict = compilation.diagnostics.error_count != 0 ? judge_refusal(&compilation, report)
                            : options->interpret                     ? judge_run(&compilation, report)
                                                                     : VERDICT_CLEAN;
    arena_free(&arena);
    return verdict;
}

Verdict trial_run(const Trial *trial, const char *program, Buffer *report) {
    return judge(&trial->run, program, report);
}

Verdict trial_check(const Trial *trial, const char *program) {
    return judge(&trial->check, program, NULL);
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

const char *trial_shrink(const Trial *trial, Arena *arena, const char *program) {
    for (size_t before = SIZE_MAX; strlen(program) < before;) {
        before = strlen(program);
        for (size_t start = before; start > 1; start--) {
            if (!strchr(";{}", program[start - 1]))
                continue;
            const size_t end = end_of_statement(program, start);
            const char *shorter = arena_format(arena, "%.*s%s", (int)start, program, program + end);
            if (end != start && trial_run(trial, shorter, NULL) == VERDICT_FAULTED)
                program = shorter;
        }
    }
    return program;
}
