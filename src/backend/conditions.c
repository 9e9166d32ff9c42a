// Writes comparisons and conditions. A C compiler warns about a comparison whose outcome it can foresee (foresight.c),
// so such a comparison is written with rt.h's cee_order, which its optimiser sees through and its warnings do not.
#include "backend/function.h"

static Operator negated(Operator op) {
    static const Operator opposites[] = {
        [OP_EQ] = OP_NE, [OP_NE] = OP_EQ, [OP_LT] = OP_GE, [OP_GE] = OP_LT, [OP_LE] = OP_GT, [OP_GT] = OP_LE,
    };
    return opposites[op];
}

static void write_ordered(Emitter *emitter, const Comparison *comparison) {
    const Type *type = type_get(emitter->program, comparison->left.type);
    const char *cast = type->kind == TYPE_POINTER ? "(uintptr_t)" : type->kind == TYPE_C_CHAR ? "(uint8_t)" : "";
    put(emitter, type->kind == TYPE_INT && type->is_signed ? "cee_order_i64(" : "cee_order_u64(");
    put(emitter, cast);
    write_operand(emitter, &comparison->left, BINDS_AS_PREFIX);
    put(emitter, ", ");
    put(emitter, cast);
    write_operand(emitter, &comparison->right, BINDS_AS_PREFIX);
    put(emitter, ")");
    write_infix(emitter, comparison->op);
    put(emitter, "0");
}

static void write_view_parts(Emitter *emitter, const NirOperand *view) {
    write_operand(emitter, view, BINDS_AS_POSTFIX);
    put(emitter, ".f_at, ");
    write_operand(emitter, view, BINDS_AS_POSTFIX);
    put(emitter, ".f_length, ");
}

static void write_view_comparison(Emitter *emitter, const Comparison *comparison) {
    Program *program = emitter->program;
    const TypeId element = type_get(program, type_get(program, comparison->left.type)->inner)->inner;
    buffer_format(emitter->out, "%s%s(", comparison->op == OP_EQ ? "" : "!", memory_helper(emitter, "equal"));
    write_view_parts(emitter, &comparison->left);
    write_view_parts(emitter, &comparison->right);
    buffer_decimal(emitter->out, type_size(program, element));
    put(emitter, ")");
}

// A test for one variant of the enum whose tag is folded here. False if the comparison is not that.
static bool write_variant_test(Emitter *emitter, const Comparison *comparison) {
    const NirStatement *tag = folded_operand(emitter, &comparison->left);
    uint64_t variant;
    if (!tag || tag->kind != NIR_TAG || (comparison->op != OP_EQ && comparison->op != OP_NE) ||
        !operand_constant(emitter, &comparison->right, &variant))
        return false;
    const TypeId type = place_at(emitter, tag->source)->type;
    if (type_has_niche(emitter->program, type)) {
        write_place(emitter, tag->source, BINDS_AS_PREFIX);
        put(emitter, (comparison->op == OP_EQ) == (variant == VARIANT_NULL) ? " == NULL" : " != NULL");
    } else {
        const bool names_the_other =
            comparison->op == OP_NE && type_adt_of(emitter->program, type)->variants.count == 2;
        write_value(emitter, tag, BINDS_AS_PREFIX);
        write_infix(emitter, names_the_other ? OP_EQ : comparison->op);
        write_constant(emitter, type, names_the_other ? 1 - variant : variant);
    }
    return true;
}

void write_comparison(Emitter *emitter, const Comparison *comparison) {
    if (type_is_view(emitter->program, comparison->left.type)) {
        write_view_comparison(emitter, comparison);
    } else if (!type_is_float(emitter->program, comparison->left.type) && is_foreseeable(emitter, comparison)) {
        write_ordered(emitter, comparison);
    } else if (!write_variant_test(emitter, comparison)) {
        write_operand(emitter, &comparison->left, BINDS_AS_PREFIX);
        write_infix(emitter, comparison->op);
        write_operand(emitter, &comparison->right, BINDS_AS_PREFIX);
    }
}

// One test: a comparison, or else `comparison.left` as a truth value, which `is_negated` applies to.
typedef struct {
    Comparison comparison;
    bool is_comparison, is_negated;
} Test;

// With a NaN, both `a < b` and `a >= b` are false.
static bool has_opposite(const Emitter *emitter, const NirStatement *comparison) {
    return comparison->op == OP_EQ || comparison->op == OP_NE ||
           !type_is_float(emitter->program, nir_operand(emitter->body, comparison, 0)->type);
}

