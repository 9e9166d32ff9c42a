// A value that no arm matches, written as a pattern from the choices that led to it.
#include "check/coverage/coverage.h"
#include "types/integer.h"

enum { MOST_WITNESS_BYTES = 200 };

static void write_value(const Coverage *coverage, Buffer *out, uint32_t *next);

static void write_number(const Coverage *coverage, Buffer *out, const Choice *choice) {
    const uint64_t value = choice->constructor - choice->column.bias;
    if (SAME(choice->column.type, TY(BOOL)))
        buffer_text(out, value ? "true" : "false");
    else if (SAME(choice->column.type, TY(U8)) && value >= ' ' && value <= '~')
        buffer_format(out, value == '\'' || value == '\\' ? "'\\%c'" : "'%c'", (char)value);
    else
        integer_print(out, type_get(coverage->program, choice->column.type), value);
}

static void write_separator(Buffer *out) {
    if (!strchr("([", out->bytes[out->length - 1]))
        buffer_text(out, ", ");
}

static void write_parts(const Coverage *coverage, Buffer *out, const Choice *choice, uint32_t count, uint32_t *next) {
    for (uint32_t i = 0; i < count; i++) {
        write_separator(out);
        if (choice->has_parts)
            write_value(coverage, out, next);
        else
            buffer_char(out, '_');
    }
}

static void write_variant(const Coverage *coverage, Buffer *out, const Choice *choice, uint32_t *next) {
    const Program *program = coverage->program;
    const TypeId type = choice->column.type;
    if (type_is_optional(program, type) && choice->constructor == VARIANT_NULL) {
        buffer_text(out, "null");
        return;
    }
    if (!type_is_optional(program, type) && !type_is_result(program, type))
        buffer_format(out, "%s.", program_text(program, type_adt_of(program, type)->declaration.name));
    buffer_text(out, program_text(program, choice_variant(coverage, choice)->name));
    if (choice_arity(coverage, choice) > 0) {
        buffer_char(out, '(');
        write_parts(coverage, out, choice, choice_arity(coverage, choice), next);
        buffer_char(out, ')');
    }
}

static bool is_unconstrained(const Coverage *coverage, uint32_t index) {
    return index >= coverage->choices.count || coverage->choices.items[index].column.shape == SHAPE_ANY;
}

static void write_struct(const Coverage *coverage, Buffer *out, const Choice *choice, uint32_t *next) {
    const Program *program = coverage->program;
    const char *separator = "";
    bool has_rest = false;
    buffer_format(out, "%s { ", program_text(program, type_adt_of(program, choice->column.type)->declaration.name));
    FOR_EACH (const Field, field, choice_variant(coverage, choice)->fields) {
        if (is_unconstrained(coverage, *next)) {
            has_rest = true;
            ++*next;
            continue;
        }
        buffer_format(out, "%s%s: ", separator, program_text(program, field->name));
        write_value(coverage, out, next);
        separator = ", ";
    }
    if (has_rest)
        buffer_format(out, "%s..", separator);
    buffer_text(out, " }");
}

static void write_sequence(const Coverage *coverage, Buffer *out, const Choice *choice, uint32_t *next) {
    const Column *column = &choice->column;
    const uint32_t arity = choice_arity(coverage, choice);
    const bool is_array = column->shape == SHAPE_ARRAY;
    const bool has_rest = is_array ? arity < type_get(coverage->program, column->type)->length
                                   : !choice->has_parts && choice->constructor == column->last;
    const uint32_t prefix = is_array ? column->array_prefix : arity;
    buffer_char(out, '[');
    write_parts(coverage, out, choice, prefix, next);
    if (has_rest) {
        write_separator(out);
        buffer_text(out, "..");
    }
    write_parts(coverage, out, choice, arity - prefix, next);
    buffer_char(out, ']');
}

static void write_value(const Coverage *coverage, Buffer *out, uint32_t *next) {
    const Choice any = {.column.shape = SHAPE_ANY};
    const Choice *choice = is_unconstrained(coverage, *next) ? &any : &coverage->choices.items[*next];
    ++*next;
    switch (choice->column.shape) {
    case SHAPE_ANY:
    case SHAPE_TEXT:
        buffer_char(out, '_');
        break;
    case SHAPE_NUMBER:
        write_number(coverage, out, choice);
        break;
    case SHAPE_VARIANT:
        write_variant(coverage, out, choice, next);
        break;
    case SHAPE_STRUCT:
        write_struct(coverage, out, choice, next);
        break;
    case SHAPE_ARRAY:
    case SHAPE_SLICE:
        write_sequence(coverage, out, choice, next);
        break;
    }
}

void record_witness(Coverage *coverage) {
    Buffer out = {.arena = coverage->arena};
    uint32_t next = 0;
    write_value(coverage, &out, &next);
    if (out.length > MOST_WITNESS_BYTES) {
        out.length = MOST_WITNESS_BYTES;
        buffer_text(&out, "…");
    }
    coverage->witness = buffer_string(&out);
}
