// Checks the invariants of nir.h and that every statement is well typed. Tests run it after each pass.
#include "nir/graph.h"

typedef struct {
    Program *program;
    const NirBody *body;
    NirStage stage;
} Verifier;

static TypeId place_type(const Verifier *verifier, PlaceId place) {
    INVARIANT(PRESENT(place) && place.index < verifier->body->places.count);
    return nir_place(verifier->body, place)->type;
}

static TypeId operand_type(const Verifier *verifier, const NirStatement *statement, uint32_t position) {
    INVARIANT(position < statement->operands.count);
    return nir_operand(verifier->body, statement, position)->type;
}

static const Type *shape(const Verifier *verifier, TypeId type) {
    return type_get(verifier->program, type);
}

static bool is_sequence(const Verifier *verifier, TypeId type) {
    return shape(verifier, type)->kind == TYPE_ARRAY || type_is_unsized(verifier->program, type);
}

static TypeId projected_type(const Verifier *verifier, const NirPlace *place) {
    if (place->kind == PLACE_LOCAL)
        return nir_local(verifier->body, place->root)->type;
    const NirPlace *base = nir_place(verifier->body, place->base);
    switch (place->kind) {
    case PLACE_FIELD: {
        INVARIANT(base->kind == PLACE_VARIANT || type_is_struct(verifier->program, base->type));
        const TypeList fields =
            type_fields(verifier->program, base->type, base->kind == PLACE_VARIANT ? base->index : 0);
        INVARIANT(place->index < fields.count);
        return fields.items[place->index];
    }
    case PLACE_VARIANT:
        INVARIANT(type_is_enum(verifier->program, base->type));
        return base->type;
    case PLACE_CONTENTS:
        INVARIANT(verifier->stage == NIR_BUILT);
        return type_contents(verifier->program, base->type);
    case PLACE_DEREF:
        if (verifier->stage == NIR_FINAL && type_is_box(verifier->program, base->type))
            return type_contents(verifier->program, base->type);
        INVARIANT(shape(verifier, base->type)->kind == TYPE_REFERENCE ||
                  (verifier->stage == NIR_FINAL && shape(verifier, base->type)->kind == TYPE_POINTER));
        return shape(verifier, base->type)->inner;
    case PLACE_INDEX:
    case PLACE_CONSTANT_INDEX:
        INVARIANT(is_sequence(verifier, base->type));
        INVARIANT(place->kind != PLACE_INDEX ||
                  SAME(nir_local(verifier->body, (LocalId){place->index})->type, TY(USIZE)));
        return shape(verifier, base->type)->inner;
    case PLACE_LOCAL:
        break;
    }
    UNREACHABLE();
}

static void verify_places(const Verifier *verifier) {
    for (PlaceId id = {1}; id.index < verifier->body->places.count; id.index++) {
        const NirPlace *place = nir_place(verifier->body, id);
        INVARIANT(place->base.index < id.index);
        INVARIANT(SAME(place->type, projected_type(verifier, place)));
        INVARIANT(!SAME(place->type, TY(NEVER)) && !shape(verifier, place->type)->has_error);
        INVARIANT(place->kind != PLACE_LOCAL || !type_is_unsized(verifier->program, place->type));
        INVARIANT(verifier->stage == NIR_BUILT || !shape(verifier, place->type)->has_generic);
    }
}

static void verify_aggregate(const Verifier *verifier, const NirStatement *statement, TypeId result) {
    const Type *type = shape(verifier, result);
    const bool is_array = type->kind == TYPE_ARRAY;
    const TypeList fields = is_array ? (TypeList){0} : type_fields(verifier->program, result, statement->variant);
    INVARIANT(statement->operands.count == (is_array ? type->length : fields.count));
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        const TypeId part = operand_type(verifier, statement, i);
        const bool is_in_place = verifier->stage == NIR_FINAL && SAME(part, TY(VOID));
        INVARIANT(is_in_place || SAME(part, is_array ? type->inner : fields.items[i]));
    }
}

