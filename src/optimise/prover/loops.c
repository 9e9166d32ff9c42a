// Executes a loop symbolically, so that one *run* of its body covers every iteration, or *pass*.
//
// The state at the loop's head is the state on entry, except that each part of a variable that a pass changes is
// replaced by a *stand-in*: a fresh value of which only the invariants are known. Neither the changing parts nor the
// invariants are known beforehand, so the body is run several times:
//
//  1. While a run finds another part that changes, that part gets a stand-in and the run is repeated.
//  2. The first run that finds none is used to guess invariants (invariants.c).
//  3. Later runs assume the guesses, and drop those that do not hold again at the end of the pass.
//
// A run that finds no new change and drops nothing is a proof by induction over the passes. Only its obstacles and its
// exits count; those of earlier runs are discarded. If the runs or the fuel give out first, the prover forgets all that
// the loop might change and runs the body once more.
#include "optimise/prover/loops.h"

enum { MAX_RUNS = 8, MAX_VARYINGS = 24, DISTANCE_PER_FEAR = 256 };

// Generalising.

static Symbolic *stand_in_for(Loop *loop, const Symbolic *first) {
    Symbolic *stand_in = any_value_like(loop->prover, first);
    stand_in->stands_in = loop;
    loop->has_grown = true;
    if (first->kind == SYMBOLIC_INTEGER && loop->varyings.count < MAX_VARYINGS)
        VEC_PUSH(loop->prover->arena, &loop->varyings,
                 (Varying){.value = stand_in, .unknown = stand_in->form.terms[0].unknown, .first = first->form});
    return stand_in;
}

static void note_next(Loop *loop, const Symbolic *stand_in, const Symbolic *next) {
    FOR_EACH (Varying, varying, loop->varyings)
        if (varying->value == stand_in)
            varying->next = *form_of(loop->prover, next ? next : any_value_like(loop->prover, stand_in));
}

static bool is_filled_record(const Symbolic *value) {
    return value && value->kind == SYMBOLIC_RECORD && !value->is_blank;
}

// What stands for both the value at the head and the one after a pass, which may be null.
static Symbolic *generalise(Loop *loop, Symbolic *head, Symbolic *next) {
    Prover *prover = loop->prover;
    if (head->stands_in == loop) {
        note_next(loop, head, next);
        return head;
    }
    if (head->kind == SYMBOLIC_OPAQUE || is_same_value(head, next))
        return head;
    if (head->kind != SYMBOLIC_RECORD || !is_filled_record(next) || is_conditional_payload(head) ||
        is_conditional_payload(next))
        return stand_in_for(loop, head);
    for (uint32_t i = 0; i < head->parts.count; i++) {
        Symbolic *part = part_of(prover, head, i), *general = generalise(loop, part, part_of(prover, next, i));
        head = general == part ? head : with_part(prover, head, i, general);
    }
    return head;
}

// With the state at the entry.
static General *general_of(Loop *loop, VariableId variable) {
    Prover *prover = loop->prover;
    if (!map_get(&loop->general_by_variable, variable.index)) {
        VEC_PUSH(prover->arena, &loop->generals,
                 (General){variable, state_variable(&prover->state, variable)->binding});
        map_put(prover->arena, &loop->general_by_variable, variable.index, loop->generals.count);
    }
    return &loop->generals.items[map_get(&loop->general_by_variable, variable.index) - 1];
}

// Starts and ends at the end of a pass that began at `head`.
static void find_what_changed(Loop *loop, Point head) {
    Prover *prover = loop->prover;
    State *state = &prover->state;
    const Point end = state->point;
    VariableIds changed = {0};
    state_begin_listing(state);
    state_list_bound(state, end, head, &changed);
    Binding *after = ARENA_ARRAY(prover->arena, Binding, changed.count);
    for (uint32_t i = 0; i < changed.count; i++)
        after[i] = state_variable(state, changed.items[i])->binding;
    FOR_EACH (Varying, varying, loop->varyings)
        varying->next = varying->value->form;

    state_go(state, head);
    for (uint32_t i = 0; i < changed.count; i++) {
        const Binding before = state_variable(state, changed.items[i])->binding;
        if (!before.value && after[i].lending <= before.lending)
            continue;
        Binding *general = &general_of(loop, changed.items[i])->binding;
        loop->has_grown |= after[i].lending > general->lending;
        general->lending = after[i].lending > general->lending ? after[i].lending : general->lending;
        general->value = general->value ? generalise(loop, general->value, after[i].value) : NULL;
    }
    state_go(state, end);
}

// What the statements say without being run.

// The loop's statements, but for its last terminator.
typedef LIST(const NirStatement) Statements;

static Statements statements_of(const Loop *loop) {
    const NirBody *body = loop->prover->activation->body;
    const NirStatement *first = &body->statements.items[nir_block(body, loop->head)->first];
    return (Statements){first, (uint32_t)(nir_terminator(body, loop->last) - first)};
}

static void expect_change(Loop *loop, PlaceId place) {
    Prover *prover = loop->prover;
    Lvalue target;
    const Symbolic *value = peek_at_field(prover, place, &target) ? peek_at_target(prover, &target) : NULL;
    if (!value || value->kind != SYMBOLIC_INTEGER)
        return;
    prover->fuel--; // A loop inside others is scanned once for each.
    Binding *general = &general_of(loop, target.variable)->binding;
    general->value = generalise(loop, general->value, without_part(prover, general->value, &target));
}

