// Whether an access to a place is allowed under a loan (§13.4), and the errors when it is not.
#ifndef SAFETY_CONFLICTS_H
#define SAFETY_CONFLICTS_H

#include "safety/analysis.h"

// Whether the loan forbids the access. Their places must start at the same local.
bool access_conflicts(const Analysis *analysis, const Access *access, const Loan *loan);

// Whether the loan's place names something else afterwards: its local ends, or a reference on the way is replaced.
bool access_ends_loan(const Analysis *analysis, const Access *access, const Loan *loan);

// The point whose live loans count: a statement writes after it has read.
static inline uint32_t access_point(const Access *access) {
    return access->statement + (access->kind == ACCESS_WRITE);
}

// `later_use` is null for a loan that lasts because it is stored through a parameter.
void report_conflict(Analysis *analysis, const Access *access, const Loan *loan, const Access *later_use);

#endif
