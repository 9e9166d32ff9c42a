// What a box owns, and which types may supply its memory (§18.2, §30.2).
#include "types/impls.h"

TypeId type_contents(const Program *program, TypeId owner) {
    if (type_is_view(program, owner))
        return type_get(program, owner)->inner;
    INVARIANT(type_is_box(program, owner));
    return type_argument(program, owner, 0);
}

TypeId type_allocator(const Program *program, TypeId type) {
    if (type_kind(program, type) != TYPE_ADT || !type_adt_of(program, type)->marks.has_allocator)
        return NO_TYPE;
    return type_argument(program, type, type_adt_of(program, type)->generics.count - 1);
}

bool type_is_allocator(Program *program, TypeId type) {
    const Generic *parameter = program_generic(program, program_adt(program, program->lang.box)->generics.items[1]);
    if (!type_implements(program, type, parameter->bounds.items[0]))
        return false;
    return type_kind(program, type) == TYPE_GENERIC || type_is_instance(program, type, program->lang.poolSlots) ||
           (type_is_struct(program, type) && !PRESENT(type_get(program, type)->arguments) &&
            type_adt_of(program, type)->region_count == 0 && type_fields(program, type, 0).count == 0);
}
