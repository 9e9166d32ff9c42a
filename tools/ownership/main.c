// `ownership FOLDER SEED COUNT` tries COUNT programs that may or may not be valid, in families from SEED on. Whatever
// the compiler accepts must run without a fault. The first that does not is left in FOLDER, whole and shrunk. So is the
// program being tried, as current.cee, should the compiler itself fail on it. With `--show`, every program is printed.
#include "campaign.h"
#include "family.h"
#include "host/process.h"
#include "trial.h"

#include <inttypes.h>
#include <stdio.h>

enum { FAMILY_SIZE = 50, LEAST_ACCEPTED_PERCENT = 20, MOST_MALFORMED_PERCENT = 10 };

typedef struct {
    Folder folder;
    const Trial *trial;
    uint64_t seed, wanted;
    bool shows;
    uint64_t tried, verdicts[VERDICT_COUNT];
} Campaign;

static void report_fault(const Campaign *campaign, Arena *arena, const char *program) {
    const char *whole =
        folder_save(&campaign->folder, arena, arena_format(arena, "%" PRIu64 ".cee", campaign->seed), program);
    const char *shrunk = trial_shrink(campaign->trial, arena, program);
    Buffer report = {.arena = arena};
    (void)trial_run(campaign->trial, shrunk, &report);
    (void)printf(
        "%s%sAn accepted program faulted: %s, shrunk to %s\n", shrunk, buffer_string(&report), whole,
        folder_save(&campaign->folder, arena, arena_format(arena, "%" PRIu64 "-shrunk.cee", campaign->seed), shrunk));
}

static Verdict try_next(Campaign *campaign, Family *family) {
    Arena arena = {0};
    Buffer text = {.arena = &arena}, report = {.arena = &arena};
    family_propose(family, &text);
    const char *program = buffer_string(&text);
    folder_note_current(&campaign->folder, program);
    const Verdict verdict = trial_run(campaign->trial, program, campaign->shows ? &report : NULL);
    if (campaign->shows)
        (void)printf("%s// It %s.\n%s\n", program, verdict_text(verdict), buffer_string(&report));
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
        (void)printf(" %" PRIu64 " %s%c", verdicts[i], verdict_text((Verdict)i), i + 1 < VERDICT_COUNT ? ',' : '\n');
    if (verdicts[VERDICT_FAULTED] != 0)
        return false;
    const bool is_useful = accepted * 100 >= campaign->tried * LEAST_ACCEPTED_PERCENT &&
                           verdicts[VERDICT_MALFORMED] * 100 <= campaign->tried * MOST_MALFORMED_PERCENT;
    if (!is_useful)
        (void)printf("At least %d%% must be accepted, and at most %d%% ill-formed.\n", LEAST_ACCEPTED_PERCENT,
                     MOST_MALFORMED_PERCENT);
    return is_useful;
}

int main(int argc, char **argv) {
    Campaign campaign = {.shows = argc == 5 && strcmp(argv[4], "--show") == 0};
    if (argc != 4 + campaign.shows || !parse_number(argv[2], &campaign.seed) ||
        !parse_number(argv[3], &campaign.wanted) || campaign.wanted == 0) {
        (void)fputs("usage: ownership FOLDER SEED COUNT [--show]\n", stderr);
        return EXIT_ENVIRONMENT;
    }
    Arena arena = {0};
    campaign.trial = trial_make(&arena, TRIAL_THOROUGH);
    folder_open(&campaign.folder, &arena, "ownership", argv[1]);
    if (host_call_on_large_stack(run_campaign, &campaign) != 0)
        out_of_memory();
    folder_close(&campaign.folder);
    arena_free(&arena);
    return conclude(&campaign) ? EXIT_OK : EXIT_PROGRAM_ERRORS;
}
