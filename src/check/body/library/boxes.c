// Boxes (§18.2): reading through one, and the functions of `Box` that take their type from the context.
#include "check/body/calls/calls.h"
#include "check/body/closures/closures.h"
#include "check/body/control/control.h"
#include "check/body/library/library.h"
#include "check/body/places/places.h"
#include "check/body/values/values.h"

// Reading through.

static HirId contents_of(Body *body, HirId owner) {
    const TypeId type = type_contents(body->program, type_of(body, owner));
    return NODE(body, HIR_CONTENTS, type, span_of(body, owner), .operand = owner);
}

HirId read_through(Body *body, HirId value) {
    value = through_reference(body, value);
    while (type_is_box(body->program, type_of(body, value)))
        value = contents_of(body, value);
    return value;
}

bool boxes_hold(const Body *body, TypeId owner, TypeId contents) {
    while (type_is_box(body->program, owner)) {
        owner = type_contents(body->program, owner);
        if (SAME(owner, contents))
            return true;
    }
    return false;
}

static HirId open_boxes(Body *body, HirId value, TypeId contents) {
    while (!SAME(type_of(body, value), contents))
        value = contents_of(body, value);
    return value;
}

HirId unbox(Body *body, HirId box, TypeId wanted) {
    const HirNode node = *node_at(body, box);
    // The box goes with its contents, so its memory is returned when the statement ends.
    if (hir_kind_is_place(node.kind) && !type_is_copy(body->program, wanted))
        box = NODE(body, HIR_MOVE, node.type, node.span, .operand = box);
    return contents_of(body, box);
}

HirId offer_contents(Body *body, HirId value, TypeId reference, BorrowPhase phase) {
    const Type *wanted = shape(body, reference);
    const TypeId have = type_of(body, value);
    if (boxes_hold(body, have, wanted->inner))
        return open_boxes(body, value, wanted->inner);
    if (!type_is_thin_reference(body->program, have) || !boxes_hold(body, shape(body, have)->inner, wanted->inner))
        return value;
    const bool is_mutable = wanted->is_mutable && shape(body, have)->is_mutable;
    const Span span = span_of(body, value);
    return lend(body, open_boxes(body, deref(body, value), wanted->inner), is_mutable,
                is_mutable ? phase : PHASE_AT_ONCE, span);
}

static bool accepts_box(Body *body, TypeId declared, TypeId box) {
    if (shape(body, declared)->kind != TYPE_GENERIC)
        return type_is_box(body->program, declared);
    const Generic *generic = program_generic(body->program, shape(body, declared)->generic);
    FOR_EACH (const Bound, bound, generic->bounds)
        if (!head_has_impl(body->program, box, bound->interface))
            return false;
    return !(generic->markers & MARKER_COPY);
}

TypeId type_matched_with(Body *body, TypeId declared, TypeId actual) {
    while (type_is_box(body->program, actual) && !accepts_box(body, declared, actual))
        actual = type_contents(body->program, actual);
    return actual;
}

// Making boxes.

Symbol box_constructor_name(const Body *body, bool takes_allocator) {
    return function_called_as(body->program, body->program->lang.placeInBox, takes_allocator ? 0 : 1);
}

TypeId hint_for_unwrapped(Body *body, const AstNode *operation, Expectation expected) {
    const TypeId wanted = expected_payload(body, expected);
    const AstNode *operand = without_parentheses(body, operation->unary.operand);
    if (!PRESENT(wanted) || !type_is_struct(body->program, wanted) || operand->kind != AST_CALL ||
        syntax(body, operand->call.callee)->kind != AST_MEMBER)
        return NO_TYPE;
    if (!type_adt_of(body->program, wanted)->marks.is_collection &&
        !type_is_instance(body->program, wanted, body->program->lang.thread))
        return NO_TYPE;
    return type_result(body->program, wanted, program_adt(body->program, body->program->lang.allocError)->type);
}

// The box type that is written before the dot, or else that of the expected result. May be absent.
static TypeId box_asked_for(const Body *body, TypeName owner, Expectation expected) {
    if (!owner.is_open)
        return owner.type;
    const TypeId box = expected_success(body, expected);
    return PRESENT(box) && type_is_box(body->program, box) ? box : NO_TYPE;
}

HirId check_allocator(Body *body, const AstNode *call, bool is_given) {
    if (is_given) {
        const HirId allocator = check_untyped_value(body, call->call.arguments.items[0], NO_TYPE);
        return through_reference(body, allocator);
    }
    const TypeId heap = default_allocator(body->checker, &body->scope, syntax(body, call->call.callee)->span);
    return SAME(heap, TY(ERROR)) ? poison(body, call->span) : add_leaf(body, HIR_STRUCT, heap, call->span);
}

static HirId check_placed_value(Body *body, AstId written, TypeId hint) {
    const AstNode *outer = body->boxed_literal;
    body->boxed_literal = without_parentheses(body, written);
    const HirId value = check_untyped_value(body, written, hint);
    body->boxed_literal = outer;
    return value;
}

