// Each answer comes from a list of the type's parts. A type can have no end of them, by way of a container of a larger
// instance of itself, so the list is cut short and the type then taken for the worst.
#include "safety/writable.h"

#include "types/dyn.h"

enum { MAX_PARTS = 4096, KNOWN_NO = 1, KNOWN_YES };

typedef enum {
    PARTS_WITH_LOANS, // Those that hold loans, as far as the first references.
    PARTS_IN_REACH,   // All, also behind mutable references and raw pointers.
} PartsKind;

typedef struct {
    PartsKind kind;
    VEC(TypeId) list;
    Map seen;
} Parts;

bool holds_loans(Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    switch (type->kind) {
    case TYPE_REFERENCE:
        return true;
    case TYPE_SLICE:
        return holds_loans(program, type->inner);
    case TYPE_ADT:
    case TYPE_ARRAY:
    case TYPE_FUNCTION:
    case TYPE_DYN:
    case TYPE_GENERIC:
        return type_may_hold_loans(program, id);
    default:
        return false;
    }
}

// Parts.

static void add_part(Writability *types, Parts *parts, TypeId id) {
    if (map_get(&parts->seen, id.index) || (parts->kind == PARTS_WITH_LOANS && !holds_loans(types->program, id)))
        return;
    map_put(types->arena, &parts->seen, id.index, 1);
    VEC_PUSH(types->arena, &parts->list, id);
}

static void add_parts(Writability *types, Parts *parts, TypeList list) {
    FOR_EACH (const TypeId, id, list)
        add_part(types, parts, *id);
}

// A container keeps its elements behind a raw pointer, so the arguments count as well as the fields.
static Parts parts_of(Writability *types, TypeId whole, PartsKind kind) {
    Program *program = types->program;
    Parts parts = {.kind = kind};
    add_part(types, &parts, whole);
    for (uint32_t i = 0; i < parts.list.count && parts.list.count < MAX_PARTS; i++) {
        const TypeId id = parts.list.items[i];
        const Type *type = type_get(program, id);
        const bool leads_on = type->kind == TYPE_POINTER || (type->kind == TYPE_REFERENCE && type->is_mutable);
        if (type->kind == TYPE_ADT) {
            add_parts(types, &parts, type_list(program, type->arguments));
            if (SAME(type->adt, program->lang.elements)) // Its view is no reference: it owns what it sees.
                continue;
            for (uint32_t variant = 0; variant < type_adt_of(program, id)->variants.count; variant++)
                add_parts(types, &parts, type_fields(program, id, variant));
        } else if (type->kind == TYPE_ARRAY || type->kind == TYPE_SLICE || (leads_on && kind == PARTS_IN_REACH)) {
            add_part(types, &parts, type->inner);
        }
    }
    return parts;
}

typedef bool PartTest(Writability *types, TypeId part);

static bool has_part(Writability *types, TypeId whole, PartTest *test) {
    const Parts parts = parts_of(types, whole, PARTS_WITH_LOANS);
    FOR_EACH (const TypeId, part, parts.list)
        if (test(types, *part))
            return true;
    return parts.list.count >= MAX_PARTS;
}

// Type parameters.

static bool has_argument(Writability *types, TypeListId list, PartTest *test) {
    const TypeList arguments = type_list(types->program, list);
    FOR_EACH (const TypeId, argument, arguments)
        if (test(types, *argument))
            return true;
    return false;
}

// Only an interface gives a loan a way into a value whose type is unknown (§25.6). In `K: HashKey<K>` the
// argument is no more than `Self`. The bounds are read with `given` for the type parameters, if it is present.
static bool bounds_take_loans(Writability *types, TypeId id, TypeListId given) {
    Program *program = types->program;
    const TypeId self = PRESENT(given) ? type_substitute(program, id, given) : id;
    const Bounds bounds = type_bounds(program, id);
    FOR_EACH (const Bound, bound, bounds) {
        const TypeList arguments = type_list(
            program, PRESENT(given) ? type_list_substitute(program, bound->arguments, given) : bound->arguments);
        FOR_EACH (const TypeId, argument, arguments)
            if (!SAME(*argument, self) && holds_loans(program, *argument))
                return true;
    }
    return false;
}

// Writable references.

// A closure's stores are counted where it is made.
static bool is_writable_reference(Writability *types, TypeId id) {
    const Type *type = type_get(types->program, id);
    return type->kind == TYPE_REFERENCE && type->is_mutable && holds_loans(types->program, type->inner) &&
           !type_is_closure(types->program, id);
}

static bool is_writable_part(Writability *types, TypeId id) {
    const Type *type = type_get(types->program, id);
    if (type->kind != TYPE_GENERIC && type->kind != TYPE_DYN)
        return is_writable_reference(types, id);
    const Generic *generic = program_generic(types->program, type->generic);
    return !type_is_copy(types->program, id) &&
           (bounds_take_loans(types, id, (TypeListId){0}) || (generic && generic->is_stored_into));
}

bool is_writable(Writability *types, TypeId id) {
    if (type_kind(types->program, id) == TYPE_REFERENCE)
        return is_writable_reference(types, id);
    if (!holds_loans(types->program, id) || type_is_copy(types->program, id))
        return false;
    if (!map_get(&types->known, id.index))
        map_put(types->arena, &types->known, id.index, has_part(types, id, is_writable_part) ? KNOWN_YES : KNOWN_NO);
    return map_get(&types->known, id.index) == KNOWN_YES;
}

