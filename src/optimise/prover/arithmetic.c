// The prover's treatment of integer operators. Sums, and products by a constant, are exact linear forms. Any other
// result gets a *derived* unknown, together with the inequalities that are true of it. For example, `x / 8` is an
// unknown `q` with `8q <= x <= 8q + 7`, and in terms of `q` the results `x % 8`, `x & 7` and `x & ~7` are linear again.
#include "optimise/prover/prover.h"

enum { DERIVED_SEARCHED = 24, PRODUCT_BITS = 66 };

typedef struct {
    Prover *prover;
    State *state;
    TypeId type;
    Interval range; // Of the type.
    const Linear *left, *right;
    Interval left_bounds, right_bounds;
} Operation;

static Interval clamp(Interval interval, Interval range) {
    return (Interval){wide_max(interval.low, range.low), wide_min(interval.high, range.high)};
}

static Operation begin_operation(Prover *prover, TypeId type, const Linear *left, const Linear *right) {
    State *state = &prover->state;
    const Interval range = range_of_type(prover->program, type);
    return (Operation){prover,
                       state,
                       type,
                       range,
                       left,
                       right,
                       clamp(bounds_of(state, left), range),
                       clamp(bounds_of(state, right), range)};
}

static const Derived *recent_derived(const Prover *prover, uint32_t age) {
    return age < prover->derived.count && age < DERIVED_SEARCHED
               ? &prover->derived.items[prover->derived.count - 1 - age]
               : NULL;
}

static uint32_t latest_birth(const State *state, const Linear *form, uint32_t birth) {
    for (uint32_t i = 0; i < form->count; i++)
        if (state_unknown(state, form->terms[i].unknown)->birth > birth)
            birth = state_unknown(state, form->terms[i].unknown)->birth;
    return birth;
}

// The unknown means the same on every path, so `bounds`, which hold on this one, are only assumed of it.
static Linear derive(const Operation *operation, Operator op, Interval bounds) {
    Prover *prover = operation->prover;
    UnknownId unknown = {0};
    for (uint32_t age = 0; recent_derived(prover, age) && !PRESENT(unknown); age++) {
        const Derived *known = recent_derived(prover, age);
        if (known->op == op && linear_equals(&known->left, operation->left) &&
            linear_equals(&known->right, operation->right))
            unknown = known->unknown;
    }
    if (!PRESENT(unknown)) {
        const Wide huge = (Wide)1 << PRODUCT_BITS;
        const uint32_t birth =
            latest_birth(operation->state, operation->left, latest_birth(operation->state, operation->right, 0));
        unknown = state_add_unknown(operation->state, (Interval){-huge, huge}, birth);
        VEC_PUSH(prover->arena, &prover->derived, (Derived){op, *operation->left, *operation->right, unknown});
    }
    const Interval known = state_unknown(operation->state, unknown)->bounds, both = clamp(known, bounds);
    if (both.low <= both.high && (both.low != known.low || both.high != known.high))
        state_set_bounds(operation->state, unknown, both);
    return linear_unknown(unknown);
}

// Products.

// One beyond every type's range stands for all such.
static Wide saturating_product(Wide a, Wide b) {
    const Wide huge = (Wide)1 << PRODUCT_BITS;
    const Wide larger = wide_max(wide_abs(a), wide_abs(b)), smaller = wide_min(wide_abs(a), wide_abs(b));
    if (smaller > (Wide)1 << PRODUCT_BITS / 2 || wide_min(larger, huge + 1) * smaller > huge)
        return (a < 0) == (b < 0) ? huge : -huge;
    return a * b;
}

static Interval product_bounds(Interval a, Interval b) {
    if (a.low >= 0 && b.low >= 0 && a.low <= a.high && b.low <= b.high)
        return (Interval){saturating_product(a.low, b.low), saturating_product(a.high, b.high)};
    const Wide corners[] = {saturating_product(a.low, b.low), saturating_product(a.low, b.high),
                            saturating_product(a.high, b.low), saturating_product(a.high, b.high)};
    return (Interval){wide_min(wide_min(corners[0], corners[1]), wide_min(corners[2], corners[3])),
                      wide_max(wide_max(corners[0], corners[1]), wide_max(corners[2], corners[3]))};
}

