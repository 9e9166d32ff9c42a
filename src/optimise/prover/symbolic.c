// Makes and takes apart symbolic values, and decides which types the prover tracks. A value that may change behind a
// shared reference is opaque to it: atomics, cells and C's structs.
#include "optimise/prover/prover.h"
#include "types/integer.h"

enum { MAX_FIELDS = 48, MAX_PAYLOADS = 8, MAX_VALUE_TERMS = LINEAR_MAX_TERMS / 2, VALUES_AT_ONCE = 16 };

Interval range_of_type(const Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    if (type->kind == TYPE_BOOL)
        return (Interval){0, 1};
    const uint64_t largest = UINT64_MAX >> (64 - type->bits + type->is_signed);
    return (Interval){type->is_signed ? -(Wide)largest - 1 : 0, largest};
}

Symbolic *new_symbolic(Prover *prover, SymbolicKind kind, TypeId type) {
    if (prover->unused_values.count == 0)
        LIST_ALLOC(prover->arena, &prover->unused_values, VALUES_AT_ONCE);
    Symbolic *value = &VEC_POP(&prover->unused_values);
    value->kind = kind;
    value->type = type;
    value->birth = prover->state.time;
    return value;
}

Linear new_unknown(Prover *prover, Interval bounds) {
    return linear_unknown(state_add_unknown(&prover->state, bounds, prover->state.time));
}

static Symbolic *any_integer(Prover *prover, TypeId type, Interval bounds, uint32_t birth) {
    Symbolic *value = new_symbolic(prover, SYMBOLIC_INTEGER, type);
    value->form.terms[value->form.count++] = (Term){state_add_unknown(&prover->state, bounds, birth), 1};
    return value;
}

static Symbolic *any_record(Prover *prover, TypeId type, uint32_t count) {
    if (count > MAX_FIELDS)
        return new_symbolic(prover, SYMBOLIC_OPAQUE, type);
    Symbolic *record = new_symbolic(prover, SYMBOLIC_RECORD, type);
    LIST_ALLOC(prover->arena, &record->parts, count);
    record->is_blank = true;
    return record;
}

static Symbolic *any_payload(Prover *prover, TypeId type, uint32_t variant) {
    Symbolic *payload = any_record(prover, type, type_fields(prover->program, type, variant).count);
    if (payload->kind == SYMBOLIC_RECORD)
        payload->payload_of = variant + 1;
    return payload;
}

static Symbolic *any_adt(Prover *prover, TypeId type) {
    const Adt *adt = type_adt_of(prover->program, type);
    if (type_is_box(prover->program, type))
        return new_symbolic(prover, SYMBOLIC_REFERENCE, type);
    if (adt->kind == ADT_IMPORTED || adt->c.layout == STRUCT_TRANSPARENT || adt->marks.is_interior_mutable)
        return new_symbolic(prover, SYMBOLIC_OPAQUE, type);
    if (adt->kind != ADT_ENUM)
        return any_record(prover, type, type_fields(prover->program, type, 0).count);
    return any_record(prover, type,
                      1 + (adt->has_payloads && adt->variants.count <= MAX_PAYLOADS) * adt->variants.count);
}

static Symbolic *any_value_since(Prover *prover, TypeId type, uint32_t birth) {
    const Type *shape = type_get(prover->program, type);
    if (shape->kind == TYPE_INT || shape->kind == TYPE_BOOL)
        return any_integer(prover, type, range_of_type(prover->program, type), birth);
    Symbolic *value;
    if (shape->kind == TYPE_ADT)
        value = any_adt(prover, type);
    else if (shape->kind != TYPE_REFERENCE)
        value = new_symbolic(prover, SYMBOLIC_OPAQUE, type);
    else if (type_is_view(prover->program, type))
        value = any_record(prover, type, 1);
    else
        value = new_symbolic(prover, SYMBOLIC_REFERENCE, type);
    value->birth = birth;
    return value;
}

Symbolic *any_value(Prover *prover, TypeId type) {
    return any_value_since(prover, type, prover->state.time);
}

Symbolic *any_value_like(Prover *prover, const Symbolic *model) {
    if (model->kind == SYMBOLIC_OPAQUE)
        return new_symbolic(prover, SYMBOLIC_OPAQUE, model->type);
    const bool is_payload = model->kind == SYMBOLIC_RECORD && model->payload_of != 0;
    return is_payload ? any_payload(prover, model->type, model->payload_of - 1) : any_value(prover, model->type);
}

