// Appending to a Buffer.
#include "support/buffer.h"

#include <stdio.h>

enum { FIRST_CAPACITY = 64, MOST_DECIMAL_DIGITS = 20 };

void buffer_grow(Buffer *buffer, size_t extra) {
    if (buffer->capacity - buffer->length > extra)
        return;
    if (extra > SIZE_MAX / 4 || buffer->length > SIZE_MAX / 4)
        out_of_memory();
    const size_t capacity = (buffer->length + extra) * 2 + FIRST_CAPACITY;
    buffer->bytes = arena_grow(buffer->arena, buffer->bytes, buffer->capacity, capacity, 1);
    buffer->capacity = capacity;
}

void buffer_repeat(Buffer *buffer, char c, size_t count) {
    buffer_grow(buffer, count);
    memset(buffer->bytes + buffer->length, c, count);
    buffer->length += count;
}

void buffer_decimal(Buffer *buffer, uint64_t value) {
    char digits[MOST_DECIMAL_DIGITS];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + value % 10);
        value /= 10;
    } while (value != 0);
    buffer_bytes(buffer, digits + first, sizeof digits - first);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    buffer_grow(buffer, 0);
    for (;;) {
        const size_t room = buffer->capacity - buffer->length;
        va_list arguments;
        va_start(arguments, format);
        const int length = vsnprintf(buffer->bytes + buffer->length, room, format, arguments);
        va_end(arguments);
        INVARIANT(length >= 0);
        if ((size_t)length < room) {
            buffer->length += (size_t)length;
            return;
        }
        buffer_grow(buffer, (size_t)length);
    }
}

const char *buffer_string(Buffer *buffer) {
    buffer_grow(buffer, 0);
    buffer->bytes[buffer->length] = '\0';
    return buffer->bytes;
}
