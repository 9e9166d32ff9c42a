// Integers as the source spells them: `ceeC_EINVAL`, `0xFF`, `'-'`, `63 /* NAME_MAX - 1 */`, and `ceeV_Result_Err` for
// a tag. NIR has only the value and its span, so the spelling is read from the source. A name is used only if it is
// declared with that very value, so no span, however it came about, can change what the C means.
#include "backend/unit.h"
#include "support/text.h"
#include "types/integer.h"

enum { SPELLING_MAX_LENGTH = 48 };

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

size_t word_length(const char *text) {
    const char *end = text;
    while (is_digit(*end) || (*end >= 'a' && *end <= 'z') || (*end >= 'A' && *end <= 'Z') || *end == '_')
        end++;
    return (size_t)(end - text);
}

static void define_macro(Unit *unit, const char *name, TypeId type, uint64_t value) {
    const Type *shape = type_get(unit->program, type);
    const bool is_negative = shape->kind == TYPE_INT && integer_is_negative(shape, value);
    buffer_format(&unit->macros, "#define %s %s", name, is_negative ? "(" : "");
    write_integer(&unit->macros, unit->program, type, value);
    buffer_text(&unit->macros, is_negative ? ")\n" : "\n");
}

const char *c_variant(Unit *unit, TypeId type, uint32_t variant) {
    const uint64_t key = map_pair(type_get(unit->program, type)->adt.index, variant);
    uint32_t number = map_get(&unit->variants, key);
    if (number == 0) {
        const char *name = name_variant(unit, type_adt_of(unit->program, type), variant);
        define_macro(unit, name, type, variant);
        VEC_PUSH(unit->arena, &unit->variant_names, name);
        number = unit->variant_names.count;
        map_put(unit->arena, &unit->variants, key, number);
    }
    return unit->variant_names.items[number - 1];
}

// Constants.

void index_constants(Unit *unit) {
    const Program *program = unit->program;
    for (ConstantId id = {1}; id.index < program->constants.count; id.index++) {
        const Constant *constant = program_constant(program, id);
        if (!constant->is_used || !constant->value || constant->value->kind != VALUE_INT ||
            type_kind(program, constant->type) != TYPE_INT)
            continue;
        const uint32_t name = constant->declaration.name.index;
        map_put(unit->arena, &unit->integer_names, name, 1);
        if (!PRESENT(constant->impl) && !PRESENT(constant->interface))
            map_put(unit->arena, &unit->integer_constants, map_pair(name, (uint32_t)constant->value->integer),
                    id.index);
    }
}

// False, with nothing written, unless a constant of that name is written just as the value is.
static bool write_named(Buffer *out, Unit *unit, const char *sign, Symbol name, TypeId type, uint64_t value) {
    const ConstantId id = {map_get(&unit->integer_constants, map_pair(name.index, (uint32_t)value))};
    const Constant *constant = PRESENT(id) ? program_constant(unit->program, id) : NULL;
    if (!constant || constant->value->integer != value || (value > INT32_MAX && (*sign || !SAME(constant->type, type))))
        return false;
    if (!unit->constant_names[id.index]) {
        unit->constant_names[id.index] = name_constant(unit, constant);
        define_macro(unit, unit->constant_names[id.index], constant->type, value);
    }
    buffer_text(out, sign);
    buffer_text(out, unit->constant_names[id.index]);
    return true;
}

// Whether the text has a constant's name, and otherwise only what may stand in a comment of one line.
static bool is_worth_a_comment(const Unit *unit, const char *text, size_t length) {
    bool has_name = false;
    for (size_t at = 0, word = 0; at < length; at += word ? word : 1) {
        word = word_length(text + at);
        const bool is_division = text[at] == '/' && at != 0 && text[at - 1] == ' ' && text[at + 1] == ' ';
        if (word == 0 && !is_division && !strchr(" .+-*%|&^~<>()", text[at]))
            return false;
        const Symbol name = word != 0 ? interner_find(unit->program->interner, text + at, word) : (Symbol){0};
        has_name |= PRESENT(name) && map_get(&unit->integer_names, name.index);
    }
    return has_name;
}

static bool write_as_in_source(Buffer *out, Unit *unit, TypeId type, uint64_t value, const char *text, size_t length) {
    if (length == 3 && text[0] == '\'' && value == (unsigned char)text[1] && value >= ' ' && value <= '~') {
        buffer_bytes(out, text, length);
        return true;
    }
    if (text[0] == '0' && text[1] == 'x' && value <= INT32_MAX) {
        buffer_format(out, "0x%02X", (unsigned)value);
        return true;
    }
    const bool is_negated = text[0] == '-' && type_is_signed(unit->program, type);
    if (is_digit(text[is_negated]))
        return false;
    const size_t word = word_length(text + is_negated);
    const char *rest = text + is_negated + word;
    const bool is_cast = text_starts(rest, " as ") && rest + 4 + word_length(rest + 4) == text + length;
    if (rest != text + length && !is_cast)
        return false;
    const Symbol name = interner_find(unit->program->interner, text + is_negated, word);
    return write_named(out, unit, is_negated ? "-" : "", name, type, is_negated ? 0 - value : value);
}

void write_spelled_integer(Buffer *out, Unit *unit, TypeId type, uint64_t value, Span span) {
    const size_t length = span.end - span.start;
    const bool has_text = span.start != 0 && !source_is_synthesised(span.start) && length != 0 &&
                          length <= SPELLING_MAX_LENGTH && type_kind(unit->program, type) == TYPE_INT;
    const char *text = has_text ? source_text_at(unit->program->sources, span.start) : NULL;
    if (text && write_as_in_source(out, unit, type, value, text, length))
        return;
    write_integer(out, unit->program, type, value);
    if (text && unit->integer_names.count != 0 && is_worth_a_comment(unit, text, length))
        buffer_format(out, " /* %.*s */", (int)length, text);
}
