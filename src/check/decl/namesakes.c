// The two ways in which a name has two declarations: a C function declared again with other effects (§28.2), and a
// pair of functions for the builds with and without a condition, which are one function to callers.
//
// The first of a pair keeps the name and belongs to every build. Its body is checked under its condition, and in the
// other builds calls the second, its stand-in. So later passes see both bodies, and know nothing of pairs.
#include "check/decl/decl.h"

static Function *function_at(const Checker *checker, FunctionId id) {
    return checker->program->functions.items[id.index];
}

void declare_extern_symbol(Checker *checker, FunctionId id, const AstAttribute *cname) {
    Declarations *tables = checker->declarations;
    Arena *arena = checker->program->arena;
    Function *function = function_at(checker, id);
    const Symbol symbol = cname ? cname->arguments.items[0].text : function->declaration.name;
    const FunctionId owner = {map_get(&tables->externs_by_symbol, symbol.index)};
    if (PRESENT(owner) && function_package(checker->program, owner) == function_package(checker->program, id) &&
        !SAME(function_at(checker, owner)->declaration.name, function->declaration.name)) {
        function->c.name = symbol;
        VEC_PUSH(arena, &tables->namesakes, (Namesakes){owner, id});
        return;
    }
    function->c.name = declare_c_symbol(checker, &function->declaration, cname);
    if (program_package(checker->program, &function->declaration)->has_c_interface)
        map_put(arena, &tables->externs_by_symbol, symbol.index, id.index);
}

static BuildCondition written_condition(const Function *function) {
    return function->c.entry == C_ENTRY_EXPORT ? function->c.condition : function->condition;
}

static bool may_be_paired(const Function *function) {
    return function->kind == FUNCTION_DEFINED && function->call_time == CALLED_AT_RUN_TIME &&
           PRESENT(written_condition(function).name);
}

bool pair_with_namesake(Checker *checker, FunctionId id) {
    Function *second = function_at(checker, id);
    if (!may_be_paired(second))
        return false;
    const Scope scope = scope_of_file(checker, second->declaration.file);
    const Item item = peek_item(checker, &scope, second->declaration.name);
    const bool is_own = item.kind == ITEM_FUNCTION && own_entry(checker, &scope, second->declaration.name);
    Function *first = is_own ? function_at(checker, item.function) : NULL;
    if (!first || !may_be_paired(first) ||
        !condition_equals(written_condition(first), condition_negated(written_condition(second))))
        return false;
    second->condition = written_condition(second);
    if (second->c.entry == C_ENTRY_EXPORT)
        second->c.entry = C_ENTRY_NONE;
    first->condition = first->c.condition = second->c.condition = (BuildCondition){0};
    first->stand_in = id;
    VEC_PUSH(checker->program->arena, &checker->declarations->namesakes, (Namesakes){item.function, id});
    return true;
}

static bool have_same_generics(Program *program, const Function *first, const Function *second, TypeListId own) {
    for (uint32_t i = 0; i < first->generics.count; i++) {
        const Generic *one = program_generic(program, first->generics.items[i]);
        const Generic *other = program_generic(program, second->generics.items[i]);
        if (one->markers != other->markers || one->bounds.count != other->bounds.count)
            return false;
        for (uint32_t at = 0; at < one->bounds.count; at++)
            if (!SAME(one->bounds.items[at].interface, other->bounds.items[at].interface) ||
                !SAME(one->bounds.items[at].arguments,
                      type_list_substitute(program, other->bounds.items[at].arguments, own)))
                return false;
    }
    return true;
}

static bool have_same_types(Program *program, const Function *first, const Function *second) {
    if (first->generics.count != second->generics.count || first->parameters.count != second->parameters.count)
        return false;
    const TypeListId own = own_arguments(program, first->generics, 0);
    for (uint32_t i = 0; i < first->parameters.count; i++)
        if (!SAME(first->parameters.items[i].type, type_substitute(program, second->parameters.items[i].type, own)) ||
            first->parameters.items[i].is_lvalue != second->parameters.items[i].is_lvalue)
            return false;
    return SAME(first->result, type_substitute(program, second->result, own)) &&
           have_same_generics(program, first, second, own);
}

static bool have_same_flows(const Function *first, const Function *second) {
    if (first->flows.count != second->flows.count)
        return false;
    for (uint32_t i = 0; i < first->flows.count; i++) {
        const Flow *one = &first->flows.items[i], *other = &second->flows.items[i];
        if (one->from != other->from || one->to != other->to || one->is_deep != other->is_deep ||
            one->is_layered != other->is_layered)
            return false;
    }
    return true;
}

static bool agree(Program *program, const Function *first, const Function *second) {
    return have_same_types(program, first, second) && have_same_flows(first, second) &&
           first->is_unsafe == second->is_unsafe && first->is_async == second->is_async &&
           first->is_variadic == second->is_variadic && first->c.is_macro == second->c.is_macro &&
           (first->call_time == CALLED_AT_RUN_TIME) == (second->call_time == CALLED_AT_RUN_TIME) &&
           (first->c.entry == C_ENTRY_CALLBACK) == (second->c.entry == C_ENTRY_CALLBACK) &&
           SAME(first->c.name, second->c.name) &&
           (first->kind != FUNCTION_EXTERN || condition_equals(first->condition, second->condition));
}

void check_namesakes(Checker *checker) {
    FOR_EACH (const Namesakes, both, checker->declarations->namesakes) {
        Function *first = function_at(checker, both->first);
        const Function *second = function_at(checker, both->second);
        const bool is_alias = first->kind == FUNCTION_EXTERN;
        if (first->has_error || second->has_error) {
            first->has_error |= !is_alias;
        } else if (!agree(checker->program, first, second)) {
            Diagnostic *diagnostic =
                REPORT(checker, DIAG_DUPLICATE_ITEM, second->declaration.span,
                       is_alias ? "the C name '%s' is declared twice, and more than the effects differ"
                                : "'%s' is declared for both kinds of build, and the two signatures differ",
                       spelling(checker, is_alias ? first->c.name : first->declaration.name));
            diag_note(diagnostic, first->declaration.span, "it is first declared here");
            first->has_error |= !is_alias;
        }
    }
}
