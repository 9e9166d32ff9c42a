// The prover's treatment of conditions: the value of a comparison, the facts that follow from branching on one, and the
// claims that run-time checks make.
#include "optimise/prover/prover.h"

// Of a test whose form is not yet set.
static Symbolic *new_test(Prover *prover, bool is_bounded, uint64_t width, bool is_negated) {
    Symbolic *value = new_symbolic(prover, SYMBOLIC_TEST, TY(BOOL));
    value->test.is_bounded = is_bounded;
    value->test.width = width;
    value->test.is_negated = is_negated;
    return value;
}

// A test of a constant is a constant.
static Symbolic *fold_test(Prover *prover, Symbolic *truth) {
    const RangeTest *test = &truth->test;
    if (test->form.count != 0)
        return truth;
    const Wide value = test->form.constant;
    return constant_value(prover, TY(BOOL),
                          (value >= 0 && (!test->is_bounded || value <= test->width)) != test->is_negated);
}

Symbolic *test_outside(Prover *prover, const Linear *form, Interval interval) {
    Symbolic *truth = new_test(prover, true, (uint64_t)(interval.high - interval.low), true);
    linear_set(&truth->test.form, 1, form, -interval.low);
    return fold_test(prover, truth);
}

Symbolic *compare(Prover *prover, Operator op) {
    const TypeKind kind =
        type_kind(prover->program, nir_operand(prover->activation->body, running_statement(prover), 0)->type);
    if (kind != TYPE_INT && kind != TYPE_BOOL)
        return NULL;
    const Linear *left = read_integer(prover, 0), *right = read_integer(prover, 1);
    const bool is_reversed = op == OP_LE || op == OP_GT;
    Symbolic *truth = new_test(prover, op == OP_EQ || op == OP_NE, 0, op == OP_NE || op == OP_LT || op == OP_GT);
    return linear_subtract(&truth->test.form, is_reversed ? right : left, is_reversed ? left : right)
               ? fold_test(prover, truth)
               : NULL;
}

static const RangeTest *test_of(Prover *prover, const Symbolic *truth) {
    if (truth->kind == SYMBOLIC_TEST)
        return &truth->test;
    RangeTest *test = &new_test(prover, false, 0, false)->test;
    linear_set(&test->form, 1, &truth->form, -1);
    return test;
}

Symbolic *negate(Prover *prover, const Symbolic *truth) {
    const RangeTest *test = test_of(prover, truth);
    Symbolic *negation = new_test(prover, test->is_bounded, test->width, !test->is_negated);
    linear_set(&negation->test.form, 1, &test->form, 0);
    return fold_test(prover, negation);
}

// `opposite` is `-1 - claim`.
static bool assume_if_possible(State *state, const Linear *claim, const Linear *opposite) {
    return !prove(state, opposite) && assume(state, claim);
}

bool assume_truth(Prover *prover, const Symbolic *truth, bool is_true) {
    State *state = &prover->state;
    Wide constant;
    if (constant_of(truth, &constant))
        return (constant > 0) == is_true;
    const RangeTest *test = test_of(prover, truth);
    const bool holds = is_true != test->is_negated;
    if (test->is_bounded && !holds)
        return assume_outside(state, &test->form, (Interval){0, test->width});
    if (test->is_bounded && test->width == 0)
        return !prove_nonzero(state, &test->form) && assume_within(state, &test->form, (Interval){0, 0});
    const Linear negative = linear_taken_from(-1, &test->form);
    if (!holds)
        return assume_if_possible(state, &negative, &test->form);
    if (!test->is_bounded)
        return assume_if_possible(state, &test->form, &negative);
    const Linear below_width = linear_taken_from(test->width, &test->form),
                 above_width = linear_taken_from(-1, &below_width);
    return assume_if_possible(state, &test->form, &negative) && assume_if_possible(state, &below_width, &above_width);
}

// Checks.

// Whether the statement that is running in the function being proved has an obstacle already.
static bool is_obstructed(const Prover *prover) {
    return prover->obstacles.count != 0 &&
           VEC_LAST(&prover->obstacles)->statement == outermost_statement(prover->activation);
}

