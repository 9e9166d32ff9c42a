// HIR: one function's body, typed and resolved, with nothing left implicit. Every automatic dereference, borrow,
// reborrow and conversion is a node; methods are calls; scalar constants are literals.
//
// LOCAL, FIELD, DEREF, CONTENTS, INDEX and CONSTANT are places. Where a place stands for a value it is copied if its
// type is Copy and moved otherwise. Where a value stands for a place it is put in a temporary that ends with its
// statement. A node of type `never` may stand where any type is wanted. Operands are evaluated in the order they are
// listed. Only a body without errors reaches later stages.
#ifndef HIR_HIR_H
#define HIR_HIR_H

#include "hir/panic.h"
#include "types/associated.h"
#include "types/dyn.h"

DEFINE_ID(HirId);
DEFINE_ID(HirLocalId);
DEFINE_ID(HirPatternId);

typedef LIST(HirId) HirList;
typedef LIST(HirPatternId) HirPatternList;

typedef enum { HIR_LOCAL_LET, HIR_LOCAL_VAR, HIR_LOCAL_USING, HIR_LOCAL_PARAMETER } HirLocalKind;

typedef struct {
    Symbol name; // Absent for one that the checker made.
    Span span;
    Span keyword; // Its `let`, if `var` may stand there.
    TypeId type;
    HirLocalKind kind;
    bool is_capture; // In a closure, it stands for a variable outside, or a field of one, and is of that one's kind.
} HirLocal;

// Patterns. A pattern's type is that of the place it tests, never a thin reference that was matched through: for
// those the scrutinee is the dereferenced place and the bindings refer.

typedef enum {
    HIR_PATTERN_ANY,
    HIR_PATTERN_BINDING, // binding
    HIR_PATTERN_RANGE,   // range: integers and `bool`; a literal has equal bounds.
    HIR_PATTERN_TEXT,    // text: on a StringView or a slice of u8.
    HIR_PATTERN_VARIANT, // fields
    HIR_PATTERN_STRUCT,  // fields
    HIR_PATTERN_SLICE,   // slice: on an array or a slice view.
    HIR_PATTERN_DEREF,   // referent: on a part that is a thin reference.
    HIR_PATTERN_OR,      // alternatives: all bind the same HirLocalIds.
} HirPatternKind;

typedef enum {
    BIND_COPY,
    BIND_MOVE,
    // The local is a reference to the place. When the place holds a view or a reference itself, the local is a reborrow
    // of what that refers to, because references do not nest.
    BIND_BORROW,
    BIND_BORROW_MUT,
} BindingMode;

typedef struct {
    HirPatternKind kind;
    TypeId type;
    Span span;
    bool consumes; // It, or a pattern inside it, binds by move or takes a struct apart (§15.2).
    union {
        struct {
            HirLocalId local;
            BindingMode mode;
            HirPatternId inner; // `name @ inner`
        } binding;
        struct {
            uint64_t low, high; // Inclusive, held as integer.h says.
        } range;
        Symbol text;
        struct {
            uint32_t variant;
            HirPatternList patterns; // One for each field, HIR_PATTERN_ANY where none was written.
            bool lists_payloads;     // A variant written with parentheses (§15.2).
            bool takes_apart;        // A struct whose drop block does not run (§14.2).
        } fields;
        struct {
            HirPatternList elements; // Those before `..`, then those after it.
            uint32_t prefix_count;
            bool has_rest;
            HirLocalId rest; // A Slice of what `..` matched.
        } slice;
        HirPatternId referent;
        HirPatternList alternatives;
    };
} HirPattern;

typedef enum {
    CAST_INTEGER,    // From an integer, `bool` or CChar to an integer or CChar, modulo its width. In HIR also from a
                     // `@repr` enum.
    CAST_TO_FLOAT,   // From an integer or a float, to the nearest value.
    CAST_TO_POINTER, // From a pointer, a thin reference, or a view (its first element). Holds no loan.
    CAST_POINTER_TO_INTEGER, // To usize. These two take a C function pointer for a pointer too.
    CAST_INTEGER_TO_POINTER, // From usize.
    // To a longer effect list, or from a shared closure to a mutable one. In final NIR also from a closure to a
    // reference to its environment.
    CAST_FUNCTION,
    // From a reference or a box to one of a `dyn`. In final NIR only between two wide types, or one and
    // type_wide_view, and it changes no byte.
    CAST_DYN,
    CAST_OPAQUE, // Only in final NIR: the same integer, of which a C compiler must not know where it came from.
} CastKind;

// When a mutable loan for a call argument begins.
typedef enum {
    PHASE_AT_ONCE,
    PHASE_RECEIVER, // The place is found where it stands; the loan begins at the call.
    PHASE_RESERVED, // The same, and later arguments may only read the place.
} BorrowPhase;

