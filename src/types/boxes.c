// What a box owns, and which types may supply its memory (§18.2, §30.2).
#include "types/impls.h"

bool type_is_box(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_ADT && SAME(type_get(program, type)->adt, program->lang.box);
}

TypeId type_contents(const Program *program, TypeId owner) {
    INVARIANT(type_is_box(program, owner));
    return type_argument(program, owner, 0);
}

bool type_is_allocator(Program *program, TypeId type) {
    const Generic *parameter = program_generic(program, program_adt(program, program->lang.box)->generics.items[1]);
    if (!type_implements(program, type, parameter->bounds.items[0]))
        return false;
    return type_kind(program, type) == TYPE_GENERIC ||
           (type_is_struct(program, type) && !PRESENT(type_get(program, type)->arguments) &&
            type_adt_of(program, type)->region_count == 0 && type_fields(program, type, 0).count == 0);
}
