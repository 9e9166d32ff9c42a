// The interpreter's models of the C functions in runtime/io, which lib/std calls, and in runtime/test, which a test
// harness calls. Each model checks the program's pointers, and then calls the real function.
#include "host/jobs.h"
#include "host/services.h"
#include "interpreter/foreign.h"

static void require_files(Machine *machine) {
    if (machine->options->sandbox)
        fault(machine, "refused: a sandboxed program has no files");
}

const uint8_t *reach_path(Machine *machine, Address address) {
    require_files(machine);
    return reach_c_text(machine, address);
}

int32_t file_descriptor(Machine *machine, uint64_t argument) {
    require_files(machine);
    flush_output(machine);
    return (int32_t)argument;
}

uint64_t note_read(Bytes buffer, int64_t count) {
    if (count > 0)
        memset(buffer.is_defined, true, (size_t)count);
    return (uint64_t)count;
}

static uint64_t file_open(Machine *machine, const uint64_t *arguments) {
    return (uint64_t)ceesafe_host_open(reach_path(machine, arguments[0]), (uint32_t)arguments[1]);
}

static uint64_t file_close(Machine *machine, const uint64_t *arguments) {
    ceesafe_host_close(file_descriptor(machine, arguments[0]));
    return 0;
}

static uint64_t file_read(Machine *machine, const uint64_t *arguments) {
    const int32_t file = file_descriptor(machine, arguments[0]);
    const Bytes buffer = reach(machine, arguments[1], arguments[2], 1, ACCESS_WRITE);
    return note_read(buffer, ceesafe_host_read(file, buffer.values, arguments[2], (int64_t)arguments[3]));
}

static uint64_t file_write(Machine *machine, const uint64_t *arguments) {
    const int32_t file = file_descriptor(machine, arguments[0]);
    const uint8_t *bytes = reach_values(machine, arguments[1], arguments[2]);
    return (uint64_t)ceesafe_host_write(file, bytes, arguments[2], (int64_t)arguments[3]);
}

static uint64_t file_sync(Machine *machine, const uint64_t *arguments) {
    return (uint64_t)ceesafe_host_sync(file_descriptor(machine, arguments[0]), arguments[1] != 0);
}

static uint64_t file_set_length(Machine *machine, const uint64_t *arguments) {
    return (uint64_t)ceesafe_host_set_length(file_descriptor(machine, arguments[0]), (int64_t)arguments[1]);
}

static uint64_t file_status(Machine *machine, const uint64_t *arguments) {
    const int32_t file = file_descriptor(machine, arguments[0]);
    int64_t facts[HOST_STATUS_FACTS];
    const int64_t result =
        ceesafe_host_status(file, arguments[1] != 0 ? reach_path(machine, arguments[1]) : NULL, facts);
    for (size_t i = 0; i < COUNT_OF(facts) && result == 0; i++)
        store_through(machine, arguments[2] + i * sizeof *facts, (uint64_t)facts[i], sizeof *facts);
    return (uint64_t)result;
}

static uint64_t file_set_permissions(Machine *machine, const uint64_t *arguments) {
    return (uint64_t)ceesafe_host_set_permissions(reach_path(machine, arguments[0]), (uint32_t)arguments[1]);
}

static uint64_t file_rename(Machine *machine, const uint64_t *arguments) {
    const uint8_t *from = reach_path(machine, arguments[0]);
    return (uint64_t)ceesafe_host_rename(from, reach_path(machine, arguments[1]));
}

static uint64_t file_remove(Machine *machine, const uint64_t *arguments) {
    return (uint64_t)ceesafe_host_remove(reach_path(machine, arguments[0]));
}

static int64_t take_input(Sandbox *sandbox, uint8_t *bytes, size_t length, bool stops_at_line_end) {
    size_t count = 0;
    for (bool has_line = false; count < length && sandbox->input_length != 0 && !has_line; sandbox->input_length--) {
        has_line = stops_at_line_end && *sandbox->input == '\n';
        bytes[count++] = (uint8_t)*sandbox->input++;
    }
    return (int64_t)count;
}

