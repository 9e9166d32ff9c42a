// Decides whether a linear inequality follows from the known facts. The procedure is sound but incomplete, and takes
// bounded time.
//
// A claim `form >= 0` holds at once if interval arithmetic on the bounds of its unknowns shows it. Otherwise a multiple
// of a fact is subtracted from it so that one unknown cancels, as in Fourier-Motzkin elimination. The fact is at least
// 0, so it is enough to prove what remains, which becomes a new goal. The shortest goals are tried first.
//
// For example, with the facts `b - a - 1 >= 0` and `c - b >= 0`, take the claim `c - a - 1 >= 0`. Subtracting the
// second fact leaves the goal `b - a - 1 >= 0`, and subtracting the first from that leaves `0 >= 0`, which is true.
//
// Most claims that reach the search are false, so it matters how soon it ends. An unknown that no fact constrains may
// be at its worst, and a goal that is then false for all values of the others is dropped. And a goal does not try every
// order of the same steps: see pressing_terms.
#include "optimise/prover/state.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_GOALS = 96, FACTS_PER_UNKNOWN = 8, MAX_DEPTH = 5, EXCLUSIONS_TRIED = 8 };

// Of `factor * unknown`.
static inline Interval bounds_of_term(const State *state, Term term) {
    const Interval *bounds = &state_unknown(state, term.unknown)->bounds;
    if (term.factor == 1)
        return *bounds;
    if (term.factor == -1)
        return (Interval){-bounds->high, -bounds->low};
    return term.factor > 0 ? (Interval){term.factor * bounds->low, term.factor * bounds->high}
                           : (Interval){term.factor * bounds->high, term.factor * bounds->low};
}

Interval bounds_of(const State *state, const Linear *form) {
    Interval sum = {form->constant, form->constant};
    for (uint32_t i = 0; i < form->count; i++) {
        const Interval bounds = bounds_of_term(state, form->terms[i]);
        sum = (Interval){sum.low + bounds.low, sum.high + bounds.high};
    }
    return sum;
}

// Those that can cancel the term.
static const Mention *facts_against(const State *state, Term term) {
    return state_unknown(state, term.unknown)->mentions[term.factor > 0];
}

// The form is at least `low`, and no proof can show that it is always more than `high`.
static Interval provable_bounds(const State *state, const Linear *form) {
    Interval sum = {form->constant, form->constant};
    for (uint32_t i = 0; i < form->count; i++) {
        const Interval bounds = bounds_of_term(state, form->terms[i]);
        sum.low += bounds.low;
        sum.high += facts_against(state, form->terms[i]) ? bounds.high : bounds.low;
    }
    return sum;
}

typedef struct {
    Linear form;
    Wide slack;    // The upper of its provable bounds.
    uint32_t hash; // Of its terms.
    uint32_t depth;
    bool is_tried;
    UnknownId cancelled[MAX_DEPTH]; // By each step that led to it.
} Goal;

typedef struct {
    const State *state;
    bool is_direct; // No step brings back an unknown that an earlier one cancelled, and no step is tried out of order.
    uint32_t count;
    Goal goals[MAX_GOALS + 1]; // The one after the last is being made.
} Search;

static uint32_t hash_terms(const Linear *form) {
    uint32_t hash = 0;
    for (uint32_t i = 0; i < form->count; i++)
        hash = (hash * 31 + form->terms[i].unknown.index) * 31 + (uint32_t)form->terms[i].factor;
    return hash;
}

// Of two goals with the same terms, the one with the larger constant is the easier.
static void keep_goal(Search *search, const Goal *parent, UnknownId cancelled, Wide slack) {
    Goal *goal = &search->goals[search->count];
    const uint32_t hash = hash_terms(&goal->form);
    for (const Goal *known = search->goals; known != goal; known++)
        if (known->hash == hash && known->form.constant >= goal->form.constant &&
            linear_has_same_terms(&known->form, &goal->form))
            return;
    goal->slack = slack;
    goal->hash = hash;
    goal->depth = parent->depth + 1;
    memcpy(goal->cancelled, parent->cancelled, sizeof goal->cancelled);
    goal->cancelled[parent->depth] = cancelled;
    goal->is_tried = false;
    search->count += search->count < MAX_GOALS;
}

static bool leads_back(const Goal *goal, const Linear *fact) {
    for (uint32_t i = 0; i < goal->depth; i++)
        if (linear_factor(fact, goal->cancelled[i]) != 0)
            return true;
    return false;
}