// With `a < b`, `a * w + w <= b * w`: a row ends inside the image. The larger product fits its type, so it is exact.
static void relate_products(const Operation *operation, const Linear *product, const Derived *other) {
    const Linear *mine[] = {operation->left, operation->right}, *theirs[] = {&other->left, &other->right};
    const Linear larger = linear_unknown(other->unknown);
    if (bounds_of(operation->state, &larger).high > operation->range.high)
        return;
    for (uint32_t i = 0; i < 4; i++) {
        const Linear *shared = mine[i / 2], *own = mine[1 - i / 2], *their_own = theirs[1 - i % 2];
        const Linear next = linear_plus(own, 1);
        Linear row_end;
        if (!linear_equals(shared, theirs[i % 2]) || !linear_combine(&row_end, 1, product, 1, shared))
            continue;
        if (prove_at_most(operation->state, &next, their_own))
            assume_at_most(operation->state, &row_end, &larger);
        else if (prove_at_most(operation->state, own, their_own))
            assume_at_most(operation->state, product, &larger);
    }
}

static Linear multiply(const Operation *operation) {
    const Linear *left = operation->left, *right = operation->right;
    Linear product;
    if (right->count == 0 && linear_scale(&product, right->constant, left))
        return product;
    if (left->count == 0 && linear_scale(&product, left->constant, right))
        return product;
    product = derive(operation, OP_MUL, product_bounds(operation->left_bounds, operation->right_bounds));
    if (operation->left_bounds.low < 0 || operation->right_bounds.low < 0)
        return product;
    for (uint32_t age = 0; recent_derived(operation->prover, age); age++) {
        const Derived *other = recent_derived(operation->prover, age);
        if (other->op == OP_MUL && !SAME(other->unknown, product.terms[0].unknown))
            relate_products(operation, &product, other);
    }
    return product;
}

static Linear add(const Operation *operation, int sign) {
    const Interval a = operation->left_bounds, b = operation->right_bounds;
    Linear sum;
    if (linear_combine(&sum, 1, operation->left, sign, operation->right))
        return sum;
    return new_unknown(operation->prover, sign > 0 ? (Interval){a.low + b.low, a.high + b.high}
                                                   : (Interval){a.low - b.high, a.high - b.low});
}

Linear exact_result(Prover *prover, Operator op, const Linear *a, const Linear *b, TypeId type) {
    const Operation operation = begin_operation(prover, type, a, b);
    return op == OP_MUL ? multiply(&operation) : add(&operation, op == OP_ADD ? 1 : -1);
}

Symbolic *wrap_to(Prover *prover, TypeId type, const Linear *exact) {
    const Interval range = range_of_type(prover->program, type);
    if (exact->count == 0) {
        const Wide count = range.high - range.low + 1;
        const Linear wrapped = linear_plus(exact, -count * wide_floor_divide(exact->constant - range.low, count));
        return integer_value(prover, type, &wrapped);
    }
    if (prove_within(&prover->state, exact, range))
        return integer_value(prover, type, exact);
    Symbolic *wrapped = any_value(prover, type);
    if (bounds_of(&prover->state, exact).low >= 0 && type_get(prover->program, type)->bits >= 32)
        assume_at_most(&prover->state, &wrapped->form, exact);
    return wrapped;
}

// Quotients and remainders. These two are for a dividend that is not negative, and a positive divisor.

static Linear quotient(const Operation *operation) {
    const Interval a = operation->left_bounds, b = operation->right_bounds;
    const Interval bounds = {a.low / wide_max(b.high, 1), a.high / wide_max(b.low, 1)};
    if (bounds.low == bounds.high)
        return linear_constant(bounds.low);
    const Linear result = derive(operation, OP_DIV, bounds);
    Linear rest;
    if (!linear_add_multiple(&rest, operation->left, -wide_max(b.low, 1), &result))
        return result;
    const Linear room = linear_taken_from(b.low - 1, &rest);
    assume(operation->state, &rest);
    if (b.low == b.high)
        assume(operation->state, &room);
    return result;
}

