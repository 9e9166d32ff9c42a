// The version solver against exhaustive searches on small seeded problems, and its cost, in steps, on large ones.
#include "fixture.h"
#include "packages/solver.h"

enum { PACKAGES = 5, VERSIONS = 3, SEEDS = 4000 };

typedef struct {
    Arena *arena;
    Diagnostics diagnostics;
    Listing *listings;
    Needs roots;
    Problem problem;
    uint64_t random;
} World;

static bool load_nothing(void *context, Listing *listing, Span blame) {
    (void)context, (void)listing, (void)blame;
    return true;
}

// The versions of each package are `versions`.0.0 down to 1.0.0.
static World *make_world(Arena *arena, uint32_t packages, uint32_t versions) {
    World *world = ARENA_NEW(arena, World);
    *world = (World){arena, {.arena = arena}, .listings = ARENA_ARRAY(arena, Listing, packages)};
    world->problem = (Problem){&world->diagnostics, .load = load_nothing};
    for (uint32_t i = 0; i < packages; i++) {
        Listing *listing = &world->listings[i];
        listing->name = arena_format(arena, "p%u", i);
        for (uint32_t major = versions; major > 0; major--)
            VEC_PUSH(arena, &listing->releases,
                     (Release){listing, {{major}}, .text = arena_format(arena, "%u.0.0", major)});
    }
    return world;
}

static void require(World *world, Release *by, uint32_t on, const char *text) {
    const char *name = by ? arena_format(world->arena, "%s %s", by->listing->name, by->text) : "app";
    VEC_PUSH(world->arena, by ? &by->needs : &world->roots,
             (Need){&world->listings[on], requirement_of(text), text, .by = name});
}

static uint32_t below(World *world, uint32_t limit) {
    world->random = world->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(world->random >> 33) % limit;
}

static void require_at_random(World *world, Release *by, uint32_t count) {
    static const char *const texts[] = {"*", "*", "1", "2", "3", ">=2", "<3", ">=2", "<3", "4"};
    while (count-- > 0) {
        const uint32_t on = below(world, PACKAGES);
        require(world, by, on, texts[below(world, COUNT_OF(texts))]);
    }
}

static World *make_random_world(Arena *arena, uint64_t seed) {
    World *world = make_world(arena, PACKAGES, VERSIONS);
    world->random = seed;
    require_at_random(world, NULL, 1 + below(world, 3));
    for (Listing *listing = world->listings; listing != world->listings + PACKAGES; listing++) {
        FOR_EACH (Release, release, listing->releases) {
            release->is_yanked = below(world, 10) == 0;
            require_at_random(world, release, below(world, 3));
        }
        listing->preferred = below(world, 3) == 0 ? &listing->releases.items[below(world, VERSIONS)] : NULL;
    }
    return world;
}

typedef struct {
    const Release *of[PACKAGES];
} Choice;

static bool meets(const World *world, const Choice *choice, const Needs *needs) {
    FOR_EACH (const Need, need, *needs) {
        const Release *release = choice->of[need->on - world->listings];
        if (!release || !requirement_allows(need->requirement, release->version))
            return false;
    }
    return true;
}

static bool is_solution(const World *world, const Choice *choice) {
    for (uint32_t i = 0; i < PACKAGES; i++) {
        const Release *release = choice->of[i];
        if (release &&
            ((release->is_yanked && release != world->listings[i].preferred) || !meets(world, choice, &release->needs)))
            return false;
    }
    return meets(world, choice, &world->roots);
}

// Every way to give each package a version or none.
static bool has_solution(const World *world, Choice choice, uint32_t package) {
    if (package == PACKAGES)
        return is_solution(world, &choice);
    for (uint32_t i = 0; i <= VERSIONS; i++) {
        choice.of[package] = i < VERSIONS ? &world->listings[package].releases.items[i] : NULL;
        if (has_solution(world, choice, package + 1))
            return true;
    }
    return false;
}

typedef struct {
    uint32_t packages[PACKAGES], count;
} Queue;

static Queue enqueue(const World *world, Queue queue, const Needs *needs) {
    FOR_EACH (const Need, need, *needs) {
        uint32_t at = 0;
        while (at < queue.count && &world->listings[queue.packages[at]] != need->on)
            at++;
        if (at == queue.count)
            queue.packages[queue.count++] = (uint32_t)(need->on - world->listings);
    }
    return queue;
}

// Tries everything, in the order of preference that solver.h states.
static bool find_best(const World *world, Choice *choice, Queue queue, uint32_t next) {
    if (next == queue.count)
        return is_solution(world, choice);
    const uint32_t package = queue.packages[next];
    const Listing *listing = &world->listings[package];
    for (uint32_t i = 0; i <= VERSIONS; i++) {
        const Release *release = choice->of[package] = i == 0 ? listing->preferred : &listing->releases.items[i - 1];
        if (release && find_best(world, choice, enqueue(world, queue, &release->needs), next + 1))
            return true;
    }
    choice->of[package] = NULL;
    return false;
}

