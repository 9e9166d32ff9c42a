// The interpreter's models of the C functions in runtime/net and runtime/dns. Each checks the program's pointers, and
// then calls the real function. None of them blocks: a thread that must wait is tried again in its next turn, and when
// every thread waits, `await_descriptors` lets real time pass.
#include "host/sockets.h"
#include "interpreter/foreign.h"

// Bytes come in real time, so the virtual clock jumps only after this much of it, or the jump's length if that is less.
enum { PATIENCE_MS = 100 };

// What the program wrote is sent first, since its peer may be waiting to read that.
static int32_t descriptor(Machine *machine, uint64_t argument) {
    if (machine->options->sandbox)
        fault(machine, "refused: a sandboxed program has no sockets");
    flush_output(machine);
    return (int32_t)argument;
}

static const uint8_t *record_in(Machine *machine, Address record) {
    return record != 0 ? reach_values(machine, record, HOST_ADDRESS_RECORD_BYTES) : NULL;
}

static uint8_t *record_out(Machine *machine, Address record) {
    if (record == 0)
        return NULL;
    const Bytes bytes = reach(machine, record, HOST_ADDRESS_RECORD_BYTES, 1, ACCESS_WRITE);
    memset(bytes.is_defined, true, HOST_ADDRESS_RECORD_BYTES);
    return bytes.values;
}

static uint64_t net_open(Machine *machine, const uint64_t *arguments) {
    descriptor(machine, 0);
    return (uint64_t)ceesafe_net_open(arguments[0] != 0, arguments[1] != 0);
}

static uint64_t net_close(Machine *machine, const uint64_t *arguments) {
    ceesafe_net_close(descriptor(machine, arguments[0]));
    return 0;
}

static uint64_t net_set(Machine *machine, const uint64_t *arguments) {
    return (uint64_t)ceesafe_net_set(descriptor(machine, arguments[0]), (uint32_t)arguments[1], (int32_t)arguments[2]);
}

static uint64_t net_bind(Machine *machine, const uint64_t *arguments) {
    const int32_t socket = descriptor(machine, arguments[0]);
    return (uint64_t)ceesafe_net_bind(socket, reach_values(machine, arguments[1], HOST_ADDRESS_RECORD_BYTES));
}

static uint64_t net_listen(Machine *machine, const uint64_t *arguments) {
    return (uint64_t)ceesafe_net_listen(descriptor(machine, arguments[0]), (int32_t)arguments[1]);
}

static uint64_t net_accept(Machine *machine, const uint64_t *arguments) {
    return (uint64_t)ceesafe_net_accept(descriptor(machine, arguments[0]));
}

static uint64_t net_connect(Machine *machine, const uint64_t *arguments) {
    const int32_t socket = descriptor(machine, arguments[0]);
    return (uint64_t)ceesafe_net_connect(socket, reach_values(machine, arguments[1], HOST_ADDRESS_RECORD_BYTES));
}

static uint64_t net_name(Machine *machine, const uint64_t *arguments) {
    const int32_t socket = descriptor(machine, arguments[0]);
    return (uint64_t)ceesafe_net_name(socket, arguments[1] != 0, record_out(machine, arguments[2]));
}

static uint64_t net_receive(Machine *machine, const uint64_t *arguments) {
    const int32_t socket = descriptor(machine, arguments[0]);
    const uint64_t room = arguments[2];
    const Bytes buffer = reach(machine, arguments[1], room, 1, ACCESS_WRITE);
    const int64_t count = ceesafe_net_receive(socket, buffer.values, room, record_out(machine, arguments[3]));
    if (count > 0 && room != 0)
        memset(buffer.is_defined, true, (uint64_t)count < room ? (uint64_t)count : room);
    return (uint64_t)count;
}

static uint64_t net_send(Machine *machine, const uint64_t *arguments) {
    const int32_t socket = descriptor(machine, arguments[0]);
    const uint8_t *bytes = reach_values(machine, arguments[1], arguments[2]);
    return (uint64_t)ceesafe_net_send(socket, bytes, arguments[2], record_in(machine, arguments[3]));
}

static uint64_t net_send_parts(Machine *machine, const uint64_t *arguments) {
    const int32_t socket = descriptor(machine, arguments[0]);
    const size_t count = arguments[2] < HOST_MOST_PARTS ? arguments[2] : HOST_MOST_PARTS;
    uint64_t parts[2 * HOST_MOST_PARTS];
    memcpy(parts, reach_values(machine, arguments[1], 2 * count * sizeof *parts), 2 * count * sizeof *parts);
    for (size_t i = 0; i < 2 * count; i += 2)
        parts[i] = (uintptr_t)reach_values(machine, parts[i], parts[i + 1]);
    return (uint64_t)ceesafe_net_send_parts(socket, parts, count);
}

static uint64_t net_send_file(Machine *machine, const uint64_t *arguments) {
    return (uint64_t)ceesafe_net_send_file(descriptor(machine, arguments[0]), (int32_t)arguments[1],
                                           (int64_t)arguments[2], arguments[3]);
}

static uint64_t dns_begin(Machine *machine, const uint64_t *arguments) {
    descriptor(machine, 0);
    const char *name = (const char *)reach_values(machine, arguments[0], arguments[1]);
    Arena scratch = {0};
    const int64_t socket = host_begin_fixed_lookup(arena_text(&scratch, name, arguments[1]));
    arena_free(&scratch);
    return (uint64_t)socket;
}

static uint64_t net_shutdown(Machine *machine, const uint64_t *arguments) {
    return (uint64_t)ceesafe_net_shutdown(descriptor(machine, arguments[0]), arguments[1] != 0);
}

