// Finding members and impls, and proving bounds (§21). Impls do not overlap, so a proof never backtracks: one that
// needs itself fails, and so does one that goes on asking about ever larger types.
#include "types/impls.h"

#include "types/dyn.h"
#include "types/sharing.h"
#include "types/table.h"

enum { DEEPEST_PROOF = 2 * AST_MAX_DEPTH, SMALL_BINDINGS = 8 };
enum { VERDICT_FAILS = 1, VERDICT_HOLDS };

// The types that an impl's parameters stand for, by position.
typedef struct {
    TypeId *types;
    TypeId small[SMALL_BINDINGS];
} Bindings;

#define NO_SOLE_INSTANTIATION UINT32_MAX

const Member *next_member(const Program *program, Candidates *candidates) {
    const MemberId id = {candidates_next(candidates)};
    return PRESENT(id) ? program_member(program, id) : NULL;
}

const Impl *next_impl(const Program *program, Candidates *candidates) {
    const ImplId id = {candidates_next(candidates)};
    return PRESENT(id) ? program_impl(program, id) : NULL;
}

void program_add_member(Program *program, Member member) {
    target_index_add(program, &program->members_by_name, member.name.index, program_impl(program, member.impl)->target,
                     program->members.count);
    VEC_PUSH(program->arena, &program->members, arena_copy(program->arena, &member, 1, sizeof member));
}

void program_add_impl(Program *program, ImplId id) {
    const Impl *impl = program_impl(program, id);
    const InterfaceId interface = impl->implemented.interface;
    target_index_add(program, &program->impls_by_interface, interface.index, impl->target, id.index);
    VEC_PUSH(program->arena, &program->interfaces.items[interface.index]->impls, id);
}

bool head_has_impl(const Program *program, TypeId type, InterfaceId interface) {
    Candidates impls = candidates_for_head(program, &program->impls_by_interface, interface.index, type);
    return next_impl(program, &impls) != NULL;
}

typedef VEC(TypeId) Parts;

// Code may rely on the value of a field that not every user of its struct can set. Any struct of a library may have
// users in other packages, which can reach it as an associated type.
static bool is_hidden(const Program *program, const Adt *adt, const Field *field) {
    const bool is_shared =
        adt->declaration.visibility == VISIBILITY_PUBLIC || program_package(program, &adt->declaration)->is_library;
    return field->visibility == VISIBILITY_PRIVATE || (is_shared && field->visibility != VISIBILITY_PUBLIC);
}

// Adds the type's parts, which must be Plain too.
static bool is_plain_but_for_parts(Program *program, TypeId id, Arena *arena, Parts *parts) {
    const Type *type = type_get(program, id);
    if (type->kind == TYPE_GENERIC)
        return program_generic(program, type->generic)->markers & MARKER_PLAIN;
    if (type->kind == TYPE_ARRAY)
        VEC_PUSH(arena, parts, type->inner);
    if (type->kind != TYPE_ADT)
        return type->kind == TYPE_INT || type->kind == TYPE_ARRAY || type->has_error;
    const Adt *adt = program_adt(program, type->adt);
    if (adt->kind != ADT_STRUCT || adt->c.layout != STRUCT_REPR_C || !type_is_copy(program, id))
        return false;
    const TypeList types = type_fields(program, id, 0);
    for (uint32_t i = 0; i < types.count; i++) {
        if (is_hidden(program, adt, &adt->variants.items[0].fields.items[i]))
            return false;
        VEC_PUSH(arena, parts, types.items[i]);
    }
    return true;
}

static bool is_plain(Program *program, TypeId id) {
    Arena arena = {0};
    Parts parts = {0};
    Map seen = {0};
    VEC_PUSH(&arena, &parts, id);
    bool passes = true;
    while (passes && parts.count != 0) {
        const TypeId part = VEC_POP(&parts);
        passes = map_get(&seen, part.index) || is_plain_but_for_parts(program, part, &arena, &parts);
        map_put(&arena, &seen, part.index, true);
    }
    arena_free(&arena);
    return passes;
}

