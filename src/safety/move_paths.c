// Chooses the move paths and turns accesses into events. A local that is assigned where it is declared, and is never
// moved or dropped, cannot be missing; it gets no path, and most functions get none at all.
#include "safety/move_paths.h"

PlaceId move_obstacle(const Analysis *analysis, PlaceId place) {
    const NirBody *body = analysis->body;
    const bool is_indirect = nir_place(body, place)->is_indirect;
    for (;; place = nir_place(body, place)->base) {
        const NirPlace *part = nir_place(body, place);
        if (part->kind == PLACE_LOCAL)
            return nir_local(body, part->root)->kind == LOCAL_USING ? place : (PlaceId){0};
        if (part->kind == PLACE_CONTENTS || (is_indirect && part->kind != PLACE_DEREF))
            continue;
        if (part->kind != PLACE_FIELD || has_drop_block(analysis->program, nir_place(body, part->base)->type))
            return place;
    }
}

// A "no" is always safe, so the search for a jump in between is kept short.
static bool is_assigned_at_once(const Analysis *analysis, const Access *begin) {
    const Access *next = access_at(analysis, begin->next);
    if (next->kind != ACCESS_WRITE || !SAME(next->place, begin->place))
        return false;
    enum { FARTHEST = 32 };
    if (next->statement - begin->statement > FARTHEST)
        return false;
    for (uint32_t i = begin->statement; i < next->statement; i++)
        if (nir_is_terminator(analysis->body->statements.items[i].kind))
            return false;
    return true;
}

static bool makes_path(const Analysis *analysis, const Access *access) {
    switch (access->kind) {
    case ACCESS_BEGIN:
        return !is_assigned_at_once(analysis, access) && !SAME(nir_local(analysis->body, access->root)->type, TY(VOID));
    case ACCESS_DROP:
        return nir_place(analysis->body, access->place)->depth == 0 || !PRESENT(move_obstacle(analysis, access->place));
    case ACCESS_MOVE:
        // Any other temporary is used once, by construction.
        return (nir_local(analysis->body, access->root)->kind != LOCAL_TEMPORARY ||
                local_has_access(analysis, access->root, ACCESS_BEGIN) ||
                local_has_access(analysis, access->root, ACCESS_DROP)) &&
               !PRESENT(move_obstacle(analysis, access->place));
    default:
        return false;
    }
}

// A place's base has a lower id, so sizes add up in one pass down the table and numbers go out in one pass up.
static void number_facts(const Analysis *analysis, MovePaths *paths) {
    const NirBody *body = analysis->body;
    Facts *facts = paths->of_place;
    for (uint32_t i = body->places.count; --i != 0;) {
        const PlaceId base = body->places.items[i].base;
        if (facts[i].count != 0 && PRESENT(base))
            facts[base.index].count += facts[i].count + (facts[base.index].count == 0);
    }
    uint32_t *next = ARENA_ARRAY(analysis->arena, uint32_t, body->places.count); // Entry 0 serves the locals.
    for (uint32_t i = 1; i < body->places.count; i++) {
        const NirPlace *place = &body->places.items[i];
        if (facts[i].count == 0)
            continue;
        facts[i].first = next[place->base.index];
        next[place->base.index] += facts[i].count;
        next[i] = facts[i].first + 1;
        if (nir_local(body, place->root)->kind == LOCAL_PARAMETER && place->depth == 0)
            paths->parameter_fact_count = next[0];
    }
    paths->fact_count = next[0];
}

static Bits bits_in_batch(Facts facts, uint32_t batch) {
    const uint32_t start = batch * WORD_BITS, end = facts.first + facts.count;
    if (end <= start || facts.first >= start + WORD_BITS)
        return 0;
    const Bits from_first = facts.first > start ? ~(bit_of(facts.first) - 1) : ~(Bits)0;
    return end < start + WORD_BITS ? from_first & (bit_of(end) - 1) : from_first;
}

Bits move_paths_on_entry(const MovePaths *paths, uint32_t batch) {
    return bits_in_batch((Facts){0, paths->parameter_fact_count}, batch);
}

Facts move_paths_changed(const MovePaths *paths, const Access *access) {
    return access_has(access, IS_CHANGE) ? paths->of_place[access->place.index] : (Facts){0};
}

static void add_event(Analysis *analysis, MovePaths *paths, AccessId id, Facts facts, bool is_changed, bool is_asked) {
    const Access *access = access_at(analysis, id);
    for (uint32_t batch = facts.first / WORD_BITS; batch < words_for(facts.first + facts.count); batch++) {
        const Bits bits = bits_in_batch(facts, batch);
        Event event = {.access = id, .statement = access->statement, .asked = is_asked ? bits : 0};
        if (is_changed)
            *(access->kind == ACCESS_WRITE ? &event.kill : &event.gen) = bits;
        VEC_PUSH(analysis->arena, &paths->batches.items[batch], event);
    }
}

// The own fact of the longest path that `place` starts with.
static Facts enclosing_fact(const Analysis *analysis, const MovePaths *paths, PlaceId place) {
    while (paths->of_place[place.index].count == 0)
        place = nir_place(analysis->body, place)->base;
    return (Facts){paths->of_place[place.index].first, 1};
}

static void add_events(Analysis *analysis, MovePaths *paths, AccessId id) {
    const Access *access = access_at(analysis, id);
    const Facts facts = paths->of_place[access->place.index];
    const PlaceId base = nir_place(analysis->body, access->place)->base;
    // A `using` local has a path for its DROP, and a refused move leaves it in place.
    const bool is_refused = access->kind == ACCESS_MOVE && nir_local(analysis->body, access->root)->kind == LOCAL_USING;
    if (facts.count == 0 || (access->kind == ACCESS_WRITE && PRESENT(base)))
        add_event(analysis, paths, id, enclosing_fact(analysis, paths, base), false, true);
    if (facts.count != 0)
        add_event(analysis, paths, id, facts, access_has(access, IS_CHANGE) && !is_refused,
                  access->kind != ACCESS_WRITE && !access_has(access, IS_OF_STORAGE));
}

MovePaths move_paths_solve(Analysis *analysis) {
    const NirBody *body = analysis->body;
    MovePaths paths = {.of_place = ARENA_ARRAY(analysis->arena, Facts, body->places.count)};
    bool has_path = false;
    FOR_EACH (const Access, access, analysis->accesses) {
        if (access_has(access, IS_CHANGE) && makes_path(analysis, access)) {
            paths.of_place[access->place.index].count = 1;
            has_path = true;
        }
    }
    if (!has_path)
        return paths;
    number_facts(analysis, &paths);
    LIST_ALLOC(analysis->arena, &paths.batches, words_for(paths.fact_count));
    for (AccessId id = {1}; id.index < analysis->accesses.count; id.index++)
        if (paths.of_place[nir_local(body, access_at(analysis, id)->root)->place.index].count != 0)
            add_events(analysis, &paths, id);
    for (uint32_t batch = 0; batch < paths.batches.count; batch++)
        dataflow_forward(analysis, paths.batches.items[batch], ~move_paths_on_entry(&paths, batch), NULL);
    return paths;
}
