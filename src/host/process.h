// This process (its environment, streams, signals and stack) and its children.
#ifndef HOST_PROCESS_H
#define HOST_PROCESS_H

#include "host/files.h"
#include "support/vec.h"

#include <signal.h>

// `fallback` when the variable is unset or empty.
const char *host_variable(const char *name, const char *fallback);

// What a manifest calls this system: `linux`, `macos` or `freebsd`. Empty for any other.
const char *host_system_name(void);

// From an arbitrary start, by a clock that never goes back.
uint64_t host_nanoseconds(void);

typedef enum { STREAM_OUTPUT, STREAM_ERROR } Stream;

HostError host_print(Stream stream, const Buffer *text);

// True for a terminal that can show colour, unless `NO_COLOR` is set.
bool host_wants_colour(Stream stream);

// While interrupts are held, a signal that would end the process waits, so that temporary files can be removed first.
typedef struct {
    sigset_t previous_mask;
} HeldInterrupts;

HeldInterrupts host_hold_interrupts(void);

// Does not return if such a signal came meanwhile.
void host_release_interrupts(const HeldInterrupts *held);

typedef const char *Word;
typedef VEC(Word) Words;

typedef struct {
    int status; // When there is no signal.
    int signal; // What ended the process, or zero.
} ChildEnd;

// From the status that `waitpid` gives.
ChildEnd host_child_end(int status);

// With interrupts held, waits for a child to end or for an interrupt. Gives the interrupt's signal, or else 0.
int host_await_signal(void);

// Runs a program, found through `PATH` and with no shell, and waits for it. Its standard output goes to `output`. An
// interrupt is passed on to it and stays pending here. The error is for a program that could not be started.
HostError host_run(Arena *arena, const HeldInterrupts *held, const Words *command, Stream output, ChildEnd *end);

// Likewise, with its standard output in the file at `path`, which is created or emptied.
HostError host_run_into(Arena *arena, const HeldInterrupts *held, const Words *command, const char *path,
                        ChildEnd *end);

// Takes a stream a block at a time. A NUL follows each block.
typedef struct {
    void (*take)(void *context, const char *bytes, size_t length);
    void *context;
} ByteSink;

ByteSink host_sink_into(Buffer *out);

// Like host_run, with its standard output given to `output` as it comes, and its standard error in the file `log`.
HostError host_run_piped(Arena *arena, const HeldInterrupts *held, const Words *command, ByteSink output,
                         const char *log, ChildEnd *end);

typedef struct {
    Buffer output, errors;
    ChildEnd end;
} Captured;

// Like host_run, but keeps what the program prints. It does not inherit the variables that `hidden` names, in the form
// that text_matches takes. An interrupt ends this process too, once the program has ended.
HostError host_capture(Arena *arena, const Words *command, const char *hidden, Captured *captured);

typedef struct {
    Words command;
    const char *log; // The file that gets both of its streams.
    bool was_tried;
    HostError error; // Why it could not be started.
    ChildEnd end;
} ToolRun;

// Starts the tools in order, at most `limit` at once, and waits for all that it started. It starts no more after one
// has failed or an interrupt has come. That is passed on to each, and stays pending here.
void host_run_tools(Arena *arena, const HeldInterrupts *held, ToolRun *tools, uint32_t count, uint32_t limit);

uint32_t host_processor_count(void);

// Ends this process as that signal does, but without a core file.
_Noreturn void host_end_by_signal(int number);

// Calls `work` on a stack that the deepest tree the parser accepts cannot exhaust, whatever `ulimit -s` says.
HostError host_call_on_large_stack(void (*work)(void *context), void *context);

#endif
