// The loan analysis, from the bottom up: the shapes of types, the points-to solver, the extraction and application of
// summaries, and their fixed point over a cycle of calls. safety/loans.h and shapes.h define the terms.
#include "check/check.h"
#include "fixture.h"
#include "nir/build.h"
#include "safety/batch.h"
#include "safety/summaries.h"
#include "syntax/parse.h"

static const char DECLARATIONS[] =
    "struct Note<region r> { value: borrow(r) u32; }"
    "struct Job<region r> { input: borrow(r) u32; out: borrow mut(r) Note<r>; }"
    "struct Tree<region r> { forest: Vector<Forest<r>>; out: borrow mut(r) Note<r>; }"
    "struct Forest<region r> { trees: Vector<Tree<r>>; spare: borrow(r) Note<r>; }"
    "fn types(a: u32, b: Note, c: borrow mut Note, d: Job, e: borrow Job, f: Tree, g: Forest) {}"
    "fn store(job: Job) { job.out.value = job.input; }"
    "fn ignore(job: Job) {}";

// The positions of the parameters of `types`.
typedef enum { NUMBER, NOTE, NOTE_LINK, JOB, JOB_LINK, TREE, FOREST } Sample;

// A program whose declarations are checked, and whose bodies are lowered on demand but not ownership-checked.
typedef struct {
    Arena *arena;
    Interner interner;
    Ast ast;
    Program program;
    Checker *checker;
    NirBody **bodies; // By FunctionId.
    Shapes *shapes;
    Summaries *summaries;
    LoanGraph graph; // Empty at first.
} Subject;

static NirBody *body_of(void *context, FunctionId function) {
    Subject *subject = context;
    if (!subject->bodies[function.index]) {
        const HirBody *hir = check_body(subject->checker, function, subject->arena);
        assert_non_null(hir);
        subject->bodies[function.index] = nir_copy(nir_build(&subject->program, hir, subject->arena), subject->arena);
    }
    return subject->bodies[function.index];
}

static Subject *start(Fixture *fixture, const char *more_text) {
    Arena *arena = &fixture->arena;
    Compilation *compilation = fixture_load(fixture, (Options){.command = COMMAND_CHECK},
                                            arena_format(arena, "%s%s", DECLARATIONS, more_text));
    const SourceMap *sources = &compilation->sources;
    Diagnostics *diagnostics = &compilation->diagnostics;
    Subject *subject = ARENA_NEW(arena, Subject);
    Program *program = &subject->program;
    subject->arena = arena;
    interner_init(&subject->interner, arena);
    ast_init(&subject->ast, arena);
    for (FileId file = {1}; file.index < sources->files.count; file.index++)
        syntax_parse_file(&subject->ast, &subject->interner, sources, file, diagnostics);
    program_init(program, arena, &subject->interner, sources, PROFILE_HOSTED, TARGET_LP64);
    subject->checker = check_declarations(program, &subject->ast, diagnostics, (CheckOptions){0});
    assert_no_errors(diagnostics);
    subject->bodies = ARENA_ARRAY(arena, NirBody *, program->functions.count);
    subject->shapes = shapes_start(program);
    subject->summaries = summaries_start(program, subject->shapes, (BodySource){body_of, subject});
    loans_init(&subject->graph, program, subject->shapes, subject->summaries, arena);
    return subject;
}

static TypeId type_of(const Subject *subject, Sample sample) {
    const Program *program = &subject->program;
    return program_function(program, function_named(program, "types"))->parameters.items[sample].type;
}

static const char *show_key(Subject *subject, TypeId key) {
    return PRESENT(key) ? type_name(&subject->program, key) : "plain";
}

// Shapes.

static const char *show_shape(Subject *subject, Sample sample) {
    const Shape shape = shapes_get(subject->shapes, type_of(subject, sample));
    Buffer out = {.arena = subject->arena};
    FOR_EACH (const TypeId, key, shape.keys)
        buffer_format(&out, "[%s]", show_key(subject, *key));
    return buffer_string(&out);
}

static void a_value_has_a_slot_for_each_type_of_link(void **state) {
    Subject *subject = start(*state, "");
    assert_string_equal(show_shape(subject, NUMBER), "");
    assert_string_equal(show_shape(subject, NOTE), "[plain]");
    assert_string_equal(show_shape(subject, NOTE_LINK), "[borrow mut Note]");
    assert_string_equal(show_shape(subject, JOB), "[plain][borrow mut Note]");
    assert_string_equal(show_shape(subject, JOB_LINK), "[borrow Job]");
}

// Asking about `Tree` first leaves `Forest` unfinished until the walk is back at `Tree`.
static void types_that_contain_each_other_have_one_shape(void **state) {
    Subject *subject = start(*state, "");
    assert_string_equal(show_shape(subject, TREE), "[plain][borrow mut Note][borrow Note]");
    assert_string_equal(show_shape(subject, FOREST), "[plain][borrow mut Note][borrow Note]");
}

