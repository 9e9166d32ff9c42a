// Tasks as structs (§40.3, §40.5). Like a `move` literal, a task is a struct of what it holds and a function that takes
// that struct. A field is a reference to a variable, a copy of one, or a value that was moved in, so the rules for
// structs with references give a task its loans.
#include "check/body/control/control.h"
#include "check/body/interop/interop.h"
#include "check/body/library/library.h"
#include "check/body/places/places.h"
#include "check/body/tasks/tasks.h"
#include "types/sharing.h"

// Two fields of different variables may have one name, and the fields of a C struct may not.
static Symbol distinct_name(Body *body, Map *taken, Symbol name) {
    while (map_get(taken, name.index))
        name = intern_text(body->program->interner, arena_format(body->arena, "%s_", text_of(body, name)));
    map_put(body->arena, taken, name.index, 1);
    return name;
}

// `values` are of the outer body, one for each of the inner body's captures.
static HirId finish_task(Body *inner, HirList values, const TypeId *types, Span span) {
    Program *program = inner->program;
    OwningClosure record = {closure_callee(inner), inner->function->result, .runs_once = true};
    LIST_ALLOC(inner->arena, &record.captures, values.count);
    Map names = {0};
    for (uint32_t i = 0; i < values.count; i++) {
        const Symbol name = hir_local(inner->hir, inner->hir->captures.items[i])->name;
        record.captures.items[i] = (Field){.name = distinct_name(inner, &names, name), .type = types[i]};
    }
    const TypeId type = type_owning_closure(program, &record);
    finish_owning_code(inner, type, span);
    return NODE(inner->closure->outer, HIR_TASK, type, span, .call.arguments = values);
}

// Literals.

static HirList move_captures(Body *inner, Span span) {
    Body *body = inner->closure->outer;
    const OwnedCaptures captures = take_captures(inner);
    HirList values;
    LIST_ALLOC(body->arena, &values, captures.count);
    for (uint32_t i = 0; i < captures.count; i++) {
        if (captures.items[i].is_changed)
            note_changed_copy(body, DIAG_COPY_CHANGED_IN_CLOSURE, captures.items[i].place, span);
        values.items[i] = require_movable(body, captures.items[i].place);
    }
    return values;
}

// A child of a scope copies each Copy variable that it only reads. For any other task no program could tell a copy from
// a loan, so only references are copied, which saves an indirection.
static HirList borrow_captures(Body *inner, Span span) {
    Body *body = inner->closure->outer;
    const HirList values = lend_captures(inner, span);
    FOR_EACH (HirId, value, values) {
        const HirNode *loan = node_at(body, *value);
        if (loan->kind != HIR_BORROW || loan->borrow.is_mutable)
            continue;
        const TypeId variable = hir_local(body->hir, root_local(body, loan->borrow.place))->type;
        if (type_is_copy(body->program, variable) &&
            (body->task_scope || shape(body, variable)->kind == TYPE_REFERENCE))
            *value = loan->borrow.place;
    }
    return values;
}

static bool admit_capture(Body *body, HirId value, const TaskDemand *demand) {
    if (is_error(body, value))
        return false;
    Program *program = body->program;
    const HirNode node = *node_at(body, value);
    const bool is_lent = node.kind == HIR_BORROW;
    const HirLocalId id = root_local(body, is_lent ? node.borrow.place : value);
    const HirLocal *local = hir_local(body->hir, id);
    const char *name = text_of(body, local->name);
    const char *type = name_of(body, is_lent ? shape(body, node.type)->inner : node.type);
    if (is_lent && body->task_scope && id.index > body->task_scope->state.index && !local->is_capture) {
        Diagnostic *diagnostic = report(body, DIAG_CHILD_BORROWS_BODY, node.span,
                                        "this child borrows '%s', which ends with the body of the scope", name);
        diag_note(diagnostic, local->span, "the child may still run when this has ended");
        diag_help(diagnostic, "declare it before the scope, or give it to the child with 'async move'");
    } else if (demand->taker->library.outlives_caller && type_is_scoped(program, node.type)) {
        report(body, DIAG_CHILD_HOLDS_LOAN, node.span,
               "this child cannot capture '%s': it could outlive the loan in a '%s'", name, type);
    } else if (demand->taker->library.crosses_threads
                   ? !may_be_lent_across(program, node.type, true)
                   : (demand->markers & MARKER_SEND) && !type_is_send(program, node.type)) {
        const bool is_shared = is_lent && !node.borrow.is_mutable;
        note_sharing_fault(
            body->checker, is_lent ? shape(body, node.type)->inner : node.type, is_shared ? MARKER_SHARE : MARKER_SEND,
            report(body, DIAG_NOT_THREAD_SAFE, node.span, "this child cannot capture '%s': a '%s' may not be %s", name,
                   type, is_shared ? "used by two threads at once" : "used on another thread"));
    } else {
        return true;
    }
    return false;
}

