// Compresses a file with the codec, decompresses it again and compares. It gives the codec what a kernel would: the
// buffers, and the function that reports a panic.
#include "ceesafe/rt.h"
#include "lz4_exports.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LZ4_WORK_BYTES = 16384, FIRST_CAPACITY = 1 << 16, EXIT_TROUBLE = 2 };

_Noreturn void ceesafe_panic(cee_panic_kind kind, cee_loc loc) {
    fprintf(stderr, "ceesafe panic: %s at %s:%" PRIu32 ":%" PRIu32 "\n", ceesafe_panic_reason(kind), loc.file, loc.line,
            loc.column);
    abort();
}

static size_t lz4_compress_bound(size_t length) {
    return length + length / 255 + 16;
}

static _Noreturn void give_up(const char *what) {
    perror(what);
    exit(EXIT_TROUBLE);
}

static uint8_t *resize(uint8_t *bytes, size_t size) {
    uint8_t *resized = realloc(bytes, size != 0 ? size : 1);
    if (!resized)
        give_up("roundtrip");
    return resized;
}

static uint8_t *read_file(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    if (!file)
        give_up(path);
    uint8_t *bytes = NULL;
    *length = 0;
    for (size_t capacity = FIRST_CAPACITY; !feof(file); capacity *= 2) {
        bytes = resize(bytes, capacity);
        *length += fread(bytes + *length, 1, capacity - *length, file);
        if (ferror(file))
            give_up(path);
    }
    fclose(file);
    return bytes;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: roundtrip FILE\n", stderr);
        return EXIT_TROUBLE;
    }
    size_t length = 0;
    uint8_t *original = read_file(argv[1], &length);
    uint8_t *block = resize(NULL, lz4_compress_bound(length));
    uint8_t *restored = resize(NULL, length);
    uint8_t work[LZ4_WORK_BYTES];

    const size_t block_length = lz4_compress(original, length, block, lz4_compress_bound(length), work);
    const size_t restored_length = lz4_decompress(block, block_length, restored, length);
    const bool is_same = block_length != 0 && restored_length == length && memcmp(original, restored, length) == 0;
    printf("%s: %zu bytes -> %zu compressed -> %zu restored, %s\n", argv[1], length, block_length, restored_length,
           is_same ? "identical" : "DIFFERENT");

    free(restored);
    free(block);
    free(original);
    return is_same ? EXIT_SUCCESS : EXIT_FAILURE;
}
