// One function on its way to C. The steps run in this order, each filling its part of the side tables:
//
//   helpers.c    the body with the library's trivial functions written in place
//   usage.c      which blocks can run, which values are constants, and which statements matter
//   fold.c       which temporaries are written where they are used
//   flow.c       the graph without its empty blocks, and with `&&`, `||` and loop steps recovered
//   structure.c  that graph as a list of lines: `if`, `for`, `switch`, and `goto` for the rest
//   locals.c     the line before which each local is declared, and its name
//   lines.c      the text, by way of statements.c, expressions.c, conditions.c, calls.c and places.c
//
// The printers write every read that usage.c recorded, and no other: that is why no variable is ever unused.
#ifndef BACKEND_FUNCTION_H
#define BACKEND_FUNCTION_H

#include "backend/unit.h"
#include "nir/graph.h"

enum { NO_STATEMENT = INT32_MAX };

typedef enum {
    READ_REPEATED = 1,    // The C mentions it more than once.
    READ_WANTS_PLACE = 2, // Only another place may stand in for it.
    READ_IN_MACRO = 4,    // It is an argument of what may be a header's macro.
} ReadManner;

// A statement's use of a local.
typedef struct {
    LocalId local;
    unsigned manner; // A set of ReadManner.
} Read;

typedef enum {
    FATE_DROPPED,
    FATE_FOLDED, // Written within the statements that use its value.
    FATE_WRITTEN,
    FATE_STEP, // Written in the header of a `for`.
} Fate;

typedef struct {
    Fate fate;
    bool has_effect;    // It calls or may panic.
    bool is_expression; // One C expression gives its value, before the destination is touched.
    bool reads_memory;  // Through a reference, or in a local that is borrowed.
    bool can_store;     // It can be reached, and has a value for its destination.
    bool stores;        // Its destination is written.
    bool is_guarded;    // It is under `#if`: see configured.c.
    bool is_constant;
    uint64_t value;
    NirRange reads, destination_reads;
    uint32_t next_writer; // The next statement that assigns to the same local.
    uint32_t host;        // For a folded statement, the last written one that contains it.
    uint32_t line;
} StatementFacts;

typedef struct {
    uint32_t write_count, first_write; // Of the local or a part of it.
    uint32_t use_count;
    bool is_borrowed, is_needed, is_constant, is_folded;
    const char *name; // Null unless it is declared.
    uint32_t name_length;
    LocalId next_declared;
} LocalFacts;

typedef enum { CONDITION_TEST, CONDITION_AND, CONDITION_OR } ConditionKind;

typedef struct Condition {
    ConditionKind kind;
    uint32_t test;       // A BRANCH, or a SWITCH with one value: it holds when the first edge is taken.
    uint32_t test_count; // Of the whole tree.
    const struct Condition *left, *right;
    bool negates_left;
} Condition;

// A block in the simplified graph. One more node, after the last block, stands for returning.
typedef struct {
    bool is_reachable;
    bool is_empty;              // Nothing is written for it but its way out.
    BlockList targets;          // Two with a condition, one for a jump, none for a panic; else a switch's, by edge.
    const Condition *condition; // The first target is taken when it holds.
    bool is_loop;
    uint32_t step;       // Of a loop: a statement that ends every pass and bounds their number, or NO_STATEMENT.
    LocalId own_counter; // Of a loop: what its step changes, if the `for` itself declares that.
    uint32_t loop_line;
} Node;

typedef enum {
    LINE_NOTHING,
    LINE_STATEMENT,    // `statement`
    LINE_RETURN_VALUE, // Returns what `statement` assigns to the result.
    LINE_RETURN,
    LINE_BREAK,
    LINE_CONTINUE,
    LINE_GOTO, // `label`
    LINE_LABEL,
    LINE_CASE_LABEL, // `value` of the switch `statement`; the next line is for it too.
    // These open a block.
    LINE_BLOCK,
    LINE_IF,      // `condition`
    LINE_LOOP,    // `header`, and perhaps a `condition`
    LINE_SWITCH,  // `statement`
    LINE_CASE,    // As LINE_CASE_LABEL.
    LINE_DEFAULT, //
    // These close one, and the first two open the next.
    LINE_ELSE_IF,
    LINE_ELSE,
    LINE_END,
} LineKind;