HirId check_task_literal(Body *body, const AstNode *literal, const TaskDemand *demand) {
    Closure closure = {.outer = body, .runs_once = true};
    Body inner;
    if (!check_closure_code(&inner, &closure, literal, demand->hint))
        return poison(body, literal->span);
    const HirList values = (literal->closure.is_move ? move_captures : borrow_captures)(&inner, literal->span);
    TypeId *types = ARENA_ARRAY(body->arena, TypeId, values.count);
    bool is_valid = true;
    for (uint32_t i = 0; i < values.count; i++) {
        is_valid &= admit_capture(body, values.items[i], demand);
        types[i] = type_of(body, values.items[i]);
    }
    return is_valid ? finish_task(&inner, values, types, literal->span) : poison(body, literal->span);
}

// Calls. The arguments of `f(a, b)` are evaluated where they stand, and the task is `async move () => await f(a, b)`
// with those values for its captures.

static bool returns_loans(const Function *function) {
    FOR_EACH (const Flow, flow, function->flows)
        if (flow->to == FLOW_TO_RESULT)
            return true;
    return false;
}

HirId make_task_of_call(Body *body, HirId id, AstId written) {
    Program *program = body->program;
    const HirNode call = *node_at(body, id);
    const Function *callee = program_function(program, call.call.callee.function);
    const bool has_value = !SAME(call.type, TY(VOID)) && !SAME(call.type, TY(NEVER));
    Closure closure = {.outer = body, .runs_once = true};
    Body inner;
    const uint32_t position = map_get(&body->checker->task_calls, written.index);
    INVARIANT(position != 0);
    Function *function = start_closure_code(&inner, &closure, body->ast->closure_count + position - 1, call.span);
    function->is_async = true;
    function->closure.called = call.call.callee.function;
    function->closure.called_with = call.call.callee.arguments;
    function->result = has_value ? call.type : TY(VOID);

    const uint32_t count = call.call.arguments.count;
    TypeId *types = ARENA_ARRAY(body->arena, TypeId, count);
    HirList passed;
    LIST_ALLOC(body->arena, &passed, count);
    for (uint32_t i = 0; i < count; i++) {
        const Span span = span_of(body, call.call.arguments.items[i]);
        types[i] = type_substitute(program, callee->parameters.items[i].type, call.call.callee.arguments);
        const HirLocal capture = {callee->parameters.items[i].name, span, .type = types[i], .kind = HIR_LOCAL_LET,
                                  .is_capture = true};
        VEC_PUSH(body->arena, &inner.hir->captures, hir_add_local(inner.hir, capture));
        passed.items[i] = add_local_use(&inner, VEC_LAST(&inner.hir->captures), span);
    }
    const HirId awaited = add_call(&inner, call.call.callee.function, call.call.callee.arguments, passed, call.span);
    inner.hir->root =
        add_block(&inner, has_value ? NODE(&inner, HIR_RETURN, TY(NEVER), call.span, .operand = awaited) : awaited);
    if (returns_loans(callee))
        VEC_PUSH(program->arena, &function->flows, (Flow){.from = 0, .to = FLOW_TO_RESULT});
    return finish_task(&inner, call.call.arguments, types, call.span);
}
