// Visits every instance that the program can have, to find the errors that do not show when a generic body is checked
// with opaque type parameters. `check` and `build` both run it, and the collector then makes only instances that it has
// accepted, so the two commands agree.
//
// It starts from every function without type parameters, whether or not anything calls it. The bodies need not be kept:
// each is reduced to its Needs right after it is checked, and an instance substitutes its type arguments in those.
#include "instances/limits.h"
#include "types/dyn.h"

typedef enum {
    USE_CALL, // Or a drop, which has no function and the dropped type as its argument.
    USE_VALUE,
    USE_DYN_METHOD,
} UseKind;

typedef struct {
    UseKind kind;
    Callee callee;
    Span span;
} Use;

typedef struct {
    TypeId type;
    Span span;
} Holding;

// What one function's body asks of its type arguments.
typedef struct {
    VEC(Use) uses;       // Of calls, only those with type arguments.
    VEC(Holding) types;  // Of its places, where they may be invalid.
    VEC(Holding) values; // What it holds or reads by value, where the arguments decide whether that is C state.
    VEC(TypeId) sized;   // All that it needs the size of, or a raw pointer to, where that may be a `dyn`.
    bool is_known;
} Needs;

struct Survey {
    Program *program;
    Needs *needs; // By FunctionId.
    Map seen;     // The instances that the walk has entered.
    Map noted;    // The types in Needs.types: for a type without parameters once, and for any other once in a body.
};

static bool is_in_program(const Program *program, FunctionId function) {
    return PRESENT(function) && !function_package(program, function)->is_lazy;
}

static Callee drop_of(Program *program, TypeId type) {
    return (Callee){.arguments = type_list_intern(program, &type, 1)};
}

// What is behind a `dyn` is surveyed where it becomes one.
static bool may_drop_instances(Program *program, TypeId type) {
    return type_needs_drop(program, type) && !type_is_dyn(program, type);
}

// Reducing a body.

Survey *survey_start(Program *program) {
    Survey *survey = ARENA_NEW(program->arena, Survey);
    *survey = (Survey){.program = program, .needs = ARENA_ARRAY(program->arena, Needs, program->functions.count)};
    return survey;
}

static void note_use(Program *program, Needs *needs, UseKind kind, Callee callee, Span span) {
    VEC_PUSH(program->arena, &needs->uses, (Use){kind, callee, span});
}

static void note_type(Survey *survey, FunctionId function, TypeId id, Span span) {
    Program *program = survey->program;
    const Type *type = type_get(program, id);
    if (type->kind != TYPE_ADT && type->kind != TYPE_ARRAY && type->kind != TYPE_GENERIC)
        return;
    const bool is_root = !type->has_generic && program_function(program, function)->generics.count == 0;
    const uint64_t key = map_pair(is_root ? 0 : function.index, id.index);
    if (map_get(&survey->noted, key))
        return;
    map_put(program->arena, &survey->noted, key, 1);
    VEC_PUSH(program->arena, &survey->needs[function.index].types, (Holding){id, span});
}

static void note_value(Program *program, Needs *needs, TypeId type, Span span) {
    const Type *shape = type_get(program, type);
    const bool may_embed = shape->kind == TYPE_GENERIC || shape->kind == TYPE_ADT || shape->kind == TYPE_ARRAY;
    if (shape->has_generic && may_embed && !type_is_copy(program, type) && !type_holds_c_state(program, type) &&
        (needs->values.count == 0 || !SAME(VEC_LAST(&needs->values).type, type)))
        VEC_PUSH(program->arena, &needs->values, (Holding){type, span});
}

static void note_sized(Program *program, Needs *needs, TypeId type) {
    if (type_get(program, type)->has_generic && (needs->sized.count == 0 || !SAME(VEC_LAST(&needs->sized), type)))
        VEC_PUSH(program->arena, &needs->sized, type);
}

