// `while`, `loop` and the three kinds of `for` (§9, §16.4). What a `for` header makes lives until the loop is left.
#include "nir/build/builder.h"

typedef struct {
    BlockId head, step, end;
    uint32_t depth; // Of the scope around each pass.
} Passes;

static Passes start_passes(Builder *builder) {
    const Passes passes = {new_block(builder), new_block(builder), new_block(builder), scope_depth(builder)};
    jump(builder, passes.head);
    enter(builder, passes.head);
    return passes;
}

// Ends in the block that `continue` leads to.
static void lower_pass(Builder *builder, const Passes *passes, HirId body) {
    const LoopExits exits = {{EXIT_BREAK, passes->depth, passes->end}, {EXIT_CONTINUE, passes->depth, passes->step}};
    const LoopExits *outer = builder->loop;
    builder->loop = &exits;
    lower_into(builder, NO_PLACE, body);
    builder->loop = outer;
    end_scope(builder, passes->depth, end_of(node_of(builder, body)->span));
    jump(builder, passes->step);
    enter(builder, passes->step);
}

static void end_passes(Builder *builder, const Passes *passes) {
    jump(builder, passes->head);
    enter(builder, passes->end);
}

static void lower_while(Builder *builder, HirId condition, HirId body) {
    const Passes passes = start_passes(builder);
    if (PRESENT(condition))
        lower_condition(builder, condition, passes.end);
    lower_pass(builder, &passes, body);
    end_passes(builder, &passes);
}

static PlaceId new_counter(Builder *builder, TypeId type, Span span) {
    return new_local(builder, LOCAL_TEMPORARY, type, (Symbol){0}, span, true);
}

// The variable is the counter itself, unless a loan or a move could tell the difference.
static void lower_range(Builder *builder, const HirNode *node) {
    const HirLocalId variable = node->loop.variable;
    const Binding *use = &builder->bindings[variable.index];
    const bool needs_copy = use->is_lent || use->is_moved;
    const Span span = hir_local(builder->hir, variable)->span;
    PlaceId counter;
    if (needs_copy) {
        counter = new_counter(builder, hir_local(builder->hir, variable)->type, span);
        lower_into(builder, counter, node->loop.first);
    } else {
        counter = declare(builder, variable, node->loop.first);
    }
    const NirOperand current = copy_of(builder, counter, span);
    const NirOperand limit = lower_operand(builder, node->loop.second, HELD);
    const Passes passes = start_passes(builder);
    go_on_if(builder, OP_LT, current, limit, passes.end);
    if (needs_copy)
        emit_use(builder, declare(builder, variable, (HirId){0}), current);
    lower_pass(builder, &passes, node->loop.body);
    emit_unchecked(builder, counter, OP_ADD, current, 1);
    end_passes(builder, &passes);
}

// A shared view is evaluated once. Any other sequence is read in place, so the body may write its elements.
static PlaceId lower_sequence(Builder *builder, HirId id) {
    const PlaceId sequence = lower_place(builder, id, HELD);
    const PlaceId view = nir_place(builder->nir, sequence)->base;
    if (shape_at(builder, sequence)->kind == TYPE_ARRAY || shape_at(builder, view)->is_mutable)
        return sequence;
    return referent_of(builder, evaluate_now(builder, copy_of(builder, view, node_of(builder, id)->span)).place);
}

static void lower_elements(Builder *builder, const HirNode *node) {
    const Span span = node_of(builder, node->loop.first)->span;
    const PlaceId sequence = lower_sequence(builder, node->loop.first);
    const NirOperand length = emit_length(builder, sequence, span);
    const PlaceId counter = new_counter(builder, TY(USIZE), span);
    const NirOperand index = copy_of(builder, counter, span);
    emit_use(builder, counter, integer_operand(TY(USIZE), 0, span));
    const Passes passes = start_passes(builder);
    go_on_if(builder, OP_LT, index, length, passes.end);
    const PlaceId element = element_of(builder, sequence, index);
    recheck(builder, element, span);
    const PlaceId variable = declare(builder, node->loop.variable, (HirId){0});
    if (SAME(type_at(builder, variable), type_at(builder, element)))
        emit_use(builder, variable, copy_of(builder, element, span));
    else
        emit(builder, (NirStatement){.kind = NIR_BORROW, .span = span, .destination = variable, .source = element},
             NULL, 0);
    lower_pass(builder, &passes, node->loop.body);
    emit_unchecked(builder, counter, OP_ADD, index, 1);
    end_passes(builder, &passes);
}

static void lower_iterator(Builder *builder, const HirNode *node) {
    const Span span = node_of(builder, node->loop.first)->span;
    declare(builder, node->loop.iterator, node->loop.first);
    const Passes passes = start_passes(builder);
    const PlaceId item = lower_operand(builder, node->loop.second, USED_AT_ONCE).place;
    const BlockId has_item = new_block(builder);
    const NirOperand tag = emit_tag(builder, item, span);
    go_on_if(builder, OP_NE, tag, integer_operand(tag.type, VARIANT_SOME, span), has_item);
    take_payload(builder, NO_PLACE, item, VARIANT_NULL, span);
    leave(builder, (Exit){EXIT_FAILED_TEST, passes.depth, passes.end}, span);
    enter(builder, has_item);
    take_payload(builder, declare(builder, node->loop.variable, (HirId){0}), item, VARIANT_SOME, span);
    end_temporaries(builder, passes.depth, span);
    lower_pass(builder, &passes, node->loop.body);
    end_passes(builder, &passes);
}

void lower_loop(Builder *builder, const HirNode *loop) {
    const uint32_t depth = scope_depth(builder);
    switch (loop->kind) {
    case HIR_WHILE:
        lower_while(builder, loop->binary.left, loop->binary.right);
        break;
    case HIR_LOOP:
        lower_while(builder, (HirId){0}, loop->operand);
        break;
    case HIR_FOR_RANGE:
        lower_range(builder, loop);
        break;
    case HIR_FOR_ELEMENTS:
        lower_elements(builder, loop);
        break;
    case HIR_FOR_ITERATOR:
        lower_iterator(builder, loop);
        break;
    default:
        UNREACHABLE();
    }
    end_scope(builder, depth, end_of(loop->span));
}
