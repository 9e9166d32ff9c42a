// Literals that depend on an integer type.
#ifndef GENERATE_NUMBERS_H
#define GENERATE_NUMBERS_H

#include "../../tests/random.h"
#include "grammar.h"
#include "support/buffer.h"

// Writes the `bits`, `min`, `max` or a random `edge` of the type, or `word_bits`. False for any other name.
bool write_number(Buffer *out, Random *random, Text name, const char *type, uint32_t word_bits);

#endif
