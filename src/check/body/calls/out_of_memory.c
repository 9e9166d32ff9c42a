// A package that stops when memory runs out (§17.7): a call of type `Result<T, AllocError>` is unwrapped where it
// stands, unless its context asks for the `Result`.
#include "check/body/calls/calls.h"
#include "check/body/library/library.h"
#include "check/body/values/values.h"

void keep_result(Body *body, AstId id) {
    body->kept_result = without_parentheses(body, id);
}

static TypeId allocation_error(const Body *body) {
    return program_adt(body->program, body->program->lang.allocError)->type;
}

static bool is_allocation_result(const Body *body, TypeId type) {
    return type_is_result(body->program, type) &&
           SAME(type_argument(body->program, type, VARIANT_ERR), allocation_error(body));
}

static HirId unwrap_or_panic(Body *body, HirId result) {
    Program *program = body->program;
    const Span span = span_of(body, result);
    const HirId message =
        NODE(body, HIR_TEXT, TY(STRING_VIEW), span, .text = intern_text(program->interner, "out of memory"));
    const HirId panic = add_call(body, program->lang.panic, (TypeListId){0}, list_of(body, message), span);
    return NODE(body, HIR_UNWRAP, type_argument(program, type_of(body, result), VARIANT_OK), span,
                .unwrap = {.operand = result, .otherwise = panic});
}

// The code that the compiler writes means the same in every package, and a task is no `Result`.
static bool may_be_unwrapped(const Body *body, const AstNode *call) {
    return body->scope.package->panics_without_memory && body->function && call->kind == AST_CALL &&
           !source_is_synthesised(call->span.start) &&
           (call->span.start != body->task_call.start || call->span.end != body->task_call.end);
}

// A function of a collection takes its type arguments from the `Result` that it would give: `Box.create(5)`.
static Expectation expectation_inside(Body *body, const AstNode *call, Expectation expected) {
    const AstNode *callee = syntax(body, call->call.callee);
    const AstNode *base = callee->kind == AST_MEMBER ? syntax(body, callee->member.base) : callee;
    const TypeId wanted = expected_payload(body, expected);
    if (base == callee || base->kind != AST_NAME || !PRESENT(wanted) ||
        is_name_of(body, callee->member.name.symbol, body->program->lang.boxFromRaw))
        return expected;
    const Item owner = peek_item(body->checker, &body->scope, base->member.name.symbol);
    return owner.kind == ITEM_ADT && program_adt(body->program, owner.adt)->marks.is_collection &&
                   type_is_instance(body->program, wanted, owner.adt)
               ? hinted(type_result(body->program, wanted, allocation_error(body)))
               : expected;
}

HirId check_call_or_panic(Body *body, const AstNode *call, Expectation expected) {
    const TypeId wanted = expected_payload(body, expected);
    if (call == body->kept_result || !may_be_unwrapped(body, call) ||
        (PRESENT(wanted) && type_is_result(body->program, wanted)))
        return check_call(body, call, expected);
    const HirId value = check_call(body, call, expectation_inside(body, call, expected));
    return is_allocation_result(body, type_of(body, value)) ? unwrap_or_panic(body, value) : value;
}

static bool is_method_of_result(Body *body, TypeId result, AstName method) {
    FoundFunction found;
    if (!find_function(body, (TypeName){.type = result}, method, 0, &found))
        return false;
    const Function *function = found.inference.callee; // It may be a method of every integer type.
    return !function || !PRESENT(function->impl) ||
           type_is_result(body->program, program_impl(body->program, function->impl)->target);
}

HirId check_receiver(Body *body, AstId id, AstName method) {
    keep_result(body, id);
    const HirId receiver = check_operand(body, id, NO_TYPE);
    const TypeId type = type_of(body, receiver);
    const bool is_unwrapped = may_be_unwrapped(body, without_parentheses(body, id)) &&
                              node_at(body, receiver)->kind != HIR_DEREF && is_allocation_result(body, type) &&
                              !is_method_of_result(body, type, method);
    return is_unwrapped ? require_value(body, unwrap_or_panic(body, receiver)) : receiver;
}
