// For the fact oracle (oracle.h): compares the prover's symbolic value with the actual bytes, part by part. Undefined
// bytes agree with anything, and of an enum only the payload of the current variant is compared.
#include "interpreter/oracle.h"
#include "types/integer.h"

typedef struct {
    Follower *follower;
    const NirBody *body; // With `place`, for the report. Null if nothing is to be refuted.
    PlaceId place;
} Comparison;

static _Noreturn void refute_value(const Comparison *comparison, const char *believed, Wide found) {
    Follower *follower = comparison->follower;
    Machine *machine = follower->machine;
    const char *name = nir_place_name(machine->program, comparison->body, comparison->place, &machine->arena);
    refute(follower, "%s has %s where it really has %s",
           name ? arena_format(&machine->arena, "'%s'", name) : "a temporary", believed,
           describe_wide(follower, found));
}

// Gives a number to the form's one unknown that has none, if some number within its bounds gives that value.
static void solve(const Comparison *comparison, const Linear *form, Wide value) {
    Follower *follower = comparison->follower;
    const Term *missing = NULL;
    Wide rest = value - form->constant;
    for (const Term *term = form->terms; term != form->terms + form->count; term++) {
        const Number number = follower->numbers[term->unknown.index];
        if (!number.is_known && missing)
            return;
        if (number.is_known)
            rest -= term->factor * number.value;
        else
            missing = term;
    }
    INVARIANT(missing);
    const Wide solution = rest / missing->factor;
    const Interval bounds = state_unknown(&follower->proof->state, missing->unknown)->bounds;
    if (comparison->body || (solution >= bounds.low && solution <= bounds.high))
        give_number(follower, missing->unknown, solution);
}

static void compare_number(const Comparison *comparison, const Symbolic *believed, Wide found) {
    Follower *follower = comparison->follower;
    if (believed->kind == SYMBOLIC_TEST) {
        const RangeTest *test = &believed->test;
        const Number number = evaluate_form(follower, &test->form);
        const bool is_true =
            (number.value >= 0 && (!test->is_bounded || number.value <= test->width)) != test->is_negated;
        if (comparison->body && number.is_known && is_true != found)
            refute_value(comparison, is_true ? "1" : "0", found);
        return;
    }
    Number number = evaluate_form(follower, &believed->form);
    if (!number.is_known) {
        solve(comparison, &believed->form, found);
        number = evaluate_form(follower, &believed->form);
    }
    if (comparison->body && number.is_known && number.value != found)
        refute_value(comparison, describe_form(follower, &believed->form), found);
}

// Of an integer or a `bool`.
static Number number_in(const Program *program, Bytes bytes, TypeId id) {
    const Type *type = type_get(program, id);
    const uint32_t size = type->kind == TYPE_BOOL ? 1 : type->bits / 8U;
    if (!bytes_are_defined(bytes, size))
        return (Number){0};
    const uint64_t bits = bytes_load(bytes, size);
    return (Number){type->kind == TYPE_INT && type->is_signed ? (Wide)(int64_t)integer_truncate(type, bits) : bits,
                    true};
}

static Number tag_in(const Program *program, Bytes bytes, TypeId type) {
    if (!type_has_niche(program, type))
        return number_in(program, bytes, type_tag(program, type));
    const Number address = number_in(program, bytes, TY(USIZE));
    return (Number){address.value != 0 ? VARIANT_SOME : VARIANT_NULL, address.is_known};
}

static void compare_value(const Comparison *comparison, const Symbolic *believed, Bytes bytes);

static void compare_fields(const Comparison *comparison, const Symbolic *record, Bytes bytes, uint32_t variant) {
    Program *program = comparison->follower->machine->program;
    for (uint32_t i = 0; record && record->kind == SYMBOLIC_RECORD && i < record->parts.count; i++)
        if (record->parts.items[i])
            compare_value(comparison, record->parts.items[i],
                          bytes_after(bytes, type_field_offset(program, record->type, variant, i)));
}

