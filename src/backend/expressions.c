// The value of a statement as a C expression. Every expression has exactly the C type of its value, with two
// exceptions: a literal may be narrower, and C promotes what is narrower than `int`, so such results are cast back.
#include "backend/function.h"

void write_site(Emitter *emitter, Span span) {
    if (!emitter->instance->reports_caller) {
        buffer_decimal(emitter->out, site_at(emitter->unit, span));
        return;
    }
    emitter->uses_site = true;
    put(emitter, "cee_site");
}

static void write_constant_at(Emitter *emitter, TypeId type, uint64_t value, Span span) {
    if (type_kind(emitter->program, type) == TYPE_ADT)
        put(emitter, c_variant(emitter->unit, type, (uint32_t)value));
    else
        write_spelled_integer(emitter->out, emitter->unit, type, value, span);
}

void write_constant(Emitter *emitter, TypeId type, uint64_t value) {
    write_constant_at(emitter, type, value, (Span){0});
}

void write_operand(Emitter *emitter, const NirOperand *operand, Binding binding) {
    if (operand->kind == OPERAND_INT)
        write_constant_at(emitter, operand->type, operand->integer, operand->span);
    else if (operand->kind == OPERAND_TEXT)
        write_text(emitter->out, emitter->unit, operand->text);
    else
        write_place(emitter, operand->place, binding);
}

void write_typed_operand(Emitter *emitter, const NirOperand *operand) {
    uint64_t value;
    if (operand_constant(emitter, operand, &value))
        write_cast(emitter, operand->type);
    write_operand(emitter, operand, BINDS_AS_PREFIX);
}

uint32_t write_operands(Emitter *emitter, const NirStatement *statement) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        const NirOperand *operand = nir_operand(emitter->body, statement, i);
        if (type_is_erased(emitter->program, operand->type))
            continue;
        if (count++ != 0)
            put(emitter, ", ");
        write_operand(emitter, operand, BINDS_LOOSELY);
    }
    return count;
}

static TypeId result_type(const Emitter *emitter, const NirStatement *statement) {
    return place_at(emitter, statement->destination)->type;
}

// Operators.

static void write_checked(Emitter *emitter, const NirStatement *statement) {
    static const char *const helpers[] = {
        [OP_ADD] = "cee_add_", [OP_SUB] = "cee_sub_", [OP_MUL] = "cee_mul_", [OP_DIV] = "cee_div_",
        [OP_REM] = "cee_rem_", [OP_SHL] = "cee_shl_", [OP_SHR] = "cee_shr_", [OP_NEG] = "cee_sub_",
    };
    const NirOperand *left = nir_operand(emitter->body, statement, 0);
    const NirOperand *right = left + (statement->op != OP_NEG);
    put(emitter, helpers[statement->op]);
    put(emitter, c_integer_suffix(emitter->unit, type_get(emitter->program, left->type)));
    put(emitter, "(");
    if (statement->op == OP_NEG)
        put(emitter, "0");
    else
        write_operand(emitter, left, BINDS_LOOSELY);
    put(emitter, ", ");
    const bool may_be_negative = operator_is_shift(statement->op) && type_is_signed(emitter->program, right->type);
    if (may_be_negative)
        write_cast(emitter, TY(U64));
    write_operand(emitter, right, may_be_negative ? BINDS_AS_PREFIX : BINDS_LOOSELY);
    put(emitter, ", ");
    write_site(emitter, statement->span);
    put(emitter, ")");
}

void write_infix(Emitter *emitter, Operator op) {
    put(emitter, " ");
    for (const char *c = operator_text(op); *c; c++)
        buffer_char(emitter->out, *c);
    put(emitter, " ");
}

static void write_unchecked(Emitter *emitter, const NirStatement *statement, Binding binding) {
    const NirOperand *left = nir_operand(emitter->body, statement, 0);
    const Type *type = type_get(emitter->program, left->type);
    const bool is_promoted = type->kind != TYPE_INT || type->bits < 32;
    const bool is_prefixed = is_promoted || statement->op == OP_BIT_NOT;
    const bool group = open_group(emitter, is_prefixed ? BINDS_AS_PREFIX : BINDS_LOOSELY, binding);
    if (is_promoted)
        write_cast(emitter, left->type);
    if (statement->kind == NIR_UNARY) {
        put(emitter, operator_text(statement->op));
        write_operand(emitter, left, BINDS_AS_POSTFIX);
    } else {
        if (is_promoted)
            put(emitter, "(");
        if (operator_is_shift(statement->op))
            write_typed_operand(emitter, left);
        else
            write_operand(emitter, left, BINDS_AS_PREFIX);
        if (is_three_way_comparison(emitter, statement))
            put(emitter, " | -");
        else
            write_infix(emitter, statement->op);
        write_operand(emitter, left + 1, BINDS_AS_PREFIX);
        close_group(emitter, is_promoted);
    }
    close_group(emitter, group);
}

