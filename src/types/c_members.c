#include "types/c_members.h"

#include "types/integer.h"

const Field *type_c_member(const Program *program, TypeId owner, uint32_t index) {
    return type_is_imported(program, owner) ? &type_adt_of(program, owner)->variants.items[0].fields.items[index]
                                            : NULL;
}

const Field *type_bit_field(const Program *program, TypeId owner, uint32_t index) {
    const Field *member = type_c_member(program, owner, index);
    return member && member->bits != 0 ? member : NULL;
}

uint64_t bit_field_min(const Program *program, const Field *field) {
    return type_get(program, field->type)->is_signed ? ~bit_field_max(program, field) : 0;
}

uint64_t bit_field_max(const Program *program, const Field *field) {
    const Type *type = type_get(program, field->type);
    return type->kind == TYPE_INT ? integer_max(type) >> (type->bits - field->bits) : 1;
}

bool type_is_packed(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_ADT && type_adt_of(program, type)->c.is_packed;
}

TypeId type_volatile_contents(const Program *program, TypeId type) {
    return type_is_instance(program, type, program->lang.volatileCell) ? type_argument(program, type, 0) : NO_TYPE;
}
