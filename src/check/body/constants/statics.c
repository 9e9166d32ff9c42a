// Statics in expressions (§39.2, §39.3), and the forms that exist for their initialisers alone (§39.4).
#include "check/body/calls/calls.h"
#include "check/body/constants/constants.h"
#include "check/body/interop/interop.h"
#include "check/body/places/places.h"
#include "check/body/values/values.h"
#include "types/integer.h"

#include <inttypes.h>

HirId use_static(Body *body, StaticId id, const AstNode *name) {
    const Static *record = program_static(body->program, id);
    const char *text = text_of(body, record->declaration.name);
    if (!body->function && !body->is_initialiser)
        return fail(body, record->kind == STATIC_C_VALUE ? DIAG_BAD_INITIALISER : DIAG_NOT_CONSTANT, name->span,
                    "the value of '%s' is read at run time, so it is not a constant expression", text);
    if (name->member.type_arguments)
        return fail(body, DIAG_NOT_CALLABLE, name->span, "'%s' is a static, and takes no type arguments", text);
    if (shape(body, record->type)->has_error)
        return poison(body, name->span);
    if (record->is_mutable && !body->in_unsafe && !body->is_initialiser)
        diag_help(report(body, DIAG_NEEDS_UNSAFE, name->span, "using '%s' is unsafe: it is a 'static mut'", text),
                  "put the use in 'unsafe { … }', and say why nothing races with it in a '/// Safety:' comment");
    require_condition(body, record->condition, record->declaration.name, name->span);
    const TypeId reference = type_reference(body->program, record->type, record->is_mutable);
    return deref(body, NODE(body, HIR_STATIC_ADDRESS, reference, name->span, .static_id = id));
}

bool names_c_value(const Body *body, Symbol name) {
    const Item item = peek_item(body->checker, &body->scope, name);
    return item.kind == ITEM_STATIC && program_static(body->program, item.static_id)->kind == STATIC_C_VALUE &&
           !PRESENT(find_local(body, name));
}

// `here`

bool names_here(const Body *body, const AstNode *node) {
    return body->is_initialiser && names_builtin(body, node, "here");
}

HirId check_here(Body *body, Span span, Expectation expected) {
    if (SAME(expected.type, TY(ERROR)))
        return poison(body, span);
    if (!PRESENT(expected.type) || shape(body, expected.type)->kind != TYPE_POINTER)
        return fail(body, DIAG_BAD_INITIALISER, span,
                    "'here' stands only for a pointer parameter of a C constant macro");
    return add_leaf(body, HIR_HERE, expected.type, span);
}

bool reject_run_time_call(Body *body, const Function *callee, Span span) {
    if (callee->call_time != CALLED_AT_COMPILE_TIME || body->is_initialiser)
        return false;
    report(body, DIAG_BAD_INITIALISER, span,
           "'%s' %s, so only a static's initialiser or a '@constant' function can call it",
           text_of(body, callee->declaration.name),
           callee->kind == FUNCTION_EXTERN ? "is a C constant macro" : "makes C state, which never moves");
    return true;
}

// Literals of imported types.

// C compilers warn of a string that fills its array, or is longer than C11 promises, so such a one is listed.
static HirId add_bytes(Body *body, Symbol text, TypeId array, Span span) {
    enum { LONGEST_STRING = 4095 };
    const uint32_t length = symbol_length(body->program->interner, text);
    if (length > shape(body, array)->length)
        return fail(body, DIAG_BAD_INITIALISER, span, "these %u bytes do not fit in a '%s'", length,
                    name_of(body, array));
    if (length < shape(body, array)->length && length <= LONGEST_STRING)
        return NODE(body, HIR_TEXT, array, span, .text = text);
    HirList bytes;
    LIST_ALLOC(body->arena, &bytes, length);
    for (uint32_t i = 0; i < length; i++)
        bytes.items[i] = add_integer(body, TY(U8), (unsigned char)text_of(body, text)[i], span);
    return NODE(body, HIR_ARRAY, array, span, .list = bytes);
}

