// The names of the fields of `@repr(C)` structs. A header's macro or a dialect's keyword may have any name, so a file
// that defines such a struct for itself gives each field a prefix. Only the exports header, and the files that include
// it, use the names as they are written. There a collision is reported at the field.
#include "backend/unit.h"
#include "support/text.h"

static bool is_programs_repr_struct(const Program *program, const Adt *adt) {
    return adt->c.layout == STRUCT_REPR_C && program_package(program, &adt->declaration)->has_c_interface;
}

// What C is known to make of the name, or null.
static const char *meaning_in_c(const char *name, TakenNames by_kernel) {
    const TakenNames taken[] = {
        {"linux unix", "a macro in GNU C"},
        {"asm typeof", "a keyword of GNU C"},
        {"errno complex noreturn", "a macro of the C library"},
        {"alignas alignof constexpr nullptr static_assert thread_local typeof_unqual", "a keyword of C23"},
        by_kernel,
    };
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        if (taken[i].names && text_matches(name, taken[i].names))
            return taken[i].meaning;
    return NULL;
}

static bool exports_function(const Program *program) {
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++)
        if (program_function(program, id)->c.entry == C_ENTRY_EXPORT)
            return true;
    return false;
}

void backend_check_field_names(const Program *program, bool names_exports_header, TakenNames by_kernel,
                               Diagnostics *diagnostics) {
    if (!names_exports_header && !exports_function(program))
        return;
    for (AdtId id = {1}; id.index < program->adts.count; id.index++) {
        const Adt *adt = program_adt(program, id);
        if (!is_programs_repr_struct(program, adt))
            continue;
        FOR_EACH (const Field, field, adt->variants.items[0].fields) {
            const char *name = program_text(program, field->name), *meaning = meaning_in_c(name, by_kernel);
            if (meaning)
                diag_help(diag_report(diagnostics, DIAG_FIELD_NAME_TAKEN, field->span,
                                      "the exports header shows this field to C, and '%s' is %s", name, meaning),
                          "give the field another name");
        }
    }
}

void assert_field_names(Unit *unit) {
    const Program *program = unit->program;
    if (!unit->shows_field_names || program->headers.count + program->library_headers.count == 0)
        return;
    for (AdtId id = {1}; id.index < program->adts.count; id.index++) {
        const Adt *adt = program_adt(program, id);
        if (!is_programs_repr_struct(program, adt))
            continue;
        FOR_EACH (const Field, field, adt->variants.items[0].fields) {
            const char *name = program_text(program, field->name);
            const char *message =
                arena_format(unit->arena, "%s: %s.%s has the name of a macro", origin_of(unit, field->span),
                             program_text(program, adt->declaration.name), name);
            buffer_format(&unit->assertions, "_Static_assert(CEE_IS_NO_MACRO(%s), ", name);
            write_string(&unit->assertions, message, strlen(message));
            buffer_text(&unit->assertions, ");\n");
        }
    }
}
