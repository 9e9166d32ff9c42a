// Two places overlap when one is a prefix of the other, as `p` is of `p.a`. Some accesses do not go through a
// reference, though: overwriting a reference, or ending its scope, does nothing to what it refers to.
#include "safety/conflicts.h"

static const NirPlace *cut_to_depth(const NirBody *body, const NirPlace *place, uint32_t depth) {
    while (place->depth > depth)
        place = nir_place(body, place->base);
    return place;
}

static bool are_in_one_union(const Analysis *analysis, const NirPlace *a, const NirPlace *b) {
    const TypeId owner = nir_place(analysis->body, a->base)->type;
    if (!type_is_imported(analysis->program, owner) || !SAME(owner, nir_place(analysis->body, b->base)->type))
        return false;
    const Field *fields = type_adt_of(analysis->program, owner)->variants.items[0].fields.items;
    return fields[a->index].overlay != 0 && fields[a->index].overlay == fields[b->index].overlay;
}

// For places of one root and depth. The payloads of two variants share their storage, as two members of a C union do,
// so nothing in them is apart.
static bool are_apart(const Analysis *analysis, const NirPlace *a, const NirPlace *b) {
    const NirBody *body = analysis->body;
    bool apart = false;
    for (; a != b; a = nir_place(body, a->base), b = nir_place(body, b->base)) {
        if (a->kind == b->kind && a->index == b->index)
            continue;
        if (a->kind == PLACE_VARIANT || b->kind == PLACE_VARIANT || are_in_one_union(analysis, a, b))
            apart = false;
        else if (a->kind == b->kind && a->kind != PLACE_INDEX)
            apart = true;
    }
    return apart;
}

// The first reference on the way to `place` that is followed below `depth`, or null.
static const NirPlace *reference_below(const NirBody *body, const NirPlace *place, uint32_t depth) {
    const NirPlace *reference = NULL;
    for (; place->depth > depth; place = nir_place(body, place->base))
        if (place->kind == PLACE_DEREF)
            reference = nir_place(body, place->base);
    return reference;
}

// Whether destroying the base of `reference` at `depth` runs a drop block that could follow it.
static bool drop_reaches(const Analysis *analysis, const NirPlace *reference, uint32_t depth) {
    for (const NirPlace *part = reference; part->depth > depth;) {
        part = nir_place(analysis->body, part->base);
        if (has_drop_block(analysis->program, part->type))
            return true;
    }
    return false;
}

bool access_conflicts(const Analysis *analysis, const Access *access, const Loan *loan) {
    if (access->kind == ACCESS_GUARD || access->kind == ACCESS_BEGIN ||
        (!access_has(access, IS_EXCLUSIVE) && loan->kind != LOAN_MUTABLE))
        return false;
    const NirBody *body = analysis->body;
    const NirPlace *touched = nir_place(body, access->place), *lent = nir_place(body, loan->place);
    if (are_apart(analysis, cut_to_depth(body, touched, lent->depth), cut_to_depth(body, lent, touched->depth)))
        return false;
    // A guard's loan of a reference only keeps it pointing to the same place.
    if (touched->depth > lent->depth)
        return loan->kind != LOAN_GUARD || type_kind(analysis->program, lent->type) != TYPE_REFERENCE;
    const NirPlace *reference = reference_below(body, lent, touched->depth);
    if (!reference)
        return true;
    if (access->kind == ACCESS_DROP || access->kind == ACCESS_OVERWRITE)
        return drop_reaches(analysis, reference, touched->depth);
    return access->kind != ACCESS_MEASURE && !access_has(access, IS_DISCARD);
}

bool access_ends_loan(const Analysis *analysis, const Access *access, const Loan *loan) {
    const NirBody *body = analysis->body;
    if (access->kind != ACCESS_WRITE)
        return access->kind == ACCESS_END;
    // With a computed index, one place can be a different element each time.
    const NirPlace *written = nir_place(body, access->place);
    for (const NirPlace *part = written; part->depth != 0; part = nir_place(body, part->base))
        if (part->kind == PLACE_INDEX)
            return false;
    return place_starts_with(body, loan->place, access->place) &&
           reference_below(body, nir_place(body, loan->place), written->depth);
}

// Reporting.

