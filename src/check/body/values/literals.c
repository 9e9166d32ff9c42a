// Integer and string literals (§4), and which expressions take their type from their context (§5).
#include "check/body/interop/interop.h"
#include "check/body/values/values.h"
#include "types/integer.h"

#include <inttypes.h>

enum { LAST_ASCII = 0x7F };

// Whether the expression is made of number literals and arithmetic alone.
static bool is_made_of_literals(const Body *body, AstId id, bool allows_suffix) {
    const AstNode *node = without_parentheses(body, id);
    if (node->kind == AST_INT)
        return allows_suffix || !PRESENT(node->integer.suffix);
    if (node->kind == AST_FLOAT)
        return allows_suffix || !has_float_suffix(body, node);
    if (node->kind == AST_UNARY)
        return node->unary.op != OP_NOT && is_made_of_literals(body, node->unary.operand, allows_suffix);
    return node->kind == AST_BINARY && !operator_is_comparison(node->binary.op) &&
           is_made_of_literals(body, node->binary.right, allows_suffix) &&
           is_made_of_literals(body, node->binary.left, allows_suffix);
}

bool is_literal_arithmetic(const Body *body, AstId id) {
    return is_made_of_literals(body, id, true);
}

// Branches depend on their context as little as the least dependent one does.
static Dependence join_branch(const Body *body, Dependence so_far, AstId branch) {
    const AstNode *node = syntax(body, branch);
    const AstId value = node->kind == AST_BLOCK ? node->block.value : branch;
    if (so_far == OWN_TYPE || !PRESENT(value))
        return so_far;
    const Dependence own = dependence_of(body, value);
    return own < so_far ? own : so_far;
}

Dependence dependence_of(const Body *body, AstId id) {
    const AstNode *node = without_parentheses(body, id);
    Dependence dependence = NEEDS_CONTEXT;
    switch (node->kind) {
    case AST_NULL:
        return NEEDS_CONTEXT;
    case AST_ARRAY:
        return node->list.count == 0 ? NEEDS_CONTEXT : OWN_TYPE;
    case AST_CALL: {
        const AstNode *callee = syntax(body, node->call.callee);
        return names_builtin(body, callee, "Ok") || names_builtin(body, callee, "Err") ? NEEDS_CONTEXT : OWN_TYPE;
    }
    case AST_CLOSURE:
        FOR_EACH (const AstParameter, parameter, node->closure.parameters)
            if (!PRESENT(parameter->type))
                return NEEDS_CONTEXT;
        return syntax(body, node->closure.body)->kind == AST_BLOCK ? NEEDS_CONTEXT
                                                                   : dependence_of(body, node->closure.body);
    case AST_BLOCK:
        return PRESENT(node->block.value) ? dependence_of(body, node->block.value) : OWN_TYPE;
    case AST_IF:
        return join_branch(body, join_branch(body, dependence, node->branch.then), node->branch.otherwise);
    case AST_MATCH:
        FOR_EACH (const AstArm, arm, node->match.arms)
            dependence = join_branch(body, dependence, arm->body);
        return dependence;
    default:
        return is_made_of_literals(body, id, false) ? FLEXIBLE : OWN_TYPE;
    }
}

TypeId expected_payload(const Body *body, Expectation expected) {
    TypeId type = expected.type;
    while (PRESENT(type) && type_is_optional(body->program, type))
        type = type_argument(body->program, type, 0);
    return type;
}

static TypeId suffix_type(const Body *body, Symbol suffix) {
#define X(name, text, bits, is_signed) \
    if (is_named(body, suffix, text))  \
        return TY(name);
    INTEGER_TYPES(X)
#undef X
    return TY(ERROR); // The lexer has reported it.
}

