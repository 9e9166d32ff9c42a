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

// Gives the `count` bytes that it adds, for the caller to fill.
static char *extend(Buffer *buffer, size_t count) {
    if (buffer->capacity - buffer->length <= count)
        buffer_grow(buffer, count);
    buffer->length += count;
    return buffer->bytes + buffer->length - count;
}

void buffer_prepend(Buffer *buffer, const char *bytes, size_t length) {
    extend(buffer, length);
    memmove(buffer->bytes + length, buffer->bytes, buffer->length - length);
    if (length)
        memcpy(buffer->bytes, bytes, length);
}

void buffer_repeat(Buffer *buffer, char c, size_t count) {
    memset(extend(buffer, count), c, count);
}

void buffer_decimal(Buffer *buffer, uint64_t value) {
    size_t count = 1;
    for (uint64_t power = 10; count < MOST_DECIMAL_DIGITS && value >= power; power *= 10)
        count++;
    for (char *digits = extend(buffer, count); count != 0; value /= 10)
        digits[--count] = (char)('0' + value % 10);
}

// Writes as much of the format as has no conversion but `%s` and `%u`, and gives the rest. Those two are nearly all
// that the compiler uses, and the C library takes several times as long over them.
static const char *format_plain_start(Buffer *buffer, const char *format, va_list *arguments) {
    for (;; format += 2) {
        const size_t length = strcspn(format, "%");
        buffer_bytes(buffer, format, length);
        format += length;
        if (format[0] == '%' && format[1] == 's')
            buffer_text(buffer, va_arg(*arguments, const char *));
        else if (format[0] == '%' && format[1] == 'u')
            buffer_decimal(buffer, va_arg(*arguments, unsigned));
        else
            return format;
    }
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *rest = format_plain_start(buffer, format, &arguments);
    while (*rest) {
        const size_t room = buffer->capacity - buffer->length;
        va_list attempt;
        va_copy(attempt, arguments);
        const int length = vsnprintf(buffer->bytes + buffer->length, room, rest, attempt);
        va_end(attempt);
        INVARIANT(length >= 0);
        if ((size_t)length < room) {
            buffer->length += (size_t)length;
            break;
        }
        buffer_grow(buffer, (size_t)length);
    }
    va_end(arguments);
}

const char *buffer_string(Buffer *buffer) {
    buffer_grow(buffer, 0);
    buffer->bytes[buffer->length] = '\0';
    return buffer->bytes;
}
