// `dyn` types (§37) and the values of `move` closures (§36.5).
//
// In built code a `dyn` is an opaque type with bounds, as a type parameter is, and a reference to one is thin by the
// checker's rules. In memory a reference, pointer or box to one is *wide*: the address and a number that says which
// type is there. instances/dispatch.c gives the numbers, and turns each use into a switch over direct calls.
#ifndef TYPES_DYN_H
#define TYPES_DYN_H

#include "types/impls.h"

typedef struct {
    Bound bound;      // Of `dyn I`.
    TypeId signature; // Of `dyn fn`: a TYPE_FUNCTION of the closure form.
    bool is_mutable;  // `dyn mut fn`
    unsigned markers;
} DynShape;

TypeId type_dyn(Program *program, DynShape dyn);

static inline bool type_is_dyn(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_DYN;
}

// Without `+ Send` and `+ Share`, which change nothing at run time.
TypeId type_unmarked(Program *program, TypeId dyn);

// What a reference or a pointer leads to, or a box holds. NO_TYPE for any other type.
TypeId type_target(const Program *program, TypeId type);
bool type_is_wide(const Program *program, TypeId type);

// `SliceMut<void>`, whose representation every wide type has.
TypeId type_wide_view(Program *program);

// Whether a value of the type would need the size of a `dyn`, or a raw pointer to one.
bool type_misplaces_dyn(const Program *program, TypeId type);
bool type_list_has_dyn(const Program *program, TypeListId list);

// type_signature, and that of a reference to a `dyn fn` as well.
const Type *type_call_signature(const Program *program, TypeId type);

// What is known of a type parameter or a `dyn`, supertraits included. Empty for any other type.
Bounds type_bounds(Program *program, TypeId type);

// The struct of what a `move` literal captures, a new type for each. The function takes it, or a reference to it, last.
typedef struct {
    Callee code;
    TypeId result;
    LIST(Field) captures;
    bool runs_once;
} OwningClosure;

TypeId type_owning_closure(Program *program, const OwningClosure *closure);
bool type_is_owning_closure(const Program *program, TypeId type);
Callee owning_closure_code(const Program *program, TypeId closure);
TypeId owning_closure_result(const Program *program, TypeId closure);

// An async literal, or the operand of `Async.run`, is an owning closure whose code is async.
bool type_is_task(const Program *program, TypeId type);
bool interface_is_task(const Program *program, InterfaceId interface); // The library's `Task` or `TaskWith`.

// The one bound that an owning closure meets, if it runs once: `RunsOnce`, `Task` or `TaskWith`.
Bound owning_closure_bound(Program *program, TypeId closure);

// All that may be called once a `concrete` has become a `dyn`, apart from its drop. Methods are not dispatched.
typedef VEC(Callee) Callees;
Callees dyn_callees(Program *program, TypeId concrete, TypeId dyn, Arena *arena);

// Whether what the callee runs depends on the type behind a `dyn`, which is its first type argument. A callee without
// a function is a drop.
bool callee_is_dynamic(Program *program, Callee callee);

#endif
