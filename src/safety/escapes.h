// Finds and checks the loans that escape from a function, through its result or its parameters.
#ifndef SAFETY_ESCAPES_H
#define SAFETY_ESCAPES_H

#include "safety/analysis.h"
#include "safety/batch.h"

// The loans of a batch that the caller can reach afterwards.
typedef struct {
    Bits stored;  // Through a parameter, so they last for the rest of the function.
    Bits refused; // Reported as returned or stored against the signature.
} Escapes;

Escapes check_escapes(Analysis *analysis, const LoanGraph *graph, const LoanBatch *batch);

#endif
