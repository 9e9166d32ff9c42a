#include "types/padding.h"

#include "types/dyn.h"
#include "types/table.h"

static uint64_t size_of(Program *program, TypeId type) {
    Layout layout;
    return type_least_layout(program, type, &layout) ? layout.size : 0;
}

// An optional pointer has no tag, and its null fills it.
static uint64_t bytes_before_fields(Program *program, TypeId type, uint32_t variant) {
    if (type_has_niche(program, type))
        return variant == VARIANT_NULL ? size_of(program, type) : 0;
    return type_is_enum(program, type) ? size_of(program, type_tag(program, type)) : 0;
}

Gaps type_gaps(Program *program, TypeId adt_type, uint32_t variant, Arena *arena) {
    const TypeList fields = type_fields(program, adt_type, variant);
    Gaps gaps = {0};
    uint64_t end = bytes_before_fields(program, adt_type, variant);
    for (uint32_t i = 0; i <= fields.count; i++) {
        const uint64_t start =
            i < fields.count ? type_field_offset(program, adt_type, variant, i) : size_of(program, adt_type);
        if (start > end)
            VEC_PUSH(arena, &gaps, (Gap){end, start - end});
        end = i < fields.count ? start + size_of(program, fields.items[i]) : start;
    }
    return gaps;
}

bool type_has_gaps(Program *program, TypeId type) {
    if (type_kind(program, type) != TYPE_ADT || type_is_imported(program, type) || type_is_wide(program, type))
        return false;
    if (type_holds_c_state(program, type))
        return true;
    for (uint32_t variant = 0; variant < type_adt_of(program, type)->variants.count; variant++) {
        const TypeList fields = type_fields(program, type, variant);
        uint64_t used = bytes_before_fields(program, type, variant);
        FOR_EACH (const TypeId, field, fields)
            used += size_of(program, *field);
        if (used < size_of(program, type))
            return true;
    }
    return false;
}

TypeIds type_direct_parts(Program *program, TypeId id, Arena *arena) {
    const Type *type = type_get(program, id);
    TypeIds parts = {0};
    if (type->kind == TYPE_ARRAY)
        VEC_PUSH(arena, &parts, type->inner);
    for (uint32_t i = 0; type->kind == TYPE_ADT && i < program_adt(program, type->adt)->variants.count; i++) {
        const TypeList fields = type_fields(program, id, i);
        FOR_EACH (const TypeId, field, fields)
            VEC_PUSH(arena, &parts, *field);
    }
    return parts;
}

// Parts are settled before the whole, from a stack, since a chain of structs may be as long as the program.
bool type_has_padding(Program *program, TypeId type) {
    Arena scratch = {0};
    TypeIds stack = {0};
    if (type_get(program, type)->facts->padding == PADDING_UNKNOWN)
        VEC_PUSH(&scratch, &stack, type);
    while (stack.count != 0) {
        const uint32_t waiting = stack.count;
        const TypeId whole = VEC_LAST(&stack);
        TypeFacts *facts = type_get(program, whole)->facts;
        const TypeIds parts =
            facts->padding == PADDING_UNKNOWN ? type_direct_parts(program, whole, &scratch) : (TypeIds){0};
        bool has_padding = false;
        FOR_EACH (const TypeId, part, parts) {
            has_padding |= type_get(program, *part)->facts->padding == PADDING_SOME;
            if (type_get(program, *part)->facts->padding == PADDING_UNKNOWN)
                VEC_PUSH(&scratch, &stack, *part);
        }
        if (stack.count != waiting)
            continue;
        if (facts->padding == PADDING_UNKNOWN)
            facts->padding = has_padding || type_has_gaps(program, whole) ? PADDING_SOME : PADDING_NONE;
        stack.count--;
    }
    arena_free(&scratch);
    return type_get(program, type)->facts->padding == PADDING_SOME;
}
