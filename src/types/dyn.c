// Questions about `dyn` types.
#include "types/dyn.h"

#include "types/table.h"

TypeId type_unmarked(Program *program, TypeId dyn) {
    const Type *type = type_get(program, dyn);
    return type_dyn(program, (DynShape){{type->interface, type->arguments}, type->inner, type->is_mutable, 0});
}

TypeId type_target(const Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    if (type->kind == TYPE_REFERENCE || type->kind == TYPE_POINTER)
        return type->inner;
    return type_is_box(program, id) ? type_contents(program, id) : NO_TYPE;
}

bool type_is_wide(const Program *program, TypeId type) {
    return type_is_dyn(program, type_target(program, type));
}

TypeId type_wide_view(Program *program) {
    return type_slice(program, TY(VOID), true);
}

bool type_misplaces_dyn(const Program *program, TypeId type) {
    return type_is_dyn(program, type) || (type_get(program, type)->properties & PROPERTY_MISPLACES_DYN);
}

bool type_list_has_dyn(const Program *program, TypeListId list) {
    const TypeList types = type_list(program, list);
    FOR_EACH (const TypeId, type, types)
        if (type_is_dyn(program, *type))
            return true;
    return false;
}

const Type *type_call_signature(const Program *program, TypeId type) {
    const bool is_dynamic = type_kind(program, type) == TYPE_REFERENCE && type_is_wide(program, type);
    return type_signature(program, is_dynamic ? type_get(program, type_target(program, type))->inner : type);
}

Bounds type_bounds(Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    if (type->kind == TYPE_GENERIC)
        return program_generic(program, type->generic)->bounds;
    if (!PRESENT(type->interface) || type->facts->bounds.count != 0)
        return type->facts->bounds;
    const Generic *self = program_generic(program, program_interface(program, type->interface)->generics.items[0]);
    const TypeListId arguments = arguments_with_self(program, id, (Bound){type->interface, type->arguments});
    Bounds bounds = {0};
    FOR_EACH (const Bound, bound, self->bounds)
        VEC_PUSH(program->arena, &bounds,
                 (Bound){bound->interface, type_list_substitute(program, bound->arguments, arguments)});
    if (program->is_complete)
        type->facts->bounds = bounds;
    return bounds;
}

Callees dyn_callees(Program *program, TypeId concrete, TypeId dyn, Arena *arena) {
    Callees callees = {0};
    if (type_is_dyn(program, concrete))
        return callees;
    if (type_is_owning_closure(program, concrete))
        VEC_PUSH(arena, &callees, owning_closure_code(program, concrete));
    const Bounds bounds = type_bounds(program, dyn);
    FOR_EACH (const Bound, bound, bounds)
        FOR_EACH (const FunctionId, method, program_interface(program, bound->interface)->methods)
            VEC_PUSH(arena, &callees, (Callee){*method, arguments_with_self(program, concrete, *bound)});
    return callees;
}

bool callee_is_dynamic(Program *program, Callee callee) {
    const TypeList arguments = type_list(program, callee.arguments);
    if (arguments.count == 0 || !type_is_dyn(program, arguments.items[0]))
        return false;
    return !PRESENT(callee.function) || PRESENT(program_function(program, callee.function)->interface) ||
           SAME(callee.function, program->lang.releaseBox) || SAME(callee.function, program->lang.callClosure);
}
