// Frames, calls and returns.
#include "interpreter/machine.h"

#include <stdlib.h>

static const Routine *routine_of(Machine *machine, InstanceId id) {
    if (machine->routines[id.index])
        return machine->routines[id.index];
    const Instance *instance = instances_get(machine->instances, id);
    const NirBody *body = instance->body;
    Shape *shapes = ARENA_ARRAY(&machine->arena, Shape, body->places.count);
    Routine *routine = ARENA_NEW(&machine->arena, Routine);
    *routine = (Routine){id, instance, body, shapes, 0};
    for (PlaceId at = {1}; at.index < body->places.count; at.index++) {
        const NirPlace *place = nir_place(body, at), *base = nir_place(body, place->base);
        Shape *shape = &shapes[at.index];
        *shape = shape_of(machine, place->type);
        if (place->kind == PLACE_LOCAL) {
            shape->offset = (uint32_t)routine->frame_bytes;
            shape->is_in_frame = shape->is_known;
            routine->frame_bytes += shape->size;
        } else if (place->kind == PLACE_FIELD && shapes[place->base.index].is_known) {
            const uint32_t variant = base->kind == PLACE_VARIANT ? base->index : 0;
            shape->offset = (uint32_t)type_field_offset(machine->program, base->type, variant, place->index);
        }
        if ((place->kind == PLACE_FIELD || place->kind == PLACE_VARIANT) && shapes[place->base.index].is_in_frame) {
            shape->offset += shapes[place->base.index].offset;
            shape->is_in_frame = true;
        }
    }
    return machine->routines[id.index] = routine;
}

static uint64_t header_bytes(const Routine *routine) {
    return sizeof(Frame) + routine->body->locals.count * sizeof(Address);
}

Frame *push_frame(Machine *machine, Thread *thread, InstanceId instance) {
    const Routine *routine = routine_of(machine, instance);
    const uint64_t header = header_bytes(routine);
    if (machine->stack_bytes + header + routine->frame_bytes > INTERPRETER_MAX_STACK_BYTES)
        fault(machine, "stack overflow (the limit is %d MiB)", INTERPRETER_MAX_STACK_BYTES >> 20);
    machine->stack_bytes += header + routine->frame_bytes;
    Frame *frame = calloc(1, header + 2 * routine->frame_bytes);
    if (!frame)
        out_of_memory();
    uint8_t *values = (uint8_t *)frame + header;
    frame->locals = (Bytes){values, (bool *)(values + routine->frame_bytes)};
    frame->routine = routine;
    frame->statement = &routine->body->statements.items[nir_block(routine->body, NIR_ENTRY)->first];
    frame->caller = thread->frame;
    if (machine->oracle)
        oracle_begin_frame(machine, frame);
    return thread->frame = frame;
}

Thread *start_thread(Machine *machine, InstanceId instance) {
    Thread *thread = ARENA_NEW(&machine->arena, Thread);
    VEC_PUSH(&machine->arena, &machine->threads, thread);
    VEC_PUSH(&machine->arena, &machine->running, thread);
    thread->number = machine->threads.count;
    push_frame(machine, thread, instance);
    return thread;
}

Bytes local_bytes(const Frame *frame, LocalId local) {
    return bytes_after(frame->locals,
                       frame->routine->shapes[nir_local(frame->routine->body, local)->place.index].offset);
}

static void end_address(Machine *machine, Frame *frame, LocalId local) {
    Address *address = &frame->addresses[local.index];
    if (*address == 0)
        return;
    memory_end(&machine->memory, memory_find(&machine->memory, *address), frame->statement->span);
    frame->address_count--;
    *address = 0;
}

void end_storage(Machine *machine, Frame *frame, LocalId local) {
    end_address(machine, frame, local);
    bytes_undefine(local_bytes(frame, local),
                   frame->routine->shapes[nir_local(frame->routine->body, local)->place.index].size);
}

void pop_frame(Machine *machine, Thread *thread) {
    Frame *frame = thread->frame;
    for (LocalId local = NIR_RESULT; frame->address_count != 0; local.index++)
        end_address(machine, frame, local);
    machine->stack_bytes -= header_bytes(frame->routine) + frame->routine->frame_bytes;
    thread->frame = frame->caller;
    free(frame);
}

// The callee's frame waits in `Machine.entering` while its arguments are read in the caller's.
static Frame *begin_call(Machine *machine, InstanceId callee, uint32_t first) {
    Frame *frame = push_frame(machine, &machine->entering, callee);
    frame->site = current_site(machine);
    for (uint32_t i = first; i < current_statement(machine)->operands.count; i++)
        take_value(machine, i, local_bytes(frame, nir_parameter(i - first)));
    return frame;
}

