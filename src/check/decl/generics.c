// Type parameters, their bounds and supertraits (§20.1, §21.2). An interface's supertraits are the bounds of its
// `Self`, and a parameter bounded by the interface gets a copy of them all, so no later question walks the hierarchy.
//
// A bound may name an associated type that only a later bound provides, as in `<K: Sink<S.Item>, S: Source>`. So
// written bounds are noted as pending first, and a projection that needs those of some parameter has them resolved at
// once.
#include "check/decl/decl.h"

enum { MOST_GENERICS = 256, MOST_BOUNDS = 256 };

enum { SHARE_MARKERS = MARKER_SEND | MARKER_SHARE, INTEGER_MARKERS = MARKER_COPY | SHARE_MARKERS | MARKER_INTEGER };

static const struct {
    const char *name;
    unsigned markers;
} MARKER_BOUNDS[] = {
    {"Copy", MARKER_COPY},
    {"Send", MARKER_SEND},
    {"Share", SHARE_MARKERS},
    {"Plain", MARKER_COPY | SHARE_MARKERS | MARKER_PLAIN},
    {"Inert", MARKER_INERT},
    {"Integer", INTEGER_MARKERS},
    {"SignedInteger", INTEGER_MARKERS | MARKER_SIGNED},
    {"UnsignedInteger", INTEGER_MARKERS | MARKER_UNSIGNED},
    {"FixedInteger", INTEGER_MARKERS | MARKER_FIXED_WIDTH},
};

bool accept_generics(Checker *checker, AstGenericList written) {
    if (written.count > MOST_GENERICS) {
        REPORT(checker, DIAG_LIMIT, written.items[MOST_GENERICS].name.span,
               "a declaration has at most %d generic parameters", MOST_GENERICS);
        return false;
    }
    return true;
}

GenericId add_generic(Checker *checker, AstName name, uint32_t position) {
    Program *program = checker->program;
    Generic *generic = ARENA_NEW(program->arena, Generic);
    *generic = (Generic){.name = name.symbol, .span = name.span, .position = position};
    const GenericId id = {program->generics.count};
    VEC_PUSH(program->arena, &program->generics, generic);
    type_generic(program, id);
    return id;
}

GenericList declare_generics(Checker *checker, GenericList inherited, AstGenericList written) {
    if (written.count == 0)
        return inherited;
    GenericList all = {ARENA_ARRAY(checker->program->arena, GenericId, inherited.count + written.count), 0};
    FOR_EACH (const GenericId, id, inherited)
        all.items[all.count++] = *id;
    FOR_EACH (const AstGeneric, generic, written) {
        if (generic->kind == AST_GENERIC_REGION)
            continue;
        all.items[all.count] = add_generic(checker, generic->name, all.count);
        if (generic->kind == AST_GENERIC_CONST)
            VEC_PUSH(checker->program->arena, &checker->declarations->const_parameters,
                     (ConstParameter){all.items[all.count], generic->bounds.items[0]});
        all.count++;
    }
    return all;
}

// Only a name can be one of the types allowed, and looking it up needs nothing else to be resolved.
static TypeId resolve_value_type(Checker *checker, AstTypeId syntax) {
    const Program *program = checker->program;
    const Span span = type_span(checker, syntax);
    const FileId file = source_file_at(program->sources, span.start);
    const Scope scope = scope_of_file(checker, file);
    const Symbol name = bare_name(checker, syntax);
    const Item item = PRESENT(name) ? lookup_type_item(checker, &scope, (AstName){name, span}) : (Item){0};
    const TypeId id = item.kind == ITEM_ADT    ? program_adt(program, item.adt)->type
                      : item.kind == ITEM_TYPE ? item.type
                                               : NO_TYPE;
    const Type *type = type_get(program, id);
    if (type->kind == TYPE_BOOL || (type->kind == TYPE_INT && !PRESENT(type->c_spelling)) ||
        (type_is_fieldless_enum(program, id) && !type->has_generic))
        return id;
    if (item.kind != ITEM_ERROR)
        REPORT(checker, DIAG_BAD_CONST_PARAMETER, span,
               "a const parameter is a 'bool', an integer or an enum without payloads");
    return TY(ERROR);
}

