// Holds the codec to a plain C statement of CosmoOS's algorithm: the same block byte for byte, the same answer when
// the output is tight, and the same verdict on damaged blocks. It needs only libc, so it runs on every target.
#include "harness.h"

#include <string.h>

enum { CORRUPTIONS = 4, SLOTS = 4096 };

static void put(Bytes *block, size_t byte) {
    block->at[block->length++] = (uint8_t)byte;
}

static void put_more_length(Bytes *block, size_t length) {
    if (length < 15)
        return;
    for (length -= 15; length >= 255; length -= 255)
        put(block, 255);
    put(block, length);
}

static void put_literals(Bytes *block, Bytes input, size_t start, size_t end, size_t match_code) {
    put(block, (end - start < 15 ? end - start : 15) << 4 | (match_code < 15 ? match_code : 15));
    put_more_length(block, end - start);
    while (start < end)
        put(block, input.at[start++]);
}

static size_t slot_of(const uint8_t *at) {
    const uint32_t word = at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
    return word * 2654435761U >> 20;
}

static Bytes model_compress(Bytes input) {
    Bytes block = {bytes_allocate(compress_bound(input.length)).at, 0};
    size_t table[SLOTS] = {0};
    size_t anchor = 0;
    for (size_t at = 1; input.length >= 16 && at < input.length - 12;) {
        const size_t candidate = table[slot_of(&input.at[at])];
        table[slot_of(&input.at[at])] = at;
        if (candidate == 0 || at - candidate > 65535 || memcmp(&input.at[candidate], &input.at[at], 4) != 0) {
            at++;
            continue;
        }
        size_t length = 4;
        while (at + length < input.length - 5 && input.at[candidate + length] == input.at[at + length])
            length++;
        put_literals(&block, input, anchor, at, length - 4);
        put(&block, at - candidate);
        put(&block, (at - candidate) >> 8);
        put_more_length(&block, length - 4);
        anchor = at += length;
    }
    put_literals(&block, input, anchor, input.length, 0);
    return block;
}

// SIZE_MAX if the block ends first.
static size_t take_length(Bytes block, size_t *at, size_t nibble) {
    size_t length = nibble;
    for (bool continues = nibble == 15; continues; continues = block.at[(*at)++] == 255) {
        if (*at == block.length)
            return SIZE_MAX;
        length += block.at[*at];
    }
    return length;
}

static size_t model_decompress(Bytes block, Bytes output) {
    size_t produced = 0;
    for (size_t at = 0; produced < output.length && at < block.length;) {
        const size_t token = block.at[at++];
        size_t count = take_length(block, &at, token >> 4);
        if (count > block.length - at || count > output.length - produced)
            return 0;
        for (; count != 0; count--)
            output.at[produced++] = block.at[at++];
        if (produced == output.length || at == block.length)
            break;
        if (block.length - at < 2)
            return 0;
        const size_t offset = block.at[at] | (size_t)block.at[at + 1] << 8;
        at += 2;
        count = take_length(block, &at, token & 15);
        if (offset == 0 || offset > produced || count == SIZE_MAX || count + 4 > output.length - produced)
            return 0;
        for (count += 4; count != 0; count--, produced++)
            output.at[produced] = output.at[produced - offset];
    }
    return produced;
}

static bool compresses_to(Bytes input, size_t capacity, Bytes expected) {
    const Bytes block = codec_compress(input, capacity);
    const bool is_same = bytes_equal(block, expected);
    bytes_free(block);
    return is_same;
}

static bool decodes_alike(Bytes block, size_t capacity) {
    Bytes expected = bytes_allocate(capacity);
    expected.length = model_decompress(block, expected);
    const Bytes output = codec_decompress(block, capacity);
    const bool is_same = bytes_equal(output, expected);
    bytes_free(output);
    bytes_free(expected);
    return is_same;
}

static const char *check_block(Random *random, Bytes input, Bytes block) {
    if (!compresses_to(input, block.length, block))
        return "the block differs";
    if (!compresses_to(input, block.length - 1, (Bytes){0}) ||
        !compresses_to(input, random_below(random, block.length), (Bytes){0}))
        return "a block that does not fit is not refused";
    if (!decodes_alike(block, input.length) || !decodes_alike(block, random_below(random, input.length + 16)))
        return "the block decodes differently";
    bool is_alike = true;
    for (int i = 0; is_alike && i < CORRUPTIONS; i++) {
        const Bytes damaged = corrupt(random, block);
        is_alike = decodes_alike(damaged, input.length);
        bytes_free(damaged);
    }
    return is_alike ? NULL : "a damaged block decodes differently";
}

static const char *check(Random *random, Bytes input) {
    const Bytes block = model_compress(input);
    const char *fault = check_block(random, input, block);
    bytes_free(block);
    return fault;
}

int main(int argc, char **argv) {
    return check_inputs(argc, argv, check);
}