static void agrees_with_brute_force(void **state) {
    Arena *arena = &((Fixture *)*state)->arena;
    uint32_t solved = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        World *world = make_random_world(arena, seed);
        Choice best = {0};
        const bool is_solved = solver_solve(&world->problem, &world->roots);
        assert_int_equal(is_solved, has_solution(world, (Choice){0}, 0));
        assert_int_equal(is_solved, find_best(world, &best, enqueue(world, (Queue){0}, &world->roots), 0));
        assert_int_equal(world->diagnostics.error_count, !is_solved);
        for (uint32_t i = 0; is_solved && i < PACKAGES; i++)
            assert_ptr_equal(world->listings[i].chosen, best.of[i]);
        solved += is_solved;
        arena_reset(arena);
    }
    assert_in_range(solved, SEEDS / 4, SEEDS * 3 / 4);
}

// Each package needs any version of the next three, and the last needs `last` of an extra one.
static uint64_t steps_for_ladder(Arena *arena, uint32_t packages, const char *last, bool is_solvable) {
    World *world = make_world(arena, packages + 1, 10);
    require(world, NULL, 0, "*");
    for (uint32_t i = 0; i < packages; i++)
        FOR_EACH (Release, release, world->listings[i].releases)
            for (uint32_t next = i + 1; next <= i + 3 && next <= packages; next++)
                require(world, release, next, i + 1 == packages ? last : "*");
    assert_int_equal(solver_solve(&world->problem, &world->roots), is_solvable);
    assert_true(is_solvable || world->diagnostics.list.items[0]->code == DIAG_NO_VERSION);
    return world->problem.steps;
}

// Plain backtracking would take 10^500 steps to give up on the second.
static void cost_is_linear(void **state) {
    Arena *arena = &((Fixture *)*state)->arena;
    assert_in_range(steps_for_ladder(arena, 500, "1", true), 500, 6 * steps_for_ladder(arena, 100, "1", true));
    assert_in_range(steps_for_ladder(arena, 500, "99", false), 500, 6 * steps_for_ladder(arena, 100, "99", false));
}

// Version V of a pigeon needs hole V to have the pigeon's number as its version. No solver does well on this.
static DiagCode verdict_on_pigeons(Arena *arena, uint32_t holes) {
    World *world = make_world(arena, 2 * holes + 1, holes + 1);
    for (uint32_t pigeon = 0; pigeon <= holes; pigeon++) {
        require(world, NULL, pigeon, ">1");
        for (uint32_t hole = 0; hole < holes; hole++)
            require(world, &world->listings[pigeon].releases.items[hole], holes + 1 + hole,
                    arena_format(arena, "%u", pigeon + 1));
    }
    assert_false(solver_solve(&world->problem, &world->roots));
    return world->diagnostics.list.items[0]->code;
}

static void a_hard_problem_meets_the_limit(void **state) {
    Arena *arena = &((Fixture *)*state)->arena;
    assert_int_equal(verdict_on_pigeons(arena, 4), DIAG_NO_VERSION);
    assert_int_equal(verdict_on_pigeons(arena, 16), DIAG_LIMIT);
}

static void a_conflict_is_explained_by_chains(void **state) {
    World *world = make_world(&((Fixture *)*state)->arena, 4, 2);
    require(world, NULL, 0, "1");
    require(world, NULL, 3, "*");
    require(world, NULL, 1, "=2.0.0");
    require(world, &world->listings[0].releases.items[1], 2, "<2");
    require(world, &world->listings[2].releases.items[1], 3, "2");
    require(world, &world->listings[1].releases.items[0], 3, "1");
    assert_false(solver_solve(&world->problem, &world->roots));
    const Diagnostic *report = world->diagnostics.list.items[0];
    assert_string_equal(report->message, "no version of 'p3' satisfies ^1 (from p1 2.0.0) and ^2 (from p2 1.0.0)");
    assert_int_equal(report->notes.count, 2);
    assert_string_equal(report->notes.items[0].message, "app needs p1 =2.0.0; p1 2.0.0 needs p3 ^1");
    assert_string_equal(report->notes.items[1].message, "app needs p0 ^1; p0 1.0.0 needs p2 <2; p2 1.0.0 needs p3 ^2");
}

static void others_give_way_to_a_package_that_goes_first(void **state) {
    for (unsigned goes_first = 0; goes_first < 2; goes_first++) {
        World *world = make_world(&((Fixture *)*state)->arena, 2, 2);
        require(world, NULL, 0, "*");
        require(world, NULL, 1, "*");
        require(world, &world->listings[1].releases.items[0], 0, "2");
        world->listings[0].preferred = &world->listings[0].releases.items[1];
        world->listings[1].goes_first = goes_first;
        assert_true(solver_solve(&world->problem, &world->roots));
        assert_string_equal(world->listings[1].chosen->text, goes_first ? "2.0.0" : "1.0.0");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(agrees_with_brute_force),
        TEST(cost_is_linear),
        TEST(a_hard_problem_meets_the_limit),
        TEST(a_conflict_is_explained_by_chains),
        TEST(others_give_way_to_a_package_that_goes_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
