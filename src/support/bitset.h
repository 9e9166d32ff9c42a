// Sets of small numbers: one word of them, or a fixed number of words in an arena.
#ifndef SUPPORT_BITSET_H
#define SUPPORT_BITSET_H

#include "support/arena.h"

typedef uint64_t Bits;

enum { WORD_BITS = 64 };

// The bit that stands for `number` in its word.
static inline Bits bit_of(uint32_t number) {
    return (Bits)1 << number % WORD_BITS;
}

static inline uint32_t words_for(uint32_t count) {
    return (count + WORD_BITS - 1) / WORD_BITS;
}

// `bits` is not empty.
static inline uint32_t bits_lowest(Bits bits) {
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t number = 0;
    while (!(bits & bit_of(number)))
        number++;
    return number;
#endif
}

// Two sets that meet in one operation were made with the same `limit`.
typedef struct {
    Bits *words;
    uint32_t word_count;
} BitSet;

// An empty set with room for the numbers below `limit`.
BitSet bitset_make(Arena *arena, uint32_t limit);

static inline void bitset_add(BitSet set, uint32_t number) {
    set.words[number / WORD_BITS] |= bit_of(number);
}

static inline bool bitset_has(BitSet set, uint32_t number) {
    return (set.words[number / WORD_BITS] & bit_of(number)) != 0;
}

void bitset_add_all(BitSet set, BitSet added);
bool bitset_is_empty(BitSet set);
bool bitset_intersects(BitSet a, BitSet b);
bool bitset_includes(BitSet whole, BitSet part);

#endif
