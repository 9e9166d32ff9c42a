// The prover's treatment of calls. A small callee is executed in place, as if inlined. For any other, the callee's
// summary says what it may change and whether it may panic.
#include "optimise/prover/prover.h"

// Much of a generic library function is branches on its types, which cost nothing to pass.
enum { SMALL_WEIGHT = 96, SMALL_LIBRARY_WEIGHT = 320, MAX_GROUPS = 3 };

// A closure's captures follow the arguments that the statement has.
typedef struct {
    InstanceId callee; // Absent if it is not known.
    uint32_t first_operand;
    Symbolic *environment;
    bool may_panic;
} Call;

// Intrinsics.

// The wrapped result of `op`, or else whether it overflows.
static Symbolic *arithmetic_intrinsic(Prover *prover, Operator op, bool wraps) {
    const TypeId type = nir_operand(prover->activation->body, running_statement(prover), 0)->type;
    const Linear *a = read_integer(prover, 0), *b = read_integer(prover, 1);
    const Linear exact = exact_result(prover, op, a, b, type);
    return wraps ? wrap_to(prover, type, &exact) : test_outside(prover, &exact, range_of_type(prover->program, type));
}

static Symbolic *count_of_zeros(Prover *prover, bool is_leading) {
    enum { BITS = 64 };
    const Wide largest = bounds_of(&prover->state, read_integer(prover, 0)).high;
    int width = 1;
    while (width < BITS && largest >> width > 0)
        width++;
    const Linear count =
        new_unknown(prover, is_leading ? (Interval){BITS - width, BITS - 1} : (Interval){0, width - 1});
    return integer_value(prover, TY(U32), &count);
}

// The generated C asserts these bounds on a size.
static Symbolic *measure_c_type(Prover *prover, Intrinsic query) {
    Program *program = prover->program;
    const Callee callee = instances_get(prover->optimiser->instances, running_statement(prover)->instance)->callee;
    const TypeId type = type_list(program, callee.arguments).items[0];
    if (!type_holds_c_state(program, type))
        return NULL;
    UnknownId unknown = {0};
    FOR_EACH (const Measure, known, prover->measures)
        if (known->query == query && SAME(known->type, type))
            unknown = known->unknown;
    if (!PRESENT(unknown)) {
        const Interval bounds = query == INTRINSIC_SIZE_OF
                                    ? (Interval){type_surely_has_bytes(program, type), TYPE_MAX_BYTES}
                                    : (Interval){1, target_usize_max(program->target)};
        unknown = state_add_unknown(&prover->state, bounds, 0);
        VEC_PUSH(prover->arena, &prover->measures, (Measure){query, type, unknown});
    }
    const Linear measure = linear_unknown(unknown);
    return integer_value(prover, TY(USIZE), &measure);
}

static Symbolic *result_of_intrinsic(Prover *prover, Intrinsic intrinsic, TypeId type) {
    switch (intrinsic) {
    case INTRINSIC_WRAPPING_ADD:
    case INTRINSIC_ADD_OVERFLOWS:
        return arithmetic_intrinsic(prover, OP_ADD, intrinsic == INTRINSIC_WRAPPING_ADD);
    case INTRINSIC_WRAPPING_SUB:
    case INTRINSIC_SUB_OVERFLOWS:
        return arithmetic_intrinsic(prover, OP_SUB, intrinsic == INTRINSIC_WRAPPING_SUB);
    case INTRINSIC_WRAPPING_MUL:
    case INTRINSIC_MUL_OVERFLOWS:
        return arithmetic_intrinsic(prover, OP_MUL, intrinsic == INTRINSIC_WRAPPING_MUL);
    case INTRINSIC_LEADING_ZEROS:
    case INTRINSIC_TRAILING_ZEROS:
        return count_of_zeros(prover, intrinsic == INTRINSIC_LEADING_ZEROS);
    case INTRINSIC_SIZE_OF:
    case INTRINSIC_ALIGN_OF:
        return running_statement(prover)->kind == NIR_CALL ? measure_c_type(prover, intrinsic) : NULL;
    case INTRINSIC_ELEMENT: {
        Symbolic *first = read_operand(prover, 0);
        return first->kind == SYMBOLIC_ELEMENTS ? first : NULL;
    }
    case INTRINSIC_MAKE_SLICE:
    case INTRINSIC_MAKE_SLICE_MUT:
        return view_value(prover, type, read_integer(prover, 1));
    case INTRINSIC_BYTES_AS_TEXT:
    case INTRINSIC_TEXT_AS_BYTES:
        return view_value(prover, type, form_of(prover, part_of(prover, read_operand(prover, 0), LENGTH_PART)));
    case INTRINSIC_TO_BORROW:
    case INTRINSIC_TO_BORROW_MUT: {
        Symbolic *reference = any_value(prover, type);
        const Lvalue target = target_of_reference(prover, reference, type_get(prover->program, type)->inner);
        state_variable(&prover->state, target.variable)->is_exposed = true;
        return reference;
    }
    default:
        return NULL;
    }
}

