// Finding what `Type.name` or `value.name` means (§12, §21), and saying what there is when it means nothing.
#include "check/body/calls/calls.h"
#include "check/body/library/library.h"
#include "support/text.h"

// Methods of the language's built-in types that this compiler's library does not have yet.
static const char *const UNBUILT_METHODS[] = {
    "read",
    "readLine",
    "runBound",
    "overruns",
    "runSlice",
    "pauses",
    "spawnIsolated",
    "trySpawnIsolated",
    "spawnIsolatedBound",
    "trySpawnIsolatedBound",
    "crashes",
    "missedCrashes",
    "closer",
    "sendMsg",
    "recvMsg",
    "recover",
    "poisoned",
    "heal",
};

// An array has the methods of its slice.
static TypeId as_slice(Body *body, TypeId type) {
    return type_slice(body->program, shape(body, type)->inner, false);
}

typedef enum { NO_MATCH, MATCH_BY_CONVERSION, MATCH_EXACTLY } TargetMatch;

// Views and pointers match whatever their mutability: the receiver's conversion says if it is the wrong way round.
static TargetMatch match_target(Body *body, TypeId target, TypeName owner, TypeId *bindings) {
    const Type *wanted = shape(body, target);
    const Type *have = shape(body, owner.type);
    if (owner.is_open)
        return wanted->is_mutable == have->is_mutable ? MATCH_EXACTLY : NO_MATCH;
    if (wanted->kind == have->kind && wanted->is_mutable != have->is_mutable)
        return type_match(body->program, wanted->inner, have->inner, bindings) ? MATCH_BY_CONVERSION : NO_MATCH;
    return type_match(body->program, target, owner.type, bindings) ? MATCH_EXACTLY : NO_MATCH;
}

// An inherited default is the interface's function, with `Self` and the interface's arguments from the impl.
static void bind_inherited(Body *body, const Impl *impl, const Inference *of_impl, Inference *inference) {
    if (is_determined(body, of_impl, impl->target))
        inference->bindings[0] = instantiate(body, of_impl, impl->target);
    const TypeList arguments = type_list(body->program, impl->implemented.arguments);
    for (uint32_t i = 0; i < arguments.count; i++)
        if (is_determined(body, of_impl, arguments.items[i]))
            inference->bindings[i + 1] = instantiate(body, of_impl, arguments.items[i]);
}

static bool has_markers(Body *body, const Inference *inference) {
    for (uint32_t i = 0; i < inference->generics.count; i++) {
        const unsigned markers = program_generic(body->program, inference->generics.items[i])->markers;
        for (unsigned marker = 1; marker <= markers && PRESENT(inference->bindings[i]); marker <<= 1)
            if ((markers & marker) && !type_has_marker(body->program, inference->bindings[i], (Marker)marker))
                return false;
    }
    return true;
}

// How well a member suits the call, 0 for not at all. The library overloads some names, and a method from an impl in
// the caller's own package hides one that another package's impl gives the type (§21.1). Among equals,
// one from an interface of the library comes last: `TextView` has names that text has by itself (§22.5).
static unsigned rate_member(Body *body, const Member *member, TypeName owner, uint32_t argument_count,
                            FoundFunction *found) {
    const Impl *impl = program_impl(body->program, member->impl);
    const Function *function = program_function(body->program, member->function);
    *found = (FoundFunction){member->function, start_inference(body, function->generics, function)};
    const bool is_inherited = PRESENT(function->interface);
    Inference of_impl = is_inherited ? start_inference(body, impl->generics, NULL) : found->inference;
    const TargetMatch match = match_target(body, impl->target, owner, of_impl.bindings);
    if (match == NO_MATCH)
        return 0;
    if (is_inherited) {
        bind_by_bounds(body->program, impl->generics, of_impl.bindings);
        bind_inherited(body, impl, &of_impl, &found->inference);
    }
    const bool takes_the_arguments =
        function->parameters.count == argument_count + (function->receiver != AST_NO_RECEIVER);
    const Package *package = source_package(body->program->sources, impl->file);
    const bool is_of_interface = PRESENT(impl->implemented.interface);
    const unsigned nearness = package->is_standard ? 2U * body->scope.package->is_standard
                              : !is_of_interface   ? 0U
                                                   : 1U + (package == body->scope.package);
    const bool comes_last = is_of_interface && package->is_standard;
    const Declaration *interface =
        is_of_interface ? &program_interface(body->program, impl->implemented.interface)->declaration : NULL;
    const bool is_in_sight =
        !interface || interface->visibility != VISIBILITY_PRIVATE || SAME(interface->file, body->scope.file);
    return 128U * is_in_sight + !comes_last + 2U * match + 8U * takes_the_arguments +
           16U * has_markers(body, &of_impl) + 32U * nearness;
}