// What a `dyn` hides has a size, and may be destroyed.
static void note_dyn(Program *program, Needs *needs, const NirBody *body, const NirStatement *cast) {
    const TypeId concrete = type_target(program, nir_operand(body, cast, 0)->type);
    const Callees callees = nir_dyn_callees(program, body, cast, program->arena);
    FOR_EACH (const Callee, callee, callees)
        if (PRESENT(program_function(program, callee->function)->interface))
            note_use(program, needs, USE_DYN_METHOD, *callee, cast->span);
    if (type_is_dyn(program, concrete))
        return;
    note_sized(program, needs, concrete);
    if (type_is_box(program, nir_operand(body, cast, 0)->type))
        note_use(program, needs, USE_CALL, drop_of(program, nir_operand(body, cast, 0)->type), cast->span);
}

static void note_statement(Survey *survey, const NirBody *body, const NirStatement *statement) {
    Program *program = survey->program;
    Needs *needs = &survey->needs[body->function.index];
    const TypeId dropped = statement->kind == NIR_DROP ? nir_place(body, statement->source)->type : TY(VOID);
    if (nir_makes_dyn(statement))
        note_dyn(program, needs, body, statement);
    else if (may_drop_instances(program, dropped))
        note_use(program, needs, USE_CALL, drop_of(program, dropped), statement->span);
    else if (statement->kind == NIR_FUNCTION_ADDRESS || statement->kind == NIR_CLOSURE)
        note_use(program, needs, USE_VALUE, statement->callee, statement->span);
    if (statement->kind != NIR_CALL || !PRESENT(statement->callee.arguments))
        return;
    note_use(program, needs, USE_CALL, statement->callee, statement->span);
    if (program_function(program, statement->callee.function)->kind != FUNCTION_INTRINSIC)
        return;
    const TypeId first = type_list(program, statement->callee.arguments).items[0];
    note_sized(program, needs, first);
    note_type(survey, body->function, first, statement->span);
}

// Places are noted, and not locals or statements, since a value may be built in a box, one field at a time.
static void note_place(Survey *survey, const NirBody *body, const NirPlace *place) {
    Program *program = survey->program;
    const Span span = nir_local(body, place->root)->span;
    note_type(survey, body->function, place->type, span);
    if (type_is_owning_closure(program, place->type))
        note_use(program, &survey->needs[body->function.index],
                 type_is_task(program, place->type) ? USE_CALL : USE_VALUE, owning_closure_code(program, place->type),
                 span);
}

void survey_add_body(Survey *survey, const NirBody *body) {
    Program *program = survey->program;
    Needs *needs = &survey->needs[body->function.index];
    needs->is_known = true;
    FOR_EACH (const NirStatement, statement, body->statements)
        note_statement(survey, body, statement);
    for (PlaceId id = {1}; id.index < body->places.count; id.index++)
        note_place(survey, body, nir_place(body, id));
    if (program_function(program, body->function)->generics.count == 0)
        return;
    FOR_EACH (const NirOperand, operand, body->operands) {
        note_value(program, needs, operand->type, operand->span);
        note_sized(program, needs, operand->type);
    }
    for (LocalId id = NIR_RESULT; id.index < body->locals.count; id.index++) {
        note_value(program, needs, nir_local(body, id)->type, nir_local(body, id)->span);
        note_sized(program, needs, nir_local(body, id)->type);
    }
}

// The walk. Each function gives false after an error that must end it.

typedef struct {
    Survey *survey;
    Program *program;
    BodySource bodies;
    Safety *safety;
    Diagnostics *diagnostics;
    Arena arena;
    uint32_t count;      // Of the functions and instances so far.
    Diagnostics repeats; // Takes the place of `diagnostics` below a faulty instance, whose callees say the same again.
} Walk;

static bool names_c_state(Program *program, TypeListId list) {
    const TypeList types = type_list(program, list);
    FOR_EACH (const TypeId, type, types)
        if (type_names_c_state(program, *type))
            return true;
    return false;
}

