// Writing a set of files so that a failure changes none of them, and a reader never sees part of one.
#ifndef HOST_OUTPUT_H
#define HOST_OUTPUT_H

#include "host/files.h"
#include "support/vec.h"

typedef struct {
    const char *path;
    const char *bytes;
    size_t length;
    bool is_executable;
    bool keeps_mode; // That of the file it replaces, and its owner where that is allowed.
    bool is_shared;  // Others depend on it, so it is left alone, with its date, when it has this text already.
} OutputFile;
typedef VEC(OutputFile) OutputFiles;

// Creates missing folders too. After an error, `*failed_path` is the file that could not be written. The caller holds
// interrupts meanwhile (process.h), or one may leave a temporary file behind.
HostError host_write_files(Arena *arena, const OutputFiles *files, const char **failed_path);

#endif
