// A workspace is a root package and everything that it depends on, found on disk and ready to compile. This header is
// all that the commands that compile need of the folder: manifests, the solver, the lock and git stay behind it.
#ifndef PACKAGES_WORKSPACE_H
#define PACKAGES_WORKSPACE_H

#include "diagnostics/diagnostics.h"
#include "host/process.h"

// A place in `Workspace.members`, from 1.
DEFINE_ID(MemberId);

typedef enum { PACKAGE_EXECUTABLE, PACKAGE_LIBRARY, PACKAGE_OBJECT } PackageKind;

// One package. Every path can be opened from the working folder, and has its variables replaced.
typedef struct {
    const char *name, *version; // The version is null if the manifest has none.
    const char *folder, *manifest_path;
    PackageKind kind;
    bool is_freestanding, has_no_float, is_trusted;
    const char *kernel; // Null unless it names one.
    Span kernel_span;
    bool is_fetched; // It is in the cache, where nobody edits it.

    Words source_folders, test_folders;
    Words sources, tests; // The `.cee` files of those folders, in bytewise order.
    Words c_files, include_folders, embed_roots;
    VEC(MemberId) dependencies;
} Member;

typedef struct {
    VEC(Member) members;  // The root is first.
    Words link_arguments; // Of all members, in the order in which the linker takes them.
    Words files_read;     // The manifests and the lock, for a depfile.
} Workspace;

typedef enum {
    FETCH_WHAT_IS_MISSING,  // As the lock says, and the lock is brought up to date.
    FETCH_NOTHING,          // `--offline`.
    FETCH_AND_WRITE_NOTHING // For the servers, which may not touch the disk or the standard streams.
} FetchPolicy;

// The path of the `ceesafe.toml` in `folder` or the nearest folder above it, or null.
const char *workspace_find_manifest(Arena *arena, const char *folder);

// False after a fault, which is in `diagnostics`. The manifests are added to its source map, and are never parsed as
// CeeSafe.
bool workspace_load(Workspace *workspace, Arena *arena, Diagnostics *diagnostics, const char *manifest_path,
                    FetchPolicy policy);

#endif
