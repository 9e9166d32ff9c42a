// `mutants FOLDER SEED COUNT CASE...` gives COUNT mutants of the cases, from SEED on, to the compiler's fuzz target.
// One that crashes the compiler, breaks an invariant or hangs is left in FOLDER as SEED.cee, and the status is then 1.
//
// A child process tries one mutant after another, and sends each seed here first. When it dies, the last seed is the
// finding, and a new child goes on from the next.
#include "host/output.h"
#include "host/process.h"
#include "mutation.h"
#include "target.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_SECONDS = 20, MOST_CASE_BYTES = 1 << 20 };

typedef struct {
    const char *folder;
    Originals originals;
    uint64_t seed, end;
    int channel; // In the child.
} Campaign;

static _Noreturn void give_up(const char *verb, const char *what, HostError error) {
    (void)fprintf(stderr, "mutants: cannot %s '%s': %s\n", verb, what, host_error_text(error));
    exit(EXIT_ENVIRONMENT);
}

static void try_mutants(void *context) {
    for (Campaign *campaign = context; campaign->seed < campaign->end; campaign->seed++) {
        if (write(campaign->channel, &campaign->seed, sizeof campaign->seed) < 0)
            give_up("write to", "a pipe", errno);
        (void)alarm(MOST_SECONDS);
        Arena arena = {0};
        const char *mutant = mutant_make(&arena, &campaign->originals, campaign->seed);
        fuzz_one(&arena, mutant, strlen(mutant));
        arena_free(&arena);
    }
}

// Leaves `seed` at the last that the child tried.
static ChildEnd run_child(Campaign *campaign) {
    int ends[2];
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        give_up("start", "a child", errno);
    if (child == 0) {
        (void)close(ends[0]);
        campaign->channel = ends[1];
        _exit(host_call_on_large_stack(try_mutants, campaign) ? EXIT_ENVIRONMENT : EXIT_OK);
    }
    (void)close(ends[1]);
    while (read(ends[0], &campaign->seed, sizeof campaign->seed) > 0)
        continue;
    (void)close(ends[0]);
    int status;
    if (waitpid(child, &status, 0) < 0)
        give_up("wait for", "a child", errno);
    return host_child_end(status);
}

static void report_finding(const Campaign *campaign, Arena *arena, ChildEnd end) {
    const char *mutant = mutant_make(arena, &campaign->originals, campaign->seed);
    OutputFile file = {.path =
                           path_join(arena, campaign->folder, arena_format(arena, "%" PRIu64 ".cee", campaign->seed)),
                       .bytes = mutant,
                       .length = strlen(mutant)};
    const HostError error = host_write_files(arena, &(OutputFiles){&file, 1, 1}, &(const char *){NULL});
    if (error)
        give_up("write", file.path, error);
    (void)fprintf(stderr, "%s: the compiler ended with %s %d\n", file.path, end.signal ? "signal" : "status",
                  end.signal ? end.signal : end.status);
}

static void read_case(Campaign *campaign, Arena *arena, const char *path) {
    Buffer text = {.arena = arena};
    const HostError error = host_read_file(&text, path, MOST_CASE_BYTES);
    if (error)
        give_up("read", path, error);
    originals_add(&campaign->originals, arena, buffer_string(&text));
}

static bool parse_number(const char *text, uint64_t *number) {
    *number = strtoull(text, NULL, 10);
    return *text && !text[strspn(text, "0123456789")] && *number <= INT64_MAX;
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Campaign campaign = {0};
    for (int i = 4; i < argc; i++)
        read_case(&campaign, &arena, argv[i]);
    uint64_t count, findings = 0;
    if (campaign.originals.count == 0 || !parse_number(argv[2], &campaign.seed) || !parse_number(argv[3], &count)) {
        (void)fputs("usage: mutants FOLDER SEED COUNT CASE...\n", stderr);
        return EXIT_ENVIRONMENT;
    }
    campaign.folder = argv[1];
    for (campaign.end = campaign.seed + count; campaign.seed < campaign.end; campaign.seed++) {
        const ChildEnd end = run_child(&campaign);
        if (end.signal == 0 && end.status == EXIT_OK)
            continue;
        report_finding(&campaign, &arena, end);
        findings++;
    }
    (void)printf("%" PRIu64 " mutants, %" PRIu64 " findings\n", count, findings);
    arena_free(&arena);
    return findings == 0 ? EXIT_OK : EXIT_PROGRAM_ERRORS;
}
