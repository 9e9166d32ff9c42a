#include "nir/writer.h"

NirOperand nir_integer_operand(const NirWriter *writer, TypeId type, uint64_t value) {
    return (NirOperand){.kind = OPERAND_INT, .type = type, .span = writer->span, .integer = value};
}

NirOperand nir_copy_operand(const NirWriter *writer, PlaceId place) {
    return (NirOperand){
        .kind = OPERAND_COPY, .type = nir_place(writer->body, place)->type, .span = writer->span, .place = place};
}

void nir_write(const NirWriter *writer, NirStatement statement, const NirOperand *operands, uint32_t count) {
    statement.span = writer->span;
    statement.operands = nir_add_operands(writer->body, operands, count);
    nir_append(writer->body, writer->block, &statement);
}

NirOperand nir_write_temporary(const NirWriter *writer, TypeId type, NirStatement statement, const NirOperand *operands,
                               uint32_t count) {
    NirBody *body = writer->body;
    const LocalId temporary = nir_add_local(body, LOCAL_TEMPORARY, type, (Symbol){0}, writer->span);
    statement.destination = nir_local(body, temporary)->place;
    nir_write(writer, statement, operands, count);
    return nir_copy_operand(writer, statement.destination);
}

NirOperand nir_write_binary(const NirWriter *writer, Operator op, NirOperand left, NirOperand right) {
    const bool compares = operator_is_comparison(op);
    return nir_write_temporary(writer, compares ? TY(BOOL) : left.type,
                               (NirStatement){.kind = NIR_BINARY, .op = op, .cannot_fail = !compares},
                               (NirOperand[]){left, right}, 2);
}

NirOperand nir_write_integer_cast(const NirWriter *writer, TypeId type, NirOperand value) {
    return SAME(type, value.type)
               ? value
               : nir_write_temporary(writer, type, (NirStatement){.kind = NIR_CAST, .cast = CAST_INTEGER}, &value, 1);
}
