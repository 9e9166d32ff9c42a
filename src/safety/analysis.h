// A body as the ownership passes see it: one list of the accesses that its statements make to places, in order.
#ifndef SAFETY_ANALYSIS_H
#define SAFETY_ANALYSIS_H

#include "diagnostics/diagnostics.h"
#include "nir/nir.h"
#include "safety/loans.h"
#include "safety/safety.h"

DEFINE_ID(AccessId);

typedef enum {
    ACCESS_READ,
    ACCESS_MEASURE, // Reads a view for its length, and nothing that it refers to.
    ACCESS_GUARD,   // Starts a guard's loan, which needs the place initialised but conflicts with nothing.
    ACCESS_BORROW,
    ACCESS_BORROW_MUT,
    ACCESS_MOVE,
    ACCESS_WRITE,
    ACCESS_OVERWRITE, // The DROP before an assignment.
    ACCESS_DROP,
    ACCESS_BEGIN,
    ACCESS_END,
} AccessKind;

typedef struct {
    AccessKind kind;
    uint32_t statement;
    PlaceId place;
    LocalId root;
    AccessId next; // The next access to the same local.
    Span span;
} Access;

typedef struct {
    AccessId first, last;
    unsigned kinds; // A bit for each AccessKind that occurs.
} LocalAccesses;

typedef struct Graph Graph; // dataflow.c's.

typedef struct {
    Program *program;
    const NirBody *body;
    Arena *arena;
    VEC(Access) accesses;   // By AccessId.
    AccessId *first_access; // By statement, and one past the last.
    LocalAccesses *locals;  // By LocalId.
    Graph *graph;           // Made when first needed.

    Diagnostics *diagnostics;
    Map blamed; // The spans that have an error.
} Analysis;

void analysis_init(Analysis *analysis, Program *program, const NirBody *body, Arena *arena);

static inline const Access *access_at(const Analysis *analysis, AccessId id) {
    return &analysis->accesses.items[id.index];
}

static inline bool local_has_access(const Analysis *analysis, LocalId local, AccessKind kind) {
    return (analysis->locals[local.index].kinds >> kind & 1) != 0;
}

// Whether `base` is `place` or one of its bases.
bool place_starts_with(const NirBody *body, PlaceId place, PlaceId base);

// Whether the type is a struct with a `drop` block.
bool has_drop_block(const Program *program, TypeId type);

// True the first time for a span. A deferred statement is lowered once for each exit, but is one fault.
bool claim_span(Analysis *analysis, Span span);

// For messages: `'p.items[i]'`, or words for a place that has no name.
const char *describe_place(const Analysis *analysis, PlaceId place);

// The checks that safety_check runs.
void check_c_state(Analysis *analysis);
void check_moves(Analysis *analysis);
void check_borrows(Analysis *analysis, const LoanGraph *graph); // The graph is the body's, solved.

#endif
