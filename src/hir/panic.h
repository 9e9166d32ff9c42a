// Why a program panics. Names and numbers are those of `cee_panic_kind` in ceesafe/rt.h.
#ifndef HIR_PANIC_H
#define HIR_PANIC_H

#define PANIC_KINDS(X)                                                          \
    X(OVERFLOW, 1, "integer overflow")                                          \
    X(DIVIDE_BY_ZERO, 2, "division by zero")                                    \
    X(SHIFT, 3, "shift amount out of range")                                    \
    X(UNREACHABLE, 4, "entered unreachable code")                               \
    X(INDEX, 5, "index out of bounds")                                          \
    X(SLICE, 6, "slice range out of bounds")                                    \
    X(UNWRAP, 7, "unwrapped an Err value")                                      \
    X(SCRATCH, 8, "a scratch frame is already active; nest with frame.enter()") \
    X(UNWRAP_NULL, 9, "unwrapped null")                                         \
    X(STR_BOUNDARY, 10, "string slice not on a character boundary")             \
    X(FFI_ENUM, 11, "invalid enum value from C")                                \
    X(LENGTH, 12, "slice lengths differ")                                       \
    X(FLOAT_RANGE, 13, "float out of range")                                    \
    X(ASYNC, 14, "async executor: every task waits with nothing to wake it")    \
    X(FRAME_STACK, 15, "async frame stack: out of memory")                      \
    X(EXPLICIT, 16, "explicit panic")                                           \
    X(NARROWING, 20, "conversion loses information on this 32-bit target")

typedef enum {
#define X(name, number, reason) PANIC_##name = (number),
    PANIC_KINDS(X)
#undef X
} PanicKind;

// "INDEX" for PANIC_INDEX.
const char *panic_kind_name(PanicKind kind);

// What its report says.
const char *panic_reason(PanicKind kind);

#endif
