// Searches the parts of a type. Each type is examined once, from a worklist rather than by recursion, since a chain of
// structs may be as long as the program.
#include "types/parts.h"

TypeId type_find_part(Program *program, TypeId whole, PartVerdict (*judge)(Program *program, TypeId part)) {
    VEC(TypeId) pending = {0};
    Map seen = {0};
    VEC_PUSH(program->arena, &pending, whole);
    while (pending.count != 0) {
        const TypeId id = VEC_POP(&pending);
        const Type *type = type_get(program, id);
        const PartVerdict verdict = type->has_error || map_get(&seen, id.index) ? PART_PASSES : judge(program, id);
        if (verdict == PART_FAILS)
            return id;
        if (verdict == PART_PASSES)
            continue;
        map_put(program->arena, &seen, id.index, 1);
        const TypeList parts = type->kind == TYPE_ARRAY ? (TypeList){&type->inner, 1} : type_fields(program, id, 0);
        FOR_EACH (const TypeId, part, parts)
            VEC_PUSH(program->arena, &pending, *part);
    }
    return NO_TYPE;
}

static PartVerdict judge_bit_patterns(Program *program, TypeId type) {
    const TypeKind kind = type_kind(program, type);
    if (kind == TYPE_ARRAY || type_is_imported(program, type))
        return PART_LOOK_INSIDE;
    return kind == TYPE_INT || kind == TYPE_C_CHAR || kind == TYPE_POINTER || type_is_c_function(program, type)
               ? PART_PASSES
               : PART_FAILS;
}

TypeId type_find_restricted_part(Program *program, TypeId whole) {
    return type_find_part(program, whole, judge_bit_patterns);
}
