// Works out a test's outcome from how its process ended, and writes the outcomes as text or as JSON.
#include "interpreter/interpreter.h"
#include "support/json.h"
#include "tooling/tests.h"

#include <inttypes.h>

static const char *const OUTCOME_NAMES[] = {
#define X(name, text) text,
    TEST_OUTCOMES(X)
#undef X
};

// The last line of the errors that has `words`, or null.
static const char *line_with(Arena *arena, const TestRun *run, const char *words) {
    const char *last = NULL;
    for (const char *at = strstr(run->errors, words); at; at = strstr(at + 1, words))
        last = at;
    while (last && last != run->errors && last[-1] != '\n')
        last--;
    return last ? arena_text(arena, last, strcspn(last, "\n")) : NULL;
}

static void conclude(TestRun *run, TestOutcome outcome, const char *message) {
    run->outcome = outcome;
    run->message = message;
}

// The runtime, the kernel model, the interpreter and LeakSanitizer all use the word "leak".
static void judge_bad_end(Arena *arena, TestRun *run, bool has_returned, ChildEnd end) {
    const char *leak = has_returned ? line_with(arena, run, "leak") : NULL;
    const char *panic = end.signal == SIGABRT ? line_with(arena, run, " panic: ") : NULL;
    const char *fault = end.status == INTERPRETER_FAULT_STATUS ? line_with(arena, run, "interp: fault: ") : NULL;
    if (end.signal == SIGALRM)
        conclude(run, TEST_TIMED_OUT, "");
    else if (leak)
        conclude(run, TEST_LEAKED, leak);
    else if (panic)
        conclude(run, TEST_PANICKED, panic);
    else if (fault)
        conclude(run, strstr(fault, "fault: unsupported: ") ? TEST_SKIPPED : TEST_CRASHED, fault);
    else if (end.signal)
        conclude(run, TEST_CRASHED, arena_format(arena, "ended by signal %d", end.signal));
    else
        conclude(run, TEST_EXITED, arena_format(arena, "ended with status %d", end.status));
}

void test_judge(Arena *arena, TestRun *run, const char *report, ChildEnd end) {
    run->met_sweep_point = *report == '!';
    report += run->met_sweep_point;
    if (*report == '\0' || end.signal || end.status)
        judge_bad_end(arena, run, *report != '\0', end);
    else
        conclude(run, *report == 'P' ? TEST_PASSED : *report == 'S' ? TEST_SKIPPED : TEST_FAILED, report + 1);
    // A failure says more than the leak that came with it, unless failing is what the run was for.
    if (*report == 'F' && run->outcome == TEST_LEAKED && !run->met_sweep_point)
        conclude(run, TEST_FAILED, report + 1);
}

static void write_indented(Buffer *out, const char *label, const char *text) {
    while (*text) {
        const size_t length = strcspn(text, "\n");
        buffer_format(out, "    %s%.*s\n", label, (int)length, text);
        text += length + (text[length] == '\n');
    }
}

void test_write_text(Buffer *out, const Test *test) {
    const TestRun *run = &test->run;
    buffer_format(out, "%-9s %s", OUTCOME_NAMES[run->outcome], test->name);
    if (test->sweep_point != 0)
        buffer_format(out,
                      test->sweep_cancels ? " when cancelled at point %" PRIu64 : " when allocation %" PRIu64 " fails",
                      test->sweep_point);
    else if (test->sweep_runs != 0)
        buffer_format(out,
                      test->sweep_cancels ? " (and cancelled at each of %" PRIu64 " points)"
                                          : " (and with each of %" PRIu64 " allocations failing)",
                      test->sweep_runs);
    buffer_char(out, '\n');
    if (test_is_good(test) || !strstr(run->errors, run->message))
        write_indented(out, "", run->message);
    if (test_is_good(test))
        return;
    write_indented(out, "stdout: ", run->output);
    write_indented(out, "stderr: ", run->errors);
}

static uint32_t count_of(const Tests *tests, TestOutcome outcome) {
    uint32_t count = 0;
    FOR_EACH (const Test, test, *tests)
        count += test->run.outcome == outcome;
    return count;
}

static uint64_t count_own_unwraps(const Tests *tests) {
    uint64_t count = 0;
    FOR_EACH (const Test, test, *tests)
        count += test->own_unwraps;
    return count;
}

void tests_write_summary(Buffer *out, const Tests *tests) {
    for (TestOutcome outcome = 0; outcome < TEST_OUTCOME_COUNT; outcome++)
        if (outcome <= TEST_FAILED || count_of(tests, outcome) != 0)
            buffer_format(out, "%s%u %s", outcome != 0 ? ", " : "", count_of(tests, outcome), OUTCOME_NAMES[outcome]);
    if (count_own_unwraps(tests) != 0)
        buffer_format(out, " (%" PRIu64 " unwrapped by the test itself)", count_own_unwraps(tests));
    buffer_char(out, '\n');
}

void tests_write_json(Buffer *out, const Tests *tests) {
    buffer_text(out, "{\"version\":1,\"tests\":[");
    FOR_EACH (const Test, test, *tests) {
        json_open_element(out);
        json_text_member(out, "name", test->name);
        json_text_member(out, "outcome", OUTCOME_NAMES[test->run.outcome]);
        json_text_member(out, "message", test->run.message);
        json_text_member(out, "stdout", test->run.output);
        json_text_member(out, "stderr", test->run.errors);
        buffer_format(out,
                      ",\"milliseconds\":%" PRIu64 ",\"sweepRuns\":%" PRIu64 ",\"failingAllocation\":%" PRIu64
                      ",\"cancelledAt\":%" PRIu64 "}",
                      test->run.milliseconds, test->sweep_runs, test->sweep_cancels ? 0 : test->sweep_point,
                      test->sweep_cancels ? test->sweep_point : 0);
    }
    buffer_format(out, "],\"sweepUnwrappedByTest\":%" PRIu64 ",\"counts\":{", count_own_unwraps(tests));
    for (TestOutcome outcome = 0; outcome < TEST_OUTCOME_COUNT; outcome++)
        buffer_format(out, "%s\"%s\":%u", outcome != 0 ? "," : "", OUTCOME_NAMES[outcome], count_of(tests, outcome));
    buffer_text(out, "}}\n");
}
