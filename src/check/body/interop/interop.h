// Working with C: calls to and from it, structs whose layout only C knows, and code that only some builds have.
#ifndef CHECK_BODY_INTEROP_INTEROP_H
#define CHECK_BODY_INTEROP_INTEROP_H

#include "check/body/body.h"
#include "check/body/calls/calls.h"

// configured.c

// Reports a use of `name` where its condition is not known to hold.
void require_condition(Body *body, BuildCondition condition, Symbol name, Span span);

// Reports a field that is not visible here, or not in every build that has this code.
void check_field_access(Body *body, const Adt *adt, uint32_t index, AstName name);

bool is_configured_block(const Body *body, const AstNode *branch);
HirId check_configured_block(Body *body, const AstNode *branch);
HirId fail_misplaced_cfg(Body *body, Span span);

// For the first of a pair of `@cfg` functions (decl/namesakes.c): wraps the checked body in a test of the condition,
// whose other branch calls the second function.
void join_stand_in(Body *body);

// c_calls.c

HirId check_further_argument(Body *body, AstId id);
HirId check_caller_address(Body *body, const AstNode *call);
HirId add_c_string(Body *body, Symbol text, Span span);
Symbol constant_c_text(Body *body, HirId c_string); // Without its NUL. Absent unless it is a literal or a constant.

// c_state.c

// Gives `value`, or reports an error if it is a place that holds C state, which using the value would move.
HirId require_movable(Body *body, HirId value);

// False after reporting that the call would give C state by value. A result that is not known yet passes.
bool check_c_state_result(Body *body, const Inference *inference, Span span);

// The copy that C makes of an imported struct that is passed by value.
HirId copy_for_c(Body *body, HirId place, TypeId parameter);

// The value that a C local starts with.
HirId start_c_local(Body *body, TypeId type, Span span);

// False after reporting that this HIR_BORROW or HIR_SLICE is of C data that may not be borrowed.
bool require_lendable(Body *body, const HirNode *loan);

// What a field stands for: the place itself, or the address of the first element if it is a flexible array member.
HirId use_member(Body *body, HirId place);

// Reports a constant that is too large for a bit-field. `member` may be any other, or null.
bool require_fit(Body *body, const Field *member, uint64_t value, Span span);
void check_stored_literal(Body *body, HirId target, HirId value);

// The call that a local's value consists of, or null. Only there may C return C state.
const AstNode *initialising_call(const Body *body, AstId value);

// A variadic function or a macro is given `c"…".ptr()` as an HIR_TEXT, so that C sees a string literal.
HirId as_c_argument(Body *body, const Function *callee, HirId argument);

// `value as T`, for a `@repr(T)` enum. Absent for any other conversion.
HirId cast_repr_enum(Body *body, HirId value, TypeId type, Span span);

// Before the values of a struct literal are checked: whether it may stand here and name the fields that it does, which
// are `seen`. Those that it may leave out are marked too.
bool admit_c_state_literal(Body *body, const AstNode *literal, TypeId type, bool *seen);

// Gives a boxed literal the zeros for what it leaves out.
void fill_c_state_literal(Body *body, HirNode *literal);

HirId check_offset_of(Body *body, const AstNode *call);

#endif
