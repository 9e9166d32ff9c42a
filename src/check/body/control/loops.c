// `while`, `loop`, `for`, `break` and `continue` (§9, §16.4). A `break` in a loop's header belongs to the loop outside.
#include "check/body/calls/calls.h"
#include "check/body/control/control.h"
#include "check/body/library/library.h"
#include "check/body/places/places.h"
#include "check/body/tasks/tasks.h"
#include "check/body/values/values.h"

static HirId check_loop_body(Body *body, AstId block, Loop *loop) {
    Loop *outer = body->loop;
    body->loop = loop;
    const HirId checked = check_block(body, block, NO_EXPECTATION);
    body->loop = outer;
    return checked;
}

HirId check_while(Body *body, const AstNode *node) {
    const uint32_t scope = open_scope(body);
    const HirId condition = check_condition(body, node->binary.left);
    const HirId block = check_loop_body(body, node->binary.right, &(Loop){0});
    close_scope(body, scope);
    return NODE(body, HIR_WHILE, TY(VOID), node->span, .binary = {.left = condition, .right = block});
}

HirId check_loop(Body *body, const AstNode *node) {
    Loop loop = {0};
    const HirId block = check_loop_body(body, node->unary.operand, &loop);
    return NODE(body, HIR_LOOP, loop.has_break ? TY(VOID) : TY(NEVER), node->span, .operand = block);
}

HirId check_loop_exit(Body *body, const AstNode *node) {
    const bool is_break = node->kind == AST_BREAK;
    const char *word = is_break ? "break" : "continue";
    if (body->in_defer)
        return fail_in_defer(body, node->span, word);
    if (!body->loop && body->task_scope)
        return fail_leaving_scope(body, node->span, word);
    if (!body->loop)
        return fail(body, DIAG_OUTSIDE_LOOP, node->span, "'%s' is outside any loop", word);
    body->loop->has_break |= is_break;
    return add_leaf(body, is_break ? HIR_BREAK : HIR_CONTINUE, TY(NEVER), node->span);
}

// A range of bare literals counts in `usize` if the loop indexes with its variable, which is decided on the syntax.

typedef struct {
    Body *body;
    Symbol variable;
    bool is_found;
} IndexSearch;

static bool is_variable(const IndexSearch *search, const AstNode *node) {
    return node->kind == AST_NAME && SAME(node->member.name.symbol, search->variable);
}

static bool is_arithmetic_on_variable(const IndexSearch *search, AstId id) {
    if (!PRESENT(id))
        return false;
    const AstNode *node = without_parentheses(search->body, id);
    if (node->kind == AST_BINARY && operator_is_arithmetic(node->binary.op))
        return is_arithmetic_on_variable(search, node->binary.left) ||
               is_arithmetic_on_variable(search, node->binary.right);
    return is_variable(search, node);
}

// The type that `base.f(…)` looks in, if `base` is a type's name or a local that exists before the loop.
static TypeName known_owner(const Body *body, const AstNode *base) {
    HirLocalId local = {0};
    if (base->kind == AST_THIS)
        local = find_this(body);
    else if (base->kind == AST_NAME)
        local = find_local(body, base->member.name.symbol);
    if (PRESENT(local)) {
        const TypeId type = hir_local(body->hir, local)->type;
        return (TypeName){.type = type_is_thin_reference(body->program, type) ? shape(body, type)->inner : type};
    }
    const Item item =
        base->kind == AST_NAME ? peek_item(body->checker, &body->scope, base->member.name.symbol) : (Item){0};
    if (item.kind == ITEM_ADT)
        return (TypeName){program_adt(body->program, item.adt)->type, true};
    return (TypeName){.type = item.kind == ITEM_TYPE ? item.type : NO_TYPE};
}

static const Function *known_callee(Body *body, const AstNode *call) {
    const AstNode *callee = syntax(body, call->call.callee);
    if (callee->kind == AST_NAME) {
        const Item item = peek_item(body->checker, &body->scope, callee->member.name.symbol);
        return item.kind == ITEM_FUNCTION ? program_function(body->program, item.function) : NULL;
    }
    if (callee->kind != AST_MEMBER)
        return NULL;
    const TypeName owner = known_owner(body, syntax(body, callee->member.base));
    FoundFunction found;
    const bool is_found = PRESENT(owner.type) && !shape(body, owner.type)->has_error &&
                          find_function(body, owner, callee->member.name, call->call.arguments.count, &found);
    return is_found ? found.inference.callee : NULL;
}

static bool passes_variable_as_usize(const IndexSearch *search, const AstNode *call) {
    for (uint32_t i = 0; i < call->call.arguments.count; i++) {
        if (!is_variable(search, without_parentheses(search->body, call->call.arguments.items[i])))
            continue;
        const Function *callee = known_callee(search->body, call);
        const uint32_t position = i + (callee && callee->receiver != AST_NO_RECEIVER);
        if (callee && position < callee->parameters.count && SAME(callee->parameters.items[position].type, TY(USIZE)))
            return true;
    }
    return false;
}

static void search_for_index(void *context, AstId id) {
    IndexSearch *search = context;
    if (search->is_found)
        return;
    const AstNode *node = syntax(search->body, id);
    if (node->kind == AST_INDEX)
        search->is_found = is_arithmetic_on_variable(search, node->binary.right);
    else if (node->kind == AST_SLICE)
        search->is_found =
            is_arithmetic_on_variable(search, node->slice.low) || is_arithmetic_on_variable(search, node->slice.high);
    else if (node->kind == AST_CALL)
        search->is_found = passes_variable_as_usize(search, node);
    ast_visit_children(search->body->ast, node, search_for_index, search);
}

