// A function's body, its blocks, and the statements that are not loops (§3, §9, §14.5).
#include "nir/build/builder.h"
#include "types/c_members.h"

void lower_branch(Builder *builder, PlaceId destination, HirId id) {
    const uint32_t depth = scope_depth(builder);
    lower_into(builder, destination, id);
    end_scope(builder, depth, end_of(node_of(builder, id)->span));
}

static void lower_statements(Builder *builder, HirList statements) {
    FOR_EACH (const HirId, id, statements) {
        const HirNode *statement = node_of(builder, *id);
        const uint32_t depth = scope_depth(builder);
        if (has_value(statement->type))
            lower_to_temporary(builder, *id);
        else
            lower_into(builder, NO_PLACE, *id);
        end_temporaries(builder, depth, end_of(statement->span));
    }
}

static void lower_block(Builder *builder, PlaceId destination, const HirNode *block) {
    const uint32_t depth = scope_depth(builder);
    lower_statements(builder, block->block.statements);
    if (PRESENT(block->block.value) && PRESENT(builder->current))
        lower_into(builder, destination, block->block.value);
    end_scope(builder, depth, end_of(block->span));
}

static void lower_if(Builder *builder, PlaceId destination, const HirNode *node) {
    const BlockId otherwise = new_block(builder);
    const BlockId join = new_block(builder);
    const uint32_t depth = scope_depth(builder);
    lower_condition(builder, node->branch.condition, otherwise);
    lower_into(builder, destination, node->branch.then);
    end_scope(builder, depth, end_of(node_of(builder, node->branch.then)->span));
    jump(builder, join);
    enter(builder, otherwise);
    if (PRESENT(node->branch.otherwise))
        lower_branch(builder, destination, node->branch.otherwise);
    jump(builder, join);
    enter(builder, join);
}

PlaceId declare(Builder *builder, HirLocalId id, HirId value) {
    const PlaceId local = new_variable(builder, id);
    start_storage(builder, local);
    if (PRESENT(value))
        lower_into(builder, has_value(type_at(builder, local)) ? local : NO_PLACE, value);
    schedule_end(builder, local, UNTIL_SCOPE_ENDS);
    return local;
}

// The block of `let … else` sees none of the statement's locals, so its exits must not cross their clean-ups.
static void lower_let_pattern(Builder *builder, const HirNode *node) {
    const uint32_t depth = scope_depth(builder);
    const BlockId failed = new_block(builder);
    const BlockId matched = new_block(builder);
    const PlaceId scrutinee = lower_place(builder, node->test.scrutinee, USED_AT_ONCE);
    lower_test(builder, node, scrutinee, (Exit){EXIT_FAILED_TEST, depth, failed}, UNTIL_SCOPE_ENDS);
    if (!PRESENT(node->test.otherwise))
        return;
    jump(builder, matched);
    const CleanupList own = set_cleanups_aside(builder, depth);
    enter(builder, failed);
    lower_branch(builder, NO_PLACE, node->test.otherwise);
    restore_cleanups(builder, own);
    enter(builder, matched);
}

static bool is_plain_operation(const Builder *builder, const HirNode *node) {
    if (node->kind == HIR_CLOSURE)
        return true;
    return (node->kind == HIR_BINARY || node->kind == HIR_UNARY || node->kind == HIR_CAST) && !node->has_effects &&
           !is_control_flow(builder, node);
}

// A value that the bit-field cannot hold is an overflow.
static void store_bits(Builder *builder, PlaceId target, NirOperand value, Span span) {
    const Field *field = nir_place_bit_field(builder->program, builder->nir, target);
    const Type *type = type_get(builder->program, field->type);
    if (type->kind == TYPE_INT && field->bits < type->bits) {
        const PlaceId checked = new_temporary(builder, field->type, span);
        emit_use(builder, checked, value);
        value = copy_of(builder, checked, span);
        const BlockId overflow = new_block(builder), fits = new_block(builder);
        if (type->is_signed)
            go_on_if(builder, OP_GE, value, integer_operand(field->type, bit_field_min(builder->program, field), span),
                     overflow);
        go_on_if(builder, OP_LE, value, integer_operand(field->type, bit_field_max(builder->program, field), span),
                 overflow);
        jump(builder, fits);
        enter(builder, overflow);
        emit(builder, (NirStatement){.kind = NIR_PANIC, .span = span, .panic = PANIC_OVERFLOW}, NULL, 0);
        enter(builder, fits);
    }
    emit(builder, (NirStatement){.kind = NIR_USE, .span = span, .destination = target}, &value, 1);
}

static bool is_bit_field(const Builder *builder, PlaceId place) {
    return nir_place_bit_field(builder->program, builder->nir, place) != NULL;
}

