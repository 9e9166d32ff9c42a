// `==` on derived types, and the parts of a derived impl (syntax/derive.c) that depend on a field's type (§28.7).
//
// The library's `Equality` says how the parts of a value compare. Generic code may assume it of any type parameter, and
// instances/survey.c reports the instance for which that is untrue.
#include "check/body/calls/calls.h"
#include "check/body/library/library.h"
#include "check/body/places/places.h"
#include "check/body/values/values.h"

// A derived type, or sequences, cells and Copy optionals of one.
static bool is_of_derived_type(Body *body, TypeId type) {
    Program *program = body->program;
    for (;;) {
        const TypeId view = type_is_view(program, type) ? type : viewed_type(body, type);
        if (PRESENT(view))
            type = shape(body, shape(body, view)->inner)->inner;
        else if (shape(body, type)->kind == TYPE_ARRAY || type_is_thin_reference(program, type))
            type = shape(body, type)->inner;
        else if ((type_is_optional(program, type) && type_is_copy(program, type)) ||
                 type_is_instance(program, type, program->lang.cell))
            type = type_argument(program, type, 0);
        else
            return type_has_derived_equal(program, type);
    }
}

static HirId fail_part(Body *body, const AstNode *comparison, TypeId type) {
    const AstNode *part = syntax(body, comparison->binary.left);
    const char *what = part->kind == AST_MEMBER
                           ? arena_format(body->arena, "the field '%s'", text_of(body, part->member.name.symbol))
                           : "a payload";
    return fail(body, DIAG_BAD_OPERAND, comparison->span, "cannot derive 'Equal': %s is a '%s', which has no '=='",
                what, name_of(body, type));
}

HirId compare_derived(Body *body, const AstNode *comparison, HirId left, HirId right) {
    Program *program = body->program;
    const TypeId type = type_of(body, left);
    const bool is_part = source_is_synthesised(comparison->span.start);
    if (!PRESENT(program->lang.isEqualTo) || !(is_part || is_of_derived_type(body, type)))
        return (HirId){0};
    if (type_is_optional(program, type) || (type_is_view(program, type) && type_is_view(program, type_of(body, right))))
        right = coerce(body, right, type);
    if (is_error(body, right))
        return right;
    if (!SAME(type, type_of(body, right)))
        return (HirId){0};
    if (!type_has_equality(program, type))
        return fail_part(body, comparison, type);
    HirList operands;
    LIST_ALLOC(body->arena, &operands, 2);
    operands.items[0] = lend(body, left, false, PHASE_AT_ONCE, span_of(body, left));
    operands.items[1] = lend(body, right, false, PHASE_AT_ONCE, span_of(body, right));
    const HirId equal =
        add_call(body, program->lang.isEqualTo, type_list_intern(program, &type, 1), operands, comparison->span);
    return comparison->binary.op == OP_EQ ? equal : add_not(body, equal, comparison->span);
}

// A `match` that gives the number of the value's variant, as a `u32`.
static HirId add_variant_index(Body *body, HirId value, Span span) {
    const TypeId type = type_of(body, value);
    HirArmList arms;
    LIST_ALLOC(body->arena, &arms, type_adt_of(body->program, type)->variants.count);
    for (uint32_t i = 0; i < arms.count; i++) {
        HirPattern pattern = {.kind = HIR_PATTERN_VARIANT, .type = type, .span = span, .fields.variant = i};
        const TypeList payloads = type_fields(body->program, type, i);
        LIST_ALLOC(body->arena, &pattern.fields.patterns, payloads.count);
        for (uint32_t at = 0; at < payloads.count; at++)
            pattern.fields.patterns.items[at] = hir_add_pattern(
                body->hir, &(HirPattern){.kind = HIR_PATTERN_ANY, .type = payloads.items[at], .span = span});
        arms.items[i] =
            (HirArm){.pattern = hir_add_pattern(body->hir, &pattern), .body = add_integer(body, TY(U32), i, span)};
    }
    return NODE(body, HIR_MATCH, TY(U32), span, .match = {value, arms});
}

// `$variant(e)` is the index of an enum's variant. `$key<I>(e)` is `e`, or that index if `e` is of an enum that has
// neither payloads nor an impl of `I`.
HirId check_derive_helper(Body *body, const AstNode *call) {
    const AstNode *callee = syntax(body, call->call.callee);
    const HirId value = check_operand(body, call->call.arguments.items[0], NO_TYPE);
    const TypeId type = type_of(body, value);
    if (is_named(body, callee->member.name.symbol, "$variant"))
        return type_is_enum(body->program, type) ? add_variant_index(body, value, call->span)
                                                 : poison(body, call->span);
    const Symbol name = ast_type(body->ast, callee->member.type_arguments->items[0])->named.path.items[0].symbol;
    const Bound key = {peek_item(body->checker, &body->scope, name).interface,
                       type_list_intern(body->program, &type, 1)};
    if (type_is_fieldless_enum(body->program, type) && !type_implements(body->program, type, key))
        return add_variant_index(body, value, call->span);
    return require_bound(body->checker, type, key, call->span) ? value : poison(body, call->span);
}
