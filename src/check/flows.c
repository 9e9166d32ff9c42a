// Where a call may put the loans of its arguments (§13.5, §25.6, §25.8), from the signature alone.
//
// Regions and type parameters are *names*. Loans flow from a parameter to the result, or to a parameter that can be
// stored through, when their types share a name. Regions are read from the syntax, since types do not keep them.
#include "check/checker.h"
#include "support/bitset.h"
#include "types/dyn.h"
#include "types/sharing.h"

// The names of one type in a signature.
typedef struct {
    BitSet all;
    BitSet direct;                           // Without those that only a type parameter's bounds give.
    BitSet own;                              // The regions written on it, if it is a reference.
    BitSet referent;                         // The others.
    bool has_written_region, has_own_region; // `static` and a source count here.
    bool is_tied;                            // A parameter that the result names, or takes by elision.
} Names;

typedef struct {
    Checker *checker;
    Program *program;
    Function *function;
    Arena arena;
    VEC(const AstGeneric *) regions; // Region `n` is name `n`, and the type parameters follow.
    uint32_t outer_region_count;
    Names *parameters, result;
} Signature;

static BitSet no_names(Signature *signature) {
    return bitset_make(&signature->arena, signature->regions.count + signature->function->generics.count);
}

static Names empty_names(Signature *signature) {
    return (Names){.all = no_names(signature),
                   .direct = no_names(signature),
                   .own = no_names(signature),
                   .referent = no_names(signature)};
}

static const Type *parameter_type(const Signature *signature, uint32_t parameter) {
    return type_get(signature->program, signature->function->parameters.items[parameter].type);
}

static bool may_hold_loans(const Signature *signature, uint32_t parameter) {
    return type_may_hold_loans(signature->program, signature->function->parameters.items[parameter].type);
}

static bool is_spelled(const Signature *signature, Symbol symbol, const char *text) {
    return symbol_is(signature->program->interner, symbol, text);
}

// Regions.

static void add_regions(Signature *signature, AstGenericList generics) {
    FOR_EACH (const AstGeneric, generic, generics)
        if (generic->kind == AST_GENERIC_REGION)
            VEC_PUSH(&signature->arena, &signature->regions, generic);
}

// False if `name` is no region.
static bool add_region(const Signature *signature, BitSet set, Symbol name) {
    for (uint32_t i = 0; i < signature->regions.count; i++) {
        if (SAME(signature->regions.items[i]->name.symbol, name)) {
            bitset_add(set, i);
            return true;
        }
    }
    return is_spelled(signature, name, "static");
}

static Symbol bare_name(const Signature *signature, AstTypeId id) {
    const AstType *type = ast_type(signature->checker->ast, id);
    const bool is_bare =
        type->kind == AST_TYPE_NAMED && type->named.path.count == 1 && type->named.arguments.count == 0;
    return is_bare ? type->named.path.items[0].symbol : (Symbol){0};
}

static void add_regions_of_self(const Signature *signature, Names *names) {
    for (uint32_t i = 0; i < signature->outer_region_count; i++)
        bitset_add(names->referent, i);
    names->has_written_region |= signature->outer_region_count != 0;
}

// If `region b: a`, whatever may hold `a` may hold `b` (§25.8).
static BitSet with_outliving(Signature *signature, BitSet names) {
    const BitSet closed = no_names(signature), bounds = no_names(signature);
    bitset_add_all(closed, names);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = 0; i < signature->regions.count; i++) {
            memset(bounds.words, 0, bounds.word_count * sizeof(Bits));
            FOR_EACH (const AstTypeId, bound, signature->regions.items[i]->bounds)
                add_region(signature, bounds, bare_name(signature, *bound));
            if (!bitset_has(closed, i) && bitset_intersects(closed, bounds)) {
                bitset_add(closed, i);
                has_grown = true;
            }
        }
    }
    return closed;
}

// The result's sources.

