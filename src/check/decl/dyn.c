// Decides which interfaces may be used as a `dyn` type (§37.1). Such a type satisfies its own interface as a bound, so
// it must be able to provide every member. Signatures may not be resolved yet, so this reads their syntax.
#include "check/decl/decl.h"

Diagnostic *report_misplaced_dyn(Checker *checker, TypeId dyn, Span span) {
    const char *name = type_name(checker->program, dyn);
    Diagnostic *diagnostic =
        REPORT(checker, DIAG_MISPLACED_DYN, span, "'%s' has no size, so it cannot stand here", name);
    diag_help(diagnostic, "hold it as 'borrow %s' or 'Box<%s>'", name, name);
    return diagnostic;
}

static bool names_self(const Checker *checker, AstTypeId id);

static bool any_names_self(const Checker *checker, AstTypeList types) {
    FOR_EACH (const AstTypeId, type, types)
        if (names_self(checker, *type))
            return true;
    return false;
}

static bool names_self(const Checker *checker, AstTypeId id) {
    if (!PRESENT(id))
        return false;
    const AstType *type = ast_type(checker->ast, id);
    switch (type->kind) {
    case AST_TYPE_NAMED:
        return SAME(type->named.path.items[0].symbol, checker->declarations->self_name) ||
               any_names_self(checker, type->named.arguments);
    case AST_TYPE_REFERENCE:
    case AST_TYPE_POINTER:
    case AST_TYPE_DYN:
        return names_self(checker, type->indirect.inner);
    case AST_TYPE_OPTIONAL:
        return names_self(checker, type->inner);
    case AST_TYPE_ARRAY:
        return names_self(checker, type->array.element);
    case AST_TYPE_FUNCTION:
        return any_names_self(checker, type->function->parameters) || names_self(checker, type->function->result);
    case AST_TYPE_ERROR:
    case AST_TYPE_VALUE:
        return false;
    }
    UNREACHABLE();
}

// Null if a `dyn` can answer it.
static const char *fault_of_member(const Checker *checker, const AstItem *member) {
    if (member->kind != AST_ITEM_FUNCTION)
        return member->kind == AST_ITEM_TYPE ? "is an associated type" : "is a constant";
    const AstParameterList parameters = member->function.parameters;
    if (parameters.count == 0 || parameters.items[0].receiver == AST_NO_RECEIVER)
        return "has no 'this'";
    if (parameters.items[0].receiver == AST_RECEIVER_VALUE)
        return "takes 'this' by value";
    if (member->generics.count != count_regions(member->generics))
        return "has generic parameters of its own";
    bool has_self = names_self(checker, member->function.result);
    FOR_EACH (const AstParameter, parameter, parameters)
        has_self |= names_self(checker, parameter->type);
    return has_self ? "names 'Self' outside its receiver" : NULL;
}

bool check_dyn_compatible(Checker *checker, InterfaceId id, Span span) {
    const Program *program = checker->program;
    const Interface *interface = program_interface(program, id);
    const Generic *self = program_generic(program, interface->generics.items[0]);
    const char *name = spelling(checker, interface->declaration.name);
    if (self->markers & MARKER_COPY) {
        REPORT(checker, DIAG_NOT_DYN_COMPATIBLE, span, "there is no 'dyn %s': the interface requires 'Copy'", name);
        return false;
    }
    FOR_EACH (const Bound, bound, self->bounds) {
        const AstItem *item = syntax_of(checker, &program_interface(program, bound->interface)->declaration);
        FOR_EACH (const AstItemId, each, item->container.members) {
            const AstItem *member = ast_item(checker->ast, *each);
            const char *fault = fault_of_member(checker, member);
            if (!fault)
                continue;
            REPORT(checker, DIAG_NOT_DYN_COMPATIBLE, span, "there is no 'dyn %s': '%s.%s' %s", name,
                   spelling(checker, item->name.symbol), spelling(checker, member->name.symbol), fault);
            return false;
        }
    }
    return true;
}
