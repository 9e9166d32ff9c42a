// Paths, reading files, and temporary folders, over POSIX.
#define _XOPEN_SOURCE 700 // nftw

#include "host/files.h"

#include "host/process.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_OPEN_FOLDERS = 16 };

const char *host_error_text(HostError error) {
    return strerror(error);
}

HostError host_read_descriptor(Buffer *out, int descriptor, size_t limit) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    if ((uint64_t)status.st_size > limit)
        return EFBIG;
    const size_t start = out->length;
    buffer_grow(out, (size_t)status.st_size + 1);
    while (out->length - start <= limit) {
        buffer_grow(out, 1);
        const ssize_t count = read(descriptor, out->bytes + out->length, out->capacity - out->length - 1);
        if (count == 0)
            return 0;
        if (count > 0)
            out->length += (size_t)count;
        else if (errno != EINTR)
            return errno;
    }
    return EFBIG;
}

HostError host_read_file(Buffer *out, const char *path, size_t limit) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    const HostError error = host_read_descriptor(out, descriptor, limit);
    (void)close(descriptor);
    return error;
}

HostError host_read_head(Buffer *out, const char *path, size_t count) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return errno;
    buffer_grow(out, count);
    out->length += fread(out->bytes + out->length, 1, count, file);
    const HostError error = ferror(file) ? EIO : 0;
    (void)fclose(file);
    return error;
}

HostError host_hash_file(Sha256 *hash, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return errno;
    char part[BUFSIZ];
    while (!feof(file) && !ferror(file))
        sha256_add(hash, part, fread(part, 1, sizeof part, file));
    const HostError error = ferror(file) ? EIO : 0;
    (void)fclose(file);
    return error;
}

PathKind host_path_kind(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return PATH_MISSING;
    if (S_ISREG(status.st_mode))
        return PATH_FILE;
    return S_ISDIR(status.st_mode) ? PATH_FOLDER : PATH_SPECIAL;
}

bool host_is_same_file(const char *first, const char *second) {
    struct stat one;
    struct stat other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

HostError host_absolute_path(Arena *arena, const char *path, const char **absolute) {
    char *resolved = realpath(path, NULL);
    if (!resolved)
        return errno;
    *absolute = arena_text(arena, resolved, strlen(resolved));
    free(resolved);
    return 0;
}

// A path stays relative if this user may not search a folder above the current one.
static const char *prefer_absolute(Arena *arena, const char *path) {
    const char *absolute = path;
    return !host_absolute_path(arena, path, &absolute) && host_path_kind(absolute) != PATH_MISSING ? absolute : path;
}

// Name by name, because `missing/../main.c` leads nowhere now, and to `main.c` once `missing` is made.
const char *host_resolve_path(Arena *arena, const char *path) {
    if (host_path_kind(path) != PATH_MISSING || strlen(path) >= PATH_MAX)
        return prefer_absolute(arena, path);
    const char *resolved = *path == '/' ? "/" : prefer_absolute(arena, ".");
    for (const char *at = path + strspn(path, "/"); *at; at += strspn(at, "/")) {
        const char *name = arena_text(arena, at, strcspn(at, "/"));
        at += strlen(name);
        if (strcmp(name, "..") == 0 && host_path_kind(resolved) == PATH_MISSING)
            resolved = path_folder(arena, resolved);
        else if (strcmp(name, ".") != 0)
            resolved = prefer_absolute(arena, path_join(arena, resolved, name));
    }
    return resolved;
}

const char *host_temporary_root(void) {
    return host_variable("TMPDIR", "/tmp");
}

HostError host_make_temporary_folder(Arena *arena, const char **path) {
    *path = mkdtemp(arena_format(arena, "%s/ceesafec-XXXXXX", host_temporary_root()));
    return *path ? 0 : errno;
}

// `mkdir` fails on whatever is there already, a link included, so a name that can be guessed is as safe as mkdtemp's.
HostError host_make_recurring_folder(Arena *arena, uint32_t key, const char **path) {
    enum { NAMES_TRIED = 16 };
    for (unsigned i = 0; i < NAMES_TRIED; i++) {
        *path = arena_format(arena, "%s/ceesafec-%lu-%08x-%u", host_temporary_root(), (unsigned long)getuid(),
                             (unsigned)key, i);
        if (mkdir(*path, S_IRWXU) == 0)
            return 0;
    }
    return host_make_temporary_folder(arena, path);
}

HostError host_remove_below(Arena *arena, const char *folder, const char *name) {
    if (unlink(path_join(arena, folder, name)) != 0)
        return errno == ENOENT ? 0 : errno;
    while (strchr(name, '/')) {
        name = path_folder(arena, name);
        if (rmdir(path_join(arena, folder, name)) != 0)
            break;
    }
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    (void)remove(path);
    return 0;
}

void host_remove_folder(const char *path) {
    (void)nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