// The old value is destroyed only after the new one is complete, so either may be made from the other.
static void lower_assignment(Builder *builder, const HirNode *node) {
    const Holding holding = held_across(builder, node->binary.right);
    const Span span = node_of(builder, node->binary.left)->span;
    const PlaceId target = lower_place(builder, node->binary.left, holding);
    if (is_plain_operation(builder, node_of(builder, node->binary.right)) && !is_bit_field(builder, target)) {
        lower_into(builder, target, node->binary.right);
        return;
    }
    const bool drops = type_needs_drop(builder->program, type_at(builder, target));
    const NirOperand value = lower_operand(builder, node->binary.right, drops ? HELD : USED_AT_ONCE);
    if (holding == HELD)
        recheck(builder, target, span);
    if (drops)
        emit(builder, (NirStatement){.kind = NIR_DROP, .span = node->span, .source = target, .is_overwrite = true},
             NULL, 0);
    if (is_bit_field(builder, target))
        store_bits(builder, target, value, node->span);
    else
        emit(builder, (NirStatement){.kind = NIR_USE, .span = node->span, .destination = target}, &value, 1);
}

static void lower_compound_assignment(Builder *builder, const HirNode *node) {
    const Holding holding = held_across(builder, node->binary.right);
    const Span span = node_of(builder, node->binary.left)->span;
    const PlaceId target = lower_place(builder, node->binary.left, holding);
    const NirOperand old =
        holding == HELD ? evaluate_now(builder, copy_of(builder, target, span)) : copy_of(builder, target, span);
    const NirOperand value = lower_operand(builder, node->binary.right, USED_AT_ONCE);
    if (holding == HELD)
        recheck(builder, target, span);
    const PlaceId result = is_bit_field(builder, target) ? new_temporary(builder, old.type, span) : target;
    emit_binary(builder, result, node->binary.op, old, value, node->span);
    if (!SAME(result, target))
        store_bits(builder, target, copy_of(builder, result, span), node->span);
}

static void lower_return(Builder *builder, const HirNode *node) {
    if (PRESENT(node->operand))
        lower_into(builder, nir_local(builder->nir, NIR_RESULT)->place, node->operand);
    leave(builder, builder->on_return, node->span);
}

void lower_statement(Builder *builder, PlaceId destination, const HirNode *node) {
    switch (node->kind) {
    case HIR_IF:
        lower_if(builder, destination, node);
        break;
    case HIR_MATCH:
        lower_match(builder, destination, node);
        break;
    case HIR_BLOCK:
        lower_block(builder, destination, node);
        break;
    case HIR_LET:
        declare(builder, node->let.local, node->let.value);
        break;
    case HIR_LET_PATTERN:
        lower_let_pattern(builder, node);
        break;
    case HIR_ASSIGN:
        lower_assignment(builder, node);
        break;
    case HIR_COMPOUND_ASSIGN:
        lower_compound_assignment(builder, node);
        break;
    case HIR_BREAK:
        leave(builder, builder->loop->on_break, node->span);
        break;
    case HIR_CONTINUE:
        leave(builder, builder->loop->on_continue, node->span);
        break;
    case HIR_RETURN:
        lower_return(builder, node);
        break;
    case HIR_DEFER:
        schedule_deferred(builder, node->operand);
        break;
    default:
        lower_loop(builder, node);
    }
}

static void find_lent_locals(Builder *builder) {
    FOR_EACH (const HirNode, node, builder->hir->nodes) {
        if (node->kind != HIR_BORROW && node->kind != HIR_MOVE)
            continue;
        const HirNode *place = node_of(builder, node->kind == HIR_MOVE ? node->operand : node->borrow.place);
        if (place->kind != HIR_LOCAL)
            continue;
        builder->bindings[place->local.index].is_lent |= node->kind == HIR_BORROW;
        builder->bindings[place->local.index].is_moved |= node->kind == HIR_MOVE;
    }
}

NirBody *nir_build(Program *program, const HirBody *hir, Arena *arena) {
    const Function *function = program_function(program, hir->function);
    Builder builder = {
        .program = program,
        .hir = hir,
        .arena = arena,
        .nir = ARENA_NEW(arena, NirBody),
        .bindings = ARENA_ARRAY(arena, Binding, hir->locals.count),
        .choices = ARENA_ARRAY(arena, uint32_t, hir->patterns.count),
    };
    nir_init(builder.nir, arena, hir->function, function->result);
    while (builder.may_change.count < builder.nir->locals.count)
        VEC_PUSH(arena, &builder.may_change, true);
    VEC_PUSH(arena, &builder.is_targeted, false);
    find_lent_locals(&builder);
    for (HirLocalId parameter = {1}; parameter.index <= function->parameters.count - function->closure.capture_count;
         parameter.index++)
        schedule_end(&builder, new_variable(&builder, parameter), UNTIL_SCOPE_ENDS);
    if (function->closure.capture_count != 0)
        bind_captures(&builder);

    builder.current = new_block(&builder);
    nir_begin_block(builder.nir, builder.current);
    builder.on_return = (Exit){EXIT_RETURN, 0, new_block(&builder)};
    const HirNode *root = hir_node(hir, hir->root);
    lower_statements(&builder, root->block.statements);
    INVARIANT(SAME(function->result, TY(VOID)) || !PRESENT(builder.current));
    leave(&builder, builder.on_return, end_of(root->span));
    enter(&builder, builder.on_return.target);
    emit_on_place(&builder, NIR_RETURN, NO_PLACE, end_of(root->span));
    nir_finish(builder.nir, arena);
    if (function->closure.capture_count != 0)
        verify_shared_captures(&builder);
    return builder.nir;
}
