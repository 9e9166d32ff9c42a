// Each program is a file of its own, so a panic names the same place alone and in a batch. A batch's `main` calls
// through a table, which keeps the C compiler from making one huge function of it.
#include "trial.h"

#include "../../tests/runner/capture.h"
#include "../../tests/runner/strict_flags.h"
#include "host/output.h"
#include "interpreter/interpreter.h"
#include "support/text.h"
#include "trace.h"

#include <errno.h>
#include <inttypes.h>

enum { RUN_SECONDS = 10, BUILD_SECONDS = 600, MOST_FLAGS = 12, STATUS_OF_EXIT_CALL = 3, SHOWN_BYTES = 600 };

static const struct {
    const char *name;
    bool is_optimised;
    const char *c_compiler; // Null for the interpreter.
    const char *c_flags[MOST_FLAGS];
} ways[WAY_COUNT] = {
    [WAY_PLAIN] = {"the interpreter without optimisations", false, NULL, {0}},
    [WAY_OPTIMISED] = {"the interpreter", true, NULL, {0}},
    [WAY_SMALL] = {"the interpreter as under -Os", true, NULL, {0}},
    [WAY_GCC_O0] = {"gcc -O0 without optimisations", false, "gcc", {"-O0"}},
    [WAY_GCC_O2] = {"gcc -O2", true, "gcc", {"-O2"}},
    // The C takes other paths under -Os: see cee_for_speed in rt.h.
    [WAY_GCC_OS] = {"gcc -Os", true, "gcc", {"-Os"}},
    // Calls and traps find what inline checks and reports do, and compile much faster.
    [WAY_CLANG] = {"clang -O2 with sanitizers",
                   true,
                   "clang",
                   {"-O2", "-fsanitize=address,undefined", "-fsanitize-trap=undefined",
                    "-fsanitize-address-outline-instrumentation"}},
    // The C compilers' optimisers take most of the time of the ways above.
    [WAY_QUICK_GCC] = {"gcc -O0", true, "gcc", {"-O0"}},
    [WAY_QUICK_CLANG] = {"clang -O0 with ASan",
                         true,
                         "clang",
                         {"-O0", "-fsanitize=address", "-fsanitize-address-outline-instrumentation"}},
    // Freestanding C has the arithmetic of rt.h in place of libgcc's.
    [WAY_CROSS] = {"the target's gcc -O0", true, "gcc", {"-O0", "-static", "-ffreestanding"}},
};

static const char *const switches_off[] = {"--no-bce",
                                           "--no-oce",
                                           "--no-loop-versioning",
                                           "--no-block-operations",
                                           "--no-placement",
                                           "--no-closure-specialisation"};

const char *way_name(Way way) {
    return ways[way].name;
}

void write_text_file(Arena *arena, const char *path, const char *text) {
    OutputFiles files = {0};
    VEC_PUSH(arena, &files, (OutputFile){.path = path, .bytes = text, .length = strlen(text)});
    errno = host_write_files(arena, &files, &path);
    if (errno)
        give_up(path);
}

static const char *main_text(Arena *arena, const Generated *programs, uint32_t count) {
    Buffer out = {.arena = arena};
    buffer_format(&out, "fn main() {\n    let programs: [fn(); %u] = [", count);
    for (uint32_t i = 0; i < count; i++)
        buffer_format(&out, "%sprogram%" PRIu64, i ? ", " : "", programs[i].seed);
    buffer_text(&out, "];\n    programs[chosen()]();\n}\n");
    return buffer_string(&out);
}

const char *standalone_text(Arena *arena, const Grammar *grammar, const Generated *program) {
    return arena_format(arena, "%s\n%s\n%s", program->text, main_text(arena, program, 1), grammar->prelude);
}

static const char *scratch_file(Arena *arena, const Bench *bench, const char *name, const char *text) {
    const char *path = path_join(arena, bench->scratch, name);
    write_text_file(arena, path, text);
    return path;
}

static Words write_sources(Arena *arena, const Bench *bench, const Generated *programs, uint32_t count) {
    Words paths = {0};
    VEC_PUSH(arena, &paths, scratch_file(arena, bench, "prelude.cee", bench->grammar->prelude));
    VEC_PUSH(arena, &paths, scratch_file(arena, bench, "main.cee", main_text(arena, programs, count)));
    for (uint32_t i = 0; i < count; i++) {
        const char *name = arena_format(arena, "%" PRIu64 ".cee", programs[i].seed);
        VEC_PUSH(arena, &paths, scratch_file(arena, bench, name, programs[i].text));
    }
    return paths;
}

static void add_pair(Arena *arena, Words *command, const char *first, const char *second) {
    VEC_PUSH(arena, command, first);
    VEC_PUSH(arena, command, second);
}

