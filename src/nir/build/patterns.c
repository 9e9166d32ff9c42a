// Testing a place against a pattern, which only reads (§15.2).
//
// Which alternative of an or-pattern matched decides what is bound, so a pattern is lowered once for each *way* it can
// match: `choices` holds the alternative taken in each such or-pattern. Other or-patterns are plain tests.
#include "nir/build/builder.h"
#include "types/integer.h"

enum { ANY_ALTERNATIVE = 0 }; // In `choices`, which counts alternatives from 1.

static const HirPattern *pattern_of(const Builder *builder, HirPatternId id) {
    return hir_pattern(builder->hir, id);
}

HirPatternId chosen(const Builder *builder, HirPatternId id) {
    while (pattern_of(builder, id)->kind == HIR_PATTERN_OR && builder->choices[id.index] != ANY_ALTERNATIVE)
        id = pattern_of(builder, id)->alternatives.items[builder->choices[id.index] - 1];
    return id;
}

void first_way(Builder *builder, HirPatternId id, bool tries_every_alternative) {
    if (pattern_of(builder, id)->kind == HIR_PATTERN_OR)
        builder->choices[id.index] = tries_every_alternative || hir_pattern_binds(builder->hir, id);
    const HirPatternList parts = hir_pattern_parts(builder->hir, id);
    FOR_EACH (const HirPatternId, part, parts)
        first_way(builder, *part, tries_every_alternative);
}

// An odometer whose last wheel turns fastest. After the last way it is back at the first, and gives false.
bool next_way(Builder *builder, HirPatternId id) {
    const HirPatternList parts = hir_pattern_parts(builder->hir, id);
    if (pattern_of(builder, id)->kind != HIR_PATTERN_OR) {
        for (uint32_t i = parts.count; i-- != 0;)
            if (next_way(builder, parts.items[i]))
                return true;
        return false;
    }
    uint32_t *choice = &builder->choices[id.index];
    if (*choice == ANY_ALTERNATIVE)
        return false;
    if (next_way(builder, parts.items[*choice - 1]))
        return true;
    *choice = *choice % parts.count + 1;
    return *choice != 1;
}

static PlaceId elements_at(Builder *builder, PlaceId place) {
    return shape_at(builder, place)->kind == TYPE_ARRAY ? place : referent_of(builder, place);
}

static NirOperand from_the_end(Builder *builder, PlaceId elements, uint32_t distance, Span span) {
    const NirOperand length = emit_length(builder, elements, span);
    if (length.kind == OPERAND_INT)
        return integer_operand(TY(USIZE), length.integer - distance, span);
    return distance == 0 ? length : emit_unchecked(builder, NO_PLACE, OP_SUB, length, distance);
}

// The place that the pattern's part at `index` tests.
PlaceId matched_part(Builder *builder, HirPatternId id, PlaceId place, uint32_t index) {
    const HirPattern *pattern = pattern_of(builder, id);
    if (pattern->kind == HIR_PATTERN_VARIANT)
        return payload_of(builder, place, pattern->fields.variant, index);
    if (pattern->kind == HIR_PATTERN_STRUCT)
        return field_of(builder, place, index);
    if (pattern->kind == HIR_PATTERN_DEREF)
        return referent_of(builder, place);
    if (pattern->kind != HIR_PATTERN_SLICE)
        return place;
    const PlaceId elements = elements_at(builder, place);
    return element_of(builder, elements,
                      index < pattern->slice.prefix_count
                          ? integer_operand(TY(USIZE), index, pattern->span)
                          : from_the_end(builder, elements, pattern->slice.elements.count - index, pattern->span));
}

PlaceId pattern_rest(Builder *builder, const HirPattern *slice, PlaceId place) {
    const PlaceId elements = elements_at(builder, place);
    const uint32_t before = slice->slice.prefix_count;
    const NirOperand high = from_the_end(builder, elements, slice->slice.elements.count - before, slice->span);
    return emit_subslice(builder, elements, integer_operand(TY(USIZE), before, slice->span), high, slice->span);
}

