// The constructors of a column, as numbers: an integer's values, a variant's index, a slice's lengths, a string's
// symbol. A struct or an array has the one constructor 0.
#include "check/coverage/coverage.h"
#include "types/integer.h"

// A slice pattern, or a string taken as one.
typedef struct {
    uint32_t count, prefix;
    bool has_rest;
} Sequence;

static Sequence sequence_of(const Coverage *coverage, const HirPattern *pattern) {
    if (pattern->kind == HIR_PATTERN_SLICE)
        return (Sequence){pattern->slice.elements.count, pattern->slice.prefix_count, pattern->slice.has_rest};
    const uint32_t length = symbol_length(coverage->program->interner, pattern->text);
    return (Sequence){length, length, false};
}

static uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

// Lengths past the longest fixed pattern, with room for the longest prefix and suffix, are all alike.
static Column describe_sequences(const Coverage *coverage, Range rows, TypeId id) {
    uint32_t past_fixed = 0;
    uint32_t prefix = 0;
    uint32_t suffix = 0;
    bool has_slice_pattern = false;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        const HirPattern *pattern = first_cell(coverage, row).pattern;
        if (!pattern)
            continue;
        const Sequence sequence = sequence_of(coverage, pattern);
        has_slice_pattern |= pattern->kind == HIR_PATTERN_SLICE;
        past_fixed = larger(past_fixed, sequence.has_rest ? 0 : sequence.count + 1);
        prefix = larger(prefix, sequence.prefix);
        suffix = larger(suffix, sequence.count - sequence.prefix);
    }
    const Type *type = type_get(coverage->program, id);
    if (type->kind == TYPE_ARRAY && !PRESENT(type->arguments))
        return (Column){.shape = SHAPE_ARRAY,
                        .type = id,
                        .array_arity = type->length < prefix + suffix ? (uint32_t)type->length : prefix + suffix,
                        .array_prefix = prefix};
    if (!has_slice_pattern)
        return (Column){.shape = SHAPE_TEXT, .type = id, .last = UINT64_MAX};
    return (Column){.shape = SHAPE_SLICE, .type = id, .last = larger(past_fixed, prefix + suffix)};
}

static Column describe_numbers(const Coverage *coverage, TypeId id) {
    const Type *type = type_get(coverage->program, id);
    if (type->kind == TYPE_GENERIC)
        return (Column){.shape = SHAPE_NUMBER, .type = TY(U64), .last = UINT64_MAX};
    return (Column){.shape = SHAPE_NUMBER,
                    .type = id,
                    .last = integer_max(type) - integer_min(type),
                    .bias = 0 - integer_min(type)};
}

Column describe_column(const Coverage *coverage, Range rows) {
    const HirPattern *pattern = NULL;
    for (uint32_t row = rows.begin; row < rows.end && !pattern; row++)
        pattern = first_cell(coverage, row).pattern;
    if (!pattern)
        return (Column){.shape = SHAPE_ANY};
    if (pattern->kind == HIR_PATTERN_RANGE)
        return describe_numbers(coverage, pattern->type);
    if (pattern->kind == HIR_PATTERN_STRUCT)
        return (Column){.shape = SHAPE_STRUCT, .type = pattern->type};
    if (pattern->kind == HIR_PATTERN_VARIANT)
        return (Column){.shape = SHAPE_VARIANT,
                        .type = pattern->type,
                        .last = type_adt_of(coverage->program, pattern->type)->variants.count - 1};
    return describe_sequences(coverage, rows, pattern->type);
}

Entry column_entry(const Coverage *coverage, const Column *column, const HirPattern *pattern, uint32_t row) {
    switch (column->shape) {
    case SHAPE_NUMBER:
        return (Entry){pattern->range.low + column->bias, pattern->range.high + column->bias, row};
    case SHAPE_TEXT:
        return (Entry){pattern->text.index, pattern->text.index, row};
    case SHAPE_VARIANT:
        return (Entry){pattern->fields.variant, pattern->fields.variant, row};
    case SHAPE_SLICE: {
        const Sequence sequence = sequence_of(coverage, pattern);
        return (Entry){sequence.count, sequence.has_rest ? column->last : sequence.count, row};
    }
    case SHAPE_ANY:
    case SHAPE_STRUCT:
    case SHAPE_ARRAY:
        return (Entry){0, 0, row};
    }
    UNREACHABLE();
}

const Variant *choice_variant(const Coverage *coverage, const Choice *choice) {
    return &type_adt_of(coverage->program, choice->column.type)->variants.items[choice->constructor];
}

uint32_t choice_arity(const Coverage *coverage, const Choice *choice) {
    switch (choice->column.shape) {
    case SHAPE_VARIANT:
    case SHAPE_STRUCT:
        return choice_variant(coverage, choice)->fields.count;
    case SHAPE_ARRAY:
        return choice->column.array_arity;
    case SHAPE_SLICE:
        return (uint32_t)choice->constructor;
    case SHAPE_ANY:
    case SHAPE_NUMBER:
    case SHAPE_TEXT:
        return 0;
    }
    UNREACHABLE();
}

static const HirPattern *byte_pattern(Coverage *coverage, uint8_t byte) {
    if (!coverage->bytes) {
        coverage->bytes = ARENA_ARRAY(coverage->arena, HirPattern, UINT8_MAX + 1);
        for (uint64_t value = 0; value <= UINT8_MAX; value++)
            coverage->bytes[value] = (HirPattern){.kind = HIR_PATTERN_RANGE, .type = TY(U8), .range = {value, value}};
    }
    return &coverage->bytes[byte];
}

const HirPattern *test_of_part(Coverage *coverage, const HirPattern *pattern, uint32_t index, uint32_t arity) {
    if (!pattern)
        return NULL;
    if (pattern->kind == HIR_PATTERN_TEXT)
        return byte_pattern(coverage, (uint8_t)program_text(coverage->program, pattern->text)[index]);
    if (pattern->kind != HIR_PATTERN_SLICE)
        return test_of(coverage, pattern_at(coverage, pattern->fields.patterns.items[index]));
    const uint32_t skipped = arity - pattern->slice.elements.count;
    if (index >= pattern->slice.prefix_count && index - pattern->slice.prefix_count < skipped)
        return NULL;
    return test_of(
        coverage,
        pattern_at(coverage,
                   pattern->slice.elements.items[index < pattern->slice.prefix_count ? index : index - skipped]));
}
