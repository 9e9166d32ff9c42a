// Constants (§10): checked like any expression, then evaluated on their HIR.
#include "check/body/constants/constants.h"
#include "check/body/interop/interop.h"
#include "types/c_members.h"
#include "types/floats.h"
#include "types/integer.h"

enum { MOST_NESTED_CONSTANTS = 1000 };

HirId fail_arithmetic(Body *body, Operator op, TypeId id, uint64_t left, uint64_t right, Span span) {
    const Type *type = shape(body, id);
    uint64_t ignored = 0;
    const IntegerFault fault = integer_apply(type, op, left, right, &ignored);
    if (fault == INTEGER_DIVIDE_BY_ZERO)
        return fail(body, DIAG_NOT_CONSTANT, span, "this divides by zero");
    if (fault == INTEGER_BAD_SHIFT)
        return fail(body, DIAG_NOT_CONSTANT, span, "a '%s' can be shifted only by 0 to %d", name_of(body, id),
                    type->bits - 1);
    Buffer operation = {.arena = body->arena};
    buffer_text(&operation, op == OP_NEG ? "the negation of " : "");
    integer_print(&operation, type, left);
    if (op != OP_NEG) {
        buffer_format(&operation, " %s ", operator_text(op));
        integer_print(&operation, type, right);
    }
    return fail(body, DIAG_NOT_CONSTANT, span, "%s does not fit in '%s'", buffer_string(&operation), name_of(body, id));
}

Value *new_value(Body *body, ValueKind kind, TypeId type, uint32_t element_count) {
    Value *value = ARENA_NEW(body->program->arena, Value);
    *value = (Value){.kind = kind, .type = type};
    if (element_count != 0)
        LIST_ALLOC(body->program->arena, &value->elements, element_count);
    return value;
}

static const Value *integer_value(Body *body, TypeId type, uint64_t integer) {
    Value *value = new_value(body, VALUE_INT, type, 0);
    value->integer = integer;
    return value;
}

static const Value *fail_not_constant(Body *body, const HirNode *node) {
    Diagnostic *diagnostic = report(body, not_constant_code(body), node->span, "%s is not a constant expression",
                                    node->kind == HIR_CALL ? "a call" : "this");
    diag_help(diagnostic, "a constant is made of literals, other constants, operators, 'as' and 'truncate'");
    return NULL;
}

static const Value *evaluate_operation(Body *body, const HirNode *node) {
    const Value *left = evaluate(body, node->binary.left);
    if (!left)
        return NULL;
    if (left->kind != VALUE_INT)
        return fail_not_constant(body, node);
    if (node->kind == HIR_AND || node->kind == HIR_OR)
        return left->integer == (node->kind == HIR_OR) ? left : evaluate(body, node->binary.right);
    const Value *right = node->kind == HIR_UNARY ? left : evaluate(body, node->binary.right);
    if (!right)
        return NULL;
    if (right->kind != VALUE_INT || PRESENT(shape(body, node_to_evaluate(body, node->binary.left).type)->inner))
        return fail_not_constant(body, node);
    if (type_is_float(body->program, left->type))
        return integer_value(body, node->type,
                             float_apply(shape(body, left->type), node->binary.op, left->integer, right->integer));
    const TypeId type = SAME(left->type, TY(C_CHAR)) ? TY(U8) : left->type;
    uint64_t result = 0;
    if (integer_apply(shape(body, type), node->binary.op, left->integer, right->integer, &result) == INTEGER_OK)
        return integer_value(body, node->type, result);
    fail_arithmetic(body, node->binary.op, type, left->integer, right->integer, node->span);
    return NULL;
}

// `as` is a constant expression, and a `round` that may round is not.
static const Value *evaluate_widening(Body *body, const HirNode *node, const Value *operand) {
    const Type *from = shape(body, operand->type), *to = shape(body, node->type);
    return float_holds_all(to, from) ? integer_value(body, node->type, float_widen(to, from, operand->integer))
                                     : fail_not_constant(body, node);
}

static const Value *evaluate_cast(Body *body, const HirNode *node) {
    if (node->cast.kind != CAST_INTEGER && node->cast.kind != CAST_TO_FLOAT)
        return fail_not_constant(body, node);
    const Value *operand = evaluate(body, node->cast.operand);
    if (operand && operand->kind != VALUE_INT)
        return fail_not_constant(body, node);
    if (operand && node->cast.kind == CAST_TO_FLOAT)
        return evaluate_widening(body, node, operand);
    const Type *type = shape(body, SAME(node->type, TY(C_CHAR)) ? TY(U8) : node->type);
    if (operand && node->cast.is_checked && !integer_is_kept(type, shape(body, operand->type), operand->integer)) {
        report(body, DIAG_NOT_CONSTANT, node->span, "this value does not fit in '%s', which has %d bits on this target",
               name_of(body, node->type), type->bits);
        return NULL;
    }
    return operand ? integer_value(body, node->type, integer_truncate(type, operand->integer)) : NULL;
}

static const Value *evaluate_aggregate(Body *body, const HirNode *node) {
    const bool is_struct = node->kind == HIR_STRUCT;
    const uint32_t count = is_struct ? node->structure.count : node->list.count;
    Value *value = new_value(body, VALUE_AGGREGATE, node->type,
                             is_struct ? type_fields(body->program, node->type, 0).count : count);
    for (uint32_t i = 0; i < count; i++) {
        const HirFieldValue part = is_struct ? node->structure.items[i] : (HirFieldValue){i, node->list.items[i]};
        const Value *element = value->elements.items[part.field] = evaluate(body, part.value);
        if (!element ||
            (element->kind == VALUE_INT && !require_fit(body, type_c_member(body->program, node->type, part.field),
                                                        element->integer, node_to_evaluate(body, part.value).span)))
            return NULL;
    }
    return value;
}

