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
    Term terms[LINEAR_MAX_TERMS]; // In order of unknown. Those from `count` on are not initialised.
} Linear;

typedef struct {
    Wide low, high; // Inclusive.
} Interval;

static inline Linear linear_constant(Wide value) {
    Linear form;
    form.constant = value;
    form.count = 0;
    return form;
}

static inline Linear linear_unknown(UnknownId unknown) {
    Linear form = linear_constant(0);
    form.terms[form.count++] = (Term){unknown, 1};
    return form;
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

// `*out = sign * form + constant`, where `out` may be `form`. It copies only the terms that there are.
static inline void linear_set(Linear *out, int32_t sign, const Linear *form, Wide constant) {
    const uint32_t count = form->count;
    out->constant = sign > 0 ? constant + form->constant : constant - form->constant;
    out->count = count;
    for (uint32_t i = 0; i < count && i < LINEAR_MAX_TERMS; i++)
        out->terms[i] = (Term){form->terms[i].unknown, sign * form->terms[i].factor};
}

static inline Linear linear_plus(const Linear *form, Wide constant) {
    Linear sum;
    linear_set(&sum, 1, form, constant);
    return sum;
}

// `constant - form`
static inline Linear linear_taken_from(Wide constant, const Linear *form) {
    Linear difference;
    linear_set(&difference, -1, form, constant);
    return difference;
}

// `*out = j * a + k * b`, where `out` may be either. False, with `*out` unchanged, if that has too many terms or too
// large a number.
bool linear_combine(Linear *out, int32_t j, const Linear *a, int32_t k, const Linear *b);

// `*out = a + k * b`, likewise, for a factor of any size.
static inline bool linear_add_multiple(Linear *out, const Linear *a, Wide k, const Linear *b) {
    return wide_abs(k) <= LINEAR_MAX_FACTOR && linear_combine(out, 1, a, (int32_t)k, b);
}

static inline bool linear_scale(Linear *out, Wide k, const Linear *form) {
    const Linear zero = linear_constant(0);
    return linear_add_multiple(out, &zero, k, form);
}

static inline bool linear_subtract(Linear *out, const Linear *a, const Linear *b) {
    return linear_combine(out, 1, a, -1, b);
}

// 0 if the unknown does not occur.
int32_t linear_factor(const Linear *form, UnknownId unknown);

void linear_remove(Linear *form, UnknownId unknown);
bool linear_has_same_terms(const Linear *a, const Linear *b);

static inline bool linear_equals(const Linear *a, const Linear *b) {
    return a->constant == b->constant && linear_has_same_terms(a, b);
}

// Divides out the factors' common divisor, keeping the integer solutions of `form >= 0`.
void linear_tighten(Linear *form);

#endif
