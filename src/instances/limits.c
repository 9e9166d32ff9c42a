// The limits on instantiation (§20.4), and a walk that applies them without any bodies, for `check`. The same walk
// finds the instances that would hold C state by value (§33.2), which a body checked with opaque parameters cannot
// show.
#include "instances/collector.h"
#include "types/parts.h"
#include "types/sharing.h"

enum { MOST_TYPE_WEIGHT = 1 << 20, MOST_INSTANCES = 1 << 18 };

static bool is_in_program(const Program *program, FunctionId function) {
    return PRESENT(function) && !program_is_library(program, &program_function(program, function)->declaration);
}

Request nested_request(const Program *program, Request outer, FunctionId caller, Callee callee, Span span) {
    return (Request){
        .depth = PRESENT(callee.arguments) ? outer.depth + is_in_program(program, callee.function) : 0,
        .span = is_in_program(program, caller) ? span : outer.span,
    };
}

static bool stores_loan_unseen(Program *program, Callee callee) {
    return SAME(callee.function, program->lang.sharedPush) &&
           type_is_scoped(program, type_list(program, callee.arguments).items[0]);
}

// Generic code is checked as if a cell's contents held no loan (§41.1). Every cell comes from a call that returns it.
static bool admit_cell(Program *program, Callee callee, Span span, Diagnostics *diagnostics) {
    if (!PRESENT(callee.function) || !type_is_cell(program, program_function(program, callee.function)->result))
        return true;
    const TypeId cell = type_substitute(program, program_function(program, callee.function)->result, callee.arguments);
    if (!type_is_scoped(program, cell))
        return true;
    diag_report(diagnostics, DIAG_SCOPED_CELL, span, "this would put a '%s', which holds a loan, in a cell",
                type_name(program, type_argument(program, cell, 0)));
    return false;
}

bool admit_instance(Program *program, Callee callee, Request request, uint32_t count, Diagnostics *diagnostics) {
    uint64_t weight = 0;
    const TypeList arguments = type_list(program, callee.arguments);
    FOR_EACH (const TypeId, argument, arguments)
        weight += type_get(program, *argument)->weight;
    if (count > MOST_INSTANCES) {
        diag_report(diagnostics, DIAG_LIMIT, request.span, "the program needs more than %d functions and instances",
                    MOST_INSTANCES);
        return false;
    }
    if (stores_loan_unseen(program, callee)) {
        diag_report(diagnostics, DIAG_SCOPED_ARGUMENT, request.span,
                    "this would push a '%s', which holds a loan, through a shared reference to a stable vector",
                    type_name(program, arguments.items[0]));
        return false;
    }
    if (request.depth <= INSTANCE_MAX_DEPTH && weight <= MOST_TYPE_WEIGHT)
        return admit_cell(program, callee, request.span, diagnostics);
    const char *name = PRESENT(callee.function) ? program_function_name(program, callee.function) : "drop";
    Diagnostic *diagnostic =
        weight > MOST_TYPE_WEIGHT
            ? diag_report(diagnostics, DIAG_INSTANTIATION_LIMIT, request.span,
                          "the type arguments of '%s' are made of more than %d types", name, MOST_TYPE_WEIGHT)
            : diag_report(diagnostics, DIAG_INSTANTIATION_LIMIT, request.span,
                          "this instance of '%s' is nested in %d others", name, INSTANCE_MAX_DEPTH);
    diag_help(diagnostic, "generic code that calls itself with a larger type needs instances without end");
    return false;
}

// A box or a collection that is made is first the payload of a result.
static bool admit_owner(Program *program, TypeId type, Span span, Diagnostics *diagnostics) {
    if (type_is_result(program, type))
        type = type_argument(program, type, 0);
    const TypeId allocator = type_allocator(program, type);
    if (!PRESENT(allocator))
        return true;
    const TypeId contents = type_argument(program, type, 0);
    if (type_is_box(program, type) && type_is_scoped(program, contents))
        diag_report(diagnostics, DIAG_SCOPED_ARGUMENT, span, "this would put a '%s', which holds a loan, in a box",
                    type_name(program, contents));
    else if (!type_is_allocator(program, allocator))
        diag_report(diagnostics, DIAG_NOT_AN_ALLOCATOR, span,
                    "this needs memory from '%s', and an allocator is a struct without fields or parameters",
                    type_name(program, allocator));
    else
        return true;
    return false;
}

