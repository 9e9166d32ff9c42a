// `==` and `!=` (§6, §15.1, §16, §22.1, §27.1). They only read their operands.
#include "check/body/calls/calls.h"
#include "check/body/library/library.h"
#include "check/body/places/places.h"
#include "check/body/values/values.h"

static bool is_comparable_element(const Program *program, TypeId type) {
    return type_is_integer(program, type) || SAME(type, TY(BOOL)) || type_is_fieldless_enum(program, type);
}

static bool has_equality(Program *program, TypeId id) {
    while (type_is_optional(program, id) && type_is_copy(program, id)) {
        id = type_argument(program, id, 0);
        if (type_is_thin_reference(program, id))
            id = type_get(program, id)->inner;
    }
    const Type *type = type_get(program, id);
    if (type_is_view(program, id))
        return is_comparable_element(program, type_get(program, type->inner)->inner);
    if (type->kind == TYPE_ARRAY)
        return is_comparable_element(program, type->inner);
    return type->kind == TYPE_POINTER || type->kind == TYPE_C_CHAR || type->kind == TYPE_FLOAT ||
           is_comparable_element(program, id) || type_is_instance(program, id, program->lang.handle);
}

static HirId check_null_test(Body *body, const AstNode *comparison, AstId tested) {
    const Span span = comparison->span;
    const HirId operand = check_operand(body, tested, NO_TYPE);
    if (is_valueless(body, operand))
        return operand;
    const TypeId type = type_of(body, operand);
    if (!type_is_optional(body->program, type)) {
        Diagnostic *diagnostic = report(body, DIAG_BAD_OPERAND, comparison->binary.operator_span,
                                        "'%s' is not an optional, so it is never 'null'", name_of(body, type));
        if (shape(body, type)->kind == TYPE_POINTER)
            diag_help(diagnostic, "test a raw pointer with '.isNull()'");
        return poison(body, span);
    }
    const HirPattern null = {.kind = HIR_PATTERN_VARIANT, .type = type, .span = span, .fields.variant = VARIANT_NULL};
    const HirId test = NODE(body, HIR_IS, TY(BOOL), span,
                            .test = {.scrutinee = operand, .pattern = hir_add_pattern(body->hir, &null)});
    return comparison->binary.op == OP_EQ ? test : add_not(body, test, span);
}

// A mutable view or pointer is compared as a shared one.
static HirId for_reading(Body *body, HirId operand) {
    const Type *type = shape(body, type_of(body, operand));
    if (!type->is_mutable)
        return operand;
    Program *program = body->program;
    return coerce(body, operand,
                  type->kind == TYPE_POINTER ? type_pointer(program, type->inner, false)
                                             : type_reference(program, type->inner, false));
}

// Two cells compare what they hold (§41.2).
static void open_cells(Body *body, HirId *pair) {
    const LangItems *lang = &body->program->lang;
    if (type_is_instance(body->program, type_of(body, pair[0]), lang->cell) &&
        SAME(type_of(body, pair[0]), type_of(body, pair[1]))) {
        const TypeListId contents = shape(body, type_of(body, pair[0]))->arguments;
        for (HirId *side = pair; side != pair + 2; side++) {
            const Span span = span_of(body, *side);
            const HirId cell = lend(body, *side, false, PHASE_AT_ONCE, span);
            *side = add_call(body, lang->getCell, contents, list_of(body, cell), span);
        }
    }
}

TypeId optional_referent(const Body *body, TypeId type) {
    const TypeId payload = type_is_optional(body->program, type) ? type_argument(body->program, type, 0) : NO_TYPE;
    return type_is_thin_reference(body->program, payload) ? shape(body, payload)->inner : NO_TYPE;
}

// A `T`, a `T?` or a `borrow mut T?` as a `borrow T?`. Anything else stays as it is.
static HirId as_optional_borrow(Body *body, HirId operand, TypeId referent) {
    Program *program = body->program;
    const TypeId type = type_of(body, operand);
    const Span span = span_of(body, operand);
    const TypeId wanted = type_optional(program, type_reference(program, referent, false));
    if (SAME(type, referent))
        return wrap_in_some(body, lend(body, operand, false, PHASE_AT_ONCE, span), wanted);
    const HirNode *node = node_at(body, operand);
    if (SAME(type, type_optional(program, referent))) // `Some(place)` lends the place, and moves nothing.
        return node->kind == HIR_VARIANT && node->variant.index == VARIANT_SOME
                   ? as_optional_borrow(body, node->variant.payloads.items[0], referent)
                   : lend_payload(body, operand, false);
    if (SAME(type, wanted) || !SAME(optional_referent(body, type), referent))
        return operand;
    return add_call(body, program->lang.shareOptional, type_list_intern(program, &referent, 1),
                    list_of(body, lend(body, operand, false, PHASE_AT_ONCE, span)), span);
}