static void forget_what_intrinsic_writes(Prover *prover, Intrinsic intrinsic, const Summary *summary) {
    const bool writes_at_pointer = intrinsic == INTRINSIC_WRITE || intrinsic == INTRINSIC_WRITE_UNALIGNED ||
                                   intrinsic == INTRINSIC_MOVE_BYTES || intrinsic == INTRINSIC_COPY_BYTES ||
                                   intrinsic == INTRINSIC_SET_BYTES;
    const bool only_makes_reference = intrinsic == INTRINSIC_TO_BORROW_MUT || intrinsic == INTRINSIC_MAKE_SLICE_MUT;
    const Symbolic *pointer = writes_at_pointer ? read_operand(prover, 0) : NULL;
    if (pointer && pointer->kind == SYMBOLIC_ELEMENTS)
        forget_elements(prover, pointer->element);
    else if (summary->writes != WRITES_NOTHING && !only_makes_reference)
        forget_memory(prover);
}

static void run_bodiless(Prover *prover, const Function *function, const Summary *summary) {
    const PanicKind panic = bodiless_panic(prover->program, function);
    const PlaceId destination = running_statement(prover)->destination;
    const Summary *task = function->intrinsic == INTRINSIC_RESUME_FRAME
                              ? summary_of_code(prover->optimiser, running_statement(prover)->instance)
                              : NULL;
    if (panic)
        add_obstacle(prover, panic, NULL);
    if (task && summary_may_panic(task))
        add_obstacle(prover, 0, task->first_obstacle);
    forget_what_intrinsic_writes(prover, function->intrinsic, summary);
    if (PRESENT(destination))
        write_result(prover, result_of_intrinsic(prover, function->intrinsic,
                                                 nir_place(prover->activation->body, destination)->type));
}

// Callees that are not entered.

static void pass_over(Prover *prover, const Call *call) {
    const Summary *summary = PRESENT(call->callee) ? summary_of(prover->optimiser, call->callee) : NULL;
    if (call->may_panic)
        add_obstacle(prover, 0, summary ? summary->first_obstacle : NULL);
    if (!summary || summary->writes == WRITES_ANYTHING || call->environment)
        forget_memory(prover);
    else if (summary->writes == WRITES_THROUGH_ARGUMENTS)
        for (uint32_t i = call->first_operand; i < running_statement(prover)->operands.count; i++)
            forget_through(prover, read_operand(prover, i));
    write_result(prover, NULL);
}

// Callees that are.

static bool is_worth_entering(const Prover *prover, const Call *call) {
    const Summary *summary = summary_of(prover->optimiser, call->callee);
    const bool has_effect = PRESENT(running_statement(prover)->destination) || summary->writes != WRITES_NOTHING;
    const bool precedes_risk =
        prover->loop_depth != 0 || outermost_statement(prover->activation) < prover->end_of_risks;
    if (!(call->may_panic || (has_effect && precedes_risk)) || prover->fuel <= 0 ||
        prover->activation->depth >= prover->max_depth)
        return false;
    if (summary->weight <= SMALL_WEIGHT || summary->weight <= prover->max_weight)
        return true;
    const Function *function =
        program_function(prover->program, instances_get(prover->optimiser->instances, call->callee)->callee.function);
    return summary->weight <= SMALL_LIBRARY_WEIGHT && function &&
           program_package(prover->program, &function->declaration)->is_standard;
}

// The variant or the truth of a result, or -1.
static Wide outcome_at(Prover *prover, Point point, VariableId result) {
    state_go(&prover->state, point);
    const Symbolic *value = state_variable(&prover->state, result)->binding.value;
    if (value && value->kind == SYMBOLIC_RECORD && type_is_enum(prover->program, value->type))
        value = value->parts.items[TAG_PART];
    else if (value && !SAME(value->type, TY(BOOL)))
        value = NULL;
    Wide outcome;
    return constant_of(value, &outcome) ? outcome : -1;
}

