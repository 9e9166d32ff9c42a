// The operations of types/intrinsic.h. One thread runs at a time, so an atomic access is an ordinary one.
#include "interpreter/machine.h"
#include "types/floats.h"
#include "types/integer.h"
#include "types/padding.h"

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023, HALF_WORD = 32 };

static const Type *first_type(const Machine *machine) {
    return type_get(machine->program, operand_type(machine, 0));
}

// Arithmetic.

static uint64_t multiply_high(uint64_t a, uint64_t b) {
    const uint64_t a_low = (uint32_t)a, a_high = a >> HALF_WORD, b_low = (uint32_t)b, b_high = b >> HALF_WORD;
    const uint64_t middle = a_high * b_low + (a_low * b_low >> HALF_WORD);
    return a_high * b_high + (middle >> HALF_WORD) + ((a_low * b_high + (uint32_t)middle) >> HALF_WORD);
}

static uint64_t apply_to_pair(Machine *machine, Intrinsic intrinsic) {
    const uint64_t a = take_scalar(machine, 0), b = take_scalar(machine, 1);
    uint64_t unused;
    switch (intrinsic) {
    case INTRINSIC_WRAPPING_ADD:
        return a + b;
    case INTRINSIC_WRAPPING_SUB:
        return a - b;
    case INTRINSIC_WRAPPING_MUL:
        return a * b;
    case INTRINSIC_MUL_HIGH:
        return multiply_high(a, b);
    default: {
        const Operator op = intrinsic == INTRINSIC_ADD_OVERFLOWS   ? OP_ADD
                            : intrinsic == INTRINSIC_SUB_OVERFLOWS ? OP_SUB
                                                                   : OP_MUL;
        return integer_apply(first_type(machine), op, a, b, &unused) != INTEGER_OK;
    }
    }
}

static uint32_t count_zeros(Machine *machine, bool from_top) {
    uint64_t value = take_scalar(machine, 0);
    if (value == 0)
        fault(machine, "the zeros of 0 are counted");
    uint32_t count = 0;
    for (; !(from_top ? value >> 63 : value & 1); count++)
        value = from_top ? value << 1 : value >> 1;
    return count;
}

static uint64_t swap_bytes(uint64_t value, unsigned bits) {
    uint64_t swapped = 0;
    for (; bits != 0; bits -= 8, value >>= 8)
        swapped = swapped << 8 | (uint8_t)value;
    return swapped;
}

// Correctly rounded, one bit at a time: the compiler does not link the mathematics library.
static uint64_t square_root(const Type *f64, uint64_t bits) {
    const double value = float_value(f64, bits);
    if (!(value > 0) || value + value == value)
        return value < 0 ? float_apply(f64, OP_DIV, 0, 0) : bits;
    const uint64_t one = (uint64_t)1 << FRACTION_BITS;
    int64_t exponent = (int64_t)(bits >> FRACTION_BITS);
    uint64_t rest = exponent != 0 ? (bits & (one - 1)) | one : bits << 1;
    for (; rest < one; rest <<= 1)
        exponent--;
    exponent -= EXPONENT_BIAS;
    const int64_t odd = exponent % 2 != 0;
    rest <<= 1 + odd;
    uint64_t root = 0;
    for (uint64_t bit = one << 1; bit != 0; bit >>= 1, rest <<= 1) {
        if (2 * root + bit <= rest) {
            rest -= 2 * root + bit;
            root += bit;
        }
    }
    return ((uint64_t)((exponent - odd) / 2 + EXPONENT_BIAS - 1) << FRACTION_BITS) + (root + 1) / 2;
}

static uint64_t whole_part(Machine *machine, TypeId integer) {
    uint64_t result = 0;
    if (!float_truncate(first_type(machine), take_scalar(machine, 0), type_get(machine->program, integer), &result))
        fault(machine, "a float is converted to an integer that cannot hold it");
    return result;
}

// Memory.

static Bytes reach_pointee(Machine *machine, bool is_aligned, Access access) {
    const Shape shape = known_shape(machine, first_type(machine)->inner);
    return reach(machine, take_scalar(machine, 0), shape.size, is_aligned ? shape.align : 1, access);
}

static void read_pointee(Machine *machine, bool is_aligned) {
    give_value(machine, reach_pointee(machine, is_aligned, ACCESS_READ), first_type(machine)->inner);
}

static void write_bytes(Machine *machine, Intrinsic intrinsic) {
    const uint64_t to = take_scalar(machine, 0), given = take_scalar(machine, 1), count = take_scalar(machine, 2);
    if (intrinsic == INTRINSIC_COPY_BYTES && (to - given < count || given - to < count))
        fault(machine, "a copy between slices that overlap");
    if (intrinsic != INTRINSIC_SET_BYTES)
        move_memory(machine, to, given, count);
    else
        fill_memory(machine, to, (uint8_t)given, count);
}

