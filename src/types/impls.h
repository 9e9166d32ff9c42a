// Which members and interfaces a type has (§21). Impls are found by the head of their target, then matched.
#ifndef TYPES_IMPLS_H
#define TYPES_IMPLS_H

#include "types/program.h"

// Candidates come from `Program.members_by_name` and `Program.impls_by_interface`, in the order declared. Each of these
// gives null after the last.
const Member *next_member(const Program *program, Candidates *candidates);
const Impl *next_impl(const Program *program, Candidates *candidates);

// These register a member, or an impl of an interface, so that look-ups find it. The impl's target, and the bounds of
// that target, must be resolved already.
void program_add_member(Program *program, Member member);
void program_add_impl(Program *program, ImplId impl);

// Whether the interface has an impl for some type with the head of this one.
bool head_has_impl(const Program *program, TypeId type, InterfaceId interface);

// Whether `type` matches the impl's target and has the markers that its parameters ask for.
bool impl_covers(Program *program, const Impl *impl, TypeId type);

// `subject` and then the bound's arguments: what the interface's parameters stand for.
TypeListId arguments_with_self(Program *program, TypeId subject, Bound bound);

bool bounds_contain(const Bounds *bounds, Bound bound);

bool type_has_marker(Program *program, TypeId type, Marker marker);

// Whether `type` implements the interface with these arguments: by an impl whose own bounds hold or, for a type
// parameter, by its bounds.
bool type_implements(Program *program, TypeId type, Bound bound);

// The impl by which `type` meets the bound, with that impl's arguments. Null if there is none.
const Impl *program_select_impl(Program *program, TypeId type, Bound bound, TypeListId *arguments);

// The arguments of the one instantiation of `interface` that `type` implements. False for none or several (§20.2).
bool type_sole_instantiation(Program *program, TypeId type, InterfaceId interface, TypeListId *arguments);

// Binds each parameter that a bound of a known one determines in that way. `bindings` are by Generic.position.
void bind_by_bounds(Program *program, GenericList generics, TypeId *bindings);

// Derived equality (§28.7). A program without `@derive(Equal)` may have neither interface.

bool is_derived_equal(const Program *program, InterfaceId interface);
bool type_has_derived_equal(const Program *program, TypeId type);

// Whether it has the library's `Equality`, and so may be a field of a derived type. Every type parameter has.
bool type_has_equality(Program *program, TypeId type);

// A function with all its type arguments.
typedef struct {
    FunctionId function;
    TypeListId arguments;
} Callee;

// For an interface method with concrete arguments, the impl's function or else the default. Others come back as given.
Callee program_dispatch(Program *program, Callee callee);

#endif
