// The functions behind the intrinsics `clearPadding` and `clearGaps`. Each sets bytes at offsets that are known here,
// or for a struct that holds C state, at offsets that C works out.
#include "types/padding.h"

#include "backend/unit.h"

static const char *name_of(const Unit *unit, TypeId type, bool is_deep) {
    const uint32_t position = map_get(&unit->clearers_by_type, map_pair(type.index, is_deep));
    return position != 0 ? unit->clearers.items[position - 1].name : NULL;
}

static const char *want_clearer(Unit *unit, TypeId type, bool is_deep) {
    if (!name_of(unit, type, is_deep)) {
        const char *name = name_clearer(unit, type);
        VEC_PUSH(unit->arena, &unit->clearers, (Clearer){name, type, is_deep});
        map_put(unit->arena, &unit->clearers_by_type, map_pair(type.index, is_deep), unit->clearers.count);
        buffer_format(&unit->prototypes, "%sinline void %s(void *);\n", c_static_keyword(unit), name);
    }
    return name_of(unit, type, is_deep);
}

static void write_variant(Buffer *out, Unit *unit, const Clearer *clearer, uint32_t variant, const char *indent) {
    Program *program = unit->program;
    const Gaps gaps = type_gaps(program, clearer->type, variant, unit->arena);
    FOR_EACH (const Gap, gap, gaps)
        buffer_format(out, "%scee_set_bytes(cee_at + %u, 0, %u);\n", indent, (unsigned)gap->offset,
                      (unsigned)gap->size);
    const TypeList fields = type_fields(program, clearer->type, variant);
    for (uint32_t i = 0; clearer->is_deep && i < fields.count; i++)
        if (type_has_padding(program, fields.items[i]))
            buffer_format(out, "%s%s(cee_at + %u);\n", indent, want_clearer(unit, fields.items[i], true),
                          (unsigned)type_field_offset(program, clearer->type, variant, i));
}

// The tag comes first.
static void write_enum(Buffer *out, Unit *unit, const Clearer *clearer) {
    buffer_format(out, "    switch (*(%s *)cee_value) {\n", c_type(unit, type_tag(unit->program, clearer->type)));
    for (uint32_t variant = 0; variant < type_adt_of(unit->program, clearer->type)->variants.count; variant++) {
        buffer_format(out, "    case %u:\n", variant);
        write_variant(out, unit, clearer, variant, "        ");
        buffer_text(out, "        break;\n");
    }
    buffer_text(out, "    }\n");
}

static void write_array(Buffer *out, Unit *unit, const Type *array) {
    buffer_format(out, "    for (%s cee_i = 0; cee_i < %u; cee_i++) %s(cee_at + %u * cee_i);\n",
                  c_type(unit, TY(USIZE)), (unsigned)array->length, want_clearer(unit, array->inner, true),
                  (unsigned)type_size(unit->program, array->inner));
}

static void write_c_state(Buffer *out, Unit *unit, TypeId type) {
    const TypeList fields = type_fields(unit->program, type, 0);
    bool is_first = true;
    for (uint32_t i = 0; i < fields.count; i++) {
        if (type_is_erased(unit->program, fields.items[i]))
            continue;
        if (!is_first) {
            write_layout_query(out, unit, INTRINSIC_OFFSET_OF, type, i);
            buffer_text(out, ");\n");
        }
        is_first = false;
        buffer_format(out, "    CEE_CLEAR_AFTER(cee_at, %s, ", c_complete_type(unit, type));
        write_field_name(out, unit, type_adt_of(unit->program, type), i);
        buffer_text(out, ", ");
    }
    write_size(out, unit, type);
    buffer_text(out, ");\n");
}

static void define_clearer(Unit *unit, Clearer clearer) {
    Program *program = unit->program;
    Buffer *out = &unit->functions;
    buffer_format(out, "%sinline void %s(void *cee_value) {\n    uint8_t *cee_at = cee_value;\n",
                  c_static_keyword(unit), clearer.name);
    if (type_holds_c_state(program, clearer.type))
        write_c_state(out, unit, clearer.type);
    else if (type_kind(program, clearer.type) == TYPE_ARRAY)
        write_array(out, unit, type_get(program, clearer.type));
    else if (type_is_enum(program, clearer.type))
        write_enum(out, unit, &clearer);
    else if (type_has_padding(program, clearer.type))
        write_variant(out, unit, &clearer, 0, "    ");
    else
        buffer_text(out, "    (void)cee_at;\n");
    buffer_text(out, "}\n\n");
}

// Those of the parts are queued, since a chain of structs may be as long as the program.
const char *c_clearer(Unit *unit, TypeId type, bool is_deep) {
    uint32_t next = unit->clearers.count;
    const char *name = want_clearer(unit, type, is_deep);
    for (; next < unit->clearers.count; next++)
        define_clearer(unit, unit->clearers.items[next]);
    return name;
}