static void tie(Signature *signature, uint32_t parameter, bool is_mutable, Span span) {
    Function *function = signature->function;
    const Parameter *source = &function->parameters.items[parameter];
    const Type *type = parameter_type(signature, parameter);
    const bool is_shared = type->kind == TYPE_REFERENCE && !type->is_mutable &&
                           !program_package(signature->program, &function->declaration)->is_privileged;
    if (!may_hold_loans(signature, parameter) || (is_mutable && is_shared)) {
        Diagnostic *diagnostic = diag_report(signature->checker->diagnostics, DIAG_RETURN_SOURCE, span,
                                             is_shared ? "a mutable result cannot come from '%s', which is shared"
                                                       : "the result cannot borrow from '%s', which holds no borrow",
                                             program_text(signature->program, source->name));
        diag_note(diagnostic, source->span, "this has type '%s'", type_name(signature->program, source->type));
        function->has_error = true;
    }
    signature->parameters[parameter].is_tied = true;
    bitset_add_all(signature->result.all, signature->parameters[parameter].all);
}

static void add_source(Signature *signature, AstName name, bool is_mutable) {
    Function *function = signature->function;
    Suggester suggester = {.wanted = program_text(signature->program, name.symbol)};
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        if (SAME(function->parameters.items[i].name, name.symbol)) {
            tie(signature, i, is_mutable, name.span);
            return;
        }
        suggest_offer(&suggester, program_text(signature->program, function->parameters.items[i].name));
    }
    Diagnostic *diagnostic = diag_report(signature->checker->diagnostics, DIAG_RETURN_SOURCE, name.span,
                                         "the source '%s' is neither a parameter nor a region", suggester.wanted);
    suggest_attach(&suggester, diagnostic, name.span);
    function->has_error = true;
}

// Reading types.

// `is_outermost` holds for the whole type, and for the payload of an optional result.
static void read_syntax(Signature *signature, Names *names, AstTypeId id, bool is_outermost);

static void read_named(Signature *signature, Names *names, const AstType *type, bool is_outermost) {
    const Symbol head = type->named.path.items[0].symbol;
    if (is_spelled(signature, head, "Self"))
        add_regions_of_self(signature, names);
    const bool is_view =
        is_outermost && (is_spelled(signature, head, "Slice") || is_spelled(signature, head, "SliceMut") ||
                         is_spelled(signature, head, "StringView"));
    FOR_EACH (const AstTypeId, argument, type->named.arguments) {
        if (add_region(signature, is_view ? names->own : names->referent, bare_name(signature, *argument)))
            names->has_written_region = true;
        else
            read_syntax(signature, names, *argument, false);
    }
}

static void read_syntax(Signature *signature, Names *names, AstTypeId id, bool is_outermost) {
    const AstType *type = ast_type(signature->checker->ast, id);
    const bool is_result = names == &signature->result;
    switch (type->kind) {
    case AST_TYPE_NAMED:
        read_named(signature, names, type, is_outermost);
        break;
    case AST_TYPE_REFERENCE:
        FOR_EACH (const AstName, name, type->indirect.names) {
            if (!add_region(signature, is_outermost ? names->own : names->referent, name->symbol) && is_result)
                add_source(signature, *name, is_outermost && type->indirect.is_mutable);
            names->has_written_region = true;
            names->has_own_region |= is_outermost;
        }
        read_syntax(signature, names, type->indirect.inner, false);
        break;
    case AST_TYPE_OPTIONAL:
        read_syntax(signature, names, type->inner, is_outermost && is_result);
        break;
    case AST_TYPE_DYN:
        read_syntax(signature, names, type->indirect.inner, false);
        break;
    case AST_TYPE_ARRAY:
        read_syntax(signature, names, type->array.element, false);
        break;
    default:
        break;
    }
}

static void add_type_parameters(const Signature *signature, BitSet set, TypeId id) {
    const Type *type = type_get(signature->program, id);
    if (!type->has_generic)
        return;
    if (type->kind == TYPE_GENERIC) {
        // An associated type has the name of the parameter that it belongs to.
        if (type_may_hold_loans(signature->program, id))
            bitset_add(set, signature->regions.count + program_generic(signature->program, type->generic)->position);
    } else if (type->kind == TYPE_ADT || PRESENT(type->interface)) {
        const TypeList arguments = type_list(signature->program, type->arguments);
        FOR_EACH (const TypeId, argument, arguments)
            add_type_parameters(signature, set, *argument);
    } else { // Of a function only the result counts: a call stores nothing in what is called.
        add_type_parameters(signature, set, type->inner);
    }
}

