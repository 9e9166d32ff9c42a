// A gen/kill dataflow solver for "may" problems, in which a fact holds if it holds on some path. Moves, drops, liveness
// and loans all use it.
//
// The usual solver keeps a bit set of all facts for every block, which is quadratic in a large function. This one takes
// the facts in *batches* of 64, so a set is one word. The client lists a batch's *events*, which are the accesses that
// generate, kill or ask about its facts, and the solver visits only the blocks from the first event to the last,
// widened to whole loops. A batch thus costs its own events and one word for each of those blocks. For example, with
// bit 0 meaning "`x` may be missing":
//
//     x = make()            kill = 1
//     if c: take(move x)    gen = 1
//     print(x)              asked = 1, and the solver sets state = 1
#ifndef SAFETY_DATAFLOW_H
#define SAFETY_DATAFLOW_H

#include "safety/analysis.h"
#include "support/bitset.h"

// What one access does to the facts of a batch: `kill` applies first.
typedef struct {
    AccessId access;
    uint32_t statement;
    Bits gen, kill;
    Bits asked; // The client's own: the facts it wants to know here.
    Bits state; // The answer: what holds as the analysis arrives, so after the access if it runs backward.
} Event;

typedef VEC(Event) Events; // In the order of their accesses.

typedef struct {
    uint32_t first, last;
} BlockRange;

// The blocks that a solution covers: from the first event to the last, and the loops around those.
BlockRange dataflow_range(Analysis *analysis, Events events);

// Each fills in Event.state, and `at_start` by block with what holds before its first statement.
// `at_start` may be null for a forward analysis.
void dataflow_forward(Analysis *analysis, Events events, Bits on_entry, Bits *at_start);
void dataflow_backward(Analysis *analysis, Events events, Bits *at_start);

// Searching along paths, to explain an error.

typedef enum { SEARCH_ON, SEARCH_BLOCKED, SEARCH_FOUND } SearchStep;
typedef SearchStep SearchTest(const Analysis *analysis, const Access *access, const void *context);

// The nearest access that `test` finds, starting at a statement or just before an access. None if there is none.
AccessId search_forward(Analysis *analysis, uint32_t statement, SearchTest *test, const void *context);
AccessId search_backward(Analysis *analysis, AccessId access, SearchTest *test, const void *context);

#endif