static bool admit_sized(Program *program, TypeId type, Span span, Diagnostics *diagnostics) {
    if (!type_misplaces_dyn(program, type))
        return true;
    diag_help(diag_report(diagnostics, DIAG_BAD_INSTANCE, span, "with these type arguments the code would use a '%s'",
                          type_name(program, type)),
              "a 'dyn' has no size, so generic code can hold one only behind a reference or in a box");
    return false;
}

static PartVerdict judge_empty_array(Program *program, TypeId part) {
    const Type *type = type_get(program, part);
    if (type->kind == TYPE_ARRAY)
        return type->length == 0 ? PART_FAILS : PART_LOOK_INSIDE;
    return type_is_struct(program, part) && !type_is_too_heavy(program, part) ? PART_LOOK_INSIDE : PART_PASSES;
}

bool admit_type(Program *program, TypeId type, Span span, Diagnostics *diagnostics) {
    if (!admit_sized(program, type, span, diagnostics) || !admit_owner(program, type, span, diagnostics))
        return false;
    if (PRESENT(type_field_with_hidden_loans(program, type))) {
        diag_report(diagnostics, DIAG_SCOPED_ARGUMENT, span,
                    "this needs a '%s', which would hold a loan that none of its arguments holds",
                    type_name(program, type));
        return false;
    }
    Layout layout;
    if (type_kind(program, type) == TYPE_VALUE || type_least_layout(program, type, &layout))
        return true;
    if (PRESENT(type_find_part(program, type, judge_empty_array))) {
        diag_report(diagnostics, DIAG_BAD_INSTANCE, span, "this needs a '%s', and an array has at least one element",
                    type_name(program, type));
        return false;
    }
    diag_report(diagnostics, DIAG_BAD_ARRAY, span, "this needs a value of type '%s', which is larger than %d bytes",
                type_name(program, type), TYPE_MAX_BYTES);
    return false;
}

typedef struct {
    Callee callee;
    Span span;
} Use;

typedef struct {
    TypeId type;
    Span span;
} Holding;

// What one function's body asks of its type arguments.
typedef struct {
    VEC(Use) calls;      // Those with type arguments.
    VEC(TypeId) types;   // Of its places, where the size depends on the arguments.
    VEC(Holding) values; // What it holds or reads by value, where the arguments decide whether that is C state.
    VEC(TypeId) sized;   // All that it needs the size of, or a raw pointer to, where that may be a `dyn`.
    VEC(OpaqueCall) opaque_calls;
    bool is_known;
} Needs;

struct InstanceSummary {
    Program *program;
    Needs *needs; // By FunctionId.
};

