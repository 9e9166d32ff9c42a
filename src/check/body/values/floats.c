// Float literals and conversions (§35.2, §35.4). A known float is a HIR_INT that holds its representation.
#include "types/floats.h"
#include "check/body/calls/calls.h"
#include "check/body/values/values.h"

// The suffix is all that has an `f` in it.
bool has_float_suffix(const Body *body, const AstNode *literal) {
    return strchr(text_of(body, literal->text.bytes), 'f') != NULL;
}

static TypeId literal_type(const Body *body, const AstNode *literal, Expectation expected) {
    if (has_float_suffix(body, literal))
        return strstr(text_of(body, literal->text.bytes), "f32") ? TY(F32) : TY(F64);
    const TypeId wanted = expected_payload(body, expected);
    return SAME(wanted, TY(F32)) ? wanted : TY(F64);
}

HirId check_float_literal(Body *body, const AstNode *literal, Expectation expected) {
    if (refuses_floats(body->checker, &body->scope, literal->span))
        return poison(body, literal->span);
    const TypeId type = literal_type(body, literal, expected);
    Buffer decimal = {.arena = body->arena};
    for (const char *c = text_of(body, literal->text.bytes); *c && *c != 'f'; c++)
        if (*c != '_')
            buffer_char(&decimal, *c);
    uint64_t bits = 0;
    if (!float_parse(shape(body, type), buffer_string(&decimal), &bits))
        return fail(body, DIAG_LITERAL_OUT_OF_RANGE, literal->span, "this number is too large for '%s'",
                    name_of(body, type));
    return add_integer(body, type, bits, literal->span);
}

static bool is_number(const Body *body, TypeId type) {
    return type_is_float(body->program, type) || type_is_integer(body->program, type);
}

HirId require_kind_of_number(Body *body, HirId value, AstId written, TypeId wanted) {
    const TypeId have = type_of(body, value);
    const bool is_other_kind = type_is_float(body->program, have) != type_is_float(body->program, wanted) &&
                               is_number(body, have) && is_number(body, wanted);
    return is_other_kind && dependence_of(body, written) == FLEXIBLE ? fail_mismatch(body, value, wanted) : value;
}

static HirId add_float_cast(Body *body, HirId operand, TypeId type, Span span) {
    return NODE(body, HIR_CAST, type, span, .cast = {.operand = operand, .kind = CAST_TO_FLOAT});
}

static HirId add_widening(Body *body, HirId operand, TypeId type, Span span) {
    const HirNode *node = node_at(body, operand);
    if (node->kind != HIR_INT)
        return add_float_cast(body, operand, type, span);
    return add_integer(body, type, float_widen(shape(body, type), shape(body, node->type), node->integer), span);
}

HirId check_float_cast(Body *body, HirId operand, TypeId type, Span span) {
    const TypeId written = type_of(body, operand);
    const Type *to = shape(body, type);
    if (to->kind == TYPE_FLOAT && float_holds_all(to, shape(body, written)))
        return add_widening(body, operand, type, span);
    const char *target = name_of(body, type);
    Diagnostic *diagnostic = report(body, DIAG_BAD_CAST, span, "'as' cannot convert every '%s' to '%s' exactly",
                                    name_of(body, written), target);
    if (is_number(body, written) && to->kind == TYPE_FLOAT)
        diag_help(diagnostic, "'round<%s>(x)' gives the nearest value", target);
    else if (type_is_integer(body->program, type))
        diag_help(diagnostic, "'truncate<%s>(x)' drops the fraction, and panics if the rest does not fit", target);
    return poison(body, span);
}

HirId add_rounding(Body *body, HirId operand, TypeId type, Span span) {
    if (type_is_float(body->program, type) && is_number(body, type_of(body, operand)))
        return add_float_cast(body, operand, type, span);
    return fail(body, DIAG_BAD_OPERAND, span, "'round' converts a number to a float, not '%s' to '%s'",
                name_of(body, type_of(body, operand)), name_of(body, type));
}

HirId add_float_truncation(Body *body, HirId operand, TypeId type, Span span) {
    const HirNode *node = node_at(body, operand);
    uint64_t integer = 0;
    if (node->kind == HIR_INT && shape(body, type)->kind == TYPE_INT) {
        if (float_truncate(shape(body, node->type), node->integer, shape(body, type), &integer))
            return add_integer(body, type, integer, span);
        if (!body->function)
            return fail(body, DIAG_NOT_CONSTANT, span, "this float is out of the range of '%s'", name_of(body, type));
    }
    const HirId wide = add_widening(body, operand, TY(F64), span);
    return add_call(body, body->program->lang.truncateFloat, type_list_intern(body->program, &type, 1),
                    list_of(body, wide), span);
}
