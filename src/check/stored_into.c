// Which type parameters generic code may store loans through (§25.6). It cannot do that itself, knowing nothing of the
// type, but code that knows the type can: a method of a bound, or a function value.
#include "check/checker.h"
#include "types/associated.h"

enum { MAX_SEARCHED_TYPES = 256 };

// The generic types that a value of the type has in it or names, itself included. The list may be cut short.
static TypeList types_within(Program *program, Arena *arena, TypeId whole) {
    VEC(TypeId) pending = {0}, found = {0};
    Map seen = {0};
    VEC_PUSH(arena, &pending, whole);
    for (uint32_t i = 0; i < pending.count && found.count < MAX_SEARCHED_TYPES; i++) {
        const TypeId id = pending.items[i];
        const Type *type = type_get(program, id);
        if (!type->has_generic || map_get(&seen, id.index))
            continue;
        map_put(arena, &seen, id.index, 1);
        VEC_PUSH(arena, &found, id);
        if (PRESENT(type->inner))
            VEC_PUSH(arena, &pending, type->inner);
        const TypeList arguments = type_list(program, type->arguments);
        FOR_EACH (const TypeId, argument, arguments)
            VEC_PUSH(arena, &pending, *argument);
        for (uint32_t at = 0; type->kind == TYPE_ADT && at < type_adt_of(program, id)->variants.count; at++) {
            const TypeList fields = type_fields(program, id, at);
            FOR_EACH (const TypeId, field, fields)
                VEC_PUSH(arena, &pending, *field);
        }
    }
    return (TypeList){found.items, found.count};
}

static void mark(Program *program, TypeId parameter) {
    program->generics.items[type_get(program, parameter)->generic.index]->is_stored_into = true;
}

// For a type with too many parts to search.
static void mark_all_named(Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    if (!type->has_generic)
        return;
    if (type->kind == TYPE_GENERIC) {
        mark(program, id);
        FOR_EACH (const Bound, bound, program_generic(program, type->generic)->bounds)
            for (uint32_t i = 0; i < program_interface(program, bound->interface)->associated_types.count; i++)
                mark(program, type_project(program, id, *bound, i));
        return;
    }
    const TypeList arguments = type_list(program, type->arguments);
    FOR_EACH (const TypeId, argument, arguments)
        mark_all_named(program, *argument);
    if (PRESENT(type->inner))
        mark_all_named(program, type->inner);
}

// A field may be an associated type, which is none of the arguments.
static void mark_projections_in(Program *program, TypeId adt) {
    Arena arena = {0};
    const TypeList within = types_within(program, &arena, adt);
    if (within.count == MAX_SEARCHED_TYPES)
        mark_all_named(program, adt);
    FOR_EACH (const TypeId, part, within)
        if (type_is_projection(program, *part))
            mark(program, *part);
    arena_free(&arena);
}

static void mark_all(Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    if (!type->has_generic || type->kind == TYPE_FUNCTION || type->kind == TYPE_POINTER)
        return;
    if (type->kind == TYPE_ADT && program->has_associated_types)
        mark_projections_in(program, id);
    if (type->kind == TYPE_GENERIC) {
        mark(program, id);
    } else if (type->kind == TYPE_ADT || PRESENT(type->interface)) {
        const TypeList arguments = type_list(program, type->arguments);
        FOR_EACH (const TypeId, argument, arguments)
            mark_all(program, *argument);
    } else {
        mark_all(program, type->inner);
    }
}

// A callee may move loans between the parts of one argument, if it has several.
static void mark_parts(Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    if (!type->has_generic || type_is_copy(program, id))
        return;
    if (type_is_optional(program, id))
        mark_parts(program, type_argument(program, id, 0));
    else if (type->kind == TYPE_REFERENCE)
        mark_parts(program, type->inner);
    else if (type->kind != TYPE_GENERIC)
        mark_all(program, id);
}

