// Checks the headers of impls, and adds their members to the target types (§21.1). If a header is wrong but has a
// target, its members are still added, marked as in error, so that calls of them cause no further errors.
#include "check/decl/decl.h"

static Impl *impl_at(const Checker *checker, ImplId id) {
    return checker->program->impls.items[id.index];
}

static const AstItem *impl_syntax(const Checker *checker, const Impl *impl) {
    return ast_item(checker->ast, impl->syntax);
}

static const Package *package_of(const Checker *checker, const Impl *impl) {
    return source_package(checker->program->sources, impl->file);
}

// A privileged impl may add members to any type, overload a name and overlap another impl.
static bool is_privileged(const Checker *checker, const Impl *impl) {
    return package_of(checker, impl)->is_privileged;
}

static bool is_inherent(const Checker *checker, const Impl *impl) {
    return impl_syntax(checker, impl)->container.interfaces.count == 0;
}

// Whether the type is a struct or an enum of the impl's package.
static bool is_own_adt(const Checker *checker, const Impl *impl, TypeId type) {
    const Program *program = checker->program;
    return type_kind(program, type) == TYPE_ADT &&
           program_package(program, &type_adt_of(program, type)->declaration) == package_of(checker, impl);
}

static const Declaration *member_declaration(const Program *program, const Member *member) {
    return PRESENT(member->function) ? &program_function(program, member->function)->declaration
                                     : &program_constant(program, member->constant)->declaration;
}

// An inherited default is written nowhere but at the impl.
static Span member_span(const Program *program, const Member *member) {
    const bool is_inherited = PRESENT(member->function)
                                  ? PRESENT(program_function(program, member->function)->interface)
                                  : PRESENT(program_constant(program, member->constant)->interface);
    return is_inherited ? program_impl(program, member->impl)->span : member_declaration(program, member)->span;
}

bool is_hidden_member(const Checker *checker, const Package *viewer, const Member *member) {
    const Program *program = checker->program;
    const Impl *impl = program_impl(program, member->impl);
    const InterfaceId interface = impl->implemented.interface;
    const Declaration *declaration =
        PRESENT(interface) ? &program_interface(program, interface)->declaration : member_declaration(program, member);
    return !is_offered_to(checker, viewer, declaration->file, declaration->visibility);
}

static bool may_share_a_type(Program *program, const Impl *one, const Impl *other) {
    return (type_get(program, one->target)->has_generic && type_get(program, other->target)->has_generic) ||
           impl_covers(program, one, other->target) || impl_covers(program, other, one->target);
}

// Those that the impl's own member, or the impl itself, could collide with.
static Candidates rivals(const Program *program, const TargetIndex *index, uint32_t key, const Impl *impl) {
    return impl->generics.count != 0 ? candidates_for_head(program, index, key, impl->target)
                                     : candidates_for_type(program, index, key, impl->target);
}

// A method that another package's impl of an interface gives the type leaves its name free. Otherwise adding such an
// impl to a package would break the packages that use it.
static bool takes_its_name(const Checker *checker, const Member *member, const Package *viewer) {
    const Impl *impl = program_impl(checker->program, member->impl);
    const bool yields = PRESENT(member->function) && !is_inherent(checker, impl) && package_of(checker, impl) != viewer;
    return !yields && !is_hidden_member(checker, viewer, member);
}

// Two impls of interfaces may each give a type a method of one name. Only a call on the type itself is then ambiguous.
static bool may_share_a_name(const Checker *checker, const Member *one, const Member *other) {
    const Impl *first = impl_at(checker, one->impl), *second = impl_at(checker, other->impl);
    return first != second && PRESENT(one->function) && PRESENT(other->function) && !is_inherent(checker, first) &&
           !is_inherent(checker, second);
}

