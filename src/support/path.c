#include "support/path.h"

#include "support/text.h"

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_stem(Arena *arena, const char *path) {
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? arena_text(arena, name, (size_t)(dot - name)) : name;
}

const char *path_folder(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return !slash ? "." : slash == path ? "/" : arena_text(arena, path, (size_t)(slash - path));
}

const char *path_beside(Arena *arena, const char *path, const char *name) {
    return arena_format(arena, "%.*s%s", (int)(path_name(path) - path), path, name);
}

const char *path_join(Arena *arena, const char *folder, const char *name) {
    return arena_format(arena, "%s%s%s", folder, text_ends(folder, "/") ? "" : "/", name);
}