// Only a statement's first obstacle is reported, so one that follows another of the same statement is not made.
void add_obstacle(Prover *prover, PanicKind kind, const Obstacle *inner) {
    const Activation *innermost = prover->activation;
    if (innermost->is_trusted || is_obstructed(prover))
        return;
    const bool may_yield = kind == PANIC_INDEX || prover->fuel <= 0;
    Obstacle *made = NULL;
    for (const Activation *activation = innermost; activation; activation = activation->caller, kind = 0) {
        if (activation != innermost && activation->depth >= EXACT_OBSTACLES)
            continue;
        const Obstacle obstacle = {
            activation->instance,           activation->statement, kind,
            .may_yield_to_test = may_yield, .inner = inner,        .cause = inner ? innermost_obstacle(inner) : NULL};
        inner = made = arena_copy(prover->arena, &obstacle, 1, sizeof obstacle);
    }
    VEC_PUSH(prover->arena, &prover->obstacles, made);
}

// In a callee, a check may be known to pass whatever the arguments are.
static bool is_known_to_pass(const Prover *prover) {
    const Activation *activation = prover->activation;
    const Summary *summary = activation->summary;
    return running_statement(prover)->cannot_fail || (summary->obstacles && !summary->obstacles[activation->statement]);
}

// In a call that has an obstacle anyway, all that a proof would save is a fact.
bool require_claim(Prover *prover, const Linear *claim, PanicKind kind) {
    const bool is_idle =
        prover->activation->caller && is_obstructed(prover) && prover->loop_depth == 0 && prover->first_unnamed == 0;
    if (is_known_to_pass(prover) || prove_with(&prover->state, claim, is_idle ? EFFORT_SLIGHT : prover->state.effort))
        return claim->count != 1 || assume(&prover->state, claim);
    add_obstacle(prover, kind, NULL);
    if (prover->first_unnamed != 0)
        wish_for(prover, claim);
    else if (!prover->activation->is_trusted)
        VEC_LAST(&prover->obstacles)->may_yield_to_test |= may_be_wished_for(prover, claim);
    return assume(&prover->state, claim);
}

bool require_at_most(Prover *prover, const Linear *smaller, const Linear *larger, PanicKind kind) {
    Linear difference;
    if (linear_subtract(&difference, larger, smaller))
        return require_claim(prover, &difference, kind);
    add_obstacle(prover, kind, NULL);
    return true;
}

static bool is_ascii_literal(const Prover *prover) {
    const NirOperand *text = nir_operand(prover->activation->body, running_statement(prover), 0);
    if (text->kind != OPERAND_TEXT)
        return false;
    const char *bytes = program_text(prover->program, text->text);
    for (uint32_t i = symbol_length(prover->program->interner, text->text); i-- != 0;)
        if ((unsigned char)bytes[i] > INT8_MAX)
            return false;
    return true;
}

// Both ends of a text are boundaries.
static void require_boundary(Prover *prover) {
    const Linear *length = form_of(prover, part_of(prover, read_operand(prover, 0), LENGTH_PART));
    const Linear *offset = read_integer(prover, 1), start = linear_constant(0);
    if (!is_ascii_literal(prover) && !prove_at_most(&prover->state, offset, &start) &&
        !prove_at_most(&prover->state, length, offset))
        add_obstacle(prover, PANIC_STR_BOUNDARY, NULL);
}

bool require_check(Prover *prover, CheckKind check) {
    if (check == CHECK_BOUNDARY) {
        require_boundary(prover);
        return true;
    }
    const Linear *first = read_integer(prover, 0), *second = read_integer(prover, 1);
    if (check == CHECK_INDEX) {
        const Linear next = linear_plus(first, 1);
        return require_at_most(prover, &next, second, PANIC_INDEX);
    }
    if (check == CHECK_LENGTHS)
        return require_at_most(prover, first, second, PANIC_LENGTH) &&
               require_at_most(prover, second, first, PANIC_LENGTH);
    const Linear *length = read_integer(prover, 2);
    if (!prover->activation->caller && !prove_at_most(&prover->state, first, second))
        prover->may_be_reversed[prover->activation->statement] = true;
    return require_at_most(prover, first, second, PANIC_SLICE) && require_at_most(prover, second, length, PANIC_SLICE);
}
