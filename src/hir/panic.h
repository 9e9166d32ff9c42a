// Why a program panics. Names and numbers are those of `cee_panic_kind` in ceesafe/rt.h.
#ifndef HIR_PANIC_H
#define HIR_PANIC_H

#define PANIC_KINDS(X)   \
    X(OVERFLOW, 1)       \
    X(DIVIDE_BY_ZERO, 2) \
    X(SHIFT, 3)          \
    X(UNREACHABLE, 4)    \
    X(INDEX, 5)          \
    X(SLICE, 6)          \
    X(UNWRAP, 7)         \
    X(UNWRAP_NULL, 9)    \
    X(STR_BOUNDARY, 10)  \
    X(FFI_ENUM, 11)      \
    X(LENGTH, 12)        \
    X(FLOAT_RANGE, 13)   \
    X(EXPLICIT, 16)

typedef enum {
#define X(name, number) PANIC_##name = (number),
    PANIC_KINDS(X)
#undef X
} PanicKind;

// "INDEX" for PANIC_INDEX.
const char *panic_kind_name(PanicKind kind);

#endif
