// The prover's walk over the blocks of a body. Blocks are in reverse postorder, so all the forward paths to a block
// have arrived before it is executed, and they are normally joined there.
//
// A few paths are kept apart through a short block that is about to test what distinguishes them. For example, if a
// callee returns `Some(i)` on one path and `null` on another, the caller's test of the variant is executed once for
// each, and the facts about `i` survive in the `Some` arm.
#include "optimise/prover/proof.h"

enum {
    MAX_WAYS = 4,
    SHORT_BLOCK = 6,
    CASES_EXCLUDED = 32,

    FUEL_PER_STATEMENT = 32,
    LEAST_FUEL = 4096,
    DISTANCE_PER_FUEL = 256,
    USUAL_DEPTH = 32,

    // `@noPanic` asks for a proof, and may take longer over it.
    PROMISED_FUEL = 1 << 18,
    PROMISED_DEPTH = PROMISED_WEIGHT / 2, // Only a recursion through function values gets this deep.
};

#define RETURNS ((BlockId){0})

// Arrivals.

static void arrive(Prover *prover, BlockId block, Path path) {
    uint32_t *list = &prover->activation->last_arrival[block.index];
    VEC_PUSH(prover->arena, &prover->arrivals, (Arrival){path, list, *list});
    *list = prover->arrivals.count - 1;
}

Paths arrivals_at(Prover *prover, BlockId block, uint32_t since) {
    const uint32_t last = prover->activation->last_arrival[block.index];
    uint32_t count = 0;
    for (uint32_t i = last; i >= since; i = prover->arrivals.items[i].previous)
        count++;
    Paths paths = {count != 0 ? ARENA_ARRAY(prover->arena, Path, count) : NULL, count};
    for (uint32_t i = last; count != 0; i = prover->arrivals.items[i].previous)
        paths.items[--count] = prover->arrivals.items[i].path;
    return paths;
}

void take_back_arrivals(Prover *prover, uint32_t count) {
    while (prover->arrivals.count > count) {
        const Arrival arrival = VEC_POP(&prover->arrivals);
        *arrival.list = arrival.previous;
    }
}

// Terminators.

static void take_edge(Prover *prover, NirEdgeList edges, uint32_t position) {
    INVARIANT(position < edges.count);
    arrive(prover, edges.items[position].target, record_edge(prover, position));
}

static void run_branch(Prover *prover, NirEdgeList edges) {
    const Symbolic *truth = read_operand(prover, 0);
    const Point before = prover->state.point;
    state_fork(&prover->state);
    for (uint32_t i = edges.count; i-- != 0;) {
        state_go(&prover->state, before);
        const bool is_taken_regardless = i == 1 && edges.items[0].value == EDGE_FOR_SPEED; // Under -Os.
        if (is_taken_regardless || assume_truth(prover, truth, i == 0))
            take_edge(prover, edges, i);
    }
}

static void run_switch(Prover *prover, NirEdgeList edges) {
    const Symbolic *tested = read_operand(prover, 0);
    const Linear *form = form_of(prover, tested);
    const bool is_signed = type_is_signed(prover->program, tested->type);
    Point rest = prover->state.point;
    state_fork(&prover->state);
    for (uint32_t i = 0; i + 1 < edges.count; i++) {
        const Wide value = is_signed ? (Wide)(int64_t)edges.items[i].value : (Wide)edges.items[i].value;
        const Symbolic *differs = test_outside(prover, form, (Interval){value, value});
        if (assume_truth(prover, differs, false))
            take_edge(prover, edges, i);
        state_go(&prover->state, rest);
        if (i < CASES_EXCLUDED && !assume_truth(prover, differs, true))
            return;
        rest = prover->state.point;
    }
    take_edge(prover, edges, edges.count - 1);
}

