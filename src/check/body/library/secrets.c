// `Secret.wipe` (§42.1), which takes a place or a slice, of a type that may be all zeros.
#include "check/body/calls/calls.h"
#include "check/body/library/library.h"

// A type inside the wiped one, and the innermost field that it lies in.
typedef struct {
    TypeId type;
    const Field *field;
    bool is_hidden; // The caller could not assign to that field.
} WipedPart;

typedef VEC(WipedPart) WipedParts;

static bool is_plain_struct(const Body *body, TypeId type) {
    if (shape(body, type)->kind != TYPE_ADT)
        return false;
    const Adt *adt = type_adt_of(body->program, type);
    return adt->kind == ADT_STRUCT && !PRESENT(adt->methods.drop);
}

static void add_fields(Body *body, WipedPart owner, WipedParts *parts) {
    const Adt *adt = type_adt_of(body->program, owner.type);
    const bool is_foreign = program_package(body->program, &adt->declaration) != body->scope.package;
    const bool is_in_this_file = SAME(adt->declaration.file, body->scope.file);
    const TypeList types = type_fields(body->program, owner.type, 0);
    for (uint32_t i = 0; i < types.count; i++) {
        const Field *field = &adt->variants.items[0].fields.items[i];
        const bool is_hidden = owner.is_hidden || (is_foreign && field->visibility != VISIBILITY_PUBLIC) ||
                               (!is_in_this_file && field->visibility == VISIBILITY_PRIVATE);
        VEC_PUSH(body->arena, parts, (WipedPart){types.items[i], field, is_hidden});
    }
}

// The type is absent if there is no such part. Unsafe code elsewhere may rely on a pointer that it hides.
static WipedPart first_unzeroable(Body *body, TypeId wiped) {
    WipedParts parts = {0};
    Map seen = {0};
    VEC_PUSH(body->arena, &parts, (WipedPart){.type = wiped});
    for (uint32_t i = 0; i < parts.count; i++) {
        const WipedPart part = parts.items[i];
        const Type *type = shape(body, part.type);
        const uint64_t key = map_pair(part.type.index, part.is_hidden);
        if (map_get(&seen, key) || type->has_error)
            continue;
        map_put(body->arena, &seen, key, true);
        if (type->kind == TYPE_ARRAY)
            VEC_PUSH(body->arena, &parts, (WipedPart){type->inner, part.field, part.is_hidden});
        else if (is_plain_struct(body, part.type))
            add_fields(body, part, &parts);
        else if (type->kind == TYPE_POINTER ? part.is_hidden
                                            : type->kind != TYPE_INT && type->kind != TYPE_FLOAT &&
                                                  type->kind != TYPE_BOOL && type->kind != TYPE_C_CHAR)
            return part;
    }
    return (WipedPart){0};
}

static HirId fail_unzeroable(Body *body, TypeId wiped, WipedPart part, Span span) {
    Diagnostic *diagnostic =
        part.field
            ? report(body, DIAG_NOT_ZEROABLE, span, "'%s' cannot be wiped: its field '%s' holds a '%s'%s",
                     name_of(body, wiped), text_of(body, part.field->name), name_of(body, part.type),
                     shape(body, part.type)->kind == TYPE_POINTER ? " that is hidden here, and may need not to be null"
                                                                  : "")
            : report(body, DIAG_NOT_ZEROABLE, span, "'%s' cannot be wiped: zeros may not be a value of it",
                     name_of(body, wiped));
    diag_help(diagnostic, "wipe numbers, or arrays, slices and structs of them; a struct with a drop block wipes its "
                          "fields there");
    return poison(body, span);
}

HirId check_wipe(Body *body, TypeName owner, const AstNode *call) {
    Program *program = body->program;
    const AstNode *callee = syntax(body, call->call.callee);
    if (!type_is_instance(program, owner.type, program->lang.secret) ||
        !SAME(callee->member.name.symbol, function_called_as(program, program->lang.wipeValue, 0)))
        return (HirId){0};
    const char *name = text_of(body, callee->member.name.symbol);
    if (callee->member.type_arguments)
        return fail(body, DIAG_ARGUMENT_COUNT, callee->span, "'%s' takes no type arguments", name);
    if (call->call.arguments.count != 1)
        return fail_argument_count(body, name, 1, call->call.arguments, call->span);
    const AstNode *written = syntax(body, call->call.arguments.items[0]);
    const AstId operand = written->kind == AST_MUT_ARGUMENT ? written->unary.operand : call->call.arguments.items[0];
    const HirId value = require_value(body, check_expression(body, operand, NO_EXPECTATION));
    if (is_valueless(body, value))
        return value;

    const TypeId given = type_of(body, value);
    const bool is_slice = type_is_view(program, given) && !SAME(given, TY(STRING_VIEW));
    const TypeId referent = shape(body, given)->kind == TYPE_REFERENCE ? shape(body, given)->inner : given;
    const TypeId wiped = is_slice ? shape(body, referent)->inner : SAME(given, TY(STRING_VIEW)) ? given : referent;
    const WipedPart obstacle = first_unzeroable(body, wiped);
    if (PRESENT(obstacle.type))
        return fail_unzeroable(body, wiped, obstacle, written->span);
    const FunctionId wipe = is_slice ? program->lang.wipeElements : program->lang.wipeValue;
    const HirId lent =
        pass_argument(body, value, written, type_reference(program, referent, true), program_function(program, wipe));
    return is_error(body, lent)
               ? lent
               : add_call(body, wipe, type_list_intern(program, &wiped, 1), list_of(body, lent), call->span);
}
