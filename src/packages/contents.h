// A package on disk: its manifest, and the files and folders that this names.
#ifndef PACKAGES_CONTENTS_H
#define PACKAGES_CONTENTS_H

#include "packages/manifest.h"

// Where a package is.
typedef struct {
    const char *folder;   // As it is opened and shown.
    const char *checkout; // The real path that nothing of the package may lead out of. Null for the user's own code.
} Site;

typedef struct {
    Manifest manifest;
    WorkspaceMember member; // Without its dependencies.
    Words library_folders;
} Contents;

// Reads a manifest, a lock or a file of an index into the source map. Null after a report at `blame`.
const SourceFile *contents_read_file(SourceMap *sources, Diagnostics *diagnostics, const char *path, Span blame);
const SourceFile *contents_add_file(SourceMap *sources, Diagnostics *diagnostics, const char *path, Buffer *text,
                                    Span blame);

// False after a report, which is at `blame` if there is no package there.
bool contents_load(Contents *contents, SourceMap *sources, Diagnostics *diagnostics, Site site, Span blame);

// Replaces the variables in the folders that the C compiler and the linker search. Only a build needs those.
bool contents_find_libraries(Contents *contents, Diagnostics *diagnostics, Site site);

// `sha256:…`, of each file's path from `folder`, which is absolute, and its bytes. Null if one cannot be read.
const char *contents_hash(Arena *arena, const char *folder, const Words *files);

// The hash that a lock and an index record of a fetched package: that of its manifest and its sources. Empty if one
// cannot be read.
const char *contents_package_hash(Arena *arena, const WorkspaceMember *member);

#endif
