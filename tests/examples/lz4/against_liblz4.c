// Round-trips each input with liblz4 in both directions, and feeds the decoder damaged copies of both blocks. Those may
// decode to anything, but must not panic or touch a byte outside the buffers.
#include "harness.h"

#include <lz4.h>

enum { CORRUPTIONS = 4 };

static Bytes liblz4_compress(Bytes input) {
    const Bytes buffer = bytes_allocate(compress_bound(input.length));
    const int length =
        LZ4_compress_default((const char *)input.at, (char *)buffer.at, (int)input.length, (int)buffer.length);
    const Bytes block = bytes_copy(buffer.at, (size_t)length);
    bytes_free(buffer);
    return block;
}

static bool liblz4_restores(Bytes block, Bytes input) {
    const Bytes output = bytes_allocate(input.length);
    const int length =
        LZ4_decompress_safe((const char *)block.at, (char *)output.at, (int)block.length, (int)output.length);
    const bool is_restored = length == (int)input.length && bytes_equal(output, input);
    bytes_free(output);
    return is_restored;
}

static bool codec_restores(Bytes block, Bytes input) {
    const Bytes output = codec_decompress(block, input.length);
    const bool is_restored = bytes_equal(output, input);
    bytes_free(output);
    return is_restored;
}

static void decode_corruptions(Random *random, Bytes block, size_t capacity) {
    for (int i = 0; i < CORRUPTIONS; i++) {
        const Bytes damaged = corrupt(random, block);
        bytes_free(codec_decompress(damaged, capacity));
        bytes_free(damaged);
    }
}

static const char *check(Random *random, Bytes input) {
    const Bytes ours = codec_compress(input, compress_bound(input.length));
    const Bytes theirs = liblz4_compress(input);
    const char *fault = NULL;
    if (!liblz4_restores(ours, input)) {
        fault = "liblz4 does not restore the codec's block";
    } else if (!codec_restores(theirs, input)) {
        fault = "the codec does not restore liblz4's block";
    } else {
        decode_corruptions(random, ours, input.length);
        decode_corruptions(random, theirs, input.length);
    }
    bytes_free(theirs);
    bytes_free(ours);
    return fault;
}

int main(int argc, char **argv) {
    return check_inputs(argc, argv, check);
}
