// A few functions of the C library, with every access checked.
#include "interpreter/foreign.h"

static uint64_t run_strlen(Machine *machine, const uint64_t *arguments) {
    return strlen((const char *)reach_c_text(machine, arguments[0]));
}

static uint64_t run_puts(Machine *machine, const uint64_t *arguments) {
    const uint64_t length = run_strlen(machine, arguments);
    write_output(machine, STREAM_OUTPUT, reach_values(machine, arguments[0], length), length);
    write_output(machine, STREAM_OUTPUT, "\n", 1);
    return 0;
}

static uint64_t run_abs(Machine *machine, const uint64_t *arguments) {
    const int32_t value = (int32_t)arguments[0];
    if (value == INT32_MIN)
        fault(machine, "'abs' of the least 'int'");
    return (uint64_t)(value < 0 ? -value : value);
}

static uint64_t run_malloc(Machine *machine, const uint64_t *arguments) {
    return heap_allocate(machine, arguments[0]);
}

static uint64_t run_realloc(Machine *machine, const uint64_t *arguments) {
    return heap_reallocate(machine, arguments[0], arguments[1]);
}

static uint64_t run_free(Machine *machine, const uint64_t *arguments) {
    heap_free(machine, arguments[0]);
    return 0;
}

static uint64_t run_memcmp(Machine *machine, const uint64_t *arguments) {
    const uint8_t *left = reach_values(machine, arguments[0], arguments[2]);
    const int order = memcmp(left, reach_values(machine, arguments[1], arguments[2]), arguments[2]);
    return (uint64_t)((order > 0) - (order < 0));
}

static uint64_t run_memmove(Machine *machine, const uint64_t *arguments) {
    move_memory(machine, arguments[0], arguments[1], arguments[2]);
    return arguments[0];
}

static uint64_t run_memcpy(Machine *machine, const uint64_t *arguments) {
    if (arguments[0] - arguments[1] < arguments[2] || arguments[1] - arguments[0] < arguments[2])
        fault(machine, "'memcpy' of ranges that overlap");
    return run_memmove(machine, arguments);
}

static uint64_t run_memset(Machine *machine, const uint64_t *arguments) {
    fill_memory(machine, arguments[0], (uint8_t)arguments[1], arguments[2]);
    return arguments[0];
}

const Model libc_models[] = {
    {"strlen", "p>z", run_strlen},
    {"puts", "p>4", run_puts},
    {"abs", "4>4", run_abs},
    {"malloc", "z>p", run_malloc},
    {"realloc", "pz>p", run_realloc},
    {"free", "p>v", run_free},
    {"memcmp", "ppz>4", run_memcmp},
    {"memmove", "ppz>p", run_memmove},
    {"memcpy", "ppz>p", run_memcpy},
    {"memset", "p4z>p", run_memset},
    {0},
};
