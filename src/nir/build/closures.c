// Closures (§36.2). Where one is made its captures are operands; in its body they are the last parameters.
#include "nir/build/builder.h"

void lower_closure(Builder *builder, PlaceId destination, const HirNode *closure) {
    const HirList captures = closure->call.arguments;
    NirOperand *operands = ARENA_ARRAY(builder->arena, NirOperand, captures.count);
    for (uint32_t i = 0; i < captures.count; i++)
        operands[i] = lower_operand(builder, captures.items[i], USED_AT_ONCE);
    const NirStatement statement = {.kind = PRESENT(closure->call.callee.function) ? NIR_CLOSURE : NIR_ADAPTER,
                                    .span = closure->span,
                                    .destination = destination,
                                    .callee = closure->call.callee};
    emit(builder, statement, operands, captures.count);
}

void bind_captures(Builder *builder) {
    const Function *function = program_function(builder->program, builder->hir->function);
    const Parameter *parameter = function->parameters.items + (function->parameters.count - function->capture_count);
    FOR_EACH (const HirLocalId, capture, builder->hir->captures) {
        const PlaceId reference =
            new_local(builder, LOCAL_PARAMETER, parameter->type, parameter->name, parameter->span, false);
        builder->bindings[capture->index].place = referent_of(builder, reference);
        parameter++;
    }
}

// The checker decides from HIR which captures are changed, and no later pass looks at mutability. A kind of change that
// it overlooked would be unsound, so this always runs.
void verify_shared_captures(const Builder *builder) {
    const NirBody *body = builder->nir;
    const uint32_t first = nir_parameter(body->parameter_count - builder->hir->captures.count).index;
    FOR_EACH (const NirStatement, statement, body->statements) {
        const bool lends_mutably =
            (statement->kind == NIR_BORROW || statement->kind == NIR_SLICE) && statement->borrow == BORROW_MUTABLE;
        const LocalId root = nir_place(body, lends_mutably ? statement->source : statement->destination)->root;
        const bool is_capture = root.index >= first && root.index < nir_parameter(body->parameter_count).index;
        INVARIANT(!is_capture || type_get(builder->program, nir_local(body, root)->type)->is_mutable);
    }
}
