// A path is resolved and judged first, and then opened one name at a time from its root.
#define _XOPEN_SOURCE 700 // openat

#include "host/confined.h"

#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_within(const char *path, const char *folder) {
    const size_t length = strlen(folder);
    return text_starts(path, folder) && (path[length] == '/' || path[length] == '\0' || length == 1);
}

ConfinedPath confined_resolve(Arena *arena, const char *path, Folders roots) {
    ConfinedPath found;
    if (host_absolute_path(arena, path, &found.real))
        return (ConfinedPath){0};
    for (uint32_t i = 0; i < roots.count; i++)
        if (!host_absolute_path(arena, roots.items[i], &found.root) && is_within(found.real, found.root))
            return found;
    return (ConfinedPath){0};
}

static ConfinedOutcome open_below_root(Arena *arena, ConfinedPath path, int *descriptor) {
    enum { FLAGS = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY };
    *descriptor = open(path.root, FLAGS);
    HostError error = errno;
    for (const char *at = path.real + strlen(path.root); *descriptor >= 0 && *(at += strspn(at, "/"));) {
        const char *name = arena_text(arena, at, strcspn(at, "/"));
        at += strlen(name);
        const int folder = *descriptor;
        *descriptor = openat(folder, name, FLAGS);
        error = errno;
        (void)close(folder);
    }
    if (*descriptor >= 0)
        return CONFINED_READ;
    return error == EACCES ? CONFINED_UNREADABLE : error == ENXIO ? CONFINED_NOT_A_FILE : CONFINED_MISSING;
}

static ConfinedOutcome read_regular_file(Buffer *out, int descriptor, size_t limit) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return CONFINED_NOT_A_FILE;
    const HostError error = host_read_descriptor(out, descriptor, limit);
    return !error ? CONFINED_READ : error == EFBIG ? CONFINED_TOO_LARGE : CONFINED_UNREADABLE;
}

ConfinedOutcome confined_read(Buffer *out, ConfinedPath path, size_t limit) {
    int descriptor = -1;
    ConfinedOutcome outcome = open_below_root(out->arena, path, &descriptor);
    if (outcome != CONFINED_READ)
        return outcome;
    outcome = read_regular_file(out, descriptor, limit);
    (void)close(descriptor);
    return outcome;
}
