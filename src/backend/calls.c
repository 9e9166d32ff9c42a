// Calls: of the unit's own functions, of C's, and of the intrinsics, which are written in place.
#include "backend/function.h"

static const NirOperand *argument(const Emitter *emitter, const NirStatement *call, uint32_t position) {
    return nir_operand(emitter->body, call, position);
}

static void write_function_call(Emitter *emitter, const NirStatement *call) {
    const Program *program = emitter->program;
    if (program->profile == PROFILE_FREESTANDING && !emitter->instance->reports_caller &&
        called_function(emitter, call) == program_function(program, program->lang.panic) &&
        argument(emitter, call, 0)->kind == OPERAND_TEXT)
        note_panic_message(emitter->unit, call->span, argument(emitter, call, 0)->text);
    put(emitter, c_function(emitter->unit, call->instance));
    put(emitter, "(");
    const uint32_t count = write_operands(emitter, call);
    if (instances_get(emitter->unit->instances, call->instance)->reports_caller) {
        put(emitter, count != 0 ? ", " : "");
        write_site(emitter, call->span);
    }
    put(emitter, ")");
}

// A closure points to its code pointer, and is that code's first argument.
void write_indirect_call(Emitter *emitter, const NirStatement *call, Binding binding) {
    Unit *unit = emitter->unit;
    const NirOperand *called = argument(emitter, call, 0);
    const Type *signature = type_signature(emitter->program, called->type);
    const bool is_closure = signature->form == FORM_CLOSURE, crosses = signature->form == FORM_C;
    const bool group = crosses && open_group(emitter, BINDS_AS_PREFIX, binding);
    c_complete_type(unit, signature->inner);
    if (crosses)
        begin_crossing(emitter->out, unit, signature->inner, FROM_C);
    put(emitter, is_closure ? "(*" : "");
    write_operand(emitter, called, is_closure ? BINDS_AS_PREFIX : BINDS_AS_POSTFIX);
    put(emitter, is_closure ? ")(" : "(");
    const char *separator = "";
    for (uint32_t i = !is_closure; i < call->operands.count; i++) {
        const NirOperand *operand = argument(emitter, call, i);
        if (type_is_erased(emitter->program, operand->type))
            continue;
        put(emitter, separator);
        separator = ", ";
        if (crosses)
            begin_crossing(emitter->out, unit, operand->type, TO_C);
        write_operand(emitter, operand, BINDS_LOOSELY);
        if (crosses)
            end_crossing(emitter->out, unit, operand->type, TO_C, call->span);
    }
    put(emitter, ")");
    if (crosses)
        end_crossing(emitter->out, unit, signature->inner, FROM_C, call->span);
    close_group(emitter, group);
}

// Intrinsics.

const char *memory_helper(const Emitter *emitter, const char *name) {
    Buffer text = {.arena = emitter->arena};
    buffer_format(&text, emitter->is_behind_builtin ? "cee_%s_by_loop" : "cee_%s", name);
    return buffer_string(&text);
}

static void write_helper_call(Emitter *emitter, const NirStatement *call, const char *name) {
    put(emitter, name);
    put(emitter, "(");
    write_operands(emitter, call);
    put(emitter, ")");
}

static const Type *first_type(const Emitter *emitter, const NirStatement *call) {
    return type_get(emitter->program, argument(emitter, call, 0)->type);
}

static TypeId type_argument_of(const Emitter *emitter, const NirStatement *call) {
    const Instance *callee = instances_get(emitter->unit->instances, call->instance);
    return type_list(emitter->program, callee->callee.arguments).items[0];
}

// Done in an unsigned type that C does not promote.
static void write_wrapping(Emitter *emitter, const NirStatement *call, Operator op) {
    const Type *type = first_type(emitter, call);
    const bool is_converted = type->is_signed || type->bits < 32;
    if (is_converted) {
        write_cast(emitter, argument(emitter, call, 0)->type);
        put(emitter, "(");
    }
    for (uint32_t i = 0; i < 2; i++) {
        if (is_converted)
            write_cast(emitter, type->bits == 64 ? TY(U64) : TY(U32));
        write_operand(emitter, argument(emitter, call, i), BINDS_AS_PREFIX);
        if (i == 0)
            write_infix(emitter, op);
    }
    close_group(emitter, is_converted);
}

static void write_overflow_test(Emitter *emitter, const NirStatement *call, const char *prefix) {
    put(emitter, prefix);
    write_helper_call(emitter, call, c_integer_suffix(emitter->unit, first_type(emitter, call)));
}

