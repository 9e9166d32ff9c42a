// The associated types and constants that interfaces declare and impls define (§21.1).
#include "check/decl/decl.h"

// The position of the interface's associated type of this name, plus one, or 0.
static uint32_t find_associated_type(const Interface *interface, Symbol name) {
    for (uint32_t i = 0; i < interface->associated_types.count; i++)
        if (SAME(interface->associated_types.items[i].name, name))
            return i + 1;
    return 0;
}

// The bounds that a type is known to meet and that declare the name.
static Bounds find_providers(Program *program, TypeId base, Symbol name) {
    Bounds providers = {0};
    const Bounds given = type_bounds(program, base);
    FOR_EACH (const Bound, bound, given)
        if (find_associated_type(program_interface(program, bound->interface), name))
            VEC_PUSH(program->arena, &providers, *bound);
    for (InterfaceId id = {1}; type_kind(program, base) != TYPE_GENERIC && id.index < program->interfaces.count;
         id.index++) {
        Bound bound = {.interface = id};
        if (find_associated_type(program_interface(program, id), name) &&
            type_sole_instantiation(program, base, id, &bound.arguments))
            VEC_PUSH(program->arena, &providers, bound);
    }
    return providers;
}

bool has_associated_type(Checker *checker, TypeId base, Symbol name) {
    return find_providers(checker->program, base, name).count != 0;
}

TypeId resolve_projection(Checker *checker, TypeId base, AstName name) {
    Program *program = checker->program;
    resolve_bounds_early(checker, base);
    const Bounds providers = find_providers(program, base, name.symbol);
    const Generic *generic = program_generic(program, type_get(program, base)->generic);
    const char *text = spelling(checker, name.symbol);
    if (providers.count == 1) {
        const Bound bound = providers.items[0];
        const TypeId type = type_project(
            program, base, bound, find_associated_type(program_interface(program, bound.interface), name.symbol) - 1);
        if (generic || !type_is_projection(program, type) ||
            !SAME(program_generic(program, type_get(program, type)->generic)->base, base))
            return type;
        REPORT(checker, DIAG_UNKNOWN_NAME, name.span, "'%s.%s' is not defined yet at this point",
               type_name(program, base), text);
    } else if (providers.count != 0) {
        REPORT(checker, DIAG_BAD_IMPL, name.span, "'%s' is ambiguous: several interfaces give it to '%s'", text,
               type_name(program, base));
    } else if (!generic || !generic->has_error) {
        REPORT(checker, DIAG_UNKNOWN_NAME, name.span, "'%s' has no associated type '%s'", type_name(program, base),
               text);
    }
    return TY(ERROR);
}

void report_stranger(Checker *checker, const Interface *interface, const char *what, AstName member) {
    diag_help(REPORT(checker, DIAG_BAD_IMPL, member.span, "the interface '%s' has no %s '%s'",
                     spelling(checker, interface->declaration.name), what, spelling(checker, member.symbol)),
              "a type's own members go in its body or in an 'impl' block without 'for'");
}

static void report_undefined(Checker *checker, const Impl *impl, const Declaration *declared) {
    diag_note(
        REPORT(checker, DIAG_BAD_IMPL, impl->span, "this impl does not define '%s'", spelling(checker, declared->name)),
        declared->span, "the interface declares it here");
}

