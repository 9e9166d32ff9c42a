// Runs one instruction of RV32 or RV64: the base set, C, and the standard extensions that use its opcodes. The
// encodings are those of the unprivileged and privileged manuals, and the relocations those of the psABI.
#include "object/step.h"
#include "object/trace/cpu.h"

enum { ZERO = 0, RA = 1, SP = 2, A0 = 10, A1 = 11 };
enum { BRANCH = 16, JAL, CALL, CALL_PLT, PCREL_HI20 = 23, PCREL_LO12_I, HI20 = 26, LO12_I, RVC_BRANCH = 44, RVC_JUMP };
enum { SSTATUS = 0x100, STVEC = 0x105, MSTATUS = 0x300, MTVEC = 0x305, INTERRUPT_ENABLES = 0xa };
enum { FLAG_DOUBLE_ABI = 4 };

static bool is_64(const Cpu *cpu) {
    return cpu->code->object->word_bytes == 8;
}

static Known number(const Cpu *cpu, int64_t value) {
    return known_number(cpu->code, value);
}

static Known get(const Cpu *cpu, uint32_t index) {
    return index == ZERO ? number(cpu, 0) : cpu->registers->of[index];
}

static void set(Cpu *cpu, uint32_t index, Known value) {
    if (index != ZERO)
        cpu->registers->of[index] = value;
}

static Known relocated(const Cpu *cpu) {
    return known_address(cpu->code,
                         code_address_of_symbol(cpu->code, cpu->relocation->symbol, cpu->relocation->addend));
}

// A relocated upper half stands for the whole address, so the lower half adds nothing.
static Known displaced(const Cpu *cpu, uint32_t base, int64_t bytes) {
    if (!cpu->relocation)
        return known_offset(cpu->code, get(cpu, base), bytes);
    if (cpu->relocation->type == PCREL_LO12_I)
        return get(cpu, base);
    if (cpu->relocation->type != LO12_I)
        return UNKNOWN;
    const Known upper = get(cpu, base), whole = relocated(cpu);
    if (upper.address.origin != whole.address.origin ||
        (upper.kind != KNOWN_NUMBER && upper.kind != KNOWN_TABLE && upper.kind != KNOWN_ELEMENT))
        return UNKNOWN;
    return known_offset(cpu->code, upper, (int64_t)(whole.address.offset - upper.address.offset));
}

static void set_upper(Cpu *cpu, uint32_t index, Known value) {
    const uint32_t type = cpu->relocation ? cpu->relocation->type : 0;
    const bool is_address = type == HI20 || type == PCREL_HI20 || type == CALL || type == CALL_PLT;
    set(cpu, index, is_address ? relocated(cpu) : type == 0 ? value : UNKNOWN);
    cpu->effect.is_upper_half = true;
}

// The result of an instruction such as `addiw`.
static Known narrowed(const Cpu *cpu, Known value) {
    int64_t whole;
    return known_as_number(cpu->code, value, &whole) ? number(cpu, step_signed((uint64_t)whole, 32)) : UNKNOWN;
}

static Known sum(const Cpu *cpu, uint32_t a, uint32_t b) {
    return a == ZERO ? get(cpu, b) : b == ZERO ? get(cpu, a) : known_sum(cpu->code, get(cpu, a), get(cpu, b));
}

static Known aimed(const Cpu *cpu, int64_t bytes) {
    const uint32_t type = cpu->relocation ? cpu->relocation->type : 0;
    if (type == BRANCH || type == JAL || type == RVC_BRANCH || type == RVC_JUMP)
        return relocated(cpu);
    return type == 0 ? cpu_relative(cpu, bytes) : UNKNOWN;
}

static void jump(Cpu *cpu, Known target, uint32_t link) {
    cpu->effect.going = link == ZERO ? GOES_TO : GOES_CALLING;
    cpu->effect.target = target;
    cpu->effect.link = link;
}

static void branch(Cpu *cpu, int64_t bytes) {
    cpu->effect.going = GOES_TO_OR_ON;
    cpu->effect.target = aimed(cpu, bytes);
}

static void trap(Cpu *cpu) {
    cpu->effect.going = GOES_TRAPPING;
    set(cpu, A0, UNKNOWN);
    set(cpu, A1, UNKNOWN);
}