static void compare_enum(const Comparison *comparison, const Symbolic *believed, Bytes bytes) {
    const Number tag = tag_in(comparison->follower->machine->program, bytes, believed->type);
    if (!tag.is_known)
        return;
    if (believed->parts.items[TAG_PART])
        compare_number(comparison, believed->parts.items[TAG_PART], tag.value);
    if (tag.value >= 0 && tag.value + 1 < believed->parts.count)
        compare_fields(comparison, believed->parts.items[tag.value + 1], bytes, (uint32_t)tag.value);
}

static void note_referent(const Comparison *comparison, const Lvalue *target, Bytes bytes) {
    Follower *follower = comparison->follower;
    const uint32_t size = address_bytes(follower->machine);
    if (comparison->body && PRESENT(target->variable) && target->depth == 0 && bytes_are_defined(bytes, size))
        follower->beliefs[target->variable.index].address = bytes_load(bytes, size);
}

static void compare_value(const Comparison *comparison, const Symbolic *believed, Bytes bytes) {
    const Program *program = comparison->follower->machine->program;
    if (!believed)
        return;
    if (believed->kind == SYMBOLIC_INTEGER || believed->kind == SYMBOLIC_TEST) {
        const Number found = number_in(program, bytes, believed->type);
        if (found.is_known)
            compare_number(comparison, believed, found.value);
    } else if (believed->kind == SYMBOLIC_REFERENCE) {
        note_referent(comparison, &believed->target, bytes);
    } else if (believed->kind != SYMBOLIC_RECORD) {
        return;
    } else if (type_kind(program, believed->type) == TYPE_REFERENCE) {
        compare_value(comparison, believed->parts.items[LENGTH_PART],
                      bytes_after(bytes, address_bytes(comparison->follower->machine)));
    } else if (type_is_enum(program, believed->type)) {
        compare_enum(comparison, believed, bytes);
    } else {
        compare_fields(comparison, believed, bytes, 0);
    }
}

static bool has_bytes(const Shape *shape) {
    return shape->is_known && !shape->is_unsized && shape->size != 0;
}

void compare_reading(Follower *follower, const Reading *reading) {
    Machine *machine = follower->machine;
    const Routine *routine = current_frame(machine)->routine;
    if (reading->value->kind != SYMBOLIC_OPAQUE && has_bytes(&routine->shapes[reading->place.index]))
        compare_value(&(Comparison){follower, routine->body, reading->place}, reading->value,
                      locate(machine, reading->place, ACCESS_READ).bytes);
}

void compare_local(Follower *follower, VariableId variable) {
    const Symbolic *believed = follower->beliefs[variable.index].value;
    if (!believed || state_variable(&follower->proof->state, variable)->is_untracked)
        return;
    const Frame *frame = current_frame(follower->machine);
    const Scope *scope = follower->scope;
    for (; variable.index <= scope->first_variable; scope = scope->caller)
        frame = frame->caller;
    const NirBody *body = frame->routine->body;
    const LocalId local = {variable.index - scope->first_variable};
    if (local.index >= body->locals.count || (scope == follower->scope && follower->is_returning))
        return; // Its call has returned.
    const PlaceId place = nir_local(body, local)->place;
    if (has_bytes(&frame->routine->shapes[place.index]))
        compare_value(&(Comparison){follower, body, place}, believed, local_bytes(frame, local));
}

void learn_from_referent(Follower *follower, VariableId variable) {
    Machine *machine = follower->machine;
    const Belief belief = follower->beliefs[variable.index];
    const Allocation *allocation = memory_find(&machine->memory, belief.address);
    if (!belief.value || belief.value->kind == SYMBOLIC_OPAQUE || !allocation || !allocation->is_live)
        return;
    const Shape shape = shape_of(machine, belief.value->type);
    const uint32_t offset = allocation_offset(allocation, belief.address);
    if (has_bytes(&shape) && (uint64_t)offset + shape.size <= allocation->size)
        compare_value(&(Comparison){.follower = follower}, belief.value, bytes_after(allocation->bytes, offset));
}
