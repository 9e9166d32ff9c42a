// The interpreter's state. Calls do not recurse on the host's stack: a thread is a list of frames, and one step runs
// one statement of one thread. A fault, a panic or an exit leaves through `Machine.stop`, so nothing that must be
// released is ever held in a C local alone.
#ifndef INTERPRETER_MACHINE_H
#define INTERPRETER_MACHINE_H

#include "interpreter/interpreter.h"
#include "interpreter/memory.h"

#include <setjmp.h>

// What the layout of a place's type says. For an unsized place it describes one element.
typedef struct {
    uint32_t size, align;
    uint32_t offset;  // In the frame if it is there, and otherwise of a field in its base.
    uint32_t length;  // Of an array.
    bool is_in_frame; // A local or a field of one, whose layout is known. Most places are, and need no search.
    bool is_known;    // Only C knows the layout of C state.
    bool is_unsized;
} Shape;

typedef struct Oracle Oracle;
typedef struct Follower Follower;

typedef struct {
    InstanceId id;
    const Instance *instance;
    const NirBody *body;
    const Shape *shapes; // By PlaceId.
    uint64_t frame_bytes;
} Routine;

typedef struct Frame {
    struct Frame *caller;
    const Routine *routine;
    const NirStatement *statement; // The one that is running, or the call that has not returned.
    Span site;                     // Where it was called, as a panic in library code reports it.
    Bytes locals;
    Follower *followers; // Of the proofs that speak of this call.
    uint32_t address_count;
    Address addresses[]; // By LocalId. A local is given one when it is first borrowed.
} Frame;

// The descriptors that a thread waits for, as `ceesafe_net_await` takes them.
typedef struct {
    int32_t descriptor, doorbell;
    Address queries; // Or these, as `ceesafe_net_poll` takes them without a poller.
    uint32_t query_count;
    bool is_writing, is_active;
} DescriptorWait;

typedef struct {
    Frame *frame;        // Null once the thread has ended.
    uint64_t result;     // What its first function returned, if that is an integer.
    uint32_t number;     // From 1, in the order of their starts.
    bool has_root_frame; // Of scratch memory (§19.5).
    Address executor;    // Of the innermost `Async.run`, or 0.
    uint64_t alarm_ms;   // The deadline of its executor while that idles with one, and otherwise 0.
    DescriptorWait awaited;
} Thread;

// What a MEMORY_CODE address stands for. A closure's code has an environment, and an adapter has no instance.
typedef struct {
    InstanceId instance;
    TypeId environment;
    Address address;
} Code;

// A static whose address is in use and whose value is still to be written.
typedef struct {
    Address address;
    TypeId type;
    const Value *value;
} Unwritten;

typedef struct {
    Program *program;
    const Instances *instances;
    const InterpreterOptions *options;
    Arena arena;
    VEC(uint64_t) events; // Room for `ceesafe_net_poll`.
    Arena scratch;        // For one statement.
    Memory memory;
    Oracle *oracle;    // Null unless the prover's facts are evaluated.
    bool is_for_speed; // What cee_for_speed says in rt.h.

    const Routine **routines;    // By InstanceId, made at the first call.
    const struct Model **models; // By FunctionId, likewise.
    VEC(Thread *) threads;       // By number, less one.
    VEC(Thread *) running;       // Those that had not ended when this round of turns began, and those started since.
    Thread *thread;
    Thread entering; // Holds a frame that is between two calls, so that a fault does not lose it.
    uint64_t stack_bytes;
    bool excuses_leaks; // A service thread was started, and may hold any block.
    bool is_waiting;    // The statement could not run, and is tried again when the other threads have had a turn.

    Address *statics, *constants; // By their ids, made on first use.
    VEC(Unwritten) unwritten;
    VEC(Address) texts;
    VEC(Code) codes;
    Map text_by_symbol, code_by_instance;
    Address nowhere; // Where an empty view points.

    Buffer output; // What standard output has not been sent.
    Buffer digits;
    HostError output_error;
    uint64_t allowance;        // How many more of FailingAllocator's requests succeed.
    const Thread *initialiser; // Holds the lock that OnceLock's initialisers run under, this many times.
    uint64_t initialiser_depth;
    uint64_t clock_ms; // The virtual clock of tasks (§40.8).

    jmp_buf stop;
    ChildEnd end;
} Machine;

// The size of a pointer, and of a `usize`.
static inline uint32_t address_bytes(const Machine *machine) {
    return machine->memory.address_bytes;
}

static inline Frame *current_frame(const Machine *machine) {
    return machine->thread->frame;
}

static inline const NirBody *current_body(const Machine *machine) {
    return current_frame(machine)->routine->body;
}

static inline const NirStatement *current_statement(const Machine *machine) {
    return current_frame(machine)->statement;
}

// endings.c

// Where a panic is reported.
Span current_site(const Machine *machine);

// The innermost statement under way that is not the library's.
Span program_span(const Machine *machine);
const char *describe_position(Machine *machine, Span span);

void write_output(Machine *machine, Stream stream, const void *bytes, size_t length);
void flush_output(Machine *machine);

