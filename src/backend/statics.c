// Writes statics as C objects (§39.5, §39.6). A static that is private to CeeSafe is defined only if the generated code
// names it. One that C can see is declared with C's type, and is accessed through a pointer cast to the compiler's
// type.
#include "backend/unit.h"
#include "support/text.h"
#include "types/sharing.h"

static const char *name_of(const Unit *unit, StaticId id) {
    return unit->statics[id.index].name;
}

static bool is_shared(const Unit *unit, const Static *record) {
    return unit->shared && record->kind != STATIC_IMPORTED && record->kind != STATIC_C_VALUE;
}

static void write_declaration(Buffer *out, Unit *unit, const Static *record, const char *name) {
    if (PRESENT(record->c_name)) {
        write_foreign_object(out, unit, record->type, record->is_read_only, name);
        return;
    }
    const char *type = c_complete_type(unit, record->type);
    const bool is_pointer = type[strlen(type) - 1] == '*';
    buffer_text(out, is_shared(unit, record) ? "CEE_SHARED " : c_static_keyword(unit));
    buffer_text(out, record->is_read_only && !is_pointer ? "const " : "");
    write_type_before_name(out, type);
    buffer_text(out, record->is_read_only && is_pointer ? "const " : "");
    buffer_text(out, name);
}

// Written aside first, since naming a type may write to the same section.
static void declare(Buffer *out, Unit *unit, const Static *record, const char *name) {
    Buffer line = {.arena = unit->arena};
    write_declaration(&line, unit, record, name);
    begin_configured(out, unit->program, record->condition);
    buffer_format(out, "%s%s;\n", PRESENT(record->c_name) || is_shared(unit, record) ? "extern " : "",
                  buffer_string(&line));
    end_configured(out, record->condition);
}

void declare_exported_statics(Buffer *out, Unit *unit) {
    for (StaticId id = {1}; id.index < unit->program->statics.count; id.index++) {
        const Static *record = program_static(unit->program, id);
        if (record->kind == STATIC_EXPORTED)
            declare(out, unit, record, program_text(unit->program, record->c_name));
    }
}

// What CeeSafe only reads may be `const` in C, a `Volatile` or an atomic `volatile`, and a byte any character type.
static void assert_imported(Unit *unit, const Static *record, const char *name) {
    Program *program = unit->program;
    Buffer type = {.arena = unit->arena};
    write_foreign_object(&type, unit, record->type, false, "");
    const char *spelled = buffer_string(&type);
    const bool is_bytes = strcmp(spelled, "uint8_t") == 0 || text_starts(spelled, "uint8_t [");
    const bool is_volatile = PRESENT(type_wrapped_scalar(program, record->type));
    const char *qualifiers =
        arena_format(unit->arena, "%s%s", record->is_read_only ? "const" : "", is_volatile ? " volatile" : "");
    begin_configured(&unit->assertions, program, record->condition);
    buffer_format(&unit->assertions, "_Static_assert(CEE_DATA_IS%s(%s, %s, %s%s)", is_bytes ? "_BYTES" : "", name,
                  qualifiers, is_bytes ? "char" : "", spelled + (is_bytes ? strlen("uint8_t") : 0));
    if (unit->options->forbids_unsafe) // `extern char name[];` is compatible with an array of any length.
        buffer_format(&unit->assertions, " && sizeof(%s) == sizeof(%s)", name, spelled);
    end_claim(
        unit, record->declaration.span, record->declaration.name,
        arena_format(unit->arena, "%s%s", record->is_read_only ? "" : "a writable ", type_name(program, record->type)));
    end_configured(&unit->assertions, record->condition);
}

static void assert_c_value(Unit *unit, const Static *record) {
    const char *expression = program_text(unit->program, record->value->text);
    if (type_kind(unit->program, record->type) == TYPE_POINTER)
        buffer_format(&unit->assertions, "_Static_assert(CEE_IS_STRING((%s))", expression);
    else
        buffer_format(&unit->assertions, "_Static_assert(CEE_FITS((%s), %s)", expression, c_type(unit, record->type));
    end_claim(unit, record->declaration.span, record->declaration.name, type_name(unit->program, record->type));
}

