// Runs one Thumb instruction, of the M profile or the others. The encodings are those of the Armv7-M Architecture
// Reference Manual, A5, and of its Armv7-A counterpart, A6. A long one is held with its first half on top.
#include "object/trace/aarch32.h"

enum { SPECIAL_MSP = 8, SPECIAL_CONTROL = 20, CONTROL_USES_PSP = 2 };

static void refuse(Cpu *cpu) {
    cpu->effect.going = GOES_UNDECODED;
}

static void compute(Cpu *cpu, uint32_t to, ArmOperation operation, Known a, uint32_t immediate) {
    aarch32_set(cpu, to, aarch32_operate(cpu, operation, a, aarch32_immediate(cpu, immediate), true));
}

// Short instructions. In an IT block only the comparisons among them set the flags.

static void run_short_arithmetic(Cpu *cpu, uint32_t half) {
    const uint32_t to = bits_of(half, 0, 3), from = bits_of(half, 3, 3), kind = bits_of(half, 11, 2);
    if (bits_of(half, 13, 1)) {
        static const ArmOperation OPERATIONS[] = {ARM_MOV, ARM_OTHER, ARM_ADD, ARM_SUB};
        const uint32_t index = bits_of(half, 8, 3);
        cpu->effect.sets_flags = kind == 1;
        if (kind != 1)
            compute(cpu, index, OPERATIONS[kind], aarch32_get(cpu, index), bits_of(half, 0, 8));
    } else if (kind != 3) {
        aarch32_set(cpu, to, aarch32_shifted(cpu, from, kind, bits_of(half, 6, 5)));
    } else {
        const bool is_immediate = bits_of(half, 10, 1);
        const Known other = (is_immediate ? aarch32_immediate : aarch32_get)(cpu, bits_of(half, 6, 3));
        const ArmOperation operation = bits_of(half, 9, 1) ? ARM_SUB : ARM_ADD;
        aarch32_set(cpu, to, aarch32_operate(cpu, operation, aarch32_get(cpu, from), other, is_immediate));
    }
}

static void run_short_operation(Cpu *cpu, uint32_t half) {
    static const ArmOperation OPERATIONS[16] = {[0] = ARM_AND, [12] = ARM_ORR, [14] = ARM_BIC, [15] = ARM_MVN};
    const uint32_t to = bits_of(half, 0, 3), kind = bits_of(half, 6, 4);
    const Known other = aarch32_get(cpu, bits_of(half, 3, 3));
    if (kind == 8 || kind == 10 || kind == 11)
        cpu->effect.sets_flags = true;
    else if (kind == 9)
        compute(cpu, to, ARM_RSB, other, 0);
    else
        aarch32_set(cpu, to, aarch32_operate(cpu, OPERATIONS[kind], aarch32_get(cpu, to), other, false));
}

static void run_short_on_any_register(Cpu *cpu, uint32_t half) {
    const uint32_t to = bits_of(half, 7, 1) << 3 | bits_of(half, 0, 3), kind = bits_of(half, 8, 2);
    const Known other = aarch32_get(cpu, bits_of(half, 3, 4));
    if (half == 0x46c0) // mov r8, r8
        cpu->effect.going = GOES_ON_IDLY;
    else if (kind == 0)
        aarch32_set(cpu, to, known_sum(cpu->code, aarch32_get(cpu, to), other));
    else if (kind == 1)
        cpu->effect.sets_flags = true;
    else if (kind == 2)
        aarch32_set(cpu, to, other);
    else if (to == 0)
        aarch32_set(cpu, ARM_PC, other);
    else if (to == 8)
        aarch32_call(cpu, other);
    else
        refuse(cpu); // TrustZone's bxns and blxns.
}

