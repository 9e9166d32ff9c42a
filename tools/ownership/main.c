// `ownership FOLDER SEED COUNT` tries COUNT programs that may or may not be valid, in families from SEED on. Whatever
// the compiler accepts must run without a fault. The first that does not is left in FOLDER, whole and shrunk. So is the
// program being tried, as current.cee, should the compiler itself fail on it. With `--show`, every program is printed.
#include "family.h"
#include "host/output.h"
#include "host/process.h"
#include "trial.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { FAMILY_SIZE = 50, LEAST_ACCEPTED_PERCENT = 20, MOST_MALFORMED_PERCENT = 10 };

static const char *const VERDICT_NAMES[VERDICT_COUNT] = {"ill-formed", "refused", "panicked", "ran clean", "faulted"};

typedef struct {
    const char *folder;
    uint64_t seed, wanted;
    bool shows;
    FILE *current;
    uint64_t tried, verdicts[VERDICT_COUNT];
} Campaign;

static _Noreturn void cannot_write(const char *path, HostError error) {
    (void)fprintf(stderr, "ownership: cannot write '%s': %s\n", path, host_error_text(error));
    exit(EXIT_ENVIRONMENT);
}

static const char *save(const Campaign *campaign, Arena *arena, const char *name, const char *program) {
    OutputFile file = {.path = path_join(arena, campaign->folder, name), .bytes = program, .length = strlen(program)};
    const HostError error = host_write_files(arena, &(OutputFiles){&file, 1, 1}, &(const char *){NULL});
    if (error)
        cannot_write(file.path, error);
    return file.path;
}

// Replacing the file each time would cost a good part of what a trial does.
static void note_current(const Campaign *campaign, const Buffer *text) {
    if (fseek(campaign->current, 0, SEEK_SET) != 0 ||
        fwrite(text->bytes, 1, text->length, campaign->current) != text->length || fflush(campaign->current) != 0 ||
        ftruncate(fileno(campaign->current), (off_t)text->length) != 0)
        cannot_write("current.cee", errno);
}

static void report_fault(const Campaign *campaign, Arena *arena, const char *program) {
    const char *whole = save(campaign, arena, arena_format(arena, "%" PRIu64 ".cee", campaign->seed), program);
    const char *shrunk = trial_shrink(arena, program);
    Buffer report = {.arena = arena};
    (void)trial_run(shrunk, &report);
    (void)printf("%s%sAn accepted program faulted: %s, shrunk to %s\n", shrunk, buffer_string(&report), whole,
                 save(campaign, arena, arena_format(arena, "%" PRIu64 "-shrunk.cee", campaign->seed), shrunk));
}

static Verdict try_next(Campaign *campaign, Family *family) {
    Arena arena = {0};
    Buffer text = {.arena = &arena}, report = {.arena = &arena};
    family_propose(family, &text);
    const char *program = buffer_string(&text);
    note_current(campaign, &text);
    const Verdict verdict = trial_run(program, campaign->shows ? &report : NULL);
    if (campaign->shows)
        (void)printf("%s// It %s.\n%s\n", program, VERDICT_NAMES[verdict], buffer_string(&report));
    if (verdict == VERDICT_FAULTED)
        report_fault(campaign, &arena, program);
    arena_free(&arena);
    campaign->verdicts[verdict]++;
    campaign->tried++;
    return verdict;
}

static bool goes_on(const Campaign *campaign) {
    return campaign->tried < campaign->wanted && campaign->verdicts[VERDICT_FAULTED] == 0;
}

static void run_campaign(void *context) {
    for (Campaign *campaign = context; goes_on(campaign); campaign->seed++) {
        Arena arena = {0};
        Family family;
        family_start(&family, &arena, campaign->seed);
        for (int i = 0; i < FAMILY_SIZE && goes_on(campaign); i++)
            if (try_next(campaign, &family) == VERDICT_CLEAN)
                family_keep(&family);
        arena_free(&arena);
    }
}

// A generator whose programs the language has left behind would find nothing, so that fails too.
static bool conclude(const Campaign *campaign) {
    const uint64_t *verdicts = campaign->verdicts;
    const uint64_t accepted = campaign->tried - verdicts[VERDICT_MALFORMED] - verdicts[VERDICT_REFUSED];
    (void)printf("%" PRIu64 " programs, %" PRIu64 " accepted:", campaign->tried, accepted);
    for (int i = 0; i < VERDICT_COUNT; i++)
        (void)printf(" %" PRIu64 " %s%c", verdicts[i], VERDICT_NAMES[i], i + 1 < VERDICT_COUNT ? ',' : '\n');
    if (verdicts[VERDICT_FAULTED] != 0)
        return false;
    const bool is_useful = accepted * 100 >= campaign->tried * LEAST_ACCEPTED_PERCENT &&
                           verdicts[VERDICT_MALFORMED] * 100 <= campaign->tried * MOST_MALFORMED_PERCENT;
    if (!is_useful)
        (void)printf("At least %d%% must be accepted, and at most %d%% ill-formed.\n", LEAST_ACCEPTED_PERCENT,
                     MOST_MALFORMED_PERCENT);
    return is_useful;
}

static bool parse_number(const char *text, uint64_t *number) {
    *number = strtoull(text, NULL, 10);
    return *text && !text[strspn(text, "0123456789")];
}

int main(int argc, char **argv) {
    Campaign campaign = {.shows = argc == 5 && strcmp(argv[4], "--show") == 0};
    if (argc != 4 + campaign.shows || !parse_number(argv[2], &campaign.seed) ||
        !parse_number(argv[3], &campaign.wanted) || campaign.wanted == 0) {
        (void)fputs("usage: ownership FOLDER SEED COUNT [--show]\n", stderr);
        return EXIT_ENVIRONMENT;
    }
    campaign.folder = argv[1];
    Arena arena = {0};
    const char *current = save(&campaign, &arena, "current.cee", "");
    campaign.current = fopen(current, "w");
    if (!campaign.current)
        cannot_write(current, errno);
    if (host_call_on_large_stack(run_campaign, &campaign) != 0)
        out_of_memory();
    (void)fclose(campaign.current);
    (void)remove(current);
    arena_free(&arena);
    return conclude(&campaign) ? EXIT_OK : EXIT_PROGRAM_ERRORS;
}
