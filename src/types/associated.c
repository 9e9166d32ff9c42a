// Projections are interned as types are, so two are equal exactly when they have one base, bound and name.
#include "types/associated.h"

#include "types/dyn.h"
#include "types/table.h"

// Bounds may name ever longer projections. One that is met this deep gets its own only when it is asked for again.
enum { DEEPEST_BOUNDING = 2 };

static void copy_declared_bounds(Program *program, Generic *projection) {
    TypeTable *table = program->type_table;
    const Interface *interface = program_interface(program, projection->provider.interface);
    if (projection->associated >= interface->own_projections.count ||
        !PRESENT(interface->own_projections.items[projection->associated]) || projection->has_declared_bounds)
        return;
    const Generic *declared =
        program_generic(program, type_get(program, interface->own_projections.items[projection->associated])->generic);
    projection->markers = declared->markers;
    projection->has_error = declared->has_error;
    type_derive_facts(program, table->records.items[projection->type.index]);
    if (declared == projection || table->bounding_depth == DEEPEST_BOUNDING)
        return;
    projection->has_declared_bounds = true;
    table->bounding_depth++;
    const TypeListId arguments = arguments_with_self(program, projection->base, projection->provider);
    FOR_EACH (const Bound, each, declared->bounds) {
        const Bound bound = {each->interface, type_list_substitute(program, each->arguments, arguments)};
        VEC_PUSH(program->arena, &projection->bounds, bound);
    }
    table->bounding_depth--;
}

static TypeId opaque_projection(Program *program, TypeId base, Bound bound, uint32_t index) {
    TypeTable *table = program->type_table;
    const TypeListId arguments = arguments_with_self(program, base, bound);
    const uint64_t key = map_pair(
        number_key(program->arena, &table->projected, map_pair(bound.interface.index, arguments.index)), index);
    const TypeId known = {map_get(&table->projections, key)};
    if (PRESENT(known)) {
        copy_declared_bounds(program, program->generics.items[type_get(program, known)->generic.index]);
        return known;
    }
    const Declaration *name = &program_interface(program, bound.interface)->associated_types.items[index];
    const Generic *root = program_generic(program, type_get(program, base)->generic);
    Generic *projection = ARENA_NEW(program->arena, Generic);
    *projection = (Generic){.name = name->name,
                            .span = name->span,
                            .position = root ? root->position : 0,
                            .base = base,
                            .provider = bound,
                            .associated = index};
    VEC_PUSH(program->arena, &program->generics, projection);
    const TypeId type = type_generic(program, (GenericId){program->generics.count - 1});
    map_put(program->arena, &table->projections, key, type.index);
    copy_declared_bounds(program, projection);
    return type;
}

// Where the bound is not met, an error is reported for that, and the projection is left opaque.
TypeId type_project(Program *program, TypeId base, Bound bound, uint32_t index) {
    TypeListId arguments = {0};
    const Impl *impl =
        type_kind(program, base) == TYPE_GENERIC ? NULL : program_select_impl(program, base, bound, &arguments);
    TypeTable *table = program->type_table;
    if (!impl || !PRESENT(impl->definitions.items[index]) || table->proof_depth >= AST_MAX_DEPTH)
        return opaque_projection(program, base, bound, index);
    table->proof_depth++;
    const TypeId type = type_substitute(program, impl->definitions.items[index], arguments);
    table->proof_depth--;
    return type;
}

TypeId projection_substitute(Program *program, TypeId type, TypeListId arguments) {
    const Generic *projection = program_generic(program, type_get(program, type)->generic);
    const Bound bound = {projection->provider.interface,
                         type_list_substitute(program, projection->provider.arguments, arguments)};
    return type_project(program, type_substitute(program, projection->base, arguments), bound, projection->associated);
}

static TypeId bound_type(Program *program, TypeId id, const TypeId *bindings) {
    const Type *type = type_get(program, id);
    if (type->kind != TYPE_GENERIC)
        return type->has_generic ? NO_TYPE : id;
    return type_is_projection(program, id) ? projection_bound(program, id, bindings)
                                           : bindings[program_generic(program, type->generic)->position];
}

TypeId projection_bound(Program *program, TypeId type, const TypeId *bindings) {
    const Generic *projection = program_generic(program, type_get(program, type)->generic);
    const TypeList declared = type_list(program, arguments_with_self(program, projection->base, projection->provider));
    TypeId *given = ARENA_ARRAY(program->arena, TypeId, declared.count);
    for (uint32_t i = 0; i < declared.count; i++) {
        given[i] = bound_type(program, declared.items[i], bindings);
        if (!PRESENT(given[i]))
            return NO_TYPE;
    }
    const Bound bound = {projection->provider.interface, type_list_intern(program, given + 1, declared.count - 1)};
    return type_project(program, given[0], bound, projection->associated);
}

void program_bound_projections(Program *program) {
    const uint32_t count = program->generics.count;
    for (uint32_t i = 1; i < count; i++)
        if (PRESENT(program->generics.items[i]->base))
            copy_declared_bounds(program, program->generics.items[i]);
}

TypeId type_field_with_hidden_loans(Program *program, TypeId instance) {
    if (!program->has_associated_types || type_kind(program, instance) != TYPE_ADT || type_is_scoped(program, instance))
        return NO_TYPE;
    const Adt *adt = type_adt_of(program, instance);
    for (uint32_t i = 0; i < adt->variants.count; i++) {
        const TypeList fields = type_fields(program, instance, i);
        for (uint32_t at = 0; at < fields.count; at++)
            if (type_is_scoped(program, fields.items[at]) &&
                !type_is_scoped(program, adt->variants.items[i].fields.items[at].type))
                return fields.items[at];
    }
    return NO_TYPE;
}

ConstantId interface_constant_for(Program *program, ConstantId declared, TypeListId arguments) {
    const Constant *constant = program_constant(program, declared);
    const TypeList given = type_list(program, arguments);
    const Bound bound = {constant->interface, type_list_intern(program, given.items + 1, given.count - 1)};
    const Impl *impl = program_select_impl(program, given.items[0], bound, &(TypeListId){0});
    INVARIANT(impl);
    FOR_EACH (const ConstantId, own, impl->constants)
        if (SAME(program_constant(program, *own)->declaration.name, constant->declaration.name))
            return *own;
    return declared;
}
