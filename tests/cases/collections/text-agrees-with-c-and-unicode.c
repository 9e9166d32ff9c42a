// What the C library makes of the same numbers. It rounds correctly both ways.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

double c_parse_double(const uint8_t *text);
float c_parse_float(const uint8_t *text);
size_t c_fixed(uint8_t *out, size_t room, double value, int32_t digits);
size_t c_midpoint(uint8_t *out, size_t room, double low, double high);

double c_parse_double(const uint8_t *text) {
    return strtod((const char *)text, NULL);
}

float c_parse_float(const uint8_t *text) {
    return strtof((const char *)text, NULL);
}

size_t c_fixed(uint8_t *out, size_t room, double value, int32_t digits) {
    return (size_t)snprintf((char *)out, room, "%.*f", digits, value);
}

// Exact, where a long double is wider than a double.
size_t c_midpoint(uint8_t *out, size_t room, double low, double high) {
    return (size_t)snprintf((char *)out, room, "%.1100Lf", ((long double)low + (long double)high) / 2);
}
