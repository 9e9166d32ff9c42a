// Everything declared in a program and its libraries, resolved: what `check` produces besides function bodies, and
// what every later stage consults. Records are allocated one by one, so a pointer to one stays valid.
#ifndef TYPES_PROGRAM_H
#define TYPES_PROGRAM_H

#include "diagnostics/catalogue.h"
#include "support/map.h"
#include "syntax/ast.h"
#include "types/conditions.h"
#include "types/intrinsic.h"
#include "types/target.h"
#include "types/target_index.h"
#include "types/type.h"

typedef enum { PROFILE_HOSTED, PROFILE_FREESTANDING } Profile;

// What all named declarations have.
typedef struct {
    Symbol name;
    Span span; // Of the name.
    FileId file;
    Visibility visibility;
    AstItemId syntax;
    bool is_asserted_on_use; // It is in an `@assertOnUse` block (§31.3).
    Symbol doc;
} Declaration;

// Generics.

// Bounds that the compiler decides. Those of integers are the library's own. Each implies those it refines.
typedef enum {
    MARKER_COPY = 1 << 0,
    MARKER_INTEGER = 1 << 1,     // `Integer`: arithmetic, comparisons, `truncate`, and literals up to 127.
    MARKER_SIGNED = 1 << 2,      // `SignedInteger`: also negation.
    MARKER_UNSIGNED = 1 << 3,    // `UnsignedInteger`: also bit operators and shifts.
    MARKER_FIXED_WIDTH = 1 << 4, // `FixedInteger`: not `usize` or `isize`, and never inferred from a bare literal.
    MARKER_SEND = 1 << 5,
    MARKER_SHARE = 1 << 6,
    MARKER_INERT = 1 << 7, // `Inert`: needs no drop and is not scoped, so a region may hold it (§19.2).
    MARKER_PLAIN = 1 << 8, // `Plain`: any bytes are a value of it, so it may come from a process or a device (§21.2).
} Marker;

// An interface with its arguments, `Self` not among them.
typedef struct {
    InterfaceId interface;
    TypeListId arguments;
} Bound;
typedef VEC(Bound) Bounds;

typedef struct {
    Symbol name;
    Span span;
    uint32_t position; // In the argument list of whatever it is a parameter of.
    TypeId type;
    unsigned markers;  // Of Marker, implied ones included.
    Bounds bounds;     // Supertraits included.
    uint32_t uses;     // For an ADT's parameter, how often a value of the ADT holds one by value, saturating.
    bool has_error;    // A bound is wrong or not built.
    TypeId value_type; // Of a const parameter (§20.5).

    // An opaque associated type, `base.name` (associated.h), is a parameter too, at its root's position.
    TypeId base;
    Bound provider;
    uint32_t associated; // In Interface.associated_types.
    bool has_declared_bounds;
} Generic;
typedef LIST(GenericId) GenericList;

// Structs and enums.

typedef struct {
    Symbol name; // Absent for a payload.
    Span span;
    TypeId type; // In terms of the ADT's parameters; type_fields substitutes.
    Visibility visibility;
    bool is_used;             // Of an imported type: the program names it somewhere.
    Symbol c_name;            // The member's name, in an imported type.
    uint32_t overlay;         // Not 0 in a C union or a frame: fields with one number may share storage (§31.2).
    BuildCondition condition; // Of a member that only some builds have (§28.4).
    uint8_t bits;             // The width of a bit-field, or 0 (§31.1).
    bool is_flexible;         // A flexible array member. `type` is that of its elements.
} Field;
typedef LIST(Field) FieldList;

// A field's place in a task's frame: see frames.h.
typedef struct {
    uint32_t field;
    bool starts_slot, starts_alternative;
} FrameMember;
typedef LIST(FrameMember) FrameMembers;

typedef struct {
    Symbol name;
    Span span;
    FieldList fields;
    bool is_from;     // `@from`
    uint64_t c_value; // What C knows it as, in a `@repr` enum. It is held as integer.h says.
} Variant;

// A name that stands for a type.
typedef struct {
    Symbol name;
    TypeId type;
} TypeAlias;

