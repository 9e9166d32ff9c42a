// Calls of C (§28.2). What a header declares may be a macro, which sees the text of its arguments. So that one cannot
// quietly work on a copy, no argument is an lvalue unless `@lvalue` says so, and no macro is given a `bool`.
#include "backend/function.h"

static bool may_be_macro(const Program *program, const Function *function) {
    return function->c.is_macro ||
           (may_be_in_header(program, function) && program_package(program, &function->declaration)->has_c_interface);
}

static void write_bare_type(Buffer *out, Unit *unit, TypeId type) {
    write_foreign_type(out, unit, type);
    out->length -= out->bytes[out->length - 1] == ' ';
}

// The cast removes the header's attributes, so that C does not compare a format with CeeSafe's types.
static void write_variadic_function(Buffer *out, Unit *unit, const Function *function) {
    buffer_text(out, "((");
    write_foreign_type(out, unit, function->result);
    buffer_text(out, "(*)(");
    FOR_EACH (const Parameter, parameter, function->parameters) {
        write_bare_type(out, unit, parameter->type);
        buffer_text(out, ", ");
    }
    buffer_format(out, "...))%s)", program_text(unit->program, function->c.name));
}

// A cast would keep a macro from expanding, so the preprocessor chooses what a variadic call goes through.
static void define_variadic_name(Unit *unit, const Function *function) {
    const char *name = program_text(unit->program, function->c.name);
    buffer_format(&unit->prototypes, "#ifdef %s\n#define CEE_CALL_%s(...) %s(__VA_ARGS__)\n#else\n#define CEE_CALL_%s ",
                  name, name, name, name);
    write_variadic_function(&unit->prototypes, unit, function);
    buffer_text(&unit->prototypes, "\n#endif\n");
}

static void assert_no_macro(Unit *unit, const Function *function) {
    Buffer *out = &unit->prototypes;
    const char *name = program_text(unit->program, function->c.name);
    buffer_format(out, "_Static_assert(CEE_IS_NO_MACRO_CALL(%s, (0", name);
    for (uint32_t i = 1; i < function->parameters.count + function->is_variadic; i++)
        buffer_text(out, ",0");
    const char *message =
        arena_format(unit->arena, "%s: %s is a macro, which may test a bool again: declare it with @cmacro",
                     origin_of(unit, function->declaration.span), name);
    buffer_text(out, ")), ");
    write_string(out, message, strlen(message));
    buffer_text(out, ");\n");
}

void guard_against_macro(Unit *unit, const Function *function) {
    if (!may_be_macro(unit->program, function))
        return;
    if (function->is_variadic)
        define_variadic_name(unit, function);
    bool takes_condition = false;
    FOR_EACH (const Parameter, parameter, function->parameters)
        takes_condition |= SAME(parameter->type, TY(BOOL));
    if (takes_condition)
        assert_no_macro(unit, function);
}

// Arguments.

static void write_foreign_cast(Emitter *emitter, TypeId type) {
    put(emitter, "(");
    write_bare_type(emitter->out, emitter->unit, type);
    put(emitter, ")");
}

static void write_crossed(Emitter *emitter, const NirOperand *operand, Binding binding, Span site) {
    begin_crossing(emitter->out, emitter->unit, operand->type, TO_C);
    write_operand(emitter, operand, binding);
    end_crossing(emitter->out, emitter->unit, operand->type, TO_C, site);
}

// A closure points to its code pointer, and is that code's first argument.
static void write_closure_call(Emitter *emitter, const NirOperand *closure, Span site) {
    const TypeId result = type_signature(emitter->program, closure->type)->inner;
    put(emitter, "(");
    write_foreign_cast(emitter, result);
    begin_crossing(emitter->out, emitter->unit, result, TO_C);
    put(emitter, "(*");
    write_operand(emitter, closure, BINDS_AS_PREFIX);
    put(emitter, ")(");
    write_operand(emitter, closure, BINDS_LOOSELY);
    put(emitter, ")");
    end_crossing(emitter->out, emitter->unit, result, TO_C, site);
    put(emitter, ")");
}

