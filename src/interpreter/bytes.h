// The interpreter's bytes, each with a flag that says whether it is initialised. Most of a run is spent here, on values
// of one word, so that size has a fast path which the C compiler turns into a single move.
#ifndef INTERPRETER_BYTES_H
#define INTERPRETER_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint8_t *values;
    bool *is_defined;
} Bytes;

enum { WORD_BYTES = 8 };

static const bool DEFINED_WORD[WORD_BYTES] = {true, true, true, true, true, true, true, true};

static inline Bytes bytes_after(Bytes bytes, uint64_t count) {
    return count == 0 ? bytes : (Bytes){bytes.values + count, bytes.is_defined + count};
}

static inline bool bytes_are_defined(Bytes bytes, uint64_t size) {
    if (size == WORD_BYTES) {
        uint64_t found, wanted;
        memcpy(&found, bytes.is_defined, WORD_BYTES);
        memcpy(&wanted, DEFINED_WORD, WORD_BYTES);
        return found == wanted;
    }
    for (uint64_t i = 0; i < size; i++)
        if (!bytes.is_defined[i])
            return false;
    return true;
}

static inline void bytes_copy(Bytes to, Bytes from, uint64_t size) {
    if (size == WORD_BYTES) {
        memmove(to.values, from.values, WORD_BYTES);
        memmove(to.is_defined, from.is_defined, WORD_BYTES);
    } else if (size != 0) {
        memmove(to.values, from.values, size);
        memmove(to.is_defined, from.is_defined, size);
    }
}

static inline void bytes_fill(Bytes to, uint8_t value, uint64_t size) {
    if (size == 0)
        return;
    memset(to.values, value, size);
    memset(to.is_defined, true, size);
}

static inline void bytes_define(Bytes to, const void *from, uint64_t size) {
    if (size == 0)
        return;
    memcpy(to.values, from, size);
    memset(to.is_defined, true, size);
}

static inline void bytes_undefine(Bytes bytes, uint64_t size) {
    if (size == WORD_BYTES)
        memset(bytes.is_defined, false, WORD_BYTES);
    else if (size != 0)
        memset(bytes.is_defined, false, size);
}

// Every target is little-endian. The C compiler settles this question about the host.
static inline bool host_is_little_endian(void) {
    const uint16_t one = 1;
    return *(const uint8_t *)&one == 1;
}

static inline void bytes_store(Bytes to, uint64_t value, uint64_t size) {
    if (size == WORD_BYTES && host_is_little_endian()) {
        bytes_define(to, &value, WORD_BYTES);
        return;
    }
    for (uint64_t i = 0; i < size; i++, value >>= 8) {
        to.values[i] = (uint8_t)value;
        to.is_defined[i] = true;
    }
}

static inline uint64_t bytes_load(Bytes from, uint64_t size) {
    uint64_t value = 0;
    if (size == WORD_BYTES && host_is_little_endian()) {
        memcpy(&value, from.values, WORD_BYTES);
        return value;
    }
    while (size != 0)
        value = value << 8 | from.values[--size];
    return value;
}

#endif
