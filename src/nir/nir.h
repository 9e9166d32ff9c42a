// NIR: one function as a control-flow graph over places. It is not SSA. Every transfer of control is an edge, and a
// panic never unwinds, so a failed check or a call needs no edge of its own.
//
// All statements have one shape, so an analysis need not know each kind: a statement reads its `operands` in order,
// accesses its `source` as its kind says, and last writes its `destination`. A block is a run of statements whose last,
// and only that one, is a terminator. A statement's index names a program point.
//
// Invariants, which nir_verify checks:
//  - The graph is reducible. Block 1 is the entry and has no predecessor. Every block is reachable, and blocks are
//    numbered in reverse postorder, following source order where that leaves a choice: only a loop's back edge goes to
//    a block with the same or a lower number.
//  - A local that is named, borrowed or needs drop lives between STORAGE_LIVE and STORAGE_DEAD; parameters and the
//    result are live on entry, and RETURN ends whatever is still live. Other temporaries have neither statement, and
//    are assigned before they are read on every path. A path on which a local is never assigned may lack either one.
//  - The destination of an AGGREGATE, REPEAT or CALL cannot be reached through its operands, nor by the callee, so the
//    value may be built in place.
//    In final NIR, a unit operand of an AGGREGATE may stand for a part that has been written there already.
//  - No write overwrites a value that needs drop: a DROP of the place comes first.
//
// *Built* NIR is generic and is what `safety` checks. *Final* NIR, which `instances` makes, has no type parameters and
// nothing that is marked "built only" here or in kinds.h.
#ifndef NIR_NIR_H
#define NIR_NIR_H

#include "hir/hir.h"
#include "nir/kinds.h"

DEFINE_ID(LocalId);
DEFINE_ID(PlaceId);
DEFINE_ID(BlockId);
DEFINE_ID(InstanceId); // A function of the final program (instances.h).

typedef enum { LOCAL_RESULT, LOCAL_PARAMETER, LOCAL_VARIABLE, LOCAL_USING, LOCAL_TEMPORARY } LocalKind;

typedef struct {
    LocalKind kind;
    TypeId type; // May be `void`, which has no storage; never unsized or `never`.
    Symbol name;
    Span span;     // The declaration, or the expression that a temporary holds.
    PlaceId place; // The whole local.
} NirLocal;

typedef enum {
    PLACE_LOCAL,
    PLACE_FIELD,          // `index`: of a struct, or of a PLACE_VARIANT.
    PLACE_VARIANT,        // `index`: the enum seen as the variant it was tested to hold. Has the enum's type.
    PLACE_DEREF,          // Of a reference, and in final NIR of a box or a raw pointer.
    PLACE_CONTENTS,       // Built only: what a box holds, or a collection's view. It is an owned part, as a field is.
    PLACE_INDEX,          // `index` is a LocalId's, of type usize: an element of an array, `[T]` or `str`.
    PLACE_CONSTANT_INDEX, // `index`: the same. Two different ones do not overlap.
} PlaceKind;

// Places are interned: equal places of one body have one id, and a place's base has a lower id than it has.
// An element place is used only after a check of its index; using it reads the index local.
typedef struct {
    PlaceKind kind;
    TypeId type;
    LocalId root;
    PlaceId base;
    uint32_t index;
    uint32_t depth;   // The number of projections.
    bool is_indirect; // It, or a base of it, is a PLACE_DEREF.
} NirPlace;

typedef enum {
    OPERAND_COPY, // Leaves the place initialised. Of a type that is not Copy only if it is never destroyed there.
    OPERAND_MOVE,
    OPERAND_INT,  // Also `bool` and CChar, held as integer.h says, and a float, as floats.h says.
    OPERAND_TEXT, // Static data, as a StringView or a Slice<u8>. As an argument of C, a `*CChar` to text with a NUL.
    OPERAND_UNIT,
} OperandKind;

typedef struct {
    OperandKind kind;
    TypeId type;
    Span span;
    union {
        PlaceId place;
        uint64_t integer;
        Symbol text;
    };
} NirOperand;

typedef enum {
    BORROW_SHARED,
    BORROW_MUTABLE,
    BORROW_GUARD,    // Built only: a shared loan that keeps a match guard from changing what was tested (N0355).
    BORROW_RESERVED, // Built only: the shared loan that holds a two-phase argument's place until the call.
} BorrowKind;

