// Decides which expressions may initialise a static (§39.4). It looks only at their form, so a `@constant` function is
// checked once, whatever its arguments will be, and initialisers.c never meets an expression that it cannot evaluate.
#include "check/body/constants/constants.h"

typedef struct {
    Body *body;
    bool is_repeated; // In ordinary code, where the one value is laid down many times.
    HirId culprit;
    const char *reason;
} Judge;

static bool is_initialiser(Judge *judge, HirId id);

static bool refuse(Judge *judge, HirId culprit, const char *reason) {
    judge->culprit = culprit;
    judge->reason = reason;
    return false;
}

static bool are_initialisers(Judge *judge, HirList list) {
    FOR_EACH (const HirId, id, list)
        if (!is_initialiser(judge, *id))
            return false;
    return true;
}

// A static, or a field or an element of one.
static bool is_static_place(Judge *judge, HirId id) {
    const HirNode *node = node_at(judge->body, id);
    if (node->kind == HIR_FIELD)
        return is_static_place(judge, node->field.base);
    if (node->kind == HIR_INDEX)
        return is_static_place(judge, node->binary.left) && is_initialiser(judge, node->binary.right);
    const HirNode *reference = node->kind == HIR_DEREF ? node_at(judge->body, node->operand) : node;
    if (reference->kind == HIR_BORROW)
        return is_static_place(judge, reference->borrow.place);
    return reference->kind == HIR_STATIC_ADDRESS ||
           refuse(judge, id, "only a static, and what lies within one, has an address at compile time");
}

static bool is_address(Judge *judge, HirId id) {
    const HirNode *node = node_at(judge->body, id);
    if (node->kind != HIR_BORROW)
        return is_initialiser(judge, id);
    const HirNode *place = node_at(judge->body, node->borrow.place);
    if (type_is_view(judge->body->program, node->type))
        return is_initialiser(judge, place->operand);
    return is_static_place(judge, node->borrow.place);
}

static bool is_conversion(Judge *judge, HirId id) {
    const HirNode *node = node_at(judge->body, id);
    const HirNode *operand = node_at(judge->body, node->cast.operand);
    if (node->cast.kind == CAST_TO_POINTER)
        return is_address(judge, node->cast.operand);
    if (node->cast.kind == CAST_INTEGER_TO_POINTER)
        return (operand->kind == HIR_INT && operand->integer == 0) ||
               refuse(judge, id, "the only number that is an address at compile time is 0");
    if (node->cast.kind == CAST_POINTER_TO_INTEGER)
        return refuse(judge, id, "an address is not a number until the program is linked");
    return is_initialiser(judge, node->cast.operand);
}

static bool is_macro_argument(Judge *judge, HirId id, TypeId result) {
    const Body *body = judge->body;
    if (node_at(body, id)->kind != HIR_HERE)
        return is_initialiser(judge, id);
    if (!SAME(shape(body, type_of(body, id))->inner, result))
        return refuse(judge, id, "'here' points to the macro's result, and this parameter points to another type");
    return body->is_static_data || refuse(judge, id, "'here' has no meaning in a function that can run at run time");
}

static bool is_constant_call(Judge *judge, HirId id) {
    const Body *body = judge->body;
    const HirNode *node = node_at(body, id);
    const Function *callee = program_function(body->program, node->call.callee.function);
    const bool asks_layout = intrinsic_has(callee->intrinsic, TRAIT_ASKS_LAYOUT);
    if (callee->call_time == CALLED_AT_RUN_TIME && !asks_layout && callee->intrinsic != INTRINSIC_LITERAL_OR &&
        !reads_const_parameter(body, id) && !SAME(node->call.callee.function, body->program->lang.bytes) &&
        !SAME(node->call.callee.function, body->program->lang.cStrAddress))
        return refuse(judge, id, "only a '@constant' function can be called at compile time");
    if (callee->call_time == CALLED_AT_COMPILE_TIME && !body->is_static_data &&
        type_is_struct(body->program, node->type))
        return refuse(judge, id, "this gives a C initialiser, which a function that can run at run time cannot use");
    if (callee->kind != FUNCTION_EXTERN)
        return are_initialisers(judge, node->call.arguments);
    FOR_EACH (const HirId, argument, node->call.arguments)
        if (!is_macro_argument(judge, *argument, node->type))
            return false;
    return true;
}