typedef struct {
    Bytes bytes;
    TypeId type;
} Part;
typedef VEC(Part) Parts;

// Zeroes the gaps of one value, and queues those of its parts that have padding.
static void clear_gaps(Machine *machine, Part whole, Parts *pending, Arena *arena) {
    Program *program = machine->program;
    const Type *type = type_get(program, whole.type);
    if (type->kind == TYPE_ARRAY) {
        const uint64_t stride = known_shape(machine, type->inner).size;
        for (uint64_t i = 0; i < type->length; i++)
            VEC_PUSH(arena, pending, (Part){bytes_after(whole.bytes, i * stride), type->inner});
        return;
    }
    const uint32_t variant = type_is_enum(program, whole.type)
                                 ? (uint32_t)load_scalar(machine, whole.bytes, type_tag(program, whole.type))
                                 : 0;
    const Gaps gaps = type_gaps(program, whole.type, variant, arena);
    FOR_EACH (const Gap, gap, gaps)
        bytes_fill(bytes_after(whole.bytes, gap->offset), 0, gap->size);
    const TypeList fields = type_fields(program, whole.type, variant);
    for (uint32_t i = 0; i < fields.count; i++)
        if (type_has_padding(program, fields.items[i]))
            VEC_PUSH(
                arena, pending,
                (Part){bytes_after(whole.bytes, type_field_offset(program, whole.type, variant, i)), fields.items[i]});
}

// The value may lie in a packed struct.
static void clear_padding(Machine *machine, bool is_deep) {
    Parts pending = {0};
    arena_reset(&machine->scratch);
    clear_gaps(machine, (Part){reach_pointee(machine, false, ACCESS_WRITE), first_type(machine)->inner}, &pending,
               &machine->scratch);
    while (is_deep && pending.count != 0) {
        const Part part = VEC_POP(&pending);
        clear_gaps(machine, part, &pending, &machine->scratch);
    }
}

static void copy_forward(Machine *machine) {
    const uint64_t to = take_scalar(machine, 0), from = take_scalar(machine, 1), count = take_scalar(machine, 2);
    for (uint64_t i = 0; i < count; i++)
        move_memory(machine, to + i, from + i, 1);
}

static uint64_t common_prefix(Machine *machine) {
    const uint64_t a = take_scalar(machine, 0), b = take_scalar(machine, 1), count = take_scalar(machine, 2);
    reach(machine, a, count, 1, ACCESS_READ);
    reach(machine, b, count, 1, ACCESS_READ);
    uint64_t equal = 0;
    while (equal < count && *reach_values(machine, a + equal, 1) == *reach_values(machine, b + equal, 1))
        equal++;
    return equal;
}

static uint64_t compare_lanes(Machine *machine, Intrinsic intrinsic) {
    enum { LANES = 16 };
    const uint8_t *bytes = reach_values(machine, take_scalar(machine, 0), LANES);
    const uint64_t byte = take_scalar(machine, 1);
    uint64_t lanes = 0;
    for (unsigned i = 0; i < LANES; i++)
        lanes |= (uint64_t)(intrinsic == INTRINSIC_LANES_EQUAL ? bytes[i] == byte : bytes[i] >= byte) << i;
    return lanes;
}

static void exchange_if(Machine *machine) {
    const bool condition = take_scalar(machine, 0) != 0;
    const uint64_t first = take_scalar(machine, 1), second = take_scalar(machine, 2), count = take_scalar(machine, 3);
    const Bytes a = reach(machine, first, count, 1, ACCESS_WRITE), b = reach(machine, second, count, 1, ACCESS_WRITE);
    uint8_t values[sizeof(uint64_t)];
    bool is_defined[sizeof values];
    INVARIANT(count <= sizeof values);
    if (!condition)
        return;
    const Bytes held = {values, is_defined};
    bytes_copy(held, a, count);
    bytes_copy(a, b, count);
    bytes_copy(b, held, count);
}

static void make_view(Machine *machine) {
    const Address first = take_scalar(machine, 0);
    give_view(machine, (View){first != 0 ? first : machine->nowhere, take_scalar(machine, 1)});
}

