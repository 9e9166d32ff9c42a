// Integers, strings and the data of constants, as C spells them.
#include "backend/unit.h"
#include "types/integer.h"

enum { LINE_WIDTH = 100 };

static void write_hexadecimal(Buffer *out, uint64_t value) {
    buffer_text(out, "0x");
    for (unsigned shift = value > UINT32_MAX ? 64 : 32; shift != 0; shift -= 4)
        buffer_char(out, "0123456789ABCDEF"[value >> (shift - 4) & 15]);
    buffer_char(out, 'u');
}

void write_integer(Buffer *out, const Program *program, TypeId id, uint64_t value) {
    const Type *type = type_get(program, id);
    const bool is_signed = type->kind == TYPE_INT && type->is_signed;
    if (type->kind == TYPE_BOOL) {
        buffer_text(out, value ? "true" : "false");
    } else if (type->kind == TYPE_FLOAT) {
        write_float(out, program, type, value);
    } else if (type->kind == TYPE_C_CHAR) {
        buffer_text(out, "(char)");
        buffer_decimal(out, value & UINT8_MAX);
    } else if (is_signed && type->bits >= 32 && value == integer_min(type)) {
        buffer_text(out, type->bits == 32 ? "INT32_MIN" : "INT64_MIN"); // Its magnitude is not a value of the type.
    } else if (is_signed && integer_is_negative(type, value)) {
        buffer_char(out, '-');
        buffer_decimal(out, 0 - value);
    } else if (is_signed || value <= INT32_MAX) {
        buffer_decimal(out, value);
    } else {
        write_hexadecimal(out, value);
    }
}

// An octal escape has all three digits, so it never takes in the next character, and `??` never starts a trigraph.
void write_string(Buffer *out, const char *bytes, size_t length) {
    buffer_char(out, '"');
    for (size_t i = 0; i < length; i++) {
        const unsigned char c = (unsigned char)bytes[i];
        if (c == '\n') {
            buffer_text(out, "\\n");
        } else if (c < ' ' || c > '~') {
            const char escape[] = {'\\', (char)('0' + c / 64), (char)('0' + c / 8 % 8), (char)('0' + c % 8)};
            buffer_bytes(out, escape, sizeof escape);
        } else {
            if (c == '"' || c == '\\' || (c == '?' && i != 0 && bytes[i - 1] == '?'))
                buffer_char(out, '\\');
            buffer_char(out, (char)c);
        }
    }
    buffer_char(out, '"');
}

void separate_elements(Buffer *out, size_t *line_start) {
    if (out->length - *line_start < LINE_WIDTH) {
        buffer_text(out, ", ");
        return;
    }
    buffer_text(out, ",\n    ");
    *line_start = out->length;
}

// C promises only short string literals, but gcc and clang read a long one many times faster than a list of numbers.
static void define_long_text(Unit *unit, Symbol text, uint32_t number) {
    Buffer *out = &unit->data;
    const char *bytes = program_text(unit->program, text);
    buffer_format(out, "__extension__ %sconst uint8_t ceeS_%u[] =", c_static_keyword(unit), number);
    for (uint32_t at = 0, length = symbol_length(unit->program->interner, text); at < length; at += LINE_WIDTH) {
        buffer_text(out, "\n    ");
        write_string(out, bytes + at, length - at < LINE_WIDTH ? length - at : LINE_WIDTH);
    }
    buffer_text(out, ";\n");
}

void write_text_storage(Buffer *out, Unit *unit, Symbol text) {
    const uint32_t length = symbol_length(unit->program->interner, text);
    if (is_pooled(unit, text)) {
        write_pooled_text(out, unit, text);
    } else if (length <= STRING_MAX_LENGTH) {
        write_string(out, program_text(unit->program, text), length);
    } else {
        if (!map_get(&unit->long_texts, text.index)) {
            map_put(unit->arena, &unit->long_texts, text.index, unit->long_texts.count + 1);
            define_long_text(unit, text, unit->long_texts.count);
        }
        buffer_text(out, "ceeS_");
        buffer_decimal(out, map_get(&unit->long_texts, text.index));
    }
}

static void write_text_initialiser(Buffer *out, Unit *unit, Symbol text) {
    buffer_text(out, "{CEE_UNCONST(");
    write_text_storage(out, unit, text);
    buffer_text(out, "), ");
    buffer_decimal(out, symbol_length(unit->program->interner, text));
    buffer_char(out, '}');
}

void write_text(Buffer *out, Unit *unit, Symbol text) {
    const uint32_t length = symbol_length(unit->program->interner, text);
    if (length > STRING_MAX_LENGTH) {
        buffer_text(out, "(cee_bytes)");
        write_text_initialiser(out, unit, text);
        return;
    }
    buffer_text(out, "CEE_TEXT(");
    write_text_storage(out, unit, text);
    buffer_char(out, ')');
}

static bool is_zero(const Value *value) {
    for (uint32_t i = 0; i < value->elements.count; i++)
        if (!is_zero(value->elements.items[i]))
            return false;
    return value->kind != VALUE_TEXT && (value->kind != VALUE_INT || value->integer == 0);
}

static void write_elements(Buffer *out, Unit *unit, const Value *value, bool are_bare) {
    const bool is_repeat = value->kind == VALUE_REPEAT;
    const uint64_t length = is_repeat ? type_get(unit->program, value->type)->length : value->elements.count;
    const uint64_t count = is_repeat && is_zero(value) ? 1 : length; // C zeroes the rest.
    size_t line_start = out->length;
    buffer_char(out, '{');
    for (uint64_t i = 0; i < count; i++) {
        if (i != 0)
            separate_elements(out, &line_start);
        write_initialiser(out, unit, value->elements.items[is_repeat ? 0 : i], are_bare);
    }
    buffer_text(out, count == 0 ? "0}" : "}");
}

void write_initialiser(Buffer *out, Unit *unit, const Value *value, bool is_bare) {
    const Program *program = unit->program;
    if (value->kind == VALUE_INT) {
        write_integer(out, program, value->type, value->integer);
    } else if (value->kind == VALUE_TEXT && !PRESENT(value->text)) {
        buffer_text(out, "{CEE_NOWHERE, 0}");
    } else if (value->kind == VALUE_TEXT) {
        write_text_initialiser(out, unit, value->text);
    } else if (PRESENT(type_wrapped_scalar(program, value->type))) {
        write_initialiser(out, unit, value->elements.items[0], is_bare);
    } else if (type_kind(program, value->type) == TYPE_ADT) {
        write_elements(out, unit, value, type_adt_of(program, value->type)->c.layout == STRUCT_REPR_C);
    } else if (is_bare) {
        write_elements(out, unit, value, true);
    } else {
        buffer_char(out, '{');
        write_elements(out, unit, value, false);
        buffer_char(out, '}');
    }
}

// The definition is written aside first, since a long text within it is data too.
const char *c_constant(Unit *unit, ConstantId id) {
    if (unit->constant_names[id.index])
        return unit->constant_names[id.index];
    const Constant *constant = program_constant(unit->program, id);
    const char *name = unit->constant_names[id.index] = name_constant(unit, constant);
    Buffer definition = {.arena = unit->arena};
    buffer_format(&definition, "%sconst %s %s = ", c_static_keyword(unit), c_complete_type(unit, constant->type), name);
    write_initialiser(&definition, unit, constant->value, false);
    buffer_text(&definition, ";\n");
    buffer_bytes(&unit->data, definition.bytes, definition.length);
    return name;
}
