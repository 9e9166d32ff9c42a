// Merges the states of several paths where control flow joins. The merged state starts from the paths' common ancestor
// in the tree of states (state.h), so it keeps whatever was known before they parted. An integer that differs between
// the paths gets a new unknown, called a *choice*, whose bounds cover its bounds on every path.
//
// Bounds alone would lose the relations between values. So each path *proposes* inequalities that are true on it, about
// the choices and about older unknowns, and those that every other path can prove are kept. For example:
//
//     let n = if (a < b) { a } else { b };
//
// `n` becomes a choice. The first path, where n = a and a < b, proposes n <= a, n >= a and n < b. The second, where n =
// b and b <= a, proves n <= a and refutes n >= a. It cannot prove n < b, but it can prove the weaker n <= b, which is
// tried next. After the join, n <= a and n <= b are facts.
#include "optimise/prover/prover.h"

#include <stdlib.h>

enum {
    MAX_CELLS = 4096,      // Variables times paths, beyond which the variables are just forgotten.
    MAX_RELATED_PATHS = 8, // With more, only bounds are kept.
    MAX_PROPOSALS = 32,
    CHOICES_ORDERED = 8,
    FACTS_PROPOSED = 4,    // For each unknown and sign.
    CHANGES_PROPOSED = 64, // Of a path's latest.
};

// An integer that differs.
typedef struct {
    UnknownId unknown;
    Interval range, hull;
    const Symbolic **values; // By path.
} Choice;

typedef struct {
    Linear claim;
    uint32_t path; // The one that made it, and on which it is true.
    bool is_refuted;
} Proposal;

typedef struct {
    UnknownId unknown;
    Interval hull;
} Narrowed;

typedef struct {
    Prover *prover;
    State *state;
    Paths paths;
    Point ancestor;
    uint32_t time;       // An unknown that is older is from before the paths parted.
    VEC(Choice) choices; // In order of unknown.
    uint32_t path;       // The one that is being examined.
    LIST(Proposal) proposals;
    VEC(Narrowed) narrowed;
} Join;

// Values.

static Symbolic *merge(Join *join, Symbolic **values);

static Symbolic *merge_integers(Join *join, Symbolic **values) {
    Prover *prover = join->prover;
    Symbolic *merged = any_value(prover, values[0]->type);
    const Interval range = range_of_type(prover->program, values[0]->type);
    VEC_PUSH(prover->arena, &join->choices,
             (Choice){merged->form.terms[0].unknown,
                      range,
                      {range.high, range.low},
                      arena_copy(prover->arena, values, join->paths.count, sizeof *values)});
    return merged;
}

// A payload is read only on the paths that made that variant.
static bool lacks_payload(const Program *program, const Symbolic *record, uint32_t part) {
    Wide tag;
    return part != TAG_PART && record->payload_of == 0 && type_is_enum(program, record->type) &&
           constant_of(record->parts.items[TAG_PART], &tag) && tag != part - 1;
}

static Symbolic *merge_part(Join *join, Symbolic **records, uint32_t part) {
    Prover *prover = join->prover;
    Symbolic **parts = ARENA_ARRAY(prover->arena, Symbolic *, join->paths.count), *only = NULL;
    uint32_t holders = 0;
    for (uint32_t i = 0; i < join->paths.count; i++) {
        parts[i] = records[i]->parts.items[part];
        if (!lacks_payload(prover->program, records[i], part)) {
            only = parts[i];
            holders++;
        }
    }
    return holders == 1 ? as_conditional(prover, only) : merge(join, parts);
}

// Null when nothing is known.
static Symbolic *merge(Join *join, Symbolic **values) {
    bool are_same = true, has_conditional = false;
    for (uint32_t i = 0; i < join->paths.count; i++) {
        if (!values[i] || values[i]->kind != values[0]->kind)
            return NULL;
        are_same &= is_same_value(values[0], values[i]);
        has_conditional |= is_conditional_payload(values[i]);
    }
    if (are_same)
        return has_conditional ? as_conditional(join->prover, values[0]) : values[0];
    if (has_conditional)
        return NULL;
    if (values[0]->kind == SYMBOLIC_INTEGER)
        return merge_integers(join, values);
    Symbolic *merged = any_value_like(join->prover, values[0]);
    for (uint32_t part = 0; merged->kind == SYMBOLIC_RECORD && part < merged->parts.count; part++) {
        merged->parts.items[part] = merge_part(join, values, part);
        merged->is_blank &= !merged->parts.items[part];
    }
    return merged;
}

