// The prover's parts, from the bottom up: linear forms, reasoning, joins, the guessing of invariants, and whole loops.
// Unknowns are shown as `a`, `b`, `c` and so on, in the order in which they are made.
#include "fixture.h"
#include "optimise/prover/loops.h"

#define FORM(constant, ...) form(constant, (const int32_t[LINEAR_MAX_TERMS]){__VA_ARGS__})

// `constant + factors[0] * a + factors[1] * b + …`
static Linear form(Wide constant, const int32_t *factors) {
    Linear result = linear_constant(constant);
    for (uint32_t i = 0; i < LINEAR_MAX_TERMS; i++)
        if (factors[i] != 0)
            result.terms[result.count++] = (Term){{i + 1}, factors[i]};
    return result;
}

static const char *show(Fixture *fixture, const Linear *shown) {
    Buffer out = {.arena = &fixture->arena};
    buffer_format(&out, "%lld", (long long)shown->constant);
    for (const Term *term = shown->terms; term != shown->terms + shown->count; term++)
        buffer_format(&out, " %+d%c", term->factor, (char)('a' + term->unknown.index - 1));
    return buffer_string(&out);
}

// A prover that runs no function. It has `count` unknowns, each from 0 to 1000.
static Prover *start(Fixture *fixture, uint32_t count) {
    Prover *prover = ARENA_NEW(&fixture->arena, Prover);
    *prover = (Prover){.program = fixture_empty_program(fixture), .arena = &fixture->arena};
    state_init(&prover->state, prover->arena, EFFORT_USUAL);
    for (uint32_t i = 0; i < count; i++)
        new_unknown(prover, (Interval){0, 1000});
    return prover;
}

static bool learn(Prover *prover, Linear fact) {
    return assume(&prover->state, &fact);
}

static bool proves(const Prover *prover, Linear claim) {
    return prove(&prover->state, &claim);
}

static void assert_bounds(const Prover *prover, Linear bounded, int low, int high) {
    const Interval bounds = bounds_of(&prover->state, &bounded);
    assert_int_equal(bounds.low, low);
    assert_int_equal(bounds.high, high);
}

// That `claim >= 0` is proved, and that `claim >= 1` is not.
static void assert_tight(const Prover *prover, Linear claim) {
    assert_true(proves(prover, claim));
    assert_false(proves(prover, linear_plus(&claim, -1)));
}

// Linear forms.

static void combining_merges_and_cancels_terms(void **state) {
    const Linear left = FORM(5, 2, 0, 3), right = FORM(-1, 0, 7, 2);
    Linear sum;
    assert_true(linear_combine(&sum, 2, &left, -3, &right));
    assert_string_equal(show(*state, &sum), "13 +4a -21b");
    assert_true(linear_subtract(&sum, &sum, &sum));
    assert_string_equal(show(*state, &sum), "0");
}

static void a_result_that_does_not_fit_is_refused(void **state) {
    const Linear full = FORM(0, 1, 1, 1, 1, 1, 1, 1, 1), ninth = linear_unknown((UnknownId){9});
    const Linear largest = FORM(0, LINEAR_MAX_FACTOR), one = FORM(0, 1), huge = linear_constant((Wide)1 << 93);
    Linear sum = linear_constant(7);
    assert_false(linear_combine(&sum, 1, &full, 1, &ninth));
    assert_false(linear_combine(&sum, 1, &largest, 1, &one));
    assert_false(linear_combine(&sum, 1, &huge, 1, &huge));
    assert_string_equal(show(*state, &sum), "7");
    assert_true(linear_combine(&sum, 1, &largest, -1, &one));
    assert_string_equal(show(*state, &sum), "0 +2147483646a");
}

static void tightening_rounds_the_constant_down(void **state) {
    Linear forms[] = {FORM(-3, 4, -6), FORM(3, 4, -6), FORM(3, 4, -5)};
    const char *const expected[] = {"-2 +2a -3b", "1 +2a -3b", "3 +4a -5b"};
    for (size_t i = 0; i < 3; i++) {
        linear_tighten(&forms[i]);
        assert_string_equal(show(*state, &forms[i]), expected[i]);
    }
}

// Reasoning.

