// Async code (§40): `await`, the tasks that are given to the library, and scopes.
//
// An await is an ordinary call of an async function, so nothing of it is left in HIR. What these rules ensure is that
// an async function is called nowhere else. The executor is CeeSafe in lib/, and spec/library.md lists the attributes
// with which it asks for the rules here.
#ifndef CHECK_BODY_TASKS_TASKS_H
#define CHECK_BODY_TASKS_TASKS_H

#include "check/body/calls/calls.h"
#include "check/body/closures/closures.h"

// awaits.c

HirId check_await(Body *body, const AstNode *await, Expectation expected);

// Checks an expression that should be a call of an async function, for the construct called `user`.
HirId check_task_call(Body *body, AstId id, Expectation expected, const char *user);

// Reports a call of an async function that nothing awaits or runs, and a call of a `@primitive` outside the library.
bool reject_misplaced_call(Body *body, const Function *function, Span call);
HirId fail_unawaited(Body *body, const char *name, Span call);

// arguments.c

// The `Task` or `TaskWith` bound of a parameter's type, or null.
const Bound *task_bound(const Body *body, TypeId declared);

// Lets the expected type of a call say what the tasks that it is given return.
void expect_task_results(Body *body, Inference *inference, Expectation expected);

// Checks the argument for a parameter that has such a bound, and infers what it can from it.
HirId check_task_argument(Body *body, Inference *inference, const Slot *slot);

// Reports an async literal or function among the arguments for `@effectsOf` parameters, which is not built (§32.5).
// `first` is the position of the parameter for the first of them.
bool reject_async_callback(Body *body, const Function *callee, uint32_t first, AstList arguments);
HirId fail_misplaced_literal(Body *body, const AstNode *literal);

// literals.c

// What the function that takes an async literal asks of it.
typedef struct {
    ClosureHint hint;
    const Function *taker;
    unsigned markers; // Of the parameter's type.
} TaskDemand;

// Each gives the struct of what the task holds.
HirId check_task_literal(Body *body, const AstNode *literal, const TaskDemand *demand);
HirId make_task_of_call(Body *body, HirId call, AstId written);

// scopes.c

// The body of an `Async.scope` that is being checked.
struct TaskScope {
    Symbol name;
    HirLocalId state;      // The hidden local that the name stands for. Later locals are the body's own.
    bool uses_system_heap; // It is not a `scopeIn`.
};

// Each is none unless the call is of that kind: `Async.scope(…)` or `Async.scopeIn(…)`, and `s.spawn(…)`.
HirId check_scope_call(Body *body, TypeName owner, const AstNode *call, Expectation expected);
HirId check_spawn_call(Body *body, const AstNode *call);

bool names_scope(const Body *body, const AstNode *node);   // Whether it is the `s` of the open scope.
HirId fail_scope_as_value(Body *body, const AstNode *use); // `s` or `s.name`.
HirId fail_leaving_scope(Body *body, Span span, const char *what);

#endif
