// Predicts whether a C compiler can tell a comparison's outcome from its text. A CeeSafe program may compare a value
// with itself, or with a constant that its type or a mask rules out, and generic code often does; C compilers warn
// about both. When in doubt the answer is yes. That only makes the C less plain: no answer here changes what the code
// does.
#include "backend/function.h"
#include "types/integer.h"

static const Type *integer_shape(const Emitter *emitter, TypeId id) {
    const Type *type = type_get(emitter->program, id);
    return type->kind == TYPE_INT || type->kind == TYPE_BOOL ? type : NULL;
}

// Likeness.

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

// Values.

typedef struct {
    uint64_t low, high;
    uint64_t ones, zeros; // The bits that are certainly so.
    bool is_odd;          // It may be a complement, which draws false warnings once promoted, or may cancel out.
} Estimate;

static Estimate estimate(const Emitter *emitter, const NirOperand *operand);

// Of an unsigned value: each of the range and the bits says something of the other.
static Estimate sharpened(Estimate known, uint64_t max) {
    uint64_t possible = known.high;
    for (unsigned shift = 1; shift < 64; shift *= 2)
        possible |= possible >> shift;
    possible &= ~known.zeros & max;
    return (Estimate){known.low > (known.ones & max) ? known.low : known.ones & max,
                      known.high < possible ? known.high : possible, known.ones & max, ~possible, known.is_odd};
}

static Estimate estimate_cast(const Emitter *emitter, const NirOperand *operand, const Type *to) {
    const Estimate inner = estimate(emitter, operand);
    const bool is_negative = integer_is_negative(type_get(emitter->program, operand->type), inner.low);
    if (integer_fits(to, is_negative, is_negative ? 0 - inner.low : inner.low) && integer_fits(to, false, inner.high))
        return inner;
    const uint64_t mask = integer_max(to) - integer_min(to);
    return (Estimate){integer_min(to), integer_max(to), inner.ones & mask, inner.zeros & mask,
                      inner.is_odd || ((inner.ones | inner.zeros) & mask) == mask};
}

static Estimate estimate_unsigned(Operator op, Estimate left, Estimate right, uint64_t max) {
    const bool is_constant = right.low == right.high;
    const bool is_power = is_constant && (right.low & (right.low - 1)) == 0;
    if (op == OP_BIT_AND)
        return (Estimate){0, max, left.ones & right.ones, left.zeros | right.zeros, false};
    if (op == OP_BIT_OR)
        return (Estimate){0, max, left.ones | right.ones, left.zeros & right.zeros, false};
    if (op == OP_BIT_XOR)
        return (Estimate){0, max, (left.ones & right.zeros) | (left.zeros & right.ones),
                          (left.ones & right.ones) | (left.zeros & right.zeros),
                          (left.high | right.high) <= UINT16_MAX};
    if (op == OP_MUL) // Its low bits are zero as far as those of either operand are.
        return (Estimate){0, max, 0, (left.zeros & ~(left.zeros + 1)) | (right.zeros & ~(right.zeros + 1)), false};
    if (op == OP_SHL && is_constant)
        return (Estimate){0, max, left.ones << right.low, ~(~left.zeros << right.low), false};
    if (op == OP_SHR && is_constant)
        return (Estimate){0, max, left.ones >> right.low, ~(~left.zeros >> right.low), false};
    if (op == OP_DIV && is_constant)
        return (Estimate){left.low / right.low, left.high / right.low, 0, 0, false};
    if (op == OP_REM && is_power)
        return (Estimate){0, right.low - 1, left.ones & (right.low - 1), left.zeros, false};
    if (op == OP_REM && is_constant)
        return (Estimate){0, left.high < right.low ? left.high : right.low - 1, 0, 0, false};
    return (Estimate){0, max, 0, 0, false};
}

static Estimate estimate_binary(const Emitter *emitter, const NirStatement *statement, Operator op, const Type *type) {
    const NirOperand *first = nir_operand(emitter->body, statement, 0);
    const Estimate left = estimate(emitter, first), right = estimate(emitter, first + 1);
    Estimate known = {integer_min(type), integer_max(type), 0, 0, false};
    if (!type->is_signed)
        known = estimate_unsigned(op, left, right, known.high);
    else if (op == OP_DIV || op == OP_REM)
        known = (Estimate){left.low, left.high, 0, 0, right.high == 1};
    const bool has_zero = (left.low == 0 && left.high == 0) || (right.low == 0 && right.high == 0);
    known.is_odd |= has_zero && op != OP_ADD && op != OP_SUB; // `x * 0` and `0 >> x` are constants to GCC.
    known.is_odd |= op == OP_SUB && left.low == left.high;    // `255 - x` is `~x` to GCC.
    known.is_odd |= left.is_odd || right.is_odd || fingerprint(emitter, first) == fingerprint(emitter, first + 1);
    return known;
}

static Estimate estimate(const Emitter *emitter, const NirOperand *operand) {
    const Type *type = integer_shape(emitter, operand->type);
    uint64_t value;
    if (operand_constant(emitter, operand, &value))
        return (Estimate){value, value, value, ~value, false};
    Estimate known = {integer_min(type), integer_max(type), 0, 0, false};
    const NirStatement *folded = folded_operand(emitter, operand);
    if (folded && type->kind == TYPE_INT && !facts_of(emitter, folded)->has_effect) {
        Operator op;
        if (folded->kind == NIR_CAST && folded->cast == CAST_INTEGER)
            known = estimate_cast(emitter, nir_operand(emitter->body, folded, 0), type);
        else if (folded->kind == NIR_BINARY)
            known = estimate_binary(emitter, folded, folded->op, type);
        else if (wrapping_operator(called_intrinsic(emitter, folded), &op))
            known = estimate_binary(emitter, folded, op, type);
        known.is_odd |= folded->kind == NIR_UNARY;
    }
    return type->is_signed ? known : sharpened(known, integer_max(type));
}

// Comparisons.

static Operator mirrored(Operator op) {
    return op == OP_LT ? OP_GT : op == OP_GT ? OP_LT : op == OP_LE ? OP_GE : op == OP_GE ? OP_LE : op;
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

bool is_foreseeable(const Emitter *emitter, const Comparison *comparison) {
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

bool tests_overlap(const Emitter *emitter, const Comparison *first, const Comparison *second, ConditionKind join) {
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
