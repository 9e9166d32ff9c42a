// Explicit conversions: `as`, which never loses information (§7, §27.2, §28.3), and `truncate`, which wraps.
#include "check/body/calls/calls.h"
#include "check/body/interop/interop.h"
#include "check/body/library/library.h"
#include "check/body/values/values.h"
#include "types/integer.h"

static HirId add_integer_cast(Body *body, HirId operand, TypeId type, Span span) {
    const HirNode *node = node_at(body, operand);
    const Type *target = shape(body, type);
    if (node->kind == HIR_INT && target->kind == TYPE_INT && shape(body, node->type)->kind != TYPE_GENERIC)
        return add_integer(body, type, integer_truncate(target, node->integer), span);
    return NODE(body, HIR_CAST, type, span, .cast = {.operand = operand, .kind = CAST_INTEGER});
}

static bool is_lossless(const Body *body, TypeId from_id, TypeId to_id) {
    const Program *program = body->program;
    const Type *from = shape(body, from_id);
    const Type *to = shape(body, to_id);
    if (from->kind == TYPE_C_CHAR || to->kind == TYPE_C_CHAR)
        return SAME(from_id, TY(U8)) || SAME(to_id, TY(U8)) || SAME(from_id, to_id);
    if (!type_is_integer(program, to_id))
        return false;
    if (from->kind == TYPE_BOOL || SAME(from_id, to_id))
        return true;
    if (!type_is_integer(program, from_id) || to->kind != TYPE_INT)
        return false;
    const unsigned from_bits = from->kind == TYPE_INT ? type_widest_bits(from) : 64; // As a type parameter may be.
    if (type_is_signed(program, from_id))
        return to->is_signed && type_widest_bits(to) >= from_bits;
    return type_is_unsigned(program, from_id) && type_widest_bits(to) >= from_bits + to->is_signed;
}

// What is lossless with 64-bit pointers may not be with narrower ones, and is then checked when the program runs.
static HirId add_lossless_cast(Body *body, HirId operand, TypeId type, Span span) {
    const TypeId written = type_of(body, operand);
    const Type *from = shape(body, written), *to = shape(body, type);
    const bool may_narrow = to->kind == TYPE_INT && to->bits < type_widest_bits(to) &&
                            (from->kind == TYPE_INT ? integer_max(from) > integer_max(to) : from->kind == TYPE_GENERIC);
    if (!may_narrow)
        return add_integer_cast(body, operand, type, span);
    const HirId wide =
        add_integer_cast(body, operand, type_is_signed(body->program, written) ? TY(I64) : TY(U64), span);
    const HirNode *node = node_at(body, wide);
    if (node->kind == HIR_INT && integer_is_kept(to, shape(body, node->type), node->integer))
        return add_integer_cast(body, wide, type, span);
    return NODE(body, HIR_CAST, type, span, .cast = {wide, CAST_INTEGER, .is_checked = true});
}

static HirId fail_narrowing(Body *body, const AstNode *cast, TypeId from, TypeId to) {
    const char *target = name_of(body, to);
    Diagnostic *diagnostic =
        report(body, DIAG_BAD_CAST, cast->span, "not every '%s' fits in '%s', so 'as' cannot convert it",
               name_of(body, from), target);
    diag_help(diagnostic,
              "'truncate<%s>(x)' wraps, 'checkedTruncate<%s>(x)' checks and 'saturatingTruncate<%s>(x)' clamps", target,
              target, target);
    const AstNode *operand = syntax(body, cast->cast.operand);
    const bool has_parentheses = operand->kind == AST_PAREN;
    diag_fix(diagnostic, REPAIR_GUESS, "wrap the value with 'truncate'", (Span){cast->span.start, cast->span.start},
             arena_format(body->arena, has_parentheses ? "truncate<%s>" : "truncate<%s>(", target));
    diag_edit(diagnostic, (Span){operand->span.end, cast->span.end}, has_parentheses ? "" : ")");
    return poison(body, cast->span);
}

static HirId fail_cast(Body *body, TypeId from, TypeId to, Span span) {
    const char *target = name_of(body, to);
    Diagnostic *diagnostic =
        report(body, DIAG_BAD_CAST, span, "'as' cannot convert '%s' to '%s'", name_of(body, from), target);
    if (type_is_view(body->program, from) && shape(body, to)->kind == TYPE_POINTER)
        diag_help(diagnostic, "the address of the first element is '.ptr'");
    return poison(body, span);
}