typedef enum {
    ADT_STRUCT,
    ADT_ENUM,
    ADT_IMPORTED,    // A struct or union that a C header defines, of which only some members are declared (§31).
    ADT_ENVIRONMENT, // The references that a closure captures: see type_environment.
    ADT_CLOSURE,     // The values that a `move` closure captures: see type_owning_closure.
} AdtKind;

// What attributes say about its values. A program may write the first four, and the library all (spec/library.md).
typedef struct {
    bool is_noncopy;
    bool is_guard;            // `@context(atomic)` or `@context(masked)`
    bool is_masking;          // `@context(masked)`
    bool is_thread_safe;      // Send and Share, whatever its fields.
    bool must_drop;           // It cannot be leaked.
    bool is_interior_mutable; // Never Share.
    bool is_cell;             // See type_is_cell.
    bool is_appender;         // It keeps the error of a step until `done` is called.
    bool is_collection;       // Its functions take its type arguments from the expected type.
    bool has_allocator;       // `@collection(A)`: the last parameter is an allocator, by default the system heap.
} AdtMarks;

// The methods that the compiler calls by itself. Each may be absent.
typedef struct {
    FunctionId drop;   // The drop block: generic over the ADT's parameters, with one parameter, `borrow mut this`.
    FunctionId placed; // `@placed`
    FunctionId into;   // `@into`
} AdtMethods;

typedef enum {
    STRUCT_ORDINARY,
    STRUCT_REPR_C,      // `@repr(C)`
    STRUCT_TRANSPARENT, // The library's `@transparent`: see type_wrapped_scalar.
} StructLayout;

// How it appears in C.
typedef struct {
    StructLayout layout;
    TypeId tag_type; // The integer type of a `@repr` enum.
    Symbol spelling; // Of an imported type: `struct name`, `union name` or its `@ctype`.
    uint32_t align;  // `@align`, or 0.
    bool is_packed;  // `@repr(C, packed)`
    bool has_values; // Some variant's `c_value` is not its index, which is what a value of the enum holds.
} AdtInC;

// What every instance holds by value, whatever its type arguments: see adt_absorb_field.
typedef struct {
    bool move, drop, c_state; // Some field is not Copy; needs drop; is C state.
    uint32_t weight;          // The number of its parts, nested ones included, saturating.
    VEC(TypeId) projections;  // Associated types.
} AdtSummary;

typedef struct {
    FunctionId function;
    bool runs_once; // It takes its captures by value.
} MoveClosure;

// An algebraic data type: an enum, or a struct, which has exactly one variant.
typedef struct {
    Declaration declaration;
    AdtKind kind;
    GenericList generics;
    uint32_t region_count;
    TypeId type; // With its own parameters as arguments.
    LIST(Variant) variants;
    bool has_payloads; // Some variant of the enum has one.

    AdtMarks marks;
    AdtMethods methods;
    AdtInC c;
    AdtSummary holds;
    MoveClosure captured_by;     // Of an ADT_CLOSURE.
    FrameMembers frame_members;  // Of a task's frame, once it is arranged.
    TypeAlias template_argument; // From the library's `@expands`. The declaration then has the syntax of the template.
} Adt;

// The variants of the two library enums that the compiler builds and takes apart.
enum { VARIANT_NULL = 0, VARIANT_SOME = 1, VARIANT_OK = 0, VARIANT_ERR = 1 };

// Functions.

typedef enum {
    FUNCTION_DEFINED,  // Has a CeeSafe body. An interface's default method is one too.
    FUNCTION_REQUIRED, // An interface method without a default.
    FUNCTION_EXTERN,
    FUNCTION_INTRINSIC,
} FunctionKind;

typedef struct {
    Symbol name;
    Span span;
    TypeId type;
    bool is_counted_by_caller; // `@effectsOf` names it (§32.5).
    bool is_lvalue;            // `@lvalue` names it: a macro is given what the pointer points to.
} Parameter;

enum { FLOW_TO_RESULT = -1 };

// Where a call may put the loans of one argument (§25.6).
typedef struct {
    uint32_t from;   // A parameter.
    int32_t to;      // FLOW_TO_RESULT, or a parameter through which the callee may store.
    bool is_deep;    // Only what the argument's referent holds, not the loan of the referent itself.
    bool is_layered; // The result is a reference whose referent holds only what the argument's referent holds.
} Flow;

