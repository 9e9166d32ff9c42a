// The phases of checking declarations. An array length may name any constant, so names, members and associated
// constants all come before the first type is resolved. Rules that need every ADT's fields or every impl wait, as
// obligations, until the program is complete; signatures come after that, and are checked as they are resolved.
#include "check/decl/decl.h"

static Checker *start_checker(Program *program, const Ast *ast, Diagnostics *diagnostics, CheckOptions options) {
    Declarations *declarations = ARENA_NEW(program->arena, Declarations);
    declarations->self_name = intern_text(program->interner, "Self");
    declarations->this_name = intern_text(program->interner, "this");
    declarations->static_name = intern_text(program->interner, "static");
    declarations->package_names = ARENA_ARRAY(program->arena, NameTable, program->sources->packages.count);
    declarations->imports = ARENA_ARRAY(program->arena, FileImports, program->sources->files.count);
    Checker *checker = ARENA_NEW(program->arena, Checker);
    *checker = (Checker){
        .program = program, .ast = ast, .diagnostics = diagnostics, .options = options, .declarations = declarations};
    return checker;
}

static void collect_files(Checker *checker) {
    const Program *program = checker->program;
    declare_builtin_names(checker);
    FOR_EACH (const AstFile, file, checker->ast->files)
        collect_file(checker, file);
#define X(name) INVARIANT(PRESENT(program->lang.name));
    LANG_TYPES(X)
    LANG_FUNCTIONS(X)
#undef X
#define X(name) INVARIANT(PRESENT(program->lang.name.owner));
    LANG_FIELDS(X)
#undef X
    checker->declarations->adt_progress = ARENA_ARRAY(program->arena, Progress, program->adts.count);
    checker->declarations->interface_progress = ARENA_ARRAY(program->arena, Progress, program->interfaces.count);
}

static void check_constants(Checker *checker) {
    const Program *program = checker->program;
    for (ConstantId id = {1}; id.index < program->constants.count; id.index++)
        check_constant(checker, id, program_constant(program, id)->declaration.span);
}

// The operand of `Async.run` and its like becomes a closure, so it needs a record as a literal does. This numbers each
// call that is the last argument of anything with such a name, after the literals, and says how many there are.
static uint32_t number_task_calls(Checker *checker) {
    const Program *program = checker->program;
    const Ast *ast = checker->ast;
    Map takers = {0};
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++)
        if (program_function(program, id)->library.takes_call)
            map_put(program->arena, &takers, program_function(program, id)->declaration.name.index, 1);
    uint32_t count = 0;
    FOR_EACH (const AstId, id, ast->calls_of_calls) {
        const AstNode *node = ast_node(ast, *id);
        if (map_get(&takers, ast_node(ast, node->call.callee)->member.name.symbol.index))
            map_put(program->arena, &checker->task_calls, VEC_LAST(&node->call.arguments).index, ++count);
    }
    return count;
}

static bool has_async_code(const Program *program, const Ast *ast) {
    for (FunctionId id = {1}; id.index < program->first_closure.index; id.index++)
        if (program_function(program, id)->is_async && !function_package(program, id)->is_lazy)
            return true;
    return ast->has_async_closure;
}

Checker *check_declarations(Program *program, const Ast *ast, Diagnostics *diagnostics, CheckOptions options) {
    Checker *checker = start_checker(program, ast, diagnostics, options);
    collect_files(checker);
    resolve_imports(checker);
    check_public_signatures(checker);
    resolve_const_parameters(checker);
    declare_own_members(checker);
    resolve_impl_targets(checker);
    resolve_all_bounds(checker);
    declare_other_members(checker);
    resolve_signature(checker, program->lang.bytes); // The one function that a constant may call (§10).
    resolve_all_fields(checker);

    program_complete(program);
    discharge_obligations(checker);
    check_adt_sizes(checker);
    check_c_types(checker);
    resolve_all_signatures(checker);
    check_namesakes(checker);
    check_constants(checker);
    check_associated_members(checker);
    // A static's initialiser may have a body checked.
    program_reserve_closures(program, ast->closure_count + number_task_calls(checker));
    resolve_all_statics(checker);
    check_foreign_types(checker);
    program->has_async = has_async_code(program, ast);
    program->names_debug_assert = ast->names_debug_assert;
    program->has_effect_lists = ast->has_effect_lists;
    return checker;
}