static Words compiler_command(Arena *arena, const Bench *bench, Way way, const Words *sources) {
    Words command = {0};
    add_pair(arena, &command, bench->compiler, ways[way].c_compiler ? "build" : "run");
    if (bench->machine)
        add_pair(arena, &command, "--arch", bench->machine->arch);
    if (ways[way].c_compiler || !bench->skips_oracle)
        VEC_PUSH(arena, &command, "--verify");
    for (size_t i = 0; i < COUNT_OF(switches_off) && !ways[way].is_optimised; i++)
        VEC_PUSH(arena, &command, switches_off[i]);
    FOR_EACH (const Word, source, *sources)
        VEC_PUSH(arena, &command, *source);
    return command;
}

static Transcript run_interpreter(Arena *arena, const Bench *bench, Way way, const Words *sources) {
    Words command = compiler_command(arena, bench, way, sources);
    VEC_PUSH(arena, &command, "--interp");
    if (way == WAY_SMALL)
        add_pair(arena, &command, "--cfg", SMALL_CODE_MACRO);
    if (way == WAY_OPTIMISED)
        add_pair(arena, &command, "--explain-bounds-checks", "--explain-overflow-checks");
    return capture_within(arena, &command, bench->scratch, RUN_SECONDS);
}

static Transcript build(Arena *arena, const Bench *bench, Way way, const Words *sources, const char *executable) {
    Words command = compiler_command(arena, bench, way, sources);
    add_pair(arena, &command, "-o", executable);
    add_pair(arena, &command, "--cc", bench->machine ? bench->machine->cc : ways[way].c_compiler);
    for (size_t i = 0; i < COUNT_OF(strict_flags); i++)
        add_pair(arena, &command, "--cflag", strict_flags[i]);
    for (const char *const *flag = ways[way].c_flags; *flag; flag++)
        add_pair(arena, &command, "--cflag", *flag);
    return capture_within(arena, &command, bench->scratch, BUILD_SECONDS);
}

// Empty if there was none. The compiler's warnings may come before it, and an emulator's report after it.
static const char *panic_of(const Transcript *run) {
    const char *panic = strstr(run->errors, "ceesafe panic: ");
    return panic ? arena_text(run->output.arena, panic, strcspn(panic, "\n")) : "";
}

static bool has_status(const Transcript *run, int status) {
    return run->end.signal == 0 && run->end.status == status;
}

static const char *describe_end(Arena *arena, ChildEnd end) {
    return end.signal ? arena_format(arena, "ends by signal %d", end.signal)
                      : arena_format(arena, "ends with status %d", end.status);
}

// Standard error from the line of its first error.
static const char *complaint(Arena *arena, const Transcript *run) {
    const char *start = strstr(run->errors, "error");
    if (!start)
        start = run->errors;
    while (start > run->errors && start[-1] != '\n')
        start--;
    return arena_format(arena, "%.*s", SHOWN_BYTES, start);
}

static Verdict judge_alone(Arena *arena, Way way, Transcript *run) {
    const bool has_panicked = run->end.signal == SIGABRT && *panic_of(run);
    if (!has_panicked && !has_status(run, 0) && !has_status(run, STATUS_OF_EXIT_CALL))
        return (Verdict){describe_end(arena, run->end), way, complaint(arena, run), false, 0};
    const char *output = buffer_string(&run->output);
    const bool has_returned = has_status(run, 0);
    return (Verdict){trace_fault(arena, output, has_returned), way, "", has_panicked,
                     trace_cancellations(output, has_returned)};
}

static const char *first_difference(Arena *arena, const char *found, const char *wanted) {
    for (uint32_t line = 1;; line++) {
        const size_t length = strcspn(found, "\n");
        if (!found[length] || strncmp(found, wanted, length + 1) != 0)
            return arena_format(arena, "line %u is '%.*s', not '%.*s'\n", line, (int)length, found,
                                (int)strcspn(wanted, "\n"), wanted);
        found += length + 1;
        wanted += length + 1;
    }
}

static Verdict judge(Arena *arena, Way way, Transcript *run, Transcript *reference) {
    const Verdict verdict = judge_alone(arena, way, run);
    if (verdict.fault)
        return verdict;
    const char *found = buffer_string(&run->output);
    const char *wanted = buffer_string(&reference->output);
    if (strcmp(panic_of(run), panic_of(reference)) != 0)
        return (Verdict){"the panic differs", way, first_difference(arena, panic_of(run), panic_of(reference)), false,
                         0};
    if (run->end.status != reference->end.status)
        return (Verdict){"the exit status differs", way, "", false, 0};
    if (strcmp(found, wanted) != 0)
        return (Verdict){"the output differs", way, first_difference(arena, found, wanted), false, 0};
    return verdict;
}

static bool uses(const Bench *bench, Way way) {
    return bench->ways >> way & 1;
}

// The report comes before the program's output, and each of its lines starts with a source's path.
static const char *take_report(Arena *arena, const Bench *bench, Transcript *run) {
    const char *report = buffer_string(&run->output);
    const char *rest = report;
    while (text_starts(rest, bench->scratch) && strchr(rest, '\n'))
        rest = strchr(rest, '\n') + 1;
    run->output = (Buffer){.arena = arena};
    buffer_text(&run->output, rest);
    return arena_text(arena, report, (size_t)(rest - report));
}