// The term's unknown has the factor `scale` in the fact, or its negation. Since `scale * goal` is a multiple of
// `scale`, it is at least 0 as soon as it is above `-scale`.
static bool take_fact(Search *search, const Goal *goal, Term term, const Linear *fact, int32_t scale) {
    Linear *rest = &search->goals[search->count].form;
    if ((search->is_direct && leads_back(goal, fact)) ||
        !linear_combine(rest, scale, &goal->form, -abs(term.factor), fact))
        return false;
    rest->constant += scale - 1;
    linear_tighten(rest);
    const Interval bounds = provable_bounds(search->state, rest);
    if (bounds.low < 0 && bounds.high >= 0 && goal->depth + 1 < MAX_DEPTH)
        keep_goal(search, goal, term.unknown, bounds.high);
    return bounds.low >= 0;
}

// The terms with which a proof may as well start, as a set of positions: the widest, as far as it takes until one of
// them must be cancelled. The others can be left to later goals.
static uint32_t pressing_terms(const State *state, const Goal *goal) {
    Wide widths[LINEAR_MAX_TERMS];
    const uint32_t count = goal->form.count;
    for (uint32_t i = 0; i < count; i++) {
        const Interval bounds = bounds_of_term(state, goal->form.terms[i]);
        widths[i] = facts_against(state, goal->form.terms[i]) ? bounds.high - bounds.low : 0;
    }
    uint32_t pressing = 0;
    Wide slack = goal->slack;
    for (uint32_t found = 0; found < count && slack >= 0; found++) {
        uint32_t widest = 0;
        for (uint32_t i = 1; i < count; i++)
            widest = widths[i] >= widths[widest] ? i : widest;
        pressing |= 1U << widest;
        slack -= widths[widest];
        widths[widest] = -1;
    }
    return pressing;
}

// The order of steps does matter where one scales the goal, since that rounds it.
static bool try_goal(Search *search, Goal *goal) {
    goal->is_tried = true;
    const uint32_t pressing = goal->depth == 0 && !search->is_direct ? UINT32_MAX : pressing_terms(search->state, goal);
    for (uint32_t i = goal->form.count; i-- != 0;) {
        const Term term = goal->form.terms[i];
        const bool can_wait = !(pressing >> i & 1);
        const Mention *mention = can_wait && search->is_direct ? NULL : facts_against(search->state, term);
        for (uint32_t tried = 0; mention && tried < FACTS_PER_UNKNOWN; mention = mention->next, tried++)
            if ((!can_wait || mention->scale != 1) && take_fact(search, goal, term, mention->fact, mention->scale))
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

// Unless it is plain at once, a claim that a sum fits its type is nearly always false, and so gets a direct search.
static bool search_for_proof(const State *state, const Linear *claim, Effort effort) {
    Search search;
    search.state = state;
    search.is_direct = effort != EFFORT_THOROUGH && is_about_overflow(claim);
    search.count = 1;
    Goal *goal = search.goals;
    linear_set(&goal->form, 1, claim, 0);
    linear_tighten(&goal->form);
    goal->slack = search.is_direct ? provable_bounds(state, &goal->form).high : 0;
    goal->hash = hash_terms(&goal->form);
    goal->depth = 0;
    for (uint32_t tried = 0; goal && tried < effort; tried++, goal = most_promising(&search))
        if (try_goal(&search, goal))
            return true;
    return false;
}

bool prove_with(const State *state, const Linear *claim, Effort effort) {
    const Interval bounds = provable_bounds(state, claim);
    return bounds.low >= 0 || (bounds.high >= 0 && search_for_proof(state, claim, effort));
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
    const Interval span = bounds_of_term(state, term), old = state_unknown(state, term.unknown)->bounds;
    if (slack >= span.high - span.low)
        return;
    const Wide reach = wide_floor_divide(slack, abs(term.factor));
    state_set_bounds(state, term.unknown,
                     term.factor > 0 ? (Interval){old.high - reach, old.high} : (Interval){old.low, old.low + reach});
}

bool assume(State *state, const Linear *claim) {
    Linear fact = linear_plus(claim, 0);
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
    const Interval bounds = bounds_of(state, form);
    if (bounds.low >= interval.low && bounds.high <= interval.high)
        return true;
    const Linear above_low = linear_plus(form, -interval.low), below_high = linear_taken_from(interval.high, form);
    return (bounds.low >= interval.low || assume(state, &above_low)) &&
           (bounds.high <= interval.high || assume(state, &below_high));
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
