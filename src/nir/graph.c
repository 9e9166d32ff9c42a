// Predecessors and dominators. The graph is reducible and numbered in reverse postorder, so one pass over the forward
// edges finds the dominators.
#include "nir/graph.h"

const BlockList *nir_predecessors(const NirBody *body, Arena *arena) {
    BlockList *lists = ARENA_ARRAY(arena, BlockList, body->blocks.count);
    uint32_t total = 0;
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const NirEdgeList edges = nir_successors(body, id);
        FOR_EACH (const NirEdge, edge, edges)
            lists[edge->target.index].count++;
        total += edges.count;
    }
    BlockId *room = ARENA_ARRAY(arena, BlockId, total);
    for (uint32_t i = 0; i < body->blocks.count; i++) {
        const uint32_t count = lists[i].count;
        lists[i] = (BlockList){room, 0};
        room += count;
    }
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const NirEdgeList edges = nir_successors(body, id);
        FOR_EACH (const NirEdge, edge, edges) {
            BlockList *list = &lists[edge->target.index];
            list->items[list->count++] = id;
        }
    }
    return lists;
}

static BlockId common_dominator(const BlockId *dominators, BlockId a, BlockId b) {
    while (!SAME(a, b)) {
        if (a.index > b.index)
            a = dominators[a.index];
        else
            b = dominators[b.index];
    }
    return a;
}

// Going from the last predecessor to the first, the answer only climbs, so a chain of n exits to one block costs n.
const BlockId *nir_dominators(const NirBody *body, const BlockList *predecessors, Arena *arena) {
    BlockId *dominators = ARENA_ARRAY(arena, BlockId, body->blocks.count);
    for (uint32_t block = NIR_ENTRY.index + 1; block < body->blocks.count; block++) {
        BlockId found = {0};
        for (uint32_t i = predecessors[block].count; i-- != 0;) {
            const BlockId from = predecessors[block].items[i];
            if (from.index < block)
                found = PRESENT(found) ? common_dominator(dominators, found, from) : from;
        }
        dominators[block] = found;
    }
    return dominators;
}