static FunctionId interface_method(const Body *body, InterfaceId interface, Symbol name) {
    FOR_EACH (const FunctionId, method, program_interface(body->program, interface)->methods)
        if (SAME(program_function(body->program, *method)->declaration.name, name))
            return *method;
    return (FunctionId){0};
}

static void report_ambiguity(Body *body, TypeId owner, AstName name, Bound one, Bound other) {
    diag_help(report(body, DIAG_BAD_IMPL, name.span, "'%s' is ambiguous: both '%s' and '%s' give it to '%s'",
                     text_of(body, name.symbol), bound_text(body->program, one), bound_text(body->program, other),
                     name_of(body, owner)),
              "name the interface, as in '%s.%s(value)'; a function without 'this' is called through a bound",
              text_of(body, program_interface(body->program, one.interface)->declaration.name),
              text_of(body, name.symbol));
}

static FoundFunction method_through(Body *body, TypeId owner, Bound bound, FunctionId method) {
    const Function *function = program_function(body->program, method);
    const FoundFunction found = {method, start_inference(body, function->generics, function)};
    found.inference.bindings[0] = owner;
    const TypeList arguments = type_list(body->program, bound.arguments);
    for (uint32_t i = 0; i < arguments.count; i++)
        found.inference.bindings[i + 1] = arguments.items[i];
    return found;
}

static bool find_in_bounds(Body *body, TypeId owner, AstName name, FoundFunction *found) {
    const Bound *provider = NULL;
    const Bounds bounds = type_bounds(body->program, owner);
    FOR_EACH (const Bound, bound, bounds) {
        const FunctionId method = interface_method(body, bound->interface, name.symbol);
        if (!PRESENT(method))
            continue;
        if (provider) {
            report_ambiguity(body, owner, name, *provider, *bound);
            *found = (FoundFunction){0};
            return true;
        }
        provider = bound;
        *found = method_through(body, owner, *bound, method);
    }
    return provider != NULL;
}

// The library's members that suit equally are in its order of preference.
static bool may_be_ambiguous(const Body *body, const Impl *impl) {
    return PRESENT(impl->implemented.interface) && !source_package(body->program->sources, impl->file)->is_privileged;
}

static bool find_in_impls(Body *body, TypeName owner, AstName name, uint32_t argument_count, FoundFunction *found) {
    const Program *program = body->program;
    unsigned best = 0;
    const Impl *chosen = NULL, *rival = NULL;
    const TargetIndex *index = &program->members_by_name;
    Candidates members = owner.is_open ? candidates_for_head(program, index, name.symbol.index, owner.type)
                                       : candidates_for_type(program, index, name.symbol.index, owner.type);
    for (const Member *member; (member = next_member(program, &members));) {
        if (!PRESENT(member->function) || member->is_shadowed ||
            is_hidden_member(body->checker, body->scope.package, member))
            continue;
        FoundFunction candidate;
        const unsigned rating = rate_member(body, member, owner, argument_count, &candidate);
        const Impl *impl = program_impl(program, member->impl);
        if (rating > best) {
            best = rating;
            *found = candidate;
            chosen = impl;
            rival = NULL;
        } else if (chosen && rating == best && may_be_ambiguous(body, chosen) && may_be_ambiguous(body, impl)) {
            rival = impl;
        }
    }
    if (rival) {
        report_ambiguity(body, owner.type, name, chosen->implemented, rival->implemented);
        *found = (FoundFunction){0};
    }
    return best != 0;
}

bool find_function(Body *body, TypeName owner, AstName name, uint32_t argument_count, FoundFunction *found) {
    const TypeKind kind = shape(body, owner.type)->kind;
    if (find_in_bounds(body, owner.type, name, found))
        return true;
    if (find_in_impls(body, owner, name, argument_count, found))
        return true;
    const TypeId view = kind == TYPE_ARRAY ? as_slice(body, owner.type) : viewed_type(body, owner.type);
    return PRESENT(view) && find_in_impls(body, (TypeName){.type = view}, name, argument_count, found);
}

