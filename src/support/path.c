#include "support/path.h"

#include "support/buffer.h"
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

const char *path_normalise(Arena *arena, const char *path) {
    Buffer out = {.arena = arena}; // Each part has a slash before it.
    size_t names = 0;              // The parts at its end that a `..` can take back.
    for (const char *part = path + strspn(path, "/"); *part; part += strspn(part, "/")) {
        const size_t length = strcspn(part, "/");
        const size_t dots = strspn(part, ".") == length ? length : 0;
        if (dots == 2 && names != 0) {
            while (out.bytes[--out.length] != '/')
                continue;
            names--;
        } else if (dots != 1 && (dots != 2 || *path != '/')) {
            buffer_char(&out, '/');
            buffer_bytes(&out, part, length);
            names += dots != 2;
        }
        part += length;
    }
    if (out.length == 0)
        return *path == '/' ? "/" : ".";
    return buffer_string(&out) + (*path != '/');
}

const char *path_between(Arena *arena, const char *folder, const char *path) {
    Buffer way = {.arena = arena};
    for (; !path_is_within(path, folder); folder = path_folder(arena, folder))
        buffer_text(&way, "../");
    buffer_format(&way, "./%s", path + strlen(folder));
    return path_normalise(arena, buffer_string(&way));
}

bool path_is_within(const char *path, const char *folder) {
    const size_t length = strlen(folder);
    return text_starts(path, folder) && (path[length] == '\0' || path[length] == '/' || text_ends(folder, "/"));
}
