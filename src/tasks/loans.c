// How long a loan keeps a local in use. In
//
//     var page: [u8; 4096] = [0; 4096];  fill(mut page);  let sum = checksum(page);  await send(sum);
//
// `page` is in scope at the await, but no reference to it is, so it can stay on the C stack.
//
// The *holders* of a local are the locals that its address can flow into, whatever the order of the statements. The
// local is needed wherever one of them is read. If the address may get anywhere else it *escapes*, and the local is
// needed until its scope ends: unsafe code may keep a raw pointer for that long. An address escapes when it becomes a
// raw pointer, is stored behind a reference, or goes to a callee that could do either.
#include "tasks/machines.h"

enum { MOST_HOLDERS = 64 };

// Callees.

static bool is_trusted(const Program *program, const Instance *instance) {
    return !PRESENT(instance->callee.function) ||
           program_package(program, &instance_function(program, instance)->declaration)->is_relied_on;
}

// The library keeps no address for longer than its signatures say.
static bool keeps_addresses_itself(const Program *program, const Instance *instance) {
    const NirBody *body = instance->body;
    FOR_EACH (const NirStatement, statement, body->statements)
        if (statement->kind == NIR_CALL_INDIRECT)
            return true;
    for (PlaceId id = {1}; !is_trusted(program, instance) && id.index < body->places.count; id.index++)
        if (type_kind(program, nir_place(body, id)->type) == TYPE_POINTER)
            return true;
    return false;
}

const bool *find_address_keepers(const Program *program, const Instances *instances, Arena *arena) {
    bool *keeps = ARENA_ARRAY(arena, bool, instances->list.count);
    InstanceIds *users = ARENA_ARRAY(arena, InstanceIds, instances->list.count);
    InstanceIds pending = {0};
    for (InstanceId id = {1}; id.index < instances->list.count; id.index++) {
        const Instance *instance = instances_get(instances, id);
        if (PRESENT(instance->task))
            VEC_PUSH(arena, &users[instance->task.index], id);
        if (!instance->body)
            continue;
        FOR_EACH (const NirStatement, statement, instance->body->statements)
            if (nir_names_function(statement->kind))
                VEC_PUSH(arena, &users[statement->instance.index], id);
        if (keeps_addresses_itself(program, instance))
            VEC_PUSH(arena, &pending, id);
    }
    while (pending.count != 0) {
        const InstanceId id = VEC_POP(&pending);
        if (keeps[id.index])
            continue;
        keeps[id.index] = true;
        FOR_EACH (const InstanceId, user, users[id.index])
            VEC_PUSH(arena, &pending, *user);
    }
    return keeps;
}

// Flows.

// Where the addresses in one local, or the address of one local, may go next.
typedef struct {
    LocalIds targets;
    bool escapes;
} Outflow;

typedef struct {
    const Machines *machines;
    Program *program;
    const NirBody *body;
    Arena *arena;
    Outflow *of_values, *of_addresses; // By LocalId.
} Follower;

// Whether a callee could put a loan somewhere by way of such an argument.
static bool may_receive_loans(Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    return type_may_hold_loans(program, type->kind == TYPE_REFERENCE ? type->inner : id);
}

static bool lets_arguments_escape(const Follower *follower, const NirStatement *call) {
    const Machines *machines = follower->machines;
    if (call->kind == NIR_CALL_INDIRECT || call->instance.index >= machines->instance_count ||
        machines->keeps_addresses[call->instance.index])
        return true;
    if (is_suspension(machines, follower->body, call)) {
        const TypeList fields = type_fields(follower->program, frame_of(machines, call->instance), 0);
        for (uint32_t i = 0; i < machines->parameter_counts[call->instance.index]; i++)
            if (may_receive_loans(follower->program, fields.items[FIELD_FIRST_PARAMETER + i]))
                return true;
    }
    for (uint32_t i = 0; i < call->operands.count; i++)
        if (may_receive_loans(follower->program, nir_operand(follower->body, call, i)->type))
            return true;
    return false;
}

static void add_flow(const Follower *follower, Outflow *from, const NirStatement *statement, bool escapes) {
    const NirPlace *to = nir_place(follower->body, statement->destination);
    from->escapes |= escapes;
    if (!PRESENT(statement->destination))
        return;
    const bool holds_loans = type_may_hold_loans(follower->program, to->type);
    from->escapes |= type_kind(follower->program, to->type) == TYPE_POINTER || (holds_loans && to->is_indirect);
    if (holds_loans)
        VEC_PUSH(follower->arena, &from->targets, to->root);
}

static void note_statement(const Follower *follower, const NirStatement *statement) {
    const NirBody *body = follower->body;
    const bool escapes = nir_is_call(statement->kind) && lets_arguments_escape(follower, statement);
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        const NirOperand *operand = nir_operand(body, statement, i);
        if (nir_operand_is_place(operand))
            add_flow(follower, &follower->of_values[nir_place(body, operand->place)->root.index], statement, escapes);
    }
    if (!nir_lends(statement->kind))
        return;
    const NirPlace *source = nir_place(body, statement->source);
    add_flow(follower, &follower->of_values[source->root.index], statement, false);
    if (!source->is_indirect)
        add_flow(follower, &follower->of_addresses[source->root.index], statement, false);
}

// `found_for`, by LocalId, is the last local whose holder it was found to be.
static void take_in(const Follower *follower, const Outflow *flow, LocalId local, Lending *lending,
                    LocalId *found_for) {
    lending->escapes |= flow->escapes;
    FOR_EACH (const LocalId, target, flow->targets) {
        if (!SAME(found_for[target->index], local))
            VEC_PUSH(follower->arena, &lending->holders, *target);
        found_for[target->index] = local;
    }
    lending->escapes |= lending->holders.count > MOST_HOLDERS;
}

const Lending *follow_loans(const Machines *machines, InstanceId id, const NirBody *body, Arena *arena) {
    const Follower follower = {machines,
                               machines->program,
                               body,
                               arena,
                               ARENA_ARRAY(arena, Outflow, body->locals.count),
                               ARENA_ARRAY(arena, Outflow, body->locals.count)};
    FOR_EACH (const NirStatement, statement, body->statements)
        note_statement(&follower, statement);
    // Within the library, a function does put its caller's locals on lists.
    const bool is_library = is_trusted(machines->program, instances_get(machines->instances, id));
    Lending *lendings = ARENA_ARRAY(arena, Lending, body->locals.count);
    LocalId *found_for = ARENA_ARRAY(arena, LocalId, body->locals.count);
    for (LocalId local = NIR_RESULT; local.index < body->locals.count; local.index++) {
        Lending *lending = &lendings[local.index];
        take_in(&follower, &follower.of_addresses[local.index], local, lending, found_for);
        lending->escapes |= is_library && lending->holders.count != 0;
        for (uint32_t i = 0; i < lending->holders.count && !lending->escapes; i++)
            take_in(&follower, &follower.of_values[lending->holders.items[i].index], local, lending, found_for);
    }
    return lendings;
}
