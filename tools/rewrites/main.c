// Tries the two twins of each seed. An accepted program that faults is a finding. A safe twin that is refused only once
// it has been rewritten is a false refusal. docs/fuzzing.md describes the programs and the figures.
#include "../ownership/campaign.h"
#include "host/process.h"
#include "oracle.h"
#include "subject.h"

#include <inttypes.h>

static const char USAGE[] =
    "usage: rewrites FOLDER SEED COUNT [OPTION...]   try COUNT programs, two for each seed from SEED on\n"
    "       rewrites --print SEED safe|unsafe [--concrete]\n"
    "  --keep-going   count the findings instead of stopping at the first\n"
    "  --save N       save up to N findings, and as many of each kind of sample (default: 1 finding, no samples)\n"
    "  --async        run one function of each program as a task\n"
    "  --verify       compile with --verify and every optimisation\n"
    "  --write        only write the programs to FOLDER\n";

enum {
    ORACLE_INTERVAL = 32, // Of the refused unsafe twins, one in so many is run.
    MOST_MALFORMED_PERCENT = 2,
    MOST_FALSE_REFUSAL_PERCENT = 2,
    LEAST_ACCEPTED_PERCENT = 70, // Of the safe twins.
    LEAST_FAULTING_PERCENT = 90, // Of the unsafe twins.
};

// The ways in which a program can fail to be what it was made to be.
typedef enum {
    ODDITY_FINDING,
    ODDITY_DISAGREEMENT, // An unsafe twin that `check` accepts and `run` refuses.
    ODDITY_MALFORMED,
    ODDITY_FALSE_REFUSAL,
    ODDITY_REFUSED_CONCRETE, // A safe twin that is refused without any rewrite too.
    ODDITY_NOT_SAFE,         // A safe twin that does not run clean.
    ODDITY_HARMLESS,         // An unsafe twin that does not fault.
    ODDITY_COUNT
} Oddity;

static bool faults(const Trial *trial, const char *program) {
    return trial_run(trial, program, NULL) == VERDICT_FAULTED;
}

static bool is_refused(const Trial *trial, const char *program) {
    return trial_run(trial, program, NULL) <= VERDICT_REFUSED;
}

static bool passes_only_check(const Trial *trial, const char *program) {
    return trial_check(trial, program) == VERDICT_CLEAN && is_refused(trial, program);
}

static const struct {
    const char *name;
    ProgramTest *persists; // Null if a sample keeps all its rewrites.
} ODDITIES[ODDITY_COUNT] = {
    [ODDITY_FINDING] = {"shrunk", faults},
    [ODDITY_DISAGREEMENT] = {"disagreement", passes_only_check},
    [ODDITY_MALFORMED] = {"malformed", is_refused},
    [ODDITY_FALSE_REFUSAL] = {"false-refusal", is_refused},
    [ODDITY_REFUSED_CONCRETE] = {"refused-concrete", is_refused},
    [ODDITY_NOT_SAFE] = {"not-safe", NULL},
    [ODDITY_HARMLESS] = {"harmless", NULL},
};

typedef struct {
    Folder folder;
    uint64_t seed, wanted, most_saved;
    bool keeps_going, only_writes, saves_samples, has_tasks;
    TrialMode mode;
    const Trial *trial;
    uint64_t tried, safe_tried, safe_accepted, sampled, sampled_faults;
    uint64_t oddities[ODDITY_COUNT];
} Campaign;

static const char *twin_name(Twins twin) {
    return twin == TWIN_SAFE ? "safe" : "unsafe";
}

static const char *save(const Campaign *campaign, const Subject *subject, Twins twin, const char *suffix,
                        const char *program) {
    const char *name = arena_format(subject->arena, "%" PRIu64 "-%s%s.cee", subject->seed, twin_name(twin), suffix);
    return folder_save(&campaign->folder, subject->arena, name, program);
}

// The program, and after it as a comment what the compiler or the interpreter says of it.
static const char *with_report(const Campaign *campaign, Arena *arena, const char *program) {
    Buffer report = {.arena = arena};
    (void)trial_run(campaign->trial, program, &report);
    return arena_format(arena, "%s/*\n%s*/\n", program, buffer_string(&report));
}

