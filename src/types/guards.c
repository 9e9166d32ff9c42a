// Which types own a guard (§32.3). A type owns its fields and elements. A struct with a drop block is also taken to own
// what its raw pointers point to: that is how a box, a reference count and a program's own container keep a value.
//
// Ownership may be cyclic, as in a linked list. So the first question about a type finds all the types that it owns and
// that have no answer yet, and then spreads "owns a guard" backwards along those edges. Each type is visited once.
#include "types/table.h"

typedef struct {
    TypeId owner;
    uint32_t next; // Another owner of the same part.
} Edge;

typedef enum { WANTS_GUARD, WANTS_MASKING, WANTS_MUST_DROP } Wanted;

typedef struct {
    Program *program;
    Wanted wanted; // Other guards do not count.
    Arena arena;
    VEC(TypeId) types;  // Each is GUARD_ABSENT until it is found to own one.
    VEC(TypeId) owners; // Found to own one, and not yet spread from.
    VEC(Edge) edges;    // From index 1.
    Map first_edge;     // By part.
} Search;

static GuardOwnership *ownership_of(const Search *search, TypeId type) {
    TypeFacts *facts = type_get(search->program, type)->facts;
    if (search->wanted == WANTS_MUST_DROP)
        return &facts->must_drop;
    return search->wanted == WANTS_MASKING ? &facts->masking_guard : &facts->guard;
}

static bool is_wanted(const Search *search, const Adt *adt) {
    if (search->wanted == WANTS_MUST_DROP)
        return adt->marks.must_drop;
    return search->wanted == WANTS_MASKING ? adt->marks.is_masking : adt->marks.is_guard;
}

static void mark_owner(Search *search, TypeId type) {
    if (*ownership_of(search, type) != GUARD_OWNED)
        VEC_PUSH(&search->arena, &search->owners, type);
    *ownership_of(search, type) = GUARD_OWNED;
}

static void visit(Search *search, TypeId type) {
    *ownership_of(search, type) = GUARD_ABSENT;
    VEC_PUSH(&search->arena, &search->types, type);
}

static void add_part(Search *search, TypeId owner, TypeId part) {
    if (*ownership_of(search, part) == GUARD_UNKNOWN)
        visit(search, part);
    if (*ownership_of(search, part) == GUARD_OWNED)
        mark_owner(search, owner);
    VEC_PUSH(&search->arena, &search->edges, (Edge){owner, map_get(&search->first_edge, part.index)});
    map_put(&search->arena, &search->first_edge, part.index, search->edges.count - 1);
}

static void add_fields(Search *search, TypeId owner, const Adt *adt) {
    for (uint32_t variant = 0; variant < adt->variants.count; variant++) {
        const TypeList fields = type_fields(search->program, owner, variant);
        FOR_EACH (const TypeId, field, fields) {
            const Type *type = type_get(search->program, *field);
            add_part(search, owner, type->kind == TYPE_POINTER && PRESENT(adt->methods.drop) ? type->inner : *field);
        }
    }
}

static void add_parts(Search *search, TypeId owner) {
    const Program *program = search->program;
    const Type *type = type_get(program, owner);
    if (type->kind == TYPE_ARRAY)
        add_part(search, owner, type->inner);
    else if (type_is_instance(program, owner, program->lang.elements))
        add_part(search, owner, type_argument(program, owner, 0));
    else if (type->kind == TYPE_ADT && is_wanted(search, program_adt(program, type->adt)))
        mark_owner(search, owner);
    else if (type->kind == TYPE_ADT)
        add_fields(search, owner, program_adt(program, type->adt));
}

// A type that owns ever larger instances of itself has no end of parts. The search gives up on it once it has made this
// many new types, and takes it for an owner.
enum { MOST_NEW_TYPES = 1 << 16 };

static bool owns(Program *program, TypeId type, Wanted wanted) {
    INVARIANT(program->is_complete);
    Search search = {.program = program, .wanted = wanted};
    if (*ownership_of(&search, type) != GUARD_UNKNOWN)
        return *ownership_of(&search, type) == GUARD_OWNED;
    const uint32_t types_before = program->types.count;
    VEC_PUSH(&search.arena, &search.edges, (Edge){0});
    visit(&search, type);
    for (uint32_t i = 0; i < search.types.count; i++)
        if (program->types.count - types_before < MOST_NEW_TYPES)
            add_parts(&search, search.types.items[i]);
        else
            mark_owner(&search, search.types.items[i]);
    while (search.owners.count != 0) {
        const TypeId part = VEC_POP(&search.owners);
        for (uint32_t at = map_get(&search.first_edge, part.index); at != 0; at = search.edges.items[at].next)
            mark_owner(&search, search.edges.items[at].owner);
    }
    arena_free(&search.arena);
    return *ownership_of(&search, type) == GUARD_OWNED;
}

bool type_owns_guard(Program *program, TypeId type) {
    return owns(program, type, WANTS_GUARD);
}

bool type_owns_masking_guard(Program *program, TypeId type) {
    return owns(program, type, WANTS_MASKING);
}

bool type_owns_must_drop(Program *program, TypeId type) {
    return owns(program, type, WANTS_MUST_DROP);
}
