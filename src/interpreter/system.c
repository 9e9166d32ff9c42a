// The interpreter's models of the C functions for directories, children, signals, locks and mappings. Each checks the
// program's pointers, and then calls the real function. A sandboxed program reaches nothing outside itself.
#include "host/system.h"
#include "interpreter/foreign.h"

#include <errno.h>

static void require_system(Machine *machine) {
    if (machine->options->sandbox)
        fault(machine, "refused: a sandboxed program has no files, signals or processes");
    flush_output(machine);
}

// Makes the running statement wait for the virtual clock. One that is tried again keeps the deadline of its first try.
static void sleep_virtually(Machine *machine, uint64_t ms) {
    Thread *thread = machine->thread;
    if (thread->alarm_ms == 0)
        thread->alarm_ms = ms < UINT64_MAX - machine->clock_ms ? machine->clock_ms + ms : UINT64_MAX;
    machine->is_waiting = machine->clock_ms < thread->alarm_ms;
    if (!machine->is_waiting)
        thread->alarm_ms = 0;
}

// One real thread runs all of the program's. If there are others, a wait is a millisecond on both clocks, after which
// the library tries again.
static bool may_block(Machine *machine) {
    require_system(machine);
    if (machine->running.count <= 1 && machine->thread->alarm_ms == 0)
        return true;
    sleep_virtually(machine, 1);
    if (!machine->is_waiting)
        ceesafe_process_sleep(1);
    return false;
}

static uint64_t give_words(Machine *machine, int64_t result, Address to, const uint64_t *words, size_t count) {
    for (size_t i = 0; i < count && result == 0; i++)
        store_through(machine, to + i * sizeof *words, words[i], sizeof *words);
    return (uint64_t)result;
}

// Directories.

static uint64_t directory_make(Machine *machine, const uint64_t *arguments) {
    return (uint64_t)ceesafe_directory_make(reach_path(machine, arguments[0]), (uint32_t)arguments[1]);
}

static uint64_t directory_remove(Machine *machine, const uint64_t *arguments) {
    return (uint64_t)ceesafe_directory_remove(reach_path(machine, arguments[0]));
}

static uint64_t directory_read(Machine *machine, const uint64_t *arguments) {
    const int32_t directory = file_descriptor(machine, arguments[0]);
    const Bytes buffer = reach(machine, arguments[1], arguments[2], 1, ACCESS_WRITE);
    return note_read(buffer, ceesafe_directory_read(directory, buffer.values, arguments[2]));
}

static uint64_t directory_current(Machine *machine, const uint64_t *arguments) {
    require_system(machine);
    const Bytes buffer = reach(machine, arguments[0], arguments[1], 1, ACCESS_WRITE);
    return note_read(buffer, ceesafe_directory_current(buffer.values, arguments[1]));
}

static uint64_t directory_space(Machine *machine, const uint64_t *arguments) {
    uint64_t sizes[3];
    const int64_t result = ceesafe_directory_space(reach_path(machine, arguments[0]), sizes);
    return give_words(machine, result, arguments[1], sizes, COUNT_OF(sizes));
}

static uint64_t directory_link(Machine *machine, const uint64_t *arguments) {
    const uint8_t *existing = reach_path(machine, arguments[0]);
    return (uint64_t)ceesafe_directory_link(existing, reach_path(machine, arguments[1]));
}

// Processes.

static uint8_t *reach_texts(Machine *machine, Address block, uint64_t length) {
    if (length == 0)
        return NULL;
    if (reach_values(machine, block, length)[length - 1] != 0)
        fault(machine, "the last text for a child has no NUL");
    return reach(machine, block, length, 1, ACCESS_WRITE).values;
}

static uint64_t process_spawn(Machine *machine, const uint64_t *arguments) {
    require_system(machine);
    int32_t streams[HOST_STANDARD_STREAMS];
    memcpy(streams, reach_values(machine, arguments[4], sizeof streams), sizeof streams);
    uint8_t *words = reach_texts(machine, arguments[0], arguments[1]);
    uint8_t *variables = reach_texts(machine, arguments[2], arguments[3]);
    return (uint64_t)ceesafe_process_spawn(words, arguments[1], variables, arguments[3], streams);
}

