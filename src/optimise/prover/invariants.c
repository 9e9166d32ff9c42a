// Guesses the invariants of a loop from one symbolic iteration (a *pass*), and checks the guesses by induction. A guess
// is kept only if it holds on entry and, assuming all the guesses at the start of a pass, holds again at its end.
//
// An integer that changes by the same constant in every pass is a *counter*. It is rewritten as
// `first + step * passes`, where the unknown `passes` counts the completed passes, and this relates all counters to
// each other. The other guesses are:
//
//  - a value only rises or only falls, or does so by at most some amount in a pass;
//  - a value stays within the bounds that it has on entry and after a pass;
//  - an inequality that the body tests or checks holds at the head too, perhaps weakened by one step;
//  - a counter stays on one side of a value that the body compares it with for equality;
//  - a value that is set from a counter, or from one that has just moved, stays behind it.
//
// For example:
//
//     var kept: usize = 0;
//     for (i in 0..s.length) {
//         if (s[i] != 0) { s[kept] = s[i]; kept += 1; }
//     }
//
// `i` is a counter, and equals `passes`. `kept` rises by 0 or 1, which suggests kept >= 0 and kept <= passes. Both are
// confirmed, and with the loop's test i < s.length they prove that `s[kept]` is in bounds.
#include "optimise/prover/loops.h"

enum { MAX_INVARIANTS = 32, CHANGES_SEARCHED = 4096 };

typedef enum { AT_ENTRY, AT_HEAD, AFTER_PASS } Moment;

static const Varying *varying_named(const Loop *loop, UnknownId unknown) {
    FOR_EACH (const Varying, varying, loop->varyings)
        if (SAME(varying->unknown, unknown))
            return varying;
    return NULL;
}

static Linear meaning_of(const Loop *loop, UnknownId unknown, Moment moment) {
    const Linear itself = linear_unknown(unknown);
    const Varying *varying = varying_named(loop, unknown);
    if (varying)
        return moment == AT_ENTRY ? varying->first : moment == AT_HEAD ? varying->value->form : varying->next;
    if (!SAME(unknown, loop->passes))
        return itself;
    return moment == AT_ENTRY ? linear_constant(0) : linear_plus(&itself, moment == AFTER_PASS);
}

static bool instantiate(const Loop *loop, const Linear *invariant, Moment moment, Linear *claim) {
    *claim = linear_constant(invariant->constant);
    for (uint32_t i = 0; i < invariant->count; i++) {
        const Linear meaning = meaning_of(loop, invariant->terms[i].unknown, moment);
        if (!linear_combine(claim, 1, claim, invariant->terms[i].factor, &meaning))
            return false;
    }
    return true;
}

// Says whether none was dropped.
static bool keep_those_that_hold(Loop *loop, Moment moment) {
    const uint32_t count = loop->invariants.count;
    loop->invariants.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        Linear claim;
        if (instantiate(loop, &loop->invariants.items[i], moment, &claim) && prove(&loop->prover->state, &claim))
            loop->invariants.items[loop->invariants.count++] = loop->invariants.items[i];
    }
    return loop->invariants.count == count;
}

void assume_invariants(Loop *loop) {
    Prover *prover = loop->prover;
    FOR_EACH (const Varying, varying, loop->varyings)
        if (varying->is_counter)
            assume_within(&prover->state, &varying->value->form, range_of_type(prover->program, varying->value->type));
    FOR_EACH (const Linear, invariant, loop->invariants) {
        Linear claim;
        if (instantiate(loop, invariant, AT_HEAD, &claim))
            assume(&prover->state, &claim);
    }
}

bool confirm_invariants(Loop *loop) {
    bool is_confirmed = keep_those_that_hold(loop, AFTER_PASS);
    FOR_EACH (Varying, varying, loop->varyings) {
        const Linear stepped = linear_plus(&varying->value->form, varying->step);
        if (varying->is_counter && !linear_equals(&stepped, &varying->next)) {
            varying->value->form = linear_unknown(varying->unknown);
            is_confirmed = varying->is_counter = false;
        }
    }
    return is_confirmed;
}

// Guessing.