static void refuse(Cpu *cpu) {
    cpu->effect.going = GOES_UNDECODED;
}

// Full-size instructions.

static Known operate_on_immediate(const Cpu *cpu, uint32_t word) {
    const uint32_t source = bits_of(word, 15, 5), operation = bits_of(word, 12, 3);
    const int64_t immediate = step_signed(word >> 20, 12);
    if (operation == 0)
        return displaced(cpu, source, immediate);
    if (cpu->relocation)
        return UNKNOWN;
    if (operation == 1 && word >> 26 == 0)
        return known_shift_left(cpu->code, get(cpu, source), bits_of(word, 20, 6));
    if (operation == 5 && word >> 26 == 0)
        return known_shift_right(cpu->code, get(cpu, source), bits_of(word, 20, 6));
    if (operation == 6)
        return known_or(cpu->code, get(cpu, source), number(cpu, immediate));
    return operation == 7 ? known_and(cpu->code, get(cpu, source), number(cpu, immediate)) : UNKNOWN;
}

static Known operate(const Cpu *cpu, uint32_t word) {
    const uint32_t a = bits_of(word, 15, 5), b = bits_of(word, 20, 5), operation = bits_of(word, 12, 3);
    if (word >> 25 == 0 && operation == 0)
        return sum(cpu, a, b);
    if (word >> 25 == 0 && operation == 7)
        return known_and(cpu->code, get(cpu, a), get(cpu, b));
    if (word >> 25 == 0x20 && operation == 0)
        return known_difference(cpu->code, get(cpu, a), get(cpu, b));
    if (word >> 25 == 0x10 && operation % 2 == 0) // sh1add, sh2add, sh3add
        return known_sum(cpu->code, known_shift_left(cpu->code, get(cpu, a), operation / 2), get(cpu, b));
    return UNKNOWN;
}

static void access_control_register(Cpu *cpu, uint32_t word) {
    enum { WRITE = 1, SET, CLEAR };
    const uint32_t operation = bits_of(word, 12, 2), source = bits_of(word, 15, 5), which = word >> 20;
    const Known value = bits_of(word, 14, 1) ? number(cpu, source) : get(cpu, source);
    int64_t bits;
    const bool is_known = known_as_number(cpu->code, value, &bits);
    if ((which == MSTATUS || which == SSTATUS) && operation != CLEAR)
        cpu->effect.may_enable_interrupts = !is_known || (bits & INTERRUPT_ENABLES);
    if ((which == MTVEC || which == STVEC) && (operation == WRITE || source != ZERO)) {
        cpu->effect.sets_trap_vector = true;
        cpu->effect.trap_vector = operation == WRITE ? value : UNKNOWN;
    }
    cpu->effect.uses_floats = which >= 1 && which <= 3;
    set(cpu, bits_of(word, 7, 5), UNKNOWN);
}

static void run_system(Cpu *cpu, uint32_t word) {
    if (word == 0xc0001073) // unimp
        cpu->effect.going = GOES_NOWHERE;
    else if (bits_of(word, 12, 2) != 0)
        access_control_register(cpu, word);
    else if (word == 0x00000073 || word == 0x00100073) // ecall, ebreak
        trap(cpu);
    else if (word == 0x30200073 || word == 0x10200073) // mret, sret
        cpu->effect.going = GOES_OUT_OF_TRAP;
    else if (word != 0x10500073 && (word & 0xfe007fff) != 0x12000073) // wfi, sfence.vma
        refuse(cpu);
}

// Those that compare, classify, convert or move to an integer register write one.
static void run_float(Cpu *cpu, uint32_t word) {
    const uint32_t operation = word >> 27;
    const bool is_to_integer = operation == 0x14 || operation == 0x18 || operation == 0x1c;
    cpu->effect.uses_floats = true;
    if (bits_of(word, 0, 7) == 0x53 && is_to_integer)
        set(cpu, bits_of(word, 7, 5), UNKNOWN);
}

