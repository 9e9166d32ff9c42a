// The prover's model of places and references. A reference to a local is tracked exactly. For a reference that comes
// from elsewhere, such as a parameter, a new variable stands for its referent.
//
// In safe code, memory that is written through one name has no other live name. Kernel code makes references from raw
// pointers, though, so the prover assumes little about aliasing. A write may change every other borrowed variable whose
// type could overlap it, and a call of code that the prover cannot see may change all of them. There are two
// exceptions. Once the code uses a scalar local by name, its loans are taken to be over. And a referent that every
// caller has in a local that it never lends mutably is *frozen* (arguments.c).
#include "optimise/large_values.h"
#include "optimise/prover/prover.h"

enum { MAX_WATCHED = 48, CONTAINMENT_DEPTH = 8, CONTAINS = 1, LACKS = 2 };

static Variable *variable_at(const Prover *prover, VariableId id) {
    return state_variable(&prover->state, id);
}

void set_variable(Prover *prover, VariableId id, Symbolic *value) {
    variable_at(prover, id)->binding.value = value;
    record_setting(prover, id, value);
}

static void bind_value(Prover *prover, VariableId id, Symbolic *value) {
    const Variable *variable = variable_at(prover, id);
    if (variable->is_fleeting)
        set_variable(prover, id, value);
    else
        state_bind(&prover->state, id, (Binding){value, variable->binding.lending});
}

// Forgetting.

void forget_variable(Prover *prover, VariableId id) {
    const Variable *variable = variable_at(prover, id);
    if (variable->binding.value && (!variable->is_frozen || variable->is_exposed))
        bind_value(prover, id, any_value(prover, variable->type));
}

static bool may_contain(Prover *prover, TypeId outer, TypeId inner, uint32_t depth) {
    Optimiser *optimiser = prover->optimiser;
    const Type *type = type_get(prover->program, outer);
    if (SAME(outer, inner) || depth == CONTAINMENT_DEPTH)
        return true;
    if (type->kind != TYPE_ADT)
        return type->kind == TYPE_ARRAY && may_contain(prover, type->inner, inner, depth + 1);
    const uint64_t key = map_pair(outer.index, inner.index);
    if (map_get(&optimiser->containment, key))
        return map_get(&optimiser->containment, key) == CONTAINS;
    const Adt *adt = program_adt(prover->program, type->adt);
    bool contains = adt->kind == ADT_IMPORTED;
    for (uint32_t variant = 0; variant < adt->variants.count && !contains; variant++) {
        const TypeList fields = type_fields(prover->program, outer, variant);
        for (uint32_t i = 0; i < fields.count && !contains; i++)
            contains = may_contain(prover, fields.items[i], inner, depth + 1);
    }
    map_put(optimiser->arena, &optimiser->containment, key, contains ? CONTAINS : LACKS);
    return contains;
}

static bool is_known_and_lent(const Variable *variable) {
    return variable->binding.value && variable->binding.lending != LENT_NOT;
}

void forget_memory(Prover *prover) {
    FOR_EACH (const VariableId, id, prover->watched)
        if (is_known_and_lent(variable_at(prover, *id)))
            forget_variable(prover, *id);
}

void forget_elements(Prover *prover, TypeId element) {
    FOR_EACH (const VariableId, id, prover->watched) {
        const Variable *other = variable_at(prover, *id);
        if (is_known_and_lent(other) &&
            (other->is_exposed || (!other->is_local && may_contain(prover, element, other->type, 0))))
            forget_variable(prover, *id);
    }
}

static void forget_what_overlaps(Prover *prover, VariableId written) {
    const Variable *variable = variable_at(prover, written);
    FOR_EACH (const VariableId, id, prover->watched) {
        const Variable *other = variable_at(prover, *id);
        if (SAME(*id, written) || !is_known_and_lent(other) || (other->is_local && variable->is_local))
            continue;
        if (other->is_exposed || variable->is_exposed || may_contain(prover, other->type, variable->type, 0) ||
            may_contain(prover, variable->type, other->type, 0))
            forget_variable(prover, *id);
    }
}

// Watching.