void resolve_const_parameters(Checker *checker) {
    FOR_EACH (const ConstParameter, parameter, checker->declarations->const_parameters) {
        Generic *generic = checker->program->generics.items[parameter->generic.index];
        generic->value_type = resolve_value_type(checker, parameter->type);
        generic->markers = MARKER_COPY | SHARE_MARKERS;
        generic->has_error |= SAME(generic->value_type, TY(ERROR));
    }
}

TypeListId own_arguments(Program *program, GenericList generics, uint32_t first) {
    if (generics.count == first)
        return (TypeListId){0};
    TypeId *types = ARENA_ARRAY(program->arena, TypeId, generics.count);
    for (uint32_t i = 0; i < generics.count; i++)
        types[i] = program_generic(program, generics.items[i])->type;
    return type_list_intern(program, types + first, generics.count - first);
}

uint32_t count_regions(AstGenericList written) {
    uint32_t count = 0;
    FOR_EACH (const AstGeneric, generic, written)
        count += generic->kind == AST_GENERIC_REGION;
    return count;
}

bool generics_have_error(const Program *program, GenericList generics) {
    FOR_EACH (const GenericId, id, generics)
        if (program_generic(program, *id)->has_error)
            return true;
    return false;
}

static InterfaceId resolve_interface_name(Checker *checker, const Scope *scope, const AstType *written) {
    if (written->kind != AST_TYPE_NAMED || written->named.path.count != 1) {
        REPORT(checker, DIAG_UNKNOWN_TYPE, written->span, "this does not name an interface");
        return (InterfaceId){0};
    }
    const AstName name = written->named.path.items[0];
    const Item item = lookup_type_item(checker, scope, name);
    if (item.kind == ITEM_INTERFACE)
        return item.interface;
    if (item.kind == ITEM_NONE && is_spelled(checker, name.symbol, "Copy"))
        REPORT(checker, DIAG_UNKNOWN_TYPE, name.span,
               "'Copy' is a bound that a type's fields decide: it has no impls and no arguments");
    else
        report_wrong_item(checker, scope, name, item, "interface");
    return (InterfaceId){0};
}

bool resolve_interface(Checker *checker, const Scope *scope, AstTypeId syntax, TypePosition position, Bound *bound) {
    Program *program = checker->program;
    const AstType *written = ast_type(checker->ast, syntax);
    const InterfaceId id = resolve_interface_name(checker, scope, written);
    if (!PRESENT(id))
        return false;
    const Interface *interface = program_interface(program, id);
    const uint32_t count = interface->generics.count - 1;
    if (written->named.arguments.count != count) {
        report_argument_count(checker, written->span, interface->declaration.name, count,
                              written->named.arguments.count);
        return false;
    }
    TypeId *types = ARENA_ARRAY(program->arena, TypeId, count);
    bool is_valid = true;
    for (uint32_t i = 0; i < count; i++) {
        types[i] = resolve_argument_for(checker, scope, written->named.arguments.items[i],
                                        interface->generics.items[i + 1], position);
        is_valid &= !SAME(types[i], TY(ERROR));
    }
    if (!is_valid)
        return false;
    *bound = (Bound){id, type_list_intern(program, types, count)};
    return true;
}

bool resolve_bound(Checker *checker, const Scope *scope, AstTypeId syntax, TypeId subject, Bound *bound) {
    // The library has `RunsOnce<void>`.
    const TypePosition position = scope->package->is_privileged ? POSITION_ARGUMENT : POSITION_LOCAL;
    return resolve_interface(checker, scope, syntax, position, bound) &&
           require(checker, (Obligation){.span = type_span(checker, syntax),
                                         .interface = bound->interface,
                                         .arguments = arguments_with_self(checker->program, subject, *bound)});
}

