// Expressions that make values: names, literals, operators, casts, aggregates, optionals and results.
#ifndef CHECK_BODY_VALUES_VALUES_H
#define CHECK_BODY_VALUES_VALUES_H

#include "check/body/body.h"

// literals.c

// How much an expression's type depends on its context. Of several that must agree, the lowest is checked first.
typedef enum {
    OWN_TYPE,
    FLEXIBLE,      // Unsuffixed literals and operators on them (§5).
    NEEDS_CONTEXT, // `null`, `Ok(…)`, `Err(…)`, `[]`.
} Dependence;

Dependence dependence_of(const Body *body, AstId id);
bool is_literal_arithmetic(const Body *body, AstId id);

// What a value must be to meet the expectation once it is wrapped in `Some` as often as needed.
TypeId expected_payload(const Body *body, Expectation expected);

// The `T` of an expected `Result<T, E>`; absent otherwise.
static inline TypeId expected_success(const Body *body, Expectation expected) {
    const TypeId result = expected_payload(body, expected);
    return PRESENT(result) && type_is_result(body->program, result) ? type_argument(body->program, result, 0) : NO_TYPE;
}

HirId check_integer_literal(Body *body, const AstNode *literal, bool is_negated, Span span, Expectation expected);
HirId check_string_literal(Body *body, const AstNode *literal);

// names.c

HirId check_name(Body *body, const AstNode *name, Expectation expected);
// Reports N0401 for an AST_MEMBER that would be a public item but for a local.
void warn_of_hidden_dependency(Body *body, const AstNode *member);

HirId check_this(Body *body, Span span);
HirId use_constant(Body *body, ConstantId constant, Span span);
HirId fail_unknown_name(Body *body, AstName name);
TypeName type_named_by(Body *body, AstId id);
TypeName resolve_type_name(Body *body, AstName name, AstTypeList arguments, Span span);
TypeName resolve_type_path(Body *body, AstNameList path, AstTypeList arguments, Span span);
bool names_builtin(const Body *body, const AstNode *callee, const char *name);

// operators.c

HirId check_unary(Body *body, const AstNode *operation, Expectation expected);
HirId check_binary(Body *body, AstId id, Expectation expected);
HirId check_shift_amount(Body *body, AstId id);
bool require_arithmetic(Body *body, Operator op, Span span, TypeId left, TypeId right);
void check_operand_pair(Body *body, AstId left_syntax, AstId right_syntax, TypeId hint, HirId pair[2]);
HirId fail_operands(Body *body, Operator op, Span span, TypeId left, TypeId right);
HirId add_binary(Body *body, Operator op, HirId left, HirId right, Span span);
HirId add_not(Body *body, HirId operand, Span span);

// equality.c, casts.c

HirId check_equality(Body *body, const AstNode *comparison);
TypeId optional_referent(const Body *body, TypeId type); // The `T` of a `borrow T?` or a `borrow mut T?`.
HirId check_cast(Body *body, const AstNode *cast);
HirId check_conversion(Body *body, const AstNode *call); // `truncate` or `round`.
HirId fail_conversion_target(Body *body, AstName name);

// derived.c

// `==` or `!=` on operands that the operator itself does not take. Absent if no `@derive(Equal)` applies either.
HirId compare_derived(Body *body, const AstNode *comparison, HirId left, HirId right);
HirId check_derive_helper(Body *body, const AstNode *call); // `$variant` or `$key`.

// floats.c

bool has_float_suffix(const Body *body, const AstNode *literal);
HirId check_float_literal(Body *body, const AstNode *literal, Expectation expected);

// Refuses flexible integer literals where `wanted` is a float, and flexible floats where it is an integer (§35.2).
HirId require_kind_of_number(Body *body, HirId value, AstId written, TypeId wanted);

// `as` from or to a float, `round`, and `truncate` from a float to an integer.
HirId check_float_cast(Body *body, HirId operand, TypeId type, Span span);
HirId add_rounding(Body *body, HirId operand, TypeId type, Span span);
HirId add_float_truncation(Body *body, HirId operand, TypeId type, Span span);

// aggregates.c

HirId check_struct_literal(Body *body, const AstNode *literal, Expectation expected);
HirId check_variant(Body *body, TypeName owner, uint32_t variant, AstList payloads, Span span, Expectation expected);
HirId check_array_literal(Body *body, const AstNode *literal, Expectation expected);
HirId check_repeat(Body *body, const AstNode *literal, Expectation expected);
HirId check_type_member(Body *body, TypeName owner, const AstNode *member, Expectation expected);

// Finds a field that a literal or a pattern names, and marks it in `seen`. False after an error.
bool claim_field(Body *body, TypeId owner, AstName name, bool *seen, uint32_t *index);
void report_missing_fields(Body *body, TypeId owner, const bool *seen, Span span);

// fallible.c

HirId check_null(Body *body, Span span, Expectation expected);
HirId check_some(Body *body, const AstNode *call, Expectation expected);
HirId check_result_value(Body *body, const AstNode *call, uint32_t variant, Expectation expected);
HirId check_unwrap(Body *body, const AstNode *operation, Expectation expected);
HirId check_try(Body *body, const AstNode *operation, Expectation expected);
// Once a closure's result type is known.
void finish_early_propagations(Body *body);
HirId check_fallback(Body *body, const AstNode *operation);

#endif