static void run_atomic(Machine *machine, Intrinsic intrinsic) {
    const TypeId type = first_type(machine)->inner;
    const uint32_t size = known_shape(machine, type).size;
    const Bytes cell = reach_pointee(machine, true, intrinsic == INTRINSIC_ATOMIC_LOAD ? ACCESS_READ : ACCESS_WRITE);
    const uint64_t old = load_scalar(machine, cell, type), given = take_scalar(machine, 1);
    if (intrinsic == INTRINSIC_ATOMIC_COMPARE_EXCHANGE) {
        const Bytes expected = reach(machine, given, size, known_shape(machine, type).align, ACCESS_WRITE);
        const bool is_equal = load_scalar(machine, expected, type) == old;
        bytes_store(is_equal ? cell : expected, is_equal ? take_scalar(machine, 2) : old, size);
        give_scalar(machine, is_equal);
        return;
    }
    if (intrinsic != INTRINSIC_ATOMIC_LOAD)
        bytes_store(cell,
                    intrinsic == INTRINSIC_ATOMIC_ADD   ? old + given
                    : intrinsic == INTRINSIC_ATOMIC_SUB ? old - given
                    : intrinsic == INTRINSIC_ATOMIC_OR  ? old | given
                    : intrinsic == INTRINSIC_ATOMIC_AND ? old & given
                                                        : given,
                    size);
    give_scalar(machine, old);
}

bool is_macro_set(const Machine *machine, const char *name) {
    FOR_EACH (const Word, macro, machine->options->macros)
        if (strcmp(*macro, name) == 0)
            return true;
    return false;
}

// The system is taken to be x86-64 Linux wherever the interpreter runs, so that a run can be repeated anywhere.
static bool is_configured(const Machine *machine) {
    const Symbol symbol = nir_operand(current_body(machine), current_statement(machine), 0)->text;
    const char *name = program_text(machine->program, symbol);
    return is_macro_set(machine, name) || strcmp(name, TARGET_PREFIX "linux") == 0 ||
           strcmp(name, TARGET_PREFIX "unix") == 0;
}

static uint64_t layout_answer(Machine *machine, const Instance *query) {
    const Intrinsic intrinsic = instance_function(machine->program, query)->intrinsic;
    const TypeId type = type_list(machine->program, query->callee.arguments).items[0];
    const Shape shape = known_shape(machine, type);
    if (intrinsic == INTRINSIC_OFFSET_OF)
        return type_field_offset(machine->program, type, 0, (uint32_t)take_scalar(machine, 0));
    return intrinsic == INTRINSIC_SIZE_OF ? shape.size : shape.align;
}