// The markers that the bound stands for, or 0 if it is not one of them.
static unsigned markers_named(const Checker *checker, const Scope *scope, AstTypeId syntax) {
    const Symbol name = bare_name(checker, syntax);
    if (!PRESENT(name) || peek_item(checker, scope, name).kind != ITEM_NONE)
        return 0;
    const unsigned hidden = scope->package->is_privileged ? 0U : MARKER_INTEGER | MARKER_INERT;
    for (size_t i = 0; i < COUNT_OF(MARKER_BOUNDS); i++)
        if (is_spelled(checker, name, MARKER_BOUNDS[i].name))
            return MARKER_BOUNDS[i].markers & hidden ? 0 : MARKER_BOUNDS[i].markers;
    return 0;
}

void inherit_bounds(Program *program, Generic *generic, const Generic *from, TypeListId arguments) {
    generic->markers |= from->markers;
    generic->has_error |= from->has_error;
    const uint32_t earlier = generic->bounds.count;
    FOR_EACH (const Bound, each, from->bounds) {
        const Bound bound = {each->interface, type_list_substitute(program, each->arguments, arguments)};
        if (!bounds_contain(&(Bounds){generic->bounds.items, earlier, earlier}, bound))
            VEC_PUSH(program->arena, &generic->bounds, bound);
    }
}

static Generic *self_of(const Program *program, InterfaceId interface) {
    return program->generics.items[program_interface(program, interface)->generics.items[0].index];
}

static void resolve_supertraits(Checker *checker, InterfaceId id);

static bool add_bound(Checker *checker, const Scope *scope, Generic *generic, AstTypeId syntax) {
    Program *program = checker->program;
    const unsigned markers = markers_named(checker, scope, syntax);
    generic->markers |= markers;
    Bound bound;
    if (markers || !resolve_bound(checker, scope, syntax, generic->type, &bound))
        return markers != 0;
    const Span span = type_span(checker, syntax);
    if (checker->declarations->interface_progress[bound.interface.index] == RESOLVING) {
        REPORT(checker, DIAG_RECURSIVE_TYPE, span, "the interface '%s' is its own supertrait",
               spelling(checker, program_interface(program, bound.interface)->declaration.name));
        return false;
    }
    const bool is_too_deep = checker->declarations->supertrait_depth == MOST_BOUNDS;
    if (!is_too_deep) {
        resolve_supertraits(checker, bound.interface);
        inherit_bounds(program, generic, self_of(program, bound.interface),
                       arguments_with_self(program, generic->type, bound));
    }
    if (!is_too_deep && generic->bounds.count <= MOST_BOUNDS)
        return true;
    if (!generic->has_error)
        REPORT(checker, DIAG_LIMIT, span, "a type has at most %d bounds, supertraits included", MOST_BOUNDS);
    generic->bounds.count = 1;
    return false;
}

static void add_bounds(Checker *checker, const Scope *scope, Generic *generic, AstTypeList written) {
    FOR_EACH (const AstTypeId, bound, written)
        if (!add_bound(checker, scope, generic, *bound))
            generic->has_error = true;
}

static void note_bounds(Checker *checker, const Scope *scope, GenericId generic, AstTypeList written) {
    Declarations *tables = checker->declarations;
    if (written.count == 0)
        return;
    VEC_PUSH(checker->program->arena, &tables->pending_bounds, (PendingBounds){.scope = *scope, .rest = written});
    map_put(checker->program->arena, &tables->pending_positions, generic.index, tables->pending_bounds.count);
}

// One of the bounds may lead here again, and that call goes on with the rest. False unless this call saw the last end.
static bool add_pending_bounds(Checker *checker, GenericId id) {
    Declarations *tables = checker->declarations;
    const uint32_t position = map_get(&tables->pending_positions, id.index);
    if (position == 0)
        return true;
    if (tables->pending_depth == AST_MAX_DEPTH)
        return false;
    const PendingBounds start = tables->pending_bounds.items[position - 1];
    tables->pending_bounds.items[position - 1].is_started = true;
    tables->pending_depth++;
    for (AstTypeList *rest; (rest = &tables->pending_bounds.items[position - 1].rest)->count != 0;) {
        rest->count--;
        add_bounds(checker, &start.scope, checker->program->generics.items[id.index], (AstTypeList){rest->items++, 1});
    }
    tables->pending_depth--;
    return !start.is_started;
}

