// Evaluating a static's initialiser (§39.4). This adds addresses, tables and calls to what constants.c evaluates. A
// call of a `@constant` function evaluates its HIR, with the arguments in place of its parameters. Values are shared,
// not copied, so the last step measures how much C the result would be.
#include "check/body/constants/constants.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEEPEST_VALUE = 2 * AST_MAX_DEPTH, MOST_STEPS = 1 << 18, MOST_PARTS = 1 << 24 };

struct Evaluation {
    const HirBody *hir;
    const Value **arguments;
    TypeListId type_arguments;
    Span call; // The outermost one, while another body is being evaluated.
    uint32_t depth, steps;
};

static const Value *fail_value(Body *body, DiagCode code, Span span, const char *message) {
    report(body, code, span, "%s", message);
    return NULL;
}

static const Value *wrap(Body *body, ValueKind kind, TypeId type, const Value *element, uint64_t integer) {
    Value *value = new_value(body, kind, type, 1);
    value->elements.items[0] = element;
    value->integer = integer;
    return value;
}

static Value *evaluate_all(Body *body, ValueKind kind, TypeId type, HirList parts) {
    Value *value = new_value(body, kind, type, parts.count);
    for (uint32_t i = 0; i < parts.count; i++) {
        value->elements.items[i] = evaluate(body, parts.items[i]);
        if (!value->elements.items[i])
            return NULL;
    }
    return value;
}

static int compare_indexes(const void *left, const void *right) {
    const uint64_t a = (*(const Value *const *)left)->integer, b = (*(const Value *const *)right)->integer;
    return (a > b) - (a < b);
}

static const Value *evaluate_table(Body *body, const HirNode *node) {
    Value *table = evaluate_all(body, VALUE_TABLE, node->type, node->list);
    if (table)
        qsort((void *)table->elements.items, table->elements.count / 2, 2 * sizeof(const Value *), compare_indexes);
    return table;
}

static const Value *evaluate_variant(Body *body, const HirNode *node) {
    Value *value = evaluate_all(body, VALUE_VARIANT, node->type, node->variant.payloads);
    if (value)
        value->integer = node->variant.index;
    return value;
}

// Addresses.

static const Value *evaluate_place(Body *body, HirId id);

static const Value *evaluate_element(Body *body, const HirNode *node) {
    const Value *array = evaluate_place(body, node->binary.left);
    const Value *index = array ? evaluate(body, node->binary.right) : NULL;
    if (!index)
        return NULL;
    const uint64_t length = shape(body, array->type)->length;
    if (index->kind == VALUE_INT && index->integer < length)
        return wrap(body, VALUE_PART, node->type, array, index->integer);
    report(body, DIAG_BAD_INITIALISER, node->span, "the index is not a constant from 0 to %" PRIu64, length - 1);
    return NULL;
}

static const Value *evaluate_place(Body *body, HirId id) {
    const HirNode node = node_to_evaluate(body, id);
    if (node.kind == HIR_INDEX)
        return evaluate_element(body, &node);
    if (node.kind == HIR_FIELD) {
        const Value *owner = evaluate_place(body, node.field.base);
        return owner ? wrap(body, VALUE_PART, node.type, owner, node.field.index) : NULL;
    }
    const HirNode reference = node_to_evaluate(body, node.operand);
    if (reference.kind == HIR_BORROW)
        return evaluate_place(body, reference.borrow.place);
    Value *whole = new_value(body, VALUE_STATIC, node.type, 0);
    whole->integer = reference.static_id.index;
    return whole;
}

static const Value *address_of_text(Body *body, const Value *text) {
    Value *address = new_value(body, VALUE_TEXT_ADDRESS, text->type, 0);
    address->text = text->text;
    return address;
}

static const Value *evaluate_address(Body *body, const HirNode *borrow) {
    if (!type_is_view(body->program, borrow->type))
        return evaluate_place(body, borrow->borrow.place);
    const Value *text = evaluate(body, node_to_evaluate(body, borrow->borrow.place).operand);
    return text ? address_of_text(body, text) : NULL;
}