static void define_types(Checker *checker, ImplId id, const Interface *interface) {
    Impl *impl = checker->program->impls.items[id.index];
    const Scope scope = scope_of_impl(checker, id);
    LIST_ALLOC(checker->program->arena, &impl->definitions, interface->associated_types.count);
    FOR_EACH (const AstItemId, each, ast_item(checker->ast, impl->syntax)->container.members) {
        const AstItem *member = ast_item(checker->ast, *each);
        if (member->kind != AST_ITEM_TYPE)
            continue;
        const uint32_t found = find_associated_type(interface, member->name.symbol);
        if (!found)
            report_stranger(checker, interface, "associated type", member->name);
        else if (PRESENT(impl->definitions.items[found - 1]))
            REPORT(checker, DIAG_DUPLICATE_MEMBER, member->name.span, "the associated type '%s' is defined twice",
                   spelling(checker, member->name.symbol));
        else
            impl->definitions.items[found - 1] =
                resolve_type(checker, &scope, member->associated_type.definition, POSITION_FIELD);
    }
    for (uint32_t i = 0; i < impl->definitions.count; i++) {
        if (PRESENT(impl->definitions.items[i]))
            continue;
        report_undefined(checker, impl, &interface->associated_types.items[i]);
        impl->definitions.items[i] = TY(ERROR);
    }
}

static const Constant *find_constant(const Program *program, const ConstantId *ids, uint32_t count, Symbol name) {
    for (uint32_t i = 0; i < count; i++)
        if (SAME(program_constant(program, ids[i])->declaration.name, name))
            return program_constant(program, ids[i]);
    return NULL;
}

ConstantIds link_associated_members(Checker *checker, ImplId id) {
    const Program *program = checker->program;
    const Impl *impl = program_impl(program, id);
    const Interface *interface = program_interface(program, impl->implemented.interface);
    define_types(checker, id, interface);
    FOR_EACH (const ConstantId, own, impl->constants) {
        const Declaration *declaration = &program_constant(program, *own)->declaration;
        if (!find_constant(program, interface->constants.items, interface->constants.count, declaration->name))
            report_stranger(checker, interface, "constant", (AstName){declaration->name, declaration->span});
    }
    ConstantIds inherited = {0};
    FOR_EACH (const ConstantId, declared, interface->constants) {
        const Declaration *declaration = &program_constant(program, *declared)->declaration;
        if (find_constant(program, impl->constants.items, impl->constants.count, declaration->name))
            continue;
        if (!PRESENT(syntax_of(checker, declaration)->value.value))
            report_undefined(checker, impl, declaration);
        VEC_PUSH(program->arena, &inherited, *declared);
    }
    return inherited;
}

static void check_impl(Checker *checker, const Impl *impl) {
    Program *program = checker->program;
    const Interface *interface = program_interface(program, impl->implemented.interface);
    const TypeListId arguments = arguments_with_self(program, impl->target, impl->implemented);
    for (uint32_t i = 0; i < impl->definitions.count; i++) {
        const TypeId definition = impl->definitions.items[i];
        const Generic *declared =
            program_generic(program, type_get(program, interface->own_projections.items[i])->generic);
        if (type_holds_c_state(program, definition))
            REPORT(checker, DIAG_C_STATE, impl->span, "'%s' holds C state, so it cannot be an associated type",
                   type_name(program, definition));
        else
            check_bounds_of(checker, declared, definition, arguments, impl->span, DIAG_UNMET_BOUND);
    }
    FOR_EACH (const ConstantId, id, impl->constants) {
        const Constant *own = program_constant(program, *id);
        const Constant *declared =
            find_constant(program, interface->constants.items, interface->constants.count, own->declaration.name);
        const TypeId wanted = declared ? type_substitute(program, declared->type, arguments) : TY(ERROR);
        if (!SAME(own->type, wanted) && !type_get(program, wanted)->has_error && !SAME(own->type, TY(ERROR)))
            REPORT(checker, DIAG_BAD_IMPL, own->declaration.span, "the interface declares '%s' as a '%s', not a '%s'",
                   spelling(checker, own->declaration.name), type_name(program, wanted), type_name(program, own->type));
    }
}

void check_associated_members(Checker *checker) {
    const Program *program = checker->program;
    for (ImplId id = {1}; id.index < program->impls.count; id.index++) {
        const Impl *impl = program_impl(program, id);
        if (!impl->has_error && (impl->definitions.count != 0 || impl->constants.count != 0) &&
            PRESENT(impl->implemented.interface))
            check_impl(checker, impl);
    }
}
