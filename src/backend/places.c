// Places as C lvalues. A folded temporary is seen through, so `*&x` is `x`.
//
// Three kinds of place have an address of the wrong C type, and get a cast: what lies within a constant, which is
// `const`; an array member of a `@repr(C)` or imported struct, which is *bare*: it has no wrapper; and what lies within
// an imported struct, whose members have the header's types and qualifiers. Their values are converted too.
#include "backend/function.h"
#include "types/c_members.h"

bool open_group(Emitter *emitter, Binding actual, Binding wanted) {
    if (actual < wanted)
        put(emitter, "(");
    return actual < wanted;
}

void close_group(Emitter *emitter, bool is_open) {
    if (is_open)
        put(emitter, ")");
}

void write_cast(Emitter *emitter, TypeId type) {
    put(emitter, "(");
    write_complete_type(emitter->out, emitter->unit, type);
    put(emitter, ")");
}

static const NirPlace *resolved(const Emitter *emitter, PlaceId place) {
    return place_at(emitter, resolve_place(emitter, place));
}

static bool is_array(const Emitter *emitter, const NirPlace *place) {
    return type_kind(emitter->program, place->type) == TYPE_ARRAY;
}

static bool is_bare(const Emitter *emitter, const NirPlace *place) {
    while (is_array(emitter, place) && (place->kind == PLACE_INDEX || place->kind == PLACE_CONSTANT_INDEX))
        place = resolved(emitter, place->base);
    if (!is_array(emitter, place) || place->kind != PLACE_FIELD)
        return false;
    const Adt *owner = type_adt_of(emitter->program, place_at(emitter, place->base)->type);
    return owner->c.layout == STRUCT_REPR_C || owner->kind == ADT_IMPORTED;
}

// A member of an imported type, or an element of one.
static bool is_c_member(const Emitter *emitter, const NirPlace *place) {
    if (place->kind == PLACE_INDEX || place->kind == PLACE_CONSTANT_INDEX)
        place = resolved(emitter, place->base);
    return place->kind == PLACE_FIELD && type_is_imported(emitter->program, place_at(emitter, place->base)->type);
}

static bool is_packed(const Emitter *emitter, const NirPlace *place) {
    while (place->kind == PLACE_FIELD || nir_place_is_element(place)) {
        place = resolved(emitter, place->base);
        if (type_is_packed(emitter->program, place->type))
            return true;
    }
    return false;
}

static bool is_bit_field(const Emitter *emitter, const NirPlace *place) {
    return place->kind == PLACE_FIELD &&
           type_bit_field(emitter->program, place_at(emitter, place->base)->type, place->index);
}

static const Static *addressed_static(const Emitter *emitter, const NirStatement *address) {
    return address->kind == NIR_STATIC_ADDRESS ? program_static(emitter->program, address->static_id) : NULL;
}

// The CONSTANT_ADDRESS or STATIC_ADDRESS that this place dereferences, if it is written here and C has our type for it.
static const NirStatement *named_object(const Emitter *emitter, const NirPlace *place) {
    const NirStatement *pointer = place->kind == PLACE_DEREF ? folded_place(emitter, place->base) : NULL;
    if (!pointer || pointer->kind == NIR_CONSTANT_ADDRESS)
        return pointer;
    const Static *record = addressed_static(emitter, pointer);
    return record && !PRESENT(record->c_name) ? pointer : NULL;
}

static bool is_within_constant(const Emitter *emitter, const NirPlace *place) {
    while (place->kind != PLACE_LOCAL && place->kind != PLACE_DEREF)
        place = resolved(emitter, place->base);
    const NirStatement *address = named_object(emitter, place);
    return address && (address->kind == NIR_CONSTANT_ADDRESS || addressed_static(emitter, address)->is_read_only);
}

const char *addressed_object(Emitter *emitter, const NirStatement *address) {
    return address->kind == NIR_STATIC_ADDRESS ? c_static_to_read(emitter->unit, address->static_id)
                                               : c_constant(emitter->unit, address->constant);
}

static void write_local(Emitter *emitter, LocalId id, Binding binding) {
    const LocalFacts *local = &emitter->locals[id.index];
    if (local->is_folded || local->is_constant)
        write_value(emitter, statement_at(emitter, local->first_write), binding);
    else
        put_name(emitter, local);
}

