// An ELF file, read from memory: a relocatable object, or for Arm and RISC-V also a linked image. Nothing in the file
// is trusted: once elf_read has accepted it, every index is in range, every name ends, and every section's bytes are
// inside the file.
#ifndef OBJECT_ELF_H
#define OBJECT_ELF_H

#include "support/vec.h"

typedef enum { ELF_ARM = 40, ELF_X86_64 = 62, ELF_AARCH64 = 183, ELF_RISCV = 243 } ElfMachine;

enum {
    SECTION_NULL = 0,
    SECTION_PROGBITS = 1,
    SECTION_SYMTAB = 2,
    SECTION_STRTAB = 3,
    SECTION_RELA = 4,
    SECTION_NOBITS = 8,
    SECTION_REL = 9,
    SECTION_DYNSYM = 11,
    SECTION_INIT_ARRAY = 14,
    SECTION_FINI_ARRAY = 15,
    SECTION_PREINIT_ARRAY = 16,
};
enum { SECTION_WRITABLE = 1, SECTION_ALLOCATED = 2, SECTION_EXECUTABLE = 4, SECTION_TLS = 0x400 };

// What a symbol may have in place of a section's index.
enum { ELF_UNDEFINED = 0, ELF_FIRST_RESERVED = 0xff00, ELF_ABSOLUTE = 0xfff1, ELF_COMMON = 0xfff2 };

enum { ELF_UNTYPED = 0, ELF_FUNCTION = 2, ELF_SECTION_SYMBOL = 3, ELF_FILE = 4, ELF_TLS = 6, ELF_IFUNC = 10 };

typedef struct {
    uint64_t offset, addend; // Sums with the addend wrap. On Arm it is in the relocated bytes instead.
    uint32_t type, symbol;
} ElfRelocation;

typedef struct {
    const char *name;
    const uint8_t *bytes; // Null if it takes no room in the file.
    uint64_t flags, address, offset, size, alignment, entry_size;
    uint32_t type, link, info;
    VEC(ElfRelocation) relocations; // Those that apply to it, if it is allocated, by offset.
} ElfSection;

typedef struct {
    const char *name;     // For a section's symbol, the section's.
    uint64_t value, size; // The value counts from the start of its section, without the bit that marks Thumb code.
    uint16_t section;
    uint8_t type;
    bool is_local;
} ElfSymbol;

typedef struct {
    ElfMachine machine;
    unsigned word_bytes;
    bool is_image;
    uint32_t flags;
    uint64_t entry, section_table_offset;
    LIST(ElfSection) sections;
    LIST(ElfSymbol) symbols;
} ElfObject;

// Null, or why the bytes are not such an object. The object points into them.
const char *elf_read(ElfObject *object, Arena *arena, const void *bytes, size_t length);

// A little-endian number of up to eight bytes.
uint64_t elf_number(const uint8_t *bytes, unsigned size);

// The first relocation at an offset in [from, to), or null.
const ElfRelocation *elf_relocation_in(const ElfSection *section, uint64_t from, uint64_t to);

// Null for a symbol that is undefined, absolute or common.
const ElfSection *elf_section_of(const ElfObject *object, const ElfSymbol *symbol);

// Whether `verify` reads its instructions itself (trace/trace.h), as opposed to through objdump.
static inline bool elf_is_traced(const ElfObject *object) {
    return object->machine == ELF_ARM || object->machine == ELF_RISCV;
}

static inline bool elf_holds_code(const ElfSection *section) {
    return (section->flags & SECTION_EXECUTABLE) && section->bytes && section->size != 0;
}

#endif
