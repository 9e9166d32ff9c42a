// Operators and conversions, by the arithmetic that constants are evaluated with.
#include "interpreter/machine.h"
#include "types/floats.h"
#include "types/integer.h"

static bool views_are_equal(Machine *machine) {
    const Shape element = known_shape(machine, type_get(machine->program, operand_type(machine, 0))->inner);
    const View left = take_view(machine, 0), right = take_view(machine, 1);
    if (left.length != right.length)
        return false;
    const uint64_t size = left.length * element.size;
    return memcmp(reach_values(machine, left.first, size), reach_values(machine, right.first, size), size) == 0;
}

static uint64_t apply_to_integers(Machine *machine, const Type *type, Operator op, uint64_t left, uint64_t right) {
    uint64_t result = 0;
    switch (integer_apply(type, op, left, right, &result)) {
    case INTEGER_OK:
        break;
    case INTEGER_OVERFLOW:
        fail_check(machine, PANIC_OVERFLOW);
    case INTEGER_DIVIDE_BY_ZERO:
        fail_check(machine, PANIC_DIVIDE_BY_ZERO);
    case INTEGER_BAD_SHIFT:
        fail_check(machine, PANIC_SHIFT);
    }
    return result;
}

void run_operator(Machine *machine, const NirStatement *statement) {
    const Operator op = statement->op;
    if (type_is_view(machine->program, operand_type(machine, 0))) {
        give_scalar(machine, views_are_equal(machine) == (op == OP_EQ));
        return;
    }
    const Type *type = type_get(machine->program, operand_type(machine, 0));
    const uint64_t left = take_scalar(machine, 0), right = statement->kind == NIR_BINARY ? take_scalar(machine, 1) : 0;
    if (type->kind == TYPE_FLOAT)
        give_scalar(machine, float_apply(type, op, left, right));
    else if (op == OP_EQ || op == OP_NE)
        give_scalar(machine, (left == right) == (op == OP_EQ));
    else
        give_scalar(machine, apply_to_integers(machine, type, op, left, right));
}

// An integer is rounded once, straight to the width that is wanted.
static uint64_t to_float(const Type *to, const Type *from, uint64_t value) {
    if (from->kind == TYPE_FLOAT)
        return float_round(to, float_value(from, value));
    const bool is_negative = integer_is_negative(from, value);
    const uint64_t magnitude = is_negative ? 0 - value : value;
    const double rounded = to->bits == 32 ? (double)(float)magnitude : (double)magnitude;
    return float_round(to, is_negative ? -rounded : rounded);
}

// Storing a scalar cuts it to its type's width.
void run_cast(Machine *machine, const NirStatement *statement) {
    const Program *program = machine->program;
    const TypeId from = operand_type(machine, 0);
    const Type *to = type_get(program, nir_place(current_body(machine), statement->destination)->type);
    const uint64_t value = type_is_view(program, from) ? take_view(machine, 0).first : take_scalar(machine, 0);
    give_scalar(machine, statement->cast == CAST_TO_FLOAT ? to_float(to, type_get(program, from), value) : value);
}
