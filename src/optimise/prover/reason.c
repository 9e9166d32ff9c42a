// Decides whether a linear inequality follows from the known facts. The procedure is sound but incomplete, and takes
// bounded time.
//
// A claim `form >= 0` holds at once if interval arithmetic on the bounds of its unknowns shows it. Otherwise a multiple
// of a fact is subtracted from it so that one unknown cancels, as in Fourier-Motzkin elimination. The fact is at least
// 0, so it is enough to prove what remains, which becomes a new goal. The shortest goals are tried first.
//
// For example, with the facts `b - a - 1 >= 0` and `c - b >= 0`, take the claim `c - a - 1 >= 0`. Subtracting the
// second fact leaves the goal `b - a - 1 >= 0`, and subtracting the first from that leaves `0 >= 0`, which is true.
#include "optimise/prover/state.h"

#include <string.h>

enum { MAX_GOALS = 96, FACTS_PER_UNKNOWN = 8, MAX_DEPTH = 5, EXCLUSIONS_TRIED = 8 };

Interval bounds_of(const State *state, const Linear *form) {
    Interval sum = {form->constant, form->constant};
    for (uint32_t i = 0; i < form->count; i++) {
        const int32_t factor = form->terms[i].factor;
        const Interval *bounds = &state_unknown(state, form->terms[i].unknown)->bounds;
        sum.low += factor * (factor > 0 ? bounds->low : bounds->high);
        sum.high += factor * (factor > 0 ? bounds->high : bounds->low);
    }
    return sum;
}

typedef struct {
    Linear form;
    uint32_t depth;
    bool is_tried;
} Goal;

typedef struct {
    const State *state;
    Goal goals[MAX_GOALS];
    uint32_t count;
} Search;

// Of two goals with the same terms, the one with the larger constant is the easier.
static void add_goal(Search *search, const Linear *form, uint32_t depth) {
    for (uint32_t i = 0; i < search->count; i++) {
        const Linear *known = &search->goals[i].form;
        if (known->count == form->count && known->constant >= form->constant &&
            memcmp(known->terms, form->terms, form->count * sizeof(Term)) == 0)
            return;
    }
    if (search->count < MAX_GOALS)
        search->goals[search->count++] = (Goal){*form, depth, false};
}

// Since `scale * goal` is a multiple of `scale`, it is at least 0 as soon as it is above `-scale`.
static bool take_fact(Search *search, const Goal *goal, Term term, const Linear *fact) {
    const Wide scale = wide_abs(linear_factor(fact, term.unknown));
    Linear rest;
    if (!linear_combine(&rest, scale, &goal->form, -wide_abs(term.factor), fact))
        return false;
    rest.constant += scale - 1;
    linear_tighten(&rest);
    const Interval bounds = bounds_of(search->state, &rest);
    if (bounds.low < 0 && bounds.high >= 0 && goal->depth + 1 < MAX_DEPTH)
        add_goal(search, &rest, goal->depth + 1);
    return bounds.low >= 0;
}

static bool try_goal(Search *search, Goal *goal) {
    goal->is_tried = true;
    for (uint32_t i = goal->form.count; i-- != 0;) {
        const Term term = goal->form.terms[i];
        const Mention *mention = state_unknown(search->state, term.unknown)->mentions[term.factor > 0];
        for (uint32_t tried = 0; mention && tried < FACTS_PER_UNKNOWN; mention = mention->next, tried++)
            if (take_fact(search, goal, term, mention->fact))
                return true;
    }
    return false;
}

static Goal *most_promising(Search *search) {
    Goal *best = NULL;
    for (Goal *goal = search->goals; goal != search->goals + search->count; goal++)
        if (!goal->is_tried && (!best || goal->form.count + goal->depth < best->form.count + best->depth))
            best = goal;
    return best;
}

bool prove(const State *state, const Linear *claim) {
    const Interval bounds = bounds_of(state, claim);
    if (bounds.low >= 0 || bounds.high < 0)
        return bounds.low >= 0;
    Search search;
    search.state = state;
    search.count = 1;
    search.goals[0] = (Goal){*claim, 0, false};
    linear_tighten(&search.goals[0].form);
    Goal *goal = search.goals;
    for (uint32_t tried = 0; goal && tried < state->effort; tried++, goal = most_promising(&search))
        if (try_goal(&search, goal))
            return true;
    return false;
}

bool prove_at_most(const State *state, const Linear *smaller, const Linear *larger) {
    Linear difference;
    return linear_subtract(&difference, larger, smaller) && prove(state, &difference);
}

bool prove_within(const State *state, const Linear *form, Interval interval) {
    const Linear above_low = linear_plus(form, -interval.low), below_high = linear_taken_from(interval.high, form);
    return prove(state, &above_low) && prove(state, &below_high);
}

bool prove_nonzero(const State *state, const Linear *form) {
    const Linear negated = linear_taken_from(0, form);
    const Fact *exclusion = state->exclusions;
    for (uint32_t tried = 0; exclusion && tried < EXCLUSIONS_TRIED; exclusion = exclusion->earlier_exclusion, tried++)
        if (linear_equals(&exclusion->form, form) || linear_equals(&exclusion->form, &negated))
            return true;
    const Linear positive = linear_plus(form, -1), negative = linear_plus(&negated, -1);
    return prove(state, &positive) || prove(state, &negative);
}

// With every other term as large as it can be, the form has `slack` to spare: that limits how far this one can fall.
static void narrow(State *state, Term term, Wide slack) {
    const Interval old = state_unknown(state, term.unknown)->bounds;
    const Wide reach = wide_floor_divide(slack, wide_abs(term.factor));
    if (reach < old.high - old.low)
        state_set_bounds(state, term.unknown,
                         term.factor > 0 ? (Interval){old.high - reach, old.high}
                                         : (Interval){old.low, old.low + reach});
}

bool assume(State *state, const Linear *claim) {
    Linear fact = *claim;
    linear_tighten(&fact);
    const Interval bounds = bounds_of(state, &fact);
    if (bounds.low >= 0 || bounds.high < 0)
        return bounds.low >= 0;
    for (uint32_t i = 0; i < fact.count; i++)
        narrow(state, fact.terms[i], bounds.high);
    if (fact.count > 1)
        state_add_fact(state, CHANGE_FACT, &fact);
    return true;
}

bool assume_at_most(State *state, const Linear *smaller, const Linear *larger) {
    Linear difference;
    return !linear_subtract(&difference, larger, smaller) || assume(state, &difference);
}

bool assume_within(State *state, const Linear *form, Interval interval) {
    const Linear above_low = linear_plus(form, -interval.low), below_high = linear_taken_from(interval.high, form);
    return assume(state, &above_low) && assume(state, &below_high);
}

bool assume_outside(State *state, const Linear *form, Interval interval) {
    const Linear above_low = linear_plus(form, -interval.low), below_high = linear_taken_from(interval.high, form);
    const bool cannot_be_below = prove(state, &above_low), cannot_be_above = prove(state, &below_high);
    if (cannot_be_below && cannot_be_above)
        return false;
    if (cannot_be_below || cannot_be_above) {
        const Linear beyond = linear_taken_from(-1, cannot_be_below ? &below_high : &above_low);
        return assume(state, &beyond);
    }
    if (interval.low == interval.high)
        state_add_fact(state, CHANGE_EXCLUSION, &above_low);
    return true;
}
