// Associated types and constants of interfaces (§21.1).
//
// `P.Name` is the impl's type wherever an impl is known. Elsewhere it is a *projection*: a type parameter of its own,
// with the bounds that the interface declares, which substitution replaces once it has replaced `P`.
#ifndef TYPES_ASSOCIATED_H
#define TYPES_ASSOCIATED_H

#include "types/impls.h"

// The associated type at `index` of the bound's interface, for `base`.
TypeId type_project(Program *program, TypeId base, Bound bound, uint32_t index);

static inline bool type_is_projection(const Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    return type->kind == TYPE_GENERIC && PRESENT(program_generic(program, type->generic)->base);
}

TypeId projection_substitute(Program *program, TypeId projection, TypeListId arguments);

// Resolves a projection with the bindings that type_match has found. NO_TYPE while one that it needs is absent.
TypeId projection_bound(Program *program, TypeId projection, const TypeId *bindings);

// Gives the projections made so far their bounds, now that the interfaces have them.
void program_bound_projections(Program *program);

// The type of a field that holds a loan although `instance` itself is not scoped, which only an associated type can
// cause. Absent if there is no such field.
TypeId type_field_with_hidden_loans(Program *program, TypeId instance);

// The impl's constant, or else the default. `arguments` are for the interface's parameters, `Self` first.
ConstantId interface_constant_for(Program *program, ConstantId declared, TypeListId arguments);

#endif
