// The parameters and results of functions, and the rules for special ones: `main` (§11), `@into` methods (§17),
// `unsafe fn` (§27.4) and the declarations of an `extern` block (§28.2).
#include "check/decl/decl.h"

enum { FEW_PARAMETERS = 16 };

bool has_safety_comment(const Checker *checker, FunctionId function) {
    const AstItem *item = syntax_of(checker, &program_function(checker->program, function)->declaration);
    return ast_safety_text(checker->program->interner, item) != NULL;
}

static bool is_foreign(const Function *function) {
    return function->kind == FUNCTION_EXTERN || function->kind == FUNCTION_INTRINSIC;
}

// Null if C could define the function.
static const char *extern_fault(const AstItem *item, const Function *function) {
    if (PRESENT(item->function.body))
        return "a body";
    if (item->generics.count != 0)
        return "generic parameters";
    if (function->receiver != AST_NO_RECEIVER)
        return "'this'";
    if (item->function.is_async)
        return "'async'";
    return item->function.is_variadic && item->function.parameters.count == 0 ? "'...' without a parameter before it"
                                                                              : NULL;
}

// Whether the function is of a kind that is allowed, and built.
static bool check_form(Checker *checker, FunctionId id) {
    const Function *function = program_function(checker->program, id);
    const AstItem *item = syntax_of(checker, &function->declaration);
    const Span span = function->declaration.span;
    const char *fault = function->kind == FUNCTION_EXTERN ? extern_fault(item, function) : NULL;
    if (fault)
        REPORT(checker, DIAG_BAD_ATTRIBUTE, span, "a function of an 'extern' block cannot have %s", fault);
    else if (item->function.is_async && SAME(id, checker->program->main))
        REPORT(checker, DIAG_BAD_MAIN, span, "'main' cannot be 'async'");
    else if (item->function.is_async &&
             (function->call_time != CALLED_AT_RUN_TIME || function->c.entry != C_ENTRY_NONE))
        REPORT(checker, DIAG_BAD_ATTRIBUTE, span, "an 'async' function cannot be %s",
               function->c.entry == C_ENTRY_NONE ? "'@constant'"
                                                 : "called by C: export one that runs it with 'Async.run'");
    else if ((PRESENT(function->interface) || PRESENT(function->implements)) && count_regions(item->generics) != 0)
        report_unbuilt(checker, span, "a region parameter on a method of an interface");
    else
        return true;
    return false;
}

static TypeId receiver_type(Program *program, TypeId self, AstReceiver receiver) {
    return receiver == AST_RECEIVER_VALUE ? self : type_reference(program, self, receiver == AST_RECEIVER_BORROW_MUT);
}

static Parameter resolve_parameter(Checker *checker, const Scope *scope, const AstParameter *written, bool is_first) {
    const Span span = written->name.span;
    if (written->receiver == AST_NO_RECEIVER)
        return (Parameter){written->name.symbol, span, resolve_type(checker, scope, written->type, POSITION_PARAMETER),
                           false, false};
    Parameter receiver = {checker->declarations->this_name, span, TY(ERROR), false, false};
    if (is_first && PRESENT(scope->self))
        receiver.type = receiver_type(checker->program, scope->self, written->receiver);
    else
        REPORT(checker, DIAG_MISPLACED_THIS, span, "'this' can only be the first parameter of a method");
    return receiver;
}

// The position plus one of the first parameter with the name of the one at `at`, if that is an earlier one.
static uint32_t find_namesake(Arena *arena, const Function *function, uint32_t at, Map *seen) {
    const Symbol name = function->parameters.items[at].name;
    for (uint32_t i = 0; i < at && i < FEW_PARAMETERS; i++)
        if (SAME(function->parameters.items[i].name, name))
            return i + 1;
    const uint32_t earlier = map_get(seen, name.index);
    if (at >= FEW_PARAMETERS && !earlier)
        map_put(arena, seen, name.index, at + 1);
    return earlier;
}

static bool resolve_parameters(Checker *checker, const Scope *scope, Function *function, AstParameterList written) {
    Arena *arena = checker->program->arena;
    LIST_ALLOC(arena, &function->parameters, written.count);
    Map seen = {0};
    bool is_valid = true;
    for (uint32_t i = 0; i < written.count; i++) {
        const Parameter parameter = function->parameters.items[i] =
            resolve_parameter(checker, scope, &written.items[i], i == 0);
        is_valid &= !SAME(parameter.type, TY(ERROR));
        const uint32_t earlier =
            written.items[i].receiver == AST_NO_RECEIVER ? find_namesake(arena, function, i, &seen) : 0;
        if (earlier)
            report_duplicate(checker, DIAG_DUPLICATE_PARAMETER, "parameter", parameter.name,
                             function->parameters.items[earlier - 1].span, parameter.span);
    }
    return is_valid;
}