static void note(Campaign *campaign, const Subject *subject, Twins twin, Oddity oddity) {
    const bool is_finding = oddity == ODDITY_FINDING || oddity == ODDITY_DISAGREEMENT;
    if (campaign->oddities[oddity]++ >= campaign->most_saved || !(is_finding || campaign->saves_samples))
        return;
    ProgramTest *persists = ODDITIES[oddity].persists;
    const Subject least = persists ? subject_shrink(subject, twin, campaign->trial, persists) : *subject;
    const char *program = subject_text(&least, twin);
    if (oddity == ODDITY_FINDING)
        program = trial_shrink(campaign->trial, subject->arena, program);
    program = with_report(campaign, subject->arena, program);
    const char *path =
        save(campaign, subject, twin, arena_format(subject->arena, "-%s", ODDITIES[oddity].name), program);
    if (!is_finding)
        return;
    (void)printf("%sProgram %" PRIu64 " %s: %s, shrunk to %s\n", campaign->keeps_going ? "" : program, campaign->tried,
                 oddity == ODDITY_FINDING ? "was accepted and faulted" : "passed 'check' but not 'run'",
                 save(campaign, subject, twin, "", subject_text(subject, twin)), path);
    (void)fflush(stdout);
}

static Oddity explain_refusal(const Campaign *campaign, const Subject *subject, const char *program) {
    const Subject concrete = subject_concrete(subject);
    if (is_refused(campaign->trial, subject_text(&concrete, TWIN_SAFE)))
        return ODDITY_REFUSED_CONCRETE;
    // What is refused without the loan check too is a mistake of the generator's, such as a use after a move.
    const Verdict truth = oracle_run(campaign->trial, program);
    return truth == VERDICT_CLEAN     ? ODDITY_FALSE_REFUSAL
           : truth <= VERDICT_REFUSED ? ODDITY_MALFORMED
                                      : ODDITY_NOT_SAFE;
}

static Verdict try_safe(Campaign *campaign, const Subject *subject, const char *program) {
    const Verdict verdict = trial_run(campaign->trial, program, NULL);
    campaign->safe_tried++;
    campaign->safe_accepted += verdict == VERDICT_CLEAN;
    if (verdict == VERDICT_REFUSED)
        note(campaign, subject, TWIN_SAFE, explain_refusal(campaign, subject, program));
    else if (verdict == VERDICT_PANICKED)
        note(campaign, subject, TWIN_SAFE, ODDITY_NOT_SAFE);
    return verdict;
}

// `check` has to refuse it, since that is all that some users run.
static Verdict try_unsafe(Campaign *campaign, const Subject *subject, const char *program) {
    Verdict verdict = trial_check(campaign->trial, program);
    if (verdict == VERDICT_CLEAN) {
        verdict = trial_run(campaign->trial, program, NULL);
        if (verdict <= VERDICT_REFUSED)
            note(campaign, subject, TWIN_UNSAFE, ODDITY_DISAGREEMENT);
    }
    if (verdict == VERDICT_MALFORMED || subject->seed % ORACLE_INTERVAL != 0)
        return verdict;
    campaign->sampled++;
    if ((verdict == VERDICT_REFUSED ? oracle_run(campaign->trial, program) : verdict) == VERDICT_FAULTED)
        campaign->sampled_faults++;
    else
        note(campaign, subject, TWIN_UNSAFE, ODDITY_HARMLESS);
    return verdict;
}

static void try_twin(Campaign *campaign, const Subject *subject, Twins twin) {
    const char *program = subject_text(subject, twin);
    campaign->tried++;
    if (campaign->only_writes) {
        (void)save(campaign, subject, twin, "", program);
        return;
    }
    folder_note_current(&campaign->folder, program);
    const Verdict verdict = (twin == TWIN_SAFE ? try_safe : try_unsafe)(campaign, subject, program);
    if (verdict == VERDICT_FAULTED || verdict == VERDICT_MALFORMED)
        note(campaign, subject, twin, verdict == VERDICT_FAULTED ? ODDITY_FINDING : ODDITY_MALFORMED);
}

static bool goes_on(const Campaign *campaign) {
    const uint64_t findings = campaign->oddities[ODDITY_FINDING] + campaign->oddities[ODDITY_DISAGREEMENT];
    return campaign->tried < campaign->wanted && (campaign->keeps_going || findings == 0);
}

static void run_campaign(void *context) {
    Arena arena = {0};
    for (Campaign *campaign = context; goes_on(campaign); campaign->seed++) {
        arena_reset(&arena);
        const Subject subject = subject_make(&arena, campaign->seed, campaign->has_tasks);
        try_twin(campaign, &subject, TWIN_UNSAFE);
        if (goes_on(campaign))
            try_twin(campaign, &subject, TWIN_SAFE);
    }
    arena_free(&arena);
}

