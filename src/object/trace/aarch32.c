// The operations of 32-bit Arm processors, apart from how they are encoded.
#include "object/trace/aarch32.h"

// A Cortex-M's VTOR.
#define VECTOR_TABLE_REGISTER UINT64_C(0xe000ed08)

static int64_t pc_ahead(const Cpu *cpu) {
    return code_contents(cpu->code, cpu->place) == CONTENTS_THUMB ? 4 : 8;
}

Known aarch32_get(const Cpu *cpu, uint32_t index) {
    return index == ARM_PC ? cpu_relative(cpu, pc_ahead(cpu)) : cpu->registers->of[index];
}

Known aarch32_aligned_pc(const Cpu *cpu) {
    Known pc = aarch32_get(cpu, ARM_PC);
    pc.address.offset &= ~UINT64_C(3);
    return pc;
}

void aarch32_set(Cpu *cpu, uint32_t index, Known value) {
    if (index != ARM_PC) {
        cpu->registers->of[index] = value;
        return;
    }
    cpu->effect.going = GOES_TO;
    cpu->effect.target = value;
}

void aarch32_spoil(Cpu *cpu, uint32_t index) {
    cpu->registers->of[index] = UNKNOWN;
}

Known aarch32_immediate(const Cpu *cpu, uint32_t value) {
    return cpu->relocation ? UNKNOWN : known_number(cpu->code, value);
}

Known aarch32_shifted(const Cpu *cpu, uint32_t index, uint32_t kind, uint32_t bits) {
    if (kind == 0)
        return known_shift_left(cpu->code, aarch32_get(cpu, index), bits);
    return kind == 1 && bits != 0 ? known_shift_right(cpu->code, aarch32_get(cpu, index), bits) : UNKNOWN;
}

static Known inverted(const Cpu *cpu, Known value) {
    int64_t number;
    return known_as_number(cpu->code, value, &number) ? known_number(cpu->code, ~number) : UNKNOWN;
}

Known aarch32_operate(const Cpu *cpu, ArmOperation operation, Known a, Known b, bool is_immediate) {
    const Code *code = cpu->code;
    int64_t number;
    switch (operation) {
    case ARM_OTHER:
        return UNKNOWN;
    case ARM_AND:
        return known_and(code, a, b);
    case ARM_BIC:
        return known_and(code, a, inverted(cpu, b));
    case ARM_ORR:
        return known_or(code, a, b);
    case ARM_ADD:
        if (!is_immediate)
            return known_sum(code, a, b);
        return known_as_number(code, b, &number) ? known_offset(code, a, number) : UNKNOWN;
    case ARM_SUB:
        return known_difference(code, a, b);
    case ARM_RSB:
        return known_difference(code, b, a);
    case ARM_MOV:
        return b;
    case ARM_MVN:
        return inverted(cpu, b);
    }
    UNREACHABLE();
}

void aarch32_set_top_half(Cpu *cpu, uint32_t index, uint32_t half) {
    const Known low = known_and(cpu->code, aarch32_get(cpu, index), known_number(cpu->code, 0xffff));
    aarch32_set(cpu, index, known_or(cpu->code, low, aarch32_immediate(cpu, half << 16)));
}

void aarch32_clear_bits(Cpu *cpu, uint32_t index, uint32_t lowest, uint32_t highest) {
    const Known mask = lowest == 0 ? known_number(cpu->code, -(INT64_C(2) << highest)) : UNKNOWN;
    aarch32_set(cpu, index, known_and(cpu->code, aarch32_get(cpu, index), mask));
}

void aarch32_access(Cpu *cpu, ArmAccess access) {
    const bool is_literal = access.base == ARM_PC && access.is_immediate;
    const Known base = is_literal ? aarch32_aligned_pc(cpu) : aarch32_get(cpu, access.base);
    const Known indexed =
        aarch32_operate(cpu, access.subtracts ? ARM_SUB : ARM_ADD, base, access.index, access.is_immediate);
    const Known address = access.is_post_indexed ? base : indexed;
    const Known next = known_offset(cpu->code, address, access.size);
    cpu->effect.literal = is_literal ? address : UNKNOWN;
    if (!access.is_load && address.kind == KNOWN_NUMBER && address.address.offset == VECTOR_TABLE_REGISTER) {
        cpu->effect.sets_trap_vector = true;
        cpu->effect.trap_vector = aarch32_get(cpu, access.data);
    } else if (!access.is_load) {
        cpu_store(cpu, address, access.size, aarch32_get(cpu, access.data));
        if (access.is_pair)
            cpu_store(cpu, next, access.size, aarch32_get(cpu, access.second));
    }
    if (access.writes_back)
        aarch32_set(cpu, access.base, access.base == ARM_PC ? UNKNOWN : indexed);
    if (access.is_load)
        aarch32_set(cpu, access.data, cpu_load(cpu, address, access.size, access.is_signed));
    if (access.is_load && access.is_pair)
        aarch32_set(cpu, access.second, cpu_load(cpu, next, access.size, false));
}

