// "Did you mean": offer every name that was in reach, then attach the closest ones to the diagnostic.
#ifndef DIAGNOSTICS_SUGGEST_H
#define DIAGNOSTICS_SUGGEST_H

#include "diagnostics/diagnostics.h"

enum { MOST_SUGGESTIONS = 3 };

// Start one as `Suggester suggester = {.wanted = name};`. It keeps the pointers it is offered.
typedef struct {
    const char *wanted;
    const char *best[MOST_SUGGESTIONS];
    uint32_t distance[MOST_SUGGESTIONS];
    uint32_t count;
} Suggester;

void suggest_offer(Suggester *suggester, const char *candidate);

// Adds the help line, and a guessed repair of `span` when there is one best name. False when nothing was close.
bool suggest_attach(const Suggester *suggester, Diagnostic *diagnostic, Span span);

// Adds a help line for an unknown name that is C's, or that an option would bring. False for any other name.
bool suggest_for_known_name(Diagnostic *diagnostic, const char *name);

#endif
