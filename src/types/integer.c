// Target integer arithmetic (§6, §7). Checked operations work on a sign and a 64-bit magnitude, which holds every value
// of every type, and then ask whether the result fits.
#include "types/integer.h"

typedef struct {
    bool is_negative;
    uint64_t magnitude;
} Number;

static unsigned width_of(const Type *type) {
    return type->kind == TYPE_BOOL ? 1U : type->bits;
}

uint64_t integer_max(const Type *type) {
    const unsigned unused_bits = 64 - width_of(type) + type->is_signed;
    INVARIANT(unused_bits < 64);
    return UINT64_MAX >> unused_bits;
}

uint64_t integer_min(const Type *type) {
    return type->is_signed ? ~integer_max(type) : 0;
}

uint64_t integer_truncate(const Type *type, uint64_t value) {
    const bool has_sign = type->is_signed && (value >> (width_of(type) - 1) & 1);
    return has_sign ? value | integer_min(type) : value & integer_max(type);
}

bool integer_is_negative(const Type *type, uint64_t value) {
    return type->is_signed && value >> 63;
}

bool integer_is_kept(const Type *type, const Type *from, uint64_t value) {
    const bool is_negative = integer_is_negative(from, value);
    return integer_fits(type, is_negative, is_negative ? 0 - value : value);
}

bool integer_less(const Type *type, uint64_t a, uint64_t b) {
    return a - integer_min(type) < b - integer_min(type);
}

bool integer_fits(const Type *type, bool is_negative, uint64_t magnitude) {
    return magnitude <= (is_negative ? 0 - integer_min(type) : integer_max(type));
}

static Number number_of(const Type *type, uint64_t value) {
    const bool is_negative = integer_is_negative(type, value);
    return (Number){is_negative, is_negative ? 0 - value : value};
}

static Number negated(Number number) {
    return (Number){!number.is_negative, number.magnitude};
}

static IntegerFault store(const Type *type, Number number, uint64_t *result) {
    if (!integer_fits(type, number.is_negative, number.magnitude))
        return INTEGER_OVERFLOW;
    *result = number.is_negative ? 0 - number.magnitude : number.magnitude;
    return INTEGER_OK;
}

static IntegerFault add(const Type *type, Number a, Number b, uint64_t *result) {
    if (a.is_negative != b.is_negative)
        return store(type,
                     a.magnitude >= b.magnitude ? (Number){a.is_negative, a.magnitude - b.magnitude}
                                                : (Number){b.is_negative, b.magnitude - a.magnitude},
                     result);
    if (a.magnitude > UINT64_MAX - b.magnitude)
        return INTEGER_OVERFLOW;
    return store(type, (Number){a.is_negative, a.magnitude + b.magnitude}, result);
}

static IntegerFault multiply(const Type *type, Number a, Number b, uint64_t *result) {
    if (b.magnitude != 0 && a.magnitude > UINT64_MAX / b.magnitude)
        return INTEGER_OVERFLOW;
    return store(type, (Number){a.is_negative != b.is_negative, a.magnitude * b.magnitude}, result);
}

static IntegerFault divide(const Type *type, Operator op, Number a, Number b, uint64_t *result) {
    if (b.magnitude == 0)
        return INTEGER_DIVIDE_BY_ZERO;
    if (op == OP_REM)
        return store(type, (Number){a.is_negative, a.magnitude % b.magnitude}, result);
    return store(type, (Number){a.is_negative != b.is_negative, a.magnitude / b.magnitude}, result);
}

static IntegerFault wrap(const Type *type, uint64_t bits, uint64_t *result) {
    *result = integer_truncate(type, bits);
    return INTEGER_OK;
}

// A negative amount is sign-extended, and so is beyond every width.
static IntegerFault shift(const Type *type, Operator op, uint64_t value, uint64_t amount, uint64_t *result) {
    if (amount >= width_of(type))
        return INTEGER_BAD_SHIFT;
    if (op == OP_SHL)
        return wrap(type, value << amount, result);
    return wrap(type, integer_is_negative(type, value) ? ~(~value >> amount) : value >> amount, result);
}

static IntegerFault truth(bool holds, uint64_t *result) {
    *result = holds;
    return INTEGER_OK;
}

IntegerFault integer_apply(const Type *type, Operator op, uint64_t left, uint64_t right, uint64_t *result) {
    const Number a = number_of(type, left);
    const Number b = number_of(type, right);
    switch (op) {
    case OP_ADD:
        return add(type, a, b, result);
    case OP_SUB:
        return add(type, a, negated(b), result);
    case OP_MUL:
        return multiply(type, a, b, result);
    case OP_DIV:
    case OP_REM:
        return divide(type, op, a, b, result);
    case OP_NEG:
        return store(type, negated(a), result);
    case OP_BIT_AND:
        return wrap(type, left & right, result);
    case OP_BIT_OR:
        return wrap(type, left | right, result);
    case OP_BIT_XOR:
        return wrap(type, left ^ right, result);
    case OP_BIT_NOT:
        return wrap(type, ~left, result);
    case OP_SHL:
    case OP_SHR:
        return shift(type, op, left, right, result);
    case OP_EQ:
        return truth(left == right, result);
    case OP_NE:
        return truth(left != right, result);
    case OP_LT:
        return truth(integer_less(type, left, right), result);
    case OP_LE:
        return truth(!integer_less(type, right, left), result);
    case OP_GT:
        return truth(integer_less(type, right, left), result);
    case OP_GE:
        return truth(!integer_less(type, left, right), result);
    case OP_NOT:
        return truth(left == 0, result);
    }
    UNREACHABLE();
}

void integer_print(Buffer *out, const Type *type, uint64_t value) {
    if (type->kind == TYPE_BOOL) {
        buffer_text(out, value ? "true" : "false");
        return;
    }
    const Number number = number_of(type, value);
    if (number.is_negative)
        buffer_char(out, '-');
    buffer_decimal(out, number.magnitude);
}
