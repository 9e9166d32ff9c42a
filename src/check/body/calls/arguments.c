// What a call does to its arguments and its receiver beyond an ordinary conversion: it lends them (§13.2, §16.5,
// §22.1), and the mutable loans begin only at the call (spec/references.md).
#include "check/body/calls/calls.h"
#include "check/body/interop/interop.h"
#include "check/body/library/library.h"
#include "check/body/places/places.h"

// `borrow T` for a parameter of type `borrow T?`; absent for any other.
static TypeId optional_reference(const Body *body, TypeId parameter) {
    if (!type_is_optional(body->program, parameter))
        return NO_TYPE;
    const TypeId payload = type_argument(body->program, parameter, 0);
    return type_is_thin_reference(body->program, payload) ? payload : NO_TYPE;
}

Expectation argument_expectation(const Body *body, TypeId parameter) {
    if (type_is_thin_reference(body->program, parameter))
        return hinted(shape(body, parameter)->inner);
    return PRESENT(optional_reference(body, parameter)) ? hinted(parameter) : exactly(parameter);
}

static HirId fail_unmarked(Body *body, HirId value, TypeId parameter) {
    const Span span = span_of(body, value);
    Diagnostic *diagnostic =
        report(body, DIAG_MUT_MARKER, span, "the parameter is a '%s', so this argument must be marked 'mut'",
               name_of(body, parameter));
    offer_mutable_loan(body, diagnostic, value, "mut");
    return poison(body, span);
}

static HirId lend_marked(Body *body, HirId place, Span span, BorrowPhase phase) {
    if (!is_rooted_place(body, place))
        return fail_not_a_place(body, place, "mutably borrow");
    return lend(body, place, true, phase, span);
}

static HirId pass_mutably(Body *body, HirId value, const AstNode *written, TypeId parameter, BorrowPhase phase) {
    const bool is_marked = written->kind == AST_MUT_ARGUMENT;
    const TypeId referent = shape(body, parameter)->inner;
    const HirNode node = *node_at(body, value);
    const Type *type = shape(body, node.type);
    if (SAME(node.type, referent))
        return is_marked ? lend_marked(body, value, written->span, phase) : fail_unmarked(body, value, parameter);
    if (type->kind != TYPE_REFERENCE || !SAME(type->inner, referent))
        return coerce(body, value, parameter);
    if (node.kind == HIR_SLICE && !type->is_mutable)
        return is_marked ? lend_slice_mutably(body, value, phase) : fail_unmarked(body, value, parameter);
    if (!type->is_mutable && !is_marked)
        return fail_mismatch(body, value, parameter);
    if (type->is_mutable && !hir_kind_is_place(node.kind))
        return value;
    return lend(body, deref(body, value), true, phase, written->span);
}

static HirId pass_shared(Body *body, HirId value, TypeId parameter) {
    const TypeId referent = shape(body, parameter)->inner;
    const Span span = span_of(body, value);
    if (SAME(type_of(body, value), referent))
        return lend(body, value, false, PHASE_AT_ONCE, span);
    if (can_coerce(body, type_of(body, value), parameter))
        return coerce(body, value, parameter);
    return lend(body, coerce(body, value, referent), false, PHASE_AT_ONCE, span);
}

HirId lend_payload(Body *body, HirId optional, bool is_mutable) {
    Program *program = body->program;
    const TypeListId payload = shape(body, type_of(body, optional))->arguments;
    const Span span = span_of(body, optional);
    const HirId receiver = lend(body, optional, is_mutable, PHASE_AT_ONCE, span);
    if (is_error(body, receiver))
        return receiver;
    return add_call(body, is_mutable ? program->lang.asBorrowMut : program->lang.asBorrow, payload,
                    list_of(body, receiver), span);
}

static HirId pass_optionally(Body *body, HirId value, const AstNode *written, TypeId parameter, TypeId reference) {
    Program *program = body->program;
    const Type *wanted = shape(body, reference);
    const TypeId have = type_of(body, value);
    const TypeId read = type_is_thin_reference(program, have) ? shape(body, have)->inner : have;
    if (SAME(read, wanted->inner)) {
        const HirId lent = wanted->is_mutable ? pass_mutably(body, value, written, reference, PHASE_AT_ONCE)
                                              : pass_shared(body, value, reference);
        return is_error(body, lent) ? lent : wrap_in_some(body, lent, parameter);
    }
    if (!type_is_optional(program, read) || !SAME(type_argument(program, read, 0), wanted->inner))
        return coerce(body, value, parameter);
    if (wanted->is_mutable && SAME(read, have)) {
        if (written->kind != AST_MUT_ARGUMENT)
            return fail_unmarked(body, value, parameter);
        if (!is_rooted_place(body, value))
            return fail_not_a_place(body, value, "mutably borrow");
    }
    return lend_payload(body, through_reference(body, value), wanted->is_mutable);
}

