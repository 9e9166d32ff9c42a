// Functions as values (§29.5, §34.1, §36.1, §36.3): naming one, converting one, and calling through one.
//
// The address of a named function takes whatever effect list the context expects, and is checked against that list once
// effects are inferred. Any other function value has the effects that its type states.
#include "check/body/calls/calls.h"
#include "check/body/closures/closures.h"
#include "check/body/library/library.h"
#include "check/body/places/places.h"
#include "check/body/values/values.h"

TypeId type_of_instance(Body *body, Callee callee, FunctionForm form, Effects effects) {
    Program *program = body->program;
    const Function *function = program_function(program, callee.function);
    const uint32_t count = function->parameters.count - function->closure.capture_count;
    TypeId *parameters = ARENA_ARRAY(body->arena, TypeId, count);
    for (uint32_t i = 0; i < count; i++)
        parameters[i] = function->parameters.items[i].type;
    const TypeListId list = type_list_intern(program, parameters, count);
    return type_substitute(program, type_function(program, form, effects, list, function->result), callee.arguments);
}

static bool has_c_address(const Function *function) {
    return function->kind == FUNCTION_EXTERN || (function->c.entry != C_ENTRY_NONE && function->c.hook == HOOK_NONE);
}

static bool stores_between_arguments(Program *program, const Function *function, TypeList parameters) {
    FOR_EACH (const Flow, flow, function->flows) {
        if (flow->to == FLOW_TO_RESULT)
            continue;
        const Type *target = type_get(program, parameters.items[flow->to]);
        if (type_may_hold_loans(program, parameters.items[flow->from]) &&
            type_may_hold_loans(program, target->kind == TYPE_REFERENCE ? target->inner : parameters.items[flow->to]))
            return true;
    }
    return false;
}

// Null if it can be a plain function value of that type.
static const char *why_no_value(Body *body, FunctionId id, TypeId type) {
    const Function *function = program_function(body->program, id);
    if (function->kind == FUNCTION_EXTERN || function->is_unsafe)
        return "calling it is unsafe, and a call through a value is not";
    if (function->is_async)
        return "it is async, and a call through a value cannot be awaited";
    if (SAME(id, body->program->main))
        return "it is the program's entry point";
    FOR_EACH (const AstGeneric, generic, ast_item(body->ast, function->declaration.syntax)->generics)
        if (generic->kind == AST_GENERIC_REGION)
            return "a function type cannot have its region parameters";
    if (stores_between_arguments(body->program, function, type_list(body->program, shape(body, type)->arguments)))
        return "it may store one argument's borrows in another, which a function type cannot say";
    return NULL;
}

static bool admit_c_address(Body *body, const Function *function, Span span) {
    if (function->c.is_macro) {
        report(body, DIAG_NOT_FFI_SAFE, span, "'%s' is a macro, which has no address",
               text_of(body, function->declaration.name));
        return false;
    }
    if (function->is_variadic) {
        report(body, DIAG_NOT_FFI_SAFE, span, "'%s' is variadic, which no function pointer type can say",
               text_of(body, function->declaration.name));
        return false;
    }
    if (has_c_address(function))
        return true;
    diag_help(report(body, DIAG_NOT_FFI_SAFE, span, "'%s' has no C address", text_of(body, function->declaration.name)),
              "mark it '@callback'");
    return false;
}

static bool admit_plain_value(Body *body, FunctionId id, TypeId type, Span span) {
    const Function *function = program_function(body->program, id);
    const char *reason = why_no_value(body, id, type);
    if (!reason)
        return check_made_type(body->checker, &body->scope, type, span) &&
               (function->generics.count != 0 || check_result_source(body->checker, type, span));
    Diagnostic *diagnostic = report(body, DIAG_NOT_A_FUNCTION_VALUE, span, "'%s' cannot be a value: %s",
                                    text_of(body, function->declaration.name), reason);
    if (has_c_address(function))
        diag_help(diagnostic, "its C address is a value where an 'extern \"C\" fn(…)' is expected");
    return false;
}