static void write_rvalue(Emitter *emitter, const NirOperand *operand, Span site) {
    if (type_is_c_scalar(emitter->program, operand->type)) {
        write_foreign_cast(emitter, operand->type);
        write_crossed(emitter, operand, BINDS_AS_PREFIX, site);
        return;
    }
    put(emitter, "CEE_RVALUE(");
    write_operand(emitter, operand, BINDS_LOOSELY);
    put(emitter, ")");
}

static void write_argument(Emitter *emitter, const Function *function, const Parameter *parameter,
                           const NirOperand *operand, Span site) {
    const Program *program = emitter->program;
    if (operand->kind == OPERAND_TEXT) {
        write_string(emitter->out, program_text(program, operand->text),
                     symbol_length(program->interner, operand->text) - 1);
    } else if (parameter->is_lvalue) {
        c_complete_type(emitter->unit, type_get(program, operand->type)->inner);
        put(emitter, "(*");
        write_rvalue(emitter, operand, site);
        put(emitter, ")");
    } else if (type_is_closure(program, operand->type)) {
        write_closure_call(emitter, operand, site);
    } else if (function->c.is_macro || (may_be_macro(program, function) && nir_operand_is_place(operand))) {
        write_rvalue(emitter, operand, site);
    } else {
        write_crossed(emitter, operand, BINDS_LOOSELY, site);
    }
}

// No prototype converts it, and a literal may have a narrower C type than its own.
static void write_further_argument(Emitter *emitter, const Function *function, const NirOperand *operand) {
    if (may_be_macro(emitter->program, function) && type_kind(emitter->program, operand->type) == TYPE_INT)
        write_foreign_cast(emitter, operand->type);
    else if (may_be_macro(emitter->program, function) || type_kind(emitter->program, operand->type) == TYPE_INT)
        write_cast(emitter, operand->type);
    write_operand(emitter, operand, BINDS_AS_PREFIX);
}

// Calls.

// C compilers warn of a format that they cannot read, so one that is computed goes to the function.
static bool has_computed_format(const Emitter *emitter, const NirStatement *call, const Function *function) {
    const Type *last =
        type_get(emitter->program, nir_operand(emitter->body, call, function->parameters.count - 1)->type);
    return last->kind == TYPE_POINTER && SAME(last->inner, TY(C_CHAR));
}

static void write_callee(Emitter *emitter, const NirStatement *call, const Function *function) {
    const char *name = c_function(emitter->unit, call->instance);
    if (!function->is_variadic || function->c.is_macro)
        put(emitter, name);
    else if (may_be_macro(emitter->program, function) && !has_computed_format(emitter, call, function))
        buffer_format(emitter->out, "CEE_CALL_%s", name);
    else
        write_variadic_function(emitter->out, emitter->unit, function);
}

void write_extern_call(Emitter *emitter, const NirStatement *call, const Function *function, Binding binding) {
    const TypeKind result = type_kind(emitter->program, function->result);
    const bool is_cast =
        function->c.is_macro && result != TYPE_ADT && !type_is_erased(emitter->program, function->result);
    const bool group = open_group(emitter, BINDS_AS_PREFIX, binding);
    begin_crossing(emitter->out, emitter->unit, function->result, FROM_C);
    if (is_cast) {
        write_foreign_cast(emitter, function->result);
        put(emitter, "(");
    }
    write_callee(emitter, call, function);
    put(emitter, "(");
    for (uint32_t i = 0; i < call->operands.count; i++) {
        const NirOperand *operand = nir_operand(emitter->body, call, i);
        put(emitter, i != 0 ? ", " : "");
        if (i < function->parameters.count)
            write_argument(emitter, function, &function->parameters.items[i], operand, call->span);
        else
            write_further_argument(emitter, function, operand);
    }
    put(emitter, is_cast ? "))" : ")");
    end_crossing(emitter->out, emitter->unit, function->result, FROM_C, call->span);
    close_group(emitter, group);
}
