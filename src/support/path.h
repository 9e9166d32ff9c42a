// Paths as text. Nothing here looks at a file.
#ifndef SUPPORT_PATH_H
#define SUPPORT_PATH_H

#include "support/vec.h"

typedef LIST(const char *const) Folders;

// `c.x` of `a/b/c.x`.
const char *path_name(const char *path);

// `c` of `a/b/c.x`.
const char *path_stem(Arena *arena, const char *path);

// `a/b` of `a/b/c.x`, `/` of `/c.x`, and `.` of `c.x`.
const char *path_folder(Arena *arena, const char *path);

// `a/b/name` for `a/b/c.x`.
const char *path_beside(Arena *arena, const char *path, const char *name);

const char *path_join(Arena *arena, const char *folder, const char *name);

// Without empty parts, `.`, and each `name/..`: `../c` for `a/./../../c/`. What is left of `a/..` is `.`.
const char *path_normalise(Arena *arena, const char *path);

// The way from a folder to a path, both absolute and normal: `../c` from `/a/b` to `/a/c`.
const char *path_between(Arena *arena, const char *folder, const char *path);

// Whether `path` is `folder` or below it. Both are absolute and normal.
bool path_is_within(const char *path, const char *folder);

#endif