static const Value *evaluate_function_address(Body *body, const HirNode *node) {
    Program *program = body->program;
    const Callee written = node->call.callee;
    const Callee callee = program_dispatch(
        program,
        (Callee){written.function, type_list_substitute(program, written.arguments, body->evaluation->type_arguments)});
    Value *address = new_value(body, VALUE_FUNCTION, node->type, 0);
    address->integer = program->function_addresses.count;
    VEC_PUSH(program->arena, &program->function_addresses,
             (FunctionAddress){callee.function, callee.arguments, node->type, node->span});
    return address;
}

// Calls.

static const Value *evaluate_function(Body *body, const HirNode *node, const Value **arguments) {
    const HirBody *hir = check_body(body->checker, node->call.callee.function, body->program->arena);
    if (!hir)
        return NULL;
    Evaluation *evaluation = body->evaluation;
    const Evaluation outer = *evaluation;
    evaluation->hir = hir;
    evaluation->arguments = arguments;
    evaluation->type_arguments = type_list_substitute(body->program, node->call.callee.arguments, outer.type_arguments);
    evaluation->call = node->span;
    const Value *result = evaluate(body, returned_value(hir));
    const uint32_t steps = outer.hir == body->hir ? 0 : evaluation->steps;
    *evaluation = outer;
    evaluation->steps = steps;
    return result;
}

// `sizeOf`, `alignOf` or `offsetOf`: a number if the type is CeeSafe's to lay out, and a question for C if not.
static const Value *evaluate_layout(Body *body, const HirNode *node, Intrinsic query, uint32_t field) {
    Program *program = body->program;
    const TypeId type = type_substitute(program, type_list(program, node->call.callee.arguments).items[0],
                                        body->evaluation->type_arguments);
    Layout layout;
    if (!type_least_layout(program, type, &layout))
        return fail_value(body, DIAG_BAD_ARRAY, node->span, "this type is larger than 2^31 - 1 bytes");
    if (type_holds_c_state(program, type)) {
        Value *subject = new_value(body, VALUE_INT, type, 0);
        subject->integer = field;
        return wrap(body, VALUE_LAYOUT, node->type, subject, query);
    }
    Value *answer = new_value(body, VALUE_INT, node->type, 0);
    answer->integer = query == INTRINSIC_OFFSET_OF ? type_field_offset(program, type, 0, field)
                      : query == INTRINSIC_SIZE_OF ? layout.size
                                                   : layout.align;
    return answer;
}

static const Value *literal_or(const Program *program, const Value *text, const Value *otherwise) {
    return text->kind == VALUE_TEXT_ADDRESS && program_text_has_nul(program, text->text) ? text : otherwise;
}

static const Value *evaluate_call(Body *body, const HirNode *node) {
    const FunctionId callee = node->call.callee.function;
    if (SAME(callee, body->program->lang.valueOf)) {
        const TypeId parameter = type_list(body->program, node->call.callee.arguments).items[0];
        Value *argument = new_value(body, VALUE_INT, node->type, 0);
        argument->integer =
            shape(body, type_substitute(body->program, parameter, body->evaluation->type_arguments))->length;
        return argument;
    }
    Value *call = evaluate_all(body, VALUE_MACRO, node->type, node->call.arguments);
    if (!call || SAME(callee, body->program->lang.bytes))
        return call ? call->elements.items[0] : NULL;
    if (SAME(callee, body->program->lang.cStrAddress))
        return address_of_text(body, call->elements.items[0]->elements.items[0]);
    const Function *function = program_function(body->program, callee);
    if (function->intrinsic == INTRINSIC_LITERAL_OR)
        return literal_or(body->program, call->elements.items[0], call->elements.items[1]);
    if (function->kind == FUNCTION_INTRINSIC)
        return evaluate_layout(body, node, function->intrinsic,
                               call->elements.count ? (uint32_t)call->elements.items[0]->integer : 0);
    if (function->kind == FUNCTION_DEFINED)
        return evaluate_function(body, node, call->elements.items);
    call->integer = callee.index;
    return call;
}

HirNode node_to_evaluate(Body *body, HirId id) {
    const Evaluation *evaluation = body->evaluation;
    if (!evaluation || evaluation->hir == body->hir)
        return *node_at(body, id);
    HirNode node = *hir_node(evaluation->hir, id);
    node.type = type_substitute(body->program, node.type, evaluation->type_arguments);
    node.span = evaluation->call;
    return node;
}

