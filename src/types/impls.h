// Which members and interfaces a type has (§21). Impls are found by the head of their target, then matched.
#ifndef TYPES_IMPLS_H
#define TYPES_IMPLS_H

#include "types/program.h"

// A type without its arguments: one for each ADT, one for all integers (an integer type parameter among them), one for
// both slice views, one for both raw pointers, one for StringView, one for `bool`, and so on.
DEFINE_ID(TypeHead);

TypeHead type_head(const Program *program, TypeId type);

// The first of the members of this name, in the order declared; Member.next leads to the others.
MemberId program_find_member(const Program *program, TypeHead head, Symbol name);

// Makes a member, or an impl of an interface, one that look-ups find. The impl has its target, and that its bounds.
void program_add_member(Program *program, Member member);
void program_add_impl(Program *program, ImplId impl);

// The latest impl of the interface for a type with this head; Impl.next leads to the others.
ImplId program_find_impl(const Program *program, InterfaceId interface, TypeHead head);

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

// A function with all its type arguments.
typedef struct {
    FunctionId function;
    TypeListId arguments;
} Callee;

// For an interface method with concrete arguments, the impl's function or else the default. Others come back as given.
Callee program_dispatch(Program *program, Callee callee);

#endif