// A shift by a constant is always a few instructions.
const char *operator_helper(const Emitter *emitter, const NirStatement *statement) {
    const NirOperand *left = nir_operand(emitter->body, statement, 0);
    const Type *type = type_get(emitter->program, left->type);
    const Target target = emitter->program->target;
    const Operator op = statement->op;
    uint64_t amount;
    if (op == OP_DIV || op == OP_REM)
        return type->bits <= target.quotient_bits ? NULL : op == OP_DIV ? "cee_quotient_" : "cee_remainder_";
    if (operator_is_shift(op) && !operand_constant(emitter, left + 1, &amount))
        return type->bits <= target.shift_bits ? NULL : op == OP_SHL ? "cee_left_" : "cee_right_";
    return NULL;
}

// False if C's own operator will do.
static bool write_by_helper(Emitter *emitter, const NirStatement *statement) {
    const NirOperand *left = nir_operand(emitter->body, statement, 0);
    const Type *type = type_get(emitter->program, left->type);
    const char *helper = operator_helper(emitter, statement);
    if (!helper)
        return false;
    buffer_format(emitter->out, "%s%s(", helper, c_integer_suffix(emitter->unit, type));
    write_operand(emitter, left, BINDS_LOOSELY);
    put(emitter, operator_is_shift(statement->op) ? ", (uint32_t)" : ", ");
    write_operand(emitter, left + 1, BINDS_AS_PREFIX);
    put(emitter, ")");
    return true;
}

static void write_operator(Emitter *emitter, const NirStatement *statement, Binding binding) {
    const NirOperand *left = nir_operand(emitter->body, statement, 0);
    if (statement->op == OP_NOT || operator_is_comparison(statement->op)) {
        const bool group = open_group(emitter, BINDS_LOOSELY, binding);
        if (statement->op == OP_NOT)
            write_truth(emitter, left, true);
        else
            write_comparison(emitter, &(Comparison){statement->op, left[0], left[1]});
        close_group(emitter, group);
    } else if (type_is_float(emitter->program, left->type)) {
        write_float_arithmetic(emitter, statement, binding);
    } else if (facts_of(emitter, statement)->has_effect) {
        write_checked(emitter, statement);
    } else if (!write_by_helper(emitter, statement)) {
        write_unchecked(emitter, statement, binding);
    }
}

// Conversions.

// A 32-bit processor has no instruction that makes a float of a 64-bit integer.
static bool write_wide_to_float(Emitter *emitter, const NirStatement *statement) {
    const NirOperand *operand = nir_operand(emitter->body, statement, 0);
    const Type *from = type_get(emitter->program, operand->type);
    if (statement->cast != CAST_TO_FLOAT || from->kind != TYPE_INT ||
        from->bits <= emitter->program->target.pointer_bits)
        return false;
    emitter->unit->computes_floats = true;
    buffer_format(emitter->out, "cee_%s_of_%s(", type_name(emitter->program, result_type(emitter, statement)),
                  c_integer_suffix(emitter->unit, from));
    write_operand(emitter, operand, BINDS_LOOSELY);
    put(emitter, ")");
    return true;
}

static void write_opaque(Emitter *emitter, const NirOperand *operand, Binding binding) {
    const bool is_signed = type_is_signed(emitter->program, operand->type);
    const bool group = open_group(emitter, BINDS_AS_PREFIX, binding);
    write_cast(emitter, operand->type);
    put(emitter, is_signed ? "cee_once((uint64_t)" : "cee_once(");
    write_operand(emitter, operand, is_signed ? BINDS_AS_PREFIX : BINDS_LOOSELY);
    put(emitter, ")");
    close_group(emitter, group);
}

