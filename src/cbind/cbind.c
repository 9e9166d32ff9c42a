// The steps of `cbind`, in order. All the headers are read as one unit of C, as the generated C includes them.
#include "cbind/bindings.h"

#include "check/check.h"
#include "tooling/format/format.h"

// What clang said is dropped after each configuration; only the translations are kept.
static bool translate(Job *job, const Configuration *configuration, const Wishes *wishes, Bindings *bindings) {
    Arena arena = {0};
    CUnit unit = {.job = job, .arena = &arena, .configuration = configuration};
    const bool is_read = c_preprocess(&unit) && c_read_declarations(&unit) && c_run_probes(&unit, &wishes->only);
    if (is_read)
        *bindings = translate_unit(&unit, wishes);
    arena_free(&arena);
    return is_read;
}

static Buffer write_file(const Job *job, const Bindings *bindings, HeaderId header) {
    Arena scratch = {0};
    Buffer plain = {.arena = &scratch}, text = {.arena = job->arena};
    bindings_write(&plain, job, bindings, header);
    if (job->options->keeps_long_lines)
        buffer_bytes(&text, plain.bytes, plain.length);
    else
        INVARIANT(format_text(&text, buffer_string(&plain), plain.length) == FORMATTED);
    arena_free(&scratch);
    return text;
}

static bool check_paths(Job *job) {
    FOR_EACH (const Word, header, job->options->headers)
        if (!check_is_header_path(*header))
            return job_fail(job, EXIT_ENVIRONMENT,
                            "'@header' cannot name '%s'; give its folder with '-I', and the rest of its path here",
                            *header);
    return true;
}

static void generate(Job *job, const Words *cc, const Words *cflags) {
    Wishes wishes = {0};
    Configurations configurations = {0};
    if (!check_paths(job) || !job_find_clang(job, cc) || !wishes_read(job, &wishes) ||
        !cbind_read_configurations(job, cflags, &configurations))
        return;
    Bindings *each = ARENA_ARRAY(job->arena, Bindings, configurations.count);
    for (uint32_t i = 0; i < configurations.count; i++)
        if (!translate(job, &configurations.items[i], &wishes, &each[i]))
            return;
    Bindings bindings = bindings_merge(job, &configurations, each);
    if (!bindings_choose(job, &wishes, &bindings))
        return;
    job->result = (CbindResult){.texts = ARENA_ARRAY(job->arena, Buffer, job->options->headers.count)};
    for (HeaderId header = {1}; header.index <= job->options->headers.count; header.index++)
        job->result.texts[header.index - 1] = write_file(job, &bindings, header);
}

CbindResult cbind_generate(Arena *arena, const CbindOptions *options, const Words *cc, const Words *cflags) {
    Job job = {.arena = arena, .options = options, .held = host_hold_interrupts()};
    interner_init(&job.names, arena);
    const HostError error = host_make_temporary_folder(arena, &job.folder);
    if (error) {
        job_fail(&job, EXIT_ENVIRONMENT, "cannot make a folder in '%s': %s", host_temporary_root(),
                 host_error_text(error));
    } else {
        generate(&job, cc, cflags);
        host_remove_folder(job.folder);
    }
    host_release_interrupts(&job.held);
    return job.result;
}
