// A set of files that does not depend on how their paths are spelled: a link and its target are the same member.
#ifndef HOST_FILE_SET_H
#define HOST_FILE_SET_H

#include "support/interner.h"

typedef struct {
    Interner identities;
} FileSet;

void file_set_init(FileSet *set, Arena *arena);

// False if it was a member already. A path that leads to no file never becomes one.
bool file_set_add(FileSet *set, const char *path);

bool file_set_has(const FileSet *set, const char *path);

#endif
