// A workspace is a root package and everything that it depends on, found on disk and ready to compile. This header is
// all that the commands that compile need of the folder: manifests, the solver, the lock and git stay behind it.
#ifndef PACKAGES_WORKSPACE_H
#define PACKAGES_WORKSPACE_H

#include "diagnostics/diagnostics.h"
#include "host/process.h"

#define MANIFEST_NAME "ceesafe.toml"

// A place in `Workspace.members`, from 1.
DEFINE_ID(WorkspaceMemberId);

typedef enum { PACKAGE_EXECUTABLE, PACKAGE_LIBRARY, PACKAGE_OBJECT } PackageKind;

// One package. Every path can be opened from the working folder, and has its variables replaced.
typedef struct {
    const char *name, *version; // The version is null if the manifest has none.
    const char *folder, *manifest_path;
    PackageKind kind;
    bool is_freestanding, has_no_float, is_trusted, panics_without_memory;
    const char *kernel; // Null unless it names one.
    Span kernel_span;
    bool is_fetched; // It is in the cache, where nobody edits it.

    Words source_folders, test_folders; // These need not exist.
    Words sources, tests;               // The `.cee` files of those folders, in bytewise order.
    Words c_files, include_folders, embed_roots;
    VEC(WorkspaceMemberId) dependencies;
} WorkspaceMember;

typedef struct {
    VEC(WorkspaceMember) members; // The root is first, and each comes before all that it depends on.
    Words link_arguments;         // Of all members, in the order in which the linker takes them.
    Words files_read;             // The manifests and the lock, for a depfile.
} Workspace;

// None of these changes the lock.
typedef enum {
    FETCH_WHAT_IS_MISSING,   // The commits that the lock names.
    FETCH_NOTHING,           // `--offline`.
    FETCH_AND_WRITE_NOTHING, // For the servers. They run no C compiler, so its folders and libraries are left out.
    READ_ROOT_ONLY,          // Likewise, and without the dependencies.
} FetchPolicy;

// The path of the `ceesafe.toml` in `folder` or the nearest folder above it, or null. It is relative if `folder` is.
const char *workspace_find_manifest(Arena *arena, const char *folder);

// False after a fault, which is in `diagnostics`. The manifests and the lock are added to `manifests`, which is not the
// source map of a compilation. The result is in the arenas of those two.
bool workspace_load(Workspace *workspace, SourceMap *manifests, Diagnostics *diagnostics, const char *manifest_path,
                    FetchPolicy policy);

#endif