static void enter(Machine *machine) {
    machine->entering.frame->caller = current_frame(machine);
    machine->thread->frame = machine->entering.frame;
    machine->entering.frame = NULL;
    oracle_enter_callee(current_frame(machine));
}

// The arguments are the operands from `first`.
static void call_instance(Machine *machine, InstanceId id, uint32_t first) {
    const Instance *callee = instances_get(machine->instances, id);
    if (callee->body) {
        begin_call(machine, id, first);
        enter(machine);
        return;
    }
    const Function *function = program_function(machine->program, callee->callee.function);
    if (function->kind == FUNCTION_EXTERN)
        run_foreign(machine, callee->callee.function, first);
    else
        run_intrinsic(machine, callee);
    current_frame(machine)->statement += !machine->is_waiting;
}

// Unsafe code can make a function value of any address. The callee's last `captures` parameters are not operands.
static InstanceId checked_callee(Machine *machine, InstanceId id, uint32_t captures) {
    const NirStatement *call = current_statement(machine);
    const Instance *callee = instances_get(machine->instances, id);
    const NirBody *body = callee->body;
    const Function *function = program_function(machine->program, callee->callee.function);
    const uint32_t count = call->operands.count - 1;
    bool fits = body ? body->parameter_count == count + captures : function && function->parameters.count == count;
    for (uint32_t i = 0; fits && body && i < count; i++)
        fits = shape_of(machine, operand_type(machine, i + 1)).size ==
               shape_of(machine, nir_local(body, nir_parameter(i))->type).size;
    if (fits && body && PRESENT(call->destination))
        fits = current_frame(machine)->routine->shapes[call->destination.index].size ==
               shape_of(machine, nir_local(body, NIR_RESULT)->type).size;
    if (!fits)
        fault(machine, "call through a pointer to a function of another type");
    return id;
}

static void call_closure(Machine *machine, Address closure) {
    const Bytes pointer = reach(machine, closure, address_bytes(machine), address_bytes(machine), ACCESS_READ);
    const Code code = code_at(machine, load_scalar(machine, pointer, TY(USIZE)));
    if (!PRESENT(code.environment))
        fault(machine, "call through a pointer to a function of another type");
    const Shape shape = known_shape(machine, code.environment);
    const Bytes environment = reach(machine, closure, shape.size, shape.align, ACCESS_READ);
    const TypeList fields = type_fields(machine->program, code.environment, 0);
    if (!PRESENT(code.instance)) {
        const Address adapted = load_scalar(machine, bytes_after(environment, address_bytes(machine)), TY(USIZE));
        call_instance(machine, checked_callee(machine, code_at(machine, adapted).instance, 0), 1);
        return;
    }
    const Frame *frame = begin_call(machine, checked_callee(machine, code.instance, fields.count - 1), 1);
    const uint32_t argument_count = current_statement(machine)->operands.count - 1;
    for (uint32_t i = 1; i < fields.count; i++)
        load_value(machine, local_bytes(frame, nir_parameter(argument_count + i - 1)),
                   bytes_after(environment, type_field_offset(machine->program, code.environment, 0, i)),
                   known_shape(machine, fields.items[i]).size, fields.items[i]);
    enter(machine);
}

void run_call(Machine *machine, const NirStatement *call) {
    if (call->kind == NIR_CALL)
        call_instance(machine, call->instance, 0);
    else if (type_is_closure(machine->program, operand_type(machine, 0)))
        call_closure(machine, take_scalar(machine, 0));
    else
        call_instance(machine, checked_callee(machine, code_at(machine, take_scalar(machine, 0)).instance, 0), 1);
}

// The callee's frame waits in the same place while its result is copied out.
void run_return(Machine *machine) {
    oracle_return(machine);
    Frame *frame = current_frame(machine);
    const TypeId type = nir_local(frame->routine->body, NIR_RESULT)->type;
    const Bytes result = local_bytes(frame, NIR_RESULT);
    if (!frame->caller) {
        machine->thread->result = type_is_integer(machine->program, type) ? load_scalar(machine, result, type) : 0;
        pop_frame(machine, machine->thread);
        return;
    }
    machine->thread->frame = frame->caller;
    frame->caller = NULL;
    machine->entering.frame = frame;
    give_value(machine, result, type);
    pop_frame(machine, &machine->entering);
    current_frame(machine)->statement++;
}
