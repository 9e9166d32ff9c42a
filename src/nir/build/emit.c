// Making locals and blocks, and writing single statements.
#include "nir/build/builder.h"

PlaceId new_local(Builder *builder, LocalKind kind, TypeId type, Symbol name, Span span, bool may_change) {
    const LocalId local = nir_add_local(builder->nir, kind, has_value(type) ? type : TY(VOID), name, span);
    VEC_PUSH(builder->arena, &builder->may_change, may_change);
    return nir_local(builder->nir, local)->place;
}

PlaceId new_temporary(Builder *builder, TypeId type, Span span) {
    return new_local(builder, LOCAL_TEMPORARY, type, (Symbol){0}, span, false);
}

BlockId new_block(Builder *builder) {
    VEC_PUSH(builder->arena, &builder->is_targeted, false);
    return nir_add_block(builder->nir);
}

void enter(Builder *builder, BlockId block) {
    INVARIANT(!PRESENT(builder->current));
    if (!builder->is_targeted.items[block.index])
        return;
    nir_begin_block(builder->nir, block);
    builder->current = block;
}

// The caller fills in the rest. Statements are made where they stay, since copying a record straight after writing its
// fields stalls the processor.
static inline NirStatement *begin_statement(Builder *builder, NirKind kind, Span span, const NirOperand *operands,
                                            uint32_t count) {
    if (!PRESENT(builder->current))
        return &builder->unreachable;
    const NirRange range = nir_add_operands(builder->nir, operands, count);
    NirStatement *statement = nir_extend(builder->nir, builder->current);
    memset(statement, 0, sizeof *statement);
    statement->kind = kind;
    statement->span = span;
    statement->operands = range;
    if (nir_is_terminator(kind))
        builder->current = NO_BLOCK;
    return statement;
}

void emit(Builder *builder, NirStatement statement, const NirOperand *operands, uint32_t count) {
    NirStatement *added = begin_statement(builder, statement.kind, statement.span, operands, count);
    const NirRange range = added->operands;
    *added = statement;
    added->operands = range;
}

void emit_use(Builder *builder, PlaceId destination, NirOperand value) {
    if (PRESENT(destination))
        begin_statement(builder, NIR_USE, value.span, &value, 1)->destination = destination;
}

void emit_on_place(Builder *builder, NirKind kind, PlaceId source, Span span) {
    begin_statement(builder, kind, span, NULL, 0)->source = source;
}

void emit_on_operand(Builder *builder, NirKind kind, NirOperand operand) {
    begin_statement(builder, kind, operand.span, &operand, 1);
}

void emit_binary(Builder *builder, PlaceId destination, Operator op, NirOperand left, NirOperand right, Span span) {
    NirStatement *statement = begin_statement(builder, NIR_BINARY, span, (NirOperand[]){left, right}, 2);
    statement->destination = destination;
    statement->op = op;
    statement->cannot_fail = type_is_float(builder->program, left.type);
}

// Without a destination, the result is a new temporary.
NirOperand emit_unchecked(Builder *builder, PlaceId destination, Operator op, NirOperand left, uint64_t right) {
    if (!PRESENT(destination))
        destination = new_temporary(builder, left.type, left.span);
    const NirStatement statement = {
        .kind = NIR_BINARY, .span = left.span, .destination = destination, .op = op, .cannot_fail = true};
    emit(builder, statement, (NirOperand[]){left, integer_operand(left.type, right, left.span)}, 2);
    return copy_of(builder, destination, left.span);
}

static PlaceId emit_to_temporary(Builder *builder, NirStatement statement, TypeId type) {
    statement.destination = new_temporary(builder, type, statement.span);
    emit(builder, statement, NULL, 0);
    return statement.destination;
}

PlaceId emit_borrow(Builder *builder, PlaceId source, BorrowKind kind, Span span) {
    const TypeId type = type_reference(builder->program, type_at(builder, source), kind == BORROW_MUTABLE);
    return emit_to_temporary(builder,
                             (NirStatement){.kind = NIR_BORROW, .span = span, .source = source, .borrow = kind}, type);
}

