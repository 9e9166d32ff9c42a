// Boxes, cells and the memory of arenas hold no loan (§18.2, §19.2, §41.1), and the loan analysis relies on that: a
// `Box<dyn I>` forgets the type of its contents, and the others are written through a shared reference. The type
// checker refuses such a type where it is written, but lets a type parameter pass. These are the same rules for its
// instances.
#include "safety/safety.h"

#include "types/associated.h"
#include "types/dyn.h"
#include "types/sharing.h"

bool safety_admit_type(Program *program, TypeId type, Span span, Diagnostics *diagnostics) {
    // A box that is made is first the payload of a result.
    const TypeId made = type_is_result(program, type) ? type_argument(program, type, 0) : type;
    const bool is_box = type_is_box(program, made);
    if ((is_box || type_is_cell(program, made)) && type_is_scoped(program, type_argument(program, made, 0)))
        diag_report(diagnostics, is_box ? DIAG_SCOPED_ARGUMENT : DIAG_SCOPED_CELL, span,
                    "this would put a '%s', which holds a loan, in a %s",
                    type_name(program, type_argument(program, made, 0)), is_box ? "box" : "cell");
    else if (PRESENT(type_field_with_hidden_loans(program, type)))
        diag_report(diagnostics, DIAG_SCOPED_ARGUMENT, span,
                    "this needs a '%s', which would hold a loan that none of its arguments holds",
                    type_name(program, type));
    else
        return true;
    return false;
}

// A child of a task set may outlive any loan (§40.5).
static void admit_children(Program *program, Callee callee, Span span, Diagnostics *diagnostics) {
    const TypeList arguments = type_list(program, callee.arguments);
    FOR_EACH (const TypeId, argument, arguments) {
        const TypeList captures = type_is_task(program, *argument) ? type_fields(program, *argument, 0) : (TypeList){0};
        FOR_EACH (const TypeId, capture, captures)
            if (type_is_scoped(program, *capture))
                diag_report(diagnostics, DIAG_CHILD_HOLDS_LOAN, span,
                            "this child would capture a '%s', and could outlive the loan in it",
                            type_name(program, *capture));
    }
}

void safety_admit_call(Program *program, Callee callee, Span span, Diagnostics *diagnostics) {
    const Function *function = program_function(program, callee.function);
    if (function && function->library.outlives_caller)
        admit_children(program, callee, span, diagnostics);
    const TypeList arguments = type_list(program, callee.arguments);
    for (uint32_t i = 0; function && i < arguments.count; i++) {
        const bool is_pushed = i == 0 && SAME(callee.function, program->lang.sharedPush);
        const bool is_in_region = program_generic(program, function->generics.items[i])->markers & MARKER_INERT;
        if ((is_pushed || is_in_region) && type_is_scoped(program, arguments.items[i]))
            diag_report(diagnostics, DIAG_SCOPED_ARGUMENT, span, "this would put a '%s', which holds a loan, in %s",
                        type_name(program, arguments.items[i]),
                        is_pushed ? "a stable vector through a shared reference" : "an arena or a buffer");
    }
}