// The function values may be anywhere in the type.
static void mark_for_function_values(Program *program, Arena *arena, TypeId whole) {
    const TypeList within = types_within(program, arena, whole);
    if (within.count == MAX_SEARCHED_TYPES)
        mark_all_named(program, whole);
    FOR_EACH (const TypeId, id, within) {
        const Type *type = type_get(program, *id);
        if (PRESENT(type->interface))
            mark_all(program, *id);
        const TypeList parameters = type_list(program, type->kind == TYPE_FUNCTION ? type->arguments : (TypeListId){0});
        FOR_EACH (const TypeId, parameter, parameters)
            mark_parts(program, *parameter);
    }
}

// For bounds that are not looked into, whose methods may hand out a function value over any type that they name.
static void mark_bound_arguments(Program *program, GenericId generic, TypeListId arguments) {
    FOR_EACH (const Bound, bound, program_generic(program, generic)->bounds) {
        const TypeList named = type_list(program, type_list_substitute(program, bound->arguments, arguments));
        FOR_EACH (const TypeId, type, named)
            mark_all_named(program, *type);
    }
}

// A method may hand out a function value, in its result, through a parameter, or to a method of its own type arguments.
static void mark_for_method(Program *program, Arena *arena, const Function *method, TypeListId arguments) {
    mark_for_function_values(program, arena, type_substitute(program, method->result, arguments));
    FOR_EACH (const Parameter, parameter, method->parameters) {
        const TypeId type = type_substitute(program, parameter->type, arguments);
        mark_parts(program, type);
        mark_for_function_values(program, arena, type);
    }
    FOR_EACH (const Flow, flow, method->flows)
        if (flow->to != FLOW_TO_RESULT)
            mark_all(program, type_substitute(program, method->parameters.items[flow->to].type, arguments));
}

// A method's own type parameters are given a type that holds no loan.
static void mark_for_bound(Program *program, Arena *arena, TypeId self, const Bound *bound) {
    const TypeList given = type_list(program, bound->arguments);
    FOR_EACH (const FunctionId, id, program_interface(program, bound->interface)->methods) {
        const Function *method = program_function(program, *id);
        if (method->has_error)
            continue;
        TypeId *arguments = ARENA_ARRAY(arena, TypeId, method->generics.count);
        for (uint32_t i = 0; i < method->generics.count; i++)
            arguments[i] = i == 0 ? self : i <= given.count ? given.items[i - 1] : TY(VOID);
        const TypeListId list = type_list_intern(program, arguments, method->generics.count);
        mark_for_method(program, arena, method, list);
        for (uint32_t i = 1 + given.count; i < method->generics.count; i++)
            mark_bound_arguments(program, method->generics.items[i], list);
    }
}

// The associated types of associated types count as stored into from the start, and so does all that their bounds can
// name.
static void mark_for_projections(Program *program, Arena *arena, TypeId base, const Bound *bound) {
    for (uint32_t i = 0; i < program_interface(program, bound->interface)->associated_types.count; i++) {
        const TypeId projection = type_project(program, base, *bound, i);
        FOR_EACH (const Bound, own, program_generic(program, type_get(program, projection)->generic)->bounds) {
            mark_for_bound(program, arena, projection, own);
            if (program_interface(program, own->interface)->associated_types.count == 0)
                continue;
            mark(program, projection);
            const TypeList named = type_list(program, own->arguments);
            FOR_EACH (const TypeId, type, named)
                mark_all_named(program, *type);
        }
    }
}

void mark_stored_into(Checker *checker, FunctionId id) {
    Program *program = checker->program;
    const Function *function = program_function(program, id);
    if (function->has_error || function->generics.count == 0)
        return;
    Arena arena = {0};
    FOR_EACH (const GenericId, generic, function->generics)
        FOR_EACH (const Bound, bound, program_generic(program, *generic)->bounds) {
            mark_for_bound(program, &arena, program_generic(program, *generic)->type, bound);
            mark_for_projections(program, &arena, program_generic(program, *generic)->type, bound);
        }
    if (!program_is_library(program, &function->declaration)) {
        FOR_EACH (const Parameter, parameter, function->parameters)
            mark_for_function_values(program, &arena, parameter->type);
        mark_for_function_values(program, &arena, function->result); // A literal that is returned may be given one.
    }
    arena_free(&arena);
}
