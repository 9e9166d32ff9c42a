// The interpreter's models of runtime/math, which call the same functions of the C maths library.
#include "../../runtime/math/ceesafe_rt_math.h"
#include "interpreter/foreign.h"
#include "types/floats.h"

#include <math.h>

static double f64_of(const Machine *machine, uint64_t bits) {
    return float_value(type_get(machine->program, TY(F64)), bits);
}

static float f32_of(const Machine *machine, uint64_t bits) {
    return (float)float_value(type_get(machine->program, TY(F32)), bits);
}

#define F64(index) f64_of(machine, arguments[index])
#define F32(index) f32_of(machine, arguments[index])

#define DEFINE(name, call_f64, call_f32)                                             \
    static uint64_t name##_f64(Machine *machine, const uint64_t *arguments) {        \
        return float_round(type_get(machine->program, TY(F64)), call_f64);           \
    }                                                                                \
    static uint64_t name##_f32(Machine *machine, const uint64_t *arguments) {        \
        return float_round(type_get(machine->program, TY(F32)), (double)(call_f32)); \
    }
#define DEFINE_UNARY(name) DEFINE(name, name(F64(0)), name##f(F32(0)))
#define DEFINE_BINARY(name) DEFINE(name, name(F64(0), F64(1)), name##f(F32(0), F32(1)))

CEESAFE_MATH_UNARY(DEFINE_UNARY)
CEESAFE_MATH_BINARY(DEFINE_BINARY)
DEFINE(fma, fma(F64(0), F64(1), F64(2)), fmaf(F32(0), F32(1), F32(2)))
DEFINE(scalbn, scalbn(F64(0), (int32_t)arguments[1]), scalbnf(F32(0), (int32_t)arguments[1]))

#define ROWS(name, shape) \
    {"ceesafe_math_" #name "_f64", shape, name##_f64}, {"ceesafe_math_" #name "_f32", shape, name##_f32},
#define UNARY_ROWS(name) ROWS(name, "f>f")
#define BINARY_ROWS(name) ROWS(name, "ff>f")

const Model math_models[] = {
    CEESAFE_MATH_UNARY(UNARY_ROWS) CEESAFE_MATH_BINARY(BINARY_ROWS) ROWS(fma, "fff>f") ROWS(scalbn, "f4>f"){0},
};
