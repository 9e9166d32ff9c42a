// A file is identified by its device and inode numbers. Each operation is one `stat`.
#include "host/file_set.h"

#include <sys/stat.h>

typedef struct {
    uint64_t device, number;
} Identity;

static bool identify(const char *path, Identity *identity) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *identity = (Identity){(uint64_t)status.st_dev, (uint64_t)status.st_ino};
    return true;
}

void file_set_init(FileSet *set, Arena *arena) {
    interner_init(&set->identities, arena);
}

bool file_set_add(FileSet *set, const char *path) {
    Identity identity;
    const uint32_t known = set->identities.texts.count;
    return !identify(path, &identity) ||
           intern(&set->identities, (const char *)&identity, sizeof identity).index >= known;
}

bool file_set_has(const FileSet *set, const char *path) {
    Identity identity;
    return identify(path, &identity) &&
           PRESENT(interner_find(&set->identities, (const char *)&identity, sizeof identity));
}
