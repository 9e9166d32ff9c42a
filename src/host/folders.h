// Finding files in a tree of folders.
#ifndef HOST_FOLDERS_H
#define HOST_FOLDERS_H

#include "host/process.h"

// Appends the path of each entry of the folder, in bytewise order.
HostError host_list_folder(Arena *arena, Words *entries, const char *path);

// Appends the files below `folder` whose names end in `suffix`, in bytewise order. A link to a file counts, and a link
// to a folder is not entered. After an error, `*failed_path` is the folder that could not be read.
HostError host_find_files(Arena *arena, Words *found, const char *folder, const char *suffix, const char **failed_path);

#endif