static HirId check_contents(Body *body, AstId written, TypeId box) {
    const TypeId hint = PRESENT(box) ? type_contents(body->program, box) : NO_TYPE;
    const AstNode *literal = without_parentheses(body, written);
    if (type_is_dyn(body->program, hint) && PRESENT(shape(body, hint)->inner) && literal->kind == AST_CLOSURE &&
        literal->closure.is_move && body->function)
        return check_boxed_closure(body, literal, hint);
    if (type_is_dyn(body->program, hint))
        return check_placed_value(body, written, NO_TYPE);
    const HirId value = check_placed_value(body, written, hint);
    return PRESENT(hint) && can_coerce(body, type_of(body, value), hint) ? coerce(body, value, hint) : value;
}

// Makes a `Box<dyn …>`. The call was typed for the concrete contents, and only its result type changes.
static HirId hide_contents(Body *body, HirId call, TypeId dyn) {
    Program *program = body->program;
    HirNode node = *node_at(body, call);
    const TypeList made = type_list(program, node.call.callee.arguments);
    const Span span = span_of(body, node.call.arguments.items[1]);
    if (!type_is_owning_closure(program, made.items[0])) {
        if (!PRESENT(shape(body, dyn)->interface))
            return fail(body, DIAG_TYPE_MISMATCH, span, "a '%s' is made from a 'move' closure, not a '%s'",
                        name_of(body, dyn), name_of(body, made.items[0]));
        if (!require_fit_for_dyn(body, made.items[0], dyn, span))
            return poison(body, span);
    }
    const TypeId box =
        type_adt(program, program->lang.box, type_list_intern(program, (TypeId[]){dyn, made.items[1]}, 2));
    node.type = type_result(program, box, type_argument(program, node.type, 1));
    return add_node(body, &node);
}

static HirId check_creation(Body *body, TypeName owner, const AstNode *call, bool has_allocator, Expectation expected) {
    Program *program = body->program;
    const AstList written = call->call.arguments;
    if (written.count != 1U + has_allocator)
        return fail_argument_count(body, text_of(body, box_constructor_name(body, has_allocator)), 1U + has_allocator,
                                   written, call->span);
    HirList values;
    LIST_ALLOC(body->arena, &values, 2);
    HirId *allocator = &values.items[0], *contents = &values.items[1];
    *allocator = check_allocator(body, call, has_allocator);
    const TypeId asked = box_asked_for(body, owner, expected);
    const bool is_hidden = type_is_wide(program, asked);
    *contents = check_contents(body, written.items[has_allocator], asked);
    if (!owner.is_open) {
        *allocator = coerce(body, *allocator, type_argument(program, owner.type, 1));
        *contents = is_hidden ? *contents : coerce(body, *contents, type_contents(program, owner.type));
    }
    if (is_valueless(body, *allocator))
        return *allocator;
    if (is_valueless(body, *contents)) { // The allocator is still evaluated first.
        *allocator = add_discard(body, *allocator, call->span);
        return NODE(body, HIR_BLOCK, type_of(body, *contents), call->span, .block.statements = values);
    }
    const TypeId parts[] = {type_of(body, *contents), type_of(body, *allocator)};
    const TypeListId arguments = type_list_intern(program, parts, COUNT_OF(parts));
    if (!check_written_type(body->checker, &body->scope, type_adt(program, program->lang.box, arguments), call->span))
        return poison(body, call->span);
    const HirId made = add_call(body, program->lang.placeInBox, arguments, values, call->span);
    return is_hidden ? hide_contents(body, made, type_contents(program, asked)) : made;
}

HirId check_box_function(Body *body, TypeName *owner, const AstNode *call, Expectation expected) {
    const AstNode *callee = syntax(body, call->call.callee);
    const Symbol name = callee->member.name.symbol;
    const bool has_allocator = SAME(name, box_constructor_name(body, true));
    if (has_allocator || SAME(name, box_constructor_name(body, false))) {
        if (!callee->member.type_arguments)
            return check_creation(body, *owner, call, has_allocator, expected);
        check_for_errors(body, call->call.arguments);
        return fail(body, DIAG_ARGUMENT_COUNT, callee->span, "'%s' takes no type arguments", text_of(body, name));
    }
    if (!owner->is_open || !is_name_of(body, name, body->program->lang.boxFromRaw))
        return (HirId){0};
    const TypeId wanted = expected_payload(body, expected);
    if (PRESENT(wanted) && type_is_box(body->program, wanted)) {
        *owner = (TypeName){.type = wanted};
        return (HirId){0};
    }
    check_for_errors(body, call->call.arguments);
    if (!SAME(wanted, TY(ERROR)))
        diag_help(report(body, DIAG_TYPE_MISMATCH, call->span, "nothing here says what box 'Box.%s' makes",
                         text_of(body, name)),
                  "write the type, as in 'let name: Box<T, A> = …'");
    return poison(body, call->span);
}
