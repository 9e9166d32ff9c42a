// Comparisons and conditions. A CeeSafe program may compare in ways that a C compiler warns of: a value with itself, or
// with a constant that its type or its mask rules out. Generic code does so all the time. Such a comparison goes
// through cee_order, which the optimiser sees through and the warnings do not.
#include "backend/function.h"
#include "types/integer.h"

// What a C compiler can tell about an integer from its expression alone.
typedef struct {
    uint64_t low, high;
    uint64_t ones, zeros; // The bits that are certainly so.
    bool is_odd;          // It may be a complement, which draws false warnings once it is promoted.
} Estimate;

static const Type *integer_shape(const Emitter *emitter, TypeId id) {
    const Type *type = type_get(emitter->program, id);
    return type->kind == TYPE_INT || type->kind == TYPE_BOOL ? type : NULL;
}

static Estimate estimate(const Emitter *emitter, const NirOperand *operand);

static Estimate estimate_cast(const Emitter *emitter, const NirOperand *operand, const Type *to, Estimate whole) {
    const Type *from = integer_shape(emitter, operand->type);
    if (!from)
        return whole;
    const Estimate inner = estimate(emitter, operand);
    const bool is_negative = integer_is_negative(from, inner.low);
    if (integer_fits(to, is_negative, is_negative ? 0 - inner.low : inner.low) && integer_fits(to, false, inner.high))
        return inner;
    whole.ones = integer_truncate(to, inner.ones);
    whole.zeros = inner.zeros;
    whole.is_odd = inner.is_odd;
    return whole;
}

// C compilers do these operations in the narrowest type that holds the operands.
static Estimate estimate_binary(const Emitter *emitter, const NirStatement *statement, const Type *type,
                                Estimate whole) {
    const Estimate left = estimate(emitter, nir_operand(emitter->body, statement, 0));
    const Estimate right = estimate(emitter, nir_operand(emitter->body, statement, 1));
    uint64_t mask = left.high | right.high;
    for (unsigned shift = 1; shift < 64; shift *= 2)
        mask |= mask >> shift;
    whole.is_odd = left.is_odd || right.is_odd || (statement->op == OP_BIT_XOR && mask <= UINT16_MAX);
    switch (statement->op) {
    case OP_BIT_AND:
        return (Estimate){0, left.high < right.high ? left.high : right.high, 0, left.zeros | right.zeros,
                          whole.is_odd};
    case OP_BIT_OR:
        return (Estimate){left.ones | right.ones, mask, left.ones | right.ones, 0, whole.is_odd};
    case OP_BIT_XOR:
        return (Estimate){0, mask, 0, 0, whole.is_odd};
    case OP_REM:
        if (!type->is_signed && right.high != 0 && right.high <= left.high)
            return (Estimate){0, right.high - 1, 0, 0, whole.is_odd};
        return (Estimate){type->is_signed ? left.low : 0, right.high == 1 ? 0 : left.high, 0, 0, whole.is_odd};
    case OP_DIV:
    case OP_SHR:
        return (Estimate){type->is_signed ? left.low : 0, left.high, 0, 0, whole.is_odd};
    default:
        return whole;
    }
}

static Estimate estimate(const Emitter *emitter, const NirOperand *operand) {
    const Type *type = integer_shape(emitter, operand->type);
    uint64_t value;
    if (operand_constant(emitter, operand, &value))
        return (Estimate){value, value, value, ~value, false};
    Estimate whole = {integer_min(type), integer_max(type), 0, 0, false};
    const NirStatement *folded = folded_operand(emitter, operand);
    if (!folded || type->kind == TYPE_BOOL || facts_of(emitter, folded)->has_effect)
        return whole;
    if (folded->kind == NIR_CAST)
        return estimate_cast(emitter, nir_operand(emitter->body, folded, 0), type, whole);
    if (folded->kind == NIR_BINARY)
        return estimate_binary(emitter, folded, type, whole);
    whole.is_odd = folded->kind == NIR_UNARY;
    return whole;
}

