// What the solver finds out on its way, and how a failure is explained from that.
#ifndef PACKAGES_CONFLICT_H
#define PACKAGES_CONFLICT_H

#include "packages/solver.h"

// A need that is in force. None is ever changed, so a conflict can keep them after their choices are undone.
struct Demand {
    const Need *need;
    Release *from;          // Null for a need of the user's own packages.
    const Demand *cause;    // The first demand on the package of `from`.
    const Demand *previous; // On the same package.
    const Demand *first;    // Likewise. It may be this one.
};

// Why a package could not be given a version.
typedef struct Failure {
    const Demand *demands;
    const Release *chosen;       // If it had one already, which the latest demand does not allow.
    VEC(struct Failure *) under; // Why the versions that meet the demands could not be used.
    bool is_seen;
} Failure;

// A release cannot be chosen together with all of `others`.
struct Exclusion {
    VEC(Release *) others;
    Failure *failure;
    const Exclusion *next;
};

static inline bool release_is_offered(const Release *release) {
    return !release->is_yanked || release == release->listing->preferred;
}

// Reports the requirements that clash, each with the chain of packages that leads to it.
void conflict_report(Diagnostics *diagnostics, Failure *failure);

#endif
