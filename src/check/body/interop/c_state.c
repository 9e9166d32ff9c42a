// The rules for C state in a body (§31.2, §33.2): it is created at its final address, and afterwards is only borrowed
// or used through its fields. These rules see the types as they are written. A move by a pattern is found later on NIR,
// by safety/c_state.c, and a move that depends on a type argument is found by instances/survey.c.
#include "check/body/calls/calls.h"
#include "check/body/interop/interop.h"
#include "check/body/places/places.h"

#include "types/c_members.h"
#include "types/integer.h"
#include "types/parts.h"

#include <inttypes.h>

static HirId call_intrinsic(Body *body, FunctionId intrinsic, TypeId type, HirList arguments, Span span) {
    return add_call(body, intrinsic, type_list_intern(body->program, &type, 1), arguments, span);
}

static HirId add_zeros(Body *body, TypeId type, Span span) {
    return call_intrinsic(body, body->program->lang.zeroed, type, (HirList){0}, span);
}

static void report_moved(Body *body, TypeId type, Span span) {
    diag_help(report(body, DIAG_C_STATE, span, "a '%s' holds C state, so it is never moved, copied or assigned whole",
                     name_of(body, type)),
              "borrow it, or use its fields");
}

HirId require_movable(Body *body, HirId value) {
    const HirNode *node = node_at(body, value);
    if (!type_holds_c_state(body->program, node->type) || !hir_kind_is_place(node->kind))
        return value;
    report_moved(body, node->type, node->span);
    return poison(body, node->span);
}

bool check_c_state_result(Body *body, const Inference *inference, Span span) {
    const TypeId declared = inference->callee->result;
    if (body->is_static_data || !is_determined(body, inference, declared))
        return true;
    const TypeId result = instantiate(body, inference, declared);
    if (!type_holds_c_state(body->program, result) || type_is_enum(body->program, result))
        return true;
    if (inference->callee->kind != FUNCTION_EXTERN) {
        report_moved(body, result, span);
        return false;
    }
    const AstNode *allowed = body->local_value;
    if (allowed && allowed->span.start == span.start && allowed->span.end == span.end)
        return true;
    diag_help(report(body, DIAG_C_STATE, span, "a '%s' never moves, so this result can only initialise a local",
                     name_of(body, result)),
              "write 'let name = unsafe { … };', with the call alone in the braces");
    return false;
}

HirId copy_for_c(Body *body, HirId place, TypeId parameter) {
    place = through_reference(body, place);
    if (!SAME(type_of(body, place), parameter))
        return fail_mismatch(body, place, parameter);
    const Span span = span_of(body, place);
    const HirId loan = lend(body, place, false, PHASE_AT_ONCE, span);
    const HirId pointer = NODE(body, HIR_CAST, type_pointer(body->program, parameter, false), span,
                               .cast = {.operand = loan, .kind = CAST_TO_POINTER});
    return call_intrinsic(body, body->program->lang.copyBytes, parameter, list_of(body, pointer), span);
}

// C locals.

const AstNode *initialising_call(const Body *body, AstId value) {
    const AstNode *node = PRESENT(value) ? without_parentheses(body, value) : NULL;
    if (node && node->kind == AST_UNSAFE)
        return initialising_call(body, node->unary.operand);
    return node && node->kind == AST_CALL ? node : NULL;
}

// Such a struct of the library's, a box for one, promises that it points to something.
static bool hides_an_address(Program *program, const Adt *adt) {
    bool found = false;
    FOR_EACH (const GenericId, generic, adt->generics)
        found |= program_generic(program, *generic)->uses == 0;
    FOR_EACH (const Field, field, adt->variants.items[0].fields)
        found |= type_kind(program, field->type) == TYPE_POINTER && field->visibility != VISIBILITY_PUBLIC;
    return found && program_package(program, &adt->declaration)->is_standard;
}

