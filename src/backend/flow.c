// Simplifies the control-flow graph for the structurer (structure.c), in three steps. A statement that steps a counter
// at the end of a loop is set aside for the `for` header. Edges are redirected past the blocks that produce no C. And a
// branch is merged with a following one that shares a target with it, which recovers `&&` and `||`. The graph stays
// reducible and in reverse postorder.
#include "backend/function.h"

enum { CONDITION_MAX_TESTS = 12 };

uint32_t last_written(const Emitter *emitter, BlockId block, uint32_t end) {
    for (uint32_t i = end; i-- != nir_block(emitter->body, block)->first;)
        if (emitter->statements[i].fate == FATE_WRITTEN)
            return i;
    return NO_STATEMENT;
}

// The local that `statement` moves by a constant, if the loop changes it nowhere else. It cannot wrap, so the loop
// ends.
static LocalId counter_of(const Emitter *emitter, BlockId header, uint32_t index) {
    const NirStatement *step = statement_at(emitter, index);
    if (step->kind != NIR_BINARY || (step->op != OP_ADD && step->op != OP_SUB) || !emitter->statements[index].stores)
        return (LocalId){0};
    const NirOperand *left = nir_operand(emitter->body, step, 0);
    const NirPlace *place = place_at(emitter, step->destination);
    const LocalFacts *local = &emitter->locals[place->root.index];
    uint64_t amount;
    const bool counts = place->kind == PLACE_LOCAL && !local->is_borrowed && nir_operand_is_place(left) &&
                        SAME(resolve_place(emitter, left->place), step->destination) &&
                        operand_constant(emitter, left + 1, &amount) && amount != 0;
    const bool is_alone = local->write_count == 2 && local->first_write < nir_block(emitter->body, header)->first;
    return counts && is_alone ? place->root : (LocalId){0};
}

static bool block_reads(const Emitter *emitter, BlockId block, LocalId local) {
    for (uint32_t i = nir_block(emitter->body, block)->first; i <= terminator_index(emitter, block); i++) {
        const StatementFacts *facts = &emitter->statements[i];
        for (uint32_t j = 0; facts->fate != FATE_DROPPED && j < facts->reads.count; j++)
            if (SAME(emitter->reads.items[facts->reads.first + j].local, local))
                return true;
    }
    return false;
}

// Gives the statement that the block's own code now ends before.
static uint32_t set_step_aside(Emitter *emitter, BlockId latch, const uint32_t *back_edges) {
    const BlockList targets = emitter->nodes[latch.index].targets;
    const uint32_t end = terminator_index(emitter, latch);
    if (targets.count != 1 || targets.items[0].index > latch.index || back_edges[targets.items[0].index] != 1)
        return end;
    const BlockId header = targets.items[0];
    const uint32_t step = last_written(emitter, latch, end);
    const LocalId counter = step == NO_STATEMENT ? (LocalId){0} : counter_of(emitter, header, step);
    if (!PRESENT(counter) || !block_reads(emitter, header, counter))
        return end;
    emitter->nodes[header.index].step = step;
    emitter->statements[step].fate = FATE_STEP;
    return step;
}

static void find_loops(Emitter *emitter) {
    const uint32_t count = emitter->body->blocks.count;
    uint32_t *back_edges = ARENA_ARRAY(emitter->arena, uint32_t, count);
    for (uint32_t i = NIR_ENTRY.index; i < count; i++) {
        emitter->nodes[i].step = NO_STATEMENT;
        FOR_EACH (const BlockId, target, emitter->nodes[i].targets)
            if (target->index <= i)
                back_edges[target->index]++;
    }
    for (BlockId block = NIR_ENTRY; block.index < count; block.index++) {
        Node *node = &emitter->nodes[block.index];
        node->is_loop = back_edges[block.index] != 0;
        node->is_empty = last_written(emitter, block, set_step_aside(emitter, block, back_edges)) == NO_STATEMENT;
    }
}

static bool only_jumps(const Node *node) {
    return node->is_empty && node->targets.count == 1 && !node->is_loop;
}

// Later blocks have been done, and an earlier target is a loop, which is never skipped.
static void skip_empty_blocks(Emitter *emitter) {
    for (uint32_t i = emitter->body->blocks.count - 1; i != 0; i--) {
        FOR_EACH (BlockId, target, emitter->nodes[i].targets) {
            Node *next = &emitter->nodes[target->index];
            if (only_jumps(next)) {
                next->is_reachable = false;
                *target = next->targets.items[0];
            }
        }
    }
}

static const Condition *new_condition(Emitter *emitter, Condition condition) {
    return arena_copy(emitter->arena, &condition, 1, sizeof condition);
}

// Tries to absorb the branch that is the node's target on `side`.
static bool absorb(Emitter *emitter, Node *node, uint32_t side, uint32_t *incoming) {
    const BlockId shared = node->targets.items[1 - side];
    Node *next = &emitter->nodes[node->targets.items[side].index];
    if (!next->condition || !next->is_empty || next->is_loop || incoming[node->targets.items[side].index] != 1 ||
        node->condition->test_count + next->condition->test_count > CONDITION_MAX_TESTS)
        return false;
    const bool shares_first = SAME(next->targets.items[0], shared);
    if (!shares_first && !SAME(next->targets.items[1], shared))
        return false;
    // The result has the targets of `next`: a shared first target is reached if either test leads there.
    node->condition =
        new_condition(emitter, (Condition){
                                   .kind = shares_first ? CONDITION_OR : CONDITION_AND,
                                   .test_count = node->condition->test_count + next->condition->test_count,
                                   .left = node->condition,
                                   .right = next->condition,
                                   .negates_left = shares_first == (side == 0),
                               });
    node->targets = next->targets;
    next->is_reachable = false;
    incoming[shared.index]--;
    return true;
}

static void join_conditions(Emitter *emitter) {
    const uint32_t count = emitter->body->blocks.count;
    uint32_t *incoming = ARENA_ARRAY(emitter->arena, uint32_t, count + 1);
    for (uint32_t i = NIR_ENTRY.index; i < count; i++)
        FOR_EACH (const BlockId, target, emitter->nodes[i].targets)
            incoming[target->index] += emitter->nodes[i].is_reachable;
    for (BlockId block = {count - 1}; PRESENT(block); block.index--) {
        Node *node = &emitter->nodes[block.index];
        if (node->targets.count != 2)
            continue;
        node->condition =
            new_condition(emitter, (Condition){.test = terminator_index(emitter, block), .test_count = 1});
        while (absorb(emitter, node, 0, incoming) || absorb(emitter, node, 1, incoming))
            continue;
    }
}

void simplify_flow(Emitter *emitter) {
    find_loops(emitter);
    skip_empty_blocks(emitter);
    join_conditions(emitter);
}
