// The constraints of calls and drops (§25.6, §25.7).
//
// Every call applies the flows of the callee's signature. If none of its types is nested, that is all that the callee
// can do. Otherwise the callee may also move loans between the parts of one argument, which no signature describes, and
// the call applies the callee's summary as well (summaries.h).
#ifndef SAFETY_CALLS_H
#define SAFETY_CALLS_H

#include "safety/loans.h"

// A closure's arguments leave out its captures.
void loans_add_call(LoanGraph *graph, Callee callee, Arguments arguments, Passed result);

// The last argument is a task that is made of a call, which has `inner` as its own arguments: `Async.run(f(a, b))`.
void loans_add_call_with_task(LoanGraph *graph, Callee callee, Arguments arguments, Arguments inner, Passed result);

// The first argument is the function value or the closure.
void loans_add_indirect_call(LoanGraph *graph, Arguments arguments, Passed result);

// What a closure stores between its captures counts where the literal stands, whether or not it is called (§36.2).
void loans_add_captures(LoanGraph *graph, Callee closure, Arguments captures);

void loans_add_drop(LoanGraph *graph, Passed value);

#endif
