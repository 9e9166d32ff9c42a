// Finds where guards, such as that of a lock, may be live (§32.3). Each local or field that holds one is a fact of a
// forward dataflow analysis: an assignment sets it, and a move, a drop or the end of its storage clears it. A struct
// that has fields moved out of it is tracked field by field, and a box that is emptied is tracked by its contents.
#include "safety/dataflow.h"
#include "safety/safety.h"

typedef struct {
    uint32_t first, count;
} HolderRange;

typedef struct {
    Analysis analysis;
    HoldsGuard *holds;
    Guards guards;
    VEC(PlaceId) places;   // By holder: the longest place that it is in.
    HolderRange *of_local; // By LocalId.
    bool *is_split;        // By PlaceId: something in it is moved out.
    Map moved_fields;      // A split place and a field's index, to that field's place, if it is moved or split too.
} Finder;

static bool may_hold_guard(Program *program, TypeId type) {
    const Type *shape = type_get(program, type);
    const bool may_embed = shape->kind == TYPE_GENERIC || shape->kind == TYPE_ADT || shape->kind == TYPE_ARRAY;
    return (shape->has_generic && may_embed && !type_is_integer(program, type)) || type_owns_guard(program, type);
}

enum { CONTENTS = INT32_MAX }; // In place of a field's index.

static bool is_owned_part(const NirPlace *place) {
    return place->kind == PLACE_FIELD || place->kind == PLACE_CONTENTS;
}

static void find_split_places(Finder *finder) {
    const Analysis *analysis = &finder->analysis;
    FOR_EACH (const Access, access, analysis->accesses) {
        if (access->kind != ACCESS_MOVE)
            continue;
        for (PlaceId id = access->place; is_owned_part(nir_place(analysis->body, id));) {
            const NirPlace *field = nir_place(analysis->body, id);
            map_put(analysis->arena, &finder->moved_fields,
                    map_pair(field->base.index, field->kind == PLACE_FIELD ? field->index : CONTENTS), id.index);
            id = field->base;
            finder->is_split[id.index] = true;
        }
    }
}

static void add_holder(Finder *finder, PlaceId place, TypeId type) {
    const Analysis *analysis = &finder->analysis;
    if (!finder->holds(analysis->program, type))
        return;
    const NirLocal *local = nir_local(analysis->body, nir_place(analysis->body, place)->root);
    VEC_PUSH(analysis->arena, &finder->guards.holders, (GuardHolder){type, local->kind, local->name, local->span});
    VEC_PUSH(analysis->arena, &finder->places, place);
}

static void add_holders(Finder *finder, PlaceId place) {
    Program *program = finder->analysis.program;
    const TypeId type = nir_place(finder->analysis.body, place)->type;
    const PlaceId contents = {map_get(&finder->moved_fields, map_pair(place.index, CONTENTS))};
    if (PRESENT(contents)) {
        add_holders(finder, contents);
        return;
    }
    if (!finder->is_split[place.index] || !type_is_struct(program, type) ||
        type_adt_of(program, type)->marks.is_guard) {
        add_holder(finder, place, type);
        return;
    }
    const TypeList fields = type_fields(program, type, 0);
    for (uint32_t i = 0; i < fields.count; i++) {
        const PlaceId field = {map_get(&finder->moved_fields, map_pair(place.index, i))};
        if (PRESENT(field))
            add_holders(finder, field);
        else
            add_holder(finder, place, fields.items[i]);
    }
}

// Such a temporary has no storage to end, and lasts until it is used.
static bool is_fleeting(const Analysis *analysis, LocalId local) {
    return nir_local(analysis->body, local)->kind == LOCAL_TEMPORARY &&
           !local_has_access(analysis, local, ACCESS_BEGIN) && !local_has_access(analysis, local, ACCESS_DROP);
}

static void find_holders(Finder *finder) {
    const Analysis *analysis = &finder->analysis;
    find_split_places(finder);
    for (LocalId id = NIR_RESULT; id.index < analysis->body->locals.count; id.index++) {
        const uint32_t first = finder->places.count;
        if (!is_fleeting(analysis, id) || (analysis->locals[id.index].kinds & ~(1U << ACCESS_WRITE)))
            add_holders(finder, nir_local(analysis->body, id)->place);
        finder->of_local[id.index] = (HolderRange){first, finder->places.count - first};
    }
}

