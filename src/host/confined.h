// Reading a file that must lie below one of some folders, wherever `..` and symbolic links lead.
#ifndef HOST_CONFINED_H
#define HOST_CONFINED_H

#include "host/files.h"

// Both are from the root of the file system, without links.
typedef struct {
    const char *real; // Null if there is no such file, or it is outside.
    const char *root; // The folder that it is below.
} ConfinedPath;

ConfinedPath confined_resolve(Arena *arena, const char *path, Folders roots);

typedef enum {
    CONFINED_READ,
    CONFINED_MISSING,
    CONFINED_NOT_A_FILE,
    CONFINED_TOO_LARGE,
    CONFINED_UNREADABLE
} ConfinedOutcome;

// Appends the file to `out`. It follows no link below the root, so one that was made since the path was resolved leads
// nowhere, and it does not wait for a pipe.
ConfinedOutcome confined_read(Buffer *out, ConfinedPath path, size_t limit);

#endif