static Diagnostic *report_end(Analysis *analysis, const Access *access) {
    const NirLocal *local = nir_local(analysis->body, access->root);
    if (type_is_environment(analysis->program, local->type))
        return diag_report(analysis->diagnostics, DIAG_ENDS_WHILE_BORROWED, access->span,
                           "a closure is used after the block that it was made in ends");
    if (!PRESENT(local->name)) {
        Diagnostic *diagnostic = diag_report(analysis->diagnostics, DIAG_ENDS_WHILE_BORROWED, local->span,
                                             "temporary value dropped while still borrowed");
        diag_label(diagnostic, "this lasts only for its statement or branch");
        diag_help(diagnostic, "bind the value to a local first");
        return diagnostic;
    }
    const char *name = describe_place(analysis, local->place);
    Diagnostic *diagnostic = diag_report(analysis->diagnostics, DIAG_ENDS_WHILE_BORROWED, access->span,
                                         "%s goes out of scope while still borrowed", name);
    diag_label(diagnostic, "%s ends here", name);
    return diagnostic;
}

static const char *verb_of(AccessKind kind) {
    switch (kind) {
    case ACCESS_BORROW:
        return "borrow";
    case ACCESS_BORROW_MUT:
        return "mutably borrow";
    case ACCESS_MOVE:
        return "move";
    case ACCESS_WRITE:
    case ACCESS_OVERWRITE:
        return "assign to";
    default:
        return "read";
    }
}

static bool is_held_by_task_scope(const Analysis *analysis, const Access *later_use) {
    return later_use && type_is_instance(analysis->program, nir_local(analysis->body, later_use->root)->type,
                                         analysis->program->lang.scope);
}

// A read of what a scope's child changes has the code of two children that conflict (§40.5).
static DiagCode code_of(const Analysis *analysis, const Access *access, const Access *later_use) {
    if (access_has(access, IS_CHANGE))
        return DIAG_WRITE_WHILE_BORROWED;
    const bool borrows = access->kind == ACCESS_BORROW || access->kind == ACCESS_BORROW_MUT;
    return borrows || is_held_by_task_scope(analysis, later_use) ? DIAG_BORROW_CONFLICT : DIAG_READ_WHILE_BORROWED;
}

static void note_later_use(Analysis *analysis, Diagnostic *diagnostic, const Access *access, const Access *use) {
    if (!use) {
        diag_note(diagnostic, (Span){0}, "the borrow is stored through a parameter, so it outlasts this function");
        return;
    }
    const char *when = use->statement < access->statement ? ", in the next pass of the loop" : "";
    const char *holder = describe_place(analysis, nir_local(analysis->body, use->root)->place);
    const NirKind kind = analysis->body->statements.items[use->statement].kind;
    if (kind == NIR_DROP)
        diag_note(diagnostic, use->span, "the borrow may be used when %s is destroyed here%s", holder, when);
    else if (kind == NIR_KEEP_ALIVE)
        diag_note(diagnostic, (Span){0}, "a 'mut' argument is reserved from where it stands until the call");
    else if (kind == NIR_RETURN)
        diag_note(diagnostic, (Span){0}, "the borrow is returned to the caller");
    else if (PRESENT(nir_local(analysis->body, use->root)->name))
        diag_note(diagnostic, use->span, "the borrow is used later here, through %s%s", holder, when);
    else
        diag_note(diagnostic, analysis->body->statements.items[use->statement].span, "the borrow is used later here%s",
                  when);
}

void report_conflict(Analysis *analysis, const Access *access, const Loan *loan, const Access *later_use) {
    const Span origin = analysis->body->statements.items[loan->statement].span;
    const char *touched = describe_place(analysis, access->place), *lent = describe_place(analysis, loan->place);
    const char *manner = loan->kind == LOAN_MUTABLE ? "mutably " : "";
    if (loan->kind == LOAN_GUARD) {
        Diagnostic *diagnostic = diag_report(analysis->diagnostics, DIAG_GUARD_CHANGES_SCRUTINEE, access->span,
                                             "cannot %s %s in a match guard", verb_of(access->kind), touched);
        diag_note(diagnostic, origin, "the match relies on what it has tested of %s", lent);
        return;
    }
    Diagnostic *diagnostic =
        access_has(access, IS_OF_SCOPE)
            ? report_end(analysis, access)
            : diag_report(analysis->diagnostics, code_of(analysis, access, later_use), access->span,
                          "cannot %s %s while %s is %sborrowed", verb_of(access->kind), touched,
                          strcmp(touched, lent) == 0 ? "it" : lent, manner);
    if (origin.start != diagnostic->span.start || origin.end != diagnostic->span.end)
        diag_note(diagnostic, origin, "%s is %sborrowed here%s", lent, manner,
                  loan->statement > access->statement ? ", in an earlier pass of the loop" : "");
    else if (!access_has(access, IS_OF_SCOPE))
        diag_label(diagnostic, "the borrow made here in an earlier pass of the loop is still in use");
    note_later_use(analysis, diagnostic, access, later_use);
}
