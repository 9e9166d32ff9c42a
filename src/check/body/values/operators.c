// Arithmetic, bit and ordering operators (§5, §6). An operation on known integers is folded here. If it would panic
// it is an error when written with literals alone, and is otherwise left to panic when it runs.
#include "check/body/constants/constants.h"
#include "check/body/interop/interop.h"
#include "check/body/values/values.h"
#include "types/floats.h"
#include "types/integer.h"

// Or a known float, on which no operation fails.
static bool is_known_integer(const Body *body, HirId id) {
    const HirNode *node = node_at(body, id);
    return node->kind == HIR_INT && shape(body, node->type)->kind != TYPE_GENERIC;
}

// For a unary operator, `right` is absent.
static HirId add_operation(Body *body, Operator op, HirId left, HirId right, Span span) {
    const TypeId operand_type = type_of(body, left);
    const TypeId type = operator_is_comparison(op) ? TY(BOOL) : operand_type;
    if (is_known_integer(body, left) && (!PRESENT(right) || is_known_integer(body, right))) {
        const uint64_t a = node_at(body, left)->integer, b = PRESENT(right) ? node_at(body, right)->integer : 0;
        uint64_t result = 0;
        if (type_is_float(body->program, operand_type))
            return add_integer(body, type, float_apply(shape(body, operand_type), op, a, b), span);
        if (!SAME(operand_type, TY(C_CHAR)) &&
            integer_apply(shape(body, operand_type), op, a, b, &result) == INTEGER_OK)
            return add_integer(body, type, result, span);
    }
    return NODE(body, PRESENT(right) ? HIR_BINARY : HIR_UNARY, type, span, .binary = {left, right, op});
}

HirId add_binary(Body *body, Operator op, HirId left, HirId right, Span span) {
    return add_operation(body, op, left, right, span);
}

HirId add_not(Body *body, HirId operand, Span span) {
    return add_operation(body, OP_NOT, operand, (HirId){0}, span);
}

// Whether the node is an operation that could not be folded although its operands are known.
static bool is_sure_to_panic(const Body *body, HirId id) {
    const HirNode *node = node_at(body, id);
    return node->kind != HIR_INT && is_known_integer(body, node->binary.left) &&
           (node->kind == HIR_UNARY || is_known_integer(body, node->binary.right));
}

static HirId fail_operation(Body *body, HirId id) {
    const HirNode node = *node_at(body, id);
    const uint64_t right = node.kind == HIR_BINARY ? node_at(body, node.binary.right)->integer : 0;
    return fail_arithmetic(body, node.binary.op, node.type, node_at(body, node.binary.left)->integer, right, node.span);
}

static HirId fail_unary(Body *body, Operator op, TypeId type, Span span) {
    const char *wanted = "a 'bool'";
    if (op != OP_NOT)
        wanted = op == OP_NEG ? "a signed integer or a float" : "an unsigned integer";
    Diagnostic *diagnostic =
        report(body, DIAG_BAD_OPERAND, span, "'%s' needs %s, not '%s'", operator_text(op), wanted, name_of(body, type));
    if (op == OP_NOT && type_is_integer(body->program, type))
        diag_help(diagnostic, "compare with '== 0', or flip the bits with '~'");
    return poison(body, span);
}

HirId check_unary(Body *body, const AstNode *node, Expectation expected) {
    const Operator op = node->unary.op;
    const AstNode *inner = syntax(body, node->unary.operand);
    if (op == OP_NEG && inner->kind == AST_INT)
        return check_integer_literal(body, inner, true, node->span, expected);
    const HirId operand = check_operand(body, node->unary.operand, expected_payload(body, expected));
    if (is_valueless(body, operand))
        return operand;
    const TypeId type = type_of(body, operand);
    const bool applies =
        (op == OP_NOT && SAME(type, TY(BOOL))) ||
        (op == OP_NEG && (type_is_signed(body->program, type) || type_is_float(body->program, type))) ||
        (op == OP_BIT_NOT && type_is_unsigned(body->program, type));
    if (!applies)
        return fail_unary(body, op, type, node->span);
    const HirId result = add_operation(body, op, operand, (HirId){0}, node->span);
    if (is_sure_to_panic(body, result) && is_literal_arithmetic(body, node->unary.operand))
        return fail_operation(body, result);
    return result;
}

HirId fail_operands(Body *body, Operator op, Span span, TypeId left, TypeId right) {
    const Program *program = body->program;
    const char *text = operator_text(op);
    Diagnostic *diagnostic =
        SAME(left, right)
            ? report(body, DIAG_BAD_OPERAND, span, "'%s' does not apply to '%s'", text, name_of(body, left))
            : report(body, DIAG_BAD_OPERAND, span, "'%s' does not apply to '%s' and '%s'", text, name_of(body, left),
                     name_of(body, right));
    const bool are_integers = type_is_integer(program, left) && type_is_integer(program, right);
    if (are_integers && (SAME(left, right) || operator_is_shift(op)))
        diag_help(diagnostic, "bit operators and shifts take unsigned integers: reinterpret with 'truncate<…>(x)'");
    else if (are_integers)
        diag_help(diagnostic, "both operands must have one type: widen one with 'as'");
    else if (shape(body, left)->kind == TYPE_GENERIC)
        diag_help(diagnostic, "generic code can use only the methods of a parameter's bounds");
    else if (shape(body, left)->kind == TYPE_POINTER)
        diag_help(diagnostic, "move a pointer with '.add(n)', and order two by comparing 'p as usize'");
    else if (type_is_enum(program, left) && SAME(left, right))
        diag_help(diagnostic, "test an enum with 'match' or 'is'");
    return poison(body, span);
}