// Gives the merged binding of each variable.
static Binding *merge_variables(Join *join, const VariableIds *variables) {
    Prover *prover = join->prover;
    const uint32_t paths = join->paths.count;
    Binding *merged = ARENA_ARRAY(prover->arena, Binding, variables->count);
    if ((uint64_t)variables->count * paths > MAX_CELLS) {
        for (uint32_t i = 0; i < variables->count; i++)
            merged[i].lending = state_variable(join->state, variables->items[i])->is_watched ? LENT_FOR_GOOD : LENT_NOT;
        return merged;
    }
    Symbolic **values = ARENA_ARRAY(prover->arena, Symbolic *, (size_t)variables->count * paths);
    for (uint32_t path = paths; path-- != 0;) {
        state_go(join->state, join->paths.items[path].point);
        for (uint32_t i = 0; i < variables->count; i++) {
            const Binding binding = state_variable(join->state, variables->items[i])->binding;
            values[i * paths + path] = binding.value;
            merged[i].lending = binding.lending > merged[i].lending ? binding.lending : merged[i].lending;
        }
    }
    for (uint32_t i = 0; i < variables->count; i++)
        merged[i].value = merge(join, values + (size_t)i * paths);
    return merged;
}

// Facts.

static bool is_from_before(const Join *join, const Linear *form) {
    return state_is_older(join->state, form, join->time);
}

static void propose(Join *join, const Linear *claim) {
    if (join->proposals.count == MAX_PROPOSALS || join->paths.count > MAX_RELATED_PATHS)
        return;
    FOR_EACH (const Proposal, known, join->proposals)
        if (linear_equals(&known->claim, claim))
            return;
    Proposal *proposal = &join->proposals.items[join->proposals.count++];
    linear_set(&proposal->claim, 1, claim, 0);
    proposal->path = join->path;
    proposal->is_refuted = false;
}

// On this path `sign * (choice - value)` is 0, so it may be added to any claim that holds.
static void propose_with(Join *join, uint32_t choice, const Linear *value, int sign, const Linear *holds) {
    Linear claim;
    if (!linear_combine(&claim, 1, holds, -sign, value) || !is_from_before(join, &claim) ||
        claim.count == LINEAR_MAX_TERMS)
        return;
    claim.terms[claim.count++] = (Term){join->choices.items[choice].unknown, sign}; // It is the newest.
    propose(join, &claim);
}

// Two that are a constant apart on one path may be in that order on all.
static void propose_order(Join *join, const Choice *choice, const Choice *other, uint32_t path) {
    const Linear *value = &choice->values[path]->form, *other_value = &other->values[path]->form;
    if (choice == other || value->count == 0 || value->constant < other_value->constant ||
        !linear_has_same_terms(value, other_value))
        return;
    const Linear chosen = linear_unknown(choice->unknown), other_chosen = linear_unknown(other->unknown);
    Linear claim;
    if (linear_subtract(&claim, &chosen, &other_chosen))
        propose(join, &claim);
}

static void examine_choice(Join *join, uint32_t index, uint32_t path) {
    Choice *choice = &join->choices.items[index];
    const Linear *value = &choice->values[path]->form, nothing = linear_constant(0);
    const Interval bounds = bounds_of(join->state, value);
    choice->hull = (Interval){wide_min(choice->hull.low, bounds.low), wide_max(choice->hull.high, bounds.high)};
    if (join->proposals.count == MAX_PROPOSALS || join->paths.count > MAX_RELATED_PATHS)
        return;
    for (uint32_t i = 0; i < join->choices.count && i < CHOICES_ORDERED; i++)
        propose_order(join, choice, &join->choices.items[i], path);
    for (int sign = -1; sign <= 1; sign += 2) {
        propose_with(join, index, value, sign, &nothing);
        for (const Term *term = value->terms; term != value->terms + value->count; term++) {
            const Mention *mention = state_unknown(join->state, term->unknown)->mentions[sign * term->factor > 0];
            for (uint32_t i = 0; mention && i < FACTS_PROPOSED; mention = mention->next, i++)
                if (mention->scale == abs(term->factor))
                    propose_with(join, index, value, sign, mention->fact);
        }
    }
}

// `at + count <= length`, where both differ: the fact with each choice in the place of its value's newest unknown.
static void propose_about_several(Join *join, const Linear *fact, uint32_t path) {
    Linear claim = *fact, rest = *fact;
    uint32_t replaced = 0;
    for (uint32_t i = 0; i < join->choices.count && i < CHOICES_ORDERED; i++) {
        const Linear *value = &join->choices.items[i].values[path]->form,
                     chosen = linear_unknown(join->choices.items[i].unknown);
        const Term *newest = &value->terms[value->count - (value->count != 0)];
        const int32_t factor = value->count != 0 && newest->factor == 1 ? linear_factor(&rest, newest->unknown) : 0;
        if (factor != 0 && linear_combine(&rest, 1, &rest, -factor, value) &&
            linear_combine(&claim, 1, &claim, -factor, value) && linear_combine(&claim, 1, &claim, factor, &chosen))
            replaced++;
        else if (factor != 0)
            return;
    }
    if (replaced > 1 && is_from_before(join, &rest))
        propose(join, &claim);
}