static Test test_of_truth(const Emitter *emitter, const NirOperand *operand, bool is_negated) {
    const NirStatement *folded = folded_operand(emitter, operand);
    if (folded && folded->kind == NIR_UNARY)
        return test_of_truth(emitter, nir_operand(emitter->body, folded, 0), !is_negated);
    if (!folded || folded->kind != NIR_BINARY || !operator_is_comparison(folded->op) ||
        (is_negated && !has_opposite(emitter, folded)))
        return (Test){.comparison.left = *operand, .is_negated = is_negated};
    const NirOperand *left = nir_operand(emitter->body, folded, 0);
    return (Test){{is_negated ? negated(folded->op) : folded->op, left[0], left[1]}, true, false};
}

static Test test_of_terminator(const Emitter *emitter, const NirStatement *terminator, bool is_negated) {
    const NirOperand *operand = nir_operand(emitter->body, terminator, 0);
    if (terminator->kind == NIR_BRANCH)
        return test_of_truth(emitter, operand, is_negated);
    const uint64_t value = emitter->body->edges.items[terminator->edges.first].value;
    const NirOperand constant = {.kind = OPERAND_INT, .type = operand->type, .integer = value};
    return (Test){{is_negated ? OP_NE : OP_EQ, *operand, constant}, true, false};
}

static void write_test(Emitter *emitter, const Test *test) {
    if (test->is_comparison) {
        write_comparison(emitter, &test->comparison);
        return;
    }
    put(emitter, test->is_negated ? "!" : "");
    write_operand(emitter, &test->comparison.left, BINDS_AS_PREFIX);
}

void write_truth(Emitter *emitter, const NirOperand *operand, bool is_negated) {
    const Test test = test_of_truth(emitter, operand, is_negated);
    write_test(emitter, &test);
}

static bool chooses_fast_copy(const Emitter *emitter, const NirStatement *terminator) {
    return terminator->kind == NIR_BRANCH &&
           emitter->body->edges.items[terminator->edges.first].value == EDGE_FOR_SPEED;
}

// `join` stands between `previous`, the last test written, and this condition. `outer` is what it is an operand of.
static void write_tree(Emitter *emitter, const Condition *condition, bool is_negated, ConditionKind outer,
                       ConditionKind join, Test *previous) {
    if (condition->kind == CONDITION_TEST) {
        const NirStatement *terminator = statement_at(emitter, condition->test);
        const Test test = test_of_terminator(emitter, terminator, is_negated);
        const bool is_for_speed = chooses_fast_copy(emitter, terminator);
        const bool group = is_for_speed && outer == (is_negated ? CONDITION_AND : CONDITION_OR);
        if (group)
            put(emitter, "(");
        if (is_for_speed)
            put(emitter, is_negated ? "!cee_for_speed() || " : "cee_for_speed() && ");
        if (test.is_comparison && previous->is_comparison &&
            tests_overlap(emitter, &previous->comparison, &test.comparison, join))
            write_ordered(emitter, &test.comparison);
        else
            write_test(emitter, &test);
        close_group(emitter, group);
        *previous = test;
        return;
    }
    const ConditionKind kind = (condition->kind == CONDITION_AND) != is_negated ? CONDITION_AND : CONDITION_OR;
    const bool is_grouped = outer != CONDITION_TEST && outer != kind;
    put(emitter, is_grouped ? "(" : "");
    write_tree(emitter, condition->left, is_negated != condition->negates_left, kind, join, previous);
    put(emitter, kind == CONDITION_AND ? " && " : " || ");
    write_tree(emitter, condition->right, is_negated, kind, kind, previous);
    close_group(emitter, is_grouped);
}

// Told which copy of a loop is likely to run, a C compiler gives that one the registers.
void write_condition(Emitter *emitter, const Condition *condition, bool is_negated) {
    const Condition *first = condition;
    bool is_first_negated = is_negated;
    for (; first->kind != CONDITION_TEST; first = first->left)
        is_first_negated ^= first->negates_left;
    const bool is_hinted = chooses_fast_copy(emitter, statement_at(emitter, first->test));
    Test none = {0};
    if (is_hinted)
        put(emitter, is_first_negated ? "CEE_UNLIKELY(" : "CEE_LIKELY(");
    write_tree(emitter, condition, is_negated, CONDITION_TEST, CONDITION_TEST, &none);
    close_group(emitter, is_hinted);
}
