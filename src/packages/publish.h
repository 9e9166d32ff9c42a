// The two sides of adding a version to an index: the author's, who makes the entry, and the index's, which checks it.
// Each function gives false after a fault, which is in `diagnostics`.
#ifndef PACKAGES_PUBLISH_H
#define PACKAGES_PUBLISH_H

#include "diagnostics/diagnostics.h"
#include "host/process.h"

typedef struct {
    Buffer entry;
    const char *index_file; // Where in an index it goes.
    Span span;              // The start of the manifest.
} Publication;

// Makes the entry for the package's current commit. Whether its code compiles is for the caller to check.
bool publish_make_entry(Publication *publication, SourceMap *sources, Diagnostics *diagnostics,
                        const char *manifest_path);

// Checks every entry of those files of an index against its commit, and counts them.
bool publish_check_index(SourceMap *sources, Diagnostics *diagnostics, const Words *files, bool is_offline,
                         uint32_t *entry_count);

#endif
