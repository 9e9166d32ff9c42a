// Computes liveness with the batched solver of dataflow.h, for 64 locals at a time, and turns the result into intervals
// of statements.
//
// A local is live at a point if some path from there uses its value before replacing it. A DROP counts as a use only
// where the local may still be initialised (§25.7), since dropping a local that was moved away does nothing:
//
//     let guard = lock(borrow m);    // `guard` is live from here, and keeps `m` borrowed,
//     release(guard);                // to here, although its DROP at the end of the scope lies ahead.
//
// That takes two more analyses, a backward one for "a DROP lies ahead" and a forward one for "may be initialised". They
// are run only for the batches that have a DROP.
#include "safety/liveness.h"

typedef enum { ROLE_NONE, ROLE_USE, ROLE_DROP, ROLE_REPLACE } Role;

enum { USE_AHEAD, DROP_AHEAD, INITIALISED, ANALYSIS_COUNT };

typedef struct {
    Analysis *analysis;
    Intervals *intervals;
    VEC(LocalId) locals;            // By fact.
    Events events[ANALYSIS_COUNT];  // Of the batch, all for the same accesses.
    Bits *at_start[ANALYSIS_COUNT]; // By block.
    Bits live;
    uint32_t live_since[WORD_BITS];
} Solver;

static Role role_of(const Analysis *analysis, const Access *access) {
    const NirPlace *place = nir_place(analysis->body, access->place);
    if (place->is_indirect || !access_has(access, IS_DISCARD))
        return ROLE_USE;
    if (access->kind == ACCESS_OVERWRITE || access->kind == ACCESS_DROP)
        return ROLE_DROP;
    return place->depth == 0 ? ROLE_REPLACE : ROLE_NONE;
}

static void solve_drops(Solver *solver) {
    Analysis *analysis = solver->analysis;
    Bits on_entry = 0;
    solver->events[DROP_AHEAD].count = solver->events[INITIALISED].count = 0;
    FOR_EACH (const Event, use, solver->events[USE_AHEAD]) {
        const Access *access = access_at(analysis, use->access);
        Event drop = *use, change = *use;
        drop.gen = role_of(analysis, access) == ROLE_DROP ? use->asked : 0;
        change.gen = access->kind == ACCESS_WRITE ? use->asked : 0;
        change.kill =
            access_has(access, IS_CHANGE) && nir_place(analysis->body, access->place)->depth == 0 ? use->asked : 0;
        VEC_PUSH(analysis->arena, &solver->events[DROP_AHEAD], drop);
        VEC_PUSH(analysis->arena, &solver->events[INITIALISED], change);
        if (nir_local(analysis->body, access->root)->kind == LOCAL_PARAMETER)
            on_entry |= use->asked;
    }
    dataflow_backward(analysis, solver->events[DROP_AHEAD], solver->at_start[DROP_AHEAD]);
    dataflow_forward(analysis, solver->events[INITIALISED], on_entry, solver->at_start[INITIALISED]);
}

static void advance(Solver *solver, const LocalId *locals, uint32_t point, Bits live) {
    for (Bits changed = live ^ solver->live; changed; changed &= changed - 1) {
        const uint32_t fact = bits_lowest(changed);
        if (live & bit_of(fact))
            solver->live_since[fact] = point;
        else if (solver->live_since[fact] != point)
            VEC_PUSH(solver->analysis->arena, &solver->intervals[locals[fact].index],
                     (Interval){solver->live_since[fact], point});
    }
    solver->live = live;
}

static Bits live_at_start(const Solver *solver, uint32_t block, bool has_drop) {
    Bits *const *at = solver->at_start;
    return at[USE_AHEAD][block] | (has_drop ? at[DROP_AHEAD][block] & at[INITIALISED][block] : 0);
}

static Bits live_after(const Solver *solver, uint32_t event, bool has_drop) {
    const Bits used = solver->events[USE_AHEAD].items[event].state;
    if (!has_drop)
        return used;
    const Event *change = &solver->events[INITIALISED].items[event];
    return used | (solver->events[DROP_AHEAD].items[event].state & ((change->state & ~change->kill) | change->gen));
}

static void solve_batch(Solver *solver, const LocalId *locals, Events events, bool has_drop) {
    Analysis *analysis = solver->analysis;
    solver->events[USE_AHEAD] = events;
    dataflow_backward(analysis, events, solver->at_start[USE_AHEAD]);
    if (has_drop)
        solve_drops(solver);
    const BlockRange range = dataflow_range(analysis, events);
    uint32_t next = 0, end = 0;
    for (BlockId id = {range.first}; id.index <= range.last; id.index++) {
        const NirBlock *block = nir_block(analysis->body, id);
        end = block->first + block->count;
        advance(solver, locals, block->first, live_at_start(solver, id.index, has_drop));
        for (; next < events.count && events.items[next].statement < end; next++)
            advance(solver, locals, events.items[next].statement + 1, live_after(solver, next, has_drop));
    }
    advance(solver, locals, end, 0);
}

const Intervals *liveness_solve(Analysis *analysis, const bool *is_wanted) {
    const NirBody *body = analysis->body;
    Arena *arena = analysis->arena;
    Solver solver = {.analysis = analysis, .intervals = ARENA_ARRAY(arena, Intervals, body->locals.count)};
    for (uint32_t i = 0; i < ANALYSIS_COUNT; i++)
        solver.at_start[i] = ARENA_ARRAY(arena, Bits, body->blocks.count);
    uint32_t *fact_of = ARENA_ARRAY(arena, uint32_t, body->locals.count);
    for (LocalId id = NIR_RESULT; id.index < body->locals.count; id.index++) {
        fact_of[id.index] = solver.locals.count;
        if (is_wanted[id.index])
            VEC_PUSH(arena, &solver.locals, id);
    }
    const uint32_t batch_count = words_for(solver.locals.count);
    Events *batches = ARENA_ARRAY(arena, Events, batch_count);
    bool *has_drop = ARENA_ARRAY(arena, bool, batch_count);
    for (AccessId id = {1}; id.index < analysis->accesses.count; id.index++) {
        const Access *access = access_at(analysis, id);
        if (!is_wanted[access->root.index])
            continue;
        const uint32_t fact = fact_of[access->root.index];
        const Role role = role_of(analysis, access);
        const Bits bit = bit_of(fact);
        VEC_PUSH(arena, &batches[fact / WORD_BITS],
                 (Event){id, access->statement, role == ROLE_USE ? bit : 0, role == ROLE_REPLACE ? bit : 0, bit, 0});
        has_drop[fact / WORD_BITS] |= role == ROLE_DROP;
    }
    for (uint32_t batch = 0; batch < batch_count; batch++)
        solve_batch(&solver, solver.locals.items + (size_t)batch * WORD_BITS, batches[batch], has_drop[batch]);
    return solver.intervals;
}

static SearchStep find_use(const Analysis *analysis, const Access *access, const void *local) {
    const Role role = SAME(access->root, *(const LocalId *)local) ? role_of(analysis, access) : ROLE_NONE;
    return role == ROLE_NONE ? SEARCH_ON : role == ROLE_REPLACE ? SEARCH_BLOCKED : SEARCH_FOUND;
}

AccessId liveness_next_use(Analysis *analysis, const Intervals *liveness, LocalId local, uint32_t point) {
    FOR_EACH (const Interval, interval, liveness[local.index])
        if (interval->start <= point && point < interval->end)
            return search_forward(analysis, point, find_use, &local);
    return (AccessId){0};
}
