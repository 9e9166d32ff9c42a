// The names of the fields of `@repr(C)` structs. A header's macro or a dialect's keyword may have any name, so a file
// that defines such a struct for itself gives each field a prefix. Only the exports header, and the files that include
// it, use the names as they are written. There a collision is reported at the field.
#include "backend/unit.h"

static bool is_programs_repr_struct(const Program *program, const Adt *adt) {
    return adt->is_repr_c && !program_is_library(program, &adt->declaration);
}

typedef struct {
    const char *name, *meaning;
} TakenName;

// What C is known to make of the name, or null.
static const char *meaning_in_c(const char *name, bool is_for_linux) {
    static const char gnu_macro[] = "a macro in GNU C", gnu_keyword[] = "a keyword of GNU C";
    static const char library[] = "a macro of the C library", c23[] = "a keyword of C23";
    static const TakenName taken[] = {
        {"linux", gnu_macro},  {"unix", gnu_macro},    {"asm", gnu_keyword},  {"typeof", gnu_keyword},
        {"errno", library},    {"complex", library},   {"noreturn", library}, {"alignas", c23},
        {"alignof", c23},      {"constexpr", c23},     {"nullptr", c23},      {"static_assert", c23},
        {"thread_local", c23}, {"typeof_unqual", c23},
    };
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        if (strcmp(name, taken[i].name) == 0)
            return taken[i].meaning;
    return is_for_linux && strcmp(name, "current") == 0 ? "a macro of Linux" : NULL;
}

static bool exports_function(const Program *program) {
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++)
        if (program_function(program, id)->is_exported)
            return true;
    return false;
}

void backend_check_field_names(const Program *program, bool names_exports_header, bool is_for_linux,
                               Diagnostics *diagnostics) {
    if (!names_exports_header && !exports_function(program))
        return;
    for (AdtId id = {1}; id.index < program->adts.count; id.index++) {
        const Adt *adt = program_adt(program, id);
        if (!is_programs_repr_struct(program, adt))
            continue;
        FOR_EACH (const Field, field, adt->variants.items[0].fields) {
            const char *name = program_text(program, field->name), *meaning = meaning_in_c(name, is_for_linux);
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