static void write_conversion(Emitter *emitter, const NirStatement *statement, Binding binding) {
    if (write_wide_to_float(emitter, statement))
        return;
    const NirOperand *operand = nir_operand(emitter->body, statement, 0);
    const TypeId type = result_type(emitter, statement);
    if (statement->cast == CAST_OPAQUE) {
        write_opaque(emitter, operand, binding);
        return;
    }
    const bool is_view = type_is_view(emitter->program, operand->type) && statement->cast != CAST_DYN;
    const Type *from = type_get(emitter->program, operand->type);
    const TypeId source =
        is_view ? type_pointer(emitter->program, type_get(emitter->program, from->inner)->inner, true) : operand->type;
    const bool changes_type = strcmp(c_type(emitter->unit, source), c_type(emitter->unit, type)) != 0;
    const bool group = changes_type && open_group(emitter, BINDS_AS_PREFIX, binding);
    emitter->unit->computes_floats |= statement->cast == CAST_TO_FLOAT;
    if (changes_type)
        write_cast(emitter, type);
    if (statement->cast == CAST_POINTER_TO_INTEGER || statement->cast == CAST_INTEGER_TO_POINTER)
        put(emitter, "(uintptr_t)");
    write_operand(emitter, operand, is_view ? BINDS_AS_POSTFIX : changes_type ? BINDS_AS_PREFIX : binding);
    if (is_view)
        put(emitter, ".f_at");
    close_group(emitter, group);
}

static void write_tag(Emitter *emitter, const NirStatement *statement, Binding binding) {
    const TypeId type = place_at(emitter, statement->source)->type;
    if (type_is_fieldless_enum(emitter->program, type)) {
        write_place(emitter, statement->source, binding);
    } else if (type_has_niche(emitter->program, type)) {
        put(emitter, "(uint8_t)(");
        write_place(emitter, statement->source, BINDS_AS_PREFIX);
        put(emitter, " != NULL)");
    } else {
        write_member_access(emitter, statement->source);
        put(emitter, "f_tag");
    }
}

// Views.

static void write_slice_length(Emitter *emitter, const NirStatement *slice) {
    const NirOperand *low = nir_operand(emitter->body, slice, 0), *high = low + 1;
    const Type *whole = type_get(emitter->program, place_at(emitter, slice->source)->type);
    uint64_t start = 0, end;
    const bool is_start_known = operand_constant(emitter, low, &start), has_offset = !is_start_known || start != 0;
    if (is_start_known && operand_constant(emitter, high, &end)) {
        write_constant(emitter, TY(USIZE), end > start ? end - start : 0);
        return;
    }
    const bool has_bytes = !type_is_erased(emitter->program, whole->inner);
    const bool is_of_array = has_bytes && whole->kind == TYPE_ARRAY;
    put(emitter, is_of_array ? "cee_at_most(" : "");
    if (has_offset && has_bytes) {
        put(emitter, "cee_span(");
        write_operand(emitter, low, BINDS_LOOSELY);
        put(emitter, ", ");
        write_operand(emitter, high, BINDS_LOOSELY);
        put(emitter, ")");
    } else {
        write_operand(emitter, high, has_offset ? BINDS_AS_PREFIX : BINDS_LOOSELY);
        if (has_offset) {
            write_infix(emitter, OP_SUB);
            write_operand(emitter, low, BINDS_AS_PREFIX);
        }
    }
    if (is_of_array) {
        put(emitter, ", ");
        write_constant(emitter, TY(USIZE), whole->length);
        put(emitter, ")");
    }
}

static void write_slice(Emitter *emitter, const NirStatement *statement) {
    const NirOperand *low = nir_operand(emitter->body, statement, 0);
    const TypeId element = type_get(emitter->program, place_at(emitter, statement->source)->type)->inner;
    uint64_t start = 0;
    const bool has_offset = !operand_constant(emitter, low, &start) || start != 0;
    write_cast(emitter, result_type(emitter, statement));
    put(emitter, "{");
    if (type_is_erased(emitter->program, element)) {
        put(emitter, "CEE_NOWHERE");
    } else {
        write_first_element_address(emitter, statement->source);
        if (has_offset) {
            write_infix(emitter, OP_ADD);
            write_operand(emitter, low, BINDS_AS_PREFIX);
        }
    }
    put(emitter, ", ");
    write_slice_length(emitter, statement);
    put(emitter, "}");
}

static void write_constant_address(Emitter *emitter, const NirStatement *statement, Binding binding) {
    const bool group = open_group(emitter, BINDS_AS_PREFIX, binding);
    write_cast(emitter, result_type(emitter, statement));
    put(emitter, "CEE_UNCONST(&");
    put(emitter, addressed_object(emitter, statement));
    put(emitter, ")");
    close_group(emitter, group);
}

// Aggregates.

