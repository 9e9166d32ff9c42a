// Every diagnostic the compiler can give. The numbers below 900 are the language's public codes.
#ifndef DIAGNOSTICS_CATALOGUE_H
#define DIAGNOSTICS_CATALOGUE_H

#define DIAGNOSTIC_CODES(X)          \
    X(UNEXPECTED_CHARACTER, 1)       \
    X(UNTERMINATED_COMMENT, 3)       \
    X(LITERAL_TOO_WIDE, 4)           \
    X(UNTERMINATED_STRING, 5)        \
    X(BAD_ESCAPE, 6)                 \
    X(BAD_CHARACTER_LITERAL, 7)      \
    X(BAD_DIGIT, 8)                  \
    X(BAD_SUFFIX, 9)                 \
    X(BAD_SEPARATOR, 10)             \
    X(BAD_RAW_STRING, 11)            \
    X(EXPECTED_TOKEN, 100)           \
    X(EXPECTED_ITEM, 101)            \
    X(EXPECTED_EXPRESSION, 102)      \
    X(CHAINED_COMPARISON, 103)       \
    X(BAD_ASSIGNMENT_TARGET, 104)    \
    X(EXPECTED_TYPE, 105)            \
    X(LATE_NAMESPACE, 106)           \
    X(EXPECTED_MEMBER, 107)          \
    X(EXPECTED_PATTERN, 108)         \
    X(LATE_IMPORT, 109)              \
    X(TOO_DEEP, 110)                 \
    X(UNKNOWN_NAME, 200)             \
    X(DUPLICATE_ITEM, 201)           \
    X(DUPLICATE_PARAMETER, 202)      \
    X(SHADOWED_LOCAL, 203)           \
    X(UNKNOWN_TYPE, 204)             \
    X(TYPE_MISMATCH, 205)            \
    X(LITERAL_OUT_OF_RANGE, 206)     \
    X(BAD_OPERAND, 207)              \
    X(BAD_CAST, 208)                 \
    X(ARGUMENT_COUNT, 209)           \
    X(NOT_CALLABLE, 210)             \
    X(IMMUTABLE_ASSIGNMENT, 211)     \
    X(UNINITIALISED, 212)            \
    X(REACHABLE_END, 213)            \
    X(OUTSIDE_LOOP, 214)             \
    X(BAD_RETURN, 215)               \
    X(UNSUPPORTED, 216)              \
    X(NOT_CONSTANT, 217)             \
    X(CONSTANT_CYCLE, 218)           \
    X(BAD_MAIN, 219)                 \
    X(LET_WITHOUT_VALUE, 220)        \
    X(VAR_WITHOUT_TYPE, 221)         \
    X(BAD_INSTANCE, 222)             \
    X(VOID_VALUE, 224)               \
    X(UNUSED_EXPRESSION, 225)        \
    X(MISPLACED_VOID, 226)           \
    X(RECURSIVE_TYPE, 227)           \
    X(DUPLICATE_MEMBER, 228)         \
    X(MISSING_FIELD, 229)            \
    X(UNKNOWN_FIELD, 230)            \
    X(DUPLICATE_FIELD, 231)          \
    X(MISPLACED_THIS, 232)           \
    X(RECEIVER_MISMATCH, 233)        \
    X(NO_MEMBERS, 234)               \
    X(BRANCH_WITHOUT_VALUE, 235)     \
    X(UNTYPED_CLOSURE, 236)          \
    X(WRITE_WHILE_BORROWED, 240)     \
    X(BORROW_CONFLICT, 241)          \
    X(READ_WHILE_BORROWED, 242)      \
    X(ENDS_WHILE_BORROWED, 243)      \
    X(RETURNS_LOCAL, 244)            \
    X(RETURN_SOURCE, 245)            \
    X(MISPLACED_REFERENCE, 246)      \
    X(NOT_A_PLACE, 247)              \
    X(IMMUTABLE_BORROW, 248)         \
    X(MUT_MARKER, 249)               \
    X(USE_AFTER_MOVE, 250)           \
    X(MOVE_THROUGH_REFERENCE, 251)   \
    X(MOVE_OUT_OF_DROP, 252)         \
    X(MOVE_OUT_OF_USING, 253)        \
    X(EXIT_FROM_DEFER, 254)          \
    X(NOT_EXHAUSTIVE, 256)           \
    X(UNREACHABLE_ARM, 257)          \
    X(BAD_ARRAY, 259)                \
    X(NEEDS_EXPECTED_TYPE, 260)      \
    X(CANNOT_PROPAGATE, 261)         \
    X(NOT_FALLIBLE, 262)             \
    X(NOT_AN_ALLOCATOR, 263)         \
    X(UNFIT_FOR_REGION, 264)         \
    X(CANNOT_INFER, 265)             \
    X(INSTANTIATION_LIMIT, 266)      \
    X(BAD_IMPL, 267)                 \
    X(UNMET_BOUND, 268)              \
    X(SCOPED_FIELD, 270)             \
    X(STORE_WITHOUT_FLOW, 272)       \
    X(BAD_REGION, 273)               \
    X(SCOPED_ARGUMENT, 274)          \
    X(NEEDS_UNSAFE, 280)             \
    X(BAD_POINTEE, 281)              \
    X(BAD_POINTER_OPERATION, 282)    \
    X(MISSING_SAFETY, 283)           \
    X(BAD_ATTRIBUTE, 290)            \
    X(NOT_FFI_SAFE, 291)             \
    X(BAD_C_NAME, 292)               \
    X(HOSTED_ONLY, 293)              \
    X(C_STATE, 294)                  \
    X(FORBIDDEN_EFFECT, 295)         \
    X(PRIVATE, 296)                  \
    X(FLOAT_DISABLED, 297)           \
    X(NOT_A_FUNCTION_VALUE, 298)     \
    X(FUNCTION_CONVERSION, 299)      \
    X(NO_MAIN, 300)                  \
    X(UNKNOWN_PACKAGE, 310)          \
    X(NOT_PUBLIC, 312)               \
    X(MISPLACED_DYN, 330)            \
    X(NOT_DYN_COMPATIBLE, 331)       \
    X(SCOPED_CAPTURE, 332)           \
    X(MISPLACED_MOVE_CLOSURE, 333)   \
    X(NOT_THREAD_SAFE, 334)          \
    X(BAD_EFFECTS_OF, 336)           \
    X(BAD_STATIC, 337)               \
    X(BAD_INITIALISER, 338)          \
    X(BAD_OFFSET_OF, 339)            \
    X(MISPLACED_CALLER_ADDRESS, 340) \
    X(BAD_UNION_MEMBER, 346)         \
    X(BAD_VARIADIC_ARGUMENT, 347)    \
    X(BAD_TEST, 348)                 \
    X(UNCONFIGURED_USE, 350)         \
    X(SCOPED_CELL, 351)              \
    X(BAD_CONST_PARAMETER, 352)      \
    X(LENGTH_NOT_CONSTANT, 353)      \
    X(WRONG_ARGUMENT_KIND, 354)      \
    X(GUARD_CHANGES_SCRUTINEE, 355)  \
    X(ALTERNATIVES_DIFFER, 356)      \
    X(EMPTY_RANGE, 357)              \
    X(BAD_CONSTANT_PATTERN, 358)     \
    X(MISPLACED_BINDING, 359)        \
    X(IMPURE_DEBUG_ASSERT, 360)      \
    X(UNINTERPOLATED_NAME, 400)      \
    X(UNUSED_RESULT, 402)            \
    X(COPY_CHANGED_IN_CLOSURE, 403)  \
    X(IRREFUTABLE_TEST, 404)         \
    X(ITERATOR_COPIED, 407)          \
    X(MAY_PANIC, 900)                \
    X(UNSAFE_FORBIDDEN, 901)         \
    X(LIMIT, 902)                    \
    X(BAD_MODULE_ENTRY, 903)         \
    X(DIRECTION_CONTROL, 904)        \
    X(LEADING_ZERO, 905)             \
    X(FIELD_NAME_TAKEN, 910)

typedef enum {
    DIAG_NONE = 0,
#define X(name, number) DIAG_##name = (number),
    DIAGNOSTIC_CODES(X)
#undef X
} DiagCode;

// What the code means, in one line.
const char *diag_summary(DiagCode code);

#endif