// Under `S: Source<T>` an `S` gives a `T` that holds what the `S` holds. An interface's `Self` has its names directly.
static void add_names_of_bounds(Signature *signature, Names *names) {
    const Function *function = signature->function;
    const BitSet given = no_names(signature);
    for (uint32_t i = 0; i < function->generics.count; i++) {
        if (!bitset_has(names->referent, signature->regions.count + i))
            continue;
        FOR_EACH (const Bound, bound, program_generic(signature->program, function->generics.items[i])->bounds) {
            const TypeList arguments = type_list(signature->program, bound->arguments);
            FOR_EACH (const TypeId, argument, arguments)
                add_type_parameters(signature, given, *argument);
        }
        if (i == 0 && PRESENT(function->interface))
            bitset_add_all(names->direct, given);
    }
    bitset_add_all(names->referent, given);
}

// A receiver has no syntax.
static void read_names(Signature *signature, Names *names, AstTypeId syntax, TypeId type) {
    *names = empty_names(signature);
    if (PRESENT(syntax))
        read_syntax(signature, names, syntax, true);
    else
        add_regions_of_self(signature, names);
    add_type_parameters(signature, names->referent, type);
    bitset_add_all(names->direct, names->own);
    bitset_add_all(names->direct, names->referent);
    add_names_of_bounds(signature, names);
    bitset_add_all(names->all, names->own);
    bitset_add_all(names->all, names->referent);
}

// Finds the one parameter whose type is a type parameter that may be a view.
static bool find_sole_opaque_parameter(const Signature *signature, uint32_t *found) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < signature->function->parameters.count; i++) {
        if (parameter_type(signature, i)->kind == TYPE_GENERIC && may_hold_loans(signature, i)) {
            count++;
            *found = i;
        }
    }
    return count == 1;
}

// With no scoped parameter, the result can only be static data, or what the `Self` of an interface or a type
// parameter holds, which may be a view.
static void elide(Signature *signature, Span span) {
    Program *program = signature->program;
    const Function *function = signature->function;
    uint32_t count = 0, first = 0;
    for (uint32_t i = function->parameters.count; i-- != 0;) {
        if (type_is_scoped(program, function->parameters.items[i].type)) {
            count++;
            first = i;
        }
    }
    const Type *result = type_get(program, function->result);
    const bool is_mutable = result->kind == TYPE_REFERENCE && result->is_mutable;
    if (signature->result.has_written_region) {
        // `borrow List<r>` names a region, but not the reference's own.
        const TypeId bare = type_is_optional(program, function->result) ? type_argument(program, function->result, 0)
                                                                        : function->result;
        if (count == 1 && type_is_thin_reference(program, bare) && !signature->result.has_own_region)
            tie(signature, first, is_mutable, span);
    } else if (count == 1 || (count > 1 && first == 0 && function->receiver != AST_NO_RECEIVER)) {
        tie(signature, first, is_mutable, span);
    } else if (count == 0 && PRESENT(function->interface) && function->receiver != AST_NO_RECEIVER &&
               may_hold_loans(signature, 0)) {
        tie(signature, 0, is_mutable, span);
    } else if (count == 0 && !is_mutable && find_sole_opaque_parameter(signature, &first)) {
        tie(signature, first, false, span);
    } else if (count > 1) {
        signature->function->has_error = true;
        diag_help(diag_report(signature->checker->diagnostics, DIAG_RETURN_SOURCE, span,
                              "the result does not say which parameters it borrows from"),
                  "list them, as in 'borrow(%s) T', or write one region in their types and the result's",
                  program_text(program, function->parameters.items[first].name));
    }
}

// A function value may be handed anything, and what it gives back may be returned (§25.6).
static void tie_for_function_values(Signature *signature) {
    const Function *function = signature->function;
    bool may_pass_through = false;
    FOR_EACH (const Parameter, parameter, function->parameters) {
        const Type *called = type_call_signature(signature->program, parameter->type);
        may_pass_through |= called && type_may_hold_loans(signature->program, called->inner);
    }
    for (uint32_t i = 0; may_pass_through && i < function->parameters.count; i++)
        signature->parameters[i].is_tied = true;
}