static Linear remainder_of(const Operation *operation) {
    const Interval a = operation->left_bounds, b = operation->right_bounds;
    if (a.high < b.low)
        return *operation->left;
    const Linear result = derive(operation, OP_REM, (Interval){0, wide_min(a.high, b.high - 1)});
    const Linear next = linear_plus(&result, 1);
    if (b.low != b.high || b.low > LINEAR_MAX_FACTOR) {
        assume_at_most(operation->state, &next, operation->right);
        assume_at_most(operation->state, &result, operation->left);
        return result;
    }
    Linear whole = quotient(operation);
    if (linear_add_multiple(&whole, &result, b.low, &whole)) {
        assume_at_most(operation->state, &whole, operation->left);
        assume_at_most(operation->state, operation->left, &whole);
    }
    return result;
}

// `MIN % -1` is 0 and no panic, but C needs the same guard for it as for `MIN / -1`.
static bool require_divisor(Operation *operation, Operator op) {
    Prover *prover = operation->prover;
    if (operation->range.low == 0) {
        const Linear positive = linear_plus(operation->right, -1);
        operation->right_bounds.low = wide_max(operation->right_bounds.low, 1);
        return require_claim(prover, &positive, PANIC_DIVIDE_BY_ZERO);
    }
    const Linear above_least = linear_plus(operation->left, -operation->range.low),
                 not_minus_one = linear_plus(operation->right, 1);
    if (!prove_nonzero(operation->state, operation->right))
        add_obstacle(prover, PANIC_DIVIDE_BY_ZERO, NULL);
    else if (!prove_nonzero(operation->state, &not_minus_one) && !prove_nonzero(operation->state, &above_least))
        add_obstacle(prover, op == OP_DIV ? PANIC_OVERFLOW : PANIC_DIVIDE_BY_ZERO, NULL);
    return true;
}

static Linear divide(const Operation *operation, Operator op) {
    const Interval a = operation->left_bounds, b = operation->right_bounds;
    if (a.low >= 0 && b.low > 0 && b.low <= b.high)
        return op == OP_DIV ? quotient(operation) : remainder_of(operation);
    const Wide dividend = wide_max(wide_abs(a.low), wide_abs(a.high));
    const Wide largest = op == OP_DIV
                             ? dividend / wide_max(b.low, 1)
                             : wide_min(dividend, wide_max(wide_max(wide_abs(b.low), wide_abs(b.high)) - 1, 0));
    return new_unknown(operation->prover, clamp((Interval){-largest, largest}, operation->range));
}

// Bits. The operands are unsigned.

static bool is_low_mask(Wide value) {
    return (value & (value + 1)) == 0;
}

static Operation with_constant(const Operation *operation, Wide constant) {
    Operation changed = *operation;
    changed.right = &constant_value(operation->prover, operation->type, constant)->form;
    changed.right_bounds = (Interval){constant, constant};
    return changed;
}

static Linear bit_and(const Operation *operation) {
    const Wide mask = operation->right->constant, cleared = operation->range.high - mask;
    if (operation->right->count == 0 && is_low_mask(mask)) {
        const Operation modulo = with_constant(operation, mask + 1);
        return remainder_of(&modulo);
    }
    if (operation->right->count == 0 && is_low_mask(cleared) && cleared < LINEAR_MAX_FACTOR) {
        const Operation division = with_constant(operation, cleared + 1);
        Linear rounded = quotient(&division);
        if (linear_scale(&rounded, cleared + 1, &rounded))
            return rounded;
    }
    const Linear result = derive(operation, OP_BIT_AND,
                                 (Interval){0, wide_min(operation->left_bounds.high, operation->right_bounds.high)});
    assume_at_most(operation->state, &result, operation->left);
    assume_at_most(operation->state, &result, operation->right);
    return result;
}

static Linear combine_bits(const Operation *operation, Operator op) {
    const Interval a = operation->left_bounds, b = operation->right_bounds;
    if (operation->left->count == 0 && operation->right->count == 0)
        return linear_constant(op == OP_BIT_AND ? a.low & b.low : op == OP_BIT_OR ? a.low | b.low : a.low ^ b.low);
    if (op == OP_BIT_AND && operation->left->count == 0) {
        const Operation swapped =
            begin_operation(operation->prover, operation->type, operation->right, operation->left);
        return bit_and(&swapped);
    }
    if (op == OP_BIT_AND)
        return bit_and(operation);
    Wide all = a.high | b.high;
    while (!is_low_mask(all))
        all |= all >> 1;
    return new_unknown(operation->prover,
                       (Interval){op == OP_BIT_OR ? wide_max(a.low, b.low) : 0, wide_min(all, a.high + b.high)});
}

