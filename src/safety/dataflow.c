// Solves a batch by sweeping over its blocks. They are in reverse postorder, so one sweep solves code without loops,
// and another is needed only while a new fact crosses a back edge.
#include "safety/dataflow.h"

#include "nir/graph.h"

typedef struct {
    BlockRange loops;    // The outermost run of overlapping loops that the block lies in, or just the block.
    uint32_t last_latch; // The last block with a back edge to it.
    bool is_latch;
    uint32_t visit; // The last search that queued it.
    Bits at_end;
} BlockFacts;

struct Graph {
    const BlockList *predecessors;
    BlockId *block_of; // By statement.
    BlockFacts *blocks;
    VEC(BlockId) queue;
    uint32_t search_count;
};

static void find_loops(const NirBody *body, BlockFacts *blocks) {
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const NirEdgeList edges = nir_successors(body, id);
        FOR_EACH (const NirEdge, edge, edges) {
            if (edge->target.index <= id.index) {
                blocks[edge->target.index].last_latch = id.index;
                blocks[id.index].is_latch = true;
            }
        }
    }
    for (uint32_t block = NIR_ENTRY.index; block < body->blocks.count;) {
        BlockRange run = {block, block};
        for (uint32_t i = run.first; i <= run.last; i++)
            if (blocks[i].last_latch > run.last)
                run.last = blocks[i].last_latch;
        for (; block <= run.last; block++)
            blocks[block].loops = run;
    }
}

static Graph *graph_of(Analysis *analysis) {
    if (analysis->graph)
        return analysis->graph;
    const NirBody *body = analysis->body;
    Graph *graph = analysis->graph = ARENA_NEW(analysis->arena, Graph);
    graph->predecessors = nir_predecessors(body, analysis->arena);
    graph->block_of = ARENA_ARRAY(analysis->arena, BlockId, body->statements.count);
    graph->blocks = ARENA_ARRAY(analysis->arena, BlockFacts, body->blocks.count);
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const NirBlock *block = nir_block(body, id);
        for (uint32_t i = 0; i < block->count; i++)
            graph->block_of[block->first + i] = id;
    }
    find_loops(body, graph->blocks);
    return graph;
}

BlockRange dataflow_range(Analysis *analysis, Events events) {
    if (events.count == 0)
        return (BlockRange){NIR_ENTRY.index, 0};
    const Graph *graph = graph_of(analysis);
    const BlockId first = graph->block_of[events.items[0].statement];
    const BlockId last = graph->block_of[VEC_LAST(&events).statement];
    return (BlockRange){graph->blocks[first.index].loops.first, graph->blocks[last.index].loops.last};
}

static Bits apply(Event *event, Bits state) {
    event->state = state;
    return (state & ~event->kill) | event->gen;
}

static bool sweep_forward(const Analysis *analysis, BlockRange range, Events events, Bits on_entry, Bits *at_start) {
    const Graph *graph = analysis->graph;
    bool is_unsettled = false;
    uint32_t next = 0;
    for (BlockId id = {range.first}; id.index <= range.last; id.index++) {
        Bits state = SAME(id, NIR_ENTRY) ? on_entry : 0;
        FOR_EACH (const BlockId, from, graph->predecessors[id.index])
            state |= from->index < range.first ? on_entry : graph->blocks[from->index].at_end;
        if (at_start)
            at_start[id.index] = state;
        const NirBlock *block = nir_block(analysis->body, id);
        for (; next < events.count && events.items[next].statement < block->first + block->count; next++)
            state = apply(&events.items[next], state);
        BlockFacts *facts = &graph->blocks[id.index];
        is_unsettled |= facts->is_latch && state != facts->at_end;
        facts->at_end = state;
    }
    return is_unsettled;
}