static uint64_t net_parse(Machine *machine, const uint64_t *arguments) {
    const uint8_t *text = reach_c_text(machine, arguments[0]);
    return ceesafe_net_parse(text, record_out(machine, arguments[1]));
}

static uint64_t net_interface(Machine *machine, const uint64_t *arguments) {
    return machine->options->sandbox ? 0 : ceesafe_net_interface(reach_c_text(machine, arguments[0]));
}

static uint64_t net_doorbell(Machine *machine, const uint64_t *arguments) {
    descriptor(machine, 0);
    int32_t button = -1;
    const int64_t bell = ceesafe_net_doorbell(&button);
    store_through(machine, arguments[0], (uint32_t)button, sizeof button);
    return (uint64_t)bell;
}

static uint64_t net_ring(Machine *machine, const uint64_t *arguments) {
    ceesafe_net_ring(descriptor(machine, arguments[0]));
    return 0;
}

// The events go to `machine->events`, so that the program's queries can be tried again.
static uint32_t poll_copy(Machine *machine, int32_t poller, int32_t limit_ms, Address queries, uint32_t count) {
    VEC_RESERVE(&machine->arena, &machine->events, (size_t)count + HOST_MOST_EVENTS);
    VEC_HAS_STORAGE(&machine->events);
    memcpy(machine->events.items, reach_values(machine, queries, count * sizeof(uint64_t)), count * sizeof(uint64_t));
    return ceesafe_net_poll(poller, limit_ms, machine->events.items, count);
}

static bool is_ready(Machine *machine, const DescriptorWait *wait, int32_t limit_ms) {
    if (wait->query_count != 0)
        return poll_copy(machine, wait->descriptor, limit_ms, wait->queries, wait->query_count) != 0;
    return ceesafe_net_await(wait->descriptor, wait->is_writing, wait->doorbell, limit_ms);
}

// The library gives it no limit.
static uint64_t net_await(Machine *machine, const uint64_t *arguments) {
    DescriptorWait *wait = &machine->thread->awaited;
    *wait = (DescriptorWait){descriptor(machine, arguments[0]), (int32_t)arguments[2], .is_writing = arguments[1] != 0};
    machine->is_waiting = wait->is_active = !is_ready(machine, wait, 0);
    return true;
}

static uint64_t net_poller(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    descriptor(machine, 0);
    return (uint64_t)ceesafe_net_poller();
}

static uint64_t net_watch(Machine *machine, const uint64_t *arguments) {
    return (uint64_t)ceesafe_net_watch(descriptor(machine, arguments[0]), (int32_t)arguments[1]);
}

// It idles the thread's executor. A call that is tried again keeps the deadline of its first try.
static uint64_t net_poll(Machine *machine, const uint64_t *arguments) {
    Thread *thread = machine->thread;
    const int32_t poller = descriptor(machine, arguments[0]), limit_ms = (int32_t)arguments[1];
    const uint32_t query_count = (uint32_t)arguments[3];
    const uint32_t count = poll_copy(machine, poller, 0, arguments[2], query_count);
    const uint64_t *events = machine->events.items;
    for (uint32_t i = 0; i < count; i++)
        store_through(machine, arguments[2] + i * sizeof *events, events[i], sizeof *events);
    const uint64_t deadline = count != 0              ? 0
                              : limit_ms < 0          ? UINT64_MAX
                              : thread->alarm_ms != 0 ? thread->alarm_ms
                                                      : machine->clock_ms + (uint64_t)limit_ms;
    idle_executor(machine, thread->executor, deadline);
    thread->awaited = (DescriptorWait){poller, -1, arguments[2], query_count, .is_active = machine->is_waiting};
    return count;
}

bool await_descriptors(Machine *machine) {
    const uint64_t alarm = earliest_alarm(machine), jump = alarm - machine->clock_ms;
    for (uint64_t waited_ms = 0; waited_ms < PATIENCE_MS && waited_ms < jump;) {
        const uint64_t before = waited_ms;
        for (uint32_t i = 0; i < machine->running.count; i++) {
            const DescriptorWait *wait = &machine->running.items[i]->awaited;
            if (wait->is_active && is_ready(machine, wait, 1))
                return true;
            waited_ms += wait->is_active;
        }
        if (waited_ms == before)
            return false;
    }
    return alarm == UINT64_MAX;
}

const Model socket_models[] = {
    {"ceesafe_net_open", "11>8", net_open},
    {"ceesafe_net_close", "4>v", net_close},
    {"ceesafe_net_set", "444>8", net_set},
    {"ceesafe_net_bind", "4p>8", net_bind},
    {"ceesafe_net_listen", "44>8", net_listen},
    {"ceesafe_net_accept", "4>8", net_accept},
    {"ceesafe_net_connect", "4p>8", net_connect},
    {"ceesafe_net_name", "41p>8", net_name},
    {"ceesafe_net_receive", "4pzp>8", net_receive},
    {"ceesafe_net_send", "4pzp>8", net_send},
    {"ceesafe_net_shutdown", "41>8", net_shutdown},
    {"ceesafe_net_parse", "pp>1", net_parse},
    {"ceesafe_net_interface", "p>4", net_interface},
    {"ceesafe_net_doorbell", "p>8", net_doorbell},
    {"ceesafe_net_ring", "4>v", net_ring},
    {"ceesafe_net_await", "4144>1", net_await},
    {"ceesafe_net_poller", ">8", net_poller},
    {"ceesafe_net_watch", "44>8", net_watch},
    {"ceesafe_net_poll", "44p4>4", net_poll},
    {"ceesafe_net_send_parts", "4pz>8", net_send_parts},
    {"ceesafe_net_send_file", "448z>8", net_send_file},
    {"ceesafe_dns_begin", "pz>8", dns_begin},
    {0},
};
