// Interned types: two types are equal exactly when their ids are. Regions are erased (§25.6).
//
// `Slice<T>` is a reference to the unsized `[T]` and `StringView` a shared reference to the unsized `str`, so every
// rule for references covers views. `T?` and `Result<T, E>` are library enums. `void` is a type with one value and no
// storage, which is what lets `Result<void, E>` be an ordinary instance.
#ifndef TYPES_TYPE_H
#define TYPES_TYPE_H

#include "support/buffer.h"
#include "support/interner.h"
#include "support/vec.h"
#include "types/effects.h"
#include "types/ids.h"

typedef enum {
    TYPE_ERROR, // Already reported; fits everywhere.
    TYPE_NEVER,
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INT,
    TYPE_C_CHAR,
    TYPE_FLOAT,
    TYPE_ADT,
    TYPE_ARRAY,
    TYPE_SLICE, // Unsized: only behind a reference.
    TYPE_STR,   // Unsized: only behind a shared reference.
    TYPE_REFERENCE,
    TYPE_POINTER,
    TYPE_FUNCTION,
    TYPE_DYN,   // Only behind a reference or in a box: see dyn.h.
    TYPE_VALUE, // The argument of a const parameter (§20.5): `length`, held as integer.h says, of the type `inner`.
    TYPE_GENERIC,
} TypeKind;

// A closure type, `borrow fn(…)`, is a reference to the closure form, which stands for an environment of unknown shape.
// That reference is neither thin nor a view, and nothing is ever read through it but by a call.
typedef enum { FORM_PLAIN, FORM_C, FORM_CLOSURE } FunctionForm;

// Name, spelling, bits, signed. A width of 0 is that of the target's pointers.
#define INTEGER_TYPES(X)       \
    X(I8, "i8", 8, true)       \
    X(I16, "i16", 16, true)    \
    X(I32, "i32", 32, true)    \
    X(I64, "i64", 64, true)    \
    X(ISIZE, "isize", 0, true) \
    X(U8, "u8", 8, false)      \
    X(U16, "u16", 16, false)   \
    X(U32, "u32", 32, false)   \
    X(U64, "u64", 64, false)   \
    X(USIZE, "usize", 0, false)

// The types that every Program starts with.
enum {
    BUILTIN_ERROR = 1,
    BUILTIN_NEVER,
    BUILTIN_VOID,
    BUILTIN_BOOL,
    BUILTIN_C_CHAR,
    BUILTIN_F32,
    BUILTIN_F64,
#define X(name, text, bits, is_signed) BUILTIN_##name,
    INTEGER_TYPES(X)
#undef X
        BUILTIN_C_LONG,
    BUILTIN_C_ULONG,
    BUILTIN_C_LONG_LONG,
    BUILTIN_C_ULONG_LONG,
    BUILTIN_STR,
    BUILTIN_STRING_VIEW,
    BUILTIN_TYPE_END,
};

#define TY(name) ((TypeId){BUILTIN_##name})
#define NO_TYPE ((TypeId){0})

typedef LIST(const TypeId) TypeList;

typedef struct {
    uint64_t size;
    uint32_t align;
} Layout;

typedef enum {
    PROPERTY_MOVES = 1 << 0,
    PROPERTY_NEEDS_DROP = 1 << 1,
    PROPERTY_SCOPED = 1 << 2,
    PROPERTY_MAY_HOLD_LOANS = 1 << 3,
    PROPERTY_HOLDS_C_STATE = 1 << 8,
    PROPERTY_NAMES_C_STATE = 1 << 9,
    PROPERTY_MISPLACES_DYN = 1 << 16,
} TypeProperty;

typedef struct TypeFacts TypeFacts; // What has been worked out about a type so far.

typedef struct {
    TypeKind kind;
    bool is_mutable;     // Reference, pointer, `dyn mut fn`.
    bool is_signed;      // Integer.
    uint8_t bits;        // Integer, float.
    bool is_word;        // An integer that is as wide as a pointer, on any target.
    bool has_generic;    // A type parameter occurs in it.
    bool has_error;      // TYPE_ERROR occurs in it.
    unsigned properties; // Of TypeProperty. Valid once declarations are checked.
    TypeId inner;        // The referent, pointee, element or result; `u8` for `str`; the signature of a `dyn fn`.
    AdtId adt;
    InterfaceId interface; // Of a `dyn I`.
    unsigned markers;      // Of a `dyn`: MARKER_SEND and MARKER_SHARE.
    TypeListId arguments;  // Of an ADT or an interface, or a function's parameters.
    FunctionForm form;     // Of a function.
    Effects effects;       // Of a function: the most that a call may have (§36.3).
    GenericId generic;
    Symbol name, c_spelling; // Of an integer type of C's: see type_c_integer.
    uint64_t length;         // Of an array. While that is a const parameter, it is 0 and `arguments` has the parameter.
    uint32_t weight; // The types and members it is made of (§20.4), saturating. Valid once declarations are checked.
    uint32_t depth;  // How deeply its spelling nests: 1 for a type that names no other.
    TypeFacts *facts;
} Type;

enum { TYPE_MAX_WEIGHT = 1 << 20 }; // Of an instance of a generic ADT (§20.4).

// Whether the type is an instance whose weight exceeds TYPE_MAX_WEIGHT, or an ADT that contains itself by way of an
// associated type.
bool type_is_too_heavy(const Program *program, TypeId type);

// Making types.