static void verify_environment(const Verifier *verifier, const NirStatement *statement, TypeId result) {
    INVARIANT(type_is_environment(verifier->program, result));
    const TypeList fields = type_fields(verifier->program, result, 0);
    INVARIANT(statement->operands.count + 1 == fields.count && shape(verifier, fields.items[0])->form == FORM_CLOSURE);
    for (uint32_t i = 0; i < statement->operands.count; i++)
        INVARIANT(SAME(operand_type(verifier, statement, i), fields.items[i + 1]));
}

static void verify_loan(const Verifier *verifier, const NirStatement *statement, TypeId result) {
    const TypeId source = place_type(verifier, statement->source);
    const Type *reference = shape(verifier, result);
    INVARIANT(reference->kind == TYPE_REFERENCE && reference->is_mutable == (statement->borrow == BORROW_MUTABLE));
    INVARIANT(verifier->stage == NIR_BUILT || statement->borrow == BORROW_SHARED ||
              statement->borrow == BORROW_MUTABLE);
    if (statement->kind == NIR_BORROW) {
        INVARIANT(SAME(reference->inner, source));
        return;
    }
    INVARIANT(is_sequence(verifier, source) && statement->operands.count == 2);
    INVARIANT(SAME(shape(verifier, reference->inner)->inner, shape(verifier, source)->inner));
}

static void verify_result(const Verifier *verifier, const NirStatement *call, TypeId result) {
    if (SAME(result, TY(VOID)) || SAME(result, TY(NEVER)))
        INVARIANT(!PRESENT(call->destination));
    else
        INVARIANT(SAME(result, place_type(verifier, call->destination)));
}

static void verify_call(const Verifier *verifier, const NirStatement *call) {
    if (verifier->stage == NIR_FINAL) {
        INVARIANT(PRESENT(call->instance));
        return;
    }
    Program *program = verifier->program;
    const Function *function = program_function(program, call->callee.function);
    const TypeListId arguments = call->callee.arguments;
    INVARIANT(call->operands.count == function->parameters.count ||
              (function->is_variadic && call->operands.count > function->parameters.count));
    for (uint32_t i = 0; i < function->parameters.count; i++)
        INVARIANT(SAME(operand_type(verifier, call, i),
                       type_substitute(program, function->parameters.items[i].type, arguments)) ||
                  (function->kind == FUNCTION_EXTERN && nir_operand(verifier->body, call, i)->kind == OPERAND_TEXT));
    verify_result(verifier, call, type_substitute(program, function->result, arguments));
}

static void verify_indirect_call(const Verifier *verifier, const NirStatement *call) {
    const Type *signature = type_call_signature(verifier->program, operand_type(verifier, call, 0));
    INVARIANT(signature);
    const TypeList parameters = type_list(verifier->program, signature->arguments);
    INVARIANT(call->operands.count == parameters.count + 1);
    for (uint32_t i = 0; i < parameters.count; i++)
        INVARIANT(SAME(operand_type(verifier, call, i + 1), parameters.items[i]));
    verify_result(verifier, call, signature->inner);
}

