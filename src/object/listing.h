// An object's instructions, as objdump lists them. They cover every section of code, in order and without a gap.
#ifndef OBJECT_LISTING_H
#define OBJECT_LISTING_H

#include "object/elf.h"

typedef struct {
    uint32_t section;
    uint64_t offset;
} CodePlace;

typedef struct {
    CodePlace place;
    uint32_t length;
    const char *mnemonic; // Without prefixes.
    const char *operands; // Without blanks, a comment, or a target that objdump names.
} Instruction;

typedef struct {
    const ElfObject *object;
    VEC(Instruction) instructions;
    const ElfSymbol **labels; // For each instruction, the function that starts there, or null.
} Listing;

#define NO_INSTRUCTION UINT32_MAX

// Null, or why the text is not a whole listing of this object.
const char *listing_read(Listing *listing, Arena *arena, const ElfObject *object, const char *text);

// The instruction that starts there, or NO_INSTRUCTION.
uint32_t listing_find(const Listing *listing, CodePlace place);

// The first instruction of the function that this symbol names, or NO_INSTRUCTION.
uint32_t listing_entry_of(const Listing *listing, const ElfSymbol *symbol);

const uint8_t *listing_bytes(const Listing *listing, const Instruction *instruction);
const ElfRelocation *listing_relocation(const Listing *listing, const Instruction *instruction);

#endif
