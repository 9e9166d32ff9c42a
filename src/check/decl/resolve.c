// From a type's syntax to the type (§1, §20.2, §25.2): names, argument counts, regions and lengths. Whether the type
// that results is a valid one is validity.c's question.
#include "check/decl/decl.h"

typedef struct {
    Checker *checker;
    const Scope *scope;
    TypePosition position;
} Resolver;

static TypeId resolve_any(const Resolver *resolver, AstTypeId id);

static bool is_error_type(const Resolver *resolver, TypeId type) {
    return type_get(resolver->checker->program, type)->has_error;
}

static TypeId fail_never(const Resolver *resolver, AstTypeId id, DiagCode code) {
    REPORT(resolver->checker, code, type_span(resolver->checker, id), "'never' can only be a function's result type");
    return TY(ERROR);
}

static TypeId resolve_part(const Resolver *resolver, AstTypeId id) {
    const TypeId type = resolve_any(resolver, id);
    return SAME(type, TY(NEVER)) ? fail_never(resolver, id, DIAG_MISPLACED_VOID) : type;
}

static bool check_region(const Resolver *resolver, Symbol name, Span span) {
    Checker *checker = resolver->checker;
    if (SAME(name, checker->declarations->static_name) && resolver->position == POSITION_PARAMETER) {
        diag_help(REPORT(checker, DIAG_BAD_REGION, span, "a parameter's type cannot name 'static'"),
                  "no call checks that an argument is static data; a literal can be passed without it");
        return false;
    }
    if (is_region_in_scope(checker, resolver->scope, name))
        return true;
    if (PRESENT(name))
        diag_help(
            REPORT(checker, DIAG_BAD_REGION, span, "there is no region '%s' in this scope", spelling(checker, name)),
            "declare one among the generic parameters, as '<region %s>'", spelling(checker, name));
    else
        REPORT(checker, DIAG_BAD_REGION, span, "a region belongs here, before the type arguments");
    return false;
}

void report_argument_count(Checker *checker, Span span, Symbol name, uint32_t wanted, uint32_t given) {
    REPORT(checker, DIAG_UNKNOWN_TYPE, span, "'%s' takes %u type argument%s, not %u", spelling(checker, name), wanted,
           wanted == 1 ? "" : "s", given);
}

typedef struct {
    uint32_t regions, types;
} Arity;

static Arity arity_of(const Resolver *resolver, Item item, AstName name) {
    if (item.kind == ITEM_ADT) {
        const Adt *adt = program_adt(resolver->checker->program, item.adt);
        return (Arity){adt->region_count, adt->generics.count};
    }
    if (item.kind != ITEM_TYPE)
        return (Arity){1, 1};
    return (Arity){SAME(item.type, TY(STRING_VIEW)) && !SAME(name.symbol, resolver->checker->declarations->self_name),
                   0};
}

static uint32_t count_leading_regions(const Resolver *resolver, AstTypeList arguments) {
    uint32_t count = 0;
    for (; count < arguments.count; count++) {
        const Symbol name = bare_name(resolver->checker, arguments.items[count]);
        if (!is_region_in_scope(resolver->checker, resolver->scope, name))
            break;
    }
    return count;
}

// Whether the argument is certainly not a region, misspelt or not.
static bool is_type_argument(const Resolver *resolver, AstTypeId id) {
    const Symbol name = bare_name(resolver->checker, id);
    return !PRESENT(name) || (!is_region_in_scope(resolver->checker, resolver->scope, name) &&
                              peek_item(resolver->checker, resolver->scope, name).kind != ITEM_NONE);
}

