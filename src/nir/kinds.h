// The kinds of NIR statement, and what each is like.
//
// Nothing depends on the order of the list. A pass that treats kinds alike asks for a property. One that gives each its
// own meaning switches over them with no `default`, so a new kind does not compile until that pass has a case for it.
#ifndef NIR_KINDS_H
#define NIR_KINDS_H

#include <stdbool.h>

// Every kind has one role.
typedef enum {
    NIR_ROLE_ASSIGN, // Gives its destination a value.
    NIR_ROLE_CALL,   // Runs a function. The destination is absent if the result is `void` or `never`.
    NIR_ROLE_ACT,    // Has no destination.
    NIR_ROLE_JUMP,   // Ends a block, and goes on along one of its `edges`.
    NIR_ROLE_EXIT,   // Ends a block, and has no edges.
} NirRole;

typedef enum {
    NIR_HAS_CALLEE = 1 << 0, // It has a `callee`, or in final NIR an `instance`.
    NIR_HAS_OP = 1 << 1,     // It has an `op`, and panics where that can, unless it is marked `cannot_fail`.
    NIR_PANICS = 1 << 2,     // It may panic, unless it is marked `cannot_fail`.
    NIR_LENDS = 1 << 3,      // It has a `borrow`, and makes a loan of its source.
    NIR_STORAGE = 1 << 4,    // It only marks where the storage of its source begins or ends.
    NIR_BUILT_ONLY = 1 << 5, // Final NIR has none.
} NirProperty;