bool require_arithmetic(Body *body, Operator op, Span span, TypeId left, TypeId right) {
    const Program *program = body->program;
    const bool is_shift = operator_is_shift(op);
    const bool takes_left = is_shift || operator_is_bitwise(op)
                                ? type_is_unsigned(program, left)
                                : type_is_integer(program, left) || (type_is_float(program, left) && op != OP_REM);
    const bool takes_right = SAME(right, TY(NEVER)) || (is_shift ? type_is_integer(program, right) : SAME(left, right));
    if (takes_left && takes_right)
        return true;
    fail_operands(body, op, span, left, right);
    return false;
}

// The operand that knows its type is checked first, and guides the other (§5).
void check_operand_pair(Body *body, AstId left_syntax, AstId right_syntax, TypeId hint, HirId pair[2]) {
    const Dependence left = dependence_of(body, left_syntax);
    const bool right_leads = left != OWN_TYPE && dependence_of(body, right_syntax) < left;
    const HirId leader = check_operand(body, right_leads ? right_syntax : left_syntax, hint);
    if (!diverges(body, leader))
        hint = type_of(body, leader);
    const TypeId referent = optional_referent(body, hint);
    if (PRESENT(referent) && type_is_copy(body->program, referent))
        hint = type_optional(body->program, referent);
    pair[right_leads] = leader;
    const AstId follower = right_leads ? left_syntax : right_syntax;
    pair[!right_leads] = check_operand(body, follower, hint);
    if (right_leads || left == OWN_TYPE)
        pair[!right_leads] = require_kind_of_number(body, pair[!right_leads], follower, type_of(body, leader));
}

HirId check_shift_amount(Body *body, AstId id) {
    return check_operand(body, id, dependence_of(body, id) == FLEXIBLE ? TY(U32) : NO_TYPE);
}

static void check_operands(Body *body, const AstNode *node, Expectation expected, HirId pair[2]) {
    const Operator op = node->binary.op;
    if (operator_is_comparison(op))
        expected = NO_EXPECTATION;
    const bool is_fixed = expected.is_exact && type_is_integer(body->program, expected.type);
    const TypeId hint = expected_payload(body, expected);
    if (!is_fixed && !operator_is_shift(op)) {
        check_operand_pair(body, node->binary.left, node->binary.right, hint, pair);
        return;
    }
    pair[0] = is_fixed ? check_value(body, node->binary.left, hint) : check_operand(body, node->binary.left, hint);
    pair[1] = operator_is_shift(op) ? check_shift_amount(body, node->binary.right)
                                    : check_value(body, node->binary.right, is_error(body, pair[0]) ? TY(ERROR) : hint);
}

static bool is_c_string(const Body *body, TypeId type) {
    return type_is_instance(body->program, type, body->program->lang.cStr);
}

// Absent if it is not constant.
static Symbol constant_text(Body *body, HirId id) {
    if (is_c_string(body, type_of(body, id)))
        return constant_c_text(body, id);
    return node_at(body, id)->kind == HIR_TEXT ? node_at(body, id)->text : (Symbol){0};
}

static HirId join_texts(Body *body, const HirId pair[2], Span span) {
    const Symbol left = constant_text(body, pair[0]), right = constant_text(body, pair[1]);
    if (!PRESENT(left) || !PRESENT(right))
        return fail(body, not_constant_code(body), span, "'+' joins only constant texts");
    Interner *interner = body->program->interner;
    const bool is_for_c = is_c_string(body, type_of(body, pair[1]));
    if (is_for_c && memchr(symbol_text(interner, left), 0, symbol_length(interner, left)))
        return fail(body, DIAG_BAD_ESCAPE, span, "a C string cannot hold a NUL, and the text before the '+' has one");
    if ((size_t)symbol_length(interner, left) + symbol_length(interner, right) > LONGEST_CONSTANT_TEXT)
        return fail(body, not_constant_code(body), span, "a constant text may be at most 16 MiB long");
    Buffer joined = {.arena = body->arena};
    buffer_bytes(&joined, symbol_text(interner, left), symbol_length(interner, left));
    buffer_bytes(&joined, symbol_text(interner, right), symbol_length(interner, right));
    const Symbol text = intern(interner, joined.bytes, joined.length);
    return is_for_c ? add_c_string(body, text, span) : NODE(body, HIR_TEXT, TY(STRING_VIEW), span, .text = text);
}

HirId check_binary(Body *body, AstId id, Expectation expected) {
    const AstNode *node = syntax(body, id);
    const Operator op = node->binary.op;
    if (op == OP_EQ || op == OP_NE)
        return check_equality(body, node);
    HirId pair[2];
    check_operands(body, node, expected, pair);
    if (is_error(body, pair[0]) || is_error(body, pair[1]))
        return poison(body, node->span);
    if (diverges(body, pair[0]))
        return pair[0];
    const TypeId left = type_of(body, pair[0]);
    const TypeId right = type_of(body, pair[1]);
    if (!body->function && op == OP_ADD && SAME(left, TY(STRING_VIEW)) &&
        (SAME(left, right) || is_c_string(body, right)))
        return join_texts(body, pair, node->span);
    if (!require_arithmetic(body, op, node->binary.operator_span, left, right))
        return poison(body, node->span);
    const HirId result = add_operation(body, op, pair[0], pair[1], node->span);
    return is_sure_to_panic(body, result) && is_literal_arithmetic(body, id) ? fail_operation(body, result) : result;
}