// Regions are all written or all left out. Checks them, and leaves the type arguments in `arguments`.
static bool take_regions(const Resolver *resolver, Arity arity, AstName name, AstTypeList *arguments, Span span) {
    Checker *checker = resolver->checker;
    if (arguments->count == arity.regions + arity.types) {
        if (arity.regions != 0 && arity.types != 0 && is_type_argument(resolver, arguments->items[0])) {
            diag_help(REPORT(checker, DIAG_UNKNOWN_TYPE, span, "'%s' takes %u type argument%s, not %u",
                             spelling(checker, name.symbol), arity.types, arity.types == 1 ? "" : "s",
                             arguments->count),
                      "its regions come before the type arguments");
            return false;
        }
        for (uint32_t i = 0; i < arity.regions; i++, arguments->items++, arguments->count--)
            if (!check_region(resolver, bare_name(checker, arguments->items[0]),
                              type_span(checker, arguments->items[0])))
                return false;
        return true;
    }
    if (arguments->count == arity.types)
        return true;
    const uint32_t regions = count_leading_regions(resolver, *arguments);
    if (regions == arity.regions || (regions == 0 && arity.types != 0))
        report_argument_count(checker, span, name.symbol, arity.types, arguments->count - regions);
    else
        REPORT(checker, DIAG_BAD_REGION, span, "'%s' takes %u region%s", spelling(checker, name.symbol), arity.regions,
               arity.regions == 1 ? "" : "s");
    return false;
}

static TypeId fail_value(const Resolver *resolver, AstTypeId id) {
    REPORT(resolver->checker, DIAG_WRONG_ARGUMENT_KIND, type_span(resolver->checker, id),
           "this is a value, and a type belongs here");
    return TY(ERROR);
}

static TypeId resolve_argument(const Resolver *resolver, AstTypeId id) {
    const Symbol name = bare_name(resolver->checker, id);
    if (PRESENT(name) && peek_item(resolver->checker, resolver->scope, name).kind == ITEM_CONSTANT)
        return fail_value(resolver, id);
    return resolve_part(resolver, id);
}

static TypeId resolve_adt_argument(const Resolver *resolver, AstTypeId id, GenericId parameter) {
    const TypeId value_type = program_generic(resolver->checker->program, parameter)->value_type;
    return PRESENT(value_type) ? check_const_argument(resolver->checker, resolver->scope, id, value_type)
                               : resolve_argument(resolver, id);
}

static bool leaves_out_allocator(const Program *program, AdtId id, AstTypeList arguments) {
    const Adt *adt = program_adt(program, id);
    return SAME(id, program->lang.poolBox) ? arguments.count == 1
                                           : adt->marks.has_allocator && arguments.count + 1 == adt->generics.count;
}

// `PoolBox<T>` is a box whose allocator is a pool's slots (§19.6).
static TypeId apply_with_allocator(const Resolver *resolver, AdtId adt, AstTypeList arguments, Span span) {
    Program *program = resolver->checker->program;
    const bool is_pooled = SAME(adt, program->lang.poolBox);
    TypeId *types = ARENA_ARRAY(program->arena, TypeId, arguments.count + 1);
    for (uint32_t i = 0; i < arguments.count; i++)
        types[i] = resolve_argument(resolver, arguments.items[i]);
    types[arguments.count] = is_pooled ? program_adt(program, program->lang.poolSlots)->type
                                       : default_allocator(resolver->checker, resolver->scope, span);
    return type_adt(program, is_pooled ? program->lang.box : adt,
                    type_list_intern(program, types, arguments.count + 1));
}

static TypeId apply(const Resolver *resolver, Item item, AstName name, AstTypeList arguments, Span span) {
    Program *program = resolver->checker->program;
    if (item.kind == ITEM_ADT && leaves_out_allocator(program, item.adt, arguments))
        return apply_with_allocator(resolver, item.adt, arguments, span);
    if (!take_regions(resolver, arity_of(resolver, item, name), name, &arguments, span))
        return TY(ERROR);
    if (item.kind == ITEM_TYPE)
        return item.type;
    if (item.kind != ITEM_ADT)
        return type_slice(program, resolve_argument(resolver, arguments.items[0]), item.kind == ITEM_SLICE_MUT);
    if (arguments.count == 0)
        return program_adt(program, item.adt)->type;
    TypeId *types = ARENA_ARRAY(program->arena, TypeId, arguments.count);
    for (uint32_t i = 0; i < arguments.count; i++)
        types[i] =
            resolve_adt_argument(resolver, arguments.items[i], program_adt(program, item.adt)->generics.items[i]);
    return type_adt(program, item.adt, type_list_intern(program, types, arguments.count));
}