void dataflow_forward(Analysis *analysis, Events events, Bits on_entry, Bits *at_start) {
    const BlockRange range = dataflow_range(analysis, events);
    for (uint32_t block = range.first; block <= range.last; block++)
        analysis->graph->blocks[block].at_end = 0;
    while (sweep_forward(analysis, range, events, on_entry, at_start))
        continue;
}

static bool sweep_backward(const Analysis *analysis, BlockRange range, Events events, Bits *at_start) {
    bool is_unsettled = false;
    uint32_t left = events.count;
    for (BlockId id = {range.last}; id.index >= range.first; id.index--) {
        Bits state = 0;
        const NirEdgeList edges = nir_successors(analysis->body, id);
        FOR_EACH (const NirEdge, edge, edges)
            state |= edge->target.index <= range.last ? at_start[edge->target.index] : 0;
        for (; left != 0 && events.items[left - 1].statement >= nir_block(analysis->body, id)->first; left--)
            state = apply(&events.items[left - 1], state);
        is_unsettled |= analysis->graph->blocks[id.index].last_latch != 0 && state != at_start[id.index];
        at_start[id.index] = state;
    }
    return is_unsettled;
}

void dataflow_backward(Analysis *analysis, Events events, Bits *at_start) {
    const BlockRange range = dataflow_range(analysis, events);
    for (uint32_t block = range.first; block <= range.last; block++)
        at_start[block] = 0;
    while (sweep_backward(analysis, range, events, at_start))
        continue;
}

// Searches go breadth first. The block they start in is first seen only in part, so a loop may queue it again.

static Graph *begin_search(Analysis *analysis, uint32_t statement) {
    Graph *graph = graph_of(analysis);
    graph->search_count++;
    graph->queue.count = 0;
    VEC_PUSH(analysis->arena, &graph->queue, graph->block_of[statement]);
    return graph;
}

static void enqueue(Analysis *analysis, BlockId block) {
    Graph *graph = analysis->graph;
    if (graph->blocks[block.index].visit != graph->search_count) {
        graph->blocks[block.index].visit = graph->search_count;
        VEC_PUSH(analysis->arena, &graph->queue, block);
    }
}

AccessId search_forward(Analysis *analysis, uint32_t statement, SearchTest *test, const void *context) {
    const Graph *graph = begin_search(analysis, statement);
    for (uint32_t i = 0; i < graph->queue.count; i++) {
        const NirBlock *block = nir_block(analysis->body, graph->queue.items[i]);
        const AccessId end = analysis->first_access[block->first + block->count];
        SearchStep step = SEARCH_ON;
        for (AccessId at = analysis->first_access[i == 0 ? statement : block->first];
             step == SEARCH_ON && at.index < end.index; at.index++) {
            step = test(analysis, access_at(analysis, at), context);
            if (step == SEARCH_FOUND)
                return at;
        }
        const NirEdgeList edges = nir_successors(analysis->body, graph->queue.items[i]);
        for (uint32_t j = 0; step == SEARCH_ON && j < edges.count; j++)
            enqueue(analysis, edges.items[j].target);
    }
    return (AccessId){0};
}

AccessId search_backward(Analysis *analysis, AccessId access, SearchTest *test, const void *context) {
    const Graph *graph = begin_search(analysis, access_at(analysis, access)->statement);
    for (uint32_t i = 0; i < graph->queue.count; i++) {
        const NirBlock *block = nir_block(analysis->body, graph->queue.items[i]);
        AccessId at = i == 0 ? access : analysis->first_access[block->first + block->count];
        SearchStep step = SEARCH_ON;
        while (step == SEARCH_ON && at.index-- > analysis->first_access[block->first].index)
            step = test(analysis, access_at(analysis, at), context);
        if (step == SEARCH_FOUND)
            return at;
        const BlockList from = graph->predecessors[graph->queue.items[i].index];
        for (uint32_t j = 0; step == SEARCH_ON && j < from.count; j++)
            enqueue(analysis, from.items[j]);
    }
    return (AccessId){0};
}
