// What a closure captures, and how (§36.2). While its body is checked, each outer local that it names has a *stand-in*
// of the same type and kind, so every rule applies as it would outside. One pass over the finished nodes then finds
// which stand-ins are changed and which are used only through their fields.
#include "check/body/closures/closures.h"

// Locals do not shadow, so a local of this body with that id and that name is the one meant.
HirLocalId reach_local(const Body *body, HirLocalId local, Symbol name) {
    Closure *closure = body->closure;
    if (!closure || (local.index < body->hir->locals.count && SAME(hir_local(body->hir, local)->name, name)))
        return local;
    HirLocalId stand_in = {map_get(&closure->stand_ins, name.index)};
    if (PRESENT(stand_in))
        return stand_in;
    const HirLocalId outer = reach_local(closure->outer, local, name);
    HirLocal copy = *hir_local(closure->outer->hir, outer);
    copy.is_capture = true;
    stand_in = hir_add_local(body->hir, copy);
    map_put(body->arena, &closure->stand_ins, name.index, stand_in.index);
    while (closure->outer_locals.count <= stand_in.index)
        VEC_PUSH(body->arena, &closure->outer_locals, outer);
    return stand_in;
}

typedef struct {
    uint32_t uses, field_uses;
    bool is_changed;
} Usage;

HirId root_of_place(const Body *body, HirId place) {
    for (const HirNode *node = node_at(body, place);; node = node_at(body, place)) {
        if (node->kind == HIR_FIELD)
            place = node->field.base;
        else if (node->kind == HIR_INDEX)
            place = node->binary.left;
        else if (node->kind == HIR_DEREF || node->kind == HIR_CONTENTS)
            place = node->operand;
        else
            return place;
    }
}

HirLocalId root_local(const Body *body, HirId place) {
    const HirNode *root = node_at(body, root_of_place(body, place));
    return root->kind == HIR_LOCAL ? root->local : (HirLocalId){0};
}

static bool binds_mutably(const HirBody *hir, HirPatternId id) {
    const HirPattern *pattern = hir_pattern(hir, id);
    if (pattern->kind == HIR_PATTERN_BINDING && pattern->binding.mode == BIND_BORROW_MUT)
        return true;
    const HirPatternList parts = hir_pattern_parts(hir, id);
    FOR_EACH (const HirPatternId, part, parts)
        if (binds_mutably(hir, *part))
            return true;
    return false;
}

HirId changed_place(const HirBody *hir, const HirNode *node) {
    const HirId none = {0};
    switch (node->kind) {
    case HIR_ASSIGN:
    case HIR_COMPOUND_ASSIGN:
        return node->binary.left;
    case HIR_BORROW:
        return node->borrow.is_mutable ? node->borrow.place : none;
    case HIR_SLICE:
        return node->slice.is_mutable ? node->slice.base : none;
    case HIR_IS:
    case HIR_LET_PATTERN:
        return binds_mutably(hir, node->test.pattern) ? node->test.scrutinee : none;
    case HIR_MATCH:
        FOR_EACH (const HirArm, arm, node->match.arms)
            if (binds_mutably(hir, arm->pattern))
                return node->match.scrutinee;
        return none;
    default:
        return none;
    }
}

// The local that the node is a field of, or none.
static HirLocalId owner_of_field(const Body *body, const HirNode *node) {
    const bool is_of_local = node->kind == HIR_FIELD && node_at(body, node->field.base)->kind == HIR_LOCAL;
    return is_of_local ? node_at(body, node->field.base)->local : (HirLocalId){0};
}

// By HirLocalId. Entry 0 collects what concerns no local.
static Usage *find_usage(const Body *body) {
    Usage *usage = ARENA_ARRAY(body->arena, Usage, body->hir->locals.count);
    FOR_EACH (const HirNode, node, body->hir->nodes) {
        usage[node->kind == HIR_LOCAL ? node->local.index : 0].uses++;
        usage[owner_of_field(body, node).index].field_uses++;
        usage[root_local(body, changed_place(body->hir, node)).index].is_changed = true;
    }
    return usage;
}

