// Searching what a type holds by value.
#ifndef TYPES_PARTS_H
#define TYPES_PARTS_H

#include "types/program.h"

// The inside of an array is its element, and that of an ADT the fields of its first variant.
typedef enum { PART_PASSES, PART_FAILS, PART_LOOK_INSIDE } PartVerdict;

// The type itself, or a part of it, that fails. None if there is no such part; one in error passes.
TypeId type_find_part(Program *program, TypeId whole, PartVerdict (*judge)(Program *program, TypeId part));

// A part, such as a `bool`, of which some bit pattern may not be a value (§31.1). None if there is no such part.
TypeId type_find_restricted_part(Program *program, TypeId whole);

#endif
