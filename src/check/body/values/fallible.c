// Optionals and results (§17, §22.1): making them, and `!`, `?` and `??`, which all become one HIR_UNWRAP.
#include "check/body/calls/calls.h"
#include "check/body/control/control.h"
#include "check/body/library/library.h"
#include "check/body/places/places.h"
#include "check/body/tasks/tasks.h"
#include "check/body/values/values.h"

static bool expects_error(const Body *body, Expectation expected) {
    return PRESENT(expected.type) && shape(body, expected.type)->has_error;
}

static bool expects_optional(const Body *body, Expectation expected) {
    return PRESENT(expected.type) && type_is_optional(body->program, expected.type);
}

static HirId add_null(Body *body, TypeId optional, Span span) {
    return NODE(body, HIR_VARIANT, optional, span, .variant.index = VARIANT_NULL);
}

static HirId fail_no_context(Body *body, const char *what, const char *kind, Span span, Expectation expected) {
    if (expects_error(body, expected))
        return poison(body, span);
    if (PRESENT(expected.type))
        return fail(body, DIAG_NEEDS_EXPECTED_TYPE, span, "expected '%s', found '%s', which makes %s",
                    name_of(body, expected.type), what, kind);
    Diagnostic *diagnostic =
        report(body, DIAG_NEEDS_EXPECTED_TYPE, span, "'%s' makes %s, and nothing here says of what type", what, kind);
    diag_help(diagnostic, "write the type, as in 'let name: Type = …'");
    return poison(body, span);
}

HirId check_null(Body *body, Span span, Expectation expected) {
    if (!expects_optional(body, expected))
        return fail_no_context(body, "null", "an optional", span, expected);
    return add_null(body, expected.type, span);
}

static HirId add_variant(Body *body, TypeId type, uint32_t variant, HirId payload, Span span) {
    if (is_error(body, payload))
        return payload;
    return NODE(body, HIR_VARIANT, type, span, .variant = {variant, list_of(body, payload)});
}

HirId check_some(Body *body, const AstNode *call, Expectation expected) {
    if (call->call.arguments.count != 1)
        return fail_argument_count(body, "Some", 1, call->call.arguments, call->span);
    const AstId written = call->call.arguments.items[0];
    const TypeId payload = expects_optional(body, expected) ? type_argument(body->program, expected.type, 0) : NO_TYPE;
    if (PRESENT(payload) && expected.is_exact)
        return add_variant(body, expected.type, VARIANT_SOME, check_value(body, written, payload), call->span);
    HirId value = check_untyped_value(body, written, expects_error(body, expected) ? TY(ERROR) : payload);
    if (is_valueless(body, value))
        return value;
    if (PRESENT(payload) && can_coerce(body, type_of(body, value), payload))
        value = coerce(body, value, payload);
    if (is_error(body, value))
        return value;
    return add_variant(body, type_optional(body->program, type_of(body, value)), VARIANT_SOME, value, call->span);
}

HirId check_result_value(Body *body, const AstNode *call, uint32_t variant, Expectation expected) {
    const char *name = variant == VARIANT_OK ? "Ok" : "Err";
    const AstList arguments = call->call.arguments;
    const TypeId type = expected_payload(body, expected);
    if (!PRESENT(type) || !type_is_result(body->program, type)) {
        check_for_errors(body, arguments);
        return fail_no_context(body, name, "a 'Result'", call->span, expected);
    }
    const TypeId payload = type_argument(body->program, type, variant);
    const bool is_unit = SAME(payload, TY(VOID));
    if (arguments.count > 1 || (arguments.count == 0 && !is_unit))
        return fail_argument_count(body, name, !is_unit, arguments, call->span);
    if (!is_unit)
        return add_variant(body, type, variant, check_value(body, arguments.items[0], payload), call->span);
    const HirId unit = arguments.count == 0 ? add_leaf(body, HIR_UNIT, payload, call->span)
                                            : check_expression(body, arguments.items[0], NO_EXPECTATION);
    if (!is_valueless(body, unit) && !SAME(type_of(body, unit), payload))
        return fail(body, DIAG_ARGUMENT_COUNT, call->span, "'Ok' of a '%s' takes no value", name_of(body, type));
    return add_variant(body, type, variant, unit, call->span);
}