bool type_has_marker(Program *program, TypeId id, Marker marker) {
    const Type *type = type_get(program, id);
    if (type->has_error)
        return true;
    if (type->kind == TYPE_GENERIC && marker != MARKER_INERT)
        return (program_generic(program, type->generic)->markers & marker) != 0;
    switch (marker) {
    case MARKER_INERT:
        return !type_needs_drop(program, id) && !type_is_scoped(program, id);
    case MARKER_PLAIN:
        return is_plain(program, id);
    case MARKER_COPY:
        return type_is_copy(program, id);
    case MARKER_SEND:
        return type_is_send(program, id);
    case MARKER_SHARE:
        return type_is_share(program, id);
    case MARKER_INTEGER:
        return type->kind == TYPE_INT;
    case MARKER_SIGNED:
        return type_is_signed(program, id);
    case MARKER_UNSIGNED:
        return type_is_unsigned(program, id);
    case MARKER_FIXED_WIDTH:
        return type->kind == TYPE_INT && !SAME(id, TY(USIZE)) && !SAME(id, TY(ISIZE)) && !SAME(id, TY(C_LONG)) &&
               !SAME(id, TY(C_ULONG)) && !SAME(id, TY(C_LONG_LONG)) && !SAME(id, TY(C_ULONG_LONG));
    }
    UNREACHABLE();
}

TypeListId arguments_with_self(Program *program, TypeId subject, Bound bound) {
    const TypeList arguments = type_list(program, bound.arguments);
    TypeId *types = ARENA_ARRAY(program->arena, TypeId, arguments.count + 1);
    types[0] = subject;
    for (uint32_t i = 0; i < arguments.count; i++)
        types[i + 1] = arguments.items[i];
    return type_list_intern(program, types, arguments.count + 1);
}

bool bounds_contain(const Bounds *bounds, Bound bound) {
    FOR_EACH (const Bound, each, *bounds)
        if (SAME(each->interface, bound.interface) && SAME(each->arguments, bound.arguments))
            return true;
    return false;
}

static bool match_target(Program *program, const Impl *impl, TypeId type, Bindings *bindings) {
    const uint32_t count = impl->generics.count;
    memset(bindings->small, 0, sizeof bindings->small);
    bindings->types = count <= SMALL_BINDINGS ? bindings->small : ARENA_ARRAY(program->arena, TypeId, count);
    return type_match(program, impl->target, type, bindings->types);
}

static bool has_markers(Program *program, const Impl *impl, const Bindings *bindings) {
    for (uint32_t i = 0; i < impl->generics.count; i++) {
        const unsigned markers = program_generic(program, impl->generics.items[i])->markers;
        for (unsigned marker = 1; marker <= markers && PRESENT(bindings->types[i]); marker <<= 1)
            if ((markers & marker) && !type_has_marker(program, bindings->types[i], (Marker)marker))
                return false;
    }
    return true;
}

bool impl_covers(Program *program, const Impl *impl, TypeId type) {
    Bindings bindings;
    return match_target(program, impl, type, &bindings) && has_markers(program, impl, &bindings);
}

// Whether every parameter of the impl is bound, to a type that meets its bounds.
static bool is_applicable(Program *program, const Impl *impl, const Bindings *bindings, TypeListId *arguments) {
    for (uint32_t i = 0; i < impl->generics.count; i++)
        if (!PRESENT(bindings->types[i]))
            return false;
    if (!has_markers(program, impl, bindings))
        return false;
    *arguments = type_list_intern(program, bindings->types, impl->generics.count);
    for (uint32_t i = 0; i < impl->generics.count; i++)
        FOR_EACH (const Bound, bound, program_generic(program, impl->generics.items[i])->bounds)
            if (!type_implements(
                    program, bindings->types[i],
                    (Bound){bound->interface, type_list_substitute(program, bound->arguments, *arguments)}))
                return false;
    return true;
}

