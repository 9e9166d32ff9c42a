// Checking one function's body, and what all of its parts use: making nodes, reporting, and the scopes of locals.
#include "check/body/body.h"
#include "check/body/closures/closures.h"
#include "check/body/constants/constants.h"
#include "check/body/control/control.h"
#include "check/body/interop/interop.h"
#include "check/body/places/places.h"

void body_init(Body *body, Checker *checker, const Scope *scope, FunctionId function, Arena *arena) {
    *body = (Body){
        .checker = checker,
        .program = checker->program,
        .ast = checker->ast,
        .arena = arena,
        .hir = ARENA_NEW(arena, HirBody),
        .scope = *scope,
    };
    hir_init(body->hir, arena, function);
}

HirId add_node(Body *body, const HirNode *node) {
    if ((node->kind == HIR_BORROW || node->kind == HIR_SLICE) && !require_lendable(body, node))
        return poison(body, node->span);
    body->is_poisoned |= shape(body, node->type)->has_error;
    return hir_add(body->hir, body->program, node);
}

HirId add_leaf(Body *body, HirKind kind, TypeId type, Span span) {
    return add_node(body, &(HirNode){.kind = kind, .type = type, .span = span});
}

// Integers and locals are half of all nodes. They have no effects, and are made where they stay.
static HirNode *begin_value(Body *body, HirKind kind, TypeId type, Span span) {
    body->is_poisoned |= shape(body, type)->has_error;
    HirNode *node = VEC_ADD(body->hir->arena, &body->hir->nodes);
    *node = (HirNode){.kind = kind, .type = type, .span = span};
    return node;
}

HirId add_integer(Body *body, TypeId type, uint64_t value, Span span) {
    begin_value(body, HIR_INT, type, span)->integer = value;
    return (HirId){body->hir->nodes.count - 1};
}

HirId add_local_use(Body *body, HirLocalId local, Span span) {
    begin_value(body, HIR_LOCAL, hir_local(body->hir, local)->type, span)->local = local;
    return (HirId){body->hir->nodes.count - 1};
}

HirList list_of(Body *body, HirId only) {
    return (HirList){arena_copy(body->arena, &only, 1, sizeof only), 1};
}

HirId poison(Body *body, Span span) {
    return add_leaf(body, HIR_ERROR, TY(ERROR), span);
}

Diagnostic *report(Body *body, DiagCode code, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = diag_vreport(body->checker->diagnostics, code, span, format, arguments);
    va_end(arguments);
    return diagnostic;
}

HirId fail(Body *body, DiagCode code, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag_vreport(body->checker->diagnostics, code, span, format, arguments);
    va_end(arguments);
    return poison(body, span);
}

HirId fail_unbuilt(Body *body, Span span, const char *what) {
    report_unbuilt(body->checker, span, what);
    return poison(body, span);
}

static HirLocalId local_named(const Body *body, Symbol name) {
    const Checker *checker = body->checker;
    const bool may_have = body->scope.body && name.index < checker->local_by_name.count;
    return may_have ? checker->local_by_name.items[name.index] : (HirLocalId){0};
}

bool is_base_a_local(const Body *body, const AstNode *member) {
    return PRESENT(local_named(body, ast_node(body->ast, member->member.base)->member.name.symbol));
}

HirLocalId find_local(const Body *body, Symbol name) {
    const HirLocalId local = local_named(body, name);
    return body->closure && PRESENT(local) ? reach_local(body, local, name) : local;
}

HirLocalId find_this(const Body *body) {
    if (body->closure)
        return find_local(body, intern_text(body->program->interner, "this"));
    return (HirLocalId){body->function && body->function->receiver != AST_NO_RECEIVER};
}

HirLocalId hidden_local(Body *body, TypeId type, HirLocalKind kind, Span span) {
    body->is_poisoned |= shape(body, type)->has_error;
    return hir_add_local(body->hir, (HirLocal){.span = span, .type = type, .kind = kind});
}

static void set_local(Checker *checker, Symbol name, HirLocalId local) {
    while (checker->local_by_name.count <= name.index)
        VEC_PUSH(checker->program->arena, &checker->local_by_name, (HirLocalId){0});
    checker->local_by_name.items[name.index] = local;
}

HirLocalId declare_local(Body *body, AstName name, TypeId type, HirLocalKind kind) {
    const HirLocalId local = hidden_local(body, type, kind, name.span);
    const HirLocalId earlier = find_local(body, name.symbol);
    body->hir->locals.items[local.index].name = name.symbol;
    if (!PRESENT(earlier)) {
        set_local(body->checker, name.symbol, local);
        VEC_PUSH(body->arena, &body->visible, local);
        return local;
    }
    // Which of the two a later use means is unknown, so no use is checked.
    HirLocal *hidden = &body->hir->locals.items[earlier.index];
    hidden->type = TY(ERROR);
    body->is_poisoned = true;
    if (kind != HIR_LOCAL_PARAMETER || hidden->is_capture) { // A repeated parameter is the signature's error.
        Diagnostic *diagnostic =
            report(body, DIAG_SHADOWED_LOCAL, name.span, "'%s' is already declared here", text_of(body, name.symbol));
        diag_note(diagnostic, hidden->span, "the earlier declaration is still in scope");
        diag_help(diagnostic, "a local cannot hide another one: choose a different name");
    }
    return local;
}

uint32_t open_scope(const Body *body) {
    return body->visible.count;
}

void close_scope(Body *body, uint32_t opened) {
    while (body->visible.count > opened)
        set_local(body->checker, hir_local(body->hir, VEC_POP(&body->visible))->name, (HirLocalId){0});
}