// Flows.

static Flow *find_flow(const Function *function, uint32_t from, int32_t to) {
    FOR_EACH (Flow, flow, function->flows)
        if (flow->from == from && flow->to == to)
            return flow;
    return NULL;
}

static bool shares_region(const Signature *signature, BitSet a, BitSet b) {
    for (uint32_t i = 0; i < signature->regions.count; i++)
        if (bitset_has(a, i) && bitset_has(b, i))
            return true;
    return false;
}

// Trusted code never makes a value of a type parameter out of a borrow.
static bool is_deep_by_trust(const Signature *signature, uint32_t from, BitSet target) {
    return program_package(signature->program, &signature->function->declaration)->is_relied_on &&
           parameter_type(signature, from)->kind == TYPE_REFERENCE &&
           !shares_region(signature, signature->parameters[from].all, target);
}

static bool is_thin_reference(const Signature *signature, uint32_t parameter) {
    const TypeId type = signature->function->parameters.items[parameter].type;
    return type_is_thin_reference(signature->program, type) || type_is_closure(signature->program, type);
}

// What a cell lends is its contents, which hold no loan (§41.1), whatever they were made from.
static bool lends_from_cell(const Signature *signature) {
    const Function *function = signature->function;
    return function->receiver == AST_RECEIVER_BORROW &&
           program_package(signature->program, &function->declaration)->is_relied_on &&
           type_is_cell(signature->program, parameter_type(signature, 0)->inner) &&
           type_is_thin_reference(signature->program, function->result);
}

static void add_result_flows(Signature *signature) {
    Function *function = signature->function;
    const Names *result = &signature->result;
    const BitSet wanted = with_outliving(signature, result->all), inside = with_outliving(signature, result->referent);
    const uint32_t candidates = lends_from_cell(signature) ? 1 : function->parameters.count;
    for (uint32_t i = 0; i < candidates; i++) {
        const Names *names = &signature->parameters[i];
        if (!may_hold_loans(signature, i) || !(names->is_tied || bitset_intersects(names->all, wanted)))
            continue;
        const bool is_deep = !names->is_tied && !bitset_intersects(names->own, wanted) &&
                             (is_thin_reference(signature, i) || is_deep_by_trust(signature, i, wanted));
        const bool is_layered = type_kind(signature->program, function->result) == TYPE_REFERENCE &&
                                parameter_type(signature, i)->kind == TYPE_REFERENCE && !bitset_is_empty(inside) &&
                                bitset_includes(names->referent, inside) && !bitset_intersects(names->own, inside);
        VEC_PUSH(signature->program->arena, &function->flows, (Flow){i, FLOW_TO_RESULT, is_deep, is_layered});
    }
}

static bool names_only_projections(const Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    if (!type->has_generic || type->kind == TYPE_GENERIC)
        return !type->has_generic || type_is_projection(program, id);
    const TypeList arguments = type_list(program, type->arguments);
    FOR_EACH (const TypeId, argument, arguments)
        if (!names_only_projections(program, *argument))
            return false;
    return names_only_projections(program, type->inner);
}

// A value that is not a reference may still have a `borrow mut` in it. Only a bound gives a way to use one that is
// inside a type parameter.
static bool is_store_target(const Signature *signature, uint32_t parameter) {
    const Function *function = signature->function;
    const TypeId type = function->parameters.items[parameter].type;
    if (!may_hold_loans(signature, parameter) || type_is_copy(signature->program, type) ||
        type_is_closure(signature->program, type))
        return false;
    for (uint32_t i = 0; i < function->generics.count && !names_only_projections(signature->program, type); i++) {
        const Generic *generic = program_generic(signature->program, function->generics.items[i]);
        if (bitset_has(signature->parameters[parameter].all, signature->regions.count + i) &&
            generic->bounds.count != 0)
            return true;
    }
    return type_is_scoped(signature->program, type);
}

