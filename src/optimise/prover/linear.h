// Linear forms over the integers: a constant plus a few multiples of unknowns, such as `2a - b + 7`. An operation
// either gives the exact result or reports that the result does not fit.
#ifndef OPTIMISE_PROVER_LINEAR_H
#define OPTIMISE_PROVER_LINEAR_H

#include "support/base.h"

// Holds any value of a target type times any factor, several times over.
__extension__ typedef __int128 Wide __attribute__((aligned(8)));

DEFINE_ID(UnknownId);

enum { LINEAR_MAX_TERMS = 8, LINEAR_MAX_FACTOR = INT32_MAX };

typedef struct {
    UnknownId unknown;
    int32_t factor; // Never 0.
} Term;

typedef struct {
    Wide constant;
    uint32_t count;
    Term terms[LINEAR_MAX_TERMS]; // In order of unknown.
} Linear;

typedef struct {
    Wide low, high; // Inclusive.
} Interval;

static inline Linear linear_constant(Wide value) {
    return (Linear){.constant = value};
}

static inline Linear linear_unknown(UnknownId unknown) {
    return (Linear){.count = 1, .terms = {{unknown, 1}}};
}

static inline Wide wide_min(Wide a, Wide b) {
    return a < b ? a : b;
}

static inline Wide wide_max(Wide a, Wide b) {
    return a > b ? a : b;
}

static inline Wide wide_abs(Wide value) {
    return value < 0 ? -value : value;
}

// Rounds down. The divisor is positive.
Wide wide_floor_divide(Wide dividend, Wide divisor);

Linear linear_plus(const Linear *form, Wide constant);

// `constant - form`
Linear linear_taken_from(Wide constant, const Linear *form);

// `*out = j * a + k * b`, where `out` may be either. False, with `*out` unchanged, if that has too many terms or too
// large a number.
bool linear_combine(Linear *out, Wide j, const Linear *a, Wide k, const Linear *b);

static inline bool linear_subtract(Linear *out, const Linear *a, const Linear *b) {
    return linear_combine(out, 1, a, -1, b);
}

// 0 if the unknown does not occur.
int32_t linear_factor(const Linear *form, UnknownId unknown);

Linear linear_without(const Linear *form, UnknownId unknown);
bool linear_equals(const Linear *a, const Linear *b);

// Divides out the factors' common divisor, keeping the integer solutions of `form >= 0`.
void linear_tighten(Linear *form);

#endif
