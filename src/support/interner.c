// An open-addressed table of symbol indexes; a hit is confirmed by comparing the bytes.
#include "support/interner.h"

#include <string.h>

enum { FIRST_SLOT_COUNT = 1024 };

void interner_init(Interner *interner, Arena *arena) {
    *interner = (Interner){.arena = arena, .slot_count = FIRST_SLOT_COUNT};
    interner->slots = ARENA_ARRAY(arena, uint32_t, interner->slot_count);
    VEC_PUSH(arena, &interner->texts, (InternedText){.bytes = ""});
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

// It depends on the host's byte order, and decides nothing but a slot.
static uint32_t hash_bytes(const char *bytes, size_t length) {
    uint64_t hash = length, word = 0;
    for (; length > sizeof word; bytes += sizeof word, length -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; length != 0; length--)
        word = word << 8 | (uint8_t)*bytes++;
    return (uint32_t)mix(mix(hash, word), 0);
}

static void grow(Interner *interner) {
    if (interner->slot_count > UINT32_MAX / 2)
        out_of_memory();
    interner->slot_count *= 2;
    interner->slots = ARENA_ARRAY(interner->arena, uint32_t, interner->slot_count);
    const uint32_t mask = interner->slot_count - 1;
    for (uint32_t index = 1; index < interner->texts.count; index++) {
        uint32_t at = interner->texts.items[index].hash & mask;
        while (interner->slots[at] != 0)
            at = (at + 1) & mask;
        interner->slots[at] = index;
    }
}

// The slot that has the text, or else the free one where it belongs.
static inline uint32_t slot_of(const Interner *interner, const char *bytes, size_t length, uint32_t hash) {
    const uint32_t mask = interner->slot_count - 1;
    uint32_t at = hash & mask;
    for (; interner->slots[at] != 0; at = (at + 1) & mask) {
        const InternedText *text = &interner->texts.items[interner->slots[at]];
        if (text->hash == hash && text->length == length && (length == 0 || memcmp(text->bytes, bytes, length) == 0))
            break;
    }
    return at;
}

Symbol interner_find(const Interner *interner, const char *bytes, size_t length) {
    return (Symbol){interner->slots[slot_of(interner, bytes, length, hash_bytes(bytes, length))]};
}

Symbol intern(Interner *interner, const char *bytes, size_t length) {
    INVARIANT(length < UINT32_MAX);
    const uint32_t hash = hash_bytes(bytes, length);
    const uint32_t at = slot_of(interner, bytes, length, hash);
    if (interner->slots[at] != 0)
        return (Symbol){interner->slots[at]};
    const Symbol symbol = {interner->texts.count};
    const InternedText text = {arena_text(interner->arena, bytes, length), (uint32_t)length, hash};
    VEC_PUSH(interner->arena, &interner->texts, text);
    interner->slots[at] = symbol.index;
    if (interner->texts.count > interner->slot_count / 2)
        grow(interner);
    return symbol;
}

Symbol intern_text(Interner *interner, const char *text) {
    return intern(interner, text, strlen(text));
}

bool symbol_is(const Interner *interner, Symbol symbol, const char *text) {
    const InternedText *interned = &interner->texts.items[symbol.index];
    return strcmp(interned->bytes, text) == 0 && interned->length == strlen(text);
}