// The holders of the batch at `first` that lie in the place.
static Bits holders_in(const Finder *finder, uint32_t first, PlaceId place) {
    const NirBody *body = finder->analysis.body;
    const HolderRange range = finder->of_local[nir_place(body, place)->root.index];
    Bits bits = 0;
    for (uint32_t i = range.first > first ? range.first : first; i < range.first + range.count && i < first + WORD_BITS;
         i++)
        if (place_starts_with(body, finder->places.items[i], place))
            bits |= bit_of(i);
    return bits;
}

// Nothing changes the result once it is given, so a variant without a guard, such as `null`, keeps it free of one.
static bool returns_no_guard(const Finder *finder, const NirStatement *statement) {
    const Analysis *analysis = &finder->analysis;
    const NirLocal *result = nir_local(analysis->body, NIR_RESULT);
    if (statement->kind != NIR_AGGREGATE || !SAME(statement->destination, result->place) ||
        !type_is_enum(analysis->program, result->type))
        return false;
    for (uint32_t i = 0; i < statement->operands.count; i++)
        if (finder->holds(analysis->program, nir_operand(analysis->body, statement, i)->type))
            return false;
    return true;
}

// A call or a drop runs after what the statement ends, and before what it assigns.
static void add_events(const Finder *finder, uint32_t first, uint32_t statement, Events *events) {
    const Analysis *analysis = &finder->analysis;
    const NirKind kind = analysis->body->statements.items[statement].kind;
    Event before = {.statement = statement}, after = before;
    after.asked = nir_is_call(kind) || kind == NIR_DROP ? ~(Bits)0 : 0;
    for (AccessId id = analysis->first_access[statement]; id.index < analysis->first_access[statement + 1].index;
         id.index++) {
        const Access *access = access_at(analysis, id);
        if (access->kind == ACCESS_WRITE)
            after.gen |= holders_in(finder, first, access->place);
        else if (is_fleeting(analysis, access->root))
            before.kill |= holders_in(finder, first, nir_local(analysis->body, access->root)->place);
        else if (access_has(access, IS_CHANGE))
            before.kill |= holders_in(finder, first, access->place);
    }
    if (after.gen && returns_no_guard(finder, &analysis->body->statements.items[statement]))
        after.gen = 0;
    if (before.kill)
        VEC_PUSH(analysis->arena, events, before);
    if (after.gen || after.asked)
        VEC_PUSH(analysis->arena, events, after);
}

static void solve_batch(Finder *finder, uint32_t first, Events *events) {
    Analysis *analysis = &finder->analysis;
    Bits on_entry = 0;
    for (uint32_t i = 0; i < analysis->body->parameter_count; i++)
        on_entry |= holders_in(finder, first, nir_local(analysis->body, nir_parameter(i))->place);
    events->count = 0;
    for (uint32_t i = 0; i < analysis->body->statements.count; i++)
        add_events(finder, first, i, events);
    dataflow_forward(analysis, *events, on_entry, NULL);
    FOR_EACH (const Event, event, *events)
        if (event->asked & event->state)
            VEC_PUSH(analysis->arena, &finder->guards.live, (LiveGuards){event->statement, first, event->state});
}

static bool has_holder(Program *program, const NirBody *body, HoldsGuard *holds) {
    for (LocalId id = NIR_RESULT; id.index < body->locals.count; id.index++)
        if (holds(program, nir_local(body, id)->type))
            return true;
    return false;
}

Guards safety_find_holders(Program *program, const NirBody *body, HoldsGuard *holds, Arena *scratch) {
    if (!has_holder(program, body, holds))
        return (Guards){0};
    Finder finder = {.holds = holds,
                     .of_local = ARENA_ARRAY(scratch, HolderRange, body->locals.count),
                     .is_split = ARENA_ARRAY(scratch, bool, body->places.count)};
    analysis_init(&finder.analysis, program, body, scratch);
    find_holders(&finder);
    Events events = {0};
    for (uint32_t first = 0; first < finder.places.count; first += WORD_BITS)
        solve_batch(&finder, first, &events);
    return finder.guards;
}

Guards safety_find_guards(Program *program, const NirBody *body, Arena *scratch) {
    return safety_find_holders(program, body, may_hold_guard, scratch);
}
