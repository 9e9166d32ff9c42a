// Symbolic execution of the statements that are neither calls nor terminators.
#include "optimise/prover/prover.h"

static TypeId type_of(const Prover *prover, PlaceId place) {
    return nir_place(prover->activation->body, place)->type;
}

// The view that an unsized place is the referent of.
static Symbolic *view_of(Prover *prover, PlaceId place) {
    return read_place(prover, nir_place(prover->activation->body, place)->base);
}

static bool run_operation(Prover *prover, const NirStatement *statement) {
    if (operator_is_comparison(statement->op))
        write_result(prover, compare(prover, statement->op));
    else if (statement->op == OP_NOT)
        write_result(prover, negate(prover, read_operand(prover, 0)));
    else if (type_kind(prover->program, type_of(prover, statement->destination)) == TYPE_INT)
        return run_arithmetic(prover, statement);
    else
        write_result(prover, NULL);
    return true;
}

static Symbolic *convert(Prover *prover, const NirStatement *statement) {
    const Program *program = prover->program;
    const TypeId to = type_of(prover, statement->destination);
    Symbolic *value = read_operand(prover, 0);
    const Type *from = type_get(program, value->type);
    if (statement->cast == CAST_INTEGER && type_kind(program, to) == TYPE_INT && from->kind != TYPE_C_CHAR) {
        const Linear *form = form_of(prover, value);
        const Interval old = range_of_type(program, value->type), range = range_of_type(program, to);
        if (old.low < range.low || old.high > range.high)
            return wrap_to(prover, to, form);
        assume_within(&prover->state, form, old);
        return integer_value(prover, to, form);
    }
    if (statement->cast == CAST_FUNCTION || (statement->cast == CAST_TO_POINTER && value->kind == SYMBOLIC_ELEMENTS))
        return value;
    if (statement->cast != CAST_TO_POINTER || from->kind != TYPE_REFERENCE)
        return NULL;
    if (!type_is_view(program, value->type)) {
        expose(prover, value);
        return NULL;
    }
    Symbolic *pointer = new_symbolic(prover, SYMBOLIC_ELEMENTS, to);
    pointer->element = type_get(program, from->inner)->inner;
    return pointer;
}

static Symbolic *borrow_source(Prover *prover, const NirStatement *statement) {
    const TypeId type = type_of(prover, statement->destination);
    if (!type_is_unsized(prover->program, type_of(prover, statement->source)))
        return lend_place(prover, statement->source, type);
    return view_value(prover, type, form_of(prover, part_of(prover, view_of(prover, statement->source), LENGTH_PART)));
}

static Symbolic *slice_source(Prover *prover, const NirStatement *statement) {
    const Linear *low = read_integer(prover, 0), *high = read_integer(prover, 1);
    const Linear length = exact_result(prover, OP_SUB, high, low, TY(USIZE));
    return view_value(prover, type_of(prover, statement->destination), &length);
}

// The operands go to the parts from `first` on. A part that was built in place is not known.
static void fill_record(Prover *prover, Symbolic *record, uint32_t first) {
    const NirStatement *statement = running_statement(prover);
    if (!record || record->kind != SYMBOLIC_RECORD)
        return;
    record->is_blank = false;
    for (uint32_t i = 0; i < statement->operands.count; i++)
        if (nir_operand(prover->activation->body, statement, i)->kind != OPERAND_UNIT)
            record->parts.items[first + i] = read_operand(prover, i);
}

static Symbolic *aggregate(Prover *prover, const NirStatement *statement) {
    const TypeId type = type_of(prover, statement->destination);
    Symbolic *whole = any_value(prover, type);
    if (whole->kind != SYMBOLIC_RECORD || !type_is_enum(prover->program, type)) {
        fill_record(prover, whole, 0);
        return whole;
    }
    whole->is_blank = false;
    whole->parts.items[TAG_PART] = constant_value(prover, type_tag(prover->program, type), statement->variant);
    if (statement->operands.count != 0)
        fill_record(prover, part_of(prover, whole, statement->variant + 1), 0);
    return whole;
}

static Symbolic *function_value(Prover *prover, InstanceId instance, TypeId type) {
    Symbolic *function = new_symbolic(prover, SYMBOLIC_FUNCTION, type);
    function->function = instance;
    return function;
}