const Value *evaluate_constant_form(Body *body, const HirNode *form) {
    const HirNode node = *form;
    Value *value = NULL;
    switch (node.kind) {
    case HIR_INT:
        return integer_value(body, node.type, node.integer);
    case HIR_TEXT:
        value = new_value(body, VALUE_TEXT, node.type, 0);
        value->text = node.text;
        return value;
    case HIR_CONSTANT:
        return program_constant(body->program, node.constant)->value;
    case HIR_UNARY:
    case HIR_BINARY:
    case HIR_AND:
    case HIR_OR:
        return evaluate_operation(body, &node);
    case HIR_CAST:
        return evaluate_cast(body, &node);
    case HIR_STRUCT:
    case HIR_ARRAY:
        return evaluate_aggregate(body, &node);
    case HIR_REPEAT:
        value = new_value(body, VALUE_REPEAT, node.type, 1);
        value->integer = shape(body, node.type)->length;
        value->elements.items[0] = evaluate(body, node.operand);
        return value->elements.items[0] ? value : NULL;
    default:
        return fail_not_constant(body, &node);
    }
}

const Value *evaluate(Body *body, HirId id) {
    const HirNode node = node_to_evaluate(body, id);
    return body->evaluation ? evaluate_initialiser_form(body, &node) : evaluate_constant_form(body, &node);
}

static const Value *evaluate_syntax(Checker *checker, const Scope *scope, AstId expression, TypeId type) {
    Arena arena = {0};
    Body body;
    body_init(&body, checker, scope, (FunctionId){0}, &arena);
    const HirId checked = check_value(&body, expression, type);
    const Value *value = body.is_poisoned ? NULL : evaluate(&body, checked);
    arena_free(&arena);
    return value;
}

bool type_is_constant_text(Program *program, TypeId type) {
    return SAME(type, TY(STRING_VIEW)) || SAME(type, type_slice(program, TY(U8), false)) ||
           SAME(type, program_adt(program, program->lang.cStr)->type);
}

// Scalars, and arrays and structs of them that need no drop. `verified` holds the structs already found to be plain.
static bool is_plain(Program *program, TypeId id, Map *verified, Arena *arena) {
    const Type *type = type_get(program, id);
    if (type->kind == TYPE_ARRAY)
        return is_plain(program, type->inner, verified, arena);
    if (!type_is_struct(program, id))
        return type->has_error || type->kind == TYPE_INT || type->kind == TYPE_BOOL || type->kind == TYPE_C_CHAR ||
               type->kind == TYPE_FLOAT;
    if (map_get(verified, id.index))
        return true;
    map_put(arena, verified, id.index, 1);
    const TypeList fields = type_fields(program, id, 0);
    FOR_EACH (const TypeId, field, fields)
        if (!is_plain(program, *field, verified, arena))
            return false;
    return type_is_copy(program, id);
}

static bool check_constant_type(Checker *checker, TypeId type, Span span) {
    Program *program = checker->program;
    const Type *written = type_get(program, type);
    if (written->has_error)
        return false;
    const TypeId element = written->kind == TYPE_ARRAY ? written->inner : type;
    Arena arena = {0};
    const bool is_allowed = type_is_constant_text(program, element) || is_plain(program, type, &(Map){0}, &arena);
    arena_free(&arena);
    if (is_allowed)
        return true;
    if (type_is_scoped(program, type))
        diag_report(checker->diagnostics, DIAG_MISPLACED_REFERENCE, span,
                    "a constant cannot be a '%s', which holds a loan", type_name(program, type));
    else
        diag_report(checker->diagnostics, DIAG_UNSUPPORTED, span,
                    "a constant cannot be a '%s': only numbers, 'bool', text, and arrays and plain structs of them",
                    type_name(program, type));
    return false;
}

const Constant *check_constant(Checker *checker, ConstantId id, Span use) {
    Constant *constant = checker->program->constants.items[id.index];
    const char *name = program_text(checker->program, constant->declaration.name);
    if (constant->state == CONSTANT_CHECKING)
        diag_report(checker->diagnostics, DIAG_CONSTANT_CYCLE, use, "the value of '%s' depends on itself", name);
    if (constant->state != CONSTANT_UNCHECKED)
        return constant;
    if (checker->constant_depth == MOST_NESTED_CONSTANTS) {
        diag_report(checker->diagnostics, DIAG_LIMIT, use,
                    "more than %d constants each wait for one that is declared later", MOST_NESTED_CONSTANTS);
        return constant;
    }
    constant->state = CONSTANT_CHECKING;
    checker->constant_depth++;
    const AstItem *item = ast_item(checker->ast, constant->declaration.syntax);
    const Scope scope = scope_of_constant(checker, id);
    constant->type = resolve_type(checker, &scope, item->value.type, POSITION_CONSTANT);
    // An interface's constant without a default has whatever type each impl gives it.
    if (PRESENT(item->value.value) &&
        check_constant_type(checker, constant->type, ast_type(checker->ast, item->value.type)->span))
        constant->value = evaluate_syntax(checker, &scope, item->value.value, constant->type);
    checker->constant_depth--;
    constant->state = CONSTANT_CHECKED;
    return constant;
}
