// Checks the limits on instantiation. Each error is reported at the use that asked for the instance.
#include "instances/limits.h"

#include "types/dyn.h"
#include "types/parts.h"

enum { MOST_TYPE_WEIGHT = 1 << 20, MOST_INSTANCES = 1 << 18 };

bool admit_instance(Program *program, Callee callee, Request request, uint32_t count, Diagnostics *diagnostics) {
    uint64_t weight = 0;
    const TypeList arguments = type_list(program, callee.arguments);
    FOR_EACH (const TypeId, argument, arguments)
        weight += type_get(program, *argument)->weight;
    if (count > MOST_INSTANCES) {
        diag_report(diagnostics, DIAG_LIMIT, request.span, "the program needs more than %d functions and instances",
                    MOST_INSTANCES);
        return false;
    }
    if (request.depth <= INSTANCE_MAX_DEPTH && weight <= MOST_TYPE_WEIGHT)
        return true;
    const char *name = PRESENT(callee.function) ? program_function_name(program, callee.function) : "drop";
    Diagnostic *diagnostic =
        weight > MOST_TYPE_WEIGHT
            ? diag_report(diagnostics, DIAG_INSTANTIATION_LIMIT, request.span,
                          "the type arguments of '%s' are made of more than %d types", name, MOST_TYPE_WEIGHT)
            : diag_report(diagnostics, DIAG_INSTANTIATION_LIMIT, request.span,
                          "this instance of '%s' is nested in %d others", name, INSTANCE_MAX_DEPTH);
    diag_help(diagnostic, "generic code that calls itself with a larger type needs instances without end");
    return false;
}

// A box or a collection that is made is first the payload of a result.
static bool admit_allocator(Program *program, TypeId type, Span span, Diagnostics *diagnostics) {
    if (type_is_result(program, type))
        type = type_argument(program, type, 0);
    const TypeId allocator = type_allocator(program, type);
    if (!PRESENT(allocator) || type_is_allocator(program, allocator))
        return true;
    diag_report(diagnostics, DIAG_NOT_AN_ALLOCATOR, span,
                "this needs memory from '%s', and an allocator is a struct without fields or parameters",
                type_name(program, allocator));
    return false;
}

bool admit_sized(Program *program, TypeId type, Span span, Diagnostics *diagnostics) {
    if (!type_misplaces_dyn(program, type))
        return true;
    diag_help(diag_report(diagnostics, DIAG_BAD_INSTANCE, span, "with these type arguments the code would use a '%s'",
                          type_name(program, type)),
              "a 'dyn' has no size, so generic code can hold one only behind a reference or in a box");
    return false;
}

static PartVerdict judge_empty_array(Program *program, TypeId part) {
    const Type *type = type_get(program, part);
    if (type->kind == TYPE_ARRAY)
        return type->length == 0 ? PART_FAILS : PART_LOOK_INSIDE;
    return type_is_struct(program, part) && !type_is_too_heavy(program, part) ? PART_LOOK_INSIDE : PART_PASSES;
}

bool admit_type(Program *program, TypeId type, Span span, Diagnostics *diagnostics) {
    if (!admit_sized(program, type, span, diagnostics) || !safety_admit_type(program, type, span, diagnostics) ||
        !admit_allocator(program, type, span, diagnostics))
        return false;
    Layout layout;
    const TypeKind kind = type_kind(program, type);
    if ((kind != TYPE_ADT && kind != TYPE_ARRAY) || type_least_layout(program, type, &layout))
        return true;
    if (PRESENT(type_find_part(program, type, judge_empty_array))) {
        diag_report(diagnostics, DIAG_BAD_INSTANCE, span, "this needs a '%s', and an array has at least one element",
                    type_name(program, type));
        return false;
    }
    diag_report(diagnostics, DIAG_BAD_ARRAY, span, "this needs a value of type '%s', which is larger than %d bytes",
                type_name(program, type), TYPE_MAX_BYTES);
    return false;
}