static void run_full(Cpu *cpu, uint32_t word) {
    const uint32_t to = bits_of(word, 7, 5), base = bits_of(word, 15, 5), size = 1U << bits_of(word, 12, 2);
    const int64_t immediate = step_signed(word >> 20, 12), upper = step_signed(word & 0xfffff000, 32);
    switch (bits_of(word, 0, 7)) {
    case 0x03:
        set(cpu, to, cpu_load(cpu, displaced(cpu, base, immediate), size, !bits_of(word, 14, 1)));
        break;
    case 0x23:
        cpu_store(cpu, displaced(cpu, base, step_signed(word >> 25 << 5 | to, 12)), size,
                  get(cpu, bits_of(word, 20, 5)));
        break;
    case 0x13:
        cpu->effect.going = word == 0x13 ? GOES_ON_IDLY : GOES_ON;
        set(cpu, to, operate_on_immediate(cpu, word));
        break;
    case 0x1b:
        set(cpu, to, bits_of(word, 12, 3) == 0 ? narrowed(cpu, displaced(cpu, base, immediate)) : UNKNOWN);
        break;
    case 0x33:
        set(cpu, to, operate(cpu, word));
        break;
    case 0x3b: // With Zba's `add.uw` and `sh2add.uw`, which index a table.
        set(cpu, to,
            word >> 25 == 0x10 || (word >> 25 == 4 && bits_of(word, 12, 3) == 0)
                ? known_sum(cpu->code, UNKNOWN, get(cpu, bits_of(word, 20, 5)))
                : UNKNOWN);
        break;
    case 0x2f: // Atomics.
        set(cpu, to, UNKNOWN);
        break;
    case 0x37:
        set_upper(cpu, to, number(cpu, upper));
        break;
    case 0x17:
        set_upper(cpu, to, cpu_relative(cpu, upper));
        break;
    case 0x63:
        branch(cpu, step_signed(word >> 31 << 12 | bits_of(word, 7, 1) << 11 | bits_of(word, 25, 6) << 5 |
                                    bits_of(word, 8, 4) << 1,
                                13));
        break;
    case 0x67:
        jump(cpu, displaced(cpu, base, immediate), to);
        break;
    case 0x6f:
        jump(cpu,
             aimed(cpu, step_signed(word >> 31 << 20 | (word & 0xff000) | bits_of(word, 20, 1) << 11 |
                                        bits_of(word, 21, 10) << 1,
                                    21)),
             to);
        break;
    case 0x0f: // Fences.
        break;
    case 0x73:
        run_system(cpu, word);
        break;
    case 0x07:
    case 0x27:
    case 0x43:
    case 0x47:
    case 0x4b:
    case 0x4f:
    case 0x53:
        run_float(cpu, word);
        break;
    default:
        refuse(cpu);
    }
}

// Compressed instructions.

// Gathers an immediate. `layout` gives the place in it of each of the instruction's bits from 12 down to 2, as a
// hexadecimal digit, or `-` for a bit that is no part of it.
static uint32_t gather(uint32_t half, const char *layout) {
    uint32_t value = 0;
    for (unsigned i = 0; layout[i]; i++)
        if (layout[i] != '-')
            value |= bits_of(half, 12 - i, 1) << (layout[i] <= '9' ? layout[i] - '0' : layout[i] - 'a' + 10);
    return value;
}

// Zcmp and Zcmt, which push and jump, use the encodings of the loads and stores of doubles.
static void access_float(Cpu *cpu, bool is_double) {
    cpu->effect.uses_floats = true;
    if (is_double && !(cpu->code->object->flags & FLAG_DOUBLE_ABI))
        refuse(cpu);
}

// Quadrants 0 and 2 number these alike. The layouts are for a word and for a doubleword.
static void access_memory(Cpu *cpu, uint32_t half, uint32_t base, uint32_t data, const char *const layouts[2]) {
    const uint32_t kind = bits_of(half, 13, 2), size = kind == 2 ? 4 : 8;
    const Known address = displaced(cpu, base, gather(half, layouts[size == 8]));
    if (kind == 1 || (kind == 3 && !is_64(cpu)))
        access_float(cpu, kind == 1);
    else if (bits_of(half, 15, 1))
        cpu_store(cpu, address, size, get(cpu, data));
    else
        set(cpu, data, cpu_load(cpu, address, size, true));
}

