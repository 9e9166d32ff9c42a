// The files of include/, runtime/, lib/, spec/, docs/diagnostics/ and tools/templates/, carried in the binary.
// tools/embed.c generates the definitions.
#ifndef DRIVER_EMBEDDED_H
#define DRIVER_EMBEDDED_H

#include <stddef.h>
#include <string.h>

typedef struct {
    const char *path; // From the root of the repository.
    const char *text; // `length` bytes and a NUL.
    size_t length;
} EmbeddedFile;

// Sorted by path, and ended by an entry without one.
extern const EmbeddedFile embedded_files[];

// The file's path below `folder`, which ends with '/'. Null when the file is elsewhere.
static inline const char *embedded_path_below(const EmbeddedFile *file, const char *folder) {
    const size_t length = strlen(folder);
    return strncmp(file->path, folder, length) == 0 ? file->path + length : NULL;
}

#endif
