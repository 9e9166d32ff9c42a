// Which types may cross threads (§38.1), and which change through a shared reference.
#ifndef TYPES_SHARING_H
#define TYPES_SHARING_H

#include "types/program.h"

bool type_is_send(Program *program, TypeId type);
bool type_is_share(Program *program, TypeId type);

// The innermost of the program's own fields and payloads that keeps a type from having MARKER_SEND or MARKER_SHARE.
typedef struct {
    TypeId owner;
    const Field *field; // Null if there is none.
    TypeId type;
} SharingFault;
SharingFault type_sharing_fault(Program *program, TypeId type, Marker marker);

// Whether an atomic, or another type that synchronises its own changes, is part of every value of the type.
bool type_holds_thread_safe(Program *program, TypeId type);

// A library struct marked `@cell`, such as `Cell<T>`. It changes through shared references, so it may hold no loan.
bool type_is_cell(const Program *program, TypeId type);

#endif
