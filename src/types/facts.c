// The shapes and properties of types (§14.1, §20.4, §25.3).
//
// Each ADT has a summary: what its fields contribute whatever the arguments, and how often it holds each parameter. A
// type's properties then follow in one step from those of the types it names, so they are worked out as it is made and
// no instance's fields are ever visited. Until the program is complete they are provisional, and worked out afresh.
#include "types/associated.h"
#include "types/dyn.h"
#include "types/table.h"

enum {
    OWNERSHIP = PROPERTY_MOVES | PROPERTY_NEEDS_DROP,
    LOANS = PROPERTY_SCOPED | PROPERTY_MAY_HOLD_LOANS,
};

bool type_is_signed(const Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    return type->is_signed || type_is_marked(program, type, MARKER_SIGNED);
}

bool type_is_unsigned(const Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    return (type->kind == TYPE_INT && !type->is_signed) || type_is_marked(program, type, MARKER_UNSIGNED);
}

bool type_is_open_array(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_ARRAY && PRESENT(type_get(program, type)->arguments);
}

bool type_is_c_function(const Program *program, TypeId type) {
    return type_get(program, type)->form == FORM_C;
}

const Type *type_signature(const Program *program, TypeId id) {
    const Type *type = type_get(program, type_is_closure(program, id) ? type_get(program, id)->inner : id);
    return type->kind == TYPE_FUNCTION ? type : NULL;
}

bool type_is_struct(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_ADT && type_adt_of(program, type)->kind != ADT_ENUM;
}

bool type_is_enum(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_ADT && type_adt_of(program, type)->kind == ADT_ENUM;
}

bool type_is_fieldless_enum(const Program *program, TypeId type) {
    return type_is_enum(program, type) && !type_adt_of(program, type)->has_payloads;
}

bool type_is_result(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_ADT && SAME(type_get(program, type)->adt, program->lang.result);
}

TypeId type_argument(const Program *program, TypeId adt_type, uint32_t position) {
    const TypeList arguments = type_list(program, type_get(program, adt_type)->arguments);
    INVARIANT(position < arguments.count);
    return arguments.items[position];
}

VariantFacts *type_variant_facts(Program *program, TypeId adt_type, uint32_t variant) {
    TypeFacts *facts = type_get(program, adt_type)->facts;
    if (!facts->variants)
        facts->variants = ARENA_ARRAY(program->arena, VariantFacts, type_adt_of(program, adt_type)->variants.count);
    return &facts->variants[variant];
}

TypeList type_fields(Program *program, TypeId adt_type, uint32_t variant) {
    INVARIANT(type_kind(program, adt_type) == TYPE_ADT && variant < type_adt_of(program, adt_type)->variants.count);
    VariantFacts *facts = type_variant_facts(program, adt_type, variant);
    if (facts->fields.items)
        return facts->fields;
    const Variant *declared = &type_adt_of(program, adt_type)->variants.items[variant];
    TypeId *types = ARENA_ARRAY(program->arena, TypeId, declared->fields.count);
    for (uint32_t i = 0; i < declared->fields.count; i++)
        types[i] = type_substitute(program, declared->fields.items[i].type, type_get(program, adt_type)->arguments);
    const TypeList fields = {types, declared->fields.count};
    if (program->is_complete)
        facts->fields = fields;
    return fields;
}

// `total + times * amount`, saturating.
static uint32_t add_times(uint32_t total, uint32_t times, uint32_t amount) {
    const uint64_t sum = total + (uint64_t)times * amount;
    return sum > UINT32_MAX ? UINT32_MAX : (uint32_t)sum;
}

static uint32_t uses_of(const Program *program, const Adt *adt, uint32_t position) {
    return program_generic(program, adt->generics.items[position])->uses;
}

static unsigned own_properties(const Adt *adt) {
    return (adt->holds.drop || PRESENT(adt->methods.drop) ? OWNERSHIP : 0U) |
           (adt->holds.move || adt->marks.is_noncopy ? PROPERTY_MOVES : 0U) | (adt->region_count != 0 ? LOANS : 0U);
}

// An impl's type is left for type_settle_facts too, since it may hold ADTs that have no summary yet.
static void hold_projection(Program *program, Adt *adt, TypeId id) {
    FOR_EACH (const TypeId, held, adt->holds.projections)
        if (SAME(*held, id))
            return;
    VEC_PUSH(program->arena, &adt->holds.projections, id);
}

