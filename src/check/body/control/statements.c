// Blocks, locals, assignments, `return`, `defer` and `unsafe` (§3, §8, §9, §14.6, §14.7, §27.4).
// A statement that cannot complete has type `never`, which is all that the termination rule of §9 needs.
#include "check/body/calls/calls.h"
#include "check/body/closures/closures.h"
#include "check/body/control/control.h"
#include "check/body/interop/interop.h"
#include "check/body/library/library.h"
#include "check/body/places/places.h"
#include "check/body/tasks/tasks.h"
#include "check/body/values/values.h"

HirId add_block(Body *body, HirId statement) {
    const TypeId type = is_valueless(body, statement) ? type_of(body, statement) : TY(VOID);
    return NODE(body, HIR_BLOCK, type, span_of(body, statement), .block.statements = list_of(body, statement));
}

HirId check_block(Body *body, AstId id, Expectation expected) {
    const AstNode *node = syntax(body, id);
    HirNode block = {.kind = HIR_BLOCK, .type = TY(VOID), .span = node->span};
    LIST_ALLOC(body->arena, &block.block.statements, node->block.statements.count);
    const uint32_t scope = open_scope(body);
    const uint32_t environments = body->environments.count;
    bool completes = true;
    for (uint32_t i = 0; i < node->block.statements.count; i++) {
        const HirId statement = block.block.statements.items[i] =
            check_statement(body, node->block.statements.items[i]);
        completes &= !diverges(body, statement);
        // Whether a statement in error would have completed is unknown, and so is whether the block does.
        block.type = is_error(body, statement) ? TY(ERROR) : TY(VOID);
    }
    if (PRESENT(node->block.value)) {
        block.block.value = check_branch_value(body, node->block.value, expected);
        block.type = type_of(body, block.block.value);
    }
    close_scope(body, scope);
    declare_environments(body, &block.block.statements, environments);
    if (!completes)
        block.type = TY(NEVER);
    return add_node(body, &block);
}

// Assigning to such a variable writes through it, so it can never be made to refer elsewhere (§13.1).
static bool may_be_var(const Body *body, TypeId id) {
    const Type *type = shape(body, id);
    return type->kind != TYPE_REFERENCE || (type_is_view(body->program, id) && !type->is_mutable);
}

static Span let_keyword(const AstNode *node) {
    return (Span){node->span.start, node->span.start + (uint32_t)strlen("let")};
}

void check_var_type(Body *body, AstName name, TypeId id) {
    if (may_be_var(body, id))
        return;
    Diagnostic *diagnostic =
        report(body, DIAG_MISPLACED_REFERENCE, name.span, "'%s' is a '%s', so it cannot be a 'var'",
               text_of(body, name.symbol), name_of(body, id));
    diag_help(diagnostic, "a reference always refers to the same place: declare it without 'var'");
}

static void fail_let_without_value(Body *body, const AstNode *node, TypeId type) {
    const AstName name = node->local.name;
    Diagnostic *diagnostic =
        report(body, DIAG_LET_WITHOUT_VALUE, name.span, "'%s' needs a value: only a 'var' can be assigned later",
               text_of(body, name.symbol));
    if (PRESENT(type) && !type_is_scoped(body->program, type))
        diag_fix(diagnostic, REPAIR_CERTAIN, "declare it with 'var'", let_keyword(node), "var");
}

static TypeId check_uninitialised(Body *body, const AstNode *node, TypeId type) {
    const AstName name = node->local.name;
    const char *text = text_of(body, name.symbol);
    if (node->local.kind != AST_VAR)
        fail_let_without_value(body, node, type);
    else if (!PRESENT(type))
        report(body, DIAG_VAR_WITHOUT_TYPE, name.span, "'%s' needs a type or a value", text);
    else if (type_is_scoped(body->program, type))
        report(body, DIAG_MISPLACED_REFERENCE, name.span, "'%s' may hold a loan, so it needs a value from the start",
               text);
    else
        return type;
    return TY(ERROR);
}

