// Arithmetic and memory on what is known. A result that no rule gives is unknown, which is always true.
#include "object/trace/cpu.h"

#include "object/step.h"

enum { ARM_ABSOLUTE = 2, RISCV_ABSOLUTE_32 = 1, RISCV_ABSOLUTE_64 = 2, LEAST_STACK_ALIGNMENT = 4 };

// No stack is this deep, and sums of such depths do not overflow.
#define MAX_DEPTH (INT64_C(1) << 40)

static unsigned word_bytes(const Code *code) {
    return code->object->word_bytes;
}

Known known_address(const Code *code, Address address) {
    address.offset = word_bytes(code) == 4 ? (uint32_t)address.offset : address.offset;
    return (Known){.kind = KNOWN_NUMBER, .address = address};
}

Known known_number(const Code *code, int64_t number) {
    return known_address(code, (Address){0, (uint64_t)number});
}

bool known_as_number(const Code *code, Known value, int64_t *number) {
    *number = word_bytes(code) == 4 ? step_signed(value.address.offset, 32) : (int64_t)value.address.offset;
    return value.kind == KNOWN_NUMBER && value.address.origin == 0;
}

static Known on_stack(KnownKind kind, int64_t depth, int64_t bytes) {
    const bool is_sane = bytes > -MAX_DEPTH && bytes < MAX_DEPTH && depth > -MAX_DEPTH && depth < MAX_DEPTH;
    return is_sane ? (Known){.kind = kind, .depth = depth - bytes} : UNKNOWN;
}

Known known_offset(const Code *code, Known value, int64_t bytes) {
    if (bytes == 0)
        return value;
    if (known_is_stack(value))
        return on_stack(value.kind, value.depth, bytes);
    if (value.kind != KNOWN_NUMBER && value.kind != KNOWN_ELEMENT && value.kind != KNOWN_TABLE)
        return UNKNOWN;
    value.address.offset += (uint64_t)bytes;
    return (Known){.kind = value.kind, .address = known_address(code, value.address).address};
}

static bool is_address(Known value) {
    return value.kind == KNOWN_NUMBER || value.kind == KNOWN_TABLE;
}

static Known add_to_address(const Code *code, Known address, Known other) {
    int64_t number;
    if (known_as_number(code, address, &number) && (known_is_stack(other) || is_address(other)))
        return known_offset(code, other, number);
    if (other.kind == KNOWN_ENTRY && !other.has_base) {
        other.has_base = true;
        other.base = address.address;
        return other;
    }
    return known_is_stack(other) || is_address(other) ? UNKNOWN
                                                      : (Known){.kind = KNOWN_ELEMENT, .address = address.address};
}

Known known_sum(const Code *code, Known a, Known b) {
    int64_t number;
    if (known_as_number(code, b, &number) || (is_address(b) && !is_address(a)))
        return add_to_address(code, b, a);
    return is_address(a) ? add_to_address(code, a, b) : UNKNOWN;
}

Known known_difference(const Code *code, Known a, Known b) {
    int64_t number;
    return known_as_number(code, b, &number) && number != INT64_MIN ? known_offset(code, a, -number) : UNKNOWN;
}

// Clearing the bits under `alignment` lowers an address by less than that.
static Known rounded(int64_t depth, int64_t alignment) {
    const bool is_aligned = depth % LEAST_STACK_ALIGNMENT == 0 && alignment >= LEAST_STACK_ALIGNMENT;
    return on_stack(KNOWN_ROUNDED, depth, (is_aligned ? LEAST_STACK_ALIGNMENT : 1) - alignment);
}

Known known_and(const Code *code, Known a, Known b) {
    int64_t mask, number;
    if (!known_as_number(code, b, &mask))
        return UNKNOWN;
    if (known_as_number(code, a, &number))
        return known_number(code, number & mask);
    return known_is_stack(a) && mask < 0 && mask > -MAX_DEPTH && (-mask & ~mask) == 0 ? rounded(a.depth, -mask)
                                                                                      : UNKNOWN;
}

Known known_or(const Code *code, Known a, Known b) {
    int64_t x, y;
    return known_as_number(code, a, &x) && known_as_number(code, b, &y) ? known_number(code, x | y) : UNKNOWN;
}

Known known_shift_left(const Code *code, Known value, unsigned bits) {
    int64_t number;
    if (bits == 0)
        return value;
    if (known_as_number(code, value, &number))
        return known_number(code, (int64_t)((uint64_t)number << bits));
    if (value.kind == KNOWN_SHIFTED && value.shift == bits && bits < 32)
        return rounded(value.depth, INT64_C(1) << bits);
    if (value.kind != KNOWN_ENTRY || value.has_base || value.shift != 0)
        return UNKNOWN;
    value.shift = (uint8_t)bits;
    return value;
}

Known known_shift_right(const Code *code, Known value, unsigned bits) {
    int64_t number;
    if (known_as_number(code, value, &number))
        return known_number(code, (int64_t)(value.address.offset >> bits));
    return known_is_stack(value) ? (Known){.kind = KNOWN_SHIFTED, .shift = (uint8_t)bits, .depth = value.depth}
                                 : UNKNOWN;
}

// Memory.

static const uint8_t *constant_bytes(const Code *code, CodePlace place, unsigned size) {
    return code->object->sections.items[place.section].flags & SECTION_WRITABLE ? NULL : code_bytes(code, place, size);
}

