// One NIR statement as C: assignments, checks, and the values that are built in place.
#include "backend/function.h"

void write_failure(Emitter *emitter, PanicKind kind, Span span) {
    put(emitter, "CEE_FAIL(");
    put(emitter, panic_kind_name(kind));
    put(emitter, ", ");
    write_site(emitter, span);
    put(emitter, ")");
}

static void write_check(Emitter *emitter, const NirStatement *check) {
    const NirOperand *first = nir_operand(emitter->body, check, 0);
    if (check->check == CHECK_INDEX || check->check == CHECK_LENGTHS) {
        const bool is_index = check->check == CHECK_INDEX;
        put(emitter, "if (");
        write_comparison(emitter, &(Comparison){is_index ? OP_GE : OP_NE, first[0], first[1]});
        put(emitter, ") ");
        write_failure(emitter, is_index ? PANIC_INDEX : PANIC_LENGTH, check->span);
        return;
    }
    put(emitter, check->check == CHECK_RANGE ? "cee_check_range(" : "cee_check_boundary(");
    write_operands(emitter, check);
    put(emitter, ", ");
    write_site(emitter, check->span);
    put(emitter, ")");
}

// Building in place.

static void next_line(Emitter *emitter, uint32_t indent) {
    put(emitter, ";\n");
    buffer_repeat(emitter->out, ' ', indent);
}

static void write_part(Emitter *emitter, const NirStatement *aggregate, uint32_t position) {
    const TypeId type = place_at(emitter, aggregate->destination)->type;
    if (type_kind(emitter->program, type) == TYPE_ADT) {
        write_member_access(emitter, aggregate->destination);
        write_member_name(emitter, type, aggregate->variant, position);
        return;
    }
    write_member_access(emitter, aggregate->destination);
    put(emitter, "f_at[");
    buffer_decimal(emitter->out, position);
    put(emitter, "]");
}

static void write_part_assignment(Emitter *emitter, const NirStatement *aggregate, uint32_t position) {
    const NirOperand *operand = nir_operand(emitter->body, aggregate, position);
    const TypeId type = place_at(emitter, aggregate->destination)->type;
    if (type_kind(emitter->program, operand->type) == TYPE_ARRAY && type_kind(emitter->program, type) == TYPE_ADT &&
        type_adt_of(emitter->program, type)->c.layout == STRUCT_REPR_C) {
        buffer_format(emitter->out, "CEE_WHOLE_ARRAY(%s, ", c_complete_type(emitter->unit, operand->type));
        write_part(emitter, aggregate, position);
        put(emitter, ")");
    } else {
        write_part(emitter, aggregate, position);
    }
    put(emitter, " = ");
    write_operand(emitter, operand, BINDS_LOOSELY);
}

static void write_by_parts(Emitter *emitter, const NirStatement *aggregate, uint32_t indent) {
    const TypeId type = place_at(emitter, aggregate->destination)->type;
    bool is_first = !type_is_enum(emitter->program, type);
    if (!is_first) {
        write_member_access(emitter, aggregate->destination);
        put(emitter, "f_tag = ");
        write_constant(emitter, type, aggregate->variant);
    }
    for (uint32_t i = 0; i < aggregate->operands.count; i++) {
        if (type_is_erased(emitter->program, nir_operand(emitter->body, aggregate, i)->type))
            continue;
        if (!is_first)
            next_line(emitter, indent);
        write_part_assignment(emitter, aggregate, i);
        is_first = false;
    }
}

