// Finding places: each index is evaluated once, left to right, and checked where it stands (§16).
#include "nir/build/builder.h"

PlaceId referent_of(Builder *builder, PlaceId reference) {
    return nir_project(builder->nir, reference, PLACE_DEREF, 0, shape_at(builder, reference)->inner);
}

PlaceId contents_of_box(Builder *builder, PlaceId box) {
    return nir_project(builder->nir, box, PLACE_CONTENTS, 0, type_contents(builder->program, type_at(builder, box)));
}

PlaceId field_of(Builder *builder, PlaceId owner, uint32_t index) {
    const TypeId type = type_fields(builder->program, type_at(builder, owner), 0).items[index];
    return nir_project(builder->nir, owner, PLACE_FIELD, index, type);
}

PlaceId payload_of(Builder *builder, PlaceId value, uint32_t variant, uint32_t index) {
    const TypeId type = type_at(builder, value);
    const PlaceId tested = nir_project(builder->nir, value, PLACE_VARIANT, variant, type);
    return nir_project(builder->nir, tested, PLACE_FIELD, index,
                       type_fields(builder->program, type, variant).items[index]);
}

static bool is_whole_local(const Builder *builder, NirOperand operand) {
    return nir_operand_is_place(&operand) && nir_place(builder->nir, operand.place)->kind == PLACE_LOCAL;
}

// A constant that is past the end of an array is left in a local, where no C compiler warns of it.
static bool is_constant_index(const Builder *builder, PlaceId sequence, NirOperand index) {
    const Type *type = shape_at(builder, sequence);
    if (nir_place(builder->nir, sequence)->kind == PLACE_CONTENTS && type->kind != TYPE_ARRAY)
        return false; // No two elements of a collection are apart (§23.1).
    return index.kind == OPERAND_INT && index.integer < (type->kind == TYPE_ARRAY ? type->length : INT32_MAX);
}

static NirOperand as_index(Builder *builder, PlaceId sequence, NirOperand index) {
    if (is_constant_index(builder, sequence, index) || (index.kind == OPERAND_COPY && is_whole_local(builder, index)))
        return index;
    const PlaceId copy = new_temporary(builder, TY(USIZE), index.span);
    emit_use(builder, copy, index);
    return copy_of(builder, copy, index.span);
}

PlaceId element_of(Builder *builder, PlaceId sequence, NirOperand index) {
    const TypeId type = shape_at(builder, sequence)->inner;
    index = as_index(builder, sequence, index);
    if (index.kind == OPERAND_INT)
        return nir_project(builder->nir, sequence, PLACE_CONSTANT_INDEX, (uint32_t)index.integer, type);
    return nir_project(builder->nir, sequence, PLACE_INDEX, nir_place(builder->nir, index.place)->root.index, type);
}

static void check_index(Builder *builder, PlaceId sequence, NirOperand index, Span span) {
    const NirOperand length = emit_length(builder, sequence, span);
    if (index.kind != OPERAND_INT || length.kind != OPERAND_INT)
        emit(builder, (NirStatement){.kind = NIR_CHECK, .span = span, .check = CHECK_INDEX},
             (NirOperand[]){index, length}, 2);
}

bool can_be_repointed(const Builder *builder, PlaceId reference) {
    const NirPlace *place = nir_place(builder->nir, reference);
    return place->kind != PLACE_LOCAL || builder->may_change.items[place->root.index];
}

void recheck(Builder *builder, PlaceId id, Span span) {
    const NirPlace place = *nir_place(builder->nir, id);
    if (place.kind == PLACE_LOCAL)
        return;
    recheck(builder, place.base, span);
    if (!type_is_unsized(builder->program, type_at(builder, place.base)) ||
        !can_be_repointed(builder, nir_place(builder->nir, place.base)->base))
        return;
    const NirOperand index = place.kind == PLACE_INDEX
                                 ? copy_of(builder, nir_local(builder->nir, (LocalId){place.index})->place, span)
                                 : integer_operand(TY(USIZE), place.index, span);
    check_index(builder, place.base, index, span);
}

static PlaceId lower_element(Builder *builder, const HirNode *node, Holding holding) {
    const Holding across_index = held_across(builder, node->binary.right);
    const PlaceId sequence = lower_place(builder, node->binary.left, holding == HELD ? HELD : across_index);
    const NirOperand index = as_index(builder, sequence, lower_operand(builder, node->binary.right, holding));
    if (across_index == HELD)
        recheck(builder, sequence, node->span);
    check_index(builder, sequence, index, node_of(builder, node->binary.right)->span); // §16: at the index itself.
    return element_of(builder, sequence, index);
}

static PlaceId lower_referent(Builder *builder, HirId id, Holding holding) {
    const HirNode *reference = node_of(builder, id);
    if (reference->kind == HIR_LOCAL && builder->bindings[reference->local.index].is_referent)
        return builder->bindings[reference->local.index].place;
    if (hir_kind_is_place(reference->kind))
        return referent_of(builder, lower_place(builder, id, holding));
    const PlaceId temporary = new_temporary(builder, reference->type, reference->span);
    lower_into(builder, temporary, id);
    return referent_of(builder, temporary);
}

static PlaceId lower_local(Builder *builder, const HirNode *node) {
    const Binding binding = builder->bindings[node->local.index];
    if (!binding.is_referent)
        return binding.place;
    const bool is_mutable = type_get(builder->program, node->type)->is_mutable;
    return emit_borrow(builder, binding.place, is_mutable ? BORROW_MUTABLE : BORROW_SHARED, node->span);
}

static PlaceId lower_constant(Builder *builder, const HirNode *node) {
    const PlaceId address = new_temporary(builder, type_reference(builder->program, node->type, false), node->span);
    emit(builder,
         (NirStatement){
             .kind = NIR_CONSTANT_ADDRESS, .span = node->span, .destination = address, .constant = node->constant},
         NULL, 0);
    return referent_of(builder, address);
}

PlaceId lower_place(Builder *builder, HirId id, Holding holding) {
    const HirNode *node = node_of(builder, id);
    switch (node->kind) {
    case HIR_LOCAL:
        return lower_local(builder, node);
    case HIR_CONSTANT:
        return lower_constant(builder, node);
    case HIR_FIELD:
        return field_of(builder, lower_place(builder, node->field.base, holding), node->field.index);
    case HIR_DEREF:
        return lower_referent(builder, node->operand, holding);
    case HIR_CONTENTS:
        return contents_of_box(builder, lower_place(builder, node->operand, holding));
    case HIR_INDEX:
        return lower_element(builder, node, holding);
    default:
        return lower_to_temporary(builder, id);
    }
}