bool reject_test(Body *body, const Function *function, Span span) {
    if (function->role != ROLE_TEST || source_is_synthesised(span.start))
        return false;
    diag_help(report(body, DIAG_BAD_TEST, span, "'%s' is a test, which only 'ceesafec test' calls",
                     text_of(body, function->declaration.name)),
              "move what is shared into a function without '@test'");
    return true;
}

// A library function panics at its caller's line, so a program cannot make a value of one. C's functions have no such
// line.
static bool is_only_called(const Body *body, const Function *function) {
    return program_package(body->program, &function->declaration)->reports_at_caller &&
           function->kind != FUNCTION_EXTERN && function->c.entry != C_ENTRY_CALLBACK;
}

HirId check_function_name(Body *body, FoundFunction found, const AstNode *name, Expectation expected) {
    const TypeId payload = expected_payload(body, expected);
    const FunctionId function = found.function;
    Callee callee = {.function = function};
    const bool is_method = found.inference.callee->receiver != AST_NO_RECEIVER;
    if (is_method || is_only_called(body, found.inference.callee))
        return fail(body, DIAG_NOT_CALLABLE, name->span, "'%s' is %s, and can only be called",
                    text_of(body, name->member.name.symbol), is_method ? "a method" : "built in");
    if (program_function(body->program, function)->call_time == CALLED_AT_COMPILE_TIME)
        return fail(body, DIAG_BAD_INITIALISER, name->span, "'%s' exists only at compile time, so it has no address",
                    program_function_name(body->program, function));
    if (SAME(payload, TY(ERROR)) || reject_test(body, program_function(body->program, function), name->span) ||
        !name_instance_of(body, found, name, &callee.arguments))
        return poison(body, name->span);
    const Type *wanted = type_signature(body->program, payload);
    const bool is_for_c = wanted && wanted->form == FORM_C;
    const TypeId type =
        type_of_instance(body, callee, is_for_c ? FORM_C : FORM_PLAIN, wanted ? wanted->effects : EFFECTS_UNKNOWN);
    const bool is_admitted = is_for_c ? admit_c_address(body, program_function(body->program, function), name->span)
                                      : admit_plain_value(body, function, type, name->span);
    return is_admitted ? NODE(body, HIR_FUNCTION_ADDRESS, type, name->span, .call.callee = callee)
                       : poison(body, name->span);
}

// Conversions.

bool have_one_signature(const Body *body, TypeId from, TypeId to) {
    const Type *have = type_signature(body->program, from), *wanted = type_signature(body->program, to);
    return have && wanted && SAME(have->arguments, wanted->arguments) && SAME(have->inner, wanted->inner) &&
           (have->form == FORM_C) == (wanted->form == FORM_C);
}

static HirId fail_conversion(Body *body, HirId value, TypeId type, const char *reason) {
    return fail(body, DIAG_FUNCTION_CONVERSION, span_of(body, value), "expected '%s', found '%s': %s",
                name_of(body, type), name_of(body, type_of(body, value)), reason);
}

HirId convert_function(Body *body, HirId value, TypeId type) {
    HirNode node = *node_at(body, value);
    const Type *have = type_signature(body->program, node.type), *wanted = type_signature(body->program, type);
    if (have->form == FORM_CLOSURE && wanted->form != FORM_CLOSURE)
        return fail_conversion(body, value, type, "a plain function has nowhere to keep captures");
    if (shape(body, node.type)->is_mutable && !shape(body, type)->is_mutable)
        return fail_conversion(body, value, type, "it changes what it captures, so it cannot be shared");
    // An adapter is a closure whose body calls the value, so it breaks the list as a literal's body would.
    if (node.kind != HIR_FUNCTION_ADDRESS && (have->effects & ~wanted->effects))
        return fail(body, have->form == wanted->form ? DIAG_FUNCTION_CONVERSION : DIAG_FORBIDDEN_EFFECT, node.span,
                    "expected '%s', found '%s', which may have effects that are not in the list", name_of(body, type),
                    name_of(body, node.type));
    if (have->form != wanted->form)
        return make_adapter(body, value, type);
    if (node.kind == HIR_FUNCTION_ADDRESS) {
        node.type = type;
        return add_node(body, &node);
    }
    value = as_value(body, value);
    return is_error(body, value)
               ? value
               : NODE(body, HIR_CAST, type, node.span, .cast = {.operand = value, .kind = CAST_FUNCTION});
}

