// Loop versioning. A small innermost loop whose checks could not be proved gets a second copy, which runs when a test
// before the loop shows that those checks will pass:
//
//     for (i in 0..n) {              if (at + n <= s.length) {
//         x ^= s[at + i];                for (i in 0..n) { x ^= s[at + i]; }    // The copy, which needs no check.
//     }                              } else {
//                                        for (i in 0..n) { x ^= s[at + i]; }    // The original, which may panic.
//                                    }
//
// The test is only a guess (prover/preconditions.c), and nothing trusts it. The copy starts with all the checks of the
// original; the prover then runs again, and removes those that the test makes unnecessary. So a wrong guess costs only
// code size. Under -Os the original runs whatever the test says, so the prover learns nothing there from its failure.
//
// A straight-line block with many bounds checks is treated as a loop of one iteration, so one test replaces them.
#include "nir/writer.h"
#include "optimise/passes.h"
#include "optimise/precondition.h"

enum {
    MAX_LOOP_WEIGHT = 160,   // With its callees. In a heavier loop the checks are too small a part to matter.
    MAX_LOOPS = 32,          // In one function.
    LEAST_CHECKS_MERGED = 4, // In straight code, for each claim that is tested in their place.
};

typedef struct {
    const Program *program;
    const InnerLoops *loops;
    NirBody *body;
    const NirStatement *old;
    const NirBlock *old_blocks;
    LocalId *local_copies; // By LocalId.
    BlockId *block_copies; // By BlockId.
} Versioner;

typedef struct {
    const Precondition *precondition; // Null for a loop that gets no copy.
    NirWriter writer;                 // At the start of the test.
    BlockId original;                 // The head of the loop as it was written.
} Version;

// The copy. It has its own locals, so that each temporary is still written once.

static LocalId copy_local(const Versioner *versioner, const InnerLoop *loop, LocalId id) {
    if (!loop_owns_local(versioner->loops, loop, id))
        return id;
    const NirLocal local = *nir_local(versioner->body, id);
    if (!PRESENT(versioner->local_copies[id.index]))
        versioner->local_copies[id.index] =
            nir_add_local(versioner->body, local.kind, local.type, local.name, local.span);
    return versioner->local_copies[id.index];
}

static PlaceId copy_place(const Versioner *versioner, const InnerLoop *loop, PlaceId id) {
    if (!PRESENT(id))
        return id;
    const NirPlace place = *nir_place(versioner->body, id);
    if (place.kind == PLACE_LOCAL) {
        const LocalId root = copy_local(versioner, loop, place.root);
        return nir_local(versioner->body, root)->place;
    }
    const uint32_t index =
        place.kind == PLACE_INDEX ? copy_local(versioner, loop, (LocalId){place.index}).index : place.index;
    return nir_project(versioner->body, copy_place(versioner, loop, place.base), place.kind, index, place.type);
}

static NirStatement copy_statement(const Versioner *versioner, const InnerLoop *loop, const NirStatement *original) {
    NirBody *body = versioner->body;
    NirStatement copy = *original;
    copy.destination = copy_place(versioner, loop, copy.destination);
    copy.source = copy_place(versioner, loop, copy.source);
    copy.operands.first = body->operands.count;
    for (uint32_t i = 0; i < copy.operands.count; i++) {
        NirOperand operand = *nir_operand(body, original, i);
        if (nir_operand_is_place(&operand))
            operand.place = copy_place(versioner, loop, operand.place);
        nir_add_operands(body, &operand, 1);
    }
    if (!nir_has_edges(copy.kind))
        return copy;
    copy.edges.first = body->edges.count;
    for (uint32_t i = 0; i < copy.edges.count; i++) {
        NirEdge edge = body->edges.items[original->edges.first + i];
        if (edge.target.index < versioner->loops->block_count && loop_has_block(versioner->loops, loop, edge.target))
            edge.target = versioner->block_copies[edge.target.index];
        nir_add_edges(body, &edge, 1);
    }
    return copy;
}

static void write_version(const Versioner *versioner, const InnerLoop *loop, Version *version) {
    NirBody *body = versioner->body;
    FOR_EACH (const BlockId, id, loop->blocks)
        versioner->block_copies[id->index] = nir_add_block(body);
    write_precondition(versioner->program, version->precondition, version->writer,
                       versioner->block_copies[loop->blocks.items[0].index], version->original);
    FOR_EACH (const BlockId, id, loop->blocks) {
        const NirBlock block = versioner->old_blocks[id->index];
        nir_begin_block(body, versioner->block_copies[id->index]);
        for (uint32_t i = block.first; i < block.first + block.count; i++) {
            const NirStatement copy = copy_statement(versioner, loop, &versioner->old[i]);
            nir_append(body, versioner->block_copies[id->index], &copy);
        }
    }
}

// No edge leads back to a straight block, so the test can take its id, as it must the entry's.
static void enter_through(const InnerLoops *loops, const InnerLoop *loop, Version *version) {
    const BlockId head = loop->blocks.items[0], added = nir_add_block(loops->body);
    const BlockId test = version->writer.block = loop->is_straight ? head : added;
    version->original = loop->is_straight ? added : head;
    FOR_EACH (const BlockId, from, loops->predecessors[head.index]) {
        const NirRange edges = nir_terminator(loops->body, *from)->edges;
        for (uint32_t i = edges.first; from->index < head.index && i < edges.first + edges.count; i++)
            if (SAME(loops->body->edges.items[i].target, head))
                loops->body->edges.items[i].target = test;
    }
}

