// A run: threads take turns of a fixed number of steps, in order, so every run of a program is the same.
#include "interpreter/machine.h"

#include <inttypes.h>

enum { STEPS_PER_TURN = 997 };

// While one thread waits for a deadline and another computes, the virtual clock moves at this rate.
enum { STEPS_PER_MILLISECOND = 1000000 };

// Gives the number of statements that ran.
static uint64_t take_turn(Machine *machine, Thread *thread) {
    machine->thread = thread;
    machine->is_waiting = false;
    uint64_t steps = 0;
    for (; steps < STEPS_PER_TURN && thread->frame && !machine->is_waiting; steps++)
        run_statement(machine);
    return steps - machine->is_waiting;
}

static void forget_ended_threads(Machine *machine) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < machine->running.count; i++)
        if (machine->running.items[i]->frame)
            machine->running.items[kept++] = machine->running.items[i];
    machine->running.count = kept;
}

static InstanceId main_instance(const Machine *machine) {
    FOR_EACH (const InstanceId, root, machine->instances->roots)
        if (SAME(instances_get(machine->instances, *root)->callee.function, machine->program->main))
            return *root;
    UNREACHABLE();
}

static _Noreturn void run(Machine *machine) {
    machine->thread = &machine->entering; // It has no frame, which is right for a fault before the first.
    Thread *first = start_thread(machine, main_instance(machine));
    const Sandbox *sandbox = machine->options->sandbox;
    for (uint64_t total = 0; first->frame;) {
        const uint64_t before = total;
        for (uint32_t i = 0; i < machine->running.count && first->frame; i++)
            total += take_turn(machine, machine->running.items[i]);
        forget_ended_threads(machine);
        machine->thread = first;
        if (total == before && !await_descriptors(machine) && !advance_clock(machine, UINT64_MAX))
            fault(machine, "deadlock: every thread is waiting");
        if (total / STEPS_PER_MILLISECOND != before / STEPS_PER_MILLISECOND)
            advance_clock(machine, 1);
        if (sandbox && total > sandbox->max_steps)
            fault(machine, "the program ran for more than %" PRIu64 " steps", sandbox->max_steps);
    }
    heap_check_leaks(machine);
    exit_with(machine, (int32_t)first->result);
}

static void release(Machine *machine) {
    if (machine->entering.frame)
        pop_frame(machine, &machine->entering);
    for (uint32_t i = 0; i < machine->threads.count; i++)
        while (machine->threads.items[i]->frame)
            pop_frame(machine, machine->threads.items[i]);
    memory_release(&machine->memory);
    arena_free(&machine->arena);
    arena_free(&machine->scratch);
}

ChildEnd interpret(Program *program, const Instances *instances, const InterpreterOptions *options) {
    Machine *machine = ARENA_NEW(program->arena, Machine);
    *machine = (Machine){.program = program, .instances = instances, .options = options, .allowance = UINT64_MAX};
    machine->is_for_speed = !is_macro_set(machine, SMALL_CODE_MACRO);
    machine->memory.address_bytes = target_pointer_bytes(program->target);
    machine->output.arena = machine->digits.arena = &machine->arena;
    machine->routines = ARENA_ARRAY(&machine->arena, const Routine *, instances->list.count);
    machine->models = ARENA_ARRAY(&machine->arena, const struct Model *, program->functions.count);
    machine->statics = ARENA_ARRAY(&machine->arena, Address, program->statics.count);
    machine->constants = ARENA_ARRAY(&machine->arena, Address, program->constants.count);
    machine->nowhere = memory_add(&machine->memory, (Allocation){.kind = MEMORY_CONSTANT});
    if (options->checks_facts)
        machine->oracle = oracle_start(machine);
    if (setjmp(machine->stop) == 0)
        run(machine);
    release(machine);
    return machine->end;
}
