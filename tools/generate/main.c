// Tests a compiler with generated programs: see docs/fuzzing.md. Each job is a process that takes an equal share of
// the seeds, and sends its counts back through a pipe.
#include "../../tests/runner/capture.h"
#include "shrink.h"
#include "types/target.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BATCH_SIZE = 100, MOST_JOBS = 256, EXIT_FAILURES = 1 };

static const char usage[] =
    "usage: generate [--async | --only KIND] COMPILER FIRST-SEED COUNT [OPTION...]\n"
    "       generate [--async | --only KIND] --print SEED\n"
    "  --async        make async programs, cancel each at every suspension, and run its sync twin\n"
    "  --only KIND    make programs of one kind: kernel, probe, payload, reread, caller or member\n"
    "  --interp-only  use no C compiler\n"
    "  --facts-only   run only the first way, for its fact oracle\n"
    "  --quick        run the first way without its oracle, and one unoptimised build each by gcc and clang\n"
    "  --arch NAME    make programs for x86, armv7 or riscv64; run the first way, and a build by that target's gcc\n"
    "  --jobs N       run N processes; 1 by default\n"
    "  --progress     print each job's counts after every batch\n"
    "  --save FOLDER  where failing programs go; build/failures by default\n"
    "  --shrink N     shrink the first N failures of each job; 1 by default\n"
    "  --stop         end each job after the first batch with a failure\n";

typedef struct {
    Bench bench;
    uint64_t first, count, jobs, most_shrunk;
    const char *failures;
    bool stops, shows_progress;
} Options;

typedef struct {
    uint64_t programs, panics, failures, cancellations;
} Tally;

static _Noreturn void refuse(const char *what, const char *word) {
    (void)fprintf(stderr, "generate: %s '%s'\n%s", what, word, usage);
    exit(EXIT_ENVIRONMENT);
}

static uint64_t read_number(const char *word, uint64_t least, uint64_t most) {
    char *end = NULL;
    const uint64_t number = strtoull(word, &end, 10);
    if (*word < '0' || *word > '9' || *end || number < least || number > most)
        refuse("a number is wrong or out of range:", word);
    return number;
}

static void make_quick(Bench *bench) {
    bench->ways = WAYS_QUICK;
    bench->skips_oracle = true;
}

static void choose_machine(Bench *bench, const char *arch) {
    bench->machine = test_machine_named(arch);
    if (!bench->machine)
        refuse("no tools are known for", arch);
    bench->ways = WAYS_CROSS;
}

static void choose_kind(Arena *arena, Grammar *grammar, const char *kind) {
    grammar->root = arena_format(arena, "%s_program", kind);
    FOR_EACH (const Rule, rule, grammar->rules)
        if (text_is(rule->name, text_of(grammar->root)))
            return;
    refuse("there are no programs of the kind", kind);
}

// `words` ends with a null.
static void read_options(Options *options, char **words) {
    for (; *words; words++) {
        if (strcmp(*words, "--interp-only") == 0)
            options->bench.ways = WAYS_INTERPRETED;
        else if (strcmp(*words, "--facts-only") == 0)
            options->bench.ways = 1 << WAY_PLAIN;
        else if (strcmp(*words, "--quick") == 0)
            make_quick(&options->bench);
        else if (strcmp(*words, "--progress") == 0)
            options->shows_progress = true;
        else if (strcmp(*words, "--stop") == 0)
            options->stops = true;
        else if (strcmp(*words, "--arch") == 0 && words[1])
            choose_machine(&options->bench, *++words);
        else if (strcmp(*words, "--jobs") == 0 && words[1])
            options->jobs = read_number(*++words, 1, MOST_JOBS);
        else if (strcmp(*words, "--shrink") == 0 && words[1])
            options->most_shrunk = read_number(*++words, 0, UINT32_MAX);
        else if (strcmp(*words, "--save") == 0 && words[1])
            options->failures = *++words;
        else
            refuse("an option is unknown or has no value:", *words);
    }
}

static void save(Arena *arena, const Options *options, const Generated *program, const char *suffix) {
    const char *path = arena_format(arena, "%s/%" PRIu64 "%s.cee", options->failures, program->seed, suffix);
    write_text_file(arena, path, standalone_text(arena, options->bench.grammar, program));
    printf("saved %s\n", path);
    (void)fflush(stdout);
}

static void report(Arena *arena, const Options *options, const Generated *program, const Verdict *verdict,
                   bool shrinks) {
    const size_t length = strlen(verdict->detail);
    printf("seed %" PRIu64 ", %s: %s\n%s%s", program->seed, way_name(verdict->way), verdict->fault, verdict->detail,
           length != 0 && verdict->detail[length - 1] != '\n' ? "\n" : "");
    save(arena, options, program, "");
    if (shrinks) {
        const Generated shrunk = shrink(arena, &options->bench, program->seed, verdict);
        save(arena, options, &shrunk, "-shrunk");
    }
}