static uint64_t process_reap(Machine *machine, const uint64_t *arguments) {
    require_system(machine);
    return (uint64_t)ceesafe_process_reap((int32_t)arguments[0]);
}

static uint64_t process_await(Machine *machine, const uint64_t *arguments) {
    if (may_block(machine))
        ceesafe_process_await((int32_t)arguments[0]);
    return 0;
}

static uint64_t process_end(Machine *machine, const uint64_t *arguments) {
    require_system(machine);
    return (uint64_t)ceesafe_process_end((int32_t)arguments[0], arguments[1] != 0);
}

static uint64_t process_pipe(Machine *machine, const uint64_t *arguments) {
    require_system(machine);
    int32_t ends[2];
    const int64_t result = ceesafe_process_pipe(ends);
    if (result == 0)
        bytes_define(reach(machine, arguments[0], sizeof ends, sizeof *ends, ACCESS_WRITE), ends, sizeof ends);
    return (uint64_t)result;
}

static uint64_t memory_file(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    require_system(machine);
    return (uint64_t)ceesafe_process_memory_file();
}

static uint64_t await_either(Machine *machine, const uint64_t *arguments) {
    const int32_t limit_ms = may_block(machine) ? (int32_t)arguments[2] : 0;
    return (uint64_t)ceesafe_process_await_either((int32_t)arguments[0], (int32_t)arguments[1], limit_ms);
}

static uint64_t variable_at(Machine *machine, const uint64_t *arguments) {
    require_system(machine);
    size_t length = 0;
    for (size_t i = 0; i < arguments[0]; i++)
        if (!ceesafe_process_variable_at(i, &length))
            fault(machine, "an index past the end of the environment");
    const uint8_t *entry = ceesafe_process_variable_at(arguments[0], &length);
    return entry ? give_text(machine, (const char *)entry, arguments[1]) : 0;
}

static uint64_t process_id(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    require_system(machine);
    return ceesafe_process_id();
}

// The real answer would be the compiler's path.
static uint64_t executable(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    require_system(machine);
    return (uint64_t)-EOPNOTSUPP;
}

static uint64_t open_files(Machine *machine, const uint64_t *arguments) {
    require_system(machine);
    uint64_t limits[2];
    const int64_t result = ceesafe_process_open_files(arguments[0], limits);
    return give_words(machine, result, arguments[1], limits, COUNT_OF(limits));
}

static uint64_t is_terminal(Machine *machine, const uint64_t *arguments) {
    return !machine->options->sandbox && ceesafe_process_is_terminal((int32_t)arguments[0]);
}

static uint64_t cpu_count(Machine *machine, const uint64_t *arguments) {
    (void)machine;
    (void)arguments;
    return 1;
}

static uint64_t thread_sleep(Machine *machine, const uint64_t *arguments) {
    sleep_virtually(machine, arguments[0]);
    return 0;
}

// Signals.

static uint64_t signals_subscribe(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    require_system(machine);
    return (uint64_t)ceesafe_signals_subscribe();
}

static uint64_t signals_unsubscribe(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    require_system(machine);
    ceesafe_signals_unsubscribe();
    return 0;
}

static uint64_t signals_take(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    require_system(machine);
    return (uint64_t)ceesafe_signals_take();
}

static uint64_t signals_await(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    if (may_block(machine))
        ceesafe_signals_await();
    return 0;
}

// Locks and mappings. A mapping is real, and lies outside the interpreter's memory.

static uint64_t file_lock(Machine *machine, const uint64_t *arguments) {
    if (!may_block(machine))
        return 0;
    return (uint64_t)ceesafe_file_lock((int32_t)arguments[0], (uint32_t)arguments[1], (int64_t)arguments[2],
                                       (int64_t)arguments[3]);
}

static uint64_t file_try_lock(Machine *machine, const uint64_t *arguments) {
    return (uint64_t)ceesafe_file_try_lock(file_descriptor(machine, arguments[0]), arguments[1] != 0,
                                           (uint32_t)arguments[2], (int64_t)arguments[3], (int64_t)arguments[4]);
}

