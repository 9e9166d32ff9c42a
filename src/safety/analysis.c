// Flattens statements into accesses: operands in order, then the source, then the destination.
#include "safety/analysis.h"

static inline void record(Analysis *analysis, uint32_t statement, AccessKind kind, PlaceId place, Span span) {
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

static inline void add_access(Analysis *analysis, uint32_t statement, AccessKind kind, PlaceId place, Span span) {
    const NirBody *body = analysis->body;
    for (const NirPlace *part = nir_place(body, place); part->depth != 0; part = nir_place(body, part->base))
        if (part->kind == PLACE_INDEX)
            record(analysis, statement, ACCESS_READ, nir_local(body, (LocalId){part->index})->place, span);
    record(analysis, statement, kind, place, span);
}

static AccessKind borrow_access(BorrowKind kind) {
    switch (kind) {
    case BORROW_SHARED:
    case BORROW_RESERVED:
        return ACCESS_BORROW;
    case BORROW_MUTABLE:
        return ACCESS_BORROW_MUT;
    case BORROW_GUARD:
        return ACCESS_GUARD;
    }
    UNREACHABLE();
}

// What the statement does to a place other than its operands and its destination.
static void add_source(Analysis *analysis, uint32_t index, const NirStatement *statement) {
    const NirBody *body = analysis->body;
    const PlaceId source = statement->source;
    const Span span = statement->span;
    switch (statement->kind) {
    case NIR_BORROW:
    case NIR_SLICE:
        add_access(analysis, index, borrow_access(statement->borrow), source, span);
        break;
    case NIR_LENGTH:
        add_access(analysis, index, ACCESS_MEASURE, nir_place(body, source)->base, span);
        break;
    case NIR_TAG:
        add_access(analysis, index, ACCESS_READ, source, span);
        break;
    case NIR_STORAGE_LIVE:
        add_access(analysis, index, ACCESS_BEGIN, source, span);
        break;
    case NIR_STORAGE_DEAD:
        add_access(analysis, index, ACCESS_END, source, span);
        break;
    case NIR_DROP:
        add_access(analysis, index, statement->is_overwrite ? ACCESS_OVERWRITE : ACCESS_DROP, source, span);
        break;
    case NIR_RETURN:
        add_access(analysis, index, ACCESS_READ, nir_local(body, NIR_RESULT)->place, span);
        break;
    case NIR_USE:
    case NIR_UNARY:
    case NIR_BINARY:
    case NIR_CAST:
    case NIR_AGGREGATE:
    case NIR_REPEAT:
    case NIR_EMPTY_SLICE:
    case NIR_CONSTANT_ADDRESS:
    case NIR_STATIC_ADDRESS:
    case NIR_FUNCTION_ADDRESS:
    case NIR_CLOSURE:
    case NIR_ADAPTER:
    case NIR_CALL:
    case NIR_CALL_INDIRECT:
    case NIR_CHECK:
    case NIR_FORGET:
    case NIR_KEEP_ALIVE:
    case NIR_GOTO:
    case NIR_SUSPEND:
    case NIR_BRANCH:
    case NIR_SWITCH:
    case NIR_PANIC:
    case NIR_UNREACHABLE:
        INVARIANT(!PRESENT(source));
        break;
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
    add_source(analysis, index, statement);
    if (PRESENT(statement->destination))
        add_access(analysis, index, ACCESS_WRITE, statement->destination, statement->span);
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
    return type_kind(program, type) == TYPE_ADT && PRESENT(type_adt_of(program, type)->methods.drop);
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
