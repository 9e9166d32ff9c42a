// Writing statements at the end of a block, for the passes that add to a finished body.
#ifndef NIR_WRITER_H
#define NIR_WRITER_H

#include "nir/nir.h"

typedef struct {
    NirBody *body;
    BlockId block;
    Span span;
} NirWriter;

NirOperand nir_integer_operand(const NirWriter *writer, TypeId type, uint64_t value);
NirOperand nir_copy_operand(const NirWriter *writer, PlaceId place);

// Gives the statement these operands and the writer's span.
void nir_write(const NirWriter *writer, NirStatement statement, const NirOperand *operands, uint32_t count);

// Also gives the statement a new temporary as its destination, and gives that.
NirOperand nir_write_temporary(const NirWriter *writer, TypeId type, NirStatement statement, const NirOperand *operands,
                               uint32_t count);

// Unchecked, or a comparison.
NirOperand nir_write_binary(const NirWriter *writer, Operator op, NirOperand left, NirOperand right);
NirOperand nir_write_integer_cast(const NirWriter *writer, TypeId type, NirOperand value);

#endif
