// The prover finds out which run-time checks (of bounds, overflow and so on) can never fail. It executes one function
// symbolically, block by block. An integer whose value is not known is named by an *unknown*, every other integer is a
// linear form over unknowns (linear.h), and each branch that is taken or check that has passed adds an inequality,
// called a *fact*. A check makes a *claim*. If the claim does not follow from the facts, the check is an *obstacle*,
// and stays.
//
//     fn second(s: Slice<u8>, i: usize) -> u8 {    // `s.length` is the unknown n, and `i` is k.
//         if (i >= s.length) { return 0; }         // Below this, the fact n - k - 1 >= 0 holds.
//         let first = s[i];                        // Claims n - k - 1 >= 0, which is proved.
//         return s[i + 1];                         // Claims n - k - 2 >= 0, which is an obstacle.
//     }
//
//  - A small callee is executed in place, as if inlined, so its checks are judged with the caller's facts and its
//    results are known (calls.c).
//  - Where paths meet, a value that differs gets a new unknown, and the facts that hold on every path are kept
//    (join.c).
//  - A loop is executed from a state that stands for every iteration, which these files call a *pass*. Its invariants
//    are guessed, and those that a pass does not preserve are dropped, until one run confirms all that it assumed
//    (loops.c).
//  - A function whose calls are all known is proved after its callers, for the arguments that they pass (arguments.c).
//  - A function or a call from which nothing is to be gained is not run (risks.c).
//
// The work is limited in proportion to the function's size. When the budget runs short the prover proves fewer checks,
// but never a false one.
#ifndef OPTIMISE_PROVER_PROVER_H
#define OPTIMISE_PROVER_PROVER_H

#include "optimise/prover/state.h"
#include "optimise/summary.h"

// Symbolic values (symbolic.c). A value is immutable, except that a part or a referent is created when it is first
// asked for.
//
// Facts have no conditions, so the form of every integer must be a value of its type, even in the payload of a variant
// that is absent. The one exception is a *conditional* payload. After `if (x >= 5) Some(x - 5) else null` the payload
// is `x - 5`, which is right whenever the program can read it, and negative otherwise. Such a payload may be read and
// copied, but no join or loop may name it with an unknown: that unknown's range would say that `x >= 5`.

typedef enum {
    SYMBOLIC_OPAQUE,
    SYMBOLIC_INTEGER, // Also a `bool` that is no test.
    SYMBOLIC_TEST,
    SYMBOLIC_RECORD, // A struct or payload by field; a view's length; an enum's tag, and then a payload by variant.
    SYMBOLIC_REFERENCE,
    SYMBOLIC_ELEMENTS, // A raw pointer into the elements of a view.
    SYMBOLIC_TABLE,    // A reference to a constant array of integers.
    SYMBOLIC_FUNCTION,
} SymbolicKind;

// The truth value of `form >= 0`, or of `0 <= form <= width` if it is bounded, or the negation of that.
typedef struct {
    Linear form;
    uint64_t width;
    bool is_bounded, is_negated;
} RangeTest;

enum { PATH_MAX_DEPTH = 6, TAG_PART = 0, LENGTH_PART = 0 };

typedef enum {
    TARGET_EXACT,
    TARGET_INSIDE,  // Somewhere in the part that the path leads to.
    TARGET_ELEMENT, // In an element of an array or a view. Elements are not followed.
} TargetKind;

// Where a place is.
typedef struct {
    TargetKind kind;
    VariableId variable;
    TypeId element;
    uint8_t depth, path[PATH_MAX_DEPTH];
} Lvalue;

typedef struct Loop Loop;

struct Symbolic {
    SymbolicKind kind;
    TypeId type;
    uint32_t birth;
    bool is_blank;         // Nothing was ever put into it.
    const Loop *stands_in; // It stands for whatever each pass of this loop finds.
    union {
        Linear form;
        RangeTest test;
        struct {
            LIST(Symbolic *) parts;
            uint32_t payload_of; // A variant plus 1, or 0.
            bool is_conditional; // A payload whose parts mean nothing unless the enum holds that variant.
        };
        Lvalue target;
        TypeId element;
        Interval element_range;
        InstanceId function;
    };
};

