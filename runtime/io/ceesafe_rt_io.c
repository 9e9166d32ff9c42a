// Files, standard input, the environment and clocks, for the programs that use them. A result of type int64_t is a
// count or a descriptor, or else an errno negated. Paths end with a NUL. Interrupted calls are made again.
// The compiler contains this file too, for its interpreter.
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#endif

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// What lib/std declares in its `extern "C"` blocks.
int64_t ceesafe_host_open(const uint8_t *path, uint32_t how);
void ceesafe_host_close(int32_t file);
int64_t ceesafe_host_read(int32_t file, uint8_t *bytes, size_t length, int64_t offset);
int64_t ceesafe_host_write(int32_t file, const uint8_t *bytes, size_t length, int64_t offset);
int64_t ceesafe_host_sync(int32_t file, bool with_metadata);
int64_t ceesafe_host_set_length(int32_t file, int64_t length);
int64_t ceesafe_host_status(int32_t file, const uint8_t *path, int64_t *facts);
int64_t ceesafe_host_set_permissions(const uint8_t *path, uint32_t mode);
int64_t ceesafe_host_rename(const uint8_t *from, const uint8_t *to);
int64_t ceesafe_host_remove(const uint8_t *path);
int64_t ceesafe_host_read_input(uint8_t *bytes, size_t length, bool stops_at_line_end);
const uint8_t *ceesafe_host_variable(const uint8_t *name, size_t name_length, size_t *length);
int64_t ceesafe_host_clock(bool is_monotonic, uint32_t *nanoseconds);
int32_t ceesafe_host_local_offset(int64_t seconds);

void ceesafe_console_flush(void);

extern char **environ;

static int64_t answer(int64_t result) {
    return result >= 0 ? result : -(int64_t)errno;
}

// Files.

// The bits of `how`. OPEN_AT_ONCE does not wait for the other end of a pipe, and has no effect on a regular file.
enum {
    OPEN_READ = 1,
    OPEN_WRITE = 2,
    OPEN_CREATE = 4,
    OPEN_NEW = 8,
    OPEN_TRUNCATE = 16,
    OPEN_APPEND = 32,
    OPEN_AT_ONCE = 64
};

enum { NEW_FILE_MODE = 0666 };

int64_t ceesafe_host_open(const uint8_t *path, uint32_t how) {
    const int access = !(how & OPEN_WRITE) ? O_RDONLY : how & OPEN_READ ? O_RDWR : O_WRONLY;
    const int flags = access | O_CLOEXEC | O_NOCTTY | (how & OPEN_CREATE ? O_CREAT : 0) |
                      (how & OPEN_NEW ? O_EXCL : 0) | (how & OPEN_TRUNCATE ? O_TRUNC : 0) |
                      (how & OPEN_APPEND ? O_APPEND : 0) | (how & OPEN_AT_ONCE ? O_NONBLOCK : 0);
    int64_t file = -EINTR;
    while (file == -EINTR)
        file = answer(open((const char *)path, flags, NEW_FILE_MODE));
    return file;
}

void ceesafe_host_close(int32_t file) {
    (void)close(file);
}

// One read, at the file's position if the offset is negative.
int64_t ceesafe_host_read(int32_t file, uint8_t *bytes, size_t length, int64_t offset) {
    int64_t count = -EINTR;
    while (count == -EINTR)
        count = answer(offset < 0 ? read(file, bytes, length) : pread(file, bytes, length, offset));
    return count;
}

// All the bytes, likewise.
int64_t ceesafe_host_write(int32_t file, const uint8_t *bytes, size_t length, int64_t offset) {
    while (length != 0) {
        const int64_t count = answer(offset < 0 ? write(file, bytes, length) : pwrite(file, bytes, length, offset));
        if (count == -EINTR)
            continue;
        if (count <= 0)
            return count == 0 ? -EIO : count;
        bytes += count;
        length -= (size_t)count;
        offset += offset < 0 ? 0 : count;
    }
    return 0;
}

int64_t ceesafe_host_sync(int32_t file, bool with_metadata) {
    int64_t result = -EINTR;
    while (result == -EINTR)
        result = answer(with_metadata ? fsync(file) : fdatasync(file));
    return result;
}

int64_t ceesafe_host_set_length(int32_t file, int64_t length) {
    int64_t result = -EINTR;
    while (result == -EINTR)
        result = answer(ftruncate(file, length));
    return result;
}