// `versions` is by loop. Each copy is written just before its original, which is where the layout will leave it.
static void rewrite(const Program *program, const InnerLoops *loops, Version *versions) {
    NirBody *body = loops->body;
    Arena *arena = loops->arena;
    const Versioner versioner = {
        program,
        loops,
        body,
        arena_copy(arena, body->statements.items, body->statements.count, sizeof(NirStatement)),
        arena_copy(arena, body->blocks.items, body->blocks.count, sizeof(NirBlock)),
        ARENA_ARRAY(arena, LocalId, body->locals.count),
        ARENA_ARRAY(arena, BlockId, body->blocks.count)};
    for (uint32_t i = 0; i < loops->list.count; i++)
        if (versions[i].precondition)
            enter_through(loops, &loops->list.items[i], &versions[i]);
    body->statements.count = 0;
    for (BlockId id = NIR_ENTRY; id.index < loops->block_count; id.index++) {
        const uint32_t number = loops->loop_of[id.index];
        BlockId original = id;
        if (number != 0 && versions[number - 1].precondition &&
            SAME(loops->list.items[number - 1].blocks.items[0], id)) {
            write_version(&versioner, &loops->list.items[number - 1], &versions[number - 1]);
            original = versions[number - 1].original;
        }
        const NirBlock block = versioner.old_blocks[id.index];
        nir_begin_block(body, original);
        for (uint32_t i = block.first; i < block.first + block.count; i++)
            nir_append(body, original, &versioner.old[i]);
    }
    nir_finish(body, arena);
}

// Choosing.

// Beside a call of unknown code, a wait or a callee's own loop, the checks cost too little.
static bool is_worth_a_guess(const Optimiser *optimiser, const Summary *summary, const NirBody *body,
                             const InnerLoop *loop) {
    uint64_t weight = loop->statement_count;
    bool has_obstacle = false;
    FOR_EACH (const BlockId, id, loop->blocks) {
        for (uint32_t i = nir_block(body, *id)->first; i < nir_block(body, *id)->first + nir_block(body, *id)->count;
             i++) {
            const NirStatement *statement = &body->statements.items[i];
            const Function *bodiless =
                statement->kind == NIR_CALL ? bodiless_callee(optimiser, statement->instance) : NULL;
            const Summary *callee = statement->kind == NIR_CALL ? summary_of(optimiser, statement->instance) : NULL;
            if (statement->kind == NIR_CALL_INDIRECT || (bodiless && bodiless->kind == FUNCTION_EXTERN) ||
                is_await(optimiser, statement) || (callee && callee->has_loops))
                return false;
            weight += callee ? callee->weight : 0;
            has_obstacle |= summary->obstacles[i] && (loop->is_straight || summary->obstacles[i]->may_yield_to_test);
        }
    }
    return has_obstacle && weight <= MAX_LOOP_WEIGHT;
}

static bool is_worth_testing(const Precondition *precondition, const InnerLoop *loop, Target target) {
    if (loop->is_straight && precondition->checks_served < LEAST_CHECKS_MERGED * precondition->claims.count)
        return false;
    return precondition_can_be_tested(precondition, target);
}

// By BlockId: whether it has many bounds checks left. Null if none has.
static const bool *find_crowded_blocks(const Summary *summary, const NirBody *body, Arena *arena) {
    bool *is_crowded = NULL;
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        uint32_t count = 0;
        for (uint32_t i = nir_block(body, id)->first; i < nir_block(body, id)->first + nir_block(body, id)->count; i++)
            count += summary->obstacles[i] && innermost_obstacle(summary->obstacles[i])->kind == PANIC_INDEX;
        if (count < LEAST_CHECKS_MERGED)
            continue;
        is_crowded = is_crowded ? is_crowded : ARENA_ARRAY(arena, bool, body->blocks.count);
        is_crowded[id.index] = true;
    }
    return is_crowded;
}

void version_loops(Optimiser *optimiser, InstanceId id, Arena *scratch) {
    const Summary *summary = summary_of(optimiser, id);
    if (!summary->first_obstacle || !summary->may_gain_from_test)
        return;
    NirBody *body = instances_get(optimiser->instances, id)->body;
    const bool *is_crowded = find_crowded_blocks(summary, body, scratch);
    if (!summary->loop_ends && !is_crowded)
        return;
    const InnerLoops loops = find_inner_loops(body, summary->loop_ends, is_crowded, scratch);
    Version *versions = ARENA_ARRAY(scratch, Version, loops.list.count);
    bool has_versions = false;
    for (uint32_t i = 0, guesses = 0; i < loops.list.count && guesses < MAX_LOOPS; i++) {
        const InnerLoop *loop = &loops.list.items[i];
        if (!is_worth_a_guess(optimiser, summary, body, loop))
            continue;
        guesses++;
        const Precondition precondition = guess_precondition(optimiser, id, &loops, loop);
        if (!is_worth_testing(&precondition, loop, optimiser->program->target))
            continue;
        versions[i].precondition = arena_copy(scratch, &precondition, 1, sizeof precondition);
        versions[i].writer = (NirWriter){.body = body, .span = loop_span(&loops, loop)};
        add_remark(optimiser, id, loop_span(&loops, loop),
                   loop->is_straight ? "one test stands for the neighbouring checks"
                                     : "one test before the loop chooses a copy with fewer checks");
        has_versions = true;
    }
    if (!has_versions)
        return;
    optimiser->summaries[id.index].unversioned = nir_copy(body, optimiser->arena);
    rewrite(optimiser->program, &loops, versions);
    summarise_changed_body(optimiser, id);
    find_obstacles(optimiser, id, scratch);
}