// Where the target has a field, a variant or a member of this name already; empty if it has none.
static Span find_clash(const Checker *checker, const Member *member) {
    const Impl *impl = impl_at(checker, member->impl);
    const Symbol name = member->name;
    Program *program = checker->program;
    uint32_t index = 0;
    if (is_own_adt(checker, impl, impl->target) &&
        adt_find(program, type_get(program, impl->target)->adt, name, &index))
        return part_span(type_adt_of(program, impl->target), index);
    Candidates members = rivals(program, &program->members_by_name, name.index, impl);
    for (const Member *other; (other = next_member(program, &members));)
        if (takes_its_name(checker, other, package_of(checker, impl)) && !may_share_a_name(checker, member, other) &&
            may_share_a_type(program, impl, program_impl(program, other->impl)))
            return member_span(program, other);
    return (Span){0};
}

static void add_member(Checker *checker, Member member) {
    Program *program = checker->program;
    const Impl *impl = program_impl(program, member.impl);
    member.name = member_declaration(program, &member)->name;
    const Span clash = is_privileged(checker, impl) ? (Span){0} : find_clash(checker, &member);
    const bool has_built_ins = type_is_view(program, impl->target) ||
                               type_is_instance(program, impl->target, program->lang.string) ||
                               type_is_instance(program, impl->target, program->lang.vector);
    member.is_shadowed = clash.start != 0 && has_built_ins && PRESENT(member.function) &&
                         source_package_at(program->sources, clash.start)->is_standard;
    if (clash.start == 0 || member.is_shadowed)
        program_add_member(program, member);
    else if (!impl->has_error)
        report_duplicate(checker, DIAG_DUPLICATE_MEMBER, "member", member.name, clash, member_span(program, &member));
}

static void add_written_members(Checker *checker, ImplId id) {
    const Impl *impl = impl_at(checker, id);
    const bool has_target = !SAME(impl->target, TY(ERROR));
    FOR_EACH (const ConstantId, constant, impl->constants) {
        if (impl->has_error)
            checker->program->constants.items[constant->index]->state = CONSTANT_CHECKED;
        if (has_target)
            add_member(checker, (Member){.impl = id, .constant = *constant});
    }
    for (uint32_t i = 0; has_target && i < impl->functions.count; i++)
        add_member(checker, (Member){.impl = id, .function = impl->functions.items[i]});
}

static bool names_its_parameters(const Checker *checker, AstGenericList written, AstTypeList arguments,
                                 AstGenericList of_adt) {
    if (written.count != arguments.count || written.count != of_adt.count)
        return false;
    for (uint32_t i = 0; i < written.count; i++)
        if (written.items[i].kind != of_adt.items[i].kind ||
            !SAME(written.items[i].name.symbol, bare_name(checker, arguments.items[i])))
            return false;
    return true;
}

// A program's inherent impl is for one of its ADTs, with that ADT's parameters in order.
static TypeId resolve_own_target(Checker *checker, ImplId id) {
    Program *program = checker->program;
    const Impl *impl = impl_at(checker, id);
    const AstItem *item = impl_syntax(checker, impl);
    const AstType *written = ast_type(checker->ast, item->container.target);
    const Scope scope = scope_of_impl(checker, id);
    const bool is_named = written->kind == AST_TYPE_NAMED && written->named.path.count == 1;
    const Item named = is_named ? lookup_type_item(checker, &scope, written->named.path.items[0]) : (Item){0};
    if (named.kind != ITEM_ADT || !is_own_adt(checker, impl, program_adt(program, named.adt)->type)) {
        if (!SAME(resolve_type(checker, &scope, item->container.target, POSITION_LOCAL), TY(ERROR)))
            diag_help(REPORT(checker, DIAG_BAD_IMPL, written->span,
                             "an 'impl' block adds members only to its own package's structs and enums"),
                      "to give another type a method, declare an interface and implement it");
        return TY(ERROR);
    }
    const Adt *adt = program_adt(program, named.adt);
    const AstGenericList of_adt = syntax_of(checker, &adt->declaration)->generics;
    const char *name = spelling(checker, adt->declaration.name);
    if (!names_its_parameters(checker, item->generics, written->named.arguments, of_adt)) {
        REPORT(checker, DIAG_BAD_IMPL, written->span,
               "an 'impl' block declares the generic parameters that '%s' has, and gives them to it in order", name);
        return TY(ERROR);
    }
    for (uint32_t i = 0; i < impl->generics.count; i++) {
        const Generic *own = program_generic(program, impl->generics.items[i]);
        const TypeId wanted = program_generic(program, adt->generics.items[i])->value_type;
        if (SAME(own->value_type, wanted))
            continue;
        REPORT(checker, DIAG_BAD_IMPL, own->span, "'%s' declares this parameter as a '%s'", name,
               type_name(program, wanted));
        return TY(ERROR);
    }
    if (!have_same_region_bounds(checker, item->generics, of_adt))
        REPORT(checker, DIAG_BAD_IMPL, impl->span, "this block's regions must have exactly the bounds of those of '%s'",
               name);
    return type_adt(program, named.adt, own_arguments(program, impl->generics, 0));
}