static void absorb(Program *program, Adt *adt, TypeId id, uint32_t times) {
    const Type *type = type_get(program, id);
    if (type_is_projection(program, id)) {
        hold_projection(program, adt, id);
        return;
    }
    if (type->kind == TYPE_GENERIC) {
        Generic *parameter = program->generics.items[type->generic.index];
        parameter->uses = add_times(parameter->uses, times, 1);
        return;
    }
    adt->holds.weight = add_times(adt->holds.weight, times, 1);
    adt->holds.move |= type->kind == TYPE_REFERENCE && type->is_mutable;
    if (type->kind == TYPE_ARRAY)
        absorb(program, adt, type->inner, times);
    if (type->kind != TYPE_ADT)
        return;
    const Adt *held = program_adt(program, type->adt);
    adt->holds.move |= (own_properties(held) & PROPERTY_MOVES) != 0;
    adt->holds.drop |= (own_properties(held) & PROPERTY_NEEDS_DROP) != 0;
    adt->holds.c_state |= held->holds.c_state;
    adt->holds.weight = add_times(adt->holds.weight, times, held->holds.weight);
    FOR_EACH (const TypeId, projection, held->holds.projections)
        hold_projection(program, adt, type_substitute(program, *projection, type->arguments));
    for (uint32_t i = 0; i < held->generics.count; i++)
        if (uses_of(program, held, i) != 0)
            absorb(program, adt, type_argument(program, id, i), add_times(0, times, uses_of(program, held, i)));
}

void adt_absorb_field(Program *program, AdtId adt, TypeId field) {
    absorb(program, program->adts.items[adt.index], field, 1);
}

unsigned type_derive_properties(Program *program, const Type *type) {
    switch (type->kind) {
    case TYPE_ERROR:
    case TYPE_NEVER:
    case TYPE_VOID:
    case TYPE_BOOL:
    case TYPE_INT:
    case TYPE_C_CHAR:
    case TYPE_FLOAT:
    case TYPE_STR:
    case TYPE_VALUE:
    case TYPE_POINTER:
        return 0;
    case TYPE_ARRAY:
    case TYPE_SLICE:
        return type_properties(program, type->inner);
    case TYPE_REFERENCE:
        return LOANS | (type->is_mutable ? PROPERTY_MOVES : 0U);
    case TYPE_FUNCTION:
        return type->form == FORM_CLOSURE ? LOANS : 0U;
    case TYPE_DYN: // A `dyn fn` is always in a box.
        return OWNERSHIP | (PRESENT(type->inner) || (type->markers & MARKER_SEND) ? 0U : PROPERTY_MAY_HOLD_LOANS);
    case TYPE_GENERIC:
        return (type_is_marked(program, type, MARKER_COPY) ? 0U : OWNERSHIP) |
               (type_is_marked(program, type, MARKER_SEND) ? 0U : PROPERTY_MAY_HOLD_LOANS);
    case TYPE_ADT:
        break;
    }
    const Adt *adt = program_adt(program, type->adt);
    const TypeList arguments = type_list(program, type->arguments);
    if (SAME(type->adt, program->lang.handle)) // It only names a value (§25.3).
        return 0;
    unsigned properties = own_properties(adt);
    // It was a box of a known type, whose contents hold no loan. Its allocator may be a pool's.
    if (SAME(type->adt, program->lang.box) && type_is_dyn(program, arguments.items[0]))
        return properties | (type_properties(program, arguments.items[1]) & LOANS);
    for (uint32_t i = 0; i < arguments.count; i++)
        properties |=
            type_properties(program, arguments.items[i]) & (uses_of(program, adt, i) ? OWNERSHIP | LOANS : LOANS);
    return properties;
}

static uint32_t weight_of_signature(const Program *program, const Type *type) {
    uint32_t weight = add_times(1, 1, type_get(program, type->inner)->weight);
    const TypeList parameters = type_list(program, type->arguments);
    FOR_EACH (const TypeId, parameter, parameters)
        weight = add_times(weight, 1, type_get(program, *parameter)->weight);
    return weight;
}

static unsigned derive_c_state(const Program *program, const Type *type) {
    enum { BOTH = PROPERTY_HOLDS_C_STATE | PROPERTY_NAMES_C_STATE };
    const Adt *adt = type->kind == TYPE_ADT ? program_adt(program, type->adt) : NULL;
    unsigned found = adt && adt->holds.c_state ? BOTH : 0U;
    if (PRESENT(type->inner))
        found |=
            type_get(program, type->inner)->properties & (type->kind == TYPE_ARRAY ? BOTH : PROPERTY_NAMES_C_STATE);
    const TypeList arguments = type_list(program, type->arguments);
    for (uint32_t i = 0; i < arguments.count; i++)
        found |= type_get(program, arguments.items[i])->properties &
                 (adt && uses_of(program, adt, i) ? BOTH : PROPERTY_NAMES_C_STATE);
    return found;
}