static TypeId inside_of(const Writability *types, TypeId id) {
    const Type *type = type_get(types->program, id);
    return type->kind == TYPE_REFERENCE && type->is_mutable ? type->inner : id;
}

bool is_writable_inside(Writability *types, TypeId id) {
    return is_writable(types, inside_of(types, id));
}

static bool is_drop_that_may_store(Writability *types, TypeId id) {
    const TypeKind kind = type_kind(types->program, id);
    return (kind == TYPE_GENERIC || (kind == TYPE_ADT && PRESENT(type_adt_of(types->program, id)->drop))) &&
           is_writable(types, id);
}

bool drop_may_store(Writability *types, TypeId id) {
    return has_part(types, inside_of(types, id), is_drop_that_may_store);
}

static bool is_opaque_part(Writability *types, TypeId id) {
    return (type_kind(types->program, id) == TYPE_GENERIC || type_is_dyn(types->program, id)) &&
           !type_is_copy(types->program, id);
}

bool may_hide_writable(Writability *types, TypeId id) {
    return holds_loans(types->program, id) && has_part(types, id, is_opaque_part);
}

// The caller may know an optional as a `T?`, which a function value can open while `T` counts as plain.
static bool is_unseen_writable(Writability *types, TypeId parameter, TypeListId arguments) {
    const TypeId actual = type_substitute(types->program, parameter, arguments);
    return is_writable(types, actual) &&
           (!bounds_take_loans(types, parameter, arguments) || type_is_optional(types->program, actual));
}

bool brings_unseen_writable(Writability *types, TypeId generic, TypeListId arguments) {
    const Parts parts = parts_of(types, generic, PARTS_IN_REACH);
    FOR_EACH (const TypeId, part, parts.list)
        if (type_kind(types->program, *part) == TYPE_GENERIC && is_unseen_writable(types, *part, arguments))
            return true;
    return parts.list.count >= MAX_PARTS;
}

// One behind another.

static bool is_nesting_part(Writability *types, TypeId id) {
    return is_writable_reference(types, id) && is_writable(types, type_get(types->program, id)->inner);
}

bool nests_inside(Writability *types, TypeId id) {
    return is_writable_inside(types, id) && has_part(types, inside_of(types, id), is_nesting_part);
}

static bool is_instance_that_nests(Writability *types, TypeId id) {
    const Type *type = type_get(types->program, id);
    return type->kind == TYPE_ADT && type_adt_of(types->program, id)->region_count != 0 &&
           has_argument(types, type->arguments, is_writable) && nests_inside(types, id);
}

bool nests_unseen(Writability *types, TypeId id, TypeId declared) {
    return nests_inside(types, id) && ((!SAME(id, declared) && is_writable_inside(types, declared)) ||
                                       has_part(types, inside_of(types, id), is_instance_that_nests));
}

// Flows.

static TypeId element_or_referent(const Program *program, TypeId reference) {
    const TypeId referent = type_get(program, reference)->inner;
    if (type_kind(program, referent) == TYPE_STR)
        return TY(U8);
    return type_kind(program, referent) == TYPE_SLICE ? type_get(program, referent)->inner : referent;
}

// What one type has room for, of what the writable references of another refer to.
typedef struct {
    bool for_whole, for_piece;
} Room;

static Room room_in(Writability *types, TypeId to, PartsKind searched, TypeId from) {
    const Parts given = parts_of(types, from, PARTS_WITH_LOANS), slots = parts_of(types, to, searched);
    Room room = {0};
    FOR_EACH (const TypeId, reference, given.list) {
        if (!is_writable_reference(types, *reference))
            continue;
        room.for_whole |= type_is_thin_reference(types->program, *reference) && map_get(&slots.seen, reference->index);
        const Parts pieces = parts_of(types, *reference, PARTS_IN_REACH);
        FOR_EACH (const TypeId, slot, slots.list)
            room.for_piece |= type_kind(types->program, *slot) == TYPE_REFERENCE &&
                              !is_writable_reference(types, *slot) &&
                              map_get(&pieces.seen, element_or_referent(types->program, *slot).index);
    }
    return room;
}

static bool takes_pieces(Writability *types, TypeId from, TypeId to) {
    const Room room = room_in(types, to, PARTS_IN_REACH, from);
    return room.for_piece && !room.for_whole;
}

// A generic function may have been checked without the room for the whole, and have put a piece beside it.
bool may_become_plain(Writability *types, TypeId from, TypeId to) {
    if (!is_writable(types, to))
        return holds_loans(types->program, to);
    return type_kind(types->program, to) != TYPE_REFERENCE &&
           (takes_pieces(types, from, to) || room_in(types, to, PARTS_WITH_LOANS, from).for_piece);
}

bool flow_stays_writable(Writability *types, const Function *function, const Flow *flow) {
    const TypeId from = function->parameters.items[flow->from].type;
    const TypeId to =
        flow->to == FLOW_TO_RESULT ? function->result : inside_of(types, function->parameters.items[flow->to].type);
    if (flow->is_deep || !is_writable(types, from) || (is_writable(types, to) && !takes_pieces(types, from, to)))
        return true;
    return PRESENT(function->implements) &&
           flow_stays_writable(types, program_function(types->program, function->implements), flow);
}