static TypeId resolve_result(Checker *checker, const Scope *scope, const Function *function, AstTypeId written) {
    if (!PRESENT(written))
        return TY(VOID);
    const TypeId result = resolve_type(checker, scope, written, POSITION_RESULT);
    if (!SAME(result, TY(NEVER)) || !PRESENT(function->interface))
        return result;
    REPORT(checker, DIAG_MISPLACED_VOID, type_span(checker, written), "an interface's method cannot return 'never'");
    return TY(ERROR);
}

void resolve_signature(Checker *checker, FunctionId id) {
    Program *program = checker->program;
    Function *function = program->functions.items[id.index];
    const AstItem *item = syntax_of(checker, &function->declaration);
    if ((PRESENT(function->impl) && program_impl(program, function->impl)->has_error) ||
        generics_have_error(program, function->generics) || !check_form(checker, id))
        return;
    const Scope scope = scope_of_function(checker, id);
    AstParameter dropped = {.name.span = function->declaration.span, .receiver = AST_RECEIVER_BORROW_MUT};
    const bool has_parameters = resolve_parameters(checker, &scope, function,
                                                   function->role == ROLE_DROP_BLOCK ? (AstParameterList){&dropped, 1}
                                                                                     : item->function.parameters);
    mark_counted_parameters(checker, function);
    if (function->c.is_macro)
        check_macro_parameters(checker, function);
    function->result = resolve_result(checker, &scope, function, item->function.result);
    function->has_error = !has_parameters || SAME(function->result, TY(ERROR));
    if (function->call_time == CALLED_AT_ANY_TIME && function->c.entry == C_ENTRY_NONE &&
        type_holds_c_state(checker->program, function->result))
        function->call_time = CALLED_AT_COMPILE_TIME;
    function->has_error |= !check_c_state_in_signature(checker, function);
}

static void check_unsafe_function(Checker *checker, FunctionId id) {
    const Function *function = program_function(checker->program, id);
    if (function->is_unsafe && !is_foreign(function) && !has_safety_comment(checker, id))
        diag_help(REPORT(checker, DIAG_MISSING_SAFETY, function->declaration.span,
                         "'%s' is 'unsafe' but has no 'Safety:' comment", program_function_name(checker->program, id)),
                  "say what its callers must guarantee in a doc comment line that starts with '/// Safety:'");
}

static void check_signature(Checker *checker, FunctionId id) {
    Function *function = checker->program->functions.items[id.index];
    resolve_signature(checker, id);
    check_unsafe_function(checker, id);
    if (!function->has_error && PRESENT(function->implements))
        function->has_error = !check_conformance(checker, function);
    if (!function->has_error)
        check_flows(checker, id);
}

// Null if the function can be `main`.
static const char *main_fault(const Checker *checker, const Function *function) {
    const AstItem *item = syntax_of(checker, &function->declaration);
    if (item->function.parameters.count != 0)
        return "takes no parameters: the arguments are 'Process.argument(i)'";
    if (item->generics.count != 0)
        return "cannot be generic";
    if (function->is_unsafe)
        return "cannot be 'unsafe'";
    if (function->kind != FUNCTION_DEFINED)
        return "cannot be defined in C";
    const TypeId result = function->result;
    return SAME(result, TY(I32)) || SAME(result, TY(VOID)) || SAME(result, TY(ERROR)) ? NULL
                                                                                      : "returns 'i32' or nothing";
}

static void check_main(Checker *checker) {
    const Program *program = checker->program;
    if (!PRESENT(program->main))
        return;
    const Function *function = program_function(program, program->main);
    const char *fault = main_fault(checker, function);
    if (program->profile == PROFILE_FREESTANDING && !checker->options.calls_main)
        diag_help(REPORT(checker, DIAG_HOSTED_ONLY, function->declaration.span,
                         "nothing calls 'main' in the freestanding profile"),
                  "C enters a freestanding program through its '@export' functions");
    else if (fault)
        REPORT(checker, DIAG_BAD_MAIN, function->declaration.span, "'main' %s", fault);
}

