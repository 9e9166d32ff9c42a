// Calls: arguments left to right, and then the two-phase loans.
#include "nir/build/builder.h"

typedef struct {
    PendingLoan loan;    // Its node is null for an ordinary argument.
    PlaceId reservation; // A shared loan that holds the place meanwhile.
} Argument;

static BorrowPhase phase_of(const HirNode *argument) {
    if (argument->kind == HIR_BORROW)
        return argument->borrow.phase;
    return argument->kind == HIR_SLICE ? argument->slice.phase : PHASE_AT_ONCE;
}

// Whether a mutable loan of the call could conflict with reading the operand after it is made.
static bool may_be_lent(const Builder *builder, const Argument *arguments, uint32_t count, NirOperand operand) {
    if (operand.kind != OPERAND_COPY)
        return false;
    const NirPlace *place = nir_place(builder->nir, operand.place);
    for (uint32_t i = 0; i < count; i++)
        if (arguments[i].loan.node &&
            (place->kind != PLACE_LOCAL || SAME(place->root, nir_place(builder->nir, arguments[i].loan.place)->root)))
            return true;
    return false;
}

static NirOperand read_now(Builder *builder, NirOperand operand) {
    const PlaceId copy = new_temporary(builder, operand.type, operand.span);
    emit_use(builder, copy, operand);
    return copy_of(builder, copy, operand.span);
}

static void make_loans(Builder *builder, const Argument *arguments, NirOperand *operands, uint32_t count,
                       uint32_t held) {
    for (uint32_t i = 0; i < count; i++) {
        if (PRESENT(arguments[i].reservation))
            emit_on_operand(builder, NIR_KEEP_ALIVE,
                            copy_of(builder, arguments[i].reservation, arguments[i].loan.node->span));
        if (arguments[i].loan.node && i < held)
            recheck_loan(builder, &arguments[i].loan);
        if (!arguments[i].loan.node && may_be_lent(builder, arguments, count, operands[i]))
            operands[i] = read_now(builder, operands[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        const HirNode *node = arguments[i].loan.node;
        if (!node)
            continue;
        const PlaceId reference = new_temporary(builder, node->type, node->span);
        emit_loan(builder, reference, &arguments[i].loan);
        operands[i] = value_of(builder, reference, node->span);
    }
}

static const NirOperand *lower_arguments(Builder *builder, HirList values) {
    NirOperand *operands = ARENA_ARRAY(builder->arena, NirOperand, values.count);
    Argument *arguments = ARENA_ARRAY(builder->arena, Argument, values.count);
    const uint32_t held = count_held(builder, values);
    bool has_loans = false;
    for (uint32_t i = 0; i < values.count; i++) {
        const HirNode *node = node_of(builder, values.items[i]);
        const Holding holding = i < held ? HELD : USED_AT_ONCE;
        if (phase_of(node) == PHASE_AT_ONCE) {
            operands[i] = lower_operand(builder, values.items[i], holding);
            continue;
        }
        // An index is always a copy: an earlier argument's loan may be of the variable that it names.
        arguments[i].loan = prepare_loan(builder, node, has_loans ? HELD : holding);
        has_loans = true;
        if (phase_of(node) == PHASE_RESERVED && holding == HELD)
            arguments[i].reservation = emit_borrow(builder, arguments[i].loan.place, BORROW_RESERVED, node->span);
    }
    if (has_loans)
        make_loans(builder, arguments, operands, values.count, held);
    return operands;
}

void lower_task(Builder *builder, PlaceId destination, const HirNode *task) {
    const NirOperand *fields = lower_arguments(builder, task->call.arguments);
    emit(builder, (NirStatement){.kind = NIR_AGGREGATE, .span = task->span, .destination = destination}, fields,
         task->call.arguments.count);
}

void lower_call(Builder *builder, PlaceId destination, const HirNode *call) {
    if (SAME(call->call.callee.function, builder->program->lang.placeInBox)) {
        lower_box_creation(builder, destination, call);
        return;
    }
    if (writes_literal(builder, call)) {
        lower_literal_write(builder, call);
        return;
    }
    const NirOperand *operands = lower_arguments(builder, call->call.arguments);
    NirStatement statement = {.kind = NIR_CHECK, .span = call->span};
    const bool is_direct = call->kind == HIR_CALL;
    switch (is_direct ? program_function(builder->program, call->call.callee.function)->intrinsic : INTRINSIC_NONE) {
    case INTRINSIC_FORGET:
        statement.kind = NIR_FORGET;
        statement.callee = call->call.callee; // This tells a leak from the end of a value whose parts were taken.
        break;
    case INTRINSIC_DESTROY:
        emit_on_place(builder, NIR_DROP, referent_of(builder, operands[0].place), call->span);
        return;
    case INTRINSIC_SUSPEND:
        suspend(builder, call->span);
        return;
    case INTRINSIC_CHECK_INDEX:
        statement.check = CHECK_INDEX;
        break;
    case INTRINSIC_CHECK_RANGE:
        statement.check = CHECK_RANGE;
        break;
    case INTRINSIC_CHECK_LENGTHS:
        statement.check = CHECK_LENGTHS;
        break;
    case INTRINSIC_STUCK_TASKS:
        emit(builder, (NirStatement){.kind = NIR_PANIC, .span = call->span, .panic = PANIC_ASYNC}, NULL, 0);
        return;
    case INTRINSIC_FULL_FRAME_STACK:
        emit(builder, (NirStatement){.kind = NIR_PANIC, .span = call->span, .panic = PANIC_FRAME_STACK}, NULL, 0);
        return;
    case INTRINSIC_FLOAT_RANGE:
        emit(builder, (NirStatement){.kind = NIR_PANIC, .span = call->span, .panic = PANIC_FLOAT_RANGE}, NULL, 0);
        return;
    default:
        statement.kind = is_direct ? NIR_CALL : NIR_CALL_INDIRECT;
        statement.destination = has_value(call->type) ? destination : NO_PLACE;
        statement.callee = call->call.callee;
    }
    emit(builder, statement, operands, call->call.arguments.count);
    if (SAME(call->type, TY(NEVER)))
        emit_on_place(builder, NIR_UNREACHABLE, NO_PLACE, call->span);
}