static bool check_overlays(Body *body, const Adt *adt, const HirNode *literal, const Slot *slots) {
    Map given = {0};
    for (uint32_t i = 0; i < literal->structure.count; i++) {
        const Field *field = &adt->variants.items[0].fields.items[literal->structure.items[i].field];
        if (field->is_flexible) {
            report(body, DIAG_BAD_INITIALISER, syntax(body, slots[i].syntax)->span,
                   "'%s' is a flexible array member, for which a static has no room", text_of(body, field->name));
            return false;
        }
        if (field->overlay != 0 && map_get(&given, field->overlay)) {
            report(body, DIAG_BAD_INITIALISER, syntax(body, slots[i].syntax)->span,
                   "'%s' shares its storage with a member that already has a value", text_of(body, field->name));
            return false;
        }
        map_put(body->arena, &given, field->overlay, 1);
    }
    return true;
}

bool prepare_imported_literal(Body *body, const Adt *adt, const HirNode *literal, Slot *slots) {
    for (Slot *slot = slots; slot != slots + literal->structure.count; slot++) {
        const AstNode *written = without_parentheses(body, slot->syntax);
        const Type *declared = shape(body, slot->declared);
        if (written->kind != AST_STRING || declared->kind != TYPE_ARRAY || !SAME(declared->inner, TY(U8)))
            continue;
        slot->value = add_bytes(body, written->text.bytes, slot->declared, written->span);
        if (is_error(body, slot->value))
            return false;
    }
    return check_overlays(body, adt, literal, slots);
}

// Arrays by index.

static bool has_zero(const Body *body, TypeId type) {
    const TypeKind kind = shape(body, type)->kind;
    return kind == TYPE_INT || kind == TYPE_FLOAT || kind == TYPE_BOOL || kind == TYPE_C_CHAR || kind == TYPE_POINTER ||
           type_is_c_function(body->program, type) || type_is_imported(body->program, type);
}

// An HIR_INT of type usize that is below `length` and not yet in `given`.
static HirId check_table_index(Body *body, AstId written, uint64_t length, Map *given) {
    const HirId index = check_operand(body, written, TY(USIZE));
    const Span span = syntax(body, written)->span;
    if (is_error(body, index) || !require_initialiser(body, index))
        return poison(body, span);
    const Value *value = evaluate_initialiser(body, index);
    if (!value)
        return poison(body, span);
    if (value->kind != VALUE_INT || shape(body, value->type)->kind != TYPE_INT)
        return fail(body, DIAG_BAD_INITIALISER, span, "an index is a constant expression of an integer type");
    if (value->integer >= length)
        return fail(body, DIAG_BAD_INITIALISER, span, "this index is not from 0 to %" PRIu64, length - 1);
    const HirId earlier = {map_get(given, value->integer)};
    if (PRESENT(earlier)) {
        diag_note(report(body, DIAG_BAD_INITIALISER, span, "the index %" PRIu64 " is given twice", value->integer),
                  span_of(body, earlier), "it is first given here");
        return poison(body, span);
    }
    const HirId checked = add_integer(body, TY(USIZE), value->integer, span);
    map_put(body->arena, given, value->integer, checked.index);
    return checked;
}

static HirId fail_unnamed_element(Body *body, const Map *given, TypeId element, Span span) {
    uint64_t missing = 0;
    while (map_get(given, missing))
        missing++;
    return fail(body, DIAG_BAD_INITIALISER, span, "the element %" PRIu64 " must be given: a '%s' has no zero", missing,
                name_of(body, element));
}

HirId check_table(Body *body, const AstNode *node, Expectation expected) {
    if (SAME(expected.type, TY(ERROR)))
        return poison(body, node->span);
    if (body->function || !body->is_initialiser || !PRESENT(expected.type) ||
        shape(body, expected.type)->kind != TYPE_ARRAY)
        return fail(body, DIAG_BAD_INITIALISER, node->span,
                    "an array is written by index only in a static's initialiser, where the type gives its length");
    const Type *array = shape(body, expected.type);
    HirNode table = {.kind = HIR_TABLE, .type = expected.type, .span = node->span};
    LIST_ALLOC(body->arena, &table.list, node->list.count);
    Map given = {0};
    bool is_valid = true;
    for (uint32_t i = 0; i < node->list.count; i += 2) {
        table.list.items[i] = check_table_index(body, node->list.items[i], array->length, &given);
        table.list.items[i + 1] = check_value(body, node->list.items[i + 1], array->inner);
        is_valid &= !is_error(body, table.list.items[i]);
    }
    if (!is_valid)
        return poison(body, node->span);
    if (given.count != array->length && !has_zero(body, array->inner))
        return fail_unnamed_element(body, &given, array->inner, node->span);
    return add_node(body, &table);
}
