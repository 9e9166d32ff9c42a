// Runs one instruction of the 32-bit Arm set, A32. The encodings are those of the Armv7-A Architecture Reference
// Manual, A5.
#include "object/trace/aarch32.h"

static uint32_t source_of(uint32_t word) {
    return bits_of(word, 16, 4);
}

static uint32_t result_of(uint32_t word) {
    return bits_of(word, 12, 4);
}

static Known shifted_register(const Cpu *cpu, uint32_t word) {
    return bits_of(word, 4, 1) ? UNKNOWN
                               : aarch32_shifted(cpu, bits_of(word, 0, 4), bits_of(word, 5, 2), bits_of(word, 7, 5));
}

// ARMExpandImm.
static uint32_t expanded(uint32_t word) {
    const uint32_t byte = bits_of(word, 0, 8), turn = 2 * bits_of(word, 8, 4);
    return turn == 0 ? byte : byte >> turn | byte << (32 - turn);
}

static void run_operation(Cpu *cpu, uint32_t word) {
    static const ArmOperation OPERATIONS[16] = {[0] = ARM_AND,  [2] = ARM_SUB,  [3] = ARM_RSB,  [4] = ARM_ADD,
                                                [12] = ARM_ORR, [13] = ARM_MOV, [14] = ARM_BIC, [15] = ARM_MVN};
    const uint32_t kind = bits_of(word, 21, 4);
    const bool is_immediate = bits_of(word, 25, 1);
    const Known other = is_immediate ? aarch32_immediate(cpu, expanded(word)) : shifted_register(cpu, word);
    cpu->effect.sets_flags = bits_of(word, 20, 1);
    if (word << 4 == 0x1a000000) // mov r0, r0
        cpu->effect.going = GOES_ON_IDLY;
    else if (kind / 4 != 2 && cpu->effect.sets_flags && result_of(word) == ARM_PC) // It returns from an exception.
        cpu->effect.going = GOES_TO_OTHER_STACK;
    else if (kind / 4 != 2)
        aarch32_set(cpu, result_of(word),
                    aarch32_operate(cpu, OPERATIONS[kind], aarch32_get(cpu, source_of(word)), other, is_immediate));
}

// Writing the control field of CPSR may change the mode, and with that the stack.
static void write_status(Cpu *cpu, uint32_t word) {
    cpu->effect.sets_flags = true;
    if (!bits_of(word, 22, 1) && bits_of(word, 16, 1))
        cpu->effect.going = GOES_TO_OTHER_STACK;
}

// What lies where the comparisons would be if they set no flags.
static void run_miscellany(Cpu *cpu, uint32_t word) {
    const uint32_t half = source_of(word) << 12 | bits_of(word, 0, 12);
    if ((word & 0x0ff00000) == 0x03000000) {
        aarch32_set(cpu, result_of(word), aarch32_immediate(cpu, half));
    } else if ((word & 0x0ff00000) == 0x03400000) {
        aarch32_set_top_half(cpu, result_of(word), half);
    } else if ((word & 0x0fffffff) == 0x0320f000) {
        cpu->effect.going = GOES_ON_IDLY;
    } else if (bits_of(word, 25, 1) || (word & 0x002002f0) == 0x00200000) { // msr, and hints
        write_status(cpu, word);
    } else if ((word & 0x0ffffff0) == 0x012fff10) {
        aarch32_set(cpu, ARM_PC, aarch32_get(cpu, bits_of(word, 0, 4)));
    } else if ((word & 0x0ffffff0) == 0x012fff30) {
        aarch32_call(cpu, aarch32_get(cpu, bits_of(word, 0, 4)));
    } else if (bits_of(word, 4, 4) == 7) { // bkpt, hvc, smc
        aarch32_trap(cpu);
    } else if (bits_of(word, 7, 1)) { // Products of halves.
        aarch32_spoil(cpu, source_of(word));
        aarch32_spoil(cpu, bits_of(word, 21, 2) == 2 ? result_of(word) : ARM_PC);
    } else if (result_of(word) != ARM_PC && bits_of(word, 4, 4) != 6) { // mrs, clz, saturating sums, crc32
        aarch32_spoil(cpu, result_of(word));
    } else {
        cpu->effect.going = GOES_UNDECODED;
    }
}

static ArmAccess access_of(uint32_t word) {
    return (ArmAccess){.base = source_of(word),
                       .data = result_of(word),
                       .subtracts = !bits_of(word, 23, 1),
                       .is_post_indexed = !bits_of(word, 24, 1),
                       .writes_back = !bits_of(word, 24, 1) || bits_of(word, 21, 1),
                       .is_load = bits_of(word, 20, 1)};
}

static void run_access(Cpu *cpu, uint32_t word) {
    ArmAccess access = access_of(word);
    access.size = bits_of(word, 22, 1) ? 1 : 4;
    access.is_immediate = !bits_of(word, 25, 1);
    access.index = access.is_immediate ? aarch32_immediate(cpu, bits_of(word, 0, 12)) : shifted_register(cpu, word);
    aarch32_access(cpu, access);
}

