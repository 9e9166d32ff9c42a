// Child processes that run side by side, each with a time limit and with files for its streams.
#ifndef HOST_JOBS_H
#define HOST_JOBS_H

#include "host/process.h"

#include <sys/types.h>

// Descriptors 1 to 3. Standard input is empty.
typedef enum { JOB_OUTPUT, JOB_ERRORS, JOB_REPORT, JOB_STREAM_COUNT } JobStream;

enum { JOB_REPORT_DESCRIPTOR = JOB_REPORT + 1 };

typedef struct {
    const char *paths[JOB_STREAM_COUNT];
    unsigned seconds; // After which SIGALRM ends it; 0 for never.
    pid_t process;    // 0 unless it is running.
    uint64_t started, milliseconds;
    ChildEnd end;
} Job;

// Calls `work` in a copy of this process, which then ends as the result says.
HostError host_start_job(Job *job, const HeldInterrupts *held, ChildEnd (*work)(void *context), void *context);

// For a job's work: sets one environment variable and executes the program in place of this process. It returns only
// after printing why it could not.
ChildEnd host_become(const char *program, const char *variable, const char *value);

// The next of the running jobs to end. Null if none is running, or after an interrupt, which ends them all and stays
// pending here.
Job *host_await_job(Job *jobs, size_t count);

void host_stop_jobs(Job *jobs, size_t count);

#endif