static void run_short_access(Cpu *cpu, uint32_t half) {
    ArmAccess access = {.base = bits_of(half, 3, 3),
                        .data = bits_of(half, 0, 3),
                        .size = half >> 12 == 7   ? 1
                                : half >> 12 == 8 ? 2
                                                  : 4,
                        .is_immediate = half >> 12 != 5,
                        .is_load = bits_of(half, 11, 1)};
    if (half >> 12 == 5) {
        const uint32_t kind = bits_of(half, 9, 3);
        access.size = kind % 4 == 0 ? 4 : kind % 4 == 1 || kind == 7 ? 2 : 1;
        access.is_load = kind >= 3;
        access.is_signed = kind % 4 == 3;
        access.index = aarch32_get(cpu, bits_of(half, 6, 3));
    } else if (half >> 12 == 4 || half >> 12 == 9) {
        access.base = half >> 12 == 4 ? ARM_PC : ARM_SP;
        access.data = bits_of(half, 8, 3);
        access.index = aarch32_immediate(cpu, 4 * bits_of(half, 0, 8));
    } else {
        access.index = aarch32_immediate(cpu, access.size * bits_of(half, 6, 5));
    }
    aarch32_access(cpu, access);
}

static void run_short_miscellany(Cpu *cpu, uint32_t half) {
    const uint32_t kind = bits_of(half, 8, 4);
    const bool is_pop = bits_of(half, 11, 1);
    if (kind == 0)
        compute(cpu, ARM_SP, bits_of(half, 7, 1) ? ARM_SUB : ARM_ADD, aarch32_get(cpu, ARM_SP), 4 * (half & 0x7f));
    else if ((kind & 5) == 1) // cbz, cbnz
        aarch32_branch(cpu, GOES_TO_OR_ON, bits_of(half, 9, 1) << 6 | bits_of(half, 3, 5) << 1);
    else if (kind == 2 || kind == 10)
        aarch32_spoil(cpu, bits_of(half, 0, 3));
    else if ((kind & 6) == 4)
        aarch32_access_block(cpu, (ArmBlock){.base = ARM_SP,
                                             .list = (half & 0xff) | (kind & 1) << (is_pop ? ARM_PC : ARM_LR),
                                             .is_load = is_pop,
                                             .ascends = is_pop,
                                             .steps_first = !is_pop,
                                             .writes_back = true});
    else if (kind == 14) // bkpt
        aarch32_trap(cpu);
    else if (kind == 15 && bits_of(half, 0, 4) != 0)
        cpu->registers->if_then = (uint8_t)half;
    else if (half == 0xbf00)
        cpu->effect.going = GOES_ON_IDLY;
    else if (kind != 15 && (half & 0xffe0) != 0xb660) // Hints, and cps.
        refuse(cpu);
}

static void run_short(Cpu *cpu, uint32_t half) {
    const uint32_t high = bits_of(half, 8, 3), low = bits_of(half, 0, 8);
    if (half < 0x4000)
        run_short_arithmetic(cpu, half);
    else if (half < 0x4400)
        run_short_operation(cpu, half);
    else if (half < 0x4800)
        run_short_on_any_register(cpu, half);
    else if (half < 0xa000)
        run_short_access(cpu, half);
    else if (half < 0xb000)
        compute(cpu, high, ARM_ADD, half < 0xa800 ? aarch32_aligned_pc(cpu) : aarch32_get(cpu, ARM_SP), 4 * low);
    else if (half < 0xc000)
        run_short_miscellany(cpu, half);
    else if (half < 0xd000)
        aarch32_access_block(cpu,
                             (ArmBlock){high, low, .is_load = half >= 0xc800, .ascends = true, .writes_back = true});
    else if (half < 0xde00)
        aarch32_branch(cpu, GOES_TO_OR_ON, 2 * step_signed(low, 8));
    else if (half < 0xdf00) // udf
        cpu->effect.going = GOES_NOWHERE;
    else if (half < 0xe000) // svc
        aarch32_trap(cpu);
    else
        aarch32_branch(cpu, GOES_TO, 2 * step_signed(half, 11));
}

// Long instructions.

static uint32_t source_of(uint32_t word) {
    return bits_of(word, 16, 4);
}

