// The C for imported types (§31.3). Their header defines them, so this file writes no definition. It writes static
// assertions of what the compiler assumed, each of which names the declaration, and the expressions for the sizes and
// offsets that only C knows.
#include "backend/unit.h"

#include "types/parts.h"

typedef LIST(const Field) Fields;

FieldList asserted_members(Unit *unit, const Adt *adt) {
    VEC(Field) members = {0};
    FOR_EACH (const Field, field, adt->variants.items[0].fields)
        if (field->is_used || is_always_asserted(unit, &adt->declaration))
            VEC_PUSH(unit->arena, &members, *field);
    return (FieldList){members.items, members.count};
}

const char *declare_imported_type(Unit *unit, const Adt *adt) {
    const char *name = program_text(unit->program, adt->c.spelling);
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

const char *complain_of(Unit *unit, const Adt *adt, const Field *field, const char *complaint) {
    const Program *program = unit->program;
    return arena_format(unit->arena, "%s: %s.%s %s", origin_of(unit, field->span),
                        program_text(program, adt->declaration.name), program_text(program, field->name), complaint);
}

static void end_assertion(Unit *unit, const Adt *adt, const Field *field, const char *complaint) {
    const char *message = complain_of(unit, adt, field, complaint);
    buffer_text(&unit->assertions, "), ");
    write_string(&unit->assertions, message, strlen(message));
    buffer_text(&unit->assertions, ");\n");
    end_configured(&unit->assertions, field->condition);
}

// `u8` stands for any of C's three character types, which CEE_MEMBER_IS_BYTES puts before the length.
static void assert_member(Unit *unit, const Adt *adt, const Field *field) {
    if (field->bits != 0) {
        assert_bit_field(unit, adt, field);
        return;
    }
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
    begin_assertion(unit,
                    arena_format(unit->arena, "CEE_%s%s", field->is_flexible ? "ELEMENTS_ARE" : "MEMBER_IS",
                                 SAME(element, TY(U8)) ? "_BYTES" : ""),
                    adt, field);
    buffer_bytes(&unit->assertions, spelling.bytes, spelling.length);
    end_assertion(
        unit, adt, field,
        arena_format(unit->arena, "is declared %s, and the header differs", type_name(unit->program, field->type)));
}

// Members that overlap.
//
// Fields that are not declared in one `union` are separate places to the borrow checker, and may have any type. So they
// must be separate in C once one of them is lent, or if a write to one could leave an invalid value in another.
//
// Their order is unknown, and comparing each pair would be quadratic. So each becomes a range of `case` labels in a
// function that is never called, and C refuses labels that overlap. The members of a union make one range, whose ends
// are found as the sizes of two unions of byte arrays.

// The declared members of one union, or one member that is in none.
static Fields group_at(Fields fields, uint32_t first) {
    Fields group = {fields.items + first, 1};
    while (group.items->overlay != 0 && first + group.count < fields.count &&
           group.items[group.count].overlay == group.items->overlay)
        group.count++;
    return group;
}

static void write_greatest(Unit *unit, const char *owner, Fields group, const char *measure, const char *name) {
    Buffer *out = &unit->assertions;
    buffer_format(out, "    union %s {\n        char cee_none;\n", name);
    for (uint32_t i = 0; i < group.count; i++) {
        begin_configured(out, unit->program, group.items[i].condition);
        buffer_format(out, "        char cee_%u[1 + %s(%s, %s)];\n", i, measure, owner,
                      program_text(unit->program, group.items[i].c_name));
        end_configured(out, group.items[i].condition);
    }
    buffer_text(out, "    };\n");
}

// The C compiler shows the line of a label that it refuses, so the complaint is a comment there.
static void write_range(Unit *unit, const Adt *adt, Fields group, uint32_t number) {
    Buffer *out = &unit->assertions;
    const Field *field = group.items;
    const char *owner = c_type(unit, adt->type);
    const BuildCondition condition = group.count == 1 ? field->condition : (BuildCondition){0};
    begin_configured(out, unit->program, condition);
    if (group.count == 1)
        buffer_format(out, "    case CEE_BYTES_OF_MEMBER(%u, %s, %s): // ", number, owner,
                      program_text(unit->program, field->c_name));
    else
        buffer_format(out, "    case CEE_BYTES_OF_UNION(%u, %s, cee_rest_%u, cee_end_%u): // ", number, owner, number,
                      number);
    const char *complaint = complain_of(unit, adt, field, "overlaps another member: declare both in one 'union'");
    write_string(out, complaint, strlen(complaint));
    buffer_char(out, '\n');
    end_configured(out, condition);
}

// A flexible array member is reached only through a raw pointer, so it may overlap anything.
static Fields members_with_bytes(Unit *unit, const Adt *adt) {
    VEC(Field) members = {0};
    const FieldList asserted = asserted_members(unit, adt);
    FOR_EACH (const Field, field, asserted)
        if (field->bits == 0 && !field->is_flexible)
            VEC_PUSH(unit->arena, &members, *field);
    return (Fields){members.items, members.count};
}

void assert_members_apart(Unit *unit, const Adt *adt) {
    if (map_get(&unit->apart_types, adt->type.index))
        return;
    map_put(unit->arena, &unit->apart_types, adt->type.index, 1);
    assert_bit_fields_apart(unit, adt);
    const Fields fields = members_with_bytes(unit, adt);
    if (fields.count == 0 || group_at(fields, 0).count == fields.count)
        return;
    Buffer *out = &unit->assertions;
    const char *owner = c_type(unit, adt->type);
    const Package *package = program_package(unit->program, &adt->declaration);
    buffer_format(out, "CEE_MEMBERS_APART(%s_%s) {\n",
                  package->qualifies_names   ? arena_format(unit->arena, "package%u", package->id.index)
                  : package->has_c_interface ? "program"
                                             : "library",
                  program_text(unit->program, adt->declaration.name));
    for (uint32_t i = 0; i < fields.count; i += group_at(fields, i).count) {
        const Fields group = group_at(fields, i);
        if (group.count == 1)
            continue;
        write_greatest(unit, owner, group, "CEE_MEMBER_REST", arena_format(unit->arena, "cee_rest_%u", i));
        write_greatest(unit, owner, group, "CEE_MEMBER_END", arena_format(unit->arena, "cee_end_%u", i));
    }
    buffer_text(out, "    switch (cee_byte) {\n");
    for (uint32_t i = 0; i < fields.count; i += group_at(fields, i).count)
        write_range(unit, adt, group_at(fields, i), i);
    buffer_text(out, "    default:\n        break;\n    }\n}\n");
}

void assert_members(Unit *unit, const Adt *adt) {
    const FieldList members = asserted_members(unit, adt);
    FOR_EACH (const Field, field, members)
        assert_member(unit, adt, field);
    if (PRESENT(type_find_restricted_part(unit->program, adt->type)))
        assert_members_apart(unit, adt);
}

void assert_imported_types(Unit *unit) {
    for (AdtId id = {1}; id.index < unit->program->adts.count; id.index++) {
        const Adt *adt = program_adt(unit->program, id);
        if (adt->kind == ADT_IMPORTED && adt->variants.items[0].fields.count != 0 &&
            is_always_asserted(unit, &adt->declaration) &&
            program_package(unit->program, &adt->declaration)->has_c_interface)
            c_complete_type(unit, adt->type);
    }
}

// What the way in which a member is used asks of it.

// False if the unit has this assertion already. `subject` tells those about one member apart.
static bool is_new_demand(Unit *unit, MemberOf member, uint32_t subject) {
    const uint64_t key = map_pair(member.owner.index, member.field);
    if (!map_get(&unit->member_numbers, key))
        map_put(unit->arena, &unit->member_numbers, key, unit->member_numbers.count + 1);
    const uint64_t demand = map_pair(map_get(&unit->member_numbers, key), subject);
    const bool is_new = !map_get(&unit->member_demands, demand);
    map_put(unit->arena, &unit->member_demands, demand, 1);
    return is_new;
}

void assert_member_aligned(Unit *unit, MemberOf member, TypeId referent) {
    const Adt *adt = type_adt_of(unit->program, member.owner);
    const Field *field = &adt->variants.items[0].fields.items[member.field];
    if (!is_new_demand(unit, member, QUALIFIER_COUNT + referent.index))
        return;
    const char *type = c_complete_type(unit, referent);
    begin_assertion(unit, "CEE_MEMBER_IS_ALIGNED", adt, field);
    buffer_text(&unit->assertions, type);
    end_assertion(unit, adt, field, "is borrowed, and the header packs it");
}

static void assert_unqualified(Unit *unit, MemberOf member, Qualifier qualifier, const char *complaint) {
    const Adt *adt = type_adt_of(unit->program, member.owner);
    const Field *field = &adt->variants.items[0].fields.items[member.field];
    if (!is_new_demand(unit, member, qualifier))
        return;
    const bool is_array = type_kind(unit->program, field->type) == TYPE_ARRAY;
    begin_assertion(unit, is_array ? "CEE_ELEMENTS_LACK" : "CEE_MEMBER_LACKS", adt, field);
    buffer_text(&unit->assertions, qualifier == QUALIFIER_CONST ? "const" : "volatile");
    end_assertion(unit, adt, field, complaint);
}

void assert_member_lacks(Unit *unit, MemberOf member, Qualifier qualifier) {
    assert_unqualified(unit, member, qualifier,
                       qualifier == QUALIFIER_CONST
                           ? "is changed, and the header makes it const"
                           : "is borrowed, and the header makes it volatile: copy it, or declare it 'Volatile'");
}

void assert_member_reusable(Unit *unit, MemberOf member) {
    assert_unqualified(unit, member, QUALIFIER_VOLATILE,
                       "is tested and then read again, and the header makes it volatile: read it once into a 'let', "
                       "or declare it 'Volatile'");
}

void assert_size_in_range(Unit *unit, TypeId type) {
    if (map_get(&unit->sized_types, type.index))
        return;
    map_put(unit->arena, &unit->sized_types, type.index, 1);
    const char *name = c_complete_type(unit, type);
    buffer_format(&unit->assertions, "_Static_assert(sizeof(%s) <= %d", name, TYPE_MAX_BYTES);
    if (type_surely_has_bytes(unit->program, type))
        buffer_format(&unit->assertions, " && sizeof(%s) != 0", name);
    buffer_text(&unit->assertions, ", \"size\");\n");
}

void write_layout_query(Buffer *out, Unit *unit, Intrinsic query, TypeId type, uint32_t field) {
    const char *name = c_complete_type(unit, type);
    if (query != INTRINSIC_OFFSET_OF) {
        buffer_format(out, "%s(%s)", query == INTRINSIC_SIZE_OF ? "sizeof" : "_Alignof", name);
        return;
    }
    buffer_format(out, "offsetof(%s, ", name);
    write_field_name(out, unit, type_adt_of(unit->program, type), field);
    buffer_char(out, ')');
}

void write_size(Buffer *out, Unit *unit, TypeId type) {
    if (type_holds_c_state(unit->program, type))
        write_layout_query(out, unit, INTRINSIC_SIZE_OF, type, 0);
    else
        buffer_decimal(out, type_size(unit->program, type));
}
