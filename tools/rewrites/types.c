#include "types.h"

#include <string.h>

static void derive_properties(Type *type) {
    const bool owns_memory = type->kind == TYPE_STRING || type->kind == TYPE_VECTOR || type->kind == TYPE_BOX;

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

static Type *add_type(Types *types, Type type, bool is_in_sets) {
    type.id = types->all.count;
    type.bit = is_in_sets && type.id < MAX_SET_TYPES ? (TypeSet)1 << type.id : 0;
    derive_properties(&type);
    Type *added = arena_copy(types->arena, &type, 1, sizeof type);
    VEC_PUSH(types->arena, &types->all, added);
    return added;
}

static const Type *intern(Types *types, TypeKind kind, const Type *const *parts, unsigned count) {
    Type wanted = {.kind = kind, .part_count = count};
    memcpy(wanted.parts, parts, count * sizeof *parts);
    for (uint32_t i = 0; i < types->all.count; i++) {
        const Type *known = types->all.items[i];
        if (known->kind == kind && memcmp(known->parts, wanted.parts, sizeof wanted.parts) == 0)
            return known;
    }
    return add_type(types, wanted, true);
}

const Type *type_of(Types *types, TypeKind kind, const Type *part) {
    return intern(types, kind, &part, part != NULL);
}

const Type *type_struct(Types *types, const Type *const *fields, unsigned count) {
    return intern(types, TYPE_STRUCT, fields, count);
}

const Type *type_node(Types *types, const Type *payload, bool is_linked_by_reference) {
    const Type *optional = type_of(types, TYPE_OPTIONAL, payload);
    const TypeKind link_kind = is_linked_by_reference ? TYPE_OPTIONAL : TYPE_VECTOR;
    for (uint32_t i = 0; i < types->all.count; i++) {
        const Type *known = types->all.items[i];
        if (known->is_node && known->parts[0] == optional && known->parts[1]->kind == link_kind)
            return known;
    }
    Type *node =
        add_type(types, (Type){.kind = TYPE_STRUCT, .part_count = 1, .parts = {optional}, .is_node = true}, false);
    node->is_copy = false;
    node->holds_loans |= is_linked_by_reference;
    node->needs_drop |= !is_linked_by_reference;
    const Type *next = node;
    if (is_linked_by_reference)
        next = add_type(types, (Type){.kind = TYPE_MUTABLE, .part_count = 1, .parts = {node}}, false);
    node->parts[node->part_count++] =
        add_type(types, (Type){.kind = link_kind, .part_count = 1, .parts = {next}}, false);
    return node;
}
