#include "host/jobs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { THOUSAND = 1000 };

static uint64_t milliseconds_now(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * THOUSAND + (uint64_t)now.tv_nsec / THOUSAND / THOUSAND;
}

static void redirect(int descriptor, const char *path, int flags) {
    const int file = open(path, flags, S_IRUSR | S_IWUSR);
    if (file < 0 || dup2(file, descriptor) < 0) {
        perror(path);
        _exit(EXIT_ENVIRONMENT);
    }
    if (file != descriptor)
        (void)close(file);
}

static void prepare(const Job *job, const HeldInterrupts *held) {
    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    for (int stream = 0; stream < JOB_STREAM_COUNT; stream++)
        redirect(stream + 1, job->paths[stream], O_WRONLY | O_CREAT | O_TRUNC);
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    HeldInterrupts released = *held;
    sigdelset(&released.previous_mask, SIGALRM);
    host_release_interrupts(&released);
    (void)signal(SIGALRM, SIG_DFL);
    alarm(job->seconds);
}

HostError host_start_job(Job *job, const HeldInterrupts *held, ChildEnd (*work)(void *context), void *context) {
    job->started = milliseconds_now();
    const pid_t process = fork();
    if (process < 0)
        return errno;
    job->process = process;
    if (process != 0)
        return 0;
    prepare(job, held);
    const ChildEnd end = work(context);
    if (end.signal)
        host_end_by_signal(end.signal);
    _exit(end.status);
}

ChildEnd host_become(const char *program, const char *variable, const char *value) {
    if (setenv(variable, value, true) == 0)
        execl(program, program, (char *)NULL);
    perror(program);
    return (ChildEnd){.status = EXIT_ENVIRONMENT};
}

static bool has_ended(Job *job, int flags) {
    int status = 0;
    if (waitpid(job->process, &status, flags) == 0)
        return false;
    job->process = 0;
    job->milliseconds = milliseconds_now() - job->started;
    job->end = host_child_end(status);
    return true;
}

void host_stop_jobs(Job *jobs, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (jobs[i].process != 0 && kill(jobs[i].process, SIGKILL) == 0)
            has_ended(&jobs[i], 0);
}

Job *host_await_job(Job *jobs, size_t count) {
    for (;;) {
        bool is_any_running = false;
        for (size_t i = 0; i < count; i++) {
            is_any_running |= jobs[i].process != 0;
            if (jobs[i].process != 0 && has_ended(&jobs[i], WNOHANG))
                return &jobs[i];
        }
        const int interrupt = is_any_running ? host_await_signal() : 0;
        if (interrupt) {
            host_stop_jobs(jobs, count);
            (void)raise(interrupt);
        }
        if (interrupt || !is_any_running)
            return NULL;
    }
}
