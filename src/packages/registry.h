// Choosing versions from indexes: gives the solver their files as it asks for them.
#ifndef PACKAGES_REGISTRY_H
#define PACKAGES_REGISTRY_H

#include "packages/cache.h"
#include "packages/index.h"
#include "packages/solver.h"

// A repository or an index.
typedef struct {
    const char *written; // As the lock records it.
    const char *address; // As git is given it: a relative path has been made absolute.
} Remote;

typedef struct Shelf Shelf;

typedef struct {
    Cache *cache;
    SourceMap *sources;
    const Lock *kept;        // The versions to prefer.
    const char *updated;     // But for this package's. May be null.
    const Interner *patched; // The names that no index is asked for.

    Needs roots;
    Interner keys;        // `NAME ADDRESS`.
    VEC(Shelf *) shelves; // Each at its key's Symbol, less 1.
    Interner indexes;
    Words index_commits; // Likewise.
} Registry;

// The first five members are set.
void registry_init(Registry *registry);

void registry_require(Registry *registry, const Request *request, Remote index, const char *by);

// False after a report.
bool registry_solve(Registry *registry);

// Null if the solution does not have that package.
const IndexEntry *registry_chosen(const Registry *registry, const char *name, Remote index);

#endif