static uint64_t mix(uint64_t value) {
    value = (value + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return value ^ value >> 29;
}

static uint64_t fingerprint(const Emitter *emitter, const NirOperand *operand);

static uint64_t place_fingerprint(const Emitter *emitter, PlaceId id) {
    const NirPlace *place = place_at(emitter, resolve_place(emitter, id));
    if (place->kind == PLACE_INDEX)
        return mix(place_fingerprint(emitter, place->base) +
                   place_fingerprint(emitter, nir_local(emitter->body, (LocalId){place->index})->place));
    if (place->kind != PLACE_LOCAL)
        return mix(place_fingerprint(emitter, place->base) + place->index);
    const LocalFacts *local = &emitter->locals[place->root.index];
    if (local->is_constant)
        return emitter->statements[local->first_write].value;
    const NirStatement *folded = local->is_folded ? statement_at(emitter, local->first_write) : NULL;
    if (!folded || facts_of(emitter, folded)->has_effect)
        return mix(place->root.index);
    uint64_t sum = PRESENT(folded->source) ? place_fingerprint(emitter, folded->source) : 0;
    for (uint32_t i = 0; i < folded->operands.count; i++) {
        uint64_t value;
        const NirOperand *operand = nir_operand(emitter->body, folded, i);
        sum += operand_constant(emitter, operand, &value) && value == 0 ? 0 : fingerprint(emitter, operand);
    }
    return sum;
}

// Equal for two expressions that a C compiler might take to be the same; casts and the order of operands do not count.
static uint64_t fingerprint(const Emitter *emitter, const NirOperand *operand) {
    if (nir_operand_is_place(operand))
        return place_fingerprint(emitter, operand->place);
    return operand->kind == OPERAND_INT ? operand->integer : 0;
}

static Operator mirrored(Operator op) {
    return op == OP_LT ? OP_GT : op == OP_GT ? OP_LT : op == OP_LE ? OP_GE : op == OP_GE ? OP_LE : op;
}

static Operator negated(Operator op) {
    static const Operator opposites[] = {
        [OP_EQ] = OP_NE, [OP_NE] = OP_EQ, [OP_LT] = OP_GE, [OP_GE] = OP_LT, [OP_LE] = OP_GT, [OP_GT] = OP_LE,
    };
    return opposites[op];
}

// A comparison as `subject op limit`.
typedef struct {
    const Type *type;
    const NirOperand *subject; // Null unless an integer is compared with a constant.
    Operator op;
    uint64_t limit;
} Threshold;

static Threshold threshold_of(const Emitter *emitter, const Comparison *comparison) {
    Threshold result = {integer_shape(emitter, comparison->left.type), NULL, comparison->op, 0};
    if (result.type && operand_constant(emitter, &comparison->right, &result.limit)) {
        result.subject = &comparison->left;
    } else if (result.type && operand_constant(emitter, &comparison->left, &result.limit)) {
        result.subject = &comparison->right;
        result.op = mirrored(result.op);
    }
    return result;
}

static bool holds_at(const Threshold *threshold, uint64_t value) {
    uint64_t result = 0;
    integer_apply(threshold->type, threshold->op, value, threshold->limit, &result);
    return result != 0;
}

static bool is_suspect(const Emitter *emitter, const NirOperand *operand) {
    const Estimate known = estimate(emitter, operand);
    return known.is_odd || known.low == known.high;
}

static bool is_foreseeable(const Emitter *emitter, const Comparison *comparison) {
    const Threshold threshold = threshold_of(emitter, comparison);
    if (!threshold.subject)
        return fingerprint(emitter, &comparison->left) == fingerprint(emitter, &comparison->right) ||
               (threshold.type && (is_suspect(emitter, &comparison->left) || is_suspect(emitter, &comparison->right)));
    if (is_suspect(emitter, threshold.subject))
        return true;
    const Estimate known = estimate(emitter, threshold.subject);
    const uint64_t limit = threshold.limit;
    if (threshold.op != OP_EQ && threshold.op != OP_NE)
        return holds_at(&threshold, known.low) == holds_at(&threshold, known.high);
    return integer_less(threshold.type, limit, known.low) || integer_less(threshold.type, known.high, limit) ||
           (limit & known.zeros) != 0 || (~limit & known.ones) != 0;
}

// As in `x < 3 && x > 5`, where one test settles the other or the two settle the outcome.
static bool overlap(const Emitter *emitter, const Comparison *first, const Comparison *second, ConditionKind join) {
    const Threshold a = threshold_of(emitter, first), b = threshold_of(emitter, second);
    if (!a.subject || !b.subject || fingerprint(emitter, a.subject) != fingerprint(emitter, b.subject))
        return false;
    const uint64_t probes[] = {a.limit - 1, a.limit, a.limit + 1, b.limit - 1, b.limit, b.limit + 1};
    uint32_t held = 0, like_first = 0, like_second = 0;
    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        const uint64_t probe = a.type->kind == TYPE_INT ? integer_truncate(a.type, probes[i]) : probes[i] & 1;
        const bool x = holds_at(&a, probe), y = holds_at(&b, probe);
        const bool outcome = join == CONDITION_AND ? x && y : x || y;
        held += outcome;
        like_first += outcome == x;
        like_second += outcome == y;
    }
    return held % COUNT_OF(probes) == 0 || like_first == COUNT_OF(probes) || like_second == COUNT_OF(probes);
}

// Writing.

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
    put(emitter, comparison->op == OP_EQ ? "cee_equal(" : "!cee_equal(");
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
        write_value(emitter, tag, BINDS_AS_PREFIX);
        write_infix(emitter, comparison->op);
        write_constant(emitter, type, variant);
    }
    return true;
}

void write_comparison(Emitter *emitter, const Comparison *comparison) {
    if (type_is_view(emitter->program, comparison->left.type)) {
        write_view_comparison(emitter, comparison);
    } else if (is_foreseeable(emitter, comparison)) {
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

static Test test_of_truth(const Emitter *emitter, const NirOperand *operand, bool is_negated) {
    const NirStatement *folded = folded_operand(emitter, operand);
    if (folded && folded->kind == NIR_UNARY)
        return test_of_truth(emitter, nir_operand(emitter->body, folded, 0), !is_negated);
    if (!folded || folded->kind != NIR_BINARY || !operator_is_comparison(folded->op))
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

// `join` stands between `previous`, the last test written, and this condition. `outer` is what it is an operand of.
static void write_tree(Emitter *emitter, const Condition *condition, bool is_negated, ConditionKind outer,
                       ConditionKind join, Test *previous) {
    if (condition->kind == CONDITION_TEST) {
        const Test test = test_of_terminator(emitter, statement_at(emitter, condition->test), is_negated);
        if (test.is_comparison && previous->is_comparison &&
            overlap(emitter, &previous->comparison, &test.comparison, join))
            write_ordered(emitter, &test.comparison);
        else
            write_test(emitter, &test);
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

void write_condition(Emitter *emitter, const Condition *condition, bool is_negated) {
    Test none = {0};
    write_tree(emitter, condition, is_negated, CONDITION_TEST, CONDITION_TEST, &none);
}