// The payload of a `Result<void, E>` can be given a name, though nothing else of type `void` can (§20.4).
static HirId check_inferred_initialiser(Body *body, const AstNode *node) {
    const HirId value = check_expression(body, node->local.value, NO_EXPECTATION);
    const HirKind kind = node_at(body, value)->kind;
    if (diverges(body, value))
        return fail(body, DIAG_VOID_VALUE, span_of(body, value), "this never gives a value, so there is none to bind");
    if (node->local.kind == AST_LET && (kind == HIR_LOCAL || kind == HIR_UNWRAP))
        return as_value(body, value);
    return as_value(body, require_value(body, value));
}

// The temporary would end before the variable could be used.
static HirId refuse_lent_temporary(Body *body, HirId value) {
    const HirNode *node = node_at(body, value);
    return node->kind == HIR_BORROW && !is_rooted_place(body, node->borrow.place)
               ? fail_not_a_place(body, node->borrow.place, "keep a borrow of")
               : value;
}

static HirId check_local(Body *body, const AstNode *node) {
    static const HirLocalKind KINDS[] = {
        [AST_LET] = HIR_LOCAL_LET, [AST_VAR] = HIR_LOCAL_VAR, [AST_USING] = HIR_LOCAL_USING};
    TypeId type = NO_TYPE;
    if (PRESENT(node->local.type))
        type = resolve_type(body->checker, &body->scope, node->local.type, POSITION_LOCAL);
    HirId value = {0};
    const AstNode *outer_value = body->local_value;
    body->local_value = initialising_call(body, node->local.value);
    if (!PRESENT(node->local.value)) {
        type = check_uninitialised(body, node, type);
        if (type_holds_c_state(body->program, type))
            value = start_c_local(body, type, node->span);
    } else if (PRESENT(type)) {
        value = refuse_lent_temporary(body, check_value(body, node->local.value, type));
    } else {
        value = refuse_lent_temporary(body, check_inferred_initialiser(body, node));
        type = type_of(body, value);
    }
    body->local_value = outer_value;
    if (node->local.kind == AST_VAR)
        check_var_type(body, node->local.name, type);
    const HirLocalId local = declare_local(body, node->local.name, type, KINDS[node->local.kind]);
    if (node->local.kind == AST_LET && may_be_var(body, type))
        body->hir->locals.items[local.index].keyword = let_keyword(node);
    const bool completes = !PRESENT(value) || !diverges(body, value);
    return NODE(body, HIR_LET, completes ? TY(VOID) : TY(NEVER), node->span, .let = {local, value});
}

// The value is moved to a temporary, which ends with the statement.
HirId add_discard(Body *body, HirId operand, Span span) {
    const HirId value = as_value(body, operand);
    if (is_valueless(body, value) || SAME(type_of(body, value), TY(VOID)))
        return value;
    const HirLocalId holder = hidden_local(body, type_of(body, value), HIR_LOCAL_LET, span_of(body, value));
    return add_block(body, NODE(body, HIR_LET, TY(VOID), span, .let = {holder, value}));
}

static bool is_in_drop_block(const Body *body) {
    const Function *declared =
        body->closure ? program_function(body->program, body->function->closure.enclosing) : body->function;
    return declared->role == ROLE_DROP_BLOCK;
}

static bool is_assignable(Body *body, HirId target) {
    const HirNode *node = node_at(body, target);
    const HirLocal *local = node->kind == HIR_LOCAL ? hir_local(body->hir, node->local) : NULL;
    const HirNode *through = node->kind == HIR_DEREF ? node_at(body, node->operand) : NULL;
    const char *refusal = NULL;
    if (!hir_kind_is_place(node->kind) || !is_rooted_place(body, target))
        refusal = "cannot assign to a constant or a temporary value";
    else if (local && local->kind == HIR_LOCAL_USING)
        refusal = "cannot assign to a 'using' binding as a whole";
    else if (through && is_in_drop_block(body) && through->kind == HIR_LOCAL && SAME(through->local, find_this(body)))
        refusal = "cannot assign to 'this' in a 'drop' block: the value would be destroyed again";
    else
        return require_mutable(body, target, DIAG_IMMUTABLE_ASSIGNMENT);
    report(body, DIAG_IMMUTABLE_ASSIGNMENT, node->span, "%s", refusal);
    return false;
}

