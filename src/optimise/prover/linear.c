#include "optimise/prover/linear.h"

#include <stdlib.h>

enum { CONSTANT_BITS = 94 };

Wide wide_floor_divide(Wide dividend, Wide divisor) {
    if (divisor == 1)
        return dividend;
    if (dividend >= 0 && (dividend | divisor) >> 64 == 0)
        return (uint64_t)dividend / (uint64_t)divisor;
    return dividend / divisor - (dividend % divisor < 0);
}

bool linear_combine(Linear *out, int32_t j, const Linear *a, int32_t k, const Linear *b) {
    const Wide constant = (j == 1 ? a->constant : j * a->constant) + k * b->constant;
    if (wide_abs(constant) >> CONSTANT_BITS != 0)
        return false;
    Term terms[2 * LINEAR_MAX_TERMS];
    uint32_t count = 0;
    const Term *left = a->terms, *left_end = left + a->count, *right = b->terms, *right_end = right + b->count;
    while (left != left_end || right != right_end) {
        UnknownId unknown;
        int64_t factor;
        if (right == right_end || (left != left_end && left->unknown.index < right->unknown.index)) {
            unknown = left->unknown;
            factor = (int64_t)j * left++->factor;
        } else {
            unknown = right->unknown;
            factor = (int64_t)k * right++->factor;
            if (left != left_end && SAME(left->unknown, unknown))
                factor += (int64_t)j * left++->factor;
        }
        if (factor > LINEAR_MAX_FACTOR || factor < -LINEAR_MAX_FACTOR)
            return false;
        terms[count] = (Term){unknown, (int32_t)factor};
        count += factor != 0;
    }
    if (count > LINEAR_MAX_TERMS)
        return false;
    out->constant = constant;
    out->count = count;
    for (uint32_t i = 0; i < count && i < LINEAR_MAX_TERMS; i++)
        out->terms[i] = (Term){terms[i].unknown, terms[i].factor};
    return true;
}

int32_t linear_factor(const Linear *form, UnknownId unknown) {
    for (uint32_t i = 0; i < form->count; i++)
        if (SAME(form->terms[i].unknown, unknown))
            return form->terms[i].factor;
    return 0;
}

void linear_remove(Linear *form, UnknownId unknown) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < form->count; i++)
        if (!SAME(form->terms[i].unknown, unknown))
            form->terms[kept++] = form->terms[i];
    form->count = kept;
}

bool linear_has_same_terms(const Linear *a, const Linear *b) {
    if (a->count != b->count)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!SAME(a->terms[i].unknown, b->terms[i].unknown) || a->terms[i].factor != b->terms[i].factor)
            return false;
    return true;
}

void linear_tighten(Linear *form) {
    for (uint32_t i = 0; i < form->count; i++)
        if (abs(form->terms[i].factor) == 1)
            return;
    int32_t divisor = 0;
    for (uint32_t i = 0; i < form->count && divisor != 1; i++) {
        for (int32_t other = abs(form->terms[i].factor); other != 0;) {
            const int32_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    }
    if (divisor <= 1)
        return;
    for (uint32_t i = 0; i < form->count; i++)
        form->terms[i].factor /= divisor;
    form->constant = wide_floor_divide(form->constant, divisor);
}
