// Which places may be changed, and lending them (§13.2). Whether a loan conflicts with another is decided on NIR.
#include "check/body/constants/constants.h"
#include "check/body/places/places.h"
#include "check/body/values/values.h"

// The part of a place that makes it immutable: a local, a constant or a shared reference. None if it is mutable.
// Beyond a `borrow mut` the variable that holds the reference no longer matters, but a shared reference still does.
static HirId find_immutable_part(const Body *body, HirId id, bool is_behind_reference) {
    for (;;) {
        const HirNode *node = node_at(body, id);
        switch (node->kind) {
        case HIR_FIELD:
            id = node->field.base;
            break;
        case HIR_CONTENTS:
            id = node->operand;
            break;
        case HIR_INDEX:
            id = node->binary.left;
            break;
        case HIR_DEREF:
            if (!shape(body, type_of(body, node->operand))->is_mutable)
                return id;
            is_behind_reference = true;
            id = node->operand;
            break;
        case HIR_LOCAL: {
            const HirLocalKind kind = hir_local(body->hir, node->local)->kind;
            if (type_holds_c_state(body->program, node->type)) // An export's parameter is a C local too.
                return (HirId){0};
            return is_behind_reference || kind == HIR_LOCAL_VAR || kind == HIR_LOCAL_USING ? (HirId){0} : id;
        }
        case HIR_CONSTANT:
            return id;
        default:
            return (HirId){0}; // A temporary.
        }
    }
}

static HirId immutable_part(const Body *body, HirId id) {
    // A stable vector grows even in a `let` (§24.2).
    const bool is_tally = type_is_instance(body->program, type_of(body, id), body->program->lang.stableTally);
    return find_immutable_part(body, id, is_tally);
}

bool is_behind_shared_reference(const Body *body, HirId place) {
    return PRESENT(find_immutable_part(body, place, true));
}

bool is_mutable_place(const Body *body, HirId place) {
    return !PRESENT(immutable_part(body, place));
}

void offer_mutable_loan(const Body *body, Diagnostic *diagnostic, HirId place, const char *marker) {
    const Span span = span_of(body, place);
    if (node_at(body, place)->kind == HIR_SLICE)
        place = node_at(body, place)->slice.base;
    if (!is_rooted_place(body, place))
        return;
    const HirId culprit = immutable_part(body, place);
    const HirNode *part = PRESENT(culprit) ? node_at(body, culprit) : NULL;
    const Span keyword = part && part->kind == HIR_LOCAL ? hir_local(body->hir, part->local)->keyword : (Span){0};
    if (part && keyword.start == 0)
        return;
    diag_fix(
        diagnostic, REPAIR_CERTAIN,
        arena_format(diagnostic->arena, "write '%s' before it%s", marker, part ? ", and declare it with 'var'" : ""),
        (Span){span.start, span.start}, arena_format(diagnostic->arena, "%s ", marker));
    if (part)
        diag_edit(diagnostic, keyword, "var");
}

static void explain_local(Body *body, Diagnostic *diagnostic, const HirLocal *local) {
    const char *name = text_of(body, local->name);
    if (local->keyword.start != 0)
        diag_fix(diagnostic, REPAIR_CERTAIN, "declare it with 'var'", local->keyword, "var");
    if (local->kind != HIR_LOCAL_PARAMETER)
        diag_note(diagnostic, local->span, "'%s' is declared without 'var'", name);
    else if (is_named(body, local->name, "this"))
        diag_help(diagnostic, "a method that changes its receiver takes 'borrow mut this'");
    else
        diag_note(diagnostic, local->span, "a parameter is immutable: copy it to a 'var', or take it as 'borrow mut'");
}

