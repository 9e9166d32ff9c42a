#include "optimise/prover/state.h"

void state_init(State *state, Arena *arena, uint32_t effort) {
    enum { FIRST_ROOM = 128 };
    *state = (State){.arena = arena, .effort = effort};
    VEC_RESERVE(arena, &state->variables, FIRST_ROOM);
    VEC_RESERVE(arena, &state->changes, 2 * FIRST_ROOM);
    VEC_PUSH(arena, &state->variables, (Variable){0});
    VEC_PUSH(arena, &state->unknowns, (Unknown){0});
    VEC_PUSH(arena, &state->changes, (Change){0});
}

VariableId state_add_variable(State *state, TypeId type, bool is_local) {
    const Binding binding = {.lending = is_local ? LENT_NOT : LENT_FOR_GOOD};
    VEC_PUSH(state->arena, &state->variables, (Variable){.binding = binding, .type = type, .is_local = is_local});
    return (VariableId){state->variables.count - 1};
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
            fact->mentions[i] = (Mention){&fact->form, *list};
        *list = is_added ? &fact->mentions[i] : fact->mentions[i].next;
    }
}

static void toggle(State *state, Change *change, bool is_applied) {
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

static void add_change(State *state, Change change) {
    change.parent = state->point;
    change.depth = state_change(state, state->point)->depth + 1;
    change.time = ++state->time;
    state->point.index = state->changes.count;
    VEC_PUSH(state->arena, &state->changes, change);
    toggle(state, &VEC_LAST(&state->changes), true);
}

void state_bind(State *state, VariableId variable, Binding binding) {
    const Binding old = state_variable(state, variable)->binding;
    if (old.value != binding.value || old.lending != binding.lending)
        add_change(state, (Change){.kind = CHANGE_BINDING, .variable = variable, .binding = binding});
}

void state_set_bounds(State *state, UnknownId unknown, Interval bounds) {
    add_change(state, (Change){.kind = CHANGE_BOUNDS, .unknown = unknown, .bounds = bounds});
}

void state_add_fact(State *state, ChangeKind kind, const Linear *form) {
    Fact *fact = arena_alloc(state->arena, 1, sizeof(Fact) + form->count * sizeof(Mention));
    fact->form = *form;
    fact->earlier_exclusion = state->exclusions;
    add_change(state, (Change){.kind = kind, .fact = fact});
}

Point state_go(State *state, Point target) {
    Point from = state->point, to = target;
    state->route.count = 0;
    for (; !SAME(from, to); state->distance++) {
        if (state_change(state, from)->depth >= state_change(state, to)->depth) {
            toggle(state, &state->changes.items[from.index], false);
            from = state_change(state, from)->parent;
        } else {
            VEC_PUSH(state->arena, &state->route, to);
            to = state_change(state, to)->parent;
        }
    }
    while (state->route.count != 0)
        toggle(state, &state->changes.items[VEC_POP(&state->route).index], true);
    state->point = target;
    return from;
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