static void only_a_link_inside_something_is_nested(void **state) {
    Subject *subject = start(*state, "");
    for (Sample sample = NUMBER; sample <= FOREST; sample++)
        assert_int_equal(is_nested(subject->shapes, type_of(subject, sample)), sample >= JOB);
}

// The solver.

static Site add_local(Subject *subject, Sample sample) {
    return loans_add_local(&subject->graph, (LocalId){0}, type_of(subject, sample));
}

// A node that holds a new loan. Loans are numbered from 0.
static NodeId add_loan(LoanGraph *graph) {
    const NodeId node = loans_add_node(graph);
    VEC_PUSH(graph->arena, &graph->loans, (Loan){.kind = LOAN_SHARED, .node = node});
    return node;
}

// `holder`'s link of this type gets a new loan, and may point to `referent`.
static void lend(Subject *subject, Site referent, Site holder, Sample link) {
    const NodeId loan = add_loan(&subject->graph);
    loans_point_to(&subject->graph, loan, referent);
    loans_write(&subject->graph, holder, type_of(subject, link), loan);
}

static Site behind(Subject *subject, Site holder, Sample link) {
    return (Site){.link = loans_read(&subject->graph, holder, type_of(subject, link))};
}

// Bit `n` says that the node may hold loan `n`.
static Bits loans_at(LoanGraph *graph, NodeId node) {
    loans_solve(graph);
    LoanBatch batch = {0};
    batch_spread(graph, &batch, 0);
    return batch.held[node.index];
}

static Bits plain_loans(LoanGraph *graph, Site site) {
    return loans_at(graph, loans_read(graph, site, PLAIN));
}

static void a_store_reaches_every_target_and_no_other(void **state) {
    Subject *subject = start(*state, "");
    LoanGraph *graph = &subject->graph;
    const Site first = add_local(subject, NOTE), second = add_local(subject, NOTE), other = add_local(subject, NOTE);
    const Site link = add_local(subject, NOTE_LINK);
    lend(subject, first, link, NOTE_LINK);                                        // Loan 0.
    loans_write(graph, behind(subject, link, NOTE_LINK), PLAIN, add_loan(graph)); // Loan 1.
    lend(subject, second, link, NOTE_LINK); // Loan 2. The order of the constraints does not matter.
    assert_int_equal(plain_loans(graph, first), bit_of(1));
    assert_int_equal(plain_loans(graph, second), bit_of(1));
    assert_int_equal(plain_loans(graph, other), 0);
}

static void a_copy_takes_the_targets_and_nothing_flows_back(void **state) {
    Subject *subject = start(*state, "");
    LoanGraph *graph = &subject->graph;
    const Site first = add_local(subject, NOTE), second = add_local(subject, NOTE);
    const Site original = add_local(subject, NOTE_LINK), copy = add_local(subject, NOTE_LINK);
    loans_write(graph, first, PLAIN, add_loan(graph));  // Loan 0.
    loans_write(graph, second, PLAIN, add_loan(graph)); // Loan 1.
    lend(subject, first, original, NOTE_LINK);
    lend(subject, second, copy, NOTE_LINK);
    loans_copy(graph, (Passed){original, type_of(subject, NOTE_LINK)}, copy);
    assert_int_equal(plain_loans(graph, behind(subject, original, NOTE_LINK)), bit_of(0));
    assert_int_equal(plain_loans(graph, behind(subject, copy, NOTE_LINK)), bit_of(0) | bit_of(1));
}

static void a_link_keeps_alive_all_that_it_leads_to(void **state) {
    Subject *subject = start(*state, "");
    LoanGraph *graph = &subject->graph;
    const Site note = add_local(subject, NOTE), job = add_local(subject, JOB), link = add_local(subject, JOB_LINK);
    lend(subject, note, job, NOTE_LINK);                                                                     // Loan 0.
    lend(subject, job, link, JOB_LINK);                                                                      // Loan 1.
    loans_write(graph, behind(subject, behind(subject, link, JOB_LINK), NOTE_LINK), PLAIN, add_loan(graph)); // Loan 2.
    assert_int_equal(plain_loans(graph, note), bit_of(2));
    assert_int_equal(plain_loans(graph, job), 0);
    assert_int_equal(loans_at(graph, loans_object(graph, job.object)->reach), bit_of(0) | bit_of(2));
    assert_int_equal(loans_at(graph, loans_object(graph, link.object)->reach), bit_of(0) | bit_of(1) | bit_of(2));
}

// Summaries.

static LoanSummary summarise(Subject *subject, const char *name) {
    LoanGraph graph;
    loans_init(&graph, &subject->program, subject->shapes, subject->summaries, subject->arena);
    loans_add_body(&graph, body_of(subject, function_named(&subject->program, name)), RAW_MEMORY_IS_STATIC);
    loans_solve(&graph);
    return summary_extract(&graph);
}