// A variable that is a reference stands for its referent; a field or element that is one is replaced (§25.4).
static HirId check_target(Body *body, const AstNode *node) {
    const AstNode *written = without_parentheses(body, node->binary.left);
    if (written->kind == AST_NAME && !PRESENT(find_local(body, written->member.name.symbol)) &&
        peek_item(body->checker, &body->scope, written->member.name.symbol).kind == ITEM_FUNCTION)
        return fail(body, DIAG_IMMUTABLE_ASSIGNMENT, written->span, "cannot assign to a function");
    HirId target = check_expression(body, node->binary.left, NO_EXPECTATION);
    if (is_error(body, target))
        return target;
    if (node->kind == AST_COMPOUND_ASSIGN)
        target = read_through(body, target);
    else if (node_at(body, target)->kind == HIR_LOCAL)
        target = through_reference(body, target);
    return is_assignable(body, target) ? target : poison(body, span_of(body, target));
}

static HirId check_assignment(Body *body, const AstNode *node) {
    const HirId target = check_target(body, node);
    const HirId value = check_value(body, node->binary.right, type_of(body, target));
    check_stored_literal(body, target, value);
    return NODE(body, HIR_ASSIGN, diverges(body, value) ? TY(NEVER) : TY(VOID), node->span,
                .binary = {.left = target, .right = value});
}

static HirId check_compound_assignment(Body *body, const AstNode *node) {
    const Operator op = node->binary.op;
    const HirId target = check_target(body, node);
    const TypeId type = type_of(body, target);
    const HirId value =
        operator_is_shift(op)
            ? check_shift_amount(body, node->binary.right)
            : require_kind_of_number(body, check_operand(body, node->binary.right, type), node->binary.right, type);
    if (!is_error(body, target) && !is_error(body, value))
        require_arithmetic(body, op, node->binary.operator_span, type, type_of(body, value));
    return NODE(body, HIR_COMPOUND_ASSIGN, TY(VOID), node->span, .binary = {target, value, op});
}

HirId fail_in_defer(Body *body, Span span, const char *what) {
    return fail(body, DIAG_EXIT_FROM_DEFER, span, "'%s' cannot be used in a deferred statement", what);
}

static HirId check_first_return(Body *body, const AstNode *node) {
    const HirId value = check_untyped_value(body, node->unary.operand, NO_TYPE);
    if (diverges(body, value))
        return value;
    if (!body->closure->infers_result) // The value has a `return` inside it.
        return NODE(body, HIR_RETURN, TY(NEVER), node->span, .operand = coerce(body, value, body->function->result));
    infer_closure_result(body, type_of(body, value));
    body->closure->infers_result = false;
    return NODE(body, HIR_RETURN, TY(NEVER), node->span, .operand = value);
}

static HirId check_return(Body *body, const AstNode *node) {
    if (body->in_defer)
        return fail_in_defer(body, node->span, "return");
    if (body->task_scope)
        return fail_leaving_scope(body, node->span, "return");
    const TypeId result = body->function->result;
    const AstId written = node->unary.operand;
    if (PRESENT(written) && body->closure && body->closure->infers_result)
        return body->closure->is_typed_by_return ? check_first_return(body, node)
                                                 : fail_untyped_return(body, node->span);
    const bool takes_value = !SAME(result, TY(VOID)) && !SAME(result, TY(NEVER));
    HirId value = {0};
    if (PRESENT(written))
        value = takes_value ? check_value(body, written, result) : check_expression(body, written, exactly(TY(ERROR)));
    if (SAME(result, TY(NEVER))) {
        report(body, DIAG_BAD_RETURN, node->span, "a function that returns 'never' cannot return");
    } else if (takes_value && !PRESENT(value)) {
        report(body, DIAG_BAD_RETURN, node->span, "this function must return a '%s'", name_of(body, result));
    } else if (!takes_value && PRESENT(value)) {
        if (node_at(body, value)->kind != HIR_LOCAL || !SAME(type_of(body, value), TY(VOID)))
            report(body, DIAG_BAD_RETURN, node->span, "this function has no result type, so 'return' takes no value");
        value = (HirId){0};
    }
    return NODE(body, HIR_RETURN, TY(NEVER), node->span, .operand = value);
}

static HirId check_defer(Body *body, const AstNode *node) {
    if (body->in_defer)
        return fail_in_defer(body, node->span, "defer");
    body->in_defer = true;
    const uint32_t scope = open_scope(body);
    HirId statement = check_statement(body, node->unary.operand);
    if (node_at(body, statement)->kind != HIR_BLOCK)
        statement = add_block(body, statement);
    close_scope(body, scope);
    body->in_defer = false;
    return NODE(body, HIR_DEFER, TY(VOID), node->span, .operand = statement);
}

