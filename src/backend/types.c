// C types. A fieldless enum is its tag, a box or an optional thin reference is the pointer, and none is to const. A
// view is {f_at, f_length}; an array is wrapped as {f_at[N]} so that it copies; an enum is {f_tag, union of variants}.
//
// A type is declared when it is named and defined only when its contents are needed, so a type that occurs only behind
// pointers needs no layout. Each definition is checked against the compiler's own layout.
#include "backend/unit.h"
#include "types/c_members.h"
#include "types/frames.h"

bool type_is_c_scalar(const Program *program, TypeId type) {
    const TypeKind kind = type_kind(program, type);
    if (type_is_wide(program, type) || kind == TYPE_DYN)
        return false;
    if (kind == TYPE_ADT)
        return type_is_fieldless_enum(program, type) || type_has_niche(program, type) || type_is_box(program, type) ||
               PRESENT(type_wrapped_scalar(program, type));
    return kind != TYPE_ARRAY && !type_is_view(program, type) && !type_is_unsized(program, type);
}

static Layout layout_of(Program *program, TypeId type) {
    Layout layout;
    const bool has_layout = type_layout(program, type, &layout);
    INVARIANT(has_layout);
    return layout;
}

uint64_t type_size(Program *program, TypeId type) {
    return layout_of(program, type).size;
}

uint64_t type_least_size(Program *program, TypeId type) {
    Layout layout;
    const bool has_layout = type_least_layout(program, type, &layout);
    INVARIANT(has_layout);
    return layout.size;
}

typedef struct {
    const char *name, *suffix;
} CInteger;

static const CInteger *c_integer(const Type *type) {
    static const CInteger integers[2][4] = {
        {{"uint8_t", "u8"}, {"uint16_t", "u16"}, {"uint32_t", "u32"}, {"uint64_t", "u64"}},
        {{"int8_t", "i8"}, {"int16_t", "i16"}, {"int32_t", "i32"}, {"int64_t", "i64"}},
    };
    return &integers[type->is_signed][(type->bits > 8) + (type->bits > 16) + (type->bits > 32)];
}

const char *c_integer_suffix(Unit *unit, const Type *type) {
    const char *suffix = c_integer(type)->suffix;
    for (uint32_t i = 0; i < unit->integer_suffixes.count; i++)
        if (unit->integer_suffixes.items[i] == suffix)
            return suffix;
    VEC_PUSH(unit->arena, &unit->integer_suffixes, suffix);
    return suffix;
}

void write_type_before_name(Buffer *out, const char *type) {
    buffer_text(out, type);
    if (out->bytes[out->length - 1] != '*')
        buffer_char(out, ' ');
}

// Valid until the next call.
static CType *entry_of(Unit *unit, TypeId type) {
    while (unit->c_types.count <= type.index)
        VEC_PUSH(unit->arena, &unit->c_types, (CType){0});
    return &unit->c_types.items[type.index];
}

static bool is_repr_c(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_ADT && type_adt_of(program, type)->c.layout == STRUCT_REPR_C;
}

static const char *declare_struct(Unit *unit, TypeId type) {
    if (type_is_imported(unit->program, type))
        return declare_imported_type(unit, type_adt_of(unit->program, type));
    if (is_repr_c(unit->program, type)) {
        const Symbol tag = type_adt_of(unit->program, type)->declaration.name;
        const char *name = arena_format(unit->arena, "struct %s", program_text(unit->program, tag));
        buffer_format(&unit->types, "%s;\n", name);
        return name;
    }
    const char *name = name_type(unit, type);
    buffer_format(&unit->types, "typedef struct %s %s;\n", name, name);
    return name;
}

static const char *spell_pointer(Unit *unit, TypeId pointee) {
    Buffer name = {.arena = unit->arena};
    write_type_before_name(&name, c_type(unit, pointee));
    buffer_char(&name, '*');
    return buffer_string(&name);
}

// An unsized type stands for the views of it, shared and mutable alike.
static const char *spell(Unit *unit, TypeId id) {
    const Program *program = unit->program;
    const Type *type = type_get(program, id);
    if (type_is_wide(program, id))
        return c_type(unit, type_wide_view(unit->program));
    switch (type->kind) {
    case TYPE_NEVER:
    case TYPE_VOID:
        return "void";
    case TYPE_BOOL:
        return "bool";
    case TYPE_C_CHAR:
        return "char";
    case TYPE_FLOAT:
        return type->bits == 32 ? "float" : "double";
    case TYPE_INT:
        return c_integer(type)->name;
    case TYPE_REFERENCE:
    case TYPE_POINTER:
        return type_is_view(program, id) ? c_type(unit, type->inner) : spell_pointer(unit, type->inner);
    case TYPE_FUNCTION:
        return spell_function_type(unit, id);
    case TYPE_SLICE:
    case TYPE_STR:
        return SAME(type->inner, TY(U8)) ? "cee_bytes" : declare_struct(unit, id);
    case TYPE_ARRAY:
        return type_is_erased(program, id) ? "void" : declare_struct(unit, id);
    case TYPE_ADT:
        if (type_is_overaligned_atomic(program, id))
            return "cee_atomic_u64";
        if (PRESENT(type_wrapped_scalar(program, id)))
            return c_type(unit, type_wrapped_scalar(program, id));
        if (type_is_box(program, id))
            return spell_pointer(unit, type_contents(program, id));
        if (type_has_niche(program, id))
            return c_type(unit, type_argument(program, id, 0));
        return type_is_fieldless_enum(program, id) ? c_type(unit, type_tag(program, id)) : declare_struct(unit, id);
    case TYPE_DYN:
    case TYPE_VALUE:
    case TYPE_ERROR:
    case TYPE_GENERIC:
        break;
    }
    UNREACHABLE();
}