static void write_byte_swap(Emitter *emitter, const NirStatement *call) {
    const NirOperand *value = argument(emitter, call, 0);
    const unsigned bits = first_type(emitter, call)->bits;
    write_cast(emitter, value->type);
    if (bits != 8)
        buffer_format(emitter->out, "cee_swap_bytes_u%u((uint%u_t)", bits, bits);
    write_operand(emitter, value, BINDS_AS_PREFIX);
    close_group(emitter, bits != 8);
}

static void write_element_pointer(Emitter *emitter, const NirStatement *call) {
    const TypeId element = first_type(emitter, call)->inner;
    const bool is_erased = type_is_erased(emitter->program, element);
    c_complete_type(emitter->unit, element);
    put(emitter, is_erased ? "(void *)((uint8_t *)" : "");
    write_operand(emitter, argument(emitter, call, 0), BINDS_AS_PREFIX);
    put(emitter, is_erased ? " + 0 * " : " + ");
    write_operand(emitter, argument(emitter, call, 1), BINDS_AS_PREFIX);
    close_group(emitter, is_erased);
}

static void write_pointee(Emitter *emitter, const NirStatement *call) {
    const Intrinsic intrinsic = called_intrinsic(emitter, call);
    const char *pointee = c_complete_type(emitter->unit, first_type(emitter, call)->inner);
    put(emitter, "*");
    if (intrinsic == INTRINSIC_READ_VOLATILE || intrinsic == INTRINSIC_WRITE_VOLATILE)
        buffer_format(emitter->out, "(%s volatile *)(void *)", pointee);
    write_operand(emitter, argument(emitter, call, 0), BINDS_AS_PREFIX);
}

static void write_made_slice(Emitter *emitter, const NirStatement *call) {
    write_cast(emitter, place_at(emitter, call->destination)->type);
    put(emitter, "{cee_not_null(");
    write_operand(emitter, argument(emitter, call, 0), BINDS_LOOSELY);
    put(emitter, "), ");
    write_operand(emitter, argument(emitter, call, 1), BINDS_LOOSELY);
    put(emitter, "}");
}

const DirectIntrinsic *direct_intrinsic(Intrinsic intrinsic) {
    static const DirectIntrinsic table[] = {
#define X(name, text, c_name, has_effect) [INTRINSIC_##name] = {(c_name), (has_effect)},
        DIRECT_INTRINSICS(X)
#undef X
    };
    return intrinsic < COUNT_OF(table) && table[intrinsic].c_name ? &table[intrinsic] : NULL;
}

