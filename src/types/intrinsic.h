// The operations that the library cannot write in CeeSafe. lib/core declares each in an `extern "intrinsic"` block, so
// a use is typed and borrow-checked as an ordinary call; only lowering and the backend know what one does.
#ifndef TYPES_INTRINSIC_H
#define TYPES_INTRINSIC_H

#include <stdbool.h>

#define INTRINSICS(X)                                                                                                  \
    X(WRAPPING_ADD, "wrappingAdd")               /* <T: Integer>(T, T) -> T */                                         \
    X(WRAPPING_SUB, "wrappingSub")               /* the same */                                                        \
    X(WRAPPING_MUL, "wrappingMul")               /* the same */                                                        \
    X(ADD_OVERFLOWS, "addOverflows")             /* <T: Integer>(T, T) -> bool */                                      \
    X(SUB_OVERFLOWS, "subOverflows")             /* the same */                                                        \
    X(MUL_OVERFLOWS, "mulOverflows")             /* the same */                                                        \
    X(MUL_HIGH, "mulHigh64")                     /* (u64, u64) -> u64 */                                               \
    X(LEADING_ZEROS, "leadingZeros64")           /* (u64) -> u32; the argument is not 0 */                             \
    X(TRAILING_ZEROS, "trailingZeros64")         /* the same */                                                        \
    X(BYTE_SWAP, "byteSwap")                     /* <T: Integer>(T) -> T */                                            \
    X(SIZE_OF, "sizeOf")                         /* <T>() -> usize */                                                  \
    X(ALIGN_OF, "alignOf")                       /* <T>() -> usize */                                                  \
    X(OFFSET_OF, "fieldOffset")                  /* <T>(usize) -> usize; the argument is a field's index, a literal */ \
    X(ZEROED, "zeroed")                          /* <T>() -> T; all of its bytes are 0 */                              \
    X(IS_SIGNED, "isSigned")                     /* <T: Integer>() -> bool */                                          \
    X(IS_SECRET_HEAP, "isSecretHeap")            /* <A>() -> bool */                                                   \
    X(IS_HOSTED, "isHosted")                     /* () -> bool; whether that is the profile */                         \
    X(VALUE_OF, "valueOf")                       /* <V, T>() -> T; V is a const argument of the type T */              \
    X(INTERFACE_CONSTANT, "interfaceConstant")   /* <T, K>(u32) -> T; see interface_constant_for */                    \
    X(DEBUG_ASSERTIONS, "debugAssertions")       /* () -> bool; whether they are on */                                 \
    X(ELEMENT, "elementPointer")                 /* <T>(*T, usize) -> *mut T; stays inside the object */               \
    X(READ, "readPointer")                       /* <T>(*T) -> T; a move out of the memory */                          \
    X(READ_VOLATILE, "readVolatile")             /* <T: Copy>(*T) -> T */                                              \
    X(WRITE, "writePointer")                     /* <T>(*mut T, T); what was there is not destroyed */                 \
    X(WRITE_VOLATILE, "writeVolatile")           /* <T: Copy>(*mut T, T) */                                            \
    X(READ_UNALIGNED, "readUnaligned")           /* <T>(*T) -> T; in the target's byte order, little-endian */         \
    X(WRITE_UNALIGNED, "writeUnaligned")         /* <T>(*mut T, T) */                                                  \
    X(MOVE_BYTES, "moveBytes")                   /* (*mut u8, *u8, usize); memmove, and nothing for a count of 0 */    \
    X(COPY_BYTES, "copyBytes")                   /* (*mut u8, *u8, usize); memcpy */                                   \
    X(SET_BYTES, "setBytes")                     /* (*mut u8, u8, usize); memset, likewise */                          \
    X(CLEAR_PADDING, "clearPadding")             /* <T>(*mut T); zeroes its padding, and that of its parts */          \
    X(CLEAR_GAPS, "clearGaps")                   /* <T>(*mut T); zeroes only what lies between a struct's fields */    \
    X(TO_BORROW, "toBorrow")                     /* <T>(*T) -> borrow(static) T */                                     \
    X(TO_BORROW_MUT, "toBorrowMut")              /* <T>(*mut T) -> borrow mut(static) T */                             \
    X(MAKE_SLICE, "makeSlice")                   /* <T>(*T, usize) -> Slice<static, T>; null is allowed with 0 */      \
    X(MAKE_SLICE_MUT, "makeSliceMut")            /* <T>(*mut T, usize) -> SliceMut<static, T> */                       \
    X(BYTES_AS_TEXT, "bytesAsText")              /* (Slice<u8>) -> StringView; the bytes are UTF-8 */                  \
    X(TEXT_AS_BYTES, "textAsBytes")              /* (StringView) -> Slice<u8> */                                       \
    X(IS_CONFIGURED, "isConfigured")             /* (StringView) -> bool; a literal that names a condition */          \
    X(LITERAL_OR, "literalOr")                   /* (*CChar, *CChar) -> *CChar; see backend/literal_pool.c */          \
    X(CALL_SITE, "callSite")                     /* () -> u32; the number that a panic here would report */            \
    X(RETURN_ADDRESS, "returnAddress")           /* () -> usize; only in an export */                                  \
    X(CHECK_INDEX, "checkIndex")                 /* (index: usize, length: usize); lowered to NIR_CHECK */             \
    X(CHECK_RANGE, "checkRange")                 /* (low: usize, high: usize, length: usize); likewise */              \
    X(CHECK_LENGTHS, "checkLengths")             /* (usize, usize); likewise */                                        \
    X(FLOAT_RANGE, "failFloatRange")             /* () -> never; lowered to NIR_PANIC */                               \
    X(STUCK_TASKS, "failStuckTasks")             /* () -> never; likewise */                                           \
    X(FULL_FRAME_STACK, "failFrameStack")        /* the same */                                                        \
    X(FIELDLESS_VALUE, "fieldlessValue")         /* <T>() -> T; the value of a struct without fields */                \
    X(FORGET, "forget")                          /* <T>(T); lowered to NIR_FORGET */                                   \
    X(DESTROY, "destroy")                        /* <T>(borrow mut T); lowered to NIR_DROP */                          \
    X(PLACE_IN_BOX, "placeInBox")                /* <T, A>(A, T) -> Result<Box<T, A>, AllocError>; lowered */          \
    X(UNINITIALISED_FRAME, "uninitialisedFrame") /* <F>() -> Frame<F> */                                               \
    X(START_FRAME, "startFrame")                 /* <T, F>(*mut Frame<F>, F) */                                        \
    X(RESUME_FRAME, "resumeFrame")               /* <T, F>(*mut Frame<F>) -> bool */                                   \
    X(TAKE_RESULT, "takeResult")                 /* <T, F>(*mut Frame<F>) -> T */                                      \
    X(SUSPEND, "suspend")                        /* (); lowered to NIR_SUSPEND */                                      \
    X(PANIC, "panicWith")                        /* (StringView) -> never */

