// The interpreter's models of the C functions in runtime/hosted, which lib/std calls: the console, the process and the
// heap.
#include "host/services.h"
#include "interpreter/foreign.h"
#include "types/floats.h"
#include "types/integer.h"

static uint64_t write_to(Machine *machine, Stream stream, const uint64_t *arguments) {
    write_output(machine, stream, reach_values(machine, arguments[0], arguments[1]), arguments[1]);
    return 0;
}

static uint64_t console_write(Machine *machine, const uint64_t *arguments) {
    return write_to(machine, STREAM_OUTPUT, arguments);
}

static uint64_t console_end_line(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    write_output(machine, STREAM_OUTPUT, "\n", 1);
    return 0;
}

static uint64_t console_write_error(Machine *machine, const uint64_t *arguments) {
    return write_to(machine, STREAM_ERROR, arguments);
}

static uint64_t console_write_integer(Machine *machine, const uint64_t *arguments) {
    machine->digits.length = 0;
    integer_print(&machine->digits, type_get(machine->program, operand_type(machine, 0)), arguments[0]);
    write_output(machine, STREAM_OUTPUT, machine->digits.bytes, machine->digits.length);
    return 0;
}

static uint64_t console_flush(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    flush_output(machine);
    return 0;
}

static uint64_t float_digits(Machine *machine, const uint64_t *arguments) {
    const double value = float_value(type_get(machine->program, TY(F64)), arguments[0]);
    int32_t exponent = 0;
    const uint64_t digits = ceesafe_float_digits(value, arguments[1] != 0, &exponent);
    store_through(machine, arguments[2], (uint64_t)exponent, sizeof exponent);
    return digits;
}

static uint64_t process_argument_count(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    return machine->options->arguments.count;
}

static uint64_t process_argument(Machine *machine, const uint64_t *arguments) {
    if (arguments[0] >= machine->options->arguments.count)
        fault(machine, "the program has no such argument");
    return give_text(machine, machine->options->arguments.items[arguments[0]], arguments[1]);
}

static uint64_t process_exit(Machine *machine, const uint64_t *arguments) {
    exit_with(machine, (int32_t)arguments[0]);
}

static uint64_t allocate(Machine *machine, const uint64_t *arguments) {
    const uint64_t align = arguments[1];
    return align != 0 && (align & (align - 1)) == 0 ? heap_allocate(machine, arguments[0]) : 0;
}

static uint64_t enlarge(Machine *machine, const uint64_t *arguments) {
    return heap_reallocate(machine, arguments[0], arguments[1]);
}

static uint64_t excuse(Machine *machine, const uint64_t *arguments) {
    heap_excuse(machine, arguments[0], arguments[1] != 0);
    return 0;
}

static uint64_t excuse_all(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    machine->excuses_leaks = true;
    return 0;
}

static uint64_t deallocate(Machine *machine, const uint64_t *arguments) {
    heap_free(machine, arguments[0]);
    return 0;
}

static uint64_t allow(Machine *machine, const uint64_t *arguments) {
    return machine->allowance = arguments[0];
}

static uint64_t take_allowance(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    return machine->allowance != 0 && machine->allowance--;
}

static uint64_t set_scratch_active(Machine *machine, const uint64_t *arguments) {
    const bool had_root = machine->thread->has_root_frame;
    machine->thread->has_root_frame = arguments[0] != 0;
    return had_root;
}

// The key is fixed, so that every run takes the same steps (§24.3).
static uint64_t hash_key(Machine *machine, const uint64_t *arguments) {
    (void)machine;
    return arguments[0];
}

const Model runtime_models[] = {
    {"ceesafe_console_write", "pz>v", console_write},
    {"ceesafe_console_write_signed", "8>v", console_write_integer},
    {"ceesafe_console_write_unsigned", "8>v", console_write_integer},
    {"ceesafe_console_write_error", "pz>v", console_write_error},
    {"ceesafe_console_end_line", ">v", console_end_line},
    {"ceesafe_console_flush", ">v", console_flush},
    {"ceesafe_float_digits", "f1p>8", float_digits},
    {"ceesafe_process_argument_count", ">z", process_argument_count},
    {"ceesafe_process_argument", "zp>p", process_argument},
    {"ceesafe_process_exit", "4>v", process_exit},
    {"ceesafe_heap_allocate", "zz>p", allocate},
    {"ceesafe_heap_enlarge", "pz>p", enlarge},
    {"ceesafe_heap_free", "p>v", deallocate},
    {"ceesafe_heap_excuse", "p1>v", excuse},
    {"ceesafe_heap_excuse_all", ">v", excuse_all},
    {"ceesafe_heap_allow", "8>v", allow},
    {"ceesafe_heap_take_allowance", ">1", take_allowance},
    {"ceesafe_scratch_set_active", "1>1", set_scratch_active},
    {"ceesafe_hash_key", "z>8", hash_key},
    {0},
};
