// Strict UTF-8: no overlong forms, no surrogates, nothing past U+10FFFF.
#ifndef SUPPORT_UTF8_H
#define SUPPORT_UTF8_H

#include "support/buffer.h"

enum { UTF8_REPLACEMENT = 0xFFFD };

typedef struct {
    uint32_t scalar; // UTF8_REPLACEMENT for a byte that starts no valid sequence.
    uint32_t length; // At least 1.
    bool is_valid;
} Utf8Character;

static inline bool utf8_is_scalar(uint32_t value) {
    return value < 0xD800 || (value > 0xDFFF && value <= 0x10FFFF);
}

static inline bool utf8_is_continuation(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

// The first character of `bytes`, which ends in a NUL.
Utf8Character utf8_decode(const char *bytes);
void utf8_append(Buffer *out, uint32_t scalar);

#endif