// Those that are one call in C, of a builtin or of a helper in rt.h: name, text, C name, whether it has an effect.
#define DIRECT_INTRINSICS(X)                                                          \
    X(ATOMIC_LOAD, "atomicLoad", "CEE_ATOMIC_LOAD", true)                             \
    X(ATOMIC_STORE, "atomicStore", "CEE_ATOMIC_STORE", true)                          \
    X(ATOMIC_SWAP, "atomicSwap", "CEE_ATOMIC_SWAP", true)                             \
    X(ATOMIC_ADD, "atomicFetchAdd", "CEE_ATOMIC_ADD", true)                           \
    X(ATOMIC_SUB, "atomicFetchSub", "CEE_ATOMIC_SUB", true)                           \
    X(ATOMIC_OR, "atomicFetchOr", "CEE_ATOMIC_OR", true)                              \
    X(ATOMIC_AND, "atomicFetchAnd", "CEE_ATOMIC_AND", true)                           \
    X(ATOMIC_COMPARE_EXCHANGE, "atomicCompareExchange", "CEE_COMPARE_EXCHANGE", true) \
    X(COMPILER_FENCE, "compilerFence", "__atomic_signal_fence", true)                 \
    X(THREAD_FENCE, "threadFence", "__atomic_thread_fence", true)                     \
    X(DEVICE_FENCE, "deviceFence", "cee_device_fence", true)                          \
    X(MASK_INTERRUPTS, "maskInterrupts", "cee_mask_interrupts", true)                 \
    X(UNMASK_INTERRUPTS, "unmaskInterrupts", "cee_unmask_interrupts", true)           \
    X(AWAIT_INTERRUPT, "awaitInterrupt", "cee_await_interrupt", true)                 \
    X(EXPOSE, "exposeMemory", "cee_expose_memory", true)                              \
    X(SPIN_HINT, "spinHint", "cee_spin_hint", true)                                   \
    X(COPY_FORWARD, "copyForward", "cee_copy_forward", true)                          \
    X(COMMON_PREFIX, "commonPrefix", "cee_common_prefix", true)                       \
    X(LANES_EQUAL, "lanesEqual", "cee_lanes_equal", true)                             \
    X(LANES_AT_LEAST, "lanesAtLeast", "cee_lanes_at_least", true)                     \
    X(EXCHANGE_IF, "exchangeIf", "cee_exchange_if", true)                             \
    X(PREFETCH, "prefetch", "__builtin_prefetch", true)                               \
    X(OPAQUE, "opaque", "cee_opaque", false)                                          \
    X(BLOCK_LENGTH, "blockLength", "cee_block_length", false)                         \
    X(IS_FOR_SPEED, "isForSpeed", "cee_for_speed", false)                             \
    X(IS_X86_64, "isX86_64", "cee_is_x86_64", false)                                  \
    X(IS_AARCH64, "isAArch64", "cee_is_aarch64", false)                               \
    X(SQUARE_ROOT, "squareRoot", "cee_square_root", false)                            \
    X(F32_BITS, "bitsOfF32", "cee_f32_bits", false)                                   \
    X(F64_BITS, "bitsOfF64", "cee_f64_bits", false)                                   \
    X(F32_FROM_BITS, "f32OfBits", "cee_f32_from_bits", false)                         \
    X(F64_FROM_BITS, "f64OfBits", "cee_f64_from_bits", false)                         \
    X(FLOAT_TO_SIGNED, "floatToSigned", "cee_i64_of_f64", false)                      \
    X(FLOAT_TO_UNSIGNED, "floatToUnsigned", "cee_u64_of_f64", false)

typedef enum {
    INTRINSIC_NONE,
#define X(name, ...) INTRINSIC_##name,
    INTRINSICS(X) DIRECT_INTRINSICS(X)
#undef X
} Intrinsic;

typedef enum {
    TRAIT_MAY_WRITE =
        1 << 0, // Memory may differ after it: it writes, gives the means to, or lets others' writes be seen.
    TRAIT_OBSERVABLE = 1 << 1,     // A device or another thread may notice when it runs.
    TRAIT_CHANGES_ATOMIC = 1 << 2, // It writes through a shared reference to an atomic.
    TRAIT_ON_POINTEE = 1 << 3,  // It reads or writes the one value that its first argument points to, not atomically.
    TRAIT_ASKS_LAYOUT = 1 << 4, // It gives a size, an alignment or an offset.
    TRAIT_USES_FLOATS = 1 << 5, // Its C needs the floating-point part of rt.h.
} IntrinsicTrait;

bool intrinsic_has(Intrinsic intrinsic, IntrinsicTrait trait);

#endif