typedef enum {
    ROLE_ORDINARY,
    ROLE_DROP_BLOCK, // A struct's drop block.
    ROLE_TEST,       // `@test`
} FunctionRole;

typedef enum {
    CALLED_AT_RUN_TIME,
    CALLED_AT_ANY_TIME,     // `@constant`: a static's initialiser may call it too.
    CALLED_AT_COMPILE_TIME, // `@constant`, and a C macro or with C state in its result: nothing else may (§39.4).
} CallTime;

// How C may call a function that is written in CeeSafe.
typedef enum {
    C_ENTRY_NONE,
    C_ENTRY_CALLBACK, // `@callback`: through its address alone (§34.1).
    C_ENTRY_EXPORT,   // `@export`: by its symbol too.
} CEntry;

// `@hook`: a function of rt.h that the program defines in place of its environment.
typedef enum { HOOK_NONE, HOOK_PANIC, HOOK_NOW, HOOK_IDLE, HOOK_WAKE, HOOK_SLOT, HOOK_COUNT } Hook;

typedef struct {
    CEntry entry;
    Symbol name;              // The symbol of an extern function or an export.
    BuildCondition condition; // The builds that have the symbol. An export has no other condition.
    bool reads_caller;        // Its body calls `callerAddress()` (§28.4).
    bool is_macro;            // `@cmacro`: it has no prototype and no address.
    bool is_interrupt;        // `@interrupt`: the processor enters it.
    Hook hook;                // A hook is an export that has no address, and that rt.h declares.
} FunctionInC;

// What its attributes promise (§32). What a body really does is inferred, in instances/effects.
typedef struct {
    bool has_list; // `@effects`: what C code does, or the most that a body may do.
    Effects list;
    EffectContext context;
    const AstAttribute *of_parameters; // `@effectsOf`, or `@cmacro`, which implies it of each closure.
    bool no_panic;
} DeclaredEffects;

// A closure literal is a function too, with the type parameters of the declared function that it is written in.
typedef struct {
    FunctionId enclosing;   // That declared function. Absent in any function that is not a closure.
    uint32_t capture_count; // This many of its last parameters refer to what it captures.
    bool owns_captures;     // A `move` literal: its one such parameter has the captures as fields.
    // In a task that is made of a call: the function that it calls with its captures, and the type arguments for that.
    FunctionId called;
    TypeListId called_with;
} ClosureInfo;

// The attributes that only the library may write (spec/library.md).
typedef struct {
    bool is_property, refuses_call;
    bool is_forwarded;
    bool takes_call;      // Its task is written as a call, and not as a literal.
    bool takes_template;  // Its first `StringView` is a template for the parameters after that.
    bool crosses_threads; // Its closure or task may run on another thread.
    bool outlives_caller; // Its task may still run when it has returned.
    bool is_primitive;    // No program may call it.
    const AstAttribute *called_as;
    DiagCode unmet_code;
    Symbol otherwise; // The interface whose method of this name takes other kinds of text.
    Symbol runtime;   // From its `extern` block: the folder of runtime/ that defines it.
} LibraryMarks;

typedef struct {
    Declaration declaration;
    FunctionKind kind;
    Intrinsic intrinsic; // Of a FUNCTION_INTRINSIC.
    FunctionRole role;

    // Where it is written. Each is absent in a top-level function.
    ImplId impl;           // The block or type body.
    InterfaceId interface; // The interface that declares it.
    FunctionId implements; // In `impl I for T`, the interface's method.

    // Its signature.
    GenericList generics; // Those of its impl or interface, then its own.
    uint32_t inherited_generic_count;
    AstReceiver receiver;
    LIST(Parameter) parameters; // The receiver first.
    TypeId result;
    VEC(Flow) flows;
    bool is_unsafe, is_async, is_variadic;
    bool is_out_of_line; // `@outOfLine`
    bool has_error; // The signature is wrong or not built, so neither its body nor calls of it are checked further.

    // When it may be called.
    CallTime call_time;
    BuildCondition condition; // Only in builds where this holds, which its body assumes (§28.4).
    FunctionId stand_in;      // Runs in place of its body where the stand-in's condition holds.

    FunctionInC c;
    DeclaredEffects effects;
    ClosureInfo closure;
    LibraryMarks library;
    VEC(Span) debug_assertions; // The arguments of each `debugAssert` in its body, once that is checked.
} Function;
typedef VEC(FunctionId) FunctionIds;

