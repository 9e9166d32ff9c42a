// `Thread.both` (§38.6). The threads are the library's; what is decided here is which values may cross to one. The
// library's functions are not public, so no call of them gets past these rules.
#include "check/body/body.h"
#include "types/sharing.h"

// A reference may cross in `Thread.both`, since the thread ends before its loan does.
static bool may_be_lent_across(Program *program, TypeId id, bool is_exclusive) {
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
    for (uint32_t i = closure->parameters.count - closure->capture_count; i < closure->parameters.count; i++) {
        const Parameter *capture = &closure->parameters.items[i];
        if (may_be_lent_across(program, capture->type, true))
            continue;
        const Type *loan = shape(body, capture->type);
        report(body, DIAG_NOT_THREAD_SAFE, literal->span, "this closure %s '%s', and a '%s' may not be %s",
               loan->is_mutable ? "changes" : "reads", text_of(body, capture->name), name_of(body, loan->inner),
               loan->is_mutable ? "used on another thread" : "used by two threads at once");
        are_valid = false;
    }
    return are_valid;
}

static HirId check_side(Body *body, AstId id, const Function *callee) {
    const TypeId parameter = callee->parameters.items[0].type;
    const AstNode *written = without_parentheses(body, id);
    const bool is_literal = written->kind == AST_CLOSURE;
    const HirId value =
        is_literal ? check_expression(body, id, exactly(parameter))
                   : check_operand(body, written->kind == AST_MUT_ARGUMENT ? written->unary.operand : id, NO_TYPE);
    if (is_valueless(body, value))
        return value;
    if (is_literal && !check_lent_captures(body, written))
        return poison(body, written->span);
    if (!is_literal && shape(body, type_of(body, value))->kind != TYPE_FUNCTION)
        return fail(body, DIAG_NOT_THREAD_SAFE, written->span,
                    "'Thread.both' takes a closure literal or a 'fn()': it cannot see what a '%s' captures",
                    name_of(body, type_of(body, value)));
    return pass_argument(body, value, written, parameter, callee);
}

static HirId check_both(Body *body, const AstNode *call) {
    const AstList written = call->call.arguments;
    if (written.count != 2)
        return fail_argument_count(body, "both", 2, written, call->span);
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

HirId check_thread_function(Body *body, const AstNode *call) {
    const AstNode *callee = syntax(body, call->call.callee);
    if (!is_named(body, callee->member.name.symbol, "both"))
        return (HirId){0};
    if (callee->member.type_arguments.count == 0)
        return check_both(body, call);
    return fail(body, DIAG_ARGUMENT_COUNT, callee->span, "'both' takes no type arguments");
}