typedef enum {
    CHECK_INDEX,    // index < length
    CHECK_RANGE,    // low <= high <= length
    CHECK_LENGTHS,  // The two are equal.
    CHECK_BOUNDARY, // A StringView, and an offset up to its length that is not inside a character.
} CheckKind;

// Part of NirBody.operands or NirBody.edges.
typedef struct {
    uint32_t first, count;
} NirRange;

typedef struct {
    uint64_t value; // In a SWITCH, what chooses it. In a BRANCH, 0 or EDGE_FOR_SPEED.
    BlockId target;
} NirEdge;

enum { EDGE_FOR_SPEED = 1 }; // Marks a first edge that need never be taken: the second gives the same results.

typedef struct {
    NirKind kind;
    Span span; // A panic is reported at its start. For a scope's STORAGE_DEAD and DROP, where the scope is left.
    PlaceId destination, source;
    NirRange operands;
    union {
        struct {
            union {
                Operator op;
                CheckKind check;
                PanicKind panic;
                BorrowKind borrow;
            };
            bool cannot_fail; // No check is needed: a `for` loop's step, or what the optimiser has proved.
            bool is_for_call; // A BORROW that stands for an argument or the result of one call, and ends with that.
            bool is_filled;   // It stands for the result.
        };
        CastKind cast;
        uint32_t variant;
        ConstantId constant;
        StaticId static_id;
        Callee callee;
        InstanceId instance;
        bool is_overwrite; // A DROP that makes room for an assignment, not one at the end of a scope.
        NirRange edges;
    };
} NirStatement;

_Static_assert(sizeof(NirStatement) <= 36, "NirStatement grew");

typedef struct {
    uint32_t first, count; // In NirBody.statements.
} NirBlock;

// The result is local 1 and the parameters follow it. Once a body is finished, its blocks lie in `statements` in order.
typedef struct {
    Arena *arena;
    FunctionId function; // Absent in drop glue.
    uint32_t parameter_count;
    VEC(NirLocal) locals;
    VEC(NirPlace) places;
    VEC(NirBlock) blocks;
    VEC(NirStatement) statements; // From index 0.
    VEC(NirOperand) operands;     // From index 0.
    VEC(NirEdge) edges;           // From index 0.
    Map place_index;              // For interning; filled again on demand after nir_copy.
} NirBody;

#define NIR_RESULT ((LocalId){1})
#define NIR_ENTRY ((BlockId){1})

static inline LocalId nir_parameter(uint32_t position) {
    return (LocalId){position + 2};
}

static inline const NirLocal *nir_local(const NirBody *body, LocalId id) {
    return &body->locals.items[id.index];
}

static inline const NirPlace *nir_place(const NirBody *body, PlaceId id) {
    return &body->places.items[id.index];
}

static inline const NirBlock *nir_block(const NirBody *body, BlockId id) {
    return &body->blocks.items[id.index];
}

static inline const NirOperand *nir_operand(const NirBody *body, const NirStatement *statement, uint32_t position) {
    return &body->operands.items[statement->operands.first + position];
}

static inline bool nir_operand_is_place(const NirOperand *operand) {
    return operand->kind == OPERAND_COPY || operand->kind == OPERAND_MOVE;
}

// An element of an array, a `[T]` or a `str`.
static inline bool nir_place_is_element(const NirPlace *place) {
    return place->kind == PLACE_INDEX || place->kind == PLACE_CONSTANT_INDEX;
}

static inline bool nir_makes_dyn(const NirStatement *statement) {
    return statement->kind == NIR_CAST && statement->cast == CAST_DYN;
}

// Whether the statement itself, apart from anything it calls, has a check that may fail.
static inline bool nir_may_panic(const NirStatement *statement) {
    if (nir_kind_has(statement->kind, NIR_HAS_OP))
        return !statement->cannot_fail && (operator_is_arithmetic(statement->op) || operator_is_shift(statement->op));
    return nir_kind_has(statement->kind, NIR_PANICS) && !statement->cannot_fail;
}

static inline const NirStatement *nir_terminator(const NirBody *body, BlockId id) {
    const NirBlock *block = nir_block(body, id);
    return &body->statements.items[block->first + block->count - 1];
}

typedef LIST(const NirEdge) NirEdgeList;