static bool names_value_of(const Program *program, TypeId owner, Symbol name) {
    Candidates members = candidates_for_head(program, &program->members_by_name, name.index, owner);
    const Member *member = next_member(program, &members);
    uint32_t variant = 0;
    return (member && PRESENT(member->constant)) ||
           (type_is_enum(program, owner) && adt_find(program, type_get(program, owner)->adt, name, &variant));
}

// `A.B` is an associated type, since a dependency's item has one name by now.
static TypeId resolve_qualified(const Resolver *resolver, AstTypeId id) {
    Checker *checker = resolver->checker;
    const AstType *written = ast_type(checker->ast, id);
    const AstNameList path = written->named.path;
    const Item item = lookup_type_item(checker, resolver->scope, path.items[0]);
    if (item.kind == ITEM_NONE)
        REPORT(checker, DIAG_UNKNOWN_TYPE, written->span, "cannot find this type: '%s' is not a dependency",
               spelling(checker, path.items[0].symbol));
    else if (item.kind != ITEM_TYPE && item.kind != ITEM_ADT)
        report_wrong_item(checker, resolver->scope, path.items[0], item, "type");
    if (item.kind != ITEM_TYPE && item.kind != ITEM_ADT)
        return TY(ERROR);
    TypeId type = apply(resolver, item, path.items[0], (AstTypeList){0}, written->span);
    if (names_value_of(checker->program, type, path.items[1].symbol))
        return fail_value(resolver, id);
    for (uint32_t i = 1; i < path.count && !is_error_type(resolver, type); i++)
        type = resolve_projection(checker, type, path.items[i]);
    if (written->named.arguments.count == 0 || is_error_type(resolver, type))
        return type;
    report_argument_count(checker, written->span, VEC_LAST(&path).symbol, 0, written->named.arguments.count);
    return TY(ERROR);
}

static TypeId resolve_named(const Resolver *resolver, AstTypeId id) {
    Checker *checker = resolver->checker;
    const AstType *written = ast_type(checker->ast, id);
    if (written->named.path.count != 1)
        return resolve_qualified(resolver, id);
    const AstName name = written->named.path.items[0];
    const Item item = lookup_type_item(checker, resolver->scope, name);
    if (item.kind == ITEM_TYPE || item.kind == ITEM_ADT || item.kind == ITEM_SLICE || item.kind == ITEM_SLICE_MUT)
        return apply(resolver, item, name, written->named.arguments, written->span);
    if (item.kind == ITEM_CONST_PARAMETER)
        return fail_value(resolver, id);
    if (item.kind == ITEM_NONE && SAME(name.symbol, checker->declarations->self_name))
        REPORT(checker, DIAG_EXPECTED_TYPE, name.span,
               "'Self' names a type only inside a struct, an enum, an interface or an impl");
    else if (item.kind != ITEM_ERROR && is_region_in_scope(checker, resolver->scope, name.symbol))
        REPORT(checker, DIAG_BAD_REGION, name.span, "'%s' is a region, and a type belongs here",
               spelling(checker, name.symbol));
    else
        report_wrong_item(checker, resolver->scope, name, item, "type");
    return TY(ERROR);
}

// False after an error.
static bool resolve_effects(Checker *checker, AstAttributeList attributes, Effects *effects) {
    *effects = attributes.count == 0 ? EFFECTS_UNKNOWN : 0;
    FOR_EACH (const AstAttribute, attribute, attributes) {
        if (attribute != attributes.items || !is_spelled(checker, attribute->name.symbol, "effects")) {
            REPORT(checker, DIAG_BAD_ATTRIBUTE, attribute->span,
                   "a function type takes one '@effects(…)' and no other attribute");
            return false;
        }
        if (!read_effect_list(checker, attribute, false, effects))
            return false;
    }
    return true;
}