static uint64_t read_input(Machine *machine, const uint64_t *arguments) {
    const Bytes buffer = reach(machine, arguments[0], arguments[1], 1, ACCESS_WRITE);
    if (machine->options->sandbox)
        return note_read(buffer, take_input(machine->options->sandbox, buffer.values, arguments[1], arguments[2] != 0));
    flush_output(machine);
    return note_read(buffer, ceesafe_host_read_input(buffer.values, arguments[1], arguments[2] != 0));
}

static uint64_t variable(Machine *machine, const uint64_t *arguments) {
    const uint8_t *name = reach_values(machine, arguments[0], arguments[1]);
    size_t length = 0;
    const uint8_t *value = machine->options->sandbox ? NULL : ceesafe_host_variable(name, arguments[1], &length);
    return value ? give_text(machine, (const char *)value, arguments[2]) : 0;
}

// The time that tasks have skipped on the virtual clock passes on these too.
static uint64_t read_clock(Machine *machine, const uint64_t *arguments) {
    enum { MS_PER_SECOND = 1000, NS_PER_MS = 1000000, NS_PER_SECOND = 1000000000 };
    uint32_t nanoseconds = 0;
    const int64_t seconds = machine->options->sandbox ? 0 : ceesafe_host_clock(arguments[0] != 0, &nanoseconds);
    nanoseconds += (uint32_t)(machine->clock_ms % MS_PER_SECOND) * NS_PER_MS;
    store_through(machine, arguments[1], nanoseconds % NS_PER_SECOND, sizeof nanoseconds);
    return (uint64_t)seconds + machine->clock_ms / MS_PER_SECOND + nanoseconds / NS_PER_SECOND;
}

static uint64_t local_offset(Machine *machine, const uint64_t *arguments) {
    return machine->options->sandbox ? 0 : (uint64_t)ceesafe_host_local_offset((int64_t)arguments[0]);
}

// The bytes are the system's: a key that an interpreted program makes must be as secret as any other.
static uint64_t random_bytes(Machine *machine, const uint64_t *arguments) {
    const Bytes buffer = reach(machine, arguments[0], arguments[1], 1, ACCESS_WRITE);
    const int64_t result = ceesafe_host_random(buffer.values, arguments[1]);
    note_read(buffer, result == 0 ? (int64_t)arguments[1] : 0);
    return (uint64_t)result;
}

// The interpreter's processor has no instruction for it, so the library's own code takes every byte.
static uint64_t crc32_prefix(Machine *machine, const uint64_t *arguments) {
    (void)machine;
    (void)arguments;
    return 0;
}

static uint64_t test_begin(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    return machine->options->test_number;
}

static uint64_t test_report(Machine *machine, const uint64_t *arguments) {
    return file_write(machine, (uint64_t[]){JOB_REPORT_DESCRIPTOR, arguments[0], arguments[1], UINT64_MAX});
}

const Model io_models[] = {
    {"ceesafe_host_open", "p4>8", file_open},
    {"ceesafe_host_close", "4>v", file_close},
    {"ceesafe_host_read", "4pz8>8", file_read},
    {"ceesafe_host_write", "4pz8>8", file_write},
    {"ceesafe_host_sync", "41>8", file_sync},
    {"ceesafe_host_set_length", "48>8", file_set_length},
    {"ceesafe_host_status", "4pp>8", file_status},
    {"ceesafe_host_set_permissions", "p4>8", file_set_permissions},
    {"ceesafe_host_rename", "pp>8", file_rename},
    {"ceesafe_host_remove", "p>8", file_remove},
    {"ceesafe_host_read_input", "pz1>8", read_input},
    {"ceesafe_host_variable", "pzp>p", variable},
    {"ceesafe_host_clock", "1p>8", read_clock},
    {"ceesafe_host_local_offset", "8>4", local_offset},
    {"ceesafe_host_random", "pz>8", random_bytes},
    {"ceesafe_crc32_prefix", "ppz1>z", crc32_prefix},
    {"ceesafe_test_begin", ">8", test_begin},
    {"ceesafe_test_report", "pz>v", test_report},
    {0},
};