static uint32_t data_of(uint32_t word) {
    return bits_of(word, 12, 4);
}

static uint32_t result_of(uint32_t word) {
    return bits_of(word, 8, 4);
}

static uint32_t twelve_bits(uint32_t word) {
    return bits_of(word, 26, 1) << 11 | bits_of(word, 12, 3) << 8 | bits_of(word, 0, 8);
}

static uint32_t five_bits(uint32_t word) {
    return bits_of(word, 12, 3) << 2 | bits_of(word, 6, 2);
}

// ThumbExpandImm.
static uint32_t expanded(uint32_t bits) {
    static const uint32_t REPEATS[] = {1, 0x00010001, 0x01000100, 0x01010101};
    return bits < 0x400 ? (bits & 0xff) * REPEATS[bits >> 8] : (0x80 | (bits & 0x7f)) << (32 - (bits >> 7));
}

static void run_operation(Cpu *cpu, uint32_t word, Known other, bool is_immediate) {
    static const ArmOperation OPERATIONS[16] = {
        [0] = ARM_AND, [1] = ARM_BIC, [2] = ARM_ORR, [8] = ARM_ADD, [13] = ARM_SUB, [14] = ARM_RSB};
    const uint32_t kind = bits_of(word, 21, 4);
    const ArmOperation operation = source_of(word) != ARM_PC ? OPERATIONS[kind]
                                   : kind == 2               ? ARM_MOV
                                   : kind == 3               ? ARM_MVN
                                                             : ARM_OTHER;
    cpu->effect.sets_flags = bits_of(word, 20, 1);
    if (!is_immediate && kind == 2 && cpu->effect.sets_flags && (word & 0xd) == 0xd)
        refuse(cpu); // Armv8.1-M's shifts of two registers.
    else if (result_of(word) != ARM_PC)
        aarch32_set(cpu, result_of(word),
                    aarch32_operate(cpu, operation, aarch32_get(cpu, source_of(word)), other, is_immediate));
}

static void run_plain_immediate(Cpu *cpu, uint32_t word) {
    const uint32_t kind = bits_of(word, 20, 5), to = result_of(word), from = source_of(word);
    if (kind == 0 || kind == 10)
        compute(cpu, to, kind == 0 ? ARM_ADD : ARM_SUB,
                from == ARM_PC ? aarch32_aligned_pc(cpu) : aarch32_get(cpu, from), twelve_bits(word));
    else if (kind == 4)
        compute(cpu, to, ARM_MOV, UNKNOWN, from << 12 | twelve_bits(word));
    else if (kind == 12)
        aarch32_set_top_half(cpu, to, from << 12 | twelve_bits(word));
    else if (kind == 22 && from == ARM_PC)
        aarch32_clear_bits(cpu, to, five_bits(word), bits_of(word, 0, 5));
    else
        aarch32_spoil(cpu, to);
}

static void branch_by_table(Cpu *cpu, uint32_t word) {
    const uint32_t shift = bits_of(word, 4, 1);
    const Known index = aarch32_shifted(cpu, bits_of(word, 0, 4), 0, shift);
    const Known entry =
        cpu_load(cpu, known_sum(cpu->code, index, aarch32_get(cpu, source_of(word))), 1U << shift, false);
    aarch32_set(cpu, ARM_PC, known_sum(cpu->code, known_shift_left(cpu->code, entry, 1), aarch32_get(cpu, ARM_PC)));
}

static void run_dual_or_exclusive(Cpu *cpu, uint32_t word) {
    const bool is_load = bits_of(word, 20, 1), adds = bits_of(word, 23, 1);
    if (bits_of(word, 24, 1) || bits_of(word, 21, 1)) {
        aarch32_access(cpu, (ArmAccess){source_of(word), data_of(word), result_of(word), 4,
                                        aarch32_immediate(cpu, 4 * bits_of(word, 0, 8)), .is_immediate = true,
                                        .subtracts = !adds, .is_post_indexed = !bits_of(word, 24, 1),
                                        .writes_back = bits_of(word, 21, 1), .is_load = is_load, .is_pair = true});
    } else if (is_load && adds && bits_of(word, 5, 3) == 0) {
        branch_by_table(cpu, word);
    } else if (is_load) {
        aarch32_spoil(cpu, data_of(word));
        aarch32_spoil(cpu, result_of(word));
    } else {
        aarch32_spoil(cpu, adds ? bits_of(word, 0, 4) : result_of(word));
    }
}

