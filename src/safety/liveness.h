// Where each local that holds loans is live. Point `n` is just before statement `n`.
#ifndef SAFETY_LIVENESS_H
#define SAFETY_LIVENESS_H

#include "safety/dataflow.h"

typedef struct {
    uint32_t start, end; // Half-open.
} Interval;

typedef VEC(Interval) Intervals; // In increasing order.

// By LocalId, for the locals that `is_wanted` marks.
const Intervals *liveness_solve(Analysis *analysis, const bool *is_wanted);

// The nearest access that keeps the local live at a point. None if it is not live there.
AccessId liveness_next_use(Analysis *analysis, const Intervals *liveness, LocalId local, uint32_t point);

#endif