HirId check_unsafe(Body *body, const AstNode *node, bool is_statement, Expectation expected) {
    if (body->first_unsafe.start == 0)
        body->first_unsafe = (Span){node->span.start, node->span.start + (uint32_t)strlen("unsafe")};
    const bool was_unsafe = body->in_unsafe;
    body->in_unsafe = true;
    const HirId inside = is_statement ? check_statement(body, node->unary.operand)
                                      : check_expression(body, node->unary.operand, expected);
    body->in_unsafe = was_unsafe;
    return inside;
}

// An appender that is in a variable may still be asked for its error later.
static bool loses_appender(const Body *body, HirId value) {
    const Type *type = shape(body, type_of(body, value));
    const TypeId owner = type->kind == TYPE_REFERENCE ? type->inner : type_of(body, value);
    if (!type_is_struct(body->program, owner) || !type_adt_of(body->program, owner)->marks.is_appender)
        return false;
    const HirNode *node = node_at(body, value);
    while (!SAME(node->type, owner) || node->kind == HIR_DEREF) {
        if (node->kind == HIR_CALL && node->call.arguments.count != 0)
            node = node_at(body, node->call.arguments.items[0]);
        else if (node->kind == HIR_BORROW || node->kind == HIR_DEREF)
            node = node_at(body, node->kind == HIR_BORROW ? node->borrow.place : node->operand);
        else
            return false;
    }
    return node->kind == HIR_CALL;
}

static HirId check_expression_statement(Body *body, AstId id) {
    const AstNode *node = without_parentheses(body, id);
    const HirId value = check_expression(body, id, NO_EXPECTATION);
    if (is_error(body, value))
        return value;
    const bool is_call = node->kind == AST_CALL || node->kind == AST_AWAIT;
    if (!is_call && node->kind != AST_TRY && node->kind != AST_UNWRAP) {
        Diagnostic *diagnostic =
            report(body, DIAG_UNUSED_EXPRESSION, node->span, "this value is computed and not used");
        diag_help(diagnostic, "a statement must be a call; 'let _ = …;' discards any value");
    } else if (is_call && type_is_result(body->program, type_of(body, value))) {
        Diagnostic *diagnostic =
            report(body, DIAG_UNUSED_RESULT, node->span, "the 'Result' of this call is not read, so an error is lost");
        diag_help(diagnostic, "handle it with '?', '!' or 'match', or discard it with 'let _ = …;'");
    } else if (is_call && loses_appender(body, value)) {
        diag_help(
            report(body, DIAG_STEPS_NOT_ENDED, node->span, "these steps do not end, so a failure to allocate is lost"),
            "end them with '.done()?' or '.done()!'");
    }
    return value;
}

HirId check_statement(Body *body, AstId id) {
    const AstNode *node = syntax(body, id);
    switch (node->kind) {
    case AST_BLOCK:
        return check_block(body, id, NO_EXPECTATION);
    case AST_LOCAL:
        return check_local(body, node);
    case AST_DISCARD:
        keep_result(body, node->unary.operand);
        return add_discard(body, check_expression(body, node->unary.operand, NO_EXPECTATION), node->span);
    case AST_LET_PATTERN:
        return check_let_pattern(body, node);
    case AST_ASSIGN:
        return check_assignment(body, node);
    case AST_COMPOUND_ASSIGN:
        return check_compound_assignment(body, node);
    case AST_IF:
        return is_configured_block(body, node) ? check_configured_block(body, node)
                                               : check_if(body, node, true, NO_EXPECTATION);
    case AST_MATCH:
        return check_match(body, node, true, NO_EXPECTATION);
    case AST_UNSAFE:
        return check_unsafe(body, node, true, NO_EXPECTATION);
    case AST_WHILE:
        return check_while(body, node);
    case AST_LOOP:
        return check_loop(body, node);
    case AST_FOR:
        return check_for(body, node);
    case AST_BREAK:
    case AST_CONTINUE:
        return check_loop_exit(body, node);
    case AST_RETURN:
        return check_return(body, node);
    case AST_DEFER:
        return check_defer(body, node);
    default:
        return check_expression_statement(body, id);
    }
}