typedef struct {
    Declaration declaration;
    GenericList generics; // `Self`, bounded by the interface, then the written parameters.
    FunctionIds methods;
    VEC(Declaration) associated_types;
    LIST(TypeId) own_projections; // `Self.Name` for each of those. Absent until it has its bounds.
    VEC(ConstantId) constants;
    VEC(ImplId) impls;
} Interface;

static inline bool function_is_capture(const Function *function, uint32_t parameter) {
    return parameter + function->closure.capture_count >= function->parameters.count;
}

// A block of members for the types that match `target`. A struct's body is one, sharing the struct's parameters.
typedef struct {
    Span span;
    FileId file;
    AstItemId syntax;
    GenericList generics;
    TypeId target;
    Bound implemented; // The interface is absent in an inherent block.
    FunctionIds functions;
    VEC(ConstantId) constants;
    LIST(TypeId) definitions; // By Interface.associated_types. Absent until resolved.
    bool has_error;           // Its header is wrong or not built.
} Impl;

// Constants.

typedef enum {
    VALUE_INT,       // Also bool and CChar, held as integer.h says, and a float, as floats.h says.
    VALUE_TEXT,      // A StringView, a Slice<u8> or the start of an imported byte array. Without `text`, any `[]`.
    VALUE_AGGREGATE, // A struct's fields in declaration order, null where C zeroes one, or an array's elements.
    VALUE_REPEAT,    // An array of `integer` copies of the one element.

    // Only in a static. A pointer is one of these whatever it was cast to, or the VALUE_INT 0.
    VALUE_TABLE,        // An array: index, element, index, element, … in order of index. The rest is zero.
    VALUE_VARIANT,      // The variant `integer` of an enum, with the elements as its payloads.
    VALUE_TEXT_ADDRESS, // Of the first byte of `text`.
    VALUE_STATIC,       // The address of the static `integer`; `type` is that static's.
    VALUE_PART,         // The address of the field or element `integer` of the one element, which is an address too.
    VALUE_HERE,         // The address of what the macro that it is given to initialises.
    VALUE_MACRO,        // A call of the C constant macro `integer`, a FunctionId's, with the elements.
    VALUE_FUNCTION,     // The address at the position `integer` in Program.function_addresses.
    VALUE_LAYOUT, // What the Intrinsic `integer` gives for the one element's type and, as a field's index, its integer.
    VALUE_C_EXPRESSION, // `text`, as the whole value of a STATIC_C_VALUE.
} ValueKind;

typedef struct Value {
    ValueKind kind;
    TypeId type;
    uint64_t integer;
    Symbol text;
    LIST(const struct Value *) elements;
} Value;

typedef enum { CONSTANT_UNCHECKED, CONSTANT_CHECKING, CONSTANT_CHECKED } ConstantState;

typedef struct {
    Declaration declaration;
    ImplId impl;           // For an associated constant.
    InterfaceId interface; // For one that an interface declares. Its value, if any, is the default.
    ConstantState state;
    bool is_used; // The program names it somewhere.
    TypeId type;
    const Value *value; // Null after an error.
    Symbol c_name;      // Present when exported.
    Symbol c_value;     // The C expression that is asserted to have the value (§28.2).
} Constant;

// Statics (§39).

typedef enum {
    STATIC_INTERNAL,
    STATIC_EXPORTED,
    STATIC_IMPORTED, // C defines it.
    STATIC_C_VALUE,  // `const NAME: T;`, which holds the value of a C expression.
} StaticKind;

typedef struct {
    Declaration declaration;
    StaticKind kind;
    TypeId type;
    bool is_mutable;
    bool is_read_only;    // It is `const` in C.
    bool has_header;      // Imported in a block with a `@header`, which declares it.
    Symbol c_name;        // Present when exported or imported.
    const Value *value;   // Null when imported or a linker symbol, and after an error.
    Symbol section;       // `@section`
    Symbol linker_symbol; // `@linkerSymbol`: the STATIC_C_VALUE holds its address.
    bool is_kept;         // `@used`
    BuildCondition condition;
} Static;

