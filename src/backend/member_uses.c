// Writes the static assertions that uses of an imported struct's members need (§31.3). C knows that a member is packed
// or qualified only where the member is named, and would not know it behind a reference. So when a member is borrowed,
// each member on the path to it is asserted to have no packing or qualifier that matters, and to overlap no other. A
// raw pointer promises nothing, so it may point to any member.
#include "backend/function.h"

typedef struct {
    TypeId referent; // None if no reference is made.
    bool is_changed;
} Use;

static void assert_use(Emitter *emitter, PlaceId id, Use use) {
    Program *program = emitter->program;
    while (PRESENT(use.referent) && type_kind(program, use.referent) == TYPE_ARRAY)
        use.referent = type_get(program, use.referent)->inner;
    const NirPlace *place = place_at(emitter, resolve_place(emitter, id));
    for (; place->kind != PLACE_LOCAL && place->kind != PLACE_DEREF;
         place = place_at(emitter, resolve_place(emitter, place->base))) {
        const MemberOf member = {place_at(emitter, place->base)->type, place->index};
        if (place->kind != PLACE_FIELD || !type_is_imported(program, member.owner))
            continue;
        if (use.is_changed)
            assert_member_lacks(emitter->unit, member, QUALIFIER_CONST);
        if (!PRESENT(use.referent))
            continue;
        assert_members_apart(emitter->unit, type_adt_of(program, member.owner));
        assert_member_aligned(emitter->unit, member, use.referent);
        if (!PRESENT(type_wrapped_scalar(program, use.referent))) // An atomic or a `Volatile` makes its own accesses.
            assert_member_lacks(emitter->unit, member, QUALIFIER_VOLATILE);
    }
}

// As in `borrow mut device.status as *mut u32`.
static bool only_becomes_pointer(const Emitter *emitter, const NirStatement *borrow) {
    const NirStatement *next = borrow + 1; // A block ends in a terminator.
    const NirPlace *reference = place_at(emitter, borrow->destination);
    return next->kind == NIR_CAST && next->cast == CAST_TO_POINTER && reference->kind == PLACE_LOCAL &&
           emitter->locals[reference->root.index].use_count == 1 &&
           nir_operand_is_place(nir_operand(emitter->body, next, 0)) &&
           SAME(nir_operand(emitter->body, next, 0)->place, borrow->destination);
}

void assert_lendable(Emitter *emitter, const NirStatement *loan) {
    if (!only_becomes_pointer(emitter, loan))
        assert_use(emitter, loan->source, (Use){place_at(emitter, loan->source)->type, loan->borrow == BORROW_MUTABLE});
}

void assert_assigned_arrays(Emitter *emitter) {
    for (uint32_t i = 0; i < emitter->body->statements.count; i++) {
        const PlaceId destination = statement_at(emitter, i)->destination;
        if (emitter->statements[i].fate == FATE_WRITTEN && PRESENT(destination) &&
            type_kind(emitter->program, place_at(emitter, destination)->type) == TYPE_ARRAY)
            assert_use(emitter, destination, (Use){.is_changed = true});
    }
}

void assert_reused_members(Emitter *emitter) {
    FOR_EACH (const ReusedMember, reused, emitter->instance->reused_members) {
        c_complete_type(emitter->unit, reused->owner);
        assert_member_reusable(emitter->unit, (MemberOf){reused->owner, reused->field});
        if (reused->passes_store)
            assert_members_apart(emitter->unit, type_adt_of(emitter->program, reused->owner));
    }
}
