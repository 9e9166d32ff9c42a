// Scopes (§40.5). The body is written as a closure, and is a block of the function that awaits it:
//
//     await Async.scopeIn(heap, oom, (s) => { s.spawn(child); })
//
// becomes
//
//     { var s = beginScope(heap, oom); { s.spawn(child); } await s.wait() }
//
// The loan analysis puts all that a child holds into `s` (safety/calls.c), and `s` is live until the wait. Nothing can
// leave the body early, and no child runs before the wait, so that is as long as a child can use its loans.
#include "check/body/control/control.h"
#include "check/body/library/library.h"
#include "check/body/places/places.h"
#include "check/body/tasks/tasks.h"
#include "check/body/values/values.h"
#include "types/sharing.h"

HirId fail_leaving_scope(Body *body, Span span, const char *what) {
    diag_help(report(body, DIAG_OUTSIDE_LOOP, span, "'%s' cannot leave the body of a scope", what),
              "the scope must wait for its children first: decide before it, or act on its result");
    return poison(body, span);
}

static TypeId expected_error(const Body *body, Expectation expected) {
    return PRESENT(expected_success(body, expected))
               ? type_argument(body->program, expected_payload(body, expected), VARIANT_ERR)
               : NO_TYPE;
}

static HirId begin_scope(Body *body, const AstNode *call, bool has_allocator, Expectation expected) {
    Program *program = body->program;
    const HirId allocator = check_allocator(body, call, has_allocator);
    const HirId oom =
        check_untyped_value(body, call->call.arguments.items[has_allocator], expected_error(body, expected));
    if (is_error(body, allocator) || is_error(body, oom))
        return poison(body, call->span);
    if (diverges(body, allocator) || diverges(body, oom))
        return fail(body, DIAG_CANNOT_INFER, span_of(body, diverges(body, oom) ? oom : allocator),
                    "this never gives a value, so it cannot say what type the scope has");
    const TypeId types[] = {type_of(body, oom), type_of(body, allocator)};
    const TypeListId arguments = type_list_intern(program, types, COUNT_OF(types));
    if (!check_bounds(body->checker, program_function(program, program->lang.beginScope)->generics, arguments,
                      span_of(body, allocator), DIAG_NOT_AN_ALLOCATOR) ||
        !check_made_type(body->checker, &body->scope, type_result(program, TY(VOID), types[0]), span_of(body, oom)))
        return poison(body, call->span);
    HirList values;
    LIST_ALLOC(body->arena, &values, 2);
    values.items[0] = coerce(body, allocator, types[1]);
    values.items[1] = coerce(body, oom, types[0]);
    return add_call(body, program->lang.beginScope, arguments, values, call->span);
}

static bool is_scope_body(const AstNode *literal) {
    return literal->kind == AST_CLOSURE && !literal->closure.is_async && !literal->closure.is_move &&
           literal->closure.parameters.count == 1 && !PRESENT(literal->closure.parameters.items[0].type);
}

static HirId check_scope_body(Body *body, const AstNode *literal, TaskScope scope) {
    const AstName name = literal->closure.parameters.items[0].name;
    if (PRESENT(find_local(body, name.symbol)))
        return fail(body, DIAG_SHADOWED_LOCAL, name.span, "'%s' is already declared here", text_of(body, name.symbol));
    scope.name = name.symbol;
    const TaskScope *outer_scope = body->task_scope;
    Loop *outer_loop = body->loop;
    body->task_scope = &scope;
    body->loop = NULL;
    const uint32_t opened = open_scope(body);
    const HirId statement = check_statement(body, literal->closure.body);
    close_scope(body, opened);
    body->task_scope = outer_scope;
    body->loop = outer_loop;
    return add_block(body, statement);
}

static HirId wait_for_children(Body *body, HirLocalId state, Span span) {
    const FunctionId wait = body->program->lang.waitForScope;
    const TypeId type = hir_local(body->hir, state)->type;
    const HirId receiver =
        pass_receiver(body, add_local_use(body, state, span), program_function(body->program, wait), type);
    return add_call(body, wait, shape(body, type)->arguments, list_of(body, receiver), span);
}