static inline bool line_is_jump(LineKind kind) {
    return kind == LINE_RETURN_VALUE || kind == LINE_RETURN || kind == LINE_BREAK || kind == LINE_CONTINUE ||
           kind == LINE_GOTO;
}

static inline bool line_opens_block(LineKind kind) {
    return kind == LINE_BLOCK || kind == LINE_IF || kind == LINE_LOOP || kind == LINE_SWITCH || kind == LINE_CASE ||
           kind == LINE_DEFAULT || kind == LINE_ELSE_IF || kind == LINE_ELSE;
}

static inline bool line_closes_block(LineKind kind) {
    return kind == LINE_ELSE_IF || kind == LINE_ELSE || kind == LINE_END;
}

// The start of a block or, for a loop, the end of its body.
typedef struct {
    BlockId block;
    bool is_end_of_pass;
} Label;

typedef struct {
    LineKind kind;
    uint32_t statement;
    const Condition *condition;
    bool is_negated;
    LocalId first_declared; // Declared just before this line; LocalFacts.next_declared leads to the others.
    union {
        Label label;
        BlockId header;
        uint64_t value;
    };
} Line;

typedef VEC(Line) Lines;

typedef struct {
    Unit *unit;
    Program *program;
    const Instance *instance;
    const NirBody *body;
    Arena *arena;
    Buffer *out;

    StatementFacts *statements;
    LocalFacts *locals;
    VEC(Read) reads;
    Node *nodes;
    Lines lines; // The first and the last are the function's own braces.

    bool is_behind_builtin; // See instances_behind_builtins.
    bool has_goto_loop;
    bool calls_itself, assigns_array; // Perhaps only in a statement that is dropped.
    bool uses_site;                   // The hidden parameter of an instance that reports its caller.
} Emitter;

static inline const NirStatement *statement_at(const Emitter *emitter, uint32_t index) {
    return &emitter->body->statements.items[index];
}

static inline const StatementFacts *facts_of(const Emitter *emitter, const NirStatement *statement) {
    return &emitter->statements[statement - emitter->body->statements.items];
}

static inline uint32_t terminator_index(const Emitter *emitter, BlockId id) {
    const NirBlock *block = nir_block(emitter->body, id);
    return block->first + block->count - 1;
}

static inline BlockId return_node(const Emitter *emitter) {
    return (BlockId){emitter->body->blocks.count};
}

static inline const NirPlace *place_at(const Emitter *emitter, PlaceId place) {
    return nir_place(emitter->body, place);
}

static inline bool has_result(const Emitter *emitter) {
    return !type_is_erased(emitter->program, nir_local(emitter->body, NIR_RESULT)->type);
}

static inline void put(const Emitter *emitter, const char *text) {
    buffer_text(emitter->out, text);
}

static inline void put_name(const Emitter *emitter, const LocalFacts *local) {
    buffer_bytes(emitter->out, local->name, local->name_length);
}

// helpers.c

// The instance's own body if nothing changes, and otherwise a copy in `arena`.
const NirBody *expand_helpers(Unit *unit, const Instance *instance, Arena *arena);

// usage.c

void analyse_usage(Emitter *emitter);
bool operand_constant(const Emitter *emitter, const NirOperand *operand, uint64_t *value);

// False unless the intrinsic is a wrapping sum, difference or product.
bool wrapping_operator(Intrinsic intrinsic, Operator *op);

// False unless the statement is an integer operation that does not fail for these operands, of which the first is a
// `from`. One that has a single operand ignores the second.
bool evaluate_operation(const Program *program, const NirStatement *statement, Intrinsic intrinsic, TypeId from,
                        TypeId to, const uint64_t operands[2], uint64_t *value);