static void watch(Prover *prover, VariableId id) {
    Variable *variable = variable_at(prover, id);
    if (variable->is_watched || variable->is_untracked)
        return;
    if (prover->watched.count == MAX_WATCHED) {
        forget_variable(prover, id);
        variable->is_untracked = true;
        return;
    }
    variable->is_watched = true;
    VEC_PUSH(prover->arena, &prover->watched, id);
}

void stop_watching(Prover *prover, VariableId first) {
    uint32_t kept = 0;
    FOR_EACH (const VariableId, id, prover->watched) {
        Variable *variable = variable_at(prover, *id);
        variable->is_watched = id->index < first.index && !variable->is_over;
        if (variable->is_watched)
            prover->watched.items[kept++] = *id;
    }
    prover->watched.count = kept;
}

void lend_variable(Prover *prover, VariableId id, Lending lending) {
    watch(prover, id);
    const Binding old = variable_at(prover, id)->binding;
    state_bind(&prover->state, id, (Binding){old.value, lending > old.lending ? lending : old.lending});
}

// Finding places.

Lvalue target_of_reference(Prover *prover, Symbolic *reference, TypeId type) {
    if (reference->kind != SYMBOLIC_REFERENCE)
        reference = new_symbolic(prover, SYMBOLIC_REFERENCE, reference->type);
    if (!PRESENT(reference->target.variable))
        reference->target.variable = state_add_variable(&prover->state, type, false);
    if (!variable_at(prover, reference->target.variable)->is_local)
        watch(prover, reference->target.variable);
    return reference->target;
}

static Lvalue step_into(Lvalue target, uint32_t part) {
    if (target.kind == TARGET_EXACT && target.depth < PATH_MAX_DEPTH && part <= UINT8_MAX)
        target.path[target.depth++] = (uint8_t)part;
    else if (target.kind == TARGET_EXACT)
        target.kind = TARGET_INSIDE;
    return target;
}

// Where locals share storage (moves.c), a payload may be in use whatever the tag is, and a write to it changes the
// other payloads. Only the fact oracle sees such a body.
static Lvalue step_into_variant(const Prover *prover, Lvalue target, const NirPlace *variant) {
    if (target.kind == TARGET_EXACT &&
        instances_get(prover->optimiser->instances, prover->activation->instance)->shares_storage &&
        type_is_bulky(prover->program, variant->type))
        target.kind = TARGET_INSIDE;
    return step_into(target, variant->index + 1);
}

Lvalue locate_place(Prover *prover, PlaceId id) {
    const NirPlace *place = nir_place(prover->activation->body, id);
    switch (place->kind) {
    case PLACE_LOCAL:
        return (Lvalue){.variable = variable_of(prover->activation, place->root)};
    case PLACE_FIELD:
        return step_into(locate_place(prover, place->base), place->index);
    case PLACE_VARIANT:
        return step_into_variant(prover, locate_place(prover, place->base), place);
    case PLACE_DEREF:
        return target_of_reference(prover, read_place(prover, place->base), place->type);
    case PLACE_INDEX:
    case PLACE_CONSTANT_INDEX:
        return (Lvalue){.kind = TARGET_ELEMENT, .element = place->type};
    case PLACE_CONTENTS:
        break;
    }
    UNREACHABLE();
}

Symbolic *peek_at_target(Prover *prover, const Lvalue *target) {
    const Variable *variable = variable_at(prover, target->variable);
    Symbolic *value = variable->is_untracked ? NULL : variable->binding.value;
    for (uint32_t i = 0; i < target->depth && value; i++)
        value = part_of(prover, value, target->path[i]);
    return value;
}

bool peek_at_field(Prover *prover, PlaceId id, Lvalue *target) {
    const NirPlace *place = nir_place(prover->activation->body, id);
    if (place->kind == PLACE_LOCAL) {
        *target = (Lvalue){.variable = variable_of(prover->activation, place->root)};
        return !variable_at(prover, target->variable)->is_fleeting;
    }
    if ((place->kind != PLACE_FIELD && place->kind != PLACE_DEREF) || !peek_at_field(prover, place->base, target))
        return false;
    if (place->kind == PLACE_FIELD) {
        *target = step_into(*target, place->index);
        return target->kind == TARGET_EXACT;
    }
    const Symbolic *reference = peek_at_target(prover, target);
    if (!reference || reference->kind != SYMBOLIC_REFERENCE || !PRESENT(reference->target.variable))
        return false;
    *target = reference->target;
    return true;
}

