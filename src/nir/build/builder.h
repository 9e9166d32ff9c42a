// The NIR builder: one walk over a function's HIR, writing statements to the current block.
//
// After a statement that cannot complete there is no current block, and whatever is lowered then writes nothing. So an
// operand of type `never` needs no care from what uses it.
//
// An operand that is a place is read only by the statement that uses it. If something with effects is evaluated in
// between, the operand is first copied to a temporary, and a place that is kept meanwhile is *held*: its indexes are
// copies, and `recheck` repeats the bounds checks that the effects may have made stale.
#ifndef NIR_BUILD_BUILDER_H
#define NIR_BUILD_BUILDER_H

#include "nir/build.h"

typedef enum { EXIT_RETURN, EXIT_BREAK, EXIT_CONTINUE, EXIT_FAILED_TEST, EXIT_KIND_COUNT } ExitKind;

// A jump out of scopes.
typedef struct {
    ExitKind kind;
    uint32_t depth; // The clean-ups that stay.
    BlockId target;
} Exit;

typedef enum { UNTIL_STATEMENT_ENDS, UNTIL_SCOPE_ENDS } Extent;

// Something to do on leaving a scope: end a local, or run a deferred statement.
typedef struct {
    LocalId local;
    HirId deferred;
    Extent extent;
    bool drops;
    uint32_t actions; // How many clean-ups, up to and including this one, drop or run something.
    // For each kind of exit, the block that does this and the clean-ups below it, and then goes to `target`.
    struct {
        BlockId entry, target;
    } paths[EXIT_KIND_COUNT];
} Cleanup;
typedef LIST(Cleanup) CleanupList;

typedef struct {
    Exit on_break, on_continue;
} LoopExits;

// What a HIR local stands for.
typedef struct {
    PlaceId place;
    bool is_referent; // In a guard: the local would be a reference to `place`.
    bool is_lent;     // It is borrowed somewhere.
    bool is_moved;    // It is the operand of a `move` somewhere.
} Binding;

typedef struct {
    Program *program;
    const HirBody *hir;
    Arena *arena;
    NirBody *nir;
    Binding *bindings;     // By HirLocalId.
    uint32_t *choices;     // By HirPatternId: the alternative being lowered.
    VEC(bool) may_change;  // By LocalId: it can be assigned or moved after it is initialised.
    VEC(bool) is_targeted; // By BlockId.
    VEC(Cleanup) cleanups;
    BlockId current;
    NirStatement unreachable; // Takes what is written while there is no current block.
    Exit on_return;
    const LoopExits *loop;
} Builder;

typedef enum { USED_AT_ONCE, HELD } Holding;

#define NO_PLACE ((PlaceId){0})
#define NO_BLOCK ((BlockId){0})

static inline const HirNode *node_of(const Builder *builder, HirId id) {
    return hir_node(builder->hir, id);
}

static inline TypeId type_at(const Builder *builder, PlaceId place) {
    return nir_place(builder->nir, place)->type;
}

static inline const Type *shape_at(const Builder *builder, PlaceId place) {
    return type_get(builder->program, type_at(builder, place));
}

static inline bool has_value(TypeId type) {
    return !SAME(type, TY(VOID)) && !SAME(type, TY(NEVER));
}

static inline Holding held_across(const Builder *builder, HirId later) {
    return node_of(builder, later)->has_effects ? HELD : USED_AT_ONCE;
}

static inline NirOperand integer_operand(TypeId type, uint64_t value, Span span) {
    return (NirOperand){.kind = OPERAND_INT, .type = type, .span = span, .integer = value};
}

static inline NirOperand copy_of(const Builder *builder, PlaceId place, Span span) {
    return (NirOperand){.kind = OPERAND_COPY, .type = type_at(builder, place), .span = span, .place = place};
}

static inline NirOperand move_of(const Builder *builder, PlaceId place, Span span) {
    return (NirOperand){.kind = OPERAND_MOVE, .type = type_at(builder, place), .span = span, .place = place};
}

static inline NirOperand value_of(const Builder *builder, PlaceId place, Span span) {
    return type_is_copy(builder->program, type_at(builder, place)) ? copy_of(builder, place, span)
                                                                   : move_of(builder, place, span);
}

// emit.c: locals, blocks and single statements.

PlaceId new_local(Builder *builder, LocalKind kind, TypeId type, Symbol name, Span span, bool may_change);
PlaceId new_temporary(Builder *builder, TypeId type, Span span);
BlockId new_block(Builder *builder);
void enter(Builder *builder, BlockId block); // Makes it current, if anything has jumped to it.
void emit(Builder *builder, NirStatement statement, const NirOperand *operands, uint32_t count);
void emit_use(Builder *builder, PlaceId destination, NirOperand value);
void emit_on_place(Builder *builder, NirKind kind, PlaceId source, Span span);
void emit_on_operand(Builder *builder, NirKind kind, NirOperand operand);
void emit_binary(Builder *builder, PlaceId destination, Operator op, NirOperand left, NirOperand right, Span span);
NirOperand emit_unchecked(Builder *builder, PlaceId destination, Operator op, NirOperand left, uint64_t right);
PlaceId emit_borrow(Builder *builder, PlaceId source, BorrowKind kind, Span span);
NirOperand emit_length(Builder *builder, PlaceId sequence, Span span);
NirOperand emit_tag(Builder *builder, PlaceId value, Span span);
void suspend(Builder *builder, Span span);
void jump(Builder *builder, BlockId target);
void branch(Builder *builder, NirOperand condition, BlockId on_true, BlockId on_false);
void switch_on(Builder *builder, NirOperand value, const NirEdge *edges, uint32_t count);
void go_on_if(Builder *builder, Operator op, NirOperand left, NirOperand right, BlockId otherwise);

