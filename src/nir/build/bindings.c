// Giving a pattern's names their values, once it has matched (§15.2).
#include "nir/build/builder.h"

// The local that the pattern itself binds, apart from those of its parts.
static HirLocalId bound_by(const HirPattern *pattern) {
    if (pattern->kind == HIR_PATTERN_BINDING)
        return pattern->binding.local;
    return pattern->kind == HIR_PATTERN_SLICE ? pattern->slice.rest : (HirLocalId){0};
}

static void find_names(Builder *builder, HirPatternId id, HirLocalId *first, HirLocalId *last) {
    const HirLocalId local = bound_by(hir_pattern(builder->hir, id));
    if (PRESENT(local)) {
        first->index = PRESENT(*first) && first->index < local.index ? first->index : local.index;
        last->index = last->index > local.index ? last->index : local.index;
    }
    const HirPatternList parts = hir_pattern_parts(builder->hir, id);
    FOR_EACH (const HirPatternId, part, parts)
        find_names(builder, *part, first, last);
}

// A pattern declares its names one after another, so their ids are a range, in source order.
PatternLocals declare_bindings(Builder *builder, HirPatternId pattern, Span scrutinee) {
    PatternLocals locals = {.span = scrutinee};
    HirLocalId last = {0};
    find_names(builder, pattern, &locals.first_name, &last);
    for (HirLocalId name = locals.first_name; PRESENT(name) && name.index <= last.index; name.index++) {
        const PlaceId place = new_variable(builder, name);
        VEC_PUSH(builder->arena, &locals.places, place);
    }
    return locals;
}

static bool refers(const HirPattern *binding) {
    return binding->binding.mode == BIND_BORROW || binding->binding.mode == BIND_BORROW_MUT;
}

// References do not nest: a binding that refers to one is a reborrow.
static PlaceId lent_place(Builder *builder, PlaceId place) {
    return shape_at(builder, place)->kind == TYPE_REFERENCE ? referent_of(builder, place) : place;
}

// In a guard nothing is bound yet, and each name stands for the part that it matched.
void alias_bindings(Builder *builder, HirPatternId id, PlaceId place) {
    id = chosen(builder, id);
    const HirPattern *pattern = hir_pattern(builder->hir, id);
    Binding *binding = &builder->bindings[bound_by(pattern).index];
    if (pattern->kind == HIR_PATTERN_BINDING) {
        binding->is_referent = refers(pattern);
        binding->place = refers(pattern) ? lent_place(builder, place) : place;
    } else if (PRESENT(bound_by(pattern))) {
        binding->place = pattern_rest(builder, pattern, place);
    }
    const HirPatternList parts = hir_pattern_parts(builder->hir, id);
    for (uint32_t i = 0; i < parts.count; i++)
        if (hir_pattern_binds(builder->hir, parts.items[i]))
            alias_bindings(builder, parts.items[i], matched_part(builder, id, place, i));
}

static PlaceId start_binding(Builder *builder, const PatternLocals *locals, HirLocalId name) {
    const PlaceId local = locals->places.items[name.index - locals->first_name.index];
    builder->bindings[name.index].place = local;
    builder->bindings[name.index].is_referent = false;
    start_storage(builder, local);
    return local;
}

static void bind_name(Builder *builder, const PatternLocals *locals, const HirPattern *pattern, PlaceId place) {
    const PlaceId local = start_binding(builder, locals, pattern->binding.local);
    if (refers(pattern)) {
        const NirStatement statement = {
            .kind = NIR_BORROW,
            .span = pattern->span,
            .destination = local,
            .source = lent_place(builder, place),
            .borrow = pattern->binding.mode == BIND_BORROW_MUT ? BORROW_MUTABLE : BORROW_SHARED,
        };
        emit(builder, statement, NULL, 0);
    } else if (has_value(pattern->type)) {
        emit_use(builder, local, value_of(builder, place, pattern->span));
    }
}

// Every part leaves the value, for its name or for a hidden local, and the emptied value is forgotten.
static void take_apart(Builder *builder, PatternLocals *locals, HirPatternId id, PlaceId place) {
    const HirPattern *pattern = hir_pattern(builder->hir, id);
    const HirPatternList parts = pattern->fields.patterns;
    PlaceId *holders = ARENA_ARRAY(builder->arena, PlaceId, parts.count);
    for (uint32_t i = 0; i < parts.count; i++) {
        const HirPattern *part = hir_pattern(builder->hir, chosen(builder, parts.items[i]));
        PlaceId destination;
        if (part->kind == HIR_PATTERN_BINDING && !PRESENT(part->binding.inner)) {
            destination = start_binding(builder, locals, part->binding.local);
        } else if (hir_pattern_binds(builder->hir, parts.items[i]) || type_needs_drop(builder->program, part->type)) {
            destination = holders[i] = new_temporary(builder, part->type, part->span);
            VEC_PUSH(builder->arena, &locals->places, destination);
            start_storage(builder, destination);
        } else {
            continue;
        }
        if (has_value(part->type))
            emit_use(builder, destination, copy_of(builder, matched_part(builder, id, place, i), locals->span));
    }
    emit_on_operand(builder, NIR_FORGET, move_of(builder, place, locals->span));
    for (uint32_t i = 0; i < parts.count; i++)
        if (PRESENT(holders[i]))
            bind_pattern(builder, locals, parts.items[i], holders[i], true);
}

static bool is_taken_apart(const Builder *builder, const HirPattern *pattern, bool is_consumed) {
    if (pattern->kind == HIR_PATTERN_STRUCT)
        return pattern->fields.takes_apart;
    return pattern->kind == HIR_PATTERN_VARIANT &&
           (pattern->consumes ||
            (is_consumed && pattern->fields.lists_payloads && !type_is_copy(builder->program, pattern->type)));
}

void bind_pattern(Builder *builder, PatternLocals *locals, HirPatternId id, PlaceId place, bool is_consumed) {
    id = chosen(builder, id);
    const HirPattern *pattern = hir_pattern(builder->hir, id);
    if (is_taken_apart(builder, pattern, is_consumed)) {
        take_apart(builder, locals, id, place);
        return;
    }
    const HirPatternList parts = hir_pattern_parts(builder->hir, id);
    for (uint32_t i = 0; i < parts.count; i++)
        if (hir_pattern_binds(builder->hir, parts.items[i]))
            bind_pattern(builder, locals, parts.items[i], matched_part(builder, id, place, i), false);
    if (pattern->kind == HIR_PATTERN_BINDING) {
        bind_name(builder, locals, pattern, place);
    } else if (PRESENT(bound_by(pattern))) {
        const PlaceId rest = pattern_rest(builder, pattern, place);
        emit_use(builder, start_binding(builder, locals, pattern->slice.rest), copy_of(builder, rest, pattern->span));
    }
}

// Hidden locals end before the names (§15.2).
void schedule_bindings(Builder *builder, const PatternLocals *locals, Extent extent) {
    FOR_EACH (const PlaceId, place, locals->places)
        schedule_end(builder, *place, extent);
}
