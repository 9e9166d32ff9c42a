#include "numbers.h"

#include <stdlib.h>

enum { MOST_BITS = 64 };

typedef struct {
    uint32_t bits;
    bool is_signed;
} Integer;

static Integer integer_named(const char *type, uint32_t word_bits) {
    INVARIANT(type);
    const uint32_t bits = (uint32_t)strtoul(type + 1, NULL, 10);
    return (Integer){bits ? bits : word_bits, *type == 'i'};
}

static uint64_t all_ones(Integer type) {
    return UINT64_MAX >> (MOST_BITS - type.bits);
}

static uint64_t greatest(Integer type) {
    return all_ones(type) >> type.is_signed;
}

// Writes the value that the low bits have in the type.
static void write_wrapped(Buffer *out, Integer type, uint64_t value) {
    const bool is_negative = (value & all_ones(type)) > greatest(type);
    if (is_negative)
        buffer_char(out, '-');
    buffer_decimal(out, (is_negative ? 0 - value : value) & all_ones(type));
}

// Within two of zero, a limit, a power of two or the root of the limit, of either sign; or anything.
static uint64_t edge(Random *random, Integer type) {
    const uint64_t power = UINT64_C(1) << random_below(random, type.bits);
    const uint64_t any = random_bits(random);
    const uint64_t centres[] = {
        0, 2, 5, greatest(type), greatest(type) + 1, power, 0 - power, UINT64_C(1) << type.bits / 2, any};
    const uint64_t centre = centres[random_below(random, COUNT_OF(centres))];
    return random_below(random, 2) ? centre : centre + random_below(random, 5) - 2;
}

bool write_number(Buffer *out, Random *random, Text name, const char *type, uint32_t word_bits) {
    if (text_is(name, text_of("word_bits")))
        buffer_decimal(out, word_bits);
    else if (text_is(name, text_of("bits")))
        buffer_decimal(out, integer_named(type, word_bits).bits);
    else if (text_is(name, text_of("max")))
        buffer_decimal(out, greatest(integer_named(type, word_bits)));
    else if (text_is(name, text_of("min")))
        write_wrapped(out, integer_named(type, word_bits), greatest(integer_named(type, word_bits)) + 1);
    else if (text_is(name, text_of("edge")))
        write_wrapped(out, integer_named(type, word_bits), edge(random, integer_named(type, word_bits)));
    else
        return false;
    return true;
}
