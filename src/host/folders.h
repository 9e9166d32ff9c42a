// Finding files in a tree of folders.
#ifndef HOST_FOLDERS_H
#define HOST_FOLDERS_H

#include "host/process.h"

// Appends the path of each entry of the folder, in bytewise order.
HostError host_list_folder(Arena *arena, Words *entries, const char *path);

// Appends the files below `folder` whose names end in `suffix`, in bytewise order. A link to a file counts, and a link
// to a folder is not entered. After an error, `*failed_path` is the folder that could not be read.
HostError host_find_files(Arena *arena, Words *found, const char *folder, const char *suffix, const char **failed_path);

// Appends `folder` and the folders below it that host_find_files enters. One that cannot be read is left out.
void host_find_folders(Arena *arena, Words *found, const char *folder);

// Sorts the paths bytewise, and keeps one of each.
void host_sort_paths(Words *paths);

// Makes the folder and those above it that are missing.
HostError host_make_folders(Arena *arena, const char *path);

// In one step, so that others see all of the folder or none of it.
HostError host_move_folder(const char *from, const char *to);

#endif
