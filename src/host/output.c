// Every file is first written under a temporary name in its own folder. Only when all are complete are they renamed,
// which is atomic for each and needs no more space. A device such as /dev/null is written to, never replaced.
#define _XOPEN_SOURCE 700 // realpath

#include "host/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PLAIN_MODE = 0666, EXECUTABLE_MODE = 0777 }; // Before the umask.

typedef struct {
    const OutputFile *file;
    const char *temporary, *destination;
} Staged;

typedef struct {
    Arena *arena;
    VEC(Staged) staged;
    VEC(const char *) new_folders; // Parents first.
    uint32_t names_tried;
} Transaction;

static HostError make_parents(Transaction *transaction, const char *path) {
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *folder = arena_text(transaction->arena, path, (size_t)(slash - path));
        if (host_path_kind(folder) != PATH_MISSING)
            continue;
        if (mkdir(folder, EXECUTABLE_MODE) == 0)
            VEC_PUSH(transaction->arena, &transaction->new_folders, folder);
        else if (errno != EEXIST) // A parallel build may have made it meanwhile.
            return errno;
    }
    return 0;
}

static HostError write_and_close(int descriptor, const OutputFile *file) {
    HostError error = 0;
    for (size_t done = 0; done < file->length && !error;) {
        const ssize_t count = write(descriptor, file->bytes + done, file->length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            error = errno;
    }
    if (close(descriptor) != 0 && !error)
        error = errno;
    return error;
}

static HostError copy_mode(int descriptor, const char *original) {
    struct stat status;
    if (stat(original, &status) != 0)
        return errno;
    if (fchown(descriptor, status.st_uid, status.st_gid) != 0 && fchown(descriptor, (uid_t)-1, status.st_gid) != 0)
        status.st_mode &= (mode_t) ~(S_ISUID | S_ISGID);
    return fchmod(descriptor, status.st_mode & (mode_t)~S_IFMT) == 0 ? 0 : errno;
}

static HostError write_temporary(Transaction *transaction, const OutputFile *file, const char *destination) {
    Arena *arena = transaction->arena;
    const mode_t mode = file->is_executable ? EXECUTABLE_MODE : PLAIN_MODE;
    for (;;) {
        const char *name = arena_format(arena, ".ceesafec-%ld-%u", (long)getpid(), transaction->names_tried++);
        const char *temporary = path_beside(arena, destination, name);
        const int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0) {
            VEC_PUSH(arena, &transaction->staged, (Staged){file, temporary, destination});
            const HostError error = file->keeps_mode ? copy_mode(descriptor, destination) : 0;
            if (!error)
                return write_and_close(descriptor, file);
            (void)close(descriptor);
            return error;
        }
        if (errno != EEXIST)
            return errno;
    }
}

static HostError write_special(const OutputFile *file) {
    const int descriptor = open(file->path, O_WRONLY | O_CLOEXEC);
    return descriptor < 0 ? errno : write_and_close(descriptor, file);
}

// A symbolic link stays one: it is the file it leads to that is replaced.
static HostError stage_replacement(Transaction *transaction, const OutputFile *file) {
    const char *destination = realpath(file->path, ARENA_ARRAY(transaction->arena, char, PATH_MAX));
    return destination ? write_temporary(transaction, file, destination) : errno;
}

static bool is_in_place(Arena *arena, const OutputFile *file) {
    Buffer text = {.arena = arena};
    return file->is_shared && host_path_kind(file->path) == PATH_FILE &&
           !host_read_file(&text, file->path, file->length) && text.length == file->length &&
           memcmp(text.bytes, file->bytes, file->length) == 0;
}

static HostError stage(Transaction *transaction, const OutputFile *file) {
    if (is_in_place(transaction->arena, file))
        return 0;
    const HostError error = make_parents(transaction, file->path);
    if (error)
        return error;
    switch (host_path_kind(file->path)) {
    case PATH_MISSING:
        return write_temporary(transaction, file, file->path);
    case PATH_FILE:
        return stage_replacement(transaction, file);
    case PATH_FOLDER:
        return EISDIR;
    case PATH_SPECIAL:
        return write_special(file);
    }
    UNREACHABLE();
}

static HostError stage_and_rename(Transaction *transaction, const OutputFiles *files, const char **current_path) {
    FOR_EACH (const OutputFile, file, *files) {
        *current_path = file->path;
        const HostError error = stage(transaction, file);
        if (error)
            return error;
    }
    FOR_EACH (const Staged, staged, transaction->staged) {
        *current_path = staged->destination;
        if (is_in_place(transaction->arena, staged->file)) // A parallel build wrote it meanwhile.
            (void)unlink(staged->temporary);
        else if (rename(staged->temporary, staged->destination) != 0)
            return errno;
    }
    return 0;
}

static void abandon(Transaction *transaction) {
    FOR_EACH (const Staged, staged, transaction->staged)
        (void)unlink(staged->temporary);
    while (transaction->new_folders.count != 0)
        (void)rmdir(VEC_POP(&transaction->new_folders));
}

HostError host_write_files(Arena *arena, const OutputFiles *files, const char **failed_path) {
    Transaction transaction = {.arena = arena};
    const HostError error = stage_and_rename(&transaction, files, failed_path);
    if (error)
        abandon(&transaction);
    return error;
}