FoundFunction find_method_of(Body *body, TypeId owner, Bound bound, Symbol name) {
    Program *program = body->program;
    const FunctionId method = interface_method(body, bound.interface, name);
    Candidates members = candidates_for_type(program, &program->members_by_name, name.index, owner);
    for (const Member *member; type_bounds(program, owner).count == 0 && (member = next_member(program, &members));) {
        const Impl *impl = program_impl(program, member->impl);
        FoundFunction found;
        if (!SAME(impl->implemented.interface, bound.interface) || SAME(member->function, method) ||
            rate_member(body, member, (TypeName){.type = owner}, 0, &found) == 0)
            continue;
        const TypeList declared = type_list(program, impl->implemented.arguments);
        bool matches = true;
        for (uint32_t i = 0; i < declared.count; i++)
            matches &= type_match(program, declared.items[i], type_list(program, bound.arguments).items[i],
                                  found.inference.bindings);
        if (matches)
            return found;
    }
    return method_through(body, owner, bound, method);
}

FunctionId find_declared_method(Body *body, InterfaceId interface, AstName name, Bound *provider) {
    Program *program = body->program;
    const TypeId self = program_generic(program, program_interface(program, interface)->generics.items[0])->type;
    FunctionId found = {0};
    const Bounds bounds = type_bounds(program, self);
    FOR_EACH (const Bound, bound, bounds) {
        const FunctionId method = interface_method(body, bound->interface, name.symbol);
        if (PRESENT(method) && (!PRESENT(found) || SAME(bound->interface, interface))) {
            found = method;
            *provider = *bound;
        }
    }
    return found;
}

ConstantId find_associated_constant(Body *body, TypeId owner, AstName name) {
    const Program *program = body->program;
    Candidates members = candidates_for_head(program, &program->members_by_name, name.symbol.index, owner);
    for (const Member *member; (member = next_member(program, &members));) {
        if (!PRESENT(member->constant) || is_hidden_member(body->checker, body->scope.package, member))
            continue;
        const Declaration *declaration = &program_constant(program, member->constant)->declaration;
        check_visible(body->checker, &body->scope, declaration->file, declaration->visibility, "constant", name);
        return member->constant;
    }
    return (ConstantId){0};
}

static void offer_members(Body *body, TypeId owner, Suggester *suggester) {
    const Program *program = body->program;
    const Type *type = shape(body, owner);
    if (type->kind == TYPE_ARRAY || type_is_view(program, owner) || PRESENT(viewed_type(body, owner)))
        suggest_offer(suggester, "length");
    if (type->kind == TYPE_ADT)
        FOR_EACH (const Variant, variant, program_adt(program, type->adt)->variants) {
            if (type_is_enum(program, owner))
                suggest_offer(suggester, text_of(body, variant->name));
            else
                FOR_EACH (const Field, field, variant->fields)
                    suggest_offer(suggester, text_of(body, field->name));
        }
    const Bounds bounds = type_bounds(body->program, owner);
    FOR_EACH (const Bound, bound, bounds)
        FOR_EACH (const FunctionId, method, program_interface(program, bound->interface)->methods)
            suggest_offer(suggester, text_of(body, program_function(program, *method)->declaration.name));
    const TypeId searched = type->kind == TYPE_ARRAY ? as_slice(body, owner) : owner;
    suggest_library_members(body->checker, &body->scope, searched, suggester);
    const TypeHead head = type_head(program, searched);
    for (MemberId id = {1}; id.index < program->members.count; id.index++) {
        const Member *member = program_member(program, id);
        const TypeId target = program_impl(program, member->impl)->target;
        if (PRESENT(target) && SAME(type_head(program, target), head) &&
            !is_hidden_member(body->checker, body->scope.package, member))
            suggest_offer(suggester, text_of(body, member->name));
    }
}

// Look-up skips what a dependency keeps to itself, so that its name stays free. This says so when nothing took it.
static bool report_hidden_member(Body *body, TypeId owner, AstName name) {
    const Program *program = body->program;
    Candidates members = candidates_for_head(program, &program->members_by_name, name.symbol.index, owner);
    for (const Member *member; (member = next_member(program, &members));) {
        const Impl *impl = program_impl(program, member->impl);
        const Package *package = source_package(program->sources, impl->file);
        if (package->is_standard || PRESENT(impl->implemented.interface) ||
            !is_hidden_member(body->checker, body->scope.package, member))
            continue;
        report(body, DIAG_NOT_PUBLIC, name.span, "the member '%s' is not public in the package '%s'",
               text_of(body, name.symbol), package->name);
        return true;
    }
    return false;
}

static bool is_chain_method(Body *body, TypeId owner, const char *name) {
    const TypeId view = shape(body, owner)->kind == TYPE_ARRAY ? as_slice(body, owner)
                        : type_is_view(body->program, owner)   ? owner
                                                               : viewed_type(body, owner);
    return PRESENT(view) && !SAME(view, TY(STRING_VIEW)) &&
           text_matches(name, "map filter take skip takeWhile skipWhile enumerate zip collect count fold find position "
                              "sum min max");
}