static Verdict try_optimised(Arena *arena, const Bench *bench, const Words *sources, Transcript *reference) {
    Transcript run = run_interpreter(arena, bench, WAY_OPTIMISED, sources);
    const char *report = take_report(arena, bench, &run);
    const char *removal = trace_wrong_removal(arena, buffer_string(&reference->output), report, VEC_LAST(sources));
    return removal ? (Verdict){"a check that can fail is removed", WAY_OPTIMISED, removal, false, 0}
                   : judge(arena, WAY_OPTIMISED, &run, reference);
}

static Verdict try_twin(Arena *arena, const Bench *bench, const Generated *program, Transcript *reference) {
    Bench sync = *bench;
    sync.skips_oracle = true; // The runs without `--async` give it such programs.
    sync.grammar = &(Grammar){.prelude = bench->grammar->twin_prelude};
    const Generated twin = {.seed = program->seed, .text = without_async(arena, program->text)};
    const Words sources = write_sources(arena, &sync, &twin, 1);
    Transcript run = run_interpreter(arena, bench, WAY_PLAIN, &sources);
    Verdict verdict = judge(arena, WAY_PLAIN, &run, reference);
    if (verdict.fault)
        verdict.fault = arena_format(arena, "in the sync twin, %s", verdict.fault);
    return verdict;
}

// A program that has not failed so far.
typedef struct {
    Verdict *verdict;
    Transcript reference;
    bool has_reference;
} Entrant;

static Entrant try_interpreted(Arena *arena, const Bench *bench, const Generated *program, Verdict *verdict) {
    const Words sources = write_sources(arena, bench, program, 1);
    Transcript reference = run_interpreter(arena, bench, WAY_PLAIN, &sources);
    *verdict = judge_alone(arena, WAY_PLAIN, &reference);
    if (!verdict->fault && uses(bench, WAY_OPTIMISED))
        *verdict = try_optimised(arena, bench, &sources, &reference);
    if (!verdict->fault && uses(bench, WAY_SMALL)) {
        Transcript run = run_interpreter(arena, bench, WAY_SMALL, &sources);
        *verdict = judge(arena, WAY_SMALL, &run, &reference);
    }
    if (!verdict->fault && bench->grammar->twin_prelude)
        *verdict = try_twin(arena, bench, program, &reference);
    return (Entrant){verdict, reference, true};
}

// A batch that does not build is halved until the programs to blame are alone.
static void try_native(Arena *arena, const Bench *bench, Way way, const Generated *programs, Entrant *entrants,
                       uint32_t count) {
    const Words sources = write_sources(arena, bench, programs, count);
    const char *executable = path_join(arena, bench->scratch, "batch");
    const Transcript built = build(arena, bench, way, &sources, executable);
    if (!has_status(&built, 0)) {
        if (count > 1) {
            try_native(arena, bench, way, programs, entrants, count / 2);
            try_native(arena, bench, way, programs + count / 2, entrants + count / 2, count - count / 2);
        }
        for (uint32_t i = 0; i < count; i++)
            if (entrants[i].verdict->fault)
                return;
        *entrants->verdict = (Verdict){"the build fails", way, complaint(arena, &built), false, 0};
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (entrants[i].verdict->fault)
            continue;
        Words command = {0};
        if (bench->machine && bench->machine->emulator)
            VEC_PUSH(arena, &command, bench->machine->emulator);
        add_pair(arena, &command, executable, arena_format(arena, "%u", i));
        Transcript run = capture_within(arena, &command, bench->scratch, RUN_SECONDS);
        if (!entrants[i].has_reference)
            entrants[i] = (Entrant){entrants[i].verdict, run, true};
        *entrants[i].verdict = judge(arena, way, &run, &entrants[i].reference);
    }
}

Verdict *try_programs(Arena *arena, const Bench *bench, const Generated *programs, uint32_t count) {
    Verdict *verdicts = ARENA_ARRAY(arena, Verdict, count);
    Generated *batch = ARENA_ARRAY(arena, Generated, count);
    Entrant *entrants = ARENA_ARRAY(arena, Entrant, count);
    uint32_t entered = 0;
    for (uint32_t i = 0; i < count; i++) {
        batch[entered] = programs[i];
        entrants[entered] = uses(bench, WAY_PLAIN) ? try_interpreted(arena, bench, &programs[i], &verdicts[i])
                                                   : (Entrant){.verdict = &verdicts[i]};
        entered += !verdicts[i].fault;
    }
    for (Way way = 0; way < WAY_COUNT && entered != 0; way++)
        if (ways[way].c_compiler && uses(bench, way))
            try_native(arena, bench, way, batch, entrants, entered);
    return verdicts;
}