static inline bool is_conditional_payload(const Symbolic *value) {
    return value && value->kind == SYMBOLIC_RECORD && value->is_conditional;
}

// The record of a proof (proof.h), which is made only for the interpreter's oracle.
typedef struct Step Step;
typedef struct Scope Scope;

// One call that is being run.
typedef struct Activation {
    const struct Activation *caller;
    InstanceId instance;
    const NirBody *body;
    const Summary *summary;
    uint32_t first_variable; // Plus a LocalId.
    uint32_t statement;      // The one that is running.
    uint32_t depth;
    uint32_t outermost_statement; // Of a callee: the call in the function that is being proved.
    bool is_trusted; // It is, or is inside, a call that other proofs answer for, such as one of a `@noPanic` function.
    uint32_t *last_arrival; // By BlockId, in Prover.arrivals. Returns arrive at block 0.
    const Scope *scope;
} Activation;

// One way through the code, as far as it has been run.
typedef struct {
    Point point;
    Step *step; // Its last in the record, if there is one.
} Path;

typedef LIST(Path) Paths;

// A path that has reached a block.
typedef struct {
    Path path;
    uint32_t *list; // The block's entry in `last_arrival`.
    uint32_t previous;
} Arrival;

// A result that is not linear in its operands, such as a product. The same operation on the same operands always gets
// the same unknown.
typedef struct {
    Operator op;
    Linear left, right;
    UnknownId unknown;
} Derived;

// The unknown for the size or the alignment of a type that C lays out.
typedef struct {
    Intrinsic query;
    TypeId type;
    UnknownId unknown;
} Measure;

typedef struct {
    Optimiser *optimiser;
    Program *program;
    Arena *arena;
    State state;
    Activation *activation;
    VariableIds watched; // Those that are or have been lent.
    VEC(Derived) derived;
    VEC(Measure) measures;
    LIST(Symbolic) unused_values; // They are allocated several at a time.

    // A loop that is run again takes back what its last run added to these.
    VEC(Arrival) arrivals;
    VEC(Obstacle *) obstacles;
    VEC(const Arguments *) calls;
    VEC(Linear) wishes; // While guessing a precondition: claims over the unknowns below `first_unnamed`.

    uint32_t first_unnamed;
    uint32_t end_of_risks;  // See find_end_of_risks.
    uint32_t loop_depth;    // In the function that is being proved.
    uint32_t unnamed_since; // No unknown that is born from then on is a value that its running loop starts with.
    bool *is_lent_mutably;  // By LocalId of the function that is being proved. Made on demand.
    Reach *reach;           // By statement of the function that is being proved.
    bool *may_be_reversed;  // Likewise: see Obstacle.has_ordered_ends.
    int64_t fuel;           // In statements. Without it, no call is entered and no loop is run twice.
    uint64_t max_distance;  // Past this, the function is given up.
    uint32_t max_weight;    // Of a callee that is entered though it is not small.
    uint32_t max_depth;     // Of calls that are entered.

    Proof *proof; // Null unless it is being recorded.
    Step *step;
} Prover;

static inline Path current_path(const Prover *prover) {
    return (Path){prover->state.point, prover->step};
}

static inline void resume_path(Prover *prover, Path path) {
    state_go(&prover->state, path.point);
    prover->step = path.step;
}

static inline VariableId variable_of(const Activation *activation, LocalId local) {
    return (VariableId){activation->first_variable + local.index};
}

static inline uint32_t outermost_statement(const Activation *activation) {
    return activation->caller ? activation->outermost_statement : activation->statement;
}

static inline const NirStatement *running_statement(const Prover *prover) {
    return &prover->activation->body->statements.items[prover->activation->statement];
}

