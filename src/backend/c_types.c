// Imported types (§31.3). The header defines them, so all that is written is what the compiler takes on trust, as
// assertions that name the declaration, and the questions about layout that only C can answer.
#include "backend/unit.h"

const char *declare_imported_type(Unit *unit, const Adt *adt) {
    const char *name = program_text(unit->program, adt->c_spelling);
    want_header_of(unit, &adt->declaration);
    if (strchr(name, ' ')) // A tag that the header never mentions would have a prototype for its scope.
        buffer_format(&unit->types, "%s;\n", name);
    return name;
}

bool may_be_in_header(const Program *program, const Function *function) {
    return function && function->kind == FUNCTION_EXTERN &&
           program->headers.count + program->library_headers.count != 0;
}

const char *origin_of(Unit *unit, Span span) {
    const Location at = source_locate(unit->program->sources, span.start);
    const char *path = source_file(unit->program->sources, at.file)->path;
    return PRESENT(unit->file) ? path : arena_format(unit->arena, "%s:%u", path, at.line);
}

// As a string, the path can neither end the line nor continue it.
void write_origin_comment(Buffer *out, Unit *unit, Span span) {
    const char *origin = origin_of(unit, span);
    buffer_text(out, " // ");
    write_string(out, origin, strlen(origin));
}

static void begin_assertion(Unit *unit, const char *test, const Adt *adt, const Field *field) {
    begin_configured(&unit->assertions, unit->program, field->condition);
    buffer_format(&unit->assertions, "_Static_assert(%s(%s, %s, ", test, c_type(unit, adt->type),
                  program_text(unit->program, field->c_name));
}

static void end_assertion(Unit *unit, const Adt *adt, const Field *field, const char *complaint) {
    const Program *program = unit->program;
    const char *message =
        arena_format(unit->arena, "%s: %s.%s %s", origin_of(unit, field->span),
                     program_text(program, adt->declaration.name), program_text(program, field->name), complaint);
    buffer_text(&unit->assertions, "), ");
    write_string(&unit->assertions, message, strlen(message));
    buffer_text(&unit->assertions, ");\n");
    end_configured(&unit->assertions, field->condition);
}

// `u8` stands for any of C's three character types, which CEE_MEMBER_IS_BYTES puts before the length.
static void assert_member(Unit *unit, const Adt *adt, const Field *field) {
    const Type *type = type_get(unit->program, field->type);
    const TypeId declared = type->kind == TYPE_ARRAY ? type->inner : field->type;
    const TypeId wrapped = type_wrapped_scalar(unit->program, declared);
    const TypeId element = PRESENT(wrapped) ? wrapped : declared;
    Buffer spelling = {.arena = unit->arena};
    if (!SAME(element, TY(U8))) {
        write_foreign_type(&spelling, unit, element);
        spelling.length -= spelling.bytes[spelling.length - 1] == ' ';
    } else {
        buffer_text(&spelling, "char");
    }
    if (type->kind == TYPE_ARRAY)
        buffer_format(&spelling, "[%u]", (unsigned)type->length);
    begin_assertion(unit, SAME(element, TY(U8)) ? "CEE_MEMBER_IS_BYTES" : "CEE_MEMBER_IS", adt, field);
    buffer_bytes(&unit->assertions, spelling.bytes, spelling.length);
    end_assertion(
        unit, adt, field,
        arena_format(unit->arena, "is declared %s, and the header differs", type_name(unit->program, field->type)));
}

void assert_members(Unit *unit, const Adt *adt) {
    FOR_EACH (const Field, field, adt->variants.items[0].fields)
        assert_member(unit, adt, field);
}

void assert_imported_types(Unit *unit) {
    for (AdtId id = {1}; id.index < unit->program->adts.count; id.index++) {
        const Adt *adt = program_adt(unit->program, id);
        if (adt->is_imported && adt->variants.items[0].fields.count != 0 &&
            !program_is_library(unit->program, &adt->declaration))
            c_complete_type(unit, adt->type);
    }
}

void assert_member_alignment(Unit *unit, TypeId owner, uint32_t index) {
    const uint64_t key = map_pair(owner.index, index);
    const Adt *adt = type_adt_of(unit->program, owner);
    const Field *field = &adt->variants.items[0].fields.items[index];
    if (type_kind(unit->program, field->type) == TYPE_ARRAY || map_get(&unit->borrowed_members, key))
        return;
    map_put(unit->arena, &unit->borrowed_members, key, 1);
    const char *type = c_complete_type(unit, field->type);
    begin_assertion(unit, "CEE_MEMBER_IS_ALIGNED", adt, field);
    buffer_text(&unit->assertions, type);
    end_assertion(unit, adt, field, "is borrowed, and the header packs it");
}

void write_layout_query(Buffer *out, Unit *unit, Intrinsic query, TypeId type, uint32_t field) {
    const char *name = c_complete_type(unit, type);
    if (query != INTRINSIC_OFFSET_OF) {
        buffer_format(out, "%s(%s)", query == INTRINSIC_SIZE_OF ? "sizeof" : "_Alignof", name);
        return;
    }
    buffer_format(out, "offsetof(%s, ", name);
    write_field_name(out, unit->program, type_adt_of(unit->program, type), field);
    buffer_char(out, ')');
}

void write_size(Buffer *out, Unit *unit, TypeId type) {
    if (type_holds_c_state(unit->program, type))
        write_layout_query(out, unit, INTRINSIC_SIZE_OF, type, 0);
    else
        buffer_decimal(out, type_size(unit->program, type));
}
