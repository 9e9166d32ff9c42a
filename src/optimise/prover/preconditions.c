// Running one loop from a state in which nothing is known, so that each place has an unknown of its own. A claim that
// fails is reduced to one over those alone, by the loop's test, its invariants and the ranges of what it reads.
#include "optimise/precondition.h"
#include "optimise/prover/prover.h"

enum { MAX_STEPS = 6, MAX_CLAIMS = 4, LOOP_FUEL = 2048 };

// The oldest is the loop's own test or invariant, where a later one would be some other check.
static const Linear *bounding_fact(const State *state, Term term) {
    const Linear *oldest = NULL;
    for (const Mention *mention = state_unknown(state, term.unknown)->mentions[term.factor > 0]; mention;
         mention = mention->next)
        if (!is_about_overflow(mention->fact))
            oldest = mention->fact;
    return oldest;
}

static bool eliminate(const State *state, Linear *claim, Term term) {
    const Linear *fact = bounding_fact(state, term);
    if (fact)
        return linear_combine(claim, wide_abs(linear_factor(fact, term.unknown)), claim, -wide_abs(term.factor), fact);
    const Interval bounds = state_unknown(state, term.unknown)->bounds;
    const Wide worst = term.factor > 0 ? bounds.low : bounds.high;
    *claim = linear_without(claim, term.unknown);
    claim->constant += term.factor * worst;
    return wide_abs(worst) <= UINT16_MAX;
}

void wish_for(Prover *prover, const Linear *claim) {
    const Activation *outermost = prover->activation;
    while (outermost->caller)
        outermost = outermost->caller;
    Linear wish = *claim;
    for (uint32_t steps = 0; wish.count != 0 && wish.terms[wish.count - 1].unknown.index >= prover->first_unnamed;
         steps++)
        if (steps == MAX_STEPS || !eliminate(&prover->state, &wish, wish.terms[wish.count - 1]))
            return;
    linear_tighten(&wish);
    if (outermost->summary->obstacles[outermost->statement] && wish.count != 0 && assume(&prover->state, &wish))
        VEC_PUSH(prover->arena, &prover->wishes, wish);
}

typedef VEC(PlaceId) Names;

static bool is_readable_before_loop(const NirBody *body, PlaceId id) {
    for (; PRESENT(id); id = nir_place(body, id)->base)
        if (nir_place(body, id)->kind == PLACE_VARIANT || nir_place(body, id)->kind >= PLACE_INDEX)
            return false;
    return true;
}

static void name_place(Prover *prover, NirBody *body, Names *names, PlaceId id) {
    const Program *program = prover->program;
    if (PRESENT(id) && type_is_unsized(program, nir_place(body, id)->type))
        id = nir_place(body, id)->base;
    if (!PRESENT(id) || !is_readable_before_loop(body, id))
        return;
    const TypeId type = nir_place(body, id)->type;
    const bool is_view = type_is_view(program, type);
    if (!is_view && type_kind(program, type) != TYPE_INT)
        return;
    Symbolic *value = read_place(prover, id);
    const UnknownId unknown = (is_view ? part_of(prover, value, LENGTH_PART) : value)->form.terms[0].unknown;
    while (names->count <= unknown.index)
        VEC_PUSH(prover->arena, names, (PlaceId){0});
    names->items[unknown.index] = is_view ? nir_project(body, id, PLACE_DEREF, 0, type_get(program, type)->inner) : id;
}

static Names name_places(Prover *prover, const InnerLoops *loops, const InnerLoop *loop) {
    NirBody *body = loops->body;
    Names names = {0};
    FOR_EACH (const BlockId, id, loop->blocks) {
        for (uint32_t i = nir_block(body, *id)->first; i < nir_block(body, *id)->first + nir_block(body, *id)->count;
             i++) {
            const NirStatement *statement = &body->statements.items[i];
            for (uint32_t position = 0; position <= statement->operands.count; position++) {
                const NirOperand *operand =
                    position < statement->operands.count ? nir_operand(body, statement, position) : NULL;
                const PlaceId place = !operand                        ? statement->source
                                      : nir_operand_is_place(operand) ? operand->place
                                                                      : (PlaceId){0};
                if (PRESENT(place) && !loop_owns_local(loops, loop, nir_place(body, place)->root))
                    name_place(prover, body, &names, place);
            }
        }
    }
    return names;
}

static bool follows_from_others(Prover *prover, uint32_t position, const bool *is_dropped) {
    state_go(&prover->state, (Point){0});
    for (uint32_t i = 0; i < prover->wishes.count; i++)
        if (i != position && !is_dropped[i])
            assume(&prover->state, &prover->wishes.items[i]);
    return prove(&prover->state, &prover->wishes.items[position]);
}

Precondition guess_precondition(Optimiser *optimiser, InstanceId id, const InnerLoops *loops, const InnerLoop *loop) {
    Prover prover;
    Activation activation;
    begin_proof(&prover, optimiser, &activation, id, loops->arena);
    prover.fuel = LOOP_FUEL;
    const Names names = name_places(&prover, loops, loop);
    prover.first_unnamed = names.count;
    if (names.count != 0)
        run_loop(&prover, loop->blocks.items[0]);

    Precondition precondition = {.places = names.items};
    bool *is_dropped = ARENA_ARRAY(prover.arena, bool, prover.wishes.count);
    for (uint32_t i = 0; i < prover.wishes.count && precondition.claims.count < MAX_CLAIMS; i++) {
        const Linear *wish = &prover.wishes.items[i];
        is_dropped[i] = follows_from_others(&prover, i, is_dropped);
        for (uint32_t term = 0; term < wish->count; term++)
            is_dropped[i] |= !PRESENT(names.items[wish->terms[term].unknown.index]);
        if (!is_dropped[i])
            VEC_PUSH(prover.arena, &precondition.claims, *wish);
    }
    return precondition;
}
