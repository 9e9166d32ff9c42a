// A failure rests on others, down to those where requirements alone leave no version. Those are what the user can act
// on, so the first is the message, and a few more are notes.
#include "packages/conflict.h"

#include "support/buffer.h"
#include "support/interner.h"

enum { MOST_OTHER_CLASHES = 3, MOST_VERSIONS_SHOWN = 8 };

typedef VEC(const Demand *) Demands;
typedef VEC(Failure *) Failures;

static Demands oldest_first(Arena *arena, const Demand *latest, bool follows_causes) {
    Demands reversed = {0}, demands = {0};
    for (; latest; latest = follows_causes ? latest->cause : latest->previous)
        VEC_PUSH(arena, &reversed, latest);
    while (reversed.count != 0)
        VEC_PUSH(arena, &demands, VEC_POP(&reversed));
    return demands;
}

static bool meets_all(const Release *release, const Demands *demands) {
    for (uint32_t i = 0; i < demands->count; i++)
        if (demands->items[i] && !requirement_allows(demands->items[i]->need->requirement, release->version))
            return false;
    return true;
}

static bool can_be_met(const Listing *listing, const Demands *demands) {
    FOR_EACH (const Release, release, listing->releases)
        if (release_is_offered(release) && meets_all(release, demands))
            return true;
    return false;
}

// Demands that no version meets, none of which can be left out. Empty if a version meets them all.
static Demands find_clash(Arena *arena, const Failure *failure) {
    const Listing *listing = failure->demands->need->on;
    Demands demands = oldest_first(arena, failure->demands, false), clash = {0};
    if (can_be_met(listing, &demands))
        return clash;
    for (uint32_t i = 0; i < demands.count; i++) {
        const Demand *demand = demands.items[i];
        demands.items[i] = NULL;
        if (can_be_met(listing, &demands) || (clash.count == 0 && i + 1 == demands.count))
            VEC_PUSH(arena, &clash, demands.items[i] = demand);
    }
    return clash;
}

static const char *show_requirement(Arena *arena, const Need *need) {
    return arena_format(arena, "%s%s", strchr("<>=^* ", *need->text) ? "" : "^", need->text);
}

static const char *describe_clash(Arena *arena, const Demands *clash) {
    const Need *first = clash->items[0]->need;
    if (first->on->releases.count == 0)
        return arena_format(arena, "the index has no package '%s', which %s needs", first->on->name, first->by);
    Buffer text = {.arena = arena};
    buffer_format(&text, "no version of '%s' satisfies", first->on->name);
    for (uint32_t i = 0; i < clash->count; i++) {
        const Need *need = clash->items[i]->need;
        buffer_format(&text, "%s %s (from %s)", i == 0 ? "" : " and", show_requirement(arena, need), need->by);
    }
    return buffer_string(&text);
}

// The line of the user's own manifest where the demand's chain starts.
static Span place_of(const Demand *demand) {
    while (demand->cause)
        demand = demand->cause;
    return demand->need->span;
}

static void note_chain(Diagnostic *report, const Demand *demand) {
    const Demands chain = oldest_first(report->arena, demand, true);
    Buffer text = {.arena = report->arena};
    for (uint32_t i = 0; i < chain.count; i++) {
        const Need *need = chain.items[i]->need;
        buffer_format(&text, "%s%s needs %s %s", i == 0 ? "" : "; ", need->by, need->on->name,
                      show_requirement(report->arena, need));
    }
    diag_note(report, place_of(demand), "%s", buffer_string(&text));
}

static void help_with_versions(Diagnostic *report, const Listing *listing) {
    Buffer text = {.arena = report->arena};
    for (uint32_t i = 0; i < listing->releases.count && i < MOST_VERSIONS_SHOWN; i++) {
        const Release *release = &listing->releases.items[i];
        buffer_format(&text, "%s%s%s", i == 0 ? "" : ", ", release->text, release->is_yanked ? " (yanked)" : "");
    }
    if (text.length != 0)
        diag_help(report, "the index has '%s' %s%s", listing->name, buffer_string(&text),
                  listing->releases.count > MOST_VERSIONS_SHOWN ? " and older" : "");
}

// In the order in which the solver met them.
static Failures find_leaves(Arena *arena, Failure *top) {
    Failures pending = {0}, leaves = {0};
    VEC_PUSH(arena, &pending, top);
    while (pending.count != 0) {
        Failure *failure = VEC_POP(&pending);
        if (failure->is_seen)
            continue;
        failure->is_seen = true;
        if (failure->under.count == 0)
            VEC_PUSH(arena, &leaves, failure);
        for (uint32_t i = failure->under.count; i-- > 0;)
            VEC_PUSH(arena, &pending, failure->under.items[i]);
    }
    return leaves;
}

// Each set of requirements can be met, but only by a version that leads to another such failure.
static void report_circle(Diagnostics *diagnostics, const Failure *failure) {
    const Need *need = failure->demands->need;
    Diagnostic *report = diag_report(
        diagnostics, DIAG_NO_VERSION, place_of(failure->demands),
        "no versions fit together: with %s %s chosen, %s needs it as %s, and every other choice fails likewise",
        need->on->name, failure->chosen->text, need->by, show_requirement(diagnostics->arena, need));
    note_chain(report, failure->demands);
}

static Diagnostic *report_clash(Diagnostics *diagnostics, const Demands *clash, const char *message) {
    Diagnostic *report = diag_report(diagnostics, DIAG_NO_VERSION, place_of(VEC_LAST(clash)), "%s", message);
    for (uint32_t i = 0; i < clash->count; i++)
        if (clash->count > 1 || clash->items[i]->cause)
            note_chain(report, clash->items[i]);
    help_with_versions(report, clash->items[0]->need->on);
    return report;
}

void conflict_report(Diagnostics *diagnostics, Failure *failure) {
    Arena *arena = diagnostics->arena;
    const Failures leaves = find_leaves(arena, failure);
    INVARIANT(leaves.count != 0);
    Diagnostic *report = NULL;
    Interner said;
    interner_init(&said, arena);
    for (uint32_t i = 0, shown = 0; i < leaves.count && shown <= MOST_OTHER_CLASHES; i++) {
        const Demands clash = find_clash(arena, leaves.items[i]);
        const char *message = clash.count != 0 ? describe_clash(arena, &clash) : NULL;
        if (!message || intern_text(&said, message).index <= shown)
            continue;
        if (shown++ == 0)
            report = report_clash(diagnostics, &clash, message);
        else
            diag_note(report, (Span){0}, "with other versions, %s", message);
    }
    if (!report)
        report_circle(diagnostics, leaves.items[0]);
}