// A long form is given a name, so that the difference of two values always fits in one.
Symbolic *integer_value(Prover *prover, TypeId type, const Linear *form) {
    Symbolic *value = new_symbolic(prover, SYMBOLIC_INTEGER, type);
    linear_set(&value->form, 1, form, 0);
    if (form->count <= MAX_VALUE_TERMS)
        return value;
    value->form = new_unknown(prover, range_of_type(prover->program, type));
    assume_within(&prover->state, &value->form, bounds_of(&prover->state, form));
    assume_at_most(&prover->state, &value->form, form);
    assume_at_most(&prover->state, form, &value->form);
    return value;
}

Symbolic *constant_value(Prover *prover, TypeId type, Wide constant) {
    Symbolic *value = new_symbolic(prover, SYMBOLIC_INTEGER, type);
    value->form.constant = constant;
    return value;
}

Symbolic *view_value(Prover *prover, TypeId type, const Linear *length) {
    Symbolic *view = any_record(prover, type, 1);
    view->parts.items[LENGTH_PART] = integer_value(prover, TY(USIZE), length);
    view->is_blank = false;
    return view;
}

const Linear *form_of(Prover *prover, const Symbolic *value) {
    if (value->kind != SYMBOLIC_INTEGER)
        value = any_integer(prover, value->type, range_of_type(prover->program, value->type), prover->state.time);
    return &value->form;
}

// No object is larger than half the address space.
static Interval range_of_length(Program *program, TypeId view) {
    const TypeId element = type_get(program, type_get(program, view)->inner)->inner;
    Layout layout;
    const bool has_size = PRESENT(element) && type_least_layout(program, element, &layout) && layout.size != 0;
    return (Interval){0,
                      has_size ? target_isize_max(program->target) / layout.size : target_usize_max(program->target)};
}

static Symbolic *any_part(Prover *prover, const Symbolic *whole, uint32_t index) {
    Program *program = prover->program;
    const TypeId type = whole->type;
    if (type_kind(program, type) == TYPE_REFERENCE)
        return any_integer(prover, TY(USIZE), range_of_length(program, type), whole->birth);
    const Adt *adt = type_adt_of(program, type);
    if (adt->kind != ADT_ENUM || whole->payload_of != 0)
        return any_value_since(
            prover, type_fields(program, type, whole->payload_of - (adt->kind == ADT_ENUM)).items[index], whole->birth);
    if (index == TAG_PART)
        return any_integer(prover, type_tag(program, type), (Interval){0, adt->variants.count - 1}, whole->birth);
    Symbolic *payload = any_payload(prover, type, index - 1);
    payload->birth = whole->birth;
    return payload;
}

Symbolic *part_of(Prover *prover, Symbolic *whole, uint32_t index) {
    if (whole->kind != SYMBOLIC_RECORD || index >= whole->parts.count)
        return NULL;
    if (!whole->parts.items[index])
        whole->parts.items[index] = any_part(prover, whole, index);
    return whole->parts.items[index];
}

// The other parts are made first, so that the two values share them.
Symbolic *with_part(Prover *prover, Symbolic *whole, uint32_t index, Symbolic *part) {
    Symbolic *copy = any_value_like(prover, whole);
    copy->is_blank = false;
    for (uint32_t i = 0; i < whole->parts.count; i++)
        copy->parts.items[i] = i == index ? part : part_of(prover, whole, i);
    return copy;
}

Symbolic *as_conditional(Prover *prover, Symbolic *payload) {
    if (!payload || payload->kind != SYMBOLIC_RECORD || payload->parts.count == 0 || payload->is_conditional)
        return payload;
    Symbolic *copy = any_value_like(prover, payload);
    for (uint32_t i = 0; i < payload->parts.count; i++)
        copy->parts.items[i] = part_of(prover, payload, i);
    copy->is_blank = false;
    copy->is_conditional = true;
    return copy;
}

bool is_same_value(const Symbolic *a, const Symbolic *b) {
    if (a == b || !a || !b)
        return a == b;
    if (a->kind == b->kind && (is_conditional_payload(a) || is_conditional_payload(b)))
        return memcmp(a->parts.items, b->parts.items, a->parts.count * sizeof(Symbolic *)) == 0;
    if (a->kind == SYMBOLIC_REFERENCE && b->kind == SYMBOLIC_REFERENCE)
        return PRESENT(a->target.variable) && SAME(a->target.variable, b->target.variable) &&
               a->target.depth == b->target.depth && memcmp(a->target.path, b->target.path, a->target.depth) == 0;
    return a->kind == SYMBOLIC_INTEGER && b->kind == SYMBOLIC_INTEGER && linear_equals(&a->form, &b->form);
}

bool constant_of(const Symbolic *value, Wide *constant) {
    if (!value || value->kind != SYMBOLIC_INTEGER || value->form.count != 0)
        return false;
    *constant = value->form.constant;
    return true;
}
