// Chooses one version of each package of a registry so that every requirement holds, or explains why none can be. It
// knows nothing of files or git, and asks for a package's versions when it first needs them.
#ifndef PACKAGES_SOLVER_H
#define PACKAGES_SOLVER_H

#include "diagnostics/diagnostics.h"
#include "packages/version.h"

typedef struct Listing Listing;
typedef struct Demand Demand;
typedef struct Exclusion Exclusion;

// One package's requirement on another.
typedef struct {
    Listing *on;
    Requirement requirement;
    const char *text; // The requirement as it is written.
    const char *by;   // Who has it, such as `plot 0.3.0`.
    Span span;
} Need;
typedef VEC(Need) Needs;

typedef struct {
    Listing *listing;
    Version version;
    const char *text; // The version as it is written.
    bool is_yanked;
    Needs needs;
    const Exclusion *exclusions; // The solver's own.
} Release;

// The versions of one package.
struct Listing {
    const char *name;
    VEC(Release) releases; // Newest first.
    Release *preferred;    // Tried first, and even if it is yanked. May be null.
    bool goes_first;       // It is decided as soon as it is needed, so that the others give way to it.
    Release *chosen;       // The result. Null if nothing needs the package.

    // The solver's own.
    bool is_loaded;
    uint32_t level;
    const Demand *demands;
};

enum { SOLVER_MAX_STEPS = 1 << 23 };

typedef struct {
    Diagnostics *diagnostics;
    // Fills in the listing's releases. False after a report, which `blame` is the place for.
    bool (*load)(void *context, Listing *listing, Span blame);
    void *context;
    uint64_t steps; // How many requirements and earlier findings it has looked at.
} Problem;

// Packages are decided in the order in which they are first needed, and each gets the first version, in its order of
// preference, that leaves a solution. False after a report.
bool solver_solve(Problem *problem, const Needs *roots);

#endif
