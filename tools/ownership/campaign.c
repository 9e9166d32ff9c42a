#include "campaign.h"

#include "host/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Noreturn void cannot_write(const Folder *folder, const char *path, HostError error) {
    (void)fprintf(stderr, "%s: cannot write '%s': %s\n", folder->tool, path, host_error_text(error));
    exit(EXIT_ENVIRONMENT);
}

void folder_open(Folder *folder, Arena *arena, const char *tool, const char *path) {
    *folder = (Folder){.tool = tool, .path = path};
    folder->current_path = folder_save(folder, arena, "current.cee", "");
    folder->current = fopen(folder->current_path, "w");
    if (!folder->current)
        cannot_write(folder, folder->current_path, errno);
}

const char *folder_save(const Folder *folder, Arena *arena, const char *name, const char *program) {
    OutputFile file = {.path = path_join(arena, folder->path, name), .bytes = program, .length = strlen(program)};
    const HostError error = host_write_files(arena, &(OutputFiles){&file, 1, 1}, &(const char *){NULL});
    if (error)
        cannot_write(folder, file.path, error);
    return file.path;
}

// Replacing the file each time would cost a good part of what a trial does.
void folder_note_current(const Folder *folder, const char *program) {
    const size_t length = strlen(program);
    if (fseek(folder->current, 0, SEEK_SET) != 0 || fwrite(program, 1, length, folder->current) != length ||
        fflush(folder->current) != 0 || ftruncate(fileno(folder->current), (off_t)length) != 0)
        cannot_write(folder, folder->current_path, errno);
}

void folder_close(const Folder *folder) {
    (void)fclose(folder->current);
    (void)remove(folder->current_path);
}

bool parse_number(const char *text, uint64_t *number) {
    *number = strtoull(text, NULL, 10);
    return *text && !text[strspn(text, "0123456789")];
}