void write_braces(Emitter *emitter, const NirStatement *aggregate) {
    const TypeId type = result_type(emitter, aggregate);
    if (type_kind(emitter->program, type) == TYPE_ARRAY) {
        put(emitter, "{{");
        write_operands(emitter, aggregate);
        put(emitter, "}}");
        return;
    }
    bool is_first = !type_is_enum(emitter->program, type);
    put(emitter, "{");
    if (!is_first) {
        put(emitter, ".f_tag = ");
        write_constant(emitter, type, aggregate->variant);
    }
    for (uint32_t i = 0; i < aggregate->operands.count; i++) {
        const NirOperand *operand = nir_operand(emitter->body, aggregate, i);
        if (type_is_erased(emitter->program, operand->type))
            continue;
        put(emitter, is_first ? "." : ", .");
        write_member_name(emitter, type, aggregate->variant, i);
        put(emitter, " = ");
        write_operand(emitter, operand, BINDS_LOOSELY);
        is_first = false;
    }
    put(emitter, is_first ? "0}" : "}");
}

static void write_aggregate(Emitter *emitter, const NirStatement *statement, Binding binding) {
    const TypeId type = result_type(emitter, statement);
    if (PRESENT(type_wrapped_scalar(emitter->program, type)) || type_is_box(emitter->program, type)) {
        write_operand(emitter, nir_operand(emitter->body, statement, 0), binding);
    } else if (!type_has_niche(emitter->program, type)) {
        write_cast(emitter, type);
        write_braces(emitter, statement);
    } else if (statement->variant == VARIANT_SOME) {
        write_operand(emitter, nir_operand(emitter->body, statement, 0), binding);
    } else {
        put(emitter, "NULL");
    }
}

static void write_environment(Emitter *emitter, const NirStatement *statement) {
    const TypeId type = result_type(emitter, statement);
    const InstanceId instance = statement->kind == NIR_CLOSURE ? statement->instance : (InstanceId){0};
    write_cast(emitter, type);
    buffer_format(emitter->out, "{%s%s", c_closure_code(emitter->unit, instance, type),
                  statement->operands.count ? ", " : "");
    write_operands(emitter, statement);
    put(emitter, "}");
}

void write_value(Emitter *emitter, const NirStatement *statement, Binding binding) {
    if (facts_of(emitter, statement)->is_constant) {
        const NirOperand *literal = statement->kind == NIR_USE ? nir_operand(emitter->body, statement, 0) : NULL;
        write_constant_at(emitter, result_type(emitter, statement), facts_of(emitter, statement)->value,
                          literal ? literal->span : statement->span);
        return;
    }
    switch (statement->kind) {
    case NIR_USE:
        write_operand(emitter, nir_operand(emitter->body, statement, 0), binding);
        break;
    case NIR_UNARY:
    case NIR_BINARY:
        write_operator(emitter, statement, binding);
        break;
    case NIR_CAST:
        write_conversion(emitter, statement, binding);
        break;
    case NIR_BORROW:
        assert_lendable(emitter, statement);
        write_address(emitter, statement->source, binding);
        break;
    case NIR_SLICE:
        assert_lendable(emitter, statement);
        write_slice(emitter, statement);
        break;
    case NIR_LENGTH:
        write_member_access(emitter, statement->source);
        put(emitter, "f_length");
        break;
    case NIR_TAG:
        write_tag(emitter, statement, binding);
        break;
    case NIR_AGGREGATE:
        write_aggregate(emitter, statement, binding);
        break;
    case NIR_EMPTY_SLICE:
        write_cast(emitter, result_type(emitter, statement));
        put(emitter, "{CEE_NOWHERE, 0}");
        break;
    case NIR_CONSTANT_ADDRESS:
    case NIR_STATIC_ADDRESS:
        write_constant_address(emitter, statement, binding);
        break;
    case NIR_FUNCTION_ADDRESS:
        put(emitter, c_function_address(emitter->unit, statement->instance, result_type(emitter, statement)));
        break;
    case NIR_CLOSURE:
    case NIR_ADAPTER:
        write_environment(emitter, statement);
        break;
    case NIR_CALL_INDIRECT:
        write_indirect_call(emitter, statement, binding);
        break;
    case NIR_CALL:
        write_call(emitter, statement, binding);
        break;
    case NIR_REPEAT:
    case NIR_CHECK:
    case NIR_STORAGE_LIVE:
    case NIR_STORAGE_DEAD:
    case NIR_DROP:
    case NIR_FORGET:
    case NIR_KEEP_ALIVE:
    case NIR_GOTO:
    case NIR_SUSPEND:
    case NIR_BRANCH:
    case NIR_SWITCH:
    case NIR_RETURN:
    case NIR_PANIC:
    case NIR_UNREACHABLE:
        UNREACHABLE(); // C has no expression for these: see write_statement, and structure.c for the terminators.
    }
}
