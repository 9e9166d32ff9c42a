// The limits on instantiation (§20.4), and a walk that applies them without any bodies, for `check`.
#include "instances/collector.h"

enum { MOST_TYPE_WEIGHT = 1 << 20, MOST_INSTANCES = 1 << 20 };

static bool is_in_program(const Program *program, FunctionId function) {
    return PRESENT(function) && !program_is_library(program, &program_function(program, function)->declaration);
}

Request nested_request(const Program *program, Request outer, FunctionId caller, Callee callee, Span span) {
    return (Request){
        .depth = PRESENT(callee.arguments) ? outer.depth + is_in_program(program, callee.function) : 0,
        .span = is_in_program(program, caller) ? span : outer.span,
    };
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
    if (request.depth <= INSTANCE_MAX_DEPTH && weight <= MOST_TYPE_WEIGHT)
        return true;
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

bool admit_type(Program *program, TypeId type, Span span, Diagnostics *diagnostics) {
    Layout layout;
    if (type_least_layout(program, type, &layout))
        return true;
    diag_report(diagnostics, DIAG_BAD_ARRAY, span, "this needs a value of type '%s', which is larger than %d bytes",
                type_name(program, type), TYPE_MAX_BYTES);
    return false;
}

typedef struct {
    Callee callee;
    Span span;
} Use;

// What one function's body asks of its type arguments.
typedef struct {
    VEC(Use) calls;    // Those with type arguments.
    VEC(TypeId) types; // Of its locals, where the size depends on the arguments.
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

void instances_summarise(InstanceSummary *summary, const NirBody *body) {
    Program *program = summary->program;
    Needs *needs = &summary->needs[body->function.index];
    FOR_EACH (const NirStatement, statement, body->statements)
        if (nir_names_function(statement->kind) && PRESENT(statement->callee.arguments))
            VEC_PUSH(program->arena, &needs->calls, (Use){statement->callee, statement->span});
    if (program_function(program, body->function)->generics.count == 0)
        return;
    for (LocalId id = NIR_RESULT; id.index < body->locals.count; id.index++) {
        const TypeId type = nir_local(body, id)->type;
        const Type *shape = type_get(program, type);
        if (shape->has_generic && (shape->kind == TYPE_ADT || shape->kind == TYPE_ARRAY))
            VEC_PUSH(program->arena, &needs->types, type);
    }
}

typedef struct {
    const InstanceSummary *summary;
    Diagnostics *diagnostics;
    Arena arena;
    Map seen;
} Walk;

// Depth first, so that an endless chain meets its limit at once. Only the program's generic functions recurse.
static bool visit(Walk *walk, Callee instance, Request request) {
    Program *program = walk->summary->program;
    const Needs *needs = &walk->summary->needs[instance.function.index];
    FOR_EACH (const TypeId, type, needs->types)
        if (!admit_type(program, type_substitute(program, *type, instance.arguments), request.span, walk->diagnostics))
            return false;
    FOR_EACH (const Use, use, needs->calls) {
        const Callee written = {use->callee.function,
                                type_list_substitute(program, use->callee.arguments, instance.arguments)};
        const Callee callee = program_dispatch(program, written);
        const uint64_t key = map_pair(callee.function.index, callee.arguments.index);
        if (!PRESENT(callee.arguments) || !is_in_program(program, callee.function) || map_get(&walk->seen, key))
            continue;
        map_put(&walk->arena, &walk->seen, key, 1);
        const Request nested = nested_request(program, request, instance.function, callee, use->span);
        if (!admit_instance(program, callee, nested, walk->seen.count, walk->diagnostics) ||
            !visit(walk, callee, nested))
            return false;
    }
    return true;
}

void instances_check_limits(const InstanceSummary *summary, Diagnostics *diagnostics) {
    const Program *program = summary->program;
    Walk walk = {.summary = summary, .diagnostics = diagnostics};
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++)
        if (program_function(program, id)->generics.count == 0 && !visit(&walk, (Callee){.function = id}, (Request){0}))
            break;
    arena_free(&walk.arena);
}
