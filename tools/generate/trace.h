// What the generator knows of a program's output without any compiler. prelude.cee prints these lines:
//
//   @N   an effect, whose number must be above the last one of its thread
//   ^N   a loop or a call starts again from N
//   +N   an effect that makes a value, which must be destroyed once
//   ~N   its destruction
//   =N   round N of an async program ends: all its values are destroyed, and the next round counts anew
//   !    a law that the program states does not hold
//   ?N   the check on line N would have failed, had its operation not been skipped
#ifndef GENERATE_TRACE_H
#define GENERATE_TRACE_H

#include "support/arena.h"

// What is wrong with the output, or null. Only a program that `has_returned` must have destroyed everything.
const char *trace_fault(Arena *arena, const char *output, bool has_returned);

// How many rounds were cancelled, and ran to their end.
uint32_t trace_cancellations(const char *output, bool has_returned);

// The line of the optimiser's report that removes a check of this file which would have failed, or null.
const char *trace_wrong_removal(Arena *arena, const char *output, const char *report, const char *path);

#endif