static HirId fail_not_fallible(Body *body, HirId operand, const char *operator, const char * wanted, Span span) {
    const TypeId type = type_of(body, operand);
    Diagnostic *diagnostic =
        report(body, DIAG_NOT_FALLIBLE, span, "'%s' needs %s, not '%s'", operator, wanted, name_of(body, type));
    if (type_is_thin_reference(body->program, type) && type_is_optional(body->program, shape(body, type)->inner))
        diag_help(diagnostic, "'.asBorrow()' turns a borrow of an optional into an optional borrow");
    else if (type_is_result(body->program, type))
        diag_help(diagnostic, "'.ok()' turns a 'Result' into an optional");
    return poison(body, span);
}

static HirId check_fallible(Body *body, const AstNode *node, const char *operator, Expectation expected) {
    keep_result(body, node->unary.operand);
    const HirId operand = check_untyped_value(body, node->unary.operand, hint_for_unwrapped(body, node, expected));
    const TypeId type = type_of(body, operand);
    if (is_valueless(body, operand) || type_is_optional(body->program, type) || type_is_result(body->program, type))
        return operand;
    return fail_not_fallible(body, operand, operator, "an optional or a 'Result'", node->span);
}

static HirId add_unwrap(Body *body, HirId operand, HirId otherwise, HirLocalId failure, Span span) {
    const TypeId payload = type_argument(body->program, type_of(body, operand), 0);
    return NODE(body, HIR_UNWRAP, payload, span,
                .unwrap = {.operand = operand, .otherwise = otherwise, .failure = failure});
}

HirId check_unwrap(Body *body, const AstNode *node, Expectation expected) {
    const HirId operand = check_fallible(body, node, "!", expected);
    if (is_valueless(body, operand))
        return operand;
    const PanicKind kind = type_is_optional(body->program, type_of(body, operand)) ? PANIC_UNWRAP_NULL : PANIC_UNWRAP;
    const HirId panic = NODE(body, HIR_PANIC, TY(NEVER), node->span, .panic = kind);
    return add_unwrap(body, operand, panic, (HirLocalId){0}, node->span);
}

// The error as the function's own error type: itself, in a `@from` variant, or through its `@into` method.
static HirId convert_error(Body *body, HirId error, TypeId wanted) {
    Program *program = body->program;
    const TypeId have = type_of(body, error);
    const Span span = span_of(body, error);
    if (SAME(have, wanted))
        return error;
    for (uint32_t i = 0; type_is_enum(program, wanted) && i < type_adt_of(program, wanted)->variants.count; i++)
        if (type_adt_of(program, wanted)->variants.items[i].is_from &&
            SAME(type_fields(program, wanted, i).items[0], have))
            return add_variant(body, wanted, i, error, span);
    if (shape(body, have)->kind == TYPE_ADT && PRESENT(type_adt_of(program, have)->methods.into)) {
        const AstName method = {program_function(program, type_adt_of(program, have)->methods.into)->declaration.name,
                                span};
        const HirId converted = call_method(body, error, method, (AstTypeList){0}, (AstList){0}, span);
        if (is_error(body, converted) || SAME(type_of(body, converted), wanted))
            return converted;
    }
    Diagnostic *diagnostic = report(body, DIAG_CANNOT_PROPAGATE, span,
                                    "'?' cannot return an error of type '%s' from a function whose errors are '%s'",
                                    name_of(body, have), name_of(body, wanted));
    if (type_is_enum(program, wanted))
        diag_help(diagnostic, "give '%s' a variant such as '@from Cause(%s)'", name_of(body, wanted),
                  name_of(body, have));
    return poison(body, span);
}