static void guess(Loop *loop, const Linear *invariant) {
    if (loop->invariants.count == MAX_INVARIANTS || invariant->count == 0)
        return;
    FOR_EACH (const Linear, known, loop->invariants)
        if (linear_equals(known, invariant))
            return;
    Linear claim;
    if (instantiate(loop, invariant, AT_ENTRY, &claim) && bounds_of(&loop->prover->state, &claim).high >= 0)
        VEC_PUSH(loop->prover->arena, &loop->invariants, *invariant);
}

// `sign * (value - first) + most * passes >= 0`: it never goes against `sign` by more than `most` in a pass.
static void guess_pace(Loop *loop, const Varying *varying, const Linear *change, int sign) {
    const State *state = &loop->prover->state;
    const Linear value = linear_unknown(varying->unknown), passes = linear_unknown(loop->passes);
    const Linear gain = sign > 0 ? *change : linear_taken_from(0, change), gain_plus_one = linear_plus(&gain, 1);
    Wide most = -bounds_of(state, &gain).low;
    if (most > 0 && prove(state, &gain))
        most = 0;
    else if (most > 1 && prove(state, &gain_plus_one))
        most = 1;
    Linear invariant;
    if (linear_combine(&invariant, sign, &value, -sign, &varying->first) &&
        linear_add_multiple(&invariant, &invariant, most, &passes))
        guess(loop, &invariant);
}

static void guess_from_change(Loop *loop, Varying *varying) {
    const State *state = &loop->prover->state;
    const Linear value = linear_unknown(varying->unknown);
    Linear change;
    if (!linear_subtract(&change, &varying->next, &value))
        return;
    varying->is_counter = change.count == 0;
    varying->step = change.constant;
    if (varying->is_counter)
        return;
    guess_pace(loop, varying, &change, 1);
    guess_pace(loop, varying, &change, -1);

    const Interval range = range_of_type(loop->prover->program, varying->value->type);
    const Interval first = bounds_of(state, &varying->first), next = bounds_of(state, &varying->next);
    const Linear above = linear_plus(&value, -wide_min(first.low, next.low)),
                 below = linear_taken_from(wide_max(first.high, next.high), &value);
    if (-above.constant > range.low)
        guess(loop, &above);
    if (below.constant < range.high)
        guess(loop, &below);
}

// From `i + n < length` come `i <= length` and, for a counter, the same one step later.
static void guess_from_fact(Loop *loop, const Linear *fact) {
    const State *state = &loop->prover->state;
    Linear invariant = linear_constant(fact->constant);
    Wide lag = 0;
    uint32_t varyings = 0, counters = 0;
    for (const Term *term = fact->terms; term != fact->terms + fact->count; term++) {
        const Varying *varying = varying_named(loop, term->unknown);
        if (varying || state_unknown(state, term->unknown)->birth < loop->time)
            invariant.terms[invariant.count++] = *term;
        varyings += varying != NULL;
        counters += varying && varying->is_counter;
        lag -= varying && varying->is_counter ? term->factor * varying->step : 0;
    }
    if (varyings == 0 || is_about_overflow(fact) || (counters == varyings && lag <= 0))
        return;
    if (counters != varyings && invariant.count == fact->count)
        guess(loop, &invariant);
    invariant.constant += counters == varyings ? lag : 1;
    guess(loop, &invariant);
    if (invariant.constant < 0 && invariant.count > 1) {
        invariant.constant = 0;
        guess(loop, &invariant);
    }
}

// With the state at the entry, a change below it holds what it made true.
static void guess_from_bounds(Loop *loop, const Change *change) {
    const Interval range = state_unknown(&loop->prover->state, change->unknown)->bounds;
    const Linear value = linear_unknown(change->unknown);
    const Linear above = linear_plus(&value, -change->bounds.low),
                 below = linear_taken_from(change->bounds.high, &value);
    if (change->bounds.low > range.low + 1)
        guess_from_fact(loop, &above);
    if (change->bounds.high < range.high - 1)
        guess_from_fact(loop, &below);
}