// C decides how the fields of its structs are stored, and some have no address.
static bool is_captured_by_field(const Body *body, const Usage *usage, HirLocalId id) {
    const HirLocal *local = hir_local(body->hir, id);
    return local->is_capture && usage[id.index].uses == usage[id.index].field_uses &&
           type_adt_of(body->program, local->type)->kind != ADT_IMPORTED &&
           !type_adt_of(body->program, local->type)->c.is_packed && !type_has_hidden_parts(body->program, local->type);
}

typedef struct {
    Body *body;
    Usage *usage;
    Span span;
    Map fields; // A stand-in and a field's index, to the local for that field.
    VEC(HirId) loans;
} Lender;

static HirId outer_place(const Lender *lender, HirLocalId stand_in) {
    const Closure *closure = lender->body->closure;
    return add_local_use(closure->outer, closure->outer_locals.items[stand_in.index], lender->span);
}

// The body was held to the variable's mutability. A `let` that holds a `borrow mut` is still lent exclusively.
static void add_capture(Lender *lender, HirLocalId local, HirId place, bool is_mutable) {
    Body *body = lender->body, *outer = body->closure->outer;
    const TypeId type = type_reference(body->program, type_of(outer, place), is_mutable);
    const HirId loan = NODE(outer, HIR_BORROW, type, lender->span, .borrow = {place, is_mutable, PHASE_AT_ONCE});
    VEC_PUSH(body->arena, &lender->loans, loan);
    VEC_PUSH(body->arena, &body->hir->captures, local);
}

static HirLocalId capture_field(Lender *lender, HirLocalId owner, const HirNode *field) {
    Body *body = lender->body;
    const uint64_t key = map_pair(owner.index, field->field.index);
    HirLocalId id = {map_get(&lender->fields, key)};
    if (PRESENT(id))
        return id;
    HirLocal local = *hir_local(body->hir, owner);
    local.name = type_adt_of(body->program, local.type)->variants.items[0].fields.items[field->field.index].name;
    local.type = field->type;
    id = hir_add_local(body->hir, local);
    map_put(body->arena, &lender->fields, key, id.index);
    const HirId base = outer_place(lender, owner);
    const HirId place =
        NODE(body->closure->outer, HIR_FIELD, field->type, lender->span, .field = {base, field->field.index});
    add_capture(lender, id, place, lender->usage[owner.index].is_changed);
    return id;
}

HirList lend_captures(Body *body, Span span) {
    Lender lender = {.body = body, .usage = find_usage(body), .span = span};
    const uint32_t local_count = body->hir->locals.count;
    for (HirLocalId id = {1}; id.index < local_count; id.index++) {
        const Usage *usage = &lender.usage[id.index];
        if (hir_local(body->hir, id)->is_capture && usage->uses != 0 && !is_captured_by_field(body, lender.usage, id))
            add_capture(&lender, id, outer_place(&lender, id), usage->is_changed);
    }
    // Last to first, since a field comes after its base and must still see that as it was.
    for (uint32_t i = body->hir->nodes.count; i-- != 0;) {
        HirNode *node = &body->hir->nodes.items[i];
        const HirLocalId owner = owner_of_field(body, node);
        if (is_captured_by_field(body, lender.usage, owner))
            *node = (HirNode){.kind = HIR_LOCAL,
                              .type = node->type,
                              .span = node->span,
                              .local = capture_field(&lender, owner, node)};
    }
    return (HirList){lender.loans.items, lender.loans.count};
}

// A stand-in is made when its name is looked up, which a use does first, so they are in the order of their first uses.
OwnedCaptures take_captures(Body *body) {
    const Closure *closure = body->closure;
    const Usage *usage = find_usage(body);
    Span *first_uses = ARENA_ARRAY(body->arena, Span, body->hir->locals.count);
    FOR_EACH (const HirNode, node, body->hir->nodes)
        if (node->kind == HIR_LOCAL && first_uses[node->local.index].start == 0)
            first_uses[node->local.index] = node->span;
    OwnedCaptures captures = {0};
    for (HirLocalId id = {1}; id.index < body->hir->locals.count; id.index++) {
        if (!hir_local(body->hir, id)->is_capture || usage[id.index].uses == 0)
            continue;
        const HirId place = add_local_use(closure->outer, closure->outer_locals.items[id.index], first_uses[id.index]);
        VEC_PUSH(body->arena, &captures, (OwnedCapture){place, usage[id.index].is_changed});
        VEC_PUSH(body->arena, &body->hir->captures, id);
    }
    return captures;
}
