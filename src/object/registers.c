// Finds uses of floating-point and vector registers, which a kernel does not save for its own code.
#include "object/checks.h"
#include "support/text.h"

#include <inttypes.h>

// Every x87 mnemonic starts with `f`, and many name no register.
static bool x86_uses_them(const Instruction *instruction) {
    for (const char *name = strchr(instruction->operands, '%'); name; name = strchr(name + 1, '%'))
        if (text_matches(name + 1, "xmm* ymm* zmm* tmm* mm* st* k*"))
            return true;
    return text_matches(instruction->mnemonic, "f* emms vzero* ldmxcsr vldmxcsr stmxcsr vstmxcsr xsave* xrstor*") &&
           strcmp(instruction->mnemonic, "fs") != 0;
}

static bool aarch64_uses_them(const Instruction *instruction) {
    for (const char *name = instruction->operands; *name; name += strspn(name, ",[{-")) {
        const size_t digits = strspn(name + 1, "0123456789");
        if (strchr("bhsdqvzp", *name) && digits != 0 && strchr(",.[]}-", name[1 + digits]))
            return true;
        if (text_matches(name, "fpcr* fpsr* FPCR* FPSR*"))
            return true;
        name += strcspn(name, ",[{-");
    }
    return false;
}

void object_check_registers(ObjectReport *report, const Listing *listing) {
    const ElfObject *object = listing->object;
    const char *owner = NULL, *reported = NULL;
    for (uint32_t i = 0; i < listing->instructions.count; i++) {
        const Instruction *instruction = &listing->instructions.items[i];
        const char *section = object->sections.items[instruction->place.section].name;
        if (listing->labels[i] || instruction->place.offset == 0)
            owner = listing->labels[i] ? listing->labels[i]->name : section;
        if (owner == reported || !(object->machine == ELF_X86_64 ? x86_uses_them : aarch64_uses_them)(instruction))
            continue;
        object_fail(report, OBJECT_CHECK_REGISTERS, owner,
                    "'%s' uses a floating-point or vector register: '%s %s' at %s+0x%" PRIx64, owner,
                    instruction->mnemonic, instruction->operands, section, instruction->place.offset);
        reported = owner;
    }
    object_conclude(report, OBJECT_CHECK_REGISTERS, "no floating-point or vector register in %u instructions",
                    listing->instructions.count);
}
