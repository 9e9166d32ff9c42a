// Composes random rewrites into a style for a plan.
#ifndef TOOLS_REWRITES_REWRITE_H
#define TOOLS_REWRITES_REWRITE_H

#include "style.h"

// A bit for each rewrite of a seed, in the order in which they are tried.
typedef uint32_t RewriteSet;

typedef struct {
    Style style;
    const char *names[MAX_REWRITES]; // Null for a rewrite that was left out, or could not be applied.
} Rewritten;

// Leaving a rewrite out does not change the random choices of the others. With `has_task`, the first rewrite makes a
// call into a task.
Rewritten rewrite_plan(const Plan *plan, uint64_t seed, RewriteSet left_out, bool has_task);

#endif