// §27.3: the library's unsafe functions are the pointer operations, whose misuse has a code of its own.
static bool writes_through_shared_pointer(const Body *body, TypeId have, TypeId parameter, const Function *callee) {
    return shape(body, have)->kind == TYPE_POINTER && shape(body, parameter)->kind == TYPE_POINTER &&
           !shape(body, have)->is_mutable && shape(body, parameter)->is_mutable && callee && callee->is_unsafe &&
           program_package(body->program, &callee->declaration)->is_standard;
}

static HirId fail_shared_pointer(Body *body, HirId pointer, const Function *callee) {
    return fail(body, DIAG_BAD_POINTER_OPERATION, span_of(body, pointer), "'%s' needs a '*mut' pointer, not '%s'",
                text_of(body, callee->declaration.name), name_of(body, type_of(body, pointer)));
}

// An array with the elements of `view` as `array[..]`, and anything else as it is (§19.4).
static HirId slice_of_array(Body *body, HirId value, TypeId view) {
    const HirId array = read_through(body, value);
    const Type *type = shape(body, type_of(body, array));
    if (type->kind != TYPE_ARRAY || !SAME(type_slice(body->program, type->inner, true), view))
        return value;
    return NODE(body, HIR_SLICE, type_slice(body->program, type->inner, false), span_of(body, value),
                .slice.base = array);
}

// A vector or a string for a view of it (§23.1). A reference that is mutable already needs no marker.
static HirId pass_collection(Body *body, HirId value, const AstNode *written, TypeId view) {
    if (!shape(body, view)->is_mutable)
        return lend_collection(body, value, false, PHASE_AT_ONCE);
    if (written->kind != AST_MUT_ARGUMENT && !shape(body, type_of(body, value))->is_mutable)
        return fail_unmarked(body, value, view);
    if (!is_rooted_place(body, read_through(body, value)))
        return fail_not_a_place(body, value, "mutably borrow");
    return lend_collection(body, value, true, PHASE_RESERVED);
}

// The reference that a value is lent as, if that is then converted to `reference`, one to a `dyn`. Absent otherwise.
static TypeId lent_for_dyn(Body *body, TypeId given, TypeId reference) {
    Program *program = body->program;
    const Type *wanted = shape(body, reference);
    if (wanted->kind != TYPE_REFERENCE || !type_is_dyn(program, wanted->inner))
        return NO_TYPE;
    const TypeId concrete = type_behind_dyn(body, given, wanted->inner);
    const TypeId lent = type_reference(program, concrete, wanted->is_mutable);
    const bool has_value = !SAME(concrete, TY(VOID)) && shape(body, concrete)->kind != TYPE_REFERENCE;
    return has_value && converts_to_dyn(body, lent, reference) ? lent : NO_TYPE;
}

static HirId pass_as_dyn(Body *body, HirId value, const AstNode *written, TypeId lent, TypeId parameter) {
    value = offer_contents(body, value, lent, PHASE_AT_ONCE);
    if (!is_error(body, value))
        value = shape(body, lent)->is_mutable ? pass_mutably(body, value, written, lent, PHASE_AT_ONCE)
                                              : pass_shared(body, value, lent);
    return coerce(body, value, parameter);
}

