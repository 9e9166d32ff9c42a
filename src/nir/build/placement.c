// Building a value at its final address (§18.2, §33.2). The operands of a literal, and of those nested in it, are
// evaluated first; only then is memory obtained and written part by part, so the whole is never on the stack.
#include "nir/build/builder.h"

// A value to be built. A struct literal has parts, and anything else an operand: a repeat's is its element.
typedef struct Plan {
    const HirNode *node; // Null for a field that the literal leaves out.
    LIST(struct Plan) fields;
    NirOperand operand;
} Plan;

// A direct place cannot change while the allocator runs, so a large value may wait there.
static NirOperand lower_leaf(Builder *builder, HirId id, Holding holding) {
    const NirOperand operand = lower_operand(builder, id, holding);
    const TypeKind kind = type_kind(builder->program, operand.type);
    if (!nir_operand_is_place(&operand))
        return operand;
    const NirPlace *place = nir_place(builder->nir, operand.place);
    const bool can_wait = (kind == TYPE_ADT || kind == TYPE_ARRAY || kind == TYPE_GENERIC) && !place->is_indirect &&
                          (place->kind == PLACE_LOCAL || !type_needs_drop(builder->program, operand.type));
    return can_wait ? operand : evaluate_now(builder, operand);
}

static Plan plan_value(Builder *builder, HirId id, Holding holding) {
    Plan plan = {.node = node_of(builder, id)};
    if (plan.node->kind != HIR_STRUCT) {
        plan.operand = lower_leaf(builder, plan.node->kind == HIR_REPEAT ? plan.node->operand : id, holding);
        return plan;
    }
    LIST_ALLOC(builder->arena, &plan.fields, type_fields(builder->program, plan.node->type, 0).count);
    const HirFieldValue *written = plan.node->structure.items;
    const uint32_t count = plan.node->structure.count;
    uint32_t held = 0;
    // Fields are read in declaration order, so those written in another are read where they stand.
    for (uint32_t i = 1; i < count; i++)
        if (node_of(builder, written[i].value)->has_effects || written[i].field < written[i - 1].field)
            held = i;
    for (uint32_t i = 0; i < count; i++)
        plan.fields.items[written[i].field] = plan_value(builder, written[i].value, i < held ? HELD : holding);
    return plan;
}

static void write_plan(Builder *builder, PlaceId destination, const Plan *plan) {
    const HirNode *node = plan->node;
    if (node->kind == HIR_STRUCT) {
        for (uint32_t i = 0; i < plan->fields.count; i++)
            write_plan(builder, field_of(builder, destination, i), &plan->fields.items[i]);
    } else if (node->kind == HIR_REPEAT) {
        emit(builder, (NirStatement){.kind = NIR_REPEAT, .span = node->span, .destination = destination},
             &plan->operand, 1);
    } else {
        emit_use(builder, destination, plan->operand);
    }
}

static PlaceId assemble(Builder *builder, const Plan *plan) {
    const PlaceId whole = new_temporary(builder, plan->node->type, plan->node->span);
    start_storage(builder, whole);
    if (plan->node->kind != HIR_STRUCT) {
        write_plan(builder, whole, plan);
        return whole;
    }
    NirOperand *operands = ARENA_ARRAY(builder->arena, NirOperand, plan->fields.count);
    for (uint32_t i = 0; i < plan->fields.count; i++)
        operands[i] = move_of(builder, assemble(builder, &plan->fields.items[i]), plan->node->span);
    emit(builder, (NirStatement){.kind = NIR_AGGREGATE, .span = plan->node->span, .destination = whole}, operands,
         plan->fields.count);
    return whole;
}

// Destroys the value that there was no memory for. Only a drop block needs it to be put together first.
static void discard_plan(Builder *builder, const Plan *plan) {
    const HirNode *node = plan->node;
    if (!node || !type_needs_drop(builder->program, node->type))
        return;
    if (node->kind != HIR_STRUCT) {
        emit_on_place(builder, NIR_DROP, plan->operand.place, node->span);
    } else if (PRESENT(type_adt_of(builder->program, node->type)->drop)) {
        const PlaceId whole = assemble(builder, plan);
        emit_on_place(builder, NIR_DROP, whole, node->span);
        emit_on_place(builder, NIR_STORAGE_DEAD, whole, node->span);
    } else {
        FOR_EACH (const Plan, field, plan->fields)
            discard_plan(builder, field);
    }
}

void lower_box_creation(Builder *builder, PlaceId destination, const HirNode *call) {
    const Span span = call->span;
    const HirId value = call->call.arguments.items[1];
    const NirOperand allocator = lower_operand(builder, call->call.arguments.items[0], HELD);
    const Plan plan = plan_value(builder, value, USED_AT_ONCE);
    if (!PRESENT(builder->current))
        return;
    const PlaceId result = new_temporary(builder, call->type, span);
    const Callee reserve = {builder->program->lang.reserveBox, call->call.callee.arguments};
    emit(builder, (NirStatement){.kind = NIR_CALL, .span = span, .destination = result, .callee = reserve}, &allocator,
         1);
    const BlockId failed = new_block(builder);
    const BlockId join = new_block(builder);
    const NirOperand tag = emit_tag(builder, result, span);
    go_on_if(builder, OP_EQ, tag, integer_operand(tag.type, VARIANT_OK, span), failed);
    write_plan(builder, contents_of_box(builder, payload_of(builder, result, VARIANT_OK, 0)), &plan);
    jump(builder, join);
    enter(builder, failed);
    discard_plan(builder, &plan);
    jump(builder, join);
    enter(builder, join);
    emit_use(builder, destination, move_of(builder, result, span));
}