bool require_mutable(Body *body, HirId place, DiagCode code) {
    const HirId culprit = immutable_part(body, place);
    if (!PRESENT(culprit))
        return true;
    const HirNode *part = node_at(body, culprit);
    const Span span = span_of(body, place);
    const char *verb = code == DIAG_IMMUTABLE_ASSIGNMENT ? "assign to" : "mutably borrow";
    const char *extent = SAME(culprit, place) ? "" : "a part of ";
    if (part->kind == HIR_LOCAL) {
        const HirLocal *local = hir_local(body->hir, part->local);
        Diagnostic *diagnostic =
            report(body, code, span, "cannot %s %s'%s', which is immutable", verb, extent, text_of(body, local->name));
        explain_local(body, diagnostic, local);
    } else if (part->kind == HIR_CONSTANT) {
        report(body, code, span, "cannot %s %sa constant", verb, extent);
    } else if (node_at(body, part->operand)->kind == HIR_STATIC_ADDRESS) {
        const Declaration *owner = &program_static(body->program, node_at(body, part->operand)->static_id)->declaration;
        diag_note(
            report(body, code, span, "cannot %s %s'%s', which is immutable", verb, extent, text_of(body, owner->name)),
            owner->span, "only a 'static mut' can be changed");
    } else {
        const HirNode *reference = node_at(body, part->operand);
        Diagnostic *diagnostic = report(body, code, span, "cannot %s what is reached through a shared '%s'", verb,
                                        name_of(body, reference->type));
        if (reference->kind == HIR_LOCAL)
            diag_note(diagnostic, hir_local(body->hir, reference->local)->span, "this allows only reading");
    }
    body->is_poisoned = true;
    return false;
}

HirId lend(Body *body, HirId place, bool is_mutable, BorrowPhase phase, Span span) {
    if (is_valueless(body, place))
        return place;
    if (is_mutable && !require_mutable(body, place, DIAG_IMMUTABLE_BORROW))
        return poison(body, span);
    const TypeId type = type_reference(body->program, type_of(body, place), is_mutable);
    return NODE(body, HIR_BORROW, type, span, .borrow = {place, is_mutable, phase});
}

HirId lend_slice_mutably(Body *body, HirId id, BorrowPhase phase) {
    HirNode slice = *node_at(body, id);
    if (!require_mutable(body, slice.slice.base, DIAG_IMMUTABLE_BORROW))
        return poison(body, slice.span);
    slice.type = type_reference(body->program, shape(body, slice.type)->inner, true);
    slice.slice.is_mutable = true;
    slice.slice.phase = phase;
    return add_node(body, &slice);
}

HirId fail_not_a_place(Body *body, HirId value, const char *verb) {
    const Span span = span_of(body, value);
    if (reads_const_parameter(body, value))
        return fail(body, DIAG_IMMUTABLE_ASSIGNMENT, span, "cannot %s a const parameter", verb);
    Diagnostic *diagnostic =
        report(body, DIAG_NOT_A_PLACE, span, "cannot %s a value: only a variable or a part of one is a place", verb);
    diag_help(diagnostic, "bind the value to a local first");
    return poison(body, span);
}

// An argument's expectation is of the referent already.
static Expectation expected_referent(const Body *body, Expectation expected) {
    const TypeId payload = expected_payload(body, expected);
    return hinted(type_is_thin_reference(body->program, payload) ? shape(body, payload)->inner : expected.type);
}

HirId check_borrow(Body *body, const AstNode *node, Expectation expected) {
    const HirId operand =
        require_value(body, check_expression(body, node->unary.operand, expected_referent(body, expected)));
    const bool is_mutable = node->unary.is_mutable;
    if (is_valueless(body, operand))
        return operand;
    if (node_at(body, operand)->kind == HIR_SLICE && !node_at(body, operand)->slice.is_mutable)
        return is_mutable ? lend_slice_mutably(body, operand, PHASE_AT_ONCE) : operand;
    if (is_mutable && !is_rooted_place(body, operand))
        return fail_not_a_place(body, operand, "mutably borrow");
    // References do not nest: borrowing one lends what it refers to.
    const bool is_reference = shape(body, type_of(body, operand))->kind == TYPE_REFERENCE;
    return lend(body, is_reference ? deref(body, operand) : operand, is_mutable, PHASE_AT_ONCE, node->span);
}