// The caller will test the result, so returns that give different answers are kept apart if they can be.
static Paths group_returns(Prover *prover, Paths returns, VariableId result, uint32_t most_ways) {
    if (returns.count <= most_ways && returns.count <= 2)
        return returns;
    Paths groups[MAX_GROUPS] = {0};
    Wide outcomes[MAX_GROUPS] = {0};
    uint32_t count = 0;
    FOR_EACH (const Path, path, returns) {
        const Wide outcome = outcome_at(prover, path->point, result);
        uint32_t group = 0;
        while (group < count && outcomes[group] != outcome)
            group++;
        if (group == count && (count == MAX_GROUPS || count == most_ways)) {
            INVARIANT(count != 0);
            group--;
        } else if (group == count) {
            groups[count].items = ARENA_ARRAY(prover->arena, Path, returns.count);
            outcomes[count++] = outcome;
        }
        groups[group].items[groups[group].count++] = *path;
    }
    for (returns.count = 0; returns.count < count; returns.count++) {
        join_paths(prover, groups[returns.count]);
        returns.items[returns.count] = current_path(prover);
    }
    return returns;
}

static void pass_arguments(Prover *prover, const Call *call, const Activation *callee) {
    const uint32_t count = running_statement(prover)->operands.count - call->first_operand;
    for (uint32_t i = 0; i < callee->body->parameter_count; i++) {
        Symbolic *value = i < count ? read_operand(prover, call->first_operand + i)
                                    : part_of(prover, call->environment, 1 + i - count);
        set_variable(prover, variable_of(callee, nir_parameter(i)), value);
    }
}

static Returns enter(Prover *prover, const Call *call, uint32_t most_ways) {
    State *state = &prover->state;
    Activation *caller = prover->activation, callee;
    begin_activation(prover, &callee, call->callee);
    callee.is_trusted |= callee.summary->is_relay && !call->may_panic;
    record_activation(prover, &callee);
    pass_arguments(prover, call, &callee);
    prover->activation = &callee;
    const Paths returns = run_activation(prover);
    prover->activation = caller;

    const VariableId result = variable_of(&callee, NIR_RESULT);
    for (LocalId local = nir_parameter(0); local.index < callee.body->locals.count; local.index++)
        state_variable(state, variable_of(&callee, local))->is_over = true;
    stop_watching(prover, (VariableId){UINT32_MAX});
    const Paths ways = group_returns(prover, returns, result, most_ways);
    state_variable(state, result)->is_over = true;
    return (Returns){ways, result};
}

void finish_call(Prover *prover, Path path, VariableId result) {
    resume_path(prover, path);
    record_result(prover);
    const Variable *variable = state_variable(&prover->state, result);
    write_result(prover, variable->is_untracked ? NULL : variable->binding.value);
}

// A closure refers to the first field of its environment.
static Call resolve_value(Prover *prover, uint32_t position) {
    Symbolic *called = read_operand(prover, position), *environment = NULL;
    if (called->kind == SYMBOLIC_REFERENCE && called->target.depth != 0) {
        Lvalue whole = called->target;
        whole.depth--;
        environment = read_target(prover, &whole, TY(VOID));
        called = part_of(prover, environment, called->target.path[whole.depth]);
    }
    const bool is_known = called && called->kind == SYMBOLIC_FUNCTION;
    if (!is_known)
        return (Call){.first_operand = 1, .environment = environment, .may_panic = true};
    return (Call){called->function, 1, environment, summary_may_panic(summary_of(prover->optimiser, called->function))};
}

static Call resolve_direct(Prover *prover, const NirStatement *statement) {
    const Summary *summary = summary_of(prover->optimiser, statement->instance);
    Call call = {.callee = statement->instance, .may_panic = summary_may_panic(summary)};
    if (!call.may_panic || !summary->is_relay)
        return call;
    call.may_panic = false;
    for (uint32_t i = 0; i < statement->operands.count; i++)
        if (type_is_closure(prover->program, nir_operand(prover->activation->body, statement, i)->type))
            call.may_panic |= resolve_value(prover, i).may_panic;
    return call;
}

bool run_symbolic_call(Prover *prover, const NirStatement *statement, uint32_t most_ways, Returns *returns) {
    const Call call = statement->kind == NIR_CALL ? resolve_direct(prover, statement) : resolve_value(prover, 0);
    record_callee(prover, call.callee);
    const Function *function = PRESENT(call.callee) ? bodiless_callee(prover->optimiser, call.callee) : NULL;
    if (function) {
        run_bodiless(prover, function, summary_of(prover->optimiser, call.callee));
        return false;
    }
    if (statement->kind == NIR_CALL)
        note_arguments(prover, statement);
    const bool is_entered = PRESENT(call.callee) && is_worth_entering(prover, &call);
    if (is_entered)
        *returns = enter(prover, &call, most_ways);
    else
        pass_over(prover, &call);
    return is_entered;
}
