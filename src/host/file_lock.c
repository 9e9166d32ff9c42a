// `flock` and not POSIX's `fcntl`, whose locks a child does not inherit.
#include "host/file_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum { PLAIN_MODE = 0666 }; // Before the umask.

HostError host_lock(FileLock *lock, const char *path, bool waits) {
    lock->descriptor = open(path, O_RDWR | O_CREAT, PLAIN_MODE);
    if (lock->descriptor < 0)
        return errno;
    lock->is_held = flock(lock->descriptor, waits ? LOCK_EX : LOCK_EX | LOCK_NB) == 0;
    if (lock->is_held)
        return 0;
    const HostError error = errno == EWOULDBLOCK ? 0 : errno;
    (void)close(lock->descriptor);
    return error;
}

// Closing would not be enough: git may have left a daemon, such as its cache of credentials, with the descriptor.
void host_unlock(FileLock *lock) {
    if (!lock->is_held)
        return;
    (void)flock(lock->descriptor, LOCK_UN);
    (void)close(lock->descriptor);
    lock->is_held = false;
}
