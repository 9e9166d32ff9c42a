// `Thread.spawn` and `Thread.both` (§38.2, §38.6). The library runs the threads, and this file checks that what a
// closure captures may cross to one. The function behind `both` is not public, so no call avoids these rules.
#include "check/body/calls/calls.h"
#include "check/body/library/library.h"
#include "check/body/values/values.h"
#include "types/sharing.h"

static const char *called_name(const Body *body, const AstNode *call) {
    return text_of(body, syntax(body, call->call.callee)->member.name.symbol);
}

bool may_be_lent_across(Program *program, TypeId id, bool is_exclusive) {
    for (;;) {
        const Type *type = type_get(program, id);
        if (type_is_closure(program, id))
            return false;
        if (type->kind == TYPE_REFERENCE)
            is_exclusive &= type->is_mutable;
        if (type->kind == TYPE_REFERENCE || type->kind == TYPE_SLICE)
            id = type->inner;
        else if (type_is_optional(program, id))
            id = type_argument(program, id, 0);
        else
            return type->kind == TYPE_STR || (is_exclusive ? type_is_send(program, id) : type_is_share(program, id));
    }
}

static bool check_lent_captures(Body *body, const AstNode *literal) {
    Program *program = body->program;
    const Function *closure =
        program_function(program, (FunctionId){program->first_closure.index + literal->closure.number});
    bool are_valid = true;
    for (uint32_t i = closure->parameters.count - closure->closure.capture_count; i < closure->parameters.count; i++) {
        const Parameter *capture = &closure->parameters.items[i];
        if (may_be_lent_across(program, capture->type, true))
            continue;
        const Type *loan = shape(body, capture->type);
        note_sharing_fault(
            body->checker, loan->inner, loan->is_mutable ? MARKER_SEND : MARKER_SHARE,
            report(body, DIAG_NOT_THREAD_SAFE, literal->span, "this closure %s '%s', and a '%s' may not be %s",
                   loan->is_mutable ? "changes" : "reads", text_of(body, capture->name), name_of(body, loan->inner),
                   loan->is_mutable ? "used on another thread" : "used by two threads at once"));
        are_valid = false;
    }
    return are_valid;
}

HirId require_fit_for_thread(Body *body, HirId value, AstId id, const Function *callee) {
    const AstNode *written = without_parentheses(body, id);
    if (is_valueless(body, value))
        return value;
    if (written->kind == AST_CLOSURE)
        return check_lent_captures(body, written) ? value : poison(body, written->span);
    if (shape(body, type_of(body, value))->kind == TYPE_FUNCTION)
        return value;
    const Symbol name =
        callee->library.called_as ? callee->library.called_as->arguments.items[0].text : callee->declaration.name;
    return fail(body, DIAG_NOT_THREAD_SAFE, written->span,
                "'%s' takes a closure literal or a plain function: it cannot see what a '%s' captures",
                text_of(body, name), name_of(body, type_of(body, value)));
}

static HirId check_side(Body *body, AstId id, const Function *callee) {
    const TypeId parameter = callee->parameters.items[0].type;
    const AstNode *written = without_parentheses(body, id);
    const HirId value =
        written->kind == AST_CLOSURE
            ? check_expression(body, id, exactly(parameter))
            : check_operand(body, written->kind == AST_MUT_ARGUMENT ? written->unary.operand : id, NO_TYPE);
    return pass_argument(body, require_fit_for_thread(body, value, id, callee), written, parameter, callee);
}

static HirId check_both(Body *body, const AstNode *call) {
    const AstList written = call->call.arguments;
    if (written.count != 2)
        return fail_argument_count(body, called_name(body, call), 2, written, call->span);
    const FunctionId callee = body->program->lang.runBoth;
    HirList sides;
    LIST_ALLOC(body->arena, &sides, written.count);
    bool are_valid = true;
    for (uint32_t i = 0; i < sides.count; i++) {
        sides.items[i] = check_side(body, written.items[i], program_function(body->program, callee));
        are_valid &= !is_error(body, sides.items[i]);
    }
    return are_valid ? add_call(body, callee, (TypeListId){0}, sides, call->span) : poison(body, call->span);
}

HirId fail_borrowing_body(Body *body, const AstNode *literal) {
    Diagnostic *diagnostic = report(body, DIAG_MISPLACED_MOVE_CLOSURE, literal->span,
                                    "a thread may outlive this function, so its closure must own what it captures");
    diag_fix(diagnostic, REPAIR_GUESS, "move the captures", (Span){literal->span.start, literal->span.start}, "move ");
    diag_help(diagnostic, "write 'move () => …', or use 'Thread.both', whose closures may borrow");
    return poison(body, literal->span);
}

static HirId spawn_boxed(Body *body, TypeName owner, AstId written, Span span) {
    Program *program = body->program;
    const HirId closure = check_untyped_value(body, written, NO_TYPE);
    if (is_valueless(body, closure))
        return closure;
    const TypeId type = type_of(body, closure);
    TypeListId result = {0};
    if (!type_sole_instantiation(program, type, program_function(program, program->lang.runOnce)->interface, &result))
        return fail(body, DIAG_MISPLACED_MOVE_CLOSURE, span_of(body, closure),
                    "a thread runs a 'move' literal or a 'Box<dyn mut fn() -> T + Send>', not a '%s'",
                    name_of(body, type));
    const TypeId parts[] = {owner.is_open ? type_list(program, result).items[0] : type_argument(program, owner.type, 0),
                            type};
    const TypeListId arguments = type_list_intern(program, parts, COUNT_OF(parts));
    const GenericList generics = program_function(program, program->lang.spawn)->generics;
    if (!check_bounds(body->checker, generics, arguments, span, DIAG_TYPE_MISMATCH))
        return poison(body, span);
    return add_call(body, program->lang.spawn, arguments, list_of(body, coerce(body, closure, type)), span);
}

// With a literal the call is an ordinary one. An expected thread says what the body returns.
static HirId check_spawn(Body *body, TypeName *owner, const AstNode *call, Expectation expected) {
    const AstList arguments = call->call.arguments;
    if (arguments.count != 1)
        return fail_argument_count(body, called_name(body, call), 1, arguments, call->span);
    const TypeId wanted = expected_success(body, expected);
    if (owner->is_open && type_is_instance(body->program, wanted, body->program->lang.thread))
        *owner = (TypeName){.type = wanted};
    const bool is_literal = without_parentheses(body, arguments.items[0])->kind == AST_CLOSURE;
    return is_literal ? (HirId){0} : spawn_boxed(body, *owner, arguments.items[0], call->span);
}

HirId check_thread_function(Body *body, TypeName *owner, const AstNode *call, Expectation expected) {
    const AstNode *callee = syntax(body, call->call.callee);
    const Symbol name = callee->member.name.symbol;
    const bool is_both = SAME(name, function_called_as(body->program, body->program->lang.runBoth, 0));
    if (!is_both && !is_name_of(body, name, body->program->lang.spawn))
        return (HirId){0};
    if (callee->member.type_arguments)
        return fail(body, DIAG_ARGUMENT_COUNT, callee->span, "'%s' takes no type arguments", text_of(body, name));
    return is_both ? check_both(body, call) : check_spawn(body, owner, call, expected);
}
