// The limits on instantiation (§20.4), and the other faults that a type can have only in an instance.
#ifndef INSTANCES_LIMITS_H
#define INSTANCES_LIMITS_H

#include "instances/instances.h"

// Why an instance is wanted.
typedef struct {
    uint32_t depth; // How many instances of the program's generic functions lead to it, itself included.
    Span span;      // The program's call that asked for it, or for the library code that did.
} Request;

// Reports an instance that is too deep, too large or one too many. A callee without a function is a drop.
bool admit_instance(Program *program, Callee callee, Request request, uint32_t count, Diagnostics *diagnostics);

// Reports a type that is too large to be a value, or that these type arguments make invalid.
bool admit_type(Program *program, TypeId type, Span span, Diagnostics *diagnostics);

// Reports a type that needs the size of a `dyn`.
bool admit_sized(Program *program, TypeId type, Span span, Diagnostics *diagnostics);

#endif