// Of `path`, or of `file` if that is null. The facts are the kind (0 for a regular file, 1 for a directory, else 2),
// the length, and the seconds and nanoseconds of the last change.
int64_t ceesafe_host_status(int32_t file, const uint8_t *path, int64_t *facts) {
    struct stat status;
    if ((path ? stat((const char *)path, &status) : fstat(file, &status)) != 0)
        return answer(-1);
    facts[0] = S_ISREG(status.st_mode) ? 0 : S_ISDIR(status.st_mode) ? 1 : 2;
    facts[1] = status.st_size;
    facts[2] = status.st_mtim.tv_sec;
    facts[3] = status.st_mtim.tv_nsec;
    return 0;
}

int64_t ceesafe_host_set_permissions(const uint8_t *path, uint32_t mode) {
    return answer(chmod((const char *)path, (mode_t)mode));
}

int64_t ceesafe_host_rename(const uint8_t *from, const uint8_t *to) {
    return answer(rename((const char *)from, (const char *)to));
}

int64_t ceesafe_host_remove(const uint8_t *path) {
    return answer(unlink((const char *)path));
}

// Standard input. Lines are cut from a block that is read ahead, which one thread uses at a time.

enum { INPUT_BLOCK_BYTES = 4096 };

static atomic_flag input_is_busy = ATOMIC_FLAG_INIT;
static uint8_t input_block[INPUT_BLOCK_BYTES];
static size_t input_start, input_end;

// A prompt is shown before the program waits for its answer.
static int64_t read_from_system(uint8_t *bytes, size_t length) {
    ceesafe_console_flush();
    return ceesafe_host_read(STDIN_FILENO, bytes, length, -1);
}

static int64_t read_through_block(uint8_t *bytes, size_t length, bool stops_at_line_end) {
    if (input_start == input_end) {
        if (!stops_at_line_end)
            return read_from_system(bytes, length);
        const int64_t count = read_from_system(input_block, sizeof input_block);
        if (count <= 0)
            return count;
        input_start = 0;
        input_end = (size_t)count;
    }
    const uint8_t *held = input_block + input_start;
    size_t count = input_end - input_start < length ? input_end - input_start : length;
    const uint8_t *line_end = stops_at_line_end ? memchr(held, '\n', count) : NULL;
    if (line_end)
        count = (size_t)(line_end - held) + 1;
    memcpy(bytes, held, count);
    input_start += count;
    return (int64_t)count;
}

// Some bytes; with `stops_at_line_end`, none after a line feed.
int64_t ceesafe_host_read_input(uint8_t *bytes, size_t length, bool stops_at_line_end) {
    if (length == 0)
        return 0;
    if (atomic_flag_test_and_set(&input_is_busy))
        return read_from_system(bytes, stops_at_line_end ? 1 : length);
    const int64_t count = read_through_block(bytes, length, stops_at_line_end);
    atomic_flag_clear(&input_is_busy);
    return count;
}

// The environment and the clocks.

// Null if it is not set. The name has no NUL after it.
const uint8_t *ceesafe_host_variable(const uint8_t *name, size_t name_length, size_t *length) {
    for (char **entry = environ; entry && *entry; entry++) {
        if (strcspn(*entry, "=") == name_length && (*entry)[name_length] == '=' &&
            memcmp(*entry, name, name_length) == 0) {
            const char *value = *entry + name_length + 1;
            *length = strlen(value);
            return (const uint8_t *)value;
        }
    }
    return NULL;
}

// The seconds.
int64_t ceesafe_host_clock(bool is_monotonic, uint32_t *nanoseconds) {
    struct timespec time = {0};
    (void)clock_gettime(is_monotonic ? CLOCK_MONOTONIC : CLOCK_REALTIME, &time);
    *nanoseconds = (uint32_t)time.tv_nsec;
    return time.tv_sec;
}

enum { SIXTY = 60, HOURS_IN_DAY = 24 };

// The two dates are at most a day apart.
int32_t ceesafe_host_local_offset(int64_t seconds) {
    const time_t time = seconds;
    struct tm local, utc;
    tzset();
    if (!localtime_r(&time, &local) || !gmtime_r(&time, &utc))
        return 0;
    const int days = local.tm_year != utc.tm_year ? local.tm_year - utc.tm_year : local.tm_yday - utc.tm_yday;
    const int hours = days * HOURS_IN_DAY + local.tm_hour - utc.tm_hour;
    return (hours * SIXTY + local.tm_min - utc.tm_min) * SIXTY + local.tm_sec - utc.tm_sec;
}
