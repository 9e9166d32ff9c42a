// The argument for a parameter that takes a task, and how the type of the task's result is found (§40.3, §40.4).
#include "check/body/tasks/tasks.h"
#include "check/body/values/values.h"

const Bound *task_bound(const Body *body, TypeId declared) {
    const Type *type = shape(body, declared);
    if (type->kind != TYPE_GENERIC)
        return NULL;
    FOR_EACH (const Bound, bound, program_generic(body->program, type->generic)->bounds)
        if (interface_is_task(body->program, bound->interface))
            return bound;
    return NULL;
}

static TypeId result_of(const Body *body, const Bound *bound) {
    const TypeList arguments = type_list(body->program, bound->arguments);
    return arguments.items[arguments.count - 1];
}

void expect_task_results(Body *body, Inference *inference, Expectation expected) {
    const Function *callee = inference->callee;
    if (!callee->is_async || callee->library.takes_call || !expected.is_exact || !PRESENT(expected.type) ||
        shape(body, expected.type)->has_error)
        return;
    const TypeId wanted =
        shape(body, callee->result)->kind == TYPE_GENERIC ? expected.type : expected_payload(body, expected);
    FOR_EACH (const Parameter, parameter, callee->parameters)
        if (task_bound(body, parameter->type))
            type_match(body->program, callee->result, wanted, inference->bindings);
}

static bool is_async_code(Body *body, const AstNode *node) {
    if (node->kind != AST_NAME || PRESENT(find_local(body, node->member.name.symbol)))
        return node->kind == AST_CLOSURE && node->closure.is_async;
    const Item item = peek_item(body->checker, &body->scope, node->member.name.symbol);
    return item.kind == ITEM_FUNCTION && program_function(body->program, item.function)->is_async;
}

bool reject_async_callback(Body *body, const Function *callee, uint32_t first, AstList arguments) {
    for (uint32_t i = first; callee->effects.of_parameters && i < callee->parameters.count; i++) {
        const AstNode *argument = without_parentheses(body, arguments.items[i - first]);
        if (callee->parameters.items[i].is_counted_by_caller && is_async_code(body, argument)) {
            fail_unbuilt(body, argument->span, "an async function or closure for an '@effectsOf' parameter");
            return true;
        }
    }
    return false;
}

HirId fail_misplaced_literal(Body *body, const AstNode *literal) {
    diag_help(report(body, DIAG_MISPLACED_TASK, literal->span, "an async closure cannot stand here"),
              "it is not a value: write it as the argument of 'spawn', 'Async.race', 'Async.all' or their like");
    return poison(body, literal->span);
}

// An expression body has a type of its own, unless it is a bare `Ok(…)` or `Err(…)`. The first `return` of an
// `async move` block has one, if the task is to give a value.
static bool gives_own_type(const Body *body, const Inference *inference, const AstNode *literal, TypeId result) {
    if (syntax(body, literal->closure.body)->kind != AST_BLOCK)
        return dependence_of(body, literal->closure.body) != NEEDS_CONTEXT;
    return literal->closure.is_move && type_is_result(body->program, result) &&
           !is_determined(body, inference, type_argument(body->program, result, VARIANT_OK));
}

// What nothing has decided is as in `Result<void, AsyncError>`.
static void assume_usual_result(Body *body, Inference *inference, TypeId result) {
    Program *program = body->program;
    const TypeId error = program_adt(program, program->lang.asyncError)->type;
    if (!type_is_result(program, result)) {
        type_match(program, result, type_result(program, TY(VOID), error), inference->bindings);
        return;
    }
    type_match(program, type_argument(program, result, VARIANT_OK), TY(VOID), inference->bindings);
    type_match(program, type_argument(program, result, VARIANT_ERR), error, inference->bindings);
}

static TypeId if_determined(Body *body, const Inference *inference, TypeId declared) {
    return is_determined(body, inference, declared) ? instantiate(body, inference, declared) : NO_TYPE;
}

