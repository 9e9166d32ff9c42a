// SHA-256, as FIPS 180-4 defines it.
#ifndef SUPPORT_SHA256_H
#define SUPPORT_SHA256_H

#include "support/arena.h"

enum { SHA256_WORDS = 8, SHA256_BLOCK_BYTES = 64, SHA256_DIGITS = 64 };

typedef struct {
    uint32_t state[SHA256_WORDS];
    uint8_t block[SHA256_BLOCK_BYTES];
    uint64_t length;
} Sha256;

Sha256 sha256_start(void);
void sha256_add(Sha256 *hash, const void *bytes, size_t length);

// The digest in lower-case hexadecimal.
const char *sha256_finish(Sha256 hash, Arena *arena);

#endif
