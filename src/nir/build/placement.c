// Builds a value directly at its final address (§18.2, §27.3, §33.2), so that a large value is never on the stack as a
// whole. The operands of a literal, and of the literals nested in it, are evaluated first and kept in a Plan. Only then
// is the memory obtained, and written part by part. For example, `Box.create(Page { id: next(), bytes: [0; 4096]
// })` calls `next`, allocates, and then stores `id` and fills `bytes` inside the box.
#include "nir/build/builder.h"

typedef enum { PLAN_OPERAND, PLAN_REPEAT, PLAN_FIELDS, PLAN_ZEROS } PlanKind;

// A value to be built.
typedef struct Plan {
    PlanKind kind;
    const HirNode *node;
    LIST(struct Plan) fields;
    NirOperand operand; // The value, or a repeat's element.
} Plan;

static bool is_zeros(const Builder *builder, const HirNode *node) {
    return node->kind == HIR_CALL && SAME(node->call.callee.function, builder->program->lang.zeroed);
}

static void emit_call(Builder *builder, PlaceId destination, Callee callee, const NirOperand *argument, Span span) {
    emit(builder, (NirStatement){.kind = NIR_CALL, .span = span, .destination = destination, .callee = callee},
         argument, argument != NULL);
}

static void emit_zeros(Builder *builder, PlaceId destination, const HirNode *node) {
    const Callee zeroed = {builder->program->lang.zeroed, type_list_intern(builder->program, &node->type, 1)};
    emit_call(builder, destination, zeroed, NULL, node->span);
}

// The allocator runs before the operand is read. That is of no account to a part of a local that is immutable, and a
// value that may be large is left in its local in any case.
static NirOperand lower_leaf(Builder *builder, HirId id, Holding holding) {
    const NirOperand operand = lower_operand(builder, id, holding);
    if (!nir_operand_is_place(&operand))
        return operand;
    const NirPlace *place = nir_place(builder->nir, operand.place);
    const TypeKind kind = type_kind(builder->program, operand.type);
    const bool may_be_large = kind == TYPE_ADT || kind == TYPE_ARRAY || kind == TYPE_GENERIC;
    const bool can_wait = !place->is_indirect && (may_be_large || !builder->may_change.items[place->root.index]) &&
                          (place->kind == PLACE_LOCAL || !type_needs_drop(builder->program, operand.type));
    return can_wait ? operand : evaluate_now(builder, operand);
}

// `has_effects`, apart from zeros and from moves, which the parts make in their order.
static bool acts(const Builder *builder, const HirNode *node) {
    if (node->kind != HIR_STRUCT)
        return node->has_effects && !is_zeros(builder, node);
    FOR_EACH (const HirFieldValue, field, node->structure)
        if (acts(builder, node_of(builder, field->value)))
            return true;
    return false;
}

static Plan plan_operand(Builder *builder, HirId id, Holding holding) {
    return (Plan){PLAN_OPERAND, node_of(builder, id), .operand = lower_leaf(builder, id, holding)};
}

static Plan plan_value(Builder *builder, HirId id, Holding holding);

static Plan plan_fields(Builder *builder, const HirNode *literal, Holding holding) {
    Plan plan = {.kind = PLAN_FIELDS, .node = literal};
    LIST_ALLOC(builder->arena, &plan.fields, type_fields(builder->program, plan.node->type, 0).count);
    const HirFieldValue *written = plan.node->structure.items;
    const uint32_t count = plan.node->structure.count;
    uint32_t last_acting = 0, held = 0;
    for (uint32_t i = 1; i < count; i++) {
        const HirNode *value = node_of(builder, written[i].value);
        if (acts(builder, value))
            held = last_acting = i;
        // Fields are read in declaration order, so those written in another are read where they stand.
        if (written[i].field < written[i - 1].field && !is_zeros(builder, value))
            held = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        const HirId value = written[i].value;
        // A later field may leave the function, and then this one is destroyed as the whole that it is.
        if (i < last_acting && type_needs_drop(builder->program, node_of(builder, value)->type))
            plan.fields.items[written[i].field] = plan_operand(builder, value, HELD);
        else
            plan.fields.items[written[i].field] = plan_value(builder, value, i < held ? HELD : holding);
    }
    return plan;
}

static Plan plan_value(Builder *builder, HirId id, Holding holding) {
    const HirNode *node = node_of(builder, id);
    if (is_zeros(builder, node))
        return (Plan){.kind = PLAN_ZEROS, .node = node};
    if (node->kind == HIR_REPEAT)
        return (Plan){PLAN_REPEAT, node, .operand = lower_leaf(builder, node->operand, holding)};
    const bool has_fields = node->kind == HIR_STRUCT && node->structure.count != 0;
    return has_fields ? plan_fields(builder, node, holding) : plan_operand(builder, id, holding);
}

static void write_plan(Builder *builder, PlaceId destination, const Plan *plan) {
    switch (plan->kind) {
    case PLAN_OPERAND:
        emit_use(builder, destination, plan->operand);
        break;
    case PLAN_REPEAT:
        emit(builder, (NirStatement){.kind = NIR_REPEAT, .span = plan->node->span, .destination = destination},
             &plan->operand, 1);
        break;
    case PLAN_FIELDS:
        for (uint32_t i = 0; i < plan->fields.count; i++)
            write_plan(builder, field_of(builder, destination, i), &plan->fields.items[i]);
        break;
    case PLAN_ZEROS:
        emit_zeros(builder, destination, plan->node);
        break;
    }
}

