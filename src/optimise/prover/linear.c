#include "optimise/prover/linear.h"

enum { CONSTANT_BITS = 94 };

Wide wide_floor_divide(Wide dividend, Wide divisor) {
    if (divisor == 1)
        return dividend;
    return dividend / divisor - (dividend % divisor < 0);
}

Linear linear_plus(const Linear *form, Wide constant) {
    Linear sum = *form;
    sum.constant += constant;
    return sum;
}

Linear linear_taken_from(Wide constant, const Linear *form) {
    Linear difference = *form;
    difference.constant = constant - form->constant;
    for (uint32_t i = 0; i < form->count; i++)
        difference.terms[i].factor = -form->terms[i].factor;
    return difference;
}

bool linear_combine(Linear *out, Wide j, const Linear *a, Wide k, const Linear *b) {
    if (wide_abs(j) > LINEAR_MAX_FACTOR || wide_abs(k) > LINEAR_MAX_FACTOR)
        return false;
    Linear sum = {.constant = j * a->constant + k * b->constant};
    if (wide_abs(sum.constant) >> CONSTANT_BITS != 0)
        return false;
    const Term *left = a->terms, *left_end = left + a->count, *right = b->terms, *right_end = right + b->count;
    while (left != left_end || right != right_end) {
        const bool is_left = left != left_end && (right == right_end || left->unknown.index <= right->unknown.index);
        const bool is_right = right != right_end && (left == left_end || right->unknown.index <= left->unknown.index);
        const UnknownId unknown = is_left ? left->unknown : right->unknown;
        const int64_t factor =
            (is_left ? (int64_t)j * left++->factor : 0) + (is_right ? (int64_t)k * right++->factor : 0);
        if (factor == 0)
            continue;
        if (sum.count == LINEAR_MAX_TERMS || factor > LINEAR_MAX_FACTOR || factor < -LINEAR_MAX_FACTOR)
            return false;
        sum.terms[sum.count++] = (Term){unknown, (int32_t)factor};
    }
    *out = sum;
    return true;
}

int32_t linear_factor(const Linear *form, UnknownId unknown) {
    for (uint32_t i = 0; i < form->count; i++)
        if (SAME(form->terms[i].unknown, unknown))
            return form->terms[i].factor;
    return 0;
}

Linear linear_without(const Linear *form, UnknownId unknown) {
    Linear rest = linear_constant(form->constant);
    for (uint32_t i = 0; i < form->count; i++)
        if (!SAME(form->terms[i].unknown, unknown))
            rest.terms[rest.count++] = form->terms[i];
    return rest;
}

bool linear_equals(const Linear *a, const Linear *b) {
    if (a->constant != b->constant || a->count != b->count)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!SAME(a->terms[i].unknown, b->terms[i].unknown) || a->terms[i].factor != b->terms[i].factor)
            return false;
    return true;
}

void linear_tighten(Linear *form) {
    int32_t divisor = 0;
    for (uint32_t i = 0; i < form->count && divisor != 1; i++) {
        for (int32_t other = (int32_t)wide_abs(form->terms[i].factor); other != 0;) {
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