static void run_block(Cpu *cpu, uint32_t word) {
    const bool ascends = bits_of(word, 23, 1);
    if (ascends == bits_of(word, 24, 1))
        cpu->effect.going = GOES_TO_OTHER_STACK; // srs, rfe
    else
        aarch32_access_block(cpu, (ArmBlock){source_of(word), word & 0xffff, .is_load = bits_of(word, 20, 1),
                                             .ascends = ascends, .steps_first = !ascends,
                                             .writes_back = bits_of(word, 21, 1)});
}

static void run_access(Cpu *cpu, uint32_t word) {
    ArmAccess access = {.base = source_of(word),
                        .data = data_of(word),
                        .size = 1U << bits_of(word, 21, 2),
                        .is_immediate = true,
                        .is_load = bits_of(word, 20, 1),
                        .is_signed = bits_of(word, 24, 1)};
    if (bits_of(word, 23, 1) || access.base == ARM_PC) {
        access.index = aarch32_immediate(cpu, bits_of(word, 0, 12));
        access.subtracts = !bits_of(word, 23, 1);
    } else if (bits_of(word, 11, 1)) {
        access.index = aarch32_immediate(cpu, bits_of(word, 0, 8));
        access.is_post_indexed = !bits_of(word, 10, 1);
        access.subtracts = !bits_of(word, 9, 1);
        access.writes_back = bits_of(word, 8, 1);
    } else {
        access.index = aarch32_shifted(cpu, bits_of(word, 0, 4), 0, bits_of(word, 4, 2));
        access.is_immediate = false;
    }
    if (access.is_signed && !access.is_load)
        aarch32_run_vector_access(cpu, word);
    else if (access.size == 8)
        refuse(cpu);
    else if (access.data != ARM_PC || access.size == 4) // Otherwise it is a hint to preload.
        aarch32_access(cpu, access);
}

// The A profile has a mask in bits 8 to 11, whose lowest bit lets it change the mode, and with that the stack.
static void write_special_register(Cpu *cpu, uint32_t word) {
    const Known value = aarch32_get(cpu, source_of(word));
    const uint32_t which = bits_of(word, 0, 8);
    int64_t bits;
    const bool keeps_stack = known_as_number(cpu->code, value, &bits) && !(bits & CONTROL_USES_PSP);
    cpu->effect.sets_flags = true;
    if (bits_of(word, 8, 1) || (which == SPECIAL_CONTROL && !keeps_stack))
        cpu->effect.going = GOES_TO_OTHER_STACK;
    else if (which == SPECIAL_MSP)
        aarch32_set(cpu, ARM_SP, value);
}

static void run_system(Cpu *cpu, uint32_t word) {
    if ((word & 0xffe00000) == 0xf3800000)
        write_special_register(cpu, word);
    else if ((word & 0xffe00000) == 0xf3e00000) // mrs
        aarch32_spoil(cpu, result_of(word));
    else if (word == 0xf3af8000)
        cpu->effect.going = GOES_ON_IDLY;
    else if ((word & 0xfff00100) == 0xf3a00100) // cps, with a mode
        cpu->effect.going = GOES_TO_OTHER_STACK;
    else if ((word & 0xfff00000) == 0xf3a00000) // Hints, of which `pac` writes a register.
        aarch32_spoil(cpu, (word & 0xffef) == 0x800d ? ARM_IP : ARM_PC);
    else if ((word & 0xfff0f000) == 0xf7f0a000) // udf
        cpu->effect.going = GOES_NOWHERE;
    else if ((word & 0xfff00000) != 0xf3b00000) // Barriers.
        refuse(cpu);
}

