// A lock that one process holds at a time, named by a file. The children of the holder inherit it, so if the holder is
// killed, the lock is free only when they have ended too.
#ifndef HOST_FILE_LOCK_H
#define HOST_FILE_LOCK_H

#include "host/files.h"

typedef struct {
    int descriptor;
    bool is_held;
} FileLock;

// Creates the file if it is missing. Without `waits`, a lock that another process holds is no error, and is not held.
HostError host_lock(FileLock *lock, const char *path, bool waits);

// Does nothing to a lock that is not held.
void host_unlock(FileLock *lock);

#endif