// A function that a static's initialiser names.
typedef struct {
    FunctionId function;
    TypeListId arguments;
    TypeId type; // Of the address.
    Span span;
} FunctionAddress;

// A function or constant that `Type.name` or `value.name` may mean. An interface's default method is a member of each
// impl that inherits it, with `function` the interface's.
typedef struct {
    Symbol name;
    ImplId impl;
    FunctionId function;
    ConstantId constant;
    bool is_shadowed; // The type has a built-in method of this name, which a call on the type itself means (§21.1).
} Member;

// Library items that the compiler itself refers to, marked `@lang("…")` (spec/library.md).
#define LANG_TYPES(X) \
    X(cStr)           \
    X(cell)           \
    X(volatileCell)   \
    X(mmioPtr)        \
    X(thread)         \
    X(optional)       \
    X(box)            \
    X(elements)       \
    X(vector)         \
    X(string)         \
    X(stableVector)   \
    X(stableTally)    \
    X(handle)         \
    X(scratchFrame)   \
    X(fixedBuffer)    \
    X(pool)           \
    X(poolBox)        \
    X(poolSlots)      \
    X(systemHeap)     \
    X(allocError)     \
    X(result)
#define LANG_FUNCTIONS(X) \
    X(isConfigured)       \
    X(cStrAddress)        \
    X(returnAddress)      \
    X(panic)              \
    X(zeroed)             \
    X(getCell)            \
    X(arrayFrom)          \
    X(runBoth)            \
    X(spawn)              \
    X(copyForward)        \
    X(commonPrefix)       \
    X(blockLength)        \
    X(isForSpeed)         \
    X(clearPadding)       \
    X(clearGaps)          \
    X(setBytes)           \
    X(copyBytes)          \
    X(sizeOf)             \
    X(alignOf)            \
    X(offsetOf)           \
    X(truncateFloat)      \
    X(checkedTruncate)    \
    X(saturatingTruncate) \
    X(asBorrow)           \
    X(asBorrowMut)        \
    X(overBuffer)         \
    X(write)              \
    X(toBorrowMut)        \
    X(placeInBox)         \
    X(boxFromRaw)         \
    X(reserveBox)         \
    X(releaseBox)         \
    X(retireBox)          \
    X(releaseRetired)     \
    X(toBorrow)           \
    X(makeSliceMut)       \
    X(callClosure)        \
    X(valueOf)            \
    X(debugAssertions)    \
    X(interfaceConstant)  \
    X(runOnce)            \
    X(textOfString)       \
    X(textOfOptional)     \
    X(shareOptional)      \
    X(sharedPush)         \
    X(chunkOf)            \
    X(offsetInChunk)      \
    X(bytes)
#define LANG_KERNEL_FUNCTIONS(X) X(kernelPanic) X(openCache) X(closeCaches) // Absent unless the kernel has them.
// These are `@onDemand`, and so absent in most programs.
#define LANG_ASYNC_TYPES(X) X(frame) X(async) X(asyncError) X(scope) X(cellRef) X(cellRefMut)
#define LANG_ASYNC_FUNCTIONS(X) X(runTask) X(runTaskWith) X(beginScope) X(waitForScope) X(pushFrame) X(popFrame)
#define LANG_DERIVE_FUNCTIONS(X) X(derivedEqual) X(isEqualTo)
#define LANG_SECRET_TYPES(X) X(secret) X(secretHeap)
#define LANG_SECRET_FUNCTIONS(X) X(wipeValue) X(wipeElements)
#define LANG_TEXT_FUNCTIONS(X) X(textAsOsView) X(textAsByteView) X(optionalTextAsByteView)
#define LANG_FIELDS(X) X(elementView) X(vectorElements) X(tally) X(chunks) X(frameMemory) X(frameRight)

typedef struct {
    AdtId owner;
    uint32_t index;
} LangField;

typedef struct {
#define X(name) AdtId name;
    LANG_TYPES(X)
    LANG_ASYNC_TYPES(X)
    LANG_SECRET_TYPES(X)
#undef X
#define X(name) FunctionId name;
    LANG_FUNCTIONS(X)
    LANG_KERNEL_FUNCTIONS(X)
    LANG_ASYNC_FUNCTIONS(X)
    LANG_DERIVE_FUNCTIONS(X)
    LANG_SECRET_FUNCTIONS(X)
    LANG_TEXT_FUNCTIONS(X)
#undef X
#define X(name) LangField name;
    LANG_FIELDS(X)
#undef X
} LangItems;

