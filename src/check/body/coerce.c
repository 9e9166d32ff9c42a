// The implicit conversions, all of them: a mutable reference or pointer to a shared one, a reference to its referent
// (§13.3), a box to its contents, borrowed or not (§18.2), a value to an optional (§22.1), one kind of function to
// another (function_values.c), and a reference or a box to one of a `dyn` (dyn.c).
#include "check/body/body.h"
#include "check/body/closures/closures.h"
#include "check/body/interop/interop.h"
#include "check/body/library/library.h"
#include "check/body/places/places.h"

static bool only_loses_mutability(const Type *from, const Type *to) {
    return from->kind == to->kind && (from->kind == TYPE_REFERENCE || from->kind == TYPE_POINTER) && from->is_mutable &&
           !to->is_mutable && SAME(from->inner, to->inner);
}

static bool converts_directly(const Body *body, TypeId from, TypeId to) {
    return SAME(from, to) || only_loses_mutability(shape(body, from), shape(body, to)) ||
           have_one_signature(body, from, to) || converts_to_dyn(body, from, to);
}

static bool converts_by_reading(const Body *body, TypeId from, TypeId to) {
    const bool is_box = type_is_box(body->program, from);
    if (!is_box && !type_is_thin_reference(body->program, from))
        return false;
    const TypeId inside = is_box ? type_contents(body->program, from) : shape(body, from)->inner;
    return converts_directly(body, inside, to) ||
           (type_is_box(body->program, inside) && converts_by_reading(body, inside, to));
}

static bool converts_by_reborrowing(const Body *body, TypeId from, TypeId to) {
    const Type *have = shape(body, from), *wanted = shape(body, to);
    return have->kind == TYPE_REFERENCE && wanted->kind == TYPE_REFERENCE && have->is_mutable >= wanted->is_mutable &&
           boxes_hold(body, have->inner, wanted->inner);
}

bool can_coerce(const Body *body, TypeId from, TypeId to) {
    while (!converts_directly(body, from, to) && !converts_by_reading(body, from, to) &&
           !converts_by_reborrowing(body, from, to)) {
        if (!type_is_optional(body->program, to))
            return false;
        to = type_argument(body->program, to, 0);
    }
    return true;
}

// The path of fields with its first part replaced.
static HirId with_root(Body *body, HirId path, HirId root) {
    HirNode node = *node_at(body, path);
    if (node.kind != HIR_FIELD)
        return root;
    node.field.base = with_root(body, node.field.base, root);
    return add_node(body, &node);
}

// When `make()!.field` is moved, the rest of the value is destroyed at once (§14.3). A value that may hold a loan is
// left to the end of the statement, as the temporaries that it may borrow are.
static HirId end_unwrapped_owner(Body *body, HirId field) {
    HirId owner = field;
    while (node_at(body, owner)->kind == HIR_FIELD)
        owner = node_at(body, owner)->field.base;
    const HirNode whole = *node_at(body, owner);
    const TypeId type = type_of(body, field);
    if (SAME(owner, field) || whole.kind != HIR_UNWRAP || !body->function || type_is_copy(body->program, type) ||
        hir_kind_is_place(node_at(body, whole.unwrap.operand)->kind) || type_may_hold_loans(body->program, whole.type))
        return field;
    const HirLocalId holder = hidden_local(body, whole.type, HIR_LOCAL_LET, whole.span);
    const HirList held = list_of(body, NODE(body, HIR_LET, TY(VOID), whole.span, .let = {holder, owner}));
    const HirId moved = with_root(body, field, add_local_use(body, holder, whole.span));
    const Span span = span_of(body, field);
    return NODE(body, HIR_BLOCK, type, span, .block = {held, moved});
}