static PartVerdict judge_zeros(Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    if (type_is_imported(program, id) || type_is_integer(program, id))
        return PART_PASSES;
    if (type->kind == TYPE_ADT) {
        const Adt *adt = program_adt(program, type->adt);
        return adt->variants.count == 0 || hides_an_address(program, adt) ? PART_FAILS : PART_LOOK_INSIDE;
    }
    if (type->kind == TYPE_ARRAY)
        return PART_LOOK_INSIDE;
    if (type->kind == TYPE_FUNCTION)
        return type->form == FORM_C ? PART_PASSES : PART_FAILS;
    return type->kind == TYPE_REFERENCE || type->kind == TYPE_GENERIC ? PART_FAILS : PART_PASSES;
}

HirId start_c_local(Body *body, TypeId type, Span span) {
    if (shape(body, type)->kind == TYPE_ARRAY)
        return fail(body, DIAG_C_STATE, span, "a local cannot be an array of C state: make it a field of a struct");
    const TypeId part = type_find_part(body->program, type, judge_zeros);
    if (PRESENT(part))
        return fail(body, DIAG_C_STATE, span, "a local '%s' starts as zeros, and the '%s' in it cannot",
                    name_of(body, type), name_of(body, part));
    return add_zeros(body, type, span);
}

// Members.

// Null unless the place is a member of an imported type.
static const Field *member_named_by(const Body *body, const HirNode *place) {
    return place->kind == HIR_FIELD ? type_c_member(body->program, type_of(body, place->field.base), place->field.index)
                                    : NULL;
}

HirId use_member(Body *body, HirId place) {
    const HirNode node = *node_at(body, place);
    const Field *member = member_named_by(body, &node);
    if (!member || !member->is_flexible)
        return place;
    const TypeId pointer = type_pointer(body->program, node.type, is_mutable_place(body, place));
    const HirId loan = lend(body, place, false, PHASE_AT_ONCE, node.span);
    return NODE(body, HIR_CAST, pointer, node.span, .cast = {.operand = loan, .kind = CAST_TO_POINTER});
}

bool require_fit(Body *body, const Field *member, uint64_t value, Span span) {
    if (!member || member->bits == 0 || shape(body, member->type)->kind != TYPE_INT ||
        member->bits > shape(body, member->type)->bits)
        return true;
    const Type *type = shape(body, member->type);
    const uint64_t min = bit_field_min(body->program, member), max = bit_field_max(body->program, member);
    if (!integer_less(type, value, min) && !integer_less(type, max, value))
        return true;
    report(body, DIAG_BAD_BIT_FIELD, span, "the bit-field '%s' holds only the values from %" PRId64 " to %" PRIu64,
           text_of(body, member->name), (int64_t)min, max);
    return false;
}

void check_stored_literal(Body *body, HirId target, HirId value) {
    if (node_at(body, value)->kind == HIR_INT)
        require_fit(body, member_named_by(body, node_at(body, target)), node_at(body, value)->integer,
                    span_of(body, value));
}

bool require_lendable(Body *body, const HirNode *loan) {
    const Span span = loan->span;
    const HirNode *node = node_at(body, loan->kind == HIR_SLICE ? loan->slice.base : loan->borrow.place);
    if (loan->kind == HIR_SLICE && type_holds_c_state(body->program, node->type)) {
        report(body, DIAG_C_STATE, span, "there is no slice of '%s', which C lays out",
               name_of(body, shape(body, node->type)->inner));
        return false;
    }
    const Field *member = member_named_by(body, node);
    if (!member || member->is_flexible || member->bits != 0) // safety/c_state.c refuses a loan of a bit-field.
        return true;
    const bool is_size = SAME(node->type, TY(USIZE)) || SAME(node->type, TY(ISIZE));
    if (!is_size && shape(body, node->type)->kind != TYPE_POINTER)
        return true;
    diag_help(report(body, DIAG_C_STATE, span, "a '%s' member of a C type can be read and assigned, but not borrowed",
                     name_of(body, node->type)),
              "copy it to a local, and borrow that");
    return false;
}

// Literals.

