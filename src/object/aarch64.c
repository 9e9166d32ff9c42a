// Decodes AArch64 instructions into the steps of step.h, from their encodings (Arm ARM, C4.1).
#include "object/step.h"
#include "support/text.h"

enum { FRAME_POINTER = 29, STACK_POINTER = 31, STACK_ALIGNMENT = 16 };

static uint32_t field(uint32_t code, unsigned low, unsigned bits) {
    return code >> low & ((1U << bits) - 1);
}

static uint32_t written(uint32_t code) {
    return field(code, 0, 5);
}

static uint32_t first_source(uint32_t code) {
    return field(code, 5, 5);
}

static uint32_t second_source(uint32_t code) {
    return field(code, 16, 5);
}

static const Instruction *instruction_at(const CodeRun *run, uint32_t at) {
    return &run->listing->instructions.items[at];
}

static uint32_t code_at(const CodeRun *run, uint32_t at) {
    return (uint32_t)elf_number(listing_bytes(run->listing, instruction_at(run, at)), 4);
}

// The nearest earlier instruction that sets the register, or NO_INSTRUCTION.
static uint32_t find_setter(const CodeRun *run, uint32_t at, uint32_t number, uint32_t distance) {
    for (uint32_t i = at; i-- > run->first && at - i <= distance;) {
        const uint32_t code = code_at(run, i);
        const char *mnemonic = instruction_at(run, i)->mnemonic;
        if (text_matches(mnemonic, "ldp* ldnp ldxp ldaxp") && field(code, 10, 5) == number)
            return i;
        if (written(code) == number && !text_matches(mnemonic, "st* b b.* bl blr br cb* tb* ccm* ret nop prfm"))
            return i;
    }
    return NO_INSTRUCTION;
}

// `add` or `sub` of an immediate, in 64 bits.
static bool is_offset(uint32_t code) {
    return (code & 0xbf800000) == 0x91000000;
}

static int64_t signed_as_growth(uint32_t code, int64_t bytes) {
    return field(code, 30, 1) ? bytes : -bytes;
}

static int64_t subtracted(uint32_t code) {
    return signed_as_growth(code, (int64_t)field(code, 10, 12) << (field(code, 22, 1) * 12));
}

static Step changing(StackChange change, int64_t bytes) {
    return (Step){.change = change, .bytes = bytes};
}

// gcc moves a large frame's size to a register first: a `movz`, and perhaps a `movk` for bits 16 to 31. A size that
// is released may have been set as long ago as the prologue, and leaving it out only overstates the depth.
static Step adjust_by_register(const CodeRun *run, uint32_t at) {
    const uint32_t code = code_at(run, at);
    uint32_t setter = find_setter(run, at, second_source(code), STEP_LOOK_BACK);
    int64_t bytes = 0;
    if (setter != NO_INSTRUCTION && (code_at(run, setter) & 0xffe00000) == 0xf2a00000) {
        bytes = (int64_t)field(code_at(run, setter), 5, 16) << 16;
        setter = find_setter(run, setter, second_source(code), STEP_LOOK_BACK);
    }
    if (setter == NO_INSTRUCTION || (code_at(run, setter) & 0x7fe00000) != 0x52800000)
        return changing(field(code, 30, 1) ? STACK_DYNAMIC : STACK_KEEP, 0);
    return changing(STACK_GROW, signed_as_growth(code, bytes + field(code_at(run, setter), 5, 16)));
}

// clang realigns with `sub x9, sp, #N`, perhaps `sub x9, x9, #M`, and `and sp, x9, #-ALIGNMENT`.
static Step realign(const CodeRun *run, uint32_t at) {
    const uint32_t code = code_at(run, at);
    const uint32_t cleared_bits = 63 - field(code, 10, 6);
    if (cleared_bits < 4 || cleared_bits > 30 || field(code, 16, 6) != 64 - cleared_bits)
        return changing(STACK_DYNAMIC, 0);
    int64_t bytes = (INT64_C(1) << cleared_bits) - STACK_ALIGNMENT;
    for (uint32_t setter = at; first_source(code_at(run, setter)) != STACK_POINTER;) {
        setter = find_setter(run, setter, first_source(code_at(run, setter)), STEP_LOOK_BACK);
        if (setter == NO_INSTRUCTION || at - setter > STEP_LOOK_BACK || !is_offset(code_at(run, setter)))
            return changing(STACK_DYNAMIC, 0);
        bytes += subtracted(code_at(run, setter));
    }
    return changing(STACK_ALIGN, bytes);
}

