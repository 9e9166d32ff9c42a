// The two warnings about a Copy value that is changed as a copy: by a `move` closure (N0403) and by a `for` loop over
// an iterator (N0407). Either is likely a mistake if the next mention of the place, in source order, reads it.
#include "check/body/closures/closures.h"
#include "check/body/places/places.h"

void note_changed_copy(Body *body, DiagCode code, HirId place, Span construct) {
    if (type_is_copy(body->program, type_of(body, place)) && PRESENT(root_local(body, place)))
        VEC_PUSH(body->arena, &body->changed_copies, (ChangedCopy){code, place, construct});
}

static bool are_one_place(const Body *body, const HirNode *one, const HirNode *other) {
    while (one->kind == other->kind && (one->kind == HIR_FIELD || one->kind == HIR_DEREF)) {
        if (one->kind == HIR_FIELD && one->field.index != other->field.index)
            return false;
        one = node_at(body, one->kind == HIR_FIELD ? one->field.base : one->operand);
        other = node_at(body, other->kind == HIR_FIELD ? other->field.base : other->operand);
    }
    return one->kind == HIR_LOCAL && other->kind == HIR_LOCAL && SAME(one->local, other->local);
}

// Nodes are made in about the order of the source, so the search ends soon unless there is no mention.
static HirId next_mention(const Body *body, const ChangedCopy *copy) {
    for (HirId id = {copy->place.index + 1}; id.index < body->hir->nodes.count; id.index++)
        if (span_of(body, id).start >= copy->construct.end &&
            are_one_place(body, node_at(body, id), node_at(body, copy->place)))
            return id;
    return (HirId){0};
}

void warn_of_changed_copies(Body *body) {
    enum { MOST_SEARCHES = 64 };
    if (body->changed_copies.count == 0 || !body->scope.package->is_editable)
        return;
    bool *is_assigned = ARENA_ARRAY(body->arena, bool, body->hir->nodes.count);
    FOR_EACH (const HirNode, node, body->hir->nodes)
        if (node->kind == HIR_ASSIGN)
            is_assigned[node->binary.left.index] = true;
    for (uint32_t i = 0; i < body->changed_copies.count && i < MOST_SEARCHES; i++) {
        const ChangedCopy *copy = &body->changed_copies.items[i];
        const HirId read = next_mention(body, copy);
        if (!PRESENT(read) || is_assigned[read.index])
            continue;
        const bool is_loop = copy->code == DIAG_ITERATOR_COPIED;
        Diagnostic *diagnostic = report(body, copy->code, is_loop ? span_of(body, copy->place) : copy->construct, "%s",
                                        is_loop ? "the loop advances a copy of this iterator"
                                                : "this closure changes its own copy of a variable");
        diag_note(diagnostic, span_of(body, read), "this still sees the old value");
        if (is_loop)
            diag_help(diagnostic, "to advance the iterator itself, put 'borrow mut' before it");
    }
}
