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