typedef struct {
    Symbol path;
    Span span;
    BuildCondition condition;
    bool is_implied; // The library's `@implied`: a program may import from it without naming it.
} Header;

typedef struct {
    TypeId type, integer;
    Declaration declaration;
} ImportedEnum;

typedef struct TypeTable TypeTable;

struct Program {
    Arena *arena;
    Interner *interner;
    const SourceMap *sources;
    Profile profile;
    FunctionId hooks[HOOK_COUNT];
    Target target;

    VEC(const Type *) types;
    TypeTable *type_table;

    // Each by its id, in source order with the libraries first.
    VEC(Generic *) generics;
    VEC(Adt *) adts;
    VEC(Interface *) interfaces;
    VEC(Impl *) impls;
    VEC(Function *) functions;
    VEC(Constant *) constants;
    VEC(Static *) statics;
    VEC(FunctionAddress) function_addresses; // From index 0.
    VEC(Member *) members;
    TargetIndex members_by_name;
    Map parts_by_name; // An ADT and a name, to the index of that field or variant, plus one.
    TargetIndex impls_by_interface;
    bool is_complete;        // See program_complete.
    bool are_layouts_closed; // See frames.h.

    bool has_effect_lists; // Some function type is written with one.
    bool has_async;        // The program itself has an async function or closure.
    bool has_associated_types;
    bool names_debug_assert;
    bool runs_debug_assertions; // The build has them on.

    LangItems lang;
    FunctionId first_closure; // Each closure literal has a record from the start, filled in when it is checked.
    FunctionId main;
    bool has_no_panic;                // Some function is `@noPanic`.
    bool has_conditions;              // Some of it is configured (§28.4).
    VEC(const char *) embedded_paths; // Of the file of each `embed` (§10.1), from the working folder.
    VEC(ImportedEnum) imported_enums;
    VEC(Header) headers;         // The program's `@header`s, each once.
    VEC(Header) library_headers; // Each with the span of its block: it is included if something there is used.
};

void program_init(Program *program, Arena *arena, Interner *interner, const SourceMap *sources, Profile profile,
                  Target target);

// Every ADT has its fields, every parameter its bounds and every interface its impls: from now on, answers are kept.
void program_complete(Program *program);

static inline const Type *type_get(const Program *program, TypeId id) {
    return program->types.items[id.index];
}

static inline TypeKind type_kind(const Program *program, TypeId id) {
    return type_get(program, id)->kind;
}

static inline const Generic *program_generic(const Program *program, GenericId id) {
    return program->generics.items[id.index];
}

static inline const Adt *program_adt(const Program *program, AdtId id) {
    return program->adts.items[id.index];
}

static inline const Adt *type_adt_of(const Program *program, TypeId adt_type) {
    return program_adt(program, type_get(program, adt_type)->adt);
}

static inline bool type_is_instance(const Program *program, TypeId type, AdtId adt) {
    return type_kind(program, type) == TYPE_ADT && SAME(type_get(program, type)->adt, adt);
}

static inline bool type_is_marked(const Program *program, const Type *type, Marker marker) {
    return type->kind == TYPE_GENERIC && (program_generic(program, type->generic)->markers & marker);
}

static inline bool type_is_integer(const Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    return type->kind == TYPE_INT || type_is_marked(program, type, MARKER_INTEGER);
}

static inline bool type_is_float(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_FLOAT;
}

static inline bool type_is_unsized(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_SLICE || type_kind(program, type) == TYPE_STR;
}

// A reference to an unsized type.
static inline bool type_is_view(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_REFERENCE && type_is_unsized(program, type_get(program, type)->inner);
}

// `borrow fn(…)` or `borrow mut fn(…)`.
static inline bool type_is_closure(const Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    return type->kind == TYPE_REFERENCE && type_get(program, type->inner)->form == FORM_CLOSURE;
}

// Any reference but a view or a closure.
static inline bool type_is_thin_reference(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_REFERENCE && !type_is_view(program, type) &&
           !type_is_closure(program, type);
}

