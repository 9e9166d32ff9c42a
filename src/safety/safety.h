// The ownership checks, run once on each function's built NIR, generic or not, and the drops that follow from them.
#ifndef SAFETY_SAFETY_H
#define SAFETY_SAFETY_H

#include "diagnostics/diagnostics.h"
#include "nir/nir.h"
#include "support/bitset.h"

// What the checks keep from one body for another.
typedef struct Rearranging Rearranging;
Rearranging *safety_start(Program *program);

// Initialisation and moves (§14.3, §14.4), then loans (lifetimes, §25.7). The body is not changed.
void safety_check(Rearranging *table, const NirBody *body, Diagnostics *diagnostics, Arena *scratch);

// Reports the faults of loans that had to wait until all the program's own bodies were seen.
void safety_finish(Rearranging *table, Diagnostics *diagnostics);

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

#endif