// A test such as `n != 63` may be what stops a value, from either side.
static void guess_from_exclusion(Loop *loop, const Linear *excluded) {
    bool varies = false;
    for (const Term *term = excluded->terms; term != excluded->terms + excluded->count; term++) {
        const Varying *varying = varying_named(loop, term->unknown);
        if (!varying && state_unknown(&loop->prover->state, term->unknown)->birth >= loop->time)
            return;
        varies |= varying && varying->is_counter;
    }
    const Linear negated = linear_taken_from(0, excluded);
    if (varies && !is_about_overflow(excluded)) {
        guess(loop, excluded);
        guess(loop, &negated);
    }
}

// After `last = i + 1`, where `i` counts up, `last` may never be ahead of `i`.
static void guess_from_binding(Loop *loop, const Change *change) {
    const Symbolic *value = change->binding.value;
    if (!value || value->kind != SYMBOLIC_INTEGER || value->form.count != 1 || value->form.terms[0].factor != 1)
        return;
    const uint32_t general = map_get(&loop->general_by_variable, change->variable.index);
    const Varying *counter = general != 0 ? varying_named(loop, value->form.terms[0].unknown) : NULL;
    if (!counter || !counter->is_counter || counter->step <= 0)
        return;
    FOR_EACH (const Varying, follower, loop->varyings) {
        const Linear behind = linear_unknown(follower->unknown), ahead = linear_unknown(counter->unknown);
        Linear gap;
        if (follower->value == loop->generals.items[general - 1].binding.value && !follower->is_counter &&
            linear_subtract(&gap, &ahead, &behind)) {
            gap.constant = wide_max(value->form.constant - counter->step, 0);
            guess(loop, &gap);
        }
    }
}

// The changing integer that a whole variable holds, if `change` binds such a variable to an integer.
static const Varying *varying_bound_by(const Loop *loop, const Change *change) {
    const uint32_t general = map_get(&loop->general_by_variable, change->variable.index);
    if (general == 0 || !change->binding.value || change->binding.value->kind != SYMBOLIC_INTEGER)
        return NULL;
    FOR_EACH (const Varying, varying, loop->varyings)
        if (varying->value == loop->generals.items[general - 1].binding.value)
            return varying;
    return NULL;
}

// After `at += length; start = at`, `start` may never be ahead of `at`. `moved` is the last change of such an integer.
static const Change *guess_from_copy(Loop *loop, const Change *moved, const Change *change) {
    const Varying *follower = varying_bound_by(loop, change);
    if (!follower)
        return moved;
    const Varying *leader = moved ? varying_bound_by(loop, moved) : follower;
    const Linear behind = linear_unknown(follower->unknown), ahead = linear_unknown(leader->unknown);
    Linear gap;
    if (leader != follower && change->binding.value->form.count != 0 &&
        linear_equals(&moved->binding.value->form, &change->binding.value->form) &&
        linear_subtract(&gap, &ahead, &behind))
        guess(loop, &gap);
    return change;
}

static void write_as_counter(const Loop *loop, Varying *varying) {
    const Linear passes = linear_unknown(loop->passes);
    varying->is_counter = linear_add_multiple(&varying->value->form, &varying->first, varying->step, &passes);
}

bool guess_invariants(Loop *loop, Point first_change) {
    State *state = &loop->prover->state;
    FOR_EACH (Varying, varying, loop->varyings)
        guess_from_change(loop, varying);
    state_go(state, loop->entry.point);
    const Change *moved = NULL;
    for (Point at = first_change; at.index < state->changes.count && at.index < first_change.index + CHANGES_SEARCHED;
         at.index++) {
        const Change *change = state_change(state, at);
        if (change->kind == CHANGE_FACT)
            guess_from_fact(loop, &change->fact->form);
        else if (change->kind == CHANGE_BOUNDS && varying_named(loop, change->unknown))
            guess_from_bounds(loop, change);
        else if (change->kind == CHANGE_EXCLUSION)
            guess_from_exclusion(loop, &change->fact->form);
        else if (change->kind == CHANGE_BINDING)
            guess_from_binding(loop, change);
        if (change->kind == CHANGE_BINDING)
            moved = guess_from_copy(loop, moved, change);
    }
    keep_those_that_hold(loop, AT_ENTRY);
    bool has_counters = false;
    FOR_EACH (Varying, varying, loop->varyings) {
        if (varying->is_counter)
            write_as_counter(loop, varying);
        has_counters |= varying->is_counter;
    }
    return has_counters || loop->invariants.count != 0;
}