void write_member_access(Emitter *emitter, PlaceId id) {
    const NirPlace *place = resolved(emitter, id);
    const bool is_pointee =
        place->kind == PLACE_DEREF && !type_is_unsized(emitter->program, place->type) && !named_object(emitter, place);
    c_complete_type(emitter->unit, place->type);
    write_place(emitter, is_pointee ? place->base : id, BINDS_AS_POSTFIX);
    if (is_pointee)
        put(emitter, "->");
    else
        put(emitter, ".");
}

void write_member_name(Emitter *emitter, TypeId type, uint32_t variant, uint32_t field) {
    const Adt *adt = type_adt_of(emitter->program, type);
    if (adt->kind == ADT_ENUM) {
        write_variant_name(emitter->out, emitter->program, adt, variant);
        if (adt->variants.items[variant].fields.count == 1)
            return;
        put(emitter, ".");
    }
    write_field_name(emitter->out, emitter->unit, adt, field);
}

static void write_field(Emitter *emitter, const NirPlace *field, Binding binding) {
    const NirPlace *base = place_at(emitter, field->base);
    const bool is_payload = base->kind == PLACE_VARIANT;
    if (is_payload && type_has_niche(emitter->program, base->type)) {
        write_place(emitter, base->base, binding);
        return;
    }
    if (PRESENT(type_wrapped_scalar(emitter->program, base->type))) {
        write_place(emitter, field->base, binding);
        return;
    }
    write_member_access(emitter, is_payload ? base->base : field->base);
    write_member_name(emitter, base->type, is_payload ? base->index : 0, field->index);
}

// A constant index beyond an array follows a check that is sure to fail, and must not be shown to the C compiler.
static void write_element(Emitter *emitter, const NirPlace *element) {
    const Type *sequence = type_get(emitter->program, place_at(emitter, element->base)->type);
    const LocalFacts *local = element->kind == PLACE_INDEX ? &emitter->locals[element->index] : NULL;
    write_elements(emitter, element->base);
    put(emitter, "[");
    if (local && !local->is_constant) {
        write_local(emitter, (LocalId){element->index}, BINDS_LOOSELY);
    } else {
        const uint64_t index = local ? emitter->statements[local->first_write].value : element->index;
        const uint64_t limit =
            sequence->kind == TYPE_ARRAY ? sequence->length : target_max_length(emitter->program->target) + 1;
        write_integer(emitter->out, emitter->program, TY(USIZE), index < limit ? index : 0);
    }
    put(emitter, "]");
}

static void write_referent(Emitter *emitter, const NirPlace *place, Binding binding) {
    const NirStatement *constant = named_object(emitter, place);
    if (constant) {
        put(emitter, addressed_object(emitter, constant));
    } else if (type_is_unsized(emitter->program, place->type)) {
        write_place(emitter, place->base, binding);
    } else {
        const bool group = open_group(emitter, BINDS_AS_PREFIX, binding);
        put(emitter, "*");
        write_place(emitter, place->base, BINDS_AS_PREFIX);
        close_group(emitter, group);
    }
}

// As it is, bare or not.
static void write_object(Emitter *emitter, const NirPlace *place, Binding binding) {
    switch (place->kind) {
    case PLACE_LOCAL:
        write_local(emitter, place->root, binding);
        break;
    case PLACE_FIELD:
        write_field(emitter, place, binding);
        break;
    case PLACE_VARIANT:
        write_place(emitter, place->base, binding);
        break;
    case PLACE_DEREF:
        write_referent(emitter, place, binding);
        break;
    case PLACE_CONTENTS:
        UNREACHABLE();
    case PLACE_INDEX:
    case PLACE_CONSTANT_INDEX:
        write_element(emitter, place);
        break;
    }
}

// Whether the member's value has another type in C than here.
static bool is_converted(const Emitter *emitter, const NirPlace *member) {
    const Type *type = type_get(emitter->program, member->type);
    return SAME(member->type, TY(U8)) || type->kind == TYPE_POINTER || PRESENT(type->c_spelling) ||
           is_bit_field(emitter, member);
}

static void write_member_value(Emitter *emitter, const NirPlace *place, Binding binding) {
    const bool is_cast = SAME(place->type, TY(U8)) || is_bit_field(emitter, place);
    const bool group = is_converted(emitter, place) && open_group(emitter, BINDS_AS_PREFIX, binding);
    if (is_cast)
        write_cast(emitter, place->type);
    begin_crossing(emitter->out, emitter->unit, place->type, FROM_C);
    write_object(emitter, place, BINDS_AS_POSTFIX);
    end_crossing(emitter->out, emitter->unit, place->type, FROM_C, (Span){0});
    close_group(emitter, group);
}