// The callee, or null for drop glue.
const Function *called_function(const Emitter *emitter, const NirStatement *call);
Intrinsic called_intrinsic(const Emitter *emitter, const NirStatement *statement);

// Whether a UNARY or BINARY needs one of rt.h's checked operations.
bool is_checked(const Emitter *emitter, const NirStatement *statement);

// A USE between two fields of a task's frame that share storage, which C's assignment does not allow.
bool is_overlapping_copy(const Emitter *emitter, const NirStatement *statement);

// An enum above this size is filled member by member, since an initialiser would zero the unused part.
enum { LITERAL_MAX_BYTES = 256 };

// Whether an AGGREGATE can be written in braces.
bool has_initialiser(const Emitter *emitter, const NirStatement *aggregate);

// fold.c

void fold_temporaries(Emitter *emitter);

// Looks through folded temporaries, and gives the place that is really meant: `x` for `*t`, where `t` is `&x`.
PlaceId resolve_folded_place(const Emitter *emitter, PlaceId id);

static inline PlaceId resolve_place(const Emitter *emitter, PlaceId id) {
    return emitter->locals[place_at(emitter, id)->root.index].is_folded ? resolve_folded_place(emitter, id) : id;
}

// The statement that is written in place of this one, if there is one.
const NirStatement *folded_place(const Emitter *emitter, PlaceId place);
const NirStatement *folded_operand(const Emitter *emitter, const NirOperand *operand);

// flow.c, structure.c, locals.c

void simplify_flow(Emitter *emitter);

// The last statement of the block before `end` that has a line of its own, or NO_STATEMENT.
uint32_t last_written(const Emitter *emitter, BlockId block, uint32_t end);
void structure_lines(Emitter *emitter);
void declare_locals(Emitter *emitter);

// member_uses.c

// For a BORROW or a SLICE of part of an imported type: has C assert that a reference may point to that part.
void assert_lendable(Emitter *emitter, const NirStatement *loan);

// Has C assert that no array which the function assigns as a whole is a `const` member. C refuses other assignments to
// `const` members by itself.
void assert_assigned_arrays(Emitter *emitter);
void assert_reused_members(Emitter *emitter);

// places.c

// How tightly an expression must bind where it is written. Binary operators are always parenthesised within others.
typedef enum { BINDS_LOOSELY, BINDS_AS_PREFIX, BINDS_AS_POSTFIX } Binding;

// Opens a parenthesis if an expression that binds as `actual` needs one; close_group takes the result.
bool open_group(Emitter *emitter, Binding actual, Binding wanted);
void close_group(Emitter *emitter, bool is_open);
void write_cast(Emitter *emitter, TypeId type);

// An unsized place is written as its view.
void write_place(Emitter *emitter, PlaceId id, Binding binding);
void write_address(Emitter *emitter, PlaceId id, Binding binding);

// False, with nothing written, unless the destination is a member of an imported type whose value must be converted.
bool write_member_assignment(Emitter *emitter, const NirStatement *statement);

// The name of what a CONSTANT_ADDRESS or a STATIC_ADDRESS refers to.
const char *addressed_object(Emitter *emitter, const NirStatement *address);

// `place.` or `pointer->`
void write_member_access(Emitter *emitter, PlaceId id);

// `v_Some` or `v_Rect.f_1` of an enum, `f_x` of a struct.
void write_member_name(Emitter *emitter, TypeId type, uint32_t variant, uint32_t field);

// The first writes the C array or pointer that an index is applied to. The second writes it as a pointer to the element
// type.
void write_elements(Emitter *emitter, PlaceId sequence);
void write_first_element_address(Emitter *emitter, PlaceId sequence);

// expressions.c

// For an enum type, `value` is the tag of the variant to write.
void write_constant(Emitter *emitter, TypeId type, uint64_t value);
void write_operand(Emitter *emitter, const NirOperand *operand, Binding binding);

// Like write_operand, but casts a literal, whose C type may be narrower than its own.
void write_typed_operand(Emitter *emitter, const NirOperand *operand);

