// Decodes x86-64 instructions into the steps of step.h, from their AT&T text. The targets of jumps and calls come from
// the bytes and the relocations.
#include "object/step.h"
#include "support/text.h"

#include <stdlib.h>

enum { WORD = 8, PC32 = 2, ABSOLUTE_32S = 11, GOTPCREL = 9, GOTPCRELX = 41, REX_GOTPCRELX = 42 };

// The last operand, which is the one that is written.
static const char *destination(const Instruction *instruction) {
    const char *comma = strrchr(instruction->operands, ',');
    return comma ? comma + 1 : instruction->operands;
}

static bool writes(const Instruction *instruction, const char *registers) {
    return text_matches(destination(instruction), registers) &&
           !text_matches(instruction->mnemonic, "cmp cmpq cmpl test* push* bt btq");
}

// Immediates and displacements have 32 bits. GNU prints a negative immediate as 64 unsigned ones.
static int64_t number(const char *text) {
    return step_signed(strtoull(text, NULL, 0), 32);
}

// The displacement of the operand that has `base`, such as `(%rsp`. Zero without one.
static int64_t displacement(const Instruction *instruction, const char *base) {
    const char *start = strstr(instruction->operands, base);
    if (!start)
        return 0;
    while (start != instruction->operands && !strchr(",:*", start[-1]))
        start--;
    return number(start);
}

static Step changing(StackChange change, int64_t bytes) {
    return (Step){.change = change, .bytes = bytes};
}

static Step write_stack_pointer(const Instruction *instruction) {
    const char *mnemonic = instruction->mnemonic, *operands = instruction->operands;
    if (operands[0] == '$' && writes(instruction, "%rsp")) {
        const int64_t value = number(operands + 1);
        if (text_matches(mnemonic, "sub subq add addq"))
            return changing(STACK_GROW, mnemonic[0] == 's' ? value : -value);
        if (text_matches(mnemonic, "and andq") && value < 0)
            return changing(STACK_ALIGN, value < -WORD ? -value - WORD : 0);
    }
    // gcc's short ways to align to 256 and to 65,536.
    if (text_matches(mnemonic, "mov* xor*") && text_matches(operands, "$0x0,%spl $0,%spl %spl,%spl"))
        return changing(STACK_ALIGN, 0x100 - WORD);
    if (text_matches(mnemonic, "mov* xor*") && text_matches(operands, "$0x0,%sp $0,%sp %sp,%sp"))
        return changing(STACK_ALIGN, 0x10000 - WORD);
    if (text_starts(mnemonic, "mov") && strcmp(operands, "%rbp,%rsp") == 0)
        return changing(STACK_RESTORE, 0);
    if (text_starts(mnemonic, "lea") && strstr(operands, "(%rsp),"))
        return changing(STACK_GROW, -displacement(instruction, "(%rsp"));
    if (text_starts(mnemonic, "lea") && strstr(operands, "(%rbp),"))
        return changing(STACK_RESTORE, -displacement(instruction, "(%rbp"));
    // gcc leaves a realigned frame through the register that points to its arguments.
    if (text_starts(mnemonic, "lea") && text_matches(operands, "-0x8(%r10),* -8(%r10),* -0x10(%r13),* -16(%r13),*"))
        return changing(STACK_KEEP, 0);
    return changing(STACK_DYNAMIC, 0);
}

static Step decode_stack(const Instruction *instruction) {
    const char *mnemonic = instruction->mnemonic;
    if (writes(instruction, "%rsp %esp %sp %spl"))
        return write_stack_pointer(instruction);
    if (text_matches(mnemonic, "push*"))
        return changing(STACK_GROW, WORD);
    if (text_matches(mnemonic, "pop popq popf popfq"))
        return changing(STACK_GROW, -WORD);
    if (text_matches(mnemonic, "leave leaveq"))
        return changing(STACK_RESTORE, -WORD);
    if (text_starts(mnemonic, "enter") || (text_starts(mnemonic, "xchg") && text_starts(instruction->operands, "%rsp")))
        return changing(STACK_DYNAMIC, 0);
    if (text_starts(mnemonic, "mov") && strcmp(instruction->operands, "%rsp,%rbp") == 0)
        return changing(STACK_MARK, 0);
    return (Step){.reuses_frame_pointer = writes(instruction, "%rbp %ebp %bp %bpl")};
}

// Adding zero below the stack pointer is how Linux writes a memory barrier. It keeps nothing there.
static void decode_stack_operand(const Instruction *instruction, Step *step) {
    const char *mnemonic = instruction->mnemonic, *operands = instruction->operands;
    if (writes(instruction, "%rsp") || (text_matches(mnemonic, "add* or*") && text_matches(operands, "$0,* $0x0,*")))
        return;
    step->below_stack = -displacement(instruction, "(%rsp");
    step->below_frame = -displacement(instruction, "(%rbp");
    step->is_biased = text_starts(mnemonic, "lea") || strstr(operands, "(%rsp,") || strstr(operands, "(%rbp,");
}

// What a relocation that is relative to the next instruction names.
static CodePlace relative_place(const Listing *listing, const Instruction *instruction,
                                const ElfRelocation *relocation) {
    const uint64_t next = instruction->place.offset + instruction->length;
    return step_relocated(listing->object, relocation, next - relocation->offset);
}