const char *c_type(Unit *unit, TypeId type) {
    if (type.index < unit->c_types.count && unit->c_types.items[type.index].name)
        return unit->c_types.items[type.index].name;
    const char *name = spell(unit, type);
    entry_of(unit, type)->name = name;
    entry_of(unit, type)->length = (uint32_t)strlen(name);
    return name;
}

void write_bare_declaration(Buffer *out, Unit *unit, TypeId type, const char *name) {
    const Program *program = unit->program;
    TypeId element = type;
    while (type_kind(program, element) == TYPE_ARRAY)
        element = type_get(program, element)->inner;
    write_type_before_name(out, c_type(unit, element));
    buffer_text(out, name);
    for (const Type *array = type_get(program, type); array->kind == TYPE_ARRAY;
         array = type_get(program, array->inner)) {
        buffer_char(out, '[');
        buffer_decimal(out, array->length);
        buffer_char(out, ']');
    }
}

// Definitions.

static uint32_t count_stored(const Program *program, TypeList fields) {
    uint32_t count = 0;
    FOR_EACH (const TypeId, field, fields)
        count += !type_is_erased(program, *field);
    return count;
}

static void write_members(Buffer *out, Unit *unit, TypeId type, uint32_t variant, size_t indent) {
    const Adt *adt = type_adt_of(unit->program, type);
    const TypeList fields = type_fields(unit->program, type, variant);
    for (uint32_t i = 0; i < fields.count; i++) {
        if (type_is_erased(unit->program, fields.items[i]))
            continue;
        buffer_repeat(out, ' ', indent);
        if (adt->c.layout == STRUCT_REPR_C) {
            Buffer name = {.arena = unit->arena};
            write_field_name(&name, unit, adt, i);
            write_bare_declaration(out, unit, fields.items[i], buffer_string(&name));
        } else {
            write_type_before_name(out, c_type(unit, fields.items[i]));
            write_field_name(out, unit, adt, i);
        }
        buffer_text(out, ";\n");
    }
}

// A variant with one payload is that payload.
static void write_variant(Buffer *out, Unit *unit, TypeId type, uint32_t variant, size_t indent) {
    const TypeList fields = type_fields(unit->program, type, variant);
    if (count_stored(unit->program, fields) == 0)
        return;
    buffer_repeat(out, ' ', indent);
    if (fields.count == 1) {
        write_type_before_name(out, c_type(unit, fields.items[0]));
    } else {
        buffer_text(out, "struct {\n");
        write_members(out, unit, type, variant, indent + 4);
        buffer_repeat(out, ' ', indent);
        buffer_text(out, "} ");
    }
    write_variant_name(out, unit->program, type_adt_of(unit->program, type), variant);
    buffer_text(out, ";\n");
}

static void write_enum_body(Buffer *out, Unit *unit, TypeId type) {
    Program *program = unit->program;
    const uint32_t count = type_adt_of(program, type)->variants.count;
    uint32_t stored = 0;
    for (uint32_t i = 0; i < count; i++)
        stored += count_stored(program, type_fields(program, type, i)) != 0;
    buffer_format(out, "    %s f_tag;\n", c_type(unit, type_tag(program, type)));
    if (stored > 1)
        buffer_text(out, "    union {\n");
    for (uint32_t i = 0; i < count; i++)
        write_variant(out, unit, type, i, stored > 1 ? 8 : 4);
    if (stored > 1)
        buffer_text(out, "    };\n");
}

static void write_frame_alternative(Buffer *out, Unit *unit, TypeId frame, uint32_t first, size_t indent) {
    const Adt *adt = type_adt_of(unit->program, frame);
    const uint32_t end = frame_alternative_end(adt->frame_members, first);
    const bool is_struct = end - first > 1;
    buffer_text(out, is_struct ? "        struct {\n" : "");
    for (uint32_t i = first; i < end; i++) {
        const uint32_t field = adt->frame_members.items[i].field;
        buffer_repeat(out, ' ', is_struct ? indent + 4 : indent);
        write_type_before_name(out, c_type(unit, type_fields(unit->program, frame, 0).items[field]));
        write_field_name(out, unit, adt, field);
        buffer_text(out, ";\n");
    }
    buffer_text(out, is_struct ? "        };\n" : "");
}

