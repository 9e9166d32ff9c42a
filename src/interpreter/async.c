// What the executor asks of runtime/async. The clock is virtual (§40.8): when every thread waits, it jumps to the next
// deadline, so a sleep takes no real time and timers fire in the same order in every run.
#include "interpreter/foreign.h"

// A wake that no idle has seen yet is kept in the first of the executor's words.
enum { WAKE_FLAG_BYTES = 4 };

static uint64_t enter(Machine *machine, const uint64_t *arguments) {
    const Address outer = machine->thread->executor;
    machine->thread->executor = arguments[0];
    return outer;
}

static uint64_t leave(Machine *machine, const uint64_t *arguments) {
    machine->thread->executor = arguments[1];
    return 0;
}

static uint64_t current(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    return machine->thread->executor;
}

static uint64_t now(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    return machine->clock_ms;
}

void idle_executor(Machine *machine, Address executor, uint64_t deadline) {
    const Bytes flag = reach(machine, executor, WAKE_FLAG_BYTES, WAKE_FLAG_BYTES, ACCESS_READ);
    machine->is_waiting = load_scalar(machine, flag, TY(U32)) == 0 && machine->clock_ms < deadline;
    machine->thread->alarm_ms = machine->is_waiting && deadline != UINT64_MAX ? deadline : 0;
    store_through(machine, executor, 0, WAKE_FLAG_BYTES);
}

static uint64_t idle(Machine *machine, const uint64_t *arguments) {
    idle_executor(machine, arguments[0], arguments[1]);
    return 0;
}

static uint64_t wake(Machine *machine, const uint64_t *arguments) {
    store_through(machine, arguments[0], 1, WAKE_FLAG_BYTES);
    return 0;
}

// A sweep needs compiled code, and the flag does a doorbell's work.
static uint64_t ignore(Machine *machine, const uint64_t *arguments) {
    (void)machine, (void)arguments;
    return 0;
}

static uint64_t write_stream(Machine *machine, const uint64_t *arguments) {
    const Stream stream = arguments[0] == 1 ? STREAM_OUTPUT : STREAM_ERROR;
    write_output(machine, stream, reach_values(machine, arguments[1], arguments[2]), arguments[2]);
    flush_output(machine);
    return arguments[2];
}

uint64_t earliest_alarm(const Machine *machine) {
    uint64_t earliest = UINT64_MAX;
    for (uint32_t i = 0; i < machine->running.count; i++) {
        const uint64_t alarm = machine->running.items[i]->alarm_ms;
        if (alarm != 0 && alarm < earliest)
            earliest = alarm;
    }
    return earliest;
}

bool advance_clock(Machine *machine, uint64_t most_ms) {
    const uint64_t earliest = earliest_alarm(machine);
    if (earliest == UINT64_MAX)
        return false;
    const uint64_t remaining = earliest - machine->clock_ms;
    machine->clock_ms += remaining < most_ms ? remaining : most_ms;
    return true;
}

const Model async_models[] = {
    {"ceesafe_async_enter", "p>p", enter},          {"ceesafe_async_leave", "pp>v", leave},
    {"ceesafe_async_current", ">p", current},       {"ceesafe_async_now", ">8", now},
    {"ceesafe_async_idle", "p8>v", idle},           {"ceesafe_async_wake", "p>v", wake},
    {"ceesafe_async_sweep", ">4", ignore},          {"ceesafe_async_set_doorbell", "p4>v", ignore},
    {"ceesafe_async_write", "4pz>8", write_stream}, {0},
};