static bool misplaces_dyn(const Program *program, const Type *type) {
    const Adt *adt = type->kind == TYPE_ADT ? program_adt(program, type->adt) : NULL;
    if (type_misplaces_dyn(program, type->inner) &&
        !(type->kind == TYPE_REFERENCE && type_is_dyn(program, type->inner)))
        return true;
    const TypeList arguments = type_list(program, type->arguments);
    for (uint32_t i = 0; i < arguments.count; i++) {
        const bool is_held = !adt || uses_of(program, adt, i) != 0;
        if (type_misplaces_dyn(program, arguments.items[i]) &&
            (is_held || !(type_is_dyn(program, arguments.items[i]) || PRESENT(adt->captured_by.function))))
            return true;
    }
    return false;
}

static uint32_t derive_weight(const Program *program, const Type *type) {
    if (type->kind == TYPE_FUNCTION || type->kind == TYPE_DYN)
        return weight_of_signature(program, type);
    if (type->kind != TYPE_ADT)
        return PRESENT(type->inner) ? add_times(1, 1, type_get(program, type->inner)->weight) : 1;
    const Adt *adt = program_adt(program, type->adt);
    const TypeList arguments = type_list(program, type->arguments);
    uint32_t weight = add_times(1, 1, adt->holds.weight);
    for (uint32_t i = 0; i < arguments.count; i++) {
        const uint32_t uses = uses_of(program, adt, i);
        weight = add_times(weight, uses ? uses : 1, type_get(program, arguments.items[i])->weight);
    }
    return weight;
}

void type_derive_facts(Program *program, Type *type) {
    type->weight = derive_weight(program, type);
    if (program->is_complete)
        type->properties = type_derive_properties(program, type) | derive_c_state(program, type) |
                           (misplaces_dyn(program, type) ? PROPERTY_MISPLACES_DYN : 0U);
}

// An instance may hold itself, or ever larger instances, by way of an associated type. It then gets a weight that no
// valid type has.
enum { DEEPEST_HOLDING = 64 };

static bool holds_unsettled(const Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    if (type->facts->state == FACTS_SETTLING || type->kind != TYPE_ADT)
        return type->facts->state == FACTS_SETTLING ||
               (type->kind == TYPE_ARRAY && holds_unsettled(program, type->inner));
    const Adt *adt = program_adt(program, type->adt);
    for (uint32_t i = 0; i < adt->generics.count && type->weight <= TYPE_MAX_WEIGHT; i++)
        if (uses_of(program, adt, i) != 0 && holds_unsettled(program, type_argument(program, id, i)))
            return true;
    return false;
}

static void add_held_projections(Program *program, Type *type, const Adt *adt) {
    enum { INHERITED = OWNERSHIP | PROPERTY_HOLDS_C_STATE | PROPERTY_NAMES_C_STATE };
    TypeTable *table = program->type_table;
    table->is_endless |= ++table->holding_depth > DEEPEST_HOLDING;
    for (uint32_t i = 0; i < adt->holds.projections.count && !table->is_endless; i++) {
        const TypeId id = type_substitute(program, adt->holds.projections.items[i], type->arguments);
        type_settle_facts(program, id);
        table->is_endless |= holds_unsettled(program, id);
        type->properties |= (type_get(program, id)->properties & INHERITED) |
                            (type_misplaces_dyn(program, id) ? PROPERTY_MISPLACES_DYN : 0U);
        type->weight = add_times(type->weight, 1, type_get(program, id)->weight);
    }
    if (table->is_endless)
        type->weight = UINT32_MAX;
    table->is_endless &= --table->holding_depth != 0;
}

void type_settle_facts(Program *program, TypeId id) {
    Type *type = program->type_table->records.items[id.index];
    if (!program->is_complete || type->facts->state != FACTS_UNSETTLED)
        return;
    if (PRESENT(type->inner))
        type_settle_facts(program, type->inner);
    const TypeList arguments = type_list(program, type->arguments);
    FOR_EACH (const TypeId, argument, arguments)
        type_settle_facts(program, *argument);
    if (type->facts->state != FACTS_UNSETTLED) // One of its parts holds it.
        return;
    type->facts->state = FACTS_SETTLING;
    type_derive_facts(program, type);
    if (type->kind == TYPE_ADT && program_adt(program, type->adt)->holds.projections.count != 0)
        add_held_projections(program, type, program_adt(program, type->adt));
    type->facts->state = FACTS_SETTLED;
}

bool type_is_too_heavy(const Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    return type->weight > TYPE_MAX_WEIGHT &&
           (PRESENT(type->arguments) ||
            (type->kind == TYPE_ADT && type_adt_of(program, id)->holds.projections.count != 0));
}

bool type_names_c_state(Program *program, TypeId type) {
    return (type_get(program, type)->properties & PROPERTY_NAMES_C_STATE) != 0;
}
