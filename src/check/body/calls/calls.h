// Calls: finding the function, inferring its type arguments, and passing the receiver and the arguments.
#ifndef CHECK_BODY_CALLS_CALLS_H
#define CHECK_BODY_CALLS_CALLS_H

#include "check/body/body.h"

// inference.c

// The type arguments of one call or literal, as far as they are known.
typedef struct {
    GenericList generics;
    TypeId *bindings;       // By Generic.position.
    const Function *callee; // Null for a literal, whose values are converted as initialisers and not as arguments.
} Inference;

// A value and the declared type of the parameter, field or payload that it is for.
typedef struct {
    AstId syntax;
    TypeId declared;
    HirId value;
    HirId checked; // The syntax, if it was checked to choose the callee.
} Slot;

Inference start_inference(Body *body, GenericList generics, const Function *callee);
bool is_determined(const Body *body, const Inference *inference, TypeId declared);
TypeId instantiate(Body *body, const Inference *inference, TypeId declared);

// Checks every slot and binds what it can. False after an error.
bool check_slots(Body *body, Inference *inference, Slot *slots, uint32_t count);

// Reports a parameter that is still unknown (N0265) or a bound that fails.
bool finish_inference(Body *body, Inference *inference, const char *what, Span span, TypeListId *arguments);

// arguments.c

Expectation argument_expectation(const Body *body, TypeId parameter);
// `callee` is null in a call through a value.
HirId pass_argument(Body *body, HirId value, const AstNode *written, TypeId parameter, const Function *callee);
HirId pass_receiver(Body *body, HirId receiver, const Function *method, TypeId parameter);
HirId lend_payload(Body *body, HirId optional, bool is_mutable);

// members.c

typedef struct {
    FunctionId function;
    Inference inference; // With what the type it was found on determines.
} FoundFunction;

// Looks up a method or a static function, and gives false if there is none. Only an ambiguity is reported; then the
// result is true, and `found` has no function.
bool find_function(Body *body, TypeName owner, AstName name, uint32_t argument_count, FoundFunction *found);

// The method that `owner`, which implements `bound`, has for that interface's own method `name`.
FoundFunction find_method_of(Body *body, TypeId owner, Bound bound, Symbol name);

// A method of the interface or of a supertrait, or none. `provider` is in terms of the interface's parameters.
FunctionId find_declared_method(Body *body, InterfaceId interface, AstName name, Bound *provider);

ConstantId find_associated_constant(Body *body, TypeId owner, AstName name);
HirId fail_no_function(Body *body, TypeId owner, AstName name);
HirId fail_no_value(Body *body, TypeId owner, AstName name); // `Type.name`, without a call.
HirId fail_no_field(Body *body, TypeId owner, AstName name);

// calls.c

HirId check_call(Body *body, const AstNode *call, Expectation expected);
HirId call_method(Body *body, HirId receiver, AstName name, AstTypeList type_arguments, AstList arguments, Span span);
HirId add_call(Body *body, FunctionId function, TypeListId type_arguments, HirList arguments, Span span);
HirId fail_argument_count(Body *body, const char *what, uint32_t wanted, AstList arguments, Span span);

// The instance that a function's name and written type arguments mean without a call. False after an error.
bool name_instance_of(Body *body, FoundFunction found, const AstNode *name, TypeListId *arguments);

// qualified.c

// Whether the expression is the name of an interface.
bool names_interface(const Body *body, AstId id);

// For `I.m(x, …)`, finds the method and gives `x` as its receiver (§21.4).
HirId check_qualified_receiver(Body *body, const AstNode *call, FoundFunction *found);

// out_of_memory.c

HirId check_call_or_panic(Body *body, const AstNode *call, Expectation expected);

// The expression is about to be checked where a `Result` is meant, so a call is not unwrapped.
void keep_result(Body *body, AstId id);

// Checks what `method` is called on, which stays a `Result` if that has such a method.
HirId check_receiver(Body *body, AstId id, AstName method);

// assertions.c

HirId check_assert(Body *body, const AstNode *call);
HirId check_debug_assert(Body *body, const AstNode *call);

#endif