_Noreturn void fault(Machine *machine, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void panic(Machine *machine, PanicKind kind);
_Noreturn void panic_with(Machine *machine, const void *message, size_t length);
_Noreturn void exit_with(Machine *machine, int32_t status);

// places.c

typedef enum { ACCESS_READ, ACCESS_WRITE } Access;

// Where a place is.
typedef struct {
    Bytes bytes;
    uint64_t size;
    uint64_t length; // Of an array or an unsized place.
    Address address; // 0 in a local that is reached directly.
} Storage;

Shape shape_of(Machine *machine, TypeId type);
Shape known_shape(Machine *machine, TypeId type);

// Faults unless the memory is there for that access.
Bytes reach(Machine *machine, Address address, uint64_t size, uint32_t align, Access access);

// The same, and faults unless all of it is defined.
const uint8_t *reach_values(Machine *machine, Address address, uint64_t size);

Storage locate_indirectly(Machine *machine, PlaceId place, Access access);

static inline Storage locate(Machine *machine, PlaceId place, Access access) {
    const Frame *frame = current_frame(machine);
    const Shape *shape = &frame->routine->shapes[place.index];
    if (!shape->is_in_frame)
        return locate_indirectly(machine, place, access);
    return (Storage){bytes_after(frame->locals, shape->offset), shape->size, shape->length, 0};
}

Address address_of(Machine *machine, PlaceId place, Storage storage);

// A scalar is an integer, a `bool`, a float or an address, held as integer.h says.
uint64_t load_scalar(Machine *machine, Bytes from, TypeId type);
void load_value(Machine *machine, Bytes to, Bytes from, uint64_t size, TypeId type);

typedef struct {
    Address first;
    uint64_t length;
} View;

View load_view(Machine *machine, Bytes from);
void store_view(const Machine *machine, Bytes to, View view);

void move_memory(Machine *machine, Address to, Address from, uint64_t size);
void fill_memory(Machine *machine, Address to, uint8_t value, uint64_t size);

// These read an operand of the running statement. A move leaves its place undefined.
uint64_t peek_scalar(Machine *machine, uint32_t position); // As a copy, for a statement that may be tried again.
uint64_t take_scalar(Machine *machine, uint32_t position);
View take_view(Machine *machine, uint32_t position);
void take_value(Machine *machine, uint32_t position, Bytes to);
TypeId operand_type(const Machine *machine, uint32_t position);

// These write its destination, if it has one.
void give_scalar(Machine *machine, uint64_t value);
void give_view(Machine *machine, View view);
void give_value(Machine *machine, Bytes from, TypeId type);

// data.c

View text_view(Machine *machine, Symbol text);
Address constant_address(Machine *machine, ConstantId id);
Address static_address(Machine *machine, StaticId id);
Address code_address(Machine *machine, InstanceId instance, TypeId environment);
Code code_at(Machine *machine, Address address);

// heap.c

// Null when the heap is full.
Address heap_allocate(Machine *machine, uint64_t size);
Address heap_reallocate(Machine *machine, Address block, uint64_t size);
void heap_free(Machine *machine, Address block);
void heap_excuse(Machine *machine, Address block, bool is_excused); // From being a leak.
void heap_check_leaks(Machine *machine);

// calls.c

// The caller fills in the parameters.
Thread *start_thread(Machine *machine, InstanceId instance);
Frame *push_frame(Machine *machine, Thread *thread, InstanceId instance);
void pop_frame(Machine *machine, Thread *thread);
Bytes local_bytes(const Frame *frame, LocalId local);
void end_storage(Machine *machine, Frame *frame, LocalId local);

// These leave the thread at the next statement that it is to run.
void run_call(Machine *machine, const NirStatement *call);
void run_return(Machine *machine);

// async.c and sockets.c

// Makes the running statement wait, unless the executor has been woken or the deadline has come.
void idle_executor(Machine *machine, Address executor, uint64_t deadline);

// The earliest deadline for which a thread idles, or UINT64_MAX.
uint64_t earliest_alarm(const Machine *machine);

// For when every thread waits: waits a little for their descriptors. Gives whether they should be tried again before
// the virtual clock moves.
bool await_descriptors(Machine *machine);

// Moves the virtual clock towards the earliest deadline for which a thread idles, by at most `most_ms`. Gives false if
// there is none.
bool advance_clock(Machine *machine, uint64_t most_ms);

// oracle.c. Each faults if the prover holds something that is false of this run.

Oracle *oracle_start(Machine *machine);
void oracle_begin_frame(Machine *machine, Frame *frame);

// These do nothing to a frame without followers. The first three come before the statement has any effect.
void oracle_check_statement(Machine *machine);
void oracle_take_edge(Machine *machine, uint32_t position);
void oracle_return(Machine *machine);
void oracle_enter_callee(Frame *callee);

// statements.c, operators.c, intrinsics.c and foreign.c

void run_statement(Machine *machine);

bool is_macro_set(const Machine *machine, const char *name);

// Panics, or faults if the statement was marked as unable to fail.
_Noreturn void fail_check(Machine *machine, PanicKind kind);

void run_operator(Machine *machine, const NirStatement *statement);
void run_cast(Machine *machine, const NirStatement *statement);
void run_intrinsic(Machine *machine, const Instance *callee);

// The arguments are the running statement's operands from `first`.
void run_foreign(Machine *machine, FunctionId function, uint32_t first);

#endif
