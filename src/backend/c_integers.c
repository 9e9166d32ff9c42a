// Writes the static assertions that a C header's constants (§28.2) and enums (§28.3) are what the program declares them
// to be.
#include "backend/unit.h"
#include "types/integer.h"

void end_claim(Unit *unit, Span span, Symbol name, const char *declared) {
    const char *message = arena_format(unit->arena, "%s: %s is declared %s, and the header differs",
                                       origin_of(unit, span), program_text(unit->program, name), declared);
    buffer_text(&unit->assertions, ", ");
    write_string(&unit->assertions, message, strlen(message));
    buffer_text(&unit->assertions, ");\n");
}

// C compares with a signed literal exactly unless the literal is negative and the other side unsigned, and with an
// unsigned one unless the other side is negative. So in those two cases the sign is tested first.
static void assert_constant(Unit *unit, const Constant *constant) {
    const Type *type = type_get(unit->program, constant->type);
    const char *expression = program_text(unit->program, constant->c_value);
    const uint64_t value = constant->value->integer;
    const bool is_negative = integer_is_negative(type, value);
    Buffer *out = &unit->assertions;
    want_header_of(unit, &constant->declaration);
    buffer_text(out, "_Static_assert(");
    if (value > INT64_MAX)
        buffer_format(out, "(%s) %c 0 && ", expression, is_negative ? '<' : '>');
    buffer_format(out, "(%s) == ", expression);
    write_integer(out, unit->program, value > INT64_MAX && !is_negative ? TY(U64) : TY(I64), value);
    Buffer declared = {.arena = unit->arena};
    if (type->kind == TYPE_BOOL)
        buffer_text(&declared, value ? "true" : "false");
    else
        integer_print(&declared, type, value);
    end_claim(unit, constant->declaration.span, constant->declaration.name, buffer_string(&declared));
}

static void assert_enum(Unit *unit, const ImportedEnum *imported) {
    const Type *type = type_get(unit->program, imported->type);
    const char *name = program_text(unit->program, type->c_spelling);
    buffer_format(&unit->assertions, "_Static_assert(sizeof(%s) == %u && (%s)-1 %c (%s)1", name, type->bits / 8U, name,
                  type->is_signed ? '<' : '>', name);
    end_claim(unit, imported->declaration.span, type->name, type_name(unit->program, imported->integer));
}

// Which of the library's unused declarations were parsed must not show in the C.
static bool is_asserted_unused(const Unit *unit, const Declaration *declaration) {
    return !program_package(unit->program, declaration)->is_lazy && is_always_asserted(unit, declaration);
}

void assert_enum_in_use(Unit *unit, TypeId type) {
    if (map_get(&unit->used_enums, type.index))
        return;
    map_put(unit->arena, &unit->used_enums, type.index, 1);
    FOR_EACH (const ImportedEnum, imported, unit->program->imported_enums)
        if (SAME(imported->type, type) && !is_asserted_unused(unit, &imported->declaration))
            assert_enum(unit, imported);
}

void assert_c_integers(Unit *unit) {
    const Program *program = unit->program;
    FOR_EACH (const ImportedEnum, imported, program->imported_enums)
        if (is_asserted_unused(unit, &imported->declaration))
            assert_enum(unit, imported);
    for (ConstantId id = {1}; id.index < program->constants.count; id.index++) {
        const Constant *constant = program_constant(program, id);
        if (PRESENT(constant->c_value) && (constant->is_used || is_asserted_unused(unit, &constant->declaration)))
            assert_constant(unit, constant);
    }
}
