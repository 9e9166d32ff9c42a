// Monomorphisation: makes one instance from a generic body whose drops have been elaborated. With the types known, it
// decides which drops do anything, what the type queries give, and the branches that depend on those.
#include "instances/collector.h"

static void assign_constant(NirBody *body, NirStatement *statement, NirOperand value) {
    value.type = nir_place(body, statement->destination)->type;
    value.span = statement->span;
    *statement = (NirStatement){.kind = NIR_USE,
                                .span = statement->span,
                                .destination = statement->destination,
                                .operands = nir_add_operands(body, &value, 1)};
}

static void read_const_argument(const Program *program, NirBody *body, NirStatement *call) {
    const Type *value = type_get(program, type_list(program, call->callee.arguments).items[0]);
    if (type_is_enum(program, value->inner))
        *call = (NirStatement){.kind = NIR_AGGREGATE,
                               .span = call->span,
                               .destination = call->destination,
                               .variant = (uint32_t)value->length};
    else
        assign_constant(body, call, (NirOperand){.kind = OPERAND_INT, .integer = value->length});
}

static bool reads_interface_constant(const Program *program, const NirStatement *statement) {
    return statement->kind == NIR_CALL && SAME(statement->callee.function, program->lang.interfaceConstant);
}

static void read_interface_constant(Program *program, NirBody *body, BlockId block, NirStatement call) {
    const ConstantId declared = {(uint32_t)nir_operand(body, &call, 0)->integer};
    const Type *carrier = type_get(program, type_list(program, call.callee.arguments).items[1]);
    const ConstantId id = interface_constant_for(program, declared, carrier->arguments);
    const Constant *constant = program_constant(program, id);
    NirStatement address = {
        .kind = NIR_CONSTANT_ADDRESS, .span = call.span, .destination = call.destination, .constant = id};
    if (constant->value->kind == VALUE_INT) {
        assign_constant(body, &call, (NirOperand){.kind = OPERAND_INT, .integer = constant->value->integer});
    } else if (constant->value->kind == VALUE_TEXT) {
        assign_constant(body, &call, (NirOperand){.kind = OPERAND_TEXT, .text = constant->value->text});
    } else if (SAME(nir_place(body, call.destination)->type, constant->type)) {
        const TypeId reference = type_reference(program, constant->type, false);
        address.destination =
            nir_local(body, nir_add_local(body, LOCAL_TEMPORARY, reference, (Symbol){0}, call.span))->place;
        nir_append(body, block, &address);
        const PlaceId value = nir_project(body, address.destination, PLACE_DEREF, 0, constant->type);
        assign_constant(body, &call, (NirOperand){.kind = OPERAND_COPY, .place = value});
    } else {
        call = address;
    }
    nir_append(body, block, &call);
}

static void answer_type_query(Program *program, NirBody *body, NirStatement *call) {
    const Intrinsic query = program_function(program, call->callee.function)->intrinsic;
    if (query == INTRINSIC_DEBUG_ASSERTIONS)
        assign_constant(body, call, (NirOperand){.kind = OPERAND_INT, .integer = program->runs_debug_assertions});
    if (query == INTRINSIC_IS_HOSTED)
        assign_constant(body, call, (NirOperand){.kind = OPERAND_INT, .integer = program->profile == PROFILE_HOSTED});
    if (query == INTRINSIC_IS_SECRET_HEAP) {
        const TypeId allocator = type_list(program, call->callee.arguments).items[0];
        const bool is_secret = type_is_instance(program, allocator, program->lang.secretHeap);
        assign_constant(body, call, (NirOperand){.kind = OPERAND_INT, .integer = is_secret});
    }
    if (query == INTRINSIC_VALUE_OF)
        read_const_argument(program, body, call);
    if (query == INTRINSIC_FIELDLESS_VALUE)
        *call = (NirStatement){.kind = NIR_AGGREGATE, .span = call->span, .destination = call->destination};
    if (query != INTRINSIC_SIZE_OF && query != INTRINSIC_ALIGN_OF && query != INTRINSIC_OFFSET_OF &&
        query != INTRINSIC_IS_SIGNED)
        return;
    const TypeId type = type_list(program, call->callee.arguments).items[0];
    NirOperand answer = {.kind = OPERAND_INT};
    Layout layout;
    if (query == INTRINSIC_IS_SIGNED)
        answer.integer = type_is_signed(program, type);
    else if (!type_layout(program, type, &layout))
        return; // C answers for C state, and the collector reports any other type.
    else if (query == INTRINSIC_OFFSET_OF)
        answer.integer = type_field_offset(program, type, 0, (uint32_t)nir_operand(body, call, 0)->integer);
    else
        answer.integer = query == INTRINSIC_SIZE_OF ? layout.size : layout.align;
    assign_constant(body, call, answer);
}

