// Expressions as values: written into a destination, or given as an operand.
#include "nir/build/builder.h"
#include "types/integer.h"

PlaceId lower_to_temporary(Builder *builder, HirId id) {
    const HirNode *node = node_of(builder, id);
    const PlaceId temporary = new_temporary(builder, node->type, node->span);
    start_storage(builder, temporary);
    lower_into(builder, has_value(node->type) ? temporary : NO_PLACE, id);
    schedule_end(builder, temporary, UNTIL_STATEMENT_ENDS);
    return temporary;
}

NirOperand evaluate_now(Builder *builder, NirOperand operand) {
    if (!nir_operand_is_place(&operand))
        return operand;
    const NirPlace *place = nir_place(builder->nir, operand.place);
    const bool is_temporary = nir_local(builder->nir, place->root)->kind == LOCAL_TEMPORARY;
    if (place->kind == PLACE_LOCAL && !builder->may_change.items[place->root.index] &&
        (operand.kind == OPERAND_COPY || is_temporary))
        return operand;
    const PlaceId temporary = new_temporary(builder, operand.type, operand.span);
    const bool drops = type_needs_drop(builder->program, operand.type);
    if (drops)
        start_storage(builder, temporary);
    emit_use(builder, temporary, operand);
    if (drops)
        schedule_end(builder, temporary, UNTIL_STATEMENT_ENDS);
    return value_of(builder, temporary, operand.span);
}

static NirOperand lower_lazily(Builder *builder, HirId id) {
    const HirNode *node = node_of(builder, id);
    if (!has_value(node->type)) {
        lower_into(builder, NO_PLACE, id);
        return (NirOperand){.kind = OPERAND_UNIT, .type = TY(VOID), .span = node->span};
    }
    if (node->kind == HIR_INT)
        return integer_operand(node->type, node->integer, node->span);
    if (node->kind == HIR_TEXT)
        return (NirOperand){.kind = OPERAND_TEXT, .type = node->type, .span = node->span, .text = node->text};
    if (node->kind == HIR_LENGTH)
        return emit_length(builder, lower_place(builder, node->operand, USED_AT_ONCE), node->span);
    if (node->kind == HIR_MOVE)
        return move_of(builder, lower_place(builder, node->operand, USED_AT_ONCE), node->span);
    if (hir_kind_is_place(node->kind) || type_needs_drop(builder->program, node->type))
        return value_of(builder, lower_place(builder, id, USED_AT_ONCE), node->span);
    const PlaceId temporary = new_temporary(builder, node->type, node->span);
    lower_into(builder, temporary, id);
    return value_of(builder, temporary, node->span);
}

// An explicit `move` happens where it is written, also when its value is used more than once or later.
NirOperand lower_operand(Builder *builder, HirId id, Holding holding) {
    if (holding == HELD || node_of(builder, id)->kind == HIR_MOVE)
        return evaluate_now(builder, lower_lazily(builder, id));
    return lower_lazily(builder, id);
}

uint32_t count_held(const Builder *builder, HirList operands) {
    uint32_t count = operands.count;
    while (count != 0 && !node_of(builder, operands.items[count - 1])->has_effects)
        count--;
    return count == 0 ? 0 : count - 1;
}

static void lower_aggregate(Builder *builder, PlaceId destination, const HirNode *node) {
    const bool is_struct = node->kind == HIR_STRUCT;
    HirList values = node->kind == HIR_VARIANT ? node->variant.payloads : node->list;
    if (is_struct) {
        LIST_ALLOC(builder->arena, &values, node->structure.count);
        for (uint32_t i = 0; i < values.count; i++)
            values.items[i] = node->structure.items[i].value;
    }
    NirOperand *operands = ARENA_ARRAY(builder->arena, NirOperand, values.count);
    uint32_t held = count_held(builder, values);
    // Fields are read in declaration order, so those written in another are read where they stand.
    for (uint32_t i = 0; is_struct && i < values.count; i++)
        held = node->structure.items[i].field != i && held < i ? i : held;
    for (uint32_t i = 0; i < values.count; i++)
        operands[is_struct ? node->structure.items[i].field : i] =
            lower_operand(builder, values.items[i], i < held ? HELD : USED_AT_ONCE);
    const NirStatement statement = {.kind = NIR_AGGREGATE,
                                    .span = node->span,
                                    .destination = destination,
                                    .variant = node->kind == HIR_VARIANT ? node->variant.index : 0};
    emit(builder, statement, operands, values.count);
}

// The number that C knows a variant as.
static void lower_enum_value(Builder *builder, PlaceId destination, const HirNode *cast) {
    const Adt *adt = type_adt_of(builder->program, node_of(builder, cast->cast.operand)->type);
    const NirOperand tag = emit_tag(builder, lower_place(builder, cast->cast.operand, USED_AT_ONCE), cast->span);
    if (!adt->c.has_values) {
        emit_use(builder, destination, tag);
        return;
    }
    NirEdge *edges = ARENA_ARRAY(builder->arena, NirEdge, adt->variants.count);
    for (uint32_t i = 0; i < adt->variants.count; i++)
        edges[i] = (NirEdge){i, new_block(builder)};
    const BlockId join = new_block(builder);
    switch_on(builder, tag, edges, adt->variants.count);
    for (uint32_t i = 0; i < adt->variants.count; i++) {
        enter(builder, edges[i].target);
        emit_use(builder, destination, integer_operand(cast->type, adt->variants.items[i].c_value, cast->span));
        jump(builder, join);
    }
    enter(builder, join);
}

