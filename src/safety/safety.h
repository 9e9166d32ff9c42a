// The ownership checks, run on each function's built NIR, and the drops that follow from them.
#ifndef SAFETY_SAFETY_H
#define SAFETY_SAFETY_H

#include "diagnostics/diagnostics.h"
#include "nir/nir.h"
#include "support/bitset.h"

// What the checks keep from one body for another. With `is_thorough`, every instance is checked, and a fault in one
// that its definition should have covered is an internal error.
typedef struct Safety Safety;
Safety *safety_start(Program *program, BodySource bodies, bool is_thorough);

// Initialisation and moves (§14.3, §14.4), then loans (§25.7). The body is not changed. True if safety_finish may ask
// for it again: it is generic, or what it does with loans depends on the bodies of its callees.
bool safety_check(Safety *safety, const NirBody *body, Diagnostics *diagnostics, Arena *scratch);

// Once every body has been checked, the caller lists what the whole program has: each instance of a generic function
// with a place that uses it, each function that becomes a value, and each method of a type that becomes a `dyn`.
void safety_add_instance(Safety *safety, Callee instance, Span use);
void safety_add_function_value(Safety *safety, Callee function);
void safety_add_dyn_method(Safety *safety, Callee method);

// Checks the loans that had to wait. `is_finite` is false if an error cut the listing short.
void safety_finish(Safety *safety, bool is_finite, Diagnostics *diagnostics);

// Each reports a type or a call, in an instance, that would put a loan where the analysis assumes that there is none.
bool safety_admit_type(Program *program, TypeId type, Span span, Diagnostics *diagnostics);
void safety_admit_call(Program *program, Callee callee, Span span, Diagnostics *diagnostics);

// Rewrites a built body that passed safety_check (§14.5). Afterwards it has no FORGET, KEEP_ALIVE, BORROW_GUARD or
// BORROW_RESERVED, and each DROP is of a place that is certainly and wholly initialised.
void safety_elaborate_drops(Program *program, NirBody *body, Arena *scratch);

// One thing that a DROP may destroy.
typedef struct {
    uint32_t statement;
    TypeId type;
    bool is_release; // The type is a box's, and only its memory is returned.
} PlannedDrop;
typedef LIST(PlannedDrop) PlannedDrops;

// What safety_elaborate_drops would keep, in the order of the statements.
PlannedDrops safety_plan_drops(Program *program, const NirBody *body, Arena *scratch);

// A local, or a field of one, whose type holds a guard (§32.3) or may do so in some instance.
typedef struct {
    TypeId type;
    LocalKind kind; // This and the rest are the local's.
    Symbol name;
    Span span;
} GuardHolder;

// Which of the WORD_BITS holders from `first` on may be live while a call or a drop runs.
typedef struct {
    uint32_t at; // The statement.
    uint32_t first;
    Bits holders;
} LiveGuards;

typedef struct {
    VEC(GuardHolder) holders;
    VEC(LiveGuards) live;
} Guards;

Guards safety_find_guards(Program *program, const NirBody *body, Arena *scratch);

// The same for another kind of guard.
typedef bool HoldsGuard(Program *program, TypeId type);
Guards safety_find_holders(Program *program, const NirBody *body, HoldsGuard *holds, Arena *scratch);

// A part of safety_check.
void warn_of_held_cell_guards(Program *program, const NirBody *body, Diagnostics *diagnostics, Arena *scratch);

#endif