// A struct or union of C's (§31).
static inline bool type_is_imported(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_ADT && type_adt_of(program, type)->kind == ADT_IMPORTED;
}

static inline bool type_is_optional(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_ADT && SAME(type_get(program, type)->adt, program->lang.optional);
}

// §33.1: it is an imported type or has one in it by value, so only C knows its layout and a value of it never moves.
static inline bool type_holds_c_state(Program *program, TypeId type) {
    if (program->are_layouts_closed) // What a task's frame holds is found with its layout.
        type_least_layout(program, type, &(Layout){0});
    return (type_get(program, type)->properties & PROPERTY_HOLDS_C_STATE) != 0;
}

static inline bool type_is_box(const Program *program, TypeId type) {
    return type_is_instance(program, type, program->lang.box);
}

static inline unsigned type_properties(Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    return program->is_complete ? type->properties : type_derive_properties(program, type);
}

// §14.1
static inline bool type_is_copy(Program *program, TypeId type) {
    return !(type_properties(program, type) & PROPERTY_MOVES);
}

static inline bool type_needs_drop(Program *program, TypeId type) {
    return (type_properties(program, type) & PROPERTY_NEEDS_DROP) != 0;
}

// §25.3: it certainly may hold loans.
static inline bool type_is_scoped(Program *program, TypeId type) {
    return (type_properties(program, type) & PROPERTY_SCOPED) != 0;
}

// §25.7 rule 5: it is scoped, or so in some instance.
static inline bool type_may_hold_loans(Program *program, TypeId type) {
    return (type_properties(program, type) & PROPERTY_MAY_HOLD_LOANS) != 0;
}

// Whether it has fields that the compiler selects, and a program never names.
static inline bool type_has_hidden_parts(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_ADT && (type_adt_of(program, type)->marks.is_collection ||
                                                    type_is_instance(program, type, program->lang.elements) ||
                                                    type_is_instance(program, type, program->lang.scratchFrame));
}

static inline const Interface *program_interface(const Program *program, InterfaceId id) {
    return program->interfaces.items[id.index];
}

static inline const Impl *program_impl(const Program *program, ImplId id) {
    return program->impls.items[id.index];
}

static inline const Function *program_function(const Program *program, FunctionId id) {
    return program->functions.items[id.index];
}

static inline const Constant *program_constant(const Program *program, ConstantId id) {
    return program->constants.items[id.index];
}

static inline const Static *program_static(const Program *program, StaticId id) {
    return program->statics.items[id.index];
}

static inline const Member *program_member(const Program *program, MemberId id) {
    return program->members.items[id.index];
}

static inline const char *program_text(const Program *program, Symbol symbol) {
    return symbol_text(program->interner, symbol);
}

static inline bool program_text_has_nul(const Program *program, Symbol text) {
    return strlen(program_text(program, text)) < symbol_length(program->interner, text);
}

static inline const Package *program_package(const Program *program, const Declaration *declaration) {
    return source_package(program->sources, declaration->file);
}

static inline const Package *function_package(const Program *program, FunctionId function) {
    return program_package(program, &program_function(program, function)->declaration);
}

// `name`, `Type.name` or `Type.drop`, for messages and dumps.
const char *program_function_name(const Program *program, FunctionId function);

// Of a top-level item, as messages give it: `Point`, or for a dependency's `geometry.Point`.
const char *program_item_name(const Program *program, const Declaration *item);

// The name at this position in the function's `@calledAs`, which it has.
Symbol function_called_as(const Program *program, FunctionId function, uint32_t position);

// Makes the records of that many closure literals, so that no table by FunctionId has to grow.
void program_reserve_closures(Program *program, uint32_t count);

// The index of a struct's field or an enum's variant, in constant time. False when there is none of that name.
bool adt_find(const Program *program, AdtId adt, Symbol name, uint32_t *index);

// The same for a struct whose field is then used.
bool adt_use_field(Program *program, AdtId adt, Symbol name, uint32_t *index);

// Counts a field's type towards the ADT's summary and its parameters' `uses`, from which the properties of any instance
// follow without a look at its fields. The ADTs that the field holds by value have absorbed all of theirs.
void adt_absorb_field(Program *program, AdtId adt, TypeId field);

#endif
