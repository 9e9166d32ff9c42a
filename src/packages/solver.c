// Backtracking that jumps and learns. When a package has no version left, the choices that ruled its versions out
// cannot all stand. The latest of them is undone, with all that followed it, and is marked as excluded for as long as
// the others hold. So choices that have no part in a conflict are never varied for it, and no dead end is explored
// twice.
#include "packages/solver.h"

#include "packages/conflict.h"

#include <stdlib.h>

typedef struct {
    Release *release;
    uint32_t needed, settled; // The solver's counts before it.
} Decision;

typedef struct {
    Arena *arena;
    Problem *problem;
    VEC(Listing *) needed;   // In order of their first demand.
    uint32_t settled;        // So many at the start of `needed` have been decided.
    Listing *urgent;         // One that goes first, once it has been needed.
    VEC(Decision) decisions; // A listing's level is its place here.
    VEC(Release *) culprits; // The choices that have ruled out a version of the package being decided, with repeats.
    VEC(Failure *) under;    // And the failures that have.
} Solver;

static const Demand *make_demand(const Solver *solver, const Need *need, Release *from, const Demand *cause) {
    Demand *demand = ARENA_NEW(solver->arena, Demand);
    const Demand *previous = need->on->demands;
    *demand = (Demand){need, from, cause, previous, previous ? previous->first : demand};
    return demand;
}

static void impose(Solver *solver, const Needs *needs, Release *from) {
    FOR_EACH (const Need, need, *needs) {
        if (!need->on->demands)
            VEC_PUSH(solver->arena, &solver->needed, need->on);
        if (need->on->goes_first)
            solver->urgent = need->on;
        need->on->demands = make_demand(solver, need, from, from ? from->listing->demands->first : NULL);
    }
}

static void decide(Solver *solver, Release *release) {
    release->listing->chosen = release;
    release->listing->level = solver->decisions.count;
    VEC_PUSH(solver->arena, &solver->decisions, (Decision){release, solver->needed.count, solver->settled});
    impose(solver, &release->needs, release);
}

static void undo(Solver *solver) {
    const Decision decision = VEC_POP(&solver->decisions);
    FOR_EACH (const Need, need, decision.release->needs)
        need->on->demands = need->on->demands->previous;
    decision.release->listing->chosen = NULL;
    solver->needed.count = decision.needed;
    solver->settled = decision.settled;
}

static Listing *next_undecided(Solver *solver) {
    if (solver->urgent && solver->urgent->demands && !solver->urgent->chosen)
        return solver->urgent;
    while (solver->settled < solver->needed.count && solver->needed.items[solver->settled]->chosen)
        solver->settled++;
    return solver->settled < solver->needed.count ? solver->needed.items[solver->settled] : NULL;
}

static void blame(Solver *solver, Release *culprit) {
    if (culprit)
        VEC_PUSH(solver->arena, &solver->culprits, culprit);
}

// The earliest demand is blamed, so that the jump back is the longest.
static bool breaks_a_demand(Solver *solver, const Release *release) {
    const Demand *broken = NULL;
    for (const Demand *demand = release->listing->demands; demand; demand = demand->previous) {
        solver->problem->steps++;
        if (!requirement_allows(demand->need->requirement, release->version))
            broken = demand;
    }
    if (broken)
        blame(solver, broken->from);
    return broken;
}

static bool is_excluded(Solver *solver, const Release *release) {
    for (const Exclusion *exclusion = release->exclusions; exclusion; exclusion = exclusion->next) {
        uint32_t holding = 0;
        for (; holding < exclusion->others.count; holding++)
            if (exclusion->others.items[holding]->listing->chosen != exclusion->others.items[holding])
                break;
        solver->problem->steps += holding + 1;
        if (holding < exclusion->others.count)
            continue;
        for (uint32_t i = 0; i < holding; i++)
            blame(solver, exclusion->others.items[i]);
        VEC_PUSH(solver->arena, &solver->under, exclusion->failure);
        return true;
    }
    return false;
}

static bool needs_another_choice(Solver *solver, Release *release) {
    FOR_EACH (const Need, need, release->needs) {
        const bool is_on_itself = need->on == release->listing;
        Release *chosen = is_on_itself ? release : need->on->chosen;
        solver->problem->steps++;
        if (!chosen || requirement_allows(need->requirement, chosen->version))
            continue;
        blame(solver, is_on_itself ? NULL : chosen);
        Failure *failure = ARENA_NEW(solver->arena, Failure);
        *failure = (Failure){make_demand(solver, need, release, release->listing->demands->first), .chosen = chosen};
        VEC_PUSH(solver->arena, &solver->under, failure);
        return true;
    }
    return false;
}

static bool is_possible(Solver *solver, Release *release) {
    return release_is_offered(release) && !breaks_a_demand(solver, release) && !is_excluded(solver, release) &&
           !needs_another_choice(solver, release);
}

static Release *choose(Solver *solver, Listing *listing) {
    solver->culprits.count = solver->under.count = 0;
    blame(solver, listing->demands->first->from); // Without it, the package might need no version at all.
    if (listing->preferred && is_possible(solver, listing->preferred))
        return listing->preferred;
    FOR_EACH (Release, release, listing->releases)
        if (release != listing->preferred && is_possible(solver, release))
            return release;
    return NULL;
}

static Failure *record_failure(const Solver *solver, const Listing *listing) {
    Failure *failure = ARENA_NEW(solver->arena, Failure);
    failure->demands = listing->demands;
    for (uint32_t i = 0; i < solver->under.count; i++)
        VEC_PUSH(solver->arena, &failure->under, solver->under.items[i]);
    return failure;
}

static int compare_levels(const void *left, const void *right) {
    const uint32_t a = (*(Release *const *)left)->listing->level, b = (*(Release *const *)right)->listing->level;
    return (a > b) - (a < b);
}

static void jump_back(Solver *solver, Failure *failure) {
    qsort((void *)solver->culprits.items, solver->culprits.count, sizeof(Release *), compare_levels);
    Release *latest = VEC_LAST(&solver->culprits);
    Exclusion *exclusion = ARENA_NEW(solver->arena, Exclusion);
    *exclusion = (Exclusion){.failure = failure, .next = latest->exclusions};
    for (uint32_t i = 0; solver->culprits.items[i] != latest; i++)
        if (solver->culprits.items[i] != solver->culprits.items[i + 1])
            VEC_PUSH(solver->arena, &exclusion->others, solver->culprits.items[i]);
    latest->exclusions = exclusion;
    while (latest->listing->chosen)
        undo(solver);
}

bool solver_solve(Problem *problem, const Needs *roots) {
    Solver solver = {problem->diagnostics->arena, .problem = problem};
    impose(&solver, roots, NULL);
    for (Listing *listing; (listing = next_undecided(&solver)) != NULL;) {
        const Span place = listing->demands->first->need->span;
        if (problem->steps > SOLVER_MAX_STEPS) {
            diag_help(diag_report(problem->diagnostics, DIAG_LIMIT, roots->items[0].span,
                                  "choosing versions for these requirements takes more than %d steps",
                                  SOLVER_MAX_STEPS),
                      "require narrower ranges of versions");
            return false;
        }
        if (!listing->is_loaded && !problem->load(problem->context, listing, place))
            return false;
        listing->is_loaded = true;
        Release *release = choose(&solver, listing);
        if (release) {
            decide(&solver, release);
        } else if (solver.culprits.count != 0) {
            jump_back(&solver, record_failure(&solver, listing));
        } else {
            conflict_report(problem->diagnostics, record_failure(&solver, listing));
            return false;
        }
    }
    return true;
}