static TypeId literal_type(const Body *body, const AstNode *literal, Expectation expected) {
    if (PRESENT(literal->integer.suffix))
        return suffix_type(body, literal->integer.suffix);
    const TypeId wanted = expected_payload(body, expected);
    if (PRESENT(wanted) && (type_is_integer(body->program, wanted) || SAME(wanted, TY(ERROR))))
        return wanted;
    return literal->integer.is_character ? TY(U32) : TY(I32);
}

static HirId fail_range(Body *body, TypeId type, bool is_negated, uint64_t magnitude, Span span) {
    Diagnostic *diagnostic = report(body, DIAG_LITERAL_OUT_OF_RANGE, span, "%s%" PRIu64 " does not fit in '%s'",
                                    is_negated ? "-" : "", magnitude, name_of(body, type));
    const Type *integer = shape(body, type);
    if (integer->kind == TYPE_INT) {
        Buffer range = {.arena = body->arena};
        integer_print(&range, integer, integer_min(integer));
        buffer_text(&range, " to ");
        integer_print(&range, integer, integer_max(integer));
        diag_label(diagnostic, "'%s' holds %s", name_of(body, type), buffer_string(&range));
    }
    return poison(body, span);
}

HirId check_integer_literal(Body *body, const AstNode *literal, bool is_negated, Span span, Expectation expected) {
    const TypeId type = literal_type(body, literal, expected);
    const Type *integer = shape(body, type);
    const uint64_t magnitude = literal->integer.value;
    if (integer->has_error)
        return poison(body, span);
    // A type parameter may be any integer type, so it holds what all of them do.
    const bool fits = integer->kind == TYPE_INT
                          ? integer_fits(integer, is_negated, magnitude)
                          : magnitude <= INT8_MAX && (!is_negated || type_is_signed(body->program, type));
    if (literal->integer.is_character && integer->bits == 8 && magnitude > LAST_ASCII)
        return fail(body, DIAG_LITERAL_OUT_OF_RANGE, span,
                    "this character is not ASCII: it is several bytes in UTF-8, and no '%s' equals it",
                    name_of(body, type));
    if (!fits)
        return fail_range(body, type, is_negated, magnitude, span);
    return add_integer(body, type, is_negated ? 0 - magnitude : magnitude, span);
}

static bool is_name_byte(char c) {
    return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

// N0400. The source is scanned, not the value, because `\{` is how a brace is declared to be meant.
static void warn_of_interpolation(Body *body, Span span) {
    const char *start = source_text_at(body->program->sources, span.start), *end = start + (span.end - span.start);
    for (const char *at = start; at < end; at++) {
        if (*at == '\\') {
            at += at[1] == 'u' ? 2 : 1;
            continue;
        }
        if (*at != '{')
            continue;
        size_t length = 0;
        while (is_name_byte(at[1 + length]))
            length++;
        if (length == 0 || at[1 + length] != '}')
            continue;
        const Symbol name = intern(body->program->interner, at + 1, length);
        if (!PRESENT(find_local(body, name)) && peek_item(body->checker, &body->scope, name).kind != ITEM_CONSTANT)
            continue;
        const uint32_t brace = span.start + (uint32_t)(at - start);
        Diagnostic *diagnostic =
            report(body, DIAG_UNINTERPOLATED_NAME, (Span){brace, brace + (uint32_t)length + 2},
                   "'{%s}' stays as it is written: strings are not interpolated", text_of(body, name));
        diag_help(diagnostic, "write the value separately, or '\\{' if the brace is meant");
        diag_fix(diagnostic, REPAIR_CERTAIN, "keep the brace as text", (Span){brace, brace + 1}, "\\{");
    }
}

HirId check_string_literal(Body *body, const AstNode *literal) {
    if (literal->text.is_c_string)
        return add_c_string(body, literal->text.bytes, literal->span);
    if (literal->text.has_plain_brace && body->scope.package->is_editable)
        warn_of_interpolation(body, literal->span);
    return NODE(body, HIR_TEXT, TY(STRING_VIEW), literal->span, .text = literal->text.bytes);
}