// Halves, signed bytes and pairs.
static void run_extra_access(Cpu *cpu, uint32_t word) {
    const uint32_t kind = bits_of(word, 5, 2);
    ArmAccess access = access_of(word);
    access.is_pair = kind != 1 && !access.is_load;
    access.second = access.data | 1;
    access.is_load |= kind == 2;
    access.is_signed = kind != 1;
    access.size = access.is_pair ? 4 : kind == 2 ? 1 : 2;
    access.is_immediate = bits_of(word, 22, 1);
    access.index = access.is_immediate ? aarch32_immediate(cpu, bits_of(word, 8, 4) << 4 | bits_of(word, 0, 4))
                                       : aarch32_get(cpu, bits_of(word, 0, 4));
    aarch32_access(cpu, access);
}

static void run_product_or_exclusive(Cpu *cpu, uint32_t word) {
    const uint32_t kind = bits_of(word, 20, 5);
    if (kind < 16) {
        cpu->effect.sets_flags = kind & 1;
        aarch32_spoil(cpu, source_of(word));
        aarch32_spoil(cpu, kind >= 8 || kind == 4 ? result_of(word) : ARM_PC);
    } else {
        aarch32_spoil(cpu, result_of(word));
        aarch32_spoil(cpu, kind == 27 ? result_of(word) | 1 : ARM_PC); // ldrexd
    }
}

static void run_media(Cpu *cpu, uint32_t word) {
    if ((word & 0x0ff000f0) == 0x07f000f0) { // udf
        cpu->effect.going = GOES_NOWHERE;
    } else if ((word & 0x0fe0007f) == 0x07c0001f) {
        aarch32_clear_bits(cpu, result_of(word), bits_of(word, 7, 5), bits_of(word, 16, 5));
    } else if (bits_of(word, 23, 2) == 2 || bits_of(word, 20, 5) == 24) { // Signed products, quotients, usad8.
        aarch32_spoil(cpu, source_of(word));
        aarch32_spoil(cpu, bits_of(word, 20, 5) == 20 ? result_of(word) : ARM_PC);
    } else {
        aarch32_spoil(cpu, result_of(word));
    }
}

static void run_unconditional(Cpu *cpu, uint32_t word) {
    const uint32_t kind = bits_of(word, 25, 3);
    if (kind == 5) // blx
        aarch32_branch(cpu, GOES_CALLING, step_signed(word << 2 | bits_of(word, 24, 1) << 1, 26));
    else if (kind == 1)
        cpu->effect.uses_floats = true;
    else if ((word & 0x0f100000) == 0x04000000)
        aarch32_run_vector_access(cpu, word);
    else if (kind == 4 || (kind == 0 && bits_of(word, 17, 1))) // srs, rfe, and cps with a mode
        cpu->effect.going = GOES_TO_OTHER_STACK;
    else if (kind >= 6)
        aarch32_run_coprocessor(cpu, word);
}

static void run_conditional(Cpu *cpu, uint32_t word) {
    const uint32_t kind = bits_of(word, 25, 3);
    if (kind == 0 && (word & 0x90) == 0x90)
        (bits_of(word, 5, 2) == 0 ? run_product_or_exclusive : run_extra_access)(cpu, word);
    else if (kind < 2)
        ((word & 0x01900000) == 0x01000000 ? run_miscellany : run_operation)(cpu, word);
    else if (kind < 4)
        (kind == 3 && bits_of(word, 4, 1) ? run_media : run_access)(cpu, word);
    else if (kind == 4 && bits_of(word, 22, 1)) // Another mode's registers.
        cpu->effect.going = GOES_TO_OTHER_STACK;
    else if (kind == 4)
        aarch32_access_block(cpu, (ArmBlock){source_of(word), word & 0xffff, .is_load = bits_of(word, 20, 1),
                                             .ascends = bits_of(word, 23, 1), .steps_first = bits_of(word, 24, 1),
                                             .writes_back = bits_of(word, 21, 1)});
    else if (kind == 5)
        aarch32_branch(cpu, bits_of(word, 24, 1) ? GOES_CALLING : GOES_TO, 4 * step_signed(word, 24));
    else if (bits_of(word, 24, 4) == 15) // svc
        aarch32_trap(cpu);
    else
        aarch32_run_coprocessor(cpu, word);
}

void cpu_run_arm(Cpu *cpu) {
    const uint8_t *bytes = code_bytes(cpu->code, cpu->place, 4);
    const uint32_t word = bytes ? (uint32_t)elf_number(bytes, 4) : 0;
    cpu->effect.length = 4;
    if (!bytes) {
        cpu->effect.going = GOES_UNDECODED;
    } else if (word >> 28 == 15) {
        run_unconditional(cpu, word);
    } else {
        cpu->effect.condition = word >> 28;
        run_conditional(cpu, word);
    }
}
