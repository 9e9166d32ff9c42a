// What the C compiler is told about inlining resume functions. Inlined, an await that does not wait costs nothing: the
// stores into the callee's frame are forwarded, and the switch on its state is folded. C compilers do not foresee that,
// and count all of that code against a small callee.
#include "tasks/machines.h"

enum { TRIVIAL_MAX_WEIGHT = 24, FORCED_MAX_WEIGHT = 128, WEIGHT_TOO_GREAT = FORCED_MAX_WEIGHT + 1 };

// Such as `Timer.sleep`. A call costs little beside a wait. Clang would inline one that has a single caller, which
// makes that caller too large to be inlined in turn, even if it seldom waits.
static bool is_waiting_operation(const Program *program, const Instance *instance) {
    const Function *function = program_function(program, instance->callee.function);
    return function && function->declaration.visibility == VISIBILITY_PUBLIC &&
           program_package(program, &function->declaration)->is_standard;
}

// Its statements, and those of all that may be inlined into it. A callee without a weight yet is in a recursion.
static uint32_t weigh(const Instances *instances, const NirBody *body, const uint32_t *weights) {
    uint32_t weight = 0;
    FOR_EACH (const NirStatement, statement, body->statements) {
        const Instance *callee = statement->kind == NIR_CALL ? instances_get(instances, statement->instance) : NULL;
        weight += !nir_marks_storage(statement->kind);
        if (callee && callee->body && callee->inlining != INLINING_NEVER)
            weight += weights[statement->instance.index] != 0 ? weights[statement->instance.index] : WEIGHT_TOO_GREAT;
        if (weight >= WEIGHT_TOO_GREAT)
            return WEIGHT_TOO_GREAT;
    }
    return weight;
}

void choose_inlining(const Machines *machines, Arena *scratch) {
    Instances *instances = machines->instances;
    const InstanceIds order = instances_callees_first(instances, scratch);
    uint32_t *weights = ARENA_ARRAY(scratch, uint32_t, instances->list.count);
    FOR_EACH (const InstanceId, id, order) {
        Instance *instance = &instances->list.items[id->index];
        weights[id->index] = weigh(instances, instance->body, weights);
        if (PRESENT(instance->frame) && weights[id->index] > TRIVIAL_MAX_WEIGHT &&
            is_waiting_operation(machines->program, instance))
            instance->inlining = INLINING_NEVER;
        else if (PRESENT(instance->frame) && weights[id->index] <= FORCED_MAX_WEIGHT &&
                 instance->inlining != INLINING_NEVER)
            instance->inlining = INLINING_ALWAYS;
    }
}
