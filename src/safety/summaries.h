// The loan summaries (summary.h) of a whole program, and the loan checks that have to wait for them.
//
// A *routine* is what a call or a drop runs: an instance of a function, the destruction of a type, a method of every
// type that becomes some `dyn`, or every function value of one signature. Routines are solved callees first. Every
// summary starts empty, and when one grows its callers are solved again, so a cycle of calls reaches a fixed point.
#ifndef SAFETY_SUMMARIES_H
#define SAFETY_SUMMARIES_H

#include "safety/safety.h"
#include "safety/summary.h"

Summaries *summaries_start(Program *program, Shapes *shapes, BodySource bodies);

// Before solving: the whole program's function values, and the methods of the types that become a `dyn`.
void summaries_add_function_value(Summaries *summaries, Callee function);
void summaries_add_dyn_method(Summaries *summaries, Callee method);

// Asks for the loans of an instance to be checked, or those of a definition if the arguments are its own parameters.
// The result is filled in by summaries_solve.
const Diagnostics *summaries_add_check(Summaries *summaries, Callee instance, Arena *arena);

// Infers the summaries, and runs the checks that were asked for. If `is_finite` is false, the program has infinitely
// many instances, and the checks run without summaries.
void summaries_solve(Summaries *summaries, bool is_finite);

// For calls.c. Each gives the summary as it is so far, and notes that the routine being solved depends on it. It is
// null where the routine is not known, which is only in generic code and in a program that has an error.
const LoanSummary *summary_of_call(Summaries *summaries, Callee callee);
const LoanSummary *summary_of_drop(Summaries *summaries, TypeId type);
const LoanSummary *summary_of_function_values(Summaries *summaries, const Type *signature);

// Whether the callee can move references in ways that its summary does not show.
bool summaries_take_on_trust(Summaries *summaries, Callee callee);

#endif
