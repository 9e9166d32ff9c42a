// Computes shapes. A type has the keys of all its parts. Types that contain each other, by way of a collection, have
// the same keys, so the walk is Tarjan's algorithm for strongly connected components, and visits each type once.
#include "safety/shapes.h"

#include "types/dyn.h"

typedef struct {
    Shape shape;
    uint32_t lowest; // The lowest position on the stack that it reaches, from 1. Zero once its shape is final.
} Record;

struct Shapes {
    Program *program;
    Map by_type; // The position in `records`, plus 1.
    VEC(Record *) records;
    VEC(Record *) stack;
    Map merged_keys;
};

enum { MOST_LINKS_KEPT_APART = 32 };

static const TypeId ONLY_PLAIN[] = {{0}};

Shapes *shapes_start(Program *program) {
    Shapes *shapes = ARENA_NEW(program->arena, Shapes);
    shapes->program = program;
    return shapes;
}

bool shape_has(Shape shape, TypeId key) {
    uint32_t low = 0, high = shape.keys.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (shape.keys.items[middle].index < key.index)
            low = middle + 1;
        else
            high = middle;
    }
    return low < shape.keys.count && SAME(shape.keys.items[low], key);
}

static bool includes(Shape whole, Shape part) {
    FOR_EACH (const TypeId, key, part.keys)
        if (!shape_has(whole, *key))
            return false;
    return true;
}

static TypeList merge_keys(Arena *arena, TypeList a, TypeList b) {
    TypeId *keys = ARENA_ARRAY(arena, TypeId, (size_t)a.count + b.count);
    uint32_t count = 0;
    for (uint32_t i = 0, j = 0; i < a.count || j < b.count; count++) {
        const bool takes_a = j == b.count || (i < a.count && a.items[i].index <= b.items[j].index);
        keys[count] = takes_a ? a.items[i++] : b.items[j];
        j += j < b.count && SAME(b.items[j], keys[count]);
    }
    return (TypeList){keys, count};
}

static void absorb(Arena *arena, Shape *whole, Shape part) {
    whole->has_plain |= part.has_plain;
    if (!includes(*whole, part))
        whole->keys = whole->keys.count == 0 ? part.keys : merge_keys(arena, whole->keys, part.keys);
}

static const Record *explore(Shapes *shapes, TypeId id);

static void add_part(Shapes *shapes, Record *record, TypeId part) {
    if (!type_may_hold_loans(shapes->program, part))
        return;
    const Record *found = explore(shapes, part);
    absorb(shapes->program->arena, &record->shape, found->shape);
    if (found->lowest != 0 && found->lowest < record->lowest)
        record->lowest = found->lowest;
}

// Regions and type arguments count as well as fields, since unsafe code may keep either behind a raw pointer.
static void add_parts_of_adt(Shapes *shapes, Record *record, TypeId id) {
    Program *program = shapes->program;
    const Adt *adt = type_adt_of(program, id);
    if (adt->region_count != 0 || adt->kind == ADT_ENVIRONMENT)
        record->shape = (Shape){{ONLY_PLAIN, 1}, true};
    if (adt->kind == ADT_ENVIRONMENT) // Nothing is read out of one.
        return;
    const TypeList arguments = type_list(program, type_get(program, id)->arguments);
    FOR_EACH (const TypeId, argument, arguments)
        add_part(shapes, record, *argument);
    // The view that a collection keeps its elements in owns them. The fields of an oversized type may never end.
    if (type_is_instance(program, id, program->lang.elements) || type_is_too_heavy(program, id))
        return;
    for (uint32_t variant = 0; variant < adt->variants.count; variant++) {
        const TypeList fields = type_fields(program, id, variant);
        FOR_EACH (const TypeId, field, fields)
            add_part(shapes, record, *field);
    }
}

static void add_parts(Shapes *shapes, Record *record, TypeId id) {
    const Type *type = type_get(shapes->program, id);
    if (type->kind == TYPE_ADT)
        add_parts_of_adt(shapes, record, id);
    else if (type->kind == TYPE_ARRAY || type->kind == TYPE_SLICE)
        add_part(shapes, record, type->inner);
    else if (type->kind == TYPE_REFERENCE && PRESENT(key_of(shapes->program, id)))
        record->shape.keys = (TypeList){arena_copy(shapes->program->arena, &id, 1, sizeof id), 1};
    else
        record->shape = (Shape){{ONLY_PLAIN, 1}, type->kind != TYPE_GENERIC};
}

static const Record *explore(Shapes *shapes, TypeId id) {
    const uint32_t known = map_get(&shapes->by_type, id.index);
    if (known != 0)
        return shapes->records.items[known - 1];
    Arena *arena = shapes->program->arena;
    Record *record = ARENA_NEW(arena, Record);
    VEC_PUSH(arena, &shapes->records, record);
    map_put(arena, &shapes->by_type, id.index, shapes->records.count);
    VEC_PUSH(arena, &shapes->stack, record);
    const uint32_t position = record->lowest = shapes->stack.count;
    add_parts(shapes, record, id);
    if (record->lowest == position)
        while (shapes->stack.count >= position)
            *VEC_POP(&shapes->stack) = (Record){.shape = record->shape};
    return record;
}

Shape shapes_get(Shapes *shapes, TypeId type) {
    return type_may_hold_loans(shapes->program, type) ? explore(shapes, type)->shape : (Shape){0};
}

TypeId key_of(Program *program, TypeId reference) {
    return type_may_hold_loans(program, type_get(program, reference)->inner) ? reference : PLAIN;
}

static bool leads_to_many_links(Shapes *shapes, TypeId link) {
    TypeId found[MOST_LINKS_KEPT_APART] = {link};
    uint32_t count = 1;
    for (uint32_t next = 0; next < count; next++) {
        const Shape behind = shapes_get(shapes, type_get(shapes->program, found[next])->inner);
        FOR_EACH (const TypeId, key, behind.keys) {
            uint32_t at = 0;
            while (at < count && !SAME(found[at], *key))
                at++;
            if (!PRESENT(*key) || at < count)
                continue;
            if (count == MOST_LINKS_KEPT_APART)
                return true;
            found[count++] = *key;
        }
    }
    return false;
}

// The shared key is `void`, which is no link's.
TypeId shapes_merged_key(Shapes *shapes, TypeId key) {
    if (!PRESENT(key) || SAME(key, TY(VOID)))
        return key;
    TypeId merged = {map_get(&shapes->merged_keys, key.index)};
    if (!PRESENT(merged)) {
        merged = leads_to_many_links(shapes, key) ? TY(VOID) : key;
        map_put(shapes->program->arena, &shapes->merged_keys, key.index, merged.index);
    }
    return merged;
}

bool is_mutable_link(Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_REFERENCE && type_get(program, type)->is_mutable &&
           PRESENT(key_of(program, type));
}

bool is_nested(Shapes *shapes, TypeId id) {
    const Type *type = type_get(shapes->program, id);
    const TypeId value = type->kind == TYPE_REFERENCE ? type->inner : id;
    return type_may_hold_loans(shapes->program, value) &&
           (type_is_dyn(shapes->program, value) || shape_has_links(shapes_get(shapes, value)));
}