void declare_own_members(Checker *checker) {
    for (ImplId id = {1}; id.index < checker->program->impls.count; id.index++) {
        Impl *impl = impl_at(checker, id);
        if (is_privileged(checker, impl) || !is_inherent(checker, impl))
            continue;
        if (!PRESENT(impl->target))
            impl->target = resolve_own_target(checker, id);
        impl->has_error = SAME(impl->target, TY(ERROR));
        add_written_members(checker, id);
    }
}

void resolve_impl_targets(Checker *checker) {
    for (ImplId id = {1}; id.index < checker->program->impls.count; id.index++) {
        Impl *impl = impl_at(checker, id);
        if (PRESENT(impl->target))
            continue;
        const Scope scope = scope_of_impl(checker, id);
        impl->target = resolve_type(checker, &scope, impl_syntax(checker, impl)->container.target, POSITION_LOCAL);
        impl->has_error = SAME(impl->target, TY(ERROR));
    }
}

static bool determines_its_parameters(Program *program, const Impl *impl) {
    TypeId *bindings = ARENA_ARRAY(program->arena, TypeId, impl->generics.count);
    const TypeList named = type_list(program, arguments_with_self(program, impl->target, impl->implemented));
    FOR_EACH (const TypeId, type, named)
        type_match(program, *type, *type, bindings);
    for (uint32_t i = 0; i < impl->generics.count; i++)
        if (!PRESENT(bindings[i]))
            return false;
    return true;
}

// A scoped target is a shared view, or `S<r>` with regions that the impl declares. Neither has a scoped type argument.
static bool is_well_scoped(const Checker *checker, const Impl *impl) {
    Program *program = checker->program;
    const Type *target = type_get(program, impl->target);
    if (!type_is_scoped(program, impl->target))
        return true;
    if (type_is_view(program, impl->target))
        return !target->is_mutable && !type_is_scoped(program, type_get(program, target->inner)->inner);
    if (target->kind != TYPE_ADT)
        return false;
    const TypeList arguments = type_list(program, target->arguments);
    FOR_EACH (const TypeId, argument, arguments)
        if (type_is_scoped(program, *argument))
            return false;
    const AstTypeList written = ast_type(checker->ast, impl_syntax(checker, impl)->container.target)->named.arguments;
    for (uint32_t i = 0; i < written.count; i++)
        if (SAME(bare_name(checker, written.items[i]), checker->declarations->static_name))
            return false;
    return written.count > arguments.count;
}

// Null if a program may write this header.
static const char *header_fault(const Checker *checker, const Impl *impl) {
    Program *program = checker->program;
    if (impl_syntax(checker, impl)->generics.count != 0 && type_kind(program, impl->target) != TYPE_ADT)
        return "the target of a generic impl is a struct or an enum";
    if (!is_well_scoped(checker, impl))
        return "a type that holds loans implements an interface only as a shared view, or as 'impl<region r> I for "
               "S<r>'";
    if (!determines_its_parameters(program, impl))
        return "each type parameter of an impl appears in its target or in the interface's arguments";
    if (!is_own_adt(checker, impl, impl->target) &&
        program_package(program, &program_interface(program, impl->implemented.interface)->declaration) !=
            package_of(checker, impl))
        return "neither this interface nor this type is this package's own, so it may not write the impl";
    return NULL;
}

