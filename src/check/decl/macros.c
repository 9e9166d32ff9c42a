// The declarations of C's function-like macros (§28.2). A macro is given the text of its arguments, so it may assign to
// one or evaluate it again. An ordinary argument is a value that is computed once, before the call, and the two other
// kinds are declared: `@lvalue` names the pointers whose targets the macro gets, and a closure is called at each use.
#include "check/decl/decl.h"

void declare_macro(Checker *checker, Function *function, const Attributes *attributes) {
    const AstAttribute *macro = attributes->of[ATTRIBUTE_MACRO], *lvalue = attributes->of[ATTRIBUTE_LVALUE];
    if (macro && attributes->of[ATTRIBUTE_CONSTANT])
        REPORT(checker, DIAG_BAD_ATTRIBUTE, macro->span, "a '@constant' function of C's is a macro already");
    else if (lvalue && !macro)
        REPORT(checker, DIAG_BAD_ATTRIBUTE, lvalue->span, "only a '@cmacro' can take an lvalue");
    else
        function->c.is_macro = macro != NULL;
}

bool is_macro_closure(const Program *program, const Function *function, TypeId parameter) {
    return function->c.is_macro && type_is_closure(program, parameter);
}

static void mark_lvalue(Checker *checker, const Function *function, const AstAttributeArgument *name) {
    const Program *program = checker->program;
    FOR_EACH (Parameter, parameter, function->parameters) {
        if (!SAME(parameter->name, name->text))
            continue;
        const Type *type = type_get(program, parameter->type);
        parameter->is_lvalue = type->kind == TYPE_POINTER && !SAME(type->inner, TY(VOID));
        if (!parameter->is_lvalue && !type->has_error)
            REPORT(checker, DIAG_BAD_MACRO, parameter->span,
                   "an '@lvalue' parameter is a raw pointer to what the macro gets, and not a '%s'",
                   type_name(program, parameter->type));
        return;
    }
    REPORT(checker, DIAG_BAD_MACRO, name->span, "there is no parameter '%s'", spelling(checker, name->text));
}

static void check_parameter(Checker *checker, const Function *function, Parameter *parameter) {
    const Program *program = checker->program;
    if (SAME(parameter->type, TY(BOOL)))
        diag_help(REPORT(checker, DIAG_BAD_MACRO, parameter->span,
                         "a macro may test a condition again, and would never see a 'bool' change"),
                  "declare it as 'borrow mut fn() -> bool', and pass a closure");
    if (!is_macro_closure(program, function, parameter->type))
        return;
    const Type *signature = type_signature(program, parameter->type);
    const TypeKind result = type_kind(program, signature->inner);
    parameter->is_counted_by_caller = true;
    if (type_list(program, signature->arguments).count != 0 || result == TYPE_ADT ||
        !is_c_object(program, signature->inner))
        REPORT(checker, DIAG_BAD_MACRO, parameter->span,
               "a macro's closure takes nothing, and gives a number, a 'bool' or a pointer");
}

void check_macro_parameters(Checker *checker, Function *function) {
    FOR_EACH (Parameter, parameter, function->parameters)
        check_parameter(checker, function, parameter);
    FOR_EACH (const AstAttribute, attribute, syntax_of(checker, &function->declaration)->attributes) {
        if (is_spelled(checker, attribute->name.symbol, "cmacro"))
            function->effects.of_parameters = attribute;
        if (is_spelled(checker, attribute->name.symbol, "lvalue"))
            FOR_EACH (const AstAttributeArgument, name, attribute->arguments)
                mark_lvalue(checker, function, name);
    }
}