Known known_constant(const Code *code, CodePlace place, unsigned size, bool is_signed) {
    const uint8_t *bytes = constant_bytes(code, place, size);
    if (!bytes)
        return UNKNOWN;
    const uint64_t raw = elf_number(bytes, size);
    const ElfRelocation *relocation = code_relocation(code, place);
    if (!relocation) {
        const ElfSection *section = &code->object->sections.items[place.section];
        const uint64_t from = place.offset - place.offset % word_bytes(code);
        return elf_relocation_in(section, from, place.offset + size)
                   ? UNKNOWN
                   : known_number(code, is_signed && size < 8 ? step_signed(raw, 8 * size) : (int64_t)raw);
    }
    const bool is_arm = code->object->machine == ELF_ARM;
    const uint32_t absolute = is_arm ? ARM_ABSOLUTE : size == 4 ? RISCV_ABSOLUTE_32 : RISCV_ABSOLUTE_64;
    if (size < 4 || relocation->type != absolute)
        return UNKNOWN;
    return known_address(code, code_address_of_symbol(code, relocation->symbol, is_arm ? raw : relocation->addend));
}

Known cpu_relative(const Cpu *cpu, int64_t bytes) {
    return known_offset(cpu->code, known_address(cpu->code, code_address_of_place(cpu->code, cpu->place)), bytes);
}

static bool is_in_space(const SavedWord *word, Known address) {
    return word->value.kind != KNOWN_NOTHING && word->is_rounded == (address.kind == KNOWN_ROUNDED);
}

Known cpu_load(const Cpu *cpu, Known address, unsigned size, bool is_signed) {
    if (address.kind == KNOWN_NUMBER)
        return known_constant(cpu->code, code_place(cpu->code, address.address), size, is_signed);
    // An entry that has a table's address added to it was an index. A table that is read back may have the index zero.
    if (address.kind == KNOWN_ELEMENT || address.kind == KNOWN_TABLE || address.has_base)
        return (Known){.kind = KNOWN_ENTRY,
                       .size = (uint8_t)size,
                       .is_signed = is_signed,
                       .address = address.has_base ? address.base : address.address};
    if (known_is_stack(address) && size == word_bytes(cpu->code))
        for (const SavedWord *word = cpu->registers->saved; word != cpu->registers->saved + CPU_SAVED_WORDS; word++)
            if (is_in_space(word, address) && word->depth == address.depth)
                return word->value;
    return UNKNOWN;
}

// The last words are kept for return addresses, which matter more than tables.
void cpu_store(Cpu *cpu, Known address, unsigned size, Known value) {
    if (!known_is_stack(address))
        return;
    const bool is_return = value.kind == KNOWN_RETURN || value.kind == KNOWN_LINK;
    const bool is_table = is_address(value) && constant_bytes(cpu->code, code_place(cpu->code, value.address), 4);
    SavedWord *room = NULL;
    for (unsigned i = CPU_SAVED_WORDS; i-- > 0;) {
        SavedWord *word = &cpu->registers->saved[i];
        const int64_t above = address.depth - word->depth;
        if (is_in_space(word, address) && above < (int64_t)size && -above < (int64_t)word_bytes(cpu->code))
            *word = (SavedWord){0};
        if (word->value.kind == KNOWN_NOTHING && (is_return || i < CPU_SAVED_WORDS - 2))
            room = word;
    }
    value.kind = is_table ? KNOWN_TABLE : value.kind;
    if (room && (is_return || is_table) && size == word_bytes(cpu->code))
        *room = (SavedWord){address.depth, address.kind == KNOWN_ROUNDED, value};
}

// Joins.

static bool same_address(Address a, Address b) {
    return a.origin == b.origin && a.offset == b.offset;
}

static bool same_known(const Known *a, const Known *b) {
    return a->kind == b->kind && a->size == b->size && a->shift == b->shift && a->is_signed == b->is_signed &&
           a->has_base == b->has_base && same_address(a->address, b->address) && same_address(a->base, b->base) &&
           a->depth == b->depth;
}

static bool join_known(Known *into, const Known *other) {
    if (into->kind == KNOWN_NOTHING || same_known(into, other))
        return false;
    const KnownKind before = into->kind;
    if (is_address(*into) && is_address(*other) && same_address(into->address, other->address))
        into->kind = KNOWN_TABLE;
    else
        *into = UNKNOWN;
    return into->kind != before;
}

static bool has_saved(const Registers *registers, const SavedWord *wanted) {
    for (const SavedWord *word = registers->saved; word != registers->saved + CPU_SAVED_WORDS; word++)
        if (word->depth == wanted->depth && word->is_rounded == wanted->is_rounded &&
            same_known(&word->value, &wanted->value))
            return true;
    return false;
}

bool registers_join(Registers *into, const Registers *other) {
    bool has_changed = false;
    for (unsigned i = 0; i < CPU_REGISTERS; i++)
        has_changed |= join_known(&into->of[i], &other->of[i]);
    for (SavedWord *word = into->saved; word != into->saved + CPU_SAVED_WORDS; word++) {
        if (word->value.kind == KNOWN_NOTHING || has_saved(other, word))
            continue;
        *word = (SavedWord){0};
        has_changed = true;
    }
    return has_changed;
}
