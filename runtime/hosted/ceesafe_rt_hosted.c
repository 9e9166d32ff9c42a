// The runtime of a hosted program: its start and end, its panics, and the C side of lib/std. All output goes through
// stdio, so that it keeps its order with that of any C in the same program.
#include "ceesafe/rt.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// What lib/std declares in its `extern "C"` blocks.
void ceesafe_console_write(const uint8_t *bytes, size_t length);
void ceesafe_console_write_signed(int64_t value);
void ceesafe_console_write_unsigned(uint64_t value);
void ceesafe_console_write_error(const uint8_t *bytes, size_t length);
void ceesafe_console_flush(void);
size_t ceesafe_process_argument_count(void);
const uint8_t *ceesafe_process_argument(size_t index, size_t *length);
_Noreturn void ceesafe_process_exit(int32_t status);

// A library has no `main` to call ceesafe_start, and so has no arguments.
static size_t argument_count;
static char **arguments;

// Why standard output last failed. Writes return nothing, so ceesafe_finish reports it.
static int output_error;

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

_Noreturn void ceesafe_process_exit(int32_t status) {
    exit(ceesafe_finish(status));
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
