// The concrete types of one program. They are interned, structs by their fields, so pointers can be compared.
#ifndef TOOLS_REWRITES_TYPES_H
#define TOOLS_REWRITES_TYPES_H

#include "support/vec.h"

typedef enum {
    TYPE_NUMBER,
    TYPE_BYTE,
    TYPE_STRING,
    TYPE_VIEW, // Its part is a byte.
    TYPE_SHARED,
    TYPE_MUTABLE,
    TYPE_SLICE, // A mutable one.
    TYPE_OPTIONAL,
    TYPE_VECTOR,
    TYPE_BOX,
    TYPE_STRUCT,
} TypeKind;

enum { MAX_PARTS = 3, MAX_SET_TYPES = 64 };

// A bit for each type. The types of a program past the first MAX_SET_TYPES are in no set, and are never rewritten.
typedef uint64_t TypeSet;

typedef struct Type Type;
struct Type {
    TypeKind kind;
    unsigned id, part_count;
    const Type *parts[MAX_PARTS]; // The fields, or else the one referent, payload or element.
    TypeSet bit, within;          // `within` has this type and all that it is made of.
    bool is_copy, holds_loans, needs_drop;
    bool is_node;      // A struct whose last field leads to another of its type.
    bool has_constant; // A value can be written that borrows from no variable.
};

typedef struct {
    Arena *arena;
    VEC(const Type *) all;
} Types;

// `part` is null for a number, a byte and a string.
const Type *type_of(Types *types, TypeKind kind, const Type *part);
const Type *type_struct(Types *types, const Type *const *fields, unsigned count);

// A struct of an optional `payload`, and an optional mutable reference to its own type or a vector of that. It and the
// types of its link are in no set.
const Type *type_node(Types *types, const Type *payload, bool is_linked_by_reference);

static inline bool is_exclusive(const Type *type) {
    return type->kind == TYPE_MUTABLE || type->kind == TYPE_SLICE;
}

static inline bool is_reference(const Type *type) {
    return type->kind == TYPE_VIEW || type->kind == TYPE_SHARED || is_exclusive(type);
}

// The language has no reference to a reference, and one to an optional cannot be written among type arguments.
static inline bool can_be_lent(const Type *type) {
    return !is_reference(type) && type->kind != TYPE_OPTIONAL;
}

#endif