static void a_fact_narrows_the_bounds_of_its_unknowns(void **state) {
    Prover *prover = start(*state, 2);
    assert_true(learn(prover, FORM(-10, -3, 1))); // 3a + 10 <= b
    assert_bounds(prover, FORM(0, 1), 0, 330);
    assert_bounds(prover, FORM(0, 0, 1), 10, 1000);
    assert_false(learn(prover, FORM(-331, 1)));
}

static void inequalities_are_chained(void **state) {
    Prover *prover = start(*state, 4);
    learn(prover, FORM(-1, -1, 1));      // a < b
    learn(prover, FORM(-1, 0, -1, 1));   // b < c
    learn(prover, FORM(0, 0, 0, -1, 1)); // c <= d
    assert_tight(prover, FORM(-2, -1, 0, 0, 1));
    assert_false(proves(prover, FORM(0, 1, 0, 0, -1)));
}

// Over the rationals, `2a >= b` and `b >= 2c + 1` would give only `a >= c + 1/2`.
static void unknowns_are_integers(void **state) {
    Prover *prover = start(*state, 3);
    learn(prover, FORM(0, 2, -1));
    learn(prover, FORM(-1, 0, 1, -2));
    assert_tight(prover, FORM(-1, 1, 0, -1));
}

// With `c = (b - a) / 2`, the proof of a + c < d must cancel the narrowest unknown first.
static void a_midpoint_is_below_the_end(void **state) {
    Prover *prover = start(*state, 4);
    learn(prover, FORM(-1, -1, 1));      // a < b
    learn(prover, FORM(0, -1, 1, -2));   // 2c <= b - a
    learn(prover, FORM(0, 0, -1, 0, 1)); // b <= d
    assert_tight(prover, FORM(-1, -1, 0, -1, 1));
}

static void a_disequality_trims_a_range_or_is_remembered(void **state) {
    Prover *prover = start(*state, 2);
    const Linear a = FORM(0, 1), difference = FORM(0, 1, -1), reversed = FORM(0, -1, 1);
    assert_true(assume_outside(&prover->state, &a, (Interval){0, 0}));
    assert_bounds(prover, a, 1, 1000);
    assert_false(prove_nonzero(&prover->state, &reversed));
    assert_true(assume_outside(&prover->state, &difference, (Interval){0, 0}));
    assert_true(prove_nonzero(&prover->state, &reversed));
    assert_false(assume_outside(&prover->state, &a, (Interval){1, 1000}));
}

static void each_point_has_only_its_own_facts(void **state) {
    Prover *prover = start(*state, 2);
    const Linear less = FORM(-1, -1, 1), greater = FORM(-1, 1, -1);
    learn(prover, FORM(-5, 1));
    const Point fork = prover->state.point;
    learn(prover, less);
    const Point left = prover->state.point;
    state_go(&prover->state, fork);
    assert_false(proves(prover, less));
    learn(prover, greater);
    assert_int_equal(state_common_ancestor(&prover->state, prover->state.point, left).index, fork.index);
    state_go(&prover->state, left);
    assert_tight(prover, less);
    assert_false(proves(prover, greater));
    assert_bounds(prover, FORM(0, 1), 5, 999);
}

// Joins.

// One arm of a branch: it starts at `fork`, learns a fact, and assigns a value to the variable.
static Path run_arm(Prover *prover, Point fork, Linear fact, VariableId variable, Linear value) {
    state_go(&prover->state, fork);
    learn(prover, fact);
    state_bind(&prover->state, variable, (Binding){.value = integer_value(prover, TY(U32), &value)});
    return current_path(prover);
}

// `x = if (test >= 0) { first } else { second }`. Gives `x` after the join.
static Linear join_branch(Prover *prover, Linear test, Linear first, Linear second) {
    const VariableId x = state_add_variable(&prover->state, TY(U32), true);
    const Point fork = prover->state.point;
    Path arms[2];
    arms[0] = run_arm(prover, fork, test, x, first);
    arms[1] = run_arm(prover, fork, linear_taken_from(-1, &test), x, second);
    join_paths(prover, (Paths){arms, 2});
    return state_variable(&prover->state, x)->binding.value->form;
}

static void a_joined_value_has_the_hull_of_its_bounds(void **state) {
    Prover *prover = start(*state, 1);
    const Linear x = join_branch(prover, FORM(9, -1), FORM(3, 1), linear_constant(40));
    assert_string_equal(show(*state, &x), "0 +1b");
    assert_bounds(prover, x, 3, 40);
    assert_bounds(prover, FORM(0, 1), 0, 1000);
}

