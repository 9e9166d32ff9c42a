// Text that grows in an arena. Start one as `Buffer out = {.arena = arena};`.
#ifndef SUPPORT_BUFFER_H
#define SUPPORT_BUFFER_H

#include "support/arena.h"

#include <string.h>

typedef struct {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Buffer;

// Makes room for `extra` more bytes and a NUL.
void buffer_grow(Buffer *buffer, size_t extra);

static inline void buffer_bytes(Buffer *buffer, const char *bytes, size_t length) {
    if (buffer->capacity - buffer->length <= length)
        buffer_grow(buffer, length);
    char *end = buffer->bytes + buffer->length;
    buffer->length += length;
    if (length)
        memcpy(end, bytes, length);
}

static inline void buffer_text(Buffer *buffer, const char *text) {
    buffer_bytes(buffer, text, strlen(text));
}

static inline void buffer_char(Buffer *buffer, char c) {
    buffer_bytes(buffer, &c, 1);
}

void buffer_prepend(Buffer *buffer, const char *bytes, size_t length);
void buffer_repeat(Buffer *buffer, char c, size_t count);
void buffer_decimal(Buffer *buffer, uint64_t value);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

// The text so far with a NUL after it, valid until the next append.
const char *buffer_string(Buffer *buffer);

#endif
