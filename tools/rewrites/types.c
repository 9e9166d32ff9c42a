#include "types.h"

#include <string.h>

static void derive_properties(Type *type) {
    const bool owns_memory = type->kind == TYPE_STRING || type->kind == TYPE_VECTOR || type->kind == TYPE_BOX;
    type->bit = type->id < MAX_SET_TYPES ? (TypeSet)1 << type->id : 0;
    type->within = type->bit;
    type->is_copy = !owns_memory;
    type->needs_drop = owns_memory;
    type->has_constant = true;
    for (unsigned i = 0; i < type->part_count; i++) {
        const Type *part = type->parts[i];
        type->within |= part->within;
        type->is_copy &= part->is_copy;
        type->holds_loans |= part->holds_loans;
        type->needs_drop |= part->needs_drop;
        type->has_constant &= part->has_constant;
    }
    type->has_constant |= type->kind == TYPE_OPTIONAL || type->kind == TYPE_VECTOR;
    if (is_reference(type)) {
        type->is_copy = !is_exclusive(type);
        type->holds_loans = true;
        type->needs_drop = false;
        type->has_constant = type->kind == TYPE_VIEW;
    }
}

static const Type *intern(Types *types, TypeKind kind, const Type *const *parts, unsigned count) {
    Type wanted = {.kind = kind, .id = types->all.count, .part_count = count};
    memcpy(wanted.parts, parts, count * sizeof *parts);
    for (uint32_t i = 0; i < types->all.count; i++) {
        const Type *known = types->all.items[i];
        if (known->kind == kind && memcmp(known->parts, wanted.parts, sizeof wanted.parts) == 0)
            return known;
    }
    derive_properties(&wanted);
    const Type *type = arena_copy(types->arena, &wanted, 1, sizeof wanted);
    VEC_PUSH(types->arena, &types->all, type);
    return type;
}

const Type *type_of(Types *types, TypeKind kind, const Type *part) {
    return intern(types, kind, &part, part != NULL);
}

const Type *type_struct(Types *types, const Type *const *fields, unsigned count) {
    return intern(types, TYPE_STRUCT, fields, count);
}
