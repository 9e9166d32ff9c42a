// From checked generic bodies to the final program: what the entry points reach, monomorphised, with every drop made an
// ordinary call.
#ifndef INSTANCES_INSTANCES_H
#define INSTANCES_INSTANCES_H

#include "diagnostics/diagnostics.h"
#include "nir/nir.h"
#include "safety/safety.h"

enum { INSTANCE_MAX_DEPTH = 64 }; // §20.4

// What the C compiler is told.
typedef enum { INLINING_OPTIONAL, INLINING_ALWAYS, INLINING_NEVER } Inlining;

// A member of an imported struct that the optimiser loads once where the program loads it twice. That is right only if
// the header does not make it volatile and, if another member is written in between, only if they do not overlap.
typedef struct {
    TypeId owner;
    uint32_t field;
    bool passes_store;
} ReusedMember;

typedef struct {
    Callee callee;     // Dispatched and concrete. The function is absent in glue, which the compiler writes.
    TypeId dropped;    // For drop glue, which takes `borrow mut` of this type and destroys the value.
    Callee dispatched; // For glue that makes this call on whichever type is behind a `dyn`.
    NirBody *body;     // Final NIR, in which every type has a layout. Null for an extern function or an intrinsic.
    // Library code that may panic. It is given its caller's location, and reports that in place of its own.
    bool reports_caller;
    bool reads_call_site; // It needs that location even if it cannot panic.
    bool is_unchecked;    // A twin of another instance, for the calls that were proved not to panic.
    bool discards_result; // It calls another instance and destroys the result, which is large.
    bool shares_storage;  // Values that were in different locals now follow each other in one.
    Inlining inlining;
    // In a variant, which is a copy for calls that pass known closures: the function of the first of those.
    FunctionId specialised_for;
    InstanceId task; // Of `startFrame`, `resumeFrame` and `takeResult`: the code that runs in the frame.
    VEC(ReusedMember) reused_members;
    // Set by the `tasks` pass.
    TypeId frame;       // The body has become `resume(frame) -> bool`, for a frame of this type.
    bool drives_frames; // The body works on the fields of frames, its own or others'.
} Instance;

typedef struct {
    VEC(Instance) list;        // By InstanceId, in an order that depends on the source alone.
    VEC(InstanceId) roots;     // `main` and the exports, in source order.
    VEC(InstanceId) addressed; // For each of Program.function_addresses.
    InstanceId close_caches;   // What a kernel module calls as it goes. None unless the program can open a cache.
    InstanceId push_frame, pop_frame; // For recursion through `await`. None without a frame stack or async code.
} Instances;

// The check of every instance that the program can have: for an endless or oversized instantiation (N0266, N0259), one
// that would move C state (N0294), and the like.
typedef struct Survey Survey;

Survey *survey_start(Program *program);
void survey_add_body(Survey *survey, const NirBody *body);

// Asks `bodies` for library functions alone, and lists for `safety` what it finds. False if an error left that list
// incomplete.
bool survey_instances(Survey *survey, BodySource bodies, Safety *safety, Diagnostics *diagnostics);

// False for an instance of one of the program's generic functions that the walk did not come by.
bool survey_has_passed(const Survey *survey, Callee instance);

// For a program that has passed the survey: an instance which that missed is an internal error. It allocates in the
// program's arena, and changes the bodies.
void instances_collect(Instances *instances, Program *program, const Survey *survey, BodySource bodies);

// Reports each line of the program that needs an atomic operation which the target lacks (N0940).
void instances_check_atomics(const Instances *instances, const Program *program, Diagnostics *diagnostics);

static inline const Instance *instances_get(const Instances *instances, InstanceId id) {
    return &instances->list.items[id.index];
}

// What it is an instance of, or dispatches. Null for drop glue.
static inline const Function *instance_function(const Program *program, const Instance *instance) {
    return program_function(program, PRESENT(instance->callee.function) ? instance->callee.function
                                                                        : instance->dispatched.function);
}

static inline bool instance_is_async(const Program *program, const Instance *instance) {
    return instance->body && instance_function(program, instance) && instance_function(program, instance)->is_async;
}

// The `Frame<F>` of an instance that has a `task`.
TypeId instance_task_frame(Program *program, const Instance *instance);

// The code that a call runs: its callee, or for `resumeFrame` the task's.
InstanceId instances_code_of(const Instances *instances, const Program *program, InstanceId callee);

typedef VEC(InstanceId) InstanceIds;

// Those that have bodies, each after the ones that it calls, except around a recursion.
InstanceIds instances_callees_first(const Instances *instances, Arena *arena);

// By InstanceId: whether an export named `memcpy`, `memset` or the like runs it. Such code must not be turned into a
// call of one of those, which could be a call of itself.
const bool *instances_behind_builtins(const Instances *instances, const Program *program, Arena *arena);

// `name<arguments>`, for glue too.
void instance_write_name(Buffer *out, const Program *program, const Instance *instance);

void instances_dump(Buffer *out, const Program *program, const Instances *instances);

#endif