// The payload of an optional that can be compared only by lending it, or none.
static TypeId owned_payload(Body *body, TypeId type) {
    return type_is_optional(body->program, type) && !type_is_copy(body->program, type)
               ? type_argument(body->program, type, 0)
               : NO_TYPE;
}

// An optional borrow compares what it refers to, with another one, an optional or a value. An optional that is not
// Copy is lent as one (§22.1). A derived impl has its own way to compare a field.
static void lend_optionals(Body *body, HirId *pair, Span span) {
    Program *program = body->program;
    TypeId referent = optional_referent(body, type_of(body, pair[0]));
    if (!PRESENT(referent) && type_is_optional(program, type_of(body, pair[0])))
        referent = optional_referent(body, type_of(body, pair[1]));
    for (size_t i = 0; i < 2 && !PRESENT(referent) && !source_is_synthesised(span.start); i++)
        if (type_is_optional(program, type_of(body, pair[1 - i])))
            referent = owned_payload(body, type_of(body, pair[i]));
    for (HirId *side = pair; PRESENT(referent) && side != pair + 2; side++) {
        *side = as_optional_borrow(body, *side, referent);
        if (type_is_instance(program, referent, program->lang.string) &&
            SAME(optional_referent(body, type_of(body, *side)), referent))
            *side = add_call(body, program->lang.textOfOptional, shape(body, referent)->arguments, list_of(body, *side),
                             span_of(body, *side));
    }
}

// Text of two kinds is compared as the wider kind (§22.2, §22.5).
static HirId widen_text(Body *body, HirId operand, TypeId other) {
    Program *program = body->program;
    const TypeId type = type_of(body, operand);
    if (is_byte_view(body, other))
        return convert_text(body, operand, program->lang.textAsByteView);
    if (type_is_optional(program, other) && is_byte_view(body, type_argument(program, other, 0)) &&
        SAME(type, type_optional(program, TY(STRING_VIEW))))
        return add_call(body, program->lang.optionalTextAsByteView, (TypeListId){0}, list_of(body, operand),
                        span_of(body, operand));
    const bool is_beside_text = SAME(other, TY(STRING_VIEW)) || SAME(other, type);
    return is_beside_text && SAME(viewed_type(body, type), TY(STRING_VIEW))
               ? lend_collection(body, operand, false, PHASE_AT_ONCE)
               : operand;
}

HirId check_equality(Body *body, const AstNode *node) {
    const Operator op = node->binary.op;
    if (without_parentheses(body, node->binary.right)->kind == AST_NULL)
        return check_null_test(body, node, node->binary.left);
    if (without_parentheses(body, node->binary.left)->kind == AST_NULL)
        return check_null_test(body, node, node->binary.right);
    HirId pair[2];
    check_operand_pair(body, node->binary.left, node->binary.right, NO_TYPE, pair);
    if (is_error(body, pair[0]) || is_error(body, pair[1]))
        return poison(body, node->span);
    if (diverges(body, pair[0]))
        return pair[0];
    open_cells(body, pair);
    lend_optionals(body, pair, node->span);
    for (size_t i = 0; i < COUNT_OF(pair); i++)
        pair[i] = widen_text(body, pair[i], type_of(body, pair[1 - i]));
    const HirId left = for_reading(body, pair[0]);
    HirId right = for_reading(body, pair[1]);
    const TypeId type = type_of(body, left);
    Program *program = body->program;
    const HirId derived = has_equality(program, type) ? (HirId){0} : compare_derived(body, node, left, right);
    if (PRESENT(derived))
        return derived;
    if (has_equality(program, type) && (type_is_optional(program, type) ||
                                        (type_is_view(program, type) && type_is_view(program, type_of(body, right)))))
        right = coerce(body, right, type);
    if (is_error(body, right))
        return right;
    if (!has_equality(program, type) || !(SAME(type, type_of(body, right)) || diverges(body, right)))
        return fail_operands(body, op, node->binary.operator_span, type, type_of(body, right));
    if (node_at(body, left)->kind == HIR_TEXT && node_at(body, right)->kind == HIR_TEXT) {
        const bool are_equal = SAME(node_at(body, left)->text, node_at(body, right)->text);
        return add_integer(body, TY(BOOL), are_equal == (op == OP_EQ), node->span);
    }
    return add_binary(body, op, left, right, node->span);
}
