// Struct literals (§12), enum values (§15.1) and array literals (§16).
#include "check/body/calls/calls.h"
#include "check/body/closures/closures.h"
#include "check/body/constants/constants.h"
#include "check/body/interop/interop.h"
#include "check/body/values/values.h"

enum { MISSING_FIELDS_NAMED = 5 };

// The arguments of an ADT are those written, else those of the expected type, else inferred from its values.
static Inference start_adt_inference(Body *body, TypeName owner, Expectation expected) {
    const Type *named = shape(body, owner.type);
    Inference inference = start_inference(body, program_adt(body->program, named->adt)->generics, NULL);
    const TypeId wanted = expected_payload(body, expected);
    const Type *source = owner.is_open ? NULL : named;
    if (!source && PRESENT(wanted) && shape(body, wanted)->kind == TYPE_ADT &&
        SAME(shape(body, wanted)->adt, named->adt))
        source = shape(body, wanted);
    for (uint32_t i = 0; source && i < inference.generics.count; i++)
        inference.bindings[i] = type_list(body->program, source->arguments).items[i];
    return inference;
}

static TypeId finish_adt(Body *body, TypeName owner, Inference *inference, Span span, Expectation expected) {
    if (!owner.is_open)
        return owner.type;
    if (SAME(expected.type, TY(ERROR)))
        return TY(ERROR);
    const AdtId adt = shape(body, owner.type)->adt;
    const char *name = text_of(body, program_adt(body->program, adt)->declaration.name);
    TypeListId arguments;
    if (!finish_inference(body, inference, name, span, &arguments))
        return TY(ERROR);
    const TypeId type = type_adt(body->program, adt, arguments);
    return check_made_type(body->checker, &body->scope, type, span) ? type : TY(ERROR);
}

bool claim_field(Body *body, TypeId owner, AstName name, bool *seen, uint32_t *index) {
    note_member(body, (MemberUse){{.type = owner}, name, .is_of_value = true});
    if (!adt_use_field(body->program, shape(body, owner)->adt, name.symbol, index)) {
        fail_no_field(body, owner, name);
        return false;
    }
    if (seen[*index]) {
        fail(body, DIAG_DUPLICATE_FIELD, name.span, "the field '%s' is named twice", text_of(body, name.symbol));
        return false;
    }
    seen[*index] = true;
    check_field_access(body, type_adt_of(body->program, owner), *index, name);
    return true;
}

void report_missing_fields(Body *body, TypeId owner, const bool *seen, Span span) {
    const Adt *adt = type_adt_of(body->program, owner);
    const Variant *only = &adt->variants.items[0];
    Buffer names = {.arena = body->arena};
    uint32_t missing = 0;
    for (uint32_t i = 0; i < only->fields.count; i++)
        if (!seen[i] && ++missing <= MISSING_FIELDS_NAMED)
            buffer_format(&names, "%s'%s'", missing > 1 ? ", " : "", text_of(body, only->fields.items[i].name));
    if (missing > MISSING_FIELDS_NAMED)
        buffer_format(&names, " and %u more", missing - MISSING_FIELDS_NAMED);
    fail(body, DIAG_MISSING_FIELD, span, "the field%s %s of '%s' %s missing", missing == 1 ? "" : "s",
         buffer_string(&names), text_of(body, adt->declaration.name), missing == 1 ? "is" : "are");
}

static TypeName struct_named_by(Body *body, AstTypeId id) {
    const AstType *written = ast_type(body->ast, id);
    const TypeName owner = resolve_type_path(body, written->named.path, written->named.arguments, written->span);
    if (shape(body, owner.type)->has_error || type_is_struct(body->program, owner.type))
        return owner;
    report(body, DIAG_NO_MEMBERS, written->span, "'%s' is not a struct", name_of(body, owner.type));
    return (TypeName){.type = TY(ERROR)};
}