static void a_join_keeps_the_relations_that_every_path_proves(void **state) {
    Prover *prover = start(*state, 2);
    join_branch(prover, FORM(-1, -1, 1), FORM(0, 1), FORM(0, 0, 1)); // c = min(a, b)
    assert_tight(prover, FORM(0, 1, 0, -1));
    assert_tight(prover, FORM(0, 0, 1, -1));
    assert_false(proves(prover, FORM(0, -1, 0, 1)));
    assert_false(proves(prover, FORM(0, -1, 1)));
}

static void a_join_keeps_what_was_known_before_the_branch(void **state) {
    Prover *prover = start(*state, 3);
    learn(prover, FORM(-1, -1, 1));
    const Linear x = join_branch(prover, FORM(-7, 0, 0, 1), FORM(2, 1), FORM(2, 1));
    assert_string_equal(show(*state, &x), "2 +1a");
    assert_tight(prover, FORM(-1, -1, 1));
}

static void a_join_keeps_what_one_path_learnt_and_the_other_proves(void **state) {
    Prover *prover = start(*state, 3);
    const Point fork = prover->state.point;
    Path arms[2];
    learn(prover, FORM(-1, -1, 1));   // a < b
    learn(prover, FORM(0, 0, -1, 1)); // b <= c
    arms[0] = current_path(prover);
    state_go(&prover->state, fork);
    learn(prover, FORM(-1, -1, 0, 1)); // a < c
    arms[1] = current_path(prover);
    join_paths(prover, (Paths){arms, 2});
    assert_tight(prover, FORM(-1, -1, 0, 1));
    assert_false(proves(prover, FORM(0, -1, 1)));
}

// Invariants.

// A loop in which `a` is fixed, `b` counts the iterations, and `c` starts at 0. It is left at the end of one
// iteration, which has tested `c < a` and leaves `c` with the value `next`.
static Loop *guess_for(Prover *prover, Linear next) {
    Loop *loop = ARENA_NEW(prover->arena, Loop);
    *loop = (Loop){.prover = prover, .entry = current_path(prover), .time = ++prover->state.time};
    loop->passes = new_unknown(prover, (Interval){0, UINT64_MAX}).terms[0].unknown;
    Symbolic *value = any_value(prover, TY(U32));
    VEC_PUSH(prover->arena, &loop->varyings,
             (Varying){.value = value, .unknown = value->form.terms[0].unknown, .next = next});
    new_unknown(prover, (Interval){0, 1}); // `d`, for a step that differs between iterations.
    const Point first_change = {prover->state.changes.count};
    learn(prover, FORM(-1, 1, 0, -1));
    assert_true(guess_invariants(loop, first_change));
    return loop;
}

static const char *show_invariants(Fixture *fixture, const Loop *loop) {
    Buffer out = {.arena = &fixture->arena};
    FOR_EACH (const Linear, invariant, loop->invariants)
        buffer_format(&out, "%s%s", out.length != 0 ? ", " : "", show(fixture, invariant));
    return buffer_string(&out);
}

static void a_constant_step_makes_a_counter(void **state) {
    const Loop *loop = guess_for(start(*state, 1), FORM(3, 0, 0, 1));
    assert_true(loop->varyings.items[0].is_counter);
    assert_string_equal(show(*state, &loop->varyings.items[0].value->form), "0 +3b");
    assert_string_equal(show_invariants(*state, loop), "1002 -1c, 2 +1a -1c");
}

static void a_guess_that_an_iteration_breaks_is_dropped(void **state) {
    Prover *prover = start(*state, 1);
    Loop *loop = guess_for(prover, FORM(0, 0, 0, 1, 1));
    assert_false(loop->varyings.items[0].is_counter);
    assert_string_equal(show_invariants(*state, loop), "0 +1c, 0 +1b -1c, 1000 -1c, 999 -1c, 0 +1a -1c");
    assume_invariants(loop);
    learn(prover, FORM(-1, 1, 0, -1));
    assert_false(confirm_invariants(loop));
    assert_string_equal(show_invariants(*state, loop), "0 +1c, 0 +1b -1c, 1000 -1c, 0 +1a -1c");
    assert_true(confirm_invariants(loop));
}

// Whole functions.

