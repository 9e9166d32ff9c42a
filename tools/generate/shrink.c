// Prunes each use of a rule in turn, outermost first, and keeps the pruning if the program is shorter and fails in the
// same way. Every candidate comes from the generator, so it is valid, it ends, and its trace numbers are right.
#include "shrink.h"

#include <string.h>

enum { MOST_TRIALS = 400 };

static bool fails_alike(const Bench *bench, const Generated *program, const Verdict *original) {
    Arena arena = {0};
    const Verdict *verdict = try_programs(&arena, bench, program, 1);
    const bool is_alike =
        verdict->fault && verdict->way == original->way && strcmp(verdict->fault, original->fault) == 0;
    arena_free(&arena);
    return is_alike;
}

Generated shrink(Arena *arena, const Bench *bench, uint64_t seed, const Verdict *verdict) {
    Bench narrowed = *bench;
    const Ways reference = bench->ways & (0 - bench->ways);
    narrowed.ways = reference | 1U << verdict->way;
    NodeKeys pruned = {0};
    Generated best = generate(arena, bench->grammar, seed, &pruned);
    if (!fails_alike(&narrowed, &best, verdict))
        return best; // It fails only in its batch.
    for (uint32_t next = 0, trials = 0; next < best.nodes.count && trials < MOST_TRIALS;) {
        VEC_PUSH(arena, &pruned, best.nodes.items[next]);
        const Generated candidate = generate(arena, bench->grammar, seed, &pruned);
        const bool is_shorter = strlen(candidate.text) < strlen(best.text);
        trials += is_shorter;
        if (is_shorter && fails_alike(&narrowed, &candidate, verdict)) {
            best = candidate;
        } else {
            pruned.count--;
            next++;
        }
    }
    return best;
}
