// Operations on whole bit sets, a word at a time.
#include "support/bitset.h"

BitSet bitset_make(Arena *arena, uint32_t limit) {
    return (BitSet){ARENA_ARRAY(arena, Bits, words_for(limit)), words_for(limit)};
}

void bitset_add_all(BitSet set, BitSet added) {
    for (uint32_t i = 0; i < set.word_count; i++)
        set.words[i] |= added.words[i];
}

bool bitset_is_empty(BitSet set) {
    return !bitset_intersects(set, set);
}

bool bitset_intersects(BitSet a, BitSet b) {
    for (uint32_t i = 0; i < a.word_count; i++)
        if (a.words[i] & b.words[i])
            return true;
    return false;
}

bool bitset_includes(BitSet whole, BitSet part) {
    for (uint32_t i = 0; i < whole.word_count; i++)
        if (part.words[i] & ~whole.words[i])
            return false;
    return true;
}