HirId pass_argument(Body *body, HirId value, const AstNode *written, TypeId parameter, const Function *callee) {
    if (is_valueless(body, value))
        return value;
    if (shape(body, parameter)->has_error)
        return poison(body, written->span);
    if (callee == program_function(body->program, body->program->lang.overBuffer))
        value = slice_of_array(body, value, parameter);
    if (is_view_made_by(body, parameter, body->program->lang.textAsOsView))
        value = convert_text(body, value, body->program->lang.textAsOsView);
    value = literal_as_needle(body, value, parameter, callee);
    const TypeId inside_optional = optional_reference(body, parameter);
    const Type *wanted = shape(body, PRESENT(inside_optional) ? inside_optional : parameter);
    const bool lends_mutably = wanted->kind == TYPE_REFERENCE && wanted->is_mutable;
    if (written->kind == AST_MUT_ARGUMENT && !lends_mutably) {
        Diagnostic *diagnostic =
            report(body, DIAG_MUT_MARKER, written->span,
                   "the parameter is a '%s', which does not take a 'mut' argument", name_of(body, parameter));
        diag_help(diagnostic, "remove 'mut', or make the parameter 'borrow mut' if the call is to change it");
        diag_fix(diagnostic, REPAIR_GUESS, "remove the marker",
                 (Span){written->span.start, syntax(body, written->unary.operand)->span.start}, "");
        return poison(body, written->span);
    }
    const TypeId viewed = type_is_view(body->program, parameter) ? viewed_type(body, type_of(body, value)) : NO_TYPE;
    if (PRESENT(viewed) && SAME(shape(body, viewed)->inner, wanted->inner))
        return pass_collection(body, value, written, parameter);
    const bool is_optional = PRESENT(inside_optional) && type_is_optional(body->program, type_of(body, value));
    const TypeId lent =
        lent_for_dyn(body, type_of(body, value), PRESENT(inside_optional) ? inside_optional : parameter);
    if (PRESENT(lent) && !is_optional)
        return pass_as_dyn(body, value, written, lent, parameter);
    if (wanted->kind == TYPE_REFERENCE)
        value = PRESENT(inside_optional) ? offer_contents(body, value, inside_optional, PHASE_AT_ONCE)
                                         : offer_contents(body, value, parameter, PHASE_RESERVED);
    if (is_error(body, value))
        return value;
    if (PRESENT(inside_optional))
        return pass_optionally(body, value, written, parameter, inside_optional);
    if (lends_mutably && (!type_is_closure(body->program, parameter) || SAME(type_of(body, value), parameter)))
        return pass_mutably(body, value, written, parameter, PHASE_RESERVED);
    if (type_is_thin_reference(body->program, parameter))
        return pass_shared(body, value, parameter);
    if (type_is_imported(body->program, parameter) && (!callee || PRESENT(callee->c.name)))
        return copy_for_c(body, value, parameter);
    if (writes_through_shared_pointer(body, type_of(body, value), parameter, callee))
        return fail_shared_pointer(body, value, callee);
    return coerce(body, value, parameter);
}

// The methods of a view apply to an array as to `a[..]`, and a slicing expression is taken mutably for one that writes.
static HirId pass_view_receiver(Body *body, HirId receiver, const Function *method, TypeId parameter) {
    const Type *wanted = shape(body, parameter);
    const Span span = span_of(body, receiver);
    if (PRESENT(viewed_type(body, type_of(body, receiver))))
        return lend_collection(body, receiver, wanted->is_mutable, PHASE_RECEIVER);
    if (shape(body, type_of(body, receiver))->kind == TYPE_ARRAY)
        receiver =
            NODE(body, HIR_SLICE, type_reference(body->program, wanted->inner, false), span, .slice.base = receiver);
    const bool is_mutable = shape(body, type_of(body, receiver))->is_mutable;
    if (wanted->is_mutable && is_mutable && hir_kind_is_place(node_at(body, receiver)->kind))
        return lend(body, deref(body, receiver), true, PHASE_RECEIVER, span);
    if (!wanted->is_mutable || is_mutable)
        return coerce(body, receiver, parameter);
    if (node_at(body, receiver)->kind == HIR_SLICE)
        return lend_slice_mutably(body, receiver, PHASE_RESERVED);
    return fail(body, DIAG_IMMUTABLE_ASSIGNMENT, span, "'%s' changes the elements, which a '%s' cannot",
                text_of(body, method->declaration.name), name_of(body, type_of(body, receiver)));
}

HirId pass_receiver(Body *body, HirId receiver, const Function *method, TypeId parameter) {
    if (method->receiver != AST_RECEIVER_VALUE) {
        const bool is_mutable = method->receiver == AST_RECEIVER_BORROW_MUT;
        return lend(body, receiver, is_mutable, is_mutable ? PHASE_RECEIVER : PHASE_AT_ONCE, span_of(body, receiver));
    }
    if (type_is_view(body->program, parameter))
        return pass_view_receiver(body, receiver, method, parameter);
    if (writes_through_shared_pointer(body, type_of(body, receiver), parameter, method))
        return fail_shared_pointer(body, receiver, method);
    return coerce(body, receiver, parameter);
}