// The `@placed` methods of the fields, innermost first, and then the value's own (§33.3).
static void run_initialisers(Builder *builder, PlaceId value, Span span) {
    Program *program = builder->program;
    const TypeId type = type_at(builder, value);
    if (!type_is_struct(program, type) || type_is_imported(program, type))
        return;
    for (uint32_t i = 0; type_holds_c_state(program, type) && i < type_fields(program, type, 0).count; i++)
        run_initialisers(builder, field_of(builder, value, i), span);
    const Callee initialiser = {type_adt_of(program, type)->methods.placed, type_get(program, type)->arguments};
    if (!PRESENT(initialiser.function))
        return;
    const NirOperand receiver = move_of(builder, emit_borrow(builder, value, BORROW_MUTABLE, span), span);
    emit_call(builder, NO_PLACE, initialiser, &receiver, span);
}

static void place_value(Builder *builder, PlaceId destination, const Plan *plan) {
    write_plan(builder, destination, plan);
    if (type_holds_c_state(builder->program, plan->node->type))
        run_initialisers(builder, destination, plan->node->span);
}

// Destroys the value that there was no memory for. Only a drop block needs it to be put together first.
static void discard_plan(Builder *builder, const Plan *plan) {
    const HirNode *node = plan->node;
    if (!type_needs_drop(builder->program, node->type) || plan->kind == PLAN_REPEAT) // What is repeated owns nothing.
        return;
    if (plan->kind == PLAN_OPERAND) {
        emit_on_place(builder, NIR_DROP, plan->operand.place, node->span);
    } else if (PRESENT(type_adt_of(builder->program, node->type)->methods.drop)) {
        const PlaceId whole = new_temporary(builder, node->type, node->span);
        start_storage(builder, whole);
        emit_zeros(builder, whole, node);
        write_plan(builder, whole, plan);
        emit_on_place(builder, NIR_DROP, whole, node->span);
        emit_on_place(builder, NIR_STORAGE_DEAD, whole, node->span);
    } else {
        FOR_EACH (const Plan, field, plan->fields)
            discard_plan(builder, field);
    }
}

// The same variant again, in a result whose box is of a `dyn`.
static void hide_result(Builder *builder, PlaceId destination, PlaceId result, uint32_t variant, Span span) {
    const TypeId wanted = type_argument(builder->program, type_at(builder, destination), variant);
    const PlaceId taken =
        new_temporary(builder, type_argument(builder->program, type_at(builder, result), variant), span);
    take_payload(builder, taken, result, variant, span);
    NirOperand payload = value_of(builder, taken, span);
    if (variant == VARIANT_OK) {
        const PlaceId box = new_temporary(builder, wanted, span);
        emit(builder, (NirStatement){.kind = NIR_CAST, .span = span, .destination = box, .cast = CAST_DYN}, &payload,
             1);
        payload = move_of(builder, box, span);
    }
    emit(builder, (NirStatement){.kind = NIR_AGGREGATE, .span = span, .destination = destination, .variant = variant},
         &payload, 1);
}

void lower_box_creation(Builder *builder, PlaceId destination, const HirNode *call) {
    const Span span = call->span;
    const HirId value = call->call.arguments.items[1];
    const NirOperand allocator = lower_operand(builder, call->call.arguments.items[0], HELD);
    const Plan plan = plan_value(builder, value, USED_AT_ONCE);
    if (!PRESENT(builder->current))
        return;
    const Callee reserve = {builder->program->lang.reserveBox, call->call.callee.arguments};
    const TypeId reserved = type_substitute(
        builder->program, program_function(builder->program, reserve.function)->result, reserve.arguments);
    const PlaceId result = new_temporary(builder, reserved, span);
    const bool is_hidden = !SAME(reserved, call->type);
    emit_call(builder, result, reserve, &allocator, span);
    const BlockId failed = new_block(builder);
    const BlockId join = new_block(builder);
    const NirOperand tag = emit_tag(builder, result, span);
    go_on_if(builder, OP_EQ, tag, integer_operand(tag.type, VARIANT_OK, span), failed);
    place_value(builder, contents_of_box(builder, payload_of(builder, result, VARIANT_OK, 0)), &plan);
    if (is_hidden)
        hide_result(builder, destination, result, VARIANT_OK, span);
    jump(builder, join);
    enter(builder, failed);
    discard_plan(builder, &plan);
    if (is_hidden)
        hide_result(builder, destination, result, VARIANT_ERR, span);
    jump(builder, join);
    enter(builder, join);
    if (!is_hidden)
        emit_use(builder, destination, move_of(builder, result, span));
}

bool writes_literal(const Builder *builder, const HirNode *call) {
    if (!SAME(call->call.callee.function, builder->program->lang.write))
        return false;
    const HirKind kind = node_of(builder, call->call.arguments.items[1])->kind;
    return kind == HIR_STRUCT || kind == HIR_REPEAT;
}

// The pointer may be to what the literal reads, so all of that is read before anything is written.
void lower_literal_write(Builder *builder, const HirNode *call) {
    Program *program = builder->program;
    const NirOperand pointer = lower_operand(builder, call->call.arguments.items[0], HELD);
    const Plan plan = plan_value(builder, call->call.arguments.items[1], HELD);
    if (!PRESENT(builder->current))
        return;
    const PlaceId target = new_temporary(builder, type_reference(program, plan.node->type, true), call->span);
    emit_call(builder, target, (Callee){program->lang.toBorrowMut, call->call.callee.arguments}, &pointer, call->span);
    place_value(builder, referent_of(builder, target), &plan);
}