static HirId fail_no_member(Body *body, DiagCode code, TypeId owner, const char *what, AstName name) {
    if (report_hidden_member(body, owner, name))
        return poison(body, name.span);
    const char *text = text_of(body, name.symbol);
    Diagnostic *diagnostic = report(body, code, name.span, "'%s' has no %s '%s'", name_of(body, owner), what, text);
    Suggester suggester = {.wanted = text};
    if (wants_suggestions(body))
        offer_members(body, owner, &suggester);
    if (is_chain_method(body, owner, text)) {
        diag_help(diagnostic, "start a chain first, with '.iter()' to borrow the elements or '.values()' to copy them");
        return poison(body, name.span);
    }
    if (suggest_attach(&suggester, diagnostic, name.span))
        return poison(body, name.span);
    const TypeKind kind = shape(body, owner)->kind;
    if (kind == TYPE_GENERIC)
        diag_help(diagnostic, "generic code can use only the methods of a parameter's bounds");
    else if (kind == TYPE_DYN)
        diag_help(diagnostic, "only the methods of the interface can be reached through a 'dyn'");
    else if (kind == TYPE_POINTER)
        diag_help(diagnostic, "reach what a raw pointer points to with 'Ptr.toBorrow(p)' or 'p.read()'");
    else if (type_is_optional(body->program, owner) || type_is_result(body->program, owner))
        diag_help(diagnostic, "take the value out first, with 'match', '?' or '!'");
    return poison(body, name.span);
}

static bool is_standard_adt(const Body *body, TypeId type) {
    return shape(body, type)->kind == TYPE_ADT &&
           program_package(body->program, &type_adt_of(body->program, type)->declaration)->is_standard;
}

static bool is_sequence(const Body *body, TypeId type) {
    return shape(body, type)->kind == TYPE_ARRAY || type_is_view(body->program, type);
}

HirId fail_no_function(Body *body, TypeId owner, AstName name) {
    const Program *program = body->program;
    const Type *type = shape(body, owner);
    const bool is_built_in = is_sequence(body, owner) || type->kind == TYPE_POINTER || is_standard_adt(body, owner);
    for (size_t i = 0; is_built_in && i < COUNT_OF(UNBUILT_METHODS); i++)
        if (is_named(body, name.symbol, UNBUILT_METHODS[i]))
            return fail_unbuilt(body, name.span, arena_format(body->arena, "the method '%s'", UNBUILT_METHODS[i]));
    uint32_t index = 0;
    if (type_is_struct(program, owner) && adt_find(program, type->adt, name.symbol, &index))
        return fail(body, DIAG_NOT_CALLABLE, name.span, "'%s' is a field of '%s', not a method",
                    text_of(body, name.symbol), name_of(body, owner));
    if ((is_sequence(body, owner) || PRESENT(viewed_type(body, owner))) && is_named(body, name.symbol, "length"))
        return fail(body, DIAG_UNKNOWN_NAME, name.span, "'length' is not a method: write it without '()'");
    DiagCode code = DIAG_NO_MEMBERS;
    if (is_sequence(body, owner) || (is_standard_adt(body, owner) && type_is_struct(program, owner)))
        code = DIAG_UNKNOWN_NAME;
    else if (type->kind == TYPE_ADT && !is_standard_adt(body, owner))
        code = DIAG_UNKNOWN_FIELD;
    return fail_no_member(body, code, owner, "member", name);
}

HirId fail_no_value(Body *body, TypeId owner, AstName name) {
    if (!type_is_struct(body->program, owner) || is_standard_adt(body, owner))
        return fail_no_function(body, owner, name);
    return fail_no_member(body, DIAG_NOT_CALLABLE, owner, "constant or function", name);
}

HirId fail_no_field(Body *body, TypeId owner, AstName name) {
    const bool has_fields = type_is_struct(body->program, owner) || is_sequence(body, owner);
    const DiagCode code = has_fields ? DIAG_UNKNOWN_FIELD : DIAG_NO_MEMBERS;
    FoundFunction found;
    if (!find_function(body, (TypeName){.type = owner}, name, 0, &found))
        return fail_no_member(body, code, owner, "field", name);
    return fail(body, code, name.span, "'%s' is a function of '%s', not a field: call it with '(…)'",
                text_of(body, name.symbol), name_of(body, owner));
}
