// The steps of machines.h, in order.
#include "tasks/machines.h"

// Which instances become state machines.

static bool is_self_suspending(const NirBody *body) {
    FOR_EACH (const NirStatement, statement, body->statements)
        if (statement->kind == NIR_SUSPEND)
            return true;
    return false;
}

// By InstanceId. An async function that can never suspend stays a plain function, unless a task starts in it.
static const bool *find_machines(const Machines *machines, Arena *arena) {
    bool *is_machine = ARENA_ARRAY(arena, bool, machines->instances->list.count);
    FOR_EACH (const Instance, instance, machines->instances->list)
        if (PRESENT(instance->task))
            is_machine[instance->task.index] = true;
    FOR_EACH (const InstanceId, id, machines->graph.order) {
        const AwaitNode *node = &machines->graph.nodes[id->index];
        is_machine[id->index] |=
            node->is_recursive || is_self_suspending(instances_get(machines->instances, *id)->body);
        FOR_EACH (const AwaitEdge, edge, node->edges)
            is_machine[id->index] |= !edge->is_held && is_machine[edge->target.index];
    }
    return is_machine;
}

// Frames.

static const char *frame_name(const Program *program, const Instance *instance, Arena *arena) {
    const Function *function = instance_function(program, instance);
    const char *name = program_text(program, function->declaration.name);
    if (!PRESENT(function->closure.enclosing))
        return arena_format(arena, "Frame_%s", name);
    return arena_format(arena, "Frame_%s_%s",
                        program_text(program, program_function(program, function->closure.enclosing)->declaration.name),
                        name);
}

// Variables are in camel case, so these names seldom displace one.
static Field named_field(Program *program, const char *name, TypeId type) {
    return (Field){.name = intern_text(program->interner, name), .type = type};
}

static void declare_frame(const Machines *machines, InstanceId id, Arena *scratch) {
    Program *program = machines->program;
    Instance *instance = &machines->instances->list.items[id.index];
    const NirBody *body = instance->body;
    const AwaitNode *node = &machines->graph.nodes[id.index];
    uint32_t most_states = 1 + node->edges.count;
    FOR_EACH (const NirStatement, statement, body->statements)
        most_states += statement->kind == NIR_SUSPEND;
    FieldList fields;
    LIST_ALLOC(scratch, &fields, FIELD_FIRST_PARAMETER + body->parameter_count);
    fields.items[FIELD_STATE] = named_field(program, "resume_at", most_states <= UINT8_MAX + 1 ? TY(U8) : TY(U32));
    fields.items[FIELD_RESULT] = named_field(program, "task_result", nir_local(body, NIR_RESULT)->type);
    fields.items[FIELD_STACK] =
        named_field(program, "stacked_at", node->is_recursive ? type_pointer(program, TY(U8), true) : TY(VOID));
    for (uint32_t i = 0; i < body->parameter_count; i++) {
        const NirLocal *local = nir_local(body, nir_parameter(i));
        fields.items[FIELD_FIRST_PARAMETER + i] =
            (Field){.name = local->name, .span = local->span, .type = local->type};
    }
    machines->parameter_counts[id.index] = body->parameter_count;
    instance->drives_frames = true;
    instance->frame = type_new_frame(program, frame_name(program, instance, scratch), fields);
}

static void make_machine(Machines *machines, InstanceId id, Arena *scratch) {
    const Expansion expansion = expand_awaits(machines, id, scratch);
    const ResumedLoops loops = find_resumed_loops(machines, expansion.body, scratch);
    const Lending *lendings = follow_loans(machines, id, expansion.body, scratch);
    const Residents residents = find_residents(machines, expansion, loops, lendings, scratch);
    const uint32_t *fields = arrange_frame(machines->program, frame_of(machines, id), expansion, residents, scratch);
    machines->instances->list.items[id.index].body =
        write_resume_function(machines, id, expansion.body, loops, fields, scratch);
}

static bool operates_on_frames(const Machines *machines, const NirBody *body) {
    FOR_EACH (const NirStatement, statement, body->statements)
        if (is_frame_operation(machines, statement))
            return true;
    return false;
}

void tasks_make_state_machines(Program *program, Instances *instances, TaskOptions options, Diagnostics *diagnostics) {
    Arena arena = {0}, scratch = {0};
    const uint32_t count = instances->list.count;
    Machines machines = {.program = program,
                         .instances = instances,
                         .graph = find_await_graph(program, instances, &arena),
                         .keeps_variables = options.keeps_variables,
                         .instance_count = count,
                         .parameter_counts = ARENA_ARRAY(&arena, uint32_t, count),
                         .keeps_addresses = find_address_keepers(program, instances, &arena)};
    const bool *is_machine = find_machines(&machines, &arena);
    FOR_EACH (const InstanceId, id, machines.graph.order)
        if (is_machine[id->index])
            declare_frame(&machines, *id, &arena);
    FOR_EACH (const Instance, instance, instances->list)
        if (PRESENT(instance->task))
            type_define_task_frame(program, instance_task_frame(program, instance),
                                   frame_of(&machines, instance->task));
    type_close_layouts(program);
    FOR_EACH (const InstanceId, id, machines.graph.order) {
        if (is_machine[id->index])
            make_machine(&machines, *id, &scratch);
        arena_reset(&scratch);
    }
    for (InstanceId id = {1}; id.index < count; id.index++) {
        const NirBody *body = instances_get(instances, id)->body;
        if (!body || !operates_on_frames(&machines, body))
            continue;
        NirBody *expanded = nir_copy(expand_awaits(&machines, id, &scratch).body, program->arena);
        instances->list.items[id.index].body = expanded;
        instances->list.items[id.index].drives_frames = true;
        arena_reset(&scratch);
    }
    choose_inlining(&machines, &scratch);
    check_frame_sizes(&machines, diagnostics);
    if (options.report && diagnostics->error_count == 0)
        explain_frames(&machines, options.report, &scratch);
    arena_free(&scratch);
    arena_free(&arena);
}
