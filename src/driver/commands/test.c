// Runs the tests of a program whose entry point is the test harness. Each test gets its own process: the compiled
// executable or, with `--interp`, a fork of the compiler.
#include "driver/commands/test.h"

#include "driver/kernels/kernel.h"
#include "driver/output/deliver.h"
#include "driver/project.h"
#include "driver/report.h"
#include "host/jobs.h"
#include "interpreter/interpreter.h"
#include "tooling/tests.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEFAULT_SECONDS = 60, MOST_SECONDS = 1000000, MOST_STREAM_MIB = 16, DECIMAL = 10 };

typedef struct {
    Arena *arena;
    const Options *options;
    const Compilation *compilation;
    Tests tests;
    const char *executable; // Null with `--interp`.
    const HeldInterrupts *held;
} Suite;

// What a job is running.
typedef struct {
    const Suite *suite;
    uint32_t position;
    uint64_t sweep_point;
} Task;

static unsigned number_of(const char *text, unsigned fallback) {
    return text ? (unsigned)strtoul(text, NULL, DECIMAL) : fallback;
}

static bool check_number(Arena *arena, const char *option, const char *text, unsigned least, unsigned most) {
    if (!text)
        return true;
    const unsigned long long number = strtoull(text, NULL, DECIMAL);
    return (text[strspn(text, "0123456789")] == '\0' && number >= least && number <= most) ||
           driver_fail(arena, "'%s' takes a number from %u to %u, not '%s'", option, least, most, text);
}

static bool sweep_cancels(const Options *options) {
    return options->sweep && strcmp(options->sweep, "cancel") == 0;
}

bool test_check_options(const Options *options, Arena *arena) {
    if (options->command != COMMAND_TEST)
        return true;
    if (options->kernel && !kernel_has(options->kernel, KERNEL_MODEL))
        return driver_fail(arena,
                           "there is no model of %s to test on: move the code to a library package that has no "
                           "kernel, or if it needs only locks, the heap and the log, pass %s",
                           options->kernel->title, kernels_having(arena, KERNEL_MODEL));
    if (options->sweep && options->interpret)
        return driver_fail(arena, "'--sweep' needs compiled code, so it cannot go with '--interp'");
    if (options->sweeps_strictly && !options->sweep)
        return driver_fail(arena, "'--sweep-strict' needs '--sweep'");
    return check_number(arena, "--timeout", options->timeout, 0, MOST_SECONDS);
}

// The linker sends each allocation through runtime/test, which counts it and can make it fail, and lets that file
// cancel tasks.
void test_complete_options(Arena *arena, Options *options) {
    static const Word hosted_flags[] = {
        "-Wl,--wrap=ceesafe_heap_allocate,--wrap=ceesafe_heap_enlarge,--wrap=ceesafe_heap_free",
        "-Wl,--wrap=ceesafe_heap_excuse,--wrap=ceesafe_heap_excuse_all", NULL};
    Words cflags = {0};
    for (const Word *flag = options->kernel ? options->kernel->model.test_flags : hosted_flags; *flag; flag++)
        VEC_PUSH(arena, &cflags, *flag);
    if (sweep_cancels(options))
        VEC_PUSH(arena, &cflags, "-Wl,--wrap=ceesafe_async_sweep");
    FOR_EACH (const Word, flag, options->cflags)
        VEC_PUSH(arena, &cflags, *flag);
    options->cflags = cflags;
    options->debug_assertions = true;
}

// Running.

static ChildEnd work(void *context) {
    const Task *task = context;
    const Suite *suite = task->suite;
    if (suite->executable)
        return host_become(suite->executable, "CEESAFE_TEST",
                           arena_format(suite->arena,
                                        sweep_cancels(suite->options) ? "%u 0 %" PRIu64 : "%u %" PRIu64 " 0",
                                        task->position, task->sweep_point));
    InterpreterOptions run = {
        .macros = suite->options->macros, .test_number = task->position, .checks_facts = suite->options->verify};
    VEC_PUSH(suite->arena, &run.arguments, options_program_name(suite->options));
    return interpret(suite->compilation->program, &suite->compilation->instances, &run);
}

static const char *read_stream(Arena *arena, const Job *job, JobStream stream) {
    Buffer text = {.arena = arena};
    const HostError error = host_read_file(&text, job->paths[stream], MOST_STREAM_MIB << 20);
    if (error)
        return arena_format(arena, "(not shown: %s)", host_error_text(error));
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] == '\0')
            text.bytes[i] = '?';
    return buffer_string(&text);
}

static Words test_folders(const Suite *suite) {
    if (suite->options->project)
        return suite->options->project->root->test_folders;
    Words folders = {0};
    VEC_PUSH(suite->arena, &folders, "tests");
    return folders;
}

