// The `@test` functions of a program (docs/test-functions.md): the harness that calls one, and what became of each.
#ifndef TOOLING_TESTS_H
#define TOOLING_TESTS_H

#include "host/process.h"
#include "syntax/synthesis.h"

#define TEST_OUTCOMES(X)      \
    X(PASSED, "passed")       \
    X(FAILED, "failed")       \
    X(PANICKED, "panicked")   \
    X(CRASHED, "crashed")     \
    X(EXITED, "exited")       \
    X(TIMED_OUT, "timed out") \
    X(LEAKED, "leaked")       \
    X(SKIPPED, "skipped")

typedef enum {
#define X(name, text) TEST_##name,
    TEST_OUTCOMES(X)
#undef X
        TEST_OUTCOME_COUNT
} TestOutcome;

// One process.
typedef struct {
    TestOutcome outcome;
    const char *message, *output, *errors;
    uint64_t milliseconds;
    bool met_sweep_point;
} TestRun;

typedef struct {
    const char *name;
    AstItemId syntax;
    Span span;            // Of the whole function.
    TestRun run;          // The first, unless one of a sweep went wrong.
    uint64_t sweep_runs;  // Those in which an allocation failed or the tasks were cancelled.
    uint64_t own_unwraps; // Those of them that were excused for ending at the test's own `!`.
    uint64_t sweep_point; // Not 0 if `run` is of a sweep: the number of its allocation or cancellation.
    bool sweep_cancels;
} Test;
typedef VEC(Test) Tests;

// Those whose names contain `filter`, in bytewise order.
Tests tests_find(const Ast *ast, const Interner *interner, const SourceMap *sources, const char *filter);

// Adds the harness for these tests, of which there is at least one. Gives its entry point, a function that runs the
// test whose position in `tests` the process is told, or none after an error.
AstItemId tests_synthesise_harness(const Synthesiser *synthesiser, const Tests *tests);

// Fills in the outcome and the message, from the harness's report and `run->errors`.
void test_judge(Arena *arena, TestRun *run, const char *report, ChildEnd end);

// Whether the run ended at a `!` in test code: in the test's function, or in a file below one of the folders.
bool test_is_own_unwrap(const SourceMap *sources, Words test_folders, const Test *test, const TestRun *run);

static inline bool test_is_good(const Test *test) {
    return test->run.outcome == TEST_PASSED || test->run.outcome == TEST_SKIPPED;
}

void test_write_text(Buffer *out, const Test *test);
void tests_write_summary(Buffer *out, const Tests *tests);
void tests_write_json(Buffer *out, const Tests *tests);

#endif
