// Target floating-point arithmetic (§35). A value is held as its IEEE 754 representation, zero-extended to 64 bits.
#ifndef TYPES_FLOATS_H
#define TYPES_FLOATS_H

#include "syntax/operator.h"
#include "types/type.h"

// `type` is always a TYPE_FLOAT.

// The value nearest to a decimal number as `strtod` reads it. False if that is infinite.
bool float_parse(const Type *type, const char *decimal, uint64_t *bits);

// Every value of either type is a `double`. float_round makes every NaN the same one, so no result depends on the host.
double float_value(const Type *type, uint64_t bits);
uint64_t float_round(const Type *type, double value);
bool float_has_sign(const Type *type, uint64_t bits);

// Whether `type` holds every value of `from`, which may be any type, and one such value as a `type`.
bool float_holds_all(const Type *type, const Type *from);
uint64_t float_widen(const Type *type, const Type *from, uint64_t value);

// Negation, which ignores `right`, one of `+ - * /`, or a comparison, which gives 0 or 1.
uint64_t float_apply(const Type *type, Operator op, uint64_t left, uint64_t right);

// Toward zero, as integer.h holds the result. False if `integer` cannot hold it.
bool float_truncate(const Type *type, uint64_t bits, const Type *integer, uint64_t *result);

// In decimal, with the fewest digits that, correctly rounded, read back as the value.
void float_print(Buffer *out, const Type *type, uint64_t bits);

#endif