// Each of the three headers fills in its part of the loop and gives the variable's type.

static TypeId check_range_header(Body *body, const AstNode *node, HirNode *loop) {
    IndexSearch search = {.body = body, .variable = node->loop.name.symbol};
    if (dependence_of(body, node->loop.sequence) == FLEXIBLE && dependence_of(body, node->loop.high) == FLEXIBLE)
        search_for_index(&search, node->loop.body);
    HirId bounds[2];
    check_operand_pair(body, node->loop.sequence, node->loop.high, search.is_found ? TY(USIZE) : NO_TYPE, bounds);
    const TypeId type = type_of(body, bounds[0]);
    if (!is_error(body, bounds[0]) && !type_is_integer(body->program, type))
        bounds[0] = fail(body, DIAG_TYPE_MISMATCH, span_of(body, bounds[0]), "a range counts in integers, not in '%s'",
                         name_of(body, type));
    loop->kind = HIR_FOR_RANGE;
    loop->loop.first = bounds[0];
    loop->loop.second = coerce(body, bounds[1], type_of(body, bounds[0]));
    return is_error(body, loop->loop.second) ? TY(ERROR) : type;
}

static TypeId use_elements(Body *body, HirId elements, HirNode *loop) {
    const TypeId element = shape(body, type_of(body, elements))->inner;
    loop->kind = HIR_FOR_ELEMENTS;
    loop->loop.first = elements;
    return type_is_copy(body->program, element) ? element : type_reference(body->program, element, false);
}

static bool is_iterator(Body *body, TypeId type, AstName next) {
    FoundFunction found;
    if (!find_function(body, (TypeName){.type = type}, next, 0, &found))
        return false;
    const Function *method = found.inference.callee;
    return !method || method->has_error ||
           (method->receiver == AST_RECEIVER_BORROW_MUT && method->parameters.count == 1 &&
            method->generics.count == method->inherited_generic_count &&
            type_is_optional(body->program, method->result));
}

static TypeId use_iterator(Body *body, HirId iterator, AstName next, HirNode *loop) {
    loop->kind = HIR_FOR_ITERATOR;
    const HirId contents = read_through(body, iterator);
    if (type_is_dyn(body->program, type_of(body, contents)) && node_at(body, contents)->kind == HIR_CONTENTS &&
        is_rooted_place(body, contents))
        iterator = lend(body, contents, true, PHASE_AT_ONCE, next.span);
    loop->loop.first = as_value(body, iterator);
    loop->loop.iterator = hidden_local(body, type_of(body, iterator), HIR_LOCAL_VAR, next.span);
    const HirId receiver = add_local_use(body, loop->loop.iterator, next.span);
    loop->loop.second = call_method(body, receiver, next, (AstTypeList){0}, (AstList){0}, next.span);
    return is_error(body, loop->loop.second) ? TY(ERROR)
                                             : type_argument(body->program, type_of(body, loop->loop.second), 0);
}

static TypeId check_sequence_header(Body *body, const AstNode *node, HirNode *loop) {
    const HirId sequence = require_value(body, check_expression(body, node->loop.sequence, NO_EXPECTATION));
    if (is_error(body, sequence))
        return TY(ERROR);
    const TypeId type = type_of(body, sequence);
    const TypeId read = type_of(body, read_through(body, sequence));
    const TypeId viewed = viewed_type(body, read);
    const bool is_text = SAME(read, TY(STRING_VIEW)) || SAME(viewed, TY(STRING_VIEW));
    if (PRESENT(viewed) && !is_text)
        return use_elements(body, deref(body, lend_collection(body, sequence, false, PHASE_AT_ONCE)), loop);
    const HirId elements = is_text ? (HirId){0} : elements_of(body, sequence);
    if (PRESENT(elements))
        return use_elements(body, elements, loop);
    const AstName next = {intern_text(body->program->interner, "next"), span_of(body, sequence)};
    if (is_iterator(body, read, next))
        return use_iterator(body, sequence, next, loop);
    Diagnostic *diagnostic =
        report(body, DIAG_TYPE_MISMATCH, next.span, "'for' cannot go through a '%s'", name_of(body, type));
    diag_help(diagnostic, "%s",
              is_text ? "go through its bytes with '.bytes()'"
                      : "it takes a range, an array, a slice, or a value with 'fn next(borrow mut this) -> T?'");
    return TY(ERROR);
}

HirId check_for(Body *body, const AstNode *node) {
    HirNode loop = {.kind = HIR_ERROR, .type = TY(VOID), .span = node->span};
    const TypeId type =
        PRESENT(node->loop.high) ? check_range_header(body, node, &loop) : check_sequence_header(body, node, &loop);
    const uint32_t scope = open_scope(body);
    loop.loop.variable = declare_local(body, node->loop.name, type, HIR_LOCAL_LET);
    loop.loop.body = check_loop_body(body, node->loop.body, &(Loop){0});
    close_scope(body, scope);
    if (loop.kind == HIR_FOR_ITERATOR)
        note_changed_copy(body, DIAG_ITERATOR_COPIED, loop.loop.first, node->span);
    return add_node(body, &loop);
}