// Calls.

static HirId check_argument(Body *body, AstId id, TypeId parameter) {
    const AstNode *written = syntax(body, id);
    const HirId value = check_expression(body, written->kind == AST_MUT_ARGUMENT ? written->unary.operand : id,
                                         argument_expectation(body, parameter));
    return pass_argument(body, value, written, parameter, NULL);
}

bool is_callable(const Body *body, TypeId type) {
    while (type_is_thin_reference(body->program, type) || type_is_box(body->program, type))
        type = type_target(body->program, type);
    return type_signature(body->program, type_is_dyn(body->program, type) ? shape(body, type)->inner : type) != NULL;
}

// What a call is made through, as its first argument.
static HirId lend_called(Body *body, HirId called) {
    const Type *type = shape(body, type_of(body, called));
    const Span span = span_of(body, called);
    if (type->kind == TYPE_DYN)
        return lend(body, called, type->is_mutable, type->is_mutable ? PHASE_RECEIVER : PHASE_AT_ONCE, span);
    return type->is_mutable ? lend(body, deref(body, called), true, PHASE_RECEIVER, span) : called;
}

HirId call_value(Body *body, HirId called, AstList arguments, Span span) {
    called = read_through(body, called);
    const TypeId type = type_of(body, called);
    const Type *signature =
        type_signature(body->program, type_is_dyn(body->program, type) ? shape(body, type)->inner : type);
    const TypeList parameters = type_list(body->program, signature->arguments);
    if (signature->form == FORM_C && !body->in_unsafe)
        diag_help(report(body, DIAG_NEEDS_UNSAFE, span, "a call through a C function pointer is unsafe"),
                  "put the call in 'unsafe { … }', and say why it is sound in a '/// Safety:' comment");
    if (arguments.count != parameters.count)
        return fail_argument_count(body, name_of(body, type), parameters.count, arguments, span);
    HirList values;
    LIST_ALLOC(body->arena, &values, parameters.count + 1);
    values.items[0] = lend_called(body, called);
    bool is_valid = !is_error(body, values.items[0]);
    for (uint32_t i = 0; i < parameters.count; i++) {
        values.items[i + 1] = check_argument(body, arguments.items[i], parameters.items[i]);
        is_valid &= !is_error(body, values.items[i + 1]);
    }
    return is_valid ? NODE(body, HIR_CALL_INDIRECT, signature->inner, span, .call.arguments = values)
                    : poison(body, span);
}

static HirId check_is_null(Body *body, HirId pointer, AstList arguments, Span span) {
    if (arguments.count != 0)
        return fail_argument_count(body, "isNull", 0, arguments, span);
    const HirId address =
        NODE(body, HIR_CAST, TY(USIZE), span, .cast = {.operand = pointer, .kind = CAST_POINTER_TO_INTEGER});
    return add_binary(body, OP_EQ, address, add_integer(body, TY(USIZE), 0, span), span);
}

HirId call_function_member(Body *body, HirId receiver, AstName name, AstList arguments, Span span) {
    Program *program = body->program;
    const TypeId owner = type_of(body, receiver);
    if (type_is_c_function(program, owner) && is_named(body, name.symbol, "isNull"))
        return check_is_null(body, receiver, arguments, span);
    uint32_t index = 0;
    if (!type_is_struct(program, owner) || !adt_use_field(program, shape(body, owner)->adt, name.symbol, &index) ||
        !is_callable(body, type_fields(program, owner, 0).items[index]))
        return (HirId){0};
    const HirId field = select_field(body, receiver, name, (Span){span.start, name.span.end});
    return is_error(body, field) ? field : call_value(body, field, arguments, span);
}
