// One file of an index, `packages/NAME.toml`: the published versions of a package (docs/packages.md).
#ifndef PACKAGES_INDEX_H
#define PACKAGES_INDEX_H

#include "packages/contents.h"
#include "packages/lock.h"

typedef struct {
    Pin pin; // Without the index as its location.
    Requests dependencies;
    bool is_yanked;
} IndexEntry;
typedef VEC(IndexEntry) IndexEntries;

static inline const char *index_file_of(Arena *arena, const char *name) {
    return arena_format(arena, "packages/%s.toml", name);
}

// In the order of the file. False after reporting its faults.
bool index_read(IndexEntries *entries, const char *name, const SourceFile *file, Diagnostics *diagnostics);

void index_write_entry(Buffer *out, const IndexEntry *entry);

// Whether the package is the one that a pin of a registry promises, but for its hash. False after a report.
bool index_check_identity(const Pin *pin, const Manifest *manifest, Diagnostics *diagnostics);

// Likewise for the dependencies of an entry.
bool index_check_dependencies(const IndexEntry *entry, const Manifest *manifest, Diagnostics *diagnostics);

#endif