static bool admit_values(const Walk *walk, Callee instance, Span span) {
    Program *program = walk->program;
    FOR_EACH (const Holding, value, walk->survey->needs[instance.function.index].values) {
        const TypeId type = type_substitute(program, value->type, instance.arguments);
        if (!type_holds_c_state(program, type))
            continue;
        Diagnostic *diagnostic = diag_report(walk->diagnostics, DIAG_C_STATE, span,
                                             "this would move a '%s', which holds C state", type_name(program, type));
        if (is_in_program(program, instance.function))
            diag_note(diagnostic, value->span, "'%s' has a value of it here",
                      program_function_name(program, instance.function));
        return false;
    }
    return true;
}

static bool admit_body(const Walk *walk, Callee instance, Span span) {
    Program *program = walk->program;
    const Needs *needs = &walk->survey->needs[instance.function.index];
    if (names_c_state(program, instance.arguments) && !admit_values(walk, instance, span))
        return false;
    const bool may_name_dyn = program->has_associated_types || type_list_has_dyn(program, instance.arguments);
    for (uint32_t i = 0; may_name_dyn && i < needs->sized.count; i++)
        if (!admit_sized(program, type_substitute(program, needs->sized.items[i], instance.arguments), span,
                         walk->diagnostics))
            return false;
    FOR_EACH (const Holding, held, needs->types) {
        const TypeId type = type_substitute(program, held->type, instance.arguments);
        const Span blamed = PRESENT(instance.arguments) ? span : held->span;
        if (!type_is_dyn(program, type) && !admit_type(program, type, blamed, walk->diagnostics))
            return false;
    }
    return true;
}

// A number, or a plain type of the library's. Library code that is given only these cannot fail or reach the program's
// code, so `check` need not read it.
static bool is_plain_data(Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    if (type->kind != TYPE_ADT)
        return id.index < BUILTIN_TYPE_END && !type_may_hold_loans(program, id);
    const Adt *adt = type_adt_of(program, id);
    return program_package(program, &adt->declaration)->is_relied_on && !PRESENT(type->arguments) &&
           !type_may_hold_loans(program, id) && !type_names_c_state(program, id);
}

static bool is_followed(Program *program, Callee callee) {
    if (!PRESENT(callee.arguments) || callee_is_dynamic(program, callee))
        return false;
    if (PRESENT(callee.function) && program_function(program, callee.function)->kind != FUNCTION_DEFINED)
        return false;
    const TypeList arguments = type_list(program, callee.arguments);
    FOR_EACH (const TypeId, argument, arguments)
        if (!is_plain_data(program, *argument))
            return true;
    return is_in_program(program, callee.function);
}

static bool enter(Walk *walk, Callee callee, Request request);

static bool visit_drop(Walk *walk, TypeId id, Request request) {
    Program *program = walk->program;
    if (type_kind(program, id) == TYPE_ARRAY)
        return enter(walk, drop_of(program, type_get(program, id)->inner), request);
    if (type_kind(program, id) != TYPE_ADT || !type_needs_drop(program, id))
        return true;
    const Adt *adt = type_adt_of(program, id);
    if (PRESENT(adt->methods.drop) &&
        !enter(walk, (Callee){adt->methods.drop, type_get(program, id)->arguments}, request))
        return false;
    for (uint32_t variant = 0; variant < adt->variants.count; variant++) {
        const TypeList fields = type_fields(program, id, variant);
        FOR_EACH (const TypeId, field, fields)
            if (may_drop_instances(program, *field) && !enter(walk, drop_of(program, *field), request))
                return false;
    }
    return true;
}

// Generic code assumes that the fields of a derived type can be compared (§28.7).
static bool admit_comparison(const Walk *walk, TypeId type, Span span) {
    if (type_has_equality(walk->program, type))
        return true;
    diag_report(walk->diagnostics, DIAG_BAD_INSTANCE, span,
                "this would compare a field of type '%s', which has no '=='", type_name(walk->program, type));
    return false;
}

