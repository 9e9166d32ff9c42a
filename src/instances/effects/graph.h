// What the parts of the effects pass share: the summaries, which are generic, and the graph of their instances.
#ifndef INSTANCES_EFFECTS_GRAPH_H
#define INSTANCES_EFFECTS_GRAPH_H

#include "instances/effects/effects.h"
#include "safety/safety.h"

// Code that an operation may run. If `callee` has a function, it is that function. If it has only one type argument, it
// is that type's drop glue. With neither, it is any function that a value with the effect list `list` may hold.
typedef struct {
    Callee callee;
    Effects list;
    TypeId signature; // Of such a value: its parameters and result, as a plain function type.
} CallTarget;

typedef enum {
    OPERATION_CALL,     // Also a drop, and a call through a value.
    OPERATION_AWAIT,    // Follows the call of an async function. It may suspend, whatever that function does.
    OPERATION_START,    // A task is put in a frame. It has the task's effects, but suspends nothing of the caller's.
    OPERATION_ARGUMENT, // A function given to the call before it, which counts if `@effectsOf` names the parameter.
    OPERATION_VALUE,    // A function is made a value. It does not run, and must keep to the list of the value's type.
    OPERATION_ERASURE,  // A box becomes that of a `dyn`. The target, the drop of its contents, does not run either.
    OPERATION_LEAK,     // A value is forgotten. Nor does this target, its drop.
} OperationKind;

typedef struct {
    OperationKind kind;
    Span span;
    CallTarget target;
    bool is_counted_by_caller; // It runs the function's own `@effectsOf` parameter.
    Effects allowed;           // Of a value.
    CallTarget called_as;      // Of a value: the target that a call through it has.
    TypeId later_guard;        // In drop glue: the type of a field that owns a guard and is destroyed after this.
    uint32_t call, position;   // Of an argument: the index of the call's operation, and that of the parameter.
} Operation;

static inline bool operation_runs(const Operation *operation) {
    return operation->kind != OPERATION_VALUE && operation->kind != OPERATION_ERASURE &&
           operation->kind != OPERATION_LEAK;
}

typedef struct {
    LIST(Operation) operations;
    LIST(GuardHolder) holders;
    LIST(LiveGuards) live; // Each `at` is an operation's index.
    Span change;           // The first statement that changes what no parameter leads to, if any: see assertions.c.
    Span asserted_change;  // The first in a `debugAssert` that does so, or that moves what was there before.
} Summary;

struct EffectSummaries {
    Program *program;
    const Summary **of_function; // By FunctionId; null until made.
    bool has_guards;
};

// values.c

// What is known of the function that a local or an operand holds (§32.5).
typedef struct {
    CallTarget target;
    bool is_counted_by_caller;
} Callable;

typedef struct Callables Callables;

// What a call through a value of this function type runs.
CallTarget target_of_values(Program *program, const Type *signature);

Callables *find_callables(Program *program, const NirBody *body, Arena *scratch);
Callable callable_of(const Callables *callables, const NirOperand *operand);

// summary.c

const Summary *summarise_glue(const EffectSummaries *summaries, TypeId type, Arena *arena);

// What an `@effectsOf` function may do besides its own effects, when it is called through a value.
Effects effects_of_counted_parameters(const Program *program, FunctionId id);

// infer.c

DEFINE_ID(NodeId);

// How one effect comes about.
typedef struct {
    uint32_t length;    // Of the shortest chain, counting its nodes. 0 if the node has no such effect.
    uint32_t operation; // Where that chain starts. In a node without a summary, an index of EffectGraph.values.
    NodeId last;        // Its last node that has operations.
    bool is_presumed;   // Every chain ends in code that might do anything.
} Cause;

typedef struct {
    CallTarget target;      // Dispatched and concrete.
    Span use;               // The program's call that asked for it, or for the library code that did.
    const Summary *summary; // Null for code that cannot be seen.
    NodeId *targets;        // By operation. None for one that runs nothing.
    uint32_t first_use;     // In EffectGraph.uses.
    Effects effects;
    Cause causes[EFFECT_COUNT];
} Node;

// An operation whose effects are those of the node that it is listed for.
typedef struct {
    NodeId user;
    uint32_t operation, next;
} NodeUse;

// A function that the program makes a value of, or a method that it puts behind a `dyn`.
typedef struct {
    NodeId function;
    Span span;
    uint32_t next; // Another that is called in the same way.
} FunctionValue;

typedef struct {
    EffectSummaries *summaries;
    Program *program;
    BodySource library;
    Diagnostics *diagnostics;
    Arena arena, scratch;
    VEC(Node *) nodes;         // By NodeId.
    VEC(NodeUse) uses;         // From index 1.
    VEC(FunctionValue) values; // From index 1.
    Map by_target;
    Map blamed, blamed_for_spin; // The spans that have a diagnostic.
    DiagCode spin_code;
} EffectGraph;

static inline Node *node_get(const EffectGraph *graph, NodeId id) {
    return graph->nodes.items[id.index];
}

// Which of its target's effects an operation has. An async function that sleeps is an error there, and is not one
// again in all that await it.
static inline Effects effects_passed_on(const EffectGraph *graph, const Operation *operation, const Node *target) {
    const Function *function = program_function(graph->program, target->target.callee.function);
    const unsigned kept =
        (function && function->is_async ? EFFECT_SLEEP : 0) | (operation->kind == OPERATION_START ? EFFECT_SUSPEND : 0);
    return (Effects)(target->effects & ~kept);
}

static inline bool target_is_drop(CallTarget target) {
    return !PRESENT(target.callee.function) && PRESENT(target.callee.arguments);
}

// For a function that a static's initialiser names: its node, and that of its `@effectsOf` parameters, if any.
typedef struct {
    NodeId function, parameters;
} AddressNodes;

AddressNodes find_address_nodes(EffectGraph *graph, const FunctionAddress *address);

// The node of a concrete target, made if it is new. None if it runs nothing.
NodeId find_node(EffectGraph *graph, CallTarget target, Span use);

// The target as it is in the instance `caller`.
CallTarget substitute_target(Program *program, CallTarget target, Callee caller);

void add_use(EffectGraph *graph, NodeId used, NodeId user, uint32_t operation);

// Makes the nodes that the program's functions and statics reach, and gives each its effects.
void infer_effects(EffectGraph *graph);

// indirect.c

// Makes each call through a value or a `dyn` a user of every function that it may run.
void link_indirect_calls(EffectGraph *graph);

// enforce.c

// False if the span has its error already.
bool claim_blame(EffectGraph *graph, Span span);

// assertions.c

void find_changes(const Program *program, const NirBody *body, Summary *summary, Arena *scratch);
void check_debug_assertions(EffectGraph *graph);

// explain.c

// Of the effect with this number: "sleep", "allocate" and so on.
const char *effect_verb(unsigned effect);

// "the call of 'f'", "the drop of a 'T'" and so on, for an operation of a node.
const char *describe_operation(EffectGraph *graph, const Node *node, uint32_t operation);

// "'f'", or "the closure in 'f'".
const char *describe_function(EffectGraph *graph, FunctionId id);

// Adds a note for each step from the node down to where the effect with this number comes from.
void explain_effect(EffectGraph *graph, Diagnostic *diagnostic, NodeId id, unsigned effect);

#endif
