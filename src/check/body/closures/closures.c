// Checks closure literals and adapters (§36.2). A literal's body is checked as a separate function, at the point where
// it is written. In the enclosing body, the literal becomes code that fills a hidden local, the *environment*, and
// borrows it.
#include "check/body/closures/closures.h"
#include "check/body/constants/constants.h"
#include "check/body/places/places.h"
#include "check/body/tasks/tasks.h"
#include "check/body/values/values.h"

ClosureHint closure_hint(const Body *body, TypeId expected) {
    const Type *signature = type_signature(body->program, expected);
    if (!signature)
        return (ClosureHint){.type = SAME(expected, TY(ERROR)) ? expected : NO_TYPE,
                             .result = SAME(expected, TY(ERROR)) ? expected : NO_TYPE};
    return (ClosureHint){expected, type_list(body->program, signature->arguments), signature->inner};
}

// Environments.

static HirId make_closure(Body *body, TypeId type, Callee callee, HirList captures, Span span) {
    TypeId *fields = ARENA_ARRAY(body->arena, TypeId, captures.count + 1);
    fields[0] = shape(body, type)->inner;
    for (uint32_t i = 0; i < captures.count; i++)
        fields[i + 1] = type_of(body, captures.items[i]);
    const TypeId environment = type_environment(body->program, fields, captures.count + 1);
    const HirLocalId local = hidden_local(body, environment, HIR_LOCAL_VAR, span);
    VEC_PUSH(body->arena, &body->environments, local);

    const HirId place = add_local_use(body, local, span);
    const HirId contents = NODE(body, HIR_CLOSURE, environment, span, .call = {callee, captures});
    const HirId filling = NODE(body, HIR_ASSIGN, TY(VOID), span, .binary = {.left = place, .right = contents});
    const HirId code = NODE(body, HIR_FIELD, fields[0], span, .field = {place, 0});
    const HirId closure = lend(body, code, shape(body, type)->is_mutable, PHASE_AT_ONCE, span);
    return NODE(body, HIR_BLOCK, type, span, .block = {list_of(body, filling), closure});
}

HirId make_adapter(Body *body, HirId function, TypeId closure_type) {
    const HirNode node = *node_at(body, function);
    if (!body->function)
        return fail(body, not_constant_code(body), node.span, "a closure is not a constant");
    if (node.kind == HIR_FUNCTION_ADDRESS)
        return make_closure(body, closure_type, node.call.callee, (HirList){0}, node.span);
    return make_closure(body, closure_type, (Callee){0}, list_of(body, function), node.span);
}

void declare_environments(Body *body, HirList *statements, uint32_t opened) {
    const uint32_t count = body->environments.count - opened;
    if (count == 0)
        return;
    const HirList own = *statements;
    LIST_ALLOC(body->arena, statements, count + own.count);
    for (uint32_t i = 0; i < count; i++) {
        const HirLocalId local = body->environments.items[opened + i];
        statements->items[i] = NODE(body, HIR_LET, TY(VOID), hir_local(body->hir, local)->span, .let.local = local);
    }
    for (uint32_t i = 0; i < own.count; i++)
        statements->items[count + i] = own.items[i];
    body->environments.count = opened;
}

// The signature.

static TypeId parameter_type(Body *body, const AstParameter *written, uint32_t position, ClosureHint hint) {
    if (PRESENT(written->type))
        return resolve_type(body->checker, &body->scope, written->type, POSITION_PARAMETER);
    if (SAME(hint.type, TY(ERROR)))
        return TY(ERROR);
    if (position < hint.parameters.count && PRESENT(hint.parameters.items[position]))
        return hint.parameters.items[position];
    const char *name = text_of(body, written->name.symbol);
    diag_help(report(body, DIAG_UNTYPED_CLOSURE, written->name.span, "nothing says what type '%s' has", name),
              "write it, as in '(%s: i32) => …'", name);
    return TY(ERROR);
}