// After `i < min(a, b)`, one path has learnt i < a and the other i < b, and each can prove both. But a bound that holds
// on all paths has been narrowed on the first.
static void propose_what_was_learnt(Join *join, uint32_t path) {
    Point point = join->paths.items[path].point;
    for (uint32_t i = 0; i < CHANGES_PROPOSED && !SAME(point, join->ancestor); i++) {
        const Change *change = state_change(join->state, point);
        if (change->kind == CHANGE_FACT && join->choices.count > 1)
            propose_about_several(join, &change->fact->form, path);
        if (change->kind == CHANGE_FACT && is_from_before(join, &change->fact->form))
            propose(join, &change->fact->form);
        if (path == 0 && change->kind == CHANGE_BOUNDS &&
            state_unknown(join->state, change->unknown)->birth < join->time)
            VEC_PUSH(join->prover->arena, &join->narrowed,
                     (Narrowed){change->unknown, state_unknown(join->state, change->unknown)->bounds});
        point = change->parent;
    }
}

static void examine_path(Join *join, uint32_t path) {
    state_go(join->state, join->paths.items[path].point);
    join->path = path;
    for (uint32_t i = 0; i < join->choices.count; i++)
        examine_choice(join, i, path);
    if (path == 0 || join->paths.count <= MAX_RELATED_PATHS)
        propose_what_was_learnt(join, path);
    FOR_EACH (Narrowed, narrowed, join->narrowed) {
        const Interval bounds = state_unknown(join->state, narrowed->unknown)->bounds;
        narrowed->hull =
            (Interval){wide_min(narrowed->hull.low, bounds.low), wide_max(narrowed->hull.high, bounds.high)};
    }
}

static const Choice *choice_named(const Join *join, UnknownId unknown) {
    FOR_EACH (const Choice, choice, join->choices)
        if (choice->unknown.index >= unknown.index)
            return SAME(choice->unknown, unknown) ? choice : NULL;
    return NULL;
}

// A claim that fails with room to spare, as `i < n`, is tried again without it, as `i <= n`.
static void try_proposal(const Join *join, Proposal *proposal, uint32_t path) {
    state_go(join->state, join->paths.items[path].point);
    Linear claim = linear_plus(&proposal->claim, 0);
    for (const Term *term = proposal->claim.terms; term != proposal->claim.terms + proposal->claim.count; term++) {
        const Choice *choice = choice_named(join, term->unknown);
        if (!choice)
            continue;
        linear_remove(&claim, term->unknown);
        proposal->is_refuted |= !linear_combine(&claim, 1, &claim, term->factor, &choice->values[path]->form);
    }
    if (proposal->is_refuted || prove(join->state, &claim))
        return;
    const Wide spare = -proposal->claim.constant;
    claim.constant += spare;
    proposal->claim.constant = 0;
    proposal->is_refuted = spare <= 0 || !prove(join->state, &claim);
}

static void keep_what_holds(Join *join) {
    FOR_EACH (const Narrowed, narrowed, join->narrowed) {
        const Linear unknown = linear_unknown(narrowed->unknown);
        assume_within(join->state, &unknown, narrowed->hull);
    }
    FOR_EACH (const Choice, choice, join->choices) {
        const Linear unknown = linear_unknown(choice->unknown);
        assume_within(join->state, &unknown, choice->hull);
    }
    FOR_EACH (const Proposal, proposal, join->proposals)
        if (!proposal->is_refuted)
            assume(join->state, &proposal->claim);
}

static void join_several(Prover *prover, Paths paths) {
    State *state = &prover->state;
    Proposal proposals[MAX_PROPOSALS];
    Join join = {prover, state, paths, paths.items[0].point, .proposals.items = proposals};
    Point previous = join.ancestor;
    FOR_EACH (const Path, path, paths) {
        const Point fork = state_common_ancestor(state, previous, path->point);
        join.ancestor = fork.index < join.ancestor.index ? fork : join.ancestor;
        previous = path->point;
    }
    join.time = state_change(state, join.ancestor)->time + 1;
    VariableIds variables = {0};
    state_begin_listing(state);
    FOR_EACH (const Path, path, paths)
        state_list_bound(state, path->point, join.ancestor, &variables);
    const Binding *merged = merge_variables(&join, &variables);

    for (uint32_t path = 0; path < paths.count; path++)
        examine_path(&join, path);
    for (uint32_t path = paths.count; path-- != 0;)
        FOR_EACH (Proposal, proposal, join.proposals)
            if (!proposal->is_refuted && proposal->path != path)
                try_proposal(&join, proposal, path);

    state_go(state, join.ancestor);
    for (uint32_t i = 0; i < variables.count; i++) {
        const bool is_local = state_variable(state, variables.items[i])->is_local;
        state_bind(state, variables.items[i], (Binding){merged[i].value, is_local ? merged[i].lending : LENT_FOR_GOOD});
    }
    keep_what_holds(&join);
    record_join(prover, paths);
    FOR_EACH (const Choice, choice, join.choices)
        record_choice(prover, paths, choice->unknown, choice->values);
}

void join_paths(Prover *prover, Paths paths) {
    if (paths.count == 1)
        resume_path(prover, paths.items[0]);
    else
        join_several(prover, paths);
}
