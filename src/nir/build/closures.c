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

static void bind_owned_captures(Builder *builder, const Parameter *parameter) {
    PlaceId owner = new_local(builder, LOCAL_PARAMETER, parameter->type, parameter->name, parameter->span, true);
    if (type_kind(builder->program, parameter->type) == TYPE_REFERENCE)
        owner = referent_of(builder, owner);
    else
        schedule_end(builder, owner, UNTIL_SCOPE_ENDS);
    // The field of a task may be a reference to what it captures.
    for (uint32_t i = 0; i < builder->hir->captures.count; i++) {
        const HirLocalId capture = builder->hir->captures.items[i];
        const PlaceId field = field_of(builder, owner, i);
        const bool is_lent = !SAME(nir_place(builder->nir, field)->type, hir_local(builder->hir, capture)->type);
        builder->bindings[capture.index].place = is_lent ? referent_of(builder, field) : field;
    }
}

void bind_captures(Builder *builder) {
    const Function *function = program_function(builder->program, builder->hir->function);
    const Parameter *parameter =
        function->parameters.items + (function->parameters.count - function->closure.capture_count);
    if (function->closure.owns_captures) {
        bind_owned_captures(builder, parameter);
        return;
    }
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
    const uint32_t first =
        nir_parameter(body->parameter_count - program_function(builder->program, body->function)->closure.capture_count)
            .index;
    FOR_EACH (const NirStatement, statement, body->statements) {
        const bool lends_mutably = nir_lends(statement->kind) && statement->borrow == BORROW_MUTABLE;
        const LocalId root = nir_place(body, lends_mutably ? statement->source : statement->destination)->root;
        const bool is_capture = root.index >= first && root.index < nir_parameter(body->parameter_count).index;
        const Type *type = type_get(builder->program, nir_local(body, root)->type);
        INVARIANT(!is_capture || type->kind != TYPE_REFERENCE || type->is_mutable);
    }
}
