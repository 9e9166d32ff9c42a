// Which functions *rearrange* an argument: store some of its loans through a writable reference inside it (§25.7). No
// signature says so. A body is first checked as if all its callees did, and is kept for a second check only if that
// fails, by when every body has been seen.
#ifndef SAFETY_REARRANGING_H
#define SAFETY_REARRANGING_H

#include "safety/loans.h"

typedef enum { REARRANGES_UNKNOWN, REARRANGES_NO, REARRANGES_YES } Rearranges;

typedef struct {
    Rearranges rearranges; // Until the table is solved, NO leaves out what its callees do.
    FunctionIds callers;   // Those that rearrange if it does.
} Rearranger;

struct Rearranging {
    Program *program;
    Rearranger *functions; // By FunctionId. Null until one has a writable reference inside a parameter.
    VEC(const NirBody *) postponed;
    bool is_solved;
};

// Whether the call, closure or drop may rearrange a value of the type, which has a writable reference inside.
bool statement_may_rearrange(const Rearranging *table, Writability *types, const NirStatement *statement, TypeId type);

// Records what the body does itself. True if a second check could accept more.
bool rearranging_summarise(Analysis *analysis, LoanGraph *graph);

void rearranging_solve(Rearranging *table);

#endif