// symbolic.c

Interval range_of_type(const Program *program, TypeId type);
Symbolic *new_symbolic(Prover *prover, SymbolicKind kind, TypeId type);
Symbolic *any_value(Prover *prover, TypeId type);

// Any value of the shape of another, which may be a payload.
Symbolic *any_value_like(Prover *prover, const Symbolic *model);

Symbolic *integer_value(Prover *prover, TypeId type, const Linear *form);
Symbolic *constant_value(Prover *prover, TypeId type, Wide constant);
Symbolic *view_value(Prover *prover, TypeId type, const Linear *length);
Linear new_unknown(Prover *prover, Interval bounds);

// The linear form of an integer or a `bool`.
const Linear *form_of(Prover *prover, const Symbolic *value);

// Null if that part is not followed.
Symbolic *part_of(Prover *prover, Symbolic *whole, uint32_t index);

// A copy with one part replaced.
Symbolic *with_part(Prover *prover, Symbolic *whole, uint32_t index, Symbolic *part);

// Marks a payload as conditional (see above), for a join at which only one path has that variant. It may be null.
Symbolic *as_conditional(Prover *prover, Symbolic *payload);

// A payload is the same as its conditional copy.
bool is_same_value(const Symbolic *a, const Symbolic *b);

// Whether it is a constant integer or `bool`. The value may be null.
bool constant_of(const Symbolic *value, Wide *constant);

// memory.c

Lvalue locate_place(Prover *prover, PlaceId place);
Lvalue target_of_reference(Prover *prover, Symbolic *reference, TypeId type);

// These change nothing that is known. They give false or null where that is too little, and for a part of an enum.
bool peek_at_field(Prover *prover, PlaceId place, Lvalue *target);
Symbolic *peek_at_target(Prover *prover, const Lvalue *target);

// A copy of the target's whole variable, in which nothing is known of the target.
Symbolic *without_part(Prover *prover, Symbolic *whole, const Lvalue *target);

Symbolic *read_target(Prover *prover, const Lvalue *target, TypeId type);
Symbolic *read_place(Prover *prover, PlaceId place);
Symbolic *read_operand(Prover *prover, uint32_t position);
const Linear *read_integer(Prover *prover, uint32_t position);

// Writes to the running statement's destination, if it has one. A null value means that nothing is known of it.
void write_result(Prover *prover, Symbolic *value);

// Gives a value to a variable that no other path can see: a fleeting one, or a parameter that has had none.
void set_variable(Prover *prover, VariableId variable, Symbolic *value);

Symbolic *lend_place(Prover *prover, PlaceId place, TypeId reference);
void lend_variable(Prover *prover, VariableId variable, Lending lending);
void expose(Prover *prover, Symbolic *reference);
void forget_variable(Prover *prover, VariableId variable);
void forget_elements(Prover *prover, TypeId element);
void forget_memory(Prover *prover);

// Forgets what a callee may have changed through this argument, for a callee that writes only through its arguments.
void forget_through(Prover *prover, Symbolic *argument);

// Removes the variables numbered `first` or higher from `watched`. No point that is still needed has a value for them.
void stop_watching(Prover *prover, VariableId first);

// arithmetic.c and tests.c. A function that gives a `bool` says whether the path goes on.

bool run_arithmetic(Prover *prover, const NirStatement *statement);
Symbolic *wrap_to(Prover *prover, TypeId type, const Linear *exact);

// The mathematical value of `a + b`, `a - b` or `a * b`, which may be outside the type's range.
Linear exact_result(Prover *prover, Operator op, const Linear *a, const Linear *b, TypeId type);

Symbolic *compare(Prover *prover, Operator op);
Symbolic *negate(Prover *prover, const Symbolic *truth);
Symbolic *test_outside(Prover *prover, const Linear *form, Interval interval);
bool assume_truth(Prover *prover, const Symbolic *truth, bool is_true);

