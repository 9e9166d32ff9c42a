// The members of a struct that C stores in a way of its own: bit-fields and packed fields (§28.5, §31.1).
#ifndef TYPES_C_MEMBERS_H
#define TYPES_C_MEMBERS_H

#include "types/program.h"

// The field at `index` if `owner` is an imported type, and otherwise null.
const Field *type_c_member(const Program *program, TypeId owner, uint32_t index);

// The same, if it is a bit-field.
const Field *type_bit_field(const Program *program, TypeId owner, uint32_t index);

// The least and the greatest value that it can hold, as integer.h says.
uint64_t bit_field_min(const Program *program, const Field *field);
uint64_t bit_field_max(const Program *program, const Field *field);

bool type_is_packed(const Program *program, TypeId type);

// The `T` of a `Volatile<T>`, and none for any other type.
TypeId type_volatile_contents(const Program *program, TypeId type);

#endif