// `=> e;` is `{ return e; }`, or `{ e; }` where there is no value to return.
static HirId check_expression_body(Body *body, AstId id) {
    const TypeId result = body->function->result;
    if (body->closure && body->closure->infers_result) {
        const HirId value = as_value(body, check_expression(body, id, NO_EXPECTATION));
        if (is_valueless(body, value) || SAME(type_of(body, value), TY(VOID)))
            return add_block(body, value);
        if (body->closure->infers_result) // Otherwise a `return` inside it came first.
            infer_closure_result(body, type_of(body, value));
        const HirId returned = coerce(body, value, body->function->result);
        return add_block(body, NODE(body, HIR_RETURN, TY(NEVER), span_of(body, value), .operand = returned));
    }
    if (SAME(result, TY(NEVER)))
        return add_block(body, check_expression(body, id, NO_EXPECTATION));
    const HirId value = check_value(body, id, result);
    if (SAME(result, TY(VOID)))
        return add_block(body, value);
    return add_block(body, NODE(body, HIR_RETURN, TY(NEVER), span_of(body, value), .operand = value));
}

static void check_end_is_unreachable(Body *body, HirId root) {
    const Function *function = body->function;
    if (SAME(function->result, TY(VOID)) || SAME(function->result, TY(ERROR)) || is_valueless(body, root))
        return;
    const char *name = text_of(body, function->declaration.name);
    Diagnostic *diagnostic =
        SAME(function->result, TY(NEVER))
            ? report(body, DIAG_REACHABLE_END, function->declaration.span, "'%s' returns 'never', but can end", name)
            : report(body, DIAG_REACHABLE_END, function->declaration.span, "'%s' can end without returning its '%s'",
                     name, name_of(body, function->result));
    const Span whole = span_of(body, root);
    diag_note(diagnostic, (Span){whole.end - 1, whole.end}, "this point can be reached");
    const HirList statements = node_at(body, root)->block.statements;
    if (statements.count != 0 && node_at(body, VEC_LAST(&statements))->kind == HIR_WHILE)
        diag_help(diagnostic, "a 'while' may always end: write 'loop' for one that does not");
}

void check_code(Body *body, AstId code) {
    const HirId root = body->hir->root = syntax(body, code)->kind == AST_BLOCK ? check_block(body, code, NO_EXPECTATION)
                                                                               : check_expression_body(body, code);
    HirList statements = node_at(body, root)->block.statements;
    declare_environments(body, &statements, 0);
    body->hir->nodes.items[root.index].block.statements = statements;
    close_scope(body, 0);
    check_end_is_unreachable(body, root);
    warn_of_changed_copies(body);
    if (body->checker->options.index)
        index_body(body);
}

// §27.4. An `unsafe fn` has been held to the rule with its signature.
static void check_safety_comment(Body *body, FunctionId id) {
    const Function *function = body->function;
    if (body->first_unsafe.start == 0 || function->is_unsafe || has_safety_comment(body->checker, id))
        return;
    Diagnostic *diagnostic =
        report(body, DIAG_MISSING_SAFETY, function->declaration.span,
               "'%s' contains 'unsafe' but has no 'Safety:' comment", program_function_name(body->program, id));
    diag_note(diagnostic, body->first_unsafe, "the unsafe code begins here");
    diag_help(diagnostic,
              "say why it is sound above the function, in a line that starts with '/// Safety:' (three slashes)");
}

static const HirBody *check_function(Checker *checker, FunctionId id, Arena *arena) {
    const Function *function = program_function(checker->program, id);
    INVARIANT(function->kind == FUNCTION_DEFINED);
    if (function->has_error && !checker->options.index)
        return NULL;
    const uint32_t errors_before = checker->diagnostics->error_count;
    const Scope scope = scope_of_function(checker, id);
    Body body;
    body_init(&body, checker, &scope, id, arena);
    body.scope.body = &body;
    body.function = function;
    body.is_poisoned = function->has_error;
    body.in_unsafe = function->is_unsafe;
    body.is_initialiser = function->call_time != CALLED_AT_RUN_TIME;
    body.is_static_data = function->call_time == CALLED_AT_COMPILE_TIME;

    FOR_EACH (const Parameter, parameter, function->parameters)
        declare_local(&body, (AstName){parameter->name, parameter->span}, parameter->type, HIR_LOCAL_PARAMETER);
    check_code(&body, ast_item(checker->ast, function->declaration.syntax)->function.body);
    check_safety_comment(&body, id);
    if (PRESENT(function->stand_in) && !body.is_poisoned)
        join_stand_in(&body);
    if (function->call_time != CALLED_AT_RUN_TIME && !body.is_poisoned &&
        checker->diagnostics->error_count == errors_before)
        check_constant_function(&body);
    return body.is_poisoned || checker->diagnostics->error_count != errors_before ? NULL : body.hir;
}

const HirBody *check_body(Checker *checker, FunctionId id, Arena *arena) {
    if (program_function(checker->program, id)->call_time == CALLED_AT_RUN_TIME)
        return check_function(checker, id, arena);
    Arena *lasting = checker->program->arena;
    if (!map_get(&checker->constant_body_positions, id.index)) {
        const HirBody *hir = check_function(checker, id, lasting);
        VEC_PUSH(lasting, &checker->constant_bodies, hir);
        map_put(lasting, &checker->constant_body_positions, id.index, checker->constant_bodies.count);
    }
    return checker->constant_bodies.items[map_get(&checker->constant_body_positions, id.index) - 1];
}
