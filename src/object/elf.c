// Reads and validates an ELF object. Fields are read byte by byte at the offsets of the System V gABI, so the host's
// order and alignment do not matter.
#include "object/elf.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TYPE_RELOCATABLE = 1, TYPE_EXECUTABLE = 2 };

typedef struct {
    ElfObject *object;
    Arena *arena;
    const uint8_t *bytes;
    size_t length;
    uint32_t section_names, symbol_table;
    const char *fault;
} Reader;

PRINTF_LIKE(2, 3) static bool refuse(Reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    reader->fault = arena_vformat(reader->arena, format, arguments);
    va_end(arguments);
    return false;
}

uint64_t elf_number(const uint8_t *bytes, unsigned size) {
    uint64_t value = 0;
    while (size--)
        value = value << 8 | bytes[size];
    return value;
}

static uint32_t word(const uint8_t *bytes) {
    return (uint32_t)elf_number(bytes, 4);
}

static uint16_t half(const uint8_t *bytes) {
    return (uint16_t)elf_number(bytes, 2);
}

static bool is_inside(const Reader *reader, uint64_t offset, uint64_t size) {
    return offset <= reader->length && size <= reader->length - offset;
}

// The two classes have the same fields in the same order, but for a symbol's. Some are as wide as an address.
static uint64_t take(const uint8_t **field, unsigned size) {
    *field += size;
    return elf_number(*field - size, size);
}

static unsigned section_header_bytes(const Reader *reader) {
    return 16 + 6 * reader->object->word_bytes;
}

static bool check_kind(Reader *reader, uint16_t type, uint16_t machine) {
    ElfObject *object = reader->object;
    const bool is_wide = object->word_bytes == 8;
    if (machine != ELF_RISCV && (is_wide ? machine != ELF_X86_64 && machine != ELF_AARCH64 : machine != ELF_ARM))
        return refuse(reader, "machine %u in ELF%d is none of x86-64, AArch64, Arm and RISC-V", machine,
                      is_wide ? 64 : 32);
    object->machine = (ElfMachine)machine;
    object->is_image = type == TYPE_EXECUTABLE && elf_is_traced(object);
    return type == TYPE_RELOCATABLE || object->is_image ||
           refuse(reader, "not a relocatable object%s: its ELF type is %u",
                  elf_is_traced(object) ? " or an image at fixed addresses" : "", type);
}

static bool read_header(Reader *reader) {
    ElfObject *object = reader->object;
    const uint8_t *header = reader->bytes;
    if (reader->length < 4 || memcmp(header, "\177ELF", 4) != 0)
        return refuse(reader, "not an ELF file");
    object->word_bytes = reader->length > 4 && header[4] == 1 ? 4 : 8;
    const unsigned header_bytes = 40 + 3 * object->word_bytes;
    if (reader->length < header_bytes)
        return refuse(reader, "truncated: the file ends inside the ELF header");
    if (header[4] != object->word_bytes / 4 || header[5] != 1 || header[6] != 1 || word(header + 20) != 1)
        return refuse(reader, "not little-endian ELF32 or ELF64 of version 1");
    if (!check_kind(reader, half(header + 16), half(header + 18)))
        return false;
    const uint8_t *field = header + 24;
    object->entry = take(&field, object->word_bytes);
    field += object->word_bytes;
    object->section_table_offset = take(&field, object->word_bytes);
    object->flags = (uint32_t)take(&field, 4);
    if (half(field) != header_bytes || half(field + 6) != section_header_bytes(reader))
        return refuse(reader, "corrupt: the ELF header must be %u bytes, and each section header %u", header_bytes,
                      section_header_bytes(reader));
    const uint16_t count = half(field + 8);
    reader->section_names = half(field + 10);
    if (count < 2 || count >= ELF_FIRST_RESERVED)
        return refuse(reader, "the header counts %u sections, not 2 to %d", count, ELF_FIRST_RESERVED - 1);
    if (!is_inside(reader, object->section_table_offset, (uint64_t)count * section_header_bytes(reader)))
        return refuse(reader, "truncated or corrupt: the section table ends past the file's %zu bytes", reader->length);
    LIST_ALLOC(reader->arena, &object->sections, count);
    return true;
}

static const uint8_t *section_header(const Reader *reader, uint32_t index) {
    return reader->bytes + reader->object->section_table_offset + (size_t)index * section_header_bytes(reader);
}

