// The interpreter's models of the C functions in runtime/threads. The handle of a thread or a lock is a heap block, so
// its misuse is detected as that of any block is. The block holds a thread's number: that of the thread itself, or that
// of the lock's holder, which is 0 while the lock is free.
#include "interpreter/foreign.h"

enum { HANDLE_BYTES = 4 };

static Address create_handle(Machine *machine) {
    const Address handle = heap_allocate(machine, HANDLE_BYTES);
    if (handle != 0)
        store_through(machine, handle, 0, HANDLE_BYTES);
    return handle;
}

static uint64_t number_in(Machine *machine, Address handle) {
    return load_scalar(machine, reach(machine, handle, HANDLE_BYTES, HANDLE_BYTES, ACCESS_READ), TY(U32));
}

static uint64_t thread_start_in(Machine *machine, const uint64_t *arguments) {
    const InstanceId entry = code_at(machine, arguments[1]).instance;
    const NirBody *body = PRESENT(entry) ? instances_get(machine->instances, entry)->body : NULL;
    if (!body || body->parameter_count != 1 ||
        type_kind(machine->program, nir_local(body, nir_parameter(0))->type) != TYPE_POINTER)
        fault(machine, "a thread starts in what is not a function of one pointer");
    const Thread *thread = start_thread(machine, entry);
    thread->frame->site = current_site(machine);
    bytes_store(local_bytes(thread->frame, nir_parameter(0)), arguments[2], address_bytes(machine));
    store_through(machine, arguments[0], thread->number, HANDLE_BYTES);
    return true;
}

static uint64_t thread_start(Machine *machine, const uint64_t *arguments) {
    const Address handle = create_handle(machine);
    if (handle != 0)
        thread_start_in(machine, (const uint64_t[]){handle, arguments[0], arguments[1]});
    return handle;
}

static uint64_t thread_serve(Machine *machine, const uint64_t *arguments) {
    const Address handle = thread_start(machine, arguments);
    heap_free(machine, handle);
    return handle != 0;
}

static uint64_t thread_wait(Machine *machine, const uint64_t *arguments) {
    const uint64_t number = number_in(machine, arguments[0]);
    if (number == 0 || number > machine->threads.count)
        fault(machine, "a wait for what is not a thread");
    machine->is_waiting = machine->threads.items[number - 1]->frame != NULL;
    return 0;
}

static uint64_t thread_join(Machine *machine, const uint64_t *arguments) {
    thread_wait(machine, arguments);
    if (!machine->is_waiting)
        heap_free(machine, arguments[0]);
    return 0;
}

static uint64_t lock_create(Machine *machine, const uint64_t *arguments) {
    (void)arguments;
    return create_handle(machine);
}

// One whose guard was leaked is leaked too.
static uint64_t lock_destroy(Machine *machine, const uint64_t *arguments) {
    if (number_in(machine, arguments[0]) == 0)
        heap_free(machine, arguments[0]);
    return 0;
}

static uint64_t lock(Machine *machine, const uint64_t *arguments) {
    const uint64_t holder = number_in(machine, arguments[0]);
    if (holder == 0)
        store_through(machine, arguments[0], machine->thread->number, HANDLE_BYTES);
    else
        machine->is_waiting = arguments[1] != 0 && holder != machine->thread->number;
    return holder == 0;
}

static uint64_t unlock(Machine *machine, const uint64_t *arguments) {
    if (number_in(machine, arguments[0]) != machine->thread->number)
        fault(machine, "a thread releases a lock that it does not hold");
    store_through(machine, arguments[0], 0, HANDLE_BYTES);
    return 0;
}

static uint64_t lock_once(Machine *machine, const uint64_t *arguments) {
    const bool is_held = machine->initialiser_depth != 0, is_ours = is_held && machine->initialiser == machine->thread;
    if (arguments[0] == 0) {
        if (!is_ours)
            fault(machine, "a thread releases a lock that it does not hold");
        machine->initialiser_depth--;
    } else if (is_held && !is_ours) {
        machine->is_waiting = true;
    } else {
        machine->initialiser = machine->thread;
        machine->initialiser_depth++;
    }
    return 0;
}

const Model thread_models[] = {
    {"ceesafe_thread_start", "pp>p", thread_start},
    {"ceesafe_thread_serve", "pppz>1", thread_serve},
    {"ceesafe_thread_join", "p>v", thread_join},
    {"ceesafe_thread_start_in", "ppp>1", thread_start_in},
    {"ceesafe_thread_wait", "p>v", thread_wait},
    {"ceesafe_thread_lock_create", ">p", lock_create},
    {"ceesafe_thread_lock_destroy", "p>v", lock_destroy},
    {"ceesafe_thread_lock", "p1>1", lock},
    {"ceesafe_thread_unlock", "p>v", unlock},
    {"ceesafe_thread_lock_once", "1>v", lock_once},
    {0},
};