static void declare_parameter(Body *inner, Parameter parameter) {
    const HirLocalId earlier = find_local(inner, parameter.name);
    if (PRESENT(earlier) && !hir_local(inner->hir, earlier)->is_capture)
        report(inner, DIAG_DUPLICATE_PARAMETER, parameter.span, "the closure has two parameters called '%s'",
               text_of(inner, parameter.name));
    declare_local(inner, (AstName){parameter.name, parameter.span}, parameter.type, HIR_LOCAL_PARAMETER);
}

Function *start_closure_code(Body *inner, Closure *closure, uint32_t number, Span span) {
    Body *body = closure->outer;
    Program *program = body->program;
    const FunctionId id = {program->first_closure.index + number};
    Function *function = program->functions.items[id.index];
    *function = (Function){
        .declaration = body->function->declaration,
        .kind = FUNCTION_DEFINED,
        .generics = body->function->generics,
        .result = TY(VOID),
        .closure.enclosing = body->closure ? body->function->closure.enclosing : body->hir->function,
    };
    function->declaration.name = intern_text(program->interner, "closure");
    function->declaration.span = span;
    closure->declared = body->closure ? body->closure->declared : body->hir;
    body_init(inner, body->checker, &body->scope, id, body->arena);
    inner->function = function;
    inner->closure = closure;
    return function;
}

static void declare_signature(Body *body, Function *function, const AstNode *literal, ClosureHint hint) {
    function->is_async = literal->closure.is_async;
    function->result = PRESENT(hint.result) ? hint.result : TY(VOID);
    LIST_ALLOC(body->program->arena, &function->parameters, literal->closure.parameters.count);
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const AstParameter *written = &literal->closure.parameters.items[i];
        function->parameters.items[i] = (Parameter){
            .name = written->name.symbol, .span = written->name.span, .type = parameter_type(body, written, i, hint)};
    }
}

// The result may borrow from any parameter and from no capture.
void finish_closure_code(Body *inner, const Parameter *captures, uint32_t count) {
    Program *program = inner->program;
    Function *function = program->functions.items[inner->hir->function.index];
    const Parameter *own = function->parameters.items;
    const uint32_t own_count = function->parameters.count;
    function->closure.capture_count = count;
    LIST_ALLOC(program->arena, &function->parameters, own_count + count);
    for (uint32_t i = 0; i < own_count + count; i++) {
        function->parameters.items[i] = i < own_count ? own[i] : captures[i - own_count];
        if (i < own_count && type_may_hold_loans(program, function->result))
            VEC_PUSH(program->arena, &function->flows, (Flow){.from = i, .to = FLOW_TO_RESULT});
    }
    VEC_PUSH(inner->arena, &inner->closure->declared->closures, inner->hir);
}

// The body.

HirId fail_untyped_return(Body *body, Span span) {
    diag_help(report(body, DIAG_UNTYPED_CLOSURE, span, "nothing says what type this closure returns"),
              "give its variable a type, as in 'let f: borrow fn() -> i32 = …', or make its body one expression");
    return poison(body, span);
}

void infer_closure_result(Body *inner, TypeId result) {
    inner->program->functions.items[inner->hir->function.index]->result = result;
}

// A `return;` inside an expression was checked before that expression turned out to have a value.
static void check_early_returns(Body *inner) {
    for (HirId id = {1}; id.index < inner->hir->nodes.count; id.index++)
        if (node_at(inner, id)->kind == HIR_RETURN && !PRESENT(node_at(inner, id)->operand))
            fail(inner, DIAG_BAD_RETURN, span_of(inner, id), "this closure must return a '%s'",
                 name_of(inner, inner->function->result));
}

