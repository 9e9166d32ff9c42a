// What the codec's two test programs share: seeded inputs, buffers that AddressSanitizer guards to the byte, and the
// environment's side of a panic.
#ifndef TESTS_LZ4_HARNESS_H
#define TESTS_LZ4_HARNESS_H

#include "../../random.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// An allocation of exactly `length` bytes; null when there are none.
typedef struct {
    uint8_t *at;
    size_t length;
} Bytes;

Bytes bytes_allocate(size_t length);
Bytes bytes_copy(const uint8_t *from, size_t length);
bool bytes_equal(Bytes a, Bytes b);
void bytes_free(Bytes bytes);

// A damaged copy of a block: cut short, or with a few bytes changed.
Bytes corrupt(Random *random, Bytes block);

// The codec's output in a buffer of `capacity` bytes; empty when it returns 0.
Bytes codec_compress(Bytes input, size_t capacity);
Bytes codec_decompress(Bytes block, size_t capacity);

size_t compress_bound(size_t length);

// Says what is wrong with the codec's handling of the input, or gives null.
typedef const char *Check(Random *random, Bytes input);

// A `main` whose one argument is the number of inputs to check.
int check_inputs(int argc, char **argv, Check *check);

#endif
