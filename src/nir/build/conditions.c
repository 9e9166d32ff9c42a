// Lowers conditions to branches: `&&`, `||`, `is`, and the comparisons that look inside their operands (§15.4, §16,
// §22.1).
#include "nir/build/builder.h"

static bool compares_parts(const Builder *builder, const HirNode *node) {
    if (node->kind != HIR_BINARY || (node->binary.op != OP_EQ && node->binary.op != OP_NE))
        return false;
    const TypeId type = node_of(builder, node->binary.left)->type;
    return type_kind(builder->program, type) == TYPE_ARRAY || type_is_optional(builder->program, type) ||
           type_is_struct(builder->program, type);
}

bool is_control_flow(const Builder *builder, const HirNode *condition) {
    const HirKind kind = condition->kind;
    return kind == HIR_AND || kind == HIR_OR || kind == HIR_IS || compares_parts(builder, condition);
}

static NirOperand comparand_at(Builder *builder, PlaceId place, Span span) {
    const Type *type = shape_at(builder, place);
    if (type_is_struct(builder->program, type_at(builder, place))) // A handle (§24.1).
        return copy_of(builder, field_of(builder, place, 0), span);
    if (type->kind == TYPE_ADT)
        return emit_tag(builder, place, span);
    if (type->kind == TYPE_ARRAY)
        place =
            emit_subslice(builder, place, integer_operand(TY(USIZE), 0, span), emit_length(builder, place, span), span);
    else if (type->kind == TYPE_REFERENCE && type->is_mutable)
        place = emit_borrow(builder, referent_of(builder, place), BORROW_SHARED, span);
    return copy_of(builder, place, span);
}

static void branch_on_equality(Builder *builder, PlaceId left, PlaceId right, Span span, BlockId equal,
                               BlockId unequal) {
    for (;;) {
        if (type_is_thin_reference(builder->program, type_at(builder, left))) {
            left = referent_of(builder, left);
            right = referent_of(builder, right);
            continue;
        }
        const NirOperand first = comparand_at(builder, left, span);
        go_on_if(builder, OP_EQ, first, comparand_at(builder, right, span), unequal);
        if (!type_is_optional(builder->program, type_at(builder, left)))
            break;
        go_on_if(builder, OP_EQ, first, integer_operand(first.type, VARIANT_SOME, span), equal);
        left = payload_of(builder, left, VARIANT_SOME, 0);
        right = payload_of(builder, right, VARIANT_SOME, 0);
    }
    jump(builder, equal);
}

static void branch_on_parts(Builder *builder, const HirNode *node, BlockId on_true, BlockId on_false) {
    const HirId first = node->binary.left;
    const PlaceId left = held_across(builder, node->binary.right) == HELD ? lower_to_temporary(builder, first)
                                                                          : lower_place(builder, first, USED_AT_ONCE);
    const PlaceId right = lower_place(builder, node->binary.right, USED_AT_ONCE);
    const bool wants_equal = node->binary.op == OP_EQ;
    if (PRESENT(builder->current))
        branch_on_equality(builder, left, right, node->span, wants_equal ? on_true : on_false,
                           wants_equal ? on_false : on_true);
}

// No scope ends on these edges: a temporary or binding that only some paths make lasts until its statement ends.
static void branch_on(Builder *builder, HirId id, BlockId on_true, BlockId on_false) {
    const HirNode *node = node_of(builder, id);
    if (node->kind == HIR_AND || node->kind == HIR_OR) {
        const BlockId undecided = new_block(builder);
        const bool is_and = node->kind == HIR_AND;
        branch_on(builder, node->binary.left, is_and ? undecided : on_true, is_and ? on_false : undecided);
        enter(builder, undecided);
        branch_on(builder, node->binary.right, on_true, on_false);
    } else if (node->kind == HIR_UNARY && is_control_flow(builder, node_of(builder, node->binary.left))) {
        branch_on(builder, node->binary.left, on_false, on_true);
    } else if (node->kind == HIR_IS) {
        const PlaceId scrutinee = lower_place(builder, node->test.scrutinee, USED_AT_ONCE);
        lower_test(builder, node, scrutinee, (Exit){EXIT_FAILED_TEST, scope_depth(builder), on_false},
                   UNTIL_STATEMENT_ENDS);
        jump(builder, on_true);
    } else if (compares_parts(builder, node)) {
        branch_on_parts(builder, node, on_true, on_false);
    } else {
        branch(builder, lower_operand(builder, id, USED_AT_ONCE), on_true, on_false);
    }
}

