// The inputs are built from runs of noise, of few symbols and of repeats, with lengths and distances that gather
// around the values where the format changes: a full nibble, a full length byte, the largest offset.
#include "harness.h"

#include "ceesafe/rt.h"
#include "lz4_exports.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORK_BYTES = 16384, MAX_OFFSET = 65535, EXIT_PANIC = 3 };

_Noreturn void ceesafe_panic(cee_panic_kind kind, cee_loc loc) {
    fprintf(stderr, "ceesafe panic: %s at %s:%" PRIu32 ":%" PRIu32 "\n", ceesafe_panic_reason(kind), loc.file, loc.line,
            loc.column);
    _Exit(EXIT_PANIC);
}

Bytes bytes_allocate(size_t length) {
    if (length == 0)
        return (Bytes){0};
    uint8_t *at = malloc(length);
    if (!at)
        abort();
    return (Bytes){at, length};
}

Bytes bytes_copy(const uint8_t *from, size_t length) {
    assert(from || length == 0);
    const Bytes copy = bytes_allocate(length);
    if (length != 0)
        memcpy(copy.at, from, length);
    return copy;
}

bool bytes_equal(Bytes a, Bytes b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.at, b.at, a.length) == 0);
}

void bytes_free(Bytes bytes) {
    free(bytes.at);
}

static size_t input_length(Random *random) {
    if (random_below(random, 100) == 0)
        return MAX_OFFSET + random_below(random, MAX_OFFSET);
    return random_below(random, random_below(random, 3) == 0 ? 40 : 5000);
}

static size_t run_length(Random *random) {
    static const size_t STARTS[] = {1, 1, 12, 265, 520};
    return STARTS[random_below(random, sizeof STARTS / sizeof *STARTS)] + random_below(random, 12);
}

static size_t repeat_distance(Random *random, size_t available) {
    if (available > MAX_OFFSET + 1)
        return MAX_OFFSET - 1 + random_below(random, 3);
    const bool is_near = available > 8 && random_below(random, 2) == 0;
    return 1 + random_below(random, is_near ? 8 : available);
}

static Bytes make_input(Random *random) {
    const Bytes input = bytes_allocate(input_length(random));
    const size_t repeats_in_four = random_below(random, 4);
    for (size_t at = 0; at < input.length;) {
        const size_t end = at + run_length(random);
        const bool repeats = at != 0 && random_below(random, 4) < repeats_in_four;
        const size_t distance = repeats ? repeat_distance(random, at) : 0;
        const size_t symbols = random_below(random, 4) == 0 ? 3 : 256;
        for (; at < end && at < input.length; at++)
            input.at[at] = repeats ? input.at[at - distance] : (uint8_t)random_below(random, symbols);
    }
    return input;
}

Bytes corrupt(Random *random, Bytes block) {
    if (random_below(random, 4) == 0)
        return bytes_copy(block.at, random_below(random, block.length));
    const Bytes damaged = bytes_copy(block.at, block.length);
    for (size_t changes = 1 + random_below(random, 3); changes != 0; changes--) {
        uint8_t *byte = &damaged.at[random_below(random, damaged.length)];
        const size_t choices[] = {0, 255, *byte + 1U, *byte + 2U, *byte - 1U, random_below(random, 256)};
        *byte = (uint8_t)choices[random_below(random, sizeof choices / sizeof *choices)];
    }
    return damaged;
}

static Bytes keep_first(Bytes buffer, size_t length) {
    assert(length <= buffer.length);
    const Bytes kept = bytes_copy(buffer.at, length);
    bytes_free(buffer);
    return kept;
}

Bytes codec_compress(Bytes input, size_t capacity) {
    // The scratch space is dirty and misaligned, which the interface allows.
    const Bytes work = bytes_allocate(1 + WORK_BYTES);
    memset(work.at, 0xA5, work.length);
    const Bytes output = bytes_allocate(capacity);
    const size_t length = lz4_compress(input.at, input.length, output.at, output.length, work.at + 1);
    bytes_free(work);
    return keep_first(output, length);
}

Bytes codec_decompress(Bytes block, size_t capacity) {
    const Bytes output = bytes_allocate(capacity);
    return keep_first(output, lz4_decompress(block.at, block.length, output.at, output.length));
}

size_t compress_bound(size_t length) {
    return length + length / 255 + 16;
}

int check_inputs(int argc, char **argv, Check *check) {
    const uint64_t count = argc == 2 ? strtoull(argv[1], NULL, 10) : 0;
    if (count == 0) {
        fprintf(stderr, "usage: %s COUNT\n", argv[0]);
        return EXIT_FAILURE;
    }
    for (uint64_t seed = 0; seed < count; seed++) {
        Random random = {seed};
        const Bytes input = make_input(&random);
        const char *fault = check(&random, input);
        bytes_free(input);
        if (fault) {
            fprintf(stderr, "seed %" PRIu64 ": %s\n", seed, fault);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
