// Reads and validates an ELF object. Fields are read byte by byte at the offsets of the System V gABI, so the host's
// order and alignment do not matter.
#include "object/elf.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = 64, SECTION_HEADER_BYTES = 64, ENTRY_BYTES = 24, TYPE_RELOCATABLE = 1 };

typedef struct {
    ElfObject *object;
    Arena *arena;
    const uint8_t *bytes;
    size_t length;
    uint32_t symbol_table;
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

static bool read_header(Reader *reader) {
    const uint8_t *header = reader->bytes;
    if (reader->length < 4 || memcmp(header, "\177ELF", 4) != 0)
        return refuse(reader, "not an ELF file");
    if (reader->length < HEADER_BYTES)
        return refuse(reader, "truncated: the file ends inside the ELF header");
    if (header[4] != 2 || header[5] != 1 || header[6] != 1 || word(header + 20) != 1)
        return refuse(reader, "not little-endian ELF64 of version 1");
    if (half(header + 16) != TYPE_RELOCATABLE)
        return refuse(reader, "not a relocatable object: its ELF type is %u", half(header + 16));
    const uint16_t machine = half(header + 18);
    if (machine != ELF_X86_64 && machine != ELF_AARCH64)
        return refuse(reader, "machine %u is neither x86-64 nor AArch64", machine);
    if (half(header + 52) != HEADER_BYTES || half(header + 58) != SECTION_HEADER_BYTES)
        return refuse(reader, "corrupt: the ELF header and the section headers must be 64 bytes each");
    const uint16_t count = half(header + 60);
    if (count < 2 || count >= ELF_FIRST_RESERVED)
        return refuse(reader, "the header counts %u sections, not 2 to %d", count, ELF_FIRST_RESERVED - 1);
    reader->object->machine = (ElfMachine)machine;
    reader->object->section_table_offset = elf_number(header + 40, 8);
    if (!is_inside(reader, reader->object->section_table_offset, (uint64_t)count * SECTION_HEADER_BYTES))
        return refuse(reader, "truncated or corrupt: the section table ends past the file's %zu bytes", reader->length);
    LIST_ALLOC(reader->arena, &reader->object->sections, count);
    return true;
}

static const uint8_t *section_header(const Reader *reader, uint32_t index) {
    return reader->bytes + reader->object->section_table_offset + (size_t)index * SECTION_HEADER_BYTES;
}

// Sections may not share bytes. Holding their sum to the file's size is enough to keep all later work linear.
static bool read_sections(Reader *reader) {
    uint64_t total = 0;
    for (uint32_t i = 1; i < reader->object->sections.count; i++) {
        const uint8_t *header = section_header(reader, i);
        ElfSection *section = &reader->object->sections.items[i];
        *section = (ElfSection){.type = word(header + 4),
                                .flags = elf_number(header + 8, 8),
                                .address = elf_number(header + 16, 8),
                                .offset = elf_number(header + 24, 8),
                                .size = elf_number(header + 32, 8),
                                .link = word(header + 40),
                                .info = word(header + 44),
                                .alignment = elf_number(header + 48, 8),
                                .entry_size = elf_number(header + 56, 8)};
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
        const char *name = string_at(reader, half(reader->bytes + 62), word(section_header(reader, i)));
        if (!name)
            return refuse(reader, "corrupt: the name of section %u is not in a string table", i);
        reader->object->sections.items[i].name = name;
    }
    return true;
}

static bool check_entries(Reader *reader, const ElfSection *table) {
    return (table->entry_size == ENTRY_BYTES && table->size % ENTRY_BYTES == 0 && table->size <= UINT32_MAX) ||
           refuse(reader, "corrupt: section '%s' is not a table of %d-byte entries", table->name, ENTRY_BYTES);
}

static bool read_symbol(Reader *reader, const ElfSection *table, uint32_t index) {
    const uint8_t *entry = table->bytes + (size_t)index * ENTRY_BYTES;
    ElfSymbol *symbol = &reader->object->symbols.items[index];
    *symbol = (ElfSymbol){.name = string_at(reader, table->link, word(entry)),
                          .type = entry[4] & 0xf,
                          .is_local = entry[4] >> 4 == 0,
                          .section = half(entry + 6),
                          .value = elf_number(entry + 8, 8),
                          .size = elf_number(entry + 16, 8)};
    if (!symbol->name)
        return refuse(reader, "corrupt: the name of symbol %u is not in a string table", index);
    if (symbol->section == ELF_UNDEFINED || symbol->section == ELF_ABSOLUTE || symbol->section == ELF_COMMON)
        return true;
    const ElfSection *section = elf_section_of(reader->object, symbol);
    if (!section)
        return refuse(reader, "symbol '%s' is in section %u, which does not exist", symbol->name, symbol->section);
    if (symbol->type == ELF_SECTION_SYMBOL)
        symbol->name = section->name;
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
    if (!check_entries(reader, table))
        return false;
    LIST_ALLOC(reader->arena, &object->symbols, (uint32_t)(table->size / ENTRY_BYTES));
    for (uint32_t i = 0; i < object->symbols.count; i++)
        if (!read_symbol(reader, table, i))
            return false;
    return true;
}

static bool read_relocation_table(Reader *reader, const ElfSection *table) {
    ElfObject *object = reader->object;
    if (!check_entries(reader, table))
        return false;
    if (!reader->symbol_table || table->link != reader->symbol_table)
        return refuse(reader, "corrupt: section '%s' does not link to the symbol table", table->name);
    if (table->info >= object->sections.count || !object->sections.items[table->info].bytes)
        return refuse(reader, "corrupt: section '%s' relocates no section with contents", table->name);
    ElfSection *target = &object->sections.items[table->info];
    if (!(target->flags & (SECTION_ALLOCATED | SECTION_EXECUTABLE)))
        return true;
    for (const uint8_t *entry = table->bytes; entry != table->bytes + table->size; entry += ENTRY_BYTES) {
        const ElfRelocation relocation = {.offset = elf_number(entry, 8),
                                          .type = word(entry + 8),
                                          .symbol = word(entry + 12),
                                          .addend = elf_number(entry + 16, 8)};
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

static bool read_relocations(Reader *reader) {
    FOR_EACH (const ElfSection, section, reader->object->sections) {
        if (section->type == SECTION_REL)
            return refuse(reader, "section '%s' holds REL relocations, where RELA ones must be", section->name);
        if (section->type == SECTION_RELA && !read_relocation_table(reader, section))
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