// What the function returns when the `?` meets a failure.
static HirId propagated_value(Body *body, const Propagation *propagation) {
    Program *program = body->program;
    const TypeId result = body->function->result;
    const Span span = propagation->span;
    const bool is_optional = !PRESENT(propagation->failure);
    if (!(is_optional ? type_is_optional(program, result) : type_is_result(program, result)))
        return fail(body, DIAG_CANNOT_PROPAGATE, span,
                    "'?' on %s needs a function that returns one, and this one returns '%s'",
                    is_optional ? "an optional" : "a 'Result'", name_of(body, result));
    if (is_optional)
        return add_null(body, result, span);
    const HirId error = add_local_use(body, propagation->failure, span);
    return add_variant(body, result, VARIANT_ERR,
                       convert_error(body, error, type_argument(program, result, VARIANT_ERR)), span);
}

HirId check_try(Body *body, const AstNode *node, Expectation expected) {
    const Span span = node->span;
    const HirId operand = check_fallible(body, node, "?", expected);
    if (is_valueless(body, operand))
        return operand;
    if (body->in_defer)
        return fail_in_defer(body, span, "?");
    if (body->task_scope)
        return fail_leaving_scope(body, span, "?");
    const TypeId type = type_of(body, operand);
    Propagation propagation = {.span = span};
    if (type_is_result(body->program, type))
        propagation.failure = hidden_local(body, type_argument(body->program, type, VARIANT_ERR), HIR_LOCAL_LET, span);
    const bool is_early = body->closure && body->closure->is_typed_by_return && body->closure->infers_result;
    const HirId returned = is_early ? (HirId){0} : propagated_value(body, &propagation);
    if (!is_early && is_error(body, returned))
        return returned;
    propagation.exit = NODE(body, HIR_RETURN, TY(NEVER), span, .operand = returned);
    if (is_early)
        VEC_PUSH(body->arena, &body->closure->early_propagations, propagation);
    return add_unwrap(body, operand, propagation.exit, propagation.failure, span);
}

void finish_early_propagations(Body *body) {
    FOR_EACH (const Propagation, propagation, body->closure->early_propagations) {
        const HirId returned = SAME(body->function->result, TY(ERROR)) ? poison(body, propagation->span)
                                                                       : propagated_value(body, propagation);
        body->hir->nodes.items[propagation->exit.index].operand = returned;
    }
}

static HirId check_optional_operand(Body *body, const AstNode *node) {
    const HirId operand = require_value(body, check_expression(body, node->binary.left, NO_EXPECTATION));
    const Type *type = shape(body, type_of(body, operand));
    if (is_valueless(body, operand) || type_is_optional(body->program, type_of(body, operand)))
        return operand;
    if (type->kind != TYPE_REFERENCE || !type_is_optional(body->program, type->inner))
        return fail_not_fallible(body, operand,
                                 "?"
                                 "?",
                                 "an optional on its left", node->span);
    const HirId referent = deref(body, operand);
    return lend_payload(body, referent, is_mutable_place(body, referent));
}

HirId check_fallback(Body *body, const AstNode *node) {
    const HirId operand = check_optional_operand(body, node);
    if (is_valueless(body, operand)) {
        check_branch(body, node->binary.right, is_error(body, operand) ? exactly(TY(ERROR)) : NO_EXPECTATION);
        return operand;
    }
    const TypeId optional = type_of(body, operand);
    const TypeId payload = type_argument(body->program, optional, 0);
    // A chain may end in another optional, so the fallback is guided by that type, which covers the payload's too.
    const HirId fallback = check_branch(body, node->binary.right, hinted(optional));
    if (SAME(type_of(body, fallback), optional))
        return NODE(body, HIR_UNWRAP, optional, node->span, .unwrap = {operand, fallback, .keeps_wrapper = true});
    return add_unwrap(body, operand, coerce(body, fallback, payload), (HirLocalId){0}, node->span);
}
