// Runs the work in a forked process, and reads its answer from a pipe.
#define _XOPEN_SOURCE 700 // setrlimit

#include "host/isolate.h"

#include "host/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    void (*work)(void *context, Buffer *out);
    void *context;
    Buffer out;
} Job;

static void do_job(void *argument) {
    Job *job = argument;
    job->work(job->context, &job->out);
}

static _Noreturn void be_child(Job *job, int answer) {
    const int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){ISOLATED_MAX_SECONDS, ISOLATED_MAX_SECONDS + 1});
    FILE *stream = fdopen(answer, "w");
    const bool is_done = stream && !host_call_on_large_stack(do_job, job) &&
                         fwrite(buffer_string(&job->out), 1, job->out.length, stream) == job->out.length &&
                         fflush(stream) == 0;
    _exit(is_done ? EXIT_OK : EXIT_ENVIRONMENT);
}

static void take_answer(int answer, Buffer *out) {
    for (ssize_t count = 1; count > 0 || (count < 0 && errno == EINTR);) {
        buffer_grow(out, BUFSIZ);
        count = read(answer, out->bytes + out->length, out->capacity - out->length - 1);
        out->length += count > 0 ? (size_t)count : 0;
    }
}

static const char *await_child(Arena *arena, pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return host_error_text(errno);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
        return arena_format(arena, "it took more than %d seconds", ISOLATED_MAX_SECONDS);
    if (WIFSIGNALED(status))
        return arena_format(arena, "it was ended by signal %d", WTERMSIG(status));
    return WEXITSTATUS(status) == EXIT_OK ? NULL : arena_format(arena, "it exited with status %d", WEXITSTATUS(status));
}

const char *host_call_isolated(void (*work)(void *context, Buffer *out), void *context, Buffer *out) {
    int ends[2];
    if (pipe(ends) != 0)
        return host_error_text(errno);
    (void)signal(SIGCHLD, SIG_DFL); // If it was inherited as ignored, there would be no status to wait for.
    const pid_t child = fork();
    const HostError error = errno;
    if (child == 0) {
        close(ends[0]);
        be_child(&(Job){work, context, {.arena = out->arena}}, ends[1]);
    }
    close(ends[1]);
    take_answer(ends[0], out);
    close(ends[0]);
    return child < 0 ? host_error_text(error) : await_child(out->arena, child);
}
