// Checks `assert` and `debugAssert` (§8). A `debugAssert` may be compiled out, so its arguments may not change any
// value that existed before it. This file checks the argument expressions themselves, and
// instances/effects/assertions.c checks the calls and drops in them.
#include "check/body/calls/calls.h"
#include "check/body/closures/closures.h"
#include "check/body/constants/constants.h"
#include "check/body/control/control.h"
#include "check/body/values/values.h"

static HirId check_message(Body *body, AstId written) {
    const HirId message = check_expression(body, written, exactly(TY(STRING_VIEW)));
    return pass_argument(body, message, syntax(body, written), TY(STRING_VIEW), NULL);
}

// `if (!condition) { panic(message); }`, so that the message is evaluated only on failure.
HirId check_assert(Body *body, const AstNode *node) {
    const AstList arguments = node->call.arguments;
    const Span span = node->span;
    if (arguments.count != 1 && arguments.count != 2)
        return fail_argument_count(body, text_of(body, syntax(body, node->call.callee)->member.name.symbol),
                                   arguments.count == 0 ? 1 : 2, arguments, span);
    const HirId condition = check_value(body, arguments.items[0], TY(BOOL));
    const HirId message = arguments.count == 2 ? check_message(body, arguments.items[1])
                                               : NODE(body, HIR_TEXT, TY(STRING_VIEW), span,
                                                      .text = intern_text(body->program->interner, "assertion failed"));
    if (is_valueless(body, condition))
        return condition;
    const HirId panic = add_call(body, body->program->lang.panic, (TypeListId){0}, list_of(body, message), span);
    const HirId has_failed = add_not(body, condition, span);
    const HirId failure = add_block(body, panic);
    return NODE(body, HIR_IF, TY(VOID), span, .branch = {.condition = has_failed, .then = failure});
}

// The nodes and the locals that the arguments made start at these.
typedef struct {
    Body *body;
    HirId first_node;
    HirLocalId first_local;
} Arguments;

// A local of the arguments may refer to something older, but then the loan that it was made from is judged.
static bool was_there_before(const Arguments *arguments, HirId place) {
    const Body *body = arguments->body;
    const HirNode *root = PRESENT(place) ? node_at(body, root_of_place(body, place)) : NULL;
    if (!root || root->kind != HIR_LOCAL)
        return root && root->kind == HIR_STATIC_ADDRESS;
    return root->local.index < arguments->first_local.index || hir_local(body->hir, root->local)->is_capture;
}

static bool is_inside_a_loop(const Arguments *arguments, Span exit) {
    const HirBody *hir = arguments->body->hir;
    for (const HirNode *node = hir_node(hir, arguments->first_node); node != hir->nodes.items + hir->nodes.count;
         node++)
        if (hir_kind_is_loop(node->kind) && node->span.start <= exit.start && exit.end <= node->span.end)
            return true;
    return false;
}

// Null if the node itself is harmless.
static const char *fault_of(const Arguments *arguments, const HirNode *node) {
    if (node->kind == HIR_RETURN ||
        ((node->kind == HIR_BREAK || node->kind == HIR_CONTINUE) && !is_inside_a_loop(arguments, node->span)))
        return "leave it early";
    return was_there_before(arguments, changed_place(arguments->body->hir, node)) ? "change a variable outside it"
                                                                                  : NULL;
}

HirId check_debug_assert(Body *body, const AstNode *node) {
    if (!body->function)
        return fail(body, not_constant_code(body), node->span, "this is not a constant expression");
    const Arguments arguments = {body, {body->hir->nodes.count}, {body->hir->locals.count}};
    const HirId assertion = check_assert(body, node);
    if (is_error(body, assertion))
        return assertion;
    for (HirId id = arguments.first_node; id.index < body->hir->nodes.count; id.index++) {
        const char *fault = fault_of(&arguments, node_at(body, id));
        if (fault)
            return fail(body, DIAG_IMPURE_DEBUG_ASSERT, span_of(body, id),
                        "'debugAssert' may be left out, so its arguments cannot %s", fault);
    }
    const AstList written = node->call.arguments;
    VEC_PUSH(body->program->arena, &body->program->functions.items[body->hir->function.index]->debug_assertions,
             (Span){syntax(body, written.items[0])->span.start, node->span.end});
    const HirId is_on = add_call(body, body->program->lang.debugAssertions, (TypeListId){0}, (HirList){0}, node->span);
    const HirId checked = add_block(body, assertion);
    return NODE(body, HIR_IF, TY(VOID), node->span, .branch = {.condition = is_on, .then = checked});
}
