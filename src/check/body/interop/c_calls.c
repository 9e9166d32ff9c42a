// The special rules of calls to and from C: variadic arguments (§28.2), `callerAddress()` (§28.4) and `c"…"` (§22.3).
#include "check/body/calls/calls.h"
#include "check/body/interop/interop.h"

static bool survives_promotion(const Type *type) {
    return type->kind == TYPE_POINTER || (type->kind == TYPE_INT && type->bits >= 32) ||
           (type->kind == TYPE_FLOAT && type->bits == 64);
}

// Null if no conversion is the obvious one.
static const char *widening_of(const Type *type) {
    if (type->kind == TYPE_INT)
        return type->is_signed ? "as i32" : "as u32";
    if (type->kind == TYPE_FLOAT)
        return "as f64";
    return type->kind == TYPE_BOOL ? "as i32" : type->kind == TYPE_C_CHAR ? "as u8 as i32" : NULL;
}

HirId check_further_argument(Body *body, AstId id) {
    const HirId value = check_untyped_value(body, id, NO_TYPE);
    const Type *type = shape(body, type_of(body, value));
    if (is_valueless(body, value) || survives_promotion(type))
        return value;
    const Span span = syntax(body, id)->span;
    Diagnostic *diagnostic =
        report(body, DIAG_BAD_VARIADIC_ARGUMENT, span, "a '%s' cannot be a further argument of a variadic function",
               name_of(body, type_of(body, value)));
    if (widening_of(type))
        diag_help(diagnostic, "C would pass a wider type, so widen it with '%s'", widening_of(type));
    else
        diag_help(diagnostic, "pass an integer of 32 or 64 bits, an 'f64' or a raw pointer");
    return poison(body, span);
}

HirId check_caller_address(Body *body, const AstNode *call) {
    if (call->call.arguments.count != 0)
        return fail_argument_count(body, "callerAddress", 0, call->call.arguments, call->span);
    if (syntax(body, call->call.callee)->member.type_arguments)
        return fail(body, DIAG_ARGUMENT_COUNT, call->span, "'callerAddress' takes no type arguments");
    if (!body->function || body->function->c.entry != C_ENTRY_EXPORT || PRESENT(body->function->stand_in))
        return fail(body, DIAG_MISPLACED_CALLER_ADDRESS, call->span,
                    "'callerAddress()' belongs in an '@export' function's own body, and not in one of a '@cfg' pair");
    body->program->functions.items[body->hir->function.index]->c.reads_caller = true;
    return add_call(body, body->program->lang.returnAddress, (TypeListId){0}, (HirList){0}, call->span);
}

// The library's `CStr` is one slice, of the text and its NUL.
HirId add_c_string(Body *body, Symbol text, Span span) {
    Program *program = body->program;
    const Symbol bytes = intern(program->interner, text_of(body, text), symbol_length(program->interner, text) + 1);
    HirNode node = {.kind = HIR_STRUCT, .type = program_adt(program, program->lang.cStr)->type, .span = span};
    LIST_ALLOC(body->arena, &node.structure, 1);
    node.structure.items[0].value = NODE(body, HIR_TEXT, type_slice(program, TY(U8), false), span, .text = bytes);
    return add_node(body, &node);
}

Symbol constant_c_text(Body *body, HirId id) {
    const HirNode *node = node_at(body, id);
    Symbol bytes = {0};
    if (node->kind == HIR_CONSTANT)
        bytes = program_constant(body->program, node->constant)->value->elements.items[0]->text;
    else if (node->kind == HIR_STRUCT && node_at(body, node->structure.items[0].value)->kind == HIR_TEXT)
        bytes = node_at(body, node->structure.items[0].value)->text;
    Interner *interner = body->program->interner;
    return PRESENT(bytes) ? intern(interner, symbol_text(interner, bytes), symbol_length(interner, bytes) - 1) : bytes;
}

HirId as_c_argument(Body *body, const Function *callee, HirId argument) {
    enum { LONGEST_STRING = 4095 }; // C11 5.2.4.1
    const HirNode *call = node_at(body, argument);
    if (!(callee->is_variadic || callee->c.is_macro) || call->kind != HIR_CALL ||
        !SAME(call->call.callee.function, body->program->lang.cStrAddress))
        return argument;
    const HirNode *receiver = node_at(body, call->call.arguments.items[0]);
    if (receiver->kind != HIR_STRUCT)
        return argument;
    const HirId text = receiver->structure.items[0].value;
    return node_at(body, text)->kind == HIR_TEXT &&
                   symbol_length(body->program->interner, node_at(body, text)->text) <= LONGEST_STRING
               ? text
               : argument;
}

HirId cast_repr_enum(Body *body, HirId value, TypeId type, Span span) {
    const TypeId from = type_of(body, value);
    if (!type_is_enum(body->program, from) || !SAME(type_adt_of(body->program, from)->c.tag_type, type) ||
        type_adt_of(body->program, from)->variants.count == 0)
        return (HirId){0};
    const HirNode *node = node_at(body, value);
    if (node->kind == HIR_VARIANT)
        return add_integer(body, type, type_adt_of(body->program, from)->variants.items[node->variant.index].c_value,
                           span);
    return NODE(body, HIR_CAST, type, span, .cast = {.operand = value, .kind = CAST_INTEGER});
}
