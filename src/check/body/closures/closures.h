// Functions as values, closure literals, and what closures capture.
#ifndef CHECK_BODY_CLOSURES_CLOSURES_H
#define CHECK_BODY_CLOSURES_CLOSURES_H

#include "check/body/calls/calls.h"

// function_values.c

TypeId type_of_instance(Body *body, Callee callee, FunctionForm form, Effects effects);
HirId check_function_name(Body *body, FoundFunction found, const AstNode *name, Expectation expected);

// Reports a call or a value of a `@test` function.
bool reject_test(Body *body, const Function *function, Span span);
bool is_callable(const Body *body, TypeId type); // Once it is read through references and boxes.
HirId call_value(Body *body, HirId called, AstList arguments, Span span);

// `f.isNull()`, or a call through a field. None if `receiver.name(…)` is neither.
HirId call_function_member(Body *body, HirId receiver, AstName name, AstList arguments, Span span);

// Whether two callable types have the same parameters, result and calling convention. If so, convert_function converts
// the value, or says why it cannot.
bool have_one_signature(const Body *body, TypeId from, TypeId to);
HirId convert_function(Body *body, HirId value, TypeId type);

// closures.c

// What the context knows of a closure literal's type. Absent types are unknown.
typedef struct {
    TypeId type; // The function or closure type that is wanted, for its form and effects.
    TypeList parameters;
    TypeId result;
} ClosureHint;

ClosureHint closure_hint(const Body *body, TypeId expected);
HirId check_closure(Body *body, const AstNode *literal, ClosureHint hint);
HirId make_adapter(Body *body, HirId function, TypeId closure_type);

// Fills in the record with that number for a function without parameters or result, and starts `inner` as its body.
Function *start_closure_code(Body *inner, Closure *closure, uint32_t number, Span span);

// The function of a literal, with its body checked and its captures still to be added. False after an error.
bool check_closure_code(Body *inner, Closure *closure, const AstNode *literal, ClosureHint hint);
void finish_closure_code(Body *inner, const Parameter *captures, uint32_t count);
Callee closure_callee(const Body *inner);
void infer_closure_result(Body *inner, TypeId result);

// Puts declarations at the start of a block for the closure environments that were made in it. `opened` is the number
// of environments that there were when the block began.
void declare_environments(Body *body, HirList *statements, uint32_t opened);
HirId fail_untyped_return(Body *body, Span span);

// move_closures.c

// These give the struct of the captures. The first is for a box of `dyn`, and the second for `parameter`, which has the
// library's `RunsOnce` bound with `result` as its argument, if that is known.
HirId check_boxed_closure(Body *body, const AstNode *literal, TypeId dyn);
HirId check_run_once_closure(Body *body, const AstNode *literal, const Generic *parameter, TypeId result);

// Gives the function its last parameter: the struct of its captures, or a reference to that.
void finish_owning_code(Body *inner, TypeId receiver, Span span);
HirId fail_misplaced_move(Body *body, const AstNode *literal);

// captures.c

HirId root_of_place(const Body *body, HirId place);   // What is left without its projections.
HirLocalId root_local(const Body *body, HirId place); // None if that is no local.

// The place that the node itself assigns to or lends mutably, or none.
HirId changed_place(const HirBody *hir, const HirNode *node);

// `local`, called `name`, belongs to this body or to one around it. Gives the local itself in the first case, and in
// the second the stand-in by which this closure captures it.
HirLocalId reach_local(const Body *body, HirLocalId local, Symbol name);

// Once a closure's body is checked: fills in HirBody.captures, and gives the loans that the outer body makes for them.
HirList lend_captures(Body *body, Span span);

// The same for a `move` literal, whose captures are whole variables.
typedef struct {
    HirId place; // In the outer body.
    bool is_changed;
} OwnedCapture;
typedef VEC(OwnedCapture) OwnedCaptures;

OwnedCaptures take_captures(Body *body);

#endif