static void run_branch(Cpu *cpu, uint32_t word) {
    const uint32_t sign = bits_of(word, 26, 1), j1 = bits_of(word, 13, 1), j2 = bits_of(word, 11, 1);
    const uint32_t low = bits_of(word, 0, 11) << 1;
    const int64_t far = step_signed(
        sign << 24 | (j1 == sign ? 1U << 23 : 0) | (j2 == sign ? 1U << 22 : 0) | bits_of(word, 16, 10) << 12 | low, 25);
    if (bits_of(word, 12, 1))
        aarch32_branch(cpu, bits_of(word, 14, 1) ? GOES_CALLING : GOES_TO, far);
    else if (bits_of(word, 14, 1) && bits_of(word, 0, 1))
        refuse(cpu);               // Armv8.1-M's loops.
    else if (bits_of(word, 14, 1)) // blx
        aarch32_branch(cpu, GOES_CALLING,
                       far - (cpu->relocation ? 0 : (int64_t)(cpu_relative(cpu, 0).address.offset & 2)));
    else if (bits_of(word, 23, 3) != 7)
        aarch32_branch(cpu, GOES_TO_OR_ON,
                       step_signed(sign << 20 | j2 << 19 | j1 << 18 | bits_of(word, 16, 6) << 12 | low, 21));
    else
        run_system(cpu, word);
}

static void run_long(Cpu *cpu, uint32_t word) {
    const uint32_t top = word >> 24;
    if ((top & 0xef) == 0xef) { // Vectors.
        cpu->effect.uses_floats = true;
    } else if ((top & 0xec) == 0xec) {
        aarch32_run_coprocessor(cpu, word);
    } else if (top < 0xea) {
        (bits_of(word, 22, 1) ? run_dual_or_exclusive : run_block)(cpu, word);
    } else if (top < 0xec) { // With bit 15, it is one of Armv8.1-M's selections.
        const Known other = aarch32_shifted(cpu, bits_of(word, 0, 4), bits_of(word, 4, 2), five_bits(word));
        run_operation(cpu, word, bits_of(word, 15, 1) ? UNKNOWN : other, false);
    } else if (top < 0xf8 && bits_of(word, 15, 1)) {
        run_branch(cpu, word);
    } else if (top < 0xf8 && bits_of(word, 25, 1)) {
        run_plain_immediate(cpu, word);
    } else if (top < 0xf8) {
        run_operation(cpu, word, aarch32_immediate(cpu, expanded(twelve_bits(word))), true);
    } else if (top < 0xfa) {
        run_access(cpu, word);
    } else { // Shifts by a register, extensions, products and quotients.
        cpu->effect.sets_flags = top == 0xfa && bits_of(word, 20, 1);
        aarch32_spoil(cpu, result_of(word));
        aarch32_spoil(cpu, word >> 23 == 0x1f7 ? data_of(word) : ARM_PC);
    }
}

void cpu_run_thumb(Cpu *cpu) {
    const uint8_t if_then = cpu->registers->if_then;
    if (if_then != 0) { // ITAdvance.
        cpu->effect.condition = if_then >> 4;
        cpu->registers->if_then = (if_then & 7) == 0 ? 0 : (uint8_t)((if_then & 0xe0) | (if_then << 1 & 0x1f));
    }
    const uint32_t half = (uint32_t)elf_number(code_bytes(cpu->code, cpu->place, 2), 2);
    cpu->effect.length = half >= 0xe800 ? 4 : 2;
    const uint8_t *bytes = code_bytes(cpu->code, cpu->place, cpu->effect.length);
    if (!bytes)
        refuse(cpu);
    else if (half >= 0xe800)
        run_long(cpu, half << 16 | (uint32_t)elf_number(bytes + 2, 2));
    else
        run_short(cpu, half);
}
