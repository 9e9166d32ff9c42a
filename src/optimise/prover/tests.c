// The prover's treatment of conditions: the value of a comparison, the facts that follow from branching on one, and the
// claims that run-time checks make.
#include "optimise/prover/prover.h"

static Symbolic *truth_value(Prover *prover, bool is_true) {
    const Linear constant = linear_constant(is_true);
    return integer_value(prover, TY(BOOL), &constant);
}

static Symbolic *test_value(Prover *prover, const RangeTest *test) {
    if (test->form.count == 0) {
        const Wide value = test->form.constant;
        return truth_value(prover, (value >= 0 && (!test->is_bounded || value <= test->width)) != test->is_negated);
    }
    Symbolic *value = new_symbolic(prover, SYMBOLIC_TEST, TY(BOOL));
    value->test = *test;
    return value;
}

Symbolic *test_outside(Prover *prover, const Linear *form, Interval interval) {
    return test_value(
        prover, &(RangeTest){linear_plus(form, -interval.low), (uint64_t)(interval.high - interval.low), true, true});
}

Symbolic *compare(Prover *prover, Operator op) {
    const TypeKind kind =
        type_kind(prover->program, nir_operand(prover->activation->body, running_statement(prover), 0)->type);
    if (kind != TYPE_INT && kind != TYPE_BOOL)
        return NULL;
    const Linear left = read_integer(prover, 0), right = read_integer(prover, 1);
    const bool is_reversed = op == OP_LE || op == OP_GT;
    RangeTest test = {.is_bounded = op == OP_EQ || op == OP_NE,
                      .is_negated = op == OP_NE || op == OP_LT || op == OP_GT};
    return linear_subtract(&test.form, is_reversed ? &right : &left, is_reversed ? &left : &right)
               ? test_value(prover, &test)
               : NULL;
}

static RangeTest test_of(const Symbolic *truth) {
    return truth->kind == SYMBOLIC_TEST ? truth->test : (RangeTest){.form = linear_plus(&truth->form, -1)};
}

Symbolic *negate(Prover *prover, const Symbolic *truth) {
    RangeTest test = test_of(truth);
    test.is_negated = !test.is_negated;
    return test_value(prover, &test);
}

static bool assume_if_possible(State *state, const Linear *claim) {
    const Linear opposite = linear_taken_from(-1, claim);
    return !prove(state, &opposite) && assume(state, claim);
}

bool assume_truth(Prover *prover, const Symbolic *truth, bool is_true) {
    State *state = &prover->state;
    const RangeTest test = test_of(truth);
    const bool holds = is_true != test.is_negated;
    if (!test.is_bounded) {
        const Linear claim = holds ? test.form : linear_taken_from(-1, &test.form);
        return assume_if_possible(state, &claim);
    }
    if (!holds)
        return assume_outside(state, &test.form, (Interval){0, test.width});
    const Linear below_width = linear_taken_from(test.width, &test.form);
    if (test.width == 0)
        return !prove_nonzero(state, &test.form) && assume_within(state, &test.form, (Interval){0, 0});
    return assume_if_possible(state, &test.form) && assume_if_possible(state, &below_width);
}

// Checks.

// Only a statement's first obstacle is reported, so one that follows another of the same statement is not made.
void add_obstacle(Prover *prover, PanicKind kind, const Obstacle *inner) {
    const Activation *innermost = prover->activation;
    if (innermost->is_trusted ||
        (prover->obstacles.count != 0 && VEC_LAST(&prover->obstacles)->statement == outermost_statement(innermost)))
        return;
    for (const Activation *activation = innermost; activation; activation = activation->caller, kind = 0) {
        if (activation != innermost && activation->depth >= EXACT_OBSTACLES)
            continue;
        const Obstacle obstacle = {activation->instance, activation->statement, kind, .inner = inner,
                                   .cause = inner ? innermost_obstacle(inner) : NULL};
        inner = arena_copy(prover->arena, &obstacle, 1, sizeof obstacle);
    }
    VEC_PUSH(prover->arena, &prover->obstacles, inner);
}

// In a callee, a check may be known to pass whatever the arguments are.
static bool is_known_to_pass(const Prover *prover) {
    const Activation *activation = prover->activation;
    const Summary *summary = activation->summary;
    return running_statement(prover)->cannot_fail || (summary->obstacles && !summary->obstacles[activation->statement]);
}

bool require_claim(Prover *prover, const Linear *claim, PanicKind kind) {
    if (is_known_to_pass(prover) || prove(&prover->state, claim))
        return claim->count != 1 || assume(&prover->state, claim);
    add_obstacle(prover, kind, NULL);
    if (prover->first_unnamed != 0)
        wish_for(prover, claim);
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
    const Linear length = form_of(prover, part_of(prover, read_operand(prover, 0), LENGTH_PART));
    const Linear offset = read_integer(prover, 1), start = linear_constant(0);
    if (!is_ascii_literal(prover) && !prove_at_most(&prover->state, &offset, &start) &&
        !prove_at_most(&prover->state, &length, &offset))
        add_obstacle(prover, PANIC_STR_BOUNDARY, NULL);
}

bool require_check(Prover *prover, CheckKind check) {
    if (check == CHECK_BOUNDARY) {
        require_boundary(prover);
        return true;
    }
    const Linear first = read_integer(prover, 0), second = read_integer(prover, 1);
    if (check == CHECK_INDEX) {
        const Linear next = linear_plus(&first, 1);
        return require_at_most(prover, &next, &second, PANIC_INDEX);
    }
    if (check == CHECK_LENGTHS)
        return require_at_most(prover, &first, &second, PANIC_LENGTH) &&
               require_at_most(prover, &second, &first, PANIC_LENGTH);
    const Linear length = read_integer(prover, 2);
    if (!prover->activation->caller && !prove_at_most(&prover->state, &first, &second))
        prover->may_be_reversed[prover->activation->statement] = true;
    return require_at_most(prover, &first, &second, PANIC_SLICE) &&
           require_at_most(prover, &second, &length, PANIC_SLICE);
}