typedef enum {
    HIR_ERROR,
    HIR_UNIT,
    HIR_INT,              // integer: also `bool`, CChar, and the representation of a float.
    HIR_TEXT,             // text: static data, as a StringView or a Slice<u8>.
    HIR_EMPTY_SLICE,      // `[]`
    HIR_FUNCTION_ADDRESS, // call, without arguments: a plain function value or a C function pointer.
    HIR_STATIC_ADDRESS,   // static_id: a reference that holds no loan. The static itself is its HIR_DEREF.
    HIR_HERE,             // §39.4. Like the next, only in what is evaluated at compile time.
    HIR_TABLE,            // list: an array as index, element, index, element, …; each index is an HIR_INT.

    HIR_LOCAL,    // local
    HIR_CONSTANT, // constant: an array or a struct, as a read-only place in static data.
    HIR_FIELD,    // field: of a struct.
    HIR_DEREF,    // operand: a reference, which is not consumed. The type may be unsized.
    HIR_CONTENTS, // operand: a box or a collection's view, of which this is an owned part, as a field is of a struct.
    HIR_INDEX,    // binary: a place of type array, `[T]` or `str`, and the index.

    HIR_BORROW, // borrow: of a place. Of an unsized place, it is a reborrow of the view.
    HIR_SLICE,  // slice: a view of part of a place of type array, `[T]` or `str`.
    HIR_LENGTH, // operand: a place of type array, `[T]` or `str`, which is evaluated but not read.
    HIR_MOVE,   // operand: a place, moved out of even if it is Copy.
    HIR_UNARY,  // binary, with only `left`.
    HIR_BINARY, // binary. `==` and `!=` also take, and only read, two of: a pointer, CChar, a fieldless enum, a shared
                // view, an array, or an optional of any of these, of an integer or `bool`, or of a thin reference.
    HIR_AND,    // binary: bindings of an HIR_IS on the left reach the right.
    HIR_OR,     // binary
    HIR_IS,     // test
    HIR_CAST,   // cast
    HIR_CALL,   // call
    HIR_CALL_INDIRECT, // call, without a callee: the first argument is called with the others.
    // call: an environment, with the arguments as the callee's captures. Without a callee it is an adapter, which calls
    // its one argument, a plain function value. The closure itself is a borrow of the environment's first field.
    HIR_CLOSURE,
    HIR_TASK,    // call, without a callee: the struct of a task, whose fields are evaluated as a call's arguments are.
    HIR_STRUCT,  // structure
    HIR_VARIANT, // variant
    HIR_ARRAY,   // list
    HIR_REPEAT,  // operand: the element; the type has the count.
    HIR_UNWRAP,  // unwrap: `!`, `?` and `??`.
    HIR_PANIC,   // panic

    // These have type `void` as statements, and `never` in either role when they cannot complete. A condition is a
    // statement of its own for temporaries, and so is a branch or an arm.
    HIR_IF,    // branch
    HIR_MATCH, // match
    HIR_BLOCK, // block: any other node among its statements is evaluated, and its value destroyed with the statement.

    HIR_LET,             // let
    HIR_LET_PATTERN,     // test
    HIR_ASSIGN,          // binary
    HIR_COMPOUND_ASSIGN, // binary
    HIR_WHILE,           // binary: the condition and the body.
    HIR_LOOP,            // operand
    HIR_FOR_RANGE,       // loop
    HIR_FOR_ELEMENTS,    // loop
    HIR_FOR_ITERATOR,    // loop
    HIR_BREAK,
    HIR_CONTINUE,
    HIR_RETURN, // operand, absent in a `void` function.
    HIR_DEFER,  // operand
} HirKind;

typedef struct {
    uint32_t field;
    HirId value;
} HirFieldValue;

typedef struct {
    HirPatternId pattern;
    HirId guard, body;
} HirArm;
typedef LIST(HirArm) HirArmList;

