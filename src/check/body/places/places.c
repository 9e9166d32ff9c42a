// Places and their parts: fields (§12), referents (§13.3), elements and slices (§16). Each looks through a reference.
#include "check/body/places/places.h"
#include "check/body/calls/calls.h"
#include "check/body/constants/constants.h"
#include "check/body/interop/interop.h"
#include "check/body/library/library.h"
#include "check/body/values/values.h"

HirId deref(Body *body, HirId reference) {
    const TypeId referent = shape(body, type_of(body, reference))->inner;
    return NODE(body, HIR_DEREF, referent, span_of(body, reference), .operand = reference);
}

HirId through_reference(Body *body, HirId value) {
    while (type_is_thin_reference(body->program, type_of(body, value)))
        value = deref(body, value);
    return value;
}

HirId elements_of(Body *body, HirId value) {
    value = read_through(body, value);
    if (type_is_view(body->program, type_of(body, value)))
        return deref(body, value);
    return shape(body, type_of(body, value))->kind == TYPE_ARRAY ? value : collection_elements(body, value);
}

// The place that remains when fields, and perhaps elements, are taken off.
static const HirNode *outermost_owner(const Body *body, HirId id, bool through_elements) {
    for (;;) {
        const HirNode *node = node_at(body, id);
        if (node->kind == HIR_FIELD)
            id = node->field.base;
        else if (node->kind == HIR_CONTENTS)
            id = node->operand;
        else if (node->kind == HIR_INDEX && through_elements)
            id = node->binary.left;
        else
            return node;
    }
}

bool is_rooted_place(const Body *body, HirId id) {
    const HirKind root = outermost_owner(body, id, true)->kind;
    return root == HIR_LOCAL || root == HIR_DEREF;
}

static bool has_nothing_to_evaluate(const Body *body, HirId place) {
    const HirNode *owner = outermost_owner(body, place, false);
    while (owner->kind == HIR_DEREF)
        owner = outermost_owner(body, owner->operand, false);
    return owner->kind == HIR_LOCAL || owner->kind == HIR_CONSTANT || owner->kind == HIR_STATIC_ADDRESS;
}

static HirId add_length(Body *body, HirId elements, Span span) {
    const Type *type = shape(body, type_of(body, elements));
    if (type->kind == TYPE_ARRAY && has_nothing_to_evaluate(body, elements))
        return PRESENT(type->arguments)
                   ? use_const_parameter(body, type_list(body->program, type->arguments).items[0], span)
                   : add_integer(body, TY(USIZE), type->length, span);
    return NODE(body, HIR_LENGTH, TY(USIZE), span, .operand = elements);
}

// §27.2. The pointer is as mutable as the view is from here.
static HirId add_first_address(Body *body, HirId elements, Span span) {
    const bool is_mutable = is_mutable_place(body, elements);
    const TypeId pointer = type_pointer(body->program, shape(body, type_of(body, elements))->inner, is_mutable);
    const HirId view = lend(body, elements, false, PHASE_AT_ONCE, span);
    return NODE(body, HIR_CAST, pointer, span, .cast = {.operand = view, .kind = CAST_TO_POINTER});
}

HirId check_field(Body *body, const AstNode *member) {
    const HirId base = check_operand(body, member->member.base, NO_TYPE);
    if (is_valueless(body, base))
        return base;
    if (member->member.type_arguments)
        return fail(body, DIAG_NOT_CALLABLE, member->member.name.span, "only a call takes type arguments");
    return select_field(body, base, member->member.name, member->span);
}

HirId select_field(Body *body, HirId base, AstName name, Span span) {
    const TypeId owner = type_of(body, base);
    note_member(body, (MemberUse){{.type = owner}, name, .is_of_value = true});
    uint32_t index = 0;
    if (type_is_struct(body->program, owner) &&
        adt_use_field(body->program, shape(body, owner)->adt, name.symbol, &index)) {
        check_field_access(body, type_adt_of(body->program, owner), index, name);
        const TypeId type = type_fields(body->program, owner, 0).items[index];
        return use_member(body, NODE(body, HIR_FIELD, type, span, .field = {base, index}));
    }
    const HirId elements = elements_of(body, bytes_of_view(body, base));
    if (PRESENT(elements) && is_named(body, name.symbol, "length"))
        return add_length(body, elements, span);
    if (type_is_view(body->program, owner) && is_named(body, name.symbol, "ptr"))
        return add_first_address(body, elements, span);
    const HirId property = read_property(body, base, name, span);
    return PRESENT(property) ? property : fail_no_field(body, owner, name);
}