static bool visit_use(Walk *walk, UseKind kind, Callee written, Request request) {
    if (PRESENT(written.function) && SAME(written.function, walk->program->lang.isEqualTo) &&
        !admit_comparison(walk, type_list(walk->program, written.arguments).items[0], request.span))
        return true;
    if (kind == USE_DYN_METHOD)
        safety_add_dyn_method(walk->safety, written);
    const Callee callee = PRESENT(written.function) ? program_dispatch(walk->program, written) : written;
    if (kind == USE_VALUE)
        safety_add_function_value(walk->safety, callee);
    safety_admit_call(walk->program, callee, request.span, walk->diagnostics);
    return enter(walk, callee, request);
}

static bool visit_function(Walk *walk, Callee instance, Request request) {
    Program *program = walk->program;
    const Needs *needs = &walk->survey->needs[instance.function.index];
    Diagnostics *diagnostics = walk->diagnostics;
    if (!admit_body(walk, instance, request.span) && PRESENT(instance.arguments))
        walk->diagnostics = &walk->repeats;
    else if (PRESENT(instance.arguments) && diagnostics != &walk->repeats)
        safety_add_instance(walk->safety, instance, request.span);
    const bool is_blamed = is_in_program(program, instance.function) && !type_list_has_dyn(program, instance.arguments);
    FOR_EACH (const Use, use, needs->uses) {
        const Callee written = {use->callee.function,
                                type_list_substitute(program, use->callee.arguments, instance.arguments)};
        const Span span = is_blamed && !source_is_synthesised(use->span.start) ? use->span : request.span;
        if (!visit_use(walk, use->kind, written, (Request){request.depth, span}))
            return false;
    }
    walk->diagnostics = diagnostics;
    return true;
}

// Depth first, so that an endless chain meets its limit at once. `request` has the depth of the caller.
static bool enter(Walk *walk, Callee callee, Request request) {
    Program *program = walk->program;
    const uint64_t key = map_pair(callee.function.index, callee.arguments.index);
    if (map_get(&walk->survey->seen, key) || !is_followed(program, callee))
        return true;
    map_put(program->arena, &walk->survey->seen, key, 1);
    request.depth += is_in_program(program, callee.function);
    if (!admit_instance(program, callee, request, ++walk->count, walk->diagnostics))
        return false;
    if (!PRESENT(callee.function))
        return visit_drop(walk, type_list(program, callee.arguments).items[0], request);
    if (!walk->survey->needs[callee.function.index].is_known)
        survey_add_body(walk->survey, walk->bodies.get(walk->bodies.context, callee.function));
    return visit_function(walk, callee, request);
}

static bool visit_roots(Walk *walk) {
    const Program *program = walk->program;
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++) {
        const Function *function = program_function(program, id);
        if (function->generics.count != 0 || !walk->survey->needs[id.index].is_known)
            continue;
        const Request request = {.span = function->declaration.span};
        if (!admit_instance(walk->program, (Callee){.function = id}, request, ++walk->count, walk->diagnostics) ||
            !visit_function(walk, (Callee){.function = id}, request))
            return false;
    }
    FOR_EACH (const FunctionAddress, address, program->function_addresses)
        if (!visit_use(walk, USE_VALUE, (Callee){address->function, address->arguments},
                       (Request){.span = address->span}))
            return false;
    return true;
}

bool survey_instances(Survey *survey, BodySource bodies, Safety *safety, Diagnostics *diagnostics) {
    Walk walk = {survey, survey->program, bodies, safety, diagnostics, .count = 0};
    walk.repeats.arena = &walk.arena;
    const bool is_complete = visit_roots(&walk);
    arena_free(&walk.arena);
    return is_complete;
}

bool survey_has_passed(const Survey *survey, Callee instance) {
    return !is_in_program(survey->program, instance.function) || !is_followed(survey->program, instance) ||
           map_get(&survey->seen, map_pair(instance.function.index, instance.arguments.index));
}
