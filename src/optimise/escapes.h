// Escape analysis for boxes: which allocations of a function could live in its stack frame (placement.c). A *site* is
// one call that allocates a box.
#ifndef OPTIMISE_ESCAPES_H
#define OPTIMISE_ESCAPES_H

#include "optimise/summary.h"

typedef enum {
    STAYS_NOWHERE, // The box is placed.
    STAYS_SWITCHED_OFF,
    STAYS_OTHER_ALLOCATOR,
    STAYS_WITHOUT_SIZE,
    STAYS_TOO_LARGE,
    STAYS_OVER_BUDGET,
    STAYS_IN_RECURSION,
    STAYS_IN_TASK,
    STAYS_EXPOSED,
    STAYS_RETURNED,
    STAYS_PASSED,
    STAYS_STORED,
    STAYS_LENT,
    STAYS_REPLACED,
    STAYS_PAST_ITERATION,
    STAYS_IN_LIST,
} StayReason;

// A call of `reserveBox`.
typedef struct {
    uint32_t statement;
    TypeId result, box, contents;
    StayReason reason;
    const NirStatement *cause; // Null if the reason is about the site itself.
    LocalId slot;
} BoxSite;

typedef struct {
    const Optimiser *optimiser;
    const NirBody *body;
    VEC(BoxSite) sites;
    BoxSite **holders; // By LocalId: the site whose box, or whose result, the local may hold.
} BoxFlow;

bool calls_library_function(const Optimiser *optimiser, const NirStatement *statement, FunctionId function);

// Gives a reason to each site whose box may outlive the frame, or still be alive when the site runs again.
BoxFlow follow_boxes(const Optimiser *optimiser, const NirBody *body, Arena *arena);

// The site whose box this statement lends to the next, which destroys or releases it. Null for any other statement.
BoxSite *site_ended_after(const BoxFlow *flow, const NirStatement *loan);

// The drop glue that `glue`, a box's or its result's, runs on the contents. None if there is nothing to destroy, or
// if the box is a list's.
InstanceId glue_of_contents(const Optimiser *optimiser, InstanceId glue, const BoxSite *site);

static inline void keep_on_heap(BoxSite *site, StayReason reason, const NirStatement *cause) {
    if (site && site->reason == STAYS_NOWHERE) {
        site->reason = reason;
        site->cause = cause;
    }
}

#endif
