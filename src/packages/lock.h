// `ceesafe.lock`, read and written in the original compiler's format (docs/packages.md).
#ifndef PACKAGES_LOCK_H
#define PACKAGES_LOCK_H

#include "packages/manifest.h"
#include "support/interner.h"

// Exactly where one package comes from. What does not apply to its kind is null.
typedef struct {
    const char *name;
    Span span; // Where it is recorded.
    SourceKind kind;
    const char *location; // The path from the root package, the repository, or the index.
    const char *version, *repository;
    const char *commit, *dir, *hash;
} Pin;

typedef struct {
    Interner names;
    VEC(Pin) pins; // Each at its name's Symbol, less 1.
} Lock;

void lock_init(Lock *lock, Arena *arena);

// Does nothing, and gives false, if the lock has a package of that name.
bool lock_add(Lock *lock, Pin pin);

// Null if there is none.
const Pin *lock_find(const Lock *lock, const char *name);

// Adds the file's packages. False after reporting its faults.
bool lock_read(Lock *lock, const SourceFile *file, Diagnostics *diagnostics);
const char *lock_text(const Lock *lock, Arena *arena);

// The fields that a lock shares with an index: `commit`, `dir` and `hash`.
void pin_read_contents(Pin *pin, Fields *fields);
void pin_write_contents(Buffer *out, const Pin *pin);

// For a message, such as `1.4.0 of the index /srv/index`.
const char *pin_describe(Arena *arena, const Pin *pin);

#endif