// Reading and writing.

static Symbolic *discover_value(Prover *prover, VariableId id) {
    const Variable *variable = variable_at(prover, id);
    Symbolic *value = any_value(prover, variable->type);
    prover->unnamed_since = ++prover->state.time;
    if (!variable->is_untracked)
        bind_value(prover, id, value);
    return value;
}

static inline Symbolic *value_of_variable(Prover *prover, VariableId id) {
    const Variable *variable = variable_at(prover, id);
    return variable->binding.value && !variable->is_untracked ? variable->binding.value : discover_value(prover, id);
}

Symbolic *read_target(Prover *prover, const Lvalue *target, TypeId type) {
    Symbolic *value = target->kind == TARGET_EXACT ? value_of_variable(prover, target->variable) : NULL;
    for (uint32_t i = 0; i < target->depth && value; i++)
        value = part_of(prover, value, target->path[i]);
    return value ? value : any_value(prover, type);
}

// The variable of a local that the code uses whole, and by name.
static inline VariableId name_local(Prover *prover, LocalId local) {
    const VariableId variable = variable_of(prover->activation, local);
    const Binding *binding = &variable_at(prover, variable)->binding;
    if (binding->lending == LENT_UNTIL_USED)
        state_bind(&prover->state, variable, (Binding){binding->value, LENT_NOT});
    return variable;
}

// Of an element, only one of a constant table has a known range.
static Symbolic *read_element(Prover *prover, const NirPlace *element) {
    const NirPlace *array = nir_place(prover->activation->body, element->base);
    const bool may_be_table = array->kind == PLACE_DEREF && type_kind(prover->program, array->type) == TYPE_ARRAY;
    const Symbolic *reference = may_be_table ? read_place(prover, array->base) : NULL;
    if (!reference || reference->kind != SYMBOLIC_TABLE)
        return any_value(prover, element->type);
    const Linear value = new_unknown(prover, reference->element_range);
    return integer_value(prover, element->type, &value);
}

static Symbolic *read_projection(Prover *prover, PlaceId id) {
    const NirPlace *place = nir_place(prover->activation->body, id);
    if (nir_place_is_element(place))
        return read_element(prover, place);
    const Lvalue target = locate_place(prover, id);
    return read_target(prover, &target, place->type);
}

Symbolic *read_place(Prover *prover, PlaceId id) {
    const NirPlace *place = nir_place(prover->activation->body, id);
    Symbolic *value = place->kind == PLACE_LOCAL ? value_of_variable(prover, name_local(prover, place->root))
                                                 : read_projection(prover, id);
    record_reading(prover, id, value);
    return value;
}

static Symbolic *read_literal(Prover *prover, const NirOperand *operand) {
    const Type *type = type_get(prover->program, operand->type);
    if (type->kind == TYPE_INT || type->kind == TYPE_BOOL)
        return constant_value(prover, operand->type,
                              type->is_signed ? (Wide)(int64_t)operand->integer : (Wide)operand->integer);
    if (operand->kind != OPERAND_TEXT)
        return any_value(prover, operand->type);
    const Linear length = linear_constant(symbol_length(prover->program->interner, operand->text));
    return view_value(prover, operand->type, &length);
}

Symbolic *read_operand(Prover *prover, uint32_t position) {
    const NirOperand *operand = nir_operand(prover->activation->body, running_statement(prover), position);
    return nir_operand_is_place(operand) ? read_place(prover, operand->place) : read_literal(prover, operand);
}

const Linear *read_integer(Prover *prover, uint32_t position) {
    return form_of(prover, read_operand(prover, position));
}