static Linear shift(const Operation *operation, Operator op, Interval amount) {
    const Interval a = operation->left_bounds;
    const Operation scaled = with_constant(operation, (Wide)1 << amount.low);
    if (op == OP_SHR && amount.low == amount.high)
        return quotient(&scaled);
    if (op == OP_SHR) {
        const Linear result = new_unknown(operation->prover, (Interval){a.low >> amount.high, a.high >> amount.low});
        assume_at_most(operation->state, &result, operation->left);
        return result;
    }
    if (a.high > operation->range.high >> amount.high)
        return new_unknown(operation->prover, operation->range);
    return amount.low == amount.high
               ? multiply(&scaled)
               : new_unknown(operation->prover, (Interval){a.low << amount.low, a.high << amount.high});
}

// Statements.

// `bounds` holds of the form, and may show more than the bounds of its unknowns do.
static bool require_within(Prover *prover, const Linear *form, Interval bounds, Interval range, PanicKind kind) {
    Linear claim;
    if (bounds.low < range.low) {
        linear_set(&claim, 1, form, -range.low);
        if (!require_claim(prover, &claim, kind))
            return false;
    }
    if (bounds.high <= range.high)
        return true;
    linear_set(&claim, -1, form, range.high);
    return require_claim(prover, &claim, kind);
}

// The operands are values of their type, which their forms' bounds may not show.
static bool require_fit(const Operation *operation, Operator op, const Linear *exact) {
    const Interval a = operation->left_bounds, b = operation->right_bounds;
    const Interval bounds = op == OP_MUL   ? product_bounds(a, b)
                            : op == OP_ADD ? (Interval){a.low + b.low, a.high + b.high}
                                           : (Interval){a.low - b.high, a.high - b.low};
    return require_within(operation->prover, exact, bounds, operation->range, PANIC_OVERFLOW);
}

static bool compute(Operation *operation, Operator op, Linear *result) {
    if (op == OP_ADD || op == OP_SUB || op == OP_MUL) {
        *result = op == OP_MUL ? multiply(operation) : add(operation, op == OP_ADD ? 1 : -1);
        return require_fit(operation, op, result);
    }
    if (op == OP_DIV || op == OP_REM) {
        if (!require_divisor(operation, op))
            return false;
        *result = divide(operation, op);
        return true;
    }
    if (!operator_is_shift(op)) {
        *result = combine_bits(operation, op);
        return true;
    }
    const Interval amounts = {0, type_get(operation->prover->program, operation->type)->bits - 1};
    if (!require_within(operation->prover, operation->right, bounds_of(operation->state, operation->right), amounts,
                        PANIC_SHIFT))
        return false;
    const Interval amount = clamp(bounds_of(operation->state, operation->right), amounts);
    *result = shift(operation, op, amount.low <= amount.high ? amount : amounts);
    return true;
}

bool run_arithmetic(Prover *prover, const NirStatement *statement) {
    const TypeId type = nir_operand(prover->activation->body, statement, 0)->type;
    const bool is_unary = statement->kind == NIR_UNARY;
    const Linear *first = read_integer(prover, 0);
    const Linear *other =
        !is_unary
            ? read_integer(prover, 1)
            : &constant_value(prover, type, statement->op == OP_NEG ? 0 : range_of_type(prover->program, type).high)
                   ->form;
    Operation operation = begin_operation(prover, type, is_unary ? other : first, is_unary ? first : other);
    const bool is_possible =
        operation.left_bounds.low <= operation.left_bounds.high &&
        (operator_is_shift(statement->op) || operation.right_bounds.low <= operation.right_bounds.high);
    Linear result;
    if (!is_possible || !compute(&operation, is_unary ? OP_SUB : statement->op, &result))
        return false;
    write_result(prover, integer_value(prover, type, &result));
    return true;
}