HirId check_struct_literal(Body *body, const AstNode *node, Expectation expected) {
    const TypeName owner = struct_named_by(body, node->structure.type);
    const uint32_t count = node->structure.fields.count;
    if (shape(body, owner.type)->has_error) {
        FOR_EACH (AstFieldValue, field, node->structure.fields)
            check_for_errors(body, (AstList){&field->value, 1});
        return poison(body, node->span);
    }
    const Variant *declared = &type_adt_of(body->program, owner.type)->variants.items[0];
    bool *seen = ARENA_ARRAY(body->arena, bool, declared->fields.count);
    Slot *slots = ARENA_ARRAY(body->arena, Slot, count);
    HirNode literal = {.kind = HIR_STRUCT, .span = node->span};
    LIST_ALLOC(body->arena, &literal.structure, count);
    bool is_valid = true;
    for (uint32_t i = 0; i < count; i++) {
        const AstFieldValue *field = &node->structure.fields.items[i];
        uint32_t *index = &literal.structure.items[i].field;
        const bool is_claimed = claim_field(body, owner.type, field->name, seen, index);
        slots[i] =
            (Slot){.syntax = field->value, .declared = is_claimed ? declared->fields.items[*index].type : TY(ERROR)};
        is_valid &= is_claimed;
    }
    is_valid = is_valid && admit_c_state_literal(body, node, owner.type, seen);
    if (is_valid && type_is_imported(body->program, owner.type))
        is_valid = prepare_imported_literal(body, type_adt_of(body->program, owner.type), &literal, slots);
    if (is_valid && memchr(seen, false, declared->fields.count)) {
        report_missing_fields(body, owner.type, seen, ast_type(body->ast, node->structure.type)->span);
        is_valid = false;
    }
    Inference inference = start_adt_inference(body, owner, expected);
    is_valid &= check_slots(body, &inference, slots, count);
    if (!is_valid)
        return poison(body, node->span);
    for (uint32_t i = 0; i < count; i++)
        literal.structure.items[i].value = slots[i].value;
    literal.type = finish_adt(body, owner, &inference, node->span, expected);
    fill_c_state_literal(body, &literal);
    return add_node(body, &literal);
}

HirId check_variant(Body *body, TypeName owner, uint32_t index, AstList payloads, Span span, Expectation expected) {
    const Variant *variant = &type_adt_of(body->program, owner.type)->variants.items[index];
    const uint32_t count = variant->fields.count;
    if (payloads.count != count)
        return fail_argument_count(body, text_of(body, variant->name), count, payloads, span);
    Slot *slots = ARENA_ARRAY(body->arena, Slot, count);
    for (uint32_t i = 0; i < count; i++)
        slots[i] = (Slot){.syntax = payloads.items[i], .declared = variant->fields.items[i].type};
    Inference inference = start_adt_inference(body, owner, expected);
    if (!check_slots(body, &inference, slots, count))
        return poison(body, span);
    HirList values;
    LIST_ALLOC(body->arena, &values, count);
    for (uint32_t i = 0; i < count; i++)
        values.items[i] = slots[i].value;
    const TypeId type = finish_adt(body, owner, &inference, span, expected);
    return NODE(body, HIR_VARIANT, type, span, .variant = {index, values});
}

HirId check_type_member(Body *body, TypeName owner, const AstNode *member, Expectation expected) {
    const AstName name = member->member.name;
    if (shape(body, owner.type)->has_error)
        return poison(body, member->span);
    note_member(body, (MemberUse){owner, name, .is_of_value = false});
    const HirId of_bound = use_interface_constant(body, owner.type, name, member->span);
    if (PRESENT(of_bound))
        return of_bound;
    FoundFunction found;
    const ConstantId constant = find_associated_constant(body, owner.type, name);
    if (!PRESENT(constant) && find_function(body, owner, name, 0, &found))
        return PRESENT(found.function) ? check_function_name(body, found, member, expected)
                                       : poison(body, member->span);
    if (member->member.type_arguments)
        return fail(body, DIAG_NOT_CALLABLE, name.span, "only a call takes type arguments");
    if (PRESENT(constant))
        return use_constant(body, constant, member->span);
    uint32_t variant = 0;
    if (type_is_enum(body->program, owner.type) &&
        adt_find(body->program, shape(body, owner.type)->adt, name.symbol, &variant))
        return check_variant(body, owner, variant, (AstList){0}, member->span, expected);
    return fail_no_value(body, owner.type, name);
}

