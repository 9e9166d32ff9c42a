#include "optimise/prover/state.h"

#include <stdlib.h>

void state_init(State *state, Arena *arena, Effort effort) {
    enum { FIRST_ROOM = 128 };
    *state = (State){.arena = arena, .effort = effort};
    VEC_RESERVE(arena, &state->variables, FIRST_ROOM);
    VEC_RESERVE(arena, &state->unknowns, FIRST_ROOM);
    VEC_RESERVE(arena, &state->route, FIRST_ROOM);
    VEC_RESERVE(arena, &state->changes, 2 * FIRST_ROOM);
    VEC_PUSH(arena, &state->variables, (Variable){0});
    VEC_PUSH(arena, &state->unknowns, (Unknown){0});
    VEC_PUSH(arena, &state->changes, (Change){0});
}

UnknownId state_add_unknown(State *state, Interval bounds, uint32_t birth) {
    VEC_PUSH(state->arena, &state->unknowns, (Unknown){.bounds = bounds, .birth = birth});
    return (UnknownId){state->unknowns.count - 1};
}

static void link_fact(State *state, Fact *fact, bool is_added) {
    for (uint32_t i = 0; i < fact->form.count; i++) {
        const Term term = fact->form.terms[i];
        const Mention **list = &state->unknowns.items[term.unknown.index].mentions[term.factor > 0];
        if (is_added)
            fact->mentions[i] = (Mention){&fact->form, *list, abs(term.factor)};
        *list = is_added ? &fact->mentions[i] : fact->mentions[i].next;
    }
}

static inline void toggle(State *state, Change *change, bool is_applied) {
    switch (change->kind) {
    case CHANGE_BINDING: {
        Binding *binding = &state_variable(state, change->variable)->binding;
        const Binding other = *binding;
        *binding = change->binding;
        change->binding = other;
        break;
    }
    case CHANGE_BOUNDS: {
        Interval *bounds = &state->unknowns.items[change->unknown.index].bounds;
        const Interval other = *bounds;
        *bounds = change->bounds;
        change->bounds = other;
        break;
    }
    case CHANGE_FACT:
        link_fact(state, change->fact, is_applied);
        break;
    case CHANGE_EXCLUSION:
        state->exclusions = is_applied ? change->fact : change->fact->earlier_exclusion;
        break;
    }
}

// The caller fills it in, and applies it.
static inline Change *add_change(State *state, ChangeKind kind) {
    VEC_RESERVE(state->arena, &state->changes, state->changes.count + 1);
    Change *change = &state->changes.items[state->changes.count];
    *change = (Change){kind, state->point, state_change(state, state->point)->depth + 1, .time = ++state->time};
    state->point.index = state->changes.count++;
    return change;
}

void state_bind(State *state, VariableId variable, Binding binding) {
    Binding *current = &state_variable(state, variable)->binding;
    if (current->value == binding.value && current->lending == binding.lending)
        return;
    Change *change = add_change(state, CHANGE_BINDING);
    change->variable = variable;
    change->binding = *current;
    *current = binding;
}

void state_set_bounds(State *state, UnknownId unknown, Interval bounds) {
    Change *change = add_change(state, CHANGE_BOUNDS);
    change->unknown = unknown;
    change->bounds = state_unknown(state, unknown)->bounds;
    state->unknowns.items[unknown.index].bounds = bounds;
}

void state_add_fact(State *state, ChangeKind kind, const Linear *form) {
    Fact *fact = arena_alloc(state->arena, 1, sizeof(Fact) + form->count * sizeof(Mention));
    linear_set(&fact->form, 1, form, 0);
    fact->earlier_exclusion = state->exclusions;
    Change *change = add_change(state, kind);
    change->fact = fact;
    toggle(state, change, true);
}

void state_move(State *state, Point target) {
    Change *const changes = state->changes.items;
    const uint32_t from_depth = changes[state->point.index].depth, to_depth = changes[target.index].depth;
    VEC_RESERVE(state->arena, &state->route, to_depth);
    Point from = state->point, to = target, *route = state->route.items;
    // A change comes after its parent in the table, so the later of two is no ancestor of the other.
    while (!SAME(from, to)) {
        if (from.index > to.index) {
            toggle(state, &changes[from.index], false);
            from = changes[from.index].parent;
        } else {
            *route++ = to;
            to = changes[to.index].parent;
        }
    }
    while (route != state->route.items)
        toggle(state, &changes[(--route)->index], true);
    state->distance += from_depth + to_depth - 2 * changes[from.index].depth;
    state->point = target;
}

Point state_common_ancestor(State *state, Point first, Point second) {
    for (; !SAME(first, second); state->distance++) {
        if (first.index > second.index)
            first = state_change(state, first)->parent;
        else
            second = state_change(state, second)->parent;
    }
    return first;
}

void state_begin_listing(State *state) {
    state->visit++;
}

void state_list_bound(State *state, Point from, Point ancestor, VariableIds *list) {
    for (; !SAME(from, ancestor) && state_change(state, from)->visit != state->visit; state->distance++) {
        Change *change = &state->changes.items[from.index];
        Variable *variable = state_variable(state, change->variable);
        change->visit = state->visit;
        if (change->kind == CHANGE_BINDING && variable->visit != state->visit && !variable->is_over)
            VEC_PUSH(state->arena, list, change->variable);
        variable->visit = state->visit;
        from = change->parent;
    }
}

bool state_is_older(const State *state, const Linear *form, uint32_t time) {
    for (uint32_t i = 0; i < form->count; i++)
        if (state_unknown(state, form->terms[i].unknown)->birth >= time)
            return false;
    return true;
}
