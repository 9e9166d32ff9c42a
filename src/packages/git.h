// Running git. It is started by its arguments, with the user's configuration for credentials and addresses, but with no
// hook, and never on a repository that the environment names, as it does for a hook that runs the compiler.
#ifndef PACKAGES_GIT_H
#define PACKAGES_GIT_H

#include "host/process.h"

typedef struct {
    const char *failure; // Null if it succeeded, and otherwise what it said.
    const char *output;
    size_t length;
    const char *line; // The first of the output, without its end.
} GitResult;

// Runs git in that folder. The arguments end with null.
GitResult git_run(Arena *arena, const char *folder, const char *const *arguments);
#define GIT(arena, folder, ...) git_run((arena), (folder), (const char *const[]){__VA_ARGS__, NULL})

// An `https` or `http` URL without its `user:password@`, to be printed.
const char *git_without_credentials(Arena *arena, const char *repository);

#endif
