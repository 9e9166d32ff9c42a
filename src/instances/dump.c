// The final program as text.
#include "instances/instances.h"

typedef struct {
    const Program *program;
    const Instances *instances;
} Names;

void instance_write_name(Buffer *out, const Program *program, const Instance *instance) {
    if (PRESENT(instance->dropped))
        buffer_format(out, "drop<%s>", type_name(program, instance->dropped));
    else
        nir_write_callee(out, program, PRESENT(instance->callee.function) ? instance->callee : instance->dispatched);
}

static const char *instance_name(const void *context, InstanceId id) {
    const Names *names = context;
    const Instance *instance = instances_get(names->instances, id);
    Buffer name = {.arena = names->program->arena};
    buffer_text(&name, instance->is_unchecked ? "unchecked " : "");
    buffer_text(&name, PRESENT(instance->specialised_for) ? "specialised " : "");
    instance_write_name(&name, names->program, instance);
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
