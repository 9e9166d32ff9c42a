// The program is compiled a second time, with a harness for the tests that the first compilation found. Each test then
// gets a process: the executable, or with `--interp` a copy of this one.
#include "driver/test.h"

#include "driver/deliver.h"
#include "driver/inputs.h"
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
    Compilation harness;
    Tests tests;
    const char *executable; // Null with `--interp`.
    const HeldInterrupts *held;
} Session;

// What a job is running.
typedef struct {
    const Session *session;
    uint32_t position;
    uint64_t failing_allocation;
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

bool test_check_options(const Options *options, Arena *arena) {
    if (options->command != COMMAND_TEST)
        return true;
    if (options->kernel == KERNEL_LINUX)
        return driver_fail(arena, "there is no model of Linux to test on; try '--kernel cosmoos'");
    if (options->sweep && options->interpret)
        return driver_fail(arena, "'--sweep' needs compiled code, so it cannot go with '--interp'");
    if (options->sweep && strcmp(options->sweep, "alloc") != 0)
        return driver_fail(arena, "'--sweep' takes alloc, not '%s'", options->sweep);
    return check_number(arena, "--timeout", options->timeout, 0, MOST_SECONDS);
}

// Running.

static ChildEnd work(void *context) {
    const Task *task = context;
    const Session *session = task->session;
    if (session->executable)
        return host_become(session->executable, "CEESAFE_TEST",
                           arena_format(session->arena, "%u %" PRIu64, task->position, task->failing_allocation));
    InterpreterOptions run = {.macros = session->options->macros, .test_number = task->position};
    VEC_PUSH(session->arena, &run.arguments, session->options->sources.items[0]);
    return interpret(session->harness.program, &session->harness.instances, &run);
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

// Gives whether the test is to run again, with the next allocation failing.
static bool record(Session *session, Task *task, const Job *job) {
    Arena *arena = session->arena;
    Test *test = &session->tests.items[task->position];
    TestRun run = {.output = read_stream(arena, job, JOB_OUTPUT),
                   .errors = read_stream(arena, job, JOB_ERRORS),
                   .milliseconds = job->milliseconds};
    test_judge(arena, &run, read_stream(arena, job, JOB_REPORT), job->end);
    test->sweep_runs += run.met_failing_allocation;
    const bool is_first = task->failing_allocation == 0;
    const bool has_coped = run.outcome == TEST_PASSED || (run.outcome == TEST_FAILED && !is_first);
    if (is_first || !has_coped) {
        test->run = run;
        test->failing_allocation = task->failing_allocation;
    }
    task->failing_allocation++;
    return session->options->sweep && has_coped && (is_first || run.met_failing_allocation);
}

static bool start(const Session *session, Job *job, Task *task) {
    const HostError error = host_start_job(job, session->held, work, task);
    return !error || driver_fail(session->arena, "cannot start a test: %s", host_error_text(error));
}

static Job job_in(const Session *session, const char *folder, uint32_t number) {
    Job job = {.seconds = number_of(session->options->timeout, DEFAULT_SECONDS)};
    for (int stream = 0; stream < JOB_STREAM_COUNT; stream++)
        job.paths[stream] = arena_format(session->arena, "%s/job-%u.%d", folder, number, stream);
    return job;
}

// A test is shown once all before it have been, so the order does not depend on `--jobs`.
static bool show_finished(const Session *session, const bool *is_finished, uint32_t *shown) {
    Buffer text = {.arena = session->arena};
    for (; *shown < session->tests.count && is_finished[*shown]; ++*shown)
        if (session->options->report_format == FORMAT_TEXT)
            test_write_text(&text, &session->tests.items[*shown]);
    return driver_print(&text);
}

static bool run_jobs(Session *session, Job *jobs, uint32_t count) {
    Task *tasks = ARENA_ARRAY(session->arena, Task, count);
    bool *is_finished = ARENA_ARRAY(session->arena, bool, session->tests.count);
    for (uint32_t next = 0, shown = 0; shown < session->tests.count;) {
        for (uint32_t i = 0; i < count && next < session->tests.count; i++) {
            if (jobs[i].process != 0)
                continue;
            tasks[i] = (Task){session, next++, 0};
            if (!start(session, &jobs[i], &tasks[i]))
                return false;
        }
        Job *ended = host_await_job(jobs, count);
        if (!ended)
            return false;
        Task *task = &tasks[ended - jobs];
        is_finished[task->position] = !record(session, task, ended);
        if (!(is_finished[task->position] ? show_finished(session, is_finished, &shown) : start(session, ended, task)))
            return false;
    }
    return true;
}

static bool run_tests(void *context, const HeldInterrupts *held, const char *folder, const char *executable) {
    Session *session = context;
    session->executable = executable;
    session->held = held;
    const uint32_t count = session->options->jobs != 0 ? session->options->jobs : 1;
    Job *jobs = ARENA_ARRAY(session->arena, Job, count);
    for (uint32_t i = 0; i < count; i++)
        jobs[i] = job_in(session, folder, i);
    const bool have_run = run_jobs(session, jobs, count);
    host_stop_jobs(jobs, count);
    return have_run;
}

// Building.

// Freestanding code that needs no kernel runs as a hosted program, now that it is known to need no more.
static const Options *harness_options(Arena *arena, const Options *given) {
    static const Word hosted[] = {
        "-Wl,--wrap=ceesafe_heap_allocate,--wrap=ceesafe_heap_enlarge,--wrap=ceesafe_heap_free", NULL};
    static const Word kernel[] = {"-Wl,--wrap=kmalloc,--wrap=kzalloc,--wrap=kmem_cache_alloc", "-DCEESAFE_TEST_KERNEL",
                                  NULL};
    Options *options = ARENA_NEW(arena, Options);
    *options = *given;
    options->command = COMMAND_RUN;
    options->has_harness = options->debug_assertions = true;
    options->deny_warnings = options->dump_ast = options->dump_hir = false;
    options->profile = given->kernel == KERNEL_NONE ? PROFILE_HOSTED : given->profile;
    options->cflags = (Words){0};
    for (const Word *flag = given->kernel == KERNEL_NONE ? hosted : kernel; *flag; flag++)
        VEC_PUSH(arena, &options->cflags, *flag);
    FOR_EACH (const Word, flag, given->cflags)
        VEC_PUSH(arena, &options->cflags, *flag);
    return options;
}

static void run_compilation(void *compilation) {
    compilation_run(compilation);
}

static bool compile_harness(Session *session, const Compilation *checked) {
    Compilation *harness = &session->harness;
    compilation_init(harness, session->arena, harness_options(session->arena, session->options));
    for (FileId id = {1}; id.index < checked->sources.files.count; id.index++) {
        const SourceFile *file = source_file(&checked->sources, id);
        if (file->origin == ORIGIN_PROGRAM)
            source_add(&harness->sources, file->path, file->text, file->length, ORIGIN_PROGRAM);
    }
    Buffer text = {.arena = session->arena};
    tests_write_harness(&text, checked->program, &session->tests);
    if (!PRESENT(source_add(&harness->sources, "<test harness>", buffer_string(&text), text.length, ORIGIN_PROGRAM)))
        return driver_fail(session->arena, "the sources exceed %d MiB", SOURCE_MAX_BYTES >> 20);
    return inputs_call_on_large_stack(session->arena, run_compilation, harness) && driver_print(&harness->dumps);
}

static bool list_tests(const Session *session) {
    Buffer text = {.arena = session->arena};
    FOR_EACH (const Test, test, session->tests)
        buffer_format(&text, "%s\n", test->name);
    return driver_print(&text);
}

static bool sum_up(const Session *session, ChildEnd *end) {
    FOR_EACH (const Test, test, session->tests)
        if (!test_is_good(test))
            end->status = EXIT_PROGRAM_ERRORS;
    Buffer text = {.arena = session->arena};
    (session->options->report_format == FORMAT_JSON ? tests_write_json : tests_write_summary)(&text, &session->tests);
    return driver_print(&text);
}

bool test_program(const Compilation *checked, ChildEnd *end) {
    const Options *options = checked->options;
    Session session = {.arena = checked->arena, .options = options};
    session.tests = tests_find(checked->program, options->filter ? options->filter : "");
    if (options->filter && session.tests.count == 0) {
        driver_fail(session.arena, "no test's name contains '%s'", options->filter);
        end->status = EXIT_PROGRAM_ERRORS;
        return true;
    }
    if (options->only_lists)
        return list_tests(&session);
    if (session.tests.count == 0)
        return sum_up(&session, end);
    if (!compile_harness(&session, checked))
        return false;
    if (session.harness.diagnostics.error_count == 0)
        return deliver_to(&session.harness, (Recipient){run_tests, &session}) && sum_up(&session, end);
    inputs_print_diagnostics(&session.harness.diagnostics, &session.harness.sources);
    end->status = EXIT_PROGRAM_ERRORS;
    return true;
}