// Name, text in a dump, role, properties.
// clang-format off
#define NIR_KINDS(X)                                                                                                   \
    /* The operand. */                                                                                                 \
    X(USE, "use", ASSIGN, 0)                                                                                           \
    /* `op` of the operands. `==` and `!=` also compare pointers, CChar, and the elements of two shared views. */      \
    X(UNARY, "unary", ASSIGN, NIR_HAS_OP)                                                                              \
    X(BINARY, "binary", ASSIGN, NIR_HAS_OP)                                                                            \
    /* `cast` of the operand. */                                                                                       \
    X(CAST, "cast", ASSIGN, 0)                                                                                         \
    /* A reference to the source. Of an unsized source, the same view again. */                                        \
    X(BORROW, "borrow", ASSIGN, NIR_LENDS)                                                                             \
    /* A view of the source's elements between the two operands, which have been checked. */                           \
    X(SLICE, "slice", ASSIGN, NIR_LENDS)                                                                               \
    /* The length of the source, a `[T]` or `str` place. It reads the view, and not its elements. */                   \
    X(LENGTH, "length", ASSIGN, 0)                                                                                     \
    /* The tag of the source, an enum, as its type_tag. It reads the source. */                                        \
    X(TAG, "tag", ASSIGN, 0)                                                                                           \
    /* A struct or `variant` from its fields in declaration order, or an array from its elements. */                   \
    X(AGGREGATE, "aggregate", ASSIGN, 0)                                                                               \
    /* An array of copies of the operand. */                                                                           \
    X(REPEAT, "repeat", ASSIGN, 0)                                                                                     \
    /* A view of no elements, which is not null. */                                                                    \
    X(EMPTY_SLICE, "empty-slice", ASSIGN, 0)                                                                           \
    /* A shared reference to `constant`, which holds no loan. */                                                       \
    X(CONSTANT_ADDRESS, "address-of", ASSIGN, 0)                                                                       \
    /* A reference to `static_id`, which holds no loan. No loan may be stored through it. */                           \
    X(STATIC_ADDRESS, "static-address", ASSIGN, 0)                                                                     \
    /* The callee as a value, in the form of the destination's type. */                                                \
    X(FUNCTION_ADDRESS, "function-address", ASSIGN, NIR_HAS_CALLEE)                                                    \
    /* An environment (type_environment) for the callee, with the operands as its captures. A closure is a BORROW of   \
       its first field, whose type has the effect list. A function that captures nothing has one without operands. */  \
    X(CLOSURE, "closure", ASSIGN, NIR_HAS_CALLEE)                                                                      \
    /* An environment whose code calls the operand, a plain function value. */                                         \
    X(ADAPTER, "adapter", ASSIGN, 0)                                                                                   \
    /* Calls the callee with the operands. */                                                                          \
    X(CALL, "call", CALL, NIR_HAS_CALLEE)                                                                              \
    /* Calls the first operand, a function value or a closure, with the others. */                                     \
    X(CALL_INDIRECT, "call-indirect", CALL, 0)                                                                         \
    /* Panics unless `check` holds of the operands. */                                                                 \
    X(CHECK, "check", ACT, NIR_PANICS)                                                                                 \
    /* The source is a whole local. After the first it is uninitialised, and after the second it is gone. */           \
    X(STORAGE_LIVE, "live", ACT, NIR_STORAGE)                                                                          \
    X(STORAGE_DEAD, "dead", ACT, NIR_STORAGE)                                                                          \
    /* Destroys whatever part of the source is initialised. */                                                         \
    X(DROP, "drop", ACT, NIR_BUILT_ONLY)                                                                               \
    /* Moves the operand to nowhere, without destroying it. */                                                         \
    X(FORGET, "forget", ACT, NIR_BUILT_ONLY)                                                                           \
    /* Uses the operand, so that the loans it holds last until here. */                                                \
    X(KEEP_ALIVE, "keep-alive", ACT, NIR_BUILT_ONLY)                                                                   \
    /* One edge. */                                                                                                    \
    X(GOTO, "goto", JUMP, 0)                                                                                           \
    /* One edge, which is taken when the task is resumed. Other tasks may run any code meanwhile. */                   \
    X(SUSPEND, "suspend", JUMP, 0)                                                                                     \
    /* On a `bool` operand: the edge for true, and then the one for false. */                                          \
    X(BRANCH, "branch", JUMP, 0)                                                                                       \
    /* On an integer operand: edges with distinct values, and then one for all other values. */                        \
    X(SWITCH, "switch", JUMP, 0)                                                                                       \
    /* Gives the result local. */                                                                                      \
    X(RETURN, "return", EXIT, 0)                                                                                       \
    /* Panics for the reason `panic`. */                                                                               \
    X(PANIC, "panic", EXIT, NIR_PANICS)                                                                                \
    /* Follows a call of type `never`. */                                                                              \
    X(UNREACHABLE, "unreachable", EXIT, 0)
// clang-format on

typedef enum {
#define X(name, text, role, properties) NIR_##name,
    NIR_KINDS(X)
#undef X
} NirKind;

static inline NirRole nir_role(NirKind kind) {
    static const NirRole ROLES[] = {
#define X(name, text, role, properties) NIR_ROLE_##role,
        NIR_KINDS(X)
#undef X
    };
    return ROLES[kind];
}

static inline bool nir_kind_has(NirKind kind, NirProperty property) {
    static const unsigned char PROPERTIES[] = {
#define X(name, text, role, properties) (properties),
        NIR_KINDS(X)
#undef X
    };
    return PROPERTIES[kind] & property;
}

static inline bool nir_is_call(NirKind kind) {
    return nir_role(kind) == NIR_ROLE_CALL;
}

static inline bool nir_has_edges(NirKind kind) {
    return nir_role(kind) == NIR_ROLE_JUMP;
}

static inline bool nir_is_terminator(NirKind kind) {
    return nir_role(kind) == NIR_ROLE_JUMP || nir_role(kind) == NIR_ROLE_EXIT;
}

static inline bool nir_names_function(NirKind kind) {
    return nir_kind_has(kind, NIR_HAS_CALLEE);
}

static inline bool nir_lends(NirKind kind) {
    return nir_kind_has(kind, NIR_LENDS);
}

static inline bool nir_marks_storage(NirKind kind) {
    return nir_kind_has(kind, NIR_STORAGE);
}

#endif
