// The loops that hold a suspension. A jump from the function's start into the middle of a loop would give that loop a
// second entry, and NIR is reducible. So a resumed function enters such a loop at its head, and chooses again there.
#include "nir/graph.h"
#include "tasks/machines.h"

typedef struct {
    const NirBody *body;
    Arena *arena;
    const BlockList *predecessors;
    ResumedLoops all;  // Every natural loop.
    BlockId *absorbed; // By BlockId: towards the head of the outermost loop found so far that holds it.
    bool *has_inner;   // By head.
} Finder;

static BlockId outermost(const Finder *finder, BlockId block) {
    BlockId top = block;
    while (PRESENT(finder->absorbed[top.index]))
        top = finder->absorbed[top.index];
    while (!SAME(block, top)) {
        const BlockId next = finder->absorbed[block.index];
        finder->absorbed[block.index] = top;
        block = next;
    }
    return top;
}

// Walks backwards from the back edges. Inner loops have been found, and each counts as its head alone.
static void find_loop(const Finder *finder, BlockId head) {
    VEC(BlockId) pending = {0};
    FOR_EACH (const BlockId, from, finder->predecessors[head.index])
        if (from->index >= head.index)
            VEC_PUSH(finder->arena, &pending, *from);
    if (pending.count != 0)
        finder->all.loop_of[head.index] = head;
    while (pending.count != 0) {
        const BlockId block = outermost(finder, VEC_POP(&pending));
        if (SAME(block, head))
            continue;
        const bool is_inner_head = PRESENT(finder->all.loop_of[block.index]);
        finder->absorbed[block.index] = head;
        finder->has_inner[head.index] |= is_inner_head;
        (is_inner_head ? finder->all.outer : finder->all.loop_of)[block.index] = head;
        FOR_EACH (const BlockId, from, finder->predecessors[block.index])
            VEC_PUSH(finder->arena, &pending, *from);
    }
}

// By head: whether a pass can go round without NIR_SUSPEND. That becomes a return, so any other loop, such as
// `while (!ready) { await suspend(); }`, is a loop no more. One with an inner loop is taken to go round.
static const bool *find_lasting_loops(const Finder *finder) {
    const NirBody *body = finder->body;
    bool *lasts = arena_copy(finder->arena, finder->has_inner, body->blocks.count, sizeof *lasts);
    bool *is_reached = ARENA_ARRAY(finder->arena, bool, body->blocks.count); // From its loop's head.
    for (BlockId block = NIR_ENTRY; block.index < body->blocks.count; block.index++) {
        const BlockId head = finder->all.loop_of[block.index];
        if ((!SAME(block, head) && !is_reached[block.index]) || nir_terminator(body, block)->kind == NIR_SUSPEND)
            continue;
        const NirEdgeList edges = nir_successors(body, block);
        FOR_EACH (const NirEdge, edge, edges) {
            lasts[head.index] |= SAME(edge->target, head);
            is_reached[edge->target.index] |= SAME(finder->all.loop_of[edge->target.index], head);
        }
    }
    return lasts;
}

static bool block_may_suspend(const Machines *machines, const NirBody *body, BlockId id) {
    const NirBlock *block = nir_block(body, id);
    for (uint32_t i = block->first; i < block->first + block->count; i++)
        if (is_suspension(machines, body, &body->statements.items[i]))
            return true;
    return false;
}

ResumedLoops find_resumed_loops(const Machines *machines, const NirBody *body, Arena *arena) {
    const uint32_t count = body->blocks.count;
    const Finder finder = {body,
                           arena,
                           nir_predecessors(body, arena),
                           {ARENA_ARRAY(arena, BlockId, count), ARENA_ARRAY(arena, BlockId, count)},
                           ARENA_ARRAY(arena, BlockId, count),
                           ARENA_ARRAY(arena, bool, count)};
    for (BlockId head = {count - 1}; PRESENT(head); head.index--)
        find_loop(&finder, head);
    const bool *lasts = find_lasting_loops(&finder);
    const ResumedLoops loops = finder.all;
    bool *is_resumed = ARENA_ARRAY(arena, bool, count); // By head.
    for (BlockId block = {count - 1}; PRESENT(block); block.index--) {
        const BlockId head = loops.loop_of[block.index];
        is_resumed[head.index] |= block_may_suspend(machines, body, block);
        if (SAME(block, head))
            is_resumed[loops.outer[head.index].index] |= is_resumed[head.index];
    }
    // A head comes before the blocks of its loop, so its own entry is final by then.
    for (BlockId block = NIR_ENTRY; block.index < count; block.index++) {
        const BlockId head = loops.loop_of[block.index];
        if (!SAME(block, head))
            loops.loop_of[block.index] = loops.loop_of[head.index];
        else if (!is_resumed[head.index] || !lasts[head.index])
            loops.loop_of[block.index] = loops.loop_of[loops.outer[head.index].index];
    }
    return loops;
}
