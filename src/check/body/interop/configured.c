// Configured code in bodies (§28.4). `if (cfg("X"))` is an ordinary branch on an intrinsic, so both blocks are checked
// and every later pass treats them as it does any other. Within each block the scope assumes what the test showed.
#include "check/body/calls/calls.h"
#include "check/body/control/control.h"
#include "check/body/interop/interop.h"
#include "check/body/values/values.h"

static const char *spell_condition(const Body *body, BuildCondition condition) {
    return arena_format(body->arena, "\"%s%s\"", condition.is_negated ? "!" : "", text_of(body, condition.name));
}

void require_condition(Body *body, BuildCondition condition, Symbol name, Span span) {
    if (!PRESENT(condition.name))
        return;
    for (const Assumption *known = body->scope.assumed; known; known = known->outer)
        if (!PRESENT(known->condition.name) || condition_implies(body->program->interner, known->condition, condition))
            return;
    const char *text = spell_condition(body, condition);
    diag_help(report(body, DIAG_UNCONFIGURED_USE, span, "'%s' exists only in the builds where %s holds",
                     text_of(body, name), text),
              body->function ? "use it inside 'if (cfg(%s)) { … }'" : "mark this static '@cfg(%s)'", text);
}

void check_field_access(Body *body, const Adt *adt, uint32_t index, AstName name) {
    const Field *field = &adt->variants.items[0].fields.items[index];
    check_field_visible(body->checker, &body->scope, adt->declaration.file, field->visibility, name);
    require_condition(body, field->condition, name.symbol, name.span);
}

static HirId add_test(Body *body, BuildCondition condition, Span span) {
    const HirId name = NODE(body, HIR_TEXT, TY(STRING_VIEW), span, .text = condition.name);
    const HirId test = add_call(body, body->program->lang.isConfigured, (TypeListId){0}, list_of(body, name), span);
    return condition.is_negated ? add_not(body, test, span) : test;
}

static HirId add_choice(Body *body, HirId test, HirId then, HirId otherwise, Span span) {
    const bool is_wrong = is_error(body, then) || (PRESENT(otherwise) && is_error(body, otherwise));
    const bool never_ends = PRESENT(otherwise) && diverges(body, then) && diverges(body, otherwise);
    return NODE(body, HIR_IF,
                is_wrong     ? TY(ERROR)
                : never_ends ? TY(NEVER)
                             : TY(VOID),
                span, .branch = {.condition = test, .then = then, .otherwise = otherwise});
}

// After an error in the condition it has no name, and anything may be used in the block.
static HirId check_assuming(Body *body, AstId statement, BuildCondition condition) {
    const Assumption assumption = {condition, body->scope.assumed};
    body->scope.assumed = &assumption;
    const HirId checked = check_statement(body, statement);
    body->scope.assumed = assumption.outer;
    return checked;
}

bool is_configured_block(const Body *body, const AstNode *branch) {
    const AstNode *test = syntax(body, branch->branch.condition);
    if (test->kind != AST_CALL || test->call.arguments.count != 1 ||
        !names_builtin(body, syntax(body, test->call.callee), "cfg"))
        return false;
    const AstNode *name = syntax(body, test->call.arguments.items[0]);
    return name->kind == AST_STRING && !name->text.is_c_string &&
           !syntax(body, test->call.callee)->member.type_arguments;
}

HirId check_configured_block(Body *body, const AstNode *branch) {
    const AstNode *call = syntax(body, branch->branch.condition);
    const AstNode *name = syntax(body, call->call.arguments.items[0]);
    const BuildCondition condition = read_condition(body->checker, name->text.bytes, name->span);
    const HirId test = PRESENT(condition.name) ? add_test(body, condition, call->span) : poison(body, call->span);
    const HirId then = check_assuming(body, branch->branch.then, condition);
    const AstId otherwise = branch->branch.otherwise;
    return add_choice(body, test, then,
                      PRESENT(otherwise) ? check_assuming(body, otherwise, condition_negated(condition)) : (HirId){0},
                      branch->span);
}

HirId fail_misplaced_cfg(Body *body, Span span) {
    diag_help(report(body, DIAG_UNKNOWN_NAME, span, "there is no function 'cfg'"),
              "'cfg(\"NAME\")', with a string literal, can only be the whole condition of an 'if' statement");
    return poison(body, span);
}

static HirId call_stand_in(Body *body, Span span) {
    const Function *function = body->function;
    HirList arguments;
    LIST_ALLOC(body->arena, &arguments, function->parameters.count);
    for (uint32_t i = 0; i < arguments.count; i++) {
        const TypeId type = function->parameters.items[i].type;
        const HirId parameter = add_local_use(body, (HirLocalId){i + 1}, span);
        arguments.items[i] =
            type_is_imported(body->program, type) ? copy_for_c(body, parameter, type) : as_value(body, parameter);
    }
    TypeId *own = ARENA_ARRAY(body->arena, TypeId, function->generics.count);
    for (uint32_t i = 0; i < function->generics.count; i++)
        own[i] = type_generic(body->program, function->generics.items[i]);
    const HirId call = add_call(body, function->stand_in,
                                type_list_intern(body->program, own, function->generics.count), arguments, span);
    const bool has_value = !SAME(function->result, TY(VOID)) && !SAME(function->result, TY(NEVER));
    return add_block(body, has_value ? NODE(body, HIR_RETURN, TY(NEVER), span, .operand = call) : call);
}

void join_stand_in(Body *body) {
    const Function *stand_in = program_function(body->program, body->function->stand_in);
    const Span span = stand_in->declaration.span, whole = span_of(body, body->hir->root);
    const HirId test = add_test(body, condition_negated(stand_in->condition), span);
    const HirId otherwise = call_stand_in(body, span);
    body->hir->root = add_block(body, add_choice(body, test, body->hir->root, otherwise, whole));
}
