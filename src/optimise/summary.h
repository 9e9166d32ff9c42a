// What the optimiser knows of each instance. Callees are summarised before their callers, except around a recursion.
#ifndef OPTIMISE_SUMMARY_H
#define OPTIMISE_SUMMARY_H

#include "instances/instances.h"

// What a call may change that its caller could have read.
typedef enum { WRITES_NOTHING, WRITES_THROUGH_ARGUMENTS, WRITES_ANYTHING } Writes;

// Why a statement was not shown to be free of panics.
typedef struct Obstacle {
    InstanceId instance;
    uint32_t statement;
    PanicKind kind;               // 0 in a call.
    bool is_unexamined;           // The prover gave the function up.
    bool has_ordered_ends;        // In a range whose start is never after its end.
    bool may_yield_to_test;       // A test before its loop or block might remove it (prover/preconditions.c).
    const struct Obstacle *inner; // In the function that is called, if that is known.
    const struct Obstacle *cause; // The innermost, or null if that is this one.
} Obstacle;

static inline const Obstacle *innermost_obstacle(const Obstacle *obstacle) {
    return obstacle->cause ? obstacle->cause : obstacle;
}

enum {
    EXACT_OBSTACLES = 32,      // In a chain, calls may be left out after this many. The cause never is.
    PROMISED_WEIGHT = 1 << 13, // Of the largest callee that a `@noPanic` function proves with its own arguments.
    WEIGHT_UNBOUNDED = 1 << 30,
};

typedef uint8_t Reach;
enum {
    REACHED_NEVER,
    REACHED_IN_ONE_PASS, // In a loop whose first pass never ends.
    REACHED,
};

typedef struct Arguments Arguments; // The ranges of what a call passes (prover/arguments.c).
typedef struct Proof Proof;         // The record of a proof, for the interpreter's oracle (prover/proof.h).

typedef struct {
    uint32_t weight; // Its statements and those of all it calls. A recursion makes it unbounded.
    Writes writes;
    bool has_checks;      // In it or in something that it calls.
    bool has_loops;       // Likewise.
    bool takes_addresses; // It casts a reference to a raw pointer.
    bool makes_boxes;
    bool promises; // `@noPanic`
    bool is_analysed;
    bool is_relay;            // It can panic only in a closure that it is passed (prover/risks.c).
    const BlockId *loop_ends; // See find_loop_ends.
    const bool *is_fleeting;  // By LocalId (prover/fleeting.c). The prover makes it when it first runs the body.

    // See prover/arguments.c.
    bool has_known_callers, has_noted_calls;
    LIST(const Arguments *) calls; // Those that it makes of functions that have known callers.
    Arguments *arguments;          // What all the calls of it pass. Null if they may pass anything.

    // What holds for all of `arguments`. The tables are by statement, and null where there are no checks.
    Obstacle **obstacles;
    const Obstacle *first_obstacle;
    const Reach *reach;
    bool may_gain_from_test; // One of the obstacles may yield to one.

    const NirBody *unversioned; // If a loop has been given a copy: the body as it was, from which a twin is made.
} Summary;

// A line of an explanation.
typedef struct {
    uint32_t position, order;
    const char *text;
} Remark;

typedef struct {
    Program *program;
    Instances *instances;
    Arena *arena;
    Summary *summaries;            // By InstanceId.
    uint32_t summary_count;        // The instances that the passes add have none.
    uint64_t wasted_fuel;          // What broken promises have used beyond the share of any function.
    bool has_function_values;      // Some body makes or calls one.
    VEC(InstanceId) order;         // Those with bodies, callees first.
    Map containment;               // For the prover: whether one type has another in it.
    struct Table *tables;          // For the prover, by ConstantId: the range of a constant's elements.
    const Proof **proofs;          // By InstanceId. Null unless proofs are to be recorded.
    Map block_intrinsics;          // From a FunctionId to its InstanceId.
    const bool *is_behind_builtin; // See instances_behind_builtins.
    bool wants_remarks;
    VEC(Remark) remarks;
} Optimiser;

// Fills in `order`, and what can be read off the bodies.
void summarise_instances(Optimiser *optimiser);

// Brings the summary up to date after the body has changed. The caller must then find its obstacles again.
void summarise_changed_body(Optimiser *optimiser, InstanceId id);

static inline const Summary *summary_of(const Optimiser *optimiser, InstanceId id) {
    return &optimiser->summaries[id.index];
}

// These let a pass leave a body unread. They are true of an instance that has no summary.

static inline bool may_make_boxes(const Optimiser *optimiser, InstanceId id) {
    return id.index >= optimiser->summary_count || summary_of(optimiser, id)->makes_boxes;
}

static inline bool may_have_loops(const Optimiser *optimiser, InstanceId id) {
    return id.index >= optimiser->summary_count || summary_of(optimiser, id)->loop_ends;
}

// That of the code that a call of the instance runs: see instances_code_of.
static inline const Summary *summary_of_code(const Optimiser *optimiser, InstanceId callee) {
    return summary_of(optimiser, instances_code_of(optimiser->instances, optimiser->program, callee));
}

// Whether a call may panic, or run code that is not known.
static inline bool summary_may_panic(const Summary *summary) {
    return summary->has_checks && !summary->promises && (!summary->is_analysed || summary->first_obstacle);
}

// The function of a call that has no body: C's, or an intrinsic. Otherwise null.
const Function *bodiless_callee(const Optimiser *optimiser, InstanceId id);

// How such a function may panic, or 0.
PanicKind bodiless_panic(const Program *program, const Function *function);

// Fills in the instance's obstacles (prover/).
void find_obstacles(Optimiser *optimiser, InstanceId id, Arena *scratch);

// The first is called before any proof. A function with known callers need then not be proved before the second, which
// proves it for the arguments that they pass.
void find_known_callers(Optimiser *optimiser);
void prove_for_callers(Optimiser *optimiser);

#endif