static const Value *evaluate_form(Body *body, const HirNode *node) {
    switch (node->kind) {
    case HIR_LOCAL:
        return body->evaluation->arguments[node->local.index - 1];
    case HIR_HERE:
        return new_value(body, VALUE_HERE, node->type, 0);
    case HIR_EMPTY_SLICE:
        return new_value(body, VALUE_TEXT, node->type, 0);
    case HIR_TABLE:
        return evaluate_table(body, node);
    case HIR_VARIANT:
        return evaluate_variant(body, node);
    case HIR_BORROW:
        return evaluate_address(body, node);
    case HIR_FUNCTION_ADDRESS:
        return evaluate_function_address(body, node);
    case HIR_CALL:
        return evaluate_call(body, node);
    default:
        if (node->kind == HIR_CAST && node->cast.kind != CAST_INTEGER && node->cast.kind != CAST_TO_FLOAT)
            return evaluate(body, node->cast.operand);
        return evaluate_constant_form(body, node);
    }
}

const Value *evaluate_initialiser_form(Body *body, const HirNode *node) {
    Evaluation *evaluation = body->evaluation;
    evaluation->steps += evaluation->hir != body->hir;
    if (evaluation->depth == DEEPEST_VALUE || evaluation->steps > MOST_STEPS) {
        report(body, DIAG_LIMIT, node->span, "evaluating this takes more than %d steps, or more than %d levels",
               MOST_STEPS, DEEPEST_VALUE);
        return NULL;
    }
    evaluation->depth++;
    const Value *value = evaluate_form(body, node);
    evaluation->depth--;
    return value;
}

const Value *evaluate_initialiser(Body *body, HirId id) {
    Evaluation evaluation = {.hir = body->hir};
    body->evaluation = &evaluation;
    const Value *value = evaluate(body, id);
    body->evaluation = NULL;
    return value;
}

// The result as C will have it.

typedef struct {
    uint64_t parts, heres;
    bool has_lost_here; // In a macro that is itself an argument of one, and so initialises no place.
} Measure;

static void measure(Measure *total, const Value *value, uint32_t depth, uint32_t macro_depth) {
    total->parts += depth == DEEPEST_VALUE ? MOST_PARTS : 1;
    total->heres += value->kind == VALUE_HERE;
    total->has_lost_here |= value->kind == VALUE_HERE && macro_depth > 1;
    const Measure before = *total;
    for (uint32_t i = 0; i < value->elements.count && total->parts <= MOST_PARTS; i++)
        if (value->elements.items[i])
            measure(total, value->elements.items[i], depth + 1, macro_depth + (value->kind == VALUE_MACRO));
    if (value->kind == VALUE_REPEAT && total->heres != before.heres && total->parts <= MOST_PARTS)
        total->parts += (total->parts - before.parts) * (value->integer < MOST_PARTS ? value->integer : MOST_PARTS);
}

static const Value *admit(Body *body, const Value *value, Span span) {
    Measure total = {0};
    measure(&total, value, 0, 0);
    if (total.has_lost_here)
        return fail_value(body, DIAG_BAD_INITIALISER, span,
                          "a macro that is given 'here' must initialise a place, not be another macro's argument");
    if (total.parts > MOST_PARTS)
        return fail_value(body, DIAG_LIMIT, span,
                          "this initialiser has more than 2^24 parts, or more than 2000 levels");
    return value;
}

const Value *check_initialiser(Checker *checker, const Scope *scope, AstId expression, TypeId type) {
    Arena arena = {0};
    Body body;
    body_init(&body, checker, scope, (FunctionId){0}, &arena);
    body.is_initialiser = body.is_static_data = true;
    const HirId checked = check_value(&body, expression, type);
    const bool is_valid = !body.is_poisoned && !shape(&body, type)->has_error && require_initialiser(&body, checked);
    const Value *value = is_valid ? evaluate_initialiser(&body, checked) : NULL;
    value = value ? admit(&body, value, span_of(&body, checked)) : NULL;
    arena_free(&arena);
    return value;
}