static void run_terminator(Prover *prover, BlockId block, const NirStatement *terminator) {
    const NirEdgeList edges = nir_successors(prover->activation->body, block);
    switch (terminator->kind) {
    case NIR_GOTO:
        take_edge(prover, edges, 0);
        break;
    case NIR_SUSPEND: // Other tasks run here.
        forget_memory(prover);
        take_edge(prover, edges, 0);
        break;
    case NIR_BRANCH:
        run_branch(prover, edges);
        break;
    case NIR_SWITCH:
        run_switch(prover, edges);
        break;
    case NIR_RETURN:
        arrive(prover, RETURNS, record_edge(prover, 0));
        break;
    case NIR_PANIC:
        add_obstacle(prover, terminator->panic, NULL);
        break;
    case NIR_UNREACHABLE:
        break;
    case NIR_USE:
    case NIR_UNARY:
    case NIR_BINARY:
    case NIR_CAST:
    case NIR_BORROW:
    case NIR_SLICE:
    case NIR_LENGTH:
    case NIR_TAG:
    case NIR_AGGREGATE:
    case NIR_REPEAT:
    case NIR_EMPTY_SLICE:
    case NIR_CONSTANT_ADDRESS:
    case NIR_STATIC_ADDRESS:
    case NIR_FUNCTION_ADDRESS:
    case NIR_CLOSURE:
    case NIR_ADAPTER:
    case NIR_CALL:
    case NIR_CALL_INDIRECT:
    case NIR_CHECK:
    case NIR_STORAGE_LIVE:
    case NIR_STORAGE_DEAD:
    case NIR_DROP:
    case NIR_FORGET:
    case NIR_KEEP_ALIVE:
        UNREACHABLE();
    }
}

// Blocks.

static bool has_given_up(const Prover *prover) {
    return prover->state.distance > prover->max_distance;
}

// The rest of the block after the call at `index`, once for each way in which that returns.
static void run_each_way(Prover *prover, const Returns *returns, BlockId block, uint32_t index, uint32_t ways) {
    FOR_EACH (const Path, path, returns->paths) {
        prover->activation->statement = index;
        finish_call(prover, *path, returns->result);
        run_block(prover, block, index + 1, ways * returns->paths.count);
    }
}

void run_block(Prover *prover, BlockId block, uint32_t from, uint32_t ways) {
    Activation *activation = prover->activation;
    for (uint32_t index = from; !has_given_up(prover); index++) {
        const NirStatement *statement = &activation->body->statements.items[index];
        activation->statement = index;
        record_statement(prover);
        prover->fuel--;
        if (!activation->caller)
            prover->reach[index] = REACHED;
        if (nir_is_terminator(statement->kind)) {
            run_terminator(prover, block, statement);
            return;
        }
        if (!nir_is_call(statement->kind)) {
            if (!run_plain_statement(prover, statement))
                return;
            continue;
        }
        Returns returns;
        if (!run_symbolic_call(prover, statement, MAX_WAYS / ways, &returns))
            continue;
        if (returns.paths.count != 1) {
            run_each_way(prover, &returns, block, index, ways);
            return;
        }
        finish_call(prover, returns.paths.items[0], returns.result);
    }
}

// Whether all it does is return, or test a variant or a `bool` that was made before it.
static bool tells_paths_apart(const NirBody *body, BlockId id) {
    const NirBlock *block = nir_block(body, id);
    const NirStatement *terminator = nir_terminator(body, id);
    if (block->count > SHORT_BLOCK || terminator->kind == NIR_GOTO)
        return false;
    bool compares = false, reads_tag = false;
    for (const NirStatement *statement = &body->statements.items[block->first]; statement != terminator; statement++) {
        if (nir_is_call(statement->kind))
            return false;
        compares |= statement->kind == NIR_BINARY;
        reads_tag |= statement->kind == NIR_TAG;
    }
    return reads_tag || !compares;
}

void run_blocks(Prover *prover, BlockId first, BlockId last) {
    const Activation *activation = prover->activation;
    const BlockId *loop_ends = activation->summary->loop_ends;
    for (BlockId block = first; block.index <= last.index && !has_given_up(prover); block.index++) {
        const Arrival *latest = &prover->arrivals.items[activation->last_arrival[block.index]];
        if (latest == prover->arrivals.items)
            continue;
        Path only = latest->path;
        const Paths paths = latest->previous == 0 ? (Paths){&only, 1} : arrivals_at(prover, block, 1);
        const uint32_t start = nir_block(activation->body, block)->first;
        if (loop_ends && PRESENT(loop_ends[block.index])) {
            join_paths(prover, paths);
            run_loop(prover, block);
            block = loop_ends[block.index];
        } else if (paths.count == 1 || (paths.count <= MAX_WAYS && tells_paths_apart(activation->body, block))) {
            FOR_EACH (const Path, path, paths) {
                resume_path(prover, *path);
                run_block(prover, block, start, paths.count);
            }
        } else {
            join_paths(prover, paths);
            run_block(prover, block, start, 1);
        }
    }
}