static const char *c_shared_static(Unit *unit, StaticId id) {
    const Static *record = program_static(unit->program, id);
    const SharedName *shared = &unit->shared->statics[id.index];
    const char *name = PRESENT(record->c_name) ? program_text(unit->program, record->c_name) : shared->name;
    unit->statics[id.index] = (CStatic){name, true};
    if (!PRESENT(record->c_name) || !unit->options->exports_header)
        declare(&unit->data, unit, record, name);
    if (!is_defined_elsewhere(unit, shared))
        VEC_PUSH(unit->arena, &unit->wanted_statics, id);
    return name;
}

const char *c_static(Unit *unit, StaticId id) {
    CStatic *state = &unit->statics[id.index];
    if (state->name)
        return state->name;
    const Static *record = program_static(unit->program, id);
    want_header_of(unit, &record->declaration);
    if (is_shared(unit, record))
        return c_shared_static(unit, id);
    state->name = PRESENT(record->c_name) ? program_text(unit->program, record->c_name) : name_static(unit, record);
    state->is_declared = PRESENT(record->c_name);
    if (record->kind != STATIC_IMPORTED)
        VEC_PUSH(unit->arena, &unit->wanted_statics, id);
    else if (record->has_header)
        assert_imported(unit, record, state->name);
    else
        declare(&unit->data, unit, record, state->name);
    return state->name;
}

void assert_static(Unit *unit, StaticId id) {
    const Static *record = program_static(unit->program, id);
    if (record->kind == STATIC_IMPORTED)
        c_static(unit, id);
    else if (record->kind == STATIC_C_VALUE && record->value && !SAME(record->type, TY(BOOL)))
        assert_c_value(unit, record);
}

const char *c_declared_static(Unit *unit, StaticId id) {
    const char *name = c_static(unit, id);
    if (!unit->statics[id.index].is_declared)
        declare(&unit->data, unit, program_static(unit->program, id), name);
    unit->statics[id.index].is_declared = true;
    return name;
}

void want_exported_statics(Unit *unit) {
    if (!unit->options->exports_header)
        declare_exported_statics(&unit->data, unit);
    for (StaticId id = {1}; id.index < unit->program->statics.count; id.index++)
        if (program_static(unit->program, id)->kind == STATIC_EXPORTED || program_static(unit->program, id)->is_kept)
            c_static(unit, id);
}

// A C compiler takes two symbols for two objects, so it would decide comparisons and bounds from an address that it
// can see. The read is volatile, and the constant itself is not, since GCC would put that among the writable data.
const char *c_static_to_read(Unit *unit, StaticId id) {
    const char *name = c_static(unit, id);
    return PRESENT(program_static(unit->program, id)->linker_symbol)
               ? arena_format(unit->arena, "CEE_UNFORESEEN(%s)", name)
               : name;
}

static void define_linker_symbol(Unit *unit, const Static *record, const char *name) {
    Buffer *out = &unit->static_definitions;
    buffer_format(out, "extern char cee_symbol_%s[] __asm__(\"%s\");\n", name,
                  program_text(unit->program, record->linker_symbol));
    write_declaration(out, unit, record, name);
    buffer_format(out, " = (void *)cee_symbol_%s;\n", name);
}

// Without an alignment of its own, GCC may raise a static's, and leave gaps in a table that the linker gathers.
static void write_placement(Buffer *out, Unit *unit, const Static *record) {
    buffer_text(out, record->is_kept ? " CEE_KEPT" : "");
    if (!PRESENT(record->section))
        return;
    buffer_format(out, " CEE_SECTION(\"%s\", ", program_text(unit->program, record->section));
    if (PRESENT(record->c_name))
        write_foreign_object(out, unit, record->type, false, "");
    else
        buffer_text(out, c_complete_type(unit, record->type));
    buffer_char(out, ')');
}

void define_static(Unit *unit, StaticId id) {
    const Static *record = program_static(unit->program, id);
    Buffer *out = &unit->static_definitions;
    Buffer value = {.arena = unit->arena};
    unit->statics[id.index].is_declared = true;
    if (PRESENT(record->linker_symbol)) {
        define_linker_symbol(unit, record, name_of(unit, id));
        return;
    }
    if (record->kind == STATIC_C_VALUE && !SAME(record->type, TY(BOOL)))
        assert_c_value(unit, record);
    begin_configured(out, unit->program, record->condition);
    if (write_static_value(&value, unit, id))
        buffer_text(out, "__extension__ ");
    write_declaration(out, unit, record, name_of(unit, id));
    write_placement(out, unit, record);
    buffer_format(out, " = %s;\n", buffer_string(&value));
    end_configured(out, record->condition);
}
