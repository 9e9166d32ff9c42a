// Failures, temporary files, and running clang.
#include "cbind/job.h"

#include "host/output.h"
#include "support/text.h"

enum { EXCERPT_BYTES = 4000, LOG_BYTES = 256 << 20 };

bool job_fail(Job *job, ExitStatus status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    job->result = (CbindResult){.status = status, .failure = arena_vformat(job->arena, format, arguments)};
    va_end(arguments);
    return false;
}

bool job_write_file(Job *job, const char *name, const Buffer *text, const char **path) {
    *path = path_join(job->arena, job->folder, name);
    OutputFile file = {.path = *path, .bytes = text->bytes, .length = text->length};
    const char *failed = NULL;
    const HostError error = host_write_files(job->arena, &(OutputFiles){&file, 1, 1}, &failed);
    return !error || job_fail(job, EXIT_ENVIRONMENT, "cannot write '%s': %s", failed, host_error_text(error));
}

bool job_run(Job *job, const Words *command, ByteSink output, ToolEnd *end) {
    const char *log = path_join(job->arena, job->folder, "log");
    ChildEnd child = {0};
    *end = (ToolEnd){.log = {.arena = job->arena}};
    HostError error = host_run_piped(job->arena, &job->held, command, output, log, &child);
    if (!error)
        error = host_read_file(&end->log, log, LOG_BYTES);
    if (error)
        return job_fail(job, EXIT_ENVIRONMENT, "cannot run '%s': %s", command->items[0], host_error_text(error));
    end->has_succeeded = child.status == 0;
    return !child.signal ||
           job_fail(job, EXIT_ENVIRONMENT, "'%s' ended with signal %d", command->items[0], child.signal);
}

const char *job_excerpt(Job *job, ToolEnd *end) {
    const char *text = buffer_string(&end->log);
    const char *cut = text;
    while (*cut && (cut == text || text_next_line(cut) - text <= EXCERPT_BYTES))
        cut = text_next_line(cut);
    return arena_text(job->arena, text, (size_t)(cut - text) - (cut != text && cut[-1] == '\n'));
}

static void add_words(Job *job, Words *command, const Words *words) {
    FOR_EACH (const Word, word, *words)
        VEC_PUSH(job->arena, command, *word);
}

static bool try_clang(Job *job, const Words *cc) {
    Words command = {0};
    add_words(job, &command, cc);
    VEC_PUSH(job->arena, &command, "--version");
    Buffer version = {.arena = job->arena};
    ToolEnd end;
    job->clang = *cc;
    return job_run(job, &command, host_sink_into(&version), &end) &&
           (strstr(buffer_string(&version), "clang") ||
            job_fail(job, EXIT_ENVIRONMENT, "'cbind' reads clang's syntax tree, and '%s' is not clang", cc->items[0]));
}

bool job_find_clang(Job *job, const Words *cc) {
    if (cc->count != 0)
        return try_clang(job, cc);
    const char *const candidates[] = {host_variable("CC", NULL), "clang", "cc"};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        Words command = {0};
        VEC_PUSH(job->arena, &command, candidates[i]);
        if (candidates[i] && try_clang(job, &command))
            return true;
    }
    return job_fail(job, EXIT_ENVIRONMENT,
                    "'cbind' reads clang's syntax tree, and there is no 'clang' on PATH: install it, or name it with "
                    "'--cc'");
}

bool job_run_clang(Job *job, const Configuration *configuration, const char *const *action, const char *path,
                   ByteSink output, ToolEnd *end) {
    // Not `-w`, which would also silence the warnings that probes.c makes errors of.
    static const char *const QUIET[] = {"-Wno-everything", "-fno-color-diagnostics", "-fno-spell-checking"};
    Words command = {0};
    add_words(job, &command, &job->clang);
    add_words(job, &command, &configuration->flags);
    for (size_t i = 0; i < COUNT_OF(QUIET); i++)
        VEC_PUSH(job->arena, &command, QUIET[i]);
    for (; *action; action++)
        VEC_PUSH(job->arena, &command, *action);
    VEC_PUSH(job->arena, &command, path);
    return job_run(job, &command, output, end);
}

// The generated C starts with these three, so a header may rely on them. Linux has its own versions of them.
void job_write_includes(const Job *job, Buffer *out) {
    buffer_text(out, "#if !defined __KERNEL__ && __has_include(<stdint.h>)\n"
                     "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n#endif\n"
                     "#line 1 \"--header\"\n");
    FOR_EACH (const Word, header, job->options->headers)
        buffer_format(out, "#include \"%s\"\n", *header);
}

bool job_fail_to_compile(Job *job, const Configuration *configuration, ToolEnd *end) {
    const Words *headers = &job->options->headers;
    return job_fail(job, EXIT_PROGRAM_ERRORS, "clang cannot compile %s%s:\n%s",
                    headers->count == 1 ? arena_format(job->arena, "'%s'", headers->items[0]) : "the headers",
                    configuration->name ? arena_format(job->arena, " for '%s'", configuration->name) : "",
                    job_excerpt(job, end));
}