// The source text of each check of the function `f` that is not proved.
static const char *unproved(Fixture *fixture, const char *function) {
    const char *text =
        arena_format(&fixture->arena, "%s fn main() { let a = [0u8; 4]; Console.write(f(a[..])); }", function);
    Program *program =
        fixture_compile(fixture, (Options){.command = COMMAND_BUILD, .no_bce = true, .no_oce = true}, text);
    Optimiser optimiser = {.program = program, .instances = &fixture->compilation.instances, .arena = &fixture->arena};
    summarise_instances(&optimiser);
    InstanceId id = {1};
    while (!SAME(instances_get(optimiser.instances, id)->callee.function, function_named(program, "f")))
        id.index++;
    find_obstacles(&optimiser, id, &fixture->arena);

    const NirBody *body = instances_get(optimiser.instances, id)->body;
    const SourceFile *file =
        source_file(program->sources, source_file_at(program->sources, body->statements.items[0].span.start));
    Buffer out = {.arena = &fixture->arena};
    for (uint32_t i = 0; i < body->statements.count; i++) {
        const Span span = body->statements.items[i].span;
        const Obstacle *obstacle = summary_of(&optimiser, id)->obstacles[i];
        if (obstacle)
            buffer_format(&out, "%s %.*s;", obstacle->kind == PANIC_INDEX ? "index" : "operation",
                          (int)(span.end - span.start), file->text + (span.start - file->base));
    }
    return buffer_string(&out);
}

static void a_loop_proves_exactly_the_indexes_that_its_test_covers(void **state) {
    assert_string_equal(unproved(*state, "fn f(s: Slice<u8>) -> u8 {"
                                         "    var x: u8 = 0; var i: usize = 0;"
                                         "    while (i + 1 < s.length) { x ^= s[i] ^ s[i + 1] ^ s[i + 2]; i += 2; }"
                                         "    return x;"
                                         "}"),
                        "index i + 2;");
}

static const char *lagging_index(Fixture *fixture, int step) {
    return arena_format(&fixture->arena,
                        "fn f(s: Slice<u8>) -> u8 {"
                        "    var x: u8 = 0; var kept: usize = 0;"
                        "    for (i in 0..s.length) { if (s[i] != 0) { x ^= s[kept]; kept += %d; } }"
                        "    return x;"
                        "}",
                        step);
}

static void an_index_that_lags_behind_a_counter_is_in_bounds(void **state) {
    assert_string_equal(unproved(*state, lagging_index(*state, 1)), "");
    assert_string_equal(unproved(*state, lagging_index(*state, 2)), "index kept;");
}

// The test in the body suggests `at <= s.length`, which is an invariant only if the step is under that test.
static const char *guarded_step(Fixture *fixture, const char *inside, const char *after) {
    return arena_format(&fixture->arena,
                        "fn f(s: Slice<u8>) -> u8 {"
                        "    var x: u8 = 0; var at: usize = 0;"
                        "    for (n in 0..100u32) { let seen = s[..at]; if (at < s.length) { x ^= s[at]; %s } %s }"
                        "    return x;"
                        "}",
                        inside, after);
}

static void a_guess_counts_only_once_it_is_confirmed(void **state) {
    assert_string_equal(unproved(*state, guarded_step(*state, "at += 1;", "")), "");
    assert_string_equal(unproved(*state, guarded_step(*state, "", "at += 1;")), "operation s[..at];");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(combining_merges_and_cancels_terms),
        TEST(a_result_that_does_not_fit_is_refused),
        TEST(tightening_rounds_the_constant_down),
        TEST(a_fact_narrows_the_bounds_of_its_unknowns),
        TEST(inequalities_are_chained),
        TEST(unknowns_are_integers),
        TEST(a_midpoint_is_below_the_end),
        TEST(a_disequality_trims_a_range_or_is_remembered),
        TEST(each_point_has_only_its_own_facts),
        TEST(a_joined_value_has_the_hull_of_its_bounds),
        TEST(a_join_keeps_the_relations_that_every_path_proves),
        TEST(a_join_keeps_what_was_known_before_the_branch),
        TEST(a_join_keeps_what_one_path_learnt_and_the_other_proves),
        TEST(a_constant_step_makes_a_counter),
        TEST(a_guess_that_an_iteration_breaks_is_dropped),
        TEST(a_loop_proves_exactly_the_indexes_that_its_test_covers),
        TEST(an_index_that_lags_behind_a_counter_is_in_bounds),
        TEST(a_guess_counts_only_once_it_is_confirmed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