void run_intrinsic(Machine *machine, const Instance *callee) {
    const Intrinsic intrinsic = program_function(machine->program, callee->callee.function)->intrinsic;
    switch (intrinsic) {
    case INTRINSIC_WRAPPING_ADD:
    case INTRINSIC_WRAPPING_SUB:
    case INTRINSIC_WRAPPING_MUL:
    case INTRINSIC_ADD_OVERFLOWS:
    case INTRINSIC_SUB_OVERFLOWS:
    case INTRINSIC_MUL_OVERFLOWS:
    case INTRINSIC_MUL_HIGH:
        give_scalar(machine, apply_to_pair(machine, intrinsic));
        break;
    case INTRINSIC_LEADING_ZEROS:
    case INTRINSIC_TRAILING_ZEROS:
        give_scalar(machine, count_zeros(machine, intrinsic == INTRINSIC_LEADING_ZEROS));
        break;
    case INTRINSIC_BYTE_SWAP:
        give_scalar(machine, swap_bytes(take_scalar(machine, 0), first_type(machine)->bits));
        break;
    case INTRINSIC_SQUARE_ROOT:
        give_scalar(machine, square_root(first_type(machine), take_scalar(machine, 0)));
        break;
    case INTRINSIC_FLOAT_TO_SIGNED:
    case INTRINSIC_FLOAT_TO_UNSIGNED:
        give_scalar(machine, whole_part(machine, intrinsic == INTRINSIC_FLOAT_TO_SIGNED ? TY(I64) : TY(U64)));
        break;
    case INTRINSIC_F32_BITS:
    case INTRINSIC_F64_BITS:
    case INTRINSIC_F32_FROM_BITS:
    case INTRINSIC_F64_FROM_BITS:
    case INTRINSIC_TO_BORROW:
    case INTRINSIC_TO_BORROW_MUT:
        give_scalar(machine, take_scalar(machine, 0));
        break;
    case INTRINSIC_BYTES_AS_TEXT:
    case INTRINSIC_TEXT_AS_BYTES:
        give_view(machine, take_view(machine, 0));
        break;
    case INTRINSIC_MAKE_SLICE:
    case INTRINSIC_MAKE_SLICE_MUT:
        make_view(machine);
        break;
    case INTRINSIC_ELEMENT:
        give_scalar(machine, take_scalar(machine, 0) +
                                 take_scalar(machine, 1) * known_shape(machine, first_type(machine)->inner).size);
        break;
    case INTRINSIC_READ:
    case INTRINSIC_READ_VOLATILE:
    case INTRINSIC_READ_UNALIGNED:
        read_pointee(machine, intrinsic != INTRINSIC_READ_UNALIGNED);
        break;
    case INTRINSIC_WRITE:
    case INTRINSIC_WRITE_VOLATILE:
    case INTRINSIC_WRITE_UNALIGNED:
        take_value(machine, 1, reach_pointee(machine, intrinsic != INTRINSIC_WRITE_UNALIGNED, ACCESS_WRITE));
        break;
    case INTRINSIC_MOVE_BYTES:
    case INTRINSIC_COPY_BYTES:
    case INTRINSIC_SET_BYTES:
        write_bytes(machine, intrinsic);
        break;
    case INTRINSIC_CLEAR_PADDING:
    case INTRINSIC_CLEAR_GAPS:
        clear_padding(machine, intrinsic == INTRINSIC_CLEAR_PADDING);
        break;
    case INTRINSIC_COPY_FORWARD:
        copy_forward(machine);
        break;
    case INTRINSIC_BLOCK_LENGTH:
        give_scalar(machine, machine->is_for_speed ? take_scalar(machine, 0) : 1);
        break;
    case INTRINSIC_COMMON_PREFIX:
        give_scalar(machine, common_prefix(machine));
        break;
    case INTRINSIC_LANES_EQUAL:
    case INTRINSIC_LANES_AT_LEAST:
        give_scalar(machine, compare_lanes(machine, intrinsic));
        break;
    case INTRINSIC_EXCHANGE_IF:
        exchange_if(machine);
        break;
    case INTRINSIC_OPAQUE:
        give_scalar(machine, take_scalar(machine, 0));
        break;
    case INTRINSIC_ZEROED: {
        const Storage storage = locate(machine, current_statement(machine)->destination, ACCESS_WRITE);
        bytes_fill(storage.bytes, 0, storage.size);
        break;
    }
    case INTRINSIC_ATOMIC_LOAD:
    case INTRINSIC_ATOMIC_STORE:
    case INTRINSIC_ATOMIC_SWAP:
    case INTRINSIC_ATOMIC_ADD:
    case INTRINSIC_ATOMIC_SUB:
    case INTRINSIC_ATOMIC_OR:
    case INTRINSIC_ATOMIC_AND:
    case INTRINSIC_ATOMIC_COMPARE_EXCHANGE:
        run_atomic(machine, intrinsic);
        break;
    case INTRINSIC_COMPILER_FENCE:
    case INTRINSIC_EXPOSE:
    case INTRINSIC_PREFETCH:
    case INTRINSIC_SPIN_HINT:
    case INTRINSIC_THREAD_FENCE:
    case INTRINSIC_DEVICE_FENCE:
    case INTRINSIC_UNMASK_INTERRUPTS:
    case INTRINSIC_AWAIT_INTERRUPT:
        break;
    case INTRINSIC_MASK_INTERRUPTS:
        give_scalar(machine, false);
        break;
    case INTRINSIC_IS_CONFIGURED:
        give_scalar(machine, is_configured(machine));
        break;
    case INTRINSIC_LITERAL_OR: // Only a kernel would read the result.
        give_scalar(machine, take_scalar(machine, 1));
        break;
    case INTRINSIC_IS_FOR_SPEED:
        give_scalar(machine, machine->is_for_speed);
        break;
    case INTRINSIC_IS_X86_64:
        give_scalar(machine,
                    machine->program->target.arch == ARCH_X86_64 || machine->program->target.arch == ARCH_UNNAMED);
        break;
    case INTRINSIC_IS_AARCH64:
        give_scalar(machine, machine->program->target.arch == ARCH_AARCH64);
        break;
    case INTRINSIC_CALL_SITE:
    case INTRINSIC_RETURN_ADDRESS:
        give_scalar(machine, 0);
        break;
    case INTRINSIC_PANIC: {
        const View message = take_view(machine, 0);
        panic_with(machine, reach_values(machine, message.first, message.length), message.length);
    }
    case INTRINSIC_SIZE_OF: // Only those about frames are left, and those about C state, which fault.
    case INTRINSIC_ALIGN_OF:
    case INTRINSIC_OFFSET_OF:
        give_scalar(machine, layout_answer(machine, callee));
        break;
    default: // The rest are gone from final NIR.
        UNREACHABLE();
    }
}