NirOperand emit_length(Builder *builder, PlaceId sequence, Span span) {
    if (type_is_open_array(builder->program, type_at(builder, sequence))) {
        const TypeId arguments[] = {type_argument(builder->program, type_at(builder, sequence), 0), TY(USIZE)};
        const Callee read = {builder->program->lang.valueOf, type_list_intern(builder->program, arguments, 2)};
        const NirStatement call = {.kind = NIR_CALL, .span = span, .callee = read};
        return copy_of(builder, emit_to_temporary(builder, call, TY(USIZE)), span);
    }
    if (shape_at(builder, sequence)->kind == TYPE_ARRAY)
        return integer_operand(TY(USIZE), shape_at(builder, sequence)->length, span);
    const NirStatement statement = {.kind = NIR_LENGTH, .span = span, .source = sequence};
    return copy_of(builder, emit_to_temporary(builder, statement, TY(USIZE)), span);
}

NirOperand emit_tag(Builder *builder, PlaceId value, Span span) {
    const TypeId type = type_tag(builder->program, type_at(builder, value));
    const NirStatement statement = {.kind = NIR_TAG, .span = span, .source = value};
    return copy_of(builder, emit_to_temporary(builder, statement, type), span);
}

static void terminate(Builder *builder, NirKind kind, const NirOperand *operand, const NirEdge *edges, uint32_t count) {
    if (!PRESENT(builder->current))
        return;
    for (uint32_t i = 0; i < count; i++)
        builder->is_targeted.items[edges[i].target.index] = true;
    const NirRange range = nir_add_edges(builder->nir, edges, count);
    begin_statement(builder, kind, operand ? operand->span : (Span){0}, operand, operand != NULL)->edges = range;
}

void jump(Builder *builder, BlockId target) {
    terminate(builder, NIR_GOTO, NULL, &(NirEdge){.target = target}, 1);
}

void suspend(Builder *builder, Span span) {
    if (!PRESENT(builder->current))
        return;
    const NirEdge resumed = {.target = new_block(builder)};
    builder->is_targeted.items[resumed.target.index] = true;
    emit(builder, (NirStatement){.kind = NIR_SUSPEND, .span = span, .edges = nir_add_edges(builder->nir, &resumed, 1)},
         NULL, 0);
    enter(builder, resumed.target);
}

void branch(Builder *builder, NirOperand condition, BlockId on_true, BlockId on_false) {
    terminate(builder, NIR_BRANCH, &condition, (NirEdge[]){{.target = on_true}, {.target = on_false}}, 2);
}

static void branch_on_comparison(Builder *builder, Operator op, NirOperand left, NirOperand right, BlockId on_true,
                                 BlockId on_false) {
    const PlaceId holds = new_temporary(builder, TY(BOOL), left.span);
    emit_binary(builder, holds, op, left, right, left.span);
    branch(builder, copy_of(builder, holds, left.span), on_true, on_false);
}

// The last edge is for all other values.
void switch_on(Builder *builder, NirOperand value, const NirEdge *edges, uint32_t count) {
    if (count == 1)
        jump(builder, edges[0].target);
    else if (SAME(value.type, TY(BOOL)))
        branch(builder, value, edges[edges[0].value == 0].target, edges[edges[0].value != 0].target);
    else if (count == 2)
        branch_on_comparison(builder, OP_EQ, value, integer_operand(value.type, edges[0].value, value.span),
                             edges[0].target, edges[1].target);
    else
        terminate(builder, NIR_SWITCH, &value, edges, count);
}

void go_on_if(Builder *builder, Operator op, NirOperand left, NirOperand right, BlockId otherwise) {
    const BlockId next = new_block(builder);
    branch_on_comparison(builder, op, left, right, next, otherwise);
    enter(builder, next);
}
