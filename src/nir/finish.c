// Putting a body into the shape that nir.h promises, in time linear in its size. Edges first skip the blocks that only
// jump. A depth-first walk then finds what is reachable and which edges close loops. Blocks are laid out in the order
// they were written, except that one waits until all its forward predecessors are placed, and a block whose only
// predecessor jumps to it is joined to that one.
#include "nir/nir.h"

typedef enum { UNSEEN, ON_PATH, WALKED } Visit;

typedef struct {
    BlockId resolved;  // Where an edge to it really leads.
    BlockId renamed;   // Its id in the result.
    uint32_t incoming; // Edges from reachable blocks.
    uint32_t awaited;  // Forward edges from blocks that are not placed yet.
    Visit visit;
    bool is_overdue, is_placed;
} Node;

typedef struct {
    NirBody *body;
    Node *nodes;
    BlockId *stack;
    uint32_t stack_count;
    // The result.
    NirStatement *statements;
    NirBlock *blocks;
    uint32_t statement_count, block_count;
} Finisher;

static inline NirEdge *edges_of(const NirBody *body, BlockId block, uint32_t *count) {
    const NirEdgeList edges = nir_successors(body, block);
    *count = edges.count;
    return edges.count ? body->edges.items + nir_terminator(body, block)->edges.first : NULL;
}

static bool only_jumps(const NirBody *body, BlockId block) {
    return nir_block(body, block)->count == 1 && nir_terminator(body, block)->kind == NIR_GOTO;
}

// A cycle of such blocks is an empty endless loop, and keeps the block where the search entered it.
static BlockId resolve(Finisher *finisher, BlockId start) {
    const NirBody *body = finisher->body;
    Node *nodes = finisher->nodes;
    BlockId end = start;
    uint32_t length = 0;
    for (; !PRESENT(nodes[end.index].resolved) && only_jumps(body, end); length++) {
        nodes[end.index].resolved = end;
        end = nir_successors(body, end).items[0].target;
    }
    if (PRESENT(nodes[end.index].resolved))
        end = nodes[end.index].resolved;
    for (BlockId at = start; length != 0; length--, at = nir_successors(body, at).items[0].target)
        nodes[at.index].resolved = end;
    return end;
}

static void walk(Finisher *finisher, Arena *scratch) {
    const NirBody *body = finisher->body;
    uint32_t *next_edge = ARENA_ARRAY(scratch, uint32_t, body->blocks.count);
    finisher->stack[finisher->stack_count++] = NIR_ENTRY;
    finisher->nodes[NIR_ENTRY.index].visit = ON_PATH;
    while (finisher->stack_count != 0) {
        const BlockId block = finisher->stack[finisher->stack_count - 1];
        uint32_t count = 0;
        NirEdge *edges = edges_of(body, block, &count);
        if (next_edge[block.index] >= count) {
            finisher->nodes[block.index].visit = WALKED;
            finisher->stack_count--;
            continue;
        }
        NirEdge *edge = &edges[next_edge[block.index]++];
        edge->target = resolve(finisher, edge->target);
        Node *target = &finisher->nodes[edge->target.index];
        target->incoming++;
        target->awaited += target->visit != ON_PATH;
        if (target->visit == UNSEEN) {
            INVARIANT(nir_block(body, edge->target)->count != 0);
            target->visit = ON_PATH;
            finisher->stack[finisher->stack_count++] = edge->target;
        }
    }
}

// Copies the block and those joined to it. Gives the last of them.
static BlockId copy_run(Finisher *finisher, BlockId block) {
    const NirBody *body = finisher->body;
    for (;;) {
        const NirBlock *source = nir_block(body, block);
        memcpy(finisher->statements + finisher->statement_count, body->statements.items + source->first,
               source->count * sizeof(NirStatement));
        finisher->statement_count += source->count;
        finisher->nodes[block.index].is_placed = true;
        const NirStatement *terminator = nir_terminator(body, block);
        if (terminator->kind != NIR_GOTO)
            return block;
        const BlockId next = body->edges.items[terminator->edges.first].target;
        if (finisher->nodes[next.index].incoming != 1)
            return block;
        finisher->statement_count--;
        block = next;
    }
}

static void place(Finisher *finisher, BlockId first) {
    finisher->stack[finisher->stack_count++] = first;
    while (finisher->stack_count != 0) {
        const BlockId block = finisher->stack[--finisher->stack_count];
        const uint32_t start = finisher->statement_count;
        finisher->nodes[block.index].renamed.index = finisher->block_count;
        const NirEdgeList edges = nir_successors(finisher->body, copy_run(finisher, block));
        finisher->blocks[finisher->block_count++] = (NirBlock){start, finisher->statement_count - start};
        for (uint32_t i = edges.count; i-- != 0;) {
            Node *target = &finisher->nodes[edges.items[i].target.index];
            if (!target->is_placed && --target->awaited == 0 && target->is_overdue)
                finisher->stack[finisher->stack_count++] = edges.items[i].target;
        }
    }
}

static void lay_out(Finisher *finisher, Arena *scratch) {
    const NirBody *body = finisher->body;
    BlockId *starting_at = ARENA_ARRAY(scratch, BlockId, body->statements.count);
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++)
        if (finisher->nodes[id.index].visit == WALKED)
            starting_at[nir_block(body, id)->first] = id;
    for (uint32_t i = 0; i < body->statements.count; i++) {
        Node *node = &finisher->nodes[starting_at[i].index];
        if (!PRESENT(starting_at[i]) || node->is_placed)
            continue;
        if (node->awaited == 0)
            place(finisher, starting_at[i]);
        else
            node->is_overdue = true;
    }
}

void nir_finish(NirBody *body, Arena *scratch) {
    Finisher finisher = {
        .body = body,
        .nodes = ARENA_ARRAY(scratch, Node, body->blocks.count),
        .stack = ARENA_ARRAY(scratch, BlockId, body->blocks.count),
        .statements = arena_grow(scratch, NULL, 0, body->statements.count, sizeof(NirStatement)),
        .blocks = ARENA_ARRAY(scratch, NirBlock, body->blocks.count),
        .block_count = 1,
    };
    walk(&finisher, scratch);
    lay_out(&finisher, scratch);
    memcpy(body->statements.items, finisher.statements, finisher.statement_count * sizeof(NirStatement));
    memcpy(body->blocks.items, finisher.blocks, finisher.block_count * sizeof(NirBlock));
    body->statements.count = finisher.statement_count;
    body->blocks.count = finisher.block_count;
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        uint32_t count = 0;
        NirEdge *edges = edges_of(body, id, &count);
        for (uint32_t i = 0; i < count; i++)
            edges[i].target = finisher.nodes[edges[i].target.index].renamed;
    }
}