// Gives whether the test is to run again, at the next point of the sweep.
static bool record(Suite *suite, Task *task, const Job *job) {
    Arena *arena = suite->arena;
    Test *test = &suite->tests.items[task->position];
    TestRun run = {.output = read_stream(arena, job, JOB_OUTPUT),
                   .errors = read_stream(arena, job, JOB_ERRORS),
                   .milliseconds = job->milliseconds};
    test_judge(arena, &run, read_stream(arena, job, JOB_REPORT), job->end);
    test->sweep_cancels = sweep_cancels(suite->options);
    test->sweep_runs += run.met_sweep_point;
    const bool is_first = task->sweep_point == 0;
    const bool is_excused = run.met_sweep_point && !suite->options->sweeps_strictly &&
                            test_is_own_unwrap(&suite->compilation->sources, test_folders(suite), test, &run);
    test->own_unwraps += is_excused;
    const bool has_coped = is_excused || run.outcome == TEST_PASSED || (run.outcome == TEST_FAILED && !is_first);
    if (is_first || !has_coped) {
        test->run = run;
        test->sweep_point = task->sweep_point;
    }
    task->sweep_point++;
    return suite->options->sweep && has_coped && (is_first || run.met_sweep_point);
}

static bool start(const Suite *suite, Job *job, Task *task) {
    const HostError error = host_start_job(job, suite->held, work, task);
    return !error || driver_fail(suite->arena, "cannot start a test: %s", host_error_text(error));
}

static Job job_in(const Suite *suite, const char *folder, uint32_t number) {
    Job job = {.seconds = number_of(suite->options->timeout, DEFAULT_SECONDS)};
    for (int stream = 0; stream < JOB_STREAM_COUNT; stream++)
        job.paths[stream] = arena_format(suite->arena, "%s/job-%u.%d", folder, number, stream);
    return job;
}

// A test is shown once all before it have been, so the order does not depend on `--jobs`.
static bool show_finished(const Suite *suite, const bool *is_finished, uint32_t *shown) {
    Buffer text = {.arena = suite->arena};
    for (; *shown < suite->tests.count && is_finished[*shown]; ++*shown)
        if (suite->options->report_format == FORMAT_TEXT)
            test_write_text(&text, &suite->tests.items[*shown]);
    return driver_print(&text);
}

static bool run_jobs(Suite *suite, Job *jobs, uint32_t count) {
    Task *tasks = ARENA_ARRAY(suite->arena, Task, count);
    bool *is_finished = ARENA_ARRAY(suite->arena, bool, suite->tests.count);
    for (uint32_t next = 0, shown = 0; shown < suite->tests.count;) {
        for (uint32_t i = 0; i < count && next < suite->tests.count; i++) {
            if (jobs[i].process != 0)
                continue;
            tasks[i] = (Task){suite, next++, 0};
            if (!start(suite, &jobs[i], &tasks[i]))
                return false;
        }
        Job *ended = host_await_job(jobs, count);
        if (!ended)
            return false;
        Task *task = &tasks[ended - jobs];
        is_finished[task->position] = !record(suite, task, ended);
        if (!(is_finished[task->position] ? show_finished(suite, is_finished, &shown) : start(suite, ended, task)))
            return false;
    }
    return true;
}

static bool run_tests(void *context, const HeldInterrupts *held, const char *folder, const char *executable) {
    Suite *suite = context;
    suite->executable = executable;
    suite->held = held;
    const uint32_t count = suite->options->jobs != 0 ? suite->options->jobs : 1;
    Job *jobs = ARENA_ARRAY(suite->arena, Job, count);
    for (uint32_t i = 0; i < count; i++)
        jobs[i] = job_in(suite, folder, i);
    const bool have_run = run_jobs(suite, jobs, count);
    host_stop_jobs(jobs, count);
    return have_run;
}

// The command.

static bool list_tests(const Suite *suite) {
    Buffer text = {.arena = suite->arena};
    FOR_EACH (const Test, test, suite->tests)
        buffer_format(&text, "%s\n", test->name);
    return driver_print(&text);
}

static bool sum_up(const Suite *suite, ChildEnd *end) {
    FOR_EACH (const Test, test, suite->tests)
        if (!test_is_good(test))
            end->status = EXIT_PROGRAM_ERRORS;
    Buffer text = {.arena = suite->arena};
    (suite->options->report_format == FORMAT_JSON ? tests_write_json : tests_write_summary)(&text, &suite->tests);
    return driver_print(&text);
}

bool test_program(const Compilation *compilation, ChildEnd *end) {
    const Options *options = compilation->options;
    Suite suite = {compilation->arena, options, compilation, .tests = compilation->tests};
    if (options->filter && suite.tests.count == 0) {
        driver_fail(suite.arena, "no test's name contains '%s'", options->filter);
        end->status = EXIT_PROGRAM_ERRORS;
        return true;
    }
    if (options->only_lists)
        return list_tests(&suite);
    return (suite.tests.count == 0 || deliver_to(compilation, (Recipient){run_tests, &suite})) && sum_up(&suite, end);
}
