// The host's `double` does the work. It has more than twice the precision of `float`, so an `f32` operation that is
// done in it and then rounded has the correctly rounded result.
#include "types/floats.h"

#include "types/integer.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

_Static_assert(FLT_MANT_DIG == 24 && DBL_MANT_DIG == 53 && FLT_EVAL_METHOD != 2,
               "constants are computed in the host's IEEE 754 arithmetic, without excess precision");

typedef union {
    float value;
    uint32_t bits;
} Single;

typedef union {
    double value;
    uint64_t bits;
} Double;

static uint64_t sign_bit(const Type *type) {
    return UINT64_C(1) << (type->bits - 1);
}

bool float_has_sign(const Type *type, uint64_t bits) {
    return (bits & sign_bit(type)) != 0;
}

double float_value(const Type *type, uint64_t bits) {
    return type->bits == 32 ? (double)(Single){.bits = (uint32_t)bits}.value : (Double){.bits = bits}.value;
}

uint64_t float_round(const Type *type, double value) {
    if (isnan(value))
        return type->bits == 32 ? UINT64_C(0x7FC00000) : UINT64_C(0x7FF8000000000000);
    return type->bits == 32 ? (Single){(float)value}.bits : (Double){value}.bits;
}

bool float_holds_all(const Type *type, const Type *from) {
    return from->kind == TYPE_INT ? type_widest_bits(from) < type->bits
                                  : from->kind == TYPE_FLOAT && from->bits <= type->bits;
}

uint64_t float_widen(const Type *type, const Type *from, uint64_t value) {
    if (from->kind == TYPE_FLOAT)
        return from->bits == type->bits ? value : float_round(type, float_value(from, value));
    return float_round(type, integer_is_negative(from, value) ? -(double)(0 - value) : (double)value);
}

bool float_parse(const Type *type, const char *decimal, uint64_t *bits) {
    const double value = type->bits == 32 ? (double)strtof(decimal, NULL) : strtod(decimal, NULL);
    *bits = float_round(type, value);
    return !isinf(value);
}

uint64_t float_apply(const Type *type, Operator op, uint64_t left, uint64_t right) {
    const double a = float_value(type, left), b = float_value(type, right);
    switch (op) {
    case OP_NEG:
        return left ^ sign_bit(type);
    case OP_ADD:
        return float_round(type, a + b);
    case OP_SUB:
        return float_round(type, a - b);
    case OP_MUL:
        return float_round(type, a * b);
    case OP_DIV:
        return float_round(type, a / b);
    case OP_EQ:
        return a == b;
    case OP_NE:
        return a != b;
    case OP_LT:
        return a < b;
    case OP_LE:
        return a <= b;
    case OP_GT:
        return a > b;
    case OP_GE:
        return a >= b;
    default:
        UNREACHABLE();
    }
}

bool float_truncate(const Type *type, uint64_t bits, const Type *integer, uint64_t *result) {
    const double size = float_value(type, bits & ~sign_bit(type));
    if (isnan(size) || size >= 0x1p64)
        return false;
    const uint64_t magnitude = (uint64_t)size;
    const bool is_negative = float_has_sign(type, bits) && magnitude != 0;
    *result = is_negative ? 0 - magnitude : magnitude;
    return integer_fits(integer, is_negative, magnitude);
}

void float_print(Buffer *out, const Type *type, uint64_t bits) {
    char text[sizeof "-1.2345678901234567e-308"];
    uint64_t read = ~bits;
    for (int digits = 1; digits <= DBL_DECIMAL_DIG && read != bits; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, float_value(type, bits));
        float_parse(type, text, &read);
    }
    buffer_text(out, text);
}