static HirId require_sequence(Body *body, HirId base, const char *verb) {
    if (is_valueless(body, base))
        return base;
    const HirId elements = elements_of(body, bytes_of_view(body, base));
    if (PRESENT(elements))
        return elements;
    Diagnostic *diagnostic = report(body, DIAG_TYPE_MISMATCH, span_of(body, base),
                                    "'%s' cannot be %s: only an array, a slice, a vector or text can",
                                    name_of(body, type_of(body, base)), verb);
    if (shape(body, type_of(body, base))->kind == TYPE_POINTER)
        diag_help(diagnostic, "make a slice with 'Slice.fromRaw(pointer, length)', or use 'pointer.add(i).read()'");
    return poison(body, span_of(body, base));
}

static bool is_array_literal(const Body *body, AstId id) {
    const AstKind kind = without_parentheses(body, id)->kind;
    return kind == AST_ARRAY || kind == AST_REPEAT;
}

// A number that is expected of an element of a literal is its element type, unless the first has a type of its own.
static TypeId hint_for_indexed(Body *body, AstId id, Expectation expected) {
    const TypeId element = expected_payload(body, expected);
    if (!is_array_literal(body, id) ||
        !(type_is_integer(body->program, element) || type_is_float(body->program, element)))
        return NO_TYPE;
    const AstNode *literal = without_parentheses(body, id);
    const AstId first = literal->kind == AST_REPEAT ? literal->binary.left
                        : literal->list.count != 0  ? literal->list.items[0]
                                                    : id;
    return dependence_of(body, first) == FLEXIBLE ? type_slice(body->program, element, false) : NO_TYPE;
}

HirId check_index(Body *body, const AstNode *node, Expectation expected) {
    const HirId base = check_operand(body, node->binary.left, hint_for_indexed(body, node->binary.left, expected));
    if (type_is_instance(body->program, type_of(body, base), body->program->lang.stableVector))
        return stable_element(body, base, check_value(body, node->binary.right, TY(USIZE)), node->span);
    const HirId elements = require_sequence(body, base, "indexed");
    const HirId index = check_value(body, node->binary.right, TY(USIZE));
    if (is_valueless(body, elements))
        return elements;
    return NODE(body, HIR_INDEX, shape(body, type_of(body, elements))->inner, node->span,
                .binary = {.left = elements, .right = index});
}

static HirId check_bound(Body *body, AstId id) {
    return PRESENT(id) ? check_value(body, id, TY(USIZE)) : (HirId){0};
}

HirId check_slice(Body *body, const AstNode *node, Expectation expected) {
    const TypeId hint = is_array_literal(body, node->slice.base) ? expected.type : NO_TYPE;
    const HirId base = check_operand(body, node->slice.base, hint);
    const HirId elements = require_sequence(body, base, "sliced");
    const HirId low = check_bound(body, node->slice.low);
    const HirId high = check_bound(body, node->slice.high);
    if (is_valueless(body, elements))
        return elements;
    const Type *sequence = shape(body, type_of(body, elements));
    const TypeId view =
        sequence->kind == TYPE_STR ? TY(STRING_VIEW) : type_slice(body->program, sequence->inner, false);
    const HirId part = NODE(body, HIR_SLICE, view, node->span, .slice = {.base = elements, .low = low, .high = high});
    if (!is_byte_view(body, type_of(body, base)))
        return part;
    HirNode same_kind = {.kind = HIR_STRUCT, .type = type_of(body, base), .span = node->span};
    LIST_ALLOC(body->arena, &same_kind.structure, 1);
    same_kind.structure.items[0] = (HirFieldValue){0, part};
    return add_node(body, &same_kind);
}

HirId check_deref(Body *body, const AstNode *node) {
    const HirId operand = check_expression(body, node->unary.operand, NO_EXPECTATION);
    if (is_valueless(body, operand))
        return operand;
    const TypeId type = type_of(body, operand);
    if (type_is_thin_reference(body->program, type))
        return NODE(body, HIR_DEREF, shape(body, type)->inner, node->span, .operand = operand);
    Diagnostic *diagnostic =
        report(body, DIAG_TYPE_MISMATCH, node->span, "'*' reads through a reference, not '%s'", name_of(body, type));
    if (shape(body, type)->kind == TYPE_POINTER)
        diag_help(diagnostic, "a raw pointer is read with '.read()' and written with '.write(value)'");
    else if (type_is_box(body->program, type))
        diag_help(diagnostic,
                  "a box needs no '*': it gives its contents where they are expected, as in 'let x: T = b;'");
    return poison(body, node->span);
}

HirId check_move(Body *body, const AstNode *node) {
    const HirId place = check_expression(body, node->unary.operand, NO_EXPECTATION);
    if (is_valueless(body, place))
        return place;
    if (!is_rooted_place(body, place))
        return fail_not_a_place(body, place, "move out of");
    if (type_holds_c_state(body->program, type_of(body, place)))
        return require_movable(body, place);
    return NODE(body, HIR_MOVE, type_of(body, place), node->span, .operand = place);
}