HirId as_value(Body *body, HirId value) {
    const HirNode *node = node_at(body, value);
    const Type *type = shape(body, node->type);
    if (type->kind == TYPE_DYN) {
        report_misplaced_dyn(body->checker, node->type, node->span);
        return poison(body, node->span);
    }
    if (type->kind != TYPE_REFERENCE || !type->is_mutable || !hir_kind_is_place(node->kind))
        return end_unwrapped_owner(body, require_movable(body, value));
    const Span span = node->span;
    return lend(body, deref(body, value), true, PHASE_AT_ONCE, span);
}

HirId require_value(Body *body, HirId value) {
    if (!SAME(type_of(body, value), TY(VOID)))
        return value;
    return fail(body, DIAG_VOID_VALUE, span_of(body, value), "this has type 'void', so there is no value to use");
}

HirId wrap_in_some(Body *body, HirId value, TypeId optional) {
    return NODE(body, HIR_VARIANT, optional, span_of(body, value), .variant = {VARIANT_SOME, list_of(body, value)});
}

static bool is_reference_to_optional(const Body *body, TypeId type) {
    return type_is_thin_reference(body->program, type) && type_is_optional(body->program, shape(body, type)->inner);
}

// As `Lock<i32>` does from `Lock<u64>`, when `Lock.create(0)` has inferred it (§20.2).
static bool differs_by_default_integer(const Body *body, TypeId have, TypeId wanted) {
    const Program *program = body->program;
    const Type *from = shape(body, have);
    const Type *to = shape(body, wanted);
    return from->kind == TYPE_ADT && to->kind == TYPE_ADT && SAME(from->adt, to->adt) && !SAME(have, wanted) &&
           !type_is_optional(program, have) && !type_is_result(program, have) &&
           SAME(type_argument(program, have, 0), TY(I32)) && !SAME(type_argument(program, wanted, 0), TY(I32)) &&
           type_is_integer(program, type_argument(program, wanted, 0));
}

static void suggest_conversion(Body *body, Diagnostic *diagnostic, TypeId have, TypeId wanted) {
    const Program *program = body->program;
    const Type *to = shape(body, wanted);
    const bool is_fallible = type_is_optional(program, have) || type_is_result(program, have);
    if (type_is_integer(program, have) && type_is_integer(program, wanted))
        diag_help(diagnostic,
                  "integers never convert by themselves: widen with 'as %s', or wrap with 'truncate<%s>(…)'",
                  name_of(body, wanted), name_of(body, wanted));
    else if (to->kind == TYPE_FLOAT && (type_is_integer(program, have) || type_is_float(program, have)))
        diag_help(diagnostic, "write a literal with a point, as in '1.0', and convert a value with 'round<%s>(…)'",
                  name_of(body, wanted));
    else if (type_is_integer(program, have) && to->kind == TYPE_BOOL)
        diag_help(diagnostic, "an integer is not a truth value: compare it, as in 'n != 0'");
    else if (is_fallible && SAME(type_argument(program, have, 0), wanted))
        diag_help(diagnostic, "take the value out first, with 'match', '?' or '!'");
    else if (type_is_result(program, wanted) && SAME(type_argument(program, wanted, 0), have))
        diag_help(diagnostic, "wrap the value in 'Ok(…)'");
    else if (is_reference_to_optional(body, have) && type_is_optional(program, wanted))
        diag_help(diagnostic, "this is a borrow of an optional: '.asBorrow()' gives an optional borrow");
    else if (type_is_view(program, wanted) && shape(body, have)->kind == TYPE_ARRAY)
        diag_help(diagnostic, "take a slice of the array, as in '%sa[..]'", to->is_mutable ? "mut " : "");
    else if (type_is_view(program, wanted) && SAME(have, TY(STRING_VIEW)))
        diag_help(diagnostic, "'.bytes()' gives the bytes of a text");
    else if (to->kind == TYPE_REFERENCE &&
             (SAME(to->inner, have) || (type_is_wide(program, wanted) && shape(body, have)->kind == TYPE_ADT)))
        diag_help(diagnostic, "lend the value with '%s'", to->is_mutable ? "borrow mut" : "borrow");
    else if (differs_by_default_integer(body, have, wanted))
        diag_help(diagnostic, "a literal makes a type argument 'i32': give it a suffix, or write '%s' in full",
                  name_of(body, wanted));
}

