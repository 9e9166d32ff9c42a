// Dispatches on the kind of an expression, and has the entry points by which other rules check a subexpression.
#include "check/body/body.h"
#include "check/body/calls/calls.h"
#include "check/body/closures/closures.h"
#include "check/body/constants/constants.h"
#include "check/body/control/control.h"
#include "check/body/library/library.h"
#include "check/body/places/places.h"
#include "check/body/tasks/tasks.h"
#include "check/body/values/values.h"

static HirId check_member(Body *body, const AstNode *member, Expectation expected) {
    warn_of_hidden_dependency(body, member);
    if (names_scope(body, syntax(body, member->member.base)))
        return fail_scope_as_value(body, member);
    const TypeName owner = type_named_by(body, member->member.base);
    return PRESENT(owner.type) ? check_type_member(body, owner, member, expected) : check_field(body, member);
}

// These declare names or transfer control, which needs a function around them.
static bool needs_function(AstKind kind) {
    return kind == AST_IF || kind == AST_MATCH || kind == AST_IS || kind == AST_TRY || kind == AST_FALLBACK ||
           kind == AST_UNSAFE || kind == AST_CLOSURE || kind == AST_AWAIT;
}

HirId check_expression(Body *body, AstId id, Expectation expected) {
    const AstNode *node = syntax(body, id);
    if (!body->function && needs_function(node->kind))
        return fail(body, not_constant_code(body), node->span, "this is not a constant expression");
    switch (node->kind) {
    case AST_INT:
        return check_integer_literal(body, node, false, node->span, expected);
    case AST_FLOAT:
        return check_float_literal(body, node, expected);
    case AST_STRING:
        return check_string_literal(body, node);
    case AST_BOOL:
        return add_integer(body, TY(BOOL), node->integer.value, node->span);
    case AST_NULL:
        return check_null(body, node->span, expected);
    case AST_THIS:
        return check_this(body, node->span);
    case AST_NAME:
        if (names_scope(body, node))
            return fail_scope_as_value(body, node);
        return names_here(body, node) ? check_here(body, node->span, expected) : check_name(body, node, expected);
    case AST_MEMBER:
        return check_member(body, node, expected);
    case AST_PAREN:
        return check_expression(body, node->unary.operand, expected);
    case AST_UNARY:
        return check_unary(body, node, expected);
    case AST_DEREF:
        return check_deref(body, node);
    case AST_BORROW:
        return check_borrow(body, node, expected);
    case AST_MOVE:
        return check_move(body, node);
    case AST_MUT_ARGUMENT:
        return fail(body, DIAG_MUT_MARKER, node->span, "'mut' marks only an argument for a 'borrow mut' parameter");
    case AST_AWAIT:
        return check_await(body, node, expected);
    case AST_TRY:
        return check_try(body, node, expected);
    case AST_UNWRAP:
        return check_unwrap(body, node, expected);
    case AST_BINARY:
        return check_binary(body, id, expected);
    case AST_AND:
    case AST_OR:
    case AST_IS:
        return check_logical(body, id);
    case AST_FALLBACK:
        return check_fallback(body, node);
    case AST_CAST:
        return check_cast(body, node);
    case AST_CALL:
        return body->scope.package->panics_without_memory ? check_call_or_panic(body, node, expected)
                                                          : check_call(body, node, expected);
    case AST_INDEX:
        return check_index(body, node, expected);
    case AST_SLICE:
        return check_slice(body, node, expected);
    case AST_STRUCT:
        return check_struct_literal(body, node, expected);
    case AST_ARRAY:
        return check_array_literal(body, node, expected);
    case AST_REPEAT:
        return check_repeat(body, node, expected);
    case AST_INDEXED_ARRAY:
        return check_table(body, node, expected);
    case AST_CLOSURE:
        return check_closure(body, node, closure_hint(body, expected_payload(body, expected)));
    case AST_IF:
        return check_if(body, node, false, expected);
    case AST_MATCH:
        return check_match(body, node, false, expected);
    case AST_UNSAFE:
        return check_unsafe(body, node, false, expected);
    case AST_ERROR:
        return poison(body, node->span);
    case AST_BLOCK:
    case AST_LOCAL:
    case AST_DISCARD:
    case AST_LET_PATTERN:
    case AST_ASSIGN:
    case AST_COMPOUND_ASSIGN:
    case AST_WHILE:
    case AST_LOOP:
    case AST_FOR:
    case AST_BREAK:
    case AST_CONTINUE:
    case AST_RETURN:
    case AST_DEFER:
        break;
    }
    UNREACHABLE();
}

HirId check_value(Body *body, AstId id, TypeId type) {
    return coerce(body, check_expression(body, id, exactly(type)), type);
}

HirId check_untyped_value(Body *body, AstId id, TypeId hint) {
    return as_value(body, require_value(body, check_expression(body, id, hinted(hint))));
}

HirId check_operand(Body *body, AstId id, TypeId hint) {
    return read_through(body, require_value(body, check_expression(body, id, hinted(hint))));
}

void check_for_errors(Body *body, AstList expressions) {
    const Span task_call = body->task_call;
    FOR_EACH (const AstId, id, expressions) {
        const AstNode *node = syntax(body, *id);
        body->task_call = node->span; // The context may have been one that takes a task.
        check_expression(body, node->kind == AST_MUT_ARGUMENT ? node->unary.operand : *id, exactly(TY(ERROR)));
    }
    body->task_call = task_call;
}

const AstNode *without_parentheses(const Body *body, AstId id) {
    const AstNode *node = syntax(body, id);
    while (node->kind == AST_PAREN)
        node = syntax(body, node->unary.operand);
    return node;
}