static void write_repeat(Emitter *emitter, const NirStatement *repeat) {
    const NirOperand *element = nir_operand(emitter->body, repeat, 0);
    const TypeId type = place_at(emitter, repeat->destination)->type;
    if (SAME(element->type, TY(U8)) || repeats_zero(emitter, repeat)) {
        buffer_format(emitter->out, "%s(", memory_helper(emitter, "set_bytes"));
        write_address(emitter, repeat->destination, BINDS_LOOSELY);
        put(emitter, ", ");
        if (repeats_zero(emitter, repeat))
            put(emitter, "0");
        else
            write_operand(emitter, element, BINDS_LOOSELY);
        put(emitter, ", ");
        buffer_decimal(emitter->out, type_size(emitter->program, type));
        put(emitter, ")");
        return;
    }
    buffer_format(emitter->out, "for (%s cee_i = 0; cee_i < ", c_type(emitter->unit, TY(USIZE)));
    buffer_decimal(emitter->out, type_get(emitter->program, type)->length);
    put(emitter, emitter->is_behind_builtin ? "; cee_i++, CEE_KEEP_LOOP()) " : "; cee_i++) ");
    write_member_access(emitter, repeat->destination);
    put(emitter, "f_at[cee_i] = ");
    write_operand(emitter, element, BINDS_LOOSELY);
}

// Assignments.

// `x = x op y`, where C would not promote `x`, and its own operator will do.
static bool updates_a_local(const Emitter *emitter, const NirStatement *statement) {
    const StatementFacts *facts = facts_of(emitter, statement);
    if (statement->kind != NIR_BINARY || facts->has_effect || facts->is_constant)
        return false;
    const NirOperand *left = nir_operand(emitter->body, statement, 0);
    const Type *type = type_get(emitter->program, left->type);
    return type->kind == TYPE_INT && type->bits >= 32 && nir_operand_is_place(left) &&
           place_at(emitter, statement->destination)->kind == PLACE_LOCAL &&
           SAME(resolve_place(emitter, left->place), statement->destination) && !operator_helper(emitter, statement);
}

static bool is_increment(const Emitter *emitter, const NirStatement *statement) {
    if (statement->kind != NIR_BINARY || statement->op != OP_ADD || facts_of(emitter, statement)->has_effect)
        return false;
    uint64_t amount;
    return (facts_of(emitter, statement)->fate == FATE_STEP || updates_a_local(emitter, statement)) &&
           operand_constant(emitter, nir_operand(emitter->body, statement, 1), &amount) && amount == 1;
}

// Whether the text from `value` to the end is the same as the `length` bytes at `start`.
static bool ends_with_copy(const Buffer *out, size_t value, size_t start, size_t length) {
    return out->length - value == length && memcmp(out->bytes + start, out->bytes + value, length) == 0;
}

// Clang warns of assigning a variable to itself. So `x |= x` is written in full, and `x = x` becomes `(void)x`, which
// is still a use.
static void write_assignment(Emitter *emitter, const NirStatement *statement) {
    if (write_member_assignment(emitter, statement))
        return;
    Buffer *out = emitter->out;
    const size_t start = out->length;
    write_place(emitter, statement->destination, BINDS_LOOSELY);
    const size_t length = out->length - start;
    if (is_increment(emitter, statement)) {
        put(emitter, "++");
        return;
    }
    if (updates_a_local(emitter, statement)) {
        put(emitter, " ");
        put(emitter, operator_text(statement->op));
        put(emitter, "= ");
        const size_t right = out->length;
        write_operand(emitter, nir_operand(emitter->body, statement, 1), BINDS_LOOSELY);
        if (!ends_with_copy(out, right, start, length))
            return;
        out->length = start + length;
    }
    put(emitter, " = ");
    const size_t value = out->length;
    write_value(emitter, statement, BINDS_LOOSELY);
    if (ends_with_copy(out, value, start, length)) {
        out->length = start;
        put(emitter, "(void)");
        write_place(emitter, statement->destination, BINDS_AS_PREFIX);
    }
}

// A scalar goes by way of a compound literal, which is an object of its own.
static void write_overlapping_copy(Emitter *emitter, const NirStatement *use) {
    const NirOperand *value = nir_operand(emitter->body, use, 0);
    if (type_is_c_scalar(emitter->program, value->type)) {
        write_place(emitter, use->destination, BINDS_LOOSELY);
        put(emitter, " = ");
        write_cast(emitter, value->type);
        put(emitter, "{");
        write_operand(emitter, value, BINDS_LOOSELY);
        put(emitter, "}");
        return;
    }
    buffer_format(emitter->out, "%s(", memory_helper(emitter, "move_bytes"));
    write_address(emitter, use->destination, BINDS_LOOSELY);
    put(emitter, ", ");
    write_address(emitter, value->place, BINDS_LOOSELY);
    put(emitter, ", ");
    write_size(emitter->out, emitter->unit, value->type);
    put(emitter, ")");
}

