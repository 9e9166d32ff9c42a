// The runtime of a hosted program: its start and end, its panics, and the C side of lib/std. All output goes through
// stdio, so that it keeps its order with that of any C in the same program.
#include "ceesafe/rt.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

// What lib/std declares in its `extern "C"` blocks.
void ceesafe_console_write(const uint8_t *bytes, size_t length);
void ceesafe_console_write_signed(int64_t value);
void ceesafe_console_write_unsigned(uint64_t value);
void ceesafe_console_write_error(const uint8_t *bytes, size_t length);
void ceesafe_console_flush(void);
size_t ceesafe_process_argument_count(void);
const uint8_t *ceesafe_process_argument(size_t index, size_t *length);
_Noreturn void ceesafe_process_exit(int32_t status);
uint8_t *ceesafe_heap_allocate(size_t size, size_t align);
uint8_t *ceesafe_heap_enlarge(uint8_t *block, size_t size);
void ceesafe_heap_free(uint8_t *block);
void ceesafe_heap_allow(uint64_t count);
bool ceesafe_heap_take_allowance(void);
bool ceesafe_scratch_set_active(bool is_active);
uint64_t ceesafe_hash_key(size_t index);

// A library has no `main` to call ceesafe_start, and so has no arguments.
static size_t argument_count;
static char **arguments;

// Why standard output last failed. Writes return nothing, so ceesafe_finish reports it.
static _Atomic int output_error;

static void note_output(bool succeeded) {
    if (!succeeded)
        output_error = errno;
}

static bool write_bytes(FILE *stream, const uint8_t *bytes, size_t length) {
    return length == 0 || fwrite(bytes, 1, length, stream) == length;
}

void ceesafe_console_write(const uint8_t *bytes, size_t length) {
    note_output(write_bytes(stdout, bytes, length));
}

void ceesafe_console_write_signed(int64_t value) {
    note_output(printf("%" PRId64, value) >= 0);
}

void ceesafe_console_write_unsigned(uint64_t value) {
    note_output(printf("%" PRIu64, value) >= 0);
}

void ceesafe_console_flush(void) {
    note_output(fflush(stdout) == 0);
}

void ceesafe_console_write_error(const uint8_t *bytes, size_t length) {
    ceesafe_console_flush();
    (void)write_bytes(stderr, bytes, length); // There is nowhere left to report a failure.
}

void ceesafe_start(int argc, char **argv) {
    argument_count = (size_t)argc;
    arguments = argv;
}

int ceesafe_finish(int status) {
    ceesafe_console_flush();
    if (!ferror(stdout))
        return status;
    (void)fprintf(stderr, "ceesafe: cannot write to standard output: %s\n",
                  strerror(output_error != 0 ? output_error : EIO));
    // The operating system keeps only the low byte of a status.
    return (unsigned char)status == EXIT_SUCCESS ? EXIT_FAILURE : status;
}

size_t ceesafe_process_argument_count(void) {
    return argument_count;
}

const uint8_t *ceesafe_process_argument(size_t index, size_t *length) {
    *length = strlen(arguments[index]);
    return (const uint8_t *)arguments[index];
}

// C allows one call of `exit`, and two threads may be here.
_Noreturn void ceesafe_process_exit(int32_t status) {
    static atomic_flag is_exiting = ATOMIC_FLAG_INIT;
    status = ceesafe_finish(status);
    if (atomic_flag_test_and_set(&is_exiting))
        _Exit(status);
    exit(status);
}

uint8_t *ceesafe_heap_allocate(size_t size, size_t align) {
    if (size > PTRDIFF_MAX || align == 0 || (align & (align - 1)) != 0)
        return NULL;
    size = ((size != 0 ? size : 1) + align - 1) & ~(align - 1);
    return align <= _Alignof(max_align_t) ? malloc(size) : aligned_alloc(align, size);
}

// The size is rounded up because `realloc` may align a smaller block less.
uint8_t *ceesafe_heap_enlarge(uint8_t *block, size_t size) {
    return size > PTRDIFF_MAX ? NULL : realloc(block, size > _Alignof(max_align_t) ? size : _Alignof(max_align_t));
}

void ceesafe_heap_free(uint8_t *block) {
    free(block);
}

// How many more of FailingAllocator's requests succeed. No program makes as many as it starts with.
static _Atomic uint64_t allowance = UINT64_MAX;

void ceesafe_heap_allow(uint64_t count) {
    allowance = count;
}

bool ceesafe_heap_take_allowance(void) {
    uint64_t left = allowance;
    while (left != 0)
        if (atomic_compare_exchange_weak(&allowance, &left, left - 1))
            return true;
    return false;
}

// Gives whether this thread had a root scratch frame.
bool ceesafe_scratch_set_active(bool is_active) {
    static _Thread_local bool has_root;
    const bool had_root = has_root;
    has_root = is_active;
    return had_root;
}

// One half of the key of this process's hash maps. Threads that both find it missing may each keep their own.
uint64_t ceesafe_hash_key(size_t index) {
    static _Atomic uint64_t halves[2];
    uint64_t half = halves[index];
    if (half != 0)
        return half;
    if (getentropy(&half, sizeof half) != 0) {
        perror("ceesafe: cannot read a random key for hash maps");
        abort();
    }
    halves[index] = half;
    return half;
}

_Noreturn void ceesafe_panic_message(const uint8_t *text, size_t length, cee_loc loc) {
    ceesafe_console_flush();
    (void)fputs("ceesafe panic: ", stderr);
    (void)write_bytes(stderr, text, length);
    (void)fprintf(stderr, " at %s:%" PRIu32 ":%" PRIu32 "\n", loc.file, loc.line, loc.column);
    (void)fflush(stderr);
    abort();
}

_Noreturn void ceesafe_panic(cee_panic_kind kind, cee_loc loc) {
    const char *reason = ceesafe_panic_reason(kind);
    ceesafe_panic_message((const uint8_t *)reason, strlen(reason), loc);
}