static Step decode_stack(const CodeRun *run, uint32_t at) {
    const uint32_t code = code_at(run, at);
    const bool is_from_stack = first_source(code) == STACK_POINTER, is_to_stack = written(code) == STACK_POINTER;
    if (is_from_stack && (code & 0x3a800000) == 0x28800000) { // A pair, with write-back.
        const uint32_t size = field(code, 26, 1) ? 4U << field(code, 30, 2) : 4U << field(code, 31, 1);
        return changing(STACK_GROW, -step_signed(field(code, 15, 7), 7) * size);
    }
    if (is_from_stack && (code & 0x3b200400) == 0x38000400) // One register, with write-back.
        return changing(STACK_GROW, -step_signed(field(code, 12, 9), 9));
    if (is_offset(code) && is_from_stack && (is_to_stack || written(code) == FRAME_POINTER))
        return changing(is_to_stack ? STACK_GROW : STACK_MARK, subtracted(code));
    if (is_offset(code) && is_to_stack && first_source(code) == FRAME_POINTER)
        return changing(STACK_RESTORE, subtracted(code));
    if ((code & 0xbfe0fc00) == 0x8b206000 && is_from_stack && is_to_stack)
        return adjust_by_register(run, at);
    if ((code & 0xffc00000) == 0x92400000 && is_to_stack)
        return realign(run, at);
    const Instruction *instruction = instruction_at(run, at);
    const bool sets_it = text_matches(instruction->operands, "sp,* wsp,*") && !text_starts(instruction->mnemonic, "cm");
    return changing(sets_it ? STACK_DYNAMIC : STACK_KEEP, 0);
}

// A switch jumps to the sum of an entry of its table and a label of its own function, which an `adr` gives.
static bool is_switch(const CodeRun *run, uint32_t at) {
    const uint32_t sum = find_setter(run, at, first_source(code_at(run, at)), STEP_LOOK_BACK);
    if (sum == NO_INSTRUCTION || (code_at(run, sum) & 0xff000000) != 0x8b000000)
        return false;
    const uint32_t base = find_setter(run, sum, first_source(code_at(run, sum)), STEP_LOOK_BACK);
    if (base == NO_INSTRUCTION || listing_relocation(run->listing, instruction_at(run, base)))
        return false;
    const uint32_t code = code_at(run, base);
    CodePlace label = instruction_at(run, base)->place;
    label.offset += (uint64_t)step_signed(field(code, 5, 19) << 2 | field(code, 29, 2), 21);
    return (code & 0x9f000000) == 0x10000000 && step_is_inside(run, label);
}

static void aim(const CodeRun *run, uint32_t at, Step *step, Control control, unsigned low, unsigned bits) {
    const ElfRelocation *relocation = listing_relocation(run->listing, instruction_at(run, at));
    step->control = control;
    if (relocation) {
        step->symbol = &run->listing->object->symbols.items[relocation->symbol];
        step->target = step_relocated(run->listing->object, relocation, 0);
        return;
    }
    step->target = instruction_at(run, at)->place;
    step->target.offset += (uint64_t)(step_signed(field(code_at(run, at), low, bits), bits) * 4);
}

static void decode_control(const CodeRun *run, uint32_t at, Step *step) {
    const uint32_t code = code_at(run, at);
    const char *mnemonic = instruction_at(run, at)->mnemonic;
    if ((code & 0x7c000000) == 0x14000000) // b, bl
        aim(run, at, step, field(code, 31, 1) ? CONTROL_CALL : CONTROL_JUMP, 0, 26);
    else if ((code & 0xff000000) == 0x54000000 || (code & 0x7e000000) == 0x34000000) // b.cond, cbz, cbnz
        aim(run, at, step, CONTROL_BRANCH, 5, 19);
    else if ((code & 0x7e000000) == 0x36000000) // tbz, tbnz
        aim(run, at, step, CONTROL_BRANCH, 5, 14);
    else if ((code & 0xfee00000) == 0xd6200000) // blr, and its authenticating forms
        step->control = CONTROL_CALL;
    else if ((code & 0xfee00000) == 0xd6000000) // br, likewise
        step->control = is_switch(run, at) ? CONTROL_SWITCH : CONTROL_JUMP;
    else if (text_matches(mnemonic, "ret* eret* brk"))
        step->control = CONTROL_END;
    else if (text_matches(mnemonic, "nop udf") || code == 0 || code == 0xd4d4d4d4) // The last is what lld fills with.
        step->control = CONTROL_PADDING;
}

void step_decode_aarch64(const CodeRun *run, Step *steps) {
    for (uint32_t i = run->first; i < run->end; i++) {
        // Data between functions, such as kCFI's hash of the next one's type.
        if (!run->listing->labels[run->first] && strcmp(instruction_at(run, i)->mnemonic, ".word") == 0) {
            steps[i] = (Step){.control = CONTROL_PADDING};
            continue;
        }
        steps[i] = decode_stack(run, i);
        decode_control(run, i, &steps[i]);
    }
}
