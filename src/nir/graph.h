// The shape of a finished body's control-flow graph.
#ifndef NIR_GRAPH_H
#define NIR_GRAPH_H

#include "nir/nir.h"

typedef LIST(BlockId) BlockList;

// By BlockId: the blocks with an edge to it, in increasing order, once for each edge.
const BlockList *nir_predecessors(const NirBody *body, Arena *arena);

// By BlockId: its immediate dominator; none for the entry.
const BlockId *nir_dominators(const NirBody *body, const BlockList *predecessors, Arena *arena);

#endif
