// The intrinsic `literalOr`, which tells a pointer into one of the program's literals from every other pointer without
// reading it. lib/kernel needs that for the names which safe code passes as `*CChar`, and which a kernel keeps.
//
// C gives no bounds for its string literals, and need not give two equal ones the same address. So in a program that
// reaches the intrinsic, the literals that have a NUL become the members of one constant, and the test is whether an
// address lies inside that:
//
//     static const struct { char f_0[1], f_1_disk[6]; } cee_literals = {"", "disk\000"};
//
// Each member ends with C's own NUL, so text that starts at any byte of the pool also ends inside it. Each unit of a
// split program has its own pool and test, and main.c's test calls the others.
#include "backend/unit.h"

#define SIGNATURE "char *%s(char *cee_text, char *cee_otherwise)"

enum { STEM_MAX_LENGTH = 24 };

void start_literal_pool(Unit *unit) {
    FOR_EACH (const Instance, instance, unit->instances->list) {
        const Function *function = program_function(unit->program, instance->callee.function);
        unit->literals.is_needed |= function && function->intrinsic == INTRINSIC_LITERAL_OR;
    }
}

bool is_pooled(const Unit *unit, Symbol text) {
    return unit->literals.is_needed && program_text_has_nul(unit->program, text) &&
           symbol_length(unit->program->interner, text) <= STRING_MAX_LENGTH;
}

// The number keeps members apart, and the letters are for the reader.
static void write_member(Buffer *out, const Unit *unit, Symbol text) {
    buffer_format(out, "f_%u_", (unsigned)map_get(&unit->literals.numbers, text.index));
    const char *bytes = program_text(unit->program, text);
    for (const char *c = bytes; *c && c - bytes < STEM_MAX_LENGTH; c++)
        if ((*c >= 'a' && *c <= 'z') || (*c >= 'A' && *c <= 'Z') || (*c >= '0' && *c <= '9'))
            buffer_char(out, *c);
}

void write_pooled_text(Buffer *out, Unit *unit, Symbol text) {
    LiteralPool *pool = &unit->literals;
    if (!map_get(&pool->numbers, text.index)) {
        VEC_PUSH(unit->arena, &pool->texts, text);
        map_put(unit->arena, &pool->numbers, text.index, pool->texts.count);
    }
    buffer_text(out, "cee_literals.");
    write_member(out, unit, text);
}

const char *c_literal_or(const Unit *unit) {
    return unit->shared ? unit->shared->literal_or : "cee_literal_or";
}

static const char *linkage(const Unit *unit) {
    return unit->shared ? "CEE_SHARED " : "static CEE_MAYBE_UNUSED ";
}

void write_literal_pool(Buffer *out, const Unit *unit) {
    if (!unit->literals.is_needed)
        return;
    const Interner *interner = unit->program->interner;
    buffer_text(out, "static const struct {\n    char f_0[1];\n");
    FOR_EACH (const Symbol, text, unit->literals.texts) {
        buffer_text(out, "    char ");
        write_member(out, unit, *text);
        buffer_format(out, "[%u];\n", (unsigned)symbol_length(interner, *text) + 1);
    }
    buffer_text(out, "} cee_literals = {\n    \"\",\n");
    FOR_EACH (const Symbol, text, unit->literals.texts) {
        buffer_text(out, "    ");
        write_string(out, program_text(unit->program, *text), symbol_length(interner, *text));
        buffer_text(out, ",\n");
    }
    buffer_format(out, "};\n%s" SIGNATURE ";\n\n", linkage(unit), c_literal_or(unit));
}

void write_literal_or(Buffer *out, const Unit *unit, const char *name, const CNames *others) {
    if (!unit->literals.is_needed)
        return;
    for (uint32_t i = 0; i < others->count; i++)
        buffer_format(out, "%s" SIGNATURE ";\n", linkage(unit), others->items[i]);
    if (strcmp(name, c_literal_or(unit)) != 0)
        buffer_format(out, "%s" SIGNATURE ";\n", linkage(unit), name);
    buffer_format(out, "%s" SIGNATURE " {\n", linkage(unit), name);
    for (uint32_t i = 0; i < others->count; i++)
        buffer_format(out, "    cee_otherwise = %s(cee_text, cee_otherwise);\n", others->items[i]);
    buffer_text(out, "    return (uintptr_t)cee_text - (uintptr_t)&cee_literals < sizeof cee_literals ? cee_text : "
                     "cee_otherwise;\n}\n\n");
}