static uint64_t mapping_open(Machine *machine, const uint64_t *arguments) {
    return (uint64_t)ceesafe_mapping_open(file_descriptor(machine, arguments[0]), (int64_t)arguments[1], arguments[2],
                                          arguments[3] != 0);
}

static uint64_t mapping_close(Machine *machine, const uint64_t *arguments) {
    require_system(machine);
    ceesafe_mapping_close(arguments[0], arguments[1]);
    return 0;
}

static uint64_t mapping_sync(Machine *machine, const uint64_t *arguments) {
    require_system(machine);
    return (uint64_t)ceesafe_mapping_sync(arguments[0], arguments[1]);
}

static uint64_t mapping_read(Machine *machine, const uint64_t *arguments) {
    require_system(machine);
    const Bytes buffer = reach(machine, arguments[1], arguments[2], 1, ACCESS_WRITE);
    ceesafe_mapping_read(arguments[0], buffer.values, arguments[2]);
    return note_read(buffer, (int64_t)arguments[2]);
}

static uint64_t mapping_write(Machine *machine, const uint64_t *arguments) {
    require_system(machine);
    ceesafe_mapping_write(arguments[0], reach_values(machine, arguments[1], arguments[2]), arguments[2]);
    return 0;
}

static uint64_t mapping_access(Machine *machine, const uint64_t *arguments) {
    require_system(machine);
    return ceesafe_mapping_access(arguments[0], arguments[1], (uint32_t)arguments[2], arguments[3], arguments[4]);
}

static uint64_t mapping_fence(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    require_system(machine);
    ceesafe_mapping_fence();
    return 0;
}

const Model system_models[] = {
    {"ceesafe_directory_make", "p4>8", directory_make},
    {"ceesafe_directory_remove", "p>8", directory_remove},
    {"ceesafe_directory_read", "4pz>8", directory_read},
    {"ceesafe_directory_current", "pz>8", directory_current},
    {"ceesafe_directory_space", "pp>8", directory_space},
    {"ceesafe_directory_link", "pp>8", directory_link},
    {"ceesafe_process_spawn", "pzpzp>8", process_spawn},
    {"ceesafe_process_reap", "4>8", process_reap},
    {"ceesafe_process_await", "4>v", process_await},
    {"ceesafe_process_end", "41>8", process_end},
    {"ceesafe_process_pipe", "p>8", process_pipe},
    {"ceesafe_process_memory_file", ">8", memory_file},
    {"ceesafe_process_await_either", "444>8", await_either},
    {"ceesafe_process_variable_at", "zp>p", variable_at},
    {"ceesafe_process_id", ">8", process_id},
    {"ceesafe_process_executable", "pz>8", executable},
    {"ceesafe_process_open_files", "8p>8", open_files},
    {"ceesafe_process_is_terminal", "4>1", is_terminal},
    {"ceesafe_process_cpu_count", ">4", cpu_count},
    {"ceesafe_process_sleep", "8>v", thread_sleep},
    {"ceesafe_signals_subscribe", ">8", signals_subscribe},
    {"ceesafe_signals_unsubscribe", ">v", signals_unsubscribe},
    {"ceesafe_signals_take", ">8", signals_take},
    {"ceesafe_signals_await", ">v", signals_await},
    {"ceesafe_file_lock", "4488>8", file_lock},
    {"ceesafe_file_try_lock", "41488>8", file_try_lock},
    {"ceesafe_mapping_open", "48z1>8", mapping_open},
    {"ceesafe_mapping_close", "zz>v", mapping_close},
    {"ceesafe_mapping_sync", "zz>8", mapping_sync},
    {"ceesafe_mapping_read", "zpz>v", mapping_read},
    {"ceesafe_mapping_write", "zpz>v", mapping_write},
    {"ceesafe_mapping_access", "zz488>8", mapping_access},
    {"ceesafe_mapping_fence", ">v", mapping_fence},
    {0},
};