InstanceSummary *instances_start_summary(Program *program) {
    InstanceSummary *summary = ARENA_NEW(program->arena, InstanceSummary);
    *summary = (InstanceSummary){program, ARENA_ARRAY(program->arena, Needs, program->functions.count)};
    return summary;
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

// What a `dyn` hides has a size, and so has whatever an intrinsic is given.
static void note_statement(Program *program, Needs *needs, const NirBody *body, const NirStatement *statement) {
    if (nir_makes_dyn(statement)) {
        const TypeId concrete = type_target(program, nir_operand(body, statement, 0)->type);
        const Callees callees = nir_dyn_callees(program, body, statement, program->arena);
        FOR_EACH (const Callee, callee, callees)
            VEC_PUSH(program->arena, &needs->calls, (Use){*callee, statement->span});
        if (!type_is_dyn(program, concrete))
            note_sized(program, needs, concrete);
    }
    // Only the library calls the body of a thread.
    const TypeId made = statement->kind == NIR_AGGREGATE ? nir_place(body, statement->destination)->type : TY(VOID);
    if (type_is_owning_closure(program, made))
        VEC_PUSH(program->arena, &needs->calls, (Use){owning_closure_code(program, made), statement->span});
    if (!nir_names_function(statement->kind) || !PRESENT(statement->callee.arguments))
        return;
    VEC_PUSH(program->arena, &needs->calls, (Use){statement->callee, statement->span});
    if (program_function(program, statement->callee.function)->kind == FUNCTION_INTRINSIC)
        note_sized(program, needs, type_list(program, statement->callee.arguments).items[0]);
}

void instances_summarise(InstanceSummary *summary, const NirBody *body) {
    Program *program = summary->program;
    Needs *needs = &summary->needs[body->function.index];
    needs->is_known = true;
    FOR_EACH (const NirStatement, statement, body->statements)
        note_statement(program, needs, body, statement);
    if (program_function(program, body->function)->generics.count == 0)
        return;
    OpaqueCall call;
    FOR_EACH (const NirStatement, statement, body->statements)
        if (is_in_program(program, body->function) && find_opaque_call(program, body, statement, &call))
            VEC_PUSH(program->arena, &needs->opaque_calls, call);
    FOR_EACH (const NirOperand, operand, body->operands) {
        note_value(program, needs, operand->type, operand->span);
        note_sized(program, needs, operand->type);
    }
    for (LocalId id = NIR_RESULT; id.index < body->locals.count; id.index++) {
        const TypeId type = nir_local(body, id)->type;
        note_value(program, needs, type, nir_local(body, id)->span);
        note_sized(program, needs, type);
    }
    // What is built in a box is no local.
    for (PlaceId id = {1}; id.index < body->places.count; id.index++) {
        const TypeId type = nir_place(body, id)->type;
        const Type *shape = type_get(program, type);
        if (shape->has_generic && (shape->kind == TYPE_ADT || shape->kind == TYPE_ARRAY))
            VEC_PUSH(program->arena, &needs->types, type);
    }
}

typedef struct {
    InstanceSummary *summary;
    BodySource library;
    Diagnostics *diagnostics;
    Arena arena;
    Map seen;
} Walk;

static bool names_c_state(Program *program, TypeListId list) {
    const TypeList types = type_list(program, list);
    FOR_EACH (const TypeId, type, types)
        if (type_names_c_state(program, *type))
            return true;
    return false;
}

static bool admit_values(const Walk *walk, Callee instance, Span span) {
    Program *program = walk->summary->program;
    FOR_EACH (const Holding, value, walk->summary->needs[instance.function.index].values) {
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

// lib/kernel makes boxes that its signatures do not show.
static bool is_kernel_instance(const Program *program, Callee callee) {
    const FileId file = program_function(program, callee.function)->declaration.file;
    return PRESENT(callee.arguments) && source_file(program->sources, file)->origin == ORIGIN_KERNEL;
}

// Other library code is followed only where it is given C state or a `dyn`. Each body is summarised when it is reached.
static bool is_followed(Walk *walk, Callee callee) {
    Program *program = walk->summary->program;
    if (callee_is_dynamic(program, callee))
        return false;
    if (is_in_program(program, callee.function))
        return PRESENT(callee.arguments);
    if (program_function(program, callee.function)->kind != FUNCTION_DEFINED ||
        (!names_c_state(program, callee.arguments) && !type_list_has_dyn(program, callee.arguments) &&
         !is_kernel_instance(program, callee)))
        return false;
    const NirBody *body = walk->summary->needs[callee.function.index].is_known
                              ? NULL
                              : walk->library.get(walk->library.context, callee.function);
    if (body)
        instances_summarise(walk->summary, body);
    return true;
}

static bool visit(Walk *walk, Callee instance, Request request);

static bool enter(Walk *walk, Callee callee, Request request) {
    map_put(&walk->arena, &walk->seen, map_pair(callee.function.index, callee.arguments.index), 1);
    return admit_instance(walk->summary->program, callee, request, walk->seen.count, walk->diagnostics) &&
           visit(walk, callee, request);
}

static bool is_seen(const Walk *walk, Callee callee) {
    return map_get(&walk->seen, map_pair(callee.function.index, callee.arguments.index)) != 0;
}

// The methods that the program's generic impls give to `self` for the bound.
static bool visit_methods(Walk *walk, TypeId self, Bound bound, Request request) {
    Program *program = walk->summary->program;
    const TypeListId arguments = arguments_with_self(program, self, bound);
    FOR_EACH (const FunctionId, method, program_interface(program, bound.interface)->methods) {
        if (program_function(program, *method)->generics.count != type_list(program, arguments).count)
            continue;
        const Callee callee = program_dispatch(program, (Callee){*method, arguments});
        if (is_in_program(program, callee.function) && PRESENT(callee.arguments) && !is_seen(walk, callee) &&
            !enter(walk, callee, nested_request(program, request, (FunctionId){0}, callee, request.span)))
            return false;
    }
    return true;
}

// Library code that is not followed may call any method of its bounds, as a map does the `hash` of its keys.
static bool visit_bounds(Walk *walk, Callee callee, Request request) {
    Program *program = walk->summary->program;
    const Function *function = program_function(program, callee.function);
    if (is_in_program(program, callee.function) || PRESENT(function->interface))
        return true;
    const TypeList arguments = type_list(program, callee.arguments);
    for (uint32_t i = 0; i < arguments.count; i++) {
        const Type *argument = type_get(program, arguments.items[i]);
        if (argument->kind != TYPE_ADT || !PRESENT(argument->arguments))
            continue;
        FOR_EACH (const Bound, declared, program_generic(program, function->generics.items[i])->bounds) {
            Bound bound = *declared;
            bound.arguments = type_list_substitute(program, bound.arguments, callee.arguments);
            if (!visit_methods(walk, arguments.items[i], bound, request))
                return false;
        }
    }
    return true;
}

// Depth first, so that an endless chain meets its limit at once. Only the program's generic functions recurse.
static bool visit(Walk *walk, Callee instance, Request request) {
    Program *program = walk->summary->program;
    const Needs *needs = &walk->summary->needs[instance.function.index];
    if (names_c_state(program, instance.arguments) && !admit_values(walk, instance, request.span))
        return true; // Its callees would say the same again.
    const bool may_name_dyn = program->has_associated_types || type_list_has_dyn(program, instance.arguments);
    for (uint32_t i = 0; may_name_dyn && i < needs->sized.count; i++)
        if (!admit_sized(program, type_substitute(program, needs->sized.items[i], instance.arguments), request.span,
                         walk->diagnostics))
            return true;
    FOR_EACH (const OpaqueCall, call, needs->opaque_calls)
        if (!admit_opaque_call(program, call, instance.arguments, request.span, walk->diagnostics))
            return true;
    FOR_EACH (const TypeId, type, needs->types)
        if (!admit_type(program, type_substitute(program, *type, instance.arguments), request.span, walk->diagnostics))
            return false;
    FOR_EACH (const Use, use, needs->calls) {
        const Callee written = {use->callee.function,
                                type_list_substitute(program, use->callee.arguments, instance.arguments)};
        const Callee callee = program_dispatch(program, written);
        if (!admit_cell(program, callee, request.span, walk->diagnostics))
            return false;
        if (is_seen(walk, callee))
            continue;
        const Span blamed = type_list_has_dyn(program, instance.arguments) ? request.span : use->span;
        const Request nested = nested_request(program, request, instance.function, callee, blamed);
        if (!visit_bounds(walk, callee, (Request){request.depth, nested.span}) ||
            ((stores_loan_unseen(program, callee) || is_followed(walk, callee)) && !enter(walk, callee, nested)))
            return false;
    }
    return true;
}

// Whether a rule other than the limits on size could tell this instance from the generic code.
static bool has_telling_arguments(Program *program, TypeId id) {
    const TypeListId arguments = type_get(program, id)->arguments;
    return PRESENT(arguments) && (names_c_state(program, arguments) || type_list_has_dyn(program, arguments) ||
                                  type_is_scoped(program, id) || program->has_associated_types);
}

static bool visit_drop_block(Walk *walk, TypeId id, uint32_t depth) {
    Program *program = walk->summary->program;
    const Type *type = type_get(program, id);
    if (type->kind != TYPE_ADT || type->has_generic || !type_needs_drop(program, id) ||
        !has_telling_arguments(program, id))
        return true;
    const Adt *adt = program_adt(program, type->adt);
    for (uint32_t i = 0; i < adt->variants.count; i++)
        type_fields(program, id, i);
    if (!is_in_program(program, adt->drop))
        return true;
    const Callee block = {adt->drop, type->arguments};
    const Request request = {.depth = depth, .span = program_function(program, adt->drop)->declaration.span};
    return enter(walk, block, request);
}

// No statement calls a drop block, but every type that an instance destroys has been made by now, or is a field of one,
// or is made by such a block. Each round looks at the types that the one before it made.
static void visit_drop_blocks(Walk *walk) {
    const Program *program = walk->summary->program;
    TypeId id = {BUILTIN_TYPE_END};
    for (uint32_t depth = 1; depth <= INSTANCE_MAX_DEPTH + 1 && program->types.count < MOST_INSTANCES; depth++)
        for (const uint32_t end = program->types.count; id.index < end; id.index++)
            if (!visit_drop_block(walk, id, depth))
                return;
}

void instances_check_limits(InstanceSummary *summary, BodySource library, Diagnostics *diagnostics) {
    const Program *program = summary->program;
    Walk walk = {.summary = summary, .library = library, .diagnostics = diagnostics};
    bool is_finite = true;
    for (FunctionId id = {1}; is_finite && id.index < program->functions.count; id.index++)
        if (program_function(program, id)->generics.count == 0)
            is_finite = visit(&walk, (Callee){.function = id}, (Request){0});
    FOR_EACH (const FunctionAddress, address, program->function_addresses)
        if (is_finite && PRESENT(address->arguments))
            is_finite = visit(&walk, (Callee){address->function, address->arguments}, (Request){.span = address->span});
    if (is_finite)
        visit_drop_blocks(&walk);
    arena_free(&walk.arena);
}
