// Walks a tree of folders with a worklist, so that only one folder is open at a time.
#include "host/folders.h"

#include "support/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(const Word *)left, *(const Word *)right);
}

static void sort_from(Words *paths, uint32_t first) {
    if (paths->count != first)
        qsort((void *)(paths->items + first), paths->count - first, sizeof(Word), compare_paths);
}

HostError host_list_folder(Arena *arena, Words *entries, const char *path) {
    const uint32_t first = entries->count;
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    for (const struct dirent *entry; errno = 0, (entry = readdir(folder)) != NULL;)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            VEC_PUSH(arena, entries, path_join(arena, path, entry->d_name));
    const HostError error = errno;
    (void)closedir(folder);
    sort_from(entries, first);
    return error;
}

HostError host_find_files(Arena *arena, Words *found, const char *folder, const char *suffix,
                          const char **failed_path) {
    const uint32_t first = found->count;
    Words pending = {0};
    *failed_path = folder;
    HostError error = host_list_folder(arena, &pending, folder);
    while (!error && pending.count != 0) {
        const char *path = *failed_path = VEC_POP(&pending);
        struct stat status;
        if (lstat(path, &status) != 0)
            error = errno;
        else if (S_ISDIR(status.st_mode))
            error = host_list_folder(arena, &pending, path);
        else if (text_ends(path, suffix) && host_path_kind(path) == PATH_FILE)
            VEC_PUSH(arena, found, path);
    }
    sort_from(found, first);
    return error;
}

void host_find_folders(Arena *arena, Words *found, const char *folder) {
    Words pending = {0};
    if (!host_list_folder(arena, &pending, folder))
        VEC_PUSH(arena, found, folder);
    while (pending.count != 0) {
        const char *path = VEC_POP(&pending);
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && !host_list_folder(arena, &pending, path))
            VEC_PUSH(arena, found, path);
    }
}

void host_sort_paths(Words *paths) {
    sort_from(paths, 0);
    uint32_t kept = 0;
    FOR_EACH (const Word, path, *paths)
        if (kept == 0 || strcmp(*path, paths->items[kept - 1]) != 0)
            paths->items[kept++] = *path;
    paths->count = kept;
}

HostError host_make_folders(Arena *arena, const char *path) {
    for (size_t length = 0; path[length];) {
        length += 1 + strcspn(path + length + 1, "/");
        const char *folder = arena_text(arena, path, length);
        if (host_path_kind(folder) != PATH_FOLDER && mkdir(folder, S_IRWXU | S_IRWXG | S_IRWXO) != 0 && errno != EEXIST)
            return errno;
    }
    return 0;
}

HostError host_move_folder(const char *from, const char *to) {
    return rename(from, to) == 0 ? 0 : errno;
}