static void run_quadrant_0(Cpu *cpu, uint32_t half) {
    const uint32_t data = 8 + bits_of(half, 2, 3);
    if (half == 0)
        cpu->effect.going = GOES_NOWHERE;
    else if (half >> 13 == 0)
        set(cpu, data, displaced(cpu, SP, gather(half, "54987623")));
    else if (half >> 13 != 4)
        access_memory(cpu, half, 8 + bits_of(half, 7, 3), data, (const char *const[]){"543---26", "543---76"});
    else if (bits_of(half, 11, 2) == 0) // Zcb's loads of bytes and halves.
        set(cpu, data, UNKNOWN);
}

static Known operate_compressed(const Cpu *cpu, uint32_t half, uint32_t to) {
    const uint32_t immediate = gather(half, "5-----43210");
    const Known value = get(cpu, to), other = get(cpu, 8 + bits_of(half, 2, 3));
    if (bits_of(half, 10, 2) == 0)
        return known_shift_right(cpu->code, value, immediate);
    if (bits_of(half, 10, 2) == 2)
        return known_and(cpu->code, value, number(cpu, step_signed(immediate, 6)));
    if ((half & 0x1c60) == 0x0c00)
        return known_difference(cpu->code, value, other);
    return (half & 0x1c60) == 0x0c60 ? known_and(cpu->code, value, other) : UNKNOWN;
}

static void run_quadrant_1(Cpu *cpu, uint32_t half) {
    const uint32_t to = bits_of(half, 7, 5), operation = half >> 13;
    const int64_t immediate = step_signed(gather(half, "5-----43210"), 6);
    if (half == 1)
        cpu->effect.going = GOES_ON_IDLY;
    else if (operation == 0 || operation == 2)
        set(cpu, to, displaced(cpu, operation == 0 ? to : ZERO, immediate));
    else if (operation == 1 && is_64(cpu))
        set(cpu, to, narrowed(cpu, displaced(cpu, to, immediate)));
    else if (operation == 1 || operation == 5)
        jump(cpu, aimed(cpu, step_signed(gather(half, "b498a673215"), 12)), operation == 1 ? RA : ZERO);
    else if (operation == 3 && to == SP)
        set(cpu, SP, displaced(cpu, SP, step_signed(gather(half, "9-----46875"), 10)));
    else if (operation == 3)
        set_upper(cpu, to, number(cpu, immediate * 4096));
    else if (operation == 4)
        set(cpu, 8 + to % 8, operate_compressed(cpu, half, 8 + to % 8));
    else
        branch(cpu, step_signed(gather(half, "843---76215"), 9));
}

static void run_quadrant_2(Cpu *cpu, uint32_t half) {
    const uint32_t to = bits_of(half, 7, 5), source = bits_of(half, 2, 5), operation = half >> 13;
    const bool is_second = bits_of(half, 12, 1); // c.add and c.jalr, as opposed to c.mv and c.jr.
    if (operation == 0)
        set(cpu, to, known_shift_left(cpu->code, get(cpu, to), gather(half, "5-----43210")));
    else if (operation < 4)
        access_memory(cpu, half, SP, to, (const char *const[]){"5-----43276", "5-----43876"});
    else if (operation > 4)
        access_memory(cpu, half, SP, source, (const char *const[]){"543276", "543876"});
    else if (source != ZERO)
        set(cpu, to, sum(cpu, is_second ? to : ZERO, source));
    else if (to != ZERO)
        jump(cpu, get(cpu, to), is_second ? RA : ZERO);
    else if (is_second)
        trap(cpu);
    else
        refuse(cpu);
}

void cpu_run_riscv(Cpu *cpu) {
    const uint32_t half = (uint32_t)elf_number(code_bytes(cpu->code, cpu->place, 2), 2);
    cpu->effect.length = half % 4 == 3 ? 4 : 2;
    const uint8_t *bytes = code_bytes(cpu->code, cpu->place, cpu->effect.length);
    if (!bytes)
        refuse(cpu);
    else if (half % 4 == 3)
        run_full(cpu, (uint32_t)elf_number(bytes, 4));
    else
        (half % 4 == 0 ? run_quadrant_0 : half % 4 == 1 ? run_quadrant_1 : run_quadrant_2)(cpu, half);
}
