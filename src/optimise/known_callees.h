// Which function each closure or function value of a body is known to call.
#ifndef OPTIMISE_KNOWN_CALLEES_H
#define OPTIMISE_KNOWN_CALLEES_H

#include "instances/instances.h"

typedef enum { CALLEE_UNASSIGNED, CALLEE_KNOWN, CALLEE_OF_PARAMETER, CALLEE_STORED, CALLEE_VARIES } CalleeState;

typedef struct {
    CalleeState state;
    InstanceId instance;
    TypeId environment; // Whose fields, after the first, follow the arguments. None if nothing is captured.
} KnownCallee;

typedef struct {
    const Program *program;
    const Instances *instances;
    const NirBody *body;
    KnownCallee *by_local;
} KnownCallees;

// A closure, or a function value that is not C's.
bool type_is_callable(const Program *program, TypeId type);

// `parameters` has an entry for each parameter, or is null when none is known.
KnownCallees find_known_callees(const Program *program, const Instances *instances, const NirBody *body,
                                const KnownCallee *parameters, Arena *arena);

KnownCallee callee_of_operand(const KnownCallees *callees, const NirOperand *operand);

#endif
