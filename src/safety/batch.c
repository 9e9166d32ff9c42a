// A depth-first search finds the part of the graph that a batch of loans can reach. Sweeps in reverse postorder then
// propagate all of its loans together, and are repeated only while a new loan travels round a cycle.
#include "safety/batch.h"

typedef struct Descent {
    NodeId node;
    EdgeId next_edge;
} Descent;

enum { UNRANKED = 1 }; // Any rank will do to mark a node that is still on the stack.

static void walk_from(const LoanGraph *graph, LoanBatch *batch, NodeId start) {
    uint32_t depth = 0;
    for (NodeId found = start;;) {
        if (PRESENT(found) && batch->rank[found.index] == 0) {
            batch->rank[found.index] = UNRANKED;
            batch->stack[depth++] = (Descent){found, graph->nodes.items[found.index].first_edge};
        }
        if (depth == 0)
            return;
        Descent *top = &batch->stack[depth - 1];
        const Edge *edge = &graph->edges.items[top->next_edge.index];
        if (!PRESENT(top->next_edge)) {
            VEC_PUSH(graph->arena, &batch->reached, top->node);
            batch->rank[top->node.index] = batch->reached.count;
            depth--;
        }
        top->next_edge = edge->next;
        found = edge->to;
    }
}

// True if another sweep is needed.
static bool sweep(const LoanGraph *graph, LoanBatch *batch) {
    bool is_unsettled = false;
    for (uint32_t rank = batch->reached.count; rank != 0; rank--) {
        const NodeId node = batch->reached.items[rank - 1];
        for (EdgeId id = graph->nodes.items[node.index].first_edge; batch->held[node.index] && PRESENT(id);) {
            const Edge *edge = &graph->edges.items[id.index];
            const uint32_t to = edge->to.index;
            is_unsettled |= (batch->held[node.index] & ~batch->held[to]) && batch->rank[to] >= rank;
            batch->held[to] |= batch->held[node.index];
            id = edge->next;
        }
    }
    return is_unsettled;
}

void batch_spread(const LoanGraph *graph, LoanBatch *batch, uint32_t first) {
    if (!batch->held) {
        batch->held = ARENA_ARRAY(graph->arena, Bits, graph->nodes.count);
        batch->rank = ARENA_ARRAY(graph->arena, uint32_t, graph->nodes.count);
        batch->stack = ARENA_ARRAY(graph->arena, Descent, graph->nodes.count);
    }
    FOR_EACH (const NodeId, node, batch->reached) {
        batch->held[node->index] = 0;
        batch->rank[node->index] = 0;
    }
    batch->reached.count = 0;
    batch->stand_ins = 0;
    batch->loans = graph->loans.items + first;
    batch->count = graph->loans.count - first < WORD_BITS ? graph->loans.count - first : WORD_BITS;
    for (uint32_t i = 0; i < batch->count; i++) {
        const Loan *loan = &batch->loans[i];
        walk_from(graph, batch, loan->node);
        batch->held[loan->node.index] |= bit_of(i);
        batch->stand_ins |= loan_is_stand_in(loan) ? bit_of(i) : 0;
    }
    while (sweep(graph, batch))
        continue;
}
