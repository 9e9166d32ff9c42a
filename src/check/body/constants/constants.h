// What is evaluated at compile time: constants, const parameters and the initialisers of statics.
#ifndef CHECK_BODY_CONSTANTS_CONSTANTS_H
#define CHECK_BODY_CONSTANTS_CONSTANTS_H

#include "check/body/body.h"
#include "check/body/calls/calls.h"

enum { LONGEST_CONSTANT_TEXT = 16 << 20 }; // §10

// embed.c

HirId check_embed(Body *body, const AstNode *call, bool is_text);

// instance_values.c

// What only an instance knows: a const parameter, and `owner.name` for a type parameter. The second may be absent.
HirId use_const_parameter(Body *body, TypeId parameter, Span span);
HirId use_interface_constant(Body *body, TypeId owner, AstName name, Span span);
bool reads_const_parameter(const Body *body, HirId value);

// constants.c

HirId fail_arithmetic(Body *body, Operator op, TypeId type, uint64_t left, uint64_t right, Span span);
Value *new_value(Body *body, ValueKind kind, TypeId type, uint32_t element_count);
const Value *evaluate(Body *body, HirId id); // Null after an error.
const Value *evaluate_constant_form(Body *body, const HirNode *node);

static inline DiagCode not_constant_code(const Body *body) {
    return body->is_initialiser ? DIAG_BAD_INITIALISER : DIAG_NOT_CONSTANT;
}

// statics.c

HirId use_static(Body *body, StaticId id, const AstNode *name);
bool names_c_value(const Body *body, Symbol name); // A `const NAME: T;`.
bool names_here(const Body *body, const AstNode *node);
HirId check_here(Body *body, Span span, Expectation expected);
HirId check_table(Body *body, const AstNode *literal, Expectation expected);
bool reject_run_time_call(Body *body, const Function *callee, Span span);

// Gives a byte array's slot the value of a string literal. False after an error.
bool prepare_imported_literal(Body *body, const Adt *adt, const HirNode *literal, Slot *slots);

// initialiser_forms.c

bool require_initialiser(Body *body, HirId value); // Reports N0338 otherwise.
bool is_repeatable(Body *body, HirId value);       // Though it is not Copy (§16).
HirId returned_value(const HirBody *hir);          // None unless returning it is all that the function does.
void check_constant_function(Body *body);

// initialisers.c

const Value *evaluate_initialiser(Body *body, HirId id);
const Value *evaluate_initialiser_form(Body *body, const HirNode *node);

// Gives the node that `id` names. While a call of a `@constant` function is evaluated, that is the function's node,
// with the call's type arguments substituted and with the call's span.
HirNode node_to_evaluate(Body *body, HirId id);

#endif