static Symbolic *environment(Prover *prover, const NirStatement *statement) {
    const TypeId type = type_of(prover, statement->destination);
    Symbolic *whole = any_value(prover, type);
    if (whole->kind == SYMBOLIC_RECORD && statement->kind == NIR_CLOSURE)
        whole->parts.items[0] =
            function_value(prover, statement->instance, type_fields(prover->program, type, 0).items[0]);
    fill_record(prover, whole, 1);
    return whole;
}

static Symbolic *empty_view(Prover *prover, TypeId type) {
    const Linear zero = linear_constant(0);
    return view_value(prover, type, &zero);
}

typedef struct Table {
    bool is_examined, has_range;
    Interval range;
} Table;

static Table examine_table(const Program *program, const Value *array) {
    Table table = {.is_examined = true};
    if (array->kind != VALUE_AGGREGATE && array->kind != VALUE_REPEAT)
        return table;
    for (uint32_t i = 0; i < array->elements.count; i++) {
        const Value *element = array->elements.items[i];
        if (!element || element->kind != VALUE_INT || type_kind(program, element->type) != TYPE_INT)
            return table;
        const Wide value =
            type_is_signed(program, element->type) ? (Wide)(int64_t)element->integer : (Wide)element->integer;
        table.range = i == 0 ? (Interval){value, value}
                             : (Interval){wide_min(table.range.low, value), wide_max(table.range.high, value)};
    }
    table.has_range = array->elements.count != 0;
    return table;
}

// Null unless the constant is an array of integers.
static Symbolic *table_value(Prover *prover, const NirStatement *address) {
    Optimiser *optimiser = prover->optimiser;
    const Constant *constant = program_constant(prover->program, address->constant);
    if (type_kind(prover->program, constant->type) != TYPE_ARRAY)
        return NULL;
    if (!optimiser->tables)
        optimiser->tables = ARENA_ARRAY(optimiser->arena, Table, prover->program->constants.count);
    Table *table = &optimiser->tables[address->constant.index];
    if (!table->is_examined)
        *table = examine_table(prover->program, constant->value);
    if (!table->has_range)
        return NULL;
    Symbolic *reference = new_symbolic(prover, SYMBOLIC_TABLE, type_of(prover, address->destination));
    reference->element_range = table->range;
    return reference;
}

static void forget_local(Prover *prover, PlaceId place) {
    const VariableId variable = variable_of(prover->activation, nir_place(prover->activation->body, place)->root);
    if (!state_variable(&prover->state, variable)->is_fleeting)
        state_bind(&prover->state, variable, (Binding){0});
}

bool run_plain_statement(Prover *prover, const NirStatement *statement) {
    Symbolic *result = NULL; // Null if nothing is known of it.
    switch (statement->kind) {
    case NIR_UNARY:
    case NIR_BINARY:
        return run_operation(prover, statement);
    case NIR_CHECK:
        return require_check(prover, statement->check);
    case NIR_STORAGE_LIVE:
    case NIR_STORAGE_DEAD:
        forget_local(prover, statement->source);
        return true;
    case NIR_USE:
        result = read_operand(prover, 0);
        break;
    case NIR_CAST:
        result = convert(prover, statement);
        break;
    case NIR_BORROW:
        result = borrow_source(prover, statement);
        break;
    case NIR_SLICE:
        result = slice_source(prover, statement);
        break;
    case NIR_LENGTH:
        result = part_of(prover, view_of(prover, statement->source), LENGTH_PART);
        break;
    case NIR_TAG:
        result = part_of(prover, read_place(prover, statement->source), TAG_PART);
        break;
    case NIR_AGGREGATE:
        result = aggregate(prover, statement);
        break;
    case NIR_EMPTY_SLICE:
        result = empty_view(prover, type_of(prover, statement->destination));
        break;
    case NIR_FUNCTION_ADDRESS:
        result = function_value(prover, statement->instance, type_of(prover, statement->destination));
        break;
    case NIR_CLOSURE:
    case NIR_ADAPTER:
        result = environment(prover, statement);
        break;
    case NIR_CONSTANT_ADDRESS:
        result = table_value(prover, statement);
        break;
    case NIR_REPEAT:
    case NIR_STATIC_ADDRESS:
        break;
    case NIR_CALL:
    case NIR_CALL_INDIRECT:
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
        UNREACHABLE(); // blocks.c runs calls and terminators, and the rest are not in final NIR.
    }
    write_result(prover, result);
    return true;
}
