// What a function does with the loans and links of its arguments, in a form that a caller can apply.
//
// For `fn log(job: Job) { job.lines.push(job.name)!; }` the summary has two facts: the link `lines` of argument 0 leads
// to some of the caller's memory, and the plain slot of that memory gets the loans of the argument's plain slot.
#ifndef SAFETY_SUMMARY_H
#define SAFETY_SUMMARY_H

#include "safety/loans.h"

// One of the callee's objects. All its own memory that the caller can reach is one OBJECT_LOCAL.
typedef struct {
    ObjectKind kind;
    uint32_t parameter;
    TypeId type;
} SharedObject;

typedef struct {
    uint32_t object; // In Summary.objects.
    TypeId key;
} SharedSlot;

typedef enum {
    FACT_LEADS_TO,  // On entry, `slot` may point to the object of `other`, which is an OBJECT_LENT.
    FACT_POINTS_TO, // The callee may make `slot` point to the object of `other`.
    FACT_HOLDS,     // The callee may give `slot` the loans that `other` had on entry.
} FactKind;

typedef struct {
    FactKind kind;
    SharedSlot slot, other;
} LoanFact;

typedef struct {
    VEC(SharedObject) objects;
    VEC(LoanFact) facts;
    bool is_too_large; // As in a LoanGraph.
} LoanSummary;

// Extracts the summary of a solved graph. The result is in that graph's arena.
LoanSummary summary_extract(LoanGraph *graph);

// Adds the summary's facts to a caller's graph, for one call. A null summary has none. Facts about a parameter that has
// no argument here are left out.
void summary_apply(LoanGraph *graph, const LoanSummary *summary, Arguments arguments, Passed result);

#endif
