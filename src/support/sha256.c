#include "support/sha256.h"

#include "support/buffer.h"

enum { ROUNDS = 64, BLOCK_WORDS = 16, LENGTH_BYTES = 8 };

// The first 32 bits of the fractions of the cube roots of the first primes.
static const uint32_t ROUND_CONSTANTS[ROUNDS] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

// And those of their square roots.
Sha256 sha256_start(void) {
    return (Sha256){
        .state = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19}};
}

static uint32_t rotate(uint32_t word, unsigned count) {
    return word >> count | word << (32 - count);
}

static void compress(Sha256 *hash) {
    uint32_t w[ROUNDS];
    for (size_t t = 0; t < BLOCK_WORDS; t++) {
        const uint8_t *bytes = hash->block + 4 * t;
        w[t] = (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
    }
    for (size_t t = BLOCK_WORDS; t < ROUNDS; t++)
        w[t] = (rotate(w[t - 2], 17) ^ rotate(w[t - 2], 19) ^ w[t - 2] >> 10) + w[t - 7] +
               (rotate(w[t - 15], 7) ^ rotate(w[t - 15], 18) ^ w[t - 15] >> 3) + w[t - 16];

    uint32_t *state = hash->state;
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    for (size_t t = 0; t < ROUNDS; t++) {
        const uint32_t first =
            h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + ROUND_CONSTANTS[t] + w[t];
        const uint32_t second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + first;
        d = c, c = b, b = a, a = first + second;
    }
    const uint32_t mixed[SHA256_WORDS] = {a, b, c, d, e, f, g, h};
    for (size_t i = 0; i < SHA256_WORDS; i++)
        state[i] += mixed[i];
}

void sha256_add(Sha256 *hash, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        const size_t used = hash->length % SHA256_BLOCK_BYTES;
        const size_t room = SHA256_BLOCK_BYTES - used;
        const size_t count = length - done < room ? length - done : room;
        memcpy(hash->block + used, (const uint8_t *)bytes + done, count);
        hash->length += count;
        done += count;
        if (count == room)
            compress(hash);
    }
}

const char *sha256_finish(Sha256 hash, Arena *arena) {
    const uint64_t bits = hash.length * 8;
    sha256_add(&hash, "\x80", 1);
    while (hash.length % SHA256_BLOCK_BYTES != SHA256_BLOCK_BYTES - LENGTH_BYTES)
        sha256_add(&hash, "", 1);
    for (unsigned i = LENGTH_BYTES; i-- > 0;)
        sha256_add(&hash, &(uint8_t){(uint8_t)(bits >> 8 * i)}, 1);
    Buffer digits = {.arena = arena};
    for (size_t i = 0; i < SHA256_WORDS; i++)
        buffer_format(&digits, "%08x", (unsigned)hash.state[i]);
    return buffer_string(&digits);
}
