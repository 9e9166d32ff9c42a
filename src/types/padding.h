// The bytes of a value that belong to none of its parts.
#ifndef TYPES_PADDING_H
#define TYPES_PADDING_H

#include "types/program.h"

typedef struct {
    uint64_t offset, size;
} Gap;
typedef VEC(Gap) Gaps;

// Those between and after the fields of a struct, or the tag and payloads of one variant of an enum, in order. Padding
// inside a field is not among them. The type has a layout.
Gaps type_gaps(Program *program, TypeId adt_type, uint32_t variant, Arena *arena);

// Whether some variant has a gap. Only C knows that of a struct that holds C state, so it may.
bool type_has_gaps(Program *program, TypeId type);

typedef VEC(TypeId) TypeIds;

// An array's element, or the fields of every variant.
TypeIds type_direct_parts(Program *program, TypeId id, Arena *arena);

// Whether it has a gap, or a part with one at any depth. An imported type has none: it is never copied or built.
bool type_has_padding(Program *program, TypeId type);

#endif