static const char *show_slot(Subject *subject, const LoanSummary *summary, SharedSlot slot) {
    static const char *const KINDS[] = {[OBJECT_LOCAL] = "local",
                                        [OBJECT_PARAMETER] = "parameter",
                                        [OBJECT_RESULT] = "result",
                                        [OBJECT_LENT] = "lent",
                                        [OBJECT_STATIC] = "static"};
    const SharedObject object = summary->objects.items[slot.object];
    return arena_format(subject->arena, "%s%u[%s]", KINDS[object.kind], object.parameter, show_key(subject, slot.key));
}

static const char *show_summary(Subject *subject, const char *name) {
    static const char *const VERBS[] = {
        [FACT_LEADS_TO] = "leads to", [FACT_POINTS_TO] = "points to", [FACT_HOLDS] = "holds"};
    const LoanSummary summary = summarise(subject, name);
    Buffer out = {.arena = subject->arena};
    FOR_EACH (const LoanFact, fact, summary.facts)
        buffer_format(&out, "%s %s %s; ", show_slot(subject, &summary, fact->slot), VERBS[fact->kind],
                      show_slot(subject, &summary, fact->other));
    return buffer_string(&out);
}

static void a_summary_has_only_what_the_caller_can_see(void **state) {
    Subject *subject = start(*state, "fn keep(job: Job) { let copy = Note { value: job.input }; }");
    assert_string_equal(show_summary(subject, "store"), "lent0[plain] holds parameter0[plain]; "
                                                        "parameter0[borrow mut Note] leads to lent0[plain]; ");
    assert_string_equal(show_summary(subject, "ignore"), "");
    assert_string_equal(show_summary(subject, "keep"), "");
}

// The loans that a note has after the call of a function on a job that points to it. The job's input is loan 0.
static Bits stored_by(Fixture *fixture, const char *callee) {
    Subject *subject = start(fixture, "");
    LoanGraph *graph = &subject->graph;
    const Site note = add_local(subject, NOTE);
    const Passed job = {add_local(subject, JOB), type_of(subject, JOB)};
    loans_write(graph, job.at, PLAIN, add_loan(graph));
    lend(subject, note, job.at, NOTE_LINK);
    const LoanSummary summary = summarise(subject, callee);
    summary_apply(graph, &summary, (Arguments){&job, 1}, (Passed){.type = TY(VOID)});
    return plain_loans(graph, note);
}

static void applying_a_summary_repeats_the_stores_of_the_callee(void **state) {
    assert_int_equal(stored_by(*state, "store"), bit_of(0));
    assert_int_equal(stored_by(*state, "ignore"), 0);
}

// The fixed point.

// `ping` and `pong` call each other, and `ping` ends by calling `last`. The search meets `ping` first, so `pong` is
// solved before it, and learns what `last` does only when it is solved again.
static const Diagnostics *check_cycle(Fixture *fixture, const char *last) {
    Subject *subject = start(
        fixture, arena_format(&fixture->arena,
                              "fn ping(job: Job, n: u32) { if (n == 0) { %s(job); } else { pong(job, n); } }"
                              "fn pong(job: Job, n: u32) { ping(job, n - 1); }"
                              "fn caller() -> u32 {"
                              "    let lasting: u32 = 1;"
                              "    var note = Note { value: borrow lasting };"
                              "    ping(Job { input: borrow lasting, out: borrow mut note }, 1);"
                              "    { let brief: u32 = 2; pong(Job { input: borrow brief, out: borrow mut note }, 1); }"
                              "    return note.value;"
                              "}",
                              last));
    const Callee caller = {.function = function_named(&subject->program, "caller")};
    const Diagnostics *errors = summaries_add_check(subject->summaries, caller, subject->arena);
    summaries_solve(subject->summaries, true);
    return errors;
}

static void a_store_is_seen_through_a_cycle_of_calls(void **state) {
    const Diagnostics *errors = check_cycle(*state, "store");
    assert_int_equal(errors->error_count, 1);
    assert_string_equal(errors->list.items[0]->message, "'brief' goes out of scope while still borrowed");
    assert_int_equal(check_cycle(*state, "ignore")->error_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_value_has_a_slot_for_each_type_of_link),
        TEST(types_that_contain_each_other_have_one_shape),
        TEST(only_a_link_inside_something_is_nested),
        TEST(a_store_reaches_every_target_and_no_other),
        TEST(a_copy_takes_the_targets_and_nothing_flows_back),
        TEST(a_link_keeps_alive_all_that_it_leads_to),
        TEST(a_summary_has_only_what_the_caller_can_see),
        TEST(applying_a_summary_repeats_the_stores_of_the_callee),
        TEST(a_store_is_seen_through_a_cycle_of_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