static void read_section_header(const Reader *reader, uint32_t index, ElfSection *section) {
    const unsigned wide = reader->object->word_bytes;
    const uint8_t *field = section_header(reader, index) + 4;
    section->type = (uint32_t)take(&field, 4);
    section->flags = take(&field, wide);
    section->address = take(&field, wide);
    section->offset = take(&field, wide);
    section->size = take(&field, wide);
    section->link = (uint32_t)take(&field, 4);
    section->info = (uint32_t)take(&field, 4);
    section->alignment = take(&field, wide);
    section->entry_size = take(&field, wide);
}

// Sections may not share bytes. Holding their sum to the file's size is enough to keep all later work linear.
static bool read_sections(Reader *reader) {
    uint64_t total = 0;
    for (uint32_t i = 1; i < reader->object->sections.count; i++) {
        ElfSection *section = &reader->object->sections.items[i];
        read_section_header(reader, i, section);
        if (section->type == SECTION_NOBITS || section->type == SECTION_NULL)
            continue;
        if (!is_inside(reader, section->offset, section->size))
            return refuse(reader, "truncated or corrupt: section %u ends past the file's %zu bytes", i, reader->length);
        section->bytes = reader->bytes + section->offset;
        total += section->size;
        if (total > reader->length)
            return refuse(reader, "corrupt: section %u overlaps others", i);
    }
    return true;
}

// Null unless that section is a string table that ends in a NUL and has such an offset.
static const char *string_at(const Reader *reader, uint32_t table, uint32_t offset) {
    if (table >= reader->object->sections.count)
        return NULL;
    const ElfSection *strings = &reader->object->sections.items[table];
    if (strings->type != SECTION_STRTAB || offset >= strings->size || strings->bytes[strings->size - 1] != 0)
        return NULL;
    return (const char *)strings->bytes + offset;
}

static bool name_sections(Reader *reader) {
    reader->object->sections.items[0].name = "";
    for (uint32_t i = 1; i < reader->object->sections.count; i++) {
        const char *name = string_at(reader, reader->section_names, word(section_header(reader, i)));
        if (!name)
            return refuse(reader, "corrupt: the name of section %u is not in a string table", i);
        reader->object->sections.items[i].name = name;
    }
    return true;
}

static bool check_entries(Reader *reader, const ElfSection *table, unsigned bytes) {
    return (table->entry_size == bytes && table->size % bytes == 0 && table->size <= UINT32_MAX) ||
           refuse(reader, "corrupt: section '%s' is not a table of %u-byte entries", table->name, bytes);
}

static bool read_symbol(Reader *reader, const ElfSection *table, uint32_t index) {
    const unsigned wide = reader->object->word_bytes;
    const uint8_t *entry = table->bytes + index * table->entry_size;
    const uint8_t *kind = entry + (wide == 8 ? 4 : 12), *extent = entry + wide;
    ElfSymbol *symbol = &reader->object->symbols.items[index];
    *symbol = (ElfSymbol){.name = string_at(reader, table->link, word(entry)),
                          .type = kind[0] & 0xf,
                          .is_local = kind[0] >> 4 == 0,
                          .section = half(kind + 2),
                          .value = elf_number(extent, wide),
                          .size = elf_number(extent + wide, wide)};
    if (!symbol->name)
        return refuse(reader, "corrupt: the name of symbol %u is not in a string table", index);
    if (symbol->section == ELF_UNDEFINED || symbol->section == ELF_ABSOLUTE || symbol->section == ELF_COMMON)
        return true;
    const ElfSection *section = elf_section_of(reader->object, symbol);
    if (!section)
        return refuse(reader, "symbol '%s' is in section %u, which does not exist", symbol->name, symbol->section);
    if (symbol->type == ELF_SECTION_SYMBOL)
        symbol->name = section->name;
    if (reader->object->machine == ELF_ARM && symbol->type == ELF_FUNCTION)
        symbol->value &= ~UINT64_C(1);
    if (reader->object->is_image)
        symbol->value -= section->address;
    if (symbol->type == ELF_FUNCTION && (symbol->value > section->size || symbol->size > section->size - symbol->value))
        return refuse(reader, "corrupt: function '%s' ends past section '%s'", symbol->name, section->name);
    return true;
}