static HirId cast_to_pointer(Body *body, HirId operand, TypeId type, Span span) {
    const TypeId written = type_of(body, operand);
    const Type *from = shape(body, written);
    const Type *to = shape(body, type);
    if (type_is_thin_reference(body->program, written) &&
        (SAME(from->inner, to->inner) || boxes_hold(body, from->inner, to->inner))) {
        if (to->is_mutable && !from->is_mutable)
            return fail_cast(body, written, type, span);
        const HirId reference = coerce(body, operand, type_reference(body->program, to->inner, to->is_mutable));
        return is_error(body, reference)
                   ? reference
                   : NODE(body, HIR_CAST, type, span, .cast = {.operand = reference, .kind = CAST_TO_POINTER});
    }
    // `borrow x as *U` asks for the address of `x`, so it must not quietly convert the value of `x` instead.
    if (node_at(body, operand)->kind != HIR_BORROW)
        operand = read_through(body, operand);
    if (shape(body, type_of(body, operand))->kind == TYPE_POINTER)
        return NODE(body, HIR_CAST, type, span, .cast = {.operand = operand, .kind = CAST_TO_POINTER});
    if (SAME(type_of(body, operand), TY(USIZE)))
        return NODE(body, HIR_CAST, type, span, .cast = {.operand = operand, .kind = CAST_INTEGER_TO_POINTER});
    return fail_cast(body, written, type, span);
}

static TypeId literal_hint(const Body *body, AstId operand, TypeId target) {
    if (dependence_of(body, operand) != FLEXIBLE)
        return NO_TYPE;
    const TypeKind kind = shape(body, target)->kind;
    if (kind == TYPE_POINTER || kind == TYPE_FUNCTION)
        return TY(USIZE);
    return kind == TYPE_C_CHAR ? TY(U8) : target;
}

HirId check_cast(Body *body, const AstNode *node) {
    const TypeId type = resolve_type(body->checker, &body->scope, node->cast.type, POSITION_LOCAL);
    const Expectation hint = hinted(literal_hint(body, node->cast.operand, type));
    HirId operand = require_value(body, check_expression(body, node->cast.operand, hint));
    if (is_valueless(body, operand))
        return operand;
    if (shape(body, type)->has_error)
        return poison(body, node->span);
    if (shape(body, type)->kind == TYPE_POINTER)
        return cast_to_pointer(body, operand, type, node->span);
    operand = read_through(body, operand);
    const TypeId from = type_of(body, operand);
    const HirId number = cast_repr_enum(body, operand, type, node->span);
    if (PRESENT(number))
        return number;
    if (SAME(from, TY(USIZE)) && type_is_c_function(body->program, type))
        return NODE(body, HIR_CAST, type, node->span, .cast = {.operand = operand, .kind = CAST_INTEGER_TO_POINTER});
    if ((shape(body, from)->kind == TYPE_POINTER || type_is_c_function(body->program, from)) && SAME(type, TY(USIZE)))
        return NODE(body, HIR_CAST, type, node->span, .cast = {.operand = operand, .kind = CAST_POINTER_TO_INTEGER});
    if (type_is_float(body->program, from) || type_is_float(body->program, type))
        return check_float_cast(body, operand, type, node->span);
    if (is_lossless(body, from, type))
        return add_lossless_cast(body, operand, type, node->span);
    if (SAME(from, TY(BOOL)) && SAME(type, from))
        return add_binary(body, OP_NE, operand, add_integer(body, type, 0, node->span), node->span);
    if (type_is_integer(body->program, from) && type_is_integer(body->program, type))
        return fail_narrowing(body, node, from, type);
    return fail_cast(body, from, type, node->span);
}

HirId fail_conversion_target(Body *body, AstName name) {
    const char *text = text_of(body, name.symbol);
    return fail(body, DIAG_UNSUPPORTED, name.span, "'%s' takes one type argument, as in '%s<T>(x)'", text, text);
}

HirId check_conversion(Body *body, const AstNode *call) {
    const AstNode *callee = syntax(body, call->call.callee);
    const AstName name = callee->member.name;
    const AstTypeList targets = ast_type_arguments(callee);
    if (call->call.arguments.count != 1)
        return fail_argument_count(body, text_of(body, name.symbol), 1, call->call.arguments, call->span);
    const HirId operand = check_operand(body, call->call.arguments.items[0], NO_TYPE);
    if (targets.count != 1)
        return fail_conversion_target(body, name);
    const TypeId type = resolve_type(body->checker, &body->scope, targets.items[0], POSITION_LOCAL);
    if (shape(body, type)->has_error)
        return poison(body, call->span);
    if (is_valueless(body, operand))
        return operand;
    if (is_named(body, name.symbol, "round"))
        return add_rounding(body, operand, type, call->span);
    if (type_is_integer(body->program, type) && type_is_float(body->program, type_of(body, operand)))
        return add_float_truncation(body, operand, type, call->span);
    if (!type_is_integer(body->program, type) || !type_is_integer(body->program, type_of(body, operand)))
        return fail(body, DIAG_BAD_OPERAND, call->span, "'truncate' converts a number to an integer, not '%s' to '%s'",
                    name_of(body, type_of(body, operand)), name_of(body, type));
    return add_integer_cast(body, operand, type, call->span);
}