// Saves the run that would only find that the integers which the loop assigns or lends have changed.
static void expect_changes(Loop *loop) {
    const Statements statements = statements_of(loop);
    FOR_EACH (const NirStatement, statement, statements) {
        if (PRESENT(statement->destination))
            expect_change(loop, statement->destination);
        if (statement->kind == NIR_BORROW && statement->borrow == BORROW_MUTABLE)
            expect_change(loop, statement->source);
    }
    loop->has_only_expected = loop->generals.count != 0;
}

// A loop that never repeats changes nothing at its head after all.
static void drop_expectations(Loop *loop) {
    loop->generals.count = loop->varyings.count = 0;
    loop->general_by_variable = (Map){0};
}

static void fear_change(Prover *prover, PlaceId id, bool is_lent) {
    const NirPlace *place = nir_place(prover->activation->body, id);
    const VariableId variable = variable_of(prover->activation, place->root);
    if (!PRESENT(id) || place->is_indirect)
        return;
    prover->state.distance += DISTANCE_PER_FEAR; // Hundreds of nested loops make the prover give up.
    if (is_lent)
        lend_variable(prover, variable, LENT_FOR_GOOD);
    forget_variable(prover, variable);
}

static void fear_changes(Loop *loop) {
    const Statements statements = statements_of(loop);
    FOR_EACH (const NirStatement, statement, statements) {
        fear_change(loop->prover, statement->destination, false);
        if (statement->kind == NIR_BORROW)
            fear_change(loop->prover, statement->source, true);
    }
    forget_memory(loop->prover);
}

// Running.

static void run_pass(Loop *loop) {
    Prover *prover = loop->prover;
    run_block(prover, loop->head, nir_block(prover->activation->body, loop->head)->first, 1);
    run_blocks(prover, (BlockId){loop->head.index + 1}, loop->last);
}

static void note_single_pass(const Loop *loop) {
    const Activation *activation = loop->prover->activation;
    const NirBlock *last = nir_block(activation->body, loop->last);
    if (activation->caller)
        return;
    for (uint32_t i = nir_block(activation->body, loop->head)->first; i < last->first + last->count; i++)
        if (loop->prover->reach[i] == REACHED)
            loop->prover->reach[i] = REACHED_IN_ONE_PASS;
}

// True if the run is the induction.
static bool try_run(Loop *loop, bool *has_guessed) {
    Prover *prover = loop->prover;
    State *state = &prover->state;
    const uint32_t arrivals = prover->arrivals.count;
    FOR_EACH (const General, general, loop->generals)
        state_bind(state, general->variable, general->binding);
    assume_invariants(loop);
    const Point head = state->point, first_change = {state->changes.count};
    run_pass(loop);

    const Paths ends = arrivals_at(prover, loop->head, arrivals);
    const bool expected_in_vain = loop->has_only_expected && ends.count == 0;
    loop->has_only_expected = false;
    if (expected_in_vain) {
        drop_expectations(loop);
        return false;
    }
    if (ends.count == 0) {
        note_single_pass(loop);
        record_repetition(loop, ends);
        return true;
    }
    join_paths(prover, ends);
    Path end = current_path(prover);
    const bool may_end_first_pass = state_unknown(state, loop->passes)->bounds.low == 0;
    loop->has_grown = false;
    find_what_changed(loop, head);
    if (loop->has_grown)
        return false;
    const bool is_induction = *has_guessed ? confirm_invariants(loop) : !guess_invariants(loop, first_change);
    *has_guessed = true;
    if (is_induction && !may_end_first_pass)
        note_single_pass(loop);
    if (is_induction)
        record_repetition(loop, (Paths){&end, 1});
    return is_induction;
}

static void run_until_stable(Loop *loop) {
    Prover *prover = loop->prover;
    State *state = &prover->state;
    const uint32_t arrivals = prover->arrivals.count, obstacles = prover->obstacles.count, calls = prover->calls.count,
                   wishes = prover->wishes.count;
    if (prover->fuel > 0)
        expect_changes(loop);

    bool has_guessed = false;
    for (uint32_t runs = 0; runs < MAX_RUNS && prover->fuel > 0; runs++) {
        const VariableId first_variable = {state->variables.count};
        if (try_run(loop, &has_guessed))
            return;
        resume_path(prover, loop->entry);
        take_back_arrivals(prover, arrivals);
        prover->obstacles.count = obstacles;
        prover->calls.count = calls;
        prover->wishes.count = wishes;
        stop_watching(prover, first_variable);
    }
    fear_changes(loop);
    loop->varyings.count = 0;
    run_pass(loop);
    record_repetition(loop, arrivals_at(prover, loop->head, arrivals));
}

void run_loop(Prover *prover, BlockId head) {
    Loop *loop = ARENA_NEW(prover->arena, Loop);
    loop->prover = prover;
    loop->head = head;
    loop->last = prover->activation->summary->loop_ends[head.index];
    loop->entry = current_path(prover);
    loop->time = ++prover->state.time;
    loop->passes = state_add_unknown(&prover->state, (Interval){0, UINT64_MAX}, loop->time);
    record_loop_entry(loop);
    const bool is_own = !prover->activation->caller;
    if (is_own)
        prover->unnamed_since = loop->time;
    prover->loop_depth += is_own;
    run_until_stable(loop);
    prover->loop_depth -= is_own;
}