static bool read_symbols(Reader *reader) {
    ElfObject *object = reader->object;
    for (uint32_t i = 1; i < object->sections.count; i++) {
        if (object->sections.items[i].type != SECTION_SYMTAB)
            continue;
        if (reader->symbol_table)
            return refuse(reader, "corrupt: section '%s' is a second symbol table", object->sections.items[i].name);
        reader->symbol_table = i;
    }
    if (!reader->symbol_table)
        return true;
    const ElfSection *table = &object->sections.items[reader->symbol_table];
    if (!check_entries(reader, table, 8 + 2 * object->word_bytes))
        return false;
    LIST_ALLOC(reader->arena, &object->symbols, (uint32_t)(table->size / table->entry_size));
    for (uint32_t i = 0; i < object->symbols.count; i++)
        if (!read_symbol(reader, table, i))
            return false;
    return true;
}

static bool read_relocation_table(Reader *reader, const ElfSection *table) {
    ElfObject *object = reader->object;
    const unsigned wide = object->word_bytes, type_bits = wide == 8 ? 32 : 8;
    const bool has_addends = table->type == SECTION_RELA;
    if (!check_entries(reader, table, (has_addends ? 3 : 2) * wide))
        return false;
    if (!reader->symbol_table || table->link != reader->symbol_table)
        return refuse(reader, "corrupt: section '%s' does not link to the symbol table", table->name);
    if (table->info >= object->sections.count || !object->sections.items[table->info].bytes)
        return refuse(reader, "corrupt: section '%s' relocates no section with contents", table->name);
    ElfSection *target = &object->sections.items[table->info];
    if (!(target->flags & (SECTION_ALLOCATED | SECTION_EXECUTABLE)))
        return true;
    for (const uint8_t *entry = table->bytes; entry != table->bytes + table->size; entry += table->entry_size) {
        const uint64_t info = elf_number(entry + wide, wide);
        const ElfRelocation relocation = {.offset = elf_number(entry, wide),
                                          .type = (uint32_t)(info & ((UINT64_C(1) << type_bits) - 1)),
                                          .symbol = (uint32_t)(info >> type_bits),
                                          .addend = has_addends ? elf_number(entry + 2 * (size_t)wide, wide) : 0};
        if (relocation.symbol >= object->symbols.count)
            return refuse(reader, "corrupt: section '%s' uses symbol %u, which does not exist", table->name,
                          relocation.symbol);
        if (relocation.offset >= target->size)
            return refuse(reader, "corrupt: a relocation at 0x%" PRIx64 " is past the end of section '%s'",
                          relocation.offset, target->name);
        VEC_PUSH(reader->arena, &target->relocations, relocation);
    }
    return true;
}

static int compare_relocations(const void *first, const void *second) {
    const ElfRelocation *a = first, *b = second;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a->type < b->type) - (a->type > b->type);
}

// Those that an image keeps have been applied.
static bool read_relocations(Reader *reader) {
    const bool is_arm = reader->object->machine == ELF_ARM;
    FOR_EACH (const ElfSection, section, reader->object->sections) {
        if (reader->object->is_image || (section->type != SECTION_REL && section->type != SECTION_RELA))
            continue;
        if (is_arm != (section->type == SECTION_REL))
            return refuse(reader, "section '%s' holds %s relocations, where %s ones must be", section->name,
                          is_arm ? "RELA" : "REL", is_arm ? "REL" : "RELA");
        if (!read_relocation_table(reader, section))
            return false;
    }
    FOR_EACH (ElfSection, section, reader->object->sections)
        if (section->relocations.count != 0)
            qsort(section->relocations.items, section->relocations.count, sizeof(ElfRelocation), compare_relocations);
    return true;
}

const char *elf_read(ElfObject *object, Arena *arena, const void *bytes, size_t length) {
    *object = (ElfObject){0};
    Reader reader = {.object = object, .arena = arena, .bytes = bytes, .length = length};
    const bool is_read = read_header(&reader) && read_sections(&reader) && name_sections(&reader) &&
                         read_symbols(&reader) && read_relocations(&reader);
    return is_read ? NULL : reader.fault;
}

const ElfRelocation *elf_relocation_in(const ElfSection *section, uint64_t from, uint64_t to) {
    uint32_t low = 0, high = section->relocations.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (section->relocations.items[middle].offset < from)
            low = middle + 1;
        else
            high = middle;
    }
    const bool is_found = low < section->relocations.count && section->relocations.items[low].offset < to;
    return is_found ? &section->relocations.items[low] : NULL;
}

const ElfSection *elf_section_of(const ElfObject *object, const ElfSymbol *symbol) {
    const bool has_section = symbol->section != ELF_UNDEFINED && symbol->section < object->sections.count;
    return has_section ? &object->sections.items[symbol->section] : NULL;
}
