// What a run of many trials needs around them: a folder for its findings, and the numbers on its command line.
#ifndef TOOLS_OWNERSHIP_CAMPAIGN_H
#define TOOLS_OWNERSHIP_CAMPAIGN_H

#include "support/arena.h"

#include <stdio.h>

// A file that cannot be written ends the process, with a message in the name of `tool`.
typedef struct {
    const char *tool, *path;
    const char *current_path;
    FILE *current;
} Folder;

void folder_open(Folder *folder, Arena *arena, const char *tool, const char *path);

// Gives the path of the file.
const char *folder_save(const Folder *folder, Arena *arena, const char *name, const char *program);

// Keeps the program that is about to be tried as current.cee, in case the compiler itself fails on it.
void folder_note_current(const Folder *folder, const char *program);

// Removes current.cee.
void folder_close(const Folder *folder);

bool parse_number(const char *text, uint64_t *number);

#endif
