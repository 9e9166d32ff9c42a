// A body as the ownership passes see it: one list of the accesses that its statements make to places, in order.
#ifndef SAFETY_ANALYSIS_H
#define SAFETY_ANALYSIS_H

#include "diagnostics/diagnostics.h"
#include "nir/nir.h"
#include "safety/loans.h"
#include "safety/safety.h"

DEFINE_ID(AccessId);

typedef enum {
    IS_EXCLUSIVE = 1 << 0,  // It conflicts with shared loans too.
    IS_CHANGE = 1 << 1,     // It leaves the place with another value, or with none.
    IS_DISCARD = 1 << 2,    // What the place held is given up, and not used.
    IS_CLEAN_UP = 1 << 3,   // The compiler added it, and the place may be uninitialised.
    IS_OF_SCOPE = 1 << 4,   // It comes where a scope begins or ends.
    IS_OF_STORAGE = 1 << 5, // It touches no value.
} AccessProperty;

// Name, properties.
#define ACCESS_KINDS(X)                                                                                      \
    X(READ, 0)                                                                                               \
    X(MEASURE, 0) /* Reads a view for its length, and nothing that it refers to. */                          \
    X(GUARD, 0)   /* Starts a guard's loan, which needs the place initialised but conflicts with nothing. */ \
    X(BORROW, 0)                                                                                             \
    X(BORROW_MUT, IS_EXCLUSIVE)                                                                              \
    X(MOVE, IS_EXCLUSIVE | IS_CHANGE)                                                                        \
    X(WRITE, IS_EXCLUSIVE | IS_CHANGE | IS_DISCARD)                                                          \
    X(OVERWRITE, IS_EXCLUSIVE | IS_CHANGE | IS_DISCARD | IS_CLEAN_UP) /* The DROP before an assignment. */   \
    X(DROP, IS_EXCLUSIVE | IS_CHANGE | IS_DISCARD | IS_CLEAN_UP | IS_OF_SCOPE)                               \
    X(BEGIN, IS_EXCLUSIVE | IS_CHANGE | IS_DISCARD | IS_CLEAN_UP | IS_OF_SCOPE | IS_OF_STORAGE)              \
    X(END, IS_EXCLUSIVE | IS_CHANGE | IS_DISCARD | IS_CLEAN_UP | IS_OF_SCOPE | IS_OF_STORAGE)

typedef enum {
#define X(name, properties) ACCESS_##name,
    ACCESS_KINDS(X)
#undef X
} AccessKind;

typedef struct {
    AccessKind kind;
    uint32_t statement;
    PlaceId place;
    LocalId root;
    AccessId next; // The next access to the same local.
    Span span;
} Access;

static inline bool access_has(const Access *access, AccessProperty property) {
    static const unsigned char PROPERTIES[] = {
#define X(name, properties) (properties),
        ACCESS_KINDS(X)
#undef X
    };
    return PROPERTIES[access->kind] & property;
}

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

// Claims a span for an error, and gives false if it has one already. A deferred statement is lowered once for each
// exit, and its fault should be reported only once.
bool claim_span(Analysis *analysis, Span span);

// For messages: `'p.items[i]'`, or words for a place that has no name.
const char *describe_place(const Analysis *analysis, PlaceId place);

// The checks that safety_check runs.
void check_c_state(Analysis *analysis);
void check_moves(Analysis *analysis);
void check_borrows(Analysis *analysis, const LoanGraph *graph); // The graph is the body's, solved.

#endif
