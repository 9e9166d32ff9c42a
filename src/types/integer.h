// Target integer arithmetic (§6, §7), done without the host's signed operators. A value is held in 64 bits:
// sign-extended for a signed type, zero-extended for an unsigned one and for `bool`.
#ifndef TYPES_INTEGER_H
#define TYPES_INTEGER_H

#include "syntax/operator.h"
#include "types/type.h"

typedef enum { INTEGER_OK, INTEGER_OVERFLOW, INTEGER_DIVIDE_BY_ZERO, INTEGER_BAD_SHIFT } IntegerFault;

// `type` is a TYPE_INT or, except for arithmetic, TYPE_BOOL.
uint64_t integer_min(const Type *type);
uint64_t integer_max(const Type *type);
uint64_t integer_truncate(const Type *type, uint64_t value);
bool integer_is_negative(const Type *type, uint64_t value);
bool integer_is_kept(const Type *type, const Type *from, uint64_t value); // A conversion to `type` does not change it.
bool integer_less(const Type *type, uint64_t a, uint64_t b);

// Whether the number with this sign and magnitude is a value of the type.
bool integer_fits(const Type *type, bool is_negative, uint64_t magnitude);

// `type` is that of the left operand; a comparison gives 0 or 1, and a unary operator ignores `right`.
IntegerFault integer_apply(const Type *type, Operator op, uint64_t left, uint64_t right, uint64_t *result);

void integer_print(Buffer *out, const Type *type, uint64_t value);

#endif
