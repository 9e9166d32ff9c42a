// The optimiser's passes, most of which act on what the prover found. optimise.c runs them in order.
#ifndef OPTIMISE_PASSES_H
#define OPTIMISE_PASSES_H

#include "optimise/optimise.h"
#include "optimise/summary.h"

// 0 unless the statement has a check of its own.
CheckClass class_of_check(const NirStatement *statement);

// A check on a path that cannot be taken, or in a loop that cannot repeat, is kept unless it is its function's last. It
// costs next to nothing there, and without it a C compiler that cannot see as much might warn about the impossible
// path.
static inline bool is_proved(const Summary *summary, uint32_t statement) {
    return summary->is_analysed && !summary->obstacles[statement] &&
           (summary->reach[statement] == REACHED || !summary->first_obstacle);
}

// A suspension, or a call that may lead to one.
static inline bool is_await(const Optimiser *optimiser, const NirStatement *statement) {
    return statement->kind == NIR_SUSPEND ||
           (statement->kind == NIR_CALL &&
            instance_is_async(optimiser->program, instances_get(optimiser->instances, statement->instance)));
}

// `is_promised` says that a `@noPanic` function may run it.
void load_once(Optimiser *optimiser, InstanceId id, bool is_promised, Arena *scratch);

void check_promises(const Optimiser *optimiser, Diagnostics *diagnostics);
void version_loops(Optimiser *optimiser, InstanceId id, Arena *scratch);
void remove_checks(Optimiser *optimiser, unsigned classes);
void use_block_operations(Optimiser *optimiser, InstanceId id, Arena *scratch);

// Without operands or a destination.
NirStatement call_of_intrinsic(Optimiser *optimiser, FunctionId intrinsic, Span span);

// explain.c

// One is called before any check is removed, and the other after.
typedef struct Explainer Explainer;
Explainer *begin_explaining(Optimiser *optimiser, OptimiseOptions options);
void finish_explaining(const Explainer *explainer);

void add_remark(Optimiser *optimiser, InstanceId id, Span span, const char *text);
void add_remark_even_in_twin(Optimiser *optimiser, InstanceId id, Span span, const char *text);
void write_remarks(const Optimiser *optimiser, Buffer *out);

// These come last.
void place_boxes(Optimiser *optimiser, OptimiseOptions options);
void specialise_closure_calls(Optimiser *optimiser, OptimiseOptions options);
void build_results_in_boxes(Optimiser *optimiser);
void leave_moved_values_in_place(Optimiser *optimiser, InstanceId id, Arena *scratch);
void pass_large_values_by_reference(Optimiser *optimiser);
void clear_exposed_padding(Optimiser *optimiser);

// obstacles.c: what was missing, in the program's own words.

const NirStatement *obstacle_statement(const Optimiser *optimiser, const Obstacle *obstacle);

// As "index out of bounds: 'i < bytes.length' is not known". It describes the innermost obstacle, and one
// in the library in terms of the arguments that the program passes.
const char *describe_obstacle(const Optimiser *optimiser, const Obstacle *obstacle, Arena *arena);

// `name<arguments>`
const char *describe_instance(const Optimiser *optimiser, InstanceId id, Arena *arena);

bool is_written_by_user(const Program *program, Span span);

#endif
