// The digits of a float. It is apart from the rest of the runtime, which then builds without floating-point registers.
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t ceesafe_float_digits(double value, bool is_single, int32_t *exponent);

enum { FLOAT_TEXT_SIZE = 48 };

// The text has no point, so the locale does not matter.
static bool reads_back(uint64_t digits, int32_t exponent, double value, bool is_single) {
    char text[FLOAT_TEXT_SIZE];
    (void)snprintf(text, sizeof text, "%" PRIu64 "e%" PRId32, digits, exponent);
    return (is_single ? (double)strtof(text, NULL) : strtod(text, NULL)) == value;
}

// The decimal of `count` digits that is nearest to the value.
static uint64_t nearest_digits(double value, int count, int32_t *exponent) {
    char text[FLOAT_TEXT_SIZE];
    (void)snprintf(text, sizeof text, "%.*e", count - 1, value);
    const char *end = strrchr(text, 'e');
    uint64_t digits = 0;
    for (const char *c = text; c != end; c++)
        if (*c >= '0' && *c <= '9')
            digits = digits * 10 + (uint64_t)(*c - '0');
    *exponent = (int32_t)strtol(end + 1, NULL, 10) - (count - 1);
    return digits;
}

// The shortest decimal that reads back as a positive finite value, as digits times ten to the exponent. At a power of
// two the floats below are closer than those above, so the next decimal up may read back when the nearest does not.
uint64_t ceesafe_float_digits(double value, bool is_single, int32_t *exponent) {
    const int saved_errno = errno;
    uint64_t digits = 0;
    for (int count = 1; count <= DBL_DECIMAL_DIG; count++) {
        digits = nearest_digits(value, count, exponent);
        if (reads_back(digits, *exponent, value, is_single))
            break;
        digits++;
        if (reads_back(digits, *exponent, value, is_single))
            break;
    }
    for (; digits % 10 == 0; digits /= 10)
        ++*exponent;
    errno = saved_errno;
    return digits;
}
