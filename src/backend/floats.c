// Floats in C (§35.6). A literal is hexadecimal, so no C compiler rounds it. A unit that computes with floats says so,
// and only then does rt.h ask anything of the target's floating point.
#include "types/floats.h"
#include "backend/function.h"

#include <inttypes.h>
#include <math.h>

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023 };

// Of a finite `f64` without its sign.
static void write_hexadecimal(Buffer *out, uint64_t bits) {
    const int biased = (int)(bits >> FRACTION_BITS);
    uint64_t fraction = bits & ((UINT64_C(1) << FRACTION_BITS) - 1);
    int digits = FRACTION_BITS / 4;
    for (; digits > 1 && fraction % 16 == 0; digits--)
        fraction /= 16;
    const int exponent = bits == 0 ? 0 : biased + (biased == 0) - EXPONENT_BIAS;
    buffer_format(out, "0x%d.%0*" PRIx64 "p%+d", biased != 0, digits, fraction, exponent);
}

void write_float(Buffer *out, const Program *program, const Type *type, uint64_t bits) {
    const bool has_sign = float_has_sign(type, bits);
    const uint64_t magnitude = has_sign ? float_apply(type, OP_NEG, bits, 0) : bits;
    const double value = float_value(type, magnitude);
    const char *suffix = type->bits == 32 ? "f" : "";
    buffer_text(out, has_sign ? "(-" : "");
    if (isnan(value)) {
        buffer_format(out, "__builtin_nan%s(\"\")", suffix);
    } else if (isinf(value)) {
        buffer_format(out, "__builtin_inf%s()", suffix);
    } else {
        write_hexadecimal(out, float_round(type_get(program, TY(F64)), value));
        buffer_format(out, "%s /* ", suffix);
        float_print(out, type, magnitude);
        buffer_text(out, " */");
    }
    buffer_text(out, has_sign ? ")" : "");
}

void write_float_arithmetic(Emitter *emitter, const NirStatement *statement, Binding binding) {
    const NirOperand *left = nir_operand(emitter->body, statement, 0);
    const bool is_unary = statement->kind == NIR_UNARY;
    const bool group = open_group(emitter, is_unary ? BINDS_AS_PREFIX : BINDS_LOOSELY, binding);
    emitter->unit->computes_floats = true;
    if (is_unary) {
        put(emitter, "-");
        write_operand(emitter, left, BINDS_AS_POSTFIX);
    } else {
        write_operand(emitter, left, BINDS_AS_PREFIX);
        write_infix(emitter, statement->op);
        write_operand(emitter, left + 1, BINDS_AS_PREFIX);
    }
    close_group(emitter, group);
}
