// Walks over the calls between instances.
#include "instances/instances.h"

TypeId instance_task_frame(Program *program, const Instance *instance) {
    const TypeId pointer = program_function(program, instance->callee.function)->parameters.items[0].type;
    return type_substitute(program, type_get(program, pointer)->inner, instance->callee.arguments);
}

InstanceId instances_code_of(const Instances *instances, const Program *program, InstanceId callee) {
    const Instance *instance = instances_get(instances, callee);
    const bool resumes =
        PRESENT(instance->task) && instance_function(program, instance)->intrinsic == INTRINSIC_RESUME_FRAME;
    return resumes ? instance->task : callee;
}

typedef struct {
    InstanceId instance;
    uint32_t next_statement;
} Visit;

InstanceIds instances_callees_first(const Instances *instances, Arena *arena) {
    InstanceIds order = {0};
    VEC(Visit) path = {0};
    bool *is_seen = ARENA_ARRAY(arena, bool, instances->list.count);
    for (InstanceId root = {1}; root.index < instances->list.count; root.index++) {
        if (!is_seen[root.index] && instances_get(instances, root)->body)
            VEC_PUSH(arena, &path, (Visit){root, 0});
        is_seen[root.index] = true;
        while (path.count != 0) {
            Visit *visit = &VEC_LAST(&path);
            const NirBody *body = instances_get(instances, visit->instance)->body;
            if (visit->next_statement == body->statements.count) {
                VEC_PUSH(arena, &order, visit->instance);
                path.count--;
                continue;
            }
            const NirStatement *call = &body->statements.items[visit->next_statement++];
            if (call->kind != NIR_CALL || is_seen[call->instance.index])
                continue;
            is_seen[call->instance.index] = true;
            if (instances_get(instances, call->instance)->body)
                VEC_PUSH(arena, &path, (Visit){call->instance, 0});
        }
    }
    return order;
}

// The C library's functions that GCC or Clang calls in place of a loop, or of other calls.
static bool is_builtin(const char *symbol) {
    static const char *const builtins[] = {"memcpy", "memmove",   "memset", "memcmp", "bcmp",   "bcopy",  "bzero",
                                           "memchr", "rawmemchr", "strlen", "wcslen", "calloc", "mempcpy"};
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (strcmp(symbol, builtins[i]) == 0)
            return true;
    return false;
}

const bool *instances_behind_builtins(const Instances *instances, const Program *program, Arena *arena) {
    bool *is_reached = ARENA_ARRAY(arena, bool, instances->list.count);
    InstanceIds pending = {0};
    FOR_EACH (const InstanceId, root, instances->roots) {
        const Function *function = program_function(program, instances_get(instances, *root)->callee.function);
        if (function->c.entry == C_ENTRY_EXPORT && is_builtin(program_text(program, function->c.name)))
            VEC_PUSH(arena, &pending, *root);
    }
    while (pending.count != 0) {
        const InstanceId id = VEC_POP(&pending);
        const NirBody *body = instances_get(instances, id)->body;
        if (!body || is_reached[id.index])
            continue;
        is_reached[id.index] = true;
        FOR_EACH (const NirStatement, statement, body->statements)
            if (nir_names_function(statement->kind))
                VEC_PUSH(arena, &pending, statement->instance);
    }
    return is_reached;
}