static void write_intrinsic(Emitter *emitter, const NirStatement *call, Intrinsic intrinsic) {
    switch (intrinsic) {
    case INTRINSIC_WRAPPING_ADD:
        write_wrapping(emitter, call, OP_ADD);
        break;
    case INTRINSIC_WRAPPING_SUB:
        write_wrapping(emitter, call, OP_SUB);
        break;
    case INTRINSIC_WRAPPING_MUL:
        write_wrapping(emitter, call, OP_MUL);
        break;
    case INTRINSIC_ADD_OVERFLOWS:
        write_overflow_test(emitter, call, "cee_add_overflows_");
        break;
    case INTRINSIC_SUB_OVERFLOWS:
        write_overflow_test(emitter, call, "cee_sub_overflows_");
        break;
    case INTRINSIC_MUL_OVERFLOWS:
        write_overflow_test(emitter, call, "cee_mul_overflows_");
        break;
    case INTRINSIC_MUL_HIGH:
        write_helper_call(emitter, call, "cee_mul_high");
        break;
    case INTRINSIC_LEADING_ZEROS:
        write_helper_call(emitter, call, "cee_leading_zeros");
        break;
    case INTRINSIC_TRAILING_ZEROS:
        write_helper_call(emitter, call, "cee_trailing_zeros");
        break;
    case INTRINSIC_BYTE_SWAP:
        write_byte_swap(emitter, call);
        break;
    case INTRINSIC_ELEMENT:
        write_element_pointer(emitter, call);
        break;
    case INTRINSIC_READ:
    case INTRINSIC_READ_VOLATILE:
        write_pointee(emitter, call);
        break;
    case INTRINSIC_MOVE_BYTES:
        write_helper_call(emitter, call, memory_helper(emitter, "move_bytes"));
        break;
    case INTRINSIC_COPY_BYTES:
        write_helper_call(emitter, call, emitter->is_behind_builtin ? "cee_move_bytes_by_loop" : "cee_copy_slice");
        break;
    case INTRINSIC_SET_BYTES:
        write_helper_call(emitter, call, memory_helper(emitter, "set_bytes"));
        break;
    case INTRINSIC_CLEAR_PADDING:
    case INTRINSIC_CLEAR_GAPS:
        write_helper_call(
            emitter, call,
            c_clearer(emitter->unit, first_type(emitter, call)->inner, intrinsic == INTRINSIC_CLEAR_PADDING));
        break;
    case INTRINSIC_MAKE_SLICE:
    case INTRINSIC_MAKE_SLICE_MUT:
        write_made_slice(emitter, call);
        break;
    case INTRINSIC_SIZE_OF: // Only those about C state and frames are left.
    case INTRINSIC_ALIGN_OF:
    case INTRINSIC_OFFSET_OF:
        if (intrinsic == INTRINSIC_SIZE_OF && type_holds_c_state(emitter->program, type_argument_of(emitter, call)))
            assert_size_in_range(emitter->unit, type_argument_of(emitter, call));
        write_layout_query(emitter->out, emitter->unit, intrinsic, type_argument_of(emitter, call),
                           call->operands.count != 0 ? (uint32_t)argument(emitter, call, 0)->integer : 0);
        break;
    case INTRINSIC_IS_CONFIGURED:
        put(emitter, c_condition(emitter->unit, argument(emitter, call, 0)->text));
        break;
    case INTRINSIC_LITERAL_OR:
        write_helper_call(emitter, call, c_literal_or(emitter->unit));
        break;
    case INTRINSIC_CALL_SITE:
        write_site(emitter, call->span);
        break;
    case INTRINSIC_RETURN_ADDRESS:
        put(emitter, "cee_caller");
        break;
    case INTRINSIC_NONE:
    case INTRINSIC_TO_BORROW: // These four change only the type.
    case INTRINSIC_TO_BORROW_MUT:
    case INTRINSIC_BYTES_AS_TEXT:
    case INTRINSIC_TEXT_AS_BYTES:
    case INTRINSIC_WRITE: // These five are statements.
    case INTRINSIC_WRITE_VOLATILE:
    case INTRINSIC_READ_UNALIGNED:
    case INTRINSIC_WRITE_UNALIGNED:
    case INTRINSIC_ZEROED:
    case INTRINSIC_PANIC:
    case INTRINSIC_IS_SIGNED: // The rest are gone from final NIR.
    case INTRINSIC_FIELDLESS_VALUE:
    case INTRINSIC_IS_SECRET_HEAP:
    case INTRINSIC_IS_HOSTED:
    case INTRINSIC_VALUE_OF:
    case INTRINSIC_DEBUG_ASSERTIONS:
    case INTRINSIC_INTERFACE_CONSTANT:
    case INTRINSIC_FORGET:
    case INTRINSIC_DESTROY:
    case INTRINSIC_PLACE_IN_BOX:
    case INTRINSIC_CHECK_INDEX:
    case INTRINSIC_CHECK_RANGE:
    case INTRINSIC_CHECK_LENGTHS:
    case INTRINSIC_FLOAT_RANGE:
    case INTRINSIC_STUCK_TASKS:
    case INTRINSIC_FULL_FRAME_STACK:
    case INTRINSIC_UNINITIALISED_FRAME:
    case INTRINSIC_START_FRAME:
    case INTRINSIC_RESUME_FRAME:
    case INTRINSIC_TAKE_RESULT:
    case INTRINSIC_SUSPEND:
#define X(name, ...) case INTRINSIC_##name:
        DIRECT_INTRINSICS(X) // See write_call.
#undef X
        UNREACHABLE();
    }
}

static bool changes_only_the_type(Intrinsic intrinsic) {
    return intrinsic == INTRINSIC_TO_BORROW || intrinsic == INTRINSIC_TO_BORROW_MUT ||
           intrinsic == INTRINSIC_BYTES_AS_TEXT || intrinsic == INTRINSIC_TEXT_AS_BYTES;
}

// How tightly its C binds.
static Binding binding_of(Intrinsic intrinsic) {
    if (intrinsic == INTRINSIC_READ || intrinsic == INTRINSIC_READ_VOLATILE || intrinsic == INTRINSIC_BYTE_SWAP ||
        intrinsic == INTRINSIC_LEADING_ZEROS || intrinsic == INTRINSIC_TRAILING_ZEROS)
        return BINDS_AS_PREFIX;
    const bool is_like_a_call = intrinsic == INTRINSIC_ADD_OVERFLOWS || intrinsic == INTRINSIC_SUB_OVERFLOWS ||
                                intrinsic == INTRINSIC_MUL_OVERFLOWS || intrinsic == INTRINSIC_MUL_HIGH ||
                                intrinsic == INTRINSIC_IS_CONFIGURED || intrinsic == INTRINSIC_LITERAL_OR ||
                                intrinsic == INTRINSIC_RETURN_ADDRESS || intrinsic == INTRINSIC_MAKE_SLICE ||
                                intrinsic == INTRINSIC_MAKE_SLICE_MUT || intrinsic == INTRINSIC_CALL_SITE;
    return is_like_a_call ? BINDS_AS_POSTFIX : BINDS_LOOSELY;
}