static HirId check_literal_argument(Body *body, Inference *inference, const Slot *slot, const Bound *bound) {
    Program *program = body->program;
    const AstNode *literal = without_parentheses(body, slot->syntax);
    const Function *taker = inference->callee;
    const char *name = text_of(body, taker->declaration.name);
    const TypeList arguments = type_list(program, bound->arguments);
    const uint32_t parameter_count = arguments.count - 1;
    const bool is_literal = literal->kind == AST_CLOSURE && literal->closure.is_async;
    if (taker->library.outlives_caller && !(is_literal && literal->closure.is_move))
        return fail(body, DIAG_ARGUMENT_COUNT, literal->span,
                    "'%s' takes an 'async move () => …' literal: the child may outlive this function", name);
    if (!is_literal)
        return fail(body, DIAG_MISPLACED_TASK, literal->span, "'%s' takes an async closure literal, 'async (%s) => …'",
                    name, parameter_count == 0 ? "" : "name");
    if (literal->closure.parameters.count != parameter_count)
        return fail(body, DIAG_ARGUMENT_COUNT, literal->span, "'%s' takes a closure with %s", name,
                    parameter_count == 0 ? "no parameters" : "one parameter");

    const TypeId result = result_of(body, bound);
    if (!is_determined(body, inference, result) && !gives_own_type(body, inference, literal, result))
        assume_usual_result(body, inference, result);
    TypeId parameter = parameter_count == 0 ? NO_TYPE : if_determined(body, inference, arguments.items[0]);
    parameter = PRESENT(parameter) ? type_reference(program, parameter, false) : NO_TYPE;
    const TaskDemand demand = {
        .hint = {.parameters = {&parameter, parameter_count}, .result = if_determined(body, inference, result)},
        .taker = taker,
        .markers = program_generic(program, shape(body, slot->declared)->generic)->markers};
    return check_task_literal(body, literal, &demand);
}

// The operations of `Async` work on the task that awaits them, so none can be a task's root.
static HirId check_call_argument(Body *body, const Inference *inference, const Slot *slot) {
    const Program *program = body->program;
    const char *name = text_of(body, inference->callee->declaration.name);
    const HirId call = check_task_call(body, slot->syntax, NO_EXPECTATION, name);
    if (is_error(body, call))
        return call;
    const HirNode *node = node_at(body, call);
    const ImplId impl =
        node->kind == HIR_CALL ? program_function(program, node->call.callee.function)->impl : (ImplId){0};
    if (node->kind == HIR_CALL &&
        !(PRESENT(impl) && type_is_instance(program, program_impl(program, impl)->target, program->lang.async)))
        return make_task_of_call(body, call, slot->syntax);
    const Span span = node->span;
    diag_help(report(body, DIAG_MISPLACED_TASK, span, "'%s' cannot take an operation of 'Async'", name),
              "await the operation in an 'async fn', and give '%s' a call of that", name);
    return poison(body, span);
}

HirId check_task_argument(Body *body, Inference *inference, const Slot *slot) {
    Program *program = body->program;
    const Bound *bound = task_bound(body, slot->declared);
    const HirId task = inference->callee->library.takes_call ? check_call_argument(body, inference, slot)
                                                             : check_literal_argument(body, inference, slot, bound);
    if (is_error(body, task))
        return task;
    const TypeId type = type_of(body, task), found = owning_closure_result(program, type);
    type_match(program, result_of(body, bound), found, inference->bindings);
    const TypeId wanted = instantiate(body, inference, result_of(body, bound));
    if (!SAME(found, wanted))
        return fail(body, DIAG_TYPE_MISMATCH, span_of(body, task), "expected a task that returns '%s', found '%s'",
                    name_of(body, wanted), name_of(body, found));
    type_match(program, slot->declared, type, inference->bindings);
    return task;
}