static bool tests_only_a_tag(const Builder *builder, const HirNode *node) {
    if (node->kind != HIR_IS || hir_pattern(builder->hir, node->test.pattern)->kind != HIR_PATTERN_VARIANT)
        return false;
    const HirPatternList payloads = hir_pattern_parts(builder->hir, node->test.pattern);
    FOR_EACH (const HirPatternId, payload, payloads)
        if (hir_pattern(builder->hir, *payload)->kind != HIR_PATTERN_ANY)
            return false;
    return true;
}

void lower_truth(Builder *builder, PlaceId destination, HirId condition) {
    const HirNode *node = node_of(builder, condition);
    if (tests_only_a_tag(builder, node)) {
        const NirOperand tag = emit_tag(builder, lower_place(builder, node->test.scrutinee, USED_AT_ONCE), node->span);
        const uint32_t variant = hir_pattern(builder->hir, node->test.pattern)->fields.variant;
        emit_binary(builder, destination, OP_EQ, tag, integer_operand(tag.type, variant, node->span), node->span);
        return;
    }
    const BlockId outcomes[2] = {new_block(builder), new_block(builder)};
    const BlockId join = new_block(builder);
    branch_on(builder, condition, outcomes[true], outcomes[false]);
    for (uint32_t value = 2; value-- != 0;) {
        enter(builder, outcomes[value]);
        emit_use(builder, destination, integer_operand(TY(BOOL), value, node->span));
        jump(builder, join);
    }
    enter(builder, join);
}

static bool has_rest_binding(const HirBody *hir, HirPatternId id) {
    const HirPattern *pattern = hir_pattern(hir, id);
    if (pattern->kind == HIR_PATTERN_SLICE && PRESENT(pattern->slice.rest))
        return true;
    const HirPatternList parts = hir_pattern_parts(hir, id);
    FOR_EACH (const HirPatternId, part, parts)
        if (has_rest_binding(hir, *part))
            return true;
    return false;
}

// §15.4: the temporaries of such a test last as long as its bindings.
static bool binds_into_temporary(const Builder *builder, const HirNode *test, PlaceId scrutinee) {
    const NirPlace *place = nir_place(builder->nir, scrutinee);
    if (nir_local(builder->nir, place->root)->kind != LOCAL_TEMPORARY)
        return false;
    if (place->is_indirect || type_is_view(builder->program, place->type))
        return hir_pattern_binds(builder->hir, test->test.pattern);
    return has_rest_binding(builder->hir, test->test.pattern);
}

// Each operand of the outermost `&&` chain that fails ends exactly what has been made so far.
static void lower_conjunct(Builder *builder, HirId id, Exit otherwise) {
    const HirNode *node = node_of(builder, id);
    if (node->kind == HIR_AND) {
        lower_conjunct(builder, node->binary.left, otherwise);
        lower_conjunct(builder, node->binary.right, otherwise);
    } else if (node->kind == HIR_IS) {
        const uint32_t depth = scope_depth(builder);
        const PlaceId scrutinee = lower_place(builder, node->test.scrutinee, USED_AT_ONCE);
        if (binds_into_temporary(builder, node, scrutinee))
            extend_temporaries(builder, depth);
        lower_test(builder, node, scrutinee, otherwise, UNTIL_SCOPE_ENDS);
    } else {
        const BlockId holds = new_block(builder);
        const BlockId fails = new_block(builder);
        branch_on(builder, id, holds, fails);
        enter(builder, fails);
        leave(builder, otherwise, end_of(node->span));
        enter(builder, holds);
    }
}

void lower_condition(Builder *builder, HirId condition, BlockId otherwise) {
    const uint32_t depth = scope_depth(builder);
    lower_conjunct(builder, condition, (Exit){EXIT_FAILED_TEST, depth, otherwise});
    end_temporaries(builder, depth, end_of(node_of(builder, condition)->span));
}