static const char *test_fault(const Checker *checker, FunctionId id) {
    const Program *program = checker->program;
    const Function *function = program_function(program, id);
    if (function->parameters.count != 0)
        return "takes no parameters";
    if (syntax_of(checker, &function->declaration)->generics.count != 0)
        return "cannot be generic";
    if (function->is_unsafe)
        return "cannot be 'unsafe'";
    if (function->c.entry != C_ENTRY_NONE || function->call_time != CALLED_AT_RUN_TIME || SAME(id, program->main))
        return "is called only by 'ceesafec test', so it cannot be 'main', exported, a '@callback' or '@constant'";
    const TypeId result = function->result;
    const TypeId success =
        type_is_result(program, result) ? type_list(program, type_get(program, result)->arguments).items[0] : result;
    return SAME(success, TY(VOID)) ? NULL : "returns nothing, or 'Result<void, E>'";
}

static void check_tests(Checker *checker) {
    for (FunctionId id = {1}; id.index < checker->program->functions.count; id.index++) {
        const Function *function = program_function(checker->program, id);
        const char *fault = function->role == ROLE_TEST && !function->has_error ? test_fault(checker, id) : NULL;
        if (fault)
            REPORT(checker, DIAG_BAD_TEST, function->declaration.span, "a test %s", fault);
    }
}

static void declare_conversion(Checker *checker, const MarkedMethod *conversion) {
    const Program *program = checker->program;
    const Function *method = program_function(program, conversion->method);
    if (method->has_error)
        return;
    const Type *target = type_get(program, program_impl(program, method->impl)->target);
    Adt *adt = program->adts.items[target->adt.index];
    if (!adt || method->receiver != AST_RECEIVER_VALUE || method->parameters.count != 1 || method->is_unsafe ||
        method->is_async || SAME(method->result, TY(VOID)) || method->generics.count != method->inherited_generic_count)
        REPORT(checker, DIAG_BAD_ATTRIBUTE, conversion->attribute,
               "an '@into' method has the form 'fn name(this) -> F'");
    else if (PRESENT(adt->methods.into))
        diag_note(REPORT(checker, DIAG_BAD_ATTRIBUTE, conversion->attribute, "'%s' has an '@into' method already",
                         spelling(checker, adt->declaration.name)),
                  program_function(program, adt->methods.into)->declaration.span, "it is this one");
    else
        adt->methods.into = conversion->method;
}

// Whether the block's parameters are the struct's own, in order, and ask no more of an argument.
static bool covers_every_instance(Program *program, const Impl *impl, const Adt *adt) {
    if (!SAME(type_get(program, impl->target)->arguments, own_arguments(program, impl->generics, 0)))
        return false;
    for (uint32_t i = 0; i < adt->generics.count; i++) {
        const Generic *asked = program_generic(program, impl->generics.items[i]);
        const Generic *given = program_generic(program, adt->generics.items[i]);
        if (asked->markers != given->markers || asked->bounds.count != given->bounds.count)
            return false;
    }
    return true;
}

// §33.3
static void declare_initialiser(Checker *checker, const MarkedMethod *marked) {
    Program *program = checker->program;
    const Function *method = program_function(program, marked->method);
    if (method->has_error)
        return;
    const TypeId target = program_impl(program, method->impl)->target;
    Adt *adt = program->adts.items[type_get(program, target)->adt.index];
    if (!type_is_struct(program, target) || adt->kind == ADT_IMPORTED || method->receiver != AST_RECEIVER_BORROW_MUT ||
        method->parameters.count != 1 || method->is_unsafe || method->is_async || !SAME(method->result, TY(VOID)) ||
        method->generics.count != method->inherited_generic_count)
        REPORT(checker, DIAG_BAD_ATTRIBUTE, marked->attribute,
               "a '@placed' method is a struct's, and has the form 'fn name(borrow mut this)'");
    else if (!covers_every_instance(program, program_impl(program, method->impl), adt))
        REPORT(checker, DIAG_BAD_ATTRIBUTE, marked->attribute,
               "a '@placed' method serves every instance of its struct, and this block is for only some");
    else if (PRESENT(adt->methods.placed))
        diag_note(REPORT(checker, DIAG_BAD_ATTRIBUTE, marked->attribute, "'%s' has a '@placed' method already",
                         spelling(checker, adt->declaration.name)),
                  program_function(program, adt->methods.placed)->declaration.span, "it is this one");
    else
        adt->methods.placed = marked->method;
}

void resolve_all_signatures(Checker *checker) {
    const Program *program = checker->program;
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++)
        if (PRESENT(program_function(program, id)->interface))
            check_signature(checker, id);
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++)
        if (!PRESENT(program_function(program, id)->interface))
            check_signature(checker, id);
    checker->declarations->has_signatures = true;
    FOR_EACH (const MarkedMethod, conversion, checker->declarations->conversions)
        declare_conversion(checker, conversion);
    FOR_EACH (const MarkedMethod, initialiser, checker->declarations->initialisers)
        declare_initialiser(checker, initialiser);
    check_main(checker);
    check_tests(checker);
}