// Handles a check that panics with `kind` unless `claim >= 0`.
bool require_claim(Prover *prover, const Linear *claim, PanicKind kind);
bool require_at_most(Prover *prover, const Linear *smaller, const Linear *larger, PanicKind kind);
bool require_check(Prover *prover, CheckKind check);

// `inner` is a callee's own obstacle.
void add_obstacle(Prover *prover, PanicKind kind, const Obstacle *inner);

// arguments.c

void note_arguments(Prover *prover, const NirStatement *call);
void keep_calls(const Prover *prover, Summary *summary);
void assume_arguments(Prover *prover);

// preconditions.c

// Given a claim that was not proved, looks for a test before the loop that would imply it, and adds that to `wishes`.
void wish_for(Prover *prover, const Linear *claim);

// Whether wish_for could succeed with this claim, if its loop were run alone. It saves that run where there is no hope.
bool may_be_wished_for(const Prover *prover, const Linear *claim);

// fleeting.c

// By LocalId.
const bool *find_fleeting_locals(const Optimiser *optimiser, const NirBody *body, Arena *scratch);

// risks.c

bool is_risk(const Optimiser *optimiser, const NirStatement *statement);

// The index after that of the last risk, or 0 if there is none.
uint32_t find_end_of_risks(const Optimiser *optimiser, const NirBody *body);

// `obstacles` is by statement. If it is null, every risk counts as one.
bool is_relay(const Optimiser *optimiser, const NirBody *body, Obstacle *const *obstacles);

// join.c

// Merges the paths, and leaves the state at a point whose facts hold on all of them.
void join_paths(Prover *prover, Paths paths);

// proof.c

void record_activation(Prover *prover, Activation *activation);
void record_statement(Prover *prover);
void record_reading(Prover *prover, PlaceId place, const Symbolic *value);
void record_setting(Prover *prover, VariableId variable, const Symbolic *value);
void record_callee(Prover *prover, InstanceId callee);
void record_result(Prover *prover);

// Gives the path that leaves the running terminator by that edge, at the current point.
Path record_edge(Prover *prover, uint32_t position);

// record_join is called at the joined point, and then record_choice for each unknown that the join made, with its value
// on each path.
void record_join(Prover *prover, Paths paths);
void record_choice(Prover *prover, Paths paths, UnknownId unknown, const Symbolic *const *values);

void record_end(Prover *prover);

// blocks.c, loops.c, statements.c and calls.c

void begin_proof(Prover *prover, Optimiser *optimiser, Activation *activation, InstanceId instance, Arena *scratch);

void begin_activation(Prover *prover, Activation *activation, InstanceId instance);

// Runs the activation's body from the current point, and gives the paths on which it returns.
Paths run_activation(Prover *prover);

// Executes those of the blocks from `first` to `last` that some path has reached.
void run_blocks(Prover *prover, BlockId first, BlockId last);

// Executes a block from the statement `from`, at the current point. `ways` is the number of paths that execute this
// part of the block separately.
void run_block(Prover *prover, BlockId block, uint32_t from, uint32_t ways);

// The paths that have reached the block, among those at position `since` or later in Prover.arrivals.
Paths arrivals_at(Prover *prover, BlockId block, uint32_t since);
void take_back_arrivals(Prover *prover, uint32_t count);

// Executes a whole loop. The current point is the state in which it is entered.
void run_loop(Prover *prover, BlockId head);

// Executes a statement that is neither a call nor a terminator.
bool run_plain_statement(Prover *prover, const NirStatement *statement);

// The ways in which a callee that was entered may return, and the variable that holds its result on each.
typedef struct {
    Paths paths;
    VariableId result;
} Returns;

// Says whether the callee was entered. If so, the call ends in at most `most_ways` ways, and finish_call takes up each
// in turn. Otherwise the call is over.
bool run_symbolic_call(Prover *prover, const NirStatement *call, uint32_t most_ways, Returns *returns);
void finish_call(Prover *prover, Path path, VariableId result);

#endif
