// The final program as text.
#include "instances/instances.h"

typedef struct {
    const Program *program;
    const Instances *instances;
} Names;

static const char *instance_name(const void *context, InstanceId id) {
    const Names *names = context;
    const Instance *instance = instances_get(names->instances, id);
    Buffer name = {.arena = names->program->arena};
    if (PRESENT(instance->callee.function))
        nir_write_callee(&name, names->program, instance->callee);
    else
        buffer_format(&name, "drop<%s>", type_name(names->program, instance->dropped));
    return buffer_string(&name);
}

void instances_dump(Buffer *out, const Program *program, const Instances *instances) {
    const Names names = {program, instances};
    for (InstanceId id = {1}; id.index < instances->list.count; id.index++) {
        const NirBody *body = instances_get(instances, id)->body;
        if (body)
            nir_dump(out, program, body, instance_name(&names, id), instance_name, &names);
    }
}