static void try_batch(const Options *options, uint64_t first, uint32_t count, Tally *tally) {
    Arena arena = {0};
    Generated *programs = ARENA_ARRAY(&arena, Generated, count);
    for (uint32_t i = 0; i < count; i++)
        programs[i] = generate(&arena, options->bench.grammar, first + i, &(NodeKeys){0});
    const Verdict *verdicts = try_programs(&arena, &options->bench, programs, count);
    for (uint32_t i = 0; i < count; i++) {
        tally->programs++;
        tally->panics += verdicts[i].has_panicked;
        tally->cancellations += verdicts[i].cancellations;
        if (verdicts[i].fault)
            report(&arena, options, &programs[i], &verdicts[i], tally->failures++ < options->most_shrunk);
    }
    host_remove_folder(options->bench.scratch);
    arena_free(&arena);
}

static void print_tally(const Options *options, const Tally *tally) {
    printf("%" PRIu64 " programs, ", tally->programs);
    if (options->bench.grammar->twin_prelude)
        printf("%" PRIu64 " cancelled rounds, ", tally->cancellations);
    printf("%" PRIu64 " ended in a panic, %" PRIu64 " failed\n", tally->panics, tally->failures);
    (void)fflush(stdout);
}

static _Noreturn void work(const Options *options, uint64_t job, int results) {
    const uint64_t end = options->first + options->count * (job + 1) / options->jobs;
    Tally tally = {0};
    for (uint64_t seed = options->first + options->count * job / options->jobs; seed < end; seed += BATCH_SIZE) {
        try_batch(options, seed, end - seed < BATCH_SIZE ? (uint32_t)(end - seed) : BATCH_SIZE, &tally);
        if (options->shows_progress) {
            printf("job %" PRIu64 " so far: ", job);
            print_tally(options, &tally);
        }
        if (options->stops && tally.failures != 0)
            break;
    }
    _exit(write(results, &tally, sizeof tally) == sizeof tally ? EXIT_OK : EXIT_ENVIRONMENT);
}

// False if a job did not finish.
static bool run_jobs(Arena *arena, Options options, Tally *total) {
    const char *scratch = NULL;
    int results[2];
    errno = host_make_temporary_folder(arena, &scratch);
    if (errno || pipe(results) != 0)
        give_up("generate: cannot prepare the jobs");
    for (uint64_t job = 0; job < options.jobs; job++) {
        options.bench.scratch = arena_format(arena, "%s/%" PRIu64, scratch, job);
        if (fork() == 0)
            work(&options, job, results[1]);
    }
    const HeldInterrupts held = host_hold_interrupts();
    close(results[1]);
    uint64_t finished = 0;
    for (Tally tally; read(results[0], &tally, sizeof tally) == sizeof tally; finished++)
        *total = (Tally){total->programs + tally.programs, total->panics + tally.panics,
                         total->failures + tally.failures, total->cancellations + tally.cancellations};
    while (wait(NULL) > 0)
        continue;
    host_remove_folder(scratch);
    host_release_interrupts(&held);
    return finished == options.jobs;
}

static int test_compiler(Arena *arena, Grammar *grammar, char **words) {
    const Ways ways = strcmp(grammar->root, "member_program") == 0 ? WAYS_COMPILED : WAYS_THOROUGH;
    Options options = {.bench = {.grammar = grammar, .compiler = words[0], .ways = ways},
                       .first = read_number(words[1], 0, INT64_MAX),
                       .count = read_number(words[2], 1, UINT32_MAX),
                       .jobs = 1,
                       .most_shrunk = 1,
                       .failures = "build/failures"};
    read_options(&options, words + 3);
    if (options.bench.machine)
        grammar->word_bits = target_of(arch_named(options.bench.machine->arch)).pointer_bits;
    if (access(options.bench.compiler, X_OK) != 0)
        give_up(options.bench.compiler);
    Tally total = {0};
    const bool has_finished = run_jobs(arena, options, &total);
    print_tally(&options, &total);
    if (!has_finished) {
        (void)fputs("generate: a job did not finish\n", stderr);
        return EXIT_ENVIRONMENT;
    }
    return total.failures ? EXIT_FAILURES : EXIT_OK;
}

int main(int argc, char **argv) {
    Arena arena = {0};
    const bool is_async = argc > 1 && strcmp(argv[1], "--async") == 0;
    argc -= is_async;
    argv += is_async;
    Grammar grammar = grammar_load(&arena, is_async);
    grammar.word_bits = TARGET_LP64.pointer_bits;
    if (!is_async && argc > 2 && strcmp(argv[1], "--only") == 0) {
        choose_kind(&arena, &grammar, argv[2]);
        argc -= 2;
        argv += 2;
    }
    int status = EXIT_OK;
    if (argc == 3 && strcmp(argv[1], "--print") == 0) {
        const Generated program = generate(&arena, &grammar, read_number(argv[2], 0, INT64_MAX), &(NodeKeys){0});
        (void)fputs(standalone_text(&arena, &grammar, &program), stdout);
    } else if (argc >= 4) {
        status = test_compiler(&arena, &grammar, argv + 1);
    } else {
        (void)fputs(usage, stderr);
        status = EXIT_ENVIRONMENT;
    }
    arena_free(&arena);
    return status;
}
