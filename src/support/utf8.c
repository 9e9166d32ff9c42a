// Decoding and encoding one character. A NUL is no continuation byte, so decoding never reads past one.
#include "support/utf8.h"

Utf8Character utf8_decode(const char *bytes) {
    static const uint32_t LEAST_OF_LENGTH[] = {0, 0, 0x80, 0x800, 0x10000};
    const Utf8Character invalid = {UTF8_REPLACEMENT, 1, false};
    const uint32_t lead = (uint8_t)bytes[0];
    if (lead < 0x80)
        return (Utf8Character){lead, 1, true};
    if (lead < 0xC0 || lead >= 0xF8)
        return invalid;
    const uint32_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    uint32_t scalar = lead & (0x7FU >> length);
    for (uint32_t i = 1; i < length; i++) {
        if (!utf8_is_continuation(bytes[i]))
            return invalid;
        scalar = scalar << 6 | ((uint8_t)bytes[i] & 0x3FU);
    }
    return scalar >= LEAST_OF_LENGTH[length] && utf8_is_scalar(scalar) ? (Utf8Character){scalar, length, true}
                                                                       : invalid;
}

void utf8_append(Buffer *out, uint32_t scalar) {
    static const uint32_t LEADS[] = {0x00, 0xC0, 0xE0, 0xF0};
    uint32_t following = scalar < 0x80 ? 0 : scalar < 0x800 ? 1 : scalar < 0x10000 ? 2 : 3;
    buffer_char(out, (char)(LEADS[following] | scalar >> 6 * following));
    while (following--)
        buffer_char(out, (char)(0x80 | (scalar >> 6 * following & 0x3F)));
}