static Symbolic *replace_at(Prover *prover, Symbolic *whole, const Lvalue *target, uint32_t depth, Symbolic *value) {
    if (depth == target->depth)
        return value && target->kind == TARGET_EXACT ? value : any_value_like(prover, whole);
    Symbolic *part = part_of(prover, whole, target->path[depth]);
    return part ? with_part(prover, whole, target->path[depth], replace_at(prover, part, target, depth + 1, value))
                : whole;
}

Symbolic *without_part(Prover *prover, Symbolic *whole, const Lvalue *target) {
    return replace_at(prover, whole, target, 0, NULL);
}

static void write_target(Prover *prover, const Lvalue *target, Symbolic *value) {
    if (target->kind == TARGET_ELEMENT) {
        forget_elements(prover, target->element);
        return;
    }
    const VariableId id = target->variable;
    if (variable_at(prover, id)->binding.lending != LENT_NOT)
        forget_what_overlaps(prover, id);
    if (target->depth == 0 && target->kind == TARGET_EXACT)
        bind_value(prover, id, value ? value : any_value(prover, variable_at(prover, id)->type));
    else
        bind_value(prover, id, replace_at(prover, value_of_variable(prover, id), target, 0, value));
}

void write_result(Prover *prover, Symbolic *value) {
    const PlaceId destination = running_statement(prover)->destination;
    if (!PRESENT(destination))
        return;
    const NirPlace *place = nir_place(prover->activation->body, destination);
    const VariableId root = variable_of(prover->activation, place->root);
    if (value && place->kind == PLACE_LOCAL && variable_at(prover, root)->binding.lending == LENT_NOT) {
        bind_value(prover, root, value);
        return;
    }
    const Lvalue target = place->kind == PLACE_LOCAL ? (Lvalue){.variable = name_local(prover, place->root)}
                                                     : locate_place(prover, destination);
    write_target(prover, &target, value);
}

// References.

Symbolic *lend_place(Prover *prover, PlaceId place, TypeId type) {
    const Program *program = prover->program;
    const Lvalue target = locate_place(prover, place);
    Symbolic *reference = new_symbolic(prover, SYMBOLIC_REFERENCE, type);
    if (target.kind == TARGET_EXACT)
        reference->target = target;
    if (target.kind == TARGET_ELEMENT)
        return reference;
    Variable *owner = variable_at(prover, target.variable);
    const TypeKind kind = type_kind(program, owner->type);
    const bool takes_addresses = prover->activation->summary->takes_addresses;
    if (kind != TYPE_ARRAY && (kind == TYPE_ADT || takes_addresses))
        lend_variable(prover, target.variable, LENT_FOR_GOOD);
    else if (kind != TYPE_ARRAY && type_get(program, type)->is_mutable)
        lend_variable(prover, target.variable, LENT_UNTIL_USED);
    return reference;
}

// What a raw pointer reaches may be written as any type, and from any part of it to any other.
void expose(Prover *prover, Symbolic *reference) {
    const Lvalue target = target_of_reference(prover, reference, type_get(prover->program, reference->type)->inner);
    if (type_kind(prover->program, variable_at(prover, target.variable)->type) == TYPE_ARRAY)
        return;
    lend_variable(prover, target.variable, LENT_FOR_GOOD);
    variable_at(prover, target.variable)->is_exposed = true;
    write_target(prover, &(Lvalue){.variable = target.variable}, NULL);
}

static bool leads_elsewhere(Program *program, TypeId type) {
    return type_may_hold_loans(program, type) || type_needs_drop(program, type) ||
           type_kind(program, type) == TYPE_FUNCTION;
}

void forget_through(Prover *prover, Symbolic *argument) {
    Program *program = prover->program;
    const Type *type = type_get(program, argument->type);
    const bool is_view = type_is_view(program, argument->type);
    const TypeId held = is_view                        ? type_get(program, type->inner)->inner
                        : type->kind == TYPE_REFERENCE ? type->inner
                                                       : argument->type;
    if (!PRESENT(held) || leads_elsewhere(program, held)) {
        forget_memory(prover);
    } else if (is_view && type->is_mutable) {
        forget_elements(prover, held);
    } else if (type->kind == TYPE_REFERENCE && type->is_mutable) {
        const Lvalue target = target_of_reference(prover, argument, held);
        write_target(prover, &target, NULL);
    }
}