// A header may ask that a result be used, and to gcc a cast to void is no use. Negating is one, but clang warns of that
// on a pointer that is declared never to be null, so other types initialise an array.
static void write_discard(Emitter *emitter, const NirStatement *statement) {
    const TypeId type = place_at(emitter, statement->destination)->type;
    const bool needs_use =
        statement->kind == NIR_CALL && may_be_in_header(emitter->program, called_function(emitter, statement));
    if (needs_use && type_kind(emitter->program, type) != TYPE_INT && !SAME(type, TY(BOOL))) {
        buffer_format(emitter->out, "(void)(%s[]){", c_complete_type(emitter->unit, type));
        write_value(emitter, statement, BINDS_LOOSELY);
        put(emitter, "}");
    } else {
        put(emitter, needs_use ? "(void)!" : "(void)");
        write_value(emitter, statement, BINDS_AS_PREFIX);
    }
}

void write_statement(Emitter *emitter, const NirStatement *statement, uint32_t indent) {
    const StatementFacts *facts = facts_of(emitter, statement);
    if (statement->kind == NIR_PANIC && statement->cannot_fail) {
        put(emitter, "__builtin_unreachable()");
    } else if (statement->kind == NIR_PANIC) {
        write_failure(emitter, statement->panic, statement->span);
    } else if (statement->kind == NIR_CHECK) {
        write_check(emitter, statement);
    } else if (statement->kind == NIR_REPEAT) {
        write_repeat(emitter, statement);
    } else if (!facts->is_expression && statement->kind == NIR_AGGREGATE) {
        write_by_parts(emitter, statement, indent);
    } else if (is_overlapping_copy(emitter, statement)) {
        write_overlapping_copy(emitter, statement);
    } else if (!facts->is_expression) {
        write_intrinsic_statement(emitter, statement);
    } else if (facts->stores) {
        write_assignment(emitter, statement);
    } else if (PRESENT(statement->destination)) {
        write_discard(emitter, statement);
    } else {
        write_value(emitter, statement, BINDS_LOOSELY);
        if (statement->kind == NIR_CALL &&
            is_trusted_not_to_return(emitter->program, called_function(emitter, statement))) {
            next_line(emitter, indent);
            put(emitter, "__builtin_trap()");
        }
    }
}

static bool is_written_in_braces(const Emitter *emitter, const NirStatement *statement) {
    return statement->kind == NIR_AGGREGATE && has_initialiser(emitter, statement) &&
           !type_is_c_scalar(emitter->program, place_at(emitter, statement->destination)->type);
}

// Under -Os, GCC would keep an array of zero bytes as data, and copy that, unless it fits in two words.
static bool is_written_as_zeros(const Emitter *emitter, const NirStatement *statement) {
    if (!repeats_zero(emitter, statement) || emitter->is_behind_builtin)
        return false;
    const TypeId element = nir_operand(emitter->body, statement, 0)->type;
    if (!type_is_c_scalar(emitter->program, element))
        return false;
    const bool has_bytes = type_size(emitter->program, element) == 1;
    return type_size(emitter->program, place_at(emitter, statement->destination)->type) <=
           (has_bytes ? 2 * target_pointer_bytes(emitter->program->target) : LITERAL_MAX_BYTES);
}

bool initialises(const Emitter *emitter, const NirStatement *statement, LocalId local) {
    return SAME(statement->destination, nir_local(emitter->body, local)->place) &&
           !facts_of(emitter, statement)->is_guarded &&
           (facts_of(emitter, statement)->is_expression || is_written_in_braces(emitter, statement) ||
            is_written_as_zeros(emitter, statement));
}

void write_initial_value(Emitter *emitter, const NirStatement *statement) {
    if (statement->kind == NIR_REPEAT)
        put(emitter, "{{0}}");
    else if (is_written_in_braces(emitter, statement))
        write_braces(emitter, statement);
    else
        write_value(emitter, statement, BINDS_LOOSELY);
}