static void verify_types(const Verifier *verifier, const NirStatement *statement) {
    const TypeId result = PRESENT(statement->destination) ? place_type(verifier, statement->destination) : NO_TYPE;
    switch (statement->kind) {
    case NIR_USE:
    case NIR_UNARY:
        INVARIANT(SAME(result, operand_type(verifier, statement, 0)));
        break;
    case NIR_BINARY: {
        const TypeId left = operand_type(verifier, statement, 0);
        INVARIANT(operator_is_shift(statement->op) || SAME(left, operand_type(verifier, statement, 1)));
        INVARIANT(statement->cannot_fail || !type_is_float(verifier->program, left));
        INVARIANT(SAME(result, operator_is_comparison(statement->op) ? TY(BOOL) : left));
        break;
    }
    case NIR_BORROW:
    case NIR_SLICE:
        verify_loan(verifier, statement, result);
        break;
    case NIR_LENGTH:
        INVARIANT(SAME(result, TY(USIZE)) &&
                  type_is_unsized(verifier->program, place_type(verifier, statement->source)));
        break;
    case NIR_TAG:
        INVARIANT(SAME(result, type_tag(verifier->program, place_type(verifier, statement->source))));
        break;
    case NIR_AGGREGATE:
        verify_aggregate(verifier, statement, result);
        break;
    case NIR_CLOSURE:
    case NIR_ADAPTER:
        verify_environment(verifier, statement, result);
        break;
    case NIR_FUNCTION_ADDRESS:
        INVARIANT(shape(verifier, result)->kind == TYPE_FUNCTION && statement->operands.count == 0);
        break;
    case NIR_STATIC_ADDRESS:
        INVARIANT(SAME(shape(verifier, result)->inner, program_static(verifier->program, statement->static_id)->type));
        break;
    case NIR_REPEAT:
        INVARIANT(SAME(shape(verifier, result)->inner, operand_type(verifier, statement, 0)));
        break;
    case NIR_CAST:
    case NIR_EMPTY_SLICE:
    case NIR_CONSTANT_ADDRESS:
        INVARIANT(statement->operands.count == (statement->kind == NIR_CAST));
        break;
    case NIR_CALL:
        verify_call(verifier, statement);
        break;
    case NIR_CALL_INDIRECT:
        verify_indirect_call(verifier, statement);
        break;
    case NIR_STORAGE_LIVE:
    case NIR_STORAGE_DEAD:
        INVARIANT(nir_place(verifier->body, statement->source)->kind == PLACE_LOCAL);
        break;
    case NIR_GOTO:
    case NIR_SUSPEND:
        INVARIANT(statement->edges.count == 1);
        break;
    case NIR_BRANCH:
        INVARIANT(statement->edges.count == 2 && SAME(operand_type(verifier, statement, 0), TY(BOOL)));
        break;
    case NIR_SWITCH:
        INVARIANT(statement->edges.count >= 2 &&
                  type_is_integer(verifier->program, operand_type(verifier, statement, 0)));
        break;
    case NIR_CHECK:
    case NIR_DROP:
    case NIR_FORGET:
    case NIR_KEEP_ALIVE:
    case NIR_RETURN:
    case NIR_PANIC:
    case NIR_UNREACHABLE:
        break;
    }
}

static void verify_statement(const Verifier *verifier, const NirStatement *statement) {
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        const NirOperand *operand = nir_operand(verifier->body, statement, i);
        INVARIANT(!nir_operand_is_place(operand) || SAME(operand->type, place_type(verifier, operand->place)));
    }
    const NirKind kind = statement->kind;
    INVARIANT(nir_is_call(kind) || PRESENT(statement->destination) == (nir_role(kind) == NIR_ROLE_ASSIGN));
    INVARIANT(verifier->stage == NIR_BUILT || !nir_kind_has(kind, NIR_BUILT_ONLY));
    verify_types(verifier, statement);
}

// Every block has a forward edge to it, and a back edge goes to a block that dominates its source.
static void verify_graph(const NirBody *body, Arena *scratch) {
    const BlockList *predecessors = nir_predecessors(body, scratch);
    const BlockId *dominators = nir_dominators(body, predecessors, scratch);
    INVARIANT(predecessors[NIR_ENTRY.index].count == 0);
    for (uint32_t block = NIR_ENTRY.index + 1; block < body->blocks.count; block++) {
        INVARIANT(PRESENT(dominators[block]));
        FOR_EACH (const BlockId, from, predecessors[block]) {
            BlockId above = *from;
            while (above.index > block)
                above = dominators[above.index];
            INVARIANT(from->index < block || above.index == block);
        }
    }
}

void nir_verify(Program *program, const NirBody *body, NirStage stage, Arena *scratch) {
    const Verifier verifier = {program, body, stage};
    verify_places(&verifier);
    uint32_t next = 0;
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const NirBlock *block = nir_block(body, id);
        INVARIANT(block->first == next && block->count != 0);
        for (; next < block->first + block->count; next++) {
            const NirStatement *statement = &body->statements.items[next];
            INVARIANT(nir_is_terminator(statement->kind) == (next + 1 == block->first + block->count));
            verify_statement(&verifier, statement);
        }
    }
    INVARIANT(next == body->statements.count);
    verify_graph(body, scratch);
}