typedef struct {
    HirKind kind;
    TypeId type;
    Span span; // A failed check is reported at its start.
    // Evaluating it may change a variable: there is a call, an assignment, a move or a binding in it. What was read
    // before such a node must be copied first.
    bool has_effects;
    union {
        uint64_t integer;
        Symbol text;
        HirLocalId local;
        ConstantId constant;
        StaticId static_id;
        HirId operand;
        HirList list;
        PanicKind panic;
        struct {
            HirId base;
            uint32_t index;
        } field;
        struct {
            HirId left, right;
            Operator op;
        } binary;
        struct {
            HirId place;
            bool is_mutable;
            BorrowPhase phase; // Other than PHASE_AT_ONCE only directly as an argument of an HIR_CALL.
        } borrow;
        struct {
            HirId base, low, high; // Either bound may be absent.
            bool is_mutable;
            BorrowPhase phase;
        } slice;
        struct {
            HirId scrutinee;
            HirPatternId pattern;
            HirId otherwise; // The block of `let … else`; absent when the pattern cannot fail.
        } test;
        struct {
            HirId operand;
            CastKind kind;
            bool is_checked; // A CAST_INTEGER from `u64` or `i64` that panics if the value does not fit.
        } cast;
        struct {
            Callee callee;
            HirList arguments;
        } call;
        LIST(HirFieldValue) structure; // In source order.
        struct {
            uint32_t index;
            HirList payloads;
        } variant;
        // The operand, an optional or a Result, is consumed. With `Some` or `Ok` the value is the payload, or the whole
        // operand if `keeps_wrapper`. Otherwise an `Err` payload moves into `failure`, if that is present, and the
        // value is that of `otherwise`, which may be of type `never`.
        struct {
            HirId operand, otherwise;
            HirLocalId failure;
            bool keeps_wrapper;
        } unwrap;
        struct {
            HirId condition, then, otherwise;
        } branch;
        struct {
            HirId scrutinee;
            HirArmList arms; // Exhaustive.
        } match;
        struct {
            HirList statements;
            HirId value;
        } block;
        struct {
            HirLocalId local;
            HirId value; // May be absent.
        } let;
        // RANGE: from `first` up to `second`.
        // ELEMENTS: `first` is a place of type array or `[T]`. The variable is a copy of each element if it has the
        //   element's type, and a shared reference to it otherwise. An array place is read afresh on each pass; the
        //   view behind a `[T]` is evaluated once.
        // ITERATOR: `first` initialises `iterator`; `second` calls `next` on it, and the variable takes the payload.
        struct {
            HirLocalId variable, iterator;
            HirId first, second, body;
        } loop;
    };
} HirNode;

_Static_assert(sizeof(HirNode) <= 48, "HirNode grew");

typedef struct HirBody {
    Arena *arena;
    FunctionId function;
    VEC(HirNode) nodes;
    VEC(HirPattern) patterns;
    VEC(HirLocal) locals;     // The parameters, captures apart, are 1 to their count.
    HirId root;               // An HIR_BLOCK without a value; it can complete only in a `void` function.
    VEC(HirLocalId) captures; // In a closure: what each of its last parameters refers to, or its fields hold.
    VEC(const struct HirBody *) closures; // In a declared function: all that are inside, each before those around it.
} HirBody;

void hir_init(HirBody *body, Arena *arena, FunctionId function);

// Works out `has_effects`.
HirId hir_add(HirBody *body, Program *program, const HirNode *node);
HirPatternId hir_add_pattern(HirBody *body, const HirPattern *pattern);
HirLocalId hir_add_local(HirBody *body, HirLocal local);

static inline const HirNode *hir_node(const HirBody *body, HirId id) {
    return &body->nodes.items[id.index];
}

static inline const HirPattern *hir_pattern(const HirBody *body, HirPatternId id) {
    return &body->patterns.items[id.index];
}

static inline const HirLocal *hir_local(const HirBody *body, HirLocalId id) {
    return &body->locals.items[id.index];
}

static inline bool hir_kind_is_place(HirKind kind) {
    return kind == HIR_LOCAL || kind == HIR_CONSTANT || kind == HIR_FIELD || kind == HIR_DEREF ||
           kind == HIR_CONTENTS || kind == HIR_INDEX;
}

static inline bool hir_kind_is_loop(HirKind kind) {
    return kind == HIR_WHILE || kind == HIR_LOOP || kind == HIR_FOR_RANGE || kind == HIR_FOR_ELEMENTS ||
           kind == HIR_FOR_ITERATOR;
}

// Whether the pattern matches without testing anything (§15.2).
bool hir_pattern_is_irrefutable(const HirBody *body, HirPatternId pattern);

// The patterns directly inside one, valid until another is added.
HirPatternList hir_pattern_parts(const HirBody *body, HirPatternId pattern);

// Whether matching it binds a name or consumes something.
bool hir_pattern_binds(const HirBody *body, HirPatternId pattern);

// In how many ways a pattern can match: one for each choice among alternatives that bind, or among any alternatives if
// a guard with effects must run once for each. Every way is lowered separately, so the count is limited.
enum { HIR_MOST_PATTERN_WAYS = 4096 };
uint32_t hir_pattern_ways(const HirBody *body, HirPatternId pattern, bool tries_every_alternative);

void hir_dump(Buffer *out, const Program *program, const HirBody *body);

// Literals as the dumps show them.
void hir_write_integer(Buffer *out, const Program *program, TypeId type, uint64_t value);
void hir_write_text(Buffer *out, const Program *program, Symbol text);

#endif
