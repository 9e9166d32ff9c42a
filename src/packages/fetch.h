// Resolving a package's dependencies anew, for `ceesafec fetch`.
#ifndef PACKAGES_FETCH_H
#define PACKAGES_FETCH_H

#include "diagnostics/diagnostics.h"
#include "host/output.h"
#include "support/buffer.h"

typedef struct {
    bool is_offline;
    bool updates;        // The locked versions are not preferred.
    const char *updated; // With `updates`, only this package's is not. May be null.
} FetchOptions;

typedef struct {
    OutputFiles lock; // To be written. Empty if the one that is there says the same.
    OutputFiles note; // Likewise, in the cache: which tag or branch each commit was taken for.
    Buffer report;    // A line for each package that is added, changed or removed, and one that sums up.
    bool has_updated; // The package that the options name is in the build.
} Fetched;

// Fetches and checks every package. False after a fault, which is in `diagnostics`.
bool fetch_resolve(Fetched *fetched, SourceMap *sources, Diagnostics *diagnostics, const char *manifest_path,
                   FetchOptions options);

#endif
