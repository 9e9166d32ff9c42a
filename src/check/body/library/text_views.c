// Text where a view of other bytes is wanted: an `OsStringView` (§22.6) or a `ByteStringView` (§22.5).
#include "check/body/calls/calls.h"
#include "check/body/library/library.h"

bool is_view_made_by(const Body *body, TypeId type, FunctionId conversion) {
    return PRESENT(conversion) && SAME(type, program_function(body->program, conversion)->result);
}

HirId convert_text(Body *body, HirId value, FunctionId conversion) {
    const TypeId type = type_of(body, value);
    const bool is_string = SAME(viewed_type(body, type), TY(STRING_VIEW));
    if (!is_string && !can_coerce(body, type, TY(STRING_VIEW)))
        return value;
    const HirId text =
        is_string ? lend_collection(body, value, false, PHASE_AT_ONCE) : coerce(body, value, TY(STRING_VIEW));
    return is_error(body, text)
               ? text
               : add_call(body, conversion, (TypeListId){0}, list_of(body, text), span_of(body, value));
}

bool is_byte_view(const Body *body, TypeId type) {
    return is_view_made_by(body, type, body->program->lang.textAsByteView);
}

HirId bytes_of_view(Body *body, HirId value) {
    const TypeId type = type_of(body, value);
    if (!is_byte_view(body, type))
        return value;
    return NODE(body, HIR_FIELD, type_fields(body->program, type, 0).items[0], span_of(body, value),
                .field = {value, 0});
}

HirId literal_as_needle(Body *body, HirId value, TypeId parameter, const Function *callee) {
    Program *program = body->program;
    if (node_at(body, value)->kind != HIR_TEXT || !callee || callee->receiver == AST_NO_RECEIVER ||
        !SAME(type_of(body, value), TY(STRING_VIEW)) || !SAME(parameter, callee->parameters.items[0].type) ||
        !SAME(parameter, type_slice(program, TY(U8), false)) ||
        !program_package(program, &callee->declaration)->is_standard)
        return value;
    return NODE(body, HIR_TEXT, parameter, span_of(body, value), .text = node_at(body, value)->text);
}