// Whether the place is a local of this function, or lies in one.
static bool is_in_frame(const Body *body, HirId place) {
    const HirNode *node = node_at(body, place);
    while (node->kind == HIR_FIELD || node->kind == HIR_INDEX)
        node = node_at(body, node->kind == HIR_FIELD ? node->field.base : node->binary.left);
    return node->kind != HIR_DEREF;
}

// A place where a reference to it or a slice of it is wanted. A local is not offered for what may be the result.
static void offer_loan(Body *body, Diagnostic *diagnostic, HirId value, TypeId wanted) {
    const Type *have = shape(body, type_of(body, value));
    const Type *to = shape(body, wanted);
    const Span span = span_of(body, value);
    if (to->kind != TYPE_REFERENCE || !(is_rooted_place(body, value) || node_at(body, value)->kind == HIR_ARRAY) ||
        (body->function && SAME(wanted, body->function->result) && is_in_frame(body, value)))
        return;
    if (SAME(to->inner, type_of(body, value)) && to->is_mutable)
        offer_mutable_loan(body, diagnostic, value, "borrow mut");
    else if (SAME(to->inner, type_of(body, value)))
        diag_fix(diagnostic, REPAIR_CERTAIN, "write 'borrow' before it", (Span){span.start, span.start}, "borrow ");
    else if (have->kind == TYPE_ARRAY && node_at(body, value)->kind != HIR_DEREF &&
             SAME(type_slice(body->program, have->inner, false), wanted))
        diag_fix(diagnostic, REPAIR_CERTAIN, "take a slice of it", (Span){span.end, span.end}, "[..]");
}

HirId fail_mismatch(Body *body, HirId value, TypeId wanted) {
    const TypeId have = type_of(body, value);
    const Span span = span_of(body, value);
    if (SAME(have, TY(VOID)) && node_at(body, value)->kind != HIR_LOCAL)
        return require_value(body, value);
    Diagnostic *diagnostic =
        report(body, DIAG_TYPE_MISMATCH, span, "expected '%s', found '%s'", name_of(body, wanted), name_of(body, have));
    suggest_conversion(body, diagnostic, have, wanted);
    offer_loan(body, diagnostic, value, wanted);
    return poison(body, span);
}

HirId coerce(Body *body, HirId value, TypeId type) {
    const TypeId have = type_of(body, value);
    if (SAME(have, type))
        return as_value(body, value);
    if (is_valueless(body, value))
        return value;
    const Span span = span_of(body, value);
    if (shape(body, type)->has_error)
        return poison(body, span);
    if (have_one_signature(body, have, type))
        return convert_function(body, value, type);
    if (converts_to_dyn(body, have, type))
        return make_dyn(body, value, type);
    if (only_loses_mutability(shape(body, have), shape(body, type)))
        return shape(body, type)->kind == TYPE_POINTER
                   ? NODE(body, HIR_CAST, type, span, .cast = {.operand = value, .kind = CAST_TO_POINTER})
                   : lend(body, deref(body, value), false, PHASE_AT_ONCE, span);
    if (converts_by_reading(body, have, type))
        return coerce(body, type_is_box(body->program, have) ? unbox(body, value, type) : deref(body, value), type);
    if (converts_by_reborrowing(body, have, type))
        return offer_contents(body, value, type, PHASE_AT_ONCE);
    if (can_coerce(body, have, type))
        return wrap_in_some(body, coerce(body, value, type_argument(body->program, type, 0)), type);
    const TypeId payload = type_is_optional(body->program, type) ? type_argument(body->program, type, 0) : type;
    if (node_at(body, value)->kind == HIR_TEXT && SAME(have, TY(STRING_VIEW)) &&
        is_view_made_by(body, payload, body->program->lang.textAsByteView))
        return coerce(body, convert_text(body, value, body->program->lang.textAsByteView), type);
    return fail_mismatch(body, value, type);
}