static void add_store_flows(Signature *signature, uint32_t to) {
    Function *function = signature->function;
    const BitSet wanted = with_outliving(signature, signature->parameters[to].referent);
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const Names *names = &signature->parameters[i];
        if (i == to || !may_hold_loans(signature, i) || !bitset_intersects(names->all, wanted))
            continue;
        const bool is_through_bound = !shares_region(signature, names->all, wanted) &&
                                      !bitset_intersects(names->direct, signature->parameters[to].direct);
        const bool is_deep =
            (is_through_bound && is_thin_reference(signature, i)) || is_deep_by_trust(signature, i, wanted);
        VEC_PUSH(signature->program->arena, &function->flows, (Flow){i, (int32_t)to, is_deep, false});
    }
}

// What is stored into a source of the result can come back out in the result.
static void add_flows_through_stores(Signature *signature) {
    Function *function = signature->function;
    Flow **returned = ARENA_ARRAY(&signature->arena, Flow *, function->parameters.count);
    VEC_RESERVE(signature->program->arena, &function->flows, function->flows.count + function->parameters.count);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = 0; i < function->flows.count; i++) {
            const Flow store = function->flows.items[i];
            if (store.to == FLOW_TO_RESULT) {
                returned[store.from] = &function->flows.items[i];
            } else if (returned[store.to] && parameter_type(signature, (uint32_t)store.to)->kind == TYPE_REFERENCE) {
                if (!returned[store.from]) {
                    VEC_PUSH(signature->program->arena, &function->flows,
                             (Flow){store.from, FLOW_TO_RESULT, true, false});
                    returned[store.from] = &VEC_LAST(&function->flows);
                    has_grown = true;
                }
                returned[store.from]->is_deep &= store.is_deep;
            }
        }
    }
}

// Generic code knows only the interface, so an impl may do no more than that says (§21.1).
static void narrow(Function *function, const Function *required) {
    uint32_t kept = 0;
    FOR_EACH (const Flow, flow, function->flows) {
        const Flow *allowed = find_flow(required, flow->from, flow->to);
        if (allowed)
            function->flows.items[kept++] =
                (Flow){flow->from, flow->to, flow->is_deep || allowed->is_deep, flow->is_layered};
    }
    function->flows.count = kept;
}

static void find_flows(Signature *signature, const AstItem *syntax) {
    const Function *function = signature->function;
    signature->parameters = ARENA_ARRAY(&signature->arena, Names, function->parameters.count);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        read_names(signature, &signature->parameters[i], syntax->function.parameters.items[i].type,
                   function->parameters.items[i].type);
    if (type_may_hold_loans(signature->program, function->result)) {
        read_names(signature, &signature->result, syntax->function.result, function->result);
        if (type_is_scoped(signature->program, function->result))
            elide(signature, ast_type(signature->checker->ast, syntax->function.result)->span);
        tie_for_function_values(signature);
        add_result_flows(signature);
    }
    for (uint32_t i = 0; i < function->parameters.count; i++)
        if (is_store_target(signature, i))
            add_store_flows(signature, i);
    add_flows_through_stores(signature);
}

static bool can_have_flows(const Signature *signature) {
    uint32_t holders = 0;
    bool has_target = false;
    for (uint32_t i = 0; i < signature->function->parameters.count; i++) {
        holders += may_hold_loans(signature, i);
        has_target |= !type_is_copy(signature->program, signature->function->parameters.items[i].type);
    }
    return type_may_hold_loans(signature->program, signature->function->result) ||
           (holders > 1 && has_target && signature->regions.count + signature->function->generics.count != 0);
}

void check_flows(Checker *checker, FunctionId function) {
    Function *record = checker->program->functions.items[function.index];
    if (record->has_error || record->role == ROLE_DROP_BLOCK)
        return;
    Signature signature = {.checker = checker, .program = checker->program, .function = record};
    const Scope scope = scope_of_function(checker, function);
    add_regions(&signature, scope.outer_regions);
    signature.outer_region_count = signature.regions.count;
    add_regions(&signature, scope.own_regions);
    if (can_have_flows(&signature))
        find_flows(&signature, ast_item(checker->ast, record->declaration.syntax));
    if (PRESENT(record->implements) && !program_function(checker->program, record->implements)->has_error)
        narrow(record, program_function(checker->program, record->implements));
    arena_free(&signature.arena);
}
