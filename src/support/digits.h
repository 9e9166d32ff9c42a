// ASCII digits, whatever the locale.
#ifndef SUPPORT_DIGITS_H
#define SUPPORT_DIGITS_H

#include "support/base.h"

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

enum { NOT_A_DIGIT = 16 };

// In any base up to 16.
static inline unsigned digit_value(char c) {
    const int lower = c | ('a' - 'A');
    return (unsigned)(is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : NOT_A_DIGIT);
}

#endif