static void resolve_supertraits(Checker *checker, InterfaceId id) {
    Program *program = checker->program;
    Declarations *tables = checker->declarations;
    if (tables->interface_progress[id.index] != UNRESOLVED)
        return;
    tables->interface_progress[id.index] = RESOLVING;
    tables->supertrait_depth++;
    const Interface *interface = program_interface(program, id);
    Generic *self = self_of(program, id);
    const Bound own = {id, own_arguments(program, interface->generics, 1)};
    VEC_PUSH(program->arena, &self->bounds, own);
    Scope scope = scope_of_interface(checker, id);
    scope.self = NO_TYPE;
    add_bounds(checker, &scope, self, syntax_of(checker, &interface->declaration)->container.interfaces);
    tables->supertrait_depth--;
    tables->interface_progress[id.index] = RESOLVED;
}

static const AstGeneric *find_parameter(AstGenericList list, Symbol name) {
    FOR_EACH (const AstGeneric, generic, list)
        if (SAME(generic->name.symbol, name))
            return generic;
    return NULL;
}

static bool check_parameter_name(Checker *checker, const Scope *scope, AstGenericList outer, AstGenericList written,
                                 const AstGeneric *generic) {
    const AstName name = generic->name;
    const bool is_region = generic->kind == AST_GENERIC_REGION;
    const AstGeneric *of_outer = find_parameter(outer, name.symbol);
    const AstGeneric *first = of_outer ? of_outer : find_parameter(written, name.symbol);
    if (first != generic) {
        report_duplicate(checker, is_region && of_outer ? DIAG_DUPLICATE_PARAMETER : DIAG_DUPLICATE_ITEM,
                         is_region ? "region" : "type parameter", name.symbol, first->name.span, name.span);
        return false;
    }
    if (is_region || !hides_item(checker, scope, name.symbol))
        return is_region || check_not_a_dependency(checker, scope->package, name);
    REPORT(checker, DIAG_DUPLICATE_ITEM, name.span,
           "a type parameter cannot be called '%s': an item or a type has that name", spelling(checker, name.symbol));
    return false;
}

// The type parameters of `written` are the last of the scope's. `outer` is the enclosing item's list.
static void note_parameters(Checker *checker, const Scope *scope, AstGenericList outer, AstGenericList written) {
    uint32_t position = scope->generics.count - (written.count - count_regions(written));
    FOR_EACH (const AstGeneric, syntax, written) {
        const bool is_well_named = check_parameter_name(checker, scope, outer, written, syntax);
        if (syntax->kind == AST_GENERIC_REGION)
            continue;
        const GenericId id = scope->generics.items[position++];
        checker->program->generics.items[id.index]->has_error |= !is_well_named;
        if (syntax->kind == AST_GENERIC_TYPE)
            note_bounds(checker, scope, id, syntax->bounds);
    }
    check_region_bounds(checker, scope, written);
}

static void resolve_parameters(Checker *checker, const Scope *scope, AstGenericList outer, AstGenericList written) {
    note_parameters(checker, scope, outer, written);
    FOR_EACH (const GenericId, id, scope->generics)
        add_pending_bounds(checker, *id);
}

static void resolve_function_parameters(Checker *checker, FunctionId id) {
    const Program *program = checker->program;
    const Function *function = program_function(program, id);
    const AstGenericList written = syntax_of(checker, &function->declaration)->generics;
    if (written.count == 0)
        return;
    const Scope scope = scope_of_function(checker, id);
    AstGenericList outer = scope.outer_regions;
    if (PRESENT(function->interface))
        outer = syntax_of(checker, &program_interface(program, function->interface)->declaration)->generics;
    if (accept_generics(checker, written))
        resolve_parameters(checker, &scope, outer, written);
    else if (function->generics.count != function->inherited_generic_count)
        program->generics.items[VEC_LAST(&function->generics).index]->has_error = true;
}