const Impl *program_select_impl(Program *program, TypeId type, Bound bound, TypeListId *arguments) {
    const TypeList wanted = type_list(program, bound.arguments);
    Candidates impls = candidates_for_type(program, &program->impls_by_interface, bound.interface.index, type);
    for (const Impl *impl; (impl = next_impl(program, &impls));) {
        const TypeList offered = type_list(program, impl->implemented.arguments);
        Bindings bindings;
        bool matches = match_target(program, impl, type, &bindings);
        for (uint32_t i = 0; matches && i < wanted.count; i++)
            matches = type_match(program, offered.items[i], wanted.items[i], bindings.types);
        if (matches && is_applicable(program, impl, &bindings, arguments))
            return impl;
    }
    return NULL;
}

// Whether the type is a closure that runs once, and the interface is the one through which the library runs it.
static bool runs_once(Program *program, TypeId type, InterfaceId interface, TypeListId *arguments) {
    if (!type_is_owning_closure(program, type) || !type_adt_of(program, type)->captured_by.runs_once)
        return false;
    const Bound bound = owning_closure_bound(program, type);
    if (SAME(interface, bound.interface))
        *arguments = bound.arguments;
    return SAME(interface, bound.interface);
}

static bool declares(const Program *program, InterfaceId interface, FunctionId method) {
    return PRESENT(method) && SAME(program_function(program, method)->interface, interface);
}

bool is_derived_equal(const Program *program, InterfaceId interface) {
    return declares(program, interface, program->lang.derivedEqual);
}

bool type_has_derived_equal(const Program *program, TypeId type) {
    const Function *method = program_function(program, program->lang.derivedEqual);
    return method && head_has_impl(program, type, method->interface);
}

bool type_has_equality(Program *program, TypeId type) {
    return type_implements(program, type,
                           (Bound){.interface = program_function(program, program->lang.isEqualTo)->interface});
}

static bool has_equality_without_impl(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_GENERIC || type_is_fieldless_enum(program, type) ||
           type_has_derived_equal(program, type);
}

bool type_implements(Program *program, TypeId id, Bound bound) {
    const Type *type = type_get(program, id);
    if (type->has_error || !program->is_complete)
        return true;
    const Bounds given = type_bounds(program, id);
    TypeListId of_closure = {0};
    if (bounds_contain(&given, bound))
        return true;
    if (declares(program, bound.interface, program->lang.isEqualTo) && has_equality_without_impl(program, id))
        return true;
    if (runs_once(program, id, bound.interface, &of_closure))
        return SAME(of_closure, bound.arguments);
    TypeTable *table = program->type_table;
    const uint64_t key = map_pair(
        number_key(program->arena, &table->bounds, map_pair(bound.interface.index, bound.arguments.index)), id.index);
    if (!map_get(&table->verdicts, key) && table->proof_depth < DEEPEST_PROOF) {
        map_put(program->arena, &table->verdicts, key, VERDICT_FAILS);
        table->proof_depth++;
        if (program_select_impl(program, id, bound, &(TypeListId){0}))
            map_put(program->arena, &table->verdicts, key, VERDICT_HOLDS);
        table->proof_depth--;
    }
    return map_get(&table->verdicts, key) == VERDICT_HOLDS;
}

// `I: Iterator<T>` gives T once I is known, if I is an iterator of just one thing.
static void bind_by_bounds_of(Program *program, const Generic *generic, TypeId *bindings) {
    FOR_EACH (const Bound, bound, generic->bounds) {
        TypeListId found = {0};
        if (!PRESENT(bound->arguments) ||
            !type_sole_instantiation(program, bindings[generic->position], bound->interface, &found))
            continue;
        for (uint32_t i = 0; i < type_list(program, found).count; i++)
            type_match(program, type_list(program, bound->arguments).items[i], type_list(program, found).items[i],
                       bindings);
    }
}

static uint32_t count_unbound(GenericList generics, const TypeId *bindings) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < generics.count; i++)
        count += !PRESENT(bindings[i]);
    return count;
}

void bind_by_bounds(Program *program, GenericList generics, TypeId *bindings) {
    for (uint32_t before = UINT32_MAX, now = count_unbound(generics, bindings); now != 0 && now != before;
         before = now, now = count_unbound(generics, bindings))
        for (uint32_t i = 0; i < generics.count; i++)
            if (PRESENT(bindings[i]))
                bind_by_bounds_of(program, program_generic(program, generics.items[i]), bindings);
}