// The operand, or the constant that the statement just before gave it.
static const NirOperand *known_condition(const NirBody *body, const NirBlock *block) {
    const NirStatement *terminator = &body->statements.items[block->first + block->count - 1];
    const NirOperand *condition = nir_operand(body, terminator, 0);
    if (nir_operand_is_place(condition) && block->count > 1 && terminator[-1].kind == NIR_USE &&
        SAME(terminator[-1].destination, condition->place))
        condition = nir_operand(body, &terminator[-1], 0);
    return condition->kind == OPERAND_INT ? condition : NULL;
}

static bool decide_branches(NirBody *body) {
    bool has_changed = false;
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const NirBlock *block = nir_block(body, id);
        NirStatement *terminator = &body->statements.items[block->first + block->count - 1];
        const NirOperand *condition = terminator->kind == NIR_BRANCH ? known_condition(body, block) : NULL;
        if (!condition)
            continue;
        const NirRange taken = {terminator->edges.first + (condition->integer == 0), 1};
        *terminator = (NirStatement){.kind = NIR_GOTO, .span = terminator->span, .edges = taken};
        has_changed = true;
    }
    return has_changed;
}

static void call_glue(Program *program, NirBody *body, BlockId block, const NirStatement *drop) {
    const TypeId type = nir_place(body, drop->source)->type;
    if (type_needs_drop(program, type))
        nir_call_on_place(program, body, block, (Callee){.arguments = type_list_intern(program, &type, 1)},
                          drop->source, drop->span);
}

static void expand_statements(Program *program, NirBody *body, Arena *scratch) {
    const NirStatement *old = arena_copy(scratch, body->statements.items, body->statements.count, sizeof *old);
    body->statements.count = 0;
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const NirBlock block = *nir_block(body, id);
        nir_begin_block(body, id);
        for (const NirStatement *statement = old + block.first; statement != old + block.first + block.count;
             statement++)
            if (statement->kind == NIR_DROP)
                call_glue(program, body, id, statement);
            else if (reads_interface_constant(program, statement))
                read_interface_constant(program, body, id, *statement);
            else
                nir_append(body, id, statement);
    }
}

// Ownership is settled, so from here on a box is the pointer that it holds.
static void dereference_boxes(NirBody *body) {
    for (uint32_t i = 1; i < body->places.count; i++) {
        NirPlace *place = &body->places.items[i];
        if (place->kind == PLACE_CONTENTS) {
            place->kind = PLACE_DEREF;
            body->place_index = (Map){0};
        }
        place->is_indirect = place->kind == PLACE_DEREF || nir_place(body, place->base)->is_indirect;
    }
}

void specialise(Program *program, NirBody *body, TypeListId arguments, Arena *scratch) {
    dereference_boxes(body);
    if (PRESENT(arguments))
        nir_substitute(program, body, arguments);
    bool expands = false;
    FOR_EACH (NirStatement, statement, body->statements) {
        expands |= statement->kind == NIR_DROP || reads_interface_constant(program, statement);
        if (statement->kind == NIR_CALL)
            answer_type_query(program, body, statement);
    }
    if (expands)
        expand_statements(program, body, scratch);
    if (decide_branches(body) || expands)
        nir_finish(body, scratch);
    nest_literals(program, body, scratch);
    if (program->has_conditions)
        isolate_configured_tests(program, body, scratch);
}