// False after an error.
static bool check_closure_body(Body *inner, const AstNode *literal, uint32_t errors_before) {
    Body *outer = inner->closure->outer;
    inner->scope.body = inner;
    inner->in_unsafe = outer->in_unsafe;
    FOR_EACH (const Parameter, parameter, inner->function->parameters)
        declare_parameter(inner, *parameter);
    if (SAME(inner->function->result, TY(ERROR)))
        inner->is_poisoned = true;
    const bool infers_result = inner->closure->infers_result;
    check_code(inner, literal->closure.body);
    finish_early_propagations(inner);
    if (infers_result && !SAME(inner->function->result, TY(VOID)))
        check_early_returns(inner);
    if (outer->first_unsafe.start == 0)
        outer->first_unsafe = inner->first_unsafe;
    return !inner->is_poisoned && inner->checker->diagnostics->error_count == errors_before;
}

Callee closure_callee(const Body *body) {
    const GenericList generics = body->function->generics;
    TypeId *types = ARENA_ARRAY(body->arena, TypeId, generics.count);
    for (uint32_t i = 0; i < generics.count; i++)
        types[i] = type_generic(body->program, generics.items[i]);
    return (Callee){body->hir->function, type_list_intern(body->program, types, generics.count)};
}

// The literal takes the effect list that is wanted of it, and its body is held to that once effects are inferred.
static HirId make_value(Body *body, Callee callee, HirList loans, ClosureHint hint, Span span) {
    Program *program = body->program;
    const Type *wanted = type_signature(program, hint.type);
    const TypeId code = type_of_instance(body, callee, loans.count == 0 ? FORM_PLAIN : FORM_CLOSURE,
                                         wanted ? wanted->effects : EFFECTS_UNKNOWN);
    if (!wanted &&
        (!check_made_type(body->checker, &body->scope, code, span) || !check_result_source(body->checker, code, span)))
        return poison(body, span);
    if (loans.count == 0)
        return NODE(body, HIR_FUNCTION_ADDRESS, code, span, .call.callee = callee);
    bool is_mutable = shape(body, hint.type)->is_mutable;
    FOR_EACH (const HirId, loan, loans)
        is_mutable |= node_at(body, *loan)->borrow.is_mutable;
    return make_closure(body, type_reference(program, code, is_mutable), callee, loans, span);
}

bool check_closure_code(Body *inner, Closure *closure, const AstNode *literal, ClosureHint hint) {
    Body *body = closure->outer;
    const uint32_t count = literal->closure.parameters.count;
    if (type_signature(body->program, hint.type) && count != hint.parameters.count) {
        report(body, DIAG_TYPE_MISMATCH, literal->span, "expected '%s', found a closure with %u parameter%s",
               name_of(body, hint.type), count, count == 1 ? "" : "s");
        return false;
    }
    const uint32_t errors_before = body->checker->diagnostics->error_count;
    declare_signature(body, start_closure_code(inner, closure, literal->closure.number, literal->span), literal, hint);
    closure->infers_result = !PRESENT(hint.result);
    closure->is_typed_by_return = closure->runs_once || type_signature(body->program, hint.type);
    return check_closure_body(inner, literal, errors_before);
}

HirId check_closure(Body *body, const AstNode *literal, ClosureHint hint) {
    if (literal->closure.is_async && !SAME(hint.type, TY(ERROR)))
        return fail_misplaced_literal(body, literal);
    if (literal->closure.is_move && !SAME(hint.type, TY(ERROR)))
        return fail_misplaced_move(body, literal);
    Closure closure = {.outer = body};
    Body inner;
    if (!check_closure_code(&inner, &closure, literal, hint))
        return poison(body, literal->span);
    const HirList loans = lend_captures(&inner, literal->span);
    Parameter *captures = ARENA_ARRAY(body->arena, Parameter, loans.count);
    for (uint32_t i = 0; i < loans.count; i++) {
        const HirLocal *local = hir_local(inner.hir, inner.hir->captures.items[i]);
        captures[i] = (Parameter){.name = local->name, .span = local->span, .type = type_of(body, loans.items[i])};
    }
    finish_closure_code(&inner, captures, loans.count);
    return make_value(body, closure_callee(&inner), loans, hint, literal->span);
}
