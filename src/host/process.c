// Interrupts are blocked rather than handled: a wait for a child takes them with sigwait. So no code runs in a signal
// handler, and nothing needs a global variable.
#define _XOPEN_SOURCE 700 // setrlimit

#include "host/process.h"

#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

enum {
    LARGE_STACK_BYTES = 256 << 20, // Address space: only the pages that are touched take memory.
    SIGNAL_STATUS_BASE = 128,
};

const char *host_variable(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

const char *host_system_name(void) {
#if defined(__linux__)
    return "linux";
#elif defined(__APPLE__)
    return "macos";
#elif defined(__FreeBSD__)
    return "freebsd";
#else
    return "";
#endif
}

uint64_t host_nanoseconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static FILE *stream_file(Stream stream) {
    return stream == STREAM_OUTPUT ? stdout : stderr;
}

HostError host_print(Stream stream, const Buffer *text) {
    FILE *file = stream_file(stream);
    if (text->length == 0)
        return 0;
    return fwrite(text->bytes, 1, text->length, file) == text->length && fflush(file) == 0 ? 0 : errno;
}

bool host_wants_colour(Stream stream) {
    return isatty(fileno(stream_file(stream))) && !host_variable("NO_COLOR", NULL) &&
           strcmp(host_variable("TERM", ""), "dumb") != 0;
}

// What ends a wait for a child.
static sigset_t awaited_signals(void) {
    const int numbers[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&signals, numbers[i]);
    return signals;
}

static void do_nothing(int number) {
    (void)number;
}

HeldInterrupts host_hold_interrupts(void) {
    // A signal without a handler may be discarded although it is blocked.
    const struct sigaction keep_pending = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
    sigaction(SIGCHLD, &keep_pending, NULL);

    sigset_t signals = awaited_signals();
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    HeldInterrupts held;
    sigprocmask(SIG_BLOCK, &signals, &held.previous_mask);
    return held;
}

void host_release_interrupts(const HeldInterrupts *held) {
    sigprocmask(SIG_SETMASK, &held->previous_mask, NULL);
}

static HostError spawn(pid_t *child, Arena *arena, const Words *command, const HeldInterrupts *held, int output,
                       int errors, char *const *variables) {
    char **argv = ARENA_ARRAY(arena, char *, (size_t)command->count + 1);
    memcpy(argv, command->items, command->count * sizeof *argv);
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    if (posix_spawnattr_init(&attributes) != 0 || posix_spawn_file_actions_init(&actions) != 0)
        out_of_memory();
    posix_spawnattr_setsigmask(&attributes, &held->previous_mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    HostError error = 0;
    if (output != STDOUT_FILENO)
        error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!error && errors != STDERR_FILENO)
        error = posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    if (!error)
        error = posix_spawnp(child, argv[0], &actions, &attributes, argv, variables);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

int host_await_signal(void) {
    const sigset_t awaited = awaited_signals();
    int number = 0;
    return sigwait(&awaited, &number) == 0 && number != SIGCHLD ? number : 0;
}

ChildEnd host_child_end(int status) {
    return WIFSIGNALED(status) ? (ChildEnd){.signal = WTERMSIG(status)} : (ChildEnd){.status = WEXITSTATUS(status)};
}

static ChildEnd await_child(pid_t child) {
    int interrupt = 0;
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        const int number = host_await_signal();
        if (number) {
            interrupt = number;
            kill(child, interrupt);
        }
    }
    if (interrupt)
        (void)raise(interrupt);
    return host_child_end(status);
}

static HostError run(Arena *arena, const HeldInterrupts *held, const Words *command, int output, ChildEnd *end) {
    pid_t child = 0;
    const HostError error = spawn(&child, arena, command, held, output, STDERR_FILENO, environ);
    if (!error)
        *end = await_child(child);
    return error;
}

HostError host_run(Arena *arena, const HeldInterrupts *held, const Words *command, Stream output, ChildEnd *end) {
    return run(arena, held, command, fileno(stream_file(output)), end);
}

HostError host_run_into(Arena *arena, const HeldInterrupts *held, const Words *command, const char *path,
                        ChildEnd *end) {
    const int output = open(path, O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
    if (output < 0)
        return errno;
    const HostError error = run(arena, held, command, output, end);
    close(output);
    return error;
}

static char *const *variables_without(Arena *arena, const char *hidden) {
    VEC(char *) kept = {0};
    for (char **variable = environ; *variable; variable++)
        if (!text_matches(arena_text(arena, *variable, strcspn(*variable, "=")), hidden))
            VEC_PUSH(arena, &kept, *variable);
    VEC_PUSH(arena, &kept, NULL);
    return kept.items;
}

// A temporary file without a name. Null, with `errno` set, after a failure.
static FILE *open_scratch(Arena *arena) {
    char *path = arena_format(arena, "%s/ceesafec-XXXXXX", host_temporary_root());
    const int descriptor = mkstemp(path);
    if (descriptor < 0)
        return NULL;
    (void)unlink(path);
    FILE *file = fdopen(descriptor, "rb");
    if (!file)
        out_of_memory();
    return file;
}

static void take_text(Buffer *out, FILE *file) {
    if (!file)
        return;
    if (fseek(file, 0, SEEK_SET) == 0)
        for (int byte; (byte = getc(file)) != EOF;)
            buffer_char(out, (char)byte);
    (void)fclose(file);
}

HostError host_capture(Arena *arena, const Words *command, const char *hidden, Captured *captured) {
    *captured = (Captured){.output.arena = arena, .errors.arena = arena};
    const HeldInterrupts held = host_hold_interrupts();
    FILE *output = open_scratch(arena);
    FILE *errors = output ? open_scratch(arena) : NULL;
    HostError error = errors ? 0 : errno;
    pid_t child = 0;
    if (errors)
        error = spawn(&child, arena, command, &held, fileno(output), fileno(errors), variables_without(arena, hidden));
    if (!error)
        captured->end = await_child(child);
    host_release_interrupts(&held);
    take_text(&captured->output, output);
    take_text(&captured->errors, errors);
    return error;
}

static void append_block(void *out, const char *bytes, size_t length) {
    buffer_bytes(out, bytes, length);
}

ByteSink host_sink_into(Buffer *out) {
    return (ByteSink){append_block, out};
}

static bool is_interrupted(void) {
    sigset_t pending;
    return sigpending(&pending) == 0 && (sigismember(&pending, SIGINT) == 1 || sigismember(&pending, SIGTERM) == 1);
}

// An interrupt ends it early, so that await_child can pass that on.
static HostError drain(int input, ByteSink sink) {
    enum { BLOCK_BYTES = 1 << 16, PATIENCE_MILLISECONDS = 100 };
    char block[BLOCK_BYTES + 1];
    while (!is_interrupted()) {
        if (poll(&(struct pollfd){.fd = input, .events = POLLIN}, 1, PATIENCE_MILLISECONDS) <= 0)
            continue;
        const ssize_t count = read(input, block, BLOCK_BYTES);
        if (count <= 0)
            return count == 0 ? 0 : errno;
        block[count] = '\0';
        sink.take(sink.context, block, (size_t)count);
    }
    return EINTR;
}

HostError host_run_piped(Arena *arena, const HeldInterrupts *held, const Words *command, ByteSink output,
                         const char *log, ChildEnd *end) {
    int ends[2];
    if (pipe(ends) != 0)
        return errno;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    const int errors = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    pid_t child = 0;
    const HostError start_error = errors < 0 ? errno : spawn(&child, arena, command, held, ends[1], errors, environ);
    if (errors >= 0)
        close(errors);
    close(ends[1]);
    const HostError error = start_error ? start_error : drain(ends[0], output);
    close(ends[0]);
    if (!start_error)
        *end = await_child(child);
    return error;
}

typedef struct {
    pid_t process;
    ToolRun *tool;
} Child;

typedef struct {
    VEC(Child) running;
    int interrupt;
    bool stops;
} Pool;

static void start_tool(Pool *pool, Arena *arena, const HeldInterrupts *held, ToolRun *tool) {
    Child child = {.tool = tool};
    const int log = open(tool->log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    tool->was_tried = true;
    tool->error = log < 0 ? errno : spawn(&child.process, arena, &tool->command, held, log, log, environ);
    if (log >= 0)
        close(log);
    if (tool->error)
        pool->stops = true;
    else
        VEC_PUSH(arena, &pool->running, child);
}

static bool reap_tool(Pool *pool) {
    FOR_EACH (Child, child, pool->running) {
        int status = 0;
        if (waitpid(child->process, &status, WNOHANG) == 0)
            continue;
        child->tool->end = host_child_end(status);
        pool->stops |= child->tool->end.signal != 0 || child->tool->end.status != 0;
        *child = VEC_POP(&pool->running);
        return true;
    }
    return false;
}

// A blocked signal arrives even if it is ignored, as SIGHUP is under `nohup`.
static bool is_ignored(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static void await_any_tool(Pool *pool) {
    while (pool->running.count != 0 && !reap_tool(pool)) {
        const int number = host_await_signal();
        if (number == 0 || is_ignored(number))
            continue;
        pool->interrupt = number;
        pool->stops = true;
        FOR_EACH (const Child, child, pool->running)
            kill(child->process, number);
    }
}

void host_run_tools(Arena *arena, const HeldInterrupts *held, ToolRun *tools, uint32_t count, uint32_t limit) {
    Pool pool = {0};
    for (uint32_t next = 0; pool.running.count != 0 || (next < count && !pool.stops);) {
        if (next < count && !pool.stops && pool.running.count < limit)
            start_tool(&pool, arena, held, &tools[next++]);
        else
            await_any_tool(&pool);
    }
    if (pool.interrupt)
        (void)raise(pool.interrupt);
}

uint32_t host_processor_count(void) {
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : (uint32_t)count;
}

_Noreturn void host_end_by_signal(int number) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    (void)signal(number, SIG_DFL);
    (void)raise(number);
    _exit(SIGNAL_STATUS_BASE + number);
}

typedef struct {
    void (*work)(void *context);
    void *context;
} Call;

static void *make_call(void *argument) {
    const Call *call = argument;
    call->work(call->context);
    return NULL;
}

// A thread is the one portable way to choose a stack's size. The caller only waits for it.
HostError host_call_on_large_stack(void (*work)(void *context), void *context) {
    Call call = {work, context};
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        out_of_memory();
    pthread_t thread;
    HostError error = pthread_attr_setstacksize(&attributes, LARGE_STACK_BYTES);
    if (!error)
        error = pthread_create(&thread, &attributes, make_call, &call);
    pthread_attr_destroy(&attributes);
    return error ? error : pthread_join(thread, NULL);
}
