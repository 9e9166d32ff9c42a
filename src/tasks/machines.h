// What the steps of the pass share. They run in this order, all but the first for one function after another:
//
//   await_graph.c  which frame needs which, and so the order of the functions and their recursions
//   expand.c       an await becomes: fill the callee's frame, run it, and take its result
//   loops.c        the loops that hold a suspension
//   loans.c        which locals hold the address of which
//   occupancy.c    which locals outlast a suspension, and where each needs its storage
//   arrange.c      which of those share storage
//   resume.c       the body, with those locals in the frame and a way in at each suspension
#ifndef TASKS_MACHINES_H
#define TASKS_MACHINES_H

#include "tasks/tasks.h"
#include "types/frames.h"

// await_graph.c

typedef struct {
    InstanceId target;
    Span span;
    bool is_held; // Not an await: a local holds the target's `Frame<F>`, as `Async.race` does with its children.
} AwaitEdge;

typedef struct {
    VEC(AwaitEdge) edges;
    uint32_t component; // Instances that reach each other have the same number. 0 unless it is async.
    bool is_recursive;
} AwaitNode;

typedef struct {
    AwaitNode *nodes;  // By InstanceId.
    InstanceIds order; // The async instances, each after those that it reaches, except within a component.
} AwaitGraph;

AwaitGraph find_await_graph(Program *program, const Instances *instances, Arena *arena);

// The frames.

// The fields that an awaiter uses come first, so that it can name them before the rest are known.
enum {
    FIELD_STATE,  // 0 before the start, and then the number of the suspension at which to go on.
    FIELD_RESULT, //
    FIELD_STACK,  // In a recursion, the frame's own address if it is on the frame stack, and null if not. Else `void`.
    FIELD_FIRST_PARAMETER,
};

typedef struct {
    Program *program;
    Instances *instances;
    AwaitGraph graph;
    bool keeps_variables; // See TaskOptions.

    // By InstanceId, as they were before the pass.
    uint32_t instance_count;
    uint32_t *parameter_counts;
    const bool *keeps_addresses; // See find_address_keepers.
} Machines;

static inline TypeId frame_of(const Machines *machines, InstanceId id) {
    return instances_get(machines->instances, id)->frame;
}

// Whether the caller keeps the callee's frame on the frame stack, and only a pointer in its own.
static inline bool is_stacked(const Machines *machines, InstanceId caller, InstanceId callee) {
    return machines->graph.nodes[caller.index].component == machines->graph.nodes[callee.index].component;
}

// expand.c

typedef struct {
    NirBody *body; // An await is now a call without a result, whose one operand is the callee's frame.
    LocalId stack; // Stands for FIELD_STACK.
} Expansion;

// One of the library's four intrinsics for a `Frame<F>`.
bool is_frame_operation(const Machines *machines, const NirStatement *statement);

// Also replaces the library's operations on a `Frame<F>`, which a function that is not async may have too.
Expansion expand_awaits(Machines *machines, InstanceId id, Arena *arena);

// In an expanded body: NIR_SUSPEND or an await. The library's `resumeFrame` calls the same code, with a reference.
static inline bool is_suspension(const Machines *machines, const NirBody *body, const NirStatement *statement) {
    return statement->kind == NIR_SUSPEND ||
           (statement->kind == NIR_CALL && PRESENT(frame_of(machines, statement->instance)) &&
            SAME(nir_operand(body, statement, 0)->type, frame_of(machines, statement->instance)));
}

// loops.c

// The loops that a resumed function must enter by their heads, since the graph has to stay reducible.
typedef struct {
    BlockId *loop_of; // By BlockId: the head of the innermost such loop that holds it. A head is in its own loop.
    BlockId *outer;   // By the BlockId of a head: the next such loop around its own.
} ResumedLoops;

ResumedLoops find_resumed_loops(const Machines *machines, const NirBody *body, Arena *arena);

// loans.c

typedef VEC(LocalId) LocalIds;

typedef struct {
    bool escapes;     // The local's address may be anywhere.
    LocalIds holders; // Otherwise it is in these at most.
} Lending;

// By InstanceId: whether it may keep an address that it is lent, beyond what its signature shows.
const bool *find_address_keepers(const Program *program, const Instances *instances, Arena *arena);

// By LocalId, for an expanded body.
const Lending *follow_loans(const Machines *machines, InstanceId id, const NirBody *body, Arena *arena);

// occupancy.c

// The points from `first` up to `end`. Point 0 is before the body, and each statement has two: it reads, then writes.
typedef struct {
    uint32_t first, end;
} Stretch;

// A local that lives in the frame.
typedef struct {
    LocalId local;
    VEC(Stretch) stretches; // Where it needs its storage, in order.
} Resident;
typedef VEC(Resident) Residents;

// In the order of their locals. The result and the parameters are always among them.
Residents find_residents(const Machines *machines, Expansion expansion, ResumedLoops loops, const Lending *lendings,
                         Arena *arena);

// arrange.c

// Completes the frame type. Gives the field of each local by LocalId, or 0 for one that stays on the C stack.
const uint32_t *arrange_frame(Program *program, TypeId frame, Expansion expansion, Residents residents, Arena *arena);

// resume.c

NirBody *write_resume_function(const Machines *machines, InstanceId id, const NirBody *expanded, ResumedLoops loops,
                               const uint32_t *fields, Arena *scratch);

// inlining.c, once every body is written

void choose_inlining(const Machines *machines, Arena *scratch);

// explain.c

// Reports a frame that is larger than any value may be.
void check_frame_sizes(const Machines *machines, Diagnostics *diagnostics);
void explain_frames(const Machines *machines, Buffer *out, Arena *scratch);

#endif
