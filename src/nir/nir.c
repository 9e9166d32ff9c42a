// Writing and copying a body.
#include "nir/nir.h"

#include "types/c_members.h"
#include "types/frames.h"

void nir_init(NirBody *body, Arena *arena, FunctionId function, TypeId result) {
    enum { FIRST_ROOM = 64 };
    *body = (NirBody){.arena = arena, .function = function};
    VEC_RESERVE(arena, &body->locals, FIRST_ROOM);
    VEC_RESERVE(arena, &body->places, FIRST_ROOM);
    VEC_RESERVE(arena, &body->blocks, FIRST_ROOM / 2);
    VEC_RESERVE(arena, &body->edges, FIRST_ROOM / 2);
    VEC_RESERVE(arena, &body->statements, 2 * FIRST_ROOM);
    VEC_RESERVE(arena, &body->operands, 2 * FIRST_ROOM);
    VEC_PUSH(arena, &body->locals, (NirLocal){0});
    VEC_PUSH(arena, &body->places, (NirPlace){0});
    VEC_PUSH(arena, &body->blocks, (NirBlock){0});
    nir_add_local(body, LOCAL_RESULT, SAME(result, TY(NEVER)) ? TY(VOID) : result, (Symbol){0}, (Span){0});
}

LocalId nir_add_local(NirBody *body, LocalKind kind, TypeId type, Symbol name, Span span) {
    const LocalId id = {body->locals.count};
    const PlaceId place = {body->places.count};
    VEC_PUSH(body->arena, &body->places, (NirPlace){.kind = PLACE_LOCAL, .type = type, .root = id});
    VEC_PUSH(body->arena, &body->locals, (NirLocal){kind, type, name, span, place});
    body->parameter_count += kind == LOCAL_PARAMETER;
    return id;
}

static uint64_t projection_key(PlaceId base, PlaceKind kind, uint32_t index) {
    enum { KIND_BITS = 3 };
    INVARIANT(base.index < UINT32_MAX >> KIND_BITS);
    return map_pair(base.index << KIND_BITS | kind, index);
}

static void index_places(NirBody *body) {
    for (uint32_t i = 1; i < body->places.count; i++) {
        const NirPlace *place = &body->places.items[i];
        if (place->kind != PLACE_LOCAL)
            map_put(body->arena, &body->place_index, projection_key(place->base, place->kind, place->index), i);
    }
}

PlaceId nir_project(NirBody *body, PlaceId base, PlaceKind kind, uint32_t index, TypeId type) {
    if (body->place_index.count == 0)
        index_places(body);
    const uint64_t key = projection_key(base, kind, index);
    PlaceId id = {map_get(&body->place_index, key)};
    if (PRESENT(id))
        return id;
    const NirPlace owner = *nir_place(body, base);
    id.index = body->places.count;
    VEC_PUSH(
        body->arena, &body->places,
        (NirPlace){kind, type, owner.root, base, index, owner.depth + 1, owner.is_indirect || kind == PLACE_DEREF});
    map_put(body->arena, &body->place_index, key, id.index);
    return id;
}

PlaceId nir_aggregate_part(const Program *program, NirBody *body, const NirStatement *aggregate, uint32_t position,
                           TypeId type) {
    PlaceId whole = aggregate->destination;
    const TypeId whole_type = nir_place(body, whole)->type;
    if (type_kind(program, whole_type) == TYPE_ARRAY)
        return nir_project(body, whole, PLACE_CONSTANT_INDEX, position, type);
    if (type_is_enum(program, whole_type))
        whole = nir_project(body, whole, PLACE_VARIANT, aggregate->variant, whole_type);
    return nir_project(body, whole, PLACE_FIELD, position, type);
}

BlockId nir_add_block(NirBody *body) {
    VEC_PUSH(body->arena, &body->blocks, (NirBlock){0});
    return (BlockId){body->blocks.count - 1};
}

void nir_begin_block(NirBody *body, BlockId block) {
    body->blocks.items[block.index] = (NirBlock){body->statements.count, 0};
}

NirRange nir_add_edges(NirBody *body, const NirEdge *edges, uint32_t count) {
    const NirRange range = {body->edges.count, count};
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(body->arena, &body->edges, edges[i]);
    return range;
}

void nir_append(NirBody *body, BlockId id, const NirStatement *statement) {
    const NirStatement added = *statement; // It may be one of the body's own.
    *nir_extend(body, id) = added;
}

