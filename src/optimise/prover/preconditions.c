// Guesses the precondition for loop versioning (optimise/versions.c). The loop is executed alone, from a state in which
// nothing is known, so that each place it reads starts with an unknown of its own. When a claim cannot be proved, the
// other unknowns are eliminated from it by using the loop's test, its invariants and the ranges of the values it reads.
// What remains is a *wish*: an inequality that can be tested before the loop starts.
//
// For example, in `for (i in 0..n) { … s[at + i] … }` the claim is at + i < s.length. Eliminating `i` with the loop's
// test i < n leaves the wish at + n <= s.length.
#include "optimise/precondition.h"
#include "optimise/prover/prover.h"

#include <stdlib.h>

enum { MAX_STEPS = 6, MAX_CLAIMS = 6, LOOP_FUEL = 2048 };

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
        return linear_combine(claim, abs(linear_factor(fact, term.unknown)), claim, -abs(term.factor), fact);
    const Interval bounds = state_unknown(state, term.unknown)->bounds;
    const Wide worst = term.factor > 0 ? bounds.low : bounds.high;
    linear_remove(claim, term.unknown);
    claim->constant += term.factor * worst;
    return wide_abs(worst) <= UINT16_MAX;
}

// Whether a fact bounds the term by another unknown. A fact such as `a + b <= MAX` does not.
static bool is_tied(const State *state, Term term) {
    for (const Mention *mention = state_unknown(state, term.unknown)->mentions[term.factor > 0]; mention;
         mention = mention->next)
        for (uint32_t i = 0; i < mention->fact->count; i++)
            if ((mention->fact->terms[i].factor > 0) != (term.factor > 0))
                return true;
    return false;
}

// There is none if the claim needs a bound on something that the loop makes, such as a hash, and that has no bound.
bool may_be_wished_for(const Prover *prover, const Linear *claim) {
    if (prover->loop_depth == 0)
        return false;
    for (const Term *term = claim->terms; term != claim->terms + claim->count; term++) {
        const Unknown *unknown = state_unknown(&prover->state, term->unknown);
        const Wide worst = term->factor > 0 ? unknown->bounds.low : unknown->bounds.high;
        if (unknown->birth >= prover->unnamed_since && wide_abs(worst) >= INT32_MAX / 2 &&
            !is_tied(&prover->state, *term))
            return false;
    }
    return true;
}

static bool is_named_sum(const Prover *prover, const Linear *form) {
    for (uint32_t i = 0; i < form->count; i++)
        if (form->terms[i].unknown.index >= prover->first_unnamed || form->terms[i].factor < 0)
            return false;
    return form->constant >= 0 && form->constant <= INT32_MAX;
}

static const Derived *named_product(const Prover *prover, UnknownId unknown) {
    FOR_EACH (const Derived, derived, prover->derived)
        if (SAME(derived->unknown, unknown) && derived->op == OP_MUL && is_named_sum(prover, &derived->left) &&
            is_named_sum(prover, &derived->right))
            return derived;
    return NULL;
}

static const Term *newest_unnamed(const Prover *prover, const Linear *form) {
    for (uint32_t i = form->count; i-- != 0;)
        if (form->terms[i].unknown.index >= prover->first_unnamed && !named_product(prover, form->terms[i].unknown))
            return &form->terms[i];
    return NULL;
}

void wish_for(Prover *prover, const Linear *claim) {
    const Activation *outermost = prover->activation;
    while (outermost->caller)
        outermost = outermost->caller;
    Linear wish = *claim;
    for (uint32_t steps = 0; newest_unnamed(prover, &wish); steps++)
        if (steps == MAX_STEPS || !eliminate(&prover->state, &wish, *newest_unnamed(prover, &wish)))
            return;
    linear_tighten(&wish);
    if (outermost->summary->obstacles[outermost->statement] && wish.count != 0 && assume(&prover->state, &wish))
        VEC_PUSH(prover->arena, &prover->wishes, wish);
}

typedef VEC(PlaceId) Names;

static bool is_readable_before_loop(const NirBody *body, PlaceId id) {
    for (; PRESENT(id); id = nir_place(body, id)->base)
        if (nir_place(body, id)->kind == PLACE_VARIANT || nir_place_is_element(nir_place(body, id)))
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

// The prover takes the use of a scalar by name to end its loans, so a test must not name one that may still have any.
static bool is_nameable(const Program *program, const InnerLoops *loops, const InnerLoop *loop, LocalId local) {
    const bool is_scalar = type_kind(program, nir_local(loops->body, local)->type) != TYPE_ADT;
    return !loop_owns_local(loops, loop, local) && !(is_scalar && loops->is_lent[local.index]);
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
                if (PRESENT(place) && is_nameable(prover->program, loops, loop, nir_place(body, place)->root))
                    name_place(prover, body, &names, place);
            }
        }
    }
    return names;
}

static bool follows_from_others(Prover *prover, uint32_t position, const bool *is_dropped) {
    state_go(&prover->state, (Point){0});
    FOR_EACH (const Derived, derived, prover->derived)
        if (named_product(prover, derived->unknown))
            state_set_bounds(&prover->state, derived->unknown,
                             (Interval){0, target_isize_max(prover->program->target)});
    for (uint32_t i = 0; i < prover->wishes.count; i++)
        if (i != position && !is_dropped[i])
            assume(&prover->state, &prover->wishes.items[i]);
    return prove(&prover->state, &prover->wishes.items[position]);
}

static bool has_meaning(const Meaning *meanings, const Linear *form) {
    for (uint32_t i = 0; i < form->count; i++)
        if (!PRESENT(meanings[form->terms[i].unknown.index].place) && !meanings[form->terms[i].unknown.index].left)
            return false;
    return true;
}

static const Meaning *find_meanings(const Prover *prover, const Names *names) {
    Meaning *meanings = ARENA_ARRAY(prover->arena, Meaning, prover->state.unknowns.count);
    for (uint32_t i = 0; i < names->count; i++)
        meanings[i].place = names->items[i];
    FOR_EACH (const Derived, derived, prover->derived)
        if (named_product(prover, derived->unknown) && has_meaning(meanings, &derived->left) &&
            has_meaning(meanings, &derived->right))
            meanings[derived->unknown.index] = (Meaning){.left = &derived->left, .right = &derived->right};
    return meanings;
}

Precondition guess_precondition(Optimiser *optimiser, InstanceId id, const InnerLoops *loops, const InnerLoop *loop) {
    Prover prover;
    Activation activation;
    begin_proof(&prover, optimiser, &activation, id, loops->arena);
    prover.fuel = LOOP_FUEL;
    const Names names = name_places(&prover, loops, loop);
    prover.first_unnamed = names.count;
    const BlockId head = loop->blocks.items[0];
    if (names.count != 0 && loop->is_straight)
        run_block(&prover, head, nir_block(loops->body, head)->first, 1);
    else if (names.count != 0)
        run_loop(&prover, head);

    const Meaning *meanings = find_meanings(&prover, &names);
    Precondition precondition = {.meanings = meanings, .checks_served = prover.wishes.count};
    bool *is_dropped = ARENA_ARRAY(prover.arena, bool, prover.wishes.count);
    for (uint32_t i = 0; i < prover.wishes.count && precondition.claims.count < MAX_CLAIMS; i++) {
        const Linear *wish = &prover.wishes.items[i];
        is_dropped[i] = !has_meaning(meanings, wish) || follows_from_others(&prover, i, is_dropped);
        if (!is_dropped[i])
            VEC_PUSH(prover.arena, &precondition.claims, *wish);
    }
    return precondition;
}