// Gives whether the share is within its bounds, which are percentages.
static bool report_share(const char *what, uint64_t part, uint64_t whole, uint64_t least, uint64_t most) {
    const bool is_too_low = part * 100 < whole * least, is_too_high = part * 100 > whole * most;
    (void)printf("%s: %" PRIu64 " of %" PRIu64 " (%.2f%%)", what, part, whole,
                 whole ? 100.0 * (double)part / (double)whole : 0.0);
    if (is_too_low || is_too_high)
        (void)printf(", which should be at %s %" PRIu64 "%%", is_too_low ? "least" : "most", is_too_low ? least : most);
    (void)putchar('\n');
    return !is_too_low && !is_too_high;
}

// A generator whose programs are not what it means them to be would find nothing, so that fails too.
static bool conclude(const Campaign *campaign) {
    const uint64_t *oddities = campaign->oddities;
    const uint64_t false_refusals = oddities[ODDITY_FALSE_REFUSAL];
    bool passes = report_share("accepted programs that fault", oddities[ODDITY_FINDING], campaign->tried, 0, 0);
    passes &=
        report_share("programs that pass 'check' but not 'run'", oddities[ODDITY_DISAGREEMENT], campaign->tried, 0, 0);
    passes &=
        report_share("malformed programs", oddities[ODDITY_MALFORMED], campaign->tried, 0, MOST_MALFORMED_PERCENT);
    passes &= report_share("sampled unsafe twins that fault", campaign->sampled_faults, campaign->sampled,
                           LEAST_FAULTING_PERCENT, 100);
    passes &=
        report_share("safe twins accepted", campaign->safe_accepted, campaign->safe_tried, LEAST_ACCEPTED_PERCENT, 100);
    passes &= report_share("safe twins that do not run clean", oddities[ODDITY_NOT_SAFE], campaign->safe_tried, 0, 0);
    passes &= report_share("safe twins refused in concrete form too", oddities[ODDITY_REFUSED_CONCRETE],
                           campaign->safe_tried, 0, 100);
    passes &= report_share("false refusals", false_refusals, campaign->safe_accepted + false_refusals, 0,
                           MOST_FALSE_REFUSAL_PERCENT);
    return passes;
}

static bool parse_campaign(Campaign *campaign, int argc, char **argv) {
    if (argc < 4 || !parse_number(argv[2], &campaign->seed) || !parse_number(argv[3], &campaign->wanted) ||
        campaign->wanted == 0)
        return false;
    for (int i = 4; i < argc; i++) {
        if (strcmp(argv[i], "--keep-going") == 0)
            campaign->keeps_going = true;
        else if (strcmp(argv[i], "--async") == 0)
            campaign->has_tasks = true;
        else if (strcmp(argv[i], "--verify") == 0)
            campaign->mode = TRIAL_THOROUGH;
        else if (strcmp(argv[i], "--write") == 0)
            campaign->only_writes = true;
        else if (strcmp(argv[i], "--save") == 0 && ++i < argc && parse_number(argv[i], &campaign->most_saved))
            campaign->saves_samples = true;
        else
            return false;
    }
    return true;
}

static int usage(void) {
    (void)fputs(USAGE, stderr);
    return EXIT_ENVIRONMENT;
}

static int print_seed(int argc, char **argv) {
    const bool is_concrete = argc == 5 && strcmp(argv[4], "--concrete") == 0;
    uint64_t seed;
    if (argc != 4 + is_concrete || !parse_number(argv[2], &seed))
        return usage();
    const Twins twin = strcmp(argv[3], "safe") == 0 ? TWIN_SAFE : TWIN_UNSAFE;
    if (strcmp(argv[3], twin_name(twin)) != 0)
        return usage();
    Arena arena = {0};
    Subject subject = subject_make(&arena, seed, false);
    if (is_concrete)
        subject = subject_concrete(&subject);
    const bool is_written = fputs(subject_text(&subject, twin), stdout) >= 0 && fflush(stdout) == 0;
    arena_free(&arena);
    return is_written ? EXIT_OK : EXIT_ENVIRONMENT;
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "--print") == 0)
        return print_seed(argc, argv);
    Campaign campaign = {.most_saved = 1, .mode = TRIAL_QUICK};
    if (!parse_campaign(&campaign, argc, argv))
        return usage();
    Arena arena = {0};
    campaign.trial = trial_make(&arena, campaign.mode);
    folder_open(&campaign.folder, &arena, "rewrites", argv[1]);
    if (host_call_on_large_stack(run_campaign, &campaign) != 0)
        out_of_memory();
    folder_close(&campaign.folder);
    arena_free(&arena);
    return campaign.only_writes || conclude(&campaign) ? EXIT_OK : EXIT_PROGRAM_ERRORS;
}
