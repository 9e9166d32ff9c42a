// What lets a debugger take CeeSafe's own names, in a hosted program that is built with `-g`.
#include "backend/unit.h"
#include "support/text.h"

// Keywords, and the macros and types of rt.h's headers or of a compiler that start with a small letter.
#define TAKEN_NAMES                                                                                                 \
    "alignas alignof asm auto bool break case char const constexpr continue default do double else enum extern "    \
    "false float for goto i386 if inline int linux long main mips nullptr offsetof register restrict return short " \
    "signed sizeof static static_assert struct switch thread_local true typedef typeof typeof_unqual union unix "   \
    "unreachable unsigned void volatile while cee*"

static void note_c_name(Unit *unit, Symbol name) {
    if (PRESENT(name))
        map_put(unit->arena, &unit->c_names, name.index, 1);
}

// A header's macro may mention any name, so beside a header every local keeps its prefix.
void choose_plain_names(Unit *unit) {
    const Program *program = unit->program;
    unit->has_plain_names = unit->options->names_for_debugger && !unit->options->exports_header &&
                            program->headers.count + program->library_headers.count == 0;
    if (!unit->has_plain_names)
        return;
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++)
        note_c_name(unit, program_function(program, id)->c.name);
    for (ConstantId id = {1}; id.index < program->constants.count; id.index++)
        note_c_name(unit, program_constant(program, id)->c_name);
    for (StaticId id = {1}; id.index < program->statics.count; id.index++)
        note_c_name(unit, program_static(program, id)->c_name);
}

bool can_keep_name(const Unit *unit, Symbol name) {
    const char *text = program_text(unit->program, name);
    return unit->has_plain_names && text[0] >= 'a' && text[0] <= 'z' && !map_get(&unit->c_names, name.index) &&
           !looks_like_a_local(text) && !text_ends(text, "_t") && !text_matches(text, TAKEN_NAMES);
}

static void write_mangled_part(Buffer *out, const char *part) {
    buffer_format(out, "%zu%s", strlen(part), part);
}

// The symbol is that of the C++ function `ceeF_Ring_push::Ring::push`. It can clash with no C name, and a debugger
// finds such a function by its last parts.
void write_debugger_alias(Buffer *out, Unit *unit, const Function *function, const char *c_name) {
    const Program *program = unit->program;
    if (!unit->options->names_for_debugger || PRESENT(function->closure.enclosing) ||
        function->role == ROLE_DROP_BLOCK || program_package(program, &function->declaration)->is_standard)
        return;
    const TypeId owner = PRESENT(function->impl) ? program_impl(program, function->impl)->target : (TypeId){0};
    buffer_format(out, "CEE_DEBUGGER_NAME(%s, \"_ZN", c_name);
    write_mangled_part(out, c_name);
    if (PRESENT(owner) && type_kind(program, owner) == TYPE_ADT)
        write_mangled_part(out, unmarked_name(program_text(program, type_adt_of(program, owner)->declaration.name)));
    write_mangled_part(out, unmarked_name(program_text(program, function->declaration.name)));
    buffer_text(out, "E\")\n");
}
