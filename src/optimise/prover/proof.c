// Recording a proof. The prover tells these functions what it does, and they do nothing unless it has a Proof to fill.
#include "optimise/prover/proof.h"

#include "optimise/prover/loops.h"

static Step *new_step(const Prover *prover, StepKind kind, Point point) {
    Step *step = ARENA_NEW(prover->arena, Step);
    step->kind = kind;
    step->point = point;
    return step;
}

static Step *add_step(Prover *prover, StepKind kind) {
    Step *step = new_step(prover, kind, prover->state.point);
    prover->step->next = step;
    return prover->step = step;
}

static void define(const Prover *prover, Step *step, UnknownId unknown, Linear value) {
    VEC_PUSH(prover->arena, &step->definitions, (Definition){unknown, value});
}

// Statements.

void record_activation(Prover *prover, Activation *activation) {
    if (!prover->proof)
        return;
    const Scope scope = {activation->caller ? activation->caller->scope : NULL, activation->first_variable};
    activation->scope = arena_copy(prover->arena, &scope, 1, sizeof scope);
    if (activation->caller)
        prover->step->enters_callee = true;
    else
        prover->proof->start = prover->step = new_step(prover, STEP_TRANSIT, prover->state.point);
}

void record_statement(Prover *prover) {
    if (!prover->proof)
        return;
    Step *step = add_step(prover, STEP_STATEMENT);
    const NirStatement *statement = step->statement = running_statement(prover);
    step->scope = prover->activation->scope;
    if (nir_is_terminator(statement->kind))
        step->edges = ARENA_ARRAY(prover->arena, Step *, nir_has_edges(statement->kind) ? statement->edges.count : 1);
}

void record_reading(Prover *prover, PlaceId place, const Symbolic *value) {
    if (prover->proof && prover->step->kind != STEP_TRANSIT)
        VEC_PUSH(prover->arena, &prover->step->readings, (Reading){place, value});
}

void record_setting(Prover *prover, VariableId variable, const Symbolic *value) {
    if (prover->proof)
        VEC_PUSH(prover->arena, &prover->step->settings, (Setting){variable, value});
}

void record_callee(Prover *prover, InstanceId callee) {
    if (prover->proof)
        prover->step->callee = callee;
}

void record_result(Prover *prover) {
    if (prover->proof)
        add_step(prover, STEP_RESULT);
}

Path record_edge(Prover *prover, uint32_t position) {
    Path path = {.point = prover->state.point};
    if (prover->proof)
        path.step = prover->step->edges[position] = new_step(prover, STEP_TRANSIT, path.point);
    return path;
}

// Joins. Each path gets a last step of its own, for what the join's unknowns are on it.

void record_join(Prover *prover, Paths paths) {
    if (!prover->proof)
        return;
    prover->step = new_step(prover, STEP_TRANSIT, prover->state.point);
    FOR_EACH (const Path, path, paths) {
        path->step->next = new_step(prover, STEP_TRANSIT, path->point);
        path->step->next->next = prover->step;
    }
}

void record_choice(Prover *prover, Paths paths, UnknownId unknown, const Symbolic *const *values) {
    for (uint32_t i = 0; prover->proof && i < paths.count; i++)
        define(prover, paths.items[i].step->next, unknown, values[i]->form);
}

// Loops.

void record_loop_entry(Loop *loop) {
    Prover *prover = loop->prover;
    if (!prover->proof)
        return;
    Step *entry = loop->entry.step = add_step(prover, STEP_ENTER_LOOP);
    entry->number = prover->proof->loop_count++;
    entry->time = loop->time;
}

void record_repetition(const Loop *loop, Paths ends) {
    const Prover *prover = loop->prover;
    if (!prover->proof)
        return;
    Step *entry = loop->entry.step, *repetition = new_step(prover, STEP_REPEAT_LOOP, loop->entry.point);
    repetition->entry = entry;
    repetition->next = entry->next;
    FOR_EACH (const Path, end, ends)
        end->step->next = repetition;

    const Linear passes = linear_unknown(loop->passes);
    define(prover, entry, loop->passes, linear_constant(0));
    define(prover, repetition, loop->passes, linear_plus(&passes, 1));
    FOR_EACH (const Varying, varying, loop->varyings) {
        define(prover, entry, varying->unknown, varying->first);
        define(prover, repetition, varying->unknown, varying->next);
    }
}

// Whole proofs.

void record_end(Prover *prover) {
    Proof *proof = prover->proof;
    state_go(&prover->state, (Point){0});
    proof->state = prover->state;
    proof->derivations = ARENA_ARRAY(prover->arena, const Derived *, prover->state.unknowns.count);
    FOR_EACH (const Derived, derived, prover->derived)
        proof->derivations[derived->unknown.index] = derived;
}

struct Proofs {
    Instances instances;
    Optimiser optimiser;
};

const Proof *proof_of(Proofs *proofs, InstanceId id) {
    // A frame refers to itself and its fields overlap, and the prover's model of memory allows neither.
    if (!summary_of(&proofs->optimiser, id)->is_analysed && !instances_get(&proofs->instances, id)->drives_frames)
        find_obstacles(&proofs->optimiser, id, proofs->optimiser.arena);
    return proofs->optimiser.proofs[id.index];
}

// A proof uses those of its callees that have checks, so these are made first, in the optimiser's order.
Proofs *proofs_start(Program *program, const Instances *instances, Arena *arena) {
    Proofs *proofs = ARENA_NEW(arena, Proofs);
    proofs->instances = *instances;
    proofs->optimiser = (Optimiser){.program = program, .instances = &proofs->instances, .arena = arena};
    proofs->optimiser.proofs = ARENA_ARRAY(arena, const Proof *, instances->list.count);
    summarise_instances(&proofs->optimiser);
    find_known_callers(&proofs->optimiser);
    FOR_EACH (const InstanceId, id, proofs->optimiser.order)
        if (summary_of(&proofs->optimiser, *id)->has_checks && !summary_of(&proofs->optimiser, *id)->has_known_callers)
            proof_of(proofs, *id);
    prove_for_callers(&proofs->optimiser);
    return proofs;
}