// Writes the C expression for the value of a statement that `is_expression`.
void write_value(Emitter *emitter, const NirStatement *statement, Binding binding);
void write_braces(Emitter *emitter, const NirStatement *aggregate);
void write_site(Emitter *emitter, Span span);
void write_infix(Emitter *emitter, Operator op);

// The start of the name of the function in rt.h that stands for an integer operator which the processor lacks, or null.
const char *operator_helper(const Emitter *emitter, const NirStatement *statement);

// `a, b, c`, without those that are erased. Gives how many were written.
uint32_t write_operands(Emitter *emitter, const NirStatement *statement);

// foresight.c

typedef struct {
    Operator op;
    NirOperand left, right;
} Comparison;

bool is_foreseeable(const Emitter *emitter, const Comparison *comparison);

// Whether one comparison decides the other, or the two together decide the outcome, as in `x < 3 && x > 5`.
bool tests_overlap(const Emitter *emitter, const Comparison *first, const Comparison *second, ConditionKind join);

// conditions.c

void write_comparison(Emitter *emitter, const Comparison *comparison);
void write_truth(Emitter *emitter, const NirOperand *operand, bool is_negated);
void write_condition(Emitter *emitter, const Condition *condition, bool is_negated);

// calls.c

// `cee_NAME`, or the loop that rt.h has for it if this function may not call the C library's.
const char *memory_helper(const Emitter *emitter, const char *name);

typedef struct {
    const char *c_name;
    bool has_effect;
} DirectIntrinsic;

// Null unless it is one of DIRECT_INTRINSICS.
const DirectIntrinsic *direct_intrinsic(Intrinsic intrinsic);
void write_call(Emitter *emitter, const NirStatement *call, Binding binding);
void write_indirect_call(Emitter *emitter, const NirStatement *call, Binding binding);

// An intrinsic that is no expression, without the semicolon.
void write_intrinsic_statement(Emitter *emitter, const NirStatement *call);

// c_calls.c

void write_extern_call(Emitter *emitter, const NirStatement *call, const Function *function, Binding binding);

// floats.c

void write_float_arithmetic(Emitter *emitter, const NirStatement *statement, Binding binding);

// statements.c

void write_failure(Emitter *emitter, PanicKind kind, Span span);

// Writes a statement without its indentation or its last semicolon. `indent` is for any lines after the first.
void write_statement(Emitter *emitter, const NirStatement *statement, uint32_t indent);

// Whether the statement can give `local` its value in the declaration, and what follows the `=` then.
bool initialises(const Emitter *emitter, const NirStatement *statement, LocalId local);
void write_initial_value(Emitter *emitter, const NirStatement *statement);

// configured.c

// The build condition (`@cfg`) under which the whole body is compiled.
BuildCondition body_condition(const Emitter *emitter);

bool needs_guard(const Emitter *emitter, const NirStatement *statement);
void begin_guard(Emitter *emitter, const NirStatement *statement);
void end_guard(Emitter *emitter, const NirStatement *statement, uint32_t indent);

// lines.c

void write_lines(Emitter *emitter);

// hints.c

bool is_smaller_than_its_call(const Unit *unit, const Instance *instance);

// Whether it fills an array with a value whose bytes are all zero.
bool repeats_zero(const Emitter *emitter, const NirStatement *statement);

bool is_three_way_comparison(const Emitter *emitter, const NirStatement *statement);
bool invites_peeling(const Emitter *emitter, const Line *loop);

// debugger.c

// Encloses the function that `out` holds from `start` in the macros that take the prefixes from its locals.
void rename_locals_for_debugger(Buffer *out, size_t start, const Emitter *emitter);

// source_lines.c

// A `#line`.
void write_source_line(Buffer *out, const SourceMap *sources, Span span);

// Gives a `#line` to each line of the function that `out` holds from `start`. `home` is where it is declared.
void pin_source_lines(Buffer *out, size_t start, const SourceMap *sources, Span home, Arena *scratch);

#endif
