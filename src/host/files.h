// Reading files, and temporary folders.
#ifndef HOST_FILES_H
#define HOST_FILES_H

#include "support/buffer.h"
#include "support/path.h"
#include "support/sha256.h"

// Zero for success, otherwise an `errno` value.
typedef int HostError;

const char *host_error_text(HostError error);

// Appends the file to `out`. One longer than `limit` is an error, so that reading an endless device ends.
HostError host_read_file(Buffer *out, const char *path, size_t limit);

// Adds the bytes of a plain file of any size to `hash`.
HostError host_hash_file(Sha256 *hash, const char *path);
HostError host_read_descriptor(Buffer *out, int descriptor, size_t limit);

// Appends its first `count` bytes, or all of a shorter one.
HostError host_read_head(Buffer *out, const char *path, size_t count);

// Both follow symbolic links. A special file is a device, a pipe or a socket.
typedef enum { PATH_MISSING, PATH_FILE, PATH_FOLDER, PATH_SPECIAL } PathKind;
PathKind host_path_kind(const char *path);
bool host_is_same_file(const char *first, const char *second);

// From the root, without links. The file must exist.
HostError host_absolute_path(Arena *arena, const char *path, const char **absolute);

// The same for a file that need not exist: where it would be once the missing folders on the way were made.
const char *host_resolve_path(Arena *arena, const char *path);

// `$TMPDIR`, or else `/tmp`.
const char *host_temporary_root(void);

// A new folder under host_temporary_root, which only this user can enter.
HostError host_make_temporary_folder(Arena *arena, const char **path);

// The same, but with the name that it had the last time for this `key`, unless that is taken.
HostError host_make_recurring_folder(Arena *arena, uint32_t key, const char **path);

// Removes `folder/name`, and those folders in `name` that are then empty. It is no error if the file is gone already.
HostError host_remove_below(Arena *arena, const char *folder, const char *name);

// Removes as much of the folder as it can, without following links.
void host_remove_folder(const char *path);

#endif