TypeId type_reference(Program *program, TypeId referent, bool is_mutable);
TypeId type_pointer(Program *program, TypeId pointee, bool is_mutable);
TypeId type_array(Program *program, TypeId element, uint64_t length);
TypeId type_array_of(Program *program, TypeId element, TypeId length); // A TYPE_VALUE or a const parameter.
TypeId type_value(Program *program, TypeId type, uint64_t value);
TypeId type_slice(Program *program, TypeId element, bool is_mutable); // The view: `Slice<T>` or `SliceMut<T>`.
TypeId type_adt(Program *program, AdtId adt, TypeListId arguments);
TypeId type_function(Program *program, FunctionForm form, Effects effects, TypeListId parameters, TypeId result);

// The bits of an integer or a float where it is widest. Whether a conversion is accepted goes by this, and so does not
// depend on the target (§7).
static inline unsigned type_widest_bits(const Type *type) {
    return type->is_word ? 64 : type->bits;
}

// A new integer type like `integer`, and distinct from it: `CLong` and its kin, or an imported enum (§28.3).
TypeId type_c_integer(Program *program, TypeId integer, Symbol name, Symbol c_spelling);
TypeId type_generic(Program *program, GenericId generic);
TypeId type_optional(Program *program, TypeId payload);
TypeId type_result(Program *program, TypeId success, TypeId failure);

// What a closure points to (§36.2): a struct of its code, a TYPE_FUNCTION of the closure form, and then its captures.
TypeId type_environment(Program *program, const TypeId *fields, uint32_t count);

TypeListId type_list_intern(Program *program, const TypeId *types, uint32_t count);
TypeList type_list(const Program *program, TypeListId list);

// Replaces each type parameter by the argument at its Generic.position.
TypeId type_substitute(Program *program, TypeId type, TypeListId arguments);
TypeListId type_list_substitute(Program *program, TypeListId list, TypeListId arguments);

// Makes `pattern` equal `actual` by binding the pattern's type parameters, in `bindings` by Generic.position; an entry
// that is present already must agree. Parameters in `actual` are opaque. A failure may leave some entries bound.
bool type_match(Program *program, TypeId pattern, TypeId actual, TypeId *bindings);

// Shapes; program.h has the commonest. A type parameter with one of the library's integer bounds counts as such an
// integer.

bool type_is_signed(const Program *program, TypeId type);
bool type_is_unsigned(const Program *program, TypeId type);
bool type_is_open_array(const Program *program, TypeId type); // Its length is a const parameter.
bool type_is_c_function(const Program *program, TypeId type);
bool type_is_environment(const Program *program, TypeId type);
bool type_is_struct(const Program *program, TypeId type);
bool type_is_enum(const Program *program, TypeId type);
bool type_is_fieldless_enum(const Program *program, TypeId type);
bool type_is_result(const Program *program, TypeId type);
TypeId type_argument(const Program *program, TypeId adt_type, uint32_t position);

TypeId type_contents(const Program *program, TypeId owner); // What the owner keeps behind its pointer.
TypeId type_allocator(const Program *program, TypeId type); // Of a box or a collection; absent for any other.
bool type_is_allocator(Program *program, TypeId type);      // A type parameter needs only the bound.

// The TYPE_FUNCTION by which a value of this type is called, or null.
const Type *type_signature(const Program *program, TypeId type);

// The field or payload types of one variant of an ADT instance. A struct has the single variant 0.
TypeList type_fields(Program *program, TypeId adt_type, uint32_t variant);

// Properties; program.h has the commonest. A type parameter has the worst that its bounds allow.

// Those of ownership and loans, worked out afresh. They are provisional until the program is complete.
unsigned type_derive_properties(Program *program, const Type *type);

// §32.3: it is a `@context(atomic)` struct or owns one: by value, or in a box, a collection or the like.
bool type_owns_guard(Program *program, TypeId type);
bool type_owns_masking_guard(Program *program, TypeId type); // The same for `@context(masked)` alone.
bool type_owns_must_drop(Program *program, TypeId type);     // The same for `@mustDrop`.

// Such a type occurs in its spelling, perhaps behind a pointer.
bool type_names_c_state(Program *program, TypeId type);

// Layout (§12, §15.1, §22.1). It is a partial function: false for a type that is generic, unsized or in error, that
// holds C state, that is open (frames.h), or that is beyond TYPE_MAX_BYTES or TYPE_MAX_WEIGHT. `void` has size 0; a
// struct without fields has one byte, as C needs.

enum { TYPE_MAX_BYTES = INT32_MAX }; // Within the `isize` of every target.

bool type_layout(Program *program, TypeId type, Layout *layout);

// The same, with one byte for each imported type: good for limits and for choosing how to write C, and for no more.
bool type_least_layout(Program *program, TypeId type, Layout *layout);

// Whether its size is not 0, even if only C knows it. A struct of C's may be empty unless a member is declared.
bool type_surely_has_bytes(Program *program, TypeId type);

// From the start of the whole value, which must have a layout.
uint64_t type_field_offset(Program *program, TypeId adt_type, uint32_t variant, uint32_t field);

// The integer type of an enum's tag, whose value is the variant's index.
TypeId type_tag(const Program *program, TypeId enum_type);

// An atomic integer or a `Volatile` of a scalar is that scalar in C, and may be a field that C sees (§28.5). This gives
// the scalar, and NO_TYPE for any other type.
TypeId type_wrapped_scalar(const Program *program, TypeId type);

// An atomic is aligned to its size even where its integer is not, as `AtomicU64` on x86.
bool type_is_overaligned_atomic(const Program *program, TypeId type);

// An optional thin reference or box is just the pointer, with null for `null`.
bool type_has_niche(const Program *program, TypeId type);

// As the source would write it. Very large types are cut short with "…".
void type_print(Buffer *out, const Program *program, TypeId type);
const char *type_name(const Program *program, TypeId type);

#endif
