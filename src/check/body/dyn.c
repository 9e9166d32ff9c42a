// Conversions to a `dyn` type (§37.2, §38.4), which happen only where one is expected.
#include "check/body/body.h"

// One `dyn` becomes another only by losing markers.
static bool may_become(const Body *body, TypeId from, TypeId dyn) {
    Program *program = body->program;
    const Type *have = shape(body, from), *wanted = shape(body, dyn);
    if (have->kind == TYPE_DYN)
        return !SAME(from, dyn) && SAME(type_unmarked(program, from), type_unmarked(program, dyn)) &&
               (wanted->markers & ~have->markers) == 0;
    return PRESENT(wanted->interface);
}

TypeId type_behind_dyn(const Body *body, TypeId given, TypeId dyn) {
    Program *program = body->program;
    const Type *wanted = shape(body, dyn);
    if (type_is_thin_reference(program, given))
        given = shape(body, given)->inner;
    while (
        type_is_box(program, given) &&
        !(PRESENT(wanted->interface) && type_implements(program, given, (Bound){wanted->interface, wanted->arguments})))
        given = type_contents(program, given);
    return given;
}

bool converts_to_dyn(const Body *body, TypeId from, TypeId to) {
    const Program *program = body->program;
    if (!type_is_wide(program, to))
        return false;
    const TypeId dyn = type_target(program, to);
    if (type_is_box(program, to))
        return type_is_box(program, from) && SAME(type_argument(program, from, 1), type_argument(program, to, 1)) &&
               may_become(body, type_contents(program, from), dyn);
    return type_is_thin_reference(program, from) && shape(body, from)->is_mutable >= shape(body, to)->is_mutable &&
           may_become(body, type_behind_dyn(body, from, dyn), dyn);
}

bool require_fit_for_dyn(Body *body, TypeId concrete, TypeId dyn, Span span) {
    const Type *wanted = shape(body, dyn);
    if (!require_bound(body->checker, concrete, (Bound){wanted->interface, wanted->arguments}, span))
        return false;
    const Marker crossing = wanted->markers & MARKER_SHARE ? MARKER_SHARE : MARKER_SEND;
    if (!(wanted->markers & crossing) || type_has_marker(body->program, concrete, crossing))
        return true;
    note_sharing_fault(body->checker, concrete, crossing,
                       report(body, DIAG_NOT_THREAD_SAFE, span, "a '%s' is not %s, so it cannot become a '%s'",
                              name_of(body, concrete), crossing == MARKER_SEND ? "Send" : "Share", name_of(body, dyn)));
    return false;
}

HirId make_dyn(Body *body, HirId value, TypeId type) {
    Program *program = body->program;
    const TypeId dyn = type_target(program, type), have = type_of(body, value);
    const bool is_box = type_is_box(program, type);
    const TypeId concrete = is_box ? type_contents(program, have) : type_behind_dyn(body, have, dyn);
    const Span span = span_of(body, value);
    if (!type_is_dyn(program, concrete) && !require_fit_for_dyn(body, concrete, dyn, span))
        return poison(body, span);
    if (!is_box)
        value = coerce(body, value, type_reference(program, concrete, shape(body, type)->is_mutable));
    return is_error(body, value) ? value
                                 : NODE(body, HIR_CAST, type, span, .cast = {.operand = value, .kind = CAST_DYN});
}