bool write_member_assignment(Emitter *emitter, const NirStatement *statement) {
    const NirPlace *place = resolved(emitter, statement->destination);
    if (!is_c_member(emitter, place) || !is_converted(emitter, place))
        return false;
    const bool is_cast = SAME(place->type, TY(U8)) || is_bit_field(emitter, place);
    put(emitter, is_bit_field(emitter, place) ? "CEE_STORE_BITS(" : is_cast ? "CEE_STORE_BYTE(" : "");
    write_object(emitter, place, BINDS_LOOSELY);
    put(emitter, is_cast ? ", " : " = ");
    begin_crossing(emitter->out, emitter->unit, place->type, TO_C);
    write_value(emitter, statement, BINDS_LOOSELY);
    end_crossing(emitter->out, emitter->unit, place->type, TO_C, statement->span);
    close_group(emitter, is_cast);
    return true;
}

// The place is no whole local.
static void write_projection(Emitter *emitter, PlaceId id, Binding binding) {
    const NirPlace *place = place_at(emitter, id);
    if (is_c_member(emitter, place) && type_is_c_scalar(emitter->program, place->type)) {
        write_member_value(emitter, place, binding);
        return;
    }
    if (!is_bare(emitter, place)) {
        write_object(emitter, place, binding);
        return;
    }
    if (is_c_member(emitter, place) || is_packed(emitter, place)) {
        buffer_format(emitter->out, "CEE_WHOLE_ARRAY(%s, ", c_type(emitter->unit, place->type));
        write_object(emitter, place, BINDS_LOOSELY);
        put(emitter, ")");
        return;
    }
    const bool group = open_group(emitter, BINDS_AS_PREFIX, binding);
    put(emitter, "*");
    write_address(emitter, id, BINDS_AS_PREFIX);
    close_group(emitter, group);
}

void write_place(Emitter *emitter, PlaceId id, Binding binding) {
    id = resolve_place(emitter, id);
    const NirPlace *place = place_at(emitter, id);
    c_complete_type(emitter->unit, place->type);
    if (place->kind == PLACE_LOCAL)
        write_local(emitter, place->root, binding);
    else
        write_projection(emitter, id, binding);
}

static void begin_recast(Emitter *emitter, const NirPlace *place, TypeId pointee) {
    write_cast(emitter, type_pointer(emitter->program, pointee, true));
    put(emitter, is_c_member(emitter, place) || is_packed(emitter, place) ? "cee_member_address(" : "CEE_UNCONST(");
}

void write_address(Emitter *emitter, PlaceId id, Binding binding) {
    const NirPlace *place = resolved(emitter, id);
    if (type_is_erased(emitter->program, place->type)) {
        put(emitter, "CEE_NOWHERE");
        return;
    }
    const bool is_recast = is_bare(emitter, place) || is_c_member(emitter, place) || is_packed(emitter, place) ||
                           is_within_constant(emitter, place);
    if (place->kind == PLACE_DEREF && !is_recast && !named_object(emitter, place)) {
        write_place(emitter, place->base, binding);
        return;
    }
    const bool group = open_group(emitter, BINDS_AS_PREFIX, binding);
    c_complete_type(emitter->unit, place->type);
    if (is_recast)
        begin_recast(emitter, place, place->type);
    put(emitter, "&");
    write_object(emitter, place, BINDS_AS_PREFIX);
    close_group(emitter, is_recast);
    close_group(emitter, group);
}

void write_elements(Emitter *emitter, PlaceId sequence) {
    const NirPlace *place = resolved(emitter, sequence);
    if (is_bare(emitter, place)) {
        write_object(emitter, place, BINDS_AS_POSTFIX);
        return;
    }
    c_complete_type(emitter->unit, type_get(emitter->program, place->type)->inner);
    write_member_access(emitter, sequence);
    put(emitter, "f_at");
}

void write_first_element_address(Emitter *emitter, PlaceId sequence) {
    const NirPlace *place = resolved(emitter, sequence);
    const TypeId element = type_get(emitter->program, place->type)->inner;
    const bool is_recast = is_within_constant(emitter, place) || is_c_member(emitter, place) ||
                           is_packed(emitter, place) ||
                           (is_bare(emitter, place) && type_kind(emitter->program, element) == TYPE_ARRAY);
    c_complete_type(emitter->unit, element);
    if (is_recast)
        begin_recast(emitter, place, element);
    write_elements(emitter, sequence);
    close_group(emitter, is_recast);
}