static void test_range(Builder *builder, const HirPattern *pattern, PlaceId place, BlockId otherwise) {
    const NirOperand value = copy_of(builder, place, pattern->span);
    const NirOperand low = integer_operand(pattern->type, pattern->range.low, pattern->span);
    const NirOperand high = integer_operand(pattern->type, pattern->range.high, pattern->span);
    if (low.integer == high.integer) {
        const BlockId next = new_block(builder);
        switch_on(builder, value, (NirEdge[]){{low.integer, next}, {0, otherwise}}, 2);
        enter(builder, next);
        return;
    }
    if (low.integer != integer_min(shape_at(builder, place)))
        go_on_if(builder, OP_GE, value, low, otherwise);
    if (high.integer != integer_max(shape_at(builder, place)))
        go_on_if(builder, OP_LE, value, high, otherwise);
}

static void test_text(Builder *builder, const HirPattern *pattern, PlaceId place, BlockId otherwise) {
    if (shape_at(builder, place)->is_mutable)
        place = emit_borrow(builder, referent_of(builder, place), BORROW_SHARED, pattern->span);
    const NirOperand text = {
        .kind = OPERAND_TEXT, .type = type_at(builder, place), .span = pattern->span, .text = pattern->text};
    go_on_if(builder, OP_EQ, copy_of(builder, place, pattern->span), text, otherwise);
}

static void test_length(Builder *builder, const HirPattern *pattern, PlaceId place, BlockId otherwise) {
    const uint32_t count = pattern->slice.elements.count;
    const Type *type = shape_at(builder, place);
    if ((type->kind == TYPE_ARRAY && !PRESENT(type->arguments)) || (pattern->slice.has_rest && count == 0))
        return;
    go_on_if(builder, pattern->slice.has_rest ? OP_GE : OP_EQ,
             emit_length(builder, elements_at(builder, place), pattern->span),
             integer_operand(TY(USIZE), count, pattern->span), otherwise);
}

static void test_alternatives(Builder *builder, HirPatternList alternatives, PlaceId place, BlockId otherwise) {
    const BlockId matched = new_block(builder);
    FOR_EACH (const HirPatternId, alternative, alternatives) {
        const BlockId next = new_block(builder);
        test_pattern(builder, *alternative, place, next);
        jump(builder, matched);
        enter(builder, next);
    }
    jump(builder, otherwise);
    enter(builder, matched);
}

void test_inside(Builder *builder, HirPatternId id, PlaceId place, BlockId otherwise) {
    const HirPatternList parts = hir_pattern_parts(builder->hir, id);
    for (uint32_t i = 0; i < parts.count && PRESENT(otherwise); i++)
        if (!hir_pattern_is_irrefutable(builder->hir, parts.items[i]))
            test_pattern(builder, parts.items[i], matched_part(builder, id, place, i), otherwise);
}

void test_pattern(Builder *builder, HirPatternId id, PlaceId place, BlockId otherwise) {
    if (!PRESENT(otherwise))
        return;
    id = chosen(builder, id);
    const HirPattern *pattern = pattern_of(builder, id);
    switch (pattern->kind) {
    case HIR_PATTERN_ANY:
    case HIR_PATTERN_BINDING:
    case HIR_PATTERN_STRUCT:
    case HIR_PATTERN_DEREF:
        break;
    case HIR_PATTERN_RANGE:
        test_range(builder, pattern, place, otherwise);
        break;
    case HIR_PATTERN_TEXT:
        test_text(builder, pattern, place, otherwise);
        break;
    case HIR_PATTERN_VARIANT: {
        const NirOperand tag = emit_tag(builder, place, pattern->span);
        go_on_if(builder, OP_EQ, tag, integer_operand(tag.type, pattern->fields.variant, pattern->span), otherwise);
        break;
    }
    case HIR_PATTERN_SLICE:
        test_length(builder, pattern, place, otherwise);
        break;
    case HIR_PATTERN_OR:
        test_alternatives(builder, pattern->alternatives, place, otherwise);
        return;
    }
    test_inside(builder, id, place, otherwise);
}