static bool check_overlap(Checker *checker, const Impl *impl) {
    const Program *program = checker->program;
    const InterfaceId interface = impl->implemented.interface;
    Candidates impls = rivals(program, &program->impls_by_interface, interface.index, impl);
    for (const Impl *other; (other = next_impl(program, &impls));) {
        if (impl->generics.count == 0 && other->generics.count == 0 &&
            !(SAME(impl->target, other->target) && SAME(impl->implemented.arguments, other->implemented.arguments)))
            continue;
        diag_note(REPORT(checker, DIAG_BAD_IMPL, impl->span, "this impl of '%s' for '%s' overlaps another",
                         spelling(checker, program_interface(program, interface)->declaration.name),
                         type_name(program, impl->target)),
                  other->span, "the other impl is here");
        return false;
    }
    return true;
}

static bool check_header(Checker *checker, const Impl *impl) {
    FOR_EACH (const AstGeneric, generic, impl_syntax(checker, impl)->generics) {
        if (generic->kind == AST_GENERIC_REGION && generic->bounds.count != 0) {
            report_unbuilt(checker, generic->name.span, "a region bound on an impl of an interface");
            return false;
        }
    }
    if (is_privileged(checker, impl))
        return true;
    if (is_derived_equal(checker->program, impl->implemented.interface) && !source_is_synthesised(impl->span.start)) {
        diag_help(REPORT(checker, DIAG_BAD_ATTRIBUTE, impl->span, "only '@derive(Equal)' implements 'DerivedEqual'"),
                  "'==' cannot be given another meaning: write a method");
        return false;
    }
    const char *fault = header_fault(checker, impl);
    if (fault)
        REPORT(checker, DIAG_BAD_IMPL, impl->span, "%s", fault);
    return !fault && check_overlap(checker, impl);
}

// Pairs the impl's functions with the interface's methods. Those it leaves out are members too.
static void link_methods(Checker *checker, ImplId id) {
    Program *program = checker->program;
    const Impl *impl = impl_at(checker, id);
    const Interface *interface = program_interface(program, impl->implemented.interface);
    Map defined = {0};
    FOR_EACH (const FunctionId, each, impl->functions) {
        Function *function = program->functions.items[each->index];
        function->implements.index =
            map_get(&checker->declarations->interface_methods,
                    map_pair(impl->implemented.interface.index, function->declaration.name.index));
        if (PRESENT(function->implements))
            map_put(program->arena, &defined, function->implements.index, 1);
        else
            report_stranger(checker, interface, "method",
                            (AstName){function->declaration.name, function->declaration.span});
    }
    const ConstantIds inherited = link_associated_members(checker, id);
    FOR_EACH (const ConstantId, constant, inherited)
        add_member(checker, (Member){.impl = id, .constant = *constant});
    FOR_EACH (const FunctionId, each, interface->methods) {
        const Function *method = program_function(program, *each);
        if (map_get(&defined, each->index))
            continue;
        if (method->kind == FUNCTION_REQUIRED)
            diag_note(REPORT(checker, DIAG_BAD_IMPL, impl->span, "this impl does not define '%s'",
                             program_function_name(program, *each)),
                      method->declaration.span, "the interface gives it no default");
        add_member(checker, (Member){.impl = id, .function = *each});
    }
}

static void declare_interface_impl(Checker *checker, ImplId id) {
    Impl *impl = impl_at(checker, id);
    const Scope scope = scope_of_impl(checker, id);
    const AstTypeId written = impl_syntax(checker, impl)->container.interfaces.items[0];
    if (!resolve_bound(checker, &scope, written, impl->target, &impl->implemented))
        impl->has_error = true;
    impl->has_error = impl->has_error || !check_header(checker, impl);
    add_written_members(checker, id);
    if (impl->has_error)
        return;
    program_add_impl(checker->program, id);
    link_methods(checker, id);
}

void declare_other_members(Checker *checker) {
    for (ImplId id = {1}; id.index < checker->program->impls.count; id.index++) {
        const Impl *impl = impl_at(checker, id);
        if (!is_inherent(checker, impl))
            declare_interface_impl(checker, id);
        else if (is_privileged(checker, impl))
            add_written_members(checker, id);
    }
}