static void decode_target(const Listing *listing, const Instruction *instruction, Step *step) {
    const ElfRelocation *relocation = listing_relocation(listing, instruction);
    const bool is_through_got = relocation && (relocation->type == GOTPCREL || relocation->type == GOTPCRELX ||
                                               relocation->type == REX_GOTPCRELX);
    if (strchr(instruction->operands, '*') && !is_through_got)
        return;
    if (relocation) {
        step->symbol = &listing->object->symbols.items[relocation->symbol];
        step->target = relative_place(listing, instruction, relocation);
        return;
    }
    const unsigned size = instruction->length > 4 ? 4 : 1;
    const uint64_t field = elf_number(listing_bytes(listing, instruction) + instruction->length - size, size);
    step->target = instruction->place;
    step->target.offset += instruction->length + (uint64_t)step_signed(field, size * 8);
}

// Whether the instruction addresses read-only data that starts with a place inside its own function.
static bool addresses_table(const CodeRun *run, const Instruction *instruction, uint32_t type) {
    const ElfObject *object = run->listing->object;
    const ElfRelocation *relocation = listing_relocation(run->listing, instruction);
    if (!relocation || relocation->type != type)
        return false;
    const ElfSection *section = elf_section_of(object, &object->symbols.items[relocation->symbol]);
    if (!section || (section->flags & (SECTION_WRITABLE | SECTION_EXECUTABLE)))
        return false;
    const CodePlace table =
        type == PC32 ? relative_place(run->listing, instruction, relocation) : step_relocated(object, relocation, 0);
    const ElfRelocation *entry = elf_relocation_in(section, table.offset, table.offset + 1);
    return entry && step_is_inside(run, step_relocated(object, entry, 0));
}

// A set of one 64-bit register, which `operand` starts with; or the empty set.
static unsigned register_set(const char *operand) {
    static const char *const names[] = {"%rax", "%rcx", "%rdx", "%rbx", "%rbp", "%rsi", "%rdi", "%r8",
                                        "%r9",  "%r10", "%r11", "%r12", "%r13", "%r14", "%r15"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        if (text_starts(operand, names[i]))
            return 1U << i;
    return 0;
}

// Whether an `add` joins the address of a table to a 32-bit entry that has just been widened.
static bool adds_entry(const CodeRun *run, uint32_t at, unsigned table_registers) {
    const Instruction *all = run->listing->instructions.items;
    const unsigned summed = register_set(all[at].operands) | register_set(destination(&all[at]));
    for (uint32_t i = at; i-- > run->first && at - i <= STEP_LOOK_BACK;) {
        const bool is_implied = strcmp(all[i].mnemonic, "cltq") == 0;
        const unsigned entry = register_set(is_implied ? "%rax" : destination(&all[i]));
        if ((is_implied || strcmp(all[i].mnemonic, "movslq") == 0) && (entry & summed))
            return (summed & ~entry & table_registers) != 0;
    }
    return false;
}

// Without optimisation, gcc adds the table's address to the index first.
static bool loads_entry(const CodeRun *run, uint32_t at) {
    const Instruction *load = &run->listing->instructions.items[at];
    if (strcmp(load->operands, "(%rax),%rax") == 0 && at != run->first && writes(load - 1, "%rax"))
        return addresses_table(run, load - 1, ABSOLUTE_32S);
    return addresses_table(run, load, ABSOLUTE_32S);
}

// A switch jumps to an entry of a table of addresses, or to the sum of a table's address and one of its entries.
static bool is_switch(const CodeRun *run, const Step *steps, uint32_t at, unsigned table_registers) {
    const Instruction *all = run->listing->instructions.items;
    if (!text_starts(all[at].operands, "*%"))
        return addresses_table(run, &all[at], ABSOLUTE_32S);
    for (uint32_t i = at; i-- > run->first && at - i <= STEP_LOOK_BACK && steps[i].control <= CONTROL_PADDING;) {
        if (!writes(&all[i], all[at].operands + 1))
            continue;
        if (text_matches(all[i].mnemonic, "add addq"))
            return adds_entry(run, i, table_registers);
        return text_matches(all[i].mnemonic, "mov movq") && loads_entry(run, i);
    }
    return false;
}

static Control decode_control(const Instruction *instruction) {
    const char *mnemonic = instruction->mnemonic;
    if (text_matches(mnemonic, "call* lcall*"))
        return CONTROL_CALL;
    if (text_matches(mnemonic, "jmp* ljmp*"))
        return CONTROL_JUMP;
    if (text_matches(mnemonic, "j* loop* xbegin*"))
        return CONTROL_BRANCH;
    if (text_matches(mnemonic, "ret* lret* iret* sysret* ud1* ud2*"))
        return CONTROL_END;
    const bool is_padding = text_matches(mnemonic, "nop* int3") || strcmp(instruction->operands, "%ax,%ax") == 0;
    return is_padding && !text_matches(mnemonic, "test* xor*") ? CONTROL_PADDING : CONTROL_NEXT;
}

void step_decode_x86_64(const CodeRun *run, Step *steps) {
    const Instruction *all = run->listing->instructions.items;
    unsigned table_registers = 0;
    for (uint32_t i = run->first; i < run->end; i++)
        if (addresses_table(run, &all[i], PC32))
            table_registers |= register_set(destination(&all[i]));
    for (uint32_t i = run->first; i < run->end; i++) {
        Step *step = &steps[i];
        *step = decode_stack(&all[i]);
        decode_stack_operand(&all[i], step);
        step->reserves = step->change == STACK_GROW && step->bytes > 0 &&
                         !text_matches(all[i].operands, "%rbx %rbp %r12 %r13 %r14 %r15");
        step->control = decode_control(&all[i]);
        if (step->control == CONTROL_JUMP && all[i].operands[0] == '*' && is_switch(run, steps, i, table_registers))
            step->control = CONTROL_SWITCH;
        else if (step->control == CONTROL_CALL || step->control == CONTROL_JUMP || step->control == CONTROL_BRANCH)
            decode_target(run->listing, &all[i], step);
    }
}
