// `move` literals (§36.5). The value of one is a struct of its captures, and its body is a function that takes that
// struct last: by reference if it may be called again, and by value if it runs once. The rules for fields do the rest.
#include "check/body/closures/closures.h"
#include "check/body/interop/interop.h"
#include "check/body/places/places.h"
#include "check/body/tasks/tasks.h"

// What the context asks of the literal.
typedef struct {
    ClosureHint hint;
    TypeId dyn; // Absent if it runs once.
    unsigned markers;
} Demand;

HirId fail_misplaced_move(Body *body, const AstNode *literal) {
    diag_help(report(body, DIAG_MISPLACED_MOVE_CLOSURE, literal->span, "a 'move' closure cannot stand here"),
              "box it, as in 'let f: Box<dyn fn()> = Box.create(move () => …)!', or give it to 'Thread.spawn'");
    return poison(body, literal->span);
}

static bool admit_capture(Body *body, OwnedCapture capture, const Demand *demand) {
    Program *program = body->program;
    const HirNode place = *node_at(body, capture.place);
    const char *name = text_of(body, hir_local(body->hir, place.local)->name), *type = name_of(body, place.type);
    const Marker crossing = demand->markers & MARKER_SHARE ? MARKER_SHARE : MARKER_SEND;
    if (type_is_scoped(program, place.type))
        report(body, DIAG_SCOPED_CAPTURE, place.span,
               "a 'move' closure cannot capture '%s': it could outlive the loan in a '%s'", name, type);
    else if ((demand->markers & crossing) && !type_has_marker(program, place.type, crossing))
        note_sharing_fault(body->checker, place.type, crossing,
                           report(body, DIAG_NOT_THREAD_SAFE, place.span,
                                  "this closure cannot capture '%s': a '%s' is not %s", name, type,
                                  crossing == MARKER_SEND ? "Send" : "Share"));
    else if (capture.is_changed && PRESENT(demand->dyn) && !shape(body, demand->dyn)->is_mutable)
        diag_help(report(body, DIAG_FUNCTION_CONVERSION, place.span, "expected a '%s', but this closure changes '%s'",
                         name_of(body, demand->dyn), name),
                  "a closure that changes what it owns is a 'dyn mut fn'");
    else
        return !is_error(body, require_movable(body, capture.place));
    return false;
}

static bool has_signature(Body *body, const Body *inner, const Demand *demand, Span span) {
    const Type *wanted = type_signature(body->program, demand->hint.type);
    if (!wanted)
        return true;
    const TypeId found = type_of_instance(body, closure_callee(inner), wanted->form, wanted->effects);
    if (!SAME(found, demand->hint.type))
        report(body, DIAG_TYPE_MISMATCH, span, "expected '%s', found '%s'", name_of(body, demand->hint.type),
               name_of(body, found));
    return SAME(found, demand->hint.type);
}

void finish_owning_code(Body *inner, TypeId receiver, Span span) {
    Program *program = inner->program;
    program->functions.items[inner->hir->function.index]->closure.owns_captures = true;
    finish_closure_code(
        inner, &(Parameter){.name = intern_text(program->interner, "captures"), .span = span, .type = receiver}, 1);
}

static HirId check_owning_closure(Body *body, const AstNode *literal, const Demand *demand) {
    if (literal->closure.is_async)
        return fail_misplaced_literal(body, literal);
    Program *program = body->program;
    Closure closure = {.outer = body, .runs_once = !PRESENT(demand->dyn)};
    Body inner;
    if (!check_closure_code(&inner, &closure, literal, demand->hint) ||
        !has_signature(body, &inner, demand, literal->span))
        return poison(body, literal->span);
    const OwnedCaptures captures = take_captures(&inner);
    OwningClosure record = {closure_callee(&inner), inner.function->result, .runs_once = closure.runs_once};
    HirNode value = {.kind = HIR_STRUCT, .span = literal->span};
    LIST_ALLOC(body->arena, &record.captures, captures.count);
    LIST_ALLOC(body->arena, &value.structure, captures.count);
    bool is_valid = true;
    for (uint32_t i = 0; i < captures.count; i++) {
        const HirLocal *local = hir_local(inner.hir, inner.hir->captures.items[i]);
        record.captures.items[i] = (Field){.name = local->name, .type = local->type};
        value.structure.items[i] = (HirFieldValue){i, captures.items[i].place};
        if (captures.items[i].is_changed)
            note_changed_copy(body, DIAG_COPY_CHANGED_IN_CLOSURE, captures.items[i].place, literal->span);
        is_valid &= admit_capture(body, captures.items[i], demand);
    }
    if (!is_valid)
        return poison(body, literal->span);
    value.type = type_owning_closure(program, &record);
    const TypeId receiver =
        closure.runs_once ? value.type : type_reference(program, value.type, shape(body, demand->dyn)->is_mutable);
    finish_owning_code(&inner, receiver, literal->span);
    return add_node(body, &value);
}

HirId check_boxed_closure(Body *body, const AstNode *literal, TypeId dyn) {
    const Type *type = shape(body, dyn);
    return check_owning_closure(body, literal, &(Demand){closure_hint(body, type->inner), dyn, type->markers});
}

HirId check_run_once_closure(Body *body, const AstNode *literal, const Generic *parameter, TypeId result) {
    if (literal->closure.parameters.count != 0)
        return fail(body, DIAG_TYPE_MISMATCH, literal->span, "a closure that runs once takes no parameters");
    return check_owning_closure(body, literal, &(Demand){.hint.result = result, .markers = parameter->markers});
}