// Nothing inside can name a source, so its result is not in POSITION_RESULT.
static TypeId resolve_function(const Resolver *outer, const AstFunctionType *written, FunctionForm form) {
    Program *program = outer->checker->program;
    Effects effects;
    if (!resolve_effects(outer->checker, written->attributes, &effects))
        return TY(ERROR);
    Resolver resolver = {outer->checker, outer->scope, POSITION_PARAMETER};
    TypeId *parameters = ARENA_ARRAY(program->arena, TypeId, written->parameters.count);
    for (uint32_t i = 0; i < written->parameters.count; i++)
        parameters[i] = resolve_part(&resolver, written->parameters.items[i]);
    resolver.position = POSITION_LOCAL;
    const TypeId result = PRESENT(written->result) ? resolve_any(&resolver, written->result) : TY(VOID);
    return type_function(program, form, effects, type_list_intern(program, parameters, written->parameters.count),
                         result);
}

// In a result the names may be parameters too, and check_flows judges them.
static TypeId resolve_reference(const Resolver *resolver, const AstType *written) {
    if (resolver->position != POSITION_RESULT)
        FOR_EACH (const AstName, name, written->indirect.names)
            if (!check_region(resolver, name->symbol, name->span))
                return TY(ERROR);
    const AstType *inner = ast_type(resolver->checker->ast, written->indirect.inner);
    const bool is_closure = inner->kind == AST_TYPE_FUNCTION && !PRESENT(inner->function->abi);
    return type_reference(resolver->checker->program,
                          is_closure ? resolve_function(resolver, inner->function, FORM_CLOSURE)
                                     : resolve_part(resolver, written->indirect.inner),
                          written->indirect.is_mutable);
}

// False after an error.
static bool resolve_markers(Checker *checker, AstNameList names, unsigned *markers) {
    FOR_EACH (const AstName, name, names) {
        const bool is_shared = is_spelled(checker, name->symbol, "Share");
        if (!is_shared && !is_spelled(checker, name->symbol, "Send")) {
            REPORT(checker, DIAG_UNKNOWN_TYPE, name->span, "only 'Send' and 'Share' can be added to a 'dyn' type");
            return false;
        }
        *markers |= MARKER_SEND | (is_shared ? MARKER_SHARE : 0U);
    }
    return true;
}

static TypeId resolve_dyn(const Resolver *resolver, const AstType *written) {
    Checker *checker = resolver->checker;
    const AstType *inner = ast_type(checker->ast, written->indirect.inner);
    DynShape dyn = {.is_mutable = written->indirect.is_mutable};
    if (!resolve_markers(checker, written->indirect.names, &dyn.markers))
        return TY(ERROR);
    if (inner->kind == AST_TYPE_FUNCTION && !PRESENT(inner->function->abi)) {
        dyn.signature = resolve_function(resolver, inner->function, FORM_CLOSURE);
        return type_dyn(checker->program, dyn);
    }
    if (dyn.is_mutable) {
        diag_help(REPORT(checker, DIAG_UNKNOWN_TYPE, written->span, "only 'fn' may follow 'dyn mut'"),
                  "a reference that may change the value is 'borrow mut dyn I'");
        return TY(ERROR);
    }
    const TypePosition position = resolver->position == POSITION_PARAMETER ? POSITION_PARAMETER : POSITION_LOCAL;
    return resolve_interface(checker, resolver->scope, written->indirect.inner, position, &dyn.bound)
               ? type_dyn(checker->program, dyn)
               : TY(ERROR);
}

static TypeId resolve_pointer(const Resolver *resolver, const AstType *written) {
    const TypeId pointee = resolve_any(resolver, written->indirect.inner);
    if (SAME(pointee, TY(NEVER)))
        return fail_never(resolver, written->indirect.inner, DIAG_BAD_POINTEE);
    return type_pointer(resolver->checker->program, pointee, written->indirect.is_mutable);
}