// `Self.Name`, in the interface that declares it.
static TypeId own_projection(Program *program, InterfaceId id, uint32_t index) {
    const Bound own = {id, own_arguments(program, program_interface(program, id)->generics, 1)};
    return type_project(program, self_of(program, id)->type, own, index);
}

static void resolve_associated_bounds(Checker *checker, InterfaceId id, uint32_t index) {
    Program *program = checker->program;
    const TypeId projection = own_projection(program, id, index);
    if (add_pending_bounds(checker, type_get(program, projection)->generic))
        program_interface(program, id)->own_projections.items[index] = projection;
}

void resolve_bounds_early(Checker *checker, TypeId type) {
    Program *program = checker->program;
    if (type_kind(program, type) != TYPE_GENERIC || program->is_complete)
        return;
    const Generic *generic = program_generic(program, type_get(program, type)->generic);
    if (!PRESENT(generic->base)) {
        add_pending_bounds(checker, type_get(program, type)->generic);
        return;
    }
    resolve_associated_bounds(checker, generic->provider.interface, generic->associated);
    type_project(program, generic->base, generic->provider, generic->associated); // This copies them.
}

static void note_interface_bounds(Checker *checker, InterfaceId id) {
    Program *program = checker->program;
    Interface *interface = program->interfaces.items[id.index];
    const Scope scope = scope_of_interface(checker, id);
    note_parameters(checker, &scope, (AstGenericList){0}, syntax_of(checker, &interface->declaration)->generics);
    LIST_ALLOC(program->arena, &interface->own_projections, interface->associated_types.count);
    for (uint32_t i = 0; i < interface->associated_types.count; i++)
        note_bounds(checker, &scope, type_get(program, own_projection(program, id, i))->generic,
                    syntax_of(checker, &interface->associated_types.items[i])->associated_type.bounds);
}

static void resolve_interface_bounds(Checker *checker) {
    const Program *program = checker->program;
    for (InterfaceId id = {1}; id.index < program->interfaces.count; id.index++)
        note_interface_bounds(checker, id);
    for (InterfaceId id = {1}; id.index < program->interfaces.count; id.index++) {
        resolve_supertraits(checker, id);
        FOR_EACH (const GenericId, generic, program_interface(program, id)->generics)
            add_pending_bounds(checker, *generic);
    }
    for (InterfaceId id = {1}; id.index < program->interfaces.count; id.index++)
        for (uint32_t i = 0; i < program_interface(program, id)->associated_types.count; i++)
            resolve_associated_bounds(checker, id, i);
    program_bound_projections(checker->program);
}

// In an inherent block, a parameter has the bounds of the ADT's as well as its own.
static void inherit_adt_bounds(Checker *checker, const Impl *impl) {
    Program *program = checker->program;
    const Type *target = type_get(program, impl->target);
    if (target->kind != TYPE_ADT || ast_item(checker->ast, impl->syntax)->container.interfaces.count != 0 ||
        !SAME(target->arguments, own_arguments(program, impl->generics, 0)))
        return;
    const GenericList of_adt = program_adt(program, target->adt)->generics;
    for (uint32_t i = 0; i < of_adt.count; i++)
        inherit_bounds(program, program->generics.items[impl->generics.items[i].index],
                       program_generic(program, of_adt.items[i]), target->arguments);
}

void resolve_all_bounds(Checker *checker) {
    const Program *program = checker->program;
    const AstGenericList none = {0};
    resolve_interface_bounds(checker);
    for (AdtId id = {1}; id.index < program->adts.count; id.index++) {
        const Scope scope = scope_of_adt(checker, id);
        resolve_parameters(checker, &scope, none, scope.outer_regions);
    }
    for (ImplId id = {1}; id.index < program->impls.count; id.index++) {
        const Scope scope = scope_of_impl(checker, id);
        if (ast_item(checker->ast, program_impl(program, id)->syntax)->kind != AST_ITEM_IMPL)
            continue;
        inherit_adt_bounds(checker, program_impl(program, id));
        resolve_parameters(checker, &scope, none, scope.outer_regions);
    }
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++)
        resolve_function_parameters(checker, id);
}
