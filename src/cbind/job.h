// What the steps of one run share: the options, a temporary folder, the tools, and the reason for a failure.
#ifndef CBIND_JOB_H
#define CBIND_JOB_H

#include "cbind/cbind.h"
#include "support/interner.h"

DEFINE_ID(HeaderId); // From 1, in the order of the options.

typedef struct {
    Arena *arena;
    const CbindOptions *options;
    Interner names;
    HeldInterrupts held;
    const char *folder;
    Words clang;
    CbindResult result;
} Job;

typedef struct {
    const char *name; // Null without `--config`.
    Words flags;
} Configuration;

// job.c. Here and in the other steps, false means that the job has its failure.

bool job_fail(Job *job, ExitStatus status, const char *format, ...) PRINTF_LIKE(3, 4);
bool job_write_file(Job *job, const char *name, const Buffer *text, const char **path);

static inline const char *job_text(const Job *job, Symbol symbol) {
    return symbol_text(&job->names, symbol);
}

static inline const char *job_header(const Job *job, HeaderId header) {
    return job->options->headers.items[header.index - 1];
}

typedef struct {
    bool has_succeeded;
    Buffer log; // Its standard error.
} ToolEnd;

// Fails only if the tool cannot be started or is killed.
bool job_run(Job *job, const Words *command, ByteSink output, ToolEnd *end);

// The start of a tool's log, for a message.
const char *job_excerpt(Job *job, ToolEnd *end);

bool job_find_clang(Job *job, const Words *cc);

// Runs clang's front end on `path`, with the configuration's flags and then `action`, which ends in a null.
bool job_run_clang(Job *job, const Configuration *configuration, const char *const *action, const char *path,
                   ByteSink output, ToolEnd *end);

// The lines of C that include the headers.
void job_write_includes(const Job *job, Buffer *out);

// Reports clang's errors as the headers' fault.
bool job_fail_to_compile(Job *job, const Configuration *configuration, ToolEnd *end);

// flags.c

typedef VEC(Configuration) Configurations;

// Gives at least one.
bool cbind_read_configurations(Job *job, const Words *cflags, Configurations *configurations);

#endif