static uint32_t count_instantiations(Program *program, TypeId type, InterfaceId interface, TypeListId *arguments) {
    uint32_t count = 0;
    Candidates impls = candidates_for_type(program, &program->impls_by_interface, interface.index, type);
    for (const Impl *impl; (impl = next_impl(program, &impls));) {
        Bindings bindings;
        TypeListId of_impl;
        if (!match_target(program, impl, type, &bindings))
            continue;
        bind_by_bounds(program, impl->generics, bindings.types);
        if (is_applicable(program, impl, &bindings, &of_impl) && count++ == 0)
            *arguments = type_list_substitute(program, impl->implemented.arguments, of_impl);
    }
    return count;
}

// An impl's parameters may ask the same of the type's parts, so the answers are kept: `Zip<I, I>` asks twice of `I`.
static bool has_sole_impl(Program *program, TypeId type, InterfaceId interface, TypeListId *arguments) {
    TypeTable *table = program->type_table;
    const uint64_t key = map_pair(interface.index, type.index);
    const uint32_t known = map_get(&table->sole_instantiations, key);
    if (known != 0) {
        *arguments = (TypeListId){known == NO_SOLE_INSTANTIATION ? 0 : known - 1};
        return known != NO_SOLE_INSTANTIATION;
    }
    if (table->proof_depth >= DEEPEST_PROOF)
        return false;
    table->proof_depth++;
    const bool is_sole = count_instantiations(program, type, interface, arguments) == 1;
    table->proof_depth--;
    if (program->is_complete)
        map_put(program->arena, &table->sole_instantiations, key,
                is_sole ? arguments->index + 1 : NO_SOLE_INSTANTIATION);
    return is_sole;
}

bool type_sole_instantiation(Program *program, TypeId type, InterfaceId interface, TypeListId *arguments) {
    uint32_t count = 0;
    if (runs_once(program, type, interface, arguments))
        return true;
    const Bounds given = type_bounds(program, type);
    FOR_EACH (const Bound, bound, given)
        if (SAME(bound->interface, interface) && count++ == 0)
            *arguments = bound->arguments;
    return count != 0 ? count == 1 : has_sole_impl(program, type, interface, arguments);
}

// The impl's arguments, and then the method's own.
static TypeListId join_arguments(Program *program, TypeListId of_impl, TypeList given, uint32_t first_own) {
    if (first_own == given.count)
        return of_impl;
    const TypeList inherited = type_list(program, of_impl);
    const uint32_t count = inherited.count + given.count - first_own;
    TypeId *types = ARENA_ARRAY(program->arena, TypeId, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = i < inherited.count ? inherited.items[i] : given.items[first_own + i - inherited.count];
    return type_list_intern(program, types, count);
}

Callee program_dispatch(Program *program, Callee callee) {
    const Function *method = program_function(program, callee.function);
    if (!PRESENT(method->interface))
        return callee;
    const TypeList given = type_list(program, callee.arguments);
    const uint32_t first_own = method->inherited_generic_count;
    if (type_is_owning_closure(program, given.items[0]))
        return owning_closure_code(program, given.items[0]);
    if (type_get(program, given.items[0])->has_generic || type_is_dyn(program, given.items[0]))
        return callee;
    if (SAME(callee.function, program->lang.isEqualTo) && type_has_derived_equal(program, given.items[0])) {
        const TypeId twice[] = {given.items[0], given.items[0]};
        return program_dispatch(program, (Callee){program->lang.derivedEqual, type_list_intern(program, twice, 2)});
    }
    const Bound bound = {method->interface, type_list_intern(program, given.items + 1, first_own - 1)};
    TypeListId of_impl;
    const Impl *impl = program_select_impl(program, given.items[0], bound, &of_impl);
    for (uint32_t i = 0; impl && i < impl->functions.count; i++)
        if (SAME(program_function(program, impl->functions.items[i])->implements, callee.function))
            return (Callee){impl->functions.items[i], join_arguments(program, of_impl, given, first_own)};
    return callee;
}