static bool is_within(const Body *body, const AstNode *outer, const AstNode *literal) {
    if (outer == literal || !outer || outer->kind != AST_STRUCT)
        return outer == literal;
    FOR_EACH (const AstFieldValue, field, outer->structure.fields) {
        const AstNode *value = without_parentheses(body, field->value);
        if (value->span.start <= literal->span.start && literal->span.end <= value->span.end)
            return is_within(body, value, literal);
    }
    return false;
}

static bool is_only_c(const Body *body, TypeId type) {
    while (shape(body, type)->kind == TYPE_ARRAY)
        type = shape(body, type)->inner;
    return type_is_imported(body->program, type);
}

bool admit_c_state_literal(Body *body, const AstNode *literal, TypeId type, bool *seen) {
    const Adt *adt = type_adt_of(body->program, type);
    if (!adt->holds.c_state)
        return true;
    if (!body->is_static_data && (adt->kind == ADT_IMPORTED || !is_within(body, body->boxed_literal, literal))) {
        diag_help(report(body, DIAG_C_STATE, literal->span, "a '%s' holds C state, so it is made where it will stay",
                         text_of(body, adt->declaration.name)),
                  adt->kind == ADT_IMPORTED
                      ? "leave it out of a literal, or declare a 'var' without a value: both are zeros"
                      : "give the literal straight to 'Box.create', or declare a 'var' without a value");
        return false;
    }
    for (uint32_t i = 0; i < adt->variants.items[0].fields.count; i++)
        seen[i] |= adt->kind == ADT_IMPORTED || is_only_c(body, adt->variants.items[0].fields.items[i].type);
    return true;
}

void fill_c_state_literal(Body *body, HirNode *literal) {
    if (body->is_static_data || !type_holds_c_state(body->program, literal->type))
        return;
    const TypeList fields = type_fields(body->program, literal->type, 0);
    HirFieldValue *values = ARENA_ARRAY(body->arena, HirFieldValue, fields.count + literal->structure.count);
    uint32_t count = 0;
    FOR_EACH (const HirFieldValue, written, literal->structure)
        if (!is_only_c(body, fields.items[written->field]))
            values[count++] = *written;
    for (uint32_t i = 0; i < fields.count; i++)
        if (is_only_c(body, fields.items[i]))
            values[count++] = (HirFieldValue){i, add_zeros(body, fields.items[i], literal->span)};
    literal->structure.items = values;
    literal->structure.count = count;
}

// §30.1.

HirId check_offset_of(Body *body, const AstNode *call) {
    const AstTypeList types = ast_type_arguments(syntax(body, call->call.callee));
    const AstNode *field = call->call.arguments.count == 1 ? syntax(body, call->call.arguments.items[0]) : NULL;
    if (types.count != 1 || !field || field->kind != AST_NAME || field->member.type_arguments)
        return fail(body, DIAG_ARGUMENT_COUNT, call->span,
                    "'offsetOf' takes a type and the name of a field, as in 'offsetOf<Request>(link)'");
    const TypeId type = resolve_type(body->checker, &body->scope, types.items[0], POSITION_ARGUMENT);
    const AstName name = field->member.name;
    if (shape(body, type)->has_error)
        return poison(body, call->span);
    uint32_t index = 0;
    if (!type_is_struct(body->program, type) ||
        !adt_use_field(body->program, shape(body, type)->adt, name.symbol, &index))
        return fail(body, DIAG_BAD_OFFSET_OF, call->span, "'%s' is not a struct with a field '%s'", name_of(body, type),
                    text_of(body, name.symbol));
    if (type_bit_field(body->program, type, index))
        return fail(body, DIAG_BAD_OFFSET_OF, call->span, "'%s' is a bit-field, which has no offset in bytes",
                    text_of(body, name.symbol));
    note_member(body, (MemberUse){{.type = type}, name, .is_of_value = true});
    check_field_access(body, type_adt_of(body->program, type), index, name);
    return call_intrinsic(body, body->program->lang.offsetOf, type,
                          list_of(body, add_integer(body, TY(USIZE), index, name.span)), call->span);
}