// A parameter that is not Copy is one value at run time, and a repeat would make several of it.
static bool is_parameter(Judge *judge, HirId id) {
    const Body *body = judge->body;
    const bool is_usable =
        body->is_initialiser && (!judge->is_repeated || type_is_copy(body->program, type_of(body, id)));
    return is_usable || refuse(judge, id, "this is known only at run time");
}

static bool is_literal(Judge *judge, HirId id) {
    const Body *body = judge->body;
    const HirNode *node = node_at(body, id);
    if (!body->function && PRESENT(type_adt_of(body->program, node->type)->methods.placed))
        return refuse(judge, id,
                      "a '@placed' method does not run for a static: use a '@constant' function that does its work");
    FOR_EACH (const HirFieldValue, field, node->structure)
        if (!is_initialiser(judge, field->value))
            return false;
    return true;
}

static const char *why_not(const Body *body, const HirNode *node) {
    if (node->kind == HIR_HERE)
        return "'here' can only be an argument of a C constant macro";
    if (node->kind == HIR_DEREF && node_at(body, node->operand)->kind == HIR_STATIC_ADDRESS)
        return "a static is read at run time: only its address is known before";
    if (shape(body, node->type)->kind == TYPE_REFERENCE)
        return "the only reference that a static can start with is constant text";
    return "it is made of constants, literals, addresses and calls of '@constant' functions";
}

static bool is_initialiser(Judge *judge, HirId id) {
    const HirNode *node = node_at(judge->body, id);
    switch (node->kind) {
    case HIR_INT:
    case HIR_TEXT:
    case HIR_CONSTANT:
        return true;
    case HIR_EMPTY_SLICE: // The elements of a new vector.
        return judge->body->scope.package->is_privileged || refuse(judge, id, why_not(judge->body, node));
    case HIR_FUNCTION_ADDRESS:
        return !PRESENT(program_function(judge->body->program, node->call.callee.function)->closure.enclosing) ||
               refuse(judge, id, "a closure has no address at compile time: name a function");
    case HIR_LOCAL:
        return is_parameter(judge, id);
    case HIR_UNARY:
        return is_initialiser(judge, node->binary.left);
    case HIR_BINARY:
    case HIR_AND:
    case HIR_OR:
        return is_initialiser(judge, node->binary.left) && is_initialiser(judge, node->binary.right);
    case HIR_CAST:
        return is_conversion(judge, id);
    case HIR_CALL:
        return is_constant_call(judge, id);
    case HIR_STRUCT:
        return is_literal(judge, id);
    case HIR_VARIANT:
        return are_initialisers(judge, node->variant.payloads);
    case HIR_ARRAY:
    case HIR_TABLE:
        return are_initialisers(judge, node->list);
    case HIR_REPEAT:
        return is_initialiser(judge, node->operand);
    default:
        return refuse(judge, id, why_not(judge->body, node));
    }
}

bool require_initialiser(Body *body, HirId value) {
    Judge judge = {.body = body};
    if (is_initialiser(&judge, value))
        return true;
    diag_help(report(body, DIAG_BAD_INITIALISER, span_of(body, judge.culprit), "this is not a static initialiser"),
              "%s", judge.reason);
    return false;
}

// What runs at compile time only is judged as a whole, by require_initialiser.
bool is_repeatable(Body *body, HirId value) {
    const HirNode *node = node_at(body, value);
    if (node->kind == HIR_VARIANT && node->variant.payloads.count == 0)
        return true;
    return body->is_static_data || (!type_needs_drop(body->program, node->type) &&
                                    is_initialiser(&(Judge){.body = body, .is_repeated = true}, value));
}

HirId returned_value(const HirBody *hir) {
    const HirList statements = hir_node(hir, hir->root)->block.statements;
    const HirNode *only = statements.count == 1 ? hir_node(hir, statements.items[0]) : NULL;
    return only && only->kind == HIR_RETURN ? only->operand : (HirId){0};
}

void check_constant_function(Body *body) {
    const HirId value = returned_value(body->hir);
    if (PRESENT(value))
        require_initialiser(body, value);
    else
        report(body, DIAG_BAD_INITIALISER, body->function->declaration.span,
               "the body of a '@constant' function is one expression: '=> e;' or '{ return e; }'");
}
