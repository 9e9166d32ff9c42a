// Where `await` may stand, and where an async function may be called (§40.1, §40.2).
#include "check/body/tasks/tasks.h"

HirId fail_unawaited(Body *body, const char *name, Span call) {
    Diagnostic *diagnostic =
        report(body, DIAG_MISPLACED_TASK, call, "'%s' is async, so this call runs nothing unless it is awaited", name);
    if (body->function && body->function->is_async)
        diag_fix(diagnostic, REPAIR_GUESS, "await it", (Span){call.start, call.start}, "await ");
    else
        diag_help(diagnostic, "await it in an 'async fn', or run it to its end with 'Async.run(…)'");
    return poison(body, call);
}

bool reject_misplaced_call(Body *body, const Function *function, Span call) {
    const char *name = text_of(body, function->declaration.name);
    if (function->library.is_primitive && !body->scope.package->is_privileged)
        diag_help(report(body, DIAG_LIBRARY_PRIMITIVE, call, "only the library may call '%s'", name),
                  "wait for an 'AsyncSignal', which any code may raise");
    else if (function->is_async && !span_is_same(call, body->task_call))
        fail_unawaited(body, name, call);
    else
        return false;
    return true;
}

// A scope is a block, whose value is the call that waits for its children.
static bool is_async_call(const Body *body, HirId value) {
    const HirNode *node = node_at(body, value);
    if (node->kind == HIR_BLOCK && PRESENT(node->block.value))
        node = node_at(body, node->block.value);
    return node->kind == HIR_CALL && program_function(body->program, node->call.callee.function)->is_async;
}

HirId check_task_call(Body *body, AstId id, Expectation expected, const char *user) {
    const AstNode *written = without_parentheses(body, id);
    const Span outer = body->task_call;
    body->task_call = written->span;
    const HirId value = check_expression(body, id, expected);
    body->task_call = outer;
    if (is_error(body, value) || (written->kind == AST_CALL && is_async_call(body, value)))
        return value;
    return fail(body, DIAG_MISPLACED_TASK, written->span, "'%s' needs a call of an async function, and %s", user,
                written->kind == AST_CALL ? "what is called here is not async" : "this is not a call");
}

// False, with nothing reported, where it may stand.
static bool reject_await(Body *body, Span span) {
    const Function *function = body->function;
    if (body->in_defer)
        report(body, DIAG_MISPLACED_AWAIT, span, "a deferred statement cannot await");
    else if (body->task_scope)
        diag_help(report(body, DIAG_MISPLACED_AWAIT, span, "the body of a scope cannot await"),
                  "it only starts the children: await in one of those, or before the scope");
    else if (function->role == ROLE_DROP_BLOCK)
        report(body, DIAG_MISPLACED_AWAIT, span, "a 'drop' block cannot await");
    else if (!function->is_async && body->closure)
        report(body, DIAG_MISPLACED_AWAIT, span, "this closure is not async, so it cannot await");
    else if (!function->is_async)
        diag_help(report(body, DIAG_MISPLACED_AWAIT, span, "'%s' is not async, so it cannot await",
                         text_of(body, function->declaration.name)),
                  "declare it 'async fn', or run the task to its end with 'Async.run(…)'");
    else
        return false;
    return true;
}

HirId check_await(Body *body, const AstNode *await, Expectation expected) {
    const bool is_misplaced = reject_await(body, await->span);
    const HirId value = check_task_call(body, await->unary.operand, expected, "await");
    return is_misplaced ? poison(body, await->span) : value;
}