// Functions.

void begin_activation(Prover *prover, Activation *activation, InstanceId instance) {
    const NirBody *body = instances_get(prover->optimiser->instances, instance)->body;
    const Activation *caller = prover->activation;
    Summary *summary = &prover->optimiser->summaries[instance.index];
    if (!summary->is_fleeting)
        summary->is_fleeting = find_fleeting_locals(prover->optimiser, body, prover->arena);
    *activation = (Activation){
        .caller = caller,
        .instance = instance,
        .body = body,
        .summary = summary,
        .first_variable = prover->state.variables.count - 1,
        .depth = caller ? caller->depth + 1 : 0,
        .outermost_statement = caller ? outermost_statement(caller) : 0,
        .is_trusted = caller && (caller->is_trusted || summary->promises),
        .last_arrival = ARENA_ARRAY(prover->arena, uint32_t, body->blocks.count),
    };
    for (LocalId local = NIR_RESULT; local.index < body->locals.count; local.index++) {
        const VariableId variable = state_add_variable(&prover->state, nir_local(body, local)->type, true);
        state_variable(&prover->state, variable)->is_fleeting = summary->is_fleeting[local.index];
    }
}

Paths run_activation(Prover *prover) {
    const uint32_t arrivals = prover->arrivals.count;
    arrive(prover, NIR_ENTRY, current_path(prover));
    run_blocks(prover, NIR_ENTRY, (BlockId){prover->activation->body->blocks.count - 1});
    const Paths returns = arrivals_at(prover, RETURNS, arrivals);
    take_back_arrivals(prover, arrivals);
    return returns;
}

// The parameters and their referents get their values at once, so that every path has the same ones.
static void take_any_arguments(Prover *prover) {
    const NirBody *body = prover->activation->body;
    for (uint32_t i = 0; i < body->parameter_count; i++) {
        Symbolic *argument = read_place(prover, nir_local(body, nir_parameter(i))->place);
        if (!type_is_thin_reference(prover->program, argument->type))
            continue;
        const TypeId referent = type_get(prover->program, argument->type)->inner;
        const Lvalue target = target_of_reference(prover, argument, referent);
        read_target(prover, &target, referent);
    }
}

// Those that a callee's summary already holds are shared.
static Obstacle *keep_obstacle(const Optimiser *optimiser, const Obstacle *obstacle) {
    Obstacle *kept = arena_copy(optimiser->arena, obstacle, 1, sizeof *obstacle);
    if (kept->inner && kept->inner != summary_of(optimiser, kept->inner->instance)->first_obstacle)
        kept->inner = keep_obstacle(optimiser, kept->inner);
    kept->cause = kept->inner ? innermost_obstacle(kept->inner) : NULL;
    return kept;
}

// The first of each statement.
static void keep_obstacles(const Prover *prover, Summary *summary) {
    const uint32_t size = prover->activation->body->statements.count;
    Obstacle **kept = ARENA_ARRAY(prover->optimiser->arena, Obstacle *, size), *first = NULL;
    for (uint32_t i = 0; i < prover->obstacles.count; i++) {
        Obstacle *obstacle = prover->obstacles.items[i];
        obstacle->has_ordered_ends =
            !has_given_up(prover) && obstacle->kind == PANIC_SLICE && !prover->may_be_reversed[obstacle->statement];
        if (!kept[obstacle->statement])
            kept[obstacle->statement] = keep_obstacle(prover->optimiser, obstacle);
        kept[obstacle->statement]->may_yield_to_test |= obstacle->may_yield_to_test;
        summary->may_gain_from_test |= obstacle->may_yield_to_test;
        first = first ? first : kept[obstacle->statement];
    }
    summary->obstacles = kept;
    summary->first_obstacle = first;
}