static void lower_checked_cast(Builder *builder, PlaceId destination, const HirNode *cast) {
    const Type *type = type_get(builder->program, cast->type);
    const NirOperand value = evaluate_now(builder, lower_operand(builder, cast->cast.operand, USED_AT_ONCE));
    const BlockId misfit = new_block(builder), join = new_block(builder);
    go_on_if(builder, OP_LE, value, integer_operand(value.type, integer_max(type), cast->span), misfit);
    if (type_is_signed(builder->program, value.type))
        go_on_if(builder, OP_GE, value, integer_operand(value.type, integer_min(type), cast->span), misfit);
    jump(builder, join);
    enter(builder, misfit);
    emit(builder, (NirStatement){.kind = NIR_PANIC, .span = cast->span, .panic = PANIC_NARROWING}, NULL, 0);
    enter(builder, join);
    emit(builder,
         (NirStatement){.kind = NIR_CAST, .span = cast->span, .destination = destination, .cast = CAST_INTEGER}, &value,
         1);
}

// A fieldless enum is compared by its tag.
static NirOperand lower_comparand(Builder *builder, HirId id, Holding holding) {
    const HirNode *node = node_of(builder, id);
    if (type_kind(builder->program, node->type) != TYPE_ADT)
        return lower_operand(builder, id, holding);
    if (node->kind == HIR_VARIANT)
        return integer_operand(type_tag(builder->program, node->type), node->variant.index, node->span);
    return emit_tag(builder, lower_place(builder, id, USED_AT_ONCE), node->span);
}

static void lower_binary(Builder *builder, PlaceId destination, const HirNode *node) {
    const NirOperand left = lower_comparand(builder, node->binary.left, held_across(builder, node->binary.right));
    const NirOperand right = lower_comparand(builder, node->binary.right, USED_AT_ONCE);
    emit_binary(builder, destination, node->binary.op, left, right, node->span);
}

static void lower_unary(Builder *builder, NirStatement statement, HirId id) {
    const NirOperand operand = lower_operand(builder, id, USED_AT_ONCE);
    emit(builder, statement, &operand, 1);
}

void lower_into(Builder *builder, PlaceId destination, HirId id) {
    const HirNode *node = node_of(builder, id);
    if (is_control_flow(builder, node)) {
        lower_truth(builder, destination, id);
        return;
    }
    NirStatement statement = {.span = node->span, .destination = destination};
    switch (node->kind) {
    case HIR_UNIT:
        break;
    case HIR_INT:
    case HIR_TEXT:
    case HIR_LOCAL:
    case HIR_CONSTANT:
    case HIR_FIELD:
    case HIR_DEREF:
    case HIR_CONTENTS:
    case HIR_INDEX:
    case HIR_LENGTH:
    case HIR_MOVE:
        if (has_value(node->type))
            emit_use(builder, destination, lower_lazily(builder, id));
        else if (node->kind != HIR_MOVE)
            lower_place(builder, id, USED_AT_ONCE);
        break;
    case HIR_EMPTY_SLICE:
        statement.kind = NIR_EMPTY_SLICE;
        emit(builder, statement, NULL, 0);
        break;
    case HIR_FUNCTION_ADDRESS:
        statement.kind = NIR_FUNCTION_ADDRESS;
        statement.callee = node->call.callee;
        emit(builder, statement, NULL, 0);
        break;
    case HIR_STATIC_ADDRESS:
        statement.kind = NIR_STATIC_ADDRESS;
        statement.static_id = node->static_id;
        emit(builder, statement, NULL, 0);
        break;
    case HIR_BORROW:
    case HIR_SLICE: {
        const PendingLoan loan = prepare_loan(builder, node, USED_AT_ONCE);
        emit_loan(builder, destination, &loan);
        break;
    }
    case HIR_UNARY:
        statement.kind = NIR_UNARY;
        statement.op = node->binary.op;
        statement.cannot_fail = type_is_float(builder->program, node->type);
        lower_unary(builder, statement, node->binary.left);
        break;
    case HIR_CAST:
        if (node->cast.kind == CAST_INTEGER &&
            type_is_enum(builder->program, node_of(builder, node->cast.operand)->type)) {
            lower_enum_value(builder, destination, node);
            break;
        }
        if (node->cast.is_checked) {
            lower_checked_cast(builder, destination, node);
            break;
        }
        statement.kind = NIR_CAST;
        statement.cast = node->cast.kind;
        lower_unary(builder, statement, node->cast.operand);
        break;
    case HIR_REPEAT:
        statement.kind = NIR_REPEAT;
        lower_unary(builder, statement, node->operand);
        break;
    case HIR_BINARY:
        lower_binary(builder, destination, node);
        break;
    case HIR_TASK:
        lower_task(builder, destination, node);
        break;
    case HIR_CALL:
    case HIR_CALL_INDIRECT:
        lower_call(builder, destination, node);
        break;
    case HIR_CLOSURE:
        lower_closure(builder, destination, node);
        break;
    case HIR_STRUCT:
    case HIR_VARIANT:
    case HIR_ARRAY:
        lower_aggregate(builder, destination, node);
        break;
    case HIR_UNWRAP:
        lower_unwrap(builder, destination, node);
        break;
    case HIR_PANIC:
        emit(builder, (NirStatement){.kind = NIR_PANIC, .span = node->span, .panic = node->panic}, NULL, 0);
        break;
    default:
        lower_statement(builder, destination, node);
    }
}