void aarch32_access_block(Cpu *cpu, ArmBlock block) {
    int64_t bytes = 0;
    for (uint32_t list = block.list; list; list &= list - 1)
        bytes += 4;
    const Known base = aarch32_get(cpu, block.base);
    int64_t offset = (block.ascends ? 0 : -bytes) + (block.ascends == block.steps_first ? 4 : 0);
    for (uint32_t index = 0; index <= ARM_PC; index++) {
        if (!bits_of(block.list, index, 1))
            continue;
        const Known address = known_offset(cpu->code, base, offset);
        if (block.is_load)
            aarch32_set(cpu, index, cpu_load(cpu, address, 4, false));
        else
            cpu_store(cpu, address, 4, aarch32_get(cpu, index));
        offset += 4;
    }
    if (block.writes_back && !(block.is_load && bits_of(block.list, block.base, 1)))
        aarch32_set(cpu, block.base, known_offset(cpu->code, base, block.ascends ? bytes : -bytes));
}

// A relocation of a branch takes its addend from the instruction.
void aarch32_branch(Cpu *cpu, Going going, int64_t bytes) {
    const int64_t ahead = pc_ahead(cpu) + bytes;
    cpu->effect.going = going;
    cpu->effect.link = ARM_LR;
    cpu->effect.target =
        cpu->relocation
            ? known_address(cpu->code, code_address_of_symbol(cpu->code, cpu->relocation->symbol, (uint64_t)ahead))
            : cpu_relative(cpu, ahead);
}

void aarch32_call(Cpu *cpu, Known target) {
    cpu->effect.going = GOES_CALLING;
    cpu->effect.link = ARM_LR;
    cpu->effect.target = target;
}

void aarch32_trap(Cpu *cpu) {
    cpu->effect.going = GOES_TRAPPING;
    cpu->effect.sets_flags = true;
    for (uint32_t index = 0; index < 4; index++)
        aarch32_spoil(cpu, index);
}

void aarch32_run_coprocessor(Cpu *cpu, uint32_t word) {
    const uint32_t first = bits_of(word, 12, 4), base = bits_of(word, 16, 4);
    const bool is_load = bits_of(word, 20, 1), is_transfer = !bits_of(word, 25, 1);
    cpu->effect.uses_floats = bits_of(word, 10, 2) == 2;
    if (!is_transfer && is_load && bits_of(word, 4, 1)) { // mrc, vmov, vmrs
        aarch32_spoil(cpu, first);
        cpu->effect.sets_flags = first == ARM_PC;
    } else if (is_transfer && bits_of(word, 21, 4) == 2 && is_load) { // mrrc, vmov to two registers
        aarch32_spoil(cpu, first);
        aarch32_spoil(cpu, base);
    } else if (is_transfer && bits_of(word, 21, 1)) { // vpush, vpop and whatever else writes back
        const int64_t bytes = (int64_t)bits_of(word, 0, 8) * (bits_of(word, 23, 1) ? 4 : -4);
        const bool is_vector = bits_of(word, 9, 3) == 7; // Helium's, whose offset has another scale.
        aarch32_set(cpu, base, is_vector ? UNKNOWN : known_offset(cpu->code, aarch32_get(cpu, base), bytes));
    } else if (is_transfer && base == ARM_PC && bits_of(word, 23, 1)) {
        cpu->effect.literal = known_offset(cpu->code, aarch32_aligned_pc(cpu), 4 * (int64_t)bits_of(word, 0, 8));
    }
}

void aarch32_run_vector_access(Cpu *cpu, uint32_t word) {
    cpu->effect.uses_floats = true;
    if (bits_of(word, 0, 4) != ARM_PC)
        aarch32_spoil(cpu, bits_of(word, 16, 4));
}