NirOperand nir_lend(Program *program, NirBody *body, BlockId block, PlaceId place, Span span) {
    const TypeId type = type_reference(program, nir_place(body, place)->type, true);
    const PlaceId loan = nir_local(body, nir_add_local(body, LOCAL_TEMPORARY, type, (Symbol){0}, span))->place;
    nir_append(body, block,
               &(NirStatement){
                   .kind = NIR_BORROW, .span = span, .destination = loan, .source = place, .borrow = BORROW_MUTABLE});
    return (NirOperand){.kind = OPERAND_MOVE, .type = type, .span = span, .place = loan};
}

void nir_call_on_place(Program *program, NirBody *body, BlockId block, Callee callee, PlaceId place, Span span) {
    const NirOperand argument = nir_lend(program, body, block, place, span);
    nir_append(body, block,
               &(NirStatement){
                   .kind = NIR_CALL, .span = span, .operands = nir_add_operands(body, &argument, 1), .callee = callee});
}

#define COPY_EXACTLY(arena, vec)                                                           \
    ((vec)->items = arena_copy((arena), (vec)->items, (vec)->count, sizeof *(vec)->items), \
     (vec)->capacity = (vec)->count)

NirBody *nir_copy(const NirBody *body, Arena *arena) {
    NirBody *copy = arena_copy(arena, body, 1, sizeof *body);
    copy->arena = arena;
    copy->place_index = (Map){0};
    COPY_EXACTLY(arena, &copy->locals);
    COPY_EXACTLY(arena, &copy->places);
    COPY_EXACTLY(arena, &copy->blocks);
    COPY_EXACTLY(arena, &copy->statements);
    COPY_EXACTLY(arena, &copy->operands);
    COPY_EXACTLY(arena, &copy->edges);
    return copy;
}

BuildCondition nir_place_condition(const Program *program, const NirBody *body, PlaceId id) {
    const NirPlace *place = nir_place(body, id);
    if (place->kind != PLACE_FIELD || !type_is_imported(program, nir_place(body, place->base)->type))
        return (BuildCondition){0};
    return type_adt_of(program, nir_place(body, place->base)->type)
        ->variants.items[0]
        .fields.items[place->index]
        .condition;
}

// The outermost field of a frame that holds the place by value, or null.
static const NirPlace *frame_field_around(const Program *program, const NirBody *body, PlaceId id) {
    const NirPlace *found = NULL;
    for (const NirPlace *part = nir_place(body, id); part->kind != PLACE_LOCAL && part->kind != PLACE_DEREF;
         part = nir_place(body, part->base))
        if (type_is_frame(program, nir_place(body, part->base)->type))
            found = part;
    return found;
}

bool nir_places_may_overlap(const Program *program, const NirBody *body, PlaceId first, PlaceId second) {
    const NirPlace *a = frame_field_around(program, body, first), *b = frame_field_around(program, body, second);
    if (!a || !b || a == b || !SAME(a->base, b->base))
        return false;
    const Field *fields = type_adt_of(program, nir_place(body, a->base)->type)->variants.items[0].fields.items;
    return fields[a->index].overlay != 0 && fields[a->index].overlay == fields[b->index].overlay;
}

Callees nir_dyn_callees(Program *program, const NirBody *body, const NirStatement *cast, Arena *arena) {
    return dyn_callees(program, type_target(program, nir_operand(body, cast, 0)->type),
                       type_target(program, nir_place(body, cast->destination)->type), arena);
}

void nir_substitute(Program *program, NirBody *body, TypeListId arguments) {
    for (uint32_t i = 1; i < body->locals.count; i++)
        body->locals.items[i].type = type_substitute(program, body->locals.items[i].type, arguments);
    for (uint32_t i = 1; i < body->places.count; i++)
        body->places.items[i].type = type_substitute(program, body->places.items[i].type, arguments);
    FOR_EACH (NirOperand, operand, body->operands)
        operand->type = type_substitute(program, operand->type, arguments);
    FOR_EACH (NirStatement, statement, body->statements) {
        if (nir_names_function(statement->kind))
            statement->callee.arguments = type_list_substitute(program, statement->callee.arguments, arguments);
        if (!nir_is_call(statement->kind))
            continue;
        if (PRESENT(statement->destination) && SAME(nir_place(body, statement->destination)->type, TY(VOID)))
            statement->destination = (PlaceId){0};
    }
}

const Field *nir_place_bit_field(const Program *program, const NirBody *body, PlaceId id) {
    const NirPlace *place = nir_place(body, id);
    return place->kind == PLACE_FIELD ? type_bit_field(program, nir_place(body, place->base)->type, place->index)
                                      : NULL;
}

bool nir_place_is_packed(const Program *program, const NirBody *body, PlaceId id) {
    for (const NirPlace *place = nir_place(body, id); place->kind == PLACE_FIELD || nir_place_is_element(place);) {
        place = nir_place(body, place->base);
        if (type_is_packed(program, place->type))
            return true;
    }
    return false;
}
