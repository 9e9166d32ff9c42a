// Times tuned_lz4.cee beside liblz4 on many distinct blocks, so that no branch predictor can learn them. Each codec
// decodes the other's blocks first, and both are timed on liblz4's. `lz4_speed 0` only checks.
#include "../../tests/random.h"
#include "ceesafe/rt.h"
#include "tuned_lz4.h"

#include <lz4.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BLOCKS = 1024, PLAIN = 4096, PACKED = PLAIN + PLAIN / 255 + 32, MOST_ROUNDS = 101, VOCABULARY = 512 };

typedef struct {
    uint8_t plain[PLAIN], packed[PACKED];
    size_t packed_length;
} Block;

typedef size_t Codec(const uint8_t *from, size_t length, uint8_t *to, size_t room);

_Noreturn void ceesafe_panic(cee_panic_kind kind, cee_loc loc) {
    (void)fprintf(stderr, "%s at %s:%u\n", ceesafe_panic_reason(kind), loc.file, (unsigned)loc.line);
    abort();
}

static size_t library_compress(const uint8_t *from, size_t length, uint8_t *to, size_t room) {
    return (size_t)LZ4_compress_default((const char *)from, (char *)to, (int)length, (int)room);
}

static size_t library_decompress(const uint8_t *from, size_t length, uint8_t *to, size_t room) {
    return (size_t)LZ4_decompress_safe((const char *)from, (char *)to, (int)length, (int)room);
}

// Words, the first of the vocabulary far more often than the last.
static void fill_with_text(Random *random, uint8_t *bytes) {
    for (size_t at = 0; at < PLAIN;) {
        const uint64_t word = random_below(random, random_below(random, random_below(random, VOCABULARY) + 1) + 1);
        uint64_t letters = (word + 1) * 0xD6E8FEB86659FD93U;
        for (uint64_t left = 2 + word % 9; left != 0 && at < PLAIN; left--, letters /= 26)
            bytes[at++] = (uint8_t)('a' + letters % 26);
        if (at < PLAIN)
            bytes[at++] = ' ';
    }
}

// As a file system's: a serial number, a mode, a size and an owner.
static void fill_with_records(Random *random, uint8_t *bytes) {
    for (uint32_t at = 0; at < PLAIN; at += 4 * sizeof(uint32_t)) {
        const uint32_t record[] = {at / 16, 0x81A0 + (uint32_t)random_below(random, 4),
                                   (uint32_t)random_below(random, 65536), 1000 + (uint32_t)random_below(random, 8)};
        memcpy(bytes + at, record, sizeof record);
    }
}

static bool round_trips(Block *block, Codec *compress, Codec *decompress) {
    uint8_t restored[PLAIN];
    block->packed_length = compress(block->plain, PLAIN, block->packed, PACKED);
    return decompress(block->packed, block->packed_length, restored, PLAIN) == PLAIN &&
           memcmp(restored, block->plain, PLAIN) == 0;
}

static double seconds_for(const Block *blocks, Codec *codec, bool compresses) {
    uint8_t result[PACKED];
    const clock_t start = clock();
    for (const Block *block = blocks; block != blocks + BLOCKS; block++)
        if (compresses ? !codec(block->plain, PLAIN, result, PACKED)
                       : !codec(block->packed, block->packed_length, result, PLAIN))
            abort();
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

static int compare_ratios(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

static double median_speed(const Block *blocks, size_t rounds, Codec *ours, Codec *theirs, bool compresses) {
    double ratios[MOST_ROUNDS];
    for (size_t i = 0; i < rounds; i++) {
        const double their_time = seconds_for(blocks, theirs, compresses);
        ratios[i] = their_time / seconds_for(blocks, ours, compresses);
    }
    qsort(ratios, rounds, sizeof *ratios, compare_ratios);
    return ratios[rounds / 2];
}

static bool measure(Block *blocks, size_t rounds, const char *name, void (*fill)(Random *, uint8_t *)) {
    Random random = {1};
    size_t our_bytes = 0, their_bytes = 0;
    for (Block *block = blocks; block != blocks + BLOCKS; block++) {
        fill(&random, block->plain);
        const bool is_readable = round_trips(block, tuned_compress, library_decompress);
        our_bytes += block->packed_length;
        if (!is_readable || !round_trips(block, library_compress, tuned_decompress)) {
            (void)fprintf(stderr, "a block of %s does not round-trip\n", name);
            return false;
        }
        their_bytes += block->packed_length;
    }
    if (rounds != 0)
        printf("%-8s compresses at %.2f of liblz4's speed, to %.3f of its size; decompresses at %.2f\n", name,
               median_speed(blocks, rounds, tuned_compress, library_compress, true),
               (double)our_bytes / (double)their_bytes,
               median_speed(blocks, rounds, tuned_decompress, library_decompress, false));
    return true;
}

int main(int argc, char **argv) {
    const size_t rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : MOST_ROUNDS;
    Block *blocks = calloc(BLOCKS, sizeof *blocks);
    const bool is_right = blocks && rounds <= MOST_ROUNDS && measure(blocks, rounds, "text", fill_with_text) &&
                          measure(blocks, rounds, "records", fill_with_records);
    free(blocks);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