// In place of a proof, every risk is an obstacle.
static void accept_risks(Prover *prover, bool is_unexamined) {
    const NirBody *body = prover->activation->body;
    for (uint32_t i = 0; i < body->statements.count; i++) {
        const NirStatement *statement = &body->statements.items[i];
        prover->reach[i] = REACHED;
        if (!is_risk(prover->optimiser, statement))
            continue;
        Obstacle obstacle = {prover->activation->instance, i, .is_unexamined = is_unexamined,
                             .may_yield_to_test = is_unexamined};
        if (statement->kind == NIR_CALL && !is_unexamined)
            obstacle.inner = summary_of(prover->optimiser, statement->instance)->first_obstacle;
        VEC_PUSH(prover->arena, &prover->obstacles, arena_copy(prover->arena, &obstacle, 1, sizeof obstacle));
    }
}

void begin_proof(Prover *prover, Optimiser *optimiser, Activation *activation, InstanceId instance, Arena *scratch) {
    const bool promises = summary_of(optimiser, instance)->promises;
    const NirBody *body = instances_get(optimiser->instances, instance)->body;
    const uint32_t size = body->statements.count;
    *prover = (Prover){
        .optimiser = optimiser,
        .program = optimiser->program,
        .arena = scratch,
        .reach = ARENA_ARRAY(scratch, Reach, size),
        .may_be_reversed = ARENA_ARRAY(scratch, bool, size),
        .fuel = (int64_t)size * FUEL_PER_STATEMENT + (promises ? PROMISED_FUEL : LEAST_FUEL),
        .end_of_risks = find_end_of_risks(optimiser, body),
        .max_weight = promises ? PROMISED_WEIGHT : 0,
        .max_depth = promises ? PROMISED_DEPTH : USUAL_DEPTH,
    };
    prover->max_distance = (uint64_t)prover->fuel * DISTANCE_PER_FUEL;
    state_init(&prover->state, scratch, promises ? EFFORT_THOROUGH : EFFORT_USUAL);
    VEC_PUSH(scratch, &prover->arrivals, (Arrival){0});
    begin_activation(prover, activation, instance);
    prover->activation = activation;
}

// False if it was given up. `proof` may be null.
static bool prove_function(Optimiser *optimiser, InstanceId id, Arena *scratch, Proof *proof) {
    Summary *summary = &optimiser->summaries[id.index];
    Prover prover;
    Activation activation;
    begin_proof(&prover, optimiser, &activation, id, scratch);
    const uint32_t size = activation.body->statements.count;
    prover.proof = proof;
    const bool is_run =
        proof || summary->promises || (prover.end_of_risks != 0 && !is_relay(optimiser, activation.body, NULL));
    if (is_run) {
        record_activation(&prover, &activation);
        take_any_arguments(&prover);
        assume_arguments(&prover);
        run_activation(&prover);
    }
    const bool is_complete = is_run && !has_given_up(&prover);
    if (!is_complete)
        accept_risks(&prover, is_run);
    else if (proof)
        record_end(&prover);
    summary->has_noted_calls = false;
    if (is_complete)
        keep_calls(&prover, summary);

    keep_obstacles(&prover, summary);
    if (summary->promises && summary->first_obstacle && prover.fuel < PROMISED_FUEL)
        optimiser->wasted_fuel += (uint64_t)(PROMISED_FUEL - prover.fuel);
    summary->is_relay = summary->first_obstacle && is_relay(optimiser, activation.body, summary->obstacles);
    summary->reach = arena_copy(optimiser->arena, prover.reach, size, sizeof(Reach));
    summary->is_analysed = true;
    return is_complete;
}

void find_obstacles(Optimiser *optimiser, InstanceId id, Arena *scratch) {
    if (!optimiser->proofs) {
        prove_function(optimiser, id, scratch, NULL);
        return;
    }
    Proof *proof = ARENA_NEW(optimiser->arena, Proof);
    optimiser->proofs[id.index] = prove_function(optimiser, id, optimiser->arena, proof) ? proof : NULL;
}