// The unions and their structs have no names, so every field is selected from the frame itself.
static void write_frame_body(Buffer *out, Unit *unit, TypeId frame) {
    const FrameMembers members = type_adt_of(unit->program, frame)->frame_members;
    for (uint32_t first = 0; first < members.count;) {
        const uint32_t end = frame_slot_end(members, first);
        const bool is_union = end - first > 1;
        buffer_text(out, is_union ? "    union {\n" : "");
        for (; first < end; first = frame_alternative_end(members, first))
            write_frame_alternative(out, unit, frame, first, is_union ? 8 : 4);
        buffer_text(out, is_union ? "    };\n" : "");
    }
}

static void write_body(Buffer *out, Unit *unit, TypeId id) {
    Program *program = unit->program;
    const Type *type = type_get(program, id);
    if (type_is_enum(program, id)) {
        write_enum_body(out, unit, id);
    } else if (type_is_frame(program, id)) {
        write_frame_body(out, unit, id);
    } else if (type->kind == TYPE_ADT) {
        write_members(out, unit, id, 0, 4);
        if (count_stored(program, type_fields(program, id, 0)) == 0)
            buffer_text(out, "    uint8_t cee_unused;\n");
    } else {
        buffer_text(out, "    ");
        write_type_before_name(out, c_type(unit, type->inner));
        if (type->kind == TYPE_ARRAY)
            buffer_format(out, "f_at[%u];\n", (unsigned)type->length);
        else
            buffer_format(out, "*f_at;\n    %s f_length;\n", c_type(unit, TY(USIZE)));
    }
}

// The body is written aside first, since naming its members may declare other types.
static void define(Unit *unit, TypeId type) {
    Program *program = unit->program;
    const char *name = c_type(unit, type);
    if (type_is_imported(program, type)) {
        const Adt *adt = type_adt_of(program, type);
        assert_members(unit, adt);
        VEC_PUSH(program->arena, &unit->c_layouts,
                 (CLayout){program_text(program, adt->c.spelling), adt->declaration.span});
        return;
    }
    const char *keyword = type_kind(program, type) == TYPE_ARRAY || type_is_frame(program, type)
                              ? "struct CEE_MAY_ALIAS "
                          : is_repr_c(program, type) ? ""
                                                     : "struct ";
    Buffer body = {.arena = unit->arena};
    write_body(&body, unit, type);
    buffer_format(&unit->types, "%s%s {\n%s}", keyword, name, buffer_string(&body));
    if (type_is_packed(program, type))
        buffer_text(&unit->types, " __attribute__((__packed__))");
    if (type_kind(program, type) == TYPE_ADT && type_adt_of(program, type)->c.align != 0)
        buffer_format(&unit->types, " __attribute__((__aligned__(%u)))", type_adt_of(program, type)->c.align);
    buffer_text(&unit->types, ";\n\n");
    if (type_kind(program, type) != TYPE_ADT || type_holds_c_state(program, type))
        return;
    const Layout layout = layout_of(program, type);
    buffer_format(&unit->assertions, "_Static_assert(sizeof(%s) == %u && _Alignof(%s) == %u, \"layout\");\n", name,
                  (unsigned)layout.size, name, layout.align);
}

typedef VEC(TypeId) TypeStack;

static void await_definition(Unit *unit, TypeStack *stack, TypeId type) {
    const Program *program = unit->program;
    if (type_is_wide(program, type))
        type = type_wide_view(unit->program);
    if (type_is_view(program, type))
        type = type_get(program, type)->inner;
    const bool is_in_runtime = type_is_unsized(program, type) && SAME(type_get(program, type)->inner, TY(U8));
    if (!entry_of(unit, type)->is_defined && !is_in_runtime && !type_is_c_scalar(program, type) &&
        !type_is_erased(program, type))
        VEC_PUSH(unit->arena, stack, type);
}

static void await_parts(Unit *unit, TypeStack *stack, TypeId id) {
    Program *program = unit->program;
    const Type *type = type_get(program, id);
    if (type->kind == TYPE_ARRAY)
        await_definition(unit, stack, type->inner);
    if (type->kind != TYPE_ADT)
        return;
    const Adt *adt = type_adt_of(program, id);
    for (uint32_t variant = adt->variants.count; variant-- != 0;) {
        const TypeList fields = type_fields(program, id, variant);
        for (uint32_t i = fields.count; i-- != 0;) {
            TypeId part = fields.items[i];
            while ((adt->c.layout == STRUCT_REPR_C || adt->kind == ADT_IMPORTED) &&
                   type_kind(program, part) == TYPE_ARRAY)
                part = type_get(program, part)->inner;
            await_definition(unit, stack, part);
        }
    }
}

// Parts come before the whole, from a stack, since a chain of structs may be as long as the program.
const char *define_c_type(Unit *unit, TypeId type) {
    TypeStack stack = {0};
    await_definition(unit, &stack, type);
    while (stack.count != 0) {
        const uint32_t waiting = stack.count;
        const TypeId next = VEC_LAST(&stack);
        if (!entry_of(unit, next)->is_defined) {
            await_parts(unit, &stack, next);
            if (stack.count != waiting)
                continue;
            define(unit, next);
            entry_of(unit, next)->is_defined = true;
        }
        stack.count--;
    }
    const char *name = c_type(unit, type);
    entry_of(unit, type)->is_defined = true;
    return name;
}