void write_call(Emitter *emitter, const NirStatement *call, Binding binding) {
    const Function *function = called_function(emitter, call);
    if (!function || function->kind == FUNCTION_DEFINED) {
        write_function_call(emitter, call);
    } else if (function->kind == FUNCTION_EXTERN) {
        write_extern_call(emitter, call, function, binding);
    } else if (direct_intrinsic(function->intrinsic)) {
        emitter->unit->computes_floats |= intrinsic_has(function->intrinsic, TRAIT_USES_FLOATS);
        write_helper_call(emitter, call, direct_intrinsic(function->intrinsic)->c_name);
    } else if (changes_only_the_type(function->intrinsic)) {
        write_operand(emitter, argument(emitter, call, 0), binding);
    } else {
        const bool group = open_group(emitter, binding_of(function->intrinsic), binding);
        write_intrinsic(emitter, call, function->intrinsic);
        close_group(emitter, group);
    }
}

static void write_value_address(Emitter *emitter, const NirOperand *value) {
    if (type_is_c_scalar(emitter->program, value->type)) {
        put(emitter, "&");
        write_cast(emitter, value->type);
        put(emitter, "{");
        write_operand(emitter, value, BINDS_LOOSELY);
        put(emitter, "}");
    } else {
        put(emitter, "&");
        write_operand(emitter, value, BINDS_AS_PREFIX);
    }
}

static void write_unaligned(Emitter *emitter, const NirStatement *call, bool is_read) {
    const TypeId type = first_type(emitter, call)->inner;
    if (is_read && !facts_of(emitter, call)->stores) {
        put(emitter, "(void)");
        write_operand(emitter, argument(emitter, call, 0), BINDS_AS_PREFIX);
        return;
    }
    // The builtin itself sees the size as a constant even when nothing is inlined, and then makes no call.
    put(emitter, emitter->is_behind_builtin ? "__builtin_memcpy(" : "cee_copy_bytes(");
    if (is_read) {
        write_address(emitter, call->destination, BINDS_LOOSELY);
        put(emitter, ", ");
    }
    write_operand(emitter, argument(emitter, call, 0), BINDS_LOOSELY);
    put(emitter, ", ");
    if (!is_read) {
        write_value_address(emitter, argument(emitter, call, 1));
        put(emitter, ", ");
    }
    write_size(emitter->out, emitter->unit, type);
    put(emitter, ")");
}

// An initialiser would leave out padding and the larger members of a union.
static void write_zeros(Emitter *emitter, const NirStatement *call) {
    buffer_format(emitter->out, "%s(", memory_helper(emitter, "set_bytes"));
    write_address(emitter, call->destination, BINDS_LOOSELY);
    put(emitter, ", 0, ");
    write_size(emitter->out, emitter->unit, type_argument_of(emitter, call));
    put(emitter, ")");
}

static void write_panic_with(Emitter *emitter, const NirStatement *call) {
    if (emitter->program->profile == PROFILE_FREESTANDING) {
        write_failure(emitter, PANIC_EXPLICIT, call->span);
        return;
    }
    put(emitter, "cee_fail_with(");
    write_operands(emitter, call);
    put(emitter, ", ");
    write_site(emitter, call->span);
    put(emitter, ")");
}

void write_intrinsic_statement(Emitter *emitter, const NirStatement *call) {
    const Intrinsic intrinsic = called_intrinsic(emitter, call);
    if (intrinsic == INTRINSIC_PANIC) {
        write_panic_with(emitter, call);
    } else if (intrinsic == INTRINSIC_ZEROED) {
        write_zeros(emitter, call);
    } else if (intrinsic == INTRINSIC_WRITE || intrinsic == INTRINSIC_WRITE_VOLATILE) {
        write_pointee(emitter, call);
        put(emitter, " = ");
        write_operand(emitter, argument(emitter, call, 1), BINDS_LOOSELY);
    } else {
        write_unaligned(emitter, call, intrinsic == INTRINSIC_READ_UNALIGNED);
    }
}