static TypeId expected_element(const Body *body, Expectation expected) {
    const TypeId wanted = expected_payload(body, expected);
    if (!PRESENT(wanted) || SAME(wanted, TY(ERROR)))
        return wanted;
    const Type *sequence = shape(body, type_is_view(body->program, wanted) ? shape(body, wanted)->inner : wanted);
    return sequence->kind == TYPE_ARRAY || sequence->kind == TYPE_SLICE ? sequence->inner : NO_TYPE;
}

static HirId check_element(Body *body, AstId id, TypeId element) {
    return PRESENT(element) ? check_value(body, id, element) : check_untyped_value(body, id, NO_TYPE);
}

static HirId check_empty_slice(Body *body, Span span, Expectation expected) {
    const TypeId wanted = expected_payload(body, expected);
    if (SAME(wanted, TY(ERROR)))
        return poison(body, span);
    if (PRESENT(wanted) && type_is_view(body->program, wanted) && !SAME(wanted, TY(STRING_VIEW)))
        return add_leaf(body, HIR_EMPTY_SLICE, wanted, span);
    return fail(body, DIAG_BAD_ARRAY, span,
                "'[]' is the empty slice, and no slice is expected here: an array has at least one element");
}

static HirId add_array(Body *body, HirNode *array, TypeId element, TypeId length) {
    array->type = type_array_of(body->program, element, length);
    if (!check_made_type(body->checker, &body->scope, array->type, array->span))
        return poison(body, array->span);
    return add_node(body, array);
}

HirId check_array_literal(Body *body, const AstNode *node, Expectation expected) {
    if (node->list.count == 0)
        return check_empty_slice(body, node->span, expected);
    TypeId element = expected_element(body, expected);
    HirNode array = {.kind = HIR_ARRAY, .span = node->span};
    LIST_ALLOC(body->arena, &array.list, node->list.count);
    bool is_valid = true;
    for (uint32_t i = 0; i < node->list.count; i++) {
        const HirId value = array.list.items[i] = check_element(body, node->list.items[i], element);
        if (!PRESENT(element) && diverges(body, value))
            return fail(body, DIAG_VOID_VALUE, span_of(body, value),
                        "this never gives a value, so the elements have no type");
        if (!PRESENT(element))
            element = type_of(body, value);
        is_valid &= !is_error(body, value);
    }
    return is_valid ? add_array(body, &array, element, type_value(body->program, TY(USIZE), array.list.count))
                    : poison(body, node->span);
}

HirId check_repeat(Body *body, const AstNode *node, Expectation expected) {
    const HirId value = check_element(body, node->binary.left, expected_element(body, expected));
    const TypeId length = check_array_length(body->checker, &body->scope, node->binary.right);
    if (SAME(length, TY(ERROR)))
        return poison(body, node->span);
    if (is_valueless(body, value))
        return value;
    const TypeId element = type_of(body, value);
    if (!type_is_copy(body->program, element) && !is_repeatable(body, value)) {
        diag_help(report(body, DIAG_BAD_ARRAY, node->span, "'%s' is not Copy, so this value cannot be repeated",
                         name_of(body, element)),
                  "make each element with 'arrayFrom((i) => …)'");
        return poison(body, node->span);
    }
    return add_array(body, &(HirNode){.kind = HIR_REPEAT, .span = node->span, .operand = value}, element, length);
}
