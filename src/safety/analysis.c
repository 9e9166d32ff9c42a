// Flattens statements into accesses (lifetimes §4): operands in order, then the source, then the destination.
#include "safety/analysis.h"

static void record(Analysis *analysis, uint32_t statement, AccessKind kind, PlaceId place, Span span) {
    const LocalId root = nir_place(analysis->body, place)->root;
    const AccessId id = {analysis->accesses.count};
    VEC_PUSH(analysis->arena, &analysis->accesses, (Access){kind, statement, place, root, {0}, span});
    LocalAccesses *local = &analysis->locals[root.index];
    if (PRESENT(local->last))
        analysis->accesses.items[local->last.index].next = id;
    else
        local->first = id;
    local->last = id;
    local->kinds |= 1u << kind;
}

static void add_access(Analysis *analysis, uint32_t statement, AccessKind kind, PlaceId place, Span span) {
    const NirBody *body = analysis->body;
    for (const NirPlace *part = nir_place(body, place); part->depth != 0; part = nir_place(body, part->base))
        if (part->kind == PLACE_INDEX)
            record(analysis, statement, ACCESS_READ, nir_local(body, (LocalId){part->index})->place, span);
    record(analysis, statement, kind, place, span);
}

static AccessKind source_access(const NirStatement *statement) {
    switch (statement->kind) {
    case NIR_BORROW:
    case NIR_SLICE:
        if (statement->borrow == BORROW_GUARD)
            return ACCESS_GUARD;
        return statement->borrow == BORROW_MUTABLE ? ACCESS_BORROW_MUT : ACCESS_BORROW;
    case NIR_STORAGE_LIVE:
        return ACCESS_BEGIN;
    case NIR_STORAGE_DEAD:
        return ACCESS_END;
    case NIR_DROP:
        return statement->is_overwrite ? ACCESS_OVERWRITE : ACCESS_DROP;
    default:
        return ACCESS_READ;
    }
}

static void add_statement(Analysis *analysis, uint32_t index) {
    const NirBody *body = analysis->body;
    const NirStatement *statement = &body->statements.items[index];
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        const NirOperand *operand = nir_operand(body, statement, i);
        if (nir_operand_is_place(operand))
            add_access(analysis, index, operand->kind == OPERAND_MOVE ? ACCESS_MOVE : ACCESS_READ, operand->place,
                       operand->span.start != 0 ? operand->span : statement->span);
    }
    if (statement->kind == NIR_LENGTH)
        add_access(analysis, index, ACCESS_MEASURE, nir_place(body, statement->source)->base, statement->span);
    else if (PRESENT(statement->source))
        add_access(analysis, index, source_access(statement), statement->source, statement->span);
    if (PRESENT(statement->destination))
        add_access(analysis, index, ACCESS_WRITE, statement->destination, statement->span);
    if (statement->kind == NIR_RETURN)
        record(analysis, index, ACCESS_READ, nir_local(body, NIR_RESULT)->place, statement->span);
}

void analysis_init(Analysis *analysis, Program *program, const NirBody *body, Arena *arena) {
    const uint32_t count = body->statements.count;
    *analysis = (Analysis){
        .program = program,
        .body = body,
        .arena = arena,
        .first_access = ARENA_ARRAY(arena, AccessId, count + 1),
        .locals = ARENA_ARRAY(arena, LocalAccesses, body->locals.count),
    };
    VEC_RESERVE(arena, &analysis->accesses, (size_t)count + count / 4 + body->operands.count + 1);
    VEC_PUSH(arena, &analysis->accesses, (Access){0});
    for (uint32_t i = 0; i < count; i++) {
        analysis->first_access[i].index = analysis->accesses.count;
        add_statement(analysis, i);
    }
    analysis->first_access[count].index = analysis->accesses.count;
}

bool place_starts_with(const NirBody *body, PlaceId place, PlaceId base) {
    while (place.index > base.index)
        place = nir_place(body, place)->base;
    return SAME(place, base);
}

bool has_drop_block(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_ADT && PRESENT(type_adt_of(program, type)->drop);
}

bool claim_span(Analysis *analysis, Span span) {
    const uint64_t key = map_pair(span.start, span.end);
    if (map_get(&analysis->blamed, key))
        return false;
    map_put(analysis->arena, &analysis->blamed, key, 1);
    return true;
}

const char *describe_place(const Analysis *analysis, PlaceId place) {
    const char *name = nir_place_name(analysis->program, analysis->body, place, analysis->arena);
    if (name)
        return arena_format(analysis->arena, "'%s'", name);
    if (type_is_environment(analysis->program, nir_local(analysis->body, nir_place(analysis->body, place)->root)->type))
        return "a closure's environment";
    return nir_place(analysis->body, place)->is_indirect ? "this value" : "a temporary value";
}
