// Checks that a function of an impl conforms to the interface's method (§21.1). Generic code is checked against the
// method alone, so the function must accept every call that the method does: it has the same types, and adds no bound
// or `unsafe`.
#include "check/decl/decl.h"

static const char *const RECEIVER_TEXTS[] = {
    [AST_NO_RECEIVER] = "no 'this'",
    [AST_RECEIVER_VALUE] = "'this'",
    [AST_RECEIVER_BORROW] = "'borrow this'",
    [AST_RECEIVER_BORROW_MUT] = "'borrow mut this'",
};

static uint32_t own_generic_count(const Function *function) {
    return function->generics.count - function->inherited_generic_count;
}

static const Generic *own_generic(const Program *program, const Function *function, uint32_t at) {
    return program_generic(program, function->generics.items[function->inherited_generic_count + at]);
}

// The method's parameters in the function's terms: the target, the interface's arguments, then the function's own.
static TypeListId method_arguments(Program *program, const Function *function, const Function *method) {
    const Impl *impl = program_impl(program, function->impl);
    const TypeList outer = type_list(program, arguments_with_self(program, impl->target, impl->implemented));
    TypeId *types = ARENA_ARRAY(program->arena, TypeId, method->generics.count);
    for (uint32_t i = 0; i < method->generics.count; i++)
        types[i] = i < outer.count ? outer.items[i] : own_generic(program, function, i - outer.count)->type;
    return type_list_intern(program, types, method->generics.count);
}

static bool asks_no_more(Program *program, const Generic *own, const Generic *declared, TypeListId arguments) {
    Generic given = {0};
    inherit_bounds(program, &given, declared, arguments);
    FOR_EACH (const Bound, bound, own->bounds)
        if (!bounds_contain(&given.bounds, *bound))
            return false;
    return (own->markers & ~given.markers) == 0;
}

// Each of these two says what the method has that the function lacks, or is null.

static const char *shape_difference(Program *program, const Function *function, const Function *method) {
    const uint32_t count = method->parameters.count - (method->receiver != AST_NO_RECEIVER);
    if (function->receiver != method->receiver)
        return arena_format(program->arena, "takes %s", RECEIVER_TEXTS[method->receiver]);
    if (function->is_unsafe != method->is_unsafe)
        return method->is_unsafe ? "is 'unsafe'" : "is not 'unsafe'";
    if (function->is_async != method->is_async)
        return method->is_async ? "is 'async'" : "is not 'async'";
    if (own_generic_count(function) != own_generic_count(method))
        return arena_format(program->arena, "has %u type parameter%s", own_generic_count(method),
                            own_generic_count(method) == 1 ? "" : "s");
    if (function->parameters.count != method->parameters.count)
        return arena_format(program->arena, "takes %u value%s", count, count == 1 ? "" : "s");
    return NULL;
}

static const char *type_difference(Program *program, const Function *function, const Function *method) {
    const TypeListId arguments = method_arguments(program, function, method);
    for (uint32_t i = 0; i < own_generic_count(function); i++)
        if (!SAME(own_generic(program, function, i)->value_type, own_generic(program, method, i)->value_type))
            return arena_format(program->arena, "has another kind of parameter in the place of '%s'",
                                program_text(program, own_generic(program, function, i)->name));
    for (uint32_t i = 0; i < own_generic_count(function); i++)
        if (!asks_no_more(program, own_generic(program, function, i), own_generic(program, method, i), arguments))
            return arena_format(program->arena, "asks less of '%s'",
                                program_text(program, own_generic(program, function, i)->name));
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const Parameter *parameter = &function->parameters.items[i];
        const TypeId wanted = type_substitute(program, method->parameters.items[i].type, arguments);
        if (!SAME(parameter->type, wanted))
            return arena_format(program->arena, "takes '%s' as a '%s', not a '%s'",
                                program_text(program, parameter->name), type_name(program, wanted),
                                type_name(program, parameter->type));
    }
    const TypeId result = type_substitute(program, method->result, arguments);
    if (SAME(function->result, result))
        return NULL;
    return arena_format(program->arena, "returns '%s', not '%s'", type_name(program, result),
                        type_name(program, function->result));
}

bool check_conformance(Checker *checker, const Function *function) {
    Program *program = checker->program;
    const Function *method = program_function(program, function->implements);
    if (method->has_error)
        return false;
    const char *difference = shape_difference(program, function, method);
    if (!difference)
        difference = type_difference(program, function, method);
    if (difference)
        diag_note(REPORT(checker, DIAG_BAD_IMPL, function->declaration.span, "this does not match '%s', which %s",
                         program_function_name(program, function->implements), difference),
                  method->declaration.span, "the interface declares it here");
    return !difference;
}