HirId check_scope_call(Body *body, TypeName owner, const AstNode *call, Expectation expected) {
    Program *program = body->program;
    if (!type_is_instance(program, owner.type, program->lang.async))
        return (HirId){0};
    const AstNode *callee = syntax(body, call->call.callee);
    const Symbol name = callee->member.name.symbol;
    const bool has_allocator = SAME(name, function_called_as(program, program->lang.beginScope, 0));
    if (!has_allocator && !SAME(name, function_called_as(program, program->lang.beginScope, 1)))
        return (HirId){0};
    const AstList written = call->call.arguments;
    if (!span_is_same(call->span, body->task_call))
        return fail_unawaited(body, text_of(body, name), call->span);
    if (callee->member.type_arguments)
        return fail(body, DIAG_ARGUMENT_COUNT, callee->span, "'%s' takes no type arguments", text_of(body, name));
    if (written.count != 2U + has_allocator)
        return fail(body, DIAG_ARGUMENT_COUNT, call->span,
                    "'%s' takes %san error for when there is no memory, and a body", text_of(body, name),
                    has_allocator ? "an allocator, " : "");
    const AstNode *literal = without_parentheses(body, written.items[written.count - 1]);
    if (!is_scope_body(literal))
        return fail(body, DIAG_TYPE_MISMATCH, literal->span, "the body of a scope has the form '(s) => { … }'");

    const HirId begun = begin_scope(body, call, has_allocator, expected);
    if (is_error(body, begun))
        return begun;
    const HirLocalId state = hidden_local(body, type_of(body, begun), HIR_LOCAL_VAR, call->span);
    HirList statements;
    LIST_ALLOC(body->arena, &statements, 2);
    statements.items[0] = NODE(body, HIR_LET, TY(VOID), call->span, .let = {state, begun});
    statements.items[1] =
        check_scope_body(body, literal, (TaskScope){.state = state, .uses_system_heap = !has_allocator});
    const HirId result = wait_for_children(body, state, (Span){literal->span.end - 1, literal->span.end});
    return NODE(body, HIR_BLOCK, type_of(body, result), call->span, .block = {statements, result});
}

static bool admit_sending(Body *body, const TaskScope *scope, Span span) {
    const TypeId error = type_argument(body->program, hir_local(body->hir, scope->state)->type, 0);
    if (!scope->uses_system_heap)
        report(body, DIAG_NOT_THREAD_SAFE, span,
               "a child that may run on another thread needs the system heap: use 'Async.scope', not 'scopeIn'");
    else if (!type_is_send(body->program, error))
        note_sharing_fault(body->checker, error, MARKER_SEND,
                           report(body, DIAG_NOT_THREAD_SAFE, span,
                                  "a child on another thread cannot return a '%s', which is not Send",
                                  name_of(body, error)));
    else
        return true;
    return false;
}

static bool takes_task(const Body *body, const Function *function) {
    return function && function->parameters.count == 2 && task_bound(body, function->parameters.items[1].type);
}

bool names_scope(const Body *body, const AstNode *node) {
    const TaskScope *scope = body->task_scope;
    return scope && node->kind == AST_NAME && SAME(node->member.name.symbol, scope->name) &&
           !PRESENT(find_local(body, scope->name));
}

HirId fail_scope_as_value(Body *body, const AstNode *use) {
    const TaskScope *scope = body->task_scope;
    const char *name = text_of(body, scope->name);
    if (use->kind == AST_MEMBER)
        note_member(body, (MemberUse){{.type = hir_local(body->hir, scope->state)->type}, use->member.name, true, 1});
    return fail(body, DIAG_UNKNOWN_NAME, use->span, "'%s' is a scope and not a value: it stands only in '%s.spawn(…)'",
                name, name);
}

HirId check_spawn_call(Body *body, const AstNode *call) {
    const TaskScope *scope = body->task_scope;
    const AstNode *callee = syntax(body, call->call.callee), *base = syntax(body, callee->member.base);
    if (!names_scope(body, base))
        return (HirId){0};
    const HirId state = add_local_use(body, scope->state, base->span);
    const AstName name = callee->member.name;
    FoundFunction found = {0};
    if (!find_function(body, (TypeName){.type = type_of(body, state)}, name, 1, &found) ||
        !takes_task(body, found.inference.callee))
        return fail(body, DIAG_UNKNOWN_NAME, name.span, "a scope has no '%s': it has 'spawn' and 'spawnSend'",
                    text_of(body, name.symbol));
    if (found.inference.callee->library.crosses_threads && !admit_sending(body, scope, name.span))
        return poison(body, call->span);
    return call_method(body, state, name, ast_type_arguments(callee), call->call.arguments, call->span);
}
