// The operators that survive from the source to NIR. `&&`, `||` and `??` are control flow, and are not among them.
#ifndef SYNTAX_OPERATOR_H
#define SYNTAX_OPERATOR_H

#include "support/base.h"

typedef enum {
    OPERATOR_ARITHMETIC,
    OPERATOR_BITWISE,
    OPERATOR_SHIFT,
    OPERATOR_COMPARISON,
    OPERATOR_COMPLEMENT
} OperatorGroup;

// Name, spelling, group.
#define OPERATORS(X)         \
    X(ADD, "+", ARITHMETIC)  \
    X(SUB, "-", ARITHMETIC)  \
    X(MUL, "*", ARITHMETIC)  \
    X(DIV, "/", ARITHMETIC)  \
    X(REM, "%", ARITHMETIC)  \
    X(BIT_AND, "&", BITWISE) \
    X(BIT_OR, "|", BITWISE)  \
    X(BIT_XOR, "^", BITWISE) \
    X(SHL, "<<", SHIFT)      \
    X(SHR, ">>", SHIFT)      \
    X(EQ, "==", COMPARISON)  \
    X(NE, "!=", COMPARISON)  \
    X(LT, "<", COMPARISON)   \
    X(LE, "<=", COMPARISON)  \
    X(GT, ">", COMPARISON)   \
    X(GE, ">=", COMPARISON)  \
    X(NEG, "-", ARITHMETIC)  \
    X(NOT, "!", COMPLEMENT)  \
    X(BIT_NOT, "~", COMPLEMENT)

typedef enum {
#define X(name, text, group) OP_##name,
    OPERATORS(X)
#undef X
} Operator;

const char *operator_text(Operator op);

static inline OperatorGroup operator_group(Operator op) {
    static const OperatorGroup GROUPS[] = {
#define X(name, text, group) OPERATOR_##group,
        OPERATORS(X)
#undef X
    };
    return GROUPS[op];
}

static inline bool operator_is_arithmetic(Operator op) {
    return operator_group(op) == OPERATOR_ARITHMETIC;
}

static inline bool operator_is_comparison(Operator op) {
    return operator_group(op) == OPERATOR_COMPARISON;
}

static inline bool operator_is_shift(Operator op) {
    return operator_group(op) == OPERATOR_SHIFT;
}

static inline bool operator_is_bitwise(Operator op) {
    return operator_group(op) == OPERATOR_BITWISE;
}

#endif