// A length that calls a method, or takes a field of a literal, may meet a declaration that is not resolved yet and so
// passes for one already reported. No such length is constant.
static TypeId resolve_length(const Resolver *resolver, AstId syntax) {
    Checker *checker = resolver->checker;
    Declarations *tables = checker->declarations;
    const uint32_t errors_before = checker->diagnostics->error_count;
    const TypeId length = check_array_length(checker, resolver->scope, syntax);
    if (!SAME(length, TY(ERROR)) || tables->has_signatures)
        return length;
    if (checker->diagnostics->error_count == errors_before && !tables->has_failed_length)
        REPORT(checker, DIAG_NOT_CONSTANT, ast_node(checker->ast, syntax)->span,
               "this length is not a constant expression");
    tables->has_failed_length = true;
    return length;
}

static TypeId resolve_any(const Resolver *resolver, AstTypeId id) {
    Program *program = resolver->checker->program;
    const AstType *written = ast_type(resolver->checker->ast, id);
    switch (written->kind) {
    case AST_TYPE_ERROR:
        return TY(ERROR);
    case AST_TYPE_NAMED:
        return resolve_named(resolver, id);
    case AST_TYPE_REFERENCE:
        return resolve_reference(resolver, written);
    case AST_TYPE_POINTER:
        return resolve_pointer(resolver, written);
    case AST_TYPE_OPTIONAL:
        return type_optional(program, resolve_part(resolver, written->inner));
    case AST_TYPE_ARRAY: {
        const TypeId element = resolve_part(resolver, written->array.element);
        const TypeId length = resolve_length(resolver, written->array.length);
        return SAME(length, TY(ERROR)) ? length : type_array_of(program, element, length);
    }
    case AST_TYPE_FUNCTION:
        return resolve_function(resolver, written->function, PRESENT(written->function->abi) ? FORM_C : FORM_PLAIN);
    case AST_TYPE_DYN:
        return resolve_dyn(resolver, written);
    case AST_TYPE_VALUE:
        return fail_value(resolver, id);
    }
    UNREACHABLE();
}

static TypeId validated(const Resolver *resolver, TypeId type, Span span) {
    if (is_error_type(resolver, type))
        return TY(ERROR);
    const Obligation obligation = {
        .span = span, .is_privileged = resolver->scope->package->is_privileged, .type = type};
    return type.index < BUILTIN_TYPE_END || require(resolver->checker, obligation) ? type : TY(ERROR);
}

TypeId resolve_type(Checker *checker, const Scope *scope, AstTypeId syntax, TypePosition position) {
    const Resolver resolver = {checker, scope, position};
    const Span span = type_span(checker, syntax);
    TypeId type;
    if (position == POSITION_RESULT)
        type = resolve_any(&resolver, syntax);
    else if (position == POSITION_ARGUMENT)
        type = resolve_argument(&resolver, syntax);
    else
        type = resolve_part(&resolver, syntax);
    if (SAME(type, TY(VOID)) && position != POSITION_RESULT && position != POSITION_ARGUMENT) {
        REPORT(checker, DIAG_MISPLACED_VOID, span, "'void' has no values, so it cannot be the type of one");
        return TY(ERROR);
    }
    if (type_is_dyn(checker->program, type) && position != POSITION_ARGUMENT) {
        report_misplaced_dyn(checker, type, span);
        return TY(ERROR);
    }
    if (position == POSITION_CONSTANT && !checker->program->is_complete && !complete_early(checker, type, span))
        return TY(ERROR);
    return validated(&resolver, type, span);
}

TypeId resolve_argument_for(Checker *checker, const Scope *scope, AstTypeId syntax, GenericId parameter,
                            TypePosition position) {
    const TypeId value_type = program_generic(checker->program, parameter)->value_type;
    return PRESENT(value_type) ? check_const_argument(checker, scope, syntax, value_type)
                               : resolve_type(checker, scope, syntax, position);
}

TypeId resolve_type_application(Checker *checker, const Scope *scope, Item item, AstName name, AstTypeList arguments,
                                Span span) {
    const Resolver resolver = {checker, scope, POSITION_LOCAL};
    return validated(&resolver, apply(&resolver, item, name, arguments, span), span);
}