// scopes.c

uint32_t scope_depth(const Builder *builder);
PlaceId new_variable(Builder *builder, HirLocalId local);
void start_storage(Builder *builder, PlaceId local);
void schedule_end(Builder *builder, PlaceId local, Extent extent);
void schedule_deferred(Builder *builder, HirId statement);
void extend_temporaries(Builder *builder, uint32_t depth);
void end_temporaries(Builder *builder, uint32_t depth, Span span);
CleanupList set_cleanups_aside(Builder *builder, uint32_t depth);
void restore_cleanups(Builder *builder, CleanupList list);
void end_scope(Builder *builder, uint32_t depth, Span span);
void leave(Builder *builder, Exit exit, Span span);

// places.c

PlaceId lower_place(Builder *builder, HirId id, Holding holding);
PlaceId referent_of(Builder *builder, PlaceId reference);
PlaceId contents_of_box(Builder *builder, PlaceId box);
PlaceId field_of(Builder *builder, PlaceId owner, uint32_t index);
PlaceId payload_of(Builder *builder, PlaceId value, uint32_t variant, uint32_t index);
PlaceId element_of(Builder *builder, PlaceId sequence, NirOperand index);
bool can_be_repointed(const Builder *builder, PlaceId reference);
void recheck(Builder *builder, PlaceId place, Span span);

// loans.c

// An HIR_BORROW or HIR_SLICE whose place and bounds have been found and checked.
typedef struct {
    const HirNode *node;
    PlaceId place;
    NirOperand bounds[2];
} PendingLoan;

PendingLoan prepare_loan(Builder *builder, const HirNode *node, Holding holding);
void recheck_loan(Builder *builder, const PendingLoan *loan);
void emit_loan(Builder *builder, PlaceId destination, const PendingLoan *loan);
PlaceId emit_subslice(Builder *builder, PlaceId sequence, NirOperand low, NirOperand high, Span span);

// values.c

// The destination is a local that holds nothing yet, or absent for a node without a value.
void lower_into(Builder *builder, PlaceId destination, HirId id);
PlaceId lower_to_temporary(Builder *builder, HirId id);
NirOperand lower_operand(Builder *builder, HirId id, Holding holding);
NirOperand evaluate_now(Builder *builder, NirOperand operand);
uint32_t count_held(const Builder *builder, HirList operands); // Those before the last one that has effects.

// calls.c

void lower_task(Builder *builder, PlaceId destination, const HirNode *task);
void lower_call(Builder *builder, PlaceId destination, const HirNode *call);

// closures.c

void lower_closure(Builder *builder, PlaceId destination, const HirNode *closure);
void bind_captures(Builder *builder);
void verify_shared_captures(const Builder *builder);

// placement.c

void lower_box_creation(Builder *builder, PlaceId destination, const HirNode *call);
bool writes_literal(const Builder *builder, const HirNode *call); // `p.write(…)` of a struct literal or a repeat.
void lower_literal_write(Builder *builder, const HirNode *call);

// conditions.c

bool is_control_flow(const Builder *builder, const HirNode *condition);
void lower_truth(Builder *builder, PlaceId destination, HirId condition);
// Goes on where it holds, with its temporaries ended and its bindings in scope.
void lower_condition(Builder *builder, HirId condition, BlockId otherwise);

// patterns.c, bindings.c, matches.c

// Goes on if the place matches. Without `otherwise` it is known to.
void test_pattern(Builder *builder, HirPatternId pattern, PlaceId place, BlockId otherwise);
void test_inside(Builder *builder, HirPatternId pattern, PlaceId place, BlockId otherwise); // Its tag or value matched.
PlaceId matched_part(Builder *builder, HirPatternId pattern, PlaceId place, uint32_t index);
PlaceId pattern_rest(Builder *builder, const HirPattern *slice, PlaceId place);
void first_way(Builder *builder, HirPatternId pattern, bool tries_every_alternative);
bool next_way(Builder *builder, HirPatternId pattern);
HirPatternId chosen(const Builder *builder, HirPatternId pattern);

// The locals that one arm or test makes, whichever way it matches.
typedef struct {
    HirLocalId first_name;
    VEC(PlaceId) places; // Of the names, and then of the hidden locals.
    Span span;           // Of the scrutinee.
} PatternLocals;

PatternLocals declare_bindings(Builder *builder, HirPatternId pattern, Span scrutinee);
void alias_bindings(Builder *builder, HirPatternId pattern, PlaceId place);
void bind_pattern(Builder *builder, PatternLocals *locals, HirPatternId pattern, PlaceId place, bool is_consumed);
void schedule_bindings(Builder *builder, const PatternLocals *locals, Extent extent);

void lower_match(Builder *builder, PlaceId destination, const HirNode *match);
void lower_test(Builder *builder, const HirNode *test, PlaceId scrutinee, Exit otherwise, Extent extent);
void lower_unwrap(Builder *builder, PlaceId destination, const HirNode *unwrap);
void take_payload(Builder *builder, PlaceId destination, PlaceId value, uint32_t variant, Span span);

// statements.c, loops.c

void lower_statement(Builder *builder, PlaceId destination, const HirNode *node);
void lower_branch(Builder *builder, PlaceId destination, HirId id); // As a scope of its own.
PlaceId declare(Builder *builder, HirLocalId local, HirId value);
void lower_loop(Builder *builder, const HirNode *loop);

// The last character of a construct, where its scope is left.
static inline Span end_of(Span span) {
    return (Span){span.end - 1, span.end};
}

#endif