static inline NirEdgeList nir_successors(const NirBody *body, BlockId id) {
    const NirStatement *terminator = nir_terminator(body, id);
    if (!nir_has_edges(terminator->kind))
        return (NirEdgeList){0};
    return (NirEdgeList){body->edges.items + terminator->edges.first, terminator->edges.count};
}

// Writing a body. A block is begun, filled and terminated before the next is begun, in any order of ids.

// Makes the result local; the caller adds the parameters next, and its first block is the entry.
void nir_init(NirBody *body, Arena *arena, FunctionId function, TypeId result);
LocalId nir_add_local(NirBody *body, LocalKind kind, TypeId type, Symbol name, Span span);
PlaceId nir_project(NirBody *body, PlaceId base, PlaceKind kind, uint32_t index, TypeId type);
BlockId nir_add_block(NirBody *body);
void nir_begin_block(NirBody *body, BlockId block);
NirRange nir_add_edges(NirBody *body, const NirEdge *edges, uint32_t count);
void nir_append(NirBody *body, BlockId block, const NirStatement *statement);

static inline NirRange nir_add_operands(NirBody *body, const NirOperand *operands, uint32_t count) {
    const NirRange range = {body->operands.count, count};
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(body->arena, &body->operands, operands[i]);
    return range;
}

// Appends a statement that the caller must initialise. The pointer is valid until the next one is appended.
static inline NirStatement *nir_extend(NirBody *body, BlockId id) {
    NirBlock *block = &body->blocks.items[id.index];
    INVARIANT(block->first + block->count == body->statements.count);
    block->count++;
    return VEC_ADD(body->arena, &body->statements);
}

// The part of an AGGREGATE's destination that gets the operand at `position`, which is a `type`.
PlaceId nir_aggregate_part(const Program *program, NirBody *body, const NirStatement *aggregate, uint32_t position,
                           TypeId type);

// Appends a call whose one argument is a mutable loan of the place.
void nir_call_on_place(Program *program, NirBody *body, BlockId block, Callee callee, PlaceId place, Span span);

// Appends a mutable borrow of the place, and gives it as an argument.
NirOperand nir_lend(Program *program, NirBody *body, BlockId block, PlaceId place, Span span);

// Drops unreachable blocks, skips and merges blocks that only jump, and renumbers as the invariants ask.
void nir_finish(NirBody *body, Arena *scratch);

// A copy in `arena` with no room to spare.
NirBody *nir_copy(const NirBody *body, Arena *arena);

// Replaces the type parameters in every type and callee.
void nir_substitute(Program *program, NirBody *body, TypeListId arguments);

// Gives a function's built NIR, the same record each time.
typedef struct {
    NirBody *(*get)(void *context, FunctionId function);
    void *context;
} BodySource;

// As the source would write it, `p.items[i]`, or null when its root is a temporary.
const char *nir_place_name(const Program *program, const NirBody *body, PlaceId place, Arena *arena);

// What may be called on the value that the statement makes a `dyn`: see dyn_callees.
Callees nir_dyn_callees(Program *program, const NirBody *body, const NirStatement *cast, Arena *arena);

// The build condition of the field that this place selects last, if only some builds have that field (§28.4).
BuildCondition nir_place_condition(const Program *program, const NirBody *body, PlaceId id);

// Null unless the place is a bit-field. Every value that is stored in one has been checked to fit.
const Field *nir_place_bit_field(const Program *program, const NirBody *body, PlaceId id);

// Whether the place lies within a packed struct, and so may be misaligned.
bool nir_place_is_packed(const Program *program, const NirBody *body, PlaceId id);

// Whether the two lie in different fields of one task frame that may share storage. Only a USE may copy between such.
bool nir_places_may_overlap(const Program *program, const NirBody *body, PlaceId first, PlaceId second);

// `name<arguments>`
void nir_write_callee(Buffer *out, const Program *program, Callee callee);

typedef enum { NIR_BUILT, NIR_FINAL } NirStage;

// `callee_name` gives the text for an InstanceId; it is null for built NIR.
typedef const char *NirCalleeName(const void *context, InstanceId instance);
void nir_dump(Buffer *out, const Program *program, const NirBody *body, const char *title, NirCalleeName *callee_name,
              const void *context);

// A broken invariant or an ill-typed statement is an internal error.
void nir_verify(Program *program, const NirBody *body, NirStage stage, Arena *scratch);

#endif
