// The operators that survive from the source to NIR. `&&`, `||` and `??` are control flow, and are not among them.
#ifndef SYNTAX_OPERATOR_H
#define SYNTAX_OPERATOR_H

#include "support/base.h"

#define OPERATORS(X) \
    X(ADD, "+")      \
    X(SUB, "-")      \
    X(MUL, "*")      \
    X(DIV, "/")      \
    X(REM, "%")      \
    X(BIT_AND, "&")  \
    X(BIT_OR, "|")   \
    X(BIT_XOR, "^")  \
    X(SHL, "<<")     \
    X(SHR, ">>")     \
    X(EQ, "==")      \
    X(NE, "!=")      \
    X(LT, "<")       \
    X(LE, "<=")      \
    X(GT, ">")       \
    X(GE, ">=")      \
    X(NEG, "-")      \
    X(NOT, "!")      \
    X(BIT_NOT, "~")

typedef enum {
#define X(name, text) OP_##name,
    OPERATORS(X)
#undef X
} Operator;

const char *operator_text(Operator op);

static inline bool operator_is_comparison(Operator op) {
    return op >= OP_EQ && op <= OP_GE;
}

static inline bool operator_is_shift(Operator op) {
    return op == OP_SHL || op == OP_SHR;
}

static inline bool operator_is_bitwise(Operator op) {
    return op >= OP_BIT_AND && op <= OP_BIT_XOR;
}

#endif
